"""From a text to its lines of tokens, without comments, headings and LaTeX's layout."""

import re
from dataclasses import dataclass, field

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.tokens import ARROW, Kind, Token, read_tokens
from sage_sidh.program.model import MAX_STEPS
from sage_sidh.readers.text.comments import NUMBERED_STATEMENT, Preceding, check_comment
from sage_sidh.readers.text.source import Source

#: Names, signs, spaces and comments: enough for the longest program that a listing can hold.
MAX_PIECES = 20 * MAX_STEPS

#: How each bracket changes the depth.
BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}

_ARGUMENT = r"\{(?:[^{}%]|\{(?:[^{}%]|\{[^{}%]*+\})*+\})*+\}"
_ENVIRONMENT = r"""
    \{(?:align(?:ed|at)?|equation|eqnarray|gather(?:ed)?|multline|split|array|displaymath
         |algorithm(?:ic)?)\*?\}"""
#: After any other environment, ``[2]`` is printed.
_WITH_OPTIONS = r"\{(?:aligned|alignat|gathered|array|algorithm(?:ic)?)\*?\}"
_LAYOUT = re.compile(
    rf"""
    (?P<line_break> \n\s*+ )
    | (?P<joined_line> \\[ \t]*+\n )
    | (?P<block> /\* )
    | (?P<docstring> r?(?:\"\"\"|''') )
    | (?P<mark> \# | // | % | \\\\ | ▷ )
    | (?P<keyword> return\b | Return\b | \*\*return\*\* | \\(?:Return|RETURN|KwRet)\b
        | \\textbf\{{[Rr]eturn[ ]?\}} )
    | (?P<new_statement> \\(?:State|STATE)\b | \\end{_ENVIRONMENT}
        | \\begin{_WITH_OPTIONS} (?:\[[\w!]*+\])? (?:\{{(?:[lcr]++|[0-9])\}})?
        | \\begin{_ENVIRONMENT} )
    | (?P<wide_space> \$ | \\[][()] | \\(?:q?quad|nonumber|notag|displaystyle)\b
        | \\(?:Comment|COMMENT|tcp\*?|label|tag|caption){_ARGUMENT} )
    """,
    re.VERBOSE,
)
#: A line that describes the formula. It is skipped only above the first statement.
_HEADING = re.compile(
    r"""
    (?: Algorithm[ ][0-9]++ | (?:Inputs?|Outputs?|Cost|Require|Ensure):(?!=)
      | \\(?:Require|REQUIRE|Ensure|ENSURE|KwIn|KwOut|KwData|KwResult)\b
      | (?:source|parameter|assume|appliesto)[ ]\w | unified(?=[ ]*+\n) )
    [^\n]*+
    """,
    re.VERBOSE,
)
_HIDES_A_STATEMENT = re.compile(
    rf"{ARROW}|{NUMBERED_STATEMENT}|\\(?:State|STATE)|/\*|;[^;=]*+=|[-+*/]=|\\\\\s*+\S"
    rf"|^\\\w++{_ARGUMENT}.*="  # A command's argument has ended.
    r"|\b(?P<name>\w++)\s*+=[^=,.;]*\b(?P=name)\b"  # No definition mentions itself.
    r"|(?:\b(?:where|and|with|that|if)|[,=+*/−-])[ \t$]*+$"  # It goes on in the next line.
)
_ROW_SPACING = re.compile(r"\*?(?:\[-?[0-9.]++(?:pt|mm|cm|em|ex)\])?")


@dataclass
class TokenLine:
    """The tokens of one line that has any."""

    number: int
    indent: int
    #: Whether LaTeX's mark for a step stands before its first token.
    follows_state: bool
    #: Whether a comment stands before it that, in print, could have wrapped on to it.
    follows_comment: bool
    tokens: list[Token] = field(default_factory=list)


