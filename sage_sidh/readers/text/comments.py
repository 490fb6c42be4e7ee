r"""
Telling comments from arithmetic. Each comment mark means something else somewhere:

======  ===================  =============================================================
Mark    A comment in         Elsewhere
======  ===================  =============================================================
``//``  Magma and C          a division in Sage and Python
``%``   LaTeX                a remainder; the last result in GP; a command to Sage's shell
``#``   Sage and Python      a length in Magma and GP; a directive in C
``\\``  GP                   the end of a row in LaTeX
======  ===================  =============================================================

Where the other meaning fits, the rest of the line must show that it is no arithmetic. The burden
of proof lies on the comment: ``% q``, and also ``% modulus``, are refused.
"""

import re
from enum import Enum

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.tokens import ARROW
from sage_sidh.readers.text.source import Source


class Preceding(Enum):
    """What stands before a comment mark."""

    START = "the end of a statement, or nothing"
    OPERATOR = "an operator or an opening bracket"
    OPERAND = "an operand, in a statement that every source lets go on"
    LINE_ABOVE = "an operand on an earlier line, where only a semicolon may be missing"


#: What lies beyond may belong to another statement, another comment or another operand.
_END_OF_OPERAND = re.compile(r"""[;,#%"▷]|//|/\*|\\\\|(?<=\s)(?:if|and|or|mod|div|for)\b""")
#: The comparisons that Python spells in words, as in "C in Fp" or "k is not None".
_COMPARISON = re.compile(r"(?<=\s)(?:in|is|not)\b")
#: "X3 is done" compares nothing, unless done is a value.
_SHORT_SENTENCE = re.compile(r"\s*+\w++\s++is\s++([a-z]{2,})\s*+")
_TWO_WORDS = re.compile(r"\s*+(?!')([\w\ufffd']++):?\s++([\w\ufffd]++)")
#: A number is a likely divisor, as in "// 2 in Fp", unless it counts operations or numbers a step.
#: Python needs no space between a number and a keyword: "// 2or None".
_DIVISOR = re.compile(
    r"(?i)\s*+[0-9](?:[0-9]*+\s++(?!mul|prod|sq|add|sub|inv|op)|\w*(?:or|and|if|in|is|not)\b)"
)
_COST = re.compile(r"(?:\s*+\+?\s*+[0-9]++\s*+[MSICmsa]\b)++\s*+")
_LIKE_A_ROW = re.compile(
    r"""
    \*? (?:\[[-\w.]++\])? [\s,;]*+
    (?: [-+*/−·×]\s*+[-\w(] | & | return\b                     # it goes on with the row above
      | (?:[0-9]++[:.]?\s)? [\s(\[]*+ [^\s=,:←<]++ (?:\s*+[,:]\s*+[^\s=,:←<]++)*+
        [\s)\]&]*+ [-+*/]? (?:=|:=|←|<-)                       # it assigns
      | .*\\[A-Za-z] )                                         # it has a LaTeX command
    """,
    re.VERBOSE,
)
_LATEX_SPACE = re.compile(r"[{}~]|\\[,;:! ]")
_DIRECTIVE = re.compile(r"define\b|\s*+(?:endif|ifdef|ifndef)\b|\s*+define\s++\w++\s++\S++\s*+$")
_INCLUSION = re.compile(r"""\s*+include\s*+["<]""")
#: What follows # where Julia opens a comment that is no mere rule, such as #====#.
_JULIA_OPENING = re.compile(r"=++(?!#)")

_NEXT_ROW = re.compile(r"\\[\\;]\s*+\S|\\(?:State|STATE)\b")
#: A pattern for a line number and an equation in the middle of a line, as a second column gives.
NUMBERED_STATEMENT = r"\s[0-9]++(?::|\.?\s++(?:[Rr]eturn\b|[^=]{1,40}=))"
_HIDDEN_STATEMENT = re.compile(f"{ARROW}|{NUMBERED_STATEMENT}")
_EQUATION = re.compile(r"[\w']++\s*+(?:=(?!=)|←)")
_TWO_BACKSLASHES = "\\\\"
_ADVICE = {
    "//": "write / or #",
    "%": "remove a reduction, or start a comment with #",
    "#": "move a comment to the end of the statement",
    _TWO_BACKSLASHES: "write * or #",
}


def _starts_with_two_words(text: str, source: Source) -> bool:
    """Two words in a row are no code. They could be a typeset product, if both were values."""
    if _DIVISOR.match(text):
        return False
    words = _TWO_WORDS.match(text)
    return words is not None and any(
        len(word) > 1 and word.replace("\ufffd", "e").isalpha() and word not in source.words
        for word in words.groups()
    )


