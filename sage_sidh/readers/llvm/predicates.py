"""
What a test of field elements returns, in a run that does not know their values.

A run is given *answers* to some tests, and those return the library's true value or 0. Any other
returns a :class:`Test`, which may be stored, negated or asserted. As soon as more depends on it,
the run ends with :class:`Unanswered`, and can be made again with each answer.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sage_sidh.program.listing import Listing, Register
from sage_sidh.readers.llvm.memory import whole
from sage_sidh.readers.llvm.values import Byte, Interruption, Symbolic, Unknown, Value, known
from sage_sidh.readers.user_formula import Guard, Root, Route


class Unanswered(Interruption):
    """The run cannot go on without the answer to a ``test``."""

    def __init__(self, test: "Test") -> None:
        super().__init__(f"the code depends on {test.guard.test}, a test of field elements")
        self.test = test


@dataclass(frozen=True)
class Test(Symbolic):
    """A value that is not 0 exactly if the guard's register is zero, or the negation."""

    guard: Guard
    #: How its operands were computed. Tests with one history have one answer, in any build.
    history: str
    is_negated: bool = False
    #: Whether it is 1 when it is not 0.
    is_bit: bool = False

    @property
    def unknown(self) -> Unknown:  # type: ignore[override]
        """End the run, since something needs the value."""
        raise Unanswered(self)

    def operate(self, op: str, operands: tuple[Value, ...], bits: int) -> Value:
        """Follow what needs no answer: comparisons with zero, negations, casts and absorption."""
        if op in ("eq", "ne") and 0 in operands:
            return replace(self, is_negated=self.is_negated != (op == "eq"), is_bit=True)
        if op == "xor" and self.is_bit and 1 in operands:
            return replace(self, is_negated=not self.is_negated)
        absorbing = {"and": 0, "or": (1 << bits) - 1}
        if op in absorbing and absorbing[op] in operands:
            return absorbing[op]
        if op == "sext":
            return replace(self, is_bit=False)
        return self if op == "zext" or (op == "trunc" and self.is_bit) else self.unknown


class _SomeTruth(Symbolic):
    """What a predicate returns when it holds, if the library file does not say: anything but 0."""

    unknown = Unknown("what a predicate returns when it holds; state the library's true value")

    def operate(self, op: str, operands: tuple[Value, ...], bits: int) -> Value:
        if op in ("eq", "ne") and 0 in operands:
            return int(op == "ne")
        return self if op in ("zext", "sext") else self.unknown


_SOME_TRUTH = _SomeTruth()


def is_true(content: list[Byte], what: str) -> bool:
    """Return whether the bytes of an integer, which a message calls ``what``, are not all 0."""
    value = whole(content)
    if value is not None:
        return value is _SOME_TRUTH or bool(known(value, what))
    return any([known(byte, what) for byte in content])  # noqa: C419, as each must be known


class Tests:
    """The tests that one run has had answered, and the square roots that it has taken."""

    def __init__(self, listing: Listing, true: int | None, answers: Mapping[str, bool]) -> None:
        self._listing, self._true, self._answers = listing, true, answers
        self._guards: dict[str, Guard] = {}
        self._roots: dict[str, Root] = {}
        self.has_repeated_a_root = False

    def true(self, bits: int) -> Value:
        """Return the library's true value, as an integer of some width."""
        if bits == 1:
            return 1
        return self._true % (1 << bits) if self._true else _SOME_TRUTH

    def answer(
        self, name: str, value: Register | int, history: str, origin: str, bits: int
    ) -> Value:
        """Return what a predicate does, which holds if ``value`` is zero."""
        register = self._listing.compute("copy", (value,), origin)
        guard = Guard(register, self._answers.get(history, False), f"{name} on {origin}")
        if history not in self._answers:
            return Test(guard, history, is_bit=bits == 1)
        self._guards.setdefault(history, guard)
        return self.true(bits) if guard.is_zero else 0

    def root(self, square: Register | int, history: str, origin: str, kind: str) -> Register:
        """Return a register for a square root, which is the same whenever the history is."""
        if history in self._roots:
            self.has_repeated_a_root = True
        else:
            operand = self._listing.compute("copy", (square,), origin)
            name = Register(f"sqrt{len(self._roots) + 1}#")
            self._roots[history] = Root(name, operand, origin, is_real=kind == "fp")
        return self._roots[history].register

    def route(self) -> Route:
        """Return the guards and the roots so far."""
        return Route(tuple(self._guards.values()), tuple(self._roots.values()))
