r"""
The functions that a specification file may call: the group law, Vélu's formulas, a little linear
algebra, and the symmetries of theta coordinates.

Each is a definition from a textbook, in affine coordinates and with divisions. Its
docstring is what the manual says of it. The names of its
arguments say what they must be, as ``SHAPES`` lists.

EXAMPLES:

The blocks agree with Sage on a curve that has all five coefficients::

    sage: from sage_sidh.verify.specs.files import blocks
    sage: E = EllipticCurve(GF(103), [1, 2, 3, 4, 6]); P, Q = E.points()[5], E.points()[9]
    sage: curve = blocks.weierstrass(*E.ainvs())
    sage: blocks.chord(curve, list(P.xy()), list(Q.xy())) == list((P + Q).xy())
    True
    sage: blocks.j(curve) == E.j_invariant()
    True
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.verify.specs.group_law import Curve, Element, Line, Point, Velu

Vector = list[Element]
Matrix = list[Vector]

#: A determinant is expanded by minors, which takes `n!` products.
MAX_MATRIX_SIZE = 5


class WeierstrassCurve(NamedTuple):
    r"""
    The curve `y^2 + a_1xy + a_3y = x^3 + \ldots`. In the ordinate `y + (a_1x + a_3)/2` it is the
    curve ``completed``, whose left side is a square. Where `a_1 = a_3 = 0`, both are ``None``.
    """

    completed: Curve
    a1: Element = None
    a3: Element = None

    def shift(self, P: Vector | Point, sign: int) -> Point:
        """Take a point to the completed curve, or with the sign `-1` back from it."""
        if self.a1 is None:
            return P[0], P[1]
        return P[0], P[1] + sign * (self.a1 * P[0] + self.a3) / 2


def curve(a: Element) -> WeierstrassCurve:
    """The Montgomery curve y^2 = x^3 + a x^2 + x."""
    return WeierstrassCurve(Curve(a))


def weierstrass(
    a1: Element, a2: Element, a3: Element, a4: Element, a6: Element
) -> WeierstrassCurve:
    """The curve y^2 + a1 x y + a3 y = x^3 + a2 x^2 + a4 x + a6."""
    return WeierstrassCurve(Curve(a2 + a1**2 / 4, a4 + a1 * a3 / 2, d=a6 + a3**2 / 4), a1, a3)


def cubic(E: WeierstrassCurve, x: Element) -> Element:
    """The value of y^2 at the abscissa x; or of (y + (a1 x + a3)/2)^2, if E has those terms."""
    return E.completed.f(x)


def equation(E: WeierstrassCurve, P: Vector) -> Element:
    """The left side of the curve's equation less the right, at P. It is 0 if P is on E."""
    x, y = E.shift(P, 1)
    return y**2 - E.completed.f(x)


def negative(E: WeierstrassCurve, P: Vector) -> Vector:
    """The point -P."""
    x, y = E.shift(P, 1)
    return list(E.shift((x, -y), -1))


def _tangent(E: WeierstrassCurve, P: Vector) -> Line:
    return E.completed.tangent(E.shift(P, 1))


def _chord(E: WeierstrassCurve, P: Vector, Q: Vector) -> Line:
    return E.completed.chord(E.shift(P, 1), E.shift(Q, 1))


def chord(E: WeierstrassCurve, P: Vector, Q: Vector) -> Vector:
    """The point P + Q, for points with different abscissas."""
    return list(E.shift(_chord(E, P, Q).total, -1))


def tangent(E: WeierstrassCurve, P: Vector) -> Vector:
    """The point [2]P, which must be finite."""
    return list(E.shift(_tangent(E, P).total, -1))


def slope(E: WeierstrassCurve, P: Vector) -> Element:
    """The slope of the tangent at P."""
    completed = _tangent(E, P).slope
    return completed if E.a1 is None else completed - E.a1 / 2


def miller(E: WeierstrassCurve, P: Vector, Q: Vector, U: Vector) -> Element:
    """The chord through P and Q over the vertical through P + Q, at the point U."""
    return _chord(E, P, Q).miller(E.shift(U, 1))


def miller_tangent(E: WeierstrassCurve, P: Vector, U: Vector) -> Element:
    """The tangent at P over the vertical through [2]P, at the point U."""
    return _tangent(E, P).miller(E.shift(U, 1))


def xmul(E: WeierstrassCurve, x: Element, n: int) -> Element:
    """The abscissa of [n]P, from that of P."""
    return E.completed.multiple_x(x, n)


def psi(E: WeierstrassCurve, x: Element, n: int) -> Element:
    """The n-th division polynomial at x. For even n it lacks the factor of the 2-torsion."""
    return E.completed.division_polynomials(x)(n)


def invariants(E: WeierstrassCurve) -> Vector:
    """The list [c4, c6]. Isomorphic curves have the same, up to the weights 4 and 6."""
    b2, b4, b6 = 4 * E.completed.a, 2 * E.completed.c, 4 * (E.completed.f(0))
    return [b2**2 - 24 * b4, -(b2**3) + 36 * b2 * b4 - 216 * b6]


