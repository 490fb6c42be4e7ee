r"""
Specifications of the steps of Miller's algorithm, from the divisors of their functions.

A Tate pairing of `P` and `U` is the value at `U` of a function with divisor `n(P) - n(O)`. Miller's
algorithm builds it as it computes `[n]P`. A doubling step squares the running value `f` and
multiplies it by a function with divisor `2(P) - ([2]P) - (O)`, and a tripling step does likewise.
A divisor fixes a function up to a constant, which we choose by *normalising* at infinity: the term
with the highest pole there has the coefficient 1.

There are two kinds of step here:

- The *projective* steps ([CJLNRU2017]_, §4) update the point and the value together. That each line
  or parabola has the right divisor is a lemma, which every proof checks again. The lemma compares
  its *norm*, the product of its values at `U` and `-U`, with the polynomial in `x_U` that has the
  right roots.
- The *affine* steps ([NR2019]_, §5) read their lines from a table. They multiply by the conjugate
  of a vertical where they should divide by the vertical. The two differ by a norm, which lies in
  `\mathbb{F}_p` and which the final exponentiation removes.

EXAMPLES:

Run on numbers, the doubling step from `f = 1` gives Sage's Miller function::

    sage: from sage_sidh.examples import F, P, Q
    sage: from sage_sidh.program.model import Algebra, evaluate
    sage: from sage_sidh.verify.specs import specification
    sage: step = specification("miller.double")
    sage: program = step.recorder.finish({"f": step.results["f"]})
    sage: given = {"a": 6, "x": P.x(), "y": P.y(), "xU": Q.x(), "yU": Q.y()}
    sage: inputs = [F(given.get(name, 1)) for name in program.inputs]
    sage: evaluate(program, inputs, Algebra(F, F.gen())) == [P._miller_(Q, 2)]
    True
"""

from math import prod
from typing import Any, NamedTuple

from sage_sidh.formulas.field import conjugate, times_i
from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.curves import (
    COEFFICIENT,
    finite_multiples,
    generic_curve,
    lifted,
    smooth,
)
from sage_sidh.verify.specs.group_law import Curve, Line, Point
from sage_sidh.verify.specs.model import Specification

_RUNNING_POINT = "the abscissa of the running point $P$"
_RUNNING_VALUE = "the running value"
_NEW_VALUE = "the new running value"
_SECOND_ARGUMENT = "the abscissa of the pairing's second argument $U$"


def _give_running_point(s: Specification, curve: Curve, x: Wire) -> Point:
    """Give `P`, also in the coordinates `(x^2 : x : 1 : y)` of the projective steps."""
    P = lifted(s, curve, x, "y", "P")
    scale = s.scale("W", "any non-zero scale of the running point")
    s.give("U1", scale * x**2, "$Wx^2$")
    s.give("U2", scale * x, "$Wx$")
    s.give("U3", scale, "$W$")
    s.give("U4", scale * P[1], "$Wy$")
    return P


def _give_running_value(s: Specification, curve: Curve) -> tuple[Point, Wire]:
    """Give the second argument `U`, and the running value as a fraction."""
    s.scale("k", "any non-zero element, to scale a line's coefficients by")
    U = lifted(s, curve, s.symbol("xU", _SECOND_ARGUMENT), "yU", "U")
    return U, s.ratio("f", "top", "bottom", _RUNNING_VALUE)


def _give_tangent(s: Specification, curve: Curve, P: Point, U: Point) -> Line:
    """Give the tangent at `P`, with a lemma that its norm vanishes twice at `P`, and at `[2]P`."""
    line = curve.tangent(P)
    s.give("slope", line.slope, "$m$ in the tangent $y = mx + n$ at $P$")
    s.give("intercept", line.intercept, "$n$ in that tangent")
    s.give("x2", line.total[0], "the abscissa of $[2]P$")
    norm = line.at(U) * line.at((U[0], -U[1]))
    s.lemma(
        norm + (U[0] - P[0]) ** 2 * (U[0] - line.total[0]),
        "the tangent has divisor 2(P) + (-[2]P) - 3(O)",
    )
    return line


def _ask_for_point(s: Specification, point: Point, name: str) -> None:
    """Ask for a point in the coordinates `(x^2 : x : 1 : y)`."""
    x, y = point
    s.projective(
        "V3",
        position=2,
        V1=(x**2, f"the square of the abscissa of ${name}$"),
        V2=(x, f"the abscissa of ${name}$"),
        V4=(y, f"the ordinate of ${name}$"),
    )


def _translated(s: Specification, curve: Curve, U: Point) -> Point:
    """Return `U + (0, 0)`, by a chord."""
    s.require(U[0], "U ≠ (0, 0)")
    return curve.chord((0, 0), U).total


