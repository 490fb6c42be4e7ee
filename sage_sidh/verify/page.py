"""The report as a page, with its mathematics as MathML: it needs no script and no network."""

from collections.abc import Iterable

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from sage_sidh.rendering import render
from sage_sidh.verify.results import COLUMNS, Report, Result, rows
from sage_sidh.verify.script import identifier
from sage_sidh.verify.summary import facts


def _typeset(text: str) -> Markup:
    pieces = text.split("$")
    return Markup("").join(
        Markup(convert(piece)) if k % 2 else escape(piece) for k, piece in enumerate(pieces)
    )


def _statement(result: Result) -> Markup:
    # Only the catalogue's own text is read as LaTeX. What a user wrote stays text.
    return escape(result.statement) if result.details else _typeset(result.statement)


def certificate_names(results: Iterable[Result]) -> list[str]:
    """Return a distinct, safe file name for each result's certificate."""
    names: list[str] = []
    for result in results:
        stem = identifier(result.id)[:80] if result.details else result.id
        is_taken = f"{stem}.gp".lower() in map(str.lower, names)
        names.append(f"{stem}-{len(names) + 1}.gp" if is_taken else f"{stem}.gp")
    return names


def page(report: Report) -> str:
    """Return the whole page."""
    return render(
        __package__,
        "report.html",
        report=report,
        summary=repr(report),
        columns=COLUMNS,
        rows=rows(report),
        facts=facts,
        statement=_statement,
        typeset=_typeset,
        position={result.id: k for k, result in enumerate(report)},
        is_audit=all(not result.details for result in report),
    )
