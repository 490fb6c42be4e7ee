r"""
Discarding the numbers that have a small prime factor, many at a time.

A number has a prime factor up to `B` if it shares a factor with the product of all those primes.
For a large `B` that product is huge, so it is reduced modulo the product of the numbers, then
modulo the product of each half, and so on. This *remainder tree* costs far less than a division for
each prime and number, and needs to know nothing of their shape. Most of its cost is the first
reduction, so the more numbers share it, the further it pays to sieve.

A number `r^k - 1` is a multiple of `r - 1`, and is discarded too. Among the numbers `2^a 3^b - 1`
these are all whose exponents have a common factor.

EXAMPLES:

Most composites go, and every prime stays::

    sage: from sage_sidh.params.search.sieve import survivors
    sage: numbers = [int(2^200 + k) for k in range(1000)]
    sage: kept = [numbers[position] for position in survivors(numbers)]
    sage: len(kept) < 100, list(filter(is_prime, kept)) == list(filter(is_prime, numbers))
    (True, True)
"""

from collections.abc import Sequence

from gmpy2 import gcd, is_power, mpz

from sage_sidh.params.primes.primality import primorial

#: Plain gcds remove the primes up to these bounds first. Those up to 47 fit in one word together.
_PLAIN_BOUNDS = (47, 2**9)
#: The bounds for which a remainder tree is worth building.
_LEAST_TREE_BOUND = 2**13
_GREATEST_TREE_BOUND = 2**24


def _remainders(dividend: mpz, moduli: list[mpz]) -> list[mpz]:
    r"""
    Return ``dividend`` modulo each of ``moduli``, from its remainders modulo pairs of them.

    EXAMPLES::

        sage: from sage_sidh.params.search.sieve import _remainders
        sage: _remainders(10^30, [7, 11, 13, 17, 19]) == [10^30 % m for m in (7, 11, 13, 17, 19)]
        True
    """
    if len(moduli) <= 1:
        return [dividend % modulus for modulus in moduli]
    products = [left * right for left, right in zip(moduli[::2], moduli[1::2])]
    if len(moduli) % 2 == 1:
        products.append(moduli[-1])
    of_pairs = _remainders(dividend, products)
    return [of_pairs[k // 2] % modulus for k, modulus in enumerate(moduli)]


def _tree_bound(bits: int) -> int:
    """
    Return how far to sieve numbers of this size. Sieving pays until discarding one more number
    costs as much as an exponentiation, which is at a power of two near ``bits^2 / 4``.
    """
    return min(_GREATEST_TREE_BOUND, 2 ** (bits * bits // 4).bit_length() // 2)


def _is_power_minus_one(number: mpz) -> bool:
    """Return whether a number is `r^k - 1` with `k > 1`, and is no Mersenne number."""
    return number & (number + 1) != 0 and is_power(number + 1)


def survivors(numbers: Sequence[mpz]) -> list[int]:
    """Return the positions of the ``numbers`` that may be prime. No prime is ever discarded."""
    kept = list(range(len(numbers)))
    # A number within the bound always stays, since it may be one of the small primes itself.
    for bound in _PLAIN_BOUNDS:
        product = primorial(bound)
        kept = [k for k in kept if gcd(numbers[k], product) == 1 or numbers[k] <= bound]
    kept = [k for k in kept if not _is_power_minus_one(numbers[k])]
    bound = _tree_bound(max((numbers[k].bit_length() for k in kept), default=0))
    if bound < _LEAST_TREE_BOUND:
        return kept
    remainders = _remainders(primorial(bound), [mpz(numbers[k]) for k in kept])
    return [k for k, r in zip(kept, remainders) if gcd(numbers[k], r) == 1 or numbers[k] <= bound]
