"""
Change each operation of each proved program, and judge every mutant.

Run this file to print the counts.
"""

import random
from collections import Counter
from itertools import combinations

import sage_oracle

from sage_sidh import InputError
from sage_sidh._support.expression import OPERATORS
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.model import Program
from sage_sidh.program.mutations import Change, variants
from sage_sidh.program.operations import COMPLEX
from sage_sidh.verify.catalogue import select
from sage_sidh.verify.catalogue.claims import Identity
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import grouped
from sage_sidh.verify.prover.sampling import fill, trials

PROVED = [
    claim for claim in select(()) if isinstance(claim, Identity) and claim.expected == "proved"
]

#: Not one of the fields that the prover samples from.
PRIME = 2**107 - 1


def involves_i(program, index):
    return any(program.steps[k].op in COMPLEX for k in program.needed([index]))


class Judge:
    """Runs listings at points of a case's specification, beside Sage's curves."""

    def __init__(self, case):
        self.case, obligation = case, case.obligation()
        setting, self.outputs = obligation.spec, case.output_bindings()
        self.groups, self.points = grouped(setting, self.outputs), []
        program = Program(tuple(setting.recorder.steps), ())
        for trial, _ in zip(trials(obligation, PRIME), range(2)):
            values, field = dict(trial.values), trial.algebra.constant
            names = {
                name: wire.index
                for name, wire in setting.given.items()
                if obligation.is_complex or not involves_i(program, wire.index)
            }
            for index, step in enumerate(program.steps):
                if step.op == "input":
                    values.setdefault(index, field(index + 2))
            fill(program, program.needed(names.values()), values, trial.algebra)
            given = {name: values[index] for name, index in names.items()}
            inputs = {
                register: trial.values[index] for register, index in obligation.inputs.items()
            }
            results = sage_oracle.results(case.spec, case.sign, given)
            self.has_curve = results is not None
            wanted = (
                self._expected(given | results, field)
                if results
                else self._run(case.listing, inputs, field)
            )
            self.points.append((inputs, field, wanted))

    def _expected(self, symbols, field):
        operators = {**OPERATORS, "/": lambda a, b: a / field(b)}
        return {
            register: expression.fold(
                lambda term: symbols.get(term, term) if isinstance(term, str) else field(term),
                operators | {"^": lambda a, b: a ** int(b)},
            )
            for register, expression in self.outputs.items()
        }

    def _run(self, listing, inputs, field):
        memory = listing.run(inputs, field)
        return {register: memory[register] for register in self.outputs}

    def is_right(self, listing):
        assert self.points
        for inputs, field, wanted in self.points:
            got = self._run(listing, inputs, field)
            for registers, projective in self.groups:
                pairs = combinations(registers, 2)
                crossed = all(got[a] * wanted[b] == got[b] * wanted[a] for a, b in pairs)
                if not (
                    crossed and any(got[k] for k in registers)
                    if projective
                    else all(got[k] == wanted[k] for k in registers)
                ):
                    return False
        return True


def live_positions(listing, outputs):
    """Return the instructions that the checked outputs depend on."""
    needed, positions = set(outputs), []
    for position, instruction in reversed(list(enumerate(listing))):
        if instruction.target in needed:
            needed.remove(instruction.target)
            needed |= {source for source in instruction.sources if isinstance(source, Register)}
            positions.append(position)
    return positions


def mutants(case):
    """Yield changes of each sign and operator, and of each operand to two earlier values."""
    listing, inputs = case.listing, list(case.obligation().inputs)
    for position in live_positions(listing, case.output_bindings()):
        earlier = list(dict.fromkeys([*inputs, *(step.target for step in listing[:position])]))
        operands = random.Random(position).sample(earlier, min(2, len(earlier)))
        for variant in variants(listing[position], operands):
            if variant.target == listing[position].target:
                changed = Listing([*listing[:position], variant, *listing[position + 1 :]])
                yield Change(listing, changed, position), changed


def outcomes(claim):
    counts = Counter()
    for case in claim.bindings:
        judge = Judge(case)
        for change, listing in mutants(case):
            try:
                obligation = case.obligation(listing)
            except InputError:
                counts["refused as ill-typed"] += 1
                continue
            verdict = decide(obligation, Deadline(120)).verdict
            if verdict == "refuted":
                counts["refuted"] += 1
                continue
            assert verdict == "proved" and judge.is_right(listing), f"{claim.id}: {change}"
            counts[
                "right on Sage's curves" if judge.has_curve else "same values as the original"
            ] += 1
    return counts


if __name__ == "__main__":
    total = sum(map(outcomes, PROVED), Counter())
    print(f"{total.total()} mutants of {len(PROVED)} claims: {dict(total)}")
