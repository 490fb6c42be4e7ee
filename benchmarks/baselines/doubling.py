"""Baseline: a doubling formula, typed in again and checked against Sage's group law."""

import sys

from sage.all import QQ, EllipticCurve, PolynomialRing

a = PolynomialRing(QQ, "a").fraction_field().gen()
wanted = EllipticCurve([0, a, 0, 1, 0]).multiplication_by_m(2, x_only=True)
X, Z = wanted.parent().gen(), 1
plus, minus = (X + Z) ** 2, (X - Z) ** 2
sys.exit(plus * minus / ((plus - minus) * (minus + (a + 2) / 4 * (plus - minus))) != wanted)
