r"""
Specifications from the group law of the Montgomery curve `y^2 = x^3 + ax^2 + x`.

Each public function here fills in one specification, and its docstring is what the report and
``sage-sidh prove --list`` say of it. Every result is obtained by drawing chords and tangents, with
:mod:`~sage_sidh.verify.specs.group_law`. None uses an `x`-only formula, since those are what is
being judged. The points are generic: their abscissas are symbols, and an ordinate is a symbol that
the curve's equation binds.

A formula that uses only abscissas is right on `by^2 = x^3 + ax^2 + x` for every `b` if it is right
for `b = 1`, because these curves become isomorphic over an extension by a map that fixes `x`.

EXAMPLES:

Run on numbers, the specification of tripling gives what Sage's curves give::

    sage: from sage_sidh.examples import F, P
    sage: from sage_sidh.program.model import Algebra, evaluate
    sage: from sage_sidh.verify.specs import specification
    sage: tripling = specification("xtpl")
    sage: program = tripling.recorder.finish({"x": tripling.results["x"]})
    sage: program.inputs
    ('C', 'a', 'Z', 'x')
    sage: evaluate(program, [F(1), F(6), F(1), P.x()], Algebra(F, F.gen())) == [(3 * P).x()]
    True
"""

from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.group_law import Curve, DivisionPolynomials, Point
from sage_sidh.verify.specs.model import Specification

#: Beyond this, multiples come from division polynomials; see the claim ``mont.multiples``.
_BY_CHORDS = 4

COEFFICIENT = "the coefficient of the curve $y^2 = x^3 + ax^2 + x$"


def smooth(s: Specification, a: Wire) -> Curve:
    """Return the Montgomery curve with coefficient ``a``, whose cubic must have distinct roots."""
    s.require(a**2 - 4, "the curve is smooth: a² ≠ 4")
    return Curve(a)


def generic_curve(s: Specification) -> Curve:
    """Return the curve with a free coefficient `a = A/C`."""
    return smooth(s, s.ratio("a", "A", "C", COEFFICIENT))


def lifted(s: Specification, curve: Curve, x: Wire, name: str, point: str) -> Point:
    """Return ``point``, with abscissa ``x`` and as its ordinate ``name`` either square root."""
    y = s.bound(name, f"the ordinate of ${point}$")
    s.relate(name, y**2 - curve.f(x), f"{name} is an ordinate on the curve")
    return x, y


def finite_multiples(
    s: Specification, curve: Curve, x: Wire, n: int, name: str = "P"
) -> DivisionPolynomials:
    r"""
    Assume that no multiple up to `[n]P` is the point at infinity, and return the division
    polynomials at `P`. `[k]P = O` exactly where `\psi_k` vanishes, and `\psi_2^2 = 4f(x)`.
    """
    g = curve.division_polynomials(x)
    for k in range(2, n + 1):
        s.require(curve.f(x) if k == 2 else g(k), f"[{k}]{name} ≠ O")
    return g


def multiple(s: Specification, n: int) -> None:
    r"""
    Given the abscissa of a point `P`, find that of `[n]P`.

    Up to `n = 4` the answer comes from chords and tangents. Beyond that it is
    `x - \psi_{n-1}\psi_{n+1}/\psi_n^2`, with the division polynomials `\psi_k`.
    """
    curve = generic_curve(s)
    x = s.ratio("x", "X", "Z", "the abscissa of $P$")
    if n <= _BY_CHORDS:
        finite_multiples(s, curve, x, n)
        value = curve.multiple(x, n)[0]
    else:
        g = curve.division_polynomials(x)
        s.require(g(n) if n % 2 else g(n) * curve.f(x), f"[{n}]P ≠ O")
        value = curve.multiple_x(x, n, g)
    s.ratio_result(value, "x", "X", "Z", f"the abscissa of $[{n}]P$")


def multiples(s: Specification, n: int) -> None:
    r"""
    Given the abscissa of a point `P`, find those of `P, [2]P, \ldots, [n]P`.

    That of `[k]P` is `x - \psi_{k-1}\psi_{k+1}/\psi_k^2`, with the division polynomials `\psi_k`.
    """
    curve = generic_curve(s)
    x = s.ratio("x", "X", "Z", "the abscissa of $P$")
    g = finite_multiples(s, curve, x, n)
    for k in range(1, n + 1):
        value = curve.multiple_x(x, k, g)
        s.ratio_result(value, f"x{k}", f"X{k}", f"Z{k}", f"the abscissa of $[{k}]P$")


