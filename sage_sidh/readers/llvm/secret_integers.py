r"""
Integers that depend on an unknown scalar, whose bits are numbered from the least significant.

A ladder does three things with its scalar, and there is a kind of value for each.

- It picks a bit out of a word. The word is :class:`Bits`, which can be shifted, masked and cast.
- It turns one or two bits into a mask, by any arithmetic. Such a value is a :class:`BitTable`
  of what it is for each value of those bits. An operation is done in every row, by the ordinary
  rules, so one that is undefined for some scalar is refused.
- It swaps elements with that mask, limb by limb. Each row of the table is then a limb, or the
  exclusive or of several, as in a formula whose mask is known.

Anything else gives an unknown value, on which nothing may depend.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.clang import Clang
    sage: from sage_sidh.readers.llvm.module import LinkedProgram
    sage: from sage_sidh.readers.llvm.secret_integers import Bits
    sage: from sage_sidh.readers.llvm.secret_machine import SecretMachine
    sage: module = Clang().compile("unsigned char f(unsigned k) { return -(k>>9 & 1 ^ k>>8 & 1); }")
    sage: k = Bits.of(0r, 32r, length=10r, fixed={})
    sage: SecretMachine(LinkedProgram([module])).run(module.function("f"), [k])
    BitTable(bits=(8, 9), rows=(0, 255, 255, 0))
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

from sage_sidh.readers.llvm.cells import Element
from sage_sidh.readers.llvm.instructions import ARITHMETIC, CASTS, IRInstruction
from sage_sidh.readers.llvm.integers import arithmetic, cast, compare
from sage_sidh.readers.llvm.interpreter import Frame, Machine
from sage_sidh.readers.llvm.memory import bytes_of
from sage_sidh.readers.llvm.steps import STEPS
from sage_sidh.readers.llvm.values import LIMBS, Byte, Bytes, Refusal, Symbolic, Unknown, Value

#: How many bits of the scalar one table may depend on.
MAX_BITS = 4

SCALAR = Unknown("the scalar, which is unknown and may only steer masks, swaps and short branches")

#: The value, 0 or 1, of some bits of the scalar.
Row = Mapping[int, int]


def rows_of(bits: Sequence[int]) -> Iterator[Row]:
    """Yield every value of some bits, in the order of a table's rows."""
    for number in range(1 << len(bits)):
        yield {bit: number >> k & 1 for k, bit in enumerate(bits)}


@dataclass(frozen=True)
class BitTable(Symbolic):
    """A value for each row of :func:`rows_of` ``bits``."""

    bits: tuple[int, ...]
    rows: tuple[Any, ...]
    unknown = SCALAR

    def at(self, row: Row) -> Any:
        """Return the value where the bits are as given."""
        return self.rows[sum(row[bit] << k for k, bit in enumerate(self.bits))]


def check_few(bits: Sequence[int]) -> None:
    """Refuse more bits than a table may depend on."""
    if len(bits) > MAX_BITS:
        raise Refusal(f"a value depends on more than {MAX_BITS} bits of the scalar")


def tabulated(bits: Iterable[int], value: Callable[[Row], Any]) -> Any:
    """Return a function of some bits as a table over those that matter, or else as its value."""
    kept = sorted(bits)
    check_few(kept)
    return _table(kept, [value(row) for row in rows_of(kept)])


def _table(kept: list[int], rows: list[Any]) -> Any:
    for k in reversed(range(len(kept))):
        if_zero = [entry for number, entry in enumerate(rows) if not number >> k & 1]
        if if_zero == [entry for number, entry in enumerate(rows) if number >> k & 1]:
            rows = if_zero
            del kept[k]
    return BitTable(tuple(kept), tuple(rows)) if kept else rows[0]


class Bit(NamedTuple):
    """A bit of the scalar."""

    number: int


