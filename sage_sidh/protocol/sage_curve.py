r"""
A Sage curve, seen as the integers that the compiled formulas work on.

EXAMPLES::

    sage: from sage_sidh.examples import E, P
    sage: from sage_sidh.protocol.sage_curve import SageCurve
    sage: curve = SageCurve(E)
    sage: X, Z = curve.line.multiply(curve.abscissa(P), 100)
    sage: curve.element(X) / curve.element(Z) == (100 * P).x()
    True
"""

from functools import lru_cache
from typing import Any

import sage.all
from sage.schemes.elliptic_curves.ell_generic import EllipticCurve_generic
from sage.schemes.elliptic_curves.ell_point import EllipticCurvePoint

from sage_sidh._support.arguments import as_instance
from sage_sidh._support.errors import InputError
from sage_sidh._support.threads import require_main_thread
from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.arithmetic.kummer import INFINITY, KummerLine, XPoint
from sage_sidh.arithmetic.sage_objects import SageField, already_proved, is_gaussian
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.torsion.prime_power import Torsion

# Users make many curves over few fields, and each of these objects holds much finished work.
_field = lru_cache(maxsize=8)(Field)
_sage_field = lru_cache(maxsize=8)(SageField)
_parameters = lru_cache(maxsize=8)(Parameters)


def as_point(value: object, name: str) -> Any:
    """Return a point of one of Sage's elliptic curves."""
    return as_instance(value, name, EllipticCurvePoint, "a point of an elliptic curve")


class SageCurve:
    r"""Sage's ``curve``, which must be `y^2 = x^3 + ax^2 + x` over `\mathbb{F}_p(i)`."""

    def __init__(self, curve: Any) -> None:
        require_main_thread()
        self.curve: Any = as_instance(curve, "curve", EllipticCurve_generic, "an elliptic curve")
        a1, a, a3, a4, a6 = curve.a_invariants()
        if (a1, a3, a4, a6) != (0, 0, 1, 0) or not is_gaussian(curve.base_ring()):
            raise InputError(
                "the curve must be y^2 = x^3 + a*x^2 + x over GF(p^2) with the modulus x^2 + 1"
            )
        self._p = int(curve.base_ring().characteristic())
        self.field = _field(self._p)
        self.sage = _sage_field(self._p)
        self.a = self.sage.pair(a)
        self.line = KummerLine.from_coefficient(self.field, self.a)

    @property
    def parameters(self) -> Parameters:
        """The parameters of the curve's prime."""
        return _parameters(self._p)

    @classmethod
    def of(cls, *points: Any) -> "SageCurve":
        """Return the curve that all ``points`` lie on."""
        if any(P.curve() != points[0].curve() for P in points):
            raise InputError("the arguments must be points of one elliptic curve")
        return cls(points[0].curve())

    def sibling(self, a: Element) -> "SageCurve":
        """Return the curve with another coefficient over the same field."""
        with already_proved():
            return SageCurve(sage.all.EllipticCurve([0, self.element(a), 0, 1, 0]))

    def element(self, z: Element) -> Any:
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
