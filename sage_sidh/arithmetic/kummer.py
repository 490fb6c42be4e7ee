r"""
Scalar multiplication on the `x`-line of a Montgomery curve, by compiled formulas.

The `x`-line, or Kummer line, is the curve with `P` and `-P` identified. A point of it is a ratio
`(X : Z)`, and `(1 : 0)` is the point at infinity `O`. Two points cannot be added there, unless
their difference is known too, but that is enough for multiplying by an integer. No inversion is
needed, and the same formulas serve the quadratic twist.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import ONE, Field
    sage: from sage_sidh.arithmetic.kummer import KummerLine
    sage: from sage_sidh.arithmetic.sage_objects import SageField
    sage: from sage_sidh.examples import P, Q
    sage: field, convert = Field(431), SageField(431)
    sage: line = KummerLine.from_coefficient(field, field.element(6))
    sage: x = lambda R: (convert.pair(R.x()), ONE)
    sage: line.equal(line.multiply(x(P), 100), x(100 * P))
    True
    sage: line.equal(line.ladder3(x(P), x(Q), x(P - Q), 100), x(P + 100 * Q))
    True
    sage: line.has_order(x(16 * P), 3, 3), line.has_order(x(48 * P), 3, 3)
    (True, False)
"""

from functools import partial
from typing import Any, TypeAlias

import gmpy2

from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field, Formula
from sage_sidh.formulas import montgomery, multiples
from sage_sidh.formulas.odd import kernel_points

#: The projective abscissa `(X : Z)`.
XPoint: TypeAlias = tuple[Element, Element]

INFINITY: XPoint = (ONE, ZERO)

#: The primes that have a formula of their own. The others take a ladder.
_DEDICATED: dict[int, Formula] = {
    2: montgomery.xdbl_minus,
    3: multiples.xtpl,
    5: multiples.xmul5,
    7: multiples.xmul7,
}


def multiplication_formula(ell: int) -> tuple[Formula, dict[str, Any]]:
    """Return the cheapest formula that multiplies by a prime, and the options to trace it with."""
    if ell in _DEDICATED:
        return _DEDICATED[ell], {}
    return multiples.xmul, {"n": ell}


def _step_on_a_small_curve(
    XP: Any, ZP: Any, XQ: Any, ZQ: Any, XD: Any, ZD: Any, K1: Any, C24: Any
) -> tuple[Any, ...]:
    """Return what ``xdbladd`` does. If ``K1`` and ``C24`` are small, it saves a long product."""
    return *montgomery.xdbl(XP, ZP, K1, C24), *montgomery.xadd(XP, ZP, XQ, ZQ, XD, ZD)


class KummerLine:
    r"""
    The `x`-line of `y^2 = x^3 + ax^2 + x`, where `a = A/C`. The curve is held as ``A24``
    `= A - 2C`, ``C24`` `= 4C` and ``K1`` `= A + 2C`, the names that [CH2017]_ uses.

    On a ``real`` line, the curve and all coordinates are plain integers modulo `p`. That is about
    three times as fast, but serves only the methods that multiply a point or test its order.
    """

    def __init__(self, field: Field, A24: Any, C24: Any, real: bool = False) -> None:
        self.field = field
        self.A24 = A24
        self.C24 = C24
        self._is_real = real
        self._compile = partial(field.compile, real=True) if real else field.compile
        self._infinity: Any = (1, 0) if real else INFINITY
        self._zero = self._infinity[1]
        self.K1: Element = self._compile(montgomery.a24plus_from_minus)(A24, C24)

    @classmethod
    def from_coefficient(cls, field: Field, a: Element) -> "KummerLine":
        """Return the line of `y^2 = x^3 + ax^2 + x`."""
        A24, C24 = field.compile(montgomery.a24_from_a)(a, ONE)
        return cls(field, A24, C24)

    def coefficient(self) -> Element:
        """Return `a`."""
        return self.field.compile(montgomery.a_from_a24)(self.A24, self.C24)

    def _constants(self, ell: int) -> tuple[Element, ...]:
        """Return the curve in the form that :func:`multiplication_formula` takes for a prime."""
        if ell == 3:
            return self.A24, self.K1
        if ell in (5, 7):
            return self.A24, self.C24, self.K1
        return self.A24, self.C24

    def times_power(self, point: XPoint, ell: int, exponent: int) -> XPoint:
        r"""Return `[\ell^e]P` for a small prime `\ell`."""
        formula, options = multiplication_formula(ell)
        step, constants = self._compile(formula, **options), self._constants(ell)
        is_ladder = ell not in _DEDICATED
        for _ in range(exponent):
            # A ladder cannot start from O or (0, 0), which are their own odd multiples.
            if is_ladder and self._zero in point:
                break
            point = step(*(point + constants))
        return point

    def multiply(self, point: XPoint, n: int) -> XPoint:
        r"""Return `[n]P` for `n \ge 0`: by doublings and triplings, and a ladder for the rest."""
        if n == 0:
            return self._infinity
        for ell in (2, 3):
            n, exponent = gmpy2.remove(n, ell)
            point = self.times_power(point, ell, exponent)
        if n == 1 or self._zero in point:
            return point
        return self.ladder(point, n)[0]

    def ladder(self, point: XPoint, n: int) -> tuple[XPoint, XPoint]:
        """Return `[n]P` and `[n + 1]P`, for a point other than `O` and `(0, 0)`."""
        curve: tuple[Any, ...]
        if self._is_real:
            step, curve = self._compile(_step_on_a_small_curve), (self.K1, self.C24)
        else:
            step, curve = self._compile(montgomery.xdbladd), (self.field.div(self.K1, self.C24),)
        # These are [m]P and [m + 1]P, where m is the bits of n that have been read.
        (X0, Z0), (X1, Z1) = self._infinity, point
        for bit in bin(n)[2:]:
            if bit == "1":
                X1, Z1, X0, Z0 = step(X1, Z1, X0, Z0, *point, *curve)
            else:
                X0, Z0, X1, Z1 = step(X0, Z0, X1, Z1, *point, *curve)
        return (X0, Z0), (X1, Z1)

    def ladder3(self, P: XPoint, Q: XPoint, difference: XPoint, n: int) -> XPoint:
        """Return `P + [n]Q` for independent points ([PDJ2020]_, Algorithm B.2)."""
        step, a24 = self.field.compile(montgomery.xdbladd), self.field.div(self.K1, self.C24)
        # Q is doubled at each bit, and added to whichever of P and the difference keeps D = P - Q.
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
        return self._zero == Z and self._zero != X

    def has_order(self, point: XPoint, ell: int, exponent: int) -> bool:
        r"""Return whether the order is exactly `\ell^e`."""
        below = self.multiply(point, ell ** (exponent - 1))
        return below[1] != self._zero and self.is_killed(below, ell)

    def equal(self, P: XPoint, Q: XPoint) -> bool:
        """Return whether the abscissas are equal. `(0 : 0)` equals nothing."""
        mul = self.field.mul
        return (ZERO, ZERO) not in (P, Q) and mul(P[0], Q[1]) == mul(P[1], Q[0])

    def spans(self, P: XPoint, Q: XPoint, ell: int) -> bool:
        r"""Return whether `Q` is a non-zero multiple of `P`, which has prime order `\ell`."""
        flat = self.field.compile(kernel_points, d=ell // 2)(*P, self.A24, self.C24)
        return any(self.equal(R, Q) for R in zip(flat[::2], flat[1::2]))
