"""
What a register of the IR can hold.

An integer is a Python ``int``, reduced to its width and never negative. The null pointer is 0. A
struct or an array is a tuple. Everything else is one of the classes here.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError

Value = Any

#: A byte of memory: an ``int``, an :class:`Unknown`, or ``(value, k, n)``, which stands for byte
#: ``k`` of a value that has ``n`` bytes and is no plain integer.
Byte = Any


class Refusal(InputError):
    """Something that cannot be followed, or that has no meaning. The interpreter adds the line."""


class Interruption(Refusal):
    """A refusal whose kind matters to whoever started the run, and so is kept."""


class BeyondLimits(Interruption):
    """Code that may well be right, but that is past our limits or is no plain integer code."""


class Stop(Interruption):
    """The program ends itself: an assertion fails, or it panics."""


@dataclass(frozen=True)
class Unknown:
    """A value that may be copied, but that nothing may depend on."""

    #: Completes the sentence "a branch depends on ...".
    reason: str


UNSET = Unknown("a value that is read before it is written")
LIMBS = Unknown("the limbs of a field element, which only a primitive of the library may use")


class Symbolic:
    """A value that is partly known. A subclass says which operations keep that knowledge."""

    unknown = LIMBS

    def operate(self, op: str, operands: tuple[Value, ...], bits: int) -> Value:
        """Return the result, of ``bits`` bits, of an operation, a comparison or a cast."""
        return self.unknown


@dataclass(frozen=True)
class Bytes(Symbolic):
    """Bytes that are no whole value, such as one limb of an element, on their way in a copy."""

    content: list[Byte]

    def operate(self, op: str, operands: tuple[Value, ...], bits: int) -> Value:
        """Follow the masks of a swap or a selection that is written out on limbs."""
        return _masked(op, operands, bits)


@dataclass(frozen=True)
class Mixture(Symbolic):
    """The exclusive or of several limbs. One that cancels to a single limb is that limb again."""

    limbs: frozenset[tuple[Byte, ...]]

    def operate(self, op: str, operands: tuple[Value, ...], bits: int) -> Value:
        """Follow masks, as on a single limb."""
        return _masked(op, operands, bits)


def _limbs(value: Value) -> frozenset[tuple[Byte, ...]] | None:
    """Return the limbs whose exclusive or a value is. Bytes that were never set are no limb."""
    if isinstance(value, Bytes) and all(isinstance(byte, tuple) for byte in value.content):
        return frozenset([tuple(value.content)])
    if isinstance(value, Mixture):
        return value.limbs
    return frozenset() if isinstance(value, int) and not value else None


def _masked(op: str, operands: tuple[Value, ...], bits: int) -> Value:
    """Return ``and`` with no bits or all, ``or`` with none, or ``xor``, of limbs."""
    parts = [_limbs(operand) for operand in operands]
    for operand, part in zip(operands, parts):
        if part is None and not isinstance(operand, int):
            return unknown_of(operand)  # If that is a test, it is now answered.
    limbs = [part for part in parts if part is not None]
    if op == "and" and 0 in operands:
        return 0
    is_kept = op == "and" and (1 << bits) - 1 in operands
    if not (is_kept or (op == "xor" and len(limbs) == 2) or (op == "or" and 0 in operands)):
        return LIMBS
    left = limbs[0] if is_kept else limbs[0] ^ limbs[1]
    if len(left) == 1:
        return Bytes(list(*left))
    return Mixture(left) if left else 0


@dataclass(eq=False)
class Block:
    """The memory of one variable, argument or allocation."""

    content: list[Byte]
    #: Blocks are numbered in the order in which they are made.
    serial: int
    is_live: bool = True
    is_constant: bool = False
    #: Whether the caller supplies it, and so could as well pass a global variable.
    is_argument: bool = False
    #: The offsets that may be written once only.
    const_bytes: frozenset[int] = frozenset()
    #: The ``Variable`` of the source that lives here, if there is one.
    variable: Any = None
    #: How many bytes from the start it takes to cover all that was read, and all that was written.
    read_extent: int = 0
    written_extent: int = 0
    #: The promises of ``restrict`` that hold for it at present.
    promises: list[Any] = field(default_factory=list)

    def __str__(self) -> str:
        return self.variable.shown if self.variable else "a temporary"


class Pointer(NamedTuple):
    """An address, and the part of its block that may be reached from it."""

    block: Block
    offset: int
    start: int
    end: int
    #: The promises of the ``restrict`` parameters that it was computed from.
    promises: tuple[Any, ...] = ()

    def moved(self, distance: int) -> "Pointer":
        """Return the pointer that lies ``distance`` bytes further."""
        return Pointer(self.block, self.offset + distance, self.start, self.end, self.promises)


def unknown_of(value: Value) -> Unknown:
    """Return what is left of a value that is no integer, when it is used as one."""
    if isinstance(value, Symbolic):
        return value.unknown
    return value if isinstance(value, Unknown) else Unknown("where an object lies in memory")


def known(value: Value, what: str) -> int:
    """Return an integer on which ``what`` depends, refusing any other value."""
    if not isinstance(value, int):
        raise Refusal(f"{what} depends on {unknown_of(value).reason}")
    return value