def basis_multiple(s: Specification, n: int) -> None:
    """
    Given the abscissas of three points `P`, `Q` and `D`, find those of `[n]P`, `[n]Q` and `[n]D`.

    The points are unrelated, so they may be a basis and its difference. The multiples come from
    chords and tangents.
    """
    curve = generic_curve(s)
    for point in "PQD":
        names = f"x{point}", f"X{point}", f"Z{point}"
        x = s.ratio(*names, f"the abscissa of ${point}$")
        finite_multiples(s, curve, x, n, point)
        s.ratio_result(curve.multiple(x, n)[0], *names, f"the abscissa of $[{n}]{point}$")


def same_curve(s: Specification) -> None:
    """
    Given a curve, return it.

    Bind the inputs to one form of its constant and the outputs to another, to prove a conversion:
    `(A : C)`, `(A + 2C : 4C)`, `(a + 2)/4`, or the twisted Edwards `(A + 2C : A - 2C)`.
    """
    s.ratio_result(generic_curve(s).a, "a", "A", "C", COEFFICIENT)


def next_multiple(s: Specification, n: int) -> None:
    """
    Add `P`, by a chord or a tangent, to what the division polynomials give for `[n]P`.

    What they give for `[n + 1]P` is among the inputs. A formula that merely copies it is therefore
    right exactly if the division polynomials follow the group law in this step.
    """
    curve, x = smooth(s, s.symbol("a", COEFFICIENT)), s.symbol("x", "the abscissa of $P$")
    g = finite_multiples(s, curve, x, n + 1)
    # On this twist P is (x, 1), and the ordinate of a multiple is its ratio to that of P.
    twist, P = Curve(curve.a, b=curve.f(x)), (x, 1)

    def claimed(k: int) -> Point:
        """Return `[k]P` on the twist, as the division polynomials give it."""
        return curve.multiple_x(x, k, g), curve.multiple_y(x, k, g)

    total = twist.tangent(P).total if n == 1 else twist.chord(claimed(n), P).total
    xN, yN = claimed(n + 1)
    s.give("xN", xN, f"the abscissa of $[{n + 1}]P$, by division polynomials")
    s.give("yN", yN, f"$y([{n + 1}]P)/y(P)$, by division polynomials")
    s.ask("x", total[0], f"the abscissa of $[{n}]P + P$")
    s.ask("y", total[1], f"$y([{n}]P + P)/y(P)$")


def two_points(s: Specification) -> tuple[Curve, Point, Point]:
    """Give generic points `P` and `Q`, and the abscissas of their difference and their sum."""
    curve = generic_curve(s)
    P = lifted(s, curve, s.ratio("xP", "XP", "ZP", "the abscissa of $P$"), "yP", "P")
    Q = lifted(s, curve, s.ratio("xQ", "XQ", "ZQ", "the abscissa of $Q$"), "yQ", "Q")
    s.require(P[0] - Q[0], "P ≠ ±Q")
    minus_Q = Q[0], -Q[1]
    s.pair(curve.chord(P, minus_Q).total[0], "xD", "XD", "ZD", "the abscissa of $D = P - Q$")
    s.give("xS", curve.chord(P, Q).total[0], "the abscissa of $S = P + Q$")
    return curve, P, Q


def differential_addition(s: Specification) -> None:
    """
    Given the abscissas of `P`, `Q` and `P - Q`, find that of `P + Q`.

    The sum and the difference both come from the chord through the full points.
    """
    two_points(s)
    s.ratio_result(s.given["xS"], "x", "X", "Z", "the abscissa of $P + Q$")


def ladder_step(s: Specification) -> None:
    """
    Given the abscissas of `P`, `Q` and `P - Q`, find those of `[2]P` and `P + Q`.

    They come from the tangent at `P` and from the chord through `P` and `Q`.
    """
    curve, P, _ = two_points(s)
    finite_multiples(s, curve, P[0], 2)
    s.ratio_result(curve.multiple(P[0], 2)[0], "x2", "X2", "Z2", "the abscissa of $[2]P$")
    s.ratio_result(s.given["xS"], "x", "X", "Z", "the abscissa of $P + Q$")


