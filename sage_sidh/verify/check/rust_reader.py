r"""
The values of Rust's constant tables.

A number is a literal, the name of a constant, or sums and products of these. It must have the
declared type and fit in it, and a list must have the declared length, as rustc demands.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.verify.check.rust_reader import read_rust
    sage: text = "const N: usize = 2; static T: [[u8; N]; N] = [[0x1_0u8, 7], [1; N]];"
    sage: read_rust(Path("t.rs"), text).arrays[0].words
    [16, 7, 1, 1]
"""

import ast
import operator
import re
from bisect import bisect_right
from contextlib import suppress
from math import prod
from pathlib import Path

from sage_sidh._support.errors import quote
from sage_sidh.verify.check.rust_items import RustItem, items_of
from sage_sidh.verify.check.stored import (
    MAX_WORDS,
    FileLine,
    StoredArray,
    StoredConstant,
    StoredFile,
    Unreadable,
)

#: The values of each integer type. ``usize`` has those that it holds on 32-bit targets too.
_VALUES = {
    **{f"u{bits}": range(2**bits) for bits in (8, 16, 32, 64, 128)},
    **{f"i{bits}": range(-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64, 128)},
    "usize": range(2**32),
}
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_LITERAL = r"\b(0x[0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+|[0-9][0-9_]*)"
_ARRAY_TYPE = re.compile(r"\[(.*);([^;]*)\]", re.DOTALL)
_ROW = re.compile(r"\s*\[([^\[\]]*)\]")
_PLAIN_ROW = re.compile(r"[0-9a-fA-Fx, \n]*")
_OPENING = re.compile(r"\s*\[")
_COMMA = re.compile(r"\s*,")
_CLOSING = re.compile(r"\s*,?\s*\]")
_REPEAT = re.compile(r"\s*;([^\[\]]*)\]")
_MISSHAPEN = "its lists do not have the lengths that its type says"


class _Trouble(Exception):
    """An item whose value is not understood."""


class _Names:
    """Evaluates types and numbers, which may name any item of the file."""

    def __init__(self, items: list[RustItem]) -> None:
        self._items: dict[str, RustItem] = {}
        self._numbers: dict[tuple[str, str], int] = {}
        for item in items:
            if item.name in self._items or item.name in _VALUES:
                raise Unreadable(item.place, f"{item.name} already has a meaning")
            self._items[item.name] = item

    def type(self, text: str) -> tuple[str, list[int]]:
        """Return the integer type at the bottom of a type, and the lengths of its arrays."""
        text = text.strip()
        if array := _ARRAY_TYPE.fullmatch(text):
            kind, dimensions = self.type(array[1])
            return kind, [self.number(array[2], "usize"), *dimensions]
        if text in self._items and self._items[text].keyword == "type":
            return self.type(self._items[text].value)
        if text not in _VALUES:
            raise _Trouble(f"its type {quote(text)} is not made of integers")
        return text, []

    def number(self, text: str, kind: str) -> int:
        """Return the value of an expression of an integer type."""

        def decimal(literal: re.Match[str]) -> str:
            digits = literal[1].replace("_", "")
            return str(int(digits, 10 if digits.isdigit() else 0))

        text = " ".join(text.split())
        if (text, kind) not in self._numbers:
            try:
                plain = re.sub(rf"{_LITERAL}(?:{kind})?\b", decimal, text)
                if not re.fullmatch(r"[\w +*()-]+", plain, re.ASCII) or re.search(r"\b0\w", plain):
                    raise ValueError
                self._numbers[text, kind] = self._value(ast.parse(plain, mode="eval").body, kind)
            except (ValueError, SyntaxError, MemoryError):
                raise _Trouble(f"cannot read {quote(text)} as a number of type {kind}") from None
        return self._numbers[text, kind]

    def _value(self, node: ast.expr, kind: str) -> int:
        match node:
            case ast.Constant(value=int(value)) if not isinstance(value, bool):
                pass
            case ast.UnaryOp(op=ast.USub()) if kind.startswith("i"):
                value = -self._value(node.operand, kind)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                operands = self._value(node.left, kind), self._value(node.right, kind)
                value = _OPERATORS[type(node.op)](*operands)
            case ast.Name(id=name) if name in self._items:
                if self.type(self._items[name].type) != (kind, []):
                    raise ValueError
                value = self.number(self._items[name].value, kind)
            case _:
                raise ValueError
        if value not in _VALUES[kind]:
            raise ValueError
        return value


