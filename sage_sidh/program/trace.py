"""From a Python function to a program, by running it once on placeholders."""

import inspect
from collections.abc import Callable
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.formulas.field import Fp
from sage_sidh.program.model import Kind, Program
from sage_sidh.program.recorder import Recorder


def trace(
    function: Callable[..., Any], *, real: bool = False, locate: bool = False, **static: Any
) -> Program:
    r"""
    Return the program that ``function`` performs.

    INPUT:

    - ``function`` -- takes field elements, and returns one, or nested tuples or a dictionary of
      them. An argument annotated ``Fp`` lies in the prime field.
    - ``real`` -- whether all arguments lie in the prime field
    - ``locate`` -- whether to note the line of each operation
    - ``static`` -- values for arguments that are no field elements. For ``*name`` give the number
      of arguments, which are called ``name1``, ``name2``, ...

    EXAMPLES::

        sage: from sage_sidh.program.trace import trace
        sage: from sage_sidh.formulas.odd import odd_point
        sage: trace(odd_point, kernel=2).inputs
        ('X', 'Z', 'kernel1', 'kernel2')

    A formula may not look at its values::

        sage: trace(lambda x: x if x == 0 else 1 / x)
        Traceback (most recent call last):
        ...
        InputError: the formula branches on a field element, so it is not straight-line
    """
    recorder = Recorder(locate=locate)
    positional: list[Any] = []
    keywords = {}
    for name, parameter in inspect.signature(function).parameters.items():
        kind: Kind = "Fp" if real or parameter.annotation in (Fp, "Fp") else "Fp2"
        if parameter.kind is parameter.VAR_POSITIONAL:
            positional += [recorder.input(f"{name}{k + 1}", kind) for k in range(static[name])]
            continue
        value = static[name] if name in static else recorder.input(name, kind)
        if parameter.kind is parameter.KEYWORD_ONLY:
            keywords[name] = value
        else:
            positional.append(value)
    result = function(*positional, **keywords)
    if result is None:
        raise InputError("the function returns nothing")
    if not isinstance(result, dict):
        result = {f"return.{k}": value for k, value in enumerate(flatten(result))}
    return recorder.finish(result)


def flatten(result: Any) -> list[Any]:
    """Return the values in nested tuples or lists, from left to right."""
    if isinstance(result, tuple | list):
        return [value for part in result for value in flatten(part)]
    return [result]
