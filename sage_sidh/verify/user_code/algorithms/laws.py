r"""
The steps of an algorithm on `y^2 = x^3 + ax^2 + x`, as pairs of polynomials in `(X : Z)`.

**A whole algorithm is proved from these, so users must trust them.** The tests prove each against
its specification from the group law, which settles it for generic inputs. It is then right for all
inputs, the point at infinity included. The reason is that its two polynomials have no common zero,
so it is a morphism, and two morphisms that agree almost everywhere agree everywhere. Each docstring
says why there is no common zero. The tests also try every point of some small curves.

EXAMPLES::

    sage: from sage_sidh.examples import P
    sage: from sage_sidh.verify.user_code.algorithms.laws import triple
    sage: X, Z = triple(P.x(), 1, 6)
    sage: X / Z == (3 * P).x()
    True
"""

from typing import Any

Pair = tuple[Any, Any]


def same(X: Any, Z: Any) -> Pair:
    """Return the point itself."""
    return X, Z


def double(X: Any, Z: Any, a: Any) -> Pair:
    r"""Return `[2]P`. Both vanish only if `X = \pm Z` and `a = \mp 2`, on a singular curve."""
    return (X**2 - Z**2) ** 2, 4 * X * Z * (X**2 + a * X * Z + Z**2)


def triple(X: Any, Z: Any, a: Any) -> Pair:
    r"""
    Return `[3]P`. These are the division polynomials `\phi_3` and `\psi_3^2`, which have no common
    zero on a smooth curve.
    """
    top = X**4 - 6 * X**2 * Z**2 - 4 * a * X * Z**3 - 3 * Z**4
    bottom = 3 * X**4 + 4 * a * X**3 * Z + 6 * X**2 * Z**2 - Z**4
    return X * top**2, Z * bottom**2


def add(XP: Any, ZP: Any, XQ: Any, ZQ: Any, XD: Any, ZD: Any) -> Pair:
    r"""
    Return `P + Q`, where `D = P - Q` **is neither infinity nor** `(0, 0)`.

    Both vanish only if `x_P = x_Q = \pm 1`. Then `P = \pm Q` and `[2]P = (0, 0)`, so that `D` is
    one of those two points.
    """
    return ZD * (XP * XQ - ZP * ZQ) ** 2, XD * (XP * ZQ - ZP * XQ) ** 2


def two_torsion(X: Any, Z: Any, a: Any) -> tuple[Any]:
    """Return what vanishes exactly at the points of order 2 other than `(0, 0)`."""
    return (X**2 + a * X * Z + Z**2,)


def image(X: Any, Z: Any, XK: Any, ZK: Any, *, degree: int, sign: int) -> Pair:
    r"""
    Return the image of `P` under the isogeny whose kernel `K` generates. The order of `K` is 2, 3
    or 4, and **the kernel does not hold** `(0, 0)`. The ``sign`` chooses between two models.

    These have the degree of the isogeny, so a common zero would leave a map of too low a degree.
    """
    pole, zero = X * ZK - Z * XK, X * XK - Z * ZK
    if degree == 2:
        return sign * X * zero, Z * pole
    if degree == 3:
        return sign * X * zero**2, Z * pole**2
    squares, product = XK**2 + ZK**2, 2 * XK * ZK
    return (
        sign * X * zero**2 * (X * squares - Z * product),
        Z * pole**2 * (X * product - Z * squares),
    )


def codomain(XK: Any, ZK: Any, *, degree: int, sign: int) -> Any:
    """Return the coefficient `a` of the curve on which :func:`image` lies."""
    x = XK / ZK
    if degree == 2:
        return sign * (2 - 4 * x**2)
    if degree == 3:
        return sign * (1 + 18 * x**2 - 27 * x**4) / (4 * x)
    return sign * (2 - 4 * x**4)
