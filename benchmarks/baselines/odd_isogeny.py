"""Baseline: Costello and Hisil's Theorem 1 in one prime degree. Usage: odd_isogeny.py DEGREE."""

import sys

from sage.all import QQ, EllipticCurve, PolynomialRing, prod

degree = int(sys.argv[1])
a = PolynomialRing(QQ, "a").fraction_field().gen()
E = EllipticCurve([0, a, 0, 1, 0])
division = E.division_polynomial(degree)
t = division.parent().quotient(division).gen()
maps = (E.multiplication_by_m(k, x_only=True) for k in range(2, degree // 2 + 1))
kernel = [t, *(m.numerator()(t) / m.denominator()(t) for m in maps)]

x = PolynomialRing(t.parent(), "x").gen()
top, bottom = prod(k * x - 1 for k in kernel), prod(x - k for k in kernel)
twist = prod(kernel) ** 2
image = (a + 6 * sum(1 / k - k for k in kernel)) * twist
# The map is x*(top/bottom)^2. This is its derivative, times bottom^3/top.
derivative = top * bottom + 2 * x * (top.derivative() * bottom - top * bottom.derivative())
left = twist * (x**2 + a * x + 1) * derivative**2
sys.exit(left != (x * top**2) ** 2 + image * x * (top * bottom) ** 2 + bottom**4)
