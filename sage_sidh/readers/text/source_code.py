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
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from pathlib import PurePath
from textwrap import dedent
from typing import NamedTuple

from sage.libs.pari import pari

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Kind, Token
from sage_sidh.program.listing import Listing, Register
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

#: A comment that goes on in the next line.
_WRAPPED_COMMENT = re.compile(r"/\*(?:(?!\*/).)*+\n")
#: In GP, ``x'`` is a derivative, ``P.x`` a call, and a vector has no entry 0.
_GP_VARIABLE = re.compile(r"[A-Za-z]\w*(\[[1-9][0-9]*\])*", re.ASCII)
#: ``2 e1`` is twenty, and so is ``2 e + 1``.
_GP_FLOAT = re.compile(r"[0-9]+[eE][0-9]*")
_GP_RETURN = "in GP, return needs round brackets around all of it: return(x), return([X, Z])"
_SAGE_LITERAL = re.compile(r"Integer|_sage_const_\w+")
#: Sage's preparser acts on such a line even inside a docstring.
_SAGE_LOAD = re.compile(r"(?m)^\s*(load|attach) [^(]")

_RENAME = "if this is no program, name the file .txt"
_PUNCTUATION = re.compile(r"(?:[ \t]|\\\n)*[,.]")
_SEMICOLON = re.compile(r"[ \t]*;")
_JOINED_GAP = re.compile(r"(?:[ \t]|\\\n)*")
#: A backslash before a line that starts with no code. GP may read on past that line.
_JOINS_NO_CODE = re.compile(r"(?<!\\)\\\n[ \t]*(?:\n|\\|/\*)")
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


def _is_one_call(tokens: list[Token]) -> bool:
    """Return whether a name is followed by one pair of brackets, and by nothing else."""
    depths = list(accumulate(BRACKETS.get(token.text, 0) for token in tokens[1:]))
    return tokens[1].text == "(" and all(depths[:-1])


@lru_cache(maxsize=1024)
def _is_built_into_gp(word: str) -> bool:
    """Return whether PARI refuses to compile an assignment to a word. Nothing is run."""
    is_refused = pari(f'iferr(eval("() -> {word} = 0"); 0, E, 1)')
    return bool(is_refused) or word == "quit"  # Only the program gp has that.


def _fault_in_gp(statement: Statement) -> str:
    """Return what in a statement GP alone would read otherwise, if anything."""
    tokens = statement.tokens
    for name in (token.text for token in tokens if token.kind is Kind.NAME):
        if not _GP_VARIABLE.fullmatch(name):
            return f"in GP, {name} is no variable of its own"
        if _is_built_into_gp(name.partition("[")[0]):
            return f"in GP, {name} is a built-in function and no variable"
    if any(a.text == b.text and a.text in ("+", "-") for a, b in pairwise(tokens)):
        return "GP ignores spaces, so it reads this as ++ or --; write brackets"
    if len(statement.targets) > 1 and tokens[0].text + tokens[-1].text != "[]":
        return "GP assigns to several names only as [u, v] = [x, z]"
    if statement.sign == "return":
        is_vector = [token.text for token in (*tokens[2:3], tokens[-2])] == ["[", "]"]
        if not _is_one_call(tokens) or (len(statement.values) > 1 and not is_vector):
            return _GP_RETURN
    return ""


def _has_wrapped_comment(statement: Statement, text: str) -> bool:
    """Return whether a comment of several lines starts in a statement, or on its last line."""
    start, end = statement.tokens[0].start, statement.tokens[-1].end
    if not _SEMICOLON.match(text, end):
        end = text.find("\n", end) + 1
    return bool(_WRAPPED_COMMENT.search(text, start, end))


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
    return _fault_in_gp(statement) if language is _GP else ""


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
        # What we read of Sage is in Python's grammar. A pasted function may be indented as a whole.
        code = source.text if source.is_program else dedent(source.text)
        try:
            ast.parse(code)  # This runs nothing.
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"this is not valid {language.name}: {error}") from None


def _may_be_gp(source: Source, signs: Collection[str]) -> bool:
    """Return whether a document has no sign or comment that shows it to be something else."""
    # In GP, # is a length or the timer, and % the last result. So neither shows anything.
    has_other_comments = set(source.comment_marks) - {*_GP.comment_marks, "#", "%"}
    return not (source.is_typeset or has_other_comments or ":=" in signs)


def _check_lines_of_gp(program: TextProgram) -> None:
    """Refuse a text in which GP would end a statement or a comment elsewhere than we do."""
    source = program.source
    for statement in program.statements:
        if _has_wrapped_comment(statement, source.text):
            message = "a comment of several lines may make GP join statements"
            raise InputError(f"line {statement.line}: {message}; give it lines of its own")
    if re.search(r"(?m)(?<!\\)\\[ \t]+$", source.text):
        raise InputError("in GP, no space may follow the backslash that joins two lines")
    if join := _JOINS_NO_CODE.search(source.text):
        message = "in GP, this backslash may join the next statement to this one; remove it"
        raise source.error(join.start(), message)
    if "/*/" in source.text:
        raise InputError("in GP, /*/ is a whole comment; write /* /")


def _factors_side_by_side(value: Sequence[Token], source: Source) -> Iterator[str]:
    """Yield each run of names and numbers that has no sign between them, as it is written."""
    for is_sign, group in groupby(value, key=lambda token: token.kind is Kind.SIGN):
        run = list(group)
        if not is_sign and len(run) > 1:
            yield source.spelled(run)


def _check_words_of_gp(program: TextProgram) -> None:
    """Refuse a document with a product or a name that has another value in GP."""
    source = program.source
    has_comments_of_gp = "\\\\" in source.comment_marks and not source.has_columns
    for statement in program.statements:
        for value in statement.values:
            for product in _factors_side_by_side(value, source):
                word = re.sub(r"[\s\\]", "", product)
                if word in source.words or _GP_FLOAT.fullmatch(word):
                    message = f"GP ignores spaces, so it may read this product as {word}; write *"
                    raise source.error(value[0].start, message)
        primed = [token.text for token in statement.tokens if token.text.endswith("'")]
        if primed and has_comments_of_gp:
            message = f"in GP, {primed[0]} is a derivative; rename it, or start comments with #"
            raise InputError(f"line {statement.line}: {message}")


def _assumed_of_document(program: TextProgram) -> list[str]:
    """GP's ``return (X)/Z`` returns ``X``. Refuse that beside GP's comments, and else say so."""
    last, source = program.statements[-1], program.source
    has_bracket = last.sign == "return" and last.tokens[1].text == "("
    if not has_bracket or _is_one_call(last.tokens) or source.is_typeset:
        return []
    if "\\\\" in source.comment_marks:
        raise InputError(f"line {last.line}: {_GP_RETURN}")
    return ["the text is not GP, whose return takes only the first bracket"]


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
        if _may_be_gp(source, signs):
            _check_lines_of_gp(program)
            _check_words_of_gp(program)
        return _assumed_of_document(program)
    if language is _GP:
        _check_lines_of_gp(program)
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
