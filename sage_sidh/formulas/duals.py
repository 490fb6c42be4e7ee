r"""
Duals of the isogenies of :mod:`~sage_sidh.formulas.isogenies` ([NR2019]_, §3).

Each is given by the kernel generator `(X_K : Z_K)` of the isogeny that it undoes. The dual of an
odd-degree isogeny is :func:`~sage_sidh.formulas.odd.odd_point` for the image of the rest of the
torsion (Proposition 5).

An isogeny of degree `n` followed by its dual is multiplication by `n`, and that is how each formula
here is proved. In degrees 2 and 4 the kernel of the dual lies above `(0, 0)`, where the formulas
for the isogeny itself do not apply, so these duals have formulas of their own.

EXAMPLES:

On the curve where `(x_K, 0)` has order 2, the two maps compose to Montgomery's doubling::

    sage: from sage_sidh.formulas.duals import dual2_point
    sage: from sage_sidh.formulas.isogenies import iso2_point
    sage: x, xK = polygens(QQ, "x, xK"); a = -xK - 1/xK
    sage: X, Z = dual2_point(*iso2_point(x, 1, xK, 1), xK, 1)
    sage: X / Z == (x^2 - 1)^2 / (4 * x * (x^2 + a*x + 1))
    True
"""

from sage_sidh.formulas.field import Fp2, Pair
from sage_sidh.formulas.odd import odd_point


def dual2_point(X: Fp2, Z: Fp2, XK: Fp2, ZK: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under the dual of a 2-isogeny ([NR2019]_, §3.3).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.duals import dual2_point
        sage: from sage_sidh.formulas.isogenies import iso2_point
        sage: xK = (216 * P).x()
        sage: X, Z = dual2_point(*iso2_point(Q.x(), 1, xK, 1), xK, 1)
        sage: X / Z == (2 * Q).x()
        True
    """
    T0 = (X + Z) ** 2
    T1 = (X - Z) ** 2
    return ZK * T0, XK * (T0 - T1)


def dual2_ordinate(x: Fp2, y: Fp2, xK: Fp2) -> Fp2:
    r"""
    Return the ordinate of the dual of the 2-isogeny `(f(x), yf'(x))` at `(x, y)`
    ([NR2019]_, Proposition 7).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.duals import dual2_ordinate
        sage: xK = (216 * P).x(); x = polygen(xK.parent()); f = x * (x * xK - 1) / (x - xK)
        sage: dual2_ordinate(f(Q.x()), Q.y() * f.derivative()(Q.x()), xK) == (2 * Q).y()
        True
    """
    square = x**2
    return y * (square - 1) / (8 * (xK * square))


def dual3_point(X: Fp2, Z: Fp2, ratio: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under the dual of the 3-isogeny with the given
    :func:`~sage_sidh.formulas.isogenies.iso3_ratio`. This is [NR2019]_, Proposition 5, where the
    rest of the 3-torsion has the image `x = -1/(3x_K)`.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.duals import dual3_point
        sage: from sage_sidh.formulas.isogenies import iso3_point, iso3_ratio
        sage: ratio = iso3_ratio((144 * P).x(), 1)
        sage: X, Z = dual3_point(*iso3_point(Q.x(), 1, ratio), ratio)
        sage: X / Z == (3 * Q).x()
        True
    """
    return odd_point(X, Z, ratio + 2, -1 - (ratio + ratio))


def dual4_constants(XK: Fp2, ZK: Fp2) -> tuple[Fp2, Fp2, Fp2]:
    r"""
    Return the constants `K_0, K_1, K_2` of :func:`dual4_point` ([NR2019]_, §3.2).

    EXAMPLES:

    They give the isomorphism that ends the dual. It sends 1 to `x(K)` and 0 to `x([2]K)`::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.duals import dual4_constants
        sage: K = 108 * P
        sage: K0, K1, K2 = dual4_constants(K.x(), 1)
        sage: (K0 + K1) / K2 == K.x(), K1 / K2 == (2 * K).x()
        (True, True)
    """
    return dual4_constants_cached(XK**2, ZK**2, XK + ZK)


def dual4_constants_cached(XK2: Fp2, ZK2: Fp2, total: Fp2) -> tuple[Fp2, Fp2, Fp2]:
    r"""
    Return the same constants from `X_K^2`, `Z_K^2` and `X_K + Z_K`, which the forward isogeny
    has computed ([NR2019]_, §3.2).

    EXAMPLES:

    The last constant is a product, found with a squaring::

        sage: from sage_sidh.formulas.duals import dual4_constants_cached
        sage: X, Z = polygens(ZZ, "X, Z")
        sage: dual4_constants_cached(X^2, Z^2, X + Z)
        (X^2 - Z^2, X^2 + Z^2, 2*X*Z)
    """
    K1 = XK2 + ZK2
    return XK2 - ZK2, K1, total**2 - K1


def dual4_point(X: Fp2, Z: Fp2, A24plus: Fp2, C24: Fp2, K0: Fp2, K1: Fp2, K2: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under the dual of a 4-isogeny with codomain
    `(a' + 2 : 4)` ([NR2019]_, §3.2).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.duals import dual4_constants, dual4_point
        sage: from sage_sidh.formulas.isogenies import iso4_curve, iso4_point
        sage: xK = (108 * P).x()
        sage: A24, C24, *constants = iso4_curve(xK, 1)
        sage: image = iso4_point(Q.x(), 1, *constants)
        sage: X, Z = dual4_point(*image, A24 + C24, C24, *dual4_constants(xK, 1))
        sage: X / Z == (4 * Q).x()
        True
    """
    T0 = (X + Z) ** 2
    T1 = (X - Z) ** 2
    T3 = (T0 - T1) * (C24 - A24plus)
    top = (C24 * T0 - T3) * T0
    bottom = T3 * T1
    return K0 * top + K1 * bottom, K2 * bottom


def dual4_ordinate(x: Fp2, y: Fp2, xK: Fp2) -> Fp2:
    r"""
    Return the ordinate of the dual of the 4-isogeny `(f(x), yf'(x))` at `(x, y)`
    ([NR2019]_, Proposition 6).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.duals import dual4_ordinate
        sage: from sage_sidh.formulas.isogenies import iso4_curve, iso4_point
        sage: xK = (108 * P).x()
        sage: X, Z = iso4_point(polygen(xK.parent()), 1, *iso4_curve(xK, 1)[2:]); f = X / Z
        sage: dual4_ordinate(f(Q.x()), Q.y() * f.derivative()(Q.x()), xK) == (4 * Q).y()
        True
    """
    square = xK**2
    w = (x - 1) ** 2 / x
    return y * (1 - 1 / x**2) * ((4 * square / w) ** 2 - 1) / (32 * (xK * (square + 1)))
