"""Small fields and curves for the experiments."""

from functools import cache, lru_cache
from typing import Any

from sage.all import ZZ, pari

from sage_sidh.params.parameters import Parameters

parameters = cache(Parameters)


def field_name(p: int) -> str:
    """Return the name of the field that the toy curves lie over."""
    return f"GF({p}^2)"


def preamble(p: int) -> str:
    """Return Sage code that defines the field and the starting curve."""
    field = f"F = GF({p}^2, 'i', modulus=[1, 0, 1]); i = F.gen()"
    return f"{field}; E = EllipticCurve(F, [0, 6, 0, 1, 0])\n"


@lru_cache(maxsize=1024)
def _in_pari(curve: Any, point: Any) -> Any:
    """Return a point as PARI's. Curves over different fields must not share an entry."""
    return pari(point)


def tate(P: Any, Q: Any, n: int) -> Any:
    """Return the reduced Tate pairing of order ``n``, from the PARI function that Sage calls."""
    # Sage converts both points for every pairing, which takes longer than the pairing does.
    curve, field = P.curve(), P.curve().base_ring()
    value = pari.elltatepairing(curve, _in_pari(curve, P), _in_pari(curve, Q), n)
    return field(value ** ((field.order() - 1) // n))


@cache
def generators(p: int) -> tuple[Any, Any]:
    """Return two points that generate the starting curve."""
    P, Q = zip(*(parameters(p).basis(ell) for ell in parameters(p).torsions))
    return sum(P), sum(Q)


@cache
def grid(p: int, size: int, step: int = 1) -> dict[tuple[int, int], Any]:
    """Return `[j]P + [k]Q` for `j, k` below ``size``, for ``step`` times the generators."""
    P, Q = (step * R for R in generators(p))
    points = {(0, 0): 0 * P}
    for j in range(size):
        if j:
            points[j, 0] = points[j - 1, 0] + P
        for k in range(1, size):
            points[j, k] = points[j, k - 1] + Q
    return points


@cache
def coefficients(p: int) -> list[Any]:
    """Return every non-zero `a` whose Montgomery curve has `(p + 1)^2` points."""
    # The Hasse invariant of y^2 = x(x^2 + ax + 1) is the coefficient of x^m in (x^2 + ax + 1)^m.
    # A term of it takes x^2 and 1 from k factors each, and ax from the others.
    field, m = parameters(p).field(), ZZ(p // 2)
    terms = {m - 2 * k: m.binomial(k) * (m - k).binomial(k) for k in range(m // 2 + 1)}
    roots = field["a"](terms).roots(multiplicities=False)
    return sorted((a for a in roots if a), key=str)
