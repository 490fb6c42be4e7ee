"""The arrays and integer constants of a C, Rust or JSON file, with the line of every word."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sage_sidh.errors import InputError, quote
from sage_sidh.files import read_text
from sage_sidh.params.generic import JSON_FORMAT_VERSION
from sage_sidh.params.layout import WORDS
from sage_sidh.params.prime import integer_value
from sage_sidh.program.c_source import CSource, without_comments
from sage_sidh.program.expression import parse
from sage_sidh.program.syntax import (
    Unsupported,
    field_of,
    integer_literal,
    line_of,
    parse_source,
    parts_of,
    text_of,
)
from sage_sidh.verify.tables.initialisers import Initialiser, flatten, set_aside

_MAX_DIMENSIONS = 8
_UNSIGNED = {"unsigned": 32, "unsigned int": 32}
_UNSIGNED |= {name: bits for bits in WORDS for name in (f"uint{bits}_t", f"u{bits}")}
_BITS = _UNSIGNED | {"int": 32, "int32_t": 32, "i32": 32}


@dataclass
class Array:
    """The words of an array in a row. ``trouble`` says why it could not be read, if so."""

    name: str
    line: int
    words: list[int] = field(default_factory=list)
    dimensions: list[int] = field(default_factory=list)
    #: The line of a word, by its position.
    line_at: Callable[[int], int] = int
    #: The width of the declared type. JSON declares an entry type and a shape instead.
    bits: int | None = None
    declared: tuple[Any, Any] | None = None
    #: Whether C fills the array up with zeros to a length that this file does not give.
    is_open: bool = False
    trouble: str = ""


@dataclass
class Source:
    """A file's arrays, and for each constant the lines and values of its definitions."""

    path: Path
    #: Kept for C alone, whose macros can depend on the build.
    text: str = ""
    arrays: list[Array] = field(default_factory=list)
    constants: dict[str, list[tuple[int, int]]] = field(default_factory=dict)


def _read(
    array: Array, kind: str, initialiser: Initialiser | None, sizes: list[int | None]
) -> Array:
    gaps: list[range] = []
    array.bits = _BITS.get(" ".join(kind.split()))
    try:
        if initialiser is None or len(sizes) > _MAX_DIMENSIONS:
            raise Unsupported("it is not a plain list of numbers, or has too many dimensions")
        may_pad = initialiser.language == "c"
        array.dimensions = flatten(initialiser.lists(), sizes, may_pad, array.words, gaps)
        if not array.bits or (kind in _UNSIGNED and min(array.words) < 0):
            raise Unsupported(f"its type {quote(kind)} is not known to hold its numbers")
    except Unsupported as error:
        array.trouble = str(error)
        return array

    def line_at(word: int) -> int:
        padding = sum(min(len(gap), word + 1 - gap.start) for gap in gaps if gap.start <= word)
        return initialiser.line_of(word - padding)

    array.line_at = line_at
    return array


def _c_arrays(text: str, source: CSource) -> Iterator[Array]:
    outline, initialisers = set_aside(text, "c")

    def size(node: Any) -> int | None:
        try:
            return source.integer(text_of(node)) if node else None
        except Unsupported:
            return None

    for node in parse_source(outline, "c").named_children:
        is_broken = node.has_error and node.type != "function_definition"
        if is_broken and re.search(r"\]\s*\w*\s*=", text_of(node)):
            name = re.search(r"(\w+)\s*\[", text_of(node))
            yield Array(name[1] if name else "?", line_of(node), trouble="it is not valid syntax")
            continue
        for declarator in node.children_by_field_name("declarator"):
            value, inner = field_of(declarator, "value"), field_of(declarator, "declarator")
            lengths: list[Any] = []
            while value and inner.type == "array_declarator":
                lengths.insert(0, field_of(inner, "size"))
                inner = field_of(inner, "declarator")
            if lengths:
                sizes = list(map(size, lengths))
                array, kind = Array(text_of(inner), line_of(inner)), text_of(field_of(node, "type"))
                array.is_open = any(n and k is None for n, k in zip(lengths, sizes))
                yield _read(array, kind, initialisers.get(text_of(value)), sizes)


