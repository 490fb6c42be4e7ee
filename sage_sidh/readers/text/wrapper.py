"""The Python or Magma function that may stand around a text's statements."""

import re
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.tokens import Kind
from sage_sidh.readers.text.names import register_name
from sage_sidh.readers.text.scanner import BRACKETS, TokenLine
from sage_sidh.readers.text.source import Source

# These match a line's tokens, joined by spaces.
_PARAMETERS = r"\( (?P<parameters>(?:\w+ (?:: \w+ )?(?:, )?)*+)\)"
_PYTHON_HEADER = re.compile(rf"def \w+ {_PARAMETERS}(?: - > [^:;=]+)? :")
_MAGMA_HEADER = re.compile(rf"(?:function \w+|\w+ := function) {_PARAMETERS}")
_MAGMA_LOCALS = re.compile(r"local \w+(?: , \w+)*+ ;")


class Wrapper(NamedTuple):
    """A function's header."""

    #: How each parameter is spelled, by its register.
    parameters: dict[str, str]
    #: In Python the caller sees a write to a member such as ``P[0]``. Magma copies its arguments.
    is_python: bool


def _words(line: TokenLine) -> str:
    return " ".join(token.text for token in line.tokens)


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


def unwrapped(lines: list[TokenLine], source: Source) -> tuple[Wrapper | None, list[TokenLine]]:
    """Return the function that the text is, if it is one, and the lines of its statements."""
    if not lines:
        return None, lines
    first, *body = lines
    if header := _PYTHON_HEADER.fullmatch(_words(first)):
        depth = 0
        for line in body:
            if not depth and line.indent <= first.indent:
                raise source.error(line.tokens[0].start, "this line is outside the function")
            depth += sum(BRACKETS.get(token.text, 0) for token in line.tokens)
        return Wrapper(_parameters(header), is_python=True), body
    if header := _MAGMA_HEADER.fullmatch(_words(first).removesuffix(" ;")):
        if not body or _words(body[-1]).removesuffix(" ;") != "end function":
            raise source.error(first.tokens[0].start, "'end function;' is not the last line")
        body = [line for line in body[:-1] if not _MAGMA_LOCALS.fullmatch(_words(line))]
        return Wrapper(_parameters(header), is_python=False), body
    return None, lines
