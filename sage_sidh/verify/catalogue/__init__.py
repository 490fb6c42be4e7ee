r"""
Every claim that the audit checks, by id.

Each paper has a package, whose ``__init__`` lists its sections in order, and ``own`` holds what we
add. ``claims`` defines the kinds of claim, ``annotations`` what a reader is told about one, and
``experiments`` the concrete cases on which they are tried.

EXAMPLES::

    sage: from sage_sidh.verify.catalogue import select
    sage: [claim.id for claim in select(["cyclo.*"])]
    ['cyclo.invert', 'cyclo.square', 'cyclo.cube']
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain

from sage_sidh._support.errors import unknown
from sage_sidh.verify.catalogue import (
    compression,
    costello_hisil,
    machinery,
    naehrig_renes,
    own,
    pereira_doliskani_jao,
)
from sage_sidh.verify.catalogue.claims import Claim
from sage_sidh.verify.catalogue.costello_hisil.theorem import fixed_degree

#: The claims under the name of their paper's authors.
SECTIONS: dict[str, list[Claim]] = {
    part.PAPER.authors: part.CLAIMS
    for part in (costello_hisil, compression, naehrig_renes, pereira_doliskani_jao, own)
}
SECTIONS[machinery.PAPER.authors] = machinery.claims_about(list(chain(*SECTIONS.values())))

CATALOGUE = {claim.id: claim for claims in SECTIONS.values() for claim in claims}


def claim_named(name: str) -> Claim:
    """Return a claim of the catalogue, or ``odd.degree.N`` for a degree proved on request."""
    degree = re.fullmatch(r"odd\.degree\.([0-9]{1,4})", name)
    if degree and name not in CATALOGUE:
        sibling = CATALOGUE["odd.degree.3"]
        return replace(fixed_degree(int(degree[1])), paper=sibling.paper, section=sibling.section)
    if name not in CATALOGUE:
        raise unknown("claim", name, CATALOGUE)
    return CATALOGUE[name]


def select(patterns: Iterable[str]) -> list[Claim]:
    """Return the claims that match ids or globs, or all. Every pattern must match something."""
    names: list[str] = []
    for pattern in (pattern.strip().lower() for pattern in patterns):
        names += [name for name in CATALOGUE if fnmatchcase(name, pattern)] or [pattern]
    return [claim_named(name) for name in dict.fromkeys(names or CATALOGUE)]
