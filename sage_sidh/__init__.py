r"""
Proved formulas, certified primes and regenerable tables for isogeny cryptography.

SIDH and SIKE were broken in 2022. Nothing here is secure, or runs in constant time.

Importing the package loads nothing: each name below is imported when it is first used, so that
the commands that do not need Sage do not wait for it.
"""

from typing import TYPE_CHECKING

from sage_sidh._support.lazy import lazy_exports
from sage_sidh.version import VERSION

__version__ = VERSION

# Type checkers read the imports, and Python reads the table. A test keeps the two alike.
if TYPE_CHECKING:
    from sage_sidh._support.errors import InputError as InputError
    from sage_sidh.emitter.files import emit as emit
    from sage_sidh.params.generate import generate as generate
    from sage_sidh.params.parameters import Parameters as Parameters
    from sage_sidh.params.search.find import find_primes as find_primes
    from sage_sidh.verify.audit import audit as audit
    from sage_sidh.verify.check import check as check
    from sage_sidh.verify.check.bindings import check_bindings as check_bindings
    from sage_sidh.verify.derive import derive as derive
    from sage_sidh.verify.recheck import recheck as recheck
    from sage_sidh.verify.user_code.manifest import prove_manifest as prove_manifest
    from sage_sidh.verify.user_code.prove import prove as prove
else:
    _HOMES = {
        "InputError": "_support.errors",
        "Parameters": "params.parameters",
        "generate": "params.generate",
        "find_primes": "params.search.find",
        "audit": "verify.audit",
        "derive": "verify.derive",
        "prove": "verify.user_code.prove",
        "prove_manifest": "verify.user_code.manifest",
        "emit": "emitter.files",
        "check": "verify.check",
        "check_bindings": "verify.check.bindings",
        "recheck": "verify.recheck",
    }
    __all__ = list(_HOMES)
    __getattr__, __dir__ = lazy_exports(__name__, _HOMES)
