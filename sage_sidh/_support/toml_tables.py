"""Reading the TOML files that users write, in which a mistyped key must not go unnoticed."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sage_sidh._support.errors import InputError, unknown
from sage_sidh._support.files import read_text

FORMAT_VERSION = 1

_MAX_TOML_BYTES = 2**20
_FORMS = {
    str: "a text in quotes",
    int: "an integer",
    float: "a decimal number",
    list: "a list (tables in one take [[double brackets]])",
    dict: "a table",
}


def read_toml(text: str, what: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return a versioned TOML document whose entries have the types in ``keys``."""
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{what} is not valid TOML: {error}") from None
    if re.search(r"\\(u0000|U00000000)", text):
        raise InputError(f"{what} has a null character, which no name or path can hold")
    if document.pop("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"{what} has a format_version other than the number {FORMAT_VERSION}")
    return checked_table(document, what, keys)


def checked_table(table: Any, what: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return a table with its keys in lower case, refusing unknown ones and wrong types."""
    if not isinstance(table, dict):
        raise InputError(f"{what} must be a table")
    entries = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(entries) < len(table):
        raise InputError(f"{what} has one key in two spellings")
    for key, value in entries.items():
        if key not in keys:
            raise InputError(f"{what}: {unknown('key', key, keys)}")
        if not isinstance(value, keys[key]):
            forms = [form for kind, form in _FORMS.items() if issubclass(kind, keys[key])]
            wanted = " or ".join(forms) or "true or false"
            raise InputError(f"{what}: the value of {key} has the wrong type; it must be {wanted}")
    return entries


def read_toml_file(path: Path, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return :func:`read_toml` of a file."""
    return read_toml(read_text(path, _MAX_TOML_BYTES), str(path), keys)
