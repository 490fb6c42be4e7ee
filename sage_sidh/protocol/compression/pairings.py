r"""
Five Tate pairings from two Miller functions, with projective steps ([CJLNRU2017]_, §4), and the
coordinates of points that they give.

Miller's loop multiplies `R` by `\ell` until it is zero, and collects the values of the lines that
it meets at the second argument. The lines depend on `R` alone, so one loop serves several second
arguments. The running point is kept as `(X^2, XZ, Z^2, YZ)` and each value as a fraction, so that
all five pairings need only one inversion.

EXAMPLES::

    sage: from sage_sidh.examples import E, P, Q
    sage: from sage_sidh.protocol.compression.pairings import coordinates
    sage: from sage_sidh.protocol.sage_curve import SageCurve
    sage: curve, R, S = SageCurve(E), 27 * P, 27 * Q
    sage: points = map(curve.affine, (R, S, 3 * R + 4 * S, 5 * R + 6 * S))
    sage: coordinates(curve.parameters.torsion(2), curve.a, *points)
    (3, 4, 5, 6)
"""

from collections.abc import Sequence

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas import miller
from sage_sidh.formulas.cyclotomic import batch_invert
from sage_sidh.params.torsion.miller_lines import reduced
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression.logarithms import NestedLogs

#: The value of a Miller function, as a numerator and a denominator.
_Fraction = tuple[Element, Element]


def _start(torsion: Torsion, R: Point) -> tuple[Element, ...]:
    """Return a point as `(X^2, XZ, Z^2, YZ)`."""
    x, y = R
    return torsion.field.mul(x, x), x, ONE, y


def _doubling_loop(
    torsion: Torsion, a: Element, R: Point, points: Sequence[Point]
) -> list[_Fraction]:
    """Return the Miller function of `R`, of order `2^e`, at each of ``points``."""
    field = torsion.field
    double, absorb = field.compile(miller.double_and_line), field.compile(miller.absorb_line)
    running, values = _start(torsion, R), [(ONE, ONE)] * len(points)
    for _ in range(torsion.exponent - 1):
        result = double(*running, a)
        running, line = result[:4], result[4:]
        values = [absorb(*value, *point, *line) for value, point in zip(values, points)]
    # The running point now has order 2, so its tangent is vertical.
    _, XZ, ZZ, _ = running
    last = field.compile(miller.absorb_last_vertical)
    return [last(*value, x, XZ, ZZ) for value, (x, _) in zip(values, points)]


def _tripling_loop(
    torsion: Torsion, a: Element, R: Point, points: Sequence[Point]
) -> list[_Fraction]:
    """Return the Miller function of `R`, of order `3^e`, at each of ``points``."""
    field = torsion.field
    triple = field.compile(miller.triple_and_parabola)
    absorb = field.compile(miller.absorb_parabola)
    running, values = _start(torsion, R), [(ONE, ONE)] * len(points)
    for _ in range(torsion.exponent - 1):
        result = triple(*running, a)
        running, parabola = result[:4], result[4:]
        _, XZ, ZZ, _ = running
        values = [absorb(*value, *point, XZ, ZZ, *parabola) for value, point in zip(values, points)]
    # The running point now has order 3, so its tangent meets the curve nowhere else.
    tangent = field.compile(miller.double_and_line)(*running, a)[4:7]
    last = field.compile(miller.absorb_last_tangent)
    return [last(*value, *point, *tangent) for value, point in zip(values, points)]


def five_pairings(
    torsion: Torsion, a: Element, R1: Point, R2: Point, P: Point, Q: Point
) -> list[Element]:
    """Return `e(R_1, R_2), e(R_1, P), e(R_1, Q), e(R_2, P), e(R_2, Q)`, for `R_k` of full order."""
    if torsion.ell > 3:
        raise InputError("the projective Miller steps exist for the primes 2 and 3 only")
    field = torsion.field
    loop = _doubling_loop if torsion.ell == 2 else _tripling_loop
    values = loop(torsion, a, R1, (R2, P, Q)) + loop(torsion, a, R2, (P, Q))
    # A zero or a pole lies on a multiple of the first argument, where the pairing is trivial.
    values = [(ONE, ONE) if ZERO in value else value for value in values]
    tops, bottoms = zip(*values)
    inverses = field.compile(batch_invert, values=5)(*bottoms)
    return [reduced(field, value, torsion.cofactor) for value in map(field.mul, tops, inverses)]


def coordinates(
    torsion: Torsion, a: Element, R1: Point, R2: Point, P: Point, Q: Point
) -> tuple[int, ...]:
    """Return `a_0, b_0, a_1, b_1` with `P = [a_0]R_1 + [b_0]R_2` and `Q = [a_1]R_1 + [b_1]R_2`."""
    base, *values = five_pairings(torsion, a, R1, R2, P, Q)
    logarithm = NestedLogs(torsion.field, base, torsion.ell, torsion.exponent)
    # Pairing with R_1 shows the coefficient of R_2, and pairing with R_2 minus that of R_1.
    b0, b1, a0, a1 = map(logarithm, values)
    return -a0 % torsion.order, b0, -a1 % torsion.order, b1
