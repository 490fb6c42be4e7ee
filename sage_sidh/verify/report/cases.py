r"""
A claim with several cases, such as one algorithm in degrees 3 and 5.

Each case has a proof of its own, under assumptions of its own. One case's assumptions may
contradict another's, so they never stand in one list without saying which case they belong to.

EXAMPLES::

    sage: from sage_sidh.verify.prover.finding import Finding
    sage: from sage_sidh.verify.report.cases import Case, combined
    sage: cases = [Case(f"degree {n}", Finding("proved", assumptions=["C ≠ 0", f"[{n}]K = O"]))
    ....:          for n in (3, 5)]
    sage: combined(cases).assumptions
    ['C ≠ 0', 'degree 3: [3]K = O', 'degree 5: [5]K = O']
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.report.counts import Count


@dataclass(frozen=True)
class Case:
    """The verdict on one formula against one specification."""

    label: str
    finding: Finding
    #: The formula's operations. A formula that must be refuted has none worth counting.
    count: Count | None = None

    def record(self) -> dict[str, object]:
        """Return the case as plain data."""
        count = self.count._asdict() if self.count else None
        return {"label": self.label, **self.finding.record(), "count": count}


def _labelled(cases: Sequence[Case], lines_of: Callable[[Finding], list[str]]) -> list[str]:
    """Return the lines that all cases have, and then each other line after its case's label."""
    lists = [lines_of(case.finding) for case in cases]
    shared = [line for line in lists[0] if all(line in lines for lines in lists)]
    return shared + [
        f"{case.label}: {line}"
        for case, lines in zip(cases, lists)
        for line in lines
        if line not in shared
    ]


def combined(cases: Sequence[Case]) -> Finding:
    """
    Return the finding on a whole claim. That is the finding of the first refuted case, or else of
    the first undecided one. If all are proved, it has the conditions of all, and one witness.
    """
    findings = [case.finding for case in cases]
    for verdict in ("refuted", "undecided"):
        for finding in findings:
            if finding.verdict == verdict:
                return finding
    return replace(
        findings[0],
        assumptions=_labelled(cases, lambda finding: finding.assumptions),
        degenerate=_labelled(cases, lambda finding: finding.degenerate),
        excluded_characteristics=sorted({q for f in findings for q in f.excluded_characteristics}),
    )
