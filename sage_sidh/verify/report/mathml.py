r"""
LaTeX as MathML, which browsers typeset with no script and no network.

Only the package's own text comes here. What a user wrote is never read as LaTeX.

A browser does not break a line inside one ``<math>`` element. So a formula is cut after each of its
outer signs, and the pieces wrap like words.

EXAMPLES::

    sage: from sage_sidh.verify.report.mathml import formula
    sage: formula("a + b").count("<math>")
    2

Against a second formula, the symbols that differ are marked::

    sage: formula("x^2 y", against="x^3 y")
    Markup('<math><msup><mi>x</mi><mn class="changed">2</mn></msup><mi>y</mi></math>')
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_INFIX = frozenset("+−=←:·/≡≠≤≥<>↦±")
_OPENING = frozenset("([{,")
#: A product with more symbols than this may also be cut between two brackets.
_LONGEST_PIECE = 14


def _parsed(latex: str) -> Element:
    """Return the row of elements that make up a formula."""
    row = convert_to_element(latex)[0]
    for element in row.iter():
        # The converter writes symbols as character references.
        element.text = element.text and unescape(element.text)
        if element.text in (":", "/"):
            element.tag = "mo"
    return row


def _symbols(element: Element, level: str = "") -> Iterator[tuple[Element, str]]:
    """Yield each symbol in reading order, with a text for the fractions and scripts it is in."""
    if element.text:
        yield element, level
    for k, child in enumerate(element):
        yield from _symbols(child, level if element.tag == "mrow" else f"{level} {element.tag}{k}")


def _mark_changes(row: Element, other: Element) -> None:
    """Mark the symbols of ``row`` that ``other`` lacks or, if none differ, has at another level."""
    ours, theirs = list(_symbols(row)), list(_symbols(other))
    keys = [[element.text for element, _ in symbols] for symbols in (ours, theirs)]
    if keys[0] == keys[1]:
        keys = [[f"{element.text} {at}" for element, at in symbols] for symbols in (ours, theirs)]
    for change, start, stop, _, _ in SequenceMatcher(None, keys[0], keys[1], False).get_opcodes():
        if change != "equal":
            for element, _ in ours[start:stop]:
                element.set("class", "changed")


def _pieces(row: Element) -> list[Element]:
    """Return ``row`` as ``<math>`` elements, between any two of which a line may break."""
    pieces = [Element("math")]
    pieces[0].extend(row[:1])
    is_sign = True
    for before, element in pairwise(row):
        is_infix = before.text in _INFIX and not is_sign
        is_sign = before.text in _INFIX | _OPENING
        is_long = len(list(_symbols(pieces[-1]))) > _LONGEST_PIECE
        may_cut = element.text == "(" or before.text == "," or before.tag in ("mtext", "mspace")
        if is_infix:
            # At the end of a piece it would lose the space around it.
            before.set("form", "infix")
        if is_infix or (is_long and may_cut):
            pieces.append(Element("math"))
        pieces[-1].append(element)
    return pieces


@lru_cache(maxsize=4096)
def formula(latex: str, against: str | None = None) -> Markup:
    """Return a formula, with the symbols marked in which it differs from ``against``."""
    row = _parsed(latex)
    if against is not None:
        _mark_changes(row, _parsed(against))
    return Markup("<wbr>".join(tostring(piece, encoding="unicode") for piece in _pieces(row)))


def prose(text: str) -> Markup:
    """Return text that has its mathematics between dollar signs."""
    pieces = enumerate(text.split("$"))
    return Markup("").join(formula(piece) if k % 2 else escape(piece) for k, piece in pieces)