def j(E: WeierstrassCurve) -> Element:
    """The j-invariant."""
    c4, c6 = invariants(E)
    return 1728 * c4**3 / (c4**3 - c6**2)


def _velu(E: WeierstrassCurve, pairs: Vector, halves: Vector) -> Velu:
    if not pairs and not halves:
        raise InputError("the kernel has no point")
    return Velu(E.completed, pairs, halves)


def velu(E: WeierstrassCurve, pairs: Vector, order_two: Vector) -> WeierstrassCurve:
    """Vélu's codomain, with the same a1, a2, a3. List an abscissa for each ±T in the kernel."""
    isogeny = _velu(E, pairs, order_two)
    return E._replace(completed=Curve(E.completed.a, isogeny.a4, d=isogeny.a6))


def velu_x(E: WeierstrassCurve, pairs: Vector, order_two: Vector, x: Element) -> Element:
    """The abscissa of the image on that codomain."""
    return _velu(E, pairs, order_two).x(x)


def _sum(v: Vector) -> Element:
    """The sum of the entries."""
    return reduce(operator.add, v)


def _prod(v: Vector) -> Element:
    """The product of the entries."""
    return reduce(operator.mul, v)


def _dot(u: Vector, v: Vector) -> Element:
    return _sum([a * b for a, b in zip(u, v)])


def apply(M: Matrix, v: Vector) -> Vector:
    """The product of the matrix M, a list of rows, and the column v."""
    if len(M[0]) != len(v):
        raise InputError("the rows must be as long as the column")
    return [_dot(row, v) for row in M]


def _signed_minors(rows: Matrix) -> Vector:
    """Return the cofactors of a further first row, which would make the matrix square."""
    if not rows:
        return [1]
    minors = []
    for k in range(len(rows) + 1):
        first, *rest = [row[:k] + row[k + 1 :] for row in rows]
        determinant = _dot(first, _signed_minors(rest))
        minors.append(-determinant if k % 2 else determinant)
    return minors


def kernel(M: Matrix) -> Vector:
    """A column that the n rows of M, each of length n + 1, send to 0: their signed minors."""
    if len(M[0]) != len(M) + 1 or len(M[0]) > MAX_MATRIX_SIZE:
        raise InputError(f"it needs n rows of length n + 1, for n up to {MAX_MATRIX_SIZE - 1}")
    return _signed_minors(M)


def solve(M: Matrix, v: Vector) -> Vector:
    """The column that the square matrix M sends to v."""
    if not len(M) == len(M[0]) == len(v) < MAX_MATRIX_SIZE:
        raise InputError(
            f"it needs a square matrix and a column of size 1 to {MAX_MATRIX_SIZE - 1}"
        )
    *solution, scale = kernel([[*row, -value] for row, value in zip(M, v)])
    return [entry / scale for entry in solution]


def swap(T: Vector, k: int) -> Vector:
    """The theta point whose coordinate j is T[j xor k]."""
    return [T[index ^ k] for index in range(4)]


def swaps(T: Vector) -> Matrix:
    """The matrix whose row k is swap(T, k)."""
    return [swap(T, k) for k in range(4)]


def flip(T: Vector, k: int) -> Vector:
    """The theta point with T[j] negated wherever j and k share an odd number of bits."""
    return [-T[index] if (index & k).bit_count() % 2 else T[index] for index in range(4)]


def conv(S: Vector, T: Vector) -> Vector:
    """The convolution, whose coordinate k is the sum of S[j] T[j xor k]."""
    return apply(swaps(T), S)


def had(T: Vector) -> Vector:
    """The Hadamard transform, whose coordinate k is the sum of flip(T, k)."""
    return [_sum(flip(T, k)) for k in range(4)]


def kummer(S: Vector, T: Vector) -> Element:
    """The quartic of the Kummer surface with the null point S, at T."""

    def quartics(P: Vector) -> Vector:
        """Return a basis of the quartics that all swaps and flips fix."""
        squares = [value**2 for value in P]
        return [*conv(squares, squares), _prod(P)]

    def gradient(k: int) -> Vector:
        """Return their derivatives in coordinate ``k`` at the null point, where it is singular."""
        return [*(4 * S[k] * S[k ^ m] ** 2 for m in range(4)), _prod(S[:k] + S[k + 1 :])]

    return _dot(kernel([gradient(k) for k in range(4)]), quartics(T))


BLOCKS: dict[str, Callable[..., Any]] = {
    block.__name__.lstrip("_"): block
    for group in (
        (curve, weierstrass, cubic, equation, invariants, j),
        (negative, chord, tangent, slope, xmul, psi, miller, miller_tangent, velu, velu_x),
        (_sum, _prod, apply, kernel, solve),
        (swap, swaps, flip, conv, had, kummer),
    )
    for block in group
}

#: What an argument must be, by its name. Any other is an element of the field.
SHAPES = {
    "E": "a curve",
    **dict.fromkeys("PQU", "a point [x, y]"),
    **dict.fromkeys("ST", "a list of 4 elements"),
    "v": "a list of elements",
    **dict.fromkeys(("pairs", "order_two"), "a list of elements, or []"),
    "M": "a list of rows of one length",
    "n": "an integer from 1 to 31",
    "k": "an integer from 0 to 3",
}