def difference(s: Specification) -> None:
    """
    Given two full points `P` and `Q`, find the abscissa of `P - Q`.

    It comes from the chord through `P` and `-Q`.
    """
    two_points(s)
    s.scale("t", "any non-zero element, to scale an input by")
    s.ratio_result(s.given["xD"], "x", "X", "Z", "the abscissa of $P - Q$")


def recovered_point(s: Specification) -> None:
    """
    Given the full point `P` and the abscissas of `Q` and `P - Q`, find the full point `Q`.

    The difference is computed from `Q` by a chord, so the formula must undo that.
    """
    _, _, Q = two_points(s)
    s.ask("x", Q[0], "the abscissa of $Q$")
    s.ask("y", Q[1], "the ordinate of $Q$", required=True)


def coefficient(s: Specification) -> None:
    """
    Given the abscissas of `P`, `Q` and `P - Q`, find the curve that they lie on.

    The difference is computed on that curve, by a chord.
    """
    curve, _, _ = two_points(s)
    s.ratio_result(curve.a, "a", "A", "C", COEFFICIENT)


def from_two_torsion(s: Specification) -> None:
    """
    Given the abscissa of a point `K` of order 2 other than `(0, 0)`, find the curve.

    Such an abscissa is a root of `x^2 + ax + 1`, and that equation binds `a`.
    """
    x, a = s.ratio("xK", "XK", "ZK", "the abscissa of $K$"), s.bound("a", COEFFICIENT)
    s.require(x, "K ≠ (0, 0)")
    s.relate("a", Curve(a).f(x) / x, "K has order 2")
    s.ratio_result(smooth(s, a).a, "a", "A", "C", COEFFICIENT)


def j_invariant(s: Specification) -> None:
    r"""
    Given a curve, find its `j`-invariant.

    That is `c_4^3/\Delta`, from the usual `b_2 = 4a`, `b_4 = 2`, `b_6 = 0` and `b_8 = -1` of a
    Weierstrass equation.
    """
    b2, b4, b8 = 4 * generic_curve(s).a, 2, -1
    c4, discriminant = b2**2 - 24 * b4, -(b2**2) * b8 - 8 * b4**3
    s.ask("j", c4**3 / discriminant, "the $j$-invariant")


def affine_point(s: Specification) -> None:
    """
    Take any point `P = (x, y)` of `y^2 = x^3 + ax^2 + x`, also held as `(X : Z)` with a square root
    of `XZ(X^2 + aXZ + Z^2)`, and compare each output with an expression in these.

    That product is `y^2 Z^4`, so its roots are `yZ^2` for the two ordinates `y`.
    """
    curve = generic_curve(s)
    x, y = lifted(s, curve, s.ratio("x", "X", "Z", "the abscissa of $P$"), "y", "P")
    s.give("root", y * s.given["Z"] ** 2, "$yZ^2$")
    s.ask("x", x, "the abscissa of $P$")
    s.ask("y", y, "the ordinate of $P$")


def half(s: Specification) -> None:
    r"""
    Given the abscissa `x_2` of `[2]P` and three square roots, find the abscissa of `P`.

    The points of order 2 have the abscissas `t_0, t_1, t_2 = 0, \alpha, 1/\alpha`. The double
    comes from the tangent at `P`, and a lemma shows that each `r_k` is a square root of
    `x_2 - t_k`. Other signs of the roots belong to the other halves of the same point.
    """
    alpha = s.scale("alpha", "the abscissa of a point of order 2")
    curve = smooth(s, -alpha - 1 / alpha)
    x, y = lifted(s, curve, s.symbol("x", "the abscissa of $P$"), "y", "P")
    s.require(y, "[2]P ≠ O")
    double = curve.tangent((x, y)).total[0]
    for k, t in enumerate((0, alpha, 1 / alpha)):
        root = ((x - t) ** 2 - curve.df(t)) / (2 * y)
        s.lemma(root**2 - (double - t), f"r{k} is a root of x([2]P) - t{k}")
        s.give(f"r{k}", root, f"a square root of $x_2 - t_{k}$")
    s.give("x2", double, "the abscissa of $[2]P$")
    s.ask("x", x, "the abscissa of $P$")


