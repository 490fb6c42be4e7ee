"""The claims about the rest of the catalogue: that it is whole, and that what it proves runs."""

from collections.abc import Sequence
from functools import partial

from sage_sidh.verify.catalogue.annotations import Paper, Section
from sage_sidh.verify.catalogue.claims import Claim, Coverage, Experiment, placed
from sage_sidh.verify.catalogue.experiments import compiled

PAPER = Paper(authors="The audit itself")


def claims_about(claims: Sequence[Claim]) -> list[Claim]:
    """Return the claims that range over the formulas of ``claims``."""
    covered = Coverage(
        id="formulas.covered",
        title="No formula lacks a proof",
        source="the catalogue",
        statement="Each function among the formulas is bound, with all that it returns, by a "
        "claim that must be proved. Two cannot be traced: see fp2.primitives and "
        "miller.ell.schedule.",
        expected="tested",
        claims=claims,
        why_only_tested="It is a count of the functions in the source files.",
    )
    agreement = Experiment(
        id="compiled.formulas",
        title="The compiled formulas are the proved ones",
        source="the compiler",
        statement="Each compiled formula returns what its traced program returns in Sage's "
        "field, and divides by zero where that does.",
        expected="tested",
        run=partial(compiled.agreement, claims),
        scope="every formula, at a few sizes and fixed constants, on random and extreme inputs",
        why_only_tested="It is about the integer code that our compiler writes, with its delayed "
        "reductions, which the prover does not read.",
        slow=True,
    )
    return placed(PAPER, {Section("", "What is proved is what runs"): [covered, agreement]})
