r"""
Which outputs of a function may be the same memory as its inputs.

A function is proved with every argument in memory of its own. But callers write ``xDBL(P, P)``, and
a function that stores part of its result before it has read all of its input is then wrong. So the
proof is repeated for each *placement*: a way of putting arguments that are only written onto
inputs of the same type.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product
from math import prod
from typing import Literal

from sage_sidh._support.errors import InputError
from sage_sidh.program.listing import Listing, Register
from sage_sidh.readers.user_formula import PointerArgument, variable_of
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.finding import Finding, Verdict
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.report.details import Aliasing
from sage_sidh.verify.user_code.bound_formula import BoundFormula

_MAX_PLACEMENTS = 500

Pointers = Mapping[str, PointerArgument]

#: For some written arguments, the read argument whose memory each shares.
Placement = dict[str, str]

_Outcome = Literal["right", "wrong", "undecided"]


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


def _overlaid(formula: BoundFormula, placement: Placement) -> BoundFormula:
    """Return the formula as it runs when the arguments are so placed."""

    def moved(register: Register) -> Register:
        root = variable_of(register)
        return register._replace(name=placement.get(root, root) + register.name.removeprefix(root))

    listing = Listing()
    for step in formula.listing:
        sources = tuple(s if isinstance(s, int) else moved(s) for s in step.sources)
        listing.append(step._replace(target=moved(step.target), sources=sources))
    return replace(
        formula,
        listing=listing,
        outputs={moved(register): value for register, value in formula.outputs.items()},
        preserved=tuple(k for k in formula.preserved if variable_of(k) not in placement.values()),
    )


def _verdict(
    overlaid: BoundFormula, plain: Obligation, proof: Finding, deadline: Deadline
) -> Verdict:
    """Return the verdict on a placement, given the obligation and the proof without one."""
    try:
        obligation = overlaid.obligation()
    except InputError:
        return "refuted"
    # Most placements leave the flow of values as it was, and so need no second proof.
    compared, plainly_compared = ([c.got for c in o.comparisons] for o in (obligation, plain))
    if obligation.program == plain.program and compared == plainly_compared:
        return "proved"
    finding = decide(obligation, deadline, isolate=True)
    # The verdict prints one list of exceptions, which must hold for this placement too.
    has_more_exceptions = not (
        set(finding.degenerate) <= set(proof.degenerate)
        and set(finding.excluded_characteristics) <= set(proof.excluded_characteristics)
    )
    return "undecided" if has_more_exceptions else finding.verdict


def _outcome(verdict: Verdict, placement: Placement, pointers: Pointers) -> _Outcome:
    """Return what a verdict on the overlaid listing says about the function itself."""
    for written, read in placement.items():
        # An overwritten flag could have sent the function down another branch.
        if pointers[written].scalars & pointers[read].scalars:
            return "undecided"
    if verdict == "refuted":
        return "wrong"
    is_undefined_in_c = any(read in pointers[root].apart for root, read in placement.items())
    return "right" if verdict == "proved" and not is_undefined_in_c else "undecided"


def _hopeless_pairs(outcomes: list[tuple[Placement, _Outcome]]) -> set[tuple[str, str]]:
    """Return the pairs of arguments with which every placement is wrong."""
    pairs = {pair for placement, _ in outcomes for pair in placement.items()}
    for placement, outcome in outcomes:
        if outcome != "wrong":
            pairs -= placement.items()
    return pairs


def aliasing(
    formula: BoundFormula, pointers: Pointers, proof: Finding, deadline: Deadline
) -> Aliasing:
    """
    Return the placements of a function that has a ``proof``, sorted by their verdicts. A pair that
    is wrong in every placement is listed only once, alone.
    """
    plain, choices = formula.obligation(), _choices(formula, pointers)
    outcomes = []
    for placement in _placements(choices):
        verdict = _verdict(_overlaid(formula, placement), plain, proof, deadline)
        outcomes.append((placement, _outcome(verdict, placement, pointers)))
    hopeless = _hopeless_pairs(outcomes)
    found = Aliasing(right=[], wrong=[], undecided=[])
    for placement, outcome in outcomes:
        if len(placement) == 1 or hopeless.isdisjoint(placement.items()):
            pairs = (f"{pointers[a].name} = {pointers[b].name}" for a, b in placement.items())
            found[outcome].append(" and ".join(pairs))
    if prod(map(len, choices.values())) > _MAX_PLACEMENTS:
        found["undecided"].append(f"the placements after the first {_MAX_PLACEMENTS}")
    return found
