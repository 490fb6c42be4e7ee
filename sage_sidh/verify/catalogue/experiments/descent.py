"""Descent, and the bases that rest on it."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from sage.all import ZZ

from sage_sidh.protocol.compression.public_bases import PublicBases
from sage_sidh.protocol.sage_curve import SageCurve
from sage_sidh.protocol.sage_pieces import torsion_basis
from sage_sidh.verify.catalogue.cases import Instance, Quantity
from sage_sidh.verify.catalogue.experiments.toys import (
    coefficients,
    field_name,
    generators,
    grid,
    parameters,
    preamble,
    tate,
)
from sage_sidh.verify.specs.group_law import Curve

_P = 23
_FIELD = field_name(_P)
SCOPE = f"every point of y^2 = x^3 + 6x^2 + x over {_FIELD}"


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
    """Compare the test by squares with each point's coordinates in a basis."""
    roots = generators(_P)[0].curve().division_polynomial(2).roots(multiplicities=False)
    for j, k, R in _affine_points():
        squares = Quantity(all((R.x() - t).is_square() for t in roots), j % 2 == k % 2 == 0)
        yield Instance(_FIELD, {"R": R}, {"every x - t is a square": squares})


def three() -> Iterator[Instance]:
    """Compare the test by cubes with each point's coordinates in a basis."""
    for j, k, R in _affine_points():
        all_cubes = all(_character(_P, line, R) == 1 for line in _tangents(_P).values())
        cubes = Quantity(all_cubes, j % 3 == k % 3 == 0)
        yield Instance(_FIELD, {"R": R}, {"every tangent is a cube": cubes})


def triples_give_cubes() -> Iterator[Instance]:
    """Evaluate one tangent at each point of `[3]E`."""
    line = _tangents(_P)[1, 0]
    for j, k, R in _affine_points():
        if j % 3 == k % 3 == 0:
            character = Quantity(_character(_P, line, R), 1)
            yield Instance(_FIELD, {"R": R}, {"g(R)^((p^2 - 1)/3)": character})


def _cube_but_no_triple(T: Any, R: Any) -> str:
    return (
        f"{preamble(_P)}T, R = E{T.xy()}, E{R.xy()}  # T has order 3\n"
        "slope = (3*T.x()^2 + 12*T.x() + 1) / (2*T.y())\n"
        "g = R.y() - T.y() - slope*(R.x() - T.x())\n"
        f"assert 3*T == 0 and g^(({_P}^2 - 1)//3) == 1  # g is a cube\n"
        "R.is_divisible_by(3)\n"
    )


def cubes_give_triples() -> Iterator[Instance]:
    """Multiply each point where one tangent is a cube by `(p + 1)/3`, which kills `[3]E`."""
    cofactor = (_P + 1) // 3
    line, T = _tangents(_P)[1, 0], cofactor * generators(_P)[0]
    for _, _, R in _affine_points():
        value = line.at(R.xy())
        if value and _character(_P, line, R) == 1:
            inputs = {"T": T, "R": R, "the cube g(R)": value}
            multiple = {f"[{cofactor}]R": Quantity(cofactor * R, T.curve().zero())}
            yield Instance(_FIELD, inputs, multiple, partial(_cube_but_no_triple, T, R))


def tangent_is_pairing() -> Iterator[Instance]:
    """Compare the cubic character of each tangent with Sage's pairing."""
    P, Q = (24 * R for R in generators(71))
    for (a, b), line in _tangents(71).items():
        T = a * P + b * Q
        for (j, k), U in grid(71, 12).items():
            if U:
                value = _character(71, line, U)
                quantities = {
                    "g(U)^((p^2 - 1)/3)": Quantity(value, tate(T, U, 9)),
                    "the pairing is 1": Quantity(value == 1, (a * k - b * j) % 3 == 0),
                }
                yield Instance(field_name(71), {"T": T, "U": U}, quantities)


def coordinates() -> Iterator[Instance]:
    """Compare two pairings of each point with its coordinates in a basis."""
    S, T = (8 * R for R in generators(71))
    low_S, low_T = 3 * S, 3 * T
    h0, other = tate(low_T, S, 9), tate(low_S, T, 9)
    for (a, b), U in grid(71, 9).items():
        quantities = {
            "tau([3]S, U)^8": Quantity(tate(low_S, U, 9) ** 8, h0**-b),
            "tau([3]T, U)^8": Quantity(tate(low_T, U, 9) ** 8, h0**a),
            "tau([3]S, T)": Quantity(other, 1 / h0),
        }
        yield Instance(field_name(71), {"S": S, "T": T, "U": U}, quantities)


def _point_of_order_two_below(curve: Curve, x: Any) -> set[Any]:
    """Return the abscissa of `[(p + 1)/2]R`, or nothing if `R` lacks the full 2-power order."""
    try:
        return {curve.multiple(x, (_P + 1) // 2)[0]}
    except ZeroDivisionError:
        return set()


def entangled() -> Iterator[Instance]:
    """Check that the two points lie above different points of order 2."""
    field = parameters(_P).field()
    squares = sorted({t**2 for t in field if t ** (2 * _P) != t**2}, key=str)
    for a in coefficients(_P):
        curve = Curve(a)
        below = cache(partial(_point_of_order_two_below, curve))
        for x1 in (-a / (1 + square) for square in squares):
            if not x1.is_square() and curve.f(x1).is_square():
                x2 = -x1 - a
                quantities = {
                    "f(x2) is a square": Quantity(curve.f(x2).is_square(), True),
                    "points of order 2 below them": Quantity(len(below(x1) | below(x2)), 2),
                }
                yield Instance(_FIELD, {"a": a, "x1": x1}, quantities)


def generated_bases() -> Iterator[Instance]:
    """Check the bases that the package finds with Sage's Weil pairing."""
    for a in coefficients(47):
        R, S = torsion_basis(parameters(47).curve(a), 2)
        view = SageCurve.of(R)
        x1 = view.element(PublicBases(view.parameters).entangled(view.a).points[0][0])
        order = R.weil_pairing(S, ZZ(16)).multiplicative_order()
        quantities = {
            "x1 is a square": Quantity(x1.is_square(), False),
            "the order of e(R, S)": Quantity(order, 16),
        }
        yield Instance(field_name(47), {"a": a, "x1": x1, "R": R, "S": S}, quantities)