def projective_double(s: Specification) -> None:
    r"""
    Given a point `P`, find `[2]P`, the tangent at `P` and the vertical through `[2]P`. Given also
    `U` and the running value `f`, find `f^2` times the tangent over the vertical, at `U`.

    That quotient is `(l_y y - l_x x + l_0)/(l_y x - v_0)`. A lemma shows that the tangent has the
    divisor `2(P) + (-[2]P) - 3(O)`, so that the quotient has `2(P) - ([2]P) - (O)`.
    """
    curve = generic_curve(s)
    P = _give_running_point(s, curve, s.symbol("x", _RUNNING_POINT))
    U, f = _give_running_value(s, curve)
    s.require(P[1], "[2]P ≠ O")
    line = _give_tangent(s, curve, P, U)
    s.require(U[0] - line.total[0], "U ≠ ±[2]P")
    _ask_for_point(s, line.total, "[2]P")
    s.projective(
        "ly",
        lx=(line.slope, "the slope of the tangent"),
        l0=(-line.intercept, "minus the intercept of the tangent"),
        v0=(line.total[0], "the abscissa of the vertical"),
    )
    s.ratio_result(f**2 * line.miller(U), "f", "top", "bottom", _NEW_VALUE, required=False)


def projective_triple(s: Specification) -> None:
    r"""
    Given a point `P`, find `[3]P` and the parabola `l_y y + l_2 x^2 + l_1 x + l_0` that meets the
    curve three times at `P`. Given also `U` and the running value `f`, find `f^3` times the value
    of the parabola over the vertical through `[3]P`, at the divisor `(U + (0, 0)) - ((0, 0))`.

    The parabola is the Taylor expansion of `y` at `P`. Lemmas show that it has the divisor
    `3(P) + (-[3]P) - 4(O)`, so that the quotient has `3(P) - ([3]P) - 2(O)`.
    """
    curve = generic_curve(s)
    P = _give_running_point(s, curve, s.symbol("x", _RUNNING_POINT))
    U, f = _give_running_value(s, curve)
    finite_multiples(s, curve, P[0], 3)
    x3, ratio = curve.multiple(P[0], 3)
    y3 = P[1] * ratio
    c2, c1, c0 = curve.parabola(P)

    def parabola(x: Any, y: Any) -> Any:
        """Return `y` less its Taylor polynomial at `P`, which so vanishes there to order 3."""
        return y - (c2 * x + c1) * x - c0

    divisor = "the parabola has divisor 3(P) + (-[3]P) - 4(O)"
    norm = parabola(*U) * parabola(U[0], -U[1])
    s.lemma(norm - c2**2 * (U[0] - P[0]) ** 3 * (U[0] - x3), divisor)
    s.lemma(parabola(x3, -y3), divisor)
    for k, value in ((2, c2), (1, c1), (0, c0)):
        s.give(f"c{k}", value, f"$c_{k}$ in the parabola $y = c_2 x^2 + c_1 x + c_0$")
    s.give("x3", x3, "the abscissa of $[3]P$")
    _ask_for_point(s, (x3, y3), "[3]P")
    s.projective(
        "ly",
        l2=(-c2, "the parabola's coefficient of $x^2$"),
        l1=(-c1, "the parabola's coefficient of $x$"),
        l0=(-c0, "the parabola's constant term"),
    )

    x, y = _translated(s, curve, U)
    s.require(x3, "[3]P ≠ (0, 0)")
    s.require(c0, "[3]P ≠ (0, 0)")
    s.require(x3 * U[0] - 1, "U + (0, 0) ≠ ±[3]P")
    at_translate, at_origin = parabola(x, y) / (x - x3), c0 / x3
    value = f**3 * at_translate / at_origin
    s.ratio_result(value, "f", "top", "bottom", _NEW_VALUE, required=False)


def last_double(s: Specification) -> None:
    """
    Given a point `P` of order 2, the abscissa of `U` and the running value `f`, find
    `f^2 (x_U - x)`.

    The vertical through `P` has the divisor `2(P) - 2(O)`, and is normalised.
    """
    x = s.symbol("x", _RUNNING_POINT)
    scale = s.scale("W", "any non-zero scale of the running point")
    s.give("U2", scale * x, "$Wx$")
    s.give("U3", scale, "$W$")
    f, xU = s.ratio("f", "top", "bottom", _RUNNING_VALUE), s.symbol("xU", _SECOND_ARGUMENT)
    s.ratio_result(f**2 * (xU - x), "f", "top", "bottom", _NEW_VALUE)


