r"""
Isogenies of degree 2, 3 and 4, given by the abscissa `(X_K : Z_K)` of a kernel generator.

An even-degree codomain has two Montgomery models, `\pm a'`. These formulas give the ones that
SIKE's keys use: `a' = 2 - 4x_K^2` in degree 2 and `a' = 4x_K^4 - 2` in degree 4. The kernel must
not contain `(0, 0)`, except in :func:`iso4_origin`.
"""

from sage_sidh.formulas.field import Fp2, Pair, times_i
from sage_sidh.formulas.odd import crisscross, odd_point


def iso2_curve(XK: Fp2, ZK: Fp2) -> Pair:
    r"""
    Return the codomain `(a' + 2 : 4)` of a 2-isogeny ([NR2019]_, Proposition 7).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.isogenies import iso2_curve
        sage: A24plus, C24 = iso2_curve((216 * P).x(), 1)
        sage: codomain = EllipticCurve([0, 4 * A24plus / C24 - 2, 0, 1, 0])
        sage: codomain.is_isomorphic(E.isogeny_codomain(216 * P))
        True
    """
    C24 = ZK**2
    return C24 - XK**2, C24


def iso2_point(X: Fp2, Z: Fp2, XK: Fp2, ZK: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under a 2-isogeny ([NR2019]_, Proposition 7).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.isogenies import iso2_point
        sage: K = 216 * P
        sage: (X1, Z1), (X2, Z2) = (iso2_point(R.x(), 1, K.x(), 1) for R in (Q, Q + K))
        sage: X1 / Z1 == X2 / Z2
        True
    """
    top, bottom = crisscross(XK + ZK, XK - ZK, X + Z, X - Z)
    return X * top, Z * bottom


def iso3_curve(XK: Fp2, ZK: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return the codomain `(a' - 2 : 4)` of a 3-isogeny, then `X_K - Z_K` and `X_K + Z_K`
    ([CH2017]_, Appendix A). Points go through :func:`iso3_image`.

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.isogenies import iso3_curve
        sage: A24, C24, _, _ = iso3_curve((144 * P).x(), 1)
        sage: image = EllipticCurve([0, 4 * A24 / C24 + 2, 0, 1, 0])
        sage: image.is_isomorphic(E.isogeny_codomain(144 * P))
        True
    """
    K1 = XK - ZK
    R1 = K1**2
    K2 = XK + ZK
    R2 = K2**2
    R3 = R2 + R1
    R4 = K1 + K2
    R4 = R4**2
    R4 = R4 - R3
    R3 = R4 + R2
    R4 = R4 + R1
    R5 = R1 + R4
    R5 = 2 * R5
    R5 = R5 + R2
    A24 = R5 * R3
    R5 = R2 + R3
    R5 = 2 * R5
    R5 = R5 + R1
    R5 = R5 * R4
    C24 = R5 - A24
    return A24, C24, K1, K2


def iso3_curve_plus(XK: Fp2, ZK: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return the codomain `(a' - 2 : a' + 2)` of a 3-isogeny, as
    :func:`~sage_sidh.formulas.multiples.xtpl` takes it, then the two constants of
    :func:`iso3_image` ([CH2017]_, Appendix A, with fewer additions).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.isogenies import iso3_curve_plus
        sage: A24minus, A24plus, _, _ = iso3_curve_plus((144 * P).x(), 1)
        sage: a = 2 * (A24plus + A24minus) / (A24plus - A24minus)
        sage: EllipticCurve([0, a, 0, 1, 0]).is_isomorphic(E.isogeny_codomain(144 * P))
        True
    """
    plus = XK + ZK
    minus = XK - ZK
    plus2 = plus**2
    minus2 = minus**2
    twice2 = (2 * XK) ** 2
    # These are (XK + ZK)(3XK - ZK) times (3XK - ZK)^2, and the same with -ZK for ZK.
    A24minus = (twice2 - minus2) * (2 * (twice2 + minus2) - plus2)
    A24plus = (twice2 - plus2) * (2 * (twice2 + plus2) - minus2)
    return A24minus, A24plus, minus, plus


def iso3_image(X: Fp2, Z: Fp2, K1: Fp2, K2: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under a 3-isogeny, given `X_K - Z_K` and `X_K + Z_K`
    ([CH2017]_, Appendix A).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.isogenies import iso3_curve, iso3_image
        sage: K = 144 * P
        sage: constants = iso3_curve(K.x(), 1)[2:]
        sage: (X1, Z1), (X2, Z2) = (iso3_image(R.x(), 1, *constants) for R in (Q, Q + K))
        sage: X1 / Z1 == X2 / Z2
        True
    """
    return odd_point(X, Z, K2, K1)


def iso3_ratio(XK: Fp2, ZK: Fp2) -> Fp2:
    r"""
    Return `(X_K + Z_K)/(X_K - Z_K)`, which is all that [CH2017]_, Algorithm 3, needs of a kernel
    of order 3.

    EXAMPLES:

    It does not depend on the scale of `(X_K : Z_K)`, and it gives the map of Theorem 1::

        sage: from sage_sidh.formulas.isogenies import iso3_point, iso3_ratio
        sage: x, xK, ZK = polygens(QQ, "x, xK, ZK")
        sage: X, Z = iso3_point(x, 1, iso3_ratio(xK * ZK, ZK))
        sage: X / Z == x * ((x*xK - 1) / (x - xK))^2
        True
    """
    return (XK + ZK) / (XK - ZK)


def iso3_point(X: Fp2, Z: Fp2, ratio: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under a 3-isogeny, given its :func:`iso3_ratio`. This is
    [CH2017]_, Algorithm 3, with one constant scaled to 1, which saves a product.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.isogenies import iso3_point, iso3_ratio
        sage: K = 144 * P
        sage: (X1, Z1), (X2, Z2) = (iso3_point(R.x(), 1, iso3_ratio(K.x(), 1)) for R in (Q, Q + K))
        sage: X1 / Z1 == X2 / Z2
        True
    """
    return odd_point(X, Z, ratio, 1)


def iso4_curve(XK: Fp2, ZK: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return the codomain `(a' - 2 : 4)` of a 4-isogeny, then the three constants of
    :func:`iso4_point` ([CH2017]_, Appendix A).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.isogenies import iso4_curve
        sage: A24, C24, *_ = iso4_curve((108 * P).x(), 1)
        sage: image = EllipticCurve([0, 4 * A24 / C24 + 2, 0, 1, 0])
        sage: image.is_isomorphic(E.isogeny_codomain(108 * P))
        True
    """
    K1 = ZK**2
    R1 = XK**2
    R1 = R1**2
    C24 = K1**2
    A24 = R1 - C24
    K1 = 4 * K1
    K2 = XK - ZK
    K3 = XK + ZK
    return A24, C24, K1, K2, K3


def iso4_curve_plus(XK: Fp2, ZK: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return the codomain `(a' + 2 : 4)` of a 4-isogeny, as
    :func:`~sage_sidh.formulas.montgomery.xdbl` takes it, then the three constants of
    :func:`iso4_point` ([CH2017]_, Appendix A, for that convention).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.isogenies import iso4_curve_plus
        sage: A24plus, C24, *_ = iso4_curve_plus((108 * P).x(), 1)
        sage: image = EllipticCurve([0, 4 * A24plus / C24 - 2, 0, 1, 0])
        sage: image.is_isomorphic(E.isogeny_codomain(108 * P))
        True
    """
    square = ZK**2
    return XK**4, square**2, 4 * square, XK - ZK, XK + ZK


def iso4_point(X: Fp2, Z: Fp2, K1: Fp2, K2: Fp2, K3: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under a 4-isogeny ([CH2017]_, Appendix A).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.isogenies import iso4_curve, iso4_point
        sage: K = 108 * P
        sage: constants = iso4_curve(K.x(), 1)[2:]
        sage: (X1, Z1), (X2, Z2) = (iso4_point(R.x(), 1, *constants) for R in (Q, Q + K))
        sage: X1 / Z1 == X2 / Z2
        True
    """
    R2 = X + Z
    R3 = R2 * K2
    R4 = X - Z
    R1 = R4 * K3
    R2 = R4 * R2
    R4 = R1 + R3
    R4 = R4**2
    R3 = R1 - R3
    R3 = R3**2
    R2 = K1 * R2
    R1 = R4 + R2
    R2 = R3 - R2
    Xout = R4 * R1
    Zout = R3 * R2
    return Xout, Zout


def iso4_origin(X: Fp2, Z: Fp2, a: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return the codomain `(A' : C')` and the image of `(X : Z)` under the 4-isogeny whose kernel
    is generated by a point with `x = 1` ([NR2019]_, proof of Proposition 6).

    EXAMPLES::

        sage: from sage_sidh.examples import E, F
        sage: from sage_sidh.formulas.isogenies import iso4_origin
        sage: A, C, X, Z = iso4_origin(F(5), F(1), F(6))
        sage: EllipticCurve([0, A / C, 0, 1, 0]).j_invariant()
        19
        sage: E.isogeny_codomain(E.lift_x(F(1))).j_invariant()
        19
    """
    C = a - 2
    plus = (X + Z) ** 2
    product = X * Z
    scaled = C * product
    return 2 * (a + 6), C, plus * (plus + scaled), -scaled * (X - Z) ** 2


def iso2_from_e0(X: Fp2, Z: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)` under the 2-isogeny `\chi` with kernel `(i, 0)`, from `a = 0`
    to `a = 6` ([NR2019]_, §5.2).

    EXAMPLES:

    It takes points of ``E0`` to points of ``E``, and commutes with doubling::

        sage: from sage_sidh.examples import E, F, U
        sage: from sage_sidh.formulas.isogenies import iso2_from_e0
        sage: (X1, Z1), (X2, Z2) = (iso2_from_e0(R.x(), F(1)) for R in (U, 2 * U))
        sage: (2 * E.lift_x(X1 / Z1)).x() == X2 / Z2
        True
    """
    return X * (times_i(X) - Z), Z * (X - times_i(Z))
