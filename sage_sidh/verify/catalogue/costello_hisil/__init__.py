"""The claims of [CH2017]_, in the order of the paper."""

from sage_sidh.verify.catalogue.annotations import Paper, Section
from sage_sidh.verify.catalogue.claims import placed
from sage_sidh.verify.catalogue.costello_hisil import (
    algorithms,
    appendix,
    montgomery_curves,
    theorem,
)

PAPER = Paper(
    authors="Costello and Hisil",
    title="A simple and compact algorithm for SIDH with arbitrary degree isogenies",
    citation="CH2017",
)

CLAIMS = placed(
    PAPER,
    {
        Section("§2", "Preliminaries"): montgomery_curves.PRELIMINARIES,
        Section("§3", "Coordinate maps for odd-degree Montgomery isogenies"): theorem.THEOREM,
        Section(
            "§4", "Computing the isogenous curve using the 2-torsion"
        ): montgomery_curves.TWO_TORSION,
        Section(
            "§5", "A general-purpose algorithm for arbitrary odd-degree isogenies"
        ): algorithms.ALGORITHMS,
        Section("§6", "Implementation results and implications"): algorithms.RESULTS,
        Section("Appendix A", "Improvements for 3- and 4-isogenies"): appendix.APPENDIX,
    },
)
