r"""
Straight-line programs over `\mathbb{F}_p` and `\mathbb{F}_{p^2}`.

A program is a list of steps, each of which names earlier steps by position. There are no
registers, so nothing can be overwritten: readers resolve memory before they get here. The same
program can run in any ring, which is how one formula is tried on numbers and proved on variables.

EXAMPLES::

    sage: from sage_sidh.program.model import Algebra, evaluate
    sage: from sage_sidh.program.trace import trace
    sage: program = trace(lambda x, z: (x + z) * (x - z))
    sage: [(step.op, step.args) for step in program.steps]
    [('input', ()), ('input', ()), ('add', (0, 1)), ('sub', (0, 1)), ('mul', (2, 3))]
    sage: R = QQ["x, z"]
    sage: evaluate(program, R.gens(), Algebra(R))
    [x^2 - z^2]
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sage_sidh.program.operations import OPERATIONS
from sage_sidh.program.operations import Kind as Kind

MAX_STEPS = 20_000


class Step(NamedTuple):
    """One operation: ``input``, ``const``, or a key of ``OPERATIONS``."""

    op: str
    args: tuple[int, ...]
    kind: Kind
    #: The name of an input, or the integer of a constant.
    value: Any = None
    #: Where a reader found the operation, such as ``line 12``.
    origin: str = ""


@dataclass(frozen=True)
class Program:
    """Steps, and the positions of the named outputs among them."""

    steps: tuple[Step, ...]
    outputs: tuple[tuple[str, int], ...]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in order."""
        return tuple(step.value for step in self.steps if step.op == "input")

    def needed(self, roots: Sequence[int] | None = None) -> list[int]:
        """Return, in order, the steps on which ``roots`` (by default the outputs) depend."""
        live = {index for _, index in self.outputs} if roots is None else set(roots)
        for index in range(max(live, default=-1), -1, -1):
            if index in live:
                live.update(self.steps[index].args)
        return sorted(live)


class Algebra(NamedTuple):
    """What a ring must supply, beyond Python's operators, for a program to run in it."""

    constant: Callable[[int], Any]
    i: Any = None
    conjugate: Any = None

    def times_i(self, z: Any) -> Any:
        """Return `iz`."""
        return self.i * z

    def parts(self, z: Any) -> tuple[Any, Any]:
        """Return the real and imaginary parts of `z`, from its conjugate."""
        conjugate, two = self.conjugate(z), self.constant(2)
        return (z + conjugate) / two, self.i * (conjugate - z) / two

    def join(self, real: Any, imaginary: Any) -> Any:
        """Return the element with these parts."""
        return real + self.i * imaginary


def apply(step: Step, values: Mapping[int, Any] | Sequence[Any], algebra: Algebra) -> Any:
    """Return the value of ``step``, given the ``values`` of earlier steps by position."""
    if step.op == "const":
        return algebra.constant(step.value)
    return OPERATIONS[step.op].run(algebra, *map(values.__getitem__, step.args))


def evaluate(program: Program, inputs: Sequence[Any], algebra: Algebra) -> list[Any]:
    r"""
    Return the outputs of ``program`` on ``inputs``.

    EXAMPLES::

        sage: from sage_sidh.program.model import Algebra, evaluate
        sage: from sage_sidh.program.trace import trace
        sage: evaluate(trace(lambda x, y: (x + y) / 3), [1, 1], Algebra(QQ))
        [2/3]
    """
    given = iter(inputs)
    values: list[Any] = []
    for step in program.steps:
        values.append(next(given) if step.op == "input" else apply(step, values, algebra))
    return [values[index] for _, index in program.outputs]
