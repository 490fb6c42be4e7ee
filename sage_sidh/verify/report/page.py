"""
The report as one page that needs no network.

Mathematics is MathML, so the page is whole without its script, which only searches and filters.
"""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from markupsafe import Markup

from sage_sidh._support.rendering import render
from sage_sidh.verify.report.entry import Entry, ShownDerivation
from sage_sidh.verify.report.mathml import formula, prose
from sage_sidh.verify.report.outline import Group, outline

#: A report of up to this many results shows them all unfolded.
_MOST_UNFOLDED = 8


class _Line(NamedTuple):
    """A typeset line. If a misprint has changed it, ``corrected`` is the line that is right."""

    shown: Markup
    corrected: Markup | None = None


def _compared(lines: Sequence[str], originals: Sequence[str] | None) -> list[_Line]:
    """Return lines of LaTeX typeset, with each symbol marked that ``originals`` does not have."""
    typeset = [_Line(formula(line)) for line in lines]
    if originals is None:
        return typeset
    for change, start, stop, first, last in SequenceMatcher(None, lines, originals).get_opcodes():
        if change == "replace":
            for k, original in zip(range(start, stop), originals[first:last]):
                typeset[k] = _Line(formula(lines[k], original), formula(original, lines[k]))
    return typeset


def page(
    entries: Sequence[Entry], summary: str, columns: Sequence[str], notes: Sequence[str] = ()
) -> str:
    """
    Return the whole page. ``columns`` heads the table of verdicts on a user's functions, and
    ``notes`` says what their manifest leaves out.
    """
    numbers = {entry.id: number for number, entry in enumerate(entries)}

    def link(word: re.Match[str]) -> str:
        if word[0] not in numbers:
            return word[0]
        return f'<a href="#claim-{numbers[word[0]]}"><code>{word[0]}</code></a>'

    def linked_prose(text: str) -> Markup:
        """Return prose in which the id of each claim on this page is a link."""
        return Markup(re.sub(r"\w+(?:\.\w+)+", link, str(prose(text))))

    def derivations(group: Group) -> list[ShownDerivation]:
        found = (entries[item.number].exposition.derivation for item in group.items)
        return list({shown.command: shown for shown in found if shown}.values())

    def verdicts(group: Group) -> Counter[str]:
        return Counter(entries[item.number].qualified_verdict for item in group.items)

    return render(
        __package__,
        "report.html",
        entries=entries,
        parts=outline([entry.places for entry in entries]),
        summary=summary,
        columns=columns,
        notes=notes,
        totals=Counter(entry.verdict for entry in entries),
        numbers=numbers,
        is_audit=not any(entry.is_users for entry in entries),
        is_short=len(entries) <= _MOST_UNFOLDED,
        derivations=derivations,
        verdicts=verdicts,
        formula=formula,
        prose=linked_prose,
        compared=_compared,
    )