@dataclass(frozen=True)
class Bits(Symbolic):
    """A word, each place of which holds 0, 1 or a bit of the scalar. The lowest comes first."""

    places: tuple[int | Bit, ...]
    unknown = SCALAR

    @classmethod
    def of(cls, start: int, width: int, length: int, fixed: Row) -> Value:
        """Return a word of a scalar that is below ``2^length``, and has some bits ``fixed``."""
        numbers = range(start, start + width)
        return _word([fixed.get(k, Bit(k)) if k < length else 0 for k in numbers])

    @property
    def bits(self) -> set[int]:
        """The bits of the scalar that it holds."""
        return {place.number for place in self.places if isinstance(place, Bit)}

    @property
    def span(self) -> range:
        """The integers from its least value to its greatest."""
        least, greatest = (self.at(dict.fromkeys(self.bits, k)) for k in (0, 1))
        return range(least, greatest + 1)

    def at(self, row: Row) -> int:
        """Return the value where the bits are as given."""
        values = (row[place.number] if isinstance(place, Bit) else place for place in self.places)
        return sum(value << k for k, value in enumerate(values))


def _word(places: Sequence[int | Bit]) -> Value:
    word = Bits(tuple(places))
    return word if word.bits else word.at({})


def _places(value: Value, width: int) -> Sequence[int | Bit]:
    return value.places if isinstance(value, Bits) else [value >> k & 1 for k in range(width)]


def _loaded(value: Value) -> Value:
    """Return what some bytes from memory are as a word of the scalar, or as a limb."""
    if not isinstance(value, Bytes):
        return value
    owners = [byte[0] if isinstance(byte, tuple) else byte for byte in value.content]
    if all(isinstance(owner, int | Bits) for owner in owners):
        places: list[int | Bit] = []
        for byte in value.content:
            word, k, _ = byte if isinstance(byte, tuple) else (byte, 0, 1)
            places += _places(word, 8)[8 * k : 8 * k + 8]
        return _word(places) if len(places) == 8 * len(value.content) else SCALAR
    if any(isinstance(owner, BitTable) for owner in owners):
        return tabulated(bits_in(value.content), lambda row: _limb(bytes_at(value.content, row)))
    return _limb(value.content)


def _limb(content: list[Byte]) -> Value:
    """Return the integer or the limb that some bytes are."""
    if all(isinstance(byte, int) for byte in content):
        return int.from_bytes(content, "little")
    is_limb = all(isinstance(byte, tuple) and isinstance(byte[0], Element) for byte in content)
    return Bytes(content) if is_limb else LIMBS


def _bytes(value: Value, size: int) -> list[Byte]:
    """Return the bytes of a table's entry."""
    if isinstance(value, int):
        return list(value.to_bytes(size, "little"))
    return value.content if isinstance(value, Bytes) else [LIMBS] * size


def bits_in(content: list[Byte]) -> set[int]:
    """Return the bits of the scalar that decide which of a table's entries some bytes are."""
    owners = {id(byte[0]): byte[0] for byte in content if type(byte) is tuple}
    return {bit for owner in owners.values() if isinstance(owner, BitTable) for bit in owner.bits}


def bytes_at(content: list[Byte], row: Row) -> list[Byte]:
    """Return what some bytes are where the scalar's bits are as given."""
    found, table, entry = [], None, []
    for byte in content:
        if type(byte) is tuple and type(byte[0]) is BitTable:
            if byte[0] is not table:
                table, entry = byte[0], _bytes(byte[0].at(row), byte[2])
            byte = entry[byte[1]]
        found.append(byte)
    return found


def _in_each_row(operation: Callable[..., Value], *values: Value) -> Value:
    """Return the result of an operation for every value of the bits that its operands hold."""
    tables = [value for value in values if isinstance(value, BitTable | Bits)]
    if not tables:
        return operation(*values)
    if all(type(table) is BitTable and table.bits == tables[0].bits for table in tables):
        columns = [k.rows if type(k) is BitTable else repeat(k) for k in values]
        return _table(list(tables[0].bits), list(map(operation, *columns)))
    bits = {bit for table in tables for bit in table.bits}
    if len(bits) > MAX_BITS:
        return SCALAR
    return tabulated(
        bits,
        lambda row: operation(
            *(k.at(row) if isinstance(k, BitTable | Bits) else k for k in values)
        ),
    )


def _merged(op: str, u: int | Bit, v: int | Bit) -> int | Bit | None:
    """Return one place of an ``and`` or an ``or``, if that is 0, 1 or a bit of the scalar."""
    neutral = int(op == "and")
    if neutral in (u, v):
        return v if u == neutral else u
    return 1 - neutral if 1 - neutral in (u, v) else None


