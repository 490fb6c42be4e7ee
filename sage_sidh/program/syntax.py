"""Parsing C and Rust with tree-sitter, and the integer arithmetic that their readers share."""

import operator
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from tree_sitter import Language, Node, Parser

from sage_sidh.errors import InputError, quote

#: Far above any loop bound or array size, and below where any C or Rust integer type wraps.
_LARGEST_INTEGER = 2**31 - 1


class Unsupported(InputError):
    """Something in a source that the reader does not understand. The reader adds the line."""


class Unsigned(int):
    """An integer that would wrap below zero."""


@cache
def _parser(language: str) -> Parser:
    return Parser(Language(import_module(f"tree_sitter_{language}").language()))


def parse_source(text: str, language: str) -> Node:
    """Return the root of the syntax tree of ``c`` or ``rust`` text."""
    return _parser(language).parse(text.encode()).root_node


def text_of(node: Any) -> str:
    """Return the source of a node."""
    return node.text.decode()


def line_of(node: Node) -> int:
    """Return the line on which a node starts."""
    return node.start_point[0] + 1


def parts_of(node: Any) -> list[Any]:
    """Return the named children of a node, without comments."""
    return [child for child in node.named_children if not child.type.endswith("comment")]


def field_of(node: Any, name: str) -> Any:
    """Return the child in a named field, or ``None``."""
    return node.child_by_field_name(name)


def unsupported(node: Node) -> Unsupported:
    """Return the error for a construct that is not read."""
    return Unsupported(f"cannot read {quote(' '.join(text_of(node).split()))}")


def integer_literal(text: str, language: str) -> int:
    """Return the value of a literal, with the suffixes and separators of its language."""
    suffix = "[uUlL]{0,3}" if language == "c" else "(?:[ui](?:8|16|32|64|128|size))?"
    pattern = rf"([-+]?)\s*(0[xX][0-9a-fA-F]+|0[bBoO][0-7]+|[0-9]+)({suffix})"
    match = re.fullmatch(pattern, text.replace("_" if language == "rust" else "'", ""))
    try:
        if not match:
            raise ValueError
        sign, digits, ending = match.groups()
        base = 0 if not digits.isdigit() else 8 if language == "c" and digits[0] == "0" else 10
        value = int(sign + digits, base)
    except ValueError:
        raise Unsupported(f"{quote(text)} is not an integer") from None
    return Unsigned(value) if "u" in ending.lower() else value


def _truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_INTEGER_OPERATORS: dict[str, Callable[[int, int], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _truncated,
    "%": lambda a, b: a - b * _truncated(a, b),
    "<<": lambda a, b: a << min(b, 64),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def integer_operation(sign: str, a: int, b: int) -> int:
    """Return what C and Rust agree on, and refuse whatever could wrap or is undefined."""
    try:
        value = _INTEGER_OPERATORS[sign](a, b)
    except (KeyError, ValueError, ZeroDivisionError):
        raise Unsupported(f"cannot compute {a} {sign} {b}") from None
    is_unsigned = isinstance(a, Unsigned) or isinstance(b, Unsigned)
    if abs(value) > _LARGEST_INTEGER or (is_unsigned and min(a, b, value) < 0):
        raise Unsupported(f"{a} {sign} {b} may wrap around")
    return Unsigned(value) if is_unsigned and not isinstance(value, bool) else int(value)
