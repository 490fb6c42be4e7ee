r"""
Straight-line programs over `\mathbb{F}_p` and `\mathbb{F}_{p^2}`.

A program is a list of steps, each of which names earlier steps by position. There are no
registers, so nothing can be overwritten: readers resolve memory before they get here.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

#: The field of a value. ``Z`` marks what is computed from integer constants alone.
Kind = Literal["Z", "Fp", "Fp2"]

MAX_STEPS = 20_000

#: How each operation is written, in Python's and in GP's syntax but for the power.
NOTATION = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "div": "{} / {}",
    "neg": "-{}",
    "sqr": "{}^2",
    "conj": "conjugate({})",
    "re": "re({})",
    "im": "im({})",
    "times_i": "times_i({})",
    "join": "join({}, {})",
}

#: The operations that involve `i`, and those among them that also involve conjugation.
CONJUGATING = frozenset({"conj", "re", "im"})
COMPLEX = CONJUGATING | {"times_i", "join"}


class Step(NamedTuple):
    """One operation: ``input``, ``const``, or a key of ``NOTATION``."""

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


def apply(step: Step, values: Any, algebra: Algebra) -> Any:
    """Return the value of ``step``, given the ``values`` of earlier steps by position."""
    op = step.op
    if op == "const":
        return algebra.constant(step.value)
    a, b = values[step.args[0]], values[step.args[-1]]
    if op in ("mul", "sqr"):
        return a * b
    if op == "add":
        return a + b
    if op == "sub":
        return a - b
    if op == "div":
        return a / b
    if op == "neg":
        return -a
    if op == "times_i":
        return algebra.i * a
    if op == "join":
        return a + algebra.i * b
    other = algebra.conjugate(a)
    if op == "conj":
        return other
    return (a + other if op == "re" else algebra.i * (other - a)) / algebra.constant(2)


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
