r"""
Bases of odd order on `E_0: y^2 = x^3 + x`, for all the prime powers of `p + 1` at once.

The rule for `\ell^e` is this. For `c = 1, 2, \ldots` take the point `(c, (c^3 + c)^{(p+1)/4})`, if
it is on the curve, and multiply it by `(p + 1)/\ell^e`. The first multiple of order `\ell^e` is
`P`, and `Q = (-x(P), i\,y(P))`.

A prime like CSIDH's has hundreds of factors, and one long multiplication for each would be slow. So
we halve the list of prime powers. Each half gets the point times the product of the other half, and
is halved again. Every level of this tree costs as much as one long multiplication.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.params.torsion.odd_bases import basis_among
    sage: F.<i> = GF(179^2, modulus=[1, 0, 1]); E0 = EllipticCurve(F, [1, 0])
    sage: basis = basis_among(Field(179), 3, powers=((3, 2), (5, 1)))
    sage: P, Q = (E0(F(list(x)), F(list(y))) for x, y in basis)
    sage: P.order(), Q.order(), P.weil_pairing(Q, 9).multiplicative_order()
    (9, 9, 9)
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import TypeAlias

from sage_sidh.arithmetic.field import Field
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.affine import distort
from sage_sidh.formulas.montgomery import curve_value
from sage_sidh.params.torsion.bases import SEARCH_LIMIT, multiple, nothing_found, real_line

#: A prime and its exponent.
PrimePower: TypeAlias = tuple[int, int]
#: A point of the curve over GF(p).
_RealPoint: TypeAlias = tuple[int, int]


def product_of(powers: Sequence[PrimePower]) -> int:
    """Return the product of some prime powers."""
    return prod(ell**exponent for ell, exponent in powers)


def _parts_of_full_order(
    field: Field, point: _RealPoint | None, powers: Sequence[PrimePower]
) -> Iterator[tuple[int, _RealPoint]]:
    """Split a point that ``powers`` kill. Yield each part of full order, after its prime."""
    if point is None:
        return
    if len(powers) == 1:
        ((ell, exponent),) = powers
        _, Z = real_line(field, a=0).multiply((point[0], 1), ell ** (exponent - 1))
        if Z != 0:
            yield ell, point
        return
    left, right = powers[: len(powers) // 2], powers[len(powers) // 2 :]
    yield from _parts_of_full_order(field, multiple(field, 0, point, product_of(right)), left)
    yield from _parts_of_full_order(field, multiple(field, 0, point, product_of(left)), right)


@lru_cache(maxsize=8)  # Each torsion of a prime asks for the same ones.
def _first_points(field: Field, powers: tuple[PrimePower, ...]) -> dict[int, _RealPoint]:
    """Return `P` for each prime. In a tiny field some may have none."""
    y_squared = field.compile(curve_value, real=True, a=0)
    found: dict[int, _RealPoint] = {}
    for c in range(1, min(field.p, SEARCH_LIMIT)):
        lacking = [(ell, exponent) for ell, exponent in powers if ell not in found]
        if not lacking:
            break
        if field.is_residue(y_squared(c)):
            candidate = c, field.principal_root(y_squared(c))
            point = multiple(field, 0, candidate, (field.p + 1) // product_of(lacking))
            found.update(_parts_of_full_order(field, point, lacking))
    return found


def basis_among(field: Field, ell: int, powers: tuple[PrimePower, ...]) -> tuple[Point, Point]:
    """Return `P` and `Q` for the prime ``ell``. The bases of all ``powers`` are found with it."""
    points = _first_points(field, powers)
    if ell not in points:
        raise nothing_found(f"a {ell}-power basis")
    x, y = points[ell]
    P = field.element(x), field.element(y)
    return P, field.compile(distort)(*P)
