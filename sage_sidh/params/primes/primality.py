r"""
Proofs of primality, from the factors of `p + 1` where enough of them are known.

Let `z` be a root of `x^2 - sx + 1` and `V_k = z^k + z^{-k}`. Suppose that `V_{n+1} = 2` modulo `n`,
and that `V_{(n+1)/q} - 2` is coprime to `n` for each prime `q` dividing `F`, where `F` divides
`n + 1`. Modulo a prime factor `r` of `n`, the order of `z` is then a multiple of `F` and divides
`r \pm 1`. So `r \ge F - 1`, and `n` is prime if `(F - 1)^2 > n`. This is Morrison's test, from
Brillhart, Lehmer and Selfridge, "New primality criteria and factorizations of `2^m \pm 1`" (1975).

Other numbers go to PARI's ``primecert``.

EXAMPLES:

For `n = 431 = 2^4 3^3 - 1`, the proof gives `s` and the primes of `F`. Sage confirms that `z` has
an order that is a multiple of `F`::

    sage: from sage_sidh.params.primes.primality import prove_prime
    sage: proof = prove_prime(431)
    sage: x = polygen(GF(431))
    sage: z = GF(431^2, "z", modulus=x^2 - proof.parameter*x + 1).gen()
    sage: F = prod(q^valuation(432, q) for q in proof.primes)
    sage: z.multiplicative_order() % F == 0, (F - 1)^2 > 431
    (True, True)
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import prod
from typing import NamedTuple

import gmpy2
from gmpy2 import mpz

#: Trial division finds the prime factors below this bound.
SMOOTHNESS_BOUND = 2**20

#: The values of `s` that are tried before PARI is asked.
_LUCAS_PARAMETERS = range(3, 4000)


class Proof(NamedTuple):
    """Why a number is prime: Morrison's `s` and primes `q`, or else PARI's certificate."""

    parameter: int = 0
    primes: tuple[int, ...] = ()
    pari_certificate: str = ""

    @property
    def method(self) -> str:
        """``p+1`` or ``primecert``."""
        return "p+1" if self.primes else "primecert"


@cache
def primorial(bound: int) -> mpz:
    """Return the product of the primes up to ``bound``."""
    return gmpy2.primorial(bound)


def small_factors(n: int) -> dict[int, int]:
    r"""
    Return the exponent of each prime below ``SMOOTHNESS_BOUND`` in the positive integer ``n``.

    EXAMPLES::

        sage: from sage_sidh.params.primes.primality import small_factors
        sage: small_factors(2^5 * 3 * 1009^2 * (2^61 - 1))
        {2: 5, 3: 1, 1009: 2}
    """
    rest, q = mpz(n), mpz(1)
    factors = {}
    # The smallest primes come first: often they leave nothing for the large gcd to do.
    for bound in (2**10, SMOOTHNESS_BOUND):
        if rest == 1:
            break
        # The product of the primes up to the bound that divide n and have not been found.
        radical = gmpy2.gcd(rest, primorial(bound))
        while radical > 1:
            # All of them exceed q. If two cannot fit, the radical is itself the last one.
            q = radical if radical < (q + 1) ** 2 else gmpy2.next_prime(q)
            if radical % q == 0:
                radical //= q
                rest, factors[int(q)] = gmpy2.remove(rest, q)
    return factors


def _lucas(trace: mpz, k: int, n: mpz) -> mpz:
    """Return the trace of `z^k` from that of `z`."""
    return trace if trace == 2 else gmpy2.lucasv_mod(trace, 1, k, n)


def _leave_one_out(trace: mpz, primes: list[int], n: mpz) -> Iterator[mpz]:
    """Yield, for each of ``primes``, the trace of `z` to the product of all the others."""
    if len(primes) == 1:
        yield trace
        return
    left, right = primes[: len(primes) // 2], primes[len(primes) // 2 :]
    yield from _leave_one_out(_lucas(trace, prod(right), n), left, n)
    yield from _leave_one_out(_lucas(trace, prod(left), n), right, n)


def _morrison(n: mpz, factors: dict[int, int]) -> Proof | None:
    """Return a proof from these ``factors`` of `n + 1`, or ``None`` if they give none."""

    def enough(primes: Iterable[int]) -> bool:
        return (prod(q ** factors[q] for q in primes) - 1) ** 2 > n

    if not enough(factors):
        return None
    primes = sorted(factors)
    for s in _LUCAS_PARAMETERS:
        # Modulo a prime, these make z a non-square among the elements of norm 1.
        if gmpy2.jacobi(s - 2, n) != 1 or gmpy2.jacobi(s + 2, n) != -1:
            continue
        # These are V_{(n+1)/q} for each q. From any one of them follows V_{n+1}.
        traces = list(_leave_one_out(_lucas(s, (n + 1) // prod(primes), n), primes, n))
        if _lucas(traces[0], primes[0], n) != 2:
            return None
        witnessed = [q for q, trace in zip(primes, traces) if gmpy2.gcd(trace - 2, n) == 1]
        if enough(witnessed):
            return Proof(s, tuple(witnessed))
    return None


def _pari_proof(n: int) -> Proof | None:
    """Return PARI's proof by elliptic curves, which needs no factors of `n + 1`."""
    from cypari2 import Pari

    # These are Sage's own settings, so a Sage session keeps them.
    pari = Pari(sizemax=2**30)
    pari.default("debugmem", 0)
    certificate = pari.primecert(int(n))
    return Proof(pari_certificate=str(certificate)) if certificate != 0 else None


def prove_prime(n: int, hints: Iterable[int] = ()) -> Proof | None:
    r"""
    Return a proof that ``n`` is prime, or ``None`` if it is not. ``hints`` may be large prime
    factors of `n + 1`.

    EXAMPLES::

        sage: from sage_sidh.params.primes.primality import prove_prime
        sage: prove_prime(2^372 * 3^239 - 1).method, prove_prime(2^255 - 19).method
        ('p+1', 'primecert')
        sage: prove_prime(2^11 - 1) is None
        True
    """
    number = mpz(n)
    if number == 2:
        return _pari_proof(n)
    # Fermat's test, which nearly every composite fails.
    if number < 2 or number % 2 == 0 or gmpy2.powmod(2, number - 1, number) != 1:
        return None
    factors = small_factors(n + 1)
    # Below 2^64 the Baillie-PSW test has no pseudoprime.
    for q in hints:
        if 1 < q < 2**64 and (number + 1) % q == 0 and gmpy2.is_strong_bpsw_prp(q):
            factors[q] = gmpy2.remove(number + 1, q)[1]
    if proof := _morrison(number, factors):
        return proof
    # Every 2^q - 1 with q prime passes the Fermat test above. Showing it composite needs no PARI.
    if not gmpy2.is_strong_bpsw_prp(number):
        return None
    return _pari_proof(n)
