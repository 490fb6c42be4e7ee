r"""
How a library stores an element of GF(p), and how large it lets one grow.

An element is stored as an integer, cut into *limbs*. With lazy reduction that integer may exceed
`p`, so a primitive *needs* its operands to be small enough, and *gives* a result up to some size.
Both are expressions in the operands, in `p`, and in `R`, the least integer that the limbs cannot
hold.

EXAMPLES:

Montgomery's reduction limits the product of its operands, and neither of them alone::

    sage: from sage_sidh.readers.library import load_library
    sage: library = load_library("pqcrypto-sidh")
    sage: field, product = library.fields[0], library.ranges.contracts["fpmul_mont"]
    sage: p = field.modulus
    sage: product.unmet(field, {"a": 1000r * p, "b": 2r * p}) is None
    True
    sage: product.unmet(field, {"a": 1000r * p, "b": 1000r * p})
    'a * b <= p * R'
"""

from collections.abc import Iterable, Mapping
from decimal import Context
from fractions import Fraction
from math import floor
from typing import NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import Expression, parse

MAX_BITS = 2**15
_LONGEST_NAME = 60

#: The least and the greatest of some numbers.
_Interval = tuple[int | Fraction, int | Fraction]


def _product(a: _Interval, b: _Interval) -> _Interval:
    ends = [x * y for x in a for y in b]
    return min(ends), max(ends)


def greatest(
    expression: Expression, fixed: Mapping[str, int], sizes: Mapping[str, int] | None = None
) -> int | Fraction:
    r"""
    Return a bound on an expression, where each name in ``sizes`` is anything from 0 to its size.

    EXAMPLES::

        sage: from sage_sidh._support.expression import parse
        sage: from sage_sidh.readers.representation import greatest
        sage: greatest(parse("a - b + 2*p"), {"p": 11r}, {"a": 5r, "b": 7r}) == 5 - 0 + 2*11
        True
    """

    def leaf(term: int | str) -> _Interval:
        if isinstance(term, int):
            return term, term
        return (0, sizes[term]) if sizes and term in sizes else (fixed[term], fixed[term])

    def quotient(a: _Interval, b: _Interval) -> _Interval:
        if b[0] <= 0:
            raise InputError(f"{quote(expression.text)} divides by what may not be positive")
        return _product(a, (1 / Fraction(b[1]), 1 / Fraction(b[0])))

    def power(base: _Interval, exponents: _Interval) -> _Interval:
        exponent, top = int(exponents[0]), Fraction(base[1])
        bits = max(top.numerator, top.denominator).bit_length() * exponent
        if base[0] < 0 or exponents != (exponent, exponent) or not 0 <= bits <= 4 * MAX_BITS:
            raise InputError(f"{quote(expression.text)} has a power that is too large or not plain")
        return base[0] ** exponent, base[1] ** exponent

    interval: _Interval = expression.fold(
        leaf,
        {
            "+": lambda a, b: (a[0] + b[0], a[1] + b[1]),
            "-": lambda a, b: (a[0] - b[1], a[1] - b[0]),
            "~": lambda a: (-a[1], -a[0]),
            "*": _product,
            "/": quotient,
            "^": power,
        },
    )
    return interval[1]


class StoredField(NamedTuple):
    """GF(p) as one build stores it, with the least significant limb first."""

    #: The modulus as the library file writes it.
    text: str
    modulus: int
    limbs: int
    #: The bits of the word that a limb is stored in, and how many of them it uses.
    word: int
    radix: int
    #: Whether `x` is stored as `xR`, in Montgomery's form.
    montgomery: bool

    @property
    def name(self) -> str:
        """The modulus in a few words."""
        if len(self.text) <= _LONGEST_NAME:
            return self.text
        return (
            f"the prime of {self.modulus.bit_length()} bits that ends in {self.modulus % 2**64:#x}"
        )

    @property
    def capacity(self) -> int:
        """`R`, the least integer that the limbs cannot hold."""
        return 1 << (self.limbs * self.radix)

    @property
    def one(self) -> int:
        """The integer that stands for 1."""
        return self.capacity % self.modulus if self.montgomery else 1

    @property
    def size(self) -> int:
        """The bytes of an element."""
        return self.limbs * self.word // 8

    def encode(self, number: int) -> bytes:
        """Return the limbs of an integer below `R`."""
        limbs = [(number >> (k * self.radix)) % (1 << self.radix) for k in range(self.limbs)]
        return b"".join(limb.to_bytes(self.word // 8, "little") for limb in limbs)

    def decode(self, data: bytes) -> int:
        """Return the integer that some limbs make up, even if they exceed the radix."""
        step = self.word // 8
        limbs = [int.from_bytes(data[k : k + step], "little") for k in range(0, self.size, step)]
        return sum(limb << (k * self.radix) for k, limb in enumerate(limbs))

    def bound(self, expression: Expression, sizes: Mapping[str, int] | None = None) -> int:
        """Return the greatest integer that a range allows, given the sizes of any operands."""
        return floor(greatest(expression, {"p": self.modulus, "R": self.capacity}, sizes))

    def multiple(self, number: int) -> str:
        """Return an integer as a multiple of `p`, roughly."""
        return f"{Context(prec=4).divide(number, self.modulus).normalize():f}p"


class Need(NamedTuple):
    """An inequality, and its left side less its right."""

    text: str
    excess: Expression

    @classmethod
    def of(cls, text: str) -> "Need":
        """Read an inequality such as ``a * b <= p * R``."""
        sides = text.split("<=")
        if len(sides) != 2:
            raise InputError(f"{quote(text)} is not an inequality such as a <= 2*p")
        left, right = (parse(side).terms for side in sides)
        return cls(text.strip(), Expression(text, (*left, *right, "-")))


class Contract(NamedTuple):
    """What a primitive needs of its operands. Its result is at most the largest of ``gives``."""

    needs: tuple[Need, ...]
    gives: tuple[Expression, ...]

    @classmethod
    def between(cls, operands: Iterable[str], size: Expression, result: Expression) -> "Contract":
        """Return the contract that takes operands up to one size."""
        return cls(tuple(Need.of(f"{name} <= {size.text}") for name in operands), (result,))

    def result(self, field: StoredField, sizes: Mapping[str, int]) -> int:
        """Return the size of the result, for operands up to ``sizes``."""
        return max(field.bound(expression, sizes) for expression in self.gives)

    def unmet(self, field: StoredField, sizes: Mapping[str, int]) -> str | None:
        """Return a need that some operands up to ``sizes`` do not meet."""
        for need in self.needs:
            if greatest(need.excess, {"p": field.modulus, "R": field.capacity}, sizes) > 0:
                return need.text
        if self.result(field, sizes) >= field.capacity:
            return "a result that fits in the limbs"
        return None


class Ranges(NamedTuple):
    """The sizes that a library allows: the table ``[ranges]``."""

    #: The size of each input and output of a function, but for the ``arguments`` that have another.
    elements: Expression
    arguments: Mapping[str, Expression]
    #: The contracts that the file states.
    contracts: Mapping[str, Contract]

    def contract(self, name: str, operands: Iterable[str]) -> Contract:
        """Return a primitive's contract. Unless one is stated, it needs and gives ``elements``."""
        return self.contracts.get(name) or Contract.between(operands, self.elements, self.elements)
