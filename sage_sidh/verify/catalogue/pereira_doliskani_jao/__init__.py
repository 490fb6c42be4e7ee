"""The claims of [PDJ2020]_, in the order of the paper."""

from sage_sidh.verify.catalogue.annotations import Paper, Section
from sage_sidh.verify.catalogue.claims import placed
from sage_sidh.verify.catalogue.pereira_doliskani_jao import (
    appendix,
    entangled,
    ternary,
    validation,
)

PAPER = Paper(
    authors="Pereira, Doliskani and Jao",
    title="x-only point addition formula and faster torsion basis generation in compressed SIKE",
    citation="PDJ2020",
)

CLAIMS = placed(
    PAPER,
    {
        Section("§1.2", "Key compression and entangled basis review"): entangled.REVIEW,
        Section("§2", "x-only entangled addition formula"): entangled.ADDITION,
        Section("§3", "Faster entangled basis generation"): entangled.GENERATION,
        Section("§3.1", "Complexity analysis of entangled basis generation"): entangled.COMPLEXITY,
        Section(
            "§4", "Extend shared Elligator for faster ternary basis generation"
        ): ternary.ELLIGATOR,
        Section(
            "§5", "Eliminate a multiplication by cofactor in the ternary decompression"
        ): ternary.COFACTOR,
        Section("§6", "A new tradeoff between ciphertext size and speed"): validation.TRADEOFF,
        Section("Appendix B", "Auxiliary algorithms"): appendix.APPENDIX,
    },
)
