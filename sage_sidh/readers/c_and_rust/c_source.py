r"""
A C file without a build: comments and directives blanked, lines kept, and conditions decided where
the file itself decides them.

EXAMPLES::

    sage: from sage_sidh.readers.c_and_rust.c_source import CSource
    sage: source = CSource("#define N 3\n#if N > 2\nint a;\n#else\nint b;\n#endif\n"
    ....:                  "#ifdef X\nint c;\n#endif")
    sage: source.text.split(), source.integer("N + 1"), source.undecided
    (['int', 'a;', 'int', 'c;'], 4, [1, 7, 9])
"""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.readers.source_syntax import (
    Unsupported,
    field_of,
    integer_literal,
    integer_operation,
    parse_source,
    parts_of,
    text_of,
    unsupported,
)

_COMMENT_OR_STRING = re.compile(
    r'/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n])*|"(?:\\.|[^"\\\n])*"', re.DOTALL
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)", re.MULTILINE)
_GUARD = re.compile(
    r"(?:\s*#\s*(?:include\s*<std\w+\.h>|pragma\s+once))*"
    r"\s*#\s*if(?:ndef\s+|\s*!\s*defined\b\s*\(?\s*)(\w+)[\s)]*#\s*define\s+\1[ \t1]*\n"
)
_HARMLESS_PRAGMA = re.compile(r"\s*(GCC\s+|clang\s+)?(unroll|nounroll|loop|diagnostic|once)\b")
_MAX_EXPANSIONS = 200


class Definition(NamedTuple):
    """One ``#define``. It is ``certain`` if no undecided condition surrounds it."""

    line: int
    body: str
    certain: bool


class _Branch(NamedTuple):
    """Whether this branch is compiled, and whether an earlier one was. ``None`` is unknown."""

    live: bool | None
    taken: bool | None
    #: The directives of this branch and of the earlier ones.
    text: str = ""


def _lines_only(text: str) -> str:
    return " " + "\n" * text.count("\n")


def without_comments(text: str) -> str:
    """Return a source with its comments blanked and its lines kept."""
    return _COMMENT_OR_STRING.sub(lambda m: m[0] if m[0][0] == '"' else _lines_only(m[0]), text)


def c_expression(text: str) -> Any:
    """Return the syntax tree of one C expression."""
    root = parse_source(f"int _ = ({text});", "c")
    if root.has_error or root.named_child_count != 1:
        raise Unsupported(f"cannot read {text.strip()[:60]!r}")
    return field_of(field_of(root.named_children[0], "declarator"), "value")


def _guard(text: str) -> str | None:
    """Return the macro of an include guard: a condition with no ``#else`` around the whole file."""
    opening, depth = _GUARD.match(text), 1
    if not opening:
        return None
    for match in _DIRECTIVE.finditer(text, opening.end()):
        depth += match[1].startswith("if") - (match[1] == "endif")
        if depth == 1 and match[1].startswith("el"):
            break
        if not depth:
            return None if text[match.end() :].strip() else opening[1]
    return None


