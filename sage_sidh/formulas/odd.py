r"""
Isogenies of any odd degree `\ell = 2d + 1` ([CH2017]_, §3 and §5).

With `x_1, \dots, x_d` the abscissas of the kernel, the map is

.. MATH::

    x \mapsto x \prod_{i=1}^d \left(\frac{x x_i - 1}{x - x_i}\right)^2 .

Lists of points are flat: `X_1, Z_1, X_2, Z_2, \dots`

Each factor is `x(Q + T) x(Q - T)` for a point `T` of the kernel. So the product is unchanged when
a point of the kernel is added to `Q`, as the abscissa of an isogeny must be.

EXAMPLES:

In degree 9, the map is the product over the translates of a point::

    sage: from sage_sidh.examples import P, Q
    sage: from sage_sidh.formulas.odd import odd_isogeny
    sage: K = 48 * P
    sage: X, Z = odd_isogeny(K.x(), 1, 4, 4, Q.x(), 1, d=4)
    sage: X / Z == prod((Q + k * K).x() for k in range(9))
    True
"""

from sage_sidh.formulas.field import Fp2, Pair
from sage_sidh.formulas.montgomery import xadd, xdbl_minus


def crisscross(alpha: Fp2, beta: Fp2, gamma: Fp2, delta: Fp2) -> Pair:
    r"""
    Return `\alpha\delta + \beta\gamma` and `\alpha\delta - \beta\gamma` ([CH2017]_, Algorithm 1).

    EXAMPLES:

    On sums and differences it gives both halves of one factor of the isogeny::

        sage: from sage_sidh.formulas.odd import crisscross
        sage: X, Z, Xi, Zi = polygens(ZZ, "X, Z, Xi, Zi")
        sage: crisscross(Xi + Zi, Xi - Zi, X + Z, X - Z)
        (2*X*Xi - 2*Z*Zi, -2*Z*Xi + 2*X*Zi)
    """
    t1 = alpha * delta
    t2 = beta * gamma
    return t1 + t2, t1 - t2


def kernel_points(XK: Fp2, ZK: Fp2, A24minus: Fp2, C24: Fp2, *, d: int) -> tuple[Fp2, ...]:
    r"""
    Return `x(K), x([2]K), \dots, x([d]K)` ([CH2017]_, Algorithm 2).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.odd import kernel_points
        sage: X, Z = kernel_points(P.x(), 1, 4, 4, d=4)[-2:]
        sage: X / Z == (4 * P).x()
        True
    """
    points = [(XK, ZK)]
    if d >= 2:
        points.append(xdbl_minus(XK, ZK, A24minus, C24))
    while len(points) < d:
        points.append(xadd(*points[-1], XK, ZK, *points[-2]))
    return tuple(coordinate for point in points for coordinate in point)


def sums_and_differences(*points: Fp2) -> tuple[Fp2, ...]:
    r"""
    Replace each `X_i, Z_i` by `X_i + Z_i, X_i - Z_i` ([CH2017]_, Algorithm 4, line 2).

    EXAMPLES:

    They are the form in which :func:`odd_point` takes a kernel::

        sage: from sage_sidh.formulas.odd import odd_point, sums_and_differences
        sage: x, x1, x2 = polygens(QQ, "x, x1, x2")
        sage: X, Z = odd_point(x, 1, *sums_and_differences(x1, 1, x2, 1))
        sage: X / Z == x * ((x*x1 - 1) / (x - x1))^2 * ((x*x2 - 1) / (x - x2))^2
        True
    """
    return tuple(value for X, Z in zip(points[::2], points[1::2]) for value in (X + Z, X - Z))


def odd_point(X: Fp2, Z: Fp2, *kernel: Fp2) -> Pair:
    r"""
    Return the image of `(X : Z)`, given the :func:`sums_and_differences` of the
    :func:`kernel_points` ([CH2017]_, Algorithm 3).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.odd import odd_point
        sage: K = 144 * P
        sage: (X1, Z1), (X2, Z2) = (odd_point(R.x(), 1, K.x() + 1, K.x() - 1) for R in (Q, Q + K))
        sage: X1 / Z1 == X2 / Z2
        True
    """
    plus = X + Z
    minus = X - Z
    top, bottom = crisscross(kernel[0], kernel[1], plus, minus)
    for kernel_plus, kernel_minus in zip(kernel[2::2], kernel[3::2]):
        t0, t1 = crisscross(kernel_plus, kernel_minus, plus, minus)
        top = t0 * top
        bottom = t1 * bottom
    return X * top**2, Z * bottom**2


def odd_isogeny(XK: Fp2, ZK: Fp2, A24minus: Fp2, C24: Fp2, *points: Fp2, d: int) -> tuple[Fp2, ...]:
    r"""
    Return the images of ``points`` under the isogeny of degree `2d + 1` with kernel generator
    `(X_K : Z_K)` ([CH2017]_, Algorithm 4).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.odd import odd_isogeny
        sage: K = 48 * P
        sage: X1, Z1, X2, Z2 = odd_isogeny(K.x(), 1, 4, 4, Q.x(), 1, (Q + K).x(), 1, d=4)
        sage: X1 / Z1 == X2 / Z2
        True
    """
    kernel = sums_and_differences(*kernel_points(XK, ZK, A24minus, C24, d=d))
    images = [odd_point(X, Z, *kernel) for X, Z in zip(points[::2], points[1::2])]
    return tuple(coordinate for image in images for coordinate in image)


def odd_curve(a: Fp2, *abscissas: Fp2) -> Pair:
    r"""
    Return `a'` and `B'/B` for the codomain `B'y^2 = x^3 + a'x^2 + x`, from `x_1, \dots, x_d`
    ([CH2017]_, Theorem 1, equation (5)).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P
        sage: from sage_sidh.formulas.odd import odd_curve
        sage: K = 48 * P
        sage: a, _ = odd_curve(6, *[(k * K).x() for k in (1, 2, 3, 4)])
        sage: EllipticCurve([0, a, 0, 1, 0]).is_isomorphic(E.isogeny_codomain(K))
        True
    """
    pi = abscissas[0]
    sigma = 1 / pi - pi
    for x in abscissas[1:]:
        sigma = sigma + 1 / x - x
        pi = pi * x
    twist = pi**2
    return (6 * sigma + a) * twist, twist