def _is_prose(mark: str, rest: str, source: Source) -> bool:
    """Return whether what follows a mark cannot be its operand."""
    rest = rest.lstrip(mark).strip()
    head = _END_OF_OPERAND.split(rest, maxsplit=1)[0]
    if _COST.fullmatch(head):
        # 4M + 2S is a cost, unless M and S are values. 2a alone is too like a product.
        return not source.words.issuperset(re.findall("[MSI]", head))
    if _EQUATION.match(head):
        # GP reads x % q = 7 as x % (q = 7), and # q = 7 likewise.
        return mark not in ("%", "#") or source.is_typeset
    if not _starts_with_two_words(head, source):
        return False
    if sentence := _SHORT_SENTENCE.fullmatch(head):
        return sentence[1] not in source.words
    return any(_starts_with_two_words(side, source) for side in _COMPARISON.split(head))


def _fits_as_operator(mark: str, rest: str, start: int, place: Preceding, source: Source) -> bool:
    """Return whether some source would read the mark, at its place, as part of an expression."""
    if mark == "%":
        if source.is_latex and not rest.strip():
            return False
        return (
            start < source.last_semicolon
            if place is Preceding.LINE_ABOVE
            else place != Preceding.START
        )
    if mark == "#":
        return place is Preceding.OPERATOR and bool(rest.strip())
    if mark == _TWO_BACKSLASHES:
        return place in (Preceding.OPERAND, Preceding.OPERATOR) and bool(rest.strip())
    return mark == "//" and place is Preceding.OPERAND


def _may_hide_a_column(mark: str, rest: str, start: int, source: Source) -> bool:
    """
    Return whether a comment in a typeset text may run on into another statement. In print a comment
    ends with its column, and only LaTeX's own mark is sure to end with the line.
    """
    if not source.is_printed or (mark == "%" and source.is_latex):
        return False
    hidden = _HIDDEN_STATEMENT.search(rest)
    line_start = source.text.rfind("\n", 0, start) + 1
    if hidden is None:
        return False
    # A whole line such as "# t ← x" is one statement that has been switched off.
    is_whole_line = not source.text[line_start:start].strip()
    is_one_statement = len(rest[: hidden.start()].split()) == 1
    return not (is_whole_line and is_one_statement) or bool(
        _HIDDEN_STATEMENT.search(rest, hidden.end())
    )


def _is_magic(rest: str, start: int, source: Source) -> bool:
    """Return whether a ``%`` starts its line and a word follows at once, as in a notebook."""
    line_start = source.text.rfind("\n", 0, start) + 1
    return not source.text[line_start:start].strip() and bool(re.match("%?[a-z]", rest))


def check_comment(mark: str, rest: str, start: int, place: Preceding, source: Source) -> None:
    """Refuse a comment that may be code. It runs from ``mark``, at ``start``, to the line's end."""
    if mark == "#" and _DIRECTIVE.match(rest):
        fault = "may be a directive to C's preprocessor; remove it"
    elif mark == "#" and _INCLUSION.match(rest) and "=" in source.text[:start]:
        fault = "may bring in statements, as in C; paste them in its place"
    elif mark == "%" and not source.is_latex and _is_magic(rest, start, source):
        fault = "may be a command of Sage's shell, as %time is; write # for a comment"
    elif mark in ("%", "#") and rest.strip() in ("{", "}"):
        fault = "may enclose a comment of several lines, as in MATLAB; remove that comment"
    elif mark == "#" and _JULIA_OPENING.match(rest) and start < source.last_julia_closing:
        fault = "may end at =#, as in Julia; remove that comment"
    elif mark == _TWO_BACKSLASHES and _LIKE_A_ROW.match(_LATEX_SPACE.sub(" ", rest)):
        fault = "is a comment in GP and a new row in LaTeX; use another mark, or break the line"
    elif mark != "%" and source.has_columns and _NEXT_ROW.search(rest):
        fault = "may end where LaTeX starts a new row; break the line there"
    elif _may_hide_a_column(mark, rest, start, source):
        fault = "may end where a second column begins; give each statement its own line"
    elif mark == "//" and not source.is_latex and rest.rstrip().endswith("\\"):
        fault = "ends in a backslash, so C takes the next line into the comment; remove that"
    elif _fits_as_operator(mark, rest, start, place, source) and not _is_prose(mark, rest, source):
        fault = f"may be arithmetic or a comment; {_ADVICE[mark]}"
    else:
        return
    raise InputError(f"{quote((mark + rest).strip())} {fault}")
