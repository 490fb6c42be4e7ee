r"""
The arguments of an emitted function.

A formula takes and returns bare coordinates. ``signatures.toml`` groups them into points, lines
and arrays, and names them. Each coordinate then has a *slot* in one argument.

EXAMPLES::

    sage: from sage_sidh.emitter.signatures import parse_signature
    sage: signature = parse_signature("P: point, coeff[2] -> R: point")
    sage: [slot.path("->") for slot in signature.input_slots]
    ['P->X', 'P->Z', 'coeff[0]', 'coeff[1]']
"""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

from sage_sidh.program.model import Program


class StructShape(NamedTuple):
    """A struct of field elements."""

    name: str
    members: tuple[str, ...]
    meaning: str


class Argument(NamedTuple):
    """One element or one struct, or an array of ``length`` of them."""

    name: str
    shape: StructShape | None = None
    length: int | None = None

    @property
    def slots(self) -> list["Slot"]:
        """The places of its elements, in order."""
        entries = [None] if self.length is None else range(self.length)
        members = self.shape.members if self.shape else [None]
        return [Slot(self, entry, member) for entry in entries for member in members]


class Slot(NamedTuple):
    """The place of one element in an argument."""

    argument: Argument
    entry: int | None
    member: str | None

    @property
    def is_whole_argument(self) -> bool:
        """Whether the argument is this element alone."""
        return self.entry is None and self.member is None

    def path(self, arrow: str) -> str:
        """Return the slot as code names it, where ``arrow`` leads from a pointer to a member."""
        text = self.argument.name
        if self.entry is not None:
            text, arrow = f"{text}[{self.entry}]", "."
        return f"{text}{arrow}{self.member}" if self.member else text


class FormulaSignature(NamedTuple):
    """What a function takes and gives."""

    inputs: tuple[Argument, ...]
    outputs: tuple[Argument, ...]
    #: The signature as it was written.
    text: str

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The outputs, then the inputs."""
        return self.outputs + self.inputs

    @property
    def input_slots(self) -> list[Slot]:
        """The place of each input of the formula."""
        return [slot for argument in self.inputs for slot in argument.slots]

    @property
    def output_slots(self) -> list[Slot]:
        """The place of each result of the formula."""
        return [slot for argument in self.outputs for slot in argument.slots]


_TABLE = tomllib.loads((files(__package__) / "signatures.toml").read_text())
SHAPES = {
    name: StructShape(name, tuple(shape["members"]), shape["meaning"])
    for name, shape in _TABLE["shapes"].items()
}
#: The heading of each module of the formulas.
SECTIONS: dict[str, str] = _TABLE["sections"]


def _arguments(text: str) -> tuple[Argument, ...]:
    found = re.findall(r"(\w+)(?:\[(\d+)\])?(?:: (\w+))?", text)
    return tuple(
        Argument(name, SHAPES[shape] if shape else None, int(length) if length else None)
        for name, length, shape in found
    )


def parse_signature(text: str) -> FormulaSignature:
    """Read a signature such as ``P: point, a24 -> R: point``."""
    inputs, outputs = text.split("->")
    return FormulaSignature(_arguments(inputs), _arguments(outputs), text)


def function_name(formula: str, options: Mapping[str, int]) -> str:
    """Return the emitted name of a formula, at the sizes in ``options``."""
    for name, instance in _TABLE["instances"].items():
        if instance == {"formula": formula, **options}:
            return name
    return "_".join([formula, *map(str, options.values())])


def signature_of(name: str, program: Program) -> FormulaSignature:
    """Return the listed signature of a function, or else one with an argument for each value."""
    results = ", ".join(f"result{k}" for k in range(len(program.outputs)))
    plain = f"{', '.join(program.inputs)} -> {results}"
    return parse_signature(_TABLE["functions"].get(name, plain))
