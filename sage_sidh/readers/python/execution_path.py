r"""
The way that one call takes through a user's Python code.

A formula that is straight-line runs the same instructions whatever it is given. Two calls that
take different ways show that it is not, even if their results happen to agree: it has looked at the
type of an argument, caught an exception, or remembered an earlier call.

EXAMPLES::

    sage: from sage_sidh.readers.python.execution_path import ExecutionPath
    sage: def path(x):
    ....:     with ExecutionPath() as taken:
    ....:         (lambda: isinstance(x, str) and x == "")()
    ....:     return taken
    sage: path(1).departure(path(2)) is None, path(1).departure(path("one")) is None
    (True, False)
"""

import dis
import gc
import sys
import sysconfig
from functools import cache
from itertools import pairwise, zip_longest
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

import sage

from sage_sidh._support.errors import InputError

MAX_INSTRUCTIONS = 5_000_000

#: What Sage raises for a value that a ring does not hold. Another value may raise nothing.
_FAILED_CONVERSIONS = (TypeError, ValueError, ArithmeticError, NotImplementedError)


@cache
def _is_library(filename: str) -> bool:
    """
    Return whether code belongs to Python, Sage or this package, which treat placeholders and
    elements differently, and rightly so. A module's name would not tell: a user's may be ``code``.
    """
    if filename.startswith("<frozen "):
        return True
    path, standard = Path(filename), Path(sysconfig.get_path("stdlib"))
    this_package = Path(__file__).parents[2]
    homes = [this_package, *map(Path, sage.__path__)]
    if any(map(path.is_relative_to, homes)):
        return True
    return path.is_relative_to(standard) and not {"site-packages", "dist-packages"} & {*path.parts}


class _Instruction(NamedTuple):
    code: CodeType
    offset: int


class ExecutionPath:
    """Within ``with``, records each bytecode instruction that users' code runs."""

    def __init__(self) -> None:
        self._instructions: list[_Instruction] = []
        self._lines: list[int] = []
        #: The first line at which an error has reached users' code.
        self.failed_line: int | None = None
        #: How many imports are under way. A module runs only once, and is no part of the formula.
        self._imports = 0

    def __enter__(self) -> "ExecutionPath":
        self._outer_tracer, self._was_collecting = sys.gettrace(), gc.isenabled()
        gc.disable()  # A collection would run other people's finalisers in the middle of the call.
        # Python 3.12 reports instructions only if some frame has asked for them beforehand.
        sys._getframe().f_trace_opcodes = True
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._outer_tracer)
        if self._was_collecting:
            gc.enable()

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_name == "_find_and_load":
            self._imports += 1
            return self._in_import
        builds_a_tuple = str(frame.f_globals.get("__name__")).startswith("namedtuple_")
        if self._imports or builds_a_tuple or _is_library(frame.f_code.co_filename):
            return None
        frame.f_trace = self._in_users_code
        frame.f_trace_opcodes = True
        return self._in_users_code

    def _in_import(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "return":
            self._imports -= 1
        return self._in_import

    def _in_users_code(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception" and issubclass(argument[0], _FAILED_CONVERSIONS):
            self.failed_line = self.failed_line or frame.f_lineno
        if event == "opcode":
            self._instructions.append(_Instruction(frame.f_code, frame.f_lasti))
            self._lines.append(frame.f_lineno)
            if len(self._instructions) > MAX_INSTRUCTIONS:
                raise InputError(f"the function runs past the limit of {MAX_INSTRUCTIONS} steps")
        return self._in_users_code

    def identity_test(self) -> int | None:
        """Return a line that asks whether two objects are one, unless one is ``None`` or a flag."""
        for code in dict.fromkeys(instruction.code for instruction in self._instructions):
            for before, step in pairwise(dis.get_instructions(code)):
                asks_for_id = step.opcode in dis.hasname and step.argval in ("id", "is_", "is_not")
                if asks_for_id or (step.opname == "IS_OP" and before.opname != "LOAD_CONST"):
                    return step.positions.lineno if step.positions else code.co_firstlineno
        return None

    def membership_test(self) -> int | None:
        """
        Return a line on which ``in`` has been run, unless on a literal. A ring of Sage's says
        whether it holds a placeholder without asking that.
        """
        names = [dis.opname[code.co_code[offset]] for code, offset in self._instructions]
        for (before, name), line in zip(pairwise(names), self._lines[1:]):
            if name == "CONTAINS_OP" and before != "LOAD_CONST":
                return line
        return None

    def departure(self, other: "ExecutionPath") -> int | None:
        """Return the line after which ``other`` goes another way, or ``None`` if it never does."""
        pairs = zip_longest(self._instructions, other._instructions)
        for position, (ours, theirs) in enumerate(pairs):
            if ours != theirs:
                return (self._lines or other._lines)[max(0, position - 1)]
        return None
