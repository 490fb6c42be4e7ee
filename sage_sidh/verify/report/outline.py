r"""
The order in which results are shown, on the page and on the terminal.

A report has *parts*: the central results, the differences from the papers, and then one for each
paper. A part has *groups*, such as the sections of a paper. A claim may belong in several places.
It is shown in full in the first, which is its *home*, and is only mentioned in the others.

EXAMPLES::

    sage: from sage_sidh.verify.report.outline import Heading, ClaimPlace, outline
    sage: central = ClaimPlace("central", Heading("Central results"), Heading("Cubing"), position=7)
    sage: in_paper = ClaimPlace("paper", Heading("A paper", rank=1), Heading("§5"), position=7)
    sage: for part in outline([[in_paper._replace(position=9)], [central, in_paper]]):
    ....:     print(part.heading.title, part.groups[0].items)
    Central results [Item(number=1, is_home=True)]
    A paper [Item(number=1, is_home=False), Item(number=0, is_home=True)]
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

PartKind = Literal["central", "difference", "paper"]


class Heading(NamedTuple):
    """Headings are ordered by ``rank``, and those of one rank by their first claims."""

    title: str
    #: A sentence or two, with mathematics between dollar signs.
    summary: str = ""
    rank: int = 0


class ClaimPlace(NamedTuple):
    """Where a claim belongs. ``position`` is its number in the catalogue."""

    kind: PartKind
    part: Heading
    group: Heading
    position: int


class Correction(NamedTuple):
    """What our text of a paper prints and what holds, both in LaTeX, and why they differ."""

    printed: str
    corrected: str
    explanation: str


class Item(NamedTuple):
    """The result with this ``number`` in its report."""

    number: int
    is_home: bool


class Group(NamedTuple):
    """Results under one subheading."""

    heading: Heading
    items: list[Item]


class Part(NamedTuple):
    """Groups under one heading."""

    kind: PartKind
    heading: Heading
    groups: list[Group]


#: Where a user's own functions stand: in the order given, under no heading.
_NOWHERE = ClaimPlace("paper", Heading(""), Heading(""), 0)


def outline(places: Sequence[Sequence[ClaimPlace]]) -> list[Part]:
    """Return the parts of a report, given the places of each of its results."""
    placed = [
        (place, Item(number, is_home=k == 0))
        for number, its_places in enumerate(places)
        for k, place in enumerate(its_places or [_NOWHERE])
    ]
    placed.sort(key=lambda pair: (pair[0].part.rank, pair[0].group.rank, pair[0].position))
    parts: dict[tuple[PartKind, Heading], dict[Heading, list[Item]]] = {}
    for place, item in placed:
        parts.setdefault((place.kind, place.part), {}).setdefault(place.group, []).append(item)
    return [
        Part(kind, heading, [Group(*group) for group in groups.items()])
        for (kind, heading), groups in parts.items()
    ]
