"""
The lists of numbers that initialise C and Rust arrays.

They are set aside before a file is parsed: a syntax tree would have a node for every limb.
"""

import json
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from sage_sidh._support.errors import quote
from sage_sidh.readers.source_syntax import Unsupported, integer_literal

_BRACKETS = {"c": (r"\{", r"\}"), "rust": (r"\[", r"\]")}
_MAX_PADDING = 2**20
_MARK = "initialiser_"


class Initialiser(NamedTuple):
    """The text of nested lists, and the line on which it starts."""

    text: str
    line: int
    language: str

    def lists(self) -> object:
        """Return the numbers as nested lists."""
        rows: list[list[int]] = []

        def number(word: str) -> int:
            try:
                return int(word, 0)
            except ValueError:
                return int(self._literal(word.strip()))

        def take(row: re.Match[str]) -> str:
            rows.append(list(map(number, row[1].rstrip().removesuffix(",").split(","))))
            return f" {len(rows) - 1} "

        opening, closing = _BRACKETS[self.language]
        outline = re.sub(rf"{opening}([^{opening}{closing}]*){closing}", take, self.text)
        outline = re.sub(r",\s*\]", "]", outline.translate({ord("{"): "[", ord("}"): "]"}))
        seen = iter(range(len(rows)))

        def row_at(digits: str) -> list[int]:
            # A number that stands beside lists, and is no row of ours, breaks the sequence.
            if int(digits) != next(seen, None):
                raise ValueError
            return rows[int(digits)]

        try:
            return json.loads(outline, parse_int=row_at)
        except (ValueError, RecursionError):
            raise Unsupported("it is not nested lists of numbers") from None

    def _literal(self, word: str) -> int:
        try:
            return integer_literal(word, self.language)
        except Unsupported:
            raise Unsupported(f"cannot read {quote(word)}") from None

    def line_of(self, position: int) -> int:
        """Return the line of the number that is written at a position."""
        match = next(islice(re.finditer(r"\w+", self.text), position, None), None)
        return self.line + self.text.count("\n", 0, match.start() if match else 0)


def set_aside(text: str, language: str) -> tuple[str, dict[str, Initialiser]]:
    """Replace each initialiser of a comment-free text by a name. Return both."""
    opening, closing = _BRACKETS[language]
    found: dict[str, Initialiser] = {}
    position, line = 0, 1

    def replace(match: re.Match[str]) -> str:
        nonlocal position, line
        position, line = match.start(2), line + text.count("\n", position, match.start(2))
        name = f"{_MARK}{len(found)}"
        found[name] = Initialiser(match[2], line, language)
        return match[1] + name + "\n" * match[2].count("\n")

    return re.sub(rf"(=\s*)({opening}[^;=]*{closing})", replace, text), found


def flatten(
    lists: object, sizes: Sequence[int | None], may_pad: bool, words: list[int], gaps: list[range]
) -> list[int]:
    """
    Append the numbers to ``words``, and return the dimensions. C pads short lists with zeros, and
    ``gaps`` receives where.
    """
    start, inner = len(words), []
    if not isinstance(lists, list) or not lists:
        raise Unsupported("its lists are not nested as its type says")
    if not sizes[1:] and set(map(type, lists)) == {int}:
        words += lists
    elif not sizes[1:]:
        raise Unsupported("its lists are not nested as its type says")
    else:
        inner, *others = (flatten(member, sizes[1:], may_pad, words, gaps) for member in lists)
        if any(other != inner for other in others):
            raise Unsupported("its lists have different lengths")
    length = len(lists) if sizes[0] is None else sizes[0]
    missing = (length - len(lists)) * (len(words) - start) // len(lists)
    if not 0 <= missing <= _MAX_PADDING * may_pad:
        raise Unsupported(f"a list has {len(lists)} entries, and its type says {length}")
    if missing:
        gaps.append(range(len(words), len(words) + missing))
        words += [0] * missing
    return [length, *inner]
