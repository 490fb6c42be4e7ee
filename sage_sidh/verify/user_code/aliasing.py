r"""
Which outputs of a function may be the same memory as its inputs.

A function is proved with every argument in memory of its own. But callers write ``xDBL(P, P)``, and
a function that stores part of its result before it has read all of its input is then wrong. So the
function is read and proved again for each *placement*: a way of putting arguments that are only
written onto inputs of the same type.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import prod
from typing import Literal

from sage_sidh._support.errors import InputError
from sage_sidh.readers.user_formula import PointerArgument, UserFormula, variable_of
from sage_sidh.verify.prover.finding import LimitReached, Verdict
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.report.details import Aliasing
from sage_sidh.verify.user_code.bound_formula import BoundFormula
from sage_sidh.verify.user_code.coverage import CaseCoverage
from sage_sidh.verify.user_code.library_check import LibraryCheck

_MAX_PLACEMENTS = 500

Pointers = Mapping[str, PointerArgument]

#: For some written arguments, the read argument whose memory each shares.
Placement = dict[str, str]

_Outcome = Literal["right", "wrong", "undecided"]
_OUTCOMES: dict[str, _Outcome] = {"proved": "right", "refuted": "wrong"}


def _could_be_one(first: PointerArgument, second: PointerArgument) -> bool:
    """Return whether a caller could pass the same memory for two arguments."""
    return first.kind == second.kind and bool(first.functions & second.functions)


def _choices(formula: BoundFormula, pointers: Pointers) -> dict[str, list[str | None]]:
    """Return where each write-only argument could be: on its own, or on an input."""
    written = {variable_of(step.target) for step in formula.listing}
    given = {variable_of(register) for register in formula.inputs}
    # An input that is used as scratch space counts too, but no caller puts two results in one
    # place.
    inputs = [root for root in pointers if root in given - set(map(variable_of, formula.outputs))]
    return {
        root: [None, *(other for other in inputs if _could_be_one(pointers[root], pointers[other]))]
        for root in pointers
        if root in written - given
    }


def _placements(choices: Mapping[str, list[str | None]]) -> Iterator[Placement]:
    """Yield each placement in which no two written arguments share memory."""
    for choice in islice(product(*choices.values()), 1, _MAX_PLACEMENTS):
        placement = {root: target for root, target in zip(choices, choice) if target}
        if len(set(placement.values())) == len(placement):
            yield placement


def _untried(formula: UserFormula, choices: Mapping[str, list[str | None]]) -> Iterator[str]:
    """Yield the pairs of objects that could be one, and that no placement puts together."""
    for written, given in formula.alike:
        first, second = variable_of(written), variable_of(given)
        is_same_path = written.name.removeprefix(first) == given.name.removeprefix(second)
        if not (is_same_path and second in choices.get(first, ())):
            yield f"{written} = {given}"


def _overlaid(
    formula: UserFormula, bound: BoundFormula, placed: UserFormula, placement: Placement
) -> BoundFormula:
    """Return the bindings of ``formula`` on the listing that was read for a placement."""
    moved = dict(zip(formula.outputs, placed.outputs, strict=True))
    return replace(
        bound.along(placed),
        outputs={moved[register]: value for register, value in bound.outputs.items()},
        preserved=tuple(k for k in bound.preserved if variable_of(k) not in placement.values()),
    )


def _changed(formula: UserFormula) -> set[str]:
    """Return the integer inputs that a function overwrites."""
    return {name for name, is_changed in formula.watched.items() if is_changed}


def _verdict(
    placed: UserFormula,
    overlaid: BoundFormula,
    coverage: CaseCoverage,
    library: LibraryCheck,
    may_change: set[str],
) -> Verdict:
    """Return the verdict on a placement, on every path of every case that is proved without one."""
    try:
        verdict, paths = coverage.again(placed, overlaid)
    except InputError:
        return "refuted"
    if any(_changed(path) - may_change for path in paths):
        return "refuted"
    if verdict == "proved" and not all(library.allows(k, overlaid.preserved) for k in paths):
        return "undecided"
    return verdict


def _placed(formula: UserFormula, placement: Placement) -> UserFormula | None:
    """Return the function as it runs on a placement, or ``None`` if C gives that no meaning."""
    try:
        return formula.placed(placement) if formula.placed else None
    except InputError:
        return None


def _hopeless_pairs(outcomes: list[tuple[Placement, _Outcome]]) -> set[tuple[str, str]]:
    """Return the pairs of arguments with which every placement is wrong."""
    pairs = {pair for placement, _ in outcomes for pair in placement.items()}
    for placement, outcome in outcomes:
        if outcome != "wrong":
            pairs -= placement.items()
    return pairs


def aliasing(
    formula: UserFormula,
    bound: BoundFormula,
    coverage: CaseCoverage,
    library: LibraryCheck,
    deadline: Deadline,
) -> Aliasing:
    """
    Return the placements of a function that is proved, sorted by their verdicts. A pair that
    is wrong in every placement is listed only once, alone.
    """
    pointers = formula.pointers
    choices = _choices(replace(bound, listing=formula.listing), pointers)
    outcomes: list[tuple[Placement, _Outcome]] = []
    for placement in _placements(choices):
        verdict = "undecided"
        with suppress(LimitReached):
            deadline()
            if placed := _placed(formula, placement):
                overlaid = _overlaid(formula, bound, placed, placement)
                verdict = _verdict(placed, overlaid, coverage, library, _changed(formula))
        outcomes.append((placement, _OUTCOMES.get(verdict, "undecided")))
    hopeless = _hopeless_pairs(outcomes)
    found = Aliasing(right=[], wrong=[], undecided=list(_untried(formula, choices)))
    for placement, outcome in outcomes:
        if len(placement) == 1 or hopeless.isdisjoint(placement.items()):
            pairs = (f"{pointers[a].name} = {pointers[b].name}" for a, b in placement.items())
            found[outcome].append(" and ".join(pairs))
    if prod(map(len, choices.values())) > _MAX_PLACEMENTS:
        found["undecided"].append(f"the placements after the first {_MAX_PLACEMENTS}")
    return found
