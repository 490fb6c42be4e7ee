r"""
The shape of a prime: a product of constants, of prime powers with unknown exponents and of at most
one unknown cofactor, minus one.

EXAMPLES::

    sage: from sage_sidh.params.search.shape import read_shape
    sage: shape = read_shape("4 * 3^i * 5**j − 1")
    sage: shape.constant, shape.powers, shape.expression({"i": 2, "j": 1})
    (4, {'i': 3, 'j': 5}, '4*3^2*5^1-1')

``primes(a..b)`` is the product of all primes from `a` to `b`::

    sage: shape = read_shape("4*primes(3..13)*c-1")
    sage: shape.expression({"c": 7}), shape.short_expression({"c": 7})
    ('4*3*5*7*11*13*7-1', '4*primes(3..13)*7-1')
"""

import re
from collections.abc import Callable, Mapping
from math import prod
from typing import NamedTuple

import gmpy2

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import OPERATORS, Expression
from sage_sidh.params.primes.reading import MAX_PRIME_BITS, integer_value, parse_prime

MAX_UNKNOWNS = 8


class Factor(NamedTuple):
    """``base`` to the power ``exponent``. One of the two may be the name of an unknown."""

    base: int | str
    exponent: int | str | None = None


class Shape(NamedTuple):
    """The factors of `p + 1`, in the order in which they were written."""

    factors: tuple[Factor, ...]
    #: Each ``primes(a..b)`` that it was written with.
    runs: tuple[str, ...] = ()

    @property
    def known_powers(self) -> list[tuple[int, int]]:
        """The base and the exponent of each factor that has no unknown."""
        return [
            (base, 1 if exponent is None else exponent)
            for base, exponent in self.factors
            if isinstance(base, int) and not isinstance(exponent, str)
        ]

    @property
    def constant(self) -> int:
        """The product of the known factors."""
        return prod(base**exponent for base, exponent in self.known_powers)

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

        def written(part: int | str) -> str:
            return str(values.get(part, part) if isinstance(part, str) else part)

        texts = [
            written(base) if exponent is None else f"{written(base)}^{written(exponent)}"
            for base, exponent in self.factors
        ]
        return "*".join(texts) + "-1"

    def short_expression(self, values: Mapping[str, int]) -> str:
        """Return :meth:`expression` with ``primes(a..b)`` where the shape was written so."""
        text = self.expression(values)
        for run in self.runs:
            product = "*".join(str(term) for term in parse_prime(run).terms if term != "*")
            text = re.sub(rf"(?<![^*]){re.escape(product)}(?=[*-])", run, text, count=1)
        return text


def _not_a_shape(text: str) -> InputError:
    return InputError(f"{quote(text)} is no shape: write a product minus one, such as 2^a*3^b-1")


def _power(text: str, base: list[Factor], exponent: list[Factor]) -> Factor:
    """Return one power in the shape ``text``. Each side of it must be one number or one name."""
    for side in (base, exponent):
        if len(side) > 1 or side[0].exponent is not None:
            raise _not_a_shape(text)
    q, e = base[0].base, exponent[0].base
    if isinstance(q, str):
        raise InputError(f"{quote(text)} has a power of the unknown {q}")
    if isinstance(e, int):
        integer_value(Expression(text, (q, e, "^")))  # This refuses a power that is too large.
    elif q.bit_length() > 64 or not gmpy2.is_prime(q):
        raise InputError(f"{quote(text)} has the exponent {e} on a base that is no small prime")
    return Factor(q, e)


def _factors(product: Expression) -> list[Factor]:
    """Return the factors of an expression that may only multiply and take powers."""

    def refuse(*_: list[Factor]) -> list[Factor]:
        raise _not_a_shape(product.text)

    def multiply(left: list[Factor], right: list[Factor]) -> list[Factor]:
        return left + right

    def power(base: list[Factor], exponent: list[Factor]) -> list[Factor]:
        return [_power(product.text, base, exponent)]

    operators: dict[str, Callable[..., list[Factor]]] = dict.fromkeys(OPERATORS, refuse)
    operators.update({"*": multiply, "^": power})
    return product.fold(lambda term: [Factor(term)], operators)


def _require_searchable(shape: Shape, text: str) -> None:
    shown = quote(text)
    unknowns, bases = shape.unknowns, list(shape.powers.values())
    if len(set(unknowns)) < len(unknowns) or len(set(bases)) < len(bases):
        raise InputError(f"{shown} uses an unknown twice, or one base for two exponents")
    if len(unknowns) > len(bases) + 1:
        raise InputError(f"{shown} has more than one unknown cofactor")
    if len(unknowns) > MAX_UNKNOWNS:
        raise InputError(f"{shown} has more than the limit of {MAX_UNKNOWNS} unknowns")
    # The size is estimated first, so that a huge constant is never computed.
    known_bits = sum((base.bit_length() - 1) * exponent for base, exponent in shape.known_powers)
    if known_bits > MAX_PRIME_BITS or shape.constant == 0:
        raise InputError(f"{shown} has a constant that is zero or above {MAX_PRIME_BITS} bits")


def read_shape(text: str) -> Shape:
    """Return the shape written in ``text``."""
    expression = parse_prime(text)
    # The terms are in postfix order, so "... - 1" ends with 1 and the minus sign.
    if expression.terms[-2:] != (1, "-"):
        raise _not_a_shape(expression.text)
    factors = _factors(Expression(expression.text, expression.terms[:-2]))
    runs = re.findall(r"primes\([0-9.]+\)", "".join(text.split()))
    shape = Shape(tuple(factors), tuple(runs))
    _require_searchable(shape, expression.text)
    return shape
