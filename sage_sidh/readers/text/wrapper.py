"""The Python or Magma function that may stand around a text's statements."""

import re
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Kind
from sage_sidh.readers.text.names import register_name
from sage_sidh.readers.text.scanner import BRACKETS, TokenLine
from sage_sidh.readers.text.source import Source

# These match tokens that are joined by spaces.
_PARAMETERS = r"\( (?P<parameters>(?:\w+ (?:: \w+ )?(?:, )?)*+)\)"
_TYPE = r"[\w.,|()\[\] ]+"
_PYTHON_HEADER = re.compile(rf"""def \w+ {_PARAMETERS}(?: - > (?:{_TYPE}|" {_TYPE} "))? :""")
_PYTHON_IMPORT = re.compile(r"(?:from [\w.]+ )?import (?:\*|[\w., ]*\w)")
_MAGMA_HEADER = re.compile(rf"(?:function \w+|\w+ := function) {_PARAMETERS}")
_MAGMA_END = re.compile(r"(?<!\S)end function(?: ;)?$")
_MAGMA_LOCALS = re.compile(r"local \w+(?: , \w+)*+ ;")


class Wrapper(NamedTuple):
    """A function's header."""

    #: How each parameter is spelled, by its register.
    parameters: dict[str, str]
    #: In Python the caller sees a write to a member such as ``P[0]``. Magma copies its arguments.
    is_python: bool


def _words(lines: list[TokenLine]) -> str:
    return " ".join(token.text for line in lines for token in line.tokens)


def _parameters(header: re.Match[str]) -> dict[str, str]:
    declarations = [text.split() for text in header["parameters"].split(",") if text.strip()]
    for name, *annotation in declarations:
        if annotation and annotation[-1] in ("int", "float", "bool"):
            raise InputError(
                f"the parameter {name} is declared {annotation[-1]}, not a field element"
            )
    spellings = {register_name(name): name for name, *_ in declarations}
    if len(spellings) < len(declarations):
        raise InputError("two parameters are spellings of one name, as X1 and X_1 are")
    return spellings


def check_spellings(wrapper: Wrapper, body: list[TokenLine], source: Source) -> None:
    """Refuse a name that we would take for a parameter, and the function's language would not."""
    for token in (token for line in body for token in line.tokens if token.kind is Kind.NAME):
        variable = re.split(r"[.\[]|->", token.text)[0]
        parameter = wrapper.parameters.get(register_name(variable), variable)
        if parameter != variable:
            raise source.error(token.start, f"{variable} is not the parameter {parameter}")


def _after(lines: list[TokenLine], header: re.Match[str]) -> list[TokenLine]:
    """Return the lines without the tokens of their header, which may end in the middle of one."""
    left, rest = len(header[0].split()), []
    for line in lines:
        if left < len(line.tokens):
            rest.append(replace(line, tokens=line.tokens[left:]))
        left = max(0, left - len(line.tokens))
    return rest


def _python_body(lines: list[TokenLine], header: re.Match[str], source: Source) -> list[TokenLine]:
    body, depth = _after(lines, header), 0
    for line in body:
        if not depth and line.indent <= lines[0].indent and line.number != lines[0].number:
            advice = "for one function of a module, import it and call sage_sidh.prove"
            raise source.error(line.tokens[0].start, f"this line is outside the function; {advice}")
        depth += sum(BRACKETS.get(token.text, 0) for token in line.tokens)
    return body


def _magma_body(lines: list[TokenLine], header: re.Match[str], source: Source) -> list[TokenLine]:
    body = _after(lines, header)
    if not body or not (end := _MAGMA_END.search(_words(body[-1:]))):
        raise source.error(lines[0].tokens[0].start, "'end function;' does not end the text")
    body[-1].tokens = body[-1].tokens[: -len(end[0].split())]
    return [line for line in body if line.tokens and not _MAGMA_LOCALS.fullmatch(_words([line]))]


def unwrapped(lines: list[TokenLine], source: Source) -> tuple[Wrapper | None, list[TokenLine]]:
    """Return the function that the text is, if it is one, and the lines of its statements."""
    # A function may read nothing but its parameters, so what is imported above it cannot matter.
    function = list(dropwhile(lambda line: _PYTHON_IMPORT.fullmatch(_words([line])), lines))
    if header := _PYTHON_HEADER.match(_words(function)):
        return Wrapper(_parameters(header), is_python=True), _python_body(function, header, source)
    if header := _MAGMA_HEADER.match(_words(lines)):
        return Wrapper(_parameters(header), is_python=False), _magma_body(lines, header, source)
    return None, lines
