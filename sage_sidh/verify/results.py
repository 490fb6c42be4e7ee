"""What the audit and the prover return."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, SupportsIndex, overload

from sage_sidh._support.rendering import table_html
from sage_sidh.program.cost import Cost, parse_cost
from sage_sidh.verify.prover.finding import Finding, Verdict
from sage_sidh.verify.report.cases import Case
from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.report.entry import Entry, Exposition, ShownCase
from sage_sidh.verify.report.facts import (
    Fact,
    case_facts,
    caveats,
    cost_line,
    finding_facts,
    user_code_facts,
)
from sage_sidh.verify.report.inventory import Inventory
from sage_sidh.verify.report.outline import ClaimPlace, Correction

FORMAT_VERSION = 1

_VERDICTS = ("proved", "argued", "tested", "refuted", "undecided")


class _Printer(Protocol):
    """What IPython hands to an object that prints itself."""

    def text(self, text: str, /) -> None: ...


@dataclass
class Result:
    r"""
    The verdict on one claim, with its ``finding`` (assumptions, witness or counterexample), its
    ``counts`` and its ``code``.

    EXAMPLES::

        sage: from sage_sidh import audit
        sage: result, = audit("iso3.point"); result
        iso3.point: proved, 4M+2S+4a
        sage: result.verdict, result.finding.assumptions[:2]
        ('proved', ['K has order 3', 'ZK ≠ 0'])

    Each of its ``cases`` has a ``label``, a ``finding`` and a ``count`` of its own::

        sage: result, = audit("odd.simultaneous")
        sage: sorted(case.finding.assumptions[0] for case in result.cases[:2])
        ['K has order 3', 'K has order 5']
        sage: loads(dumps(result)) == result
        True
    """

    id: str
    source: str
    statement: str
    expected: str
    finding: Finding
    code: str = ""
    counts: list[Count] = field(default_factory=list)
    #: The ids of the lemmas and the written steps of an argument.
    lemmas: list[str] = field(default_factory=list)
    argument: list[str] = field(default_factory=list)
    #: A script for PARI/GP, if one was asked for and the claim is proved.
    certificate: str = ""
    #: What ``prove`` adds: the model, conventions, aliasing, diagnoses.
    details: Details = field(default_factory=Details)
    #: Whether this is a user's code. Its id and statement are then the user's text.
    is_users: bool = False
    #: How a proved function falls short of its manifest.
    failures: list[str] = field(default_factory=list)
    #: Whether a count that differs from the claimed one is a failure.
    cost_is_binding: bool = False
    #: The verdict on each formula of a claim of the catalogue.
    cases: list[Case] = field(default_factory=list)
    #: A heading in words, and where the claim stands in a report.
    title: str = ""
    places: list[ClaimPlace] = field(default_factory=list)
    #: What the paper prints, if that is not what holds.
    correction: Correction | None = None
    #: Whether the paper's point is the operation count.
    about_cost: bool = False
    why_only_tested: str = ""
    #: Returns the typeset formulas and the derivation, when a page is written.
    exposition: Callable[[], Exposition] = field(default=Exposition, compare=False)

    @property
    def verdict(self) -> Verdict:
        """``proved``, ``argued``, ``tested``, ``refuted`` or ``undecided``."""
        return self.finding.verdict

    @property
    def cost(self) -> Cost | None:
        r"""
        The operations of the formula, or ``None`` if the claim is not about one.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: double, add = audit("mont.xdbl", "mont.xadd")
            sage: double.cost + add.cost, double.cost < add.cost
            (8M+4S+10a, True)
        """
        has_formula = self.is_users or self.verdict == "proved"
        return parse_cost(self._headline.counted) if has_formula and self._headline else None

    @property
    def cost_matches(self) -> bool | None:
        """Whether every claimed count is ours, or ``None`` if nothing is claimed."""
        matches = [count.matches for count in self.counts if count.matches is not None]
        return all(matches) if matches else None

    @property
    def ok(self) -> bool:
        """Whether the verdict is the expected one, with the cost and the caveats required."""
        costs_otherwise = self.cost_is_binding and self.cost_matches is False
        return self.verdict == self.expected and not costs_otherwise and not self.failures

    @property
    def qualified_verdict(self) -> str:
        """The verdict, which never stands alone for a claim about a cost that is not ours."""
        if self.about_cost and self.cost_matches is False:
            return f"{self.verdict}, but the cost differs"
        return self.verdict

    @property
    def unsafe_aliasing(self) -> list[str]:
        """The ways of sharing memory among a C function's arguments that are not proved right."""
        if "aliasing" not in self.details:
            return []
        return self.details["aliasing"]["wrong"] + self.details["aliasing"]["undecided"]

    @property
    def unproved_cases(self) -> list[str]:
        """The cases of the specification, such as ``P = O``, in which the code is not proved."""
        return [k["case"] for k in self.details.get("coverage", []) if k["verdict"] != "proved"]

    @property
    def _headline(self) -> Count | None:
        """The count to show in one line: one that differs, else one that is claimed."""
        return min(self.counts, key=lambda c: (c.matches is not False, not c.claimed), default=None)

    def __repr__(self) -> str:
        cost = f", {self._headline.counted}" if self._headline else ""
        return f"{self.id}: {self.qualified_verdict}{cost}"

    def _repr_html_(self) -> str:
        return Report([self])._repr_html_()

    def rows(self) -> list[list[str]]:
        r"""
        Return the result's row of the table, and one more for each further caveat.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: audit("iso3.point")[0].rows()
            [['iso3.point', 'proved', 'yes', '4M+2S+4a', 'same', '']]
        """
        count, cost, claimed = self._headline, "", ""
        if count and (count.claimed or self.is_users):
            cost = count.counted
        if count and count.claimed:
            wordings = {True: "same", False: f"{count.claimed} (differs)", None: count.claimed}
            claimed = wordings[count.matches]
        notes = [self.finding.note.partition(":")[0]]
        if self.is_users and self.verdict == "proved":
            notes = list(caveats(self.finding, self.details)) or ["none"]
        elif self.verdict == "refuted" and "known_fault" in self.details:
            notes = [f"known fault: {self.details['known_fault']}"]
        first = [self.id, self.qualified_verdict, "yes" if self.ok else "NO", cost, claimed]
        blank = ["" for _ in first]
        return [[*first, notes[0]], *([*blank, note] for note in notes[1:])]

    def facts(self) -> list[Fact]:
        r"""
        Return what is said of the whole claim beside its verdict, as labels and their lines.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: result, = audit("iso3.point")
            sage: dict(result.facts())["Assumes"] == result.finding.assumptions
            True
        """
        finding = self.finding
        counts = [count for count in self.counts if count.claimed or count.what or self.is_users]
        facts = [
            Fact("Fails", self.failures),
            Fact("Tested" if self.verdict == "tested" else "Note", [finding.note]),
            Fact("Cost", list(map(cost_line, counts))),
            *finding_facts(finding),
            *user_code_facts(self.details),
        ]
        return [fact for fact in facts if any(fact.lines)]

    def facts_by_case(self) -> list[ShownCase]:
        r"""
        Return what the terminal and the page show: the facts of each case, under its label if there
        are several. A result without cases, such as an experiment's, has its :meth:`facts`.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: result, = audit("odd.eval")
            sage: [dict(case.facts)["Cost"] for case in result.facts_by_case()][2]
            ['12M+2S+8a; claimed 12M+2S+8a, the same']
        """
        if not self.cases:
            return [ShownCase("", self.verdict, self.facts())]
        if len(self.cases) == 1:
            return [ShownCase("", self.verdict, case_facts(self.cases[0]))]
        return [ShownCase(c.label, c.finding.verdict, case_facts(c)) for c in self.cases]

    def _entry(self) -> Entry:
        """Return what the page is told."""
        example = self.finding.counterexample
        return Entry(
            id=self.id,
            title=self.title,
            source=self.source,
            statement=self.statement,
            verdict=self.verdict,
            qualified_verdict=self.qualified_verdict,
            expected=self.expected,
            ok=self.ok,
            is_users=self.is_users,
            places=self.places,
            correction=self.correction,
            cost_differences=[count for count in self.counts if count.matches is False],
            why_only_tested=self.why_only_tested,
            cases=self.facts_by_case(),
            exposition=self.exposition(),
            lemmas=self.lemmas,
            argument=self.argument,
            code=self.code,
            snippet=example.snippet if example else "",
            certificate=self.certificate,
            rows=self.rows(),
        )

    def record(self) -> dict[str, Any]:
        r"""
        Return the result as plain data.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: record = audit("fp2.batch_invert")[0].record()
            sage: [record[key] for key in ("verdict", "cost", "claimed_cost", "cost_matches")]
            ['proved', '1I+27M', '1I+30M', False]
        """
        count = self._headline
        return {
            "id": self.id,
            "expected": self.expected,
            "source": self.source,
            "statement": self.statement,
            **self.finding.record(),
            "cost": count and count.counted,
            "claimed_cost": count and count.claimed,
            "cost_matches": self.cost_matches,
            "counts": [count._asdict() for count in self.counts],
            "lemmas": self.lemmas,
            "argument": self.argument,
            "ok": self.ok,
            "failures": self.failures,
            "title": self.title,
            "cases": [case.record() for case in self.cases],
            "groups": [[place.part.title, place.group.title] for place in self.places],
            "correction": self.correction._asdict() if self.correction else None,
            "about_cost": self.about_cost,
            "why_only_tested": self.why_only_tested,
            **self.details,
        }

    def to_json(self) -> str:
        r"""
        Return :meth:`record` as one JSON document.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: '"verdict": "proved"' in audit("mont.j")[0].to_json()
            True
        """
        return json.dumps({"format_version": FORMAT_VERSION, **self.record()}, indent=2)


