r"""
SQIsign's basis of the `2^f`-torsion on `E_0: y^2 = x^3 + x`, where `2^f` exactly divides `p + 1`.

The manual's page on tables states the rule. It takes the first points with `x = 1 + ki` whose order
is a multiple of `2^f`, and multiplies each by the odd part of its own order.

No multiplication is needed to choose the points. By 2-descent ([CJLNRU2017]_, §3.2), `2^f` divides
the order exactly if just one of `x`, `x - i` and `x + i` is a square. If that one is `x - t`, the
point lies *above* `(t, 0)`: this is its only multiple of order 2.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.params.torsion.e0_basis import e0_basis_x
    sage: p = 33 * 2^8 - 1
    sage: F.<i> = GF(p^2, modulus=[1, 0, 1]); E0 = EllipticCurve(F, [1, 0])
    sage: xP, xQ, _ = (F(list(x)) for x in e0_basis_x(Field(p), {2: 8, 3: 1, 11: 1}))
    sage: P, Q = E0.lift_x(xP), E0.lift_x(xQ)
    sage: P.weil_pairing(Q, 2^8).multiplicative_order(), 2^7 * Q
    (256, (0 : 0 : 1))
"""

from collections.abc import Mapping, Sequence
from math import gcd, lcm
from typing import Any, NamedTuple

from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.arithmetic.lifting import lift
from sage_sidh.arithmetic.weierstrass import AffineCurve, Point
from sage_sidh.params.torsion.bases import SEARCH_LIMIT, Triple, cleared, nothing_found, real_line
from sage_sidh.params.torsion.odd_bases import PrimePower, product_of

#: With more primes in p + 1, the orders of two points take longer than all other tables together.
MAX_PRIME_FACTORS = 128


class _Candidate(NamedTuple):
    """The abscissa of a point whose order `2^f` divides, and that of its multiple of order 2."""

    x: Element
    above: Element


def candidates(field: Field) -> tuple[_Candidate, _Candidate] | None:
    """Return the first candidate and the next independent one. A tiny field may lack them."""
    order_two = (ZERO, field.element(0, 1), field.element(0, -1))
    first = None
    for k in range(1, min(field.p, SEARCH_LIMIT)):
        x = field.element(1, k)
        squares = [t for t in order_two if field.is_square(field.sub(x, t))]
        if len(squares) != 1:
            continue
        candidate = _Candidate(x, above=squares[0])
        if first is None:
            first = candidate
        elif candidate.above != first.above:
            return first, candidate
    return None


def _order(line: Any, point: tuple[int, int], powers: Sequence[PrimePower]) -> int:
    """Return the order of a point of a real line, which the product of ``powers`` kills."""
    if point[1] == 0:
        return 1
    if len(powers) == 1:
        ((ell, exponent),) = powers
        for k in range(1, exponent):
            point = line.multiply(point, ell)
            if point[1] == 0:
                return ell**k
        return ell**exponent
    left, right = powers[: len(powers) // 2], powers[len(powers) // 2 :]
    left_order = _order(line, line.multiply(point, product_of(right)), left)
    return left_order * _order(line, line.multiply(point, product_of(left)), right)


def _odd_order(field: Field, point: Point, factors: Mapping[int, int]) -> int:
    """
    Return the odd part of a point's order. The large factors of `p + 1` count as one prime.

    The sum and the difference of the point and its conjugate have their abscissas in GF(p), where
    multiplying is cheaper. Between them they have its odd order, and often the sum has all of it.
    """
    powers = [(ell, exponent) for ell, exponent in factors.items() if ell != 2]
    rest = (field.p + 1) // product_of(list(factors.items()))
    if rest > 1:
        powers.append((rest, 1))
    curve, line = AffineCurve(field, 0, 1), real_line(field, a=0)
    x, y = map(field.conjugate, point)
    order = 1
    for other in ((x, y), (x, field.neg(y))):
        part = curve.add(point, other)
        if part is not None and order < product_of(powers):
            (abscissa, _), _ = part
            order = lcm(order, _order(line, line.multiply((abscissa, 1), 2 ** factors[2]), powers))
    return order


def _with_lesser_ordinate(field: Field, x: Element) -> Point:
    """Return the point whose ordinate has the lesser real part, or then imaginary part."""
    _, y = lift(field, ZERO, (x, ONE))
    return x, min(y, field.neg(y))


def e0_basis_x(field: Field, factors: Mapping[int, int]) -> Triple:
    """Return `x(P), x(Q), x(P - Q)`. ``factors`` has the small prime powers of `p + 1`."""
    pair = candidates(field)
    if pair is None:
        raise nothing_found("a 2-power basis on E0")
    curve = AffineCurve(field, 0, 1)
    points = [_with_lesser_ordinate(field, candidate.x) for candidate in pair]
    orders = [_odd_order(field, point, factors) for point in points]
    # The long part of both multipliers is common to them. It comes last, on abscissas alone.
    common = gcd(*orders)
    P, Q = (curve.multiply(point, order // common) for point, order in zip(points, orders))
    first, second = pair
    if first.above == ZERO:
        P, Q = Q, P
    elif second.above != ZERO:
        Q = curve.add(P, Q)
    assert P is not None and Q is not None
    return cleared(field, 0, P, Q, cofactor=common)
