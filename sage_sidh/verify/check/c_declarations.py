"""
What the text of C declares, where no compiler can tell us: in the branches that it did not take.

A name too many only puts more in doubt, so these patterns err on that side.

EXAMPLES::

    sage: from sage_sidh.verify.check.c_declarations import declared_names
    sage: "word" in declared_names("typedef int word UNUSED;", is_type=True, macros={"UNUSED"})
    True
"""

import re
from collections.abc import Collection
from pathlib import Path

from sage_sidh.verify.check.c_text import Piece

_HEADER_NAME = re.compile(r"_(H|INCLUDED|GUARD)_*$", re.IGNORECASE)
_DECLARED = re.compile(r"([\w$]+)\s*(?:[;,=\[)}]|__attribute)")
_INITIALISED = re.compile(r"([\w$]+)[\s)]*(?:(?:\[|__attribute)[^=;]*)?(?:=(?!=)|(?<=\])\s*\{)")
_ARRAY = re.compile(r"([\w$]+)\s*\[[^=;{]*=\s*\{")
_WORD = re.compile(r"([\w$]+)")
_CALL = re.compile(r"([\w$]+)\s*\([^()]*\)")


def declared_names(text: str, is_type: bool, macros: Collection[str]) -> set[str]:
    """Return the types and enumerators, or else the variables, that a statement may define."""
    if not is_type and text.count("=") == 1:
        text = text[: text.index("=") + 1]
    pattern = _DECLARED if is_type else _INITIALISED
    declared = set(pattern.findall(text))
    # A macro may stand between a name and what shows that it is declared.
    for use in (_CALL, _WORD):
        text = use.sub(lambda found: " " if found[1] in macros else found[0], text)
    return declared.union(pattern.findall(text))


def array_names(text: str) -> list[str]:
    """Return the arrays to which a statement gives a list of values."""
    return _ARRAY.findall(text)


def include_guard(pieces: list[Piece], k: int, path: Path, is_root: bool) -> str | None:
    """
    Return the name of the include guard that piece `k` opens, if any. It defines the name that it
    tests and uses it no further. Either that name is a header's, or the guard surrounds the whole
    given file. A name with a leading underscore may be a system header's, unless it is the file's.
    """
    test = re.sub(r"[\s()]", "", f"{pieces[k].directive}{pieces[k].text}")
    name = re.sub("^ifndef|^if!defined", "", test)
    following = [(piece.directive, piece.text.split()) for piece in pieces[k + 1 : k + 2]]
    if following not in ([("define", [name])], [("define", [name, "1"])]):
        return None
    depth = 1
    for end, piece in enumerate(pieces[k + 2 :], k + 2):
        directive = piece.directive or ""
        depth += directive.startswith("if") - (directive == "endif")
        if name in piece.names or (depth == 1 and directive.startswith("el")):
            return None
        if depth == 0:
            is_own = not name.startswith("_") or path.stem.upper() in name.upper().strip("_")
            is_whole = is_root and (k, end) == (0, len(pieces) - 1)
            return name if is_whole or (is_own and _HEADER_NAME.search(name)) else None
    return None
