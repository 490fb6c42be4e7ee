r"""
The mathematics that formulas are judged against: the chord-and-tangent law, division polynomials,
Vélu's formulas and functions with a given divisor.

Nothing here comes from :mod:`sage_sidh.formulas`. The functions run on wires, to make
specifications, and on Sage's rational functions, to derive formulas.

EXAMPLES::

    sage: from sage_sidh.verify.specs.group_law import Curve
    sage: a, x = QQ["a, x"].fraction_field().gens()
    sage: Curve(a).multiple(x, 2)[0] == Curve(a).multiple_x(x, 2)
    True
"""

from collections.abc import Sequence
from functools import cache, reduce
from operator import add
from typing import Any, NamedTuple

from sage_sidh.verify.specs.series import Series

Point = tuple[Any, Any]


class Line(NamedTuple):
    """The line `y = slope * x + intercept` through two points, and their sum."""

    slope: Any
    intercept: Any
    total: Point

    def at(self, U: Point) -> Any:
        """Return the value of the line, normalised at infinity."""
        return U[1] - self.slope * U[0] - self.intercept

    def miller(self, U: Point) -> Any:
        """Return the normalised function with divisor `(P) + (Q) - (P + Q) - (O)`."""
        return self.at(U) / (U[0] - self.total[0])


class Curve:
    """The curve `by^2 = x^3 + ax^2 + cx + d`. The group law does not need `d`."""

    def __init__(self, a: Any, c: Any = 1, b: Any = None) -> None:
        self.a, self.c, self.b = a, c, b

    def f(self, x: Any) -> Any:
        """Return the right-hand side, for `d = 0`."""
        return ((x + self.a) * x + self.c) * x

    def df(self, x: Any) -> Any:
        """Return its derivative."""
        return (3 * x + 2 * self.a) * x + self.c

    def _times_b(self, value: Any) -> Any:
        return value if self.b is None else self.b * value

    def _line(self, P: Point, x2: Any, slope: Any) -> Line:
        x3 = self._times_b(slope**2) - self.a - P[0] - x2
        intercept = P[1] - slope * P[0]
        return Line(slope, intercept, (x3, -(slope * x3 + intercept)))

    def tangent(self, P: Point) -> Line:
        """Return the tangent at `P`."""
        return self._line(P, P[0], self.df(P[0]) / self._times_b(2 * P[1]))

    def chord(self, P: Point, Q: Point) -> Line:
        """Return the line through points with different abscissas."""
        return self._line(P, Q[0], (Q[1] - P[1]) / (Q[0] - P[0]))

    def multiple(self, x: Any, n: int) -> Point:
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

    def division_polynomials(self, x: Any) -> Any:
        r"""Return the function `n \mapsto \psi_n`, or `\psi_n/2y` for even `n`, for `c = 1`."""
        a, F2 = self.a, cache(lambda: (4 * self.f(x)) ** 2)

        @cache
        def g(n: int) -> Any:
            m = n // 2
            if n <= 2:
                return min(n, 1)
            if n == 3:
                return ((3 * x + 4 * a) * x + 6) * x**2 - 1
            if n == 4:
                return 2 * (x**2 - 1) * ((((x + 2 * a) * x + 6) * x + 2 * a) * x + 1)
            if n % 2 == 0:
                return g(m) * (g(m + 2) * g(m - 1) ** 2 - g(m - 2) * g(m + 1) ** 2)
            first, second = g(m + 2) * g(m) ** 3, g(m - 1) * g(m + 1) ** 3
            return first - F2() * second if m % 2 else F2() * first - second

        return g

    def multiple_x(self, x: Any, n: int, g: Any = None) -> Any:
        r"""Return `x([n]P) = x - \psi_{n-1}\psi_{n+1}/\psi_n^2`."""
        if n == 1:
            return x
        g, F = g or self.division_polynomials(x), 4 * self.f(x)
        product = g(n - 1) * g(n + 1)
        return x - (F * product / g(n) ** 2 if n % 2 else product / (F * g(n) ** 2))

    def multiple_y(self, x: Any, n: int, g: Any) -> Any:
        r"""Return `y([n]P)/y(P) = \psi_{2n}/(2y\psi_n^4)`."""
        return g(2 * n) / (g(n) ** 2 if n % 2 else 4 * self.f(x) * g(n) ** 2) ** 2

    def parabola(self, P: Point) -> tuple[Any, Any, Any]:
        """
        Return `c_2, c_1, c_0` such that `y - c_2 x^2 - c_1 x - c_0` vanishes to order 3 at `P`: the
        Taylor expansion of `y`. Its pole at `O` has order 4, so its last zero is `-[3]P`.
        """
        x, y = P
        first = self.df(x) / self._times_b(2 * y)
        second = (3 * x + self.a - self._times_b(first**2)) / self._times_b(2 * y)
        return second, first - 2 * second * x, y - (first - second * x) * x


class Velu:
    """Vélu's isogeny, for a kernel given by one abscissa for each pair of opposite points."""

    def __init__(self, curve: Curve, pairs: Sequence[Any], order_two: Sequence[Any] = ()) -> None:
        self.curve = curve
        #: Each point's abscissa, with Vélu's v and u.
        self.terms = [(x, 2 * curve.df(x), 4 * curve.f(x)) for x in pairs]
        self.terms += [(x, curve.df(x), None) for x in order_two]
        v = reduce(add, (v for _, v, _ in self.terms))
        w = reduce(add, (x * v if u is None else u + x * v for x, v, u in self.terms))
        self.a4, self.a6 = curve.c - 5 * v, -4 * curve.a * v - 7 * w

    def x(self, x: Any) -> Any:
        """Return the abscissa of the image."""
        total = x
        for xT, v, u in self.terms:
            total = total + (v if u is None else v + u / (x - xT)) / (x - xT)
        return total

    def codomain_at(self, origin: Any) -> list[Any]:
        """Return the three lowest coefficients of the codomain's cubic in `X - origin`."""
        X = Series.variable(origin, 3)
        return (((X + self.curve.a) * X + self.a4) * X + self.a6).coefficients


class MontgomeryModel:
    """
    Vélu's isogeny followed by `X -> (X - origin)/scale`. The result is a Montgomery curve with
    coefficient ``a`` provided that both ``conditions`` vanish.
    """

    def __init__(self, velu: Velu, origin: Any, scale: Any) -> None:
        self.velu, self.origin, self.scale = velu, origin, scale
        constant, linear, quadratic = velu.codomain_at(origin)
        self.a = quadratic / scale
        self.conditions = (constant, linear - scale**2)

    @classmethod
    def fixing(cls, velu: Velu, sign: int = 1) -> "MontgomeryModel":
        """Return the model in which 0 goes to 0, and 1 goes to ``sign``."""
        origin = velu.x(0)
        return cls(velu, origin, velu.x(1) - origin if sign == 1 else origin - velu.x(1))

    def x(self, x: Any) -> Any:
        """Return the abscissa of the image."""
        return (self.velu.x(x) - self.origin) / self.scale
