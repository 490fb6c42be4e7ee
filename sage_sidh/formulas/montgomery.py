r"""
Arithmetic on the `x`-line of a Montgomery curve.

Libraries disagree on how to store the curve, and a formula is right for one convention only. Here
``A24plus`` is `A + 2C`, ``A24minus`` is `A - 2C`, ``C24`` is `4C` and ``a24`` is `(a + 2)/4`.
"""

from sage_sidh.formulas.field import Fp2, Pair


def xdbl(X: Fp2, Z: Fp2, A24plus: Fp2, C24: Fp2) -> Pair:
    r"""
    Return `x([2]P)` ([CH2017]_, §2, equation (2)).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import xdbl
        sage: X, Z = xdbl(P.x(), 1, 8, 4)
        sage: X / Z == (2 * P).x()
        True
    """
    plus = (X + Z) ** 2
    minus = (X - Z) ** 2
    cross = plus - minus
    minus = C24 * minus
    return plus * minus, cross * (minus + A24plus * cross)


def xdbl_minus(X: Fp2, Z: Fp2, A24minus: Fp2, C24: Fp2) -> Pair:
    r"""
    Return `x([2]P)` from the constant `(a - 2 : 4)` of [CH2017]_, §4.

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import xdbl_minus
        sage: X, Z = xdbl_minus(P.x(), 1, 4, 4)
        sage: X / Z == (2 * P).x()
        True
    """
    plus = (X + Z) ** 2
    minus = (X - Z) ** 2
    cross = plus - minus
    plus = C24 * plus
    return plus * minus, cross * (plus + A24minus * cross)


def xadd(XP: Fp2, ZP: Fp2, XQ: Fp2, ZQ: Fp2, XD: Fp2, ZD: Fp2) -> Pair:
    r"""
    Return `x(P + Q)`, given `D = P - Q` ([CH2017]_, §2, equation (2)).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import xadd
        sage: X, Z = xadd(P.x(), 1, Q.x(), 1, (P - Q).x(), 1)
        sage: X / Z == (P + Q).x()
        True
    """
    t0 = (XP + ZP) * (XQ - ZQ)
    t1 = (XP - ZP) * (XQ + ZQ)
    return ZD * (t0 + t1) ** 2, XD * (t0 - t1) ** 2


