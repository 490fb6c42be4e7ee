"""The verdict on a claim that a number is prime."""

from sage.all import ZZ

from sage_sidh.params.found import FoundPrime
from sage_sidh.params.primes.primality import SMOOTHNESS_BOUND, prove_prime
from sage_sidh.params.search.shape import read_shape
from sage_sidh.verify.prover.finding import Example, Finding


def judge_primality(number: str) -> tuple[Finding, str]:
    r"""
    Return the verdict on a product minus one and, for a prime, its certificate for PARI/GP.

    EXAMPLES::

        sage: from sage_sidh.verify.catalogue.primality import judge_primality
        sage: judge_primality("2^127-1")[0].verdict
        'proved'
        sage: judge_primality("2^11-1")[0].counterexample.got
        {'the least prime factor': 23}
    """
    shape = read_shape(number)
    n = ZZ(shape.constant - 1)
    if proof := prove_prime(int(n)):
        _, certificate = FoundPrime(shape, {}, int(n), proof).certificate()
        test = "Morrison's test on the factors of p + 1" if proof.primes else "PARI's primecert"
        return Finding("proved", f"a primality certificate: {test}"), certificate
    factor = n.trial_division(SMOOTHNESS_BOUND)
    if factor == n:
        return Finding("undecided", "the number is not proved prime, and has no small factor"), ""
    example = Example(
        field="the integers",
        symbols={},
        inputs={"n": number},
        got={"the least prime factor": factor},
        expected={"the least prime factor": "n"},
        snippet=f"n = {number}\nn % {factor} != 0\n",
    )
    return Finding("refuted", counterexample=example), ""
