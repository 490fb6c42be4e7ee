r"""
The stricter grammar of a text that is source code.

A paper writes `(X + Z)(X - Z)`, and ends a line with a comma. In a program the first is a call that
fails, and the second makes a tuple. So where a file's name or a function's header shows a text to
be a program, what only a paper would write is refused.

Sage, GP and Magma compute in the field, with ``^`` for a power. In any other language ``^`` is an
exclusive or and ``1/4`` is no fraction, so a file that is not known to be of the first kind may
have neither.
"""

import re
from itertools import pairwise
from pathlib import PurePath

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Kind
from sage_sidh.program.listing import Listing, Register
from sage_sidh.readers.text.reader import TextProgram
from sage_sidh.readers.text.scanner import ends_operand
from sage_sidh.readers.text.statements import Statement

_DOCUMENTS = {"", ".txt", ".text", ".op3", ".tex", ".md", ".rst"}
_ALGEBRA_SYSTEMS = {".sage", ".gp", ".m", ".mag", ".magma", ".mgm"}
_PYTHON = {".py", ".pyw", ".pyx"}

_RENAME = "or name the file .txt if it is no program"
_PUNCTUATION = re.compile(r"[ \t]*[,.]")


def _paper_notation(statement: Statement, text: str) -> str:
    """Return what in a statement only a paper would write, if anything."""
    if _PUNCTUATION.match(text, statement.tokens[-1].end):
        return "a program does not end a statement with a comma or a full stop"
    for value in statement.values:
        for before, token in pairwise(value):
            if ends_operand(before) and (token.kind is not Kind.SIGN or token.text == "("):
                return "a program needs * between two factors"
    return ""


def _machine_notation(statement: Statement, suffix: str) -> str:
    """Return what in a statement a general language would read otherwise, if anything."""
    if any(token.text == "^" for token in statement.tokens):
        return f"in this file's language ^ may be an exclusive or; write **, {_RENAME}"
    if len(statement.values) > 1 and suffix not in _PYTHON:
        return f"in this file's language a comma may make no tuple; assign one value, {_RENAME}"
    return ""


def _refuse_integer_quotients(listing: Listing) -> None:
    """Refuse a quotient or a negative power of integers, which would be rounded or a float."""
    integers: set[Register] = set()
    for op, target, sources, origin in listing:
        if not all(isinstance(source, int) or source in integers for source in sources):
            integers.discard(target)
            continue
        exponent = sources[-1] if op == "pow" else 0
        if op == "div" or (isinstance(exponent, int) and exponent < 0):
            raise InputError(
                f"{origin}: in this file's language a quotient of integers may be no fraction; "
                f"divide a field element, {_RENAME}"
            )
        integers.add(target)


def check_as_source_code(program: TextProgram, file_name: str) -> None:
    """Refuse a text that is a program, and that its language would not read as we do."""
    suffix = PurePath(file_name).suffix.lower()
    if suffix in _DOCUMENTS and not program.wrapper:
        return
    is_general = suffix not in _DOCUMENTS | _ALGEBRA_SYSTEMS
    for statement in program.statements:
        fault = _paper_notation(statement, program.source.text)
        if is_general and not fault:
            fault = _machine_notation(statement, suffix)
        if fault:
            raise InputError(f"line {statement.line}: {fault}")
    if is_general:
        _refuse_integer_quotients(program.listing)
