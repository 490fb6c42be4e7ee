r"""
Running LLVM's IR, one instruction at a time. Nothing of the user's is run by the processor.

Integers and addresses are computed outright, so loops unroll and branches are decided. By itself
the machine knows nothing of fields, and computes on real limbs. :class:`Hooks` let something else
stand in for chosen functions, which is how a proof records field arithmetic instead.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.clang import Clang
    sage: from sage_sidh.readers.llvm.interpreter import Machine
    sage: from sage_sidh.readers.llvm.module import LinkedProgram
    sage: module = Clang().compile("int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }")
    sage: machine = Machine(LinkedProgram([module]))
    sage: machine.run(module.function("gcd"), [1071r, 462r]) == gcd(1071, 462)
    True
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm.debug_info import DebugInfo
from sage_sidh.readers.llvm.instructions import IRInstruction
from sage_sidh.readers.llvm.intrinsics import Call, Handler, intrinsic
from sage_sidh.readers.llvm.memory import BlockMemory, Promise, decode, encode, stored_size
from sage_sidh.readers.llvm.module import Function, Global, LinkedProgram, Module
from sage_sidh.readers.llvm.steps import STEPS, address_of
from sage_sidh.readers.llvm.syntax import Constant, Operand, Type
from sage_sidh.readers.llvm.values import (
    UNSET,
    BeyondLimits,
    Block,
    Byte,
    Interruption,
    Pointer,
    Refusal,
    Unknown,
    Value,
    known,
    unknown_of,
)

MAX_INSTRUCTIONS = 2_000_000
MAX_CALL_DEPTH = 100
#: Memory that is allocated or written counts towards the limit too, at this rate.
_BYTES_PER_INSTRUCTION = 16

#: What Python raises when the operands of an instruction do not fit it. No compiler writes such IR.
_MALFORMED = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class Code:
    """The address of a function, as a module names it."""

    symbol: str
    module: Module


class Frame(dict[Operand, Value]):
    """The registers of one call. Looking up a constant gives its value."""

    def __init__(self, machine: "Machine", function: Function) -> None:
        self.machine, self.function = machine, function
        self.blocks: list[Block] = []
        self.step = IRInstruction("nothing", location=function.debug)

    def __missing__(self, operand: Operand) -> Value:
        value = self[operand] = self.machine.constant(operand, self.function.module)
        return value


class Hooks:
    """The places where a run can be steered. As they are here, they change nothing."""

    def stand_in(self, symbol: str, module: Module) -> Handler | None:
        """Return what is to be called in place of a function."""
        return None

    def contents(self, variable: Global) -> list[Byte] | None:
        """Return what a global variable holds, if that is not to come from its definition."""
        return None

    def declared(self, block: Block, node: str, module: Module) -> None:
        """Learn that a block holds the variable which a metadata node describes."""

    def copied(self, target: Pointer, source: Pointer, size: int) -> None:
        """Learn that memory has been copied."""

    def accessed(self, pointer: Pointer, size: int, step: IRInstruction, module: Module) -> None:
        """Learn of a load or a store, or that a member of a C struct is taken."""

    def length(self, value: Value) -> int:
        """Return how many bytes are to be copied or filled."""
        return known(value, "a length")

    def choose(self, condition: Value, stops: tuple[bool, bool]) -> int:
        """Decide a condition that is no integer. ``stops[k]`` says if k ends the program."""
        return known(condition, "a branch")

    def describe(self, lines: Iterator[tuple[str, int]]) -> str:
        """Return where the run is, given the file and line of each call, the innermost first."""
        return next((f"line {line} of {file}" for file, line in lines), "the compiler's output")


class Machine:
    """The state of one run: its memory, and the calls that are under way."""

    #: What each instruction does. A subclass may know more kinds of value.
    steps = STEPS

    def __init__(
        self, program: LinkedProgram, hooks: Hooks | None = None, limit: int = MAX_INSTRUCTIONS
    ) -> None:
        self.program, self.hooks, self.limit = program, hooks or Hooks(), limit
        self.memory = BlockMemory()
        self.frames: list[Frame] = []
        self.instructions = 0
        #: The functions whose bodies were run, and the symbols of those that had a side effect.
        self.entered: dict[Function, None] = {}
        self.writers: set[str] = set()
        self._globals: dict[tuple[Module | None, str], Pointer] = {}
        #: The memory of each global variable that was reached, and that a program may change.
        self.variables: dict[tuple[Module, str], Block] = {}
        self._callees: dict[Code, Handler | Function] = {}
        self._debug: dict[Module, DebugInfo] = {}

    def run(self, function: Function, values: Sequence[Value]) -> Value:
        """Return the value of a function on the IR's arguments. An error names its line."""
        try:
            return self.call(function, values)
        except Interruption as error:
            error.args = (f"{self.origin()}: {error}",)
            raise
        except InputError as error:
            raise InputError(f"{self.origin()}: {error}") from None
        except _MALFORMED as error:
            raise InputError(f"{self.origin()}: cannot follow the compiler's output") from error
        finally:
            self.frames.clear()

    def debug_info(self, module: Module) -> DebugInfo:
        """Return a module's debug information, in which no type is a field element."""
        if module not in self._debug:
            self._debug[module] = DebugInfo(module, {})
        return self._debug[module]

    def origin(self) -> str:
        """Return the line that is being run, in words."""
        return self.hooks.describe(
            line
            for frame in reversed(self.frames)
            for line in self.debug_info(frame.function.module).lines(frame.step.location)
        )

    def call(self, function: Function, values: Sequence[Value]) -> Value:
        """Run a function's body, as a part of the run that is under way."""
        if len(self.frames) >= MAX_CALL_DEPTH:
            raise Refusal(f"calls are nested deeper than the limit of {MAX_CALL_DEPTH}")
        self.entered[function] = None
        frame, promised = Frame(self, function), []
        for (_, name, attributes), value in zip(function.parameters, values, strict=True):
            if copied := attributes.get("byval"):
                value, original = self.memory.allocate(copied.size), value
                frame.blocks.append(value.block)
                self.copy(value, original, copied.size)
            elif "noalias" in attributes and isinstance(value, Pointer):
                value.block.promises.append(promise := Promise())
                promised.append(value.block)
                value = value._replace(promises=(*value.promises, promise))
            frame[name] = value
        self.frames.append(frame)
        result = self.run_blocks(frame, function.entry)
        self.release_from(0)
        self.frames.pop()
        for block in promised:
            block.promises.pop()
        return result

    def run_blocks(self, frame: Frame, label: str, until: str | None = None) -> Value:
        """Run a function from a label on, and return its value, unless it stops at ``until``."""
        previous = ""
        while label != until:
            *steps, last = frame.function.block(label)
            self.instructions += len(steps) + 1
            if self.instructions + self.memory.traffic // _BYTES_PER_INSTRUCTION > self.limit:
                raise BeyondLimits(f"the program runs past the limit of {self.limit} instructions")
            if steps and steps[0].op == "phi":  # They all read before any of them writes.
                frame.update({s.result: frame[s.detail[previous]] for s in steps if s.op == "phi"})
            for step in steps:
                frame.step = step
                if step.op != "phi":
                    frame[step.result] = self.steps[step.op](self, frame, step)
            frame.step = last
            if last.op == "ret":
                return frame[last.operands[0]] if last.operands else None
            label, previous = self.steps[last.op](self, frame, last), label
        return None

    def copy(self, target: Pointer, source: Pointer, size: int) -> None:
        """Copy memory."""
        self.memory.write(target, self.memory.read(source, size))
        self.hooks.copied(target, source, size)

    def release_from(self, position: int) -> None:
        """End the local variables of the present call, from the one at ``position`` on."""
        blocks = self.frames[-1].blocks
        while len(blocks) > position:
            self.memory.release(blocks.pop())

    def begin_life(self, call: Call) -> None:
        """Start a variable's scope again, in a new block which no old pointer reaches."""
        frame, old = self.frames[-1], call.values[-1]
        if not old.block.is_live:
            new = self.memory.allocate(old.end)
            frame.blocks[frame.blocks.index(old.block)] = new.block
            frame.update({name: new for name, value in frame.items() if value is old})

    def constant(self, operand: Operand, module: Module) -> Value:
        """Return the value of a constant."""
        if isinstance(operand, int):
            return operand
        if not isinstance(operand, Constant):
            raise Refusal(f"the register {operand} has no value")
        if operand.kind == "global":
            return self.address(operand.content, module)
        if operand.kind == "getelementptr":
            base, *indices = (self.constant(item.operand, module) for item in operand.content)
            return address_of(base, operand.type, indices, [item.type for item in operand.content])
        return decode(operand.type, self.initial_bytes(operand.type, operand, module))

    def initial_bytes(self, kind: Type, operand: Operand, module: Module) -> list[Byte]:
        """Return the bytes of a constant."""
        if not isinstance(operand, Constant) or operand.kind in ("global", "getelementptr"):
            return encode(kind, self.constant(operand, module))
        if operand.kind == "string":
            return list(operand.content)
        scratch = self.memory.allocate(stored_size(kind), UNSET if operand.kind == "undef" else 0)
        for k, item in enumerate(operand.content or ()):
            offset = kind.offsets[k] if kind.offsets else k * item.type.size
            content = self.initial_bytes(item.type, item.operand, module)
            self.memory.write(scratch.moved(offset), content)
        content = scratch.block.content
        self.memory.release(scratch.block)
        return content

    def address(self, symbol: str, module: Module) -> Pointer | Code:
        """Return the address of a global variable or a function, as ``module`` names it."""
        declared = module.variable(symbol)
        if declared is None:
            return Code(symbol, module)
        key = (module if declared.keywords & {"internal", "private"} else None, symbol)
        if key in self._globals:
            return self._globals[key]
        content = self.hooks.contents(declared)
        found = self.program.definition(symbol, module) if content is None else None
        variable = found if isinstance(found, Global) else declared
        unknown = Unknown(f"the global variable {symbol}, whose value at the call is not known")
        size = variable.type.size if content is None else len(content)
        pointer = self._globals[key] = self.memory.allocate(size, unknown)
        pointer.block.serial = 0  # It is older than every call.
        pointer.block.is_constant = (
            content is not None
            or "constant" in variable.keywords
            or variable.module.is_only_read(symbol)
        )
        if not pointer.block.is_constant:
            self.variables[variable.module, variable.name] = pointer.block
        # An earlier call may have changed a variable, so only a constant has its initial value.
        if content is None and pointer.block.is_constant and variable.initialiser is not None:
            content = self.initial_bytes(variable.type, variable.initialiser, variable.module)
        pointer.block.content[: len(content or ())] = content or ()
        return pointer

    def called(self) -> set[str]:
        """Return the symbols of the functions that were called, those with a stand-in too."""
        return {code.symbol for code in self._callees}

    def callee(self, code: Value) -> Handler | Function:
        """Return what a call of ``code`` runs."""
        if not isinstance(code, Code):
            raise Refusal(f"a call depends on {unknown_of(code).reason}")
        if code not in self._callees:
            symbol, module = code.symbol, code.module
            found: Any = self.hooks.stand_in(symbol, module)
            if not found and not any(other.function(symbol) for other in self.program.modules):
                found = intrinsic(symbol)
            found = found or self.program.definition(symbol, module)
            if not found or isinstance(found, Global):
                name = module.comments.get(symbol) or symbol
                raise Refusal(
                    f"{name} is neither a primitive of the library nor defined in the sources"
                )
            self._callees[code] = found
        return self._callees[code]
