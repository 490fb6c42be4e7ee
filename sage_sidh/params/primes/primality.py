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

import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from math import prod
from typing import NamedTuple

import gmpy2
from gmpy2 import mpz

from sage_sidh._support.errors import WorkerError
from sage_sidh._support.threads import is_main_thread

#: Trial division finds the prime factors below this bound.
SMOOTHNESS_BOUND = 2**20

#: The values of `s` that are tried before PARI is asked. Every odd prime in `n + 1` is a square
#: modulo `n`, so a product of all primes up to `B` needs an `s` beyond `B`.
_LUCAS_PARAMETERS = range(3, 2**16)
#: Of more prime factors than this, the test takes only those that it needs.
_FEW_FACTORS = 16
#: An `s` fails for a prime `q` about once in `q` times. So many bits of `F` are there to be lost.
_SPARE_BITS = 64
#: From this size on, a loop in Python that uses the form of `n` beats GMP's general power.
_LONG_BITS = 2700

_PRIMECERT_PROGRAM = (
    "from sage_sidh.params.primes.primality import _primecert; print(_primecert(int(input(), 16)))"
)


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


def _passes_fermat(n: mpz) -> bool:
    r"""
    Return whether `2^{n-1} = 1` modulo the odd number `n`. A search spends most of its time here.

    If `n + 1 = 2^k m`, then `x/2^k = (x \bmod 2^k) m + \lfloor x/2^k \rfloor` modulo `n`. With `k`
    half of the bits or more, two such steps are Montgomery's reduction at half its usual cost.

    EXAMPLES::

        sage: from gmpy2 import mpz
        sage: from sage_sidh.params.primes.primality import _passes_fermat
        sage: numbers = [c * 2^1400 * 3^880 - 1 for c in (1, 2, 3, 4, 38)]
        sage: [_passes_fermat(mpz(n)) for n in numbers] == [n.is_pseudoprime() for n in numbers]
        True
        sage: _passes_fermat(mpz(2^3217 - 1))
        True
    """
    bits, k = n.bit_length(), gmpy2.bit_scan1(n + 1)
    if bits < _LONG_BITS or k < 0.48 * bits:
        return gmpy2.powmod(2, n - 1, n) == 1
    m, mask = (n + 1) >> k, (mpz(1) << k) - 1
    # We compute 2^(n+1), whose exponent has more zeros, and keep it multiplied by 2^(2k).
    x = one = (mpz(1) << 2 * k) % n
    for bit in bin(n + 1)[2:]:
        x *= x
        x = (x & mask) * m + (x >> k)
        x = (x & mask) * m + (x >> k)
        x = (x + x if bit == "1" else x) % n
    return x == 4 * one % n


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


def _primes_to_test(n: mpz, factors: dict[int, int]) -> list[int]:
    """Return the primes of `F`. Each costs time, and the largest powers soon make `F` enough."""
    if len(factors) <= _FEW_FACTORS:
        return sorted(factors)
    chosen, F = [], 1
    for q in sorted(factors, key=lambda q: q ** factors[q], reverse=True):
        if F.bit_length() <= n.bit_length() // 2 + _SPARE_BITS:
            chosen.append(q)
            F *= q ** factors[q]
    return sorted(chosen)


def _morrison(n: mpz, factors: dict[int, int]) -> Proof | None:
    """Return a proof from these ``factors`` of `n + 1`, or ``None`` if they give none."""

    def enough(primes: Iterable[int]) -> bool:
        return (prod(q ** factors[q] for q in primes) - 1) ** 2 > n

    if not enough(factors):
        return None
    primes = _primes_to_test(n, factors)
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


def _primecert(n: int) -> str:
    """Return PARI's certificate for a prime, and ``0`` for any other number."""
    from cypari2 import Pari

    # These are Sage's own settings, so a Sage session keeps them.
    pari = Pari(sizemax=2**30)
    pari.default("debugmem", 0)
    return str(pari.primecert(int(n)))


def _primecert_in_new_process(n: int) -> str:
    program = f"import sys; sys.path[:] = {sys.path!r}; {_PRIMECERT_PROGRAM}"
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, input=hex(n), capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise WorkerError(f"the process for PARI's primecert failed: {cause}")
    return done.stdout.strip()


def _pari_proof(n: int) -> Proof | None:
    """Return PARI's proof by elliptic curves, which needs no factors of `n + 1`."""
    # PARI crashes in any thread but the main one, and Dask's workers run their tasks in others.
    certificate = _primecert(n) if is_main_thread() else _primecert_in_new_process(n)
    return Proof(pari_certificate=certificate) if certificate != "0" else None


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
    if number < 2 or number % 2 == 0 or not _passes_fermat(number):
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
