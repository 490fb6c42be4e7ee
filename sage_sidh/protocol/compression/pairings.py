r"""
Five Tate pairings from two Miller functions, with projective steps ([CJLNRU2017]_, §4), and the
coordinates of points that they give.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.protocol.compression.pairings import coordinates
    sage: two = Parameters(431).torsion(2); P, Q = two.basis
    sage: coordinates(two, two.field.element(6), P, Q, Q, P)
    (0, 1, 1, 0)
"""

from collections.abc import Sequence
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas import miller
from sage_sidh.formulas.cyclotomic import batch_invert
from sage_sidh.params.torsion.miller_lines import reduced
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression.logarithms import NestedLogs


def _miller(torsion: Torsion, a: Element, R: Point, points: Sequence[Point]) -> list[Any]:
    """Return the numerator and denominator of the function of `R` at each of ``points``."""
    compile_, (x, y) = torsion.field.compile, R
    running: Any = (torsion.field.mul(x, x), x, ONE, y)
    values = [(ONE, ONE)] * len(points)
    double = compile_(miller.double_and_line)
    if torsion.ell == 2:
        absorb = compile_(miller.absorb_line)
        for _ in range(torsion.exponent - 1):
            result = double(*running, a)
            running, line = result[:4], result[4:]
            values = [absorb(*value, *point, *line) for value, point in zip(values, points)]
        last = compile_(miller.absorb_last_vertical)
        return [last(*value, point[0], *running[1:3]) for value, point in zip(values, points)]
    triple, absorb = compile_(miller.triple_and_parabola), compile_(miller.absorb_parabola)
    for _ in range(torsion.exponent - 1):
        result = triple(*running, a)
        running, parabola = result[:4], result[1:3] + result[4:]
        values = [absorb(*value, *point, *parabola) for value, point in zip(values, points)]
    last, tangent = compile_(miller.absorb_last_tangent), double(*running, a)[4:7]
    return [last(*value, *point, *tangent) for value, point in zip(values, points)]


def five_pairings(
    torsion: Torsion, a: Element, R1: Point, R2: Point, P: Point, Q: Point
) -> list[Element]:
    """Return `e(R_1, R_2), e(R_1, P), e(R_1, Q), e(R_2, P), e(R_2, Q)`, for `R_k` of full order."""
    if torsion.ell > 3:
        raise InputError("the projective Miller steps exist for the primes 2 and 3 only")
    field = torsion.field
    values = _miller(torsion, a, R1, (R2, P, Q)) + _miller(torsion, a, R2, (P, Q))
    # A zero or a pole lies on a multiple of the first argument, where the pairing is trivial.
    tops, bottoms = zip(*((ONE, ONE) if ZERO in value else value for value in values))
    inverses = field.compile(batch_invert, values=5)(*bottoms)
    return [reduced(field, value, torsion.cofactor) for value in map(field.mul, tops, inverses)]


def coordinates(
    torsion: Torsion, a: Element, R1: Point, R2: Point, P: Point, Q: Point
) -> tuple[int, ...]:
    """Return `a_0, b_0, a_1, b_1` with `P = [a_0]R_1 + [b_0]R_2` and `Q = [a_1]R_1 + [b_1]R_2`."""
    base, *values = five_pairings(torsion, a, R1, R2, P, Q)
    b0, b1, a0, a1 = map(NestedLogs(torsion.field, base, torsion.ell, torsion.exponent), values)
    return -a0 % torsion.order, b0, -a1 % torsion.order, b1
