r"""
The items of a file of Rust tables, found without a compiler.

That is sound only because so little is accepted: constants, statics, type aliases and functions,
all in one module, with attributes that change no meaning. Anything else might replace a table or
remove it, as ``cfg``, ``use`` and macros can, so the whole file is refused.

EXAMPLES::

    sage: from sage_sidh.verify.check.rust_items import items_of
    sage: [item.name for item in items_of("t.rs", "mod m { /* /* */ */ const N: u8 = 2; }")]
    ['N']
    sage: items_of("t.rs", "#[cfg(test)]\nconst N: u8 = 2;")
    Traceback (most recent call last):
    ...
    Unreadable: t.rs:1: '#[cfg(test)]' is not a plain constant, and might change the tables
"""

import re
from typing import NamedTuple

from sage_sidh._support.errors import quote
from sage_sidh.verify.check.stored import FileLine, Unreadable

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*|r(\#*)".*?"\1|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.[^']*)'""", re.DOTALL
)
_GLUED = re.compile(r"""(?:[^\s(\[{,;=&:!][bc]|[^\s(\[{,;=&:!bc])\Z""")
_HEX_STRING = re.compile(r'"(?:[0-9A-Fa-f]|\\\n\s*)*"')
_COMMENT_MARK = re.compile(r"/\*|\*/")
_BRACE = re.compile(r"[{}]")
_SPACE = re.compile(r"\s*")
HARMLESS_ATTRIBUTE = re.compile(
    r"""\#!?\s*\[\s*(?:
        (?:allow|warn|deny|forbid|expect|doc|inline) \s* (?: \([^()\[\]]*\) | =\s*"[^"]*" )?
        | rustfmt::skip | no_std | must_use | used | no_mangle | unsafe\(no_mangle\)
    )\s*\]""",
    re.VERBOSE,
)
_VISIBILITY = r"(?:pub\b\s*(?:\([\w\s:]*\))?\s*)?"
MODULE = re.compile(_VISIBILITY + r"mod\s+(\w+)\s*\{")
_FUNCTION = re.compile(_VISIBILITY + r"(?:const\s+)?fn\s+\w+[^{}]*(?=\{)")
ITEM = re.compile(_VISIBILITY + r"(const|static|type)\s+(\w+)\s*(?::([^={}!#]+))?=", re.ASCII)
#: The semicolon of ``[0; 4]`` does not end an item.
_END = re.compile(r";(?![\w\s+*()-]*\])")


class RustItem(NamedTuple):
    """``keyword name: type = value;``. The value starts on the line ``value_line``."""

    keyword: str
    name: str
    type: str
    value: str
    place: FileLine
    value_line: int


def _closing(marks: re.Pattern[str], text: str, start: int) -> int | None:
    """Return the end of the comment or the block that opens at ``start``. Both can nest."""
    depth = 0
    for mark in marks.finditer(text, start):
        depth += 1 if mark[0] in ("/*", "{") else -1
        if depth == 0:
            return mark.end()
    return None


def code_of(file: str, text: str) -> str:
    """Blank the comments, and the strings that are not hexadecimal. Lines keep their numbers."""
    pieces, position = [], 0
    while match := _NOT_CODE.search(text, position):
        start = match.start()
        end = _closing(_COMMENT_MARK, text, start) if match[0] == "/*" else match.end()
        if end is None:
            raise Unreadable(FileLine(file, text.count("\n", 0, start) + 1), "a comment never ends")
        if match[0][0] == "r" and _GLUED.search(text, max(start - 2, 0), start):
            place = FileLine(file, text.count("\n", 0, start) + 1)
            raise Unreadable(place, "what looks like a raw string is joined to the word before it")
        if _HEX_STRING.fullmatch(match[0]):
            blank = match[0]
        else:
            blank = (" " if match[0][0] == "/" else '"?"') + "\n" * text.count("\n", start, end)
        pieces += [text[position:start], blank]
        position = end
    return "".join([*pieces, text[position:]])


def items_of(file: str, text: str) -> list[RustItem]:
    """Return the constants, statics and type aliases of a file."""
    code = code_of(file, text)
    items: list[RustItem] = []
    # A module is known by where it starts, and `home` is the one that has the items.
    modules: list[int] = []
    home: list[int] = []
    position, counted, line = 0, 0, 1
    while (position := skip_space(code, position)) < len(code):
        line, counted = line + code.count("\n", counted, position), position
        place = FileLine(file, line)
        if match := HARMLESS_ATTRIBUTE.match(code, position):
            position = match.end()
        elif match := MODULE.match(code, position):
            modules, position = [*modules, position], match.end()
        elif modules and code[position] == "}":
            modules, position = modules[:-1], position + 1
        elif (match := _FUNCTION.match(code, position)) and (
            after := _closing(_BRACE, code, match.end())
        ):
            position = after
        elif (match := ITEM.match(code, position)) and (end := _END.search(code, match.end())):
            value = code[match.end() : end.start()]
            if any(mark in value for mark in "{}!#="):
                raise Unreadable(place, f"{match[2]} has a macro, a block or an attribute in it")
            if items and modules != home:
                raise Unreadable(place, f"{match[2]} is in another module than {items[0].name}")
            value_line = line + match[0].count("\n")
            items.append(RustItem(match[1], match[2], match[3] or "", value, place, value_line))
            home, position = modules, end.end()
        else:
            start = quote(code[position : position + 60].partition("\n")[0].strip())
            raise Unreadable(place, f"{start} is not a plain constant, and might change the tables")
    if modules:
        raise Unreadable(FileLine(file, line), "a module never ends")
    return items


def skip_space(code: str, position: int) -> int:
    """Return where the next token starts."""
    space = _SPACE.match(code, position)
    return space.end() if space else position
