r"""
Every claim that the audit checks, by id.

EXAMPLES::

    sage: from sage_sidh.verify.catalogue import select
    sage: [claim.id for claim in select(["cyclo.*"])]
    ['cyclo.invert', 'cyclo.square', 'cyclo.cube']
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import chain

from sage_sidh._support.errors import unknown
from sage_sidh.verify.catalogue import (
    compression,
    costello_hisil,
    machinery,
    naehrig_renes,
    odd_theorem,
    own,
    pereira_doliskani_jao,
)
from sage_sidh.verify.catalogue.claims import Claim

SECTIONS: dict[str, list[Claim]] = {
    "Costello and Hisil": [*costello_hisil.CLAIMS, *odd_theorem.CLAIMS],
    "Costello, Jao, Longa, Naehrig, Renes and Urbanik": compression.CLAIMS,
    "Naehrig and Renes": naehrig_renes.CLAIMS,
    "Pereira, Doliskani and Jao": pereira_doliskani_jao.CLAIMS,
    "This package": own.CLAIMS,
}
SECTIONS["The audit itself"] = machinery.claims_about(list(chain(*SECTIONS.values())))

CATALOGUE = {claim.id: claim for claims in SECTIONS.values() for claim in claims}


def claim_named(name: str) -> Claim:
    """Return a claim of the catalogue, or ``odd.degree.N`` for a degree proved on request."""
    degree = re.fullmatch(r"odd\.degree\.([0-9]{1,4})", name)
    if degree and name not in CATALOGUE:
        return odd_theorem.fixed_degree(int(degree[1]))
    if name not in CATALOGUE:
        raise unknown("claim", name, CATALOGUE)
    return CATALOGUE[name]


def select(patterns: Iterable[str]) -> list[Claim]:
    """Return the claims that match ids or globs, or all. Every pattern must match something."""
    names: list[str] = []
    for pattern in (pattern.strip().lower() for pattern in patterns):
        names += [name for name in CATALOGUE if fnmatchcase(name, pattern)] or [pattern]
    return [claim_named(name) for name in dict.fromkeys(names or CATALOGUE)]
