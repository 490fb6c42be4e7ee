r"""
A formula as the few assignments that a person would write, from the very steps that were checked.

A traced function has one step for each operation, and no names. So the function is watched while it
is traced, to learn what it calls each value. A value gets a line if the function itself names it,
or if it is needed twice; every other value is written in the place where it is used. A text keeps
its own statements, so that it can be compared line by line with a paper.

EXAMPLES::

    sage: from sage_sidh.formulas.montgomery import xadd
    sage: from sage_sidh.verify.report.assignments import of_function
    sage: for line in of_function(xadd, outputs={"return.0": "X", "return.1": "Z"}).lines:
    ....:     print(line.latex())
    t_{0} \gets (X_{P} + Z_{P}) (X_{Q} - Z_{Q})
    t_{1} \gets (X_{P} - Z_{P}) (X_{Q} + Z_{Q})
    X \gets Z_{D} (t_{0} + t_{1})^{2}
    Z \gets X_{D} (t_{0} - t_{1})^{2}
"""

import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from types import FrameType
from typing import Any, NamedTuple

from sage_sidh.formulas import field
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.model import Program
from sage_sidh.program.recorder import Wire
from sage_sidh.program.trace import trace
from sage_sidh.verify.report.terms import Tree, leaf, name_latex, operation, to_latex
from sage_sidh.verify.specs.series import Series

#: A value with more symbols than this gets a line, if any function has a name for it.
_LARGEST_INLINED = 12
#: A value without a name, such as x^2, is written again each time if it is no larger than this.
_LARGEST_REPEATED = 2

#: The modules whose variables are not the formula's.
_PLUMBING = ("sage_sidh.program.", field.__name__, "functools")


class FormulaLine(NamedTuple):
    """One line of a formula."""

    name: str
    value: Tree

    def latex(self) -> str:
        """Return the line in LaTeX."""
        return rf"{name_latex(self.name)} \gets {to_latex(self.value)}"


class Assignments(NamedTuple):
    """Lines to be run in order, and the name that holds each output at the end."""

    lines: list[FormulaLine]
    outputs: dict[str, str]
    #: False if the function works on power series, whose single operations tell a reader nothing.
    is_readable: bool = True


def _term(op: str, args: list[Tree]) -> Tree:
    """Return an operation of a program or of a listing as a term."""
    if op in ("copy", "move"):
        return args[0]
    if op == "sqr":
        return operation("pow", args[0], leaf(2))
    if op == "times_i":
        return operation("mul", leaf("i"), args[0])
    if op == "join":
        return operation("add", args[0], _term("times_i", args[1:]))
    return operation(op, *args)


def of_listing(listing: Listing) -> list[FormulaLine]:
    """Return the statements of a text, as it was read."""
    temporaries: dict[Register | int, Tree] = {}

    def operand(source: Register | int) -> Tree:
        return temporaries.get(source) or leaf(source if isinstance(source, int) else str(source))

    lines = []
    for instruction in listing:
        value = _term(instruction.op, [operand(source) for source in instruction.sources])
        if instruction.target.name.startswith("%"):
            temporaries[instruction.target] = value
        else:
            lines.append(FormulaLine(str(instruction.target), value))
    return lines


class _Variable(NamedTuple):
    """What a step is called, and how many calls below the formula itself."""

    name: str
    depth: int


class _Watcher:
    """Looks at the variables of a function, and of those that it calls, as a debugger does."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._depth = -1
        #: The outermost variable that held each step.
        self.variables: dict[int, _Variable] = {}
        self.saw_series = False

    def trace(self, options: Mapping[str, Any]) -> Program:
        """Return the function's program."""
        debugger = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return trace(self._function, **options)
        finally:
            sys.settrace(debugger)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if self._depth < 0:
            is_watched = frame.f_code is inspect.unwrap(self._function).__code__
        else:
            # The variable of a comprehension names no one value.
            is_comprehension = frame.f_code.co_name.startswith("<")
            is_plumbing = str(frame.f_globals.get("__name__")).startswith(_PLUMBING)
            is_watched = not is_comprehension and not is_plumbing
        if not is_watched:
            return None
        self._depth += 1
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        for name, value in frame.f_locals.items():
            self.saw_series |= isinstance(value, Series)
            if isinstance(value, Wire) and not name.startswith("_"):
                known = self.variables.get(value.index)
                if known is None or self._depth < known.depth:
                    self.variables[value.index] = _Variable(name, self._depth)
        if event == "return":
            self._depth -= 1
        return self._on_line


def _powers(program: Program, variables: Mapping[int, _Variable]) -> dict[int, tuple[int, int]]:
    """Return the base and the exponent of each power, which tracing has made into products."""
    powers: dict[int, tuple[int, int]] = {}
    for index, step in enumerate(program.steps):
        if step.op not in ("sqr", "mul"):
            continue
        first = step.args[0]
        base, exponent = powers[first] if first in powers and first not in variables else (first, 1)
        if step.op == "sqr":
            powers[index] = base, 2 * exponent
        elif exponent > 1 and step.args[1] == base:
            powers[index] = base, exponent + 1
    return powers


