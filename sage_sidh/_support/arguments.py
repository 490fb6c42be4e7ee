r"""
Checking the types of a public function's arguments.

Left to Python, an argument of the wrong type fails far from the call, or not at all: any curve is
true, and a string is a sequence. So a public function begins by passing each argument, with its
name, through one of the functions here. Each returns the value as a plain Python object, or raises
an ``InputError`` that names the argument.

EXAMPLES::

    sage: from sage_sidh._support.arguments import as_integer, as_list, as_text, optional
    sage: type(as_integer(2^64, "limit")), optional(as_integer, None, "limit")
    (<class 'int'>, None)
    sage: as_integer("12", "limit")
    Traceback (most recent call last):
    ...
    InputError: limit must be an integer, not '12'
    sage: as_list(["c", 3], "formats", as_text)
    Traceback (most recent call last):
    ...
    InputError: each item of formats must be a string, not 3
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Integral
from operator import index
from pathlib import Path
from typing import SupportsFloat, SupportsIndex, TypeVar

from sage_sidh._support.errors import InputError, quote, shorten

Key = TypeVar("Key")
Value = TypeVar("Value")

#: Called with a value and its name, as :func:`as_integer` is.
Converter = Callable[[object, str], Value]


def wrong_type(value: object, name: str, wanted: str) -> InputError:
    """Return the error "``name`` must be ``wanted``, not ``value``"."""
    try:
        shown = quote(value) if isinstance(value, str) else shorten(" ".join(repr(value).split()))
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        shown = f"a huge {type(value).__name__}"
    # Sage's 3 modulo 7 prints as the integer does, so only its ring shows what is wrong.
    if shown.isdigit() and not isinstance(value, Integral) and hasattr(value, "parent"):
        shown += f" in {shorten(str(value.parent()))}"
    return InputError(f"{name} must be {wanted}, not {shown}")


def as_text(value: object, name: str) -> str:
    """Return a string."""
    if not isinstance(value, str):
        raise wrong_type(value, name, "a string")
    return value


def as_bytes(value: object, name: str) -> bytes:
    """Return a string of bytes."""
    if not isinstance(value, bytes | bytearray | memoryview):
        raise wrong_type(value, name, "bytes")
    return bytes(value)


def as_path(value: object, name: str) -> Path:
    """Return the path that a string or a path object stands for."""
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise wrong_type(value, name, "a path")
    return Path(os.fsdecode(value))


def as_integer(value: object, name: str) -> int:
    """Return an integer of Python, Sage or gmpy2 as Python's. A flag is not an integer."""
    if isinstance(value, SupportsIndex) and not isinstance(value, bool):
        with suppress(TypeError):  # Sage's fractions offer the conversion, and then refuse it.
            return index(value)
    raise wrong_type(value, name, "an integer")


def as_number(value: object, name: str) -> float:
    """Return a real number of Python or Sage as a float."""
    if isinstance(value, SupportsFloat) and not isinstance(value, bool):
        with suppress(TypeError, OverflowError):
            return float(value)
    raise wrong_type(value, name, "a number")


def as_flag(value: object, name: str) -> bool:
    r"""
    Return ``True`` or ``False``, which may also be given as 1 or 0.

    EXAMPLES::

        sage: from sage_sidh._support.arguments import as_flag
        sage: as_flag(1, "montgomery")
        True
        sage: as_flag("canonical", "montgomery")
        Traceback (most recent call last):
        ...
        InputError: montgomery must be True or False, not 'canonical'
    """
    if isinstance(value, SupportsIndex):
        with suppress(TypeError):
            if index(value) in (0, 1):
                return bool(value)
    raise wrong_type(value, name, "True or False")


def require_flags(**flags: object) -> None:
    """Refuse any of the keyword arguments that is not a flag."""
    for name, value in flags.items():
        as_flag(value, name)


def require_function(value: object, name: str) -> None:
    """Refuse what cannot be called."""
    if not callable(value):
        raise wrong_type(value, name, "a function")


def as_instance(value: object, name: str, kind: type[Value], wanted: str) -> Value:
    """Return an object of the class ``kind``, which the error describes as ``wanted``."""
    if not isinstance(value, kind):
        raise wrong_type(value, name, wanted)
    return value


def as_list(value: object, name: str, item: Converter[Value]) -> list[Value]:
    """Return the items of any iterable but a string, each converted by ``item``."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise wrong_type(value, name, "a list")
    return [item(one, f"each item of {name}") for one in value]


def as_texts(value: object, name: str) -> list[str]:
    """Return a list of strings. One string stands for the list of it alone."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        raise wrong_type(value, name, "a string or a list of strings")
    return as_list(value, name, as_text)


def as_dict(
    value: object, name: str, key: Converter[Key], item: Converter[Value]
) -> dict[Key, Value]:
    """Return a mapping with its keys converted by ``key``, and its values by ``item``."""
    if not isinstance(value, Mapping):
        raise wrong_type(value, name, "a dictionary")
    return {key(k, f"each key of {name}"): item(v, f"{name}[{k!r}]") for k, v in value.items()}


def optional(convert: Converter[Value], value: object, name: str) -> Value | None:
    """Return ``convert(value, name)``, but let ``None`` through."""
    return None if value is None else convert(value, name)
