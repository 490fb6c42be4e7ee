r"""
The mathematics that formulas are judged against: the chord-and-tangent law, division polynomials,
Vélu's formulas and functions with a given divisor.

Nothing here comes from :mod:`sage_sidh.formulas`, and nothing is optimised: each function is the
textbook's definition, in affine coordinates and with divisions. See Silverman, *The Arithmetic of
Elliptic Curves*, III.2.3 for the group law and Exercise 3.7 for division polynomials, and Vélu,
*Isogénies entre courbes elliptiques* (1971).

The functions use only the operators of a field. So the same code runs on wires, to make
specifications; on Sage's rational functions, to derive formulas; and on numbers, where it can be
held against Sage's curves.

EXAMPLES:

The tangent at a point gives its double, and Vélu's sum gives Sage's isogeny::

    sage: from sage_sidh.examples import E, P
    sage: from sage_sidh.verify.specs.group_law import Curve, Velu
    sage: Curve(6).tangent(P.xy()).total == (2 * P).xy()
    True
    sage: K = 144 * P
    sage: Velu(Curve(6), [K.x()]).x(P.x()) == E.isogeny(K)(P).x()
    True

Chords and tangents agree with division polynomials for a generic point::

    sage: a, x = QQ["a, x"].fraction_field().gens()
    sage: Curve(a).multiple(x, 3)[0] == Curve(a).multiple_x(x, 3)
    True
"""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import add
from typing import Any, NamedTuple, TypeAlias

from sage_sidh.verify.specs.series import Series

#: A wire, one of Sage's rational functions or field elements, a power series, or an integer.
Element: TypeAlias = Any
Point = tuple[Element, Element]

#: The division polynomials at one point, by their index.
DivisionPolynomials = Callable[[int], Element]


class Line(NamedTuple):
    """The line `y = slope * x + intercept` through two points, and their sum."""

    slope: Element
    intercept: Element
    total: Point

    def at(self, U: Point) -> Element:
        """Return the value of the line, normalised at infinity."""
        return U[1] - self.slope * U[0] - self.intercept

    def miller(self, U: Point) -> Element:
        """Return the normalised function with divisor `(P) + (Q) - (P + Q) - (O)`."""
        return self.at(U) / (U[0] - self.total[0])


