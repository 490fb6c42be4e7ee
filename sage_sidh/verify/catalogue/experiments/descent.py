"""Descent, and the bases that rest on it."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from sage.all import ZZ

from sage_sidh.protocol.compression.public_bases import PublicBases
from sage_sidh.protocol.sage_curve import SageCurve
from sage_sidh.protocol.sage_pieces import torsion_basis
from sage_sidh.verify.catalogue.claims import Instance
from sage_sidh.verify.catalogue.experiments.toys import (
    coefficients,
    generators,
    grid,
    parameters,
    preamble,
)
from sage_sidh.verify.specs.group_law import Curve

_P = 23
SCOPE = f"every point of y^2 = x^3 + 6x^2 + x over GF({_P}^2)"


@cache
def _tangents(p: int) -> dict[tuple[int, int], Any]:
    """Return the tangent at one point of each subgroup of order 3, by its coordinates."""
    P, Q = ((p + 1) // 3 * R for R in generators(p))
    return {
        (j, k): Curve(6).tangent((j * P + k * Q).xy()) for j, k in ((1, 0), (0, 1), (1, 1), (1, 2))
    }


def _character(p: int, line: Any, R: Any) -> Any:
    """Return the cubic character of a tangent at `R`. It is 1 at the tangent's own zero."""
    return line.at(R.xy()) ** ((p * p - 1) // 3) or 1


def _affine_points() -> Iterator[tuple[int, int, Any]]:
    return ((j, k, R) for (j, k), R in grid(_P, _P + 1).items() if R)


def two() -> Iterator[Instance]:
    roots = generators(_P)[0].curve().division_polynomial(2).roots(multiplicities=False)
    for j, k, R in _affine_points():
        yield Instance(all((R.x() - t).is_square() for t in roots), j % 2 == k % 2 == 0, {"R": R})


def three() -> Iterator[Instance]:
    for j, k, R in _affine_points():
        cubes = all(_character(_P, line, R) == 1 for line in _tangents(_P).values())
        yield Instance(cubes, j % 3 == k % 3 == 0, {"R": R})


def _cube_but_no_triple(line: Any, R: Any) -> str:
    return (
        f"{preamble(_P)}R = E{R.xy()}\n"
        f"value = R.y() - ({line.slope})*R.x() - ({line.intercept})  # the tangent at a point of "
        f"order 3\nvalue^(({_P}^2 - 1)//3) != 1 or R.is_divisible_by(3)\n"
    )


def one_tangent(converse: bool) -> Iterator[Instance]:
    line = _tangents(_P)[1, 0]
    for j, k, R in _affine_points():
        is_cube, is_triple = _character(_P, line, R) == 1, j % 3 == k % 3 == 0
        if is_cube == converse and line.at(R.xy()):
            yield Instance(is_triple, converse, {"R": R}, partial(_cube_but_no_triple, line, R))


def tangent_is_pairing() -> Iterator[Instance]:
    P, Q = (24 * R for R in generators(71))
    for (a, b), line in _tangents(71).items():
        T = a * P + b * Q
        for (j, k), U in grid(71, 12).items():
            if U:
                value = _character(71, line, U)
                wanted = T.tate_pairing(U, ZZ(9), 2), (a * k - b * j) % 3 == 0
                yield Instance((value, value == 1), wanted, {"T": T, "U": U})


def coordinates() -> Iterator[Instance]:
    S, T = (8 * R for R in generators(71))
    low_S, low_T, n = 3 * S, 3 * T, ZZ(9)
    h0, other = low_T.tate_pairing(S, n, 2), low_S.tate_pairing(T, n, 2)
    for (a, b), U in grid(71, 9).items():
        values = [low.tate_pairing(U, n, 2) ** 8 for low in (low_S, low_T)]
        yield Instance(2 * values, [h0**-b, h0**a, other**b, other**-a], {"U": U})


def entangled() -> Iterator[Instance]:
    field = parameters(_P).field()
    squares = sorted({t**2 for t in field if t ** (2 * _P) != t**2}, key=str)
    for a in coefficients(_P):
        curve = parameters(_P).curve(a)
        # The abscissa of [(p + 1)/2]R, from Sage's division polynomials.
        top, bottom = curve._multiple_x_numerator(12), curve._multiple_x_denominator(12)
        for x in (-a / (1 + square) for square in squares):
            if not x.is_square() and Curve(a).f(x).is_square():
                low = {top(u) / bottom(u) for u in (x, -x - a) if bottom(u)}
                on_curve = Curve(a).f(-x - a).is_square()
                yield Instance((on_curve, len(low)), (True, 2), {"a": a, "x1": x})


def generated_bases() -> Iterator[Instance]:
    for a in coefficients(47):
        R, S = torsion_basis(parameters(47).curve(a), 2)
        view = SageCurve.of(R)
        start = PublicBases(view.parameters).entangled(view.a).points[0]
        order = R.weil_pairing(S, ZZ(16)).multiplicative_order()
        yield Instance((view.element(start[0]).is_square(), order), (False, 16), {"a": a})
