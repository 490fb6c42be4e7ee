"""What CSIDH needs besides the field: the degrees of its isogenies, and a bound for its keys."""

from collections.abc import Iterator
from math import isqrt

from sage_sidh.params.primes.reading import Prime
from sage_sidh.params.tables.table import Table, TableSection

FACTORS = TableSection[Prime]("factors")


@FACTORS.register
def _odd_primes(prime: Prime) -> Iterator[Table]:
    primes = [ell for ell in prime.factors if ell != 2]
    yield Table(
        name="odd_primes",
        entry="unsigned",
        shape=(len(primes),),
        description="This lists each odd prime below `2^20` that divides `p + 1`, the least first.",
        compute=lambda: primes,
    )


@FACTORS.register
def _four_sqrt_p(prime: Prime) -> Iterator[Table]:
    # Below 16 it exceeds p, and might not fit in the limbs.
    if prime.value > 16:
        yield Table(
            name="four_sqrt_p",
            entry="integer",
            description="This is `4*sqrt(p)`, rounded down. A curve over GF(p) is supersingular if "
            "it has a point whose order divides `p + 1` and is larger than this.",
            compute=lambda: isqrt(16 * prime.value),
        )
