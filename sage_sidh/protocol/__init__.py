r"""
An executable model of SIDH, SIKE and their key compression, run on the proved formulas and the
generated tables.

These schemes were broken in 2022, and the model does not run in constant time. It exists to check
formulas and tables, and to give test vectors.

``isogenies`` and ``compression`` hold the steps, and ``schemes`` puts them together. ``encoding``
and ``validation`` read and check what another party sends, and ``kat`` writes known answers. The
modules that begin with ``sage_`` offer the steps on Sage's own curves and points.
"""

from sage_sidh._support.lazy import lazy_exports

_HOMES = {
    "SIDH": "schemes.sidh",
    "CompressedSIDH": "schemes.compressed",
    "CostelloHisilSIDH": "schemes.costello_hisil",
    "SIDH2017": "schemes.sidh2017",
    "SIKE": "schemes.sike",
    "CompressedSIKE": "schemes.sike",
    "DRBG": "schemes.drbg",
    "MalformedError": "encoding",
    "isogeny_chain": "sage_isogeny",
    "torsion_basis": "sage_pieces",
    "five_pairings": "sage_pieces",
    "table_pairings": "sage_pieces",
    "discrete_log": "sage_pieces",
    "compress": "sage_pieces",
    "decompress": "sage_pieces",
}

__all__ = list(_HOMES)
__getattr__, __dir__ = lazy_exports(__name__, _HOMES)
