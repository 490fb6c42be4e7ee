r"""
Canonical torsion bases.

The curves are `E_0: y^2 = x^3 + x`, `E_6: y^2 = x^3 + 6x^2 + x` and `W: y^2 = x^3 - 11x + 14`,
which is `E_6` moved by `x \mapsto x + 2`. Each search takes the least integer `c` that works. The
rules extend [NR2019]_, §5.2, so as to give the points of Microsoft's PQCrypto-SIDH; the manual's
page on tables states them in full. Bases of odd order are in ``odd_bases``, and SQIsign's basis is
in ``e0_basis``.

EXAMPLES:

Sage agrees that the two points have order 16 on `E_6`, and are independent::

    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.params.torsion.bases import two_pairing_basis
    sage: F.<i> = GF(431^2, modulus=[1, 0, 1]); E6 = EllipticCurve(F, [0, 6, 0, 1, 0])
    sage: basis = two_pairing_basis(Field(431), 4, negate_q=False)
    sage: P, Q = (E6(F(list(x)), F(list(y))) for x, y in basis)
    sage: P.order(), Q.order(), P.weil_pairing(Q, 16).multiplicative_order()
    (16, 16, 16)
"""

import operator
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product
from typing import Any, TypeVar

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.arithmetic.kummer import KummerLine
from sage_sidh.arithmetic.lifting import is_on_curve, lift
from sage_sidh.arithmetic.weierstrass import AffineCurve, AffinePoint, Point
from sage_sidh.formulas.affine import halve_abscissa
from sage_sidh.formulas.isogenies import iso2_from_e0
from sage_sidh.formulas.montgomery import curve_value, recover_y

#: The abscissas of `P`, `Q` and `P - Q`.
Triple = tuple[Element, ...]

#: Each candidate works with probability at least 1/8, so only tiny fields get this far.
SEARCH_LIMIT = 2000

Found = TypeVar("Found")


def nothing_found(what: str) -> InputError:
    """Return the refusal of a field in which a search has no result."""
    return InputError(f"this prime is too small: the search for {what} finds nothing")


def search(
    field: Field, what: str, attempt: Callable[[int], Found | None], start: int = 1
) -> Found:
    """Return the first ``attempt(c)`` that is not ``None``, or refuse the prime."""
    for c in range(start, min(field.p, SEARCH_LIMIT)):
        found = attempt(c)
        if found is not None:
            return found
    raise nothing_found(what)


def starting_line(field: Field) -> KummerLine:
    """Return the `x`-line of `E_6`."""
    return KummerLine.from_coefficient(field, field.element(6))


def real_line(field: Field, a: int) -> Any:
    r"""Return the `x`-line over `\mathbb{F}_p` of `y^2 = x^3 + ax^2 + x`."""
    return KummerLine(field, A24=a - 2, C24=4, real=True)


@lru_cache(maxsize=1)  # One prime needs these three times, and a square root is slow.
def _two_torsion(field: Field) -> list[Element]:
    """Return the abscissas of order 2 on `E_6`."""
    root, centre = field.root(field.element(8)), field.element(-3)
    return [ZERO, field.add(centre, root), field.sub(centre, root)]


def _lift(field: Field, x: Element) -> Point | None:
    """Return the point of `E_6` with the even ordinate, unless there is none or it has order 2."""
    a = field.element(6)
    if not is_on_curve(field, a, x):
        return None
    point = lift(field, a, (x, ONE), even=True)
    return None if point[1] == ZERO else point


def abscissas(field: Field, a2: int, P: Point, Q: Point) -> Triple:
    """Return `x(P), x(Q), x(P - Q)` on the Montgomery curve with coefficient ``a2``."""
    return P[0], Q[0], AffineCurve(field, a2, 1).chord(*P, Q[0], field.neg(Q[1]))[0]


def multiple(field: Field, a: int, point: AffinePoint, n: int) -> AffinePoint | None:
    """
    Return `[n]P` on `y^2 = x^3 + ax^2 + x`, or ``None`` for the point at infinity. `P` must not
    have order 2. Its coordinates may be plain integers, which is faster.
    """
    x, y = point
    real = not isinstance(x, tuple)
    zero, one = (0, 1) if real else (ZERO, ONE)
    line: Any
    line = real_line(field, a) if real else KummerLine.from_coefficient(field, field.element(a))
    # A ladder finds only abscissas, but two neighbouring ones determine the ordinate.
    before, (X, Z) = line.ladder((x, one), n - 1)
    if zero == Z:
        return None
    if zero == X:
        return X, X  # This is (0, 0), at which the formula below would divide by zero.
    if before[1] == zero:
        return point
    divide = field.compile(operator.truediv, real=real)
    x_multiple, x_before = divide(X, Z), divide(*before)
    return x_multiple, field.compile(recover_y, real=real, a=a)(x, y, x_multiple, x_before)


def cleared(field: Field, a2: int, P: Point, Q: Point, cofactor: int) -> Triple:
    """Return the :func:`abscissas` of the multiples of `P` and `Q` by ``cofactor``."""
    first, second = multiple(field, a2, P, cofactor), multiple(field, a2, Q, cofactor)
    assert first is not None and second is not None
    return abscissas(field, a2, first, second)


