r"""
The stricter grammar of a text that is source code.

A paper writes `(X + Z)(X - Z)`, and ends a line with a comma. In a program the first is a call that
fails, and the second makes a tuple. And a program has one language: ``=`` does not assign in Magma,
and ``%`` starts no comment in GP. So where a file's name or a function's header shows a text to be
a program, only that language's signs are accepted.

A file that is named for any other language is refused, since we could not know what it means.
"""

import ast
import re
import warnings
from collections.abc import Collection
from itertools import pairwise
from pathlib import PurePath
from textwrap import dedent
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Kind
from sage_sidh.program.listing import Listing, Register
from sage_sidh.readers.text import gp
from sage_sidh.readers.text.reader import TextProgram
from sage_sidh.readers.text.scanner import BRACKETS, ends_operand
from sage_sidh.readers.text.source import DOCUMENTS, Source
from sage_sidh.readers.text.statements import Statement
from sage_sidh.readers.user_formula import ACCEPTS_FRACTIONS


class _Language(NamedTuple):
    """The signs of one language, beyond those that all of them have."""

    name: str
    signs: Collection[str]
    comment_marks: Collection[str]


_COMMON_SIGNS = {*"+-*/()[],", "return"}
_UPDATES = {"=", "+=", "-=", "*=", "/="}
_DOCSTRINGS = {'"""', "'''"}

_PYTHON = _Language("Python", {*_UPDATES, "**"}, {"#", *_DOCSTRINGS})
_SAGE = _Language("Sage", {*_UPDATES, "**", "^"}, {"#", *_DOCSTRINGS})
_GP = _Language("GP", {*_UPDATES, "^"}, {"\\\\", "/*"})
_MAGMA = _Language("Magma", {":=", "+:=", "-:=", "*:=", "/:=", "^", "<", ">"}, {"//", "/*"})

_LANGUAGES = {".py": _PYTHON, ".sage": _SAGE, ".gp": _GP}
_LANGUAGES |= dict.fromkeys([".m", ".mag", ".magma", ".mgm"], _MAGMA)

_SAGE_LITERAL = re.compile(r"Integer|_sage_const_\w+")
#: Sage's preparser acts on such a line even inside a docstring.
_SAGE_LOAD = re.compile(r"(?m)^\s*(load|attach) [^(]")

_RENAME = "if this is no program, name the file .txt"
_PUNCTUATION = re.compile(r"(?:[ \t]|\\\n)*[,.]")
_JOINED_GAP = re.compile(r"(?:[ \t]|\\\n)*")
#: In one of the first two lines, as PEP 263 has it.
_OTHER_ENCODING = re.compile(r"(?i)(?:.*\n)?[ \t]*#.*coding[:=][ \t]*+(?!utf-?8|ascii|latin|iso)")


def _language(program: TextProgram, file_name: str) -> _Language | None:
    """Return the language of a program, or ``None`` for a document."""
    suffix = PurePath(file_name).suffix.lower()
    if suffix in _LANGUAGES:
        return _LANGUAGES[suffix]
    if suffix not in DOCUMENTS:
        raise InputError(f"the language of a {suffix} file is not read; {_RENAME}")
    if program.wrapper:
        return _SAGE if program.wrapper.is_python else _MAGMA
    return None


def _is_cut_short(statement: Statement, language: _Language, text: str) -> bool:
    """Return whether the language ends a statement at a line break where we have read on."""
    depth = 0
    for before, token in pairwise(statement.tokens):
        depth += BRACKETS.get(before.text, 0)
        gap = text[before.end : token.start]
        goes_on = before.text == "=" if language is _GP else depth > 0 or language is _MAGMA
        if "\n" in gap and not goes_on and not _JOINED_GAP.fullmatch(gap):
            return True
    return False


def _fault(statement: Statement, language: _Language, text: str) -> str:
    """Return what in a statement the language would not read as we do, if anything."""
    for token in statement.tokens:
        written = text[token.start : token.end]
        if token.kind is Kind.SIGN and written not in {*_COMMON_SIGNS, *language.signs}:
            return f"{written} does not mean in {language.name} what it does in a paper; {_RENAME}"
        if token.kind is Kind.NUMBER and "_" in written and language in (_GP, _MAGMA):
            return f"{written} is no number in {language.name}"
    if _PUNCTUATION.match(text, statement.tokens[-1].end):
        return "a program does not end a statement with a comma or a full stop"
    if _is_cut_short(statement, language, text):
        return f"in {language.name} the line break ends this statement; join the lines"
    if language is _MAGMA and len(statement.targets) > 1:
        return "Magma assigns to several names only from a call; assign one by one"
    for value in statement.values:
        for before, token in pairwise(value):
            if ends_operand(before) and (token.kind is not Kind.SIGN or token.text == "("):
                return "a program needs * between two factors"
    return gp.fault(statement) if language is _GP else ""


