r"""
The names that a formula's Python gives to its values, for the temporaries of the emitted code.

EXAMPLES::

    sage: from sage_sidh.emitter.source_names import source_names
    sage: from sage_sidh.formulas.montgomery import xdbl
    sage: list(source_names(xdbl, {}).values())
    ['X', 'Z', 'A24plus', 'C24', 'plus', 'minus', 'cross', 'minus']
"""

import re
import sys
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

from sage_sidh.program.recorder import Wire
from sage_sidh.program.trace import trace

#: The numbered registers of a paper's program, which say nothing of what they hold.
_REGISTER = re.compile(r"[Rt]\d*|T[01]|_")


def source_names(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[int, str]:
    """
    Return the first variable that held each step, by watching the function being traced. Its own
    variables prevail over those of the functions that it calls.
    """
    own: dict[int, str] = {}
    of_callees: dict[int, str] = {}

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals.get("__package__") != function.__globals__["__package__"]:
            return None
        code = frame.f_code
        for name, value in frame.f_locals.items():
            if not isinstance(value, Wire) or _REGISTER.fullmatch(name):
                continue
            if code is function.__code__:
                own.setdefault(value.index, name)
            # A callee's parameter, or the variable of a comprehension, only passes a value on.
            elif code.co_name.isidentifier() and name not in code.co_varnames[: code.co_argcount]:
                of_callees.setdefault(value.index, name)
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        trace(function, **options)
    finally:
        sys.settrace(previous)
    return dict(sorted((of_callees | own).items()))
