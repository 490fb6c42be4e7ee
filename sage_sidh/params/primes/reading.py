r"""
Reading a prime: a preset's name, or an expression in any usual notation.

EXAMPLES::

    sage: from sage_sidh.params.primes.reading import read_prime
    sage: read_prime("2**216 · 3**137 − 1"), read_prime(431)
    (p434 = 2^216*3^137-1, p9 = 2^4*3^3-1)
    sage: read_prime("2^4*3^4-1")
    Traceback (most recent call last):
    ...
    InputError: '2^4*3^4-1' is not prime
"""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import SupportsIndex

import gmpy2

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import OPERATORS, Expression, parse
from sage_sidh.params.primes.presets import BY_EXPRESSION, BY_NAME, PRESETS, Preset
from sage_sidh.params.primes.primality import prove_prime, small_factors

MAX_PRIME_BITS = 16_000


@dataclass(frozen=True)
class Prime:
    """A proved prime `p`, with the small prime factors of `p + 1` and their exponents."""

    value: int
    factors: Mapping[int, int]
    #: The canonical expression: the same for every way of writing the prime.
    expression: str

    @property
    def bits(self) -> int:
        """The bit length."""
        return self.value.bit_length()

    @property
    def preset(self) -> Preset:
        """The published choices for this prime, or the default ones."""
        return BY_EXPRESSION.get(self.expression, Preset())

    @property
    def is_sike_shaped(self) -> bool:
        r"""Whether `p = 2^a 3^b - 1` with `a \ge 3` and `b \ge 1`."""
        a, b = self.factors[2], self.factors.get(3, 0)
        return a >= 3 and b >= 1 and 2**a * 3**b == self.value + 1

    def __repr__(self) -> str:
        return f"p{self.bits} = {self.expression}"


def integer_value(expression: Expression) -> int:
    """Return the value of an expression without unknowns, never computing a huge number."""
    shown = quote(expression.text)

    def bounded(bits: int) -> None:
        if bits > 2 * MAX_PRIME_BITS:
            raise InputError(f"{shown} is larger than the limit of {MAX_PRIME_BITS} bits")

    def leaf(term: int | str) -> int:
        if isinstance(term, str):
            raise InputError(f"{shown} has the unknown {quote(term)} where a number is needed")
        return term

    def multiply(a: int, b: int) -> int:
        bounded(a.bit_length() + b.bit_length())
        return a * b

    def divide(a: int, b: int) -> int:
        if b == 0 or a % b:
            raise InputError(f"{shown} is not an integer")
        return a // b

    def power(base: int, exponent: int) -> int:
        if exponent < 0:
            raise InputError(f"{shown} has a negative exponent")
        bounded(max(1, base.bit_length() - 1) * exponent)
        return base**exponent

    return expression.fold(leaf, {**OPERATORS, "*": multiply, "/": divide, "^": power})


def read_prime(prime: str | SupportsIndex | Prime) -> Prime:
    """Return the prime that a name, an expression or an integer stands for, once it is proved."""
    if isinstance(prime, Prime):
        return prime
    text: str = prime if isinstance(prime, str) else gmpy2.mpz(operator.index(prime)).digits(10)
    preset = BY_NAME.get(text.strip().lower())
    expression = parse(preset.expression if preset else text)
    if expression.names == list(expression.terms):
        raise unknown("preset", expression.text, PRESETS)
    shown, p = quote(expression.text), integer_value(expression)
    if p.bit_length() > MAX_PRIME_BITS:
        raise InputError(f"{shown} is larger than the limit of {MAX_PRIME_BITS} bits")
    if p < 2 or not gmpy2.is_prime(p, 1):
        raise InputError(f"{shown} is not prime")
    if p % 4 != 3 or p == 3:
        raise InputError(f"{shown} has the wrong shape: the prime must be 3 mod 4 and at least 7")
    factors = small_factors(p + 1)
    cofactor = (p + 1) // prod(q**e for q, e in factors.items())
    is_product = expression.terms[-2:] == (1, "-") and not {"+", "-"} & {*expression.terms[:-2]}
    if cofactor**2 > p and not is_product:
        raise InputError(
            f"{shown} has the wrong shape: p + 1 must be written as a product, "
            "or be made mostly of small primes"
        )
    if not prove_prime(p, [term for term in expression.terms if isinstance(term, int)]):
        raise InputError(f"{shown} is not prime")
    powers = [f"{q}^{e}" if e > 1 else str(q) for q, e in factors.items()]
    if cofactor > 1:
        powers.append(hex(cofactor) if cofactor >> 64 else str(cofactor))
    return Prime(p, factors, "*".join(powers) + "-1")
