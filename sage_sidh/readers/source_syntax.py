"""Parsing C and Rust with tree-sitter, and the integer arithmetic that their readers share."""

import operator
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from tree_sitter import Language, Node, Parser

from sage_sidh._support.errors import InputError, quote

#: Far above any loop bound or array size, and below where any C or Rust integer type wraps.
_LARGEST_INTEGER = 2**31 - 1

SHIFTS = ("<<", ">>")


class Unsupported(InputError):
    """Something in a source that the reader does not understand. The reader adds the line."""


class Integer(NamedTuple):
    """An integer type, by the values that it certainly holds."""

    least: int
    greatest: int
    name: str = ""


class Typed(int):
    """An integer that may wrap outside the range of its ``kind``."""

    kind: Integer

    def __new__(cls, value: int, kind: Integer) -> "Typed":
        if not kind.least <= value <= kind.greatest:
            raise Unsupported(f"{value} may not fit in its integer type")
        number = super().__new__(cls, value)
        number.kind = kind
        return number


def integer_type(name: str) -> Integer | None:
    """Return the integer type of a C or Rust name."""
    if name in ("bool", "_Bool"):
        return Integer(0, 1, "bool")
    words = r"(?:(?:un)?signed|int|long|short|char| )+"
    if not re.fullmatch(rf"{words}|u?int\d+_t|s?size_t|[ui](?:\d+|size)", name):
        return None
    greatest = 127 if re.search("char|[a-z]8", name) else 2**15 - 1
    greatest = _LARGEST_INTEGER if re.search("32|64|128|long", name) else greatest
    is_unsigned = name[0] == "u" or "unsigned" in name or name in ("size_t", "char")
    return Integer(0 if is_unsigned else -greatest, greatest, name)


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
    kind = integer_type(ending if language == "rust" else "u32" * ("u" in ending.lower()))
    return Typed(value, kind) if kind else value


def _truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_INTEGER_OPERATORS: dict[str, Callable[[int, int], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _truncated,
    "%": lambda a, b: a - b * _truncated(a, b),
    "<<": operator.lshift,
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
    if sign in SHIFTS and b >= 32:
        raise Unsupported(f"{a} {sign} {b} may shift by more than its type's width")
    try:
        value = _INTEGER_OPERATORS[sign](a, b)
    except (KeyError, ValueError, ZeroDivisionError):
        raise Unsupported(f"cannot compute {a} {sign} {b}") from None
    kinds = [number.kind for number in (a, b) if isinstance(number, Typed)]
    least = max((kind.least for kind in kinds), default=-_LARGEST_INTEGER)
    greatest = min((max(kind.greatest, 127) for kind in kinds), default=_LARGEST_INTEGER)
    if min(a, b, value) < least or max(a, b, value) > greatest:
        raise Unsupported(f"{a} {sign} {b} may wrap around")
    is_typed = kinds and not isinstance(value, bool)
    return Typed(value, Integer(least, greatest)) if is_typed else int(value)
