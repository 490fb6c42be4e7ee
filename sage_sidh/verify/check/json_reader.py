"""Reading the JSON of the generic target."""

import json
import re
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import parse
from sage_sidh.params.primes.reading import integer_value
from sage_sidh.verify.check.stored import FileLine, StoredArray, StoredConstant, StoredFile

#: Every version of the format that a release has written.
_FORMAT_VERSIONS = (1,)
_HEXADECIMALS = re.compile("(?:0[xX][0-9a-fA-F]++,)*+")
_KEYS = {"MODULUS_HEX": "prime", "EXPRESSION": "expression"}


def _place(path: Path, text: str, name: str, word: int | None = None) -> FileLine:
    """Return the line of a key, or of one word of the table with that key."""
    key = re.search(rf'"{re.escape(name)}"\s*:', text)
    position = key.start() if key else 0
    if word is not None:
        start = text.find("[", text.find('"words"', position))
        numbers = re.compile(r"-?\w+").finditer(text, start)
        position = next((match.start() for match in islice(numbers, word, None)), position)
    return FileLine(str(path), text.count("\n", 0, position) + 1)


def _integers(words: list[Any]) -> list[int]:
    """Return the value of each word. Raise ``ValueError`` unless all programs read it alike."""
    strings = [word for word in words if type(word) is str]
    # Many programs round a number of more than 53 bits.
    numbers = [word for word in words if type(word) is int and abs(word) <= 2**53]
    if len(strings) + len(numbers) < len(words):
        raise ValueError
    # A string with a comma of its own passes this, and is refused by ``int``.
    if not _HEXADECIMALS.fullmatch(",".join([*strings, ""])):
        raise ValueError
    return [int(word, 16) if type(word) is str else word for word in words]


def _fill(array: StoredArray, words: object) -> None:
    level: list[Any] = [words]  # What JSON gave: its types are checked as they are used.
    while level and all(isinstance(row, list) and len(row) == len(level[0]) for row in level):
        array.dimensions.append(len(level[0]))
        level = [item for row in level for item in row]
    try:
        if not array.dimensions:
            raise ValueError
        array.words = _integers(level)
    except ValueError:
        array.trouble = "its words are not a rectangular array of small integers or 0x strings"


def _object(path: Path, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated key, since parsers differ on which of its values counts."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"{path} has the key {quote(key)} twice in one object")
    return dict(pairs)


def read_json(path: Path, text: str) -> StoredFile:
    """Return the tables and constants of a file."""
    found, place = StoredFile(path), partial(_place, path, text)
    try:
        document = json.loads(text, object_pairs_hook=partial(_object, path))
        if document["format_version"] not in _FORMAT_VERSIONS:
            raise InputError(f"{path} has a format_version that this release does not know")
        constants = document["constants"] | {"MODULUS_HEX": int(document["prime"], 0)}
        constants["EXPRESSION"] = integer_value(parse(document["expression"]))
        for name, value in constants.items():
            constant = StoredConstant(place(_KEYS.get(name, name)), value)
            if type(value) is not int:
                constant = StoredConstant(constant.place, trouble="it is not an integer")
            found.constants[f"{document['name'].upper()}_{name}"] = constant
        for name, table in document["tables"].items():
            array = StoredArray(name, place(name), locate=partial(place, name))
            array.declared = table["entry"], tuple(table["shape"])
            _fill(array, table["words"])
            found.arrays.append(array)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: line {error.lineno}: {error.msg}") from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a parameter file of this package") from None
    return found
