r"""
Why a formula was refuted: what it is right for, or which single token would make it right.

Most refutations have a small cause. The code may expect another convention for the curve constant,
or the other model, or one sign may be wrong. We try each such change at one point, and report it
only if the changed formula is then proved.

EXAMPLES::

    sage: from sage_sidh import prove
    sage: text = "s = (X + Z)^2; d = (X - Z)^2; e = s - d; U = s*d; V = e*(s + k*e)"
    sage: details = prove(text, "xdbl", "X, Z, k=(a+2)/4", "U=X, V=Z").details
    sage: details["causes"]
    ['right if the inputs are k=(a-2)/4']
    sage: details["repairs"]
    ['line 1: V = e * (s + (k * e))  ->  V = e * (d + (k * e))']
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.mutations import mutations
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.finding import LimitReached
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import Bindings, grouped
from sage_sidh.verify.prover.sampling import compare, unforeseeable_trials
from sage_sidh.verify.user_code.bound_formula import (
    BoundFormula,
    conventions,
    curve_constants,
    described,
)

#: How many instructions the search for repairs may run in all.
_REPAIR_STEPS = 3_000_000
_MAX_REPAIRS = 40

#: The specifications' ordinates, and the point that each belongs to.
_ORDINATES = {"y": "P", "yP": "P", "yQ": "Q", "yU": "U", "U4": "P"}


class _Reading(NamedTuple):
    """The same code under other bindings, and what to say if it is right so."""

    cause: str
    formula: BoundFormula


def _is_proved(formula: BoundFormula, deadline: Deadline) -> bool:
    """Return whether a variation is proved. One that makes no sense is not."""
    deadline()
    try:
        if not formula.looks_right():
            return False
        return decide(formula.obligation(), deadline, isolate=True).verdict == "proved"
    except InputError:
        return False


def _negated(bindings: Bindings, is_chosen: Callable[[str], bool]) -> Bindings:
    """Return the bindings with the chosen symbols replaced by their negatives."""
    changed = {}
    for register, expression in bindings.items():
        chosen = set(filter(is_chosen, expression.names))
        terms: list[int | str] = []
        for term in expression.terms:
            terms += [term, "~"] if term in chosen else [term]
        changed[register] = expression._replace(terms=tuple(terms))
    return changed


def _other_conventions(formula: BoundFormula) -> Iterator[_Reading]:
    """Yield the formula with its curve constants read in each known way."""
    for convention in filter(None, conventions(list(curve_constants(formula.inputs)))):
        cause = f"right if the inputs are {described(convention)}"
        yield _Reading(cause, formula.rebound(inputs=convention))
    for convention in filter(None, conventions(list(curve_constants(formula.outputs)))):
        cause = f"right if the outputs are {described(convention)}"
        yield _Reading(cause, formula.rebound(outputs=convention))


def _mirror_images(formula: BoundFormula) -> Iterator[_Reading]:
    """Yield the formula for the negative of a point, and for the curve with x replaced by -x."""
    for ordinate, point in _ORDINATES.items():
        negated = _negated(formula.inputs, ordinate.__eq__)
        yield _Reading(f"right for −{point}", formula.rebound(inputs=negated))

    def is_coefficient(name: str) -> bool:
        return name in ("a", "A")

    def flips(name: str) -> bool:
        return name[0] in "xX" or is_coefficient(name)

    mirror = "right for the model x ↦ −x"
    outputs, inputs = _negated(formula.outputs, flips), _negated(formula.inputs, flips)
    yield _Reading(f"{mirror} of the result", formula.rebound(outputs=outputs))
    yield _Reading(f"{mirror} of the input", formula.rebound(inputs=inputs))
    inputs = _negated(formula.inputs, is_coefficient)
    yield _Reading(f"{mirror}, whose coefficient is −a", formula.rebound(inputs=inputs))


def _readings(formula: BoundFormula, signs: Collection[int]) -> Iterator[_Reading]:
    """Yield the other readings of the code. The models of ``signs`` have been tried already."""
    for sign, model in formula.spec.models.items():
        if sign not in signs:
            cause = f"right for the model x ↦ −x, where {model}"
            yield _Reading(cause, replace(formula, sign=sign))
    for sign in signs:
        yield from _other_conventions(replace(formula, sign=sign))
    yield from _mirror_images(formula)


def causes(formula: BoundFormula, signs: Collection[int], deadline: Deadline) -> list[str]:
    """Return the other readings under which the formula is proved, as far as time allows."""
    found = []
    with suppress(LimitReached):
        for cause, variation in _readings(formula, signs):
            if cause not in found and _is_proved(variation, deadline):
                found.append(cause)
    return found


def overwritten_inputs(formula: BoundFormula) -> list[Register]:
    """Return the inputs that should be preserved, and are seen to change at a random point."""
    obligation = formula.obligation()
    trial = next(unforeseeable_trials(obligation), None)
    if trial is None or trial.outcome == "degenerate":
        return []
    return [
        comparison.preserves
        for comparison in obligation.comparisons
        if comparison.preserves
        and trial.values[comparison.got[0]] != trial.values[comparison.wanted[0]]
    ]


def _screen(formula: BoundFormula) -> Callable[[Listing], bool]:
    """Return a quick test of whether a changed listing gives the wanted values at one point."""
    obligation = formula.obligation()
    trial = next(unforeseeable_trials(obligation), None)
    if trial is None:
        return lambda listing: False
    inputs = {register: trial.values[index] for register, index in obligation.inputs.items()}
    groups = grouped(formula.spec, formula.outputs)
    wanted = [[trial.values[k] for k in comparison.wanted] for comparison in obligation.comparisons]

    def passes(listing: Listing) -> bool:
        try:
            memory = listing.run(inputs, trial.algebra.constant)
            return all(
                compare([memory[register] for register in registers], values, projective) == "right"
                for (registers, projective), values in zip(groups, wanted)
            )
        # A mutant may read what is unset, divide by zero, or take parts where there are none.
        except (InputError, KeyError, ZeroDivisionError, AttributeError, TypeError):
            return False

    return passes


def repairs(formula: BoundFormula, signs: Collection[int], deadline: Deadline) -> list[str]:
    """Return the changes of one token after which the formula is proved, as far as time allows."""
    models = [replace(formula, sign=sign) for sign in signs]
    screens = [_screen(model) for model in models]
    candidates = mutations(formula.listing, [*formula.inputs, *formula.outputs])
    found: list[str] = []
    with suppress(LimitReached):
        for change, listing in islice(candidates, _REPAIR_STEPS // max(1, len(formula.listing))):
            deadline()
            for model, passes in zip(models, screens):
                is_new = passes(listing) and str(change) not in found
                if is_new and _is_proved(replace(model, listing=listing), deadline):
                    found.append(str(change))
            if len(found) >= _MAX_REPAIRS:
                break
    return found
