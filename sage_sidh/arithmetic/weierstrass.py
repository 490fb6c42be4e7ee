r"""
The affine group law on the fixed curves, by compiled formulas.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.arithmetic.weierstrass import AffineCurve
    sage: E0 = AffineCurve(Field(431), 0, 1, real=True)
    sage: E0.multiply((2r, 21r), 54), E0.multiply((2r, 21r), 108)
    ((mpz(0), mpz(0)), None)
"""

from typing import Any, TypeAlias

from sage_sidh.arithmetic.field import ZERO, Field
from sage_sidh.formulas.affine import chord, tangent

#: Two coordinates. Where the point at infinity can occur it is ``None``.
Point: TypeAlias = tuple[Any, Any]


class AffineCurve:
    r"""A curve `y^2 = x^3 + a_2 x^2 + a_4 x + a_6`, over `\mathbb{F}_p` if ``real``."""

    def __init__(self, field: Field, a2: int, a4: int, real: bool = False) -> None:
        #: Each returns the resulting point, then the slope and intercept of the line.
        self.tangent = field.compile(tangent, real=real, a2=a2, a4=a4)
        self.chord = field.compile(chord, real=real, a2=a2)
        self._zero = 0 if real else ZERO

    def add(self, P: Point | None, Q: Point | None) -> Point | None:
        """Return `P + Q`."""
        if P is None or Q is None:
            return P or Q
        if P[0] != Q[0]:
            return self.chord(*P, *Q)[:2]
        return self.tangent(*P)[:2] if P[1] == Q[1] != self._zero else None

    def multiply(self, P: Point, n: int) -> Point | None:
        """Return `[n]P` for a positive `n`."""
        total: Point | None = P
        for bit in bin(n)[3:]:
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, P)
        return total
