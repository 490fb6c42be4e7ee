"""What the package adds to the papers, and the checks of what its proofs rest on."""

from sage_sidh.verify.catalogue.annotations import Paper, Section
from sage_sidh.verify.catalogue.claims import placed
from sage_sidh.verify.catalogue.own import derived, extensions, foundations

PAPER = Paper(authors="This package")

CLAIMS = placed(
    PAPER,
    {
        Section("", "Extensions of the papers"): extensions.EXTENSIONS,
        Section("", "What the proofs rest on"): foundations.FOUNDATIONS,
        Section("", "Agreement with the derivations"): derived.DERIVED,
        Section("", "Small formulas that the package needs"): extensions.CONVERSIONS,
    },
)