def _rewired(step: IRInstruction, a: Value, b: Value) -> Value | None:
    """Return the result of an operation that only moves, clears or sets the places of a word."""
    op, width = step.op, step.type.bits
    if step.keywords or not all(isinstance(value, int | Bits) for value in (a, b)):
        return None
    if op in ("udiv", "urem") and isinstance(b, int) and b.bit_count() == 1:
        op, b = ("lshr", b.bit_length() - 1) if op == "udiv" else ("and", b - 1)
    if op in ("and", "or"):
        merged = [_merged(op, u, v) for u, v in zip(_places(a, width), _places(b, width))]
        places = [place for place in merged if place is not None]
        return _word(places) if len(places) == width else None
    if not isinstance(b, int) or b >= width:
        return None
    if op in ("lshr", "ashr"):
        return _word([*a.places[b:], *[a.places[-1] if op == "ashr" else 0] * b])
    return _word([*[0] * b, *a.places[: width - b]]) if op == "shl" else None


def _arithmetic(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    first, second = frame[step.operands[0]], frame[step.operands[1]]

    def operation(a: Value, b: Value) -> Value:
        return arithmetic(step.op, a, b, step.type.bits, step.keywords)

    if type(first) is int and type(second) is int:
        return operation(first, second)
    if (moved := _rewired(step, first, second)) is not None:
        return moved
    result = _in_each_row(operation, first, second)
    # Without a table, a divisor or a shift that is unknown must still be refused.
    return operation(SCALAR, second) if result is SCALAR else result


def _compare(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    a, b = frame[step.operands[0]], frame[step.operands[1]]
    if type(a) is int and type(b) is int:
        return compare(step.detail, a, b, step.type.bits)
    if isinstance(a, Bits) and type(b) is int and b not in a.span and step.detail[0] != "s":
        return compare(step.detail, a.span.start, b, step.type.bits)
    return _in_each_row(lambda u, v: compare(step.detail, u, v, step.type.bits), a, b)


def _cast(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    value, before, after = frame[step.operands[0]], step.detail.bits, step.type.bits
    if not isinstance(value, Bits | BitTable):
        return STEPS[step.op](machine, frame, step)
    if isinstance(value, Bits) and step.op in ("zext", "sext", "trunc") and after > 1:
        filling = value.places[-1] if step.op == "sext" else 0
        return _word([*value.places, *[filling] * (after - before)][:after])

    def operation(entry: Value) -> Value:
        if (before, after) == (8, 1) and entry not in (0, 1):
            raise Refusal("a bool is neither 0 nor 1, which is undefined")
        return cast(step.op, entry, before, after)

    return _in_each_row(operation, value)


def _select(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    condition, if_true, if_false = (frame[operand] for operand in step.operands)
    if is_condition(condition):
        return choose(condition, if_true, if_false)
    return STEPS["select"](machine, frame, step)


def _load(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    value = STEPS["load"](machine, frame, step)
    # Bytes that are neither stay as they are, so that they can still be copied.
    return value if (found := _loaded(value)) is LIMBS else found


def choose(condition: BitTable, if_true: Value, if_false: Value) -> Value:
    """Return the value that a condition on the scalar chooses."""
    return _in_each_row(lambda holds, a, b: a if holds else b, condition, if_true, if_false)


def choose_bytes(condition: BitTable, if_true: list[Byte], if_false: list[Byte]) -> list[Byte]:
    """Return the bytes, of a word or a limb, that a condition on the scalar chooses."""
    if if_true == if_false:
        return if_true
    value = choose(condition, _loaded(Bytes(if_true)), _loaded(Bytes(if_false)))
    return (
        bytes_of(value, len(if_true))
        if isinstance(value, BitTable)
        else _bytes(value, len(if_true))
    )


def as_argument(value: Value) -> Value:
    """Return an argument that the caller has read from memory, which may be the scalar."""
    found = _loaded(value)
    return found if isinstance(found, Bits) else value


def is_condition(value: Value) -> bool:
    """Return whether a value is one integer or another, as the scalar decides."""
    return isinstance(value, BitTable) and all(type(entry) is int for entry in value.rows)


#: The instructions that know these values.
SECRET_STEPS = {
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    **dict.fromkeys(CASTS, _cast),
    "icmp": _compare,
    "select": _select,
    "load": _load,
}
