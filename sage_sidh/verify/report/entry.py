"""
What the page is told about one result.

*Prose* has its mathematics between dollar signs. *LaTeX* has no dollar signs.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.report.facts import Fact
from sage_sidh.verify.report.outline import ClaimPlace, Correction


class Meaning(NamedTuple):
    """A symbol or an equation in LaTeX, and what it stands for in prose."""

    latex: str
    prose: str


class ShownFormula(NamedTuple):
    """One case's formula and its specification, as a reader needs them."""

    #: The dotted name of the function, or nothing for the text of an equation.
    function: str
    #: The specification's name, and its paragraphs in prose.
    specification: str
    situation: Sequence[str]
    #: What each input holds, and the symbols of the specification in terms of which it does.
    inputs: Sequence[Meaning]
    symbols: Sequence[Meaning]
    #: The assignments in LaTeX, and the outputs in terms of the inputs alone where that is short.
    lines: Sequence[str]
    closed_forms: Sequence[str]
    #: Whether the lines are many and short, so that they fit in columns.
    is_register_program: bool
    #: The function's source, if its assignments are too many to be read.
    code: str
    #: The equations between the outputs and the specification's results, in LaTeX.
    checks: Sequence[str]
    is_projective: bool
    #: The symbols that occur only there.
    results: Sequence[Meaning]
    #: The symbols that occur only in the assumptions and the witness.
    other_symbols: Sequence[Meaning]


class ShownStep(NamedTuple):
    """A step of a derivation: prose, and equations in LaTeX."""

    text: str
    equations: Sequence[str]


class ShownDerivation(NamedTuple):
    """A derivation, with the command that prints it."""

    title: str
    method: str
    command: str
    steps: Sequence[ShownStep]


class Exposition(NamedTuple):
    """What takes time to prepare, and is prepared only for a page."""

    #: How the letters of the checks answer to those of the statement, in prose.
    notation: str = ""
    #: One for each case.
    formulas: Sequence[ShownFormula] = ()
    #: For a misprint: the id of the claim that it differs from, and the formula there.
    original_id: str = ""
    original: ShownFormula | None = None
    derivation: ShownDerivation | None = None


class ShownCase(NamedTuple):
    """What is said of one case. A claim with a single case needs no ``label`` for it."""

    label: str
    verdict: str
    facts: Sequence[Fact]


class Entry(NamedTuple):
    """One result. The fields without a comment are those of ``Result``."""

    id: str
    title: str
    source: str
    statement: str
    verdict: str
    qualified_verdict: str
    expected: str
    ok: bool
    is_users: bool
    places: Sequence[ClaimPlace]
    correction: Correction | None
    #: The counts that are not the claimed ones.
    cost_differences: Sequence[Count]
    why_only_tested: str
    cases: Sequence[ShownCase]
    exposition: Exposition
    lemmas: Sequence[str]
    argument: Sequence[str]
    code: str
    #: The counterexample, as Sage code.
    snippet: str
    certificate: str
    #: Its rows in the table of verdicts.
    rows: Sequence[Sequence[str]]
