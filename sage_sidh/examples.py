r"""
A toy curve for trying things out, used by the examples throughout the package.

``E`` is `y^2 = x^3 + 6x^2 + x` over ``F`` `= \mathbb{F}_p(i)` with `p = 2^4 \cdot 3^3 - 1 = 431`.
``P`` and ``Q`` generate all its points, and `[216]Q = (0, 0)`. ``T`` and ``U`` lie on
`y^2 = x^3 + x`, and ``T`` is defined over `\mathbb{F}_p`.

EXAMPLES::

    sage: from sage_sidh.examples import E, P, Q
    sage: P.order(), Q.order(), P.weil_pairing(Q, 432).multiplicative_order()
    (432, 432, 432)
    sage: 216 * Q
    (0 : 0 : 1)
"""

from sage.all import GF, EllipticCurve

F = GF(431**2, "i", modulus=[1, 0, 1])
i = F.gen()
E = EllipticCurve(F, [0, 6, 0, 1, 0])
P = E(6 + i, 145 + 283 * i)
Q = E(32 + i, 167 + 111 * i)

E0 = EllipticCurve(F, [1, 0])
T = E0(2, 21)
U = E0(8 + i, 87 + 120 * i)
