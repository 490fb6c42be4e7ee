r"""
An executable model of SIDH, SIKE and their key compression, run on the proved formulas and the
generated tables.

These schemes were broken in 2022, and the model does not run in constant time. It exists to check
formulas and tables, and to give test vectors.

``isogenies`` and ``compression`` hold the steps, and ``schemes`` puts them together. ``encoding``
and ``validation`` read and check what another party sends, and ``kat`` writes known answers. The
modules that begin with ``sage_`` offer the steps on Sage's own curves and points.
"""

from typing import TYPE_CHECKING

from sage_sidh._support.lazy import lazy_exports

# Type checkers read the imports, and Python reads the table. A test keeps the two alike.
if TYPE_CHECKING:
    from sage_sidh.protocol.encoding import MalformedError as MalformedError
    from sage_sidh.protocol.sage_isogeny import isogeny_chain as isogeny_chain
    from sage_sidh.protocol.sage_pieces import compress as compress
    from sage_sidh.protocol.sage_pieces import decompress as decompress
    from sage_sidh.protocol.sage_pieces import discrete_log as discrete_log
    from sage_sidh.protocol.sage_pieces import five_pairings as five_pairings
    from sage_sidh.protocol.sage_pieces import table_pairings as table_pairings
    from sage_sidh.protocol.sage_pieces import torsion_basis as torsion_basis
    from sage_sidh.protocol.schemes.compressed import CompressedSIDH as CompressedSIDH
    from sage_sidh.protocol.schemes.costello_hisil import CostelloHisilSIDH as CostelloHisilSIDH
    from sage_sidh.protocol.schemes.drbg import DRBG as DRBG
    from sage_sidh.protocol.schemes.sidh import SIDH as SIDH
    from sage_sidh.protocol.schemes.sidh2017 import SIDH2017 as SIDH2017
    from sage_sidh.protocol.schemes.sike import SIKE as SIKE
    from sage_sidh.protocol.schemes.sike import CompressedSIKE as CompressedSIKE
else:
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
