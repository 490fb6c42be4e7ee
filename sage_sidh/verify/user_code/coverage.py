r"""
The verdict on a formula in each case of its specification.

A specification divides its inputs into *cases*: the generic one, the point at infinity, and so on.
A formula *claims* some of them, and is proved only if it is right in each of those:

- Straight-line code claims the generic case. The usual formulas are known to fail elsewhere, so the
  other cases are only tried, and one in which it fails is reported as *not covered*.
- A function that branches on field elements, or returns a truth value, claims every case.
- A user who names cases claims exactly those.

EXAMPLES:

The usual doubling is right everywhere, and an affine one cannot be::

    sage: from sage_sidh import prove
    sage: text = "U = (X^2 - Z^2)^2; V = 4*X*Z*(X^2 + a*X*Z + Z^2); u = U/V"
    sage: prove(text.rpartition(";")[0], "xdbl", "X, Z, a", "U=X, V=Z").unproved_cases
    []
    sage: prove(text, "xdbl", "X, Z, a", "u=x").unproved_cases
    ['P = O', 'P = (0, 0)', 'P has order 2 and is not (0, 0)']
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from sage_sidh._support.errors import InputError, quote
from sage_sidh.program.cost import UNITS, Cost
from sage_sidh.readers.llvm.values import BeyondLimits
from sage_sidh.readers.user_formula import DeadEnd, UserFormula, walk
from sage_sidh.verify.prover.decision import first_trial
from sage_sidh.verify.prover.finding import Finding, LimitReached, Verdict
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.report.details import CaseRecord, PathRecord
from sage_sidh.verify.specs import cases
from sage_sidh.verify.user_code.bound_formula import GENERIC, BoundFormula
from sage_sidh.verify.user_code.branches import PathEnd, PathProver

ALL = "all"


def _first_failure(findings: Sequence[Finding]) -> Finding | None:
    """Return the first refutation, or else the first finding that is undecided."""
    failures = [finding for finding in findings if finding.verdict != "proved"]
    return min(failures, key=lambda finding: finding.verdict != "refuted", default=None)


def _prefixed(finding: Finding, place: str) -> Finding:
    """Return a failure whose note says where it was found."""
    return replace(finding, note=": ".join(filter(None, [place, finding.note])))


@dataclass
class CaseVerdict:
    """How a formula fares in one case. Without a ``finding`` it was not tried, for a ``reason``."""

    label: str
    is_claimed: bool
    finding: Finding | None = None
    reason: str = ""
    ends: list[PathEnd] = field(default_factory=list)

    @property
    def is_proved(self) -> bool:
        """Whether every path is."""
        return self.finding is not None and self.finding.verdict == "proved"

    def record(self, said: Sequence[str]) -> CaseRecord:
        """Return the case as plain data. Assumptions that are ``said`` already are left out."""
        finding = self.finding or Finding("undecided", self.reason)
        counts = self.is_proved or (self.is_claimed and self.finding)
        note = finding.note
        if not counts and finding.verdict == "refuted":
            note = f"it fails {finding.counterexample}"
        return CaseRecord(
            case=self.label,
            verdict=finding.verdict if counts else "not covered",
            claimed=self.is_claimed,
            note=note,
            assumptions=[k for k in finding.assumptions if self.is_proved and k not in said],
            degenerate=finding.degenerate,
            excluded_characteristics=finding.excluded_characteristics,
            paths=[
                PathRecord(
                    tests=end.tests,
                    verdict="impossible" if end.is_impossible else end.finding.verdict,
                    cost=repr(end.obligation.cost()) if end.formula else None,
                )
                for end in self.ends
                if end.tests
            ],
        )


def _on_all_paths(ends: Sequence[PathEnd], excluded: frozenset[int]) -> Finding:
    """Return the finding on a case: its first failure, or a proof with the caveats of each path."""
    if failure := _first_failure([end.finding for end in ends]):
        return _prefixed(failure, next(end.where for end in ends if end.finding is failure))
    taken = [end.finding for end in ends if not end.is_impossible]
    primes = excluded.union(*(end.finding.excluded_characteristics for end in ends))
    return replace(
        taken[0],
        assumptions=list(dict.fromkeys(line for k in taken for line in k.assumptions)),
        degenerate=list(dict.fromkeys(line for k in taken for line in k.degenerate)),
        excluded_characteristics=sorted(primes),
    )


def branches(formula: UserFormula) -> bool:
    """Return whether a function has two ways to go on. An assertion gives it only one."""
    if not formula.follow:
        return False
    ends = (end for end in walk(formula.follow) if not (isinstance(end, DeadEnd) and end.stops))
    return len(list(islice(ends, 2))) == 2


def _named(labels: Sequence[str], asked: Sequence[str]) -> list[str]:
    """Return the cases that a user's names stand for. Spacing does not matter."""
    by_key = {"".join(label.split()): label for label in labels}
    for name in asked:
        if "".join(name.split()) not in (*by_key, ALL):
            known = "; ".join(labels)
            raise InputError(f"there is no case {quote(name)}; give {ALL}, or one of: {known}")
    return [by_key[key] for key in by_key if key in ["".join(name.split()) for name in asked]]


