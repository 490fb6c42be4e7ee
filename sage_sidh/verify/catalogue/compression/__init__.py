"""The claims of [CJLNRU2017]_, in the order of the paper."""

from sage_sidh.verify.catalogue.annotations import Paper, Section
from sage_sidh.verify.catalogue.claims import placed
from sage_sidh.verify.catalogue.compression import bases, keys, logarithms, pairings

PAPER = Paper(
    authors="Costello, Jao, Longa, Naehrig, Renes and Urbanik",
    title="Efficient compression of SIDH public keys",
    citation="CJLNRU2017",
)

CLAIMS = placed(
    PAPER,
    {
        Section("§2", "Preliminaries"): bases.PRELIMINARIES,
        Section("§3.1", "Square roots, cube roots, and Elligator 2"): bases.ROOTS,
        Section("§3.2", "Generating a basis of the 2-power torsion"): bases.TWO_DESCENT,
        Section("§3.3", "Generating a basis of the 3-power torsion"): bases.THREE_DESCENT,
        Section("§4.1", "Optimized Miller functions"): pairings.MILLER_FUNCTIONS,
        Section(
            "§4.2", "Parallel pairing computation and the final exponentiation"
        ): pairings.FINAL_EXPONENTIATION,
        Section("§5.1", "Arithmetic in the cyclotomic subgroup"): logarithms.CYCLOTOMIC,
        Section("§5.2", "Pohlig-Hellman"): logarithms.DIGITS,
        Section("§5.3", "Windowed Pohlig-Hellman"): logarithms.WINDOWS,
        Section("§5.4", "The complexity of nested Pohlig-Hellman"): logarithms.COMPLEXITY,
        Section("§5.5 and §5.6", "Discrete logarithms for the 751-bit prime"): logarithms.ESTIMATES,
        Section("§6.1", "Final compression"): keys.COMPRESSION,
        Section("§6.2", "Decompression"): keys.DECOMPRESSION,
        Section("§7", "Implementation details"): keys.IMPLEMENTATION,
    },
)
