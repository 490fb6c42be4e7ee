r"""
The bases that both parties can find from a curve alone, for compressed keys.

Their points keep their cofactor, which is cleared once at the end ([PDJ2020]_, §5).

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.protocol.compression.public_bases import PublicBases
    sage: parameters = Parameters("p434"); bases = PublicBases(parameters)
    sage: a = parameters.arithmetic.element(6)
    sage: bases.entangled(a).counter, [point.counter for point in bases.by_cofactor(a, 3)]
    (..., [1, ...])
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.formulas.elligator import elligator_pair, entangled_difference
from sage_sidh.formulas.montgomery import (
    biquadratic_discriminant,
    curve_value,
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
    def _entangled_r(self) -> list[list[int]]:
        """The table for a non-square `a`, then that for a square one."""
        length = self.parameters.entangled_length
        return [elligator.entangled_r(self.field, square, length) for square in (True, False)]

    def line(self, a: Element) -> KummerLine:
        """Return the line of a curve on which Elligator works."""
        require(a != ZERO, "A = 0, where every Elligator point is (0, 0)")
        return checked_line(self.field, a)

    def is_on_curve(self, a: Element, x: Element) -> bool:
        """Return whether ``x`` is the abscissa of a rational point."""
        return self.field.is_square(self.field.compile(curve_value)(x, a))

    def entangled(self, a: Element) -> EntangledBasis:
        """Return the entangled basis of 2-power order ([PDJ2020]_, Algorithms B.3 and 2.1)."""
        field, u = self.field, elligator.entangled_u(self.field)
        self.line(a)
        square = field.is_square(a)
        table = self._entangled_r[square]
        for counter in range(_COUNTERS if table else 0):
            r = table[counter] if counter < len(table) else table[-1] + counter - len(table) + 1
            v = elligator.v(field, u, r)
            x0, x1 = field.compile(elligator_pair)(a, v)
            if r % field.p and field.is_square(v) != square and self.is_on_curve(a, x0):
                constants = a, field.element(1, 1), field.element(r)
                difference = field.compile(entangled_difference)(x0, x1, *constants)
                return EntangledBasis(int(square), counter, ((x0, ONE), (x1, ONE), difference))
        raise MalformedError("the search for an entangled basis overruns its counter")

    def require_in_class(self, line: KummerLine, points: tuple[XPoint, ...]) -> None:
        """Refuse a curve on which `p + 1` does not kill the given points."""
        require(
            all(line.is_killed(R, self.parameters.prime.value + 1) for R in points),
            _NOT_SUPERSINGULAR,
        )

    def candidate(self, a: Element, counter: int, r: int) -> Candidate:
        """Return the Elligator point for ``r`` ([PDJ2020]_, Algorithm B.5)."""
        pair = self.field.compile(elligator_pair)(a, elligator.v(self.field, self.non_square, r))
        side = int(not self.is_on_curve(a, pair[0]))
        return Candidate(counter, side, pair[side])

    def _candidates(self, a: Element) -> Iterator[Candidate]:
        self.line(a)
        for counter in range(1, _COUNTERS):
            # The first counter past the table repeats the last entry: the format has it so.
            yield self.candidate(a, counter, counter - (counter > self.parameters.elligator_length))
        raise MalformedError("the search for a basis overruns its counter")

    def search(self, a: Element, extends: Callable[[Element], bool]) -> tuple[Candidate, Candidate]:
        """Return the first two candidates that ``extends`` accepts as new and independent."""
        accepted = (candidate for candidate in self._candidates(a) if extends(candidate.x))
        first = next(accepted)
        require(first.counter < _COUNTERS // 2, "the search for a basis overruns its counter")
        return first, next(accepted)

    def by_cofactor(self, a: Element, ell: int) -> tuple[Candidate, Candidate]:
        r"""Return the basis of odd order, multiplying each candidate by `(p+1)/\ell`."""
        line = self.line(a)
        kept: list[XPoint] = []

        def extends(x: Element) -> bool:
            point = line.multiply((x, ONE), (self.parameters.prime.value + 1) // ell)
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
