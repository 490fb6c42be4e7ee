"""
Which tables and constants a file must hold, if its command chose groups with ``--only``.

EXAMPLES::

    sage: from sage_sidh.verify.check.groups import is_asked_for
    sage: command = "sage-sidh params p434 --only field,e0".split()
    sage: [is_asked_for(name, command, True) for name in ("one", "ell2_order", "ell3_order")]
    [True, True, False]
"""

import re
from collections.abc import Sequence

#: The names in each group, as the manual's page on the tables lists them.
_MEMBERS = {
    "field": r"modulus|one|montgomery_\w+",
    "chains": r"\w+_chain|CHAIN_REGISTERS",
    "factors": r"odd_primes|four_sqrt_p",
    "e0": r"ell2_(order|cofactor|e0_basis_x)|ELL2_EXPONENT",
    "plain": r"ell\d+_(order|cofactor|plain_basis_x)|ELL\d+_EXPONENT",
    "bases": (
        r"ell\d+_(order|cofactor|\w*basis\w*)|ELL\d+_EXPONENT|MESSAGE_BYTES|COMPRESSED_SECRET_BITS"
    ),
    "strategies": r"ell\d+_strategy|ELL\d+_(EXPONENT|STRATEGY_DEPTH)",
    # A table that lacks the basis from which it follows is reported when it is judged.
    "pairings": r"ell\d+_(pairing|\w*line\w*)|ELL\d+_EXPONENT",
    "logarithms": r"ell\d+_(pairing|log_\w+)|ELL\d+_(EXPONENT|WINDOW|LOG_ROWS)",
    "elligator": r"entangled_\w+|elligator_\w+",
}
_IN_EVERY_FILE = r"BITS|BYTES|WORD_BITS|RADIX|LIMBS|MONTGOMERY"
#: Unless the prime has SIKE's shape, uncompressed keys take these bases for odd torsions.
_ODD_BASES = r"ell(?!2_)\d+_(basis_x|pairing_basis)"


def is_asked_for(name: str, command: Sequence[str], is_sike_shaped: bool) -> bool:
    """Return whether a command writes a table or a constant, provided that the prime has it."""
    if "--only" not in command[:-1]:
        return True
    groups = command[command.index("--only") + 1].split(",")
    # A group that we do not know might hold anything.
    patterns = [_IN_EVERY_FILE, *(_MEMBERS.get(group, ".*") for group in groups)]
    if "plain" in groups and not is_sike_shaped:
        patterns.append(_ODD_BASES)
    return any(re.fullmatch(pattern, name) for pattern in patterns)