def plain_basis_two(field: Field, exponent: int) -> Triple:
    r"""
    Return the basis of `E_6[2^e]` from points with `x = c + i`, with `Q` above `(0, 0)`.

    By 2-descent ([CJLNRU2017]_, §3.2) a point has full order unless `x - t` is a square for all
    three `t` of order 2, and it then lies above `(0, 0)` exactly when `x` is a square.
    """
    gamma = _two_torsion(field)[1]

    def not_above_origin(c: int) -> Point | None:
        x = field.element(c, 1)
        return None if field.is_square(x) else _lift(field, x)

    def above_origin(c: int) -> Point | None:
        x = field.element(c, 1)
        if field.is_square(x) and not field.is_square(field.sub(x, gamma)):
            return _lift(field, x)
        return None

    P = search(field, "a 2-power basis", not_above_origin, start=0)
    Q = search(field, "a 2-power basis", above_origin, start=0)
    return cleared(field, 6, P, Q, cofactor=(field.p + 1) // 2**exponent)


def _least_abscissa(
    field: Field, what: str, *, real_ordinate: bool, has_full_order: Callable[[int], bool]
) -> int:
    r"""
    Return the least integer abscissa on `E_6` that passes a test. Its ordinate is in `\mathbb{F}_p`
    if ``real_ordinate``, and otherwise in `i\mathbb{F}_p`.
    """
    y_squared = field.compile(curve_value, real=True, a=6)

    def attempt(c: int) -> int | None:
        has_ordinate = field.is_residue(y_squared(c) if real_ordinate else -y_squared(c))
        return c if has_ordinate and has_full_order(c) else None

    return search(field, what, attempt)


def plain_basis_three(field: Field, exponent: int) -> Triple:
    r"""Return SIKE's basis of `E_6[3^e]`, whose abscissas `x(P)`, `x(Q)` lie in `\mathbb{F}_p`."""
    # The 2-part of E_6(F_p) and of its twist is not cyclic, so half the cofactor clears it.
    cofactor = (field.p + 1) // 3**exponent // 2
    line = real_line(field, a=6)

    @cache
    def times_cofactor(c: int) -> tuple[int, int]:
        return line.multiply((c, 1), cofactor)

    def has_full_order(c: int) -> bool:
        return line.has_order(times_cofactor(c), 3, exponent)

    points, triple = [], []
    for real_ordinate in (True, False):
        c = _least_abscissa(
            field, "a 3-power basis", real_ordinate=real_ordinate, has_full_order=has_full_order
        )
        points.append(lift(field, field.element(6), (field.element(c), ONE), even=True))
        triple.append(field.div(*map(field.element, times_cofactor(c))))
    *_, difference = abscissas(field, 6, *points)
    return *triple, field.div(*starting_line(field).multiply((difference, ONE), cofactor))


def _least(elements: list[Element]) -> Element:
    """Return the element with the least imaginary part, and then the least real part."""
    return min(elements, key=lambda z: (z[1], z[0]))


def _least_half(field: Field, x: Element) -> Point:
    """Return the least point of `E_6` whose double has the abscissa `x`."""
    # Each half comes from a choice of square roots of x - t, for the three t of order 2.
    roots = [field.root(field.sub(x, t)) for t in _two_torsion(field)]
    choices = product(*([root, field.neg(root)] for root in roots))
    half = _least([field.compile(halve_abscissa)(x, *choice) for choice in choices])
    _, y = lift(field, field.element(6), (half, ONE))
    return half, _least([y, field.neg(y)])


def two_pairing_basis(field: Field, exponent: int, negate_q: bool) -> tuple[Point, Point]:
    r"""
    Return the basis of `E_6[2^e]` in which `[2]Q` is defined over `\mathbb{F}_p` and `[2]P` has a
    real abscissa and an imaginary ordinate.

    The points with a real ordinate are a group `\mathbb{Z}/2 \times \mathbb{Z}/((p + 1)/2)`, and so
    are those with an imaginary one. In either, `2^{e-1}` divides a point's order unless it is a
    double plus a point of order 2. By 2-descent, one quadratic character tells which.
    """
    cofactor = (field.p + 1) // 2**exponent
    gamma, _ = _two_torsion(field)[2]

    def abscissa_of_double(real_ordinate: bool) -> Element:
        def has_full_order(c: int) -> bool:
            return field.is_residue(gamma - c if real_ordinate else c)

        c = _least_abscissa(
            field, "a 2-power basis", real_ordinate=real_ordinate, has_full_order=has_full_order
        )
        X, Z = real_line(field, a=6).multiply((c, 1), cofactor)
        return field.div(field.element(X), field.element(Z))

    P = _least_half(field, abscissa_of_double(real_ordinate=False))
    x, y = _least_half(field, abscissa_of_double(real_ordinate=True))
    return P, (x, field.neg(y) if negate_q else y)


def from_e0(field: Field, x: Element) -> Element:
    r"""Return the image of an abscissa under the 2-isogeny `\chi: E_0 \to E_6`."""
    return field.div(*field.compile(iso2_from_e0)(x, ONE))