class _Lists:
    """The ``words`` of one array's nested lists."""

    def __init__(self, item: RustItem, names: _Names, kind: str, dimensions: list[int]) -> None:
        self._item, self._names, self._kind = item, names, kind
        self._text = item.value
        self.words: list[int] = []
        #: For each innermost list, the position of its first word, and where its text starts.
        self._rows: list[tuple[int, int]] = []
        if not 0 < prod(dimensions) <= MAX_WORDS:
            raise _Trouble(f"it is empty, or has more than {MAX_WORDS} words")
        if self._text[self._list(0, dimensions) :].strip():
            raise _Trouble("it is not a plain list of numbers")
        if max(self.words, default=0) not in _VALUES[kind]:
            raise _Trouble(f"it has a number that does not fit in {kind}")

    def _list(self, position: int, dimensions: list[int]) -> int:
        """Read the list that starts at a position, and return where it ends."""
        if len(dimensions) == 1:
            row = self._expect(_ROW, position)
            self._rows.append((len(self.words), row.start(1)))
            self.words += self._row(row[1], dimensions[0])
            return row.end()
        start, inner = len(self.words), dimensions[1:]
        position = self._list(self._expect(_OPENING, position).end(), inner)
        if repeat := _REPEAT.match(self._text, position):
            self.words[start:] = self._repeated(self.words[start:], repeat[1], dimensions[0])
            return repeat.end()
        for _ in range(dimensions[0] - 1):
            position = self._list(self._expect(_COMMA, position).end(), inner)
        return self._expect(_CLOSING, position).end()

    def _expect(self, pattern: re.Pattern[str], position: int) -> re.Match[str]:
        match = pattern.match(self._text, position)
        if match is None:
            raise _Trouble(f"near {self._place(position)}, {_MISSHAPEN}")
        return match

    def _repeated(self, words: list[int], count: str, length: int) -> list[int]:
        if self._names.number(count, "usize") != length:
            raise _Trouble(_MISSHAPEN)
        return words * length

    def _row(self, text: str, length: int) -> list[int]:
        if ";" in text:
            entry, _, count = text.partition(";")
            return self._repeated([self._names.number(entry, self._kind)], count, length)
        entries = text.rstrip().removesuffix(",").split(",")
        if len(entries) != length:
            raise _Trouble(f"a list has {len(entries)} entries, and its type says {length}")
        if _PLAIN_ROW.fullmatch(text):
            with suppress(ValueError):
                return [int(entry, 0) for entry in entries]
        return [self._names.number(entry, self._kind) for entry in entries]

    def _place(self, position: int) -> FileLine:
        line = self._item.value_line + self._text.count("\n", 0, position)
        return FileLine(self._item.place.file, line)

    def locate(self, word: int) -> FileLine:
        """Return where a word is written."""
        first, start = self._rows[bisect_right(self._rows, word, key=lambda row: row[0]) - 1]
        row = self._text[start : self._text.index("]", start)]
        entries = [entry.start() for entry in re.finditer(r"[^,\s][^,]*", row)]
        return self._place(start + entries[min(word - first, len(entries) - 1)])


def _read_item(item: RustItem, names: _Names, found: StoredFile) -> None:
    if item.name.endswith("_HEX") and re.fullmatch(r"\s*&\s*('static\s+)?str\s*", item.type):
        digits = re.fullmatch(r'"([0-9A-Fa-f]+)"', re.sub(r"\\\n\s*", "", item.value).strip())
        if not digits:
            raise _Trouble("it is not a string of hexadecimal digits")
        found.constants[item.name] = StoredConstant(item.place, int(digits[1], 16))
        return
    kind, dimensions = names.type(item.type)
    if not dimensions:
        value, bits = names.number(item.value, kind), None if kind == "usize" else int(kind[1:])
        found.constants[item.name] = StoredConstant(item.place, value, bits=bits)
        return
    if kind == "usize":
        raise _Trouble("the width of usize depends on the target")
    lists = _Lists(item, names, kind, dimensions)
    array = StoredArray(item.name, item.place, lists.words, dimensions, lists.locate)
    array.bits = int(kind[1:])
    found.arrays.append(array)


def require_plain_line_ends(path: Path) -> None:
    """Refuse a lone carriage return. To rustc it ends no line, so a comment goes on after it."""
    if path.is_file() and re.search(b"\r(?!\n)", path.read_bytes()):
        raise Unreadable(FileLine(str(path), 1), "a carriage return has no line feed after it")


def read_rust(path: Path, text: str) -> StoredFile:
    """Return the tables and constants of a file."""
    require_plain_line_ends(path)
    return read_items(path, items_of(str(path), text))


def read_items(path: Path, items: list[RustItem]) -> StoredFile:
    """Return the values of the items of one module."""
    found, names = StoredFile(path), _Names(items)
    for item in items:
        if item.keyword == "type":
            continue
        try:
            _read_item(item, names, found)
        except (_Trouble, RecursionError) as error:
            trouble = str(error) if isinstance(error, _Trouble) else "it is nested too deeply"
            if "[" in item.type + item.value:
                found.arrays.append(StoredArray(item.name, item.place, trouble=trouble))
            else:
                found.constants[item.name] = StoredConstant(item.place, trouble=trouble)
    return found
