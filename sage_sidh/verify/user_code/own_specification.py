"""
Refusing a user's specification that contradicts itself, before any formula is judged by it.

A case whose assumptions no point meets holds no input, so every formula would pass it. The usual
cause is a case that sets `z = 0` and forgets to drop the generic assumption that `z` is not zero.
We therefore look for a point of each case, at which its results are defined and its lemmas hold.
"""

from itertools import islice

from sage_sidh._support.errors import InputError, quote
from sage_sidh.program.model import Program
from sage_sidh.verify.prover.decision import first_trial
from sage_sidh.verify.prover.obligation import Comparison, Obligation
from sage_sidh.verify.prover.sampling import trials
from sage_sidh.verify.specs import cases
from sage_sidh.verify.specs.model import Specification

#: A lemma may be false for only some of the roots.
_TRIALS_OF_LEMMAS = 8


def _against_itself(spec: Specification) -> Obligation:
    """Return the obligation of an empty formula whose outputs are the results themselves."""
    comparisons: list[Comparison] = []
    for names in (tuple(spec.results), *spec.groups):
        steps = tuple(spec.results[name].index for name in names)
        comparisons.append(Comparison(names, steps, steps, projective=bool(comparisons)))
    program = Program(tuple(spec.recorder.steps), ())
    return Obligation(spec, program, inputs={}, formula=range(0), comparisons=tuple(comparisons))


def require_consistent(path: str) -> None:
    """Refuse the file at ``path`` unless each of its cases holds at some point."""
    for label, spec in cases(path):
        place = f"{path}: in the case {quote(label)}"
        obligation = _against_itself(spec)
        trial = first_trial(obligation)
        if trial is None:
            raise InputError(
                f"{place}, no point was found that meets the assumptions and gives the results a "
                "value; look for a condition to drop, or a division by zero"
            )
        further = islice(trials(obligation, trial.q), _TRIALS_OF_LEMMAS if spec.lemmas else 0)
        points = [trial.values, *(other.values for other in further)]
        for wire, lemma in spec.lemmas:
            if any(values[wire.index] for values in points):
                raise InputError(f"{place}, the lemma {quote(lemma)} is false")
