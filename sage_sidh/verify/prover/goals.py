r"""
All that must vanish for an obligation to hold, and why each does.

A *difference* is a lemma, an output less its wanted value, or a minor of a projective output. It
vanishes because of the relations alone, or else by an identity on the locus of the path.

Code that takes a square root may be right under one *alternative* for one sign of the root, and
under another for the other sign. At each point, all the differences of some one alternative must
vanish. That is so if and only if every product of one difference from each alternative does.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple

from sage_sidh.verify.prover.locus import Combination, Locus
from sage_sidh.verify.prover.obligation import Comparison
from sage_sidh.verify.prover.symbolic import SymbolicRun

#: The steps ``a`` of a lemma, ``a, b`` of `a - b`, or ``a, b, c, d`` of `ad - bc`.
Difference = tuple[int, ...]


class Goal(NamedTuple):
    """A product of differences that vanishes, with a ``reason`` if the relations give none."""

    differences: Sequence[Difference]
    denominator: Any = 1
    reason: Combination | None = None


def _differences(comparisons: Sequence[Comparison]) -> Iterator[Difference]:
    for comparison in comparisons:
        pairs = list(zip(comparison.got, comparison.wanted))
        if comparison.projective:
            yield from ((*first, *second) for first, second in combinations(pairs, 2))
        else:
            yield from pairs


def _value(difference: Difference, values: Mapping[int, Any]) -> Any:
    match [values[step] for step in difference]:
        case [a, b, c, d]:
            return a * d - b * c
        case [a, b]:
            return a - b
    return values[difference[0]]


class Goals:
    """The goals of the obligation in ``run``. ``shown`` collects those that vanish."""

    def __init__(self, run: SymbolicRun) -> None:
        self._run = run
        #: The inputs that take the path. Without equations, it is made only if it is needed.
        self.locus = Locus(run) if run.obligation.zeros else None
        self.shown: list[Goal] = []

    def _show(self, *differences: Difference) -> bool:
        run = self._run
        value = prod((_value(k, run.values) for k in differences[1:]), start=run.ring.one())
        value *= _value(differences[0], run.values)
        if run.vanishes(value):
            self.shown.append(Goal(differences))
            return True
        if not self.locus and run.obligation.nonzeros and run.relations:
            self.locus = Locus(run)  # Where r^2 = y^2, to know r != y is to know r = -y.
        if not self.locus:
            return False
        if reason := self.locus.vanishing(run.numerator(value)):
            self.shown.append(Goal(differences, run.denominator(value), reason))
        return reason is not None

    def all_vanish(self) -> bool:
        """Return whether the lemmas hold, and the outputs are right."""
        obligation, values = self._run.obligation, self._run.values
        if not all(self._show((lemma.wire.index,)) for lemma in obligation.spec.lemmas):
            return False
        if not obligation.alternatives:
            return all(map(self._show, _differences(obligation.comparisons)))
        choices = [obligation.comparisons]
        for alternative in obligation.alternatives:
            if all(map(self._show, _differences(alternative.conditions))):
                choices.append(alternative.comparisons)
        distinct = {
            tuple(values[k] for c in choice for k in c.wanted): choice for choice in choices
        }
        left = [[k for k in _differences(c) if not self._show(k)] for c in distinct.values()]
        return all(self._show(*differences) for differences in product(*left))
