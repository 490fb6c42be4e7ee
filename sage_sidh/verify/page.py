"""The report as a page, with its mathematics as MathML: it needs no script and no network."""

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from sage_sidh.rendering import render
from sage_sidh.verify.results import COLUMNS, Report, Result, rows
from sage_sidh.verify.summary import facts


def _typeset(text: str) -> Markup:
    pieces = text.split("$")
    return Markup("").join(
        Markup(convert(piece)) if k % 2 else escape(piece) for k, piece in enumerate(pieces)
    )


def _statement(result: Result) -> Markup:
    # Only the catalogue's own text is read as LaTeX. What a user wrote stays text.
    return escape(result.statement) if result.details else _typeset(result.statement)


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
