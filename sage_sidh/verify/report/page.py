"""The report as a page, with its mathematics as MathML: it needs no script and no network."""

from typing import Any

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from sage_sidh._support.rendering import render


def _typeset(text: str) -> Markup:
    pieces = text.split("$")
    return Markup("").join(
        Markup(convert(piece)) if k % 2 else escape(piece) for k, piece in enumerate(pieces)
    )


def page(report: Any) -> str:
    """Return the whole page of a ``Report``."""
    return render(
        __package__,
        "report.html",
        report=report,
        summary=repr(report),
        typeset=_typeset,
        position={result.id: k for k, result in enumerate(report)},
        is_audit=not any(result.is_users for result in report),
    )