def last_triple(s: Specification) -> None:
    """
    Given a point `P` of order 3, a point `U` and the running value `f`, find `f^3` times the value
    of the tangent at `P`, at the divisor `(U + (0, 0)) - ((0, 0))`.

    Lemmas show that this tangent has the divisor `3(P) - 3(O)`.
    """
    x = s.symbol("x", _RUNNING_POINT)
    s.require(x, "P ≠ (0, 0)")
    curve = smooth(s, s.bound("a", COEFFICIENT))
    s.relate("a", curve.division_polynomials(x)(3), "P has order 3")
    P = _give_running_point(s, curve, x)
    U, f = _give_running_value(s, curve)
    s.require(P[1], "[2]P ≠ O")
    line = _give_tangent(s, curve, P, U)
    s.lemma(line.total[0] - x, "the tangent has divisor 3(P) - 3(O)")
    value = f**3 * line.at(_translated(s, curve, U)) / line.at((0, 0))
    s.ratio_result(value, "f", "top", "bottom", _NEW_VALUE)


class _Running(NamedTuple):
    """One of the two pairings that an affine step serves: of `P`, or of its image under psi."""

    name: str
    value: Wire
    #: How the pairing's first argument is written.
    point: str


def _second_argument(s: Specification) -> Point:
    """Give `U`. No step uses that it is on the curve, so its coordinates are free."""
    return s.symbol("xU", _SECOND_ARGUMENT), s.symbol("yU", "the ordinate of $U$")


def _running_values(s: Specification) -> list[_Running]:
    r"""Give the running values of the pairings with `P` and with `\psi(P)`."""
    return [
        _Running(name, s.symbol(name, f"the running value for ${point}$"), point)
        for name, point in (("f", "P"), ("g", r"\psi(P)"))
    ]


def _cleared(lines: list[Line], U: Point) -> Any:
    """Return the product at `U` of each line and the conjugate of its vertical."""
    return prod(line.at(U) * conjugate(U[0] - line.total[0]) for line in lines)


def _distorted(line: Line) -> Line:
    r"""Return the image of `y = mx + n` under `\psi(x, y) = (-x, iy)`, which is `y = -imx + in`."""
    return Line(-times_i(line.slope), times_i(line.intercept), (-line.total[0], None))


def affine_double(s: Specification) -> None:
    r"""
    Given a point `P` of `y^2 = x^3 + a_4 x + a_6`, its tangent, a point `U` and the running value
    `f`, find `f^2` times the tangent at `U` times *the conjugate* of the vertical `x_U - x([2]P)`.

    The textbook step divides by that vertical instead, so it does not meet this specification. The
    two differ by a factor in `\mathbb{F}_p`. For the textbook step, use ``miller.double``.
    """
    # Any point lies on such a curve for some a6, so its coordinates are free.
    curve = Curve(0, s.symbol("a4", "the curve's coefficient of $x$"))
    P = s.symbol("x", _RUNNING_POINT), s.symbol("y", "the ordinate of $P$")
    s.require(P[1], "[2]P ≠ O")
    U, (running, _) = _second_argument(s), _running_values(s)
    line = curve.tangent(P)
    s.give("slope", line.slope, "the slope of the tangent at $P$")
    s.give("x2", line.total[0], "the abscissa of $[2]P$")
    s.ask("f", running.value**2 * _cleared([line], U), _NEW_VALUE)


def _real_point(s: Specification) -> tuple[Curve, list[Point]]:
    r"""Give a point `P` of `y^2 = x^3 + x` over `\mathbb{F}_p`, and return it and `\psi(P)`."""
    curve = Curve(0)
    x, y = s.symbol("x", _RUNNING_POINT, "Fp"), s.bound("y", "the ordinate of $P$", "Fp")
    s.relate("y", y**2 - curve.f(x), "P is a point of y² = x³ + x over GF(p)")
    return curve, [(x, y), (-x, times_i(y))]


def affine_last_triple(s: Specification) -> None:
    r"""
    Given a point `P` of `y^2 = x^3 + x` over `\mathbb{F}_p`, a point `U` and the running value `f`,
    find `f^3` times the tangent at `P`, the conjugate of the vertical through `[2]P`, and the
    vertical through `P`, all at `U`. Find the same for `\psi(P) = (-x, iy)`, from `g`.

    If `P` has order 3, then the vertical through `P` is the line through `P` and `[2]P`. So this is
    the tripling step that ends at infinity, up to a factor in `\mathbb{F}_p`.
    """
    curve, points = _real_point(s)
    s.require(points[0][1], "[2]P ≠ O")
    U = _second_argument(s)
    for running, P in zip(_running_values(s), points):
        line = curve.tangent(P)
        value = running.value**3 * _cleared([line], U) * (U[0] - P[0])
        s.ask(running.name, value, f"{_NEW_VALUE} for ${running.point}$")
        if P is points[0]:
            s.give("m1", line.slope, "the slope of the tangent at $P$")
            s.give("x2", line.total[0], "the abscissa of $[2]P$")