def xdbladd(
    XP: Fp2, ZP: Fp2, XQ: Fp2, ZQ: Fp2, XD: Fp2, ZD: Fp2, a24: Fp2
) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return `x([2]P)` and `x(P + Q)`: one step of a ladder ([PDJ2020]_, Algorithm B.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import xdbladd
        sage: X2, Z2, X, Z = xdbladd(P.x(), 1, Q.x(), 1, (P - Q).x(), 1, 2)
        sage: X2 / Z2 == (2 * P).x(), X / Z == (P + Q).x()
        (True, True)
    """
    plus = XP + ZP
    minus = XP - ZP
    t0 = plus * (XQ - ZQ)
    t1 = minus * (XQ + ZQ)
    plus = plus**2
    minus = minus**2
    cross = plus - minus
    scaled = a24 * cross
    return plus * minus, (scaled + minus) * cross, ZD * (t0 + t1) ** 2, XD * (t0 - t1) ** 2


def curve_value(x: Fp2, a: Fp2) -> Fp2:
    r"""
    Return `x^3 + ax^2 + x`, which is `y^2` ([PDJ2020]_, Algorithm B.4, line 4).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import curve_value
        sage: curve_value(P.x(), 6) == P.y()^2
        True
    """
    return x * ((x + a) * x + 1)


def j_invariant(A: Fp2, C: Fp2) -> Fp2:
    r"""
    Return the `j`-invariant ([CH2017]_, §2).

    EXAMPLES::

        sage: from sage_sidh.examples import E, F
        sage: from sage_sidh.formulas.montgomery import j_invariant
        sage: j_invariant(F(6), F(1)) == E.j_invariant()
        True
    """
    A2 = A**2
    C2 = C**2
    return 256 * (A2 - 3 * C2) ** 3 / ((A2 - 4 * C2) * C2**2)


def a_from_alpha(X: Fp2, Z: Fp2) -> Pair:
    r"""
    Return `(A : C)` from a point of order 2 other than `(0, 0)` ([CH2017]_, §4, equation (10)).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import a_from_alpha
        sage: A, C = a_from_alpha((216 * P).x(), 1)
        sage: A / C
        6
    """
    plus = (X + Z) ** 2
    minus = (X - Z) ** 2
    return 2 * (plus + minus), minus - plus


def a24_from_alpha(X: Fp2, Z: Fp2) -> Pair:
    r"""
    Return `(a - 2 : 4)` from a point of order 2 other than `(0, 0)` ([CH2017]_, §4).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import a24_from_alpha
        sage: A24minus, C24 = a24_from_alpha((216 * P).x(), 1)
        sage: 4 * A24minus / C24 + 2
        6
    """
    plus = (X + Z) ** 2
    minus = (X - Z) ** 2
    return plus, minus - plus


def a_from_three_x(xP: Fp2, xQ: Fp2, xD: Fp2) -> Fp2:
    r"""
    Return `a` from the abscissas of `P`, `Q` and `P - Q` ([CH2017]_, Remark 5).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import a_from_three_x
        sage: a_from_three_x(P.x(), Q.x(), (P - Q).x())
        6
    """
    total = xP + xQ
    product = xP * xQ
    return (product + total * xD - 1) ** 2 / (4 * (product * xD)) - total - xD


def biquadratic(xP: Fp2, xQ: Fp2, a: Fp2) -> tuple[Fp2, Fp2, Fp2]:
    r"""
    Return `c_2, c_1, c_0` such that `x(P \pm Q)` are the roots of `c_2 x^2 - 2c_1 x + c_0`
    ([NR2019]_, §4.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import biquadratic
        sage: c2, c1, c0 = biquadratic(P.x(), Q.x(), 6)
        sage: [c2 * R.x()^2 - 2 * c1 * R.x() + c0 for R in (P + Q, P - Q)]
        [0, 0]
    """
    product = xP * xQ
    return (xP - xQ) ** 2, (product + 1) * (xP + xQ) + 2 * (a * product), (product - 1) ** 2


def biquadratic_discriminant(xP: Fp2, xQ: Fp2, a: Fp2) -> Fp2:
    r"""
    Return the discriminant `4(c_1^2 - c_2 c_0)` of :func:`biquadratic`, which is `(4 y_P y_Q)^2`
    ([NR2019]_, §4.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import biquadratic_discriminant
        sage: biquadratic_discriminant(P.x(), Q.x(), 6) == (4 * P.y() * Q.y())^2
        True
    """
    return 16 * (curve_value(xP, a) * curve_value(xQ, a))


def difference_from_root(xP: Fp2, xQ: Fp2, a: Fp2, root: Fp2) -> Pair:
    r"""
    Return `x(P - Q)`, given the root `2 y_P y_Q` of the discriminant `c_1^2 - c_2 c_0` of
    :func:`biquadratic` ([NR2019]_, §4.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import difference_from_root
        sage: X, Z = difference_from_root(P.x(), Q.x(), 6, 2 * P.y() * Q.y())
        sage: X / Z == (P - Q).x()
        True
    """
    c2, c1, _ = biquadratic(xP, xQ, a)
    return c1 + root, c2


def recover_y(xP: Fp2, yP: Fp2, xQ: Fp2, xD: Fp2, a: Fp2) -> Fp2:
    r"""
    Return `y(Q)` from `P`, `x(Q)` and `x(P - Q)` ([NR2019]_, §4.1, equation (4)).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.montgomery import recover_y
        sage: recover_y(P.x(), P.y(), Q.x(), (P - Q).x(), 6) == Q.y()
        True
    """
    product = xP * xQ
    top = product * xD * (xP - xQ) ** 2 - (xQ * yP) ** 2 - xP**2 * curve_value(xQ, a)
    return top / (2 * (product * yP))


def ordinate_square(X: Fp2, Z: Fp2, a: Fp2) -> Fp2:
    r"""
    Return `(yZ^2)^2` for the points with abscissa `X/Z` ([PDJ2020]_, Algorithm 5.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import ordinate_square
        sage: ordinate_square(5 * P.x(), 5, 6) == (25 * P.y())^2
        True
    """
    product = X * Z
    return product * (a * product + X**2 + Z**2)


def complete_point(X: Fp2, Z: Fp2, root: Fp2) -> Pair:
    r"""
    Return the affine point, given a root of :func:`ordinate_square` ([PDJ2020]_, Algorithm 5.1).

    EXAMPLES::

        sage: from sage_sidh.examples import F, P
        sage: from sage_sidh.formulas.montgomery import complete_point
        sage: complete_point(5 * P.x(), F(5), 25 * P.y()) == P.xy()
        True
    """
    inverse = 1 / Z
    return X * inverse, root * inverse**2


def discriminant(a: Fp2) -> Fp2:
    r"""
    Return `a^2 - 4`, which is a square exactly when all points of order 2 are rational
    ([CH2017]_, §4).

    EXAMPLES::

        sage: from sage_sidh.examples import E, F
        sage: from sage_sidh.formulas.montgomery import discriminant
        sage: 16 * discriminant(F(6)) == E.discriminant()
        True
    """
    return a**2 - 4


def alpha_from_a(a: Fp2, root: Fp2) -> Fp2:
    r"""
    Return the abscissa of a point of order 2 other than `(0, 0)`, given a root of the
    :func:`discriminant` ([CH2017]_, §4).

    EXAMPLES::

        sage: from sage_sidh.examples import E, F
        sage: from sage_sidh.formulas.montgomery import alpha_from_a, discriminant
        sage: alpha = alpha_from_a(F(6), discriminant(F(6)).sqrt())
        sage: E(alpha, 0).order()
        2
    """
    return (root - a) / 2


def a24_from_a(A: Fp2, C: Fp2) -> Pair:
    r"""
    Return the constant `(a - 2 : 4)` of [CH2017]_, §4, from `a = A/C`.

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import a24_from_a, xdbl_minus
        sage: X, Z = xdbl_minus(P.x(), 1, *a24_from_a(6, 1))
        sage: X / Z == (2 * P).x()
        True
    """
    return A - 2 * C, 4 * C


def a24plus_from_minus(A24minus: Fp2, C24: Fp2) -> Fp2:
    r"""
    Return `A + 2C` from `A - 2C` and `4C` ([CH2017]_, §4).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.montgomery import a24plus_from_minus, xdbl
        sage: X, Z = xdbl(P.x(), 1, a24plus_from_minus(4, 4), 4)
        sage: X / Z == (2 * P).x()
        True
    """
    return A24minus + C24


def a_from_a24(A24minus: Fp2, C24: Fp2) -> Fp2:
    r"""
    Return `a` from `(a - 2 : 4)` ([CH2017]_, §4).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.montgomery import a24_from_alpha, a_from_a24
        sage: a_from_a24(*a24_from_alpha((216 * P).x(), 1)) == E.a2()
        True
    """
    return 4 * A24minus / C24 + 2
