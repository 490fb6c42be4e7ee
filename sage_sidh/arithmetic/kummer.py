r"""
Scalar multiplication on the `x`-line of a Montgomery curve, by compiled formulas.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import Field, ONE
    sage: from sage_sidh.arithmetic.kummer import KummerLine
    sage: F = Field(431); line = KummerLine.from_coefficient(F, F.element(6))
    sage: line.has_order((F.element(6, 1), ONE), 3, 3), line.is_killed((F.element(6, 1), ONE), 432)
    (False, True)
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import gmpy2

from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.formulas import montgomery, multiples
from sage_sidh.formulas.odd import kernel_points

#: The projective abscissa `(X : Z)`.
XPoint: TypeAlias = tuple[Element, Element]

INFINITY: XPoint = (ONE, ZERO)


def multiplication_formula(ell: int) -> tuple[Callable[..., Any], dict[str, Any]]:
    """Return the cheapest formula that multiplies by a prime, and the options to trace it with."""
    dedicated: dict[int, Callable[..., Any]] = {
        2: montgomery.xdbl_minus,
        3: multiples.xtpl,
        5: multiples.xmul5,
        7: multiples.xmul7,
    }
    return (dedicated[ell], {}) if ell in dedicated else (multiples.xmul, {"n": ell})


class KummerLine:
    r"""The `x`-line of the curve with `(a - 2 : 4) = (A_{24} : C_{24})`. Nothing is normalised."""

    def __init__(self, field: Field, A24: Element, C24: Element) -> None:
        self.field = field
        self.A24 = A24
        self.C24 = C24
        self.K1 = field.add(A24, C24)

    @classmethod
    def from_coefficient(cls, field: Field, a: Element) -> "KummerLine":
        """Return the line of `y^2 = x^3 + ax^2 + x`."""
        return cls(field, field.sub(a, field.element(2)), field.element(4))

    def coefficient(self) -> Element:
        """Return `a`."""
        field = self.field
        half = field.div(field.add(self.A24, self.K1), self.C24)
        return field.add(half, half)

    def times_power(self, point: XPoint, ell: int, exponent: int) -> XPoint:
        r"""Return `[\ell^e]P` for a small prime `\ell`."""
        formula, options = multiplication_formula(ell)
        step = self.field.compile(formula, **options)
        if ell == 3:
            constants: tuple[Element, ...] = (self.A24, self.K1)
        else:
            constants = (self.A24, self.C24, self.K1) if ell in (5, 7) else (self.A24, self.C24)
        for _ in range(exponent):
            # A ladder cannot start from O or (0, 0), which are their own odd multiples.
            if options and ZERO in point:
                break
            point = step(*point, *constants)
        return point

    def multiply(self, point: XPoint, n: int) -> XPoint:
        r"""Return `[n]P` for `n \ge 0`."""
        if n == 0:
            return INFINITY
        for ell in (2, 3):
            n, exponent = gmpy2.remove(n, ell)
            point = self.times_power(point, ell, exponent)
        if n == 1 or ZERO in point:
            return point
        step, a24 = self.field.compile(montgomery.xdbladd), self.field.div(self.K1, self.C24)
        (X0, Z0), (X1, Z1) = INFINITY, point
        for bit in bin(n)[2:]:
            if bit == "1":
                X1, Z1, X0, Z0 = step(X1, Z1, X0, Z0, *point, a24)
            else:
                X0, Z0, X1, Z1 = step(X0, Z0, X1, Z1, *point, a24)
        return X0, Z0

    def ladder3(self, P: XPoint, Q: XPoint, difference: XPoint, n: int) -> XPoint:
        """Return `P + [n]Q` for independent points ([PDJ2020]_, Algorithm B.2)."""
        step, a24 = self.field.compile(montgomery.xdbladd), self.field.div(self.K1, self.C24)
        (XP, ZP), (XQ, ZQ), (XD, ZD) = P, Q, difference
        for bit in reversed(bin(n)[2:]):
            if bit == "1":
                XQ, ZQ, XP, ZP = step(XQ, ZQ, XP, ZP, XD, ZD, a24)
            else:
                XQ, ZQ, XD, ZD = step(XQ, ZQ, XD, ZD, XP, ZP, a24)
        return XP, ZP

    def is_killed(self, point: XPoint, n: int) -> bool:
        """Return whether `[n]P = O`."""
        X, Z = self.multiply(point, n)
        return Z == ZERO and X != ZERO

    def has_order(self, point: XPoint, ell: int, exponent: int) -> bool:
        r"""Return whether the order is exactly `\ell^e`."""
        below = self.multiply(point, ell ** (exponent - 1))
        return below[1] != ZERO and self.is_killed(below, ell)

    def equal(self, P: XPoint, Q: XPoint) -> bool:
        """Return whether the abscissas are equal. `(0 : 0)` equals nothing."""
        mul = self.field.mul
        return (ZERO, ZERO) not in (P, Q) and mul(P[0], Q[1]) == mul(P[1], Q[0])

    def spans(self, P: XPoint, Q: XPoint, ell: int) -> bool:
        r"""Return whether `Q` is a non-zero multiple of `P`, which has prime order `\ell`."""
        multiples = self.field.compile(kernel_points, d=ell // 2)(*P, self.A24, self.C24)
        return any(self.equal(R, Q) for R in zip(multiples[::2], multiples[1::2]))
