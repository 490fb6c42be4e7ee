"""A Sage curve, seen as the integers that the compiled formulas work on."""

from functools import lru_cache
from typing import Any

import sage.all
from sage.schemes.elliptic_curves.ell_point import EllipticCurvePoint

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE
from sage_sidh.arithmetic.kummer import INFINITY, KummerLine, XPoint
from sage_sidh.arithmetic.sage_objects import SageField, already_proved
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.torsion.prime_power import Torsion


@lru_cache(maxsize=8)
def _context(p: int) -> tuple[Parameters, SageField]:
    return Parameters(p), SageField(p)


class SageCurve:
    r"""A curve `y^2 = x^3 + ax^2 + x` over `\mathbb{F}_p(i)`, with the parameters of its prime."""

    def __init__(self, curve: Any) -> None:
        a1, a, a3, a4, a6 = curve.a_invariants()
        base = curve.base_ring()
        if (a1, a3, a4, a6) != (0, 0, 1, 0) or not base.is_finite() or base.degree() != 2:
            raise InputError("the curve must be y^2 = x^3 + a*x^2 + x over GF(p^2)")
        self.curve = curve
        self.parameters, self.sage = _context(int(base.characteristic()))
        self.field = self.parameters.arithmetic
        self.a = self.sage.pair(a)
        self.line = KummerLine.from_coefficient(self.field, self.a)

    @classmethod
    def of(cls, *points: Any) -> "SageCurve":
        """Return the curve that all ``points`` lie on."""
        if not all(
            isinstance(P, EllipticCurvePoint) and P.curve() == points[0].curve() for P in points
        ):
            raise InputError("the arguments must be points of one elliptic curve")
        return cls(points[0].curve())

    def sibling(self, a: Any) -> "SageCurve":
        """Return the curve with another coefficient over the same field."""
        with already_proved():
            return SageCurve(sage.all.EllipticCurve([0, self.element(a), 0, 1, 0]))

    def element(self, z: Any) -> Any:
        """Return a pair as an element of the curve's own field."""
        return self.curve.base_ring()(list(map(int, z)))

    def abscissa(self, P: Any) -> XPoint:
        """Return `(X : Z)`."""
        return (self.sage.pair(P.x()), ONE) if P else INFINITY

    def affine(self, P: Any) -> Point:
        """Return the coordinates of a finite point."""
        return self.sage.pair(P.x()), self.sage.pair(P.y())

    def point(self, point: Point) -> Any:
        """Return Sage's point with the given coordinates."""
        with already_proved():
            return self.curve(*map(self.element, point))

    def torsion_of(self, *points: Any) -> Torsion:
        """Return the torsion that holds all ``points``."""
        for torsion in self.parameters.torsions.values():
            if all(self.line.is_killed(self.abscissa(P), torsion.order) for P in points):
                return torsion
        raise InputError(
            "the order of the points must be a power of one small prime dividing p + 1"
        )
