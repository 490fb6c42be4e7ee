r"""
Discarding the numbers that have a small prime factor, many at a time.

The product of all small primes is reduced modulo the product of the numbers, then modulo the
product of each half, and so on. That costs far less than a division for each prime and number, and
needs to know nothing of their shape.

EXAMPLES::

    sage: from sage_sidh.params.search.sieve import survivors
    sage: survivors([7r, 2r**200r - 1r, 2r**521r - 1r])
    [0, 2]
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import gmpy2

#: The primes up to 47 have a product that fits in one word.
_WORD_BOUND = 47
_FIRST_BOUND = 2**9

_primorial = cache(gmpy2.primorial)


def _remainders(dividend: Any, moduli: list[Any]) -> list[Any]:
    if len(moduli) > 1:
        products = [a * b for a, b in zip(moduli[::2], moduli[1::2])] + moduli[len(moduli) & ~1 :]
        above = _remainders(dividend, products)
        return [above[k // 2] % modulus for k, modulus in enumerate(moduli)]
    return [dividend % modulus for modulus in moduli]


def survivors(numbers: Sequence[Any]) -> list[int]:
    """Return the positions of the ``numbers`` that may be prime. No prime is ever discarded."""
    gcd = gmpy2.gcd
    kept = list(range(len(numbers)))
    for bound in (_WORD_BOUND, _FIRST_BOUND):
        product = _primorial(bound)
        kept = [k for k in kept if gcd(numbers[k], product) == 1 or numbers[k] <= bound]
    # Sieving pays until it costs as much per discarded number as an exponentiation.
    bits = max((numbers[k].bit_length() for k in kept), default=0)
    bound = min(2**24, 2 ** (bits * bits // 4).bit_length() // 2)
    if bound <= 8 * _FIRST_BOUND:
        return kept
    remainders = _remainders(_primorial(bound), [gmpy2.mpz(numbers[k]) for k in kept])
    return [k for k, r in zip(kept, remainders) if gcd(numbers[k], r) == 1 or numbers[k] <= bound]
