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

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from typing import SupportsIndex

import gmpy2

from sage_sidh._support.arguments import as_integer, wrong_type
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import OPERATORS, Expression, parse
from sage_sidh.params.primes.presets import BY_EXPRESSION, BY_NAME, PRESETS, Preset
from sage_sidh.params.primes.primality import prove_prime, small_factors

MAX_PRIME_BITS = 16_000


@dataclass(frozen=True)
class Prime:
    """A proved prime `p`, with the small prime factors of `p + 1` and their exponents."""

    value: int
    factors: Mapping[int, int] = field(hash=False)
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

    def require_small(bits: int) -> None:
        # Sizes are only estimated here, and a later division may bring one down again.
        if bits > 2 * MAX_PRIME_BITS:
            raise InputError(f"{shown} is larger than the limit of {MAX_PRIME_BITS} bits")

    def leaf(term: int | str) -> int:
        if isinstance(term, str):
            raise InputError(f"{shown} has the unknown {quote(term)} where a number is needed")
        return term

    def multiply(a: int, b: int) -> int:
        require_small(a.bit_length() + b.bit_length())
        return a * b

    def divide(a: int, b: int) -> int:
        if b == 0 or a % b:
            raise InputError(f"{shown} is not an integer")
        return a // b

    def power(base: int, exponent: int) -> int:
        if exponent < 0:
            raise InputError(f"{shown} has a negative exponent")
        require_small(max(1, base.bit_length() - 1) * exponent)
        return base**exponent

    return expression.fold(leaf, {**OPERATORS, "*": multiply, "/": divide, "^": power})


def _text_of(prime: object) -> str:
    if isinstance(prime, str):
        return prime
    try:
        value = as_integer(prime, "prime")
    except InputError:
        raise wrong_type(prime, "prime", "an integer, an expression or a preset's name") from None
    return gmpy2.mpz(value).digits(10)  # Python itself refuses to write thousands of digits.


def _is_product_minus_one(expression: Expression) -> bool:
    # The terms are in postfix order, so "... - 1" ends with 1 and the minus sign.
    product, ending = expression.terms[:-2], expression.terms[-2:]
    return ending == (1, "-") and "+" not in product and "-" not in product


def _canonical_expression(factors: Mapping[int, int], cofactor: int) -> str:
    """Return `p` as its small prime powers in increasing order, times the rest, minus one."""
    powers = [f"{q}^{e}" if e > 1 else str(q) for q, e in factors.items()]
    if cofactor >= 2**64:
        powers.append(hex(cofactor))
    elif cofactor > 1:
        powers.append(str(cofactor))
    return "*".join(powers) + "-1"


def _proved(expression: Expression) -> Prime:
    """Return the prime that an expression gives, or say why it will not do."""
    shown, p = quote(expression.text), integer_value(expression)
    if p.bit_length() > MAX_PRIME_BITS:
        raise InputError(f"{shown} is larger than the limit of {MAX_PRIME_BITS} bits")
    # This quick test only chooses the message for a composite. The proof comes last.
    if p < 2 or not gmpy2.is_prime(p, 1):
        raise InputError(f"{shown} is not prime")
    if p % 4 != 3 or p == 3:
        raise InputError(f"{shown} has the wrong shape: the prime must be 3 mod 4 and at least 7")
    factors = small_factors(p + 1)
    cofactor = (p + 1) // prod(q**e for q, e in factors.items())
    if cofactor**2 > p and not _is_product_minus_one(expression):
        raise InputError(
            f"{shown} has the wrong shape: p + 1 must be written as a product, "
            "or be made mostly of small primes"
        )
    if not prove_prime(p, hints=[term for term in expression.terms if isinstance(term, int)]):
        raise InputError(f"{shown} is not prime")
    return Prime(p, factors, _canonical_expression(factors, cofactor))


def read_prime(prime: str | SupportsIndex | Prime) -> Prime:
    """Return the prime that a name, an expression or an integer stands for, once it is proved."""
    if isinstance(prime, Prime):
        return prime
    text = _text_of(prime)
    preset = BY_NAME.get(text.strip().lower())
    expression = parse(preset.expression if preset else text)
    is_one_name = expression.names == list(expression.terms)
    if is_one_name:
        raise unknown("preset", expression.text, PRESETS)
    return _proved(expression)