def _read_c(path: Path, text: str, macros: Mapping[str, int]) -> Source:
    own = set(re.findall(r"#\s*define\s+(\w+)", text))
    source = CSource(text, {name: value for name, value in macros.items() if name not in own})
    found, plain = Source(path, text), source.text
    for name, definitions in ((k, v) for k, v in source.definitions.items() if k in own):
        if all(not d.body or d.body.startswith("__attribute__") for d in definitions):
            plain = re.sub(rf"\b{name}\b", "", plain) if name in plain else plain
        for line, body, _ in definitions:
            try:
                found.constants.setdefault(name, []).append((line, source.integer(body, False)))
            except Unsupported:
                continue
    found.arrays += _c_arrays(plain, source)
    return found


def _read_rust(path: Path, text: str) -> Source:
    found = Source(path)
    outline, initialisers = set_aside(without_comments(text), "rust")
    for node in parts_of(parse_source(outline, "rust")):
        kind, value = field_of(node, "type"), field_of(node, "value")
        if node.type not in ("const_item", "static_item") or node.has_error or not value:
            if node.has_error or re.search(r"\b(const|static)\b.*\[", text_of(node)):
                found.arrays.append(Array("?", line_of(node), trouble="it is no plain constant"))
            continue
        array, sizes = Array(text_of(field_of(node, "name")), line_of(node)), []
        try:
            while kind.type == "array_type":
                sizes.append(integer_literal(text_of(field_of(kind, "length") or kind), "rust"))
                kind = field_of(kind, "element")
            if sizes:
                initialiser = initialisers.get(text_of(value))
                found.arrays.append(_read(array, text_of(kind), initialiser, [*sizes]))
            else:
                is_text = value.type == "string_literal"
                digits = re.sub(r'["\\\s]', "", text_of(value))
                number = integer_literal("0x" * is_text + digits, "rust")
                found.constants.setdefault(array.name, []).append((array.line, number))
        except Unsupported as error:
            array.trouble = str(error)
            found.arrays.append(array)
    return found


def _json_line(text: str, name: str, word: int | None = None) -> int:
    """Return the line of a key, or of one word of the table with that key."""
    key = re.search(rf'"{re.escape(name)}"\s*:', text)
    position = key.start() if key else 0
    if word is not None:
        numbers = re.compile(r"-?\w+").finditer(
            text, text.find("[", text.find('"words"', position))
        )
        position = next((match.start() for match in islice(numbers, word, None)), position)
    return text.count("\n", 0, position) + 1


def _json_array(array: Array, words: Any) -> Array:
    level = [words]
    while level and all(isinstance(row, list) and len(row) == len(level[0]) for row in level):
        array.dimensions.append(len(level[0]))
        level = [item for row in level for item in row]
    try:
        if not array.dimensions or not all(type(word) in (str, int) for word in level):
            raise ValueError
        array.words = [int(word, 0) if isinstance(word, str) else word for word in level]
    except ValueError:
        array.trouble = "its words are not a rectangular array of integers"
    return array


def _read_json(path: Path, text: str) -> Source:
    found = Source(path)
    try:
        document = json.loads(text)
        if document["format_version"] != JSON_FORMAT_VERSION:
            raise InputError(f"{path} has a format_version that this release does not know")
        prefix = document["name"]
        constants = document["constants"] | {"MODULUS_HEX": int(document["prime"], 0)}
        constants["EXPRESSION"] = integer_value(parse(document["expression"]))
        for name, value in constants.items():
            line = _json_line(
                text, {"MODULUS_HEX": "prime", "EXPRESSION": "expression"}.get(name, name)
            )
            found.constants[f"{prefix}_{name}".upper()] = [
                (line, value if type(value) is int else -1)
            ]
        for name, table in document["tables"].items():
            array = Array(name, _json_line(text, name), line_at=partial(_json_line, text, name))
            array.declared = table["entry"], tuple(table["shape"])
            found.arrays.append(_json_array(array, table["words"]))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: line {error.lineno}: {error.msg}") from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a parameter file of this package") from None
    return found


def read_source(path: Path, macros: Mapping[str, int]) -> Source:
    """Return the contents of a file, whose suffix says its language. C may use ``macros``."""
    readers: dict[str, Callable[[Path, str], Source]] = {".rs": _read_rust, ".json": _read_json}
    readers |= dict.fromkeys((".c", ".h", ".inc"), partial(_read_c, macros=macros))
    if path.suffix.lower() not in readers:
        raise InputError(f"{path} does not end in {', '.join(readers)}, so its language is unknown")
    return readers[path.suffix.lower()](path, read_text(path))
