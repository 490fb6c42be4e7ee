"""Specifications of Miller steps, from the divisors of their functions."""

from math import prod
from typing import Any

from sage_sidh.formulas.field import conjugate, times_i
from sage_sidh.verify.specs.curves import finite_multiples, generic_curve, lifted, smooth
from sage_sidh.verify.specs.group_law import Curve, Line, Point
from sage_sidh.verify.specs.model import Specification


def _running(s: Specification, curve: Curve, x: Any) -> tuple[Point, Point, Any]:
    """Give the running point `P`, the second argument `U`, and the running value."""
    P, scale = lifted(s, curve, x, "y"), s.scale("W")
    s.define(U1=scale * x**2, U2=scale * x, U3=scale, U4=scale * P[1])
    s.scale("k")
    return P, lifted(s, curve, s.symbol("xU"), "yU"), s.ratio("f", "top", "bottom")


def _give_tangent(s: Specification, curve: Curve, P: Point, U: Point) -> Line:
    line = curve.tangent(P)
    s.define(slope=line.slope, intercept=line.intercept, x2=line.total[0])
    s.lemma(
        line.at(U) * line.at((U[0], -U[1])) + (U[0] - P[0]) ** 2 * (U[0] - line.total[0]),
        "the tangent has divisor 2(P) + (-[2]P) - 3(O)",
    )
    return line


def _translated(s: Specification, curve: Curve, U: Point) -> Point:
    s.require(U[0], "U ≠ (0, 0)")
    return curve.chord((0, 0), U).total


def projective_double(s: Specification) -> None:
    curve = generic_curve(s)
    P, U, f = _running(s, curve, s.symbol("x"))
    s.require(P[1], "[2]P ≠ O")
    line = _give_tangent(s, curve, P, U)
    s.require(U[0] - line.total[0], "U ≠ ±[2]P")
    s.projective(V1=line.total[0] ** 2, V2=line.total[0], V3=1, V4=line.total[1])
    s.projective(lx=line.slope, l0=-line.intercept, v0=line.total[0], ly=1)
    s.ratio_result(f**2 * line.miller(U), "f", "top", "bottom", required=False)


def projective_triple(s: Specification) -> None:
    curve = generic_curve(s)
    P, U, f = _running(s, curve, s.symbol("x"))
    finite_multiples(s, curve, P[0], 3)
    x3, ratio = curve.multiple(P[0], 3)
    y3, (c2, c1, c0) = P[1] * ratio, curve.parabola(P)

    def parabola(x: Any, y: Any) -> Any:
        return y - (c2 * x + c1) * x - c0

    divisor = "the parabola has divisor 3(P) + (-[3]P) - 4(O)"
    norm = parabola(*U) * parabola(U[0], -U[1])
    s.lemma(norm - c2**2 * (U[0] - P[0]) ** 3 * (U[0] - x3), divisor)
    s.lemma(parabola(x3, -y3), divisor)
    s.define(c2=c2, c1=c1, c0=c0, x3=x3)
    s.projective(V1=x3**2, V2=x3, V3=1, V4=y3)
    s.projective(l2=-c2, l1=-c1, l0=-c0, ly=1)
    x, y = _translated(s, curve, U)
    s.require(x3, "[3]P ≠ (0, 0)")
    s.require(c0, "[3]P ≠ (0, 0)")
    s.require(x3 * U[0] - 1, "U + (0, 0) ≠ ±[3]P")
    s.ratio_result(
        f**3 * (parabola(x, y) / (x - x3)) / (c0 / x3), "f", "top", "bottom", required=False
    )


def last_double(s: Specification) -> None:
    x, scale = s.symbol("x"), s.scale("W")
    s.define(U2=scale * x, U3=scale)
    f, xU = s.ratio("f", "top", "bottom"), s.symbol("xU")
    # If (x, 0) has order 2, the vertical through it has divisor 2(P) - 2(O) and is normalised.
    s.ratio_result(f**2 * (xU - x), "f", "top", "bottom")


def last_triple(s: Specification) -> None:
    x = s.symbol("x")
    s.require(x, "P ≠ (0, 0)")
    curve = smooth(s, s.bound("a"))
    s.relate("a", curve.division_polynomials(x)(3), "P has order 3")
    P, U, f = _running(s, curve, x)
    s.require(P[1], "[2]P ≠ O")
    line = _give_tangent(s, curve, P, U)
    s.lemma(line.total[0] - x, "the tangent has divisor 3(P) - 3(O)")
    s.ratio_result(f**3 * line.at(_translated(s, curve, U)) / line.at((0, 0)), "f", "top", "bottom")


