r"""
What a reader needs to know beside a verdict, as labelled lines of plain text.

The terminal and the page both print these same facts, so neither can leave out what the other says.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sage_sidh.verify.prover.finding import Finding, characteristics, listed
from sage_sidh.verify.report.cases import Case
from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.report.details import Aliasing, CaseRecord, Details

_AGREEMENT = {True: "the same", False: "DIFFERENT", None: "for another program"}


class Fact(NamedTuple):
    """A label, and one or more lines under it."""

    label: str
    lines: Sequence[str]


def cost_line(count: Count) -> str:
    """Return our count, beside the claimed one if there is any."""
    line = f"{count.what}: {count.counted}" if count.what else count.counted
    if count.claimed:
        line += f"; claimed {count.claimed}, {_AGREEMENT[count.matches]}"
    return line


def finding_facts(finding: Finding) -> Iterator[Fact]:
    """Yield what was assumed, what was left out, and the evidence."""
    yield Fact("Assumes", finding.assumptions)
    if finding.verdict == "proved" and finding.witness:
        yield Fact("May degenerate", finding.degenerate or ["nowhere else"])
    if finding.excluded_characteristics:
        primes = ", ".join(characteristics(finding.excluded_characteristics))
        yield Fact("Excludes", [f"characteristic {primes}"])
    if finding.witness:
        yield Fact("Witness", [f"over {finding.witness.field}, {listed(finding.witness.symbols)}"])
    if finding.counterexample:
        yield Fact("Counterexample", [str(finding.counterexample)])


def case_facts(case: Case) -> list[Fact]:
    """Return all that is said of one case of a claim."""
    costs = [cost_line(case.count._replace(what=""))] if case.count else []
    facts = [Fact("Note", [case.finding.note]), Fact("Cost", costs), *finding_facts(case.finding)]
    return [fact for fact in facts if any(fact.lines)]


def _unsafe_placements(aliasing: Aliasing) -> list[str]:
    return [
        *(f"WRONG with {placement}" for placement in aliasing["wrong"]),
        *(f"UNDECIDED with {placement}" for placement in aliasing["undecided"]),
    ]


def users_specification(details: Details) -> str:
    """Return what a verdict takes for granted of a specification that a user wrote."""
    name, digest = details["user_specification"]["name"], details["user_specification"]["sha256"]
    return f"the user's own specification {name} says what is meant (SHA-256 {digest})"


def _constants(details: Details) -> list[str]:
    constants = details.get("constants", {}).items()
    return [f"{names} exact up to the factor {constant}" for names, constant in constants]


def _exceptions(case: CaseRecord) -> list[str]:
    """Return where the proof of a case that is not claimed says nothing. No other list has that."""
    if case["claimed"] or case["verdict"] != "proved":
        return []
    lines = [f"may degenerate: {condition}" for condition in case["degenerate"]]
    if odd := characteristics(q for q in case["excluded_characteristics"] if q != 2):
        lines.append(f"excludes characteristic {', '.join(odd)}")
    return lines


def _case_line(case: CaseRecord) -> str:
    line, verdicts = f"{case['case']}: {case['verdict']}", [k["verdict"] for k in case["paths"]]
    if case["verdict"] == "not covered":
        return f"{line}; {case['note']}"
    if case["verdict"] == "proved" and verdicts:
        count = verdicts.count("proved")
        line += f" on {count} path{'' if count == 1 else 's'}"
        if "impossible" in verdicts:
            line += f" ({verdicts.count('impossible')} impossible)"
    if case["assumptions"]:
        line += f", if {'; '.join(case['assumptions'])}"
    return "; ".join([line, *_exceptions(case)])


def case_lines(details: Details) -> list[str]:
    """Return a line for each case of the specification, and one for the inputs that are in none."""
    lines = list(map(_case_line, details.get("coverage", [])))
    if details.get("left_out"):
        lines.append(f"in no case, so not covered: {'; '.join(details['left_out'])}")
    return lines


def user_code_facts(details: Details) -> Iterator[Fact]:
    """Yield what is said only of a user's code."""
    yield Fact("Constant", _constants(details))
    yield Fact("Known fault", [details.get("known_fault", "")])
    yield Fact("Cases", case_lines(details))
    yield Fact("Square roots", details.get("roots", []))
    yield Fact("Read as", details.get("read_as", []))
    yield Fact("Not checked", details.get("unchecked", []))
    if "aliasing" in details:
        safe = ["right with distinct arguments", *details["aliasing"]["right"]]
        yield Fact("Aliasing", ["; with ".join(safe), *_unsafe_placements(details["aliasing"])])
    yield Fact("Cause", details.get("causes", []))
    yield Fact("Repair", details.get("repairs", []))


def caveats(finding: Finding, details: Details) -> Iterator[str]:
    """Yield, a line each, all in which a proof of a user's code may be less than it seems."""
    if "user_specification" in details:
        yield f"assumes: {users_specification(details)}"
    yield from _constants(details)
    if "convention" in details:
        yield f"convention: {details['convention']}"
    if "model" in details:
        yield f"model: {details['model_name']}, {details['model']}"
    if "preconditions" in details:
        yield f"only for: {', '.join(details['preconditions'])}"
    if "read_as" in details:
        yield "a printed text: prove it alone, and compare the steps as read with the page"
    if "clobbers" in details:
        yield f"clobbers: {', '.join(details['clobbers'])}"
    if "aliasing" in details:
        yield from (f"aliasing: {line}" for line in _unsafe_placements(details["aliasing"]))
    if details.get("unchecked"):
        yield f"not checked: {', '.join(details['unchecked'])}"
    for case in details.get("coverage", []):
        if case["verdict"] != "proved":
            yield f"not covered: {case['case']}"
        yield from (f"{case['case']}: {line}" for line in _exceptions(case))
    if any(case["paths"] for case in details.get("coverage", [])):
        yield from (f"not covered: {inputs}" for inputs in details["left_out"])
    yield from (f"square root: {line}" for line in details.get("roots", []) if "assumed" in line)
    yield from (f"may degenerate: {condition}" for condition in finding.degenerate)
    # No formula here is meant for characteristic 2.
    if odd := characteristics(q for q in finding.excluded_characteristics if q != 2):
        yield f"excludes characteristic {', '.join(odd)}"
