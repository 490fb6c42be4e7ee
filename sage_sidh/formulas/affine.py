r"""
The affine group law on `y^2 = x^3 + a_2 x^2 + a_4 x + a_6`, with the lines that the pairing tables
store ([NR2019]_, §5.3 and §5.4).
"""

from sage_sidh.formulas.field import Fp2, Pair, times_i


def _third_point(x1: Fp2, y1: Fp2, x2: Fp2, slope: Fp2, a2: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    x3 = slope**2 - a2 - x1 - x2
    intercept = y1 - slope * x1
    return x3, -(slope * x3 + intercept), slope, intercept


def tangent(x: Fp2, y: Fp2, a2: Fp2, a4: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return `[2]P`, then the slope and intercept of the tangent at `P` ([NR2019]_, §5.3).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.affine import tangent
        sage: tangent(*P.xy(), 6, 1)[:2] == (2 * P).xy()
        True
    """
    slope = ((3 * x + 2 * a2) * x + a4) / (2 * y)
    return _third_point(x, y, x, slope, a2)


def chord(x1: Fp2, y1: Fp2, x2: Fp2, y2: Fp2, a2: Fp2) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""
    Return `P + Q`, then the slope and intercept of the line through them ([NR2019]_, §5.4).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.affine import chord
        sage: chord(*P.xy(), *Q.xy(), 6)[:2] == (P + Q).xy()
        True
    """
    return _third_point(x1, y1, x2, (y2 - y1) / (x2 - x1), a2)


def tripling_row(x: Fp2, y: Fp2) -> tuple[Fp2, ...]:
    r"""
    Return `[3]P` on `y^2 = x^3 + x`, then its row `\lambda_1, \lambda_2, n_1, n_2, x_2 x_3,
    x_2 + x_3` of the tripling table ([NR2019]_, §5.4, with the product before the sum).

    EXAMPLES::

        sage: from sage_sidh.examples import F
        sage: from sage_sidh.formulas.affine import tripling_row
        sage: P = EllipticCurve(F, [1, 0]).lift_x(F(5))
        sage: x3, y3, *row = tripling_row(*P.xy())
        sage: (x3, y3) == (3 * P).xy(), row[5] == (2 * P).x() + x3
        (True, True)
    """
    x2, y2, slope1, intercept1 = tangent(x, y, 0, 1)
    x3, y3, slope2, intercept2 = chord(x, y, x2, y2, 0)
    return x3, y3, slope1, slope2, intercept1, intercept2, x2 * x3, x2 + x3


def halve_abscissa(x: Fp2, r0: Fp2, r1: Fp2, r2: Fp2) -> Fp2:
    r"""
    Return the abscissa of a half of the point with abscissa `x`, given square roots of `x - t`
    for the three abscissas `t` of order 2. This is the converse of the 2-descent of
    [CJLNRU2017]_, §3.2.

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.affine import halve_abscissa
        sage: x = (2 * P).x()
        sage: roots = [(x - t).sqrt() for t, _ in E.division_polynomial(2).roots()]
        sage: (2 * E.lift_x(halve_abscissa(x, *roots))).x() == x
        True
    """
    return x + r0 * (r1 + r2) + r1 * r2


def distort(x: Fp2, y: Fp2) -> Pair:
    r"""
    Return the image `(-x, iy)` of a point under the automorphism `\psi` of `y^2 = x^3 + x`
    ([NR2019]_, §5.2).

    EXAMPLES::

        sage: from sage_sidh.examples import T
        sage: from sage_sidh.formulas.affine import distort
        sage: E0 = T.curve()
        sage: 2 * E0(distort(*T.xy())) == E0(distort(*(2 * T).xy()))
        True
    """
    return -x, times_i(y)


def e6_to_weierstrass(x: Fp2, y: Fp2) -> Pair:
    r"""
    Move a point from `y^2 = x^3 + 6x^2 + x` to `y^2 = x^3 - 11x + 14` ([NR2019]_, §5.2).

    EXAMPLES::

        sage: from sage_sidh.examples import F, P
        sage: from sage_sidh.formulas.affine import e6_to_weierstrass
        sage: EllipticCurve(F, [-11, 14])(e6_to_weierstrass(*P.xy())).order() == P.order()
        True
    """
    return x + 2, y


def line_value(x: Fp2, y: Fp2, slope: Fp2, intercept: Fp2) -> Fp2:
    r"""
    Return the value at `(x, y)` of the function that vanishes on a line. For the tangent at a
    point of order 3, this is the map of the 3-descent of [CJLNRU2017]_, §3.3.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.affine import line_value, tangent
        sage: T = 144 * P
        sage: line_value(*Q.xy(), *tangent(*T.xy(), 6, 1)[2:]) == T._miller_(Q, 3)
        True
    """
    return y - (slope * x + intercept)
