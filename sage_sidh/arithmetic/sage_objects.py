r"""
Between Sage's objects and the pairs of integers that the compiled formulas work on.

EXAMPLES::

    sage: from sage_sidh.arithmetic.sage_objects import SageField
    sage: F = SageField(431)
    sage: F.element((2, 3)), F.pair(F.element((2, 3))) == (2, 3)
    (3*i + 2, True)
"""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import gmpy2
import sage.all
from sage.all import GF, QQ, ZZ, EllipticCurve, proof
from sage.rings.finite_rings.finite_field_base import FiniteField
from sage.rings.finite_rings.integer_mod_ring import IntegerModRing_generic

from sage_sidh._support.arguments import wrong_type
from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.arithmetic.lifting import lift_pair
from sage_sidh.arithmetic.weierstrass import Point


def already_proved() -> Any:
    """Return a context in which Sage does not prove again that `p` is prime."""
    return proof.WithProof("arithmetic", False)


def is_gaussian(ring: Any) -> bool:
    r"""Return whether a ring is `\mathbb{F}_p(i)` for some `p`, with `i` as its generator."""
    return isinstance(ring, FiniteField) and ring.degree() == 2 and ring.gen() ** 2 == -1


class SageField:
    r"""Sage's `\mathbb{F}_p(i)` for a prime that has been proved."""

    integer = ZZ

    def __init__(self, p: int) -> None:
        self.p = p
        with already_proved():
            self.field = GF((ZZ(p), 2), "i", modulus=[1, 0, 1])
        self.i = self.field.gen()

    def element(self, z: Element) -> Any:
        """Return a pair as an element of the field."""
        return self.field(int(z[0])) + self.field(int(z[1])) * self.i

    def pair(self, z: Any, name: str = "an element") -> Element:
        """
        Return the parts of an element of this field, of a copy of it, or of its prime field, or of
        a rational number. An error calls it ``name``.
        """
        parent = sage.all.parent(z)
        if isinstance(z, Integral | gmpy2.mpz) and not isinstance(z, bool):
            z = self.field(int(z))
        elif (parent is QQ and z.denominator() % self.p) or self._is_prime_field(parent):
            z = self.field(z)
        elif not is_gaussian(parent) or parent.characteristic() != self.p:
            raise wrong_type(z, name, "in GF(p^2) with the modulus x^2 + 1")
        real, imaginary = z.polynomial().padded_list(2)
        return gmpy2.mpz(int(real)), gmpy2.mpz(int(imaginary))

    def _is_prime_field(self, parent: Any) -> bool:
        return isinstance(parent, IntegerModRing_generic) and parent.order() == self.p

    def weierstrass(self, coefficients: list[Any]) -> Any:
        """Return the curve with the given `a`-invariants."""
        with already_proved():
            return EllipticCurve(self.field, coefficients)

    def curve(self, a: Any) -> Any:
        """Return the Montgomery curve with coefficient ``a``."""
        return self.weierstrass([0, a, 0, 1, 0])

    def pairing_invariants(self, ell: int) -> tuple[Element, ...]:
        r"""Return the `a`-invariants of the curve of the Miller lines of order `\ell^e`."""
        invariants = (0, 0, 0, -11, 14) if ell == 2 else (0, 0, 0, 1, 0)
        return tuple((a % self.p, 0) for a in invariants)

    def pairing_curve(self, ell: int) -> Any:
        r"""Return the curve of the Miller lines of order `\ell^e`."""
        return self.weierstrass(list(map(self.element, self.pairing_invariants(ell))))

    def point(self, curve: Any, point: Point) -> Any:
        """Return a pair of coordinates as a point of ``curve``."""
        with already_proved():
            return curve(*map(self.element, point))

    def lift_triple(
        self, arithmetic: Field, a: Element, triple: Sequence[Element]
    ) -> tuple[Any, Any]:
        """Return `P`, with an even ordinate, and `Q`, from the abscissas of `P`, `Q`, `P - Q`."""
        curve = self.curve(self.element(a))
        P, Q = lift_pair(arithmetic, a, [(x, ONE) for x in triple], even=True)
        return self.point(curve, P), self.point(curve, Q)
