"""The claims of [NR2019]_, in the order of the paper."""

from sage_sidh.verify.catalogue.annotations import Paper, Section
from sage_sidh.verify.catalogue.claims import placed
from sage_sidh.verify.catalogue.naehrig_renes import bases, duals, memory, pairings

PAPER = Paper(
    authors="Naehrig and Renes",
    title="Dual isogenies and their application to public-key compression for isogeny-based "
    "cryptography",
    citation="NR2019",
)

CLAIMS = placed(
    PAPER,
    {
        Section("§2", "Preliminaries and notation"): duals.PRELIMINARIES,
        Section("§3", "Evaluating dual isogenies"): duals.DUAL_CHAINS,
        Section("§3.1", "The duals of odd degree"): duals.ODD_DUALS,
        Section("§3.2", "The case of 4-isogenies"): duals.FOUR_ISOGENIES,
        Section("§3.3", "The case of 2-isogenies"): duals.TWO_ISOGENIES,
        Section("§4", "Generation of torsion bases"): bases.TORSION_BASES,
        Section("§4.1", "Deterministically generating x-coordinates"): bases.ABSCISSAS,
        Section("§4.2", "X-only entangled basis generation"): bases.ENTANGLED,
        Section("§4.3", "Basis generation with the reduced Tate pairing"): bases.DESCENT,
        Section("§5.2", "Special curves and torsion bases for SIKE"): pairings.SPECIAL_CURVES,
        Section("§5.3", "Precomputation and the Miller loop of doublings"): pairings.DOUBLING_LOOP,
        Section("§5.4", "Precomputation and the Miller loop of triplings"): pairings.TRIPLING_LOOP,
        Section("§6.2", "Impact on SIDH and SIKE"): memory.MEMORY,
    },
)