class _Writer:
    """Writes the steps on which some outputs of a program depend."""

    def __init__(
        self, program: Program, variables: Mapping[int, _Variable], largest_repeated: int
    ) -> None:
        self._program = program
        self._largest_repeated = largest_repeated
        self._variables = variables
        self._powers = _powers(program, variables)
        self._numbers = count(1)

    def _operands(self, index: int) -> tuple[int, ...]:
        if index in self._powers:
            return self._powers[index][:1]
        return self._program.steps[index].args

    def _uses(self, outputs: Mapping[int, str]) -> Counter[int]:
        """Return how often each step is needed."""
        uses = Counter(list(outputs))
        for index in reversed(range(len(self._program.steps))):
            if uses[index]:
                uses.update(self._operands(index))
        return uses

    def _line_name(self, index: int, value: Tree, uses: int) -> str | None:
        """Return the name of a step that deserves a line."""
        variable = self._variables.get(index)
        if variable is None:
            is_shared = uses > 1 and value.size > self._largest_repeated
            return f"s{next(self._numbers)}" if is_shared else None
        if variable.depth == 0 or uses > 1 or value.size > _LARGEST_INLINED:
            return variable.name
        return None

    def lines(self, outputs: Mapping[int, str]) -> dict[int, FormulaLine]:
        """Return the line of each step that has one. Lines refer to one another as ``#STEP``."""
        uses = self._uses(outputs)
        terms: dict[int, Tree] = {}
        lines = {}
        for index in sorted(uses):
            step = self._program.steps[index]
            operands = [terms[operand] for operand in self._operands(index)]
            if not operands:
                value = leaf(step.value)
            elif index in self._powers:
                value = operation("pow", operands[0], leaf(self._powers[index][1]))
            else:
                value = _term(step.op, operands)
            name = outputs.get(index)
            if name is None and operands:
                name = self._line_name(index, value, uses[index])
            if name is not None:
                lines[index] = FormulaLine(name, value)
            terms[index] = leaf(f"#{index}") if name and operands else value
        return lines


def _renamed(term: Tree, names: Mapping[str, str]) -> Tree:
    if term.op == "name":
        return leaf(names.get(term.text, term.text))
    return term._replace(args=tuple(_renamed(argument, names) for argument in term.args))


def _distinct_names(
    lines: Mapping[int, FormulaLine], inputs: tuple[str, ...], outputs: Mapping[int, str]
) -> dict[str, str]:
    """Return each line's name, with primes wherever it would overwrite a value still needed."""
    last_use = {part.text: index for index, line in lines.items() for part in line.value.walk()}
    # An input is never overwritten, since the page says what it stands for.
    needed_until = dict.fromkeys((*inputs, "i"), sys.maxsize)
    names = {}
    for index, line in lines.items():
        name = line.name
        while needed_until.get(name, 0) > index:
            name += "'"
        names[f"#{index}"] = name
        needed_until[name] = sys.maxsize if index in outputs else last_use[f"#{index}"]
    return names


def of_function(
    function: Callable[..., Any],
    *,
    outputs: Mapping[str, str],
    options: Mapping[str, Any] | None = None,
    renamed: Mapping[str, str] | None = None,
    taken: Iterable[str] = (),
    to_be_counted: bool = False,
) -> Assignments:
    """
    Return the assignments by which ``function`` computes some of its outputs.

    INPUT:

    - ``outputs`` -- each output that is wanted, with a name for it in case the function has none
    - ``options`` -- the arguments that are no field elements, as for ``trace``
    - ``renamed`` -- better names for some inputs
    - ``taken`` -- names that mean something else beside the formula, and that no line may have
    - ``to_be_counted`` -- whether to write every operation exactly once, for any output, so that a
      reader can count them
    """
    watcher, renamed = _Watcher(function), renamed or {}
    program = watcher.trace(options or {})
    steps = dict(program.outputs)
    wanted: dict[int, str] = {}
    unchecked = {output: f"out{k}" for k, output in enumerate(steps, 1) if output not in outputs}
    for output, name in {**outputs, **(unchecked if to_be_counted else {})}.items():
        variable = watcher.variables.get(steps[output])
        wanted.setdefault(steps[output], variable.name if variable and not variable.depth else name)
    largest_repeated = 0 if to_be_counted else _LARGEST_REPEATED
    lines = _Writer(program, watcher.variables, largest_repeated).lines(wanted)
    inputs = tuple(renamed.get(name, name) for name in program.inputs)
    names = {**renamed, **_distinct_names(lines, (*inputs, *taken), wanted)}
    return Assignments(
        lines=[FormulaLine(names[f"#{k}"], _renamed(lines[k].value, names)) for k in lines],
        outputs={output: names[f"#{steps[output]}"] for output in outputs},
        is_readable=not watcher.saw_series,
    )
