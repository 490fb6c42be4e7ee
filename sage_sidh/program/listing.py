r"""
Register programs, as people write them: a register can be overwritten, and the two parts of an
element can be written separately. Running a listing on wires gives a straight-line program.

EXAMPLES::

    sage: from sage_sidh.program.listing import Instruction, Listing, Register
    sage: x = Register("x")
    sage: listing = Listing([Instruction("add", x, (x, 1r), "line 1"),
    ....:                    Instruction("mul", x, (x, x), "line 2")])
    sage: listing.run({"x": 4}, ZZ)[x]
    25
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.formulas import field
from sage_sidh.program.model import MAX_STEPS, Program
from sage_sidh.program.operations import OPERATIONS

PARTS = ("re", "im")


class Register(NamedTuple):
    """A variable, or its real (0) or imaginary (1) part. Temporaries start with %."""

    name: str
    part: int | None = None

    def __str__(self) -> str:
        # What follows a # only keeps apart the variables that share a name.
        shown = re.sub(r"#\d*", "", self.name).replace("[0].", "->")
        return shown if self.part is None else f"{shown}.{PARTS[self.part]}"


class Instruction(NamedTuple):
    """
    ``target = op(sources)``. The operation is one of a program's, ``copy`` or ``pow``, or
    ``move``: a copy that may carry a value which was never set, as copying a struct does.
    """

    op: str
    target: Register
    sources: tuple[Register | int, ...]
    origin: str


class Memory:
    """The values of registers, each held whole, as two parts, or both."""

    def __init__(self, inputs: Mapping[Register, Any]) -> None:
        self.cells = dict(inputs)

    def __getitem__(self, register: Register) -> Any:
        if register not in self.cells:
            name, part = register
            if part is None:
                self.cells[register] = field.join(*(self.cells[Register(name, k)] for k in (0, 1)))
            else:
                self._split(name)
        return self.cells[register]

    def _split(self, name: str) -> None:
        for k, value in enumerate(field.parts(self.cells[Register(name)])):
            self.cells.setdefault(Register(name, k), value)

    def __setitem__(self, register: Register, value: Any) -> None:
        name, part = register
        if part is None:
            for k in (0, 1):
                self.cells.pop(Register(name, k), None)
        elif Register(name) in self.cells:
            self._split(name)
            del self.cells[Register(name)]
        self.cells[register] = value

    def move(self, target: Register, source: Any) -> None:
        """Copy a whole register, with whichever of its parts are set."""
        for part in (None, 0, 1):
            value = self.cells.get(Register(source.name, part))
            self.cells.pop(Register(target.name, part), None)
            if value is not None:
                self.cells[Register(target.name, part)] = value


class Listing(list[Instruction]):
    """Instructions in the order in which they run."""

    def emit(self, instruction: Instruction) -> Register:
        """Append an instruction, and return its target."""
        if len(self) >= MAX_STEPS:
            raise InputError(f"the program is longer than the limit of {MAX_STEPS} operations")
        self.append(instruction)
        return instruction.target

    def compute(self, op: str, sources: tuple[Register | int, ...], origin: str) -> Register:
        """Append an instruction that writes a new temporary, and return that."""
        return self.emit(Instruction(op, Register(f"%{len(self)}"), sources, origin))

    def registers(self) -> list[Register]:
        """Return the named registers, in order of appearance."""
        used = (r for step in self for r in (*step.sources, step.target) if isinstance(r, Register))
        return [register for register in dict.fromkeys(used) if register.name[0] != "%"]

    def run(self, inputs: Mapping[Any, Any], constant: Callable[[int], Any]) -> Memory:
        """Return the memory after a run. Inputs are keyed by register, or by its name."""
        memory = Memory({Register(k) if isinstance(k, str) else k: v for k, v in inputs.items()})
        for op, target, sources, origin in self:
            if op == "move":
                memory.move(target, sources[0])
                continue
            operands = []
            for position, source in enumerate(sources):
                if isinstance(source, int):
                    is_exponent = op == "pow" and position == 1
                    operands.append(source if is_exponent else constant(source))
                    continue
                try:
                    operands.append(memory[source])
                except KeyError:
                    raise InputError(
                        f"{origin}: {source} is read before it is written, and is not an input"
                    ) from None
            try:
                memory[target] = OPERATIONS[op].run(field, *operands)
            except InputError as error:
                raise InputError(f"{origin}: {error}") from None
        return memory


def from_program(program: Program) -> Listing:
    """Return a traced program as a listing, with its inputs and outputs as registers."""
    listing = Listing()
    operands: list[Register | int] = []
    for step in program.steps:
        if step.args:
            target = Register(f"t{len(listing) + 1}#")
            sources = tuple(operands[index] for index in step.args)
            operands.append(listing.emit(Instruction(step.op, target, sources, step.origin)))
        else:
            operands.append(step.value if step.op == "const" else Register(step.value))
    # An output may have the name of an input that another output copies.
    held = [listing.compute("copy", (operands[index],), "return") for _, index in program.outputs]
    for (name, _), register in zip(program.outputs, held):
        listing.emit(Instruction("copy", Register(name), (register,), "return"))
    return listing
