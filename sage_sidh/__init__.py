r"""
Proved formulas, certified primes and regenerable tables for isogeny cryptography.

SIDH and SIKE were broken in 2022. Nothing here is secure, or runs in constant time.

Importing the package loads nothing: each name below is imported when it is first used, so that
the commands that do not need Sage do not wait for it.
"""

from sage_sidh._support.lazy import lazy_exports
from sage_sidh.version import VERSION

__version__ = VERSION

_HOMES = {
    "InputError": "_support.errors",
    "Parameters": "params.parameters",
    "generate": "params.generate",
    "find_primes": "params.search.find",
    "audit": "verify.audit",
    "derive": "verify.derive",
    "prove": "verify.user_code.prove",
    "prove_manifest": "verify.user_code.manifest",
    "check": "verify.check",
    "recheck": "verify.recheck",
}

__all__ = list(_HOMES)
__getattr__, __dir__ = lazy_exports(__name__, _HOMES)
