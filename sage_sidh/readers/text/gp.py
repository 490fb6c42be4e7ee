r"""
Where GP reads a text otherwise than we do.

GP ignores spaces and braces, so ``X Z`` is the name ``XZ``. It has operators ``#`` and ``%``, so
even ``% same as X + Z`` is arithmetic to it. And a text can be GP whatever its file is called.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

from sage.libs.pari import pari

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Kind, Token
from sage_sidh.readers.text.reader import TextProgram
from sage_sidh.readers.text.scanner import BRACKETS
from sage_sidh.readers.text.statements import Statement

#: A comment that goes on in the next line.
_WRAPPED_COMMENT = re.compile(r"/\*(?:(?!\*/).)*+\n")
#: In GP, ``x'`` is a derivative, ``P.x`` a call, and a vector has no entry 0.
_VARIABLE = re.compile(r"[A-Za-z]\w*(\[[1-9][0-9]*\])*", re.ASCII)
#: ``2 e1`` is twenty, and so is ``2 e + 1``.
_FLOAT = re.compile(r"[0-9]+[eE][0-9]*")
_RETURN = "in GP, return needs round brackets around all of it: return(x), return([X, Z])"
_FIRST_BRACKET = "return takes only the first bracket, and needs one around all of it"
_SEMICOLON = re.compile(r"[ \t]*;")
#: A backslash before a line that starts with no code. GP may read on past that line.
_JOINS_NO_CODE = re.compile(r"(?<!\\)\\\n[ \t]*(?:\n|\\|/\*)")


def _is_one_call(tokens: list[Token]) -> bool:
    """Return whether a name is followed by one pair of brackets, and by nothing else."""
    depths = list(accumulate(BRACKETS.get(token.text, 0) for token in tokens[1:]))
    return tokens[1].text == "(" and all(depths[:-1])


@lru_cache(maxsize=1024)
def _is_built_in(word: str) -> bool:
    """Return whether PARI refuses to compile an assignment to a word. Nothing is run."""
    is_refused = pari(f'iferr(eval("() -> {word} = 0"); 0, E, 1)')
    return bool(is_refused) or word == "quit"  # Only the program gp has that.


def fault(statement: Statement) -> str:
    """Return what in a statement GP alone would read otherwise, if anything."""
    tokens = statement.tokens
    for name in (token.text for token in tokens if token.kind is Kind.NAME):
        if not _VARIABLE.fullmatch(name):
            return f"in GP, {name} is no variable of its own"
        if _is_built_in(name.partition("[")[0]):
            return f"in GP, {name} is a built-in function and no variable"
    if any(a.text == b.text and a.text in ("+", "-") for a, b in pairwise(tokens)):
        return "GP ignores spaces, so it reads this as ++ or --; write brackets"
    if len(statement.targets) > 1 and tokens[0].text + tokens[-1].text != "[]":
        return "GP assigns to several names only as [u, v] = [x, z]"
    if statement.sign == "return":
        is_vector = [token.text for token in (*tokens[2:3], tokens[-2])] == ["[", "]"]
        if not _is_one_call(tokens) or (len(statement.values) > 1 and not is_vector):
            return _RETURN
    return ""


def _has_wrapped_comment(statement: Statement, text: str) -> bool:
    """Return whether a comment of several lines starts in a statement, or on its last line."""
    start, end = statement.tokens[0].start, statement.tokens[-1].end
    if not _SEMICOLON.match(text, end):
        end = text.find("\n", end) + 1
    return bool(_WRAPPED_COMMENT.search(text, start, end))


def check_lines(program: TextProgram) -> None:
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


def _may_be_gp(program: TextProgram) -> bool:
    """Return whether a document has no sign or comment that is an error in GP."""
    source = program.source
    has_other_comments = set(source.comment_marks) - {"\\\\", "/*", "#", "%"}
    has_other_signs = any(statement.sign == ":=" for statement in program.statements)
    return not (source.is_typeset or has_other_comments or has_other_signs)


def _words_side_by_side(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Yield each run of several names and numbers with no sign between them."""
    for is_sign, group in groupby(tokens, key=lambda token: token.kind is Kind.SIGN):
        run = list(group)
        if not is_sign and len(run) > 1:
            yield run


def _check_products(program: TextProgram) -> None:
    """Refuse a product that GP reads as a number, or as another name of the text."""
    source = program.source
    for statement in program.statements:
        for run in _words_side_by_side(statement.tokens):
            word = "".join(source.spelled([token]) for token in run)
            if word in source.words or _FLOAT.fullmatch(word):
                message = f"GP ignores spaces, so it may read this product as {word}; write *"
                raise source.error(run[0].start, message)


def _other_readings(program: TextProgram) -> Iterator[str]:
    """Yield a clause for each thing in a document that GP would run with another meaning."""
    source, last = program.source, program.statements[-1]
    if last.sign == "return" and last.tokens[1].text == "(" and not _is_one_call(last.tokens):
        yield _FIRST_BRACKET
    for mark in ("#", "%"):
        if mark in source.comment_marks:
            yield f"{mark} starts no comment"
    if source.has_heading or source.layout_marks or "compute" in source.words:
        yield "headings, layout and the word compute are not skipped"
    for statement in program.statements:
        for run in _words_side_by_side(statement.tokens):
            # A number before a name, as in 4X, is an error in GP and so has no other meaning.
            if run[0].kind is Kind.NAME:
                yield "names side by side are one name"
        if any(token.text.endswith("'") for token in statement.tokens):
            yield "a name with ' is a derivative"
        if any(re.search(r"\.|->", target.text) for target in statement.targets):
            yield "assigning to a member defines a function"


def check_document(program: TextProgram) -> list[str]:
    """
    Refuse a document that GP would run with another result, if anything in it suggests GP.
    Otherwise return the assumption that it is not GP, where that matters.
    """
    if not _may_be_gp(program):
        return []
    check_lines(program)
    _check_products(program)
    reading = next(_other_readings(program), None)
    if reading is None:
        return []
    source = program.source
    # At a line's end, \\ may end a row of LaTeX. That explains any notation but such a return.
    may_be_rows = source.has_columns and reading != _FIRST_BRACKET
    if "\\\\" in source.comment_marks and not may_be_rows:
        message = f"this is GP's comment, and in GP {reading}; write plain GP, or comment with #"
        raise source.error(source.comment_marks["\\\\"], message)
    return [f"the text is not GP: in GP, {reading}"]