class Curve:
    """The curve `by^2 = x^3 + ax^2 + cx + d`. The group law does not need `d`."""

    def __init__(self, a: Element, c: Element = 1, b: Element = None, d: Element = None) -> None:
        self.a, self.c, self.b, self.d = a, c, b, d

    def f(self, x: Element) -> Element:
        """Return the right-hand side. Where `d` is not given it is 0."""
        value = ((x + self.a) * x + self.c) * x
        return value if self.d is None else value + self.d

    def df(self, x: Element) -> Element:
        """Return its derivative."""
        return (3 * x + 2 * self.a) * x + self.c

    def _times_b(self, value: Element) -> Element:
        """Return `b` times a value. Where `b` is not given it is 1, and no step is recorded."""
        return value if self.b is None else self.b * value

    def _line(self, P: Point, x2: Element, slope: Element) -> Line:
        """
        Return the line through `P` that meets the curve again at the abscissa ``x2``. Putting it
        into the curve gives a cubic in `x` whose three roots add up to `b m^2 - a`. The sum of the
        two points is the negative of the third.
        """
        x3 = self._times_b(slope**2) - self.a - P[0] - x2
        intercept = P[1] - slope * P[0]
        return Line(slope, intercept, (x3, -(slope * x3 + intercept)))

    def tangent(self, P: Point) -> Line:
        """Return the tangent at `P`. Differentiating the curve gives its slope, `f'(x)/2by`."""
        return self._line(P, P[0], self.df(P[0]) / self._times_b(2 * P[1]))

    def chord(self, P: Point, Q: Point) -> Line:
        """Return the line through points with different abscissas."""
        return self._line(P, Q[0], (Q[1] - P[1]) / (Q[0] - P[0]))

    def multiple(self, x: Element, n: int) -> Point:
        """
        Return `x([n]P)` and `y([n]P)/y(P)` by chords and tangents. The point `(x, 1)` on the twist
        by `f(x)` has those coordinates, which saves taking a square root.
        """
        twist = Curve(self.a, self.c, self.f(x))
        total = P = (x, 1)
        for bit in bin(n)[3:]:
            total = twist.tangent(total).total
            if bit == "1":
                total = twist.chord(total, P).total
        return total

    def _first_division_polynomial(self, x: Element, n: int) -> Element:
        r"""Return `\psi_3` or `\psi_4/2y` of any curve with `b = 1`, from its usual `b_k`."""
        b2, b4, b6, b8 = 4 * self.a, 2 * self.c, 4 * self.d, 4 * self.a * self.d - self.c**2
        if n == 3:
            coefficients = [3, b2, 3 * b4, 3 * b6, b8]
        else:
            coefficients = [2, b2, 5 * b4, 10 * b6, 10 * b8, b2 * b8 - b4 * b6, b4 * b8 - b6**2]
        return reduce(lambda total, coefficient: total * x + coefficient, coefficients)

    def division_polynomials(self, x: Element) -> DivisionPolynomials:
        r"""
        Return the function `g(n) = \psi_n` for odd `n`, and `\psi_n/2y` for even `n`. Unless `d`
        is given, `c` must be 1.

        These depend on `x` alone, and `\psi_n` vanishes exactly at the `n`-torsion. The usual
        recurrences give `g(2m)` and `g(2m + 1)`; in the second, the product of even indices lacks
        the factor `(2y)^4 = (4f(x))^2`.

        EXAMPLES::

            sage: from sage_sidh.examples import E, P
            sage: from sage_sidh.verify.specs.group_law import Curve
            sage: g = Curve(6).division_polynomials(P.x())
            sage: all(g(n) == E.division_polynomial(n, P.x(), 0) for n in range(1, 12))
            True
        """
        a, F2 = self.a, cache(lambda: (4 * self.f(x)) ** 2)

        @cache
        def g(n: int) -> Element:
            r"""Return `g_n`, by the doubling recurrences of `\psi_n` from the first four."""
            m = n // 2
            if n <= 2:
                return min(n, 1)
            if n <= 4 and self.d is not None:
                return self._first_division_polynomial(x, n)
            if n == 3:
                return ((3 * x + 4 * a) * x + 6) * x**2 - 1
            if n == 4:
                return 2 * (x**2 - 1) * ((((x + 2 * a) * x + 6) * x + 2 * a) * x + 1)
            if n % 2 == 0:
                return g(m) * (g(m + 2) * g(m - 1) ** 2 - g(m - 2) * g(m + 1) ** 2)
            first, second = g(m + 2) * g(m) ** 3, g(m - 1) * g(m + 1) ** 3
            return first - F2() * second if m % 2 else F2() * first - second

        return g

    def multiple_x(self, x: Element, n: int, g: DivisionPolynomials | None = None) -> Element:
        r"""Return `x([n]P) = x - \psi_{n-1}\psi_{n+1}/\psi_n^2`."""
        if n == 1:
            return x
        g, F = g or self.division_polynomials(x), 4 * self.f(x)
        product = g(n - 1) * g(n + 1)
        return x - (F * product / g(n) ** 2 if n % 2 else product / (F * g(n) ** 2))

    def multiple_y(self, x: Element, n: int, g: DivisionPolynomials) -> Element:
        r"""Return `y([n]P)/y(P) = \psi_{2n}/(2y\psi_n^4)`."""
        return g(2 * n) / (g(n) ** 2 if n % 2 else 4 * self.f(x) * g(n) ** 2) ** 2

    def parabola(self, P: Point) -> tuple[Element, Element, Element]:
        """
        Return `c_2, c_1, c_0` such that `y - c_2 x^2 - c_1 x - c_0` vanishes to order 3 at `P`: the
        Taylor expansion of `y`. Its pole at `O` has order 4, so its last zero is `-[3]P`.
        """
        x, y = P
        first = self.df(x) / self._times_b(2 * y)
        second = (3 * x + self.a - self._times_b(first**2)) / self._times_b(2 * y)
        return second, first - 2 * second * x, y - (first - second * x) * x


