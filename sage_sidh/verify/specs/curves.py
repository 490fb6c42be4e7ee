"""Specifications from the group law."""

from typing import Any

from sage_sidh.verify.specs.group_law import Curve, Point
from sage_sidh.verify.specs.model import Specification

#: Beyond this, multiples come from division polynomials; see the claim ``mont.multiples``.
_BY_CHORDS = 4


def smooth(s: Specification, a: Any) -> Curve:
    """Return the Montgomery curve with coefficient ``a``, assumed to be smooth."""
    s.require(a**2 - 4, "the curve is smooth: a² ≠ 4")
    return Curve(a)


def generic_curve(s: Specification) -> Curve:
    """Return the curve with a free coefficient `a = A/C`."""
    return smooth(s, s.ratio("a", "A", "C"))


def lifted(s: Specification, curve: Curve, x: Any, name: str) -> Point:
    """Return the point with abscissa ``x`` and a new ordinate."""
    y = s.bound(name)
    s.relate(name, y**2 - curve.f(x), f"{name} is an ordinate on the curve")
    return x, y


def finite_multiples(s: Specification, curve: Curve, x: Any, n: int, name: str = "P") -> Any:
    """Assume that no multiple up to `[n]P` is zero, and return the division polynomials."""
    g = curve.division_polynomials(x)
    for k in range(2, n + 1):
        s.require(curve.f(x) if k == 2 else g(k), f"[{k}]{name} ≠ O")
    return g


def multiple(s: Specification, n: int) -> None:
    curve = generic_curve(s)
    x = s.ratio("x", "X", "Z")
    if n <= _BY_CHORDS:
        finite_multiples(s, curve, x, n)
        value = curve.multiple(x, n)[0]
    else:
        g = curve.division_polynomials(x)
        s.require(g(n) if n % 2 else g(n) * curve.f(x), f"[{n}]P ≠ O")
        value = curve.multiple_x(x, n, g)
    s.ratio_result(value, "x", "X", "Z")


def multiples(s: Specification, n: int) -> None:
    curve = generic_curve(s)
    x = s.ratio("x", "X", "Z")
    g = finite_multiples(s, curve, x, n)
    for k in range(1, n + 1):
        s.ratio_result(curve.multiple_x(x, k, g), f"x{k}", f"X{k}", f"Z{k}")


def next_multiple(s: Specification, n: int) -> None:
    curve, x = smooth(s, s.symbol("a")), s.symbol("x")
    g = finite_multiples(s, curve, x, n + 1)
    twist = Curve(curve.a, 1, curve.f(x))

    def claimed(k: int) -> Point:
        return curve.multiple_x(x, k, g), curve.multiple_y(x, k, g)

    P = x, 1
    total = twist.tangent(P).total if n == 1 else twist.chord(claimed(n), P).total
    s.define(**dict(zip(("xN", "yN"), claimed(n + 1))))
    s.result(x=total[0], y=total[1])


def _two_points(s: Specification) -> tuple[Curve, Point, Point]:
    """Give `P`, `Q`, their difference `D` and their sum `S`."""
    curve = generic_curve(s)
    P, Q = (lifted(s, curve, s.ratio(f"x{N}", f"X{N}", f"Z{N}"), f"y{N}") for N in "PQ")
    s.require(P[0] - Q[0], "P ≠ ±Q")
    s.pair(curve.chord(P, (Q[0], -Q[1])).total[0], "xD", "XD", "ZD")
    s.define(xS=curve.chord(P, Q).total[0])
    return curve, P, Q


def differential_addition(s: Specification) -> None:
    _two_points(s)
    s.ratio_result(s.given["xS"], "x", "X", "Z")


def ladder_step(s: Specification) -> None:
    curve, P, _ = _two_points(s)
    finite_multiples(s, curve, P[0], 2)
    s.ratio_result(curve.multiple(P[0], 2)[0], "x2", "X2", "Z2")
    s.ratio_result(s.given["xS"], "x", "X", "Z")


def difference(s: Specification) -> None:
    _two_points(s)
    s.scale("t")
    s.ratio_result(s.given["xD"], "x", "X", "Z")


