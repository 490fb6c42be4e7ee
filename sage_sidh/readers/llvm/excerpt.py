"""
Some lines of a C function, as a function of their own.

A ladder's step is often no function, but the body of a loop. Its inputs and outputs are then local
variables. We make a function whose parameters are the variables that the user names, and whose code
is the compiler's own for those lines. It returns as soon as control leaves them, so it must be
able to reach all of them from the first. Every other variable starts without a value, so the lines
cannot depend on anything that is not named.
"""

import os
import re
from collections.abc import Collection, Iterator
from copy import copy

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.files import read_text
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.debug_info import VOID, DebugInfo, Signature, SourceType
from sage_sidh.readers.llvm.instructions import IRInstruction, parse_instruction
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.module import Function, Module
from sage_sidh.readers.llvm.secret_machine import successors
from sage_sidh.readers.llvm.syntax import Operand, Tokens
from sage_sidh.readers.llvm.values import Byte
from sage_sidh.readers.text import MAX_SOURCE_BYTES

_START = "%sage_sidh.start"
_FIRST = "%sage_sidh.first"
_GAP = r"(?:[^\S\n]|\\\n|/\*.*?\*/)*+"
_LINE_DIRECTIVE = re.compile(rf"(?m)^{_GAP}(?:#|%:){_GAP}(?:line\b|[0-9])")


def line_range(text: str) -> range:
    """
    Return the lines that a text such as ``120-137`` names.

    EXAMPLES::

        sage: from sage_sidh.readers.llvm.excerpt import line_range
        sage: list(line_range("7 - 9"))
        [7, 8, 9]
    """
    match = re.fullmatch(r"\s*([0-9]{1,7})\s*(?:[-–]\s*([0-9]{1,7})\s*)?", text)
    lines = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not lines:
        raise InputError(f"{quote(text)} is not a range of lines, such as 120-137")
    return lines


def _operands(step: IRInstruction) -> list[Operand]:
    """Return what an instruction uses, with the arguments of a call."""
    arguments = step.detail if step.op == "call" else ()
    return [*step.operands, *(argument.operand for argument in arguments)]


def _reference_to(kind: SourceType) -> SourceType:
    """Return the type of a parameter that reaches exactly one variable, as Rust would write it."""
    return SourceType("pointer", 8, f"&mut {kind.name}", pointee=lambda: kind)


class _Cutter:
    """Makes the function for some ``lines`` of another."""

    def __init__(self, function: Function, debug: DebugInfo, lines: range) -> None:
        self.function, self.debug, self.lines = function, debug, lines
        self.blocks = {label: function.block(label) for label in function.labels}
        self._file = next(debug.lines(function.debug))[0]
        self._nowhere = f"lines {lines[0]} to {lines[-1]} of {os.path.basename(self._file)}"

    def _is_inside(self, step: IRInstruction) -> bool | None:
        """Return whether an instruction is in the lines, or ``None`` if it has no line."""
        if step.op == "unreachable":  # All failed checks of an index share one, on any line.
            return None
        places = list(self.debug.lines(step.location))
        if places and places[-1][0] != self._file:
            raise InputError(
                f"{self.function.name} includes code from {os.path.basename(places[-1][0])}, "
                "which has no line in the function; paste it in"
            )
        return places[-1][1] in self.lines if places else None

    def _until_left(self, steps: list[IRInstruction]) -> list[IRInstruction]:
        """Return some instructions up to the first that is outside the lines."""
        for position, step in enumerate(steps):
            if step.op == "ret" and self._is_inside(step):
                raise InputError(f"{self._nowhere} hold the end of {self.function.name}")
            if step.op == "ret" or self._is_inside(step) is False:
                if all(any(map(self._is_inside, k)) for k in (steps[:position], steps[position:])):
                    raise InputError(f"{self._nowhere} begin or end inside a statement")
                return [*steps[:position], IRInstruction("ret")]
        return steps

    def _check_all_reached(self, start: str, first: list[IRInstruction]) -> None:
        """Refuse lines that hold code which is reached only by way of other lines."""
        reached, pending = {start}, [first]
        while pending:
            for label in set(successors(self._until_left(pending.pop()))) - reached:
                reached.add(label)
                pending.append(self.blocks[label])
        # A jump to one of these from elsewhere is the rest of a loop, or of a branch.
        inner = {
            label
            for label in reached - {start}
            if any(map(self._is_inside, self._until_left(self.blocks[label])))
        }
        for label, steps in self.blocks.items():
            run = first if label == start else steps
            kept = set(map(id, self._until_left(run))) if label in reached else set()
            missed = [step for step in steps if self._is_inside(step) and step.op != "jump"]
            missed = [step for step in missed if id(step) not in kept]
            if id(steps[-1]) not in kept:
                entered = [k for k in successors(steps) if k in inner]
                missed += [
                    step for k in entered for step in self.blocks[k] if self._is_inside(step)
                ]
            if missed:
                line = list(self.debug.lines(missed[0].location))[-1][1]
                raise InputError(
                    f"{self._nowhere} hold only a part of a loop or a branch, so line {line} "
                    "would not be run in full; give whole statements, with their closing braces"
                )

    def _check_unmoved(self, name: str, address: str) -> None:
        """Refuse lines that may change a pointer, since a name such as P->x then has two senses."""
        for steps in self.blocks.values():
            for step in filter(self._is_inside, steps):
                if step.op not in ("load", "declare") and address in _operands(step):
                    raise InputError(f"{self._nowhere} may change where {name} points")

    def _variables(self, names: Collection[str]) -> dict[str, IRInstruction]:
        """Return the declaration of each named variable, which the lines must use."""
        steps = [step for block in self.blocks.values() for step in block]
        used = {operand for step in filter(self._is_inside, steps) for operand in _operands(step)}
        declared: dict[str, list[IRInstruction]] = {}
        for step in steps:
            if step.op == "declare" and step.operands[0] in used:
                declared.setdefault(self.debug.node(step.detail).get("name", ""), []).append(step)
        for name in names:
            if name not in declared:
                raise InputError(f"{self._nowhere}: {unknown('variable', name, declared)}")
            if len(declared[name]) > 1:
                raise InputError(f"{self._nowhere} use two variables that are named {name}")
        return {name: declared[name][0] for name in names}

    def cut(self, names: Collection[str]) -> tuple[Function, list[tuple[str, SourceType]]]:
        """Return the function, and its parameters."""
        starts = (
            (label, steps[position:])
            for label, steps in self.blocks.items()
            for position, step in enumerate(steps)
            if self._is_inside(step)
        )
        start, first = next(starts, ("", []))
        if not first:
            raise InputError(f"{self._nowhere} hold no code of {self.function.name}")
        self._check_all_reached(start, first)
        entry, module = self.blocks[self.function.entry], self.function.module
        allocas = {step.result: step for step in entry if step.op == "alloca"}
        excerpt, parameters, stores = copy(self.function), [], []
        excerpt.parameters = []
        for name, declaration in self._variables(names).items():
            kind = self.debug.type(self.debug.node(declaration.detail).get("type"))
            address = str(declaration.operands[0])
            if kind.kind == "pointer":
                self._check_unmoved(name, address)
                parameter = f"ptr %sage_sidh.{name}"
                stores.append(f"  store {parameter}, ptr {address}, align 1")
            else:  # The caller's memory takes its place, so the caller sees what the lines leave.
                allocas.pop(address, None)
                parameter, kind = f"ptr {address}", _reference_to(kind)
            excerpt.parameters.append(Tokens(parameter, module.named_type).typed())
            parameters.append((name, kind))
        declarations = [
            step
            for steps in self.blocks.values()
            for step in steps
            if step.op == "declare" and step.operands[0] in allocas
        ]
        blocks = {label: self._until_left(steps) for label, steps in self.blocks.items()}
        blocks[_FIRST] = self._until_left(first)
        blocks[_START] = [
            *allocas.values(),
            *declarations,
            *(parse_instruction(text, module.named_type) for text in stores),
            IRInstruction("jump", detail=_FIRST),
        ]
        excerpt.entry, excerpt.returns = _START, Tokens("void", module.named_type).type()
        return excerpt.with_blocks(blocks), parameters