def _quotient_of_integers(listing: Listing, inputs: Collection[Register]) -> str:
    """
    Return the line of a quotient or a negative power of integers, if there is one. ``inputs`` are
    the inputs that are integers.
    """
    integers = set(inputs)
    for op, target, sources, origin in listing:
        if not all(isinstance(source, int) or source in integers for source in sources):
            integers.discard(target)
            continue
        exponent = sources[-1] if op == "pow" else 0
        if op == "div" or (isinstance(exponent, int) and exponent < 0):
            return origin
        integers.add(target)
    return ""


def _python_tree(source: Source, language: _Language) -> ast.Module:
    """Return Python's syntax tree of a text, or refuse the text. Nothing is run."""
    # A pasted text may be indented as a whole.
    code = source.text if source.is_program else dedent(source.text)
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"this is not valid {language.name}: {error}") from None


def _check_whole_text(source: Source, language: _Language) -> None:
    """Refuse a text whose lines or comments the language would not find where we do."""
    if source.is_typeset:
        raise InputError(f"this has typeset signs, so is not {language.name}; {_RENAME}")
    for mark, position in source.layout_marks.items():
        raise source.error(position, f"{mark} is a space in LaTeX, but not in {language.name}")
    if source.has_stray_return:
        raise InputError(
            "a carriage return alone may or may not end a line; use one kind of line end"
        )
    if source.has_odd_indent and language in (_PYTHON, _SAGE):
        raise InputError("a form feed before a statement changes its indentation; remove it")
    if language is _SAGE and (names := sorted(filter(_SAGE_LITERAL.fullmatch, source.words))):
        raise InputError(f"Sage makes its integers with the name {names[0]}; do not use it")
    if language is _SAGE and (line := _SAGE_LOAD.search(source.text)):
        raise source.error(line.start(1), f"Sage takes {line[1]} for a command here; reword it")
    if language in (_PYTHON, _SAGE) and _OTHER_ENCODING.match(source.text):
        raise InputError("this declares another encoding than UTF-8; remove the declaration")
    if language in (_PYTHON, _SAGE):
        _python_tree(source, language)  # What we read of Sage is in Python's grammar.


def _meaning_in_python(node: ast.AST) -> str:
    """Return a clause for a piece of a document that Python would run with another meaning."""
    match node:
        case ast.Compare():
            return "it has a comparison"
        case ast.Constant(str(text)) if "=" in text:
            return "two ' enclose a string"
        case ast.Assign(value=ast.Tuple(elts=[_])):
            return "a comma after a value makes a tuple"
        case ast.BinOp(op=ast.BitXor(), left=ast.Constant()):
            return "^ after an integer is an exclusive or"
    return ""


def _assumed_not_python(source: Source) -> list[str]:
    """Return the assumption that a document is not Python, if it is valid there and differs."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _python_tree(source, _PYTHON)
    except InputError:
        return []
    meaning = next(filter(None, map(_meaning_in_python, ast.walk(tree))), "")
    return [f"the text is not Python: in Python, {meaning}"] if meaning else []


def check_as_source_code(
    program: TextProgram, file_name: str, integer_inputs: Collection[Register]
) -> list[str]:
    """
    Refuse a text that is a program, and that its language would not read as we do. Return what the
    choice of language assumes.
    """
    language, source = _language(program, file_name), program.source
    signs = {token.text for statement in program.statements for token in statement.tokens}
    if {"^", "**"} <= signs and not source.is_program:
        raise InputError(
            "beside **, a ^ may be Python's exclusive or; write every power in one way"
        )
    if language is None:
        return [*gp.check_document(program), *_assumed_not_python(source)]
    if language is _GP:
        gp.check_lines(program)
    for mark, position in source.comment_marks.items():
        if mark not in language.comment_marks:
            raise source.error(position, f"{mark} starts no comment in {language.name}; {_RENAME}")
    for statement in program.statements:
        if fault := _fault(statement, language, source.text):
            raise InputError(f"line {statement.line}: {fault}")
    _check_whole_text(source, language)
    assumed = []
    if origin := _quotient_of_integers(program.listing, integer_inputs):
        if language is _PYTHON:
            raise InputError(
                f"{origin}: in Python a quotient of integers is a float; divide a field element"
            )
        if language is _SAGE:
            assumed.append(ACCEPTS_FRACTIONS)
    if language is _SAGE and not file_name.lower().endswith(".sage"):
        assumed.append(
            "the function is Sage's, not plain Python's: ^ is a power, and 1/4 a fraction"
        )
    return assumed
