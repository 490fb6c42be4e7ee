"""Where each claim of the catalogue stands in a report."""

from sage_sidh.verify.catalogue import CATALOGUE
from sage_sidh.verify.catalogue.annotations import CENTRAL_RESULTS, DifferenceKind
from sage_sidh.verify.catalogue.claims import Claim
from sage_sidh.verify.report.outline import ClaimPlace, Heading

_CENTRAL = Heading("Central results", rank=0)
_DIFFERENCES = Heading(
    "Differences from the papers",
    "Everything that does not hold as we read it, with the printed form beside the corrected one.",
    rank=1,
)
_RANK_OF_PAPERS = 2

_KINDS = {
    DifferenceKind.FINDING: "These concern the mathematics itself, in the one version of each "
    "paper that we read. Other versions may differ.",
    DifferenceKind.COUNT: "The figure that we count is not the printed one.",
    DifferenceKind.SLIP: "We worked from machine-extracted text, so look at the paper itself: "
    "these do not show that the authors erred.",
}

_POSITIONS = {name: position for position, name in enumerate(CATALOGUE)}


def places(claim: Claim, cost_differs: bool) -> list[ClaimPlace]:
    """
    Return the places of a claim, its home first. A count that is not the paper's is listed among
    the differences whether or not the catalogue expects it.
    """
    position = _POSITIONS.get(claim.id, len(CATALOGUE))
    found = []
    if claim.central:
        rank = CENTRAL_RESULTS.index(claim.central)
        group = Heading(claim.central.title, claim.central.summary, rank)
        found.append(ClaimPlace("central", _CENTRAL, group, position))
    kind = claim.difference.kind if claim.difference else None
    if kind is None and cost_differs:
        kind = DifferenceKind.COUNT
    if kind is not None:
        group = Heading(kind.value, _KINDS[kind], list(DifferenceKind).index(kind))
        found.append(ClaimPlace("difference", _DIFFERENCES, group, position))
    paper = Heading(claim.paper.authors, claim.paper.title, _RANK_OF_PAPERS)
    section = Heading(f"{claim.section.number} {claim.section.title}".strip())
    return [*found, ClaimPlace("paper", paper, section, position)]
