r"""
Calling a user's Python function on named values, and naming all that its caller sees afterwards.

An input is an argument, or an entry of one: ``P[0]`` and ``P[1]`` make ``P`` a point held as a
pair. Afterwards the caller sees the returned values, called ``return.0``, ``return.1`` and so on,
and the entries of its arguments, which the function may have replaced.

EXAMPLES::

    sage: from sage_sidh.readers.python.call import PythonCall
    sage: def scale(P, k):
    ....:     P[0] = k * P[0]
    ....:     return P[0] + P[1], k
    sage: PythonCall(scale, ["P[0]", "P[1]", "k"], list)({"P[0]": 2, "P[1]": 3, "k": 5})
    {'P[0]': 10, 'P[1]': 3, 'return.0': 13, 'return.1': 5}
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh.program.trace import flatten

_ENTRY = re.compile(r"([^\W\d]\w*)((?:\[[0-9]{1,4}\])*)")

Container = type[list[Any]] | type[tuple[Any, ...]]


def parameter_of(name: str) -> str:
    """Return the parameter that an input such as ``P[0]`` belongs to."""
    match = _ENTRY.fullmatch(name)
    if not match:
        raise InputError(f"{quote(name)} is not an argument, or an entry of one such as P[0]")
    return match[1]


def parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """
    Return the parameters that a caller can name. A decorator's wrapper has those of the function
    inside it only if it names none itself.
    """
    unnamed = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    for follow_wrapped in (False, True):
        with suppress(TypeError, ValueError):
            found = inspect.signature(function, follow_wrapped=follow_wrapped).parameters
            named = {name: one for name, one in found.items() if one.kind not in unnamed}
            if named or follow_wrapped:
                return named
    raise InputError("the function's parameters cannot be found")


def _values_in(result: Any) -> list[Any]:
    """Return the values that a function has returned, in order."""
    if result is None:
        return []
    return list(result.values()) if isinstance(result, dict) else flatten(result)


def _fields_in(
    result: Any, own: str = "", fields: Sequence[str] = ()
) -> Iterator[tuple[str, Sequence[str]]]:
    """Yield the field that holds each returned value, if any does, with the fields beside it."""
    if not isinstance(result, tuple | list):
        yield own, fields
        return
    names = getattr(type(result), "_fields", ())
    for member, name in zip_longest(result, names, fillvalue=""):
        yield from _fields_in(member, name, names)


def _has_stray_comma(result: Any) -> bool:
    """Return whether a result is a tuple of one element, or holds such a tuple or list."""
    if not isinstance(result, dict | tuple | list):
        return False
    members = list(result.values() if isinstance(result, dict) else result)
    is_wrapped = any(isinstance(one, tuple | list) and len(one) == 1 for one in members)
    is_single = isinstance(result, tuple) and len(result) == 1
    return is_single or is_wrapped or any(map(_has_stray_comma, members))


class PythonCall:
    """
    A way to call ``function``: with the inputs ``names``, points held in a ``container``, and
    ``constants`` for the parameters that are no field elements.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        names: Sequence[str],
        container: Container,
        constants: Mapping[str, object] | None = None,
    ) -> None:
        self.function = function
        self.names = list(names)
        self.container = container
        self._constants = dict(constants or {})
        self._parameters = parameters(function)
        #: For each returned value, its name in its named tuple and all of that tuple's names.
        self.returned_fields: list[tuple[str, Sequence[str]]] = []
        #: What the last call returned, and the values that were in it then.
        self._last_result: Any = None
        self._last_values: list[Any] = []
        for name in names:
            if parameter_of(name) not in self._parameters:
                raise unknown("parameter", parameter_of(name), self._parameters)

    def _argument(self, name: str, values: Mapping[str, Any]) -> Any:
        """Return the value of ``name``, put together from its entries if it has any."""
        inner = [other for other in values if other.startswith(f"{name}[")]
        if name in values and inner:
            raise InputError(f"{name} is named twice: whole, and as {inner[0]}")
        if name in values:
            return values[name]
        if not inner:
            raise InputError(f"the input {name} is not given")
        length = 1 + max(int(other[len(name) + 1 :].partition("]")[0]) for other in inner)
        return self.container(self._argument(f"{name}[{k}]", values) for k in range(length))

    def _entries(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """Yield the entries that an argument has after the call."""
        if isinstance(value, list | tuple):
            for k, entry in enumerate(value):
                yield from self._entries(f"{name}[{k}]", entry)
        elif "[" in name:
            yield name, value

    def _inside_constants(self) -> list[Any]:
        """Return the values that the constant arguments hold."""
        return [value for constant in self._constants.values() for value in _values_in(constant)]

    def _require_a_result_of_its_own(self, result: Any) -> None:
        """Refuse a function that writes each result into the list that it returned before."""
        if list(map(id, _values_in(self._last_result))) != list(map(id, self._last_values)):
            raise InputError("each call overwrites what the call before returned")
        self._last_result, self._last_values = result, _values_in(result)

    def __call__(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return what the caller sees after a call on the ``values`` of the inputs."""
        arguments = {
            name: self._constants[name] if name in self._constants else self._argument(name, values)
            for name in self._parameters
        }
        keywords = {
            name: value
            for name, value in arguments.items()
            if self._parameters[name].kind is inspect.Parameter.KEYWORD_ONLY
        }
        positional = [value for name, value in arguments.items() if name not in keywords]
        before = self._inside_constants()
        result = self.function(*positional, **keywords)
        if list(map(id, self._inside_constants())) != list(map(id, before)):
            raise InputError("the function changes a default value from one call to the next")
        if _has_stray_comma(result):
            raise InputError("a returned value is a tuple of one element; is there a stray comma?")
        self.returned_fields = list(_fields_in(result))
        self._require_a_result_of_its_own(result)

        if isinstance(result, dict):
            seen = {f"return.{key}": value for key, value in result.items()}
            if len(seen) < len(result):
                raise InputError("two keys of the returned dictionary have the same name")
        else:
            seen = {f"return.{k}": value for k, value in enumerate(_values_in(result))}
        entries: dict[str, Any] = {}
        for name, value in arguments.items():
            if name not in self._constants:
                entries.update(self._entries(name, value))
        if set(entries) != {name for name in self.names if "[" in name}:
            raise InputError("the function changes the length of a list that it is given")
        return seen | entries