def ends_operand(token: Token) -> bool:
    """Return whether an expression may end with this token."""
    return token.kind is not Kind.SIGN or token.text in (")", "]", "}")


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.lines: list[TokenLine] = []
        self.position = 0
        self.line_number = 1
        self.line_start = 0
        self.count = 0
        self.depth = 0
        self.on_new_line = True
        self.detached = False
        self.after_state = False
        self.after_comment = False

    def step(self) -> None:
        """Move past one token, comment or piece of layout."""
        self.count += 1
        if self.count > MAX_PIECES:
            raise InputError(f"the text has more than the limit of {MAX_PIECES} signs and comments")
        start = self.position
        if self.text.startswith("```", start):
            raise InputError("this is a fence of Markdown; keep only the lines between the fences")
        if not self.lines and not self.source.is_program and (heading := self.heading()):
            self.position, self.source.has_heading = heading.end(), True
            self.after_comment = True
        elif layout := _LAYOUT.match(self.text, start):
            self.skip_to(self.layout(layout))
        else:
            tokens, self.position = read_tokens(self.text, start, latex=self.source.is_latex)
            gap = self.text[start : self.position]
            if not tokens and not gap.isspace():
                self.source.layout_marks.setdefault(gap.strip(), start)
            # A wide gap may part two columns, such as a formula and its number.
            if gap.isspace() and (len(gap) > 1 or gap == "\t") and not self.source.is_latex:
                self.detached = True
            for token in tokens:
                if not (token.text == "~" and self.source.is_latex):
                    self.add(token)

    def heading(self) -> re.Match[str] | None:
        heading = _HEADING.match(self.text, self.position)
        if heading and _HIDES_A_STATEMENT.search(heading[0].removeprefix("Algorithm ")):
            raise InputError(f"{quote(heading[0])} may hold a statement; give that its own line")
        return heading

    def layout(self, match: re.Match[str]) -> int:
        """Act on what is not part of an expression, and return where it ends."""
        start, end = match.span()
        if match[0].upper() == r"\STATE":
            self.after_state = self.on_new_line = True
        if match["mark"] or match["block"] or match["docstring"]:
            self.source.comment_marks.setdefault(match[0].removeprefix("r"), start)
        if match["wide_space"] or match["new_statement"]:
            self.source.layout_marks.setdefault(match[0], start)
        if match["mark"]:
            end = self.comment(match[0], start)
        elif match["block"]:
            end = self.closing("/*", "*/", end)
            if "/*" in self.text[start + 2 : end - 2]:
                raise InputError("/* stands inside a comment, and only some languages nest them")
        elif match["docstring"]:
            if not self.on_new_line or self.depth or self.place() is Preceding.OPERATOR:
                raise InputError("a string stands inside a statement")
            end = self.closing(match[0], match[0][-3:], end)
            if self.text[end - 4] == "\\":
                raise InputError("a backslash stands before the quotes that would close a string")
            self.add(Token(Kind.SIGN, ";", start, end))
        elif match["keyword"]:
            self.add(Token(Kind.SIGN, "return", start, end))
        elif match["new_statement"] and self.lines:
            self.add(Token(Kind.SIGN, ";", start, end))
        # A line break inside /* */ ends no statement: every language that has them sees a space.
        hides_break = match["joined_line"] or (
            match["block"] and self.place() is not Preceding.START
        )
        if not hides_break and self.text.find("\n", start, end) >= 0:
            self.on_new_line = True
        return end

    def skip_to(self, end: int) -> None:
        if breaks := self.text.count("\n", self.position, end):
            self.line_number += breaks
            self.line_start = self.text.rfind("\n", self.position, end) + 1
        self.position = end
        self.detached = True

    def closing(self, opening: str, closing: str, start: int) -> int:
        found = self.text.find(closing, start)
        if found < 0:
            raise InputError(f"{opening} is not closed")
        return found + len(closing)

    def comment(self, mark: str, start: int) -> int:
        after = start + len(mark)
        if mark == "\\\\" and self.source.is_latex:
            self.on_new_line = True
            spacing = _ROW_SPACING.match(self.text, after)
            return spacing.end() if spacing else after
        end = self.text.find("\n", after)
        end = len(self.text) if end < 0 else end
        self.after_comment |= not (mark == "%" and self.source.is_latex)
        check_comment(mark, self.text[after:end], start, self.place(), self.source)
        return end

    def place(self) -> Preceding:
        if not self.lines:
            return Preceding.START
        last = self.lines[-1].tokens[-1]
        if not self.depth and last.text in (";", ",", ".", ":"):
            return Preceding.START
        if not ends_operand(last):
            return Preceding.OPERATOR
        if self.source.is_latex and self.text[last.end : last.end + 1] == "$":
            return Preceding.START
        return Preceding.LINE_ABOVE if self.on_new_line and not self.depth else Preceding.OPERAND

    def add(self, token: Token) -> None:
        if self.on_new_line:
            indent = token.start - self.line_start
            self.lines.append(
                TokenLine(self.line_number, indent, self.after_state, self.after_comment)
            )
            self.after_comment = False
        if token.text != ";":
            self.after_state = False
        self.lines[-1].tokens.append(token._replace(detached=True) if self.detached else token)
        self.depth = max(0, self.depth + BRACKETS.get(token.text, 0))
        self.on_new_line = self.detached = False


def scan(source: Source) -> list[TokenLine]:
    r"""
    Return the lines of a text that have tokens.

    EXAMPLES::

        sage: from sage_sidh.readers.text.scanner import scan
        sage: from sage_sidh.readers.text.source import Source
        sage: (line,) = scan(Source("% the sum\n\\State $t \\gets x + z$"))
        sage: line.number, [token.text for token in line.tokens]
        (2, ['t', '←', 'x', '+', 'z'])
    """
    scanner = _Scanner(source)
    try:
        while scanner.position < len(source.text):
            scanner.step()
    except InputError as error:
        raise source.error(scanner.position, error) from None
    return scanner.lines
