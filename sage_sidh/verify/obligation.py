r"""
What must be shown: a formula placed inside its specification, with each output beside the value
that it should have.

EXAMPLES::

    sage: from sage_sidh.program.text import read_text_program
    sage: from sage_sidh.verify.obligation import Obligation, bindings
    sage: from sage_sidh.verify.specs import specification
    sage: listing = read_text_program("X2 = (X^2 - Z^2)^2; Z2 = 4*X*Z*(X^2 + a*X*Z + Z^2)")
    sage: inputs, outputs = bindings("X=X, Z=Z, a=a"), bindings("X2=X, Z2=Z")
    sage: Obligation.of(listing, specification("xdbl"), inputs, outputs).cost()
    4M+5S+5a
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sage_sidh.errors import InputError, quote
from sage_sidh.program.cost import Cost, count
from sage_sidh.program.expression import Expression, parse
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.model import COMPLEX, CONJUGATING, Program
from sage_sidh.program.recorder import Recorder, Wire
from sage_sidh.verify.setting import Setting, evaluate

Bindings = Mapping[Register, Expression]


def bindings(text: str) -> dict[Register, Expression]:
    """Read ``NAME=EXPR`` items, where each name is a register as it stands."""
    items = (item.split("=") for item in text.split(",") if item.strip())
    return {Register(name.strip()): parse(value) for name, value in items}


class Comparison(NamedTuple):
    """Steps that must equal other steps: exactly, or up to one common non-zero factor."""

    names: tuple[str, ...]
    got: tuple[int, ...]
    wanted: tuple[int, ...]
    projective: bool


def _degree(expression: Expression, group: Sequence[str]) -> int:
    """Return the degree of an expression that is homogeneous in the symbols of ``group``."""

    def same(a: tuple[int, Any], b: tuple[int, Any]) -> tuple[int, Any]:
        if a[0] != b[0]:
            raise InputError(f"{quote(expression.text)} is not homogeneous in {', '.join(group)}")
        return a[0], None

    operators: dict[str, Callable[..., Any]] = {
        "+": same,
        "-": same,
        "*": lambda a, b: (a[0] + b[0], None),
        "/": lambda a, b: (a[0] - b[0], None),
        "^": lambda a, b: (a[0] * (b[1] if isinstance(b[1], int) else 0), None),
        "~": lambda a: (a[0], -a[1] if isinstance(a[1], int) else None),
    }

    def leaf(term: int | str) -> tuple[int, Any]:
        return int(term in group), term

    return expression.fold(leaf, operators)[0]


def grouped(setting: Setting, outputs: Bindings) -> list[tuple[list[Register], bool]]:
    """Return the outputs that are compared together, and whether projectively."""
    together: dict[Any, list[Register]] = {}
    for register, expression in outputs.items():
        degrees = {group: _degree(expression, group) for group in setting.groups}
        scaled = [(group, degree) for group, degree in degrees.items() if degree]
        together.setdefault(tuple(scaled) or register, []).append(register)
    for key, registers in together.items():
        if not isinstance(key, Register) and len(registers) == 1:
            raise InputError(
                f"{registers[0]} is known only up to a factor, so alone it says nothing: "
                f"give the other outputs among {', '.join(key[0][0])} too, of the same degree"
            )
    return [(registers, not isinstance(key, Register)) for key, registers in together.items()]


def _label(register: Register, expression: Expression) -> str:
    """Return the name of an output. A returned value has none, so its meaning serves."""
    is_unnamed = register.name.startswith("return.") and expression.names
    return expression.text if is_unnamed and len(expression.text) <= 12 else str(register)


@dataclass(frozen=True)
class Obligation:
    """One program: the specification's steps, then the formula's, then the wanted values."""

    setting: Setting
    program: Program
    #: The step of each input of the formula.
    inputs: Mapping[Register, int]
    #: The positions of the formula's own steps.
    formula: range
    comparisons: tuple[Comparison, ...]

    @classmethod
    def of(
        cls, listing: Listing, setting: Setting, inputs: Bindings, outputs: Bindings
    ) -> "Obligation":
        """Run ``listing`` on the values of ``inputs``, and compare it with ``outputs``."""
        if not outputs:
            raise InputError("no output is named, so there is nothing to prove")
        recorder = Recorder(setting.recorder.steps)
        given = {name: evaluate(value, setting.given, recorder) for name, value in inputs.items()}
        start = len(recorder.steps)
        memory = listing.run(given, recorder.wire)
        try:
            got = {register: memory[register].index for register in outputs}
        except KeyError as missing:
            raise InputError(
                f"the output {Register(missing.args[0].name)} is never written, "
                "or is copied from something that is not an input"
            ) from None
        formula = range(start, len(recorder.steps))
        names = setting.given | setting.results
        wanted = {name: evaluate(value, names, recorder).index for name, value in outputs.items()}
        comparisons = tuple(
            Comparison(
                tuple(_label(register, outputs[register]) for register in registers),
                tuple(got[register] for register in registers),
                tuple(wanted[register] for register in registers),
                projective,
            )
            for registers, projective in grouped(setting, outputs)
        )
        steps = {register: wire.index for register, wire in given.items()}
        return cls(setting, Program(tuple(recorder.steps), ()), steps, formula, comparisons)

    @cached_property
    def steps(self) -> list[int]:
        """The positions of the steps that the proof depends on."""
        setting = self.setting
        wires: list[Wire] = [relation.wire for relation in setting.relations]
        wires += [wire for wire, _ in (*setting.nonzero, *setting.lemmas)]
        compared = (index for c in self.comparisons for index in (*c.got, *c.wanted))
        # A formula that divides by zero on the way has failed, even if it drops the quotient.
        divisions = (index for index in self.formula if self.program.steps[index].op == "div")
        return self.program.needed(
            [*self.inputs.values(), *compared, *divisions, *(wire.index for wire in wires)]
        )

    def uses(self, operations: frozenset[str]) -> bool:
        """Return whether the proof depends on one of ``operations``."""
        return any(self.program.steps[index].op in operations for index in self.steps)

    @cached_property
    def symbols(self) -> dict[str, int]:
        """The step of each symbol that the proof depends on."""
        steps = self.program.steps
        return {steps[index].value: index for index in self.steps if steps[index].op == "input"}

    @cached_property
    def is_complex(self) -> bool:
        """Whether `i` occurs."""
        return self.uses(COMPLEX)

    @cached_property
    def conjugated_symbols(self) -> list[str]:
        """The symbols that need a second, independent variable for their conjugate."""
        steps = self.program.steps
        inner = [steps[k].args[0] for k in self.steps if steps[k].op in CONJUGATING]
        reached = [steps[k] for k in self.program.needed(inner) if steps[k].op == "input"]
        return [step.value for step in reached if step.kind == "Fp2"]

    def cost(self) -> Cost:
        """Return the cost of the formula's steps, with every input an unknown."""
        steps = list(self.program.steps)
        for index in range(self.formula.start):
            kind = "Fp2" if steps[index].kind == "Z" else steps[index].kind
            steps[index] = steps[index]._replace(op="input", args=(), kind=kind)
        return count(Program(tuple(steps[: self.formula.stop]), ()))