def _second_argument(s: Specification) -> tuple[Point, Any, Any]:
    return (s.symbol("xU"), s.symbol("yU")), s.symbol("f"), s.symbol("g")


def _cleared(lines: list[Line], U: Point) -> Any:
    """Return the lines' Miller function times the norms of its verticals, which lie in GF(p)."""
    return prod(line.at(U) * conjugate(U[0] - line.total[0]) for line in lines)


def affine_double(s: Specification) -> None:
    # Any point lies on y^2 = x^3 + a4*x + a6 for some a6.
    curve, P = Curve(0, s.symbol("a4")), (s.symbol("x"), s.symbol("y"))
    s.require(P[1], "[2]P ≠ O")
    U, f, _ = _second_argument(s)
    line = curve.tangent(P)
    s.define(slope=line.slope, x2=line.total[0])
    s.result(f=f**2 * _cleared([line], U))


def _real_point(s: Specification) -> tuple[Curve, Any, Any]:
    curve, x, y = Curve(0), s.symbol("x", "Fp"), s.bound("y", "Fp")
    s.relate("y", y**2 - curve.f(x), "P is a point of y² = x³ + x over GF(p)")
    return curve, x, y


def affine_last_triple(s: Specification) -> None:
    curve, x, y = _real_point(s)
    s.require(y, "[2]P ≠ O")
    U, *running = _second_argument(s)
    for name, value, P in zip("fg", running, ((x, y), (-x, times_i(y)))):
        line = curve.tangent(P)
        s.result(**{name: value**3 * _cleared([line], U) * (U[0] - P[0])})
        if name == "f":
            s.define(m1=line.slope, x2=line.total[0])


def affine_triple(s: Specification) -> None:
    curve, x, y = _real_point(s)
    finite_multiples(s, curve, x, 3)
    U, *running = _second_argument(s)
    for name, value, P in zip("fg", running, ((x, y), (-x, times_i(y)))):
        tangent = curve.tangent(P)
        chord = curve.chord(P, tangent.total)
        s.result(**{name: value**3 * _cleared([tangent, chord], U)})
        s.result(**{f"{name}_lines": tangent.at(U) * chord.at(U)})
        s.result(**{f"{name}_verticals": (U[0] - tangent.total[0]) * (U[0] - chord.total[0])})
        if name == "f":
            s.define(m1=tangent.slope, n1=tangent.intercept, m2=chord.slope, n2=chord.intercept)
            s.define(x2=tangent.total[0], x3=chord.total[0], y3=chord.total[1])


def affine_ell(s: Specification, ell: int) -> None:
    # A line is squared once for each doubling that follows it.
    bits = bin(ell)[3:]
    powers = [2 ** (len(bits) - 1 - k) for k, bit in enumerate(bits) for _ in range(1 + int(bit))]
    lines = [
        Line(s.symbol(f"m{k}", "Fp"), s.symbol(f"n{k}", "Fp"), (s.symbol(f"x{k}", "Fp"), None))
        for k in range(1, len(powers) + 1)
    ]
    # psi maps y = m*x + n to y = -i*m*x + i*n.
    images = [Line(-times_i(m), times_i(n), (-x, None)) for m, n, (x, _) in lines]
    U, *running = _second_argument(s)
    for name, value, (*first, last) in zip("fg", running, (lines, images)):
        head = value**ell * prod(_cleared([line], U) ** n for line, n in zip(first, powers))
        vertical = U[0] - first[-1].total[0]
        s.result(**{name: head * _cleared([last], U), f"{name}_last": head * vertical})


def affine_line(s: Specification) -> None:
    r"""
    Ask for the line `y = mx + n` over the vertical through `x`, at `U` and up to `\mathbb{F}_p`,
    and for the same of their images under `\psi(x, y) = (-x, iy)`.
    """
    m, n, x = (s.symbol(name, "Fp") for name in ("slope", "intercept", "x"))
    U = s.symbol("xU"), s.symbol("yU")
    s.result(f=_cleared([Line(m, n, (x, None))], U))
    s.result(g=_cleared([Line(-times_i(m), times_i(n), (-x, None))], U))
    s.required += ["f", "g"]
