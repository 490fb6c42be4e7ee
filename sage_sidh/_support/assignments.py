r"""
Lists of ``NAME=EXPR`` items, as ``--in``, ``--out``, ``--assume`` and other options take them.

Items are separated by commas. They may come as one text, as several (an option that is repeated),
or from Python as a dictionary. Nothing here looks inside an expression.

EXAMPLES::

    sage: from sage_sidh._support.assignments import assignments
    sage: assignments("P->x = X, a24") == assignments({"P->x": "X", "a24": None})
    True
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sage_sidh._support.arguments import as_dict, as_text, as_texts
from sage_sidh._support.errors import InputError, quote

Items = str | Iterable[str] | Mapping[str, object]


class Assignment(NamedTuple):
    """A name and the text of its value, which is ``None`` if the name stands alone."""

    name: str
    value: str | None


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def _item(text: str, form: str) -> Assignment:
    name, equals, value = map(_one_line, text.partition("="))
    if not name or (equals and not value):
        raise InputError(f"{quote(text)} is not of the form {form}")
    return Assignment(name, value or None)


def as_items(value: object, name: str) -> Items:
    """Return the argument ``name`` of a public function, if it has one of the three forms."""
    if isinstance(value, Mapping):
        return as_dict(value, name, as_text, lambda item, _: item)
    return as_texts(value, name)


def assignments(items: Items, form: str = "NAME=EXPR") -> list[Assignment]:
    r"""
    Return the items in order. ``form`` shows, in a refusal, what an item should look like.

    EXAMPLES::

        sage: from sage_sidh._support.assignments import assignments
        sage: [tuple(item) for item in assignments(["X1=X, Z1=Z", "k"])]
        [('X1', 'X'), ('Z1', 'Z'), ('k', None)]
        sage: assignments("X1=")
        Traceback (most recent call last):
        ...
        InputError: 'X1=' is not of the form NAME=EXPR
    """
    if isinstance(items, Mapping):
        texts = [name if value is None else f"{name}={value}" for name, value in items.items()]
    else:
        texts = ",".join([items] if isinstance(items, str) else items).split(",")
    return [_item(text, form) for text in texts if text.strip()]


def assignment_table(items: Items, form: str = "NAME=EXPR") -> dict[str, str]:
    r"""
    Return the value of each name, where every name must have exactly one.

    EXAMPLES::

        sage: from sage_sidh._support.assignments import assignment_table
        sage: assignment_table("Z=1, a=6, Z=1")
        {'Z': '1', 'a': '6'}
        sage: assignment_table("Z=1, Z=2")
        Traceback (most recent call last):
        ...
        InputError: 'Z' is given two values
    """
    table: dict[str, str] = {}
    for name, value in assignments(items, form):
        if value is None:
            raise InputError(f"{quote(name)} is not of the form {form}")
        if table.setdefault(name, value) != value:
            raise InputError(f"{quote(name)} is given two values")
    return table
