r"""
The steps of an obligation as source text, for certificates in GP and counterexamples in Sage.

Every name in the text is made here from letters, digits and underscores, so nothing that a user
wrote can become code.

EXAMPLES:

A step that is used twice gets a line of its own, and the others are folded in::

    sage: from sage_sidh.program.trace import trace
    sage: from sage_sidh.verify.prover.script import Script
    sage: def formula(x, z):
    ....:     s = x + z
    ....:     return s * (x - (s - z))
    sage: program = trace(formula)
    sage: script = Script(program, program.needed(), names={})
    sage: list(script.lines.values()), script[program.outputs[0][1]]
    (['t1 = x + z'], 't1 * (x - (t1 - z))')
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sage_sidh.program.model import Program, Step
from sage_sidh.program.operations import OPERATIONS, Binds

_LONGEST_INLINED = 60


def identifier(text: str) -> str:
    """Return the letters and digits of ``text``, joined by underscores."""
    return "_".join(re.findall("[A-Za-z0-9]+", text.replace("'", "p"))) or "x"


def unused_name(wanted: str, taken: set[str]) -> str:
    """Return ``wanted``, numbered if it is among ``taken``, and add the answer to those."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    taken.add(name)
    return name


class _Text(NamedTuple):
    """An expression, and how tightly its outermost operator binds."""

    text: str
    binding: Binds

    def at_least(self, binding: Binds) -> str:
        """Return the text, in brackets if it binds less tightly than its place needs."""
        return self.text if self.binding >= binding else f"({self.text})"


class Script:
    """
    Writes the steps at ``indices`` as assignments.

    INPUT:

    - ``names`` -- what to call some of the steps; each of these gets a line
    - ``kept`` -- more steps that get a line, even if nothing uses them
    - ``inverse`` -- a function to invert field elements with, in place of ``/``
    """

    def __init__(
        self,
        program: Program,
        indices: Sequence[int],
        names: Mapping[int, str],
        kept: Iterable[int] = (),
        inverse: str | None = None,
    ) -> None:
        """
        Write the steps ``indices`` in order. A step that is named, ``kept``, used twice or long
        gets an assignment, and any other is written where it is used. No name is assigned twice, so
        either way each step has the value that it has in the program.
        """
        self._program = program
        self._inverse = inverse
        self._texts: dict[int, _Text] = {}
        #: The assignment of each step that has one.
        self.lines: dict[int, str] = {}

        uses = Counter(arg for index in indices for arg in program.steps[index].args)
        kept = set(kept)
        taken = {step.value for step in program.steps if step.op == "input"}
        for index in indices:
            step = program.steps[index]
            written = self._expression(step)
            deserves_line = index in kept or uses[index] > 1 or len(written.text) > _LONGEST_INLINED
            if step.op != "input" and (index in names or (deserves_line and step.op != "const")):
                name = unused_name(names.get(index, f"t{len(self.lines) + 1}"), taken)
                self.lines[index] = f"{name} = {written.text}"
                written = _Text(name, Binds.ATOM)
            self._texts[index] = written

    def __getitem__(self, index: int) -> str:
        """Return an expression for a step, which is valid after the lines up to it."""
        return self._texts[index].text

    def _expression(self, step: Step) -> _Text:
        """Return a step in terms of the earlier ones."""
        if step.op == "input":
            return _Text(step.value, Binds.ATOM)
        if step.op == "const":
            return _Text(str(step.value), Binds.ATOM if step.value >= 0 else Binds.SUM)
        operands = [self._texts[index] for index in step.args]
        if step.op == "div" and self._inverse and self._program.steps[step.args[1]].kind != "Z":
            top, bottom = operands
            return _Text(
                f"{top.at_least(Binds.PRODUCT)} * {self._inverse}({bottom.text})", Binds.PRODUCT
            )
        operation = OPERATIONS[step.op]
        texts = (
            operand.at_least(least) for operand, least in zip(operands, operation.operands_bind)
        )
        return _Text(operation.notation.format(*texts), operation.binds)
