"""
A specification file, read and checked for its shape, with no expression evaluated yet.

The top of the file is the generic case. Each ``[[case]]`` starts from a copy of it, and says what
is different. So a file is a list of *situations*, each of which is complete by itself.

EXAMPLES::

    sage: from sage_sidh.verify.specs.files.document import read_document
    sage: text = '''
    ....: units = "z"
    ....: results = { inverse = "1/z" }
    ....: [[case]]
    ....: label = "z = 0"
    ....: let = { z = "0" }
    ....: results = { inverse = "0" }
    ....: '''
    sage: situations = read_document(text, "inverse.toml").situations
    sage: {label: situation.names["z"].kind for label, situation in situations.items()}
    {'generic': 'unit', 'z = 0': 'value'}
"""

import keyword
import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.toml_tables import checked_table, read_toml

MAX_BYTES = 2**16
MAX_CASES = 32
MAX_NAMES = 200
MAX_WEIGHT = 8

GENERIC = "generic"

_SITUATION_KEYS: dict[str, Any] = {
    **dict.fromkeys(("free", "units"), str),
    **dict.fromkeys(("nonzero", "lemmas"), (list, dict)),
    **dict.fromkeys(("let", "results"), dict),
}
_CASE_KEYS = {**_SITUATION_KEYS, "label": str, "absent": str, "any": str, "drop": list}
_FILE_KEYS = {
    **_SITUATION_KEYS,
    **dict.fromkeys(("title", "about", "hint"), str),
    "roots_in_extension": bool,
    "meanings": dict,
    "left_out": list,
    "case": list,
}
_RESULT_KEYS = {"value": (str, bool), "weights": list, "up_to": str, "required": bool, "is": str}


class NameEntry(NamedTuple):
    """What a name stands for. Several ``names`` take one entry each of a list."""

    kind: Literal["free", "unit", "value", "sqrt", "root", "absent"]
    names: tuple[str, ...]
    text: str = ""


class Wanted(NamedTuple):
    """A result, or several. Its value is an expression, or a truth value."""

    value: str | bool
    weights: tuple[int, ...] = ()
    up_to_constant: bool = False
    required: bool = False
    meaning: str = ""


@dataclass
class Situation:
    """One case. Its conditions map their labels to their expressions."""

    names: dict[str, NameEntry] = field(default_factory=dict)
    nonzero: dict[str, str] = field(default_factory=dict)
    lemmas: dict[str, str] = field(default_factory=dict)
    results: dict[tuple[str, ...], Wanted] = field(default_factory=dict)
    #: The results that may have any value.
    unspecified: tuple[str, ...] = ()


class Document(NamedTuple):
    """A whole file."""

    situations: dict[str, Situation]
    title: str
    about: str
    hint: str
    meanings: dict[str, str]
    left_out: tuple[str, ...] | None
    roots_in_extension: bool


def _words(value: object, what: str) -> str:
    """Return a text that will be printed, on one line."""
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string in quotes")
    text = " ".join(value.split())
    if not text.isprintable():
        raise InputError(f"{what} has a character that cannot be printed")
    return text


def _names(text: str) -> tuple[str, ...]:
    """Return the names in a text, which spaces or commas separate."""
    names = tuple(text.replace(",", " ").split())
    for name in names:
        if not re.fullmatch("_?[A-Za-z][A-Za-z0-9_]{0,30}", name):
            raise InputError(f"{quote(name)} is not a name of up to 31 letters and digits")
        if name == "i" or keyword.iskeyword(name):
            raise InputError(f"the name {name} is reserved; choose another")
    return names


def _definition(key: str, entry: object) -> NameEntry:
    """Return an entry of ``let``."""
    if not _names(key):
        raise InputError("an entry of let has no name")
    if key in _SITUATION_KEYS or key in ("absent", "any", "drop"):
        raise InputError(f"{key} stands inside let; write it above the heading of that table")
    if not isinstance(entry, dict):
        return NameEntry("value", _names(key), _words(entry, f"let.{key}"))
    entry = checked_table(entry, f"let.{key}", {"sqrt": str, "root": str})
    if len(entry) != 1:
        raise InputError(f"let.{key} must have either sqrt or root")
    if "sqrt" in entry:
        return NameEntry("sqrt", _names(key), _words(entry["sqrt"], f"let.{key}"))
    if len(_names(key)) > 1:
        raise InputError(f"let.{key}: a root has one name")
    return NameEntry("root", _names(key), _words(entry["root"], f"let.{key}"))


def _definitions(table: dict[str, Any]) -> dict[str, NameEntry]:
    """Return what a table says of each name."""
    found = [NameEntry("free", (name,)) for name in _names(table.get("free", ""))]
    found += [NameEntry("unit", (name,)) for name in _names(table.get("units", ""))]
    found += [NameEntry("absent", (name,)) for name in _names(table.get("absent", ""))]
    found += [_definition(key, entry) for key, entry in table.get("let", {}).items()]
    definitions: dict[str, NameEntry] = {}
    for definition in found:
        for name in definition.names:
            if name in definitions:
                raise InputError(f"{name} is defined twice")
            definitions[name] = definition
    return definitions


def _conditions(table: dict[str, Any], key: str, sign: str) -> dict[str, str]:
    """Return conditions by their labels. One in a list is its own label."""
    entries = table.get(key, {})
    if isinstance(entries, dict):
        conditions = {_words(label, key): _words(text, key) for label, text in entries.items()}
        if len(conditions) < len(entries):
            raise InputError(f"two of {key} have the same words")
        return conditions
    texts = [_words(text, f"each of {key}") for text in entries]
    return {f"{text} {sign} 0": text for text in texts}


