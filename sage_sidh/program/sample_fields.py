r"""
The finite fields in which programs are tried.

Every characteristic `q` is 3 mod 4, so that `\mathbb{F}_{q^2} = \mathbb{F}_q(i)` with `i^2 = -1`,
as in the formulas.
"""

import hashlib
import random
from collections.abc import Iterator
from functools import lru_cache

from gmpy2 import is_prime
from sage.all import GF

from sage_sidh.program.model import Algebra, Program

#: Up to 64 bits, primality is decided at once, and a wrong formula passes with odds near 2^-60.
_UNFORESEEABLE_BITS = 63


@lru_cache(maxsize=64)
def field_algebra(q: int, is_complex: bool) -> Algebra:
    r"""
    Return `\mathbb{F}_q`, or `\mathbb{F}_q(i)` with its conjugation `z \mapsto z^q`.

    EXAMPLES::

        sage: from sage_sidh.program.sample_fields import field_algebra
        sage: F, i, conjugate = field_algebra(11, True)
        sage: conjugate(2 + 3*i) == 2 - 3*i
        True
    """
    if not is_complex:
        return Algebra(GF(q))
    field = GF((q, 2), "i", modulus=[1, 0, 1], impl="pari_ffelt")
    return Algebra(field, field.gen(), lambda z: z**q)


def unforeseeable_primes(program: Program, number: int) -> Iterator[int]:
    r"""
    Yield primes that ``program`` cannot have been built for, because they come from its hash.

    EXAMPLES::

        sage: from sage_sidh.program.sample_fields import unforeseeable_primes
        sage: from sage_sidh.program.trace import trace
        sage: q, = unforeseeable_primes(trace(lambda x: x + 1), 1)
        sage: is_prime(q), q % 4
        (True, 3)
        sage: q in unforeseeable_primes(trace(lambda x: x + 1 + q), 100)
        False
    """
    digest = hashlib.sha256()
    for step in program.steps:
        constant = hex(step.value) if step.op == "const" else ""
        digest.update(f"{step.op}{step.args}{constant};".encode())
    dice = random.Random(digest.digest())
    while number:
        candidate = dice.getrandbits(_UNFORESEEABLE_BITS) | 1 << (_UNFORESEEABLE_BITS - 1) | 3
        if is_prime(candidate):
            number -= 1
            yield candidate
