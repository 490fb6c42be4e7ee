"""Interpreting the real body of a primitive, on real limbs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256

from sage_sidh._support.errors import InputError
from sage_sidh.readers.library import Primitive
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.cells import ElementLayout
from sage_sidh.readers.llvm.interpreter import Hooks, Machine
from sage_sidh.readers.llvm.intrinsics import Handler, intrinsic, overlap
from sage_sidh.readers.llvm.memory import decode, encode, stored_size
from sage_sidh.readers.llvm.module import Function, Global, LinkedProgram, Module
from sage_sidh.readers.llvm.primitives import in_registers
from sage_sidh.readers.llvm.promotion import promoted
from sage_sidh.readers.llvm.reach import reached_from
from sage_sidh.readers.llvm.usage import Sharing
from sage_sidh.readers.llvm.values import UNSET, BeyondLimits, Byte, Pointer, Unknown, Value, known
from sage_sidh.readers.representation import StoredField

#: One test may take this many instructions. An inversion by the binary GCD takes about a million.
_MAX_INSTRUCTIONS = 5_000_000
#: An element that the meaning does not use. It differs from all that a body could write there.
_NO_OPERAND = Unknown("an element that is no operand")

#: The integers that an element is stored as: one for GF(p), and the two halves for GF(p²).
Stored = tuple[int, ...]


class Untestable(Exception):
    """A body that we cannot follow, through no fault of its own."""


@lru_cache(maxsize=32)
def _digest(module: Module) -> str:
    return sha256(module.text.encode()).hexdigest()


def fingerprint(program: LinkedProgram, function: Function) -> list[str]:
    """Return digests of all the modules that a function can reach, which decide what it does."""
    digests = {_digest(item.module) for item in reached_from(program, function)}
    # Static functions of one name in two modules may reach the same modules.
    return [function.name, _digest(function.module), *sorted(digests)]


class _FastMachine(Machine):
    """A machine that need not know where a variable lies, and so keeps it in a register."""

    def call(self, function: Function, values: Sequence[Value]) -> Value:
        return super().call(promoted(function), values)


class Bench(Hooks):
    """A machine on which elements have the limbs of ``field``."""

    def __init__(self, build: Build, layout: ElementLayout, field: StoredField) -> None:
        self.build, self.layout, self.field = build, layout, field
        self.machine = _FastMachine(build.program, self, _MAX_INSTRUCTIONS)
        #: Returns what is to be called in place of a primitive, if anything is.
        self.shortcut: Callable[[str, Module], Handler | None] = lambda symbol, module: None
        #: Whether some result had a limb past the radix.
        self.has_loose_limbs = False
        self._unknown_globals: list[str] = []

    def stand_in(self, symbol: str, module: Module) -> Handler | None:
        """Return the shortcut for a function, and give up at one that has no body."""
        if not intrinsic(symbol) and not self.build.program.definition(symbol, module):
            raise Untestable(f"{symbol} has no body in the build")
        return self.shortcut(symbol, module)

    def contents(self, variable: Global) -> list[Byte] | None:
        """Note a global variable whose value is not known."""
        found = self.build.program.definition(variable.name, variable.module)
        if not found or not ("constant" in found.keywords or found.module.is_only_read(found.name)):
            self._unknown_globals.append(variable.name)
        return None

    def describe(self, lines: Iterator[tuple[str, int]]) -> str:
        """Return the innermost line that is the user's."""
        shown = ((self.build.shown(path), line) for path, line in lines)
        return next((f"line {line} of {file}" for file, line in shown if file), "its body")

    def files(self) -> list[str]:
        """Return the files whose functions have been run."""
        starts = (self.machine.debug_info(k.module).lines(k.debug) for k in self.machine.entered)
        return [file for lines in starts for path, _ in lines if (file := self.build.shown(path))]

    def has_assertions(self) -> bool:
        """Return whether a function that has been run has one of C's assertions."""
        symbols = (symbol for function in self.machine.entered for symbol in function.symbols)
        return any(symbol.startswith("__assert") for symbol in symbols)

    def content(self, stored: Stored, kind: str) -> list[Byte]:
        """Return the bytes of an element."""
        content: list[Byte] = [UNSET] * self.layout.size(kind)
        for number, span in zip(stored, self.layout.spans(kind), strict=True):
            content[span] = self.field.encode(number)
        return content

    def stored(self, content: list[Byte], kind: str) -> Stored:
        """Return the integers that the bytes of an element make up."""
        if not all(isinstance(byte, int) for byte in content):
            self._excuse()
            raise InputError("it leaves limbs unset, or computes them from unset ones")
        parts = [bytes(content[span]) for span in self.layout.spans(kind)]
        stored = tuple(map(self.field.decode, parts))
        self.has_loose_limbs |= list(map(self.field.encode, stored)) != parts
        return stored

    def constant(self, symbol: str, module: Module, kind: str) -> Stored:
        """Return what a constant holds. In Rust, ``symbol`` is a function that points to it."""
        probe = module.function(symbol)
        pointer = self._run(probe, []) if probe else self.machine.address(symbol, module)
        self._excuse()
        return self.stored(self.machine.memory.read(pointer, self.layout.size(kind)), kind)

    def operands(
        self, primitive: Primitive, arguments: Mapping[str, Value]
    ) -> dict[str, Stored] | None:
        """Return the operands of a call that is under way, if they are passed in the plain way."""
        size, target = self.layout.size(primitive.kind), arguments[str(primitive.target)]
        if not all(isinstance(value, Pointer) for value in arguments.values()):
            return None
        if any(
            overlap(target, size, k, size) and k.offset != target.offset for k in arguments.values()
        ):
            return None
        read = self.machine.memory.read
        return {
            k: self.stored(read(arguments[k], size), primitive.kind) for k in primitive.operands
        }

    def _excuse(self) -> None:
        if self._unknown_globals:
            raise Untestable(f"the value of the variable {self._unknown_globals[0]} is not known")

    def _run(self, body: Function, values: Sequence[Value]) -> Value:
        try:
            return self.machine.run(body, values)
        except BeyondLimits as error:
            raise Untestable(str(error)) from None
        except InputError:
            self._excuse()
            raise

    def _check_truth(self, value: int, body: Function, may_be_false: bool) -> None:
        """Refuse a result that is neither the library's true value nor, if that is allowed, 0."""
        true = self.build.library.true_value
        is_true = value == true % (1 << body.returns.bits) if true else value != 0
        if not is_true and (value or not may_be_false):
            raise InputError(f"it returns {value:#x}, which is not the library's true value")

    def _passed_by_value(self, body: Function, primitive: Primitive) -> list[str]:
        """Return the parameters that are copies. Rust passes a large one by its address."""
        types = self.machine.debug_info(body.module).declared_types(body.debug)[1:]
        return [name for name, kind in zip(primitive.parameters, types) if kind.kind == "struct"]

    def call(
        self,
        body: Function,
        primitive: Primitive,
        operands: Mapping[str, Stored],
        integers: Mapping[str, int],
        sharing: Sharing,
    ) -> Stored | int:
        """
        Return the element that a primitive gives, or the integer that a predicate does. Operands
        that do not share the result's memory must stay as they are.
        """
        memory, size = self.machine.memory, self.layout.size(primitive.kind)
        result = memory.allocate(size)
        has_sret = bool(body.parameters) and "sret" in body.parameters[0].attributes
        values: list[Value] = [result] if has_sret else []
        kept: dict[str, tuple[Pointer, list[Byte]]] = {}
        for name in primitive.parameters:
            rest, place = body.parameters[len(values) :], dict(sharing).get(name, name)
            content: list[Byte] = [_NO_OPERAND] * size
            if name in operands:
                content = self.content(operands[name], primitive.kind)
            if not rest:
                break
            if name in integers:
                values.append(integers[name] % (1 << rest[0].type.bits))
            elif rest[0].type.kind != "pointer":
                for offset, part in zip(in_registers(rest, size), rest):
                    values.append(decode(part.type, content[offset:][: stored_size(part.type)]))
            elif place == primitive.target:
                if name in operands:
                    memory.write(result, content)
                values.append(result)
            elif place in kept:
                values.append(kept[place][0])
            else:
                values.append(memory.allocate(size))
                memory.write(values[-1], content)
                if name not in self._passed_by_value(body, primitive):
                    kept[name] = values[-1], content
        returned = self._run(body, values)
        for name, (pointer, content) in kept.items():
            if name not in primitive.writes and memory.read(pointer, size) != content:
                raise InputError(f"it changes its operand {name}")
        if primitive.returns_true:
            self._check_truth(known(returned, "its result"), body, may_be_false=False)
        if primitive.target or has_sret:
            return self.stored(memory.read(result, size), primitive.kind)
        if any(primitive is other for other in self.build.library.predicates.values()):
            self._check_truth(known(returned, "its result"), body, may_be_false=True)
            return returned
        return self.stored(encode(body.returns, returned)[:size], primitive.kind)