class VeluTerm(NamedTuple):
    """A pair of opposite kernel points, with Vélu's `v` and `u`. For order 2 there is no `u`."""

    x: Element
    v: Element
    u: Element


class Velu:
    r"""
    Vélu's isogeny, for a kernel given by one abscissa for each pair of opposite points, and one for
    each point of order 2.

    It sends `x` to `x + \sum (v_T/(x - x_T) + u_T/(x - x_T)^2)`, where `u_T = 4f(x_T)`, and `v_T`
    is `2f'(x_T)`, or half that for order 2. With `v = \sum v_T` and `w = \sum (u_T + x_T v_T)`, its
    codomain is `y^2 = x^3 + ax^2 + (c - 5v)x + d - 4av - 7w`.
    """

    def __init__(
        self, curve: Curve, pairs: Sequence[Element], order_two: Sequence[Element] = ()
    ) -> None:
        """Sum Vélu's `v` and `w` over the kernel, which gives the codomain's coefficients."""
        self.curve = curve
        self.terms = [VeluTerm(x, v=2 * curve.df(x), u=4 * curve.f(x)) for x in pairs]
        self.terms += [VeluTerm(x, v=curve.df(x), u=None) for x in order_two]
        v = reduce(add, (v for _, v, _ in self.terms))
        w = reduce(add, (x * v if u is None else u + x * v for x, v, u in self.terms))
        self.a4, self.a6 = curve.c - 5 * v, -4 * curve.a * v - 7 * w
        if curve.d is not None:
            self.a6 = self.a6 + curve.d

    def x(self, x: Element) -> Element:
        """Return the abscissa of the image."""
        total = x
        for xT, v, u in self.terms:
            total = total + (v if u is None else v + u / (x - xT)) / (x - xT)
        return total

    def codomain_at(self, origin: Element) -> list[Element]:
        """Return the three lowest coefficients of the codomain's cubic in `X - origin`."""
        X = Series.variable(origin, 3)
        return (((X + self.curve.a) * X + self.a4) * X + self.a6).coefficients


class MontgomeryModel:
    """
    Vélu's isogeny followed by `X -> (X - origin)/scale`. The result is a Montgomery curve with
    coefficient ``a`` provided that both ``conditions`` vanish: the origin must be a root of the
    codomain's cubic, and the scale must turn the next coefficient into 1.
    """

    def __init__(self, velu: Velu, origin: Element, scale: Element) -> None:
        r"""
        Read off the model. With `X = \text{origin} + sx` for the scale `s`, the codomain's cubic is
        `s^3 x^3 + c_2 s^2 x^2 + c_1 sx + c_0`. That is `s^3(x^3 + ax^2 + x)` exactly if `c_0 = 0`,
        `c_1 = s^2` and `a = c_2/s`.
        """
        self.velu, self.origin, self.scale = velu, origin, scale
        constant, linear, quadratic = velu.codomain_at(origin)
        self.a = quadratic / scale
        self.conditions = (constant, linear - scale**2)

    @classmethod
    def fixing(cls, velu: Velu, sign: int = 1) -> "MontgomeryModel":
        """Return the model in which 0 goes to 0, and 1 goes to ``sign``."""
        origin = velu.x(0)
        return cls(velu, origin, velu.x(1) - origin if sign == 1 else origin - velu.x(1))

    def x(self, x: Element) -> Element:
        """Return the abscissa of the image."""
        return (self.velu.x(x) - self.origin) / self.scale
