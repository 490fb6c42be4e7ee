"""
The line on which each word of a C array is written. It is worked out only for a wrong array.

The compiler's output has no lines for entries, and counting them fails where lists are short or
have designators such as ``[3] =``. So we replace each entry of the preprocessed initialiser by its
serial number, and let the compiler say where each number lands.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from sage_sidh.readers.llvm.syntax import unescape
from sage_sidh.verify.check.stored import FileLine

_MARKER = re.compile(r'# ([0-9]+) ("(?:\\.|[^"\\])*")')
_TOKEN = re.compile(r"[^\s{}()\[\],=;]+|\S")


class Numbered(NamedTuple):
    """An initialiser in which the number `k` stands for the entry at ``places[k - 1]``."""

    text: str
    places: list[FileLine]


def numbered_initialiser(
    preprocessed: str,
    name: str,
    start: FileLine,
    shown: Callable[[str], str],
    spell: Callable[[int], object] = str,
) -> Numbered:
    """
    Number the initialiser of a variable. ``shown`` turns the compiler's file names into ours, and
    ``spell`` gives what to write for a serial number.
    """
    output: list[str] = []
    places: list[FileLine] = []
    file, line, brackets = "", 0, 0
    is_named = is_open = in_entry = False
    for text in preprocessed.split("\n"):
        line += 1
        if marker := _MARKER.match(text):
            file, line = shown(unescape(marker[2]).decode(errors="replace")), int(marker[1]) - 1
            continue
        if not is_named and (file, line) != start:
            continue
        for token in _TOKEN.findall(text):
            if not is_open:
                is_named = is_named or token == name
                is_open = is_named and token == "="
            elif token == ";":
                return Numbered("".join(output), places)
            elif brackets == 0 and (token in "}," or (token == "{" and not in_entry)):
                output.append(token)
                in_entry = False
            else:
                if not in_entry and brackets == 0 and token[0] not in "[.=":
                    places.append(FileLine(file, line))
                    output.append(str(spell(len(places))))
                    in_entry = True
                if not in_entry:
                    output.append(f" {token} " if token.isidentifier() else token)
                brackets += (token in "([{") - (token in ")]}")
    return Numbered("", [])
