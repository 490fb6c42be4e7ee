"""
The text of an array: nested lists of numbers, cut into lines.

EXAMPLES::

    sage: from sage_sidh.params.targets.array_text import DECIMAL, array_text
    sage: print(array_text(range(6), dimensions=(2, 3), style=DECIMAL, brackets="{}"))
    {
        {0, 1, 2},
        {3, 4, 5}
    }
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from sage_sidh.params.tables.layout import STRUCT_CODES, Layout
from sage_sidh.params.tables.table import Table

_INDENT = 4
_LIMBS_PER_LINE = {8: 12, 16: 10, 32: 7, 64: 4}


class NumberStyle(NamedTuple):
    """How a number is printed, as a pattern for ``%``, and how many go on a line."""

    pattern: str
    per_line: int
    #: For a limb, the bits of its word. The pattern is then given its hexadecimal digits.
    word: int | None = None


DECIMAL = NumberStyle("%d", per_line=20)


def number_style(table: Table, layout: Layout, quote_limbs: bool = False) -> NumberStyle:
    """Return the style of a table's words: hexadecimal for limbs, and otherwise decimal."""
    if not table.has_limbs:
        return DECIMAL
    pattern = "0x%s"
    if quote_limbs:
        pattern = f'"{pattern}"'
    return NumberStyle(pattern, per_line=_LIMBS_PER_LINE[layout.word], word=layout.word)


def _hexadecimal(limbs: Sequence[int], word: int) -> list[str]:
    """Return the digits of each limb. By way of bytes this is twice as fast as by ``%x``."""
    data = struct.pack(f">{len(limbs)}{STRUCT_CODES[word]}", *limbs)
    return data.hex(" ", word // 8).split()


def array_text(
    words: Sequence[int], dimensions: Sequence[int], style: NumberStyle, brackets: str
) -> str:
    """
    Return ``words`` as nested lists with the given ``dimensions``.

    All lists of one depth look alike. So the pattern of the whole array is built by repetition,
    from the inside out, and is filled in by one ``%``. That is what makes large tables quick.
    """
    opening, closing = brackets[0], brackets[1]
    *outer, length = dimensions
    items = []
    for start in range(0, length, style.per_line):
        count = min(style.per_line, length - start)
        items.append(", ".join([style.pattern] * count))
    for depth in reversed(range(len(outer))):
        separator = ",\n" + " " * (_INDENT + 1 + depth)
        one_list = opening + separator.join(items) + closing
        items = [one_list] * outer[depth]
    margin = "\n" + " " * _INDENT
    pattern = opening + margin + f",{margin}".join(items) + "\n" + closing
    return pattern % tuple(_hexadecimal(words, style.word) if style.word else words)
