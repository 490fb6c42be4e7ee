r"""
From an abscissa to a point of the curve `y^2 = x^3 + ax^2 + x`.

An abscissa belongs to two points, and both parties to a protocol must choose the same one. Two
conventions are in use. Compressed keys take the square root that SIKE's code happens to compute,
of the projective equation, so the sign depends on `X` and `Z` and not only on `X/Z`. Tabulated
bases take the ordinate whose first non-zero part is even.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import ONE, Field
    sage: from sage_sidh.arithmetic.lifting import lift_pair
    sage: from sage_sidh.arithmetic.sage_objects import SageField
    sage: from sage_sidh.examples import P, Q
    sage: field, convert = Field(431), SageField(431)
    sage: abscissas = [(convert.pair(R.x()), ONE) for R in (P, Q, P - Q)]
    sage: lifted = lift_pair(field, field.element(6), abscissas)
    sage: xy = lambda R: tuple(map(convert.pair, R.xy()))
    sage: lifted in [(xy(P), xy(Q)), (xy(-P), xy(-Q))]
    True
"""

from collections.abc import Sequence

from sage_sidh.arithmetic.field import Element, Field
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.montgomery import complete_point, curve_value, ordinate_square, recover_y


def is_on_curve(field: Field, a: Element, x: Element) -> bool:
    """Return whether ``x`` is the abscissa of a point of the curve, and not only of its twist."""
    return field.is_square(field.compile(curve_value)(x, a))


def lift(field: Field, a: Element, point: XPoint, *, even: bool = False) -> Point:
    """
    Return a point with the given finite abscissa, which must be on the curve. It has SIKE's sign
    ([PDJ2020]_, Algorithm 5.1), unless the ``even`` ordinate is asked for.
    """
    root = field.root(field.compile(ordinate_square)(*point, a))
    x, y = field.compile(complete_point)(*point, root)
    return x, field.with_even_sign(y) if even else y


def lift_pair(
    field: Field, a: Element, points: Sequence[XPoint], *, even: bool = False
) -> tuple[Point, Point]:
    """
    Return `P` and `Q` from the abscissas of `P`, `Q` and `P - Q`. The sign of `P` is that of
    :func:`lift`, and the difference then fixes the sign of `Q` ([NR2019]_, §4.1).
    """
    P = lift(field, a, points[0], even=even)
    xQ, xD = field.div(*points[1]), field.div(*points[2])
    return P, (xQ, field.compile(recover_y)(*P, xQ, xD, a))