def _wanted(key: str, entry: object) -> Wanted:
    """Return an entry of ``results``."""
    what = f"results.{key}"
    table = checked_table(
        entry if isinstance(entry, dict) else {"value": entry}, what, _RESULT_KEYS
    )
    if "value" not in table:
        raise InputError(f"{what} has no value")
    value, weights = table["value"], tuple(table.get("weights", ()))
    if not all(type(weight) is int and 1 <= weight <= MAX_WEIGHT for weight in weights):
        raise InputError(f"{what}: a weight is an integer from 1 to {MAX_WEIGHT}")
    if "weights" in table and (len(weights) < 2 or 1 not in weights):
        raise InputError(f"{what} needs at least two weights, and one of them must be 1")
    if table.get("up_to", "constant") != "constant" or {"up_to", "weights"} <= set(table):
        raise InputError(f'{what} may have either weights, or up_to = "constant"')
    if isinstance(value, bool) and (weights or "up_to" in table or len(_names(key)) != 1):
        raise InputError(f"{what} is a truth value, so it has one name and no scale")
    return Wanted(
        value=value if isinstance(value, bool) else _words(value, what),
        weights=weights,
        up_to_constant="up_to" in table,
        required=table.get("required", False),
        meaning=_words(table.get("is", ""), what),
    )


def _situation(table: dict[str, Any], generic: Situation) -> Situation:
    """Return the situation of a table, which starts from ``generic``."""
    dropped = [_words(text, "each of drop") for text in table.get("drop", [])]
    inherited = generic.nonzero | generic.lemmas
    for text in dropped:
        if text not in (*inherited, *inherited.values()):
            raise unknown("condition to drop", text, inherited.values())

    def kept(conditions: dict[str, str]) -> dict[str, str]:
        return {k: text for k, text in conditions.items() if not {k, text} & set(dropped)}

    own = {_names(key): _wanted(key, entry) for key, entry in table.get("results", {}).items()}
    unspecified = _names(table.get("any", ""))
    replaced = {*unspecified, *(name for names in own for name in names)}
    if not all(own) or len(replaced) < len(unspecified) + sum(map(len, own)):
        raise InputError("each result needs a name of its own")
    for names in generic.results:
        if replaced.intersection(names) and (rest := [k for k in names if k not in replaced]):
            raise InputError(
                f"it changes a part of the result {' '.join(names)}; give {' '.join(rest)} a value "
                "too, or list that under any"
            )
    situation = Situation(
        names=generic.names | _definitions(table),
        nonzero=kept(generic.nonzero) | _conditions(table, "nonzero", "≠"),
        lemmas=kept(generic.lemmas) | _conditions(table, "lemmas", "="),
        results={k: wanted for k, wanted in generic.results.items() if replaced.isdisjoint(k)}
        | own,
        unspecified=unspecified,
    )
    if not situation.results:
        raise InputError("it asks for no result, so it would prove nothing")
    if len(situation.names) > MAX_NAMES:
        raise InputError(f"it has more than the limit of {MAX_NAMES} names")
    return situation


def _situations(table: dict[str, Any]) -> dict[str, Situation]:
    """Return the generic situation, and that of each case by its label."""
    situations = {GENERIC: _situation(table, Situation())}
    if len(table.get("case", [])) > MAX_CASES:
        raise InputError(f"it has more than the limit of {MAX_CASES} cases")
    for number, entry in enumerate(table.get("case", []), 1):
        case = checked_table(entry, f"case {number}", _CASE_KEYS)
        label = _words(case.get("label", ""), f"the label of case {number}")
        if not label or label in situations:
            raise InputError(f"case {number} needs a label of its own")
        try:
            situations[label] = _situation(case, situations[GENERIC])
        except InputError as error:
            raise InputError(f"case {quote(label)}: {error}") from None
        if situations[label] == situations[GENERIC]:
            raise InputError(f"case {quote(label)} does not differ from the generic case")
    return situations


def _check_truths(situations: list[Situation]) -> None:
    """Refuse a truth value that a constant would get right, or that some case does not state."""
    truths = {
        k for s in situations for k, wanted in s.results.items() if type(wanted.value) is bool
    }
    for names in sorted(truths):
        values = {s.results[names].value if names in s.results else None for s in situations}
        if values != {True, False}:
            raise InputError(f"{names[0]} must be true in some cases, and false in all the others")


def read_document(text: str, name: str) -> Document:
    """Return the file with this text. Errors call it ``name``."""
    table = read_toml(text, name, _FILE_KEYS)
    try:
        situations = _situations(table)
        _check_truths(list(situations.values()))
        meanings = {
            symbol: _words(meaning, f"meanings.{key}")
            for key, meaning in table.get("meanings", {}).items()
            for symbol in _names(key)
        }
        for symbol in meanings.keys() - situations[GENERIC].names.keys():
            raise unknown("name in meanings", symbol, situations[GENERIC].names)
        left_out = [_words(inputs, "each of left_out") for inputs in table.get("left_out", [])]
        paragraphs = re.split(r"\n\s*\n", table.get("about", "").strip())
        return Document(
            situations=situations,
            title=_words(table.get("title", ""), "title"),
            about="\n\n".join(_words(paragraph, "about") for paragraph in paragraphs),
            hint=_words(table.get("hint", ""), "hint"),
            meanings=meanings,
            left_out=tuple(left_out) if "left_out" in table else None,
            roots_in_extension=table.get("roots_in_extension", False),
        )
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
