"""A text, and what it shows of where it came from."""

import re
from collections.abc import Iterable, Sequence

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Token

MAX_SOURCE_BYTES = 4 * 2**20

#: The suffixes of files that are no source code. A text given as a string has none.
DOCUMENTS = {"", ".txt", ".text", ".op3", ".tex", ".md", ".rst"}

#: A line number, the heading of an algorithm, or a statement in a second column.
_PAGE_MARKS = re.compile(
    r"(?m)^[^\S\n]*+(?:[0-9]++(?:[:.]|[^\S\n]++[\w(])|Algorithm|Input|Output|Cost|Require|Ensure)"
    r"|,[ \t]{3,}+\w++ *+:?="
)
#: Whatever one source or another would skip. It is no evidence of anything.
_POSSIBLE_COMMENT = re.compile(
    r"""/\*.*?(?:\*/|\Z) | (\"\"\"|''').*?(?:\1|\Z) | (?:\#|//|%|\\\\|▷)[^\n]*""",
    re.DOTALL | re.VERBOSE,
)
#: Characters that end a line in some editors, and in no programming language.
_ODD_BREAKS = "\v\f\x1c-\x1e\x85\u2028\u2029"


class Source:
    r"""
    A text with its line ends unified, and the evidence of its origin outside its comments.

    EXAMPLES::

        sage: from sage_sidh.readers.text.source import Source
        sage: Source(r"u = x \cdot z").is_latex, Source(r"u = x  \\ not x \cdot z").is_latex
        (True, False)
    """

    def __init__(self, text: str, inputs: Iterable[str] = (), suffix: str = "") -> None:
        if len(text) > MAX_SOURCE_BYTES:
            raise InputError(f"the text is longer than the limit of {MAX_SOURCE_BYTES} characters")
        #: Whether a carriage return stands alone. Not every language ends a line there.
        self.has_stray_return = bool(re.search(r"\r(?![\r\n])", text))
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        #: Whether a form feed or the like stands before a line's text.
        self.has_odd_indent = bool(re.search(rf"[{_ODD_BREAKS}][ \t]*+\S", self.text))
        self._blank_odd_breaks()
        code = _POSSIBLE_COMMENT.sub(" ", self.text)
        # An exponent in braces proves nothing: GP reads x^{2} too.
        self.is_latex = suffix == ".tex" or bool(re.search(r"\\[A-Za-z]{2}|\$|_\{", code))
        #: Whether it has signs that no programming language has.
        self.is_typeset = self.is_latex or bool(re.search("[←⟵−·⋅×²³₀-₉]", code))
        self.has_powers = bool(re.search(r"[\^²³]|\*\*", code))
        #: Whether ``&`` aligns columns. In C and Python, ``&=`` is an operation on bits.
        self.has_columns = self.is_latex or bool(re.search(r"(?m)\\\\ *$", self.text))
        #: Whether the file's name shows it to be source code.
        self.is_program = suffix not in DOCUMENTS
        self.has_columns &= not self.is_program
        self.has_states = bool(re.search(r"\\(?:State|STATE)\b", code))
        is_ascii = code.isascii() and "▷" not in self.text
        self._shows_a_page = not is_ascii or self.has_columns or bool(_PAGE_MARKS.search(code))
        #: Whether the scanner has skipped a heading.
        self.has_heading = False
        #: Every word that may be the name of a value.
        self.words = {*inputs, *re.findall(r"[^\W\d]\w*", code)}
        self.last_semicolon = self.text.rfind(";")
        self.last_julia_closing = self.text.rfind("=#")
        #: Where the scanner first took each mark for the start of a comment.
        self.comment_marks: dict[str, int] = {}
        #: The same for the pieces of LaTeX's layout that it skipped, such as ``{}``.
        self.layout_marks: dict[str, int] = {}

    @property
    def is_printed(self) -> bool:
        """Whether the text may come from a page, with its wrapped lines and its columns."""
        return not self.is_program and (self.is_typeset or self._shows_a_page)

    def _blank_odd_breaks(self) -> None:
        """A form feed between pages is harmless at either end of a line, and nowhere else."""
        if not re.search(f"[{_ODD_BREAKS}]", self.text):
            return
        for number, line in enumerate(self.text.split("\n"), 1):
            if odd := re.search(f"[{_ODD_BREAKS}]", line.strip()):
                fault = f"U+{ord(odd[0]):04X} may or may not end the line; write a plain line break"
                raise InputError(f"line {number}: {fault}")
        self.text = re.sub(f"[{_ODD_BREAKS}]", " ", self.text)

    def spelled(self, tokens: Sequence[Token]) -> str:
        """Return the text that some consecutive tokens came from."""
        return self.text[tokens[0].start : tokens[-1].end] if tokens else ""

    def error(self, position: int, fault: object) -> InputError:
        """Return the error for a fault at a position in the text."""
        line = self.text.count("\n", 0, position) + 1
        return InputError(f"line {line}: {fault}")
