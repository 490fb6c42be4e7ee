r"""
The affine group law on the fixed curves, by compiled formulas.

Each sum costs an inversion, so this serves for tables that are computed once, where the slopes of
the lines are wanted too.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.arithmetic.weierstrass import AffineCurve
    sage: from sage_sidh.examples import T
    sage: E0 = AffineCurve(Field(431), a2=0, a4=1, real=True)
    sage: point = int(T.x()), int(T.y())
    sage: T.curve()(*map(int, E0.multiply(point, 25))) == 25 * T
    True
    sage: E0.multiply(point, T.order()) is None
    True
"""

from typing import TypeAlias, TypeVar

from sage_sidh.arithmetic.field import ZERO, Element, Field
from sage_sidh.formulas.affine import chord, tangent

#: Two coordinates. Where the point at infinity can occur it is ``None``.
Point: TypeAlias = tuple[Element, Element]

#: A point, or one over the prime field, whose coordinates are plain integers.
AffinePoint = TypeVar("AffinePoint", Point, tuple[int, int])


class AffineCurve:
    r"""A curve `y^2 = x^3 + a_2 x^2 + a_4 x + a_6`, over `\mathbb{F}_p` if ``real``."""

    def __init__(self, field: Field, a2: int, a4: int, real: bool = False) -> None:
        #: Each returns the resulting point, then the slope and intercept of the line.
        self.tangent = field.compile(tangent, real=real, a2=a2, a4=a4)
        self.chord = field.compile(chord, real=real, a2=a2)
        self._zero = 0 if real else ZERO

    def add(self, P: AffinePoint | None, Q: AffinePoint | None) -> AffinePoint | None:
        """Return `P + Q`."""
        if P is None:
            return Q
        if Q is None:
            return P
        (xP, yP), (xQ, yQ) = P, Q
        if xP != xQ:
            return self.chord(xP, yP, xQ, yQ)[:2]
        if yP != yQ or yP == self._zero:
            return None
        return self.tangent(xP, yP)[:2]

    def multiply(self, P: AffinePoint | None, n: int) -> AffinePoint | None:
        """Return `[n]P` for a positive `n`."""
        total = P
        for bit in bin(n)[3:]:
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, P)
        return total
