"""Standing in for a library's primitives: a call of one is recorded, and its body is not run."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from sage_sidh.program.listing import Instruction, Register
from sage_sidh.readers.library import Primitive
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.c_types import TypeRules, const_bytes
from sage_sidh.readers.llvm.cells import Cells, ElementLayout, Pieces, Variable, digest
from sage_sidh.readers.llvm.debug_info import VOID, SourceType
from sage_sidh.readers.llvm.instructions import IRInstruction
from sage_sidh.readers.llvm.integers import signed
from sage_sidh.readers.llvm.interpreter import Hooks, Machine
from sage_sidh.readers.llvm.intrinsics import Call, Handler, overlap
from sage_sidh.readers.llvm.memory import decode, encode, stored_size
from sage_sidh.readers.llvm.module import Global, Module
from sage_sidh.readers.llvm.predicates import Test, Tests
from sage_sidh.readers.llvm.prelude import Length
from sage_sidh.readers.llvm.reach import reached_from
from sage_sidh.readers.llvm.syntax import Typed, round_up
from sage_sidh.readers.llvm.usage import PrimitiveCall, shared_memory
from sage_sidh.readers.llvm.values import (
    UNSET,
    Block,
    Byte,
    Pointer,
    Refusal,
    Unknown,
    Value,
    known,
)
from sage_sidh.readers.text import emit_expression


def in_registers(parameters: Sequence[Typed], size: int) -> list[int]:
    """Return the offsets of the next parameters, in a small object that they pass in pieces."""
    offsets: list[int] = []
    end, alignment = 0, 1
    for parameter in parameters:
        if round_up(end, alignment) >= size:
            break
        alignment = max(alignment, parameter.type.alignment)
        offsets.append(round_up(end, parameter.type.alignment))
        end = offsets[-1] + stored_size(parameter.type)
    return offsets


class _Passed(NamedTuple):
    """An integer argument, its width, and the type that a prototype gives it."""

    value: Value
    bits: int
    declared: SourceType


def _received(name: str, primitive: Primitive, parameter: str, passed: _Passed) -> int:
    """Return the integer that a primitive gets, unless the library file says nothing of that."""
    choice, stated = primitive.choice, primitive.integers[parameter]
    is_mask = choice is not None and parameter == choice.mask
    what = f"the mask of {name}" if is_mask else f"an argument of {name}"
    value, bits = known(passed.value, what), passed.bits
    is_signed = passed.declared.values.start < 0
    if not passed.declared.values:  # The real prototype will convert it, as the library file says.
        if 1 < bits < stated.bits and value >> (bits - 1):
            raise Refusal(f"{what} may or may not be negative; cast it to {stated.name}")
        bits, is_signed = stated.bits, stated.least < 0
        value = int(value != 0) if bits == 1 else value % (1 << bits)
    if choice and is_mask:
        if value not in (0, on := choice.on % (1 << bits)):
            raise Refusal(f"{what} is {value:#x}, but must be 0 or {on:#x}")
        return value
    value = signed(value, bits) if is_signed else value
    if not stated.least <= value <= stated.greatest:
        span = f"from {stated.least} to {stated.greatest}"
        raise Refusal(f"{value} may not fit in the integer that {name} takes; we allow {span}")
    return value


class PrimitiveRecorder(Hooks):
    """The hooks of a run whose field arithmetic goes into a listing."""

    def __init__(
        self, build: Build, layout: ElementLayout, answers: Mapping[str, bool] | None = None
    ) -> None:
        """``answers`` says, for the tests with some histories, whether they find a zero."""
        self.build, self.library, self.cells = build, build.library, Cells(layout)
        self.tests = Tests(self.cells.listing, self.library.true_value, answers or {})
        self.machine = Machine(build.program, self)
        #: The names in the library file that were used, with their symbols and modules.
        self.used: dict[str, list[tuple[str, Module]]] = {}
        self.calls: list[PrimitiveCall] = []
        #: For each assertion, a register that must be zero.
        self.assertions: list[Register] = []
        self._first_file = build.shown(os.path.abspath(build.file))
        self._name_of = cache(build.shown)
        self._reached_from = cache(partial(reached_from, build.program))
        self._types = TypeRules()
        self._constants: dict[str, Pieces] = {}
        self.cells.constant = self._inlined_constant

    def _inlined_constant(self, content: list[Byte], kind: str) -> Pieces | None:
        """Return the constant of the library that has these bytes."""
        is_plain = all(type(byte) is int for byte in content)
        found = self.build.inlined_constants.get(tuple(content)) if is_plain else None
        if not found or self.library.constants[found[0]][1] != kind:
            return None
        name, symbol = found
        if name not in self._constants:
            value, _ = self.library.constants[name]
            self.used.setdefault(name, []).append((symbol, self.build.program.modules[0]))
            self._constants[name] = self.cells.new(value, kind, value)
        return self._constants[name]

    def describe(self, lines: Iterator[tuple[str, int]]) -> str:
        """Return the innermost line that is the user's."""
        for path, line in lines:
            if file := self._name_of(path):
                return f"line {line}" if file == self._first_file else f"line {line} of {file}"
        return self.build.file.name

    def stand_in(self, symbol: str, module: Module) -> Handler | None:
        """Return what records a primitive or a predicate."""
        name = self.build.library_name(symbol, module) or ""
        primitive = self.library.functions.get(name)
        if primitive is None:
            return None
        self.used.setdefault(name, []).append((symbol, module))
        return partial(self._call, name, primitive, module)

    def _call(
        self, name: str, primitive: Primitive, module: Module, machine: Machine, call: Call
    ) -> Value:
        self._forget_variables(name, call.symbol, module)
        value = self.apply(name, primitive, module, machine, call)
        self._forget_variables(name, call.symbol, module)
        return value

    def _forget_variables(self, name: str, symbol: str, module: Module) -> None:
        """A primitive's body is not run, so it may have changed any variable that it can reach."""
        body = self.machine.variables and self.build.program.definition(symbol, module)
        for item in self._reached_from(body) if body else ():
            if block := self.machine.variables.get((item.module, item.name)):
                shared = Unknown(f"the global variable {item.name}, which {name} uses too")
                block.content[:] = [shared] * len(block.content)

    def contents(self, variable: Global) -> list[Byte] | None:
        """Return the element that a constant of the library is."""
        name = self.build.library_name(variable.name, variable.module) or ""
        if name not in self.library.constants:
            return self.build.own_constant(variable.name)
        value, kind = self.library.constants[name]
        if variable.type.size not in (0, self.cells.layout.size(kind)):
            raise Refusal(f"the constant {name} does not have the size of an {kind}")
        self.used.setdefault(name, []).append((variable.name, variable.module))
        return self.cells.content(self.cells.new(value, kind, value), kind)

    def declared(self, block: Block, node: str, module: Module) -> None:
        """Name a block's cells after its variable, if that is the user's."""
        debug = self.build.debug_info(module)
        if any(self._name_of(path) is None for path, _ in debug.lines(node)):
            return
        name, kind = debug.node(node).get("name", ""), debug.type(debug.node(node).get("type"))
        block.const_bytes = frozenset(const_bytes(kind))
        is_variable_length = not kind.size and kind.entry is not None
        block.variable = Variable(
            f"{name}#{block.serial}",
            kind.entry or kind if is_variable_length else kind,
            is_variable_length,
        )

    def copied(self, target: Pointer, source: Pointer, size: int) -> None:
        """Record the copy of each whole element, on the line that makes it."""
        self.cells.origin = self.machine.origin()
        for pointer, kind, cell in self.cells.within(target, size):
            distance = pointer.offset - target.offset
            if distance >= 0 and (pieces := self.cells.at(pointer, kind)):
                self.cells.assign(cell, pieces, self.cells.register(source.moved(distance), kind))

    def accessed(self, pointer: Pointer, size: int, step: IRInstruction, module: Module) -> None:
        """Refuse what C's rules on types leave undefined."""
        if step.op == "getelementptr":
            self._types.check_member(pointer, step)
        else:
            self._types.check_access(pointer, size, step, self.build.debug_info(module))

    def length(self, value: Value) -> int:
        """Return the length of a copy, which may be counted in the prelude's invented sizes."""
        return value.count if isinstance(value, Length) else super().length(value)

    def choose(self, condition: Value, stops: tuple[bool, bool]) -> int:
        """Take an assertion to hold, and make that a part of what is to be proved."""
        if isinstance(condition, Test) and any(stops) and not self.build.proves_assertions:
            self.assertions.append(Register(f"the assertion on {self.machine.origin()}"))
            return stops.index(False) if False in stops else 0
        if not isinstance(condition, Test) or not stops[condition.is_negated]:
            return super().choose(condition, stops)
        origin, listing = self.machine.origin(), self.cells.listing
        label = Register(f"the assertion on {origin}#{len(listing)}")
        listing.emit(Instruction("copy", label, (condition.guard.register,), origin))
        self.assertions.append(label)
        return int(not condition.is_negated)

    def _declared(self, primitive: Primitive, symbol: str, module: Module) -> dict[str, SourceType]:
        """Return the type of each parameter, as far as a module's prototype gives it."""
        description = module.descriptions.get(symbol, "")
        types = self.build.debug_info(module).declared_types(description)[1:]
        return dict(zip(primitive.parameters, types))

    def _operands(
        self, name: str, primitive: Primitive, call: Call, module: Module
    ) -> dict[str, Value]:
        """Return for each parameter an integer, a pointer, or the bytes of an element."""
        declared = self._declared(primitive, call.symbol, module) if primitive.integers else {}
        rest = [
            pair for pair in zip(call.arguments, call.values) if "sret" not in pair[0].attributes
        ]
        found: dict[str, Value] = {}
        for parameter in primitive.parameters:
            if not rest:
                break
            (kind, _, attributes), value = rest[0]
            count = 1
            if parameter in primitive.integers:
                passed = _Passed(value, kind.bits, declared.get(parameter, VOID))
                value = _received(name, primitive, parameter, passed)
            elif parameter in primitive.writes and (
                kind.kind != "pointer" or "byval" in attributes
            ):
                raise Refusal(f"{name} is not given the address that it writes to")
            elif kind.kind != "pointer":
                size = self.cells.layout.size(primitive.kind)
                count = len(in_registers([argument for argument, _ in rest], size))
                value = [byte for a, part in rest[:count] for byte in encode(a.type, part)]
            found[parameter], rest = value, rest[count:]
        if rest or len(found) < len(primitive.parameters):
            raise Refusal(f"{name} takes {len(primitive.parameters)} arguments")
        return found

    def _check_overlap(
        self, call: PrimitiveCall, primitive: Primitive, operands: dict[str, Value]
    ) -> None:
        """Refuse a result that overlaps an operand in a way that the primitive may not allow."""
        name, symbol, module = call.name, call.symbol, call.module
        target, size = operands.get(primitive.target or ""), self.cells.layout.size(primitive.kind)
        for parameter, other in operands.items():
            are_two = isinstance(other, Pointer) and parameter != primitive.target
            if not (are_two and isinstance(target, Pointer) and overlap(target, size, other, size)):
                continue
            if target.offset != other.offset:
                raise Refusal(f"two arguments of {name} overlap in part")
            # The definition may say restrict where the prototype does not.
            for home in (module, *self.build.program.modules):
                types = self._declared(primitive, symbol, home)
                if any(types.get(k or "", VOID).is_restrict for k in (parameter, primitive.target)):
                    raise Refusal(f"two arguments of {name} are the same, which restrict forbids")

    def read(self, operand: Value, kind: str) -> tuple[Pieces, Register | int]:
        """Return the element that an argument stands for, and its operand in the listing."""
        cells, cell, content = self.cells, None, operand
        if not isinstance(operand, list):
            content = self.machine.memory.read(operand, cells.layout.size(kind))
            cell = cells.register(operand, kind)
        pieces = cells.pieces(content, kind)
        if pieces is None:
            reasons = [byte.reason for byte in content if isinstance(byte, Unknown)]
            if shared := next((k for k in reasons if k.endswith("uses too")), None):
                cause = f"comes from {shared}"
            elif any("limbs" not in reason for reason in reasons):
                cause = "is read before it is written, and is not an input"
            else:
                cause = "is not an element that a primitive gave, or a whole copy of one"
            raise Refusal(f"{cell or 'an argument'} {cause}")
        if cell:
            cells.assign(cell, pieces)
        return pieces, cells.source(pieces, cell)

    def apply(
        self, name: str, primitive: Primitive, module: Module, machine: Machine, call: Call
    ) -> Value:
        """Record a call of a primitive, and return its value."""
        cells, kind = self.cells, primitive.kind
        origin = cells.origin = machine.origin()
        operands = self._operands(name, primitive, call, module)
        record = PrimitiveCall(
            name, call.symbol, module, origin, shared_memory(primitive, operands)
        )
        record.integers = {parameter: operands[parameter] for parameter in primitive.integers}
        self._check_overlap(record, primitive, operands)
        # Two primitives of one meaning may differ in their ranges, so the name counts.
        history: list[object] = [name]
        self.calls.append(record)

        def operand(parameter: str) -> Register | int:
            if parameter.endswith("'"):
                return cells.listing.compute("conj", (operand(parameter[:-1]),), origin)
            if parameter not in operands:
                return cells.listing.compute("times_i", (1,), origin)
            if parameter in primitive.integers:
                history.append(operands[parameter])
                return operands[parameter]
            pieces, source = self.read(operands[parameter], kind)
            history.append([piece.history for piece in pieces])
            record.operands[parameter] = pieces
            return source

        if primitive.choice:  # It computes on the limbs of what it does not choose, too.
            for parameter in (primitive.choice.mask, *primitive.operands):
                operand(parameter)
        results = []
        for part in primitive.parts():
            value = emit_expression(cells.listing, part.value_for(operands), origin, operand)
            if name in self.library.predicates:
                test = self._spelled(name, primitive, operands)
                return self.tests.answer(test, value, digest(history), origin, call.returns.bits)
            if primitive.is_root:
                value = self.tests.root(value, digest(history), origin, kind)
            results.append(cells.new(value, kind, history))
        record.result = [piece for pieces in results for piece in pieces]
        if primitive.target:
            targets = [operands[parameter] for parameter in primitive.writes]
        elif call.arguments and "sret" in call.arguments[0].attributes:
            targets = call.values[:1]
        else:
            return self._returned(name, cells.content(results[0], kind), call)
        for target, pieces in zip(targets, results, strict=True):
            machine.memory.write(target, cells.content(pieces, kind))
            if cell := cells.register(target, kind):
                cells.assign(cell, pieces)
        if primitive.returns_true and call.returns.bits:
            return self.tests.true(call.returns.bits)
        return Unknown(f"what {name} returns")

    def _spelled(self, name: str, primitive: Primitive, operands: Mapping[str, Value]) -> str:
        """Return a call with the names of its elements, if they all have names."""
        places = [operands[parameter] for parameter in primitive.operands]
        names = [isinstance(k, Pointer) and self.cells.register(k, primitive.kind) for k in places]
        return f"{name}({', '.join(map(str, names))})" if all(names) else name

    def _returned(self, name: str, content: list[Byte], call: Call) -> Value:
        """Return an element as the value of a call."""
        spare = stored_size(call.returns) - len(content)
        if not 0 <= spare < 8 or call.returns.kind == "pointer":
            raise Refusal(f"{name} does not return an element, as the library file says it does")
        return decode(call.returns, content + [UNSET] * spare)
