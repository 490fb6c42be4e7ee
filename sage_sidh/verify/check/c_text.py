r"""
A C file cut into directives and the code between them.

No value is ever taken from this text. It shows what a compiler cannot: the branches of conditions
that it did not take.

EXAMPLES::

    sage: from sage_sidh.verify.check.c_text import pieces_of
    sage: [(p.line, p.directive, p.text) for p in pieces_of("/* #if\n */ int a;\n# if A /**/ > 1")]
    [(2, None, 'int a;'), (3, 'if', 'A   > 1')]
"""

import re
import string
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

#: Stands for a line end that does not end a directive. No file that we read has this character.
_HIDDEN = "\0"
_BLANK = " \t\f\v\n\0"
_SPLICE = re.compile(r"\\[ \t\f\v]*\n")
_SPLICED_LINES = re.compile(r"^(?:.*\\[ \t\f\v]*\n)+.*", re.MULTILINE)
_NOT_CODE = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""", re.DOTALL
)
_DIRECTIVE = re.compile(r"\n[ \t\f\v\0]*(?:#|%:)[ \t\f\v\0]*(\w*)(.*)")
_OPEN_NUMBER = re.compile(r"\b[0-9][\w.+-]*\Z")
#: Stands for the quote of ``R"(`` or of ``1'000``, where the editions of C and C++ differ.
AMBIGUOUS_QUOTE = "\1"
#: Other spellings of brackets and of names, in which we would not see what is declared.
_OTHER_SPELLING = re.compile(r"<[%:]|[%:]>|\\")
_INTEGER_MACRO = re.compile(r"U?INT(?:[0-9]+|MAX)_C")
#: Directives whose text is only shown. Clang looks for no comment in it, and gcc does.
_MESSAGE = re.compile(r"error|warning|pragma\s+mark\b")
_SPACED = str.maketrans(dict.fromkeys(set(string.punctuation) - {"_", "$"}, " "))


class Piece(NamedTuple):
    """A directive, without its name, or code up to the next semicolon or directive."""

    line: int
    last_line: int
    directive: str | None
    text: str
    names: frozenset[str]


def names_in(text: str) -> frozenset[str]:
    """
    Return the identifiers and keywords of some code. ``long long`` counts as one, and so
    does ``unsigned char``. A character or a string in an expression counts as ``char``.
    """
    if '""' in text:
        text = re.sub(r'(\bextern|=)\s*""(?!\s*\[)', r"\1", text).replace('""', " char ")
    if "char" in text:
        text = re.sub(r"\b((?:un)?signed)\s+char\b", r"\1_char", text)
    if "long" in text:
        text = re.sub(r"\blong\s+long\b", "long_long", text)
    return frozenset(word for word in text.translate(_SPACED).split() if not word[0].isdigit())


def unfollowed(piece: Piece, pasting: Collection[str]) -> str:
    """
    Return why a piece may mean something else than its text shows, or nothing. ``pasting`` are the
    system's macros that paste tokens, as ``UINT64_C(lo)`` makes the name ``loUL``.
    """
    directive = piece.directive or ""
    if piece.names & {"pop_macro", "_Pragma"} or re.fullmatch(r"line|\d+", directive):
        return "#line, _Pragma and pop_macro are not followed"
    if directive in ("elifdef", "elifndef"):
        return f"compilers differ on #{directive}"
    if _MESSAGE.match(f"{directive} {piece.text[:20]}"):
        is_split = directive != "error" and piece.last_line > piece.line
        return f"compilers may differ on where this #{directive} ends" if is_split else ""
    if AMBIGUOUS_QUOTE in piece.text:
        return "compilers differ on a raw string, and on an apostrophe in a number"
    if directive in ("", "define", "undef"):
        if not piece.text.isascii() or _OTHER_SPELLING.search(piece.text):
            return "digraphs, and code that is not ASCII, are not followed"
        for name in sorted(piece.names):
            is_pasting = name in pasting or _INTEGER_MACRO.fullmatch(name)
            if is_pasting and re.search(rf"\b{name}\b(?!\s*\(\s*[0-9]\w*\s*\))", piece.text):
                return f"{name} pastes tokens, so it may hide any name unless it is given a number"
    return ""


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count(_HIDDEN)


def _joined(lines: re.Match[str]) -> str:
    text, count = _SPLICE.subn("", lines[0])
    return text + _HIDDEN * count


def _blanked(match: re.Match[str]) -> str:
    blank = {"/": " ", '"': '""', "'": '("")'}[match[0][0]]
    before = match.string[max(match.start() - 1, 0) : match.start()]
    if before + match[0][0] == 'R"' or (match[0][0] == "'" and _follows_number(match)):
        blank = AMBIGUOUS_QUOTE
    return blank + _HIDDEN * _line_ends(match[0])


def _follows_number(match: re.Match[str]) -> bool:
    start = match.string.rfind("\n", 0, match.start()) + 1
    return bool(_OPEN_NUMBER.search(match.string, start, match.start()))


# The same files are compiled in each build.
@lru_cache(maxsize=32)
def pieces_of(text: str) -> list[Piece]:
    """Return the pieces of a file, without its comments and with its strings emptied."""
    if _SPLICE.search(text):
        text = _SPLICED_LINES.sub(_joined, text)
    text = "\n" + _NOT_CODE.sub(_blanked, text)
    pieces: list[Piece] = []
    position, line = 0, 0

    def take(source: str, directive: str | None, content: str) -> None:
        nonlocal line
        first = line + _line_ends(source[: len(source) - len(source.lstrip(_BLANK))])
        line += _line_ends(source)
        content = content.replace(_HIDDEN, " ").strip()
        if content or directive:
            pieces.append(Piece(first, line, directive, content, names_in(content)))

    for match in [*_DIRECTIVE.finditer(text), None]:
        *statements, rest = text[position : match.start() if match else None].split(";")
        for code in [*(statement + ";" for statement in statements), rest]:
            take(code, None, code)
        if match:
            take(match[0], match[1], match[2])
            position = match.end()
    return pieces
