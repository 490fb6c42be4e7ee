r"""
From a program to the operations that a field library has.

A program may divide, multiply by 256 or add 6. A library inverts, halves, adds and knows its 1. So
a quotient becomes an inversion and a product, and a small multiple becomes doublings. No product is
added or taken away, unless the library lacks a squaring.

These are the operations, on elements `a`, `b` of one field, `z` of `\mathbb{F}_{p^2}` and `k` of
`\mathbb{F}_p`:

- ``add``, ``sub``, ``mul``, ``sqr``, ``neg``, ``half``, ``inv`` and ``copy``;
- ``integer`` is the element ``number``, and ``scale`` is ``number`` times `a`;
- ``conj`` and ``times_i``, and ``re``, ``im`` and ``join`` for the parts of `z`;
- ``add_real``, ``sub_real``, ``sub_from_real`` and ``mul_real`` are `z + k`, `z - k`, `k - z`
  and `zk`.

EXAMPLES::

    sage: from sage_sidh.emitter.lowering import lower
    sage: from sage_sidh.program.trace import trace
    sage: code = lower(trace(lambda x, z: 3r * x / z), {})
    sage: [value.op for value in code.values], code.cost()
    (['input', 'input', 'add', 'add', 'inv', 'mul'], 1I+1M+2a)
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sage_sidh.program.cost import LONGEST_CHAIN, Cost
from sage_sidh.program.model import Kind, Program, Step

#: The units in which an operation on GF(p^2), and on GF(p), is counted.
_UNITS = {
    "inv": ("I", "Ip"),
    "mul": ("M", "m"),
    "sqr": ("S", "s"),
    "scale": ("c", "cp"),
    **dict.fromkeys(("add", "sub", "neg", "half"), ("a", "ap")),
}
#: The operations that work on the parts of an element of GF(p^2), and what they cost.
ON_PARTS = {
    "conj": {"ap": 1},
    "times_i": {"ap": 1},
    "add_real": {"ap": 1},
    "sub_real": {"ap": 1},
    "sub_from_real": {"ap": 2},
    "mul_real": {"m": 2},
}
NUMERALS = ("zero", "one", "two", "three", "four", "five", "six")
FIELD_NAMES = {"Fp": "GF(p)", "Fp2": "GF(p^2)"}


class Unsupported(Exception):
    """A formula needs something that the library lacks. The message says what."""


class Value(NamedTuple):
    """One operation, on earlier values by position."""

    op: str
    kind: Kind
    operands: tuple[int, ...] = ()
    #: The integer of ``integer`` and ``scale``, or which input this is.
    number: int = 0
    #: What the formula's source calls it, if anything.
    name: str = ""


@dataclass(frozen=True)
class LoweredCode:
    """Values, which begin with the inputs, and the positions of the results among them."""

    values: tuple[Value, ...]
    results: tuple[int, ...]

    def users(self, position: int) -> list[int]:
        """Return the operations that read a value."""
        return [k for k, value in enumerate(self.values) if position in value.operands]

    def reads(self, position: int) -> bool:
        """Return whether a value is an operand or a result."""
        return position in self.results or bool(self.users(position))

    def cost(self) -> Cost:
        """Return the operations that are performed."""
        counts = Counter[str]()
        for value in self.values:
            if value.op in _UNITS:
                counts[_UNITS[value.op][value.kind == "Fp"]] += 1
            counts.update(ON_PARTS.get(value.op, {}))
        return Cost(counts)


class Abilities(NamedTuple):
    """What a library has beyond sums, differences and products."""

    #: Whether it has an operation in a field. For ``integer``, the third argument says which.
    has: Callable[[str, Kind, int], bool] = lambda op, kind, number: True
    #: The one field in which everything is computed, if it has only one.
    only_field: Kind | None = None


def _numeral(number: int) -> str:
    """Return the name of the variable for an integer."""
    return NUMERALS[number] if 0 <= number < len(NUMERALS) else ""


class _Lowering:
    """Collects the values of one program. Each method returns the position of its result."""

    def __init__(self, abilities: Abilities) -> None:
        self.values: list[Value] = []
        self._has, self._only_field = abilities
        self._integers: dict[tuple[int, Kind], int] = {}
        self._doubles: dict[int, int] = {}

    def append(self, op: str, kind: Kind, *operands: int, number: int = 0) -> int:
        self.values.append(Value(op, self._only_field or kind, operands, number))
        return len(self.values) - 1

    def kind(self, a: int) -> Kind:
        return self.values[a].kind

    def integer(self, number: int, kind: Kind) -> int:
        if (number, kind) in self._integers:
            return self._integers[number, kind]
        if number == 1 or (number >= 0 and self._has("integer", kind, number)):
            position = self.append("integer", kind, number=number)
        else:
            position = self.multiple(number, self.integer(1, kind))
        self.values[position] = self.values[position]._replace(name=_numeral(number))
        self._integers[number, kind] = position
        return position

    def multiple(self, number: int, a: int) -> int:
        if number < 0:
            return self.negative(self.multiple(-number, a))
        if number == 0:
            return self.append("sub", self.kind(a), a, a)
        additions = number.bit_length() + number.bit_count() - 2
        if additions > LONGEST_CHAIN and self._has("scale", self.kind(a), number):
            return self.append("scale", self.kind(a), a, number=number)
        total = a
        for bit in bin(number)[3:]:
            if total not in self._doubles:
                self._doubles[total] = self.binary("add", total, total)
            total = self._doubles[total]
            if bit == "1":
                total = self.binary("add", total, a)
        return total

    def negative(self, a: int) -> int:
        if self._has("neg", self.kind(a), 0):
            return self.append("neg", self.kind(a), a)
        return self.binary("sub", self.integer(0, self.kind(a)), a)

    def binary(self, op: str, a: int, b: int) -> int:
        if self.kind(a) != self.kind(b):
            if self.kind(a) == "Fp2":
                return self.append(f"{op}_real", "Fp2", a, b)
            return self.append("sub_from_real" if op == "sub" else f"{op}_real", "Fp2", b, a)
        # The papers find 2X and 2Z from X + Z and X - Z, whose bounds are larger than theirs.
        first, second = self.values[a], self.values[b]
        is_pair = first.operands == second.operands and {first.op, second.op} == {"add", "sub"}
        if is_pair and (op == "add" or (op, first.op) == ("sub", "add")):
            a = b = first.operands[0 if op == "add" else 1]
            op = "add"
        return self.append(op, self.kind(a), a, b)

    def with_integer(self, op: str, a: int, number: int, is_left: bool) -> int:
        """Do an operation of which one operand is ``number``: the left one if ``is_left``."""
        if op == "mul":
            return self.multiple(number, a)
        if op == "div" and is_left:
            return self.multiple(number, self.append("inv", self.kind(a), a))
        if op == "div" and number > 0 and number.bit_count() == 1:
            for _ in range(number.bit_length() - 1):
                a = self.append("half", self.kind(a), a)
            return a
        if number == 0:
            return self.negative(a) if op == "sub" and is_left else a
        constant = self.integer(number, self.kind(a))
        return self.operation(op, [constant, a] if is_left else [a, constant])

    def operation(self, op: str, operands: list[int]) -> int:
        """Do an operation of a program on field elements."""
        a, b = operands[0], operands[-1]
        if op in ("add", "sub", "mul"):
            return self.binary(op, a, b)
        if op == "div":
            return self.binary("mul", a, self.append("inv", self.kind(b), b))
        if op == "neg":
            return self.negative(a)
        if op == "sqr":
            has_square = self._has("sqr", self.kind(a), 0)
            return self.append("sqr", self.kind(a), a) if has_square else self.binary("mul", a, a)
        if op in ("re", "im", "join") and self._only_field:
            raise Unsupported("both GF(p) and GF(p^2)")
        if op != "join" and self.kind(a) != "Fp2":
            raise Unsupported("GF(p^2)")
        return self.append(op, "Fp" if op in ("re", "im") else "Fp2", *operands)

    def step(self, step: Step, program: Program, positions: Mapping[int, int]) -> int:
        """Do a step of a program. ``positions`` has its operands, but for integers."""
        operands = [positions[index] for index in step.args if index in positions]
        if len(operands) == len(step.args):
            return self.operation(step.op, operands)
        left, right = program.steps[step.args[0]], program.steps[step.args[-1]]
        constant = left if left.kind == "Z" else right
        if constant.op != "const" or step.op == "join":
            raise Unsupported("a constant that is no integer")
        return self.with_integer(step.op, operands[0], constant.value, is_left=constant is left)


def without_unused(code: LoweredCode) -> LoweredCode:
    """Return the code without the operations on which no result depends."""
    needed = set(code.results)
    for position, value in reversed(list(enumerate(code.values))):
        if position in needed or value.op == "input":
            needed |= {position, *value.operands}
    moved = {old: new for new, old in enumerate(sorted(needed))}
    values = (code.values[old] for old in moved)
    return LoweredCode(
        tuple(value._replace(operands=tuple(moved[k] for k in value.operands)) for value in values),
        tuple(moved[k] for k in code.results),
    )


def lower(
    program: Program, names: Mapping[int, str], abilities: Abilities | None = None
) -> LoweredCode:
    """Return a program in a library's operations, by default all. ``names`` names some steps."""
    lowering = _Lowering(abilities or Abilities())
    values = lowering.values
    positions: dict[int, int] = {}
    for index, step in enumerate(program.steps):
        if step.op == "input":
            positions[index] = lowering.append("input", step.kind, number=len(positions))
        elif step.kind != "Z":
            position = positions[index] = lowering.step(step, program, positions)
            if index in names and not values[position].name:
                values[position] = values[position]._replace(name=names[index])
    return without_unused(
        LoweredCode(tuple(values), tuple(positions[k] for _, k in program.outputs))
    )
