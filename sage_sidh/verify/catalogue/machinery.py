"""The claims about the rest of the catalogue: that it is whole, and that what it proves runs."""

from collections.abc import Sequence
from functools import partial

from sage_sidh.verify.catalogue.claims import Claim, Coverage, Experiment
from sage_sidh.verify.catalogue.experiments import compiled


def claims_about(claims: Sequence[Claim]) -> list[Claim]:
    """Return the claims that range over the formulas of ``claims``."""
    return [
        Coverage(
            id="formulas.covered",
            source="the catalogue",
            statement="Each function among the formulas is bound, with all that it returns, by a "
            "claim that must be proved. Two that cannot be traced are tested instead, by "
            "fp2.primitives and miller.ell.schedule.",
            expected="tested",
            claims=claims,
        ),
        Experiment(
            id="compiled.formulas",
            source="the compiler",
            statement="Each compiled formula returns what its traced program returns in Sage's "
            "field, and divides by zero where that does.",
            expected="tested",
            run=partial(compiled.agreement, claims),
            scope="every formula, at a few sizes and fixed constants, on random and extreme inputs",
        ),
    ]
