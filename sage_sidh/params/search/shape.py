r"""
The shape of a prime: a product of constants, of prime powers with unknown exponents and of at most
one unknown cofactor, minus one.

EXAMPLES::

    sage: from sage_sidh.params.search.shape import read_shape
    sage: shape = read_shape("4 * 3^i * 5**j − 1")
    sage: shape.constant, shape.powers, shape.expression({"i": 2, "j": 1})
    (4, {'i': 3, 'j': 5}, '4*3^2*5^1-1')
"""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

import gmpy2

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import OPERATORS, Expression, parse
from sage_sidh.params.primes.reading import MAX_PRIME_BITS, integer_value

MAX_UNKNOWNS = 8


class Factor(NamedTuple):
    """``base`` to the power ``exponent``. One of the two may be the name of an unknown."""

    base: int | str
    exponent: int | str | None = None


class Shape(NamedTuple):
    """The factors of `p + 1`, in the order in which they were written."""

    factors: tuple[Factor, ...]

    @property
    def constant(self) -> int:
        """The product of the known factors."""
        return prod(
            base ** (1 if exponent is None else exponent)
            for base, exponent in self.factors
            if isinstance(base, int) and not isinstance(exponent, str)
        )

    @property
    def powers(self) -> dict[str, int]:
        """The base of each unknown exponent."""
        return {name: int(base) for base, name in self.factors if isinstance(name, str)}

    @property
    def cofactor(self) -> str | None:
        """The name of the unknown cofactor."""
        return next((base for base, _ in self.factors if isinstance(base, str)), None)

    @property
    def unknowns(self) -> list[str]:
        """The names of all unknowns."""
        return [part for factor in self.factors for part in factor if isinstance(part, str)]

    def expression(self, values: Mapping[str, int]) -> str:
        """Return the shape as text, with the unknowns that have ``values`` replaced."""
        texts = (
            "^".join(str(values.get(str(part), part)) for part in factor if part is not None)
            for factor in self.factors
        )
        return "*".join(texts) + "-1"


def read_shape(text: str) -> Shape:
    """Return the shape written in ``text``."""
    expression = parse(text)
    shown = quote(expression.text)

    def refuse(*_: object) -> tuple[Factor, ...]:
        raise InputError(f"{shown} is no shape: write a product minus one, such as 2^a*3^b-1")

    def power(base: tuple[Factor, ...], exponent: tuple[Factor, ...]) -> tuple[Factor, ...]:
        (low, low_power), (high, high_power) = base[0], exponent[0]
        if base[1:] or exponent[1:] or (low_power, high_power) != (None, None):
            refuse()
        if isinstance(low, str):
            raise InputError(f"{shown} has a power of the unknown {low}")
        if isinstance(high, int):
            integer_value(Expression(expression.text, (low, high, "^")))
        elif low.bit_length() > 64 or not gmpy2.is_prime(low):
            raise InputError(f"{shown} has the exponent {high} on a base that is no small prime")
        return (Factor(low, high),)

    if expression.terms[-2:] != (1, "-"):
        refuse()
    operators = dict.fromkeys(OPERATORS, refuse) | {"*": OPERATORS["+"], "^": power}
    product = Expression(expression.text, expression.terms[:-2])
    shape = Shape(product.fold(lambda term: (Factor(term),), operators))
    unknowns, bases = shape.unknowns, list(shape.powers.values())
    if len(set(unknowns)) < len(unknowns) or len(set(bases)) < len(bases):
        raise InputError(f"{shown} uses an unknown twice, or one base for two exponents")
    if len(unknowns) > len(bases) + 1:
        raise InputError(f"{shown} has more than one unknown cofactor")
    if len(unknowns) > MAX_UNKNOWNS:
        raise InputError(f"{shown} has more than the limit of {MAX_UNKNOWNS} unknowns")
    known_bits = sum(
        (base.bit_length() - 1) * (exponent or 1)
        for base, exponent in shape.factors
        if isinstance(base, int) and not isinstance(exponent, str)
    )
    if known_bits > MAX_PRIME_BITS or shape.constant == 0:
        raise InputError(f"{shown} has a constant that is zero or above {MAX_PRIME_BITS} bits")
    return shape
