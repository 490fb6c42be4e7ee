"""What the audit and the prover return."""

import json
from dataclasses import dataclass, field
from typing import Any

from sage_sidh._support.rendering import table_html
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.report.facts import Fact, caveats, cost_line, finding_facts, user_code_facts
from sage_sidh.verify.report.page import page

FORMAT_VERSION = 1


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

    @property
    def verdict(self) -> str:
        """``proved``, ``argued``, ``tested``, ``refuted`` or ``undecided``."""
        return self.finding.verdict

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
    def unsafe_aliasing(self) -> list[str]:
        """The ways of sharing memory among a C function's arguments that are not proved right."""
        if "aliasing" not in self.details:
            return []
        return self.details["aliasing"]["wrong"] + self.details["aliasing"]["undecided"]

    @property
    def _headline(self) -> Count | None:
        """The count to show in one line: one that differs, else one that is claimed."""
        return min(self.counts, key=lambda c: (c.matches is not False, not c.claimed), default=None)

    def __repr__(self) -> str:
        cost = f", {self._headline.counted}" if self._headline else ""
        return f"{self.id}: {self.verdict}{cost}"

    def _repr_html_(self) -> str:
        return Report([self])._repr_html_()

    def _rows(self) -> list[list[str]]:
        """Return the result's row of the table, and one more for each further caveat."""
        count, cost, claimed = self._headline, "", ""
        if count and (count.claimed or self.is_users):
            cost = count.counted
        if count and count.claimed:
            wordings = {True: "same", False: f"{count.claimed} (differs)", None: count.claimed}
            claimed = wordings[count.matches]
        notes = [self.finding.note.partition(":")[0]]
        if self.is_users and self.verdict == "proved":
            notes = list(caveats(self.finding, self.details)) or ["none"]
        first = [self.id, self.verdict, "yes" if self.ok else "NO", cost, claimed]
        return [[*first, notes[0]], *([""] * len(first) + [note] for note in notes[1:])]

    def facts(self) -> list[Fact]:
        r"""
        Return what the terminal and the page show beside the verdict, as labels and their lines.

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
    """

    @property
    def ok(self) -> bool:
        """Whether there are results, and each verdict is the expected one."""
        return bool(self) and all(result.ok for result in self)

    def __repr__(self) -> str:
        verdicts = [result.verdict for result in self]
        order = ("proved", "argued", "tested", "refuted", "undecided")
        counts = ", ".join(f"{verdicts.count(name)} {name}" for name in order if name in verdicts)
        failures = sum(not result.ok for result in self)
        ending = f"{failures} NOT as expected" if failures else "all as expected"
        return f"{len(self)} {'claim' if len(self) == 1 else 'claims'}: {counts}; {ending}"

    @property
    def _columns(self) -> tuple[str, ...]:
        """The headings of the table."""
        if any(result.is_users for result in self):
            return "function", "verdict", "passes", "cost", "claimed", "caveats"
        return "claim", "verdict", "expected", "cost", "claimed", "note"

    def _rows(self) -> list[list[str]]:
        """Return the cells of the table."""
        return [row for result in self for row in result._rows()]

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        return table_html(self._columns, self._rows())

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
        return json.dumps(
            {"format_version": FORMAT_VERSION, "ok": self.ok, "claims": claims}, indent=2
        )

    def to_html(self) -> str:
        r"""
        Return the results as one page that needs no network.

        EXAMPLES::

            sage: from sage_sidh import audit
            sage: "<math" in audit("cyclo.cube").to_html()
            True
        """
        return page(self)