class CSource:
    """
    ``text`` is what may be compiled. ``given`` has the build's macros, ``None`` if unset, and
    ``foreign`` the bodies that other files may give to macros.
    """

    def __init__(
        self,
        source: str,
        given: Mapping[str, int | None] | None = None,
        foreign: Mapping[str, set[str]] | None = None,
    ) -> None:
        self._foreign = foreign or {}
        given = {"__cplusplus": None, **(given or {})}
        self.definitions = {
            name: [Definition(0, str(v), True)] for name, v in given.items() if v is not None
        }
        self._unset = given.keys() - self.definitions.keys()
        #: The files that are certainly included.
        self.includes: list[str] = []
        #: From which line on which undecided conditions hold.
        self._conditions: list[tuple[int, frozenset[str]]] = [(0, frozenset())]
        #: The lines of all directives but the conditions that are decided.
        self.undecided: list[int] = []
        # A backslash continues its line even before trailing spaces, in a comment too.
        plain = without_comments(re.sub(r"\\[ \t]+\n", "\\\\\n", source))
        self._guard = _guard(plain)
        self._unset |= {self._guard} if self._guard else set()
        self.text = "".join(self._live_pieces(plain))

    def conditions_at(self, line: int) -> frozenset[str]:
        """Return the undecided conditions that surround a line."""
        return next(texts for start, texts in reversed(self._conditions) if start <= line)

    def _live_pieces(self, text: str) -> Iterator[str]:
        branches: list[_Branch] = []
        position, line = 0, 1
        for match in _DIRECTIVE.finditer(text):
            piece = text[position : match.start()]
            is_dead = any(branch.live is False for branch in branches)
            yield (_lines_only(piece) if is_dead else piece) + _lines_only(match[0])
            line += piece.count("\n")
            word, rest = match[1], match[2].replace("\\\n", " ")
            if word in ("if", "ifdef", "ifndef"):
                branches.append(_Branch(False, is_dead))
            if word.startswith(("if", "el", "endif")):
                self._conditional(branches, word, rest, line)
                unsure = frozenset(branch.text for branch in branches if branch.live is None)
                self._conditions.append((line, unsure))
            elif not is_dead and not (word == "pragma" and _HARMLESS_PRAGMA.match(rest)):
                self.undecided.append(line)
                certain = all(branch.live for branch in branches)
                self._define(word, rest, line, certain)
                if word == "include" and certain:
                    self.includes.append(rest.strip(' \t"<>'))
            position, line = match.end(), line + match[0].count("\n")
        if branches:
            raise InputError("an #if is never closed")
        yield text[position:]

    def _conditional(self, branches: list[_Branch], word: str, rest: str, line: int) -> None:
        if not branches:
            raise InputError(f"line {line}: #{word} has no #if")
        _, taken, text = branches.pop()
        text = " ".join(f"{text} #{word} {rest}".split())
        if word == "endif":
            self.undecided += [line] * (taken is None)
            return
        if word.endswith("def"):
            rest = f"{'!' * word.endswith('ndef')}defined({rest})"
        holds: bool | None
        try:
            rest = re.sub(r"defined\s+(\w+)", r"defined(\1)", rest)
            holds = word == "else" or bool(self.integer(rest, is_condition=True))
        except Unsupported:
            holds = None
        if taken or holds is False:
            live: bool | None = False
        else:
            live = taken = holds if taken is False else None
        branches.append(_Branch(live, taken, text))
        self.undecided += [line] * (live is None)

    def _define(self, word: str, rest: str, line: int, certain: bool) -> None:
        match = re.match(r"\s*(\w+)(\(?)(.*)", rest, re.DOTALL)
        if match and word in ("define", "undef"):
            is_value = word == "define" and not match[2]
            # What looks like a guard may be a default that the build overrides.
            certain = certain and match[1] != self._guard
            definition = Definition(line, match[3].strip() if is_value else "?", certain)
            self.definitions.setdefault(match[1], []).append(definition)

    def integer(self, text: str, only_certain: bool = True, is_condition: bool = False) -> int:
        """Return a constant expression's value. Macros expand as text, as in C."""

        def expand(match: re.Match[str]) -> str:
            name = match[1] or match[0]
            own = self.definitions.get(name, [])
            bodies = {definition.body for definition in own} | self._foreign.get(name, set())
            if name in self._unset and not bodies and is_condition:
                return "0"
            is_defined = "?" not in bodies and any(d.certain or not only_certain for d in own)
            if match[1]:
                return "1" if is_defined else "_unknown_"
            return f" {own[0].body} " if is_defined and len(bodies) == 1 else name

        for _ in range(_MAX_EXPANSIONS):
            expanded = re.sub(r"defined\s*\(\s*(\w+)\s*\)|\b[A-Za-z_]\w*", expand, text)
            if expanded == text or len(expanded) > 20 * _MAX_EXPANSIONS:
                break
            text = expanded
        try:
            return _constant(c_expression(text))
        except RecursionError:
            raise Unsupported("an expression is nested too deeply") from None


def read_together(files: Mapping[str, str], given: Mapping[str, int | None]) -> dict[str, CSource]:
    """
    Read files that may include each other, in an order that is not known. No condition is decided
    by a macro that another of them may change.
    """
    foreign: dict[str, dict[str, set[str]]] = {file: {} for file in files}
    while True:
        sources = {file: CSource(text, given, foreign[file]) for file, text in files.items()}
        news = [
            (file, name, body)
            for file, other in permutations(files, 2)
            for name, definitions in sources[other].definitions.items()
            for line, body, _ in definitions
            if line and body not in foreign[file].get(name, ())
        ]
        if not news:
            return sources
        for file, name, body in news:
            foreign[file].setdefault(name, set()).add(body)


def _constant(node: Any) -> int:
    if node.type == "number_literal":
        return integer_literal(text_of(node), "c")
    if node.type == "parenthesized_expression":
        return _constant(parts_of(node)[0])
    if node.type == "unary_expression" and text_of(node)[0] in "!-":
        value = _constant(field_of(node, "argument"))
        return int(not value) if text_of(node)[0] == "!" else integer_operation("-", 0, value)
    if node.type != "binary_expression":
        raise unsupported(node)
    sign, left = text_of(field_of(node, "operator")), _constant(field_of(node, "left"))
    if sign in ("&&", "||"):
        return int(
            bool(left if bool(left) == (sign == "||") else _constant(field_of(node, "right")))
        )
    return integer_operation(sign, left, _constant(field_of(node, "right")))
