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

    sage: print(formula("x^2 y", against="x^3 y"))
    <math><msup><mi>x</mi><mn class="changed">2</mn></msup><mi>y</mi></math>
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from html import unescape
from itertools import pairwise, zip_longest
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_INFIX = frozenset("+−=←:·/≡≠≤≥<>↦±")
_OPENING = frozenset("([{,")
#: A piece with more symbols than this may also be cut before a bracket, or after a comma or words.
_LONGEST_PIECE = 14
#: A fraction with more symbols than this above or below its bar does not fit a printed page.
_WIDEST_FRACTION = 48
#: Two formulas that differ in more symbols than this are better read without marks.
_MOST_MARKS = 7

#: The space around the signs that the converter takes for letters.
_SPACES = {":": "0.25em", "±": "0.22em", "/": "0"}
#: Where each child of an element stands: on its line, or below or above it.
_SCRIPTS = {"msub": ("", "_"), "msup": ("", "^"), "msubsup": ("", "_", "^")}


def _is_needless_bracket(element: Element) -> bool:
    """Return whether growing brackets hold nothing tall, or so much that it must wrap."""
    if element.tag != "mrow" or len(element) == 0 or "fence" not in element[0].attrib:
        return False
    return element.find(".//mfrac") is None or len(list(_symbols(element))) > 2 * _LONGEST_PIECE


def _unpacked(element: Element) -> list[Element]:
    """Return an element of a row or, for needless growing brackets or their power, its parts."""
    base = element[0] if element.tag == "msup" else element
    if not _is_needless_bracket(base):
        return [element]
    opening, *inside, closing = base
    opening.attrib, closing.attrib = {"stretchy": "false"}, {"stretchy": "false"}
    if base is not element:
        element[0], closing = closing, element
    return [opening, *(part for child in inside for part in _unpacked(child)), closing]


def _tidy(element: Element) -> None:
    """Mend what the converter writes, for the way in which browsers space signs and brackets."""
    # The converter leaves symbols as character references.
    element.text = element.text and unescape(element.text)
    if element.text in _SPACES:
        element.tag = "mo"
        element.attrib.update(lspace=_SPACES[element.text], rspace=_SPACES[element.text])
    if element.tag == "mrow":
        element[:] = [part for child in element for part in _unpacked(child)]
    children = list(element)
    for child in children:
        _tidy(child)
    if element.tag == "mrow":
        for k, child in enumerate(children):
            if child.text in ("−", "±") and (k == 0 or children[k - 1].text in _INFIX | _OPENING):
                child.set("form", "prefix")
    if element.tag == "mover" and children[-1].text in ("\N{HORIZONTAL BAR}", "\N{MACRON}"):
        # Browsers do not stretch this bar, which would then conjugate only the middle of a sum.
        element.tag, element[:] = "mstyle", children[:1]
        element.set("class", "overline")
    if element.tag in ("msup", "msubsup") and children[-1].text in ("′", "″", "‴", "⁗"):
        # The glyph of a prime is raised already.
        base = Element("msub" if element.tag == "msubsup" else "mrow")
        base.extend(children[:-1])
        element.tag, element[:] = "mrow", [base, children[-1]]


def _sign(text: str) -> Element:
    element = Element("mo", stretchy="false", lspace="0", rspace="0")
    element.text = text
    return element


def _with_slashes(row: Element) -> Iterator[Element]:
    """Yield the elements of a row, with each wide fraction as (top)/(bottom), which can wrap."""
    for element, following in zip_longest(row, row[1:]):
        # After a slash, a further factor would seem to be part of the divisor.
        ends_term = following is None or following.text in ("+", "−", "=", ",", ":", ")")
        widths = (len(list(_symbols(side))) for side in element)
        if element.tag == "mfrac" and ends_term and max(widths) > _WIDEST_FRACTION:
            top, bottom = (list(side) if side.tag == "mrow" else [side] for side in element)
            yield from [_sign("("), *top, _sign(")"), _sign("/"), _sign("("), *bottom, _sign(")")]
        else:
            yield element


def _parsed(latex: str) -> Element:
    """Return the row of elements that make up a formula."""
    if latex.startswith(r"\begin{split}"):
        # This is one chain of equations, which wraps to the reader's width instead.
        latex = re.sub(r"\\(begin|end)\{split\}|&|\\\\", " ", latex)
    row = convert_to_element(latex)[0]
    _tidy(row)
    row[:] = list(_with_slashes(row))
    return row


class _Symbol(NamedTuple):
    """A symbol, with the scripts that it is in, such as ``_``, and likewise the fractions."""

    element: Element
    scripts: str
    fractions: str


def _symbols(element: Element, scripts: str = "", fractions: str = "") -> Iterator[_Symbol]:
    """Yield the symbols in reading order."""
    if element.text:
        yield _Symbol(element, scripts, fractions)
    for k, child in enumerate(element):
        script = _SCRIPTS[element.tag][k] if element.tag in _SCRIPTS else ""
        side = str(k) if element.tag == "mfrac" else ""
        yield from _symbols(child, scripts + script, fractions + side)


def _mark_changes(row: Element, other: Element) -> None:
    """Mark the symbols of ``row`` that ``other`` lacks, or else has outside their fraction."""
    both = list(_symbols(row)), list(_symbols(other))
    ours, theirs = ([(s.element.text, s.scripts) for s in symbols] for symbols in both)
    if ours == theirs:
        ours, theirs = ([(s.element.text, s.fractions) for s in symbols] for symbols in both)
    opcodes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    changes = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    if sum(max(stop - start, last - first) for start, stop, first, last in changes) <= _MOST_MARKS:
        for start, stop, _, _ in changes:
            for symbol in both[0][start:stop]:
                symbol.element.set("class", "changed")


def _pieces(row: Element) -> list[Element]:
    """Return ``row`` as ``<math>`` elements, between any two of which a line may break."""
    pieces = [Element("math")]
    pieces[0].extend(row[:1])
    for before, element in pairwise(row):
        is_infix = before.text in _INFIX and before.get("form") != "prefix"
        if is_infix:
            # At the end of a piece it would lose the space around it.
            before.set("form", "infix")
        is_long = len(list(_symbols(pieces[-1]))) > _LONGEST_PIECE
        may_cut = element.text == "(" or before.text == "," or before.tag in ("mtext", "mspace")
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
    first, *others = text.split("$")
    markup = escape(first)
    for latex, words in zip(others[::2], others[1::2], strict=True):
        start, cut, last = formula(latex).rpartition(Markup("<wbr>"))
        rest = words.lstrip(".,;:)")
        # A browser would otherwise begin a line with the comma that follows a formula.
        if punctuation := words.removesuffix(rest):
            last = Markup('<span class="unbroken">{}{}</span>').format(last, punctuation)
        markup += start + cut + last + rest
    return markup