def affine_triple(s: Specification) -> None:
    r"""
    Given a point `P` of `y^2 = x^3 + x` over `\mathbb{F}_p`, a point `U` and the running value `f`,
    find `f^3` times the tangent at `P`, the chord through `P` and `[2]P`, and the conjugates of the
    verticals through `[2]P` and `[3]P`, all at `U`. Find the same for `\psi(P) = (-x, iy)`, from
    `g`.

    The lines of `\psi(P)` are drawn afresh, not taken from those of `P`. Up to a factor in
    `\mathbb{F}_p`, the product has the divisor `3(P) - ([3]P) - 2(O)`.
    """
    curve, points = _real_point(s)
    finite_multiples(s, curve, points[0][0], 3)
    U = _second_argument(s)
    for (name, value, point), P in zip(_running_values(s), points):
        tangent = curve.tangent(P)
        chord = curve.chord(P, tangent.total)
        verticals = (U[0] - tangent.total[0]) * (U[0] - chord.total[0])
        s.ask(name, value**3 * _cleared([tangent, chord], U), f"{_NEW_VALUE} for ${point}$")
        s.ask(f"{name}_lines", tangent.at(U) * chord.at(U), f"the two lines of ${point}$, at $U$")
        s.ask(f"{name}_verticals", verticals, f"the two verticals of ${point}$, at $U$")
        if P is points[0]:
            s.give("m1", tangent.slope, "the slope of the tangent at $P$")
            s.give("n1", tangent.intercept, "the intercept of that tangent")
            s.give("m2", chord.slope, "the slope of the chord through $P$ and $[2]P$")
            s.give("n2", chord.intercept, "the intercept of that chord")
            s.give("x2", tangent.total[0], "the abscissa of $[2]P$")
            s.give("x3", chord.total[0], "the abscissa of $[3]P$")
            s.give("y3", chord.total[1], "the ordinate of $[3]P$")


def _free_line(s: Specification, slope: str, intercept: str, x: str) -> Line:
    r"""Give any line over `\mathbb{F}_p`, and any vertical to go with it."""
    return Line(
        slope=s.symbol(slope, r"the slope of a line, in $\mathbb{F}_p$", "Fp"),
        intercept=s.symbol(intercept, "the intercept of that line", "Fp"),
        total=(s.symbol(x, "the abscissa of its vertical", "Fp"), None),
    )


def affine_ell(s: Specification, n: int) -> None:
    r"""
    Given the lines with which double-and-add multiplies a point by `n`, a point `U` and the running
    value `f`, find `f^n` times each line and the conjugate of its vertical, at `U`. A line is
    squared once for each doubling that follows it. Find the same for the images of the lines under
    `\psi(x, y) = (-x, iy)`, from `g`.

    In the last step of a loop, the last line is itself a vertical. This only states an expression,
    in unrelated lines; ``tangent`` and ``chord`` say which lines they must be.
    """
    bits = bin(n)[3:]
    powers = []
    for position, bit in enumerate(bits, 1):
        lines_for_bit = 2 if bit == "1" else 1
        powers += [2 ** (len(bits) - position)] * lines_for_bit
    lines = [_free_line(s, f"m{k}", f"n{k}", f"x{k}") for k in range(1, len(powers) + 1)]
    images = [_distorted(line) for line in lines]
    U = _second_argument(s)
    for (name, value, point), (*first, last) in zip(_running_values(s), (lines, images)):
        head = value**n * prod(_cleared([line], U) ** k for line, k in zip(first, powers))
        vertical = U[0] - first[-1].total[0]
        s.ask(name, head * _cleared([last], U), f"{_NEW_VALUE} for ${point}$")
        s.ask(f"{name}_last", head * vertical, "the same in the last step of a loop")


def affine_line(s: Specification) -> None:
    r"""
    Given a line over `\mathbb{F}_p`, a vertical and a point `U`, find the line times the conjugate
    of the vertical, at `U`. Find the same for their images under `\psi(x, y) = (-x, iy)`.

    This only states an expression.
    """
    line, U = _free_line(s, "slope", "intercept", "x"), _second_argument(s)
    s.ask("f", _cleared([line], U), "the value of the line and its vertical", required=True)
    s.ask("g", _cleared([_distorted(line)], U), "the value of their images", required=True)