class Report(list[Result]):
    r"""
    A list of results. It prints as a summary, and a notebook shows it as a table.

    EXAMPLES::

        sage: from sage_sidh import audit
        sage: report = audit("mont.x5*"); report, report.ok
        (2 claims: 1 proved, 1 refuted; all as expected, True)

    A slice of a report is a report, and so is the sum of two::

        sage: report[1:]
        1 claim: 1 refuted; all as expected
        sage: report[:1] + report[1:] == loads(dumps(report))
        True
    """

    #: For a manifest of C or Rust, what became of every function in its files.
    inventory: Inventory | None = None

    @overload
    def __getitem__(self, key: SupportsIndex, /) -> Result: ...

    @overload
    def __getitem__(self, key: slice, /) -> "Report": ...

    def __getitem__(self, key: SupportsIndex | slice, /) -> "Result | Report":
        if isinstance(key, slice):
            return Report(super().__getitem__(key))
        return super().__getitem__(key)

    def __add__(self, other: list[Result], /) -> "Report":  # type: ignore[override]
        return Report(super().__add__(other))

    @property
    def ok(self) -> bool:
        """Whether there are results, and each verdict is the expected one."""
        is_accounted_for = not (self.inventory and self.inventory.failures)
        return bool(self) and all(result.ok for result in self) and is_accounted_for

    def __repr__(self) -> str:
        if not self:
            return "no claims"
        verdicts = [result.verdict for result in self]
        counts = ", ".join(f"{verdicts.count(v)} {v}" for v in _VERDICTS if v in verdicts)
        failures = sum(not result.ok for result in self)
        ending = f"{failures} NOT as expected" if failures else "all as expected"
        if self.inventory and self.inventory.failures:
            ending += ", but the list of what is not covered is WRONG"
        return f"{len(self)} {'claim' if len(self) == 1 else 'claims'}: {counts}; {ending}"

    @property
    def columns(self) -> tuple[str, ...]:
        """The headings of the table."""
        if any(result.is_users for result in self):
            return "function", "verdict", "passes", "cost", "claimed", "caveats"
        return "claim", "verdict", "expected", "cost", "claimed", "note"

    def _repr_pretty_(self, printer: _Printer, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        return table_html(self.columns, [row for result in self for row in result.rows()])

    def to_json(self) -> str:
        r"""
        Return the results as one JSON document.

        EXAMPLES::

            sage: import json
            sage: from sage_sidh import audit
            sage: json.loads(audit("cyclo.cube").to_json())["claims"][0]["verdict"]
            'proved'
        """
        claims = [result.record() for result in self]
        document = {"format_version": FORMAT_VERSION, "ok": self.ok, "claims": claims}
        if self.inventory:
            document["inventory"] = self.inventory.record()
        return json.dumps(document, indent=2)

    def to_html(self) -> str:
        r"""
        Return the results as one page that needs no network.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: "<math" in audit("cyclo.cube").to_html()
            True
        """
        # The page loads latex2mathml, which an audit that writes no page should not wait for.
        from sage_sidh.verify.report.page import page

        notes = self.inventory.lines() if self.inventory else []
        return page([result._entry() for result in self], repr(self), self.columns, notes)