def recovered_point(s: Specification) -> None:
    _, _, Q = _two_points(s)
    s.result(x=Q[0], y=Q[1])
    s.required.append("y")


def coefficient(s: Specification) -> None:
    s.ratio_result(_two_points(s)[0].a, "a", "A", "C")


def from_two_torsion(s: Specification) -> None:
    x, a = s.ratio("xK", "XK", "ZK"), s.bound("a")
    s.require(x, "K ≠ (0, 0)")
    s.relate("a", Curve(a).f(x) / x, "K has order 2")
    s.ratio_result(smooth(s, a).a, "a", "A", "C")


def j_invariant(s: Specification) -> None:
    b2, b4, b8 = 4 * generic_curve(s).a, 2, -1
    s.result(j=(b2**2 - 24 * b4) ** 3 / (-(b2**2) * b8 - 8 * b4**3))


def affine_point(s: Specification) -> None:
    x, y = lifted(s, generic_curve(s), s.ratio("x", "X", "Z"), "y")
    s.define(root=y * s.given["Z"] ** 2)
    s.result(x=x, y=y)


def half(s: Specification) -> None:
    alpha = s.scale("alpha")
    curve = smooth(s, -alpha - 1 / alpha)
    P = lifted(s, curve, s.symbol("x"), "y")
    s.require(P[1], "[2]P ≠ O")
    double = curve.tangent(P).total[0]
    for k, t in enumerate((0, alpha, 1 / alpha)):
        root = ((P[0] - t) ** 2 - curve.df(t)) / (2 * P[1])
        s.lemma(root**2 - (double - t), f"r{k} is a root of x([2]P) - t{k}")
        s.define(**{f"r{k}": root})
    s.define(x2=double)
    s.result(x=P[0])


def entangled(s: Specification) -> None:
    curve = generic_curve(s)
    t = s.symbol("u0") * s.symbol("r")
    s.require(1 + t**2, "1 + (u0·r)² ≠ 0")
    x1, y1 = lifted(s, curve, -curve.a / (1 + t**2), "y1")
    x2, y2 = -x1 - curve.a, t * y1
    s.lemma(y2**2 - curve.f(x2), "S2 is on the curve")
    s.require(x1 - x2, "S1 ≠ ±S2")
    s.define(x1=x1, x2=x2, y2=y2, v=1 / (1 + t**2))
    s.ratio_result(curve.chord((x1, y1), (x2, -y2)).total[0], "x", "X", "Z")


def tangent(s: Specification) -> None:
    curve, P = Curve(s.symbol("a2"), s.symbol("a4")), (s.symbol("x"), s.symbol("y"))
    s.require(P[1], "[2]P ≠ O")
    line, t = curve.tangent(P), s.symbol("t")
    # The line meets the cubic where this polynomial in t vanishes: twice at P, then at -[2]P.
    cubic = curve.f(t) - curve.f(P[0]) + P[1] ** 2 - (line.slope * t + line.intercept) ** 2
    s.lemma(cubic - (t - P[0]) ** 2 * (t - line.total[0]), "the divisor is 2(P) + (-[2]P) - 3(O)")
    s.result(x=line.total[0], y=line.total[1], slope=line.slope, intercept=line.intercept)


def chord(s: Specification) -> None:
    P, Q = ((s.symbol(f"x{N}"), s.symbol(f"y{N}")) for N in "PQ")
    s.require(P[0] - Q[0], "P ≠ ±Q")
    # Two points determine a4 and a6.
    partial = Curve(s.symbol("a2"), 0)
    a4 = (P[1] ** 2 - Q[1] ** 2 - partial.f(P[0]) + partial.f(Q[0])) / (P[0] - Q[0])
    curve, t = Curve(partial.a, a4), s.symbol("t")
    line = curve.chord(P, Q)
    cubic = curve.f(t) - curve.f(P[0]) + P[1] ** 2 - (line.slope * t + line.intercept) ** 2
    s.lemma(
        cubic - (t - P[0]) * (t - Q[0]) * (t - line.total[0]),
        "the divisor is (P) + (Q) + (-P - Q) - 3(O)",
    )
    s.result(x=line.total[0], y=line.total[1], slope=line.slope, intercept=line.intercept)
