r"""
Reading a prime: a preset's name, or an expression in any usual notation.

EXAMPLES::

    sage: from sage_sidh.params.primes.reading import read_prime
    sage: read_prime("2**216 · 3**137 − 1"), read_prime(431)
    (p434 = 2^216*3^137-1, p9 = 2^4*3^3-1)
    sage: read_prime("4*primes(3..7)-1")
    p9 = 2^2*3*5*7-1
    sage: read_prime("2^4*3^4-1")
    Traceback (most recent call last):
    ...
    InputError: '2^4*3^4-1' is not prime
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod
from typing import SupportsIndex

import gmpy2

from sage_sidh._support.arguments import as_integer, wrong_type
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import MAX_LENGTH, OPERATORS, Expression, parse
from sage_sidh.params.primes.presets import (
    BY_EXPRESSION,
    BY_NAME,
    PRESETS,
    SCHEME_BY_NAME,
    SCHEMES,
    Preset,
    SchemePreset,
)
from sage_sidh.params.primes.primality import prove_prime, small_factors

MAX_PRIME_BITS = 16_000
#: Without factors of p + 1 the proof is by elliptic curves, which soon gets slow above this size.
MAX_UNFACTORED_BITS = 2048

_PRIMES_IN_RANGE = re.compile(r"\bprimes\s*\(([^()]*)\)")
_LIKE_A_NAME = re.compile(r"[a-z][\w.-]*")
_RANGE = re.compile(r"\s*([0-9]{1,7})\s*\.\.\s*([0-9]{1,7})\s*")


@dataclass(frozen=True)
class Prime:
    """A proved prime `p`, with the small prime factors of `p + 1` and their exponents."""

    value: int
    factors: Mapping[int, int] = field(hash=False)
    #: The canonical expression: the same for every way of writing the prime.
    expression: str
    #: Why it has only the constants of its field, or nothing if it has curves too.
    why_no_curves: str = ""
    #: The scheme by whose name it was given, if any.
    scheme: SchemePreset = field(default=SchemePreset(), compare=False)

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


def _product_of_primes(match: re.Match[str]) -> str:
    """Return the factors that ``primes(a..b)`` stands for, in brackets."""
    shown, bounds = quote(match[0]), _RANGE.fullmatch(match[1])
    if bounds is None:
        raise InputError(f"{shown} needs a first and a last number, as in primes(3..373)")
    primes, bits = [], 0
    q = gmpy2.next_prime(max(1, int(bounds[1]) - 1))
    while q <= int(bounds[2]):
        primes.append(str(q))
        bits += q.bit_length() - 1
        if bits > MAX_PRIME_BITS:
            raise InputError(f"{shown} is larger than the limit of {MAX_PRIME_BITS} bits")
        q = gmpy2.next_prime(q)
    if not primes:
        raise InputError(f"{shown} holds no prime")
    return f"({'*'.join(primes)})"


def parse_prime(text: str) -> Expression:
    r"""
    Return the expression of a prime or a shape. In it, ``primes(a..b)`` is the product of all
    primes from `a` to `b`, both included.

    EXAMPLES::

        sage: from sage_sidh.params.primes.reading import integer_value, parse_prime
        sage: integer_value(parse_prime("primes(3..373)")) == prod(primes(3, 374))
        True
    """
    # Writing a long text out could take long, and the parser refuses it as it is.
    written_out = text if len(text) > MAX_LENGTH else _PRIMES_IN_RANGE.sub(_product_of_primes, text)
    return parse(written_out)._replace(text=text.strip())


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


def _number_text(number: int) -> str:
    return hex(number) if number >= 2**64 else str(number)


def _canonical_expression(factors: Mapping[int, int], cofactor: int) -> str:
    """Return `p` as its small prime powers in increasing order, times the rest, minus one."""
    powers = [f"{q}^{e}" if e > 1 else str(q) for q, e in factors.items()]
    if cofactor > 1:
        powers.append(_number_text(cofactor))
    return "*".join(powers) + "-1"


def _why_no_curves(p: int, is_factored: bool) -> str:
    if p % 4 != 3:
        return "the prime is 1 mod 4, and the starting curves are supersingular only for 3 mod 4"
    if p == 3:
        return "the prime is below 7"
    if not is_factored:
        return "p + 1 is neither written as a product nor made mostly of small primes"
    return ""


def _proved(expression: Expression) -> Prime:
    """Return the prime that an expression gives, or say why it will not do."""
    shown, p = quote(expression.text), integer_value(expression)
    if p.bit_length() > MAX_PRIME_BITS:
        raise InputError(f"{shown} is larger than the limit of {MAX_PRIME_BITS} bits")
    # This quick test only chooses the message for a composite. The proof comes last.
    if p < 2 or not gmpy2.is_prime(p, 1):
        raise InputError(f"{shown} is not prime")
    if p == 2:
        raise InputError(f"{shown} is even, and the prime must be odd")
    factors = small_factors(p + 1)
    cofactor = (p + 1) // prod(q**e for q, e in factors.items())
    is_smooth = cofactor**2 <= p
    why_no_curves = _why_no_curves(p, is_smooth or _is_product_minus_one(expression))
    if why_no_curves and not is_smooth and p.bit_length() > MAX_UNFACTORED_BITS:
        raise InputError(
            f"{shown} is larger than the limit of {MAX_UNFACTORED_BITS} bits for a prime whose "
            "p + 1 is not made mostly of small primes"
        )
    if not prove_prime(p, hints=[term for term in expression.terms if isinstance(term, int)]):
        raise InputError(f"{shown} is not prime")
    if why_no_curves:
        return Prime(p, factors, _number_text(p), why_no_curves)
    return Prime(p, factors, _canonical_expression(factors, cofactor))


def read_prime(prime: str | SupportsIndex | Prime) -> Prime:
    """Return the odd prime that a name, an expression or an integer stands for, once proved."""
    if isinstance(prime, Prime):
        return prime
    text = _text_of(prime)
    name = text.strip().lower()
    if scheme := SCHEME_BY_NAME.get(name):
        return replace(_proved(parse_prime(scheme.expression)), scheme=scheme)
    if preset := BY_NAME.get(name):
        return _proved(parse_prime(preset.expression))
    if _LIKE_A_NAME.fullmatch(name):
        advice = "Give any other prime by its expression."
        raise unknown("preset", text.strip(), [*PRESETS, *SCHEMES], advice)
    return _proved(parse_prime(text))
