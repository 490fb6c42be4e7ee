r"""
The bases that both parties can find from a curve alone, for compressed keys.

Elligator turns a counter into two abscissas, of which exactly one is on the curve, so it gives a
point with no failed square roots. For an odd prime `\ell` the basis is the first two such points
that are independent modulo `\ell`. For 2 there is a better way: the constants can be chosen so that
both abscissas are on the curve, and they are then always a basis, which is called *entangled*
([PDJ2020]_, Theorem 1). A key carries the counters that the search ended on.

The points keep their cofactor, which is cleared once at the end ([PDJ2020]_, §5).

EXAMPLES::

    sage: from sage_sidh.examples import E
    sage: from sage_sidh.protocol.compression.public_bases import PublicBases
    sage: from sage_sidh.protocol.sage_curve import SageCurve
    sage: curve = SageCurve(E); bases = PublicBases(curve.parameters)
    sage: R, S = (27 * E.lift_x(curve.element(x)) for x, _ in bases.entangled(curve.a).points[:2])
    sage: R.weil_pairing(S, 16).multiplicative_order()
    16
    sage: R, S = (16 * E.lift_x(curve.element(found.x)) for found in bases.by_cofactor(curve.a, 3))
    sage: R.weil_pairing(S, 27).multiplicative_order()
    27
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.lifting import is_on_curve
from sage_sidh.formulas.elligator import elligator_pair, entangled_difference
from sage_sidh.formulas.montgomery import (
    biquadratic_discriminant,
    difference_from_root,
)
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.torsion import elligator
from sage_sidh.protocol.encoding import MalformedError
from sage_sidh.protocol.validation import checked_line, require

#: Counters travel in one byte.
_COUNTERS = 256
_NOT_SUPERSINGULAR = "p + 1 does not kill a basis point, so the curve is not in the isogeny class"


class Candidate(NamedTuple):
    """An Elligator point: its counter, which of the two abscissas it is, and that abscissa."""

    counter: int
    side: int
    x: Element


class EntangledBasis(NamedTuple):
    """Whether `a` is a square, the counter, and `S_0`, `S_1`, `S_0 - S_1`."""

    square: int
    counter: int
    points: tuple[XPoint, ...]


class PublicBases:
    """Searches that read the Elligator tables, and compute the entries past their end."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.field = parameters.arithmetic
        self.non_square = elligator.non_square(self.field)

    @cached_property
    def _entangled_tables(self) -> dict[bool, list[int]]:
        """The values of `r` to try, by whether `a` is a square. Their `v` must be the opposite."""
        length = self.parameters.entangled_length
        return {
            square: elligator.entangled_r(self.field, not square, length)
            for square in (False, True)
        }

    def _entangled_r(self, square: bool) -> Iterator[int]:
        """Yield the `r` of each counter: the table's entries, and then the integers after them."""
        table = self._entangled_tables[square]
        yield from table
        if table:
            yield from count(table[-1] + 1)

    def line(self, a: Element) -> KummerLine:
        """Return the line of a curve on which Elligator works."""
        require(a != ZERO, "A = 0, where every Elligator point is (0, 0)")
        return checked_line(self.field, a)

    def entangled(self, a: Element) -> EntangledBasis:
        """Return the entangled basis of 2-power order ([PDJ2020]_, Algorithms B.3 and 2.1)."""
        field, u = self.field, elligator.entangled_u(self.field)
        self.line(a)
        square = field.is_square(a)
        for counter, r in zip(range(_COUNTERS), self._entangled_r(square)):
            v = elligator.v(field, u, r)
            x0, x1 = field.compile(elligator_pair)(a, v)
            # The first abscissa is -av, and only a non-square one gives a point of full order.
            if r % field.p and field.is_square(v) != square and is_on_curve(field, a, x0):
                root_of_u = field.element(1, 1)
                subtract = field.compile(entangled_difference)
                difference = subtract(x0, x1, a, root_of_u, field.element(r))
                points = (x0, ONE), (x1, ONE), difference
                return EntangledBasis(square=int(square), counter=counter, points=points)
        raise MalformedError("the search for an entangled basis overruns its counter")

    def require_in_class(self, line: KummerLine, points: tuple[XPoint, ...]) -> None:
        """Refuse a curve on which `p + 1` does not kill the given points."""
        require(all(line.is_killed(R, self.field.p + 1) for R in points), _NOT_SUPERSINGULAR)

    def candidate(self, a: Element, counter: int, r: int) -> Candidate:
        """Return the Elligator point for ``r`` ([PDJ2020]_, Algorithm B.5)."""
        pair = self.field.compile(elligator_pair)(a, elligator.v(self.field, self.non_square, r))
        side = 0 if is_on_curve(self.field, a, pair[0]) else 1
        return Candidate(counter, side, pair[side])

    def _candidates(self, a: Element) -> Iterator[Candidate]:
        self.line(a)
        for counter in range(1, _COUNTERS):
            # The first counter past the table repeats the last entry: the format has it so.
            r = counter - 1 if counter > self.parameters.elligator_length else counter
            yield self.candidate(a, counter, r)
        raise MalformedError("the search for a basis overruns its counter")

    def search(self, a: Element, extends: Callable[[Element], bool]) -> tuple[Candidate, Candidate]:
        """Return the first two candidates that ``extends`` accepts as new and independent."""
        accepted = (candidate for candidate in self._candidates(a) if extends(candidate.x))
        first = next(accepted)
        # The top bit of the first counter's byte is taken by a flag.
        require(first.counter < _COUNTERS // 2, "the search for a basis overruns its counter")
        return first, next(accepted)

    def by_cofactor(self, a: Element, ell: int) -> tuple[Candidate, Candidate]:
        r"""Return the basis of odd order, multiplying each candidate by `(p+1)/\ell`."""
        line = self.line(a)
        kept: list[XPoint] = []

        def extends(x: Element) -> bool:
            point = line.multiply((x, ONE), (self.field.p + 1) // ell)
            require(line.is_killed(point, ell), _NOT_SUPERSINGULAR)
            if point[1] == ZERO or (kept and line.spans(kept[0], point, ell)):
                return False
            kept.append(point)
            return True

        return self.search(a, extends)

    def with_difference(self, a: Element, x0: Element, x1: Element) -> tuple[XPoint, ...]:
        """Return `R_0`, `R_1` and `R_0 - R_1`, with the signs that make `4 y_0 y_1` even."""
        field = self.field
        root = field.even_root(field.compile(biquadratic_discriminant)(x0, x1, a))
        half = field.div(root, field.element(2))
        return (x0, ONE), (x1, ONE), field.compile(difference_from_root)(x0, x1, a, half)
