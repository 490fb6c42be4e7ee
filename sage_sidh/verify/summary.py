"""A result as labelled lines of plain text, for the terminal and for the page."""

from collections.abc import Iterator

from sage_sidh.verify.results import Result

_LABELS = {
    "model": "Model",
    "convention": "Convention",
    "handed_over": "Handed over",
    "unchecked": "Not checked",
    "causes": "Cause",
    "repairs": "Repair",
}


def facts(result: Result) -> Iterator[tuple[str, str]]:
    """Yield what a reader needs to know beside the verdict."""
    finding, details = result.finding, result.details
    if finding.note:
        yield "Tested" if finding.verdict == "tested" else "Note", finding.note
    for what, claimed, counted, matches in result.counts:
        if claimed or details or what:
            verdict = {True: "the same", False: "DIFFERENT", None: "for another program"}[matches]
            yield (
                "Cost",
                f"{what}: " * bool(what)
                + counted
                + f"; claimed {claimed}, {verdict}" * bool(claimed),
            )
    if finding.assumptions:
        yield "Assumes", "; ".join(finding.assumptions)
    if finding.verdict == "proved":
        yield "May degenerate", "; ".join(finding.degenerate) or "nowhere else"
    if finding.excluded_characteristics:
        yield "Excludes", "characteristic " + ", ".join(map(str, finding.excluded_characteristics))
    if finding.witness:
        point = ", ".join(f"{name} = {value}" for name, value in finding.witness.symbols.items())
        yield "Witness", f"over {finding.witness.field}, {point}"
    if finding.counterexample:
        yield "Counterexample", str(finding.counterexample)
    for key, label in _LABELS.items():
        values = details.get(key) or []
        yield from ((label, value) for value in ([values] if isinstance(values, str) else values))
    if "aliasing" in details:
        placements = details["aliasing"]
        yield (
            "Aliasing",
            "; ".join(
                ["right with distinct arguments", *(f"with {p}" for p in placements["right"])]
            ),
        )
        for outcome in ("wrong", "undecided"):
            if placements[outcome]:
                yield "Aliasing", f"{outcome.upper()} with " + "; with ".join(placements[outcome])
    if "scope" in details:
        yield "Trusts", ", ".join(details["trusted"]) or "the field's operators"
        yield "Scope", details["scope"]
