r"""
Canonical torsion bases.

The curves are `E_0: y^2 = x^3 + x`, `E_6: y^2 = x^3 + 6x^2 + x` and `W: y^2 = x^3 - 11x + 14`,
which is `E_6` moved by `x \mapsto x + 2`. Each search takes the least integer `c` that works. The
rules extend [NR2019]_, §5.2, so as to give the points of Microsoft's PQCrypto-SIDH; the manual's
page on tables states them in full.

EXAMPLES::

    sage: from sage_sidh.params.torsion.bases import odd_pairing_basis
    sage: from sage_sidh.arithmetic.field import Field
    sage: (x, y), _ = odd_pairing_basis(Field(431), 3, 3)
    sage: EllipticCurve(GF(431), [1, 0])(x[0], y[0]).order()
    27
"""

from collections.abc import Iterator
from itertools import product

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.arithmetic.kummer import KummerLine
from sage_sidh.arithmetic.lifting import is_on_curve, lift
from sage_sidh.arithmetic.weierstrass import AffineCurve, Point
from sage_sidh.formulas.affine import distort, halve_abscissa
from sage_sidh.formulas.isogenies import iso2_from_e0
from sage_sidh.formulas.montgomery import curve_value

#: The abscissas of `P`, `Q` and `P - Q`.
Triple = tuple[Element, ...]

#: Each candidate works with probability at least 1/8, so only tiny fields get this far.
SEARCH_LIMIT = 2000


def candidates(field: Field, what: str, start: int = 1) -> Iterator[int]:
    """Yield the integers to try, and refuse the prime if the caller wants more."""
    yield from range(start, min(field.p, SEARCH_LIMIT))
    raise InputError(f"this prime is too small: the search for {what} finds nothing")


def starting_line(field: Field) -> KummerLine:
    """Return the `x`-line of `E_6`."""
    return KummerLine.from_coefficient(field, field.element(6))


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


def _cleared(field: Field, P: Point, Q: Point, cofactor: int) -> Triple:
    line = starting_line(field)
    return tuple(field.div(*line.multiply((x, ONE), cofactor)) for x in abscissas(field, 6, P, Q))


def plain_basis_two(field: Field, exponent: int) -> Triple:
    r"""
    Return the basis of `E_6[2^e]` from points with `x = c + i`, with `Q` above `(0, 0)`.

    By 2-descent ([CJLNRU2017]_, §3.2) a point has full order unless `x - t` is a square for all
    three `t` of order 2, and it then lies above `(0, 0)` exactly when `x` is a square.
    """
    gamma = _two_torsion(field)[1]

    def search(above_origin: bool) -> Point:
        xs = (field.element(c, 1) for c in candidates(field, "a 2-power basis", 0))
        suitable = (
            x
            for x in xs
            if field.is_square(x) == above_origin
            and not (above_origin and field.is_square(field.sub(x, gamma)))
        )
        return next(filter(None, (_lift(field, x) for x in suitable)))

    return _cleared(field, search(False), search(True), (field.p + 1) >> exponent)


def _real_abscissa(field: Field, residue: bool, cofactor: int, ell: int, exponent: int) -> Element:
    r"""Return the least `c`, on `E_6` or on its twist, whose multiple has order `\ell^e`."""
    line, value = starting_line(field), field.compile(curve_value, real=True, a=6)
    return next(
        field.element(c)
        for c in candidates(field, f"a {ell}-power basis")
        if field.is_residue(value(c) if residue else -value(c))
        and line.has_order(line.multiply((field.element(c), ONE), cofactor), ell, exponent)
    )


def plain_basis_three(field: Field, exponent: int) -> Triple:
    r"""Return SIKE's basis of `E_6[3^e]`, whose abscissas `x(P)`, `x(Q)` lie in `\mathbb{F}_p`."""
    # The 2-part of E_6(F_p) and of its twist is not cyclic, so half the cofactor clears it.
    cofactor = (field.p + 1) // 3**exponent // 2
    xs = (_real_abscissa(field, residue, cofactor, 3, exponent) for residue in (True, False))
    P, Q = filter(None, (_lift(field, x) for x in xs))
    return _cleared(field, P, Q, cofactor)


def two_pairing_basis(field: Field, exponent: int, negate_q: bool) -> tuple[Point, Point]:
    r"""
    Return the basis of `E_6[2^e]` in which `[2]Q` is defined over `\mathbb{F}_p` and `[2]P` has a
    real abscissa and an imaginary ordinate.
    """
    cofactor = (field.p + 1) >> exponent

    def smallest(elements: list[Element]) -> Element:
        return min(elements, key=lambda z: z[::-1])

    def half(residue: bool) -> Point:
        c = _real_abscissa(field, residue, cofactor, 2, exponent - 1)
        x = field.div(*starting_line(field).multiply((c, ONE), cofactor))
        roots = [field.root(field.sub(x, t)) for t in _two_torsion(field)]
        signed = product(*([root, field.neg(root)] for root in roots))
        x = smallest([field.compile(halve_abscissa)(x, *choice) for choice in signed])
        _, y = lift(field, field.element(6), (x, ONE))
        return x, smallest([y, field.neg(y)])

    P, (x, y) = half(False), half(True)
    return P, (x, field.neg(y) if negate_q else y)


def odd_pairing_basis(field: Field, ell: int, exponent: int) -> tuple[Point, Point]:
    r"""Return `P \in E_0(\mathbb{F}_p)` of order `\ell^e`, and `\psi(P) = (-x, iy)`."""
    curve, order = AffineCurve(field, 0, 1, real=True), ell**exponent
    value = field.compile(curve_value, real=True, a=0)
    points = (
        curve.multiply((c, field.principal_root(value(c))), (field.p + 1) // order)
        for c in candidates(field, f"a {ell}-power basis")
        if field.is_residue(value(c))
    )
    line = KummerLine.from_coefficient(field, ZERO)
    x, y = next(
        P for P in points if P and line.has_order((field.element(P[0]), ONE), ell, exponent)
    )
    P = field.element(x), field.element(y)
    return P, field.compile(distort)(*P)


def from_e0(field: Field, x: Element) -> Element:
    r"""Return the image of an abscissa under the 2-isogeny `\chi: E_0 \to E_6`."""
    return field.div(*field.compile(iso2_from_e0)(x, ONE))
