r"""
Following a function down every path that an input of one case can take.

The reader gives a tree. At each fork we ask the prover, for both answers to the test, whether any
input of the case gets that far. A branch is dropped only if it is *proved* that none does. Every
other path must give the right result, for the inputs that take it. A function without tests is a
tree with one path.

One Gröbner basis can take all the time there is, so the paths of a function that branches are
decided in a process of their own. That hands back its findings, and the walk is then repeated here
to pair them with their obligations.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.readers.user_formula import Answers, DeadEnd, Fork, UserFormula
from sage_sidh.verify.prover.decision import decide, first_trial, why_no_input
from sage_sidh.verify.prover.evidence import describe, smallest_like
from sage_sidh.verify.prover.finding import Finding, LimitReached
from sage_sidh.verify.prover.limits import Deadline, isolated
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.user_code.bound_formula import BoundFormula


class PathEnd(NamedTuple):
    """The verdict on one path. If ``is_impossible``, what is proved is that no input takes it."""

    #: The answers to its tests, in words.
    tests: list[str]
    obligation: Obligation
    finding: Finding
    #: What the reader found, if the path gives a result.
    formula: UserFormula | None = None
    is_impossible: bool = False

    @property
    def where(self) -> str:
        """The path in words."""
        return f"on the path where {' and '.join(self.tests)}" if self.tests else ""


class _NotDecidedYet(Exception):
    """The walk needs a finding that only the other process may look for."""


def _impossibility(path: Obligation, deadline: Deadline) -> Finding | None:
    """Return a proof that no input takes a path, if there is one."""
    found = why_no_input(path, deadline)
    return found and Finding("proved", excluded_characteristics=sorted(found[0].primes))


def _failure(path: Obligation, reason: str, is_wrong: bool) -> Finding:
    """Return the verdict on a path without a result. Only an input that takes it refutes it."""
    trial = first_trial(path)
    if trial is None or trial.outcome != "right":
        return Finding("undecided", f"{reason}, and it is not known whether any input gets there")
    example = describe(path, smallest_like(path, trial))
    if is_wrong:
        return Finding("refuted", reason, path.assumptions(), counterexample=example)
    return Finding("undecided", f"refused: {reason}; that happens {example}")


class PathProver:
    """Decides paths, and keeps its findings: most placements of the arguments repeat them."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._findings: dict[Hashable, Finding | None] = {}
        self._may_decide = True

    def ends(self, formula: UserFormula, bound: BoundFormula, isolate: bool) -> list[PathEnd]:
        """Return the verdicts on the paths in the case of ``bound``, up to the first refutation."""

        def walk() -> list[PathEnd]:
            ends = []
            for end in self._below(formula, bound, (), isolate and not formula.follow):
                ends.append(end)
                if end.finding.verdict == "refuted":
                    break
            return ends

        def findings() -> dict[Hashable, Finding | None] | Exception:
            self._may_decide = True
            try:
                walk()
            except (LimitReached, InputError) as error:
                return error
            return self._findings

        self._may_decide = not formula.follow
        try:
            return walk()
        except _NotDecidedYet:
            found = isolated(findings, self._deadline)
        if isinstance(found, Exception):
            raise found
        self._findings = found
        return walk()

    def _finding(
        self,
        bound: BoundFormula,
        path: Obligation,
        question: str,
        ask: Callable[[], Finding | None],
    ) -> Finding | None:
        """Return the answer to a question about an obligation, asking it only once."""
        steps = [[k.wire.index for k in side] for side in (path.zeros, path.nonzeros, path.roots)]
        compared = tuple((k.got, k.wanted, k.projective) for k in path.comparisons)
        key = bound.case, question, path.program.steps, compared, *map(tuple, steps)
        if key not in self._findings:
            if not self._may_decide:
                raise _NotDecidedYet
            self._findings[key] = ask()
        found = self._findings[key]
        return found and replace(found)

    def _end(
        self,
        bound: BoundFormula,
        path: Obligation,
        node: UserFormula | Fork | DeadEnd,
        question: str,
        ask: Callable[[], Finding],
    ) -> PathEnd:
        finding = self._finding(bound, path, question, ask)
        assert finding, "a path that is not dropped has a verdict"
        return PathEnd(list(map(str, node.route.guards)), path, finding)

    def _failed(
        self, bound: BoundFormula, node: UserFormula | Fork | DeadEnd, reason: str, is_wrong: bool
    ) -> PathEnd:
        path = bound.start_of(node.listing, node.route)
        return self._end(bound, path, node, reason, partial(_failure, path, reason, is_wrong))

    def _below(
        self, formula: UserFormula, bound: BoundFormula, answers: Answers, isolate: bool
    ) -> Iterator[PathEnd]:
        """Yield the ends of the paths that begin with some answers."""
        node = formula.follow(answers) if formula.follow else formula
        if isinstance(node, DeadEnd):
            yield self._failed(bound, node, node.reason, is_wrong=node.stops)
        elif isinstance(node, Fork):
            yield from self._both_sides(formula, bound, answers, node)
        else:
            try:
                path = bound.along(node).obligation()
            except InputError as error:
                if not answers:
                    raise
                yield self._failed(bound, node, str(error), is_wrong=node.skips_output)
                return
            ask = partial(decide, path, self._deadline, isolate)
            yield self._end(bound, path, node, "right?", ask)._replace(formula=node)

    def _both_sides(
        self, formula: UserFormula, bound: BoundFormula, answers: Answers, fork: Fork
    ) -> Iterator[PathEnd]:
        dropped = 0
        for answer in (False, True):
            route = fork.route_if(answer)
            path = bound.start_of(fork.listing, route)
            ask = partial(_impossibility, path, self._deadline)
            if proof := self._finding(bound, path, "impossible?", ask):
                dropped += 1
                yield PathEnd(list(map(str, route.guards)), path, proof, is_impossible=True)
            else:
                yield from self._below(formula, bound, (*answers, answer), isolate=False)
        if dropped == 2:  # As it has when a root is taken of a quotient by zero.
            yield self._failed(bound, fork, f"{fork.guard.test} has no answer", is_wrong=False)