def entangled(s: Specification) -> None:
    """
    Given an entangled pair of points `S_1` and `S_2`, find the abscissa of `S_1 - S_2`.

    With `t = u_0 r`, the first point has the abscissa `x_1 = -a/(1 + t^2)`, and the second is
    `(-x_1 - a, ty_1)`. A lemma shows that it is on the curve. The difference comes from a chord.
    """
    curve = generic_curve(s)
    t = s.symbol("u0", "a fixed element") * s.symbol("r", "the counter of Elligator")
    s.require(1 + t**2, "1 + (u0·r)² ≠ 0")
    x1, y1 = lifted(s, curve, -curve.a / (1 + t**2), "y1", "S_1")
    x2, y2 = -x1 - curve.a, t * y1
    s.lemma(y2**2 - curve.f(x2), "S2 is on the curve")
    s.require(x1 - x2, "S1 ≠ ±S2")
    s.give("x1", x1, "the abscissa of $S_1$")
    s.give("x2", x2, "the abscissa of $S_2$")
    s.give("y2", y2, "the ordinate of $S_2$")
    s.give("v", 1 / (1 + t**2), "$1/(1 + t^2)$")
    value = curve.chord((x1, y1), (x2, -y2)).total[0]
    s.ratio_result(value, "x", "X", "Z", "the abscissa of $S_1 - S_2$")


def _ask_for_line(
    s: Specification, curve: Curve, P: Point, Q: Point | None, total: str, divisor: str
) -> None:
    """Ask for the line through `P` and `Q`, or the tangent at `P`, and justify it by a lemma."""
    t = s.symbol("t", "any abscissa; only the lemma uses it")
    line = curve.chord(P, Q) if Q else curve.tangent(P)
    # The constant term of the curve is whatever puts P on it.
    cubic = curve.f(t) - curve.f(P[0]) + P[1] ** 2
    # The line meets the curve where this vanishes: at the two points, then at minus their sum.
    meeting = cubic - (line.slope * t + line.intercept) ** 2
    s.lemma(meeting - (t - P[0]) * (t - (Q or P)[0]) * (t - line.total[0]), divisor)
    s.ask("x", line.total[0], f"the abscissa of ${total}$")
    s.ask("y", line.total[1], f"the ordinate of ${total}$")
    s.ask("slope", line.slope, "$m$ in the line $y = mx + n$")
    s.ask("intercept", line.intercept, "$n$ in the line $y = mx + n$")


def tangent(s: Specification) -> None:
    """
    Given a point `P` of `y^2 = x^3 + a_2 x^2 + a_4 x + a_6`, find `[2]P` and the tangent at `P`.

    Any point lies on such a curve for one `a_6`, so its coordinates are free. A lemma shows that
    the line meets the curve twice at `P` and once at `-[2]P`.
    """
    curve = Curve(s.symbol("a2", "the coefficient of $x^2$"), s.symbol("a4", "that of $x$"))
    P = s.symbol("x", "the abscissa of $P$"), s.symbol("y", "the ordinate of $P$")
    s.require(P[1], "[2]P ≠ O")
    _ask_for_line(s, curve, P, None, "[2]P", "the divisor is 2(P) + (-[2]P) - 3(O)")


def chord(s: Specification) -> None:
    """
    Given points `P` and `Q` of `y^2 = x^3 + a_2 x^2 + a_4 x + a_6`, find `P + Q` and their chord.

    Any two points with different abscissas lie on such a curve for one `a_4` and `a_6`, so their
    coordinates are free. A lemma shows that the line meets the curve at `P`, `Q` and `-P - Q`.
    """
    P = s.symbol("xP", "the abscissa of $P$"), s.symbol("yP", "the ordinate of $P$")
    Q = s.symbol("xQ", "the abscissa of $Q$"), s.symbol("yQ", "the ordinate of $Q$")
    s.require(P[0] - Q[0], "P ≠ ±Q")
    without_a4 = Curve(s.symbol("a2", "the coefficient of $x^2$"), 0)
    a4 = (P[1] ** 2 - Q[1] ** 2 - without_a4.f(P[0]) + without_a4.f(Q[0])) / (P[0] - Q[0])
    divisor = "the divisor is (P) + (Q) + (-P - Q) - 3(O)"
    _ask_for_line(s, Curve(without_a4.a, a4), P, Q, "P + Q", divisor)
