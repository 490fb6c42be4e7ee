"""Which outputs of a C function may be the same memory as its inputs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product
from typing import Any

from sage_sidh.errors import InputError
from sage_sidh.program.entry import Argument
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.machine import split_name
from sage_sidh.verify.limits import Deadline
from sage_sidh.verify.problem import Problem
from sage_sidh.verify.prover import decide

_MAX_PLACEMENTS = 500


def _root(register: Register) -> str:
    return split_name(register.name)[0]


def _placements(problem: Problem, pointers: Mapping[str, Argument]) -> Iterator[dict[str, str]]:
    """Yield each way of putting write-only arguments onto distinct read-only ones."""
    written = {_root(step.target) for step in problem.listing} & set(pointers)
    given = {_root(register) for register in problem.inputs} & set(pointers)
    outputs = [root for root in pointers if root in written - given]
    inputs = [root for root in pointers if root in given - written]
    options = [
        [None, *(k for k in inputs if pointers[k].kind == pointers[root].kind)] for root in outputs
    ]
    for choice in islice(product(*options), 1, _MAX_PLACEMENTS):
        placement = {root: target for root, target in zip(outputs, choice) if target}
        if len(set(placement.values())) == len(placement):
            yield placement


def _overlaid(problem: Problem, placement: Mapping[str, str]) -> Problem:
    def moved(operand: Any) -> Any:
        if not isinstance(operand, Register) or _root(operand) not in placement:
            return operand
        return operand._replace(
            name=placement[_root(operand)] + operand.name.removeprefix(_root(operand))
        )

    listing = Listing(
        step._replace(target=moved(step.target), sources=tuple(map(moved, step.sources)))
        for step in problem.listing
    )
    return replace(
        problem, listing=listing, outputs={moved(k): v for k, v in problem.outputs.items()}
    )


def aliasing(
    problem: Problem, pointers: Mapping[str, Argument], deadline: Deadline
) -> dict[str, list[str]]:
    """Return the placements of a proved function under ``right``, ``wrong`` and ``undecided``."""
    plain = problem.obligation()
    found: dict[str, list[str]] = {"right": [], "wrong": [], "undecided": []}
    for placement in _placements(problem, pointers):
        try:
            obligation = _overlaid(problem, placement).obligation()
            # Most placements leave the flow of values as it was, and so need no second proof.
            is_same = obligation.program == plain.program and [
                c.got for c in obligation.comparisons
            ] == [c.got for c in plain.comparisons]
            verdict = "proved" if is_same else decide(obligation, deadline, True).verdict
        except InputError:
            verdict = "refuted"
        # An overwritten flag could have sent the function down another branch.
        if any(pointers[a].scalars & pointers[b].scalars for a, b in placement.items()):
            verdict = "undecided"
        if verdict == "proved" and any(b in pointers[a].apart for a, b in placement.items()):
            verdict = "undecided"  # C leaves the call undefined.
        label = " and ".join(
            f"{pointers[a].name} = {pointers[b].name}" for a, b in placement.items()
        )
        found[{"proved": "right", "refuted": "wrong"}.get(verdict, verdict)].append(label)
    return found
