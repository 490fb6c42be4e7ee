"""Small fields and curves for the experiments."""

from functools import cache
from typing import Any

from sage_sidh.params.parameters import Parameters

parameters = cache(Parameters)


def preamble(p: int) -> str:
    """Return Sage code that defines the field and the starting curve."""
    field = f"F = GF({p}^2, 'i', modulus=[1, 0, 1]); i = F.gen()"
    return f"{field}; E = EllipticCurve(F, [0, 6, 0, 1, 0])\n"


@cache
def generators(p: int) -> tuple[Any, Any]:
    """Return two points that generate the starting curve."""
    P, Q = zip(*(parameters(p).basis(ell) for ell in parameters(p).torsions))
    return sum(P), sum(Q)


@cache
def grid(p: int, size: int) -> dict[tuple[int, int], Any]:
    """Return `[j]P + [k]Q` for `j, k` below ``size``."""
    P, Q = generators(p)
    points = {(0, 0): 0 * P}
    for j in range(size):
        for k in range(j == 0, size):
            points[j, k] = points[j, k - 1] + Q if k else points[j - 1, 0] + P
    return points


@cache
def coefficients(p: int) -> list[Any]:
    """Return every non-zero `a` whose Montgomery curve has `(p + 1)^2` points."""
    field = parameters(p).field()
    # The Hasse invariant of y^2 = x(x^2 + ax + 1) is a coefficient of a power of the quadratic.
    x = field["a"]["x"].gen()
    hasse = ((x**2 + x.base_ring().gen() * x + 1) ** (p // 2))[p // 2]
    return sorted((a for a in hasse.roots(multiplicities=False) if a), key=str)