class Excerpt(Build):
    """A build of C in which a function is only some ``lines``, over the variables ``names``."""

    def __init__(self, build: Build, lines: range, names: Collection[str]) -> None:
        if _LINE_DIRECTIVE.search(read_text(build.file, MAX_SOURCE_BYTES)):
            raise InputError(f"{build.file.name} has a #line, so its lines have two numbers")
        self._build, self._lines, self._names = build, lines, names
        self.file, self.library, self.program = build.file, build.library, build.program
        self.has_real_limbs = build.has_real_limbs
        self._signature = Signature("", [], VOID)

    def function(self, name: str) -> Function:
        """Return the lines of a function."""
        whole = self._build.function(name)
        cutter = _Cutter(whole, self.debug_info(whole.module), self._lines)
        function, parameters = cutter.cut(self._names)
        self._signature = Signature(name, parameters, VOID)
        # Local variables never share memory, but what two pointers point to may.
        self.arguments_may_overlap = any(
            str(k.operand).startswith("%sage_sidh.") and k.type.kind == "pointer"
            for k in function.parameters
        )
        return function

    def signature(self, function: Function) -> Signature:
        """Return the variables of the lines that were last asked for."""
        return self._signature

    def spelled(self, signature: Signature) -> str:
        """Return which lines are read, and over which variables."""
        names = ", ".join(name for name, _ in signature.parameters)
        return f"only lines {self._lines[0]} to {self._lines[-1]} of {signature.name}, over {names}"

    def variants(self) -> Iterator[tuple[str, Build]]:
        """Yield the same lines in each build that must not matter."""
        for difference, build in self._build.variants():
            yield difference, Excerpt(build, self._lines, self._names)

    def assumptions(self) -> list[str]:
        """Return those of the whole build, and what the other lines must have seen to."""
        apart = "no pointer points into a local variable that the lines use"
        return ([apart] if self.arguments_may_overlap else []) + self._build.assumptions()

    # All else is as in the whole build.

    def library_name(self, symbol: str, module: Module) -> str | None:
        return self._build.library_name(symbol, module)

    def shown(self, path: str) -> str | None:
        return self._build.shown(path)

    def check_run(self, machine: Machine) -> None:
        self._build.check_run(machine)

    def own_constant(self, symbol: str) -> list[Byte] | None:
        return self._build.own_constant(symbol)

    def debug_info(self, module: Module) -> DebugInfo:
        return self._build.debug_info(module)
