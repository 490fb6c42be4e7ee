"""What a reader is told about a claim: where it stands, and how it differs from its paper."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple


class Paper(NamedTuple):
    """A paper, or a part of the catalogue that belongs to no paper."""

    authors: str
    title: str = ""
    #: Its key in the manual's bibliography.
    citation: str = ""


class Section(NamedTuple):
    """A section of a paper. ``number`` reads as in a citation: "§4.1" or "Appendix A"."""

    number: str
    title: str


class CentralResult(NamedTuple):
    """One of the four results with which a report opens."""

    title: str
    #: The result in words, with mathematics between dollar signs.
    summary: str


class DifferenceKind(Enum):
    """
    The ways in which the audit can differ from a paper. Each value is a heading.

    A *slip* is repaired by changing a symbol or two, and the paper's reasoning does not rest on it.
    A *finding* is something that the paper argues, repeats or allows, and that does not hold.
    """

    FINDING = "Mathematical findings"
    COUNT = "Operation counts and sizes"
    SLIP = "Slips that may come from our extracted text"


@dataclass(frozen=True, kw_only=True)
class Difference:
    """What our text of a paper prints, beside what holds."""

    kind: DifferenceKind
    #: The two forms, in LaTeX without dollar signs.
    printed: str
    corrected: str
    #: A sentence or two, with mathematics between dollar signs.
    explanation: str


ODD_ISOGENY = CentralResult(
    "The odd-isogeny theorem",
    r"On a Montgomery curve, the isogeny whose kernel has odd order $2d + 1$ and abscissas "
    r"$x_1, \dots, x_d$ acts as $x \mapsto x \prod_i \left(\frac{x x_i - 1}{x - x_i}\right)^2$, "
    "and its codomain is a Montgomery curve again.",
)
MILLER_LINES = CentralResult(
    "Miller's doubling line and tripling parabola",
    "In the coordinates $(X^2 : XZ : Z^2 : YZ)$, a point is doubled or tripled, and the function "
    "that Miller's loop needs is found, without an inversion.",
)
EVEN_DUALS = CentralResult(
    "The dual 2- and 4-isogenies",
    "The dual of a 2- or 4-isogeny of Montgomery curves has a closed form in the kernel of the "
    "isogeny itself, so no second kernel is needed.",
)
CYCLOTOMIC_CUBING = CentralResult(
    "Cyclotomic cubing",
    r"An element of norm 1 in $\mathbb{F}_{p^2}$ is cubed with two products and one squaring in "
    r"$\mathbb{F}_p$.",
)
#: In the order in which a report shows them.
CENTRAL_RESULTS = (ODD_ISOGENY, MILLER_LINES, EVEN_DUALS, CYCLOTOMIC_CUBING)