def _obstacle(bound: BoundFormula) -> str:
    """Return why the bindings say nothing about a case, if they do not."""
    if bound.case == GENERIC:
        return ""
    if not bound.spec.can_give(bound.inputs.values()):
        return "the inputs, as they are bound, cannot hold it"
    if not bound.spec.can_return(bound.outputs.values()):
        return "the outputs, as they are bound, cannot hold its result"
    if first_trial(bound.obligation().without_formula()) is None:
        return "the inputs or the outputs, as they are bound, have no value in it"
    return ""


class CaseCoverage:
    """The verdicts on ``formula`` in the cases of its specification. ``asked`` names some."""

    def __init__(
        self, formula: UserFormula, bound: BoundFormula, asked: Sequence[str], deadline: Deadline
    ) -> None:
        self._prover = PathProver(deadline)
        labels = [case.label for case in cases(bound.spec_name, bound.assume, bound.sign)]
        named = _named(labels, asked)
        self.branches = branches(formula)
        claims_all = self.branches or bool(bound.spec.truths)
        if asked:
            claims_all = ALL in map(str.strip, asked)
        claimed = labels if claims_all else named or [GENERIC]
        self.cases = [CaseVerdict(label, label in claimed) for label in labels]
        for case in sorted(self.cases, key=lambda case: not case.is_claimed):
            if not case.is_claimed and asked:
                case.reason = "it was not asked about"
            elif any(
                k.is_claimed and k.finding and k.finding.verdict == "refuted" for k in self.cases
            ):
                case.reason = "it was not tried, since another case is refuted"
            elif not case.is_claimed and not self.cases[0].is_proved:
                case.reason = "it was not tried, since the generic case is not proved"
            elif self._can_judge(case, bound, is_named=case.label in named):
                self._decide(case, formula, bound)

    def _can_judge(self, case: CaseVerdict, bound: BoundFormula, is_named: bool) -> bool:
        """Return whether the bindings say something about a case. If not, note the reason."""
        try:
            case.reason = _obstacle(replace(bound, case=case.label))
        except InputError as error:
            # The case can occur, and only its comparison fails. So it must not pass in silence.
            case.reason, case.finding = str(error), Finding("undecided", str(error))
        if case.reason and is_named:
            raise InputError(f"the case {case.label} cannot be judged: {case.reason}")
        return not case.reason

    def _decide(self, case: CaseVerdict, formula: UserFormula, bound: BoundFormula) -> None:
        bound = replace(bound, case=case.label)
        try:
            # A case that is only tried is a special one of a proof that has finished, so is small.
            case.ends = self._prover.ends(formula, bound, isolate=case.is_claimed)
            case.finding = _on_all_paths(case.ends, bound.excluded)
        except (LimitReached, BeyondLimits) as limit:
            case.finding = Finding("undecided", str(limit))
        if case.finding.verdict == "refuted" and bound.spec.ignored:
            ignored = ", ".join(bound.spec.ignored)
            note = f"it fails {case.finding.counterexample}, where {ignored} may not hold"
            case.finding = Finding("undecided", note)

    @property
    def proved(self) -> list[CaseVerdict]:
        """The cases that are proved, whether or not they are claimed."""
        return [case for case in self.cases if case.is_proved]

    def finding(self) -> Finding:
        """Return the verdict on all that is claimed. Each case's own assumptions are left out."""
        tried = {k.label: k.finding for k in self.cases if k.is_claimed and k.finding}
        if failure := _first_failure(list(tried.values())):
            label = next(label for label, finding in tried.items() if finding is failure)
            return _prefixed(failure, "" if label == GENERIC else f"in the case {label}")
        first = next(iter(tried.values()))
        shared = [k for k in first.assumptions if all(k in f.assumptions for f in tried.values())]
        if list(tried) != [GENERIC]:
            shared.insert(0, "the inputs are in a case that is proved, and meet its assumptions")
        primes = {q for finding in tried.values() for q in finding.excluded_characteristics}
        return replace(
            first,
            assumptions=shared,
            degenerate=[
                line if label == GENERIC else f"{label}: {line}"
                for label, finding in tried.items()
                for line in finding.degenerate
            ],
            excluded_characteristics=sorted(primes),
        )

    def cost(self) -> Cost | None:
        """Return the most of each operation on any path that was followed to its end."""
        claimed = [end for case in self.cases if case.is_claimed for end in case.ends]
        costs = [end.obligation.cost() for end in claimed if end.formula]
        if not costs:
            return None
        dearest = next((cost for cost in costs if all(other <= cost for other in costs)), None)
        if dearest is not None:
            return dearest
        return Cost({unit: n for unit in UNITS if (n := max(cost[unit] for cost in costs))})

    def again(self, formula: UserFormula, bound: BoundFormula) -> tuple[Verdict, list[UserFormula]]:
        """
        Return whether another reading of the function is proved in the same cases, with no further
        exceptions, since the verdict prints one list of those. Return its paths too.
        """
        verdict: Verdict = "proved"
        paths = []
        for case in self.proved:
            other = CaseVerdict(case.label, case.is_claimed)
            self._decide(other, formula, bound)
            assert case.finding and other.finding
            if other.finding.verdict == "refuted" and case.is_claimed:
                return "refuted", []
            has_more_exceptions = any(
                set(getattr(other.finding, kind)) - set(getattr(case.finding, kind))
                for kind in ("assumptions", "degenerate", "excluded_characteristics")
            )
            if has_more_exceptions or not other.is_proved:
                verdict = "undecided"
            paths += [end.formula for end in other.ends if end.formula]
        return verdict, paths
