"""
Running a function whose scalar is unknown, even where it branches on a bit.

Both sides of such a branch are run from the same state, up to the place where they meet again. Each
variable then holds a table of what the two sides have left in it, as it would after a swap by a
mask. A loop that the scalar ends has no such place nearby, and is refused.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from sage_sidh.readers.llvm.instructions import IRInstruction
from sage_sidh.readers.llvm.interpreter import MAX_INSTRUCTIONS, Frame, Hooks, Machine
from sage_sidh.readers.llvm.intrinsics import Call, Handler, intrinsic
from sage_sidh.readers.llvm.memory import BlockMemory
from sage_sidh.readers.llvm.module import Function, LinkedProgram
from sage_sidh.readers.llvm.promotion import promoted
from sage_sidh.readers.llvm.secret_integers import (
    MAX_BITS,
    SECRET_STEPS,
    Bits,
    BitTable,
    as_argument,
    choose,
    choose_bytes,
    is_condition,
)
from sage_sidh.readers.llvm.steps import STEPS
from sage_sidh.readers.llvm.syntax import Operand
from sage_sidh.readers.llvm.values import UNSET, Block, Byte, Pointer, Refusal, Value

#: Memory is merged in pieces of this many bytes.
_WORD = 8

_Contents = dict[Block, list[Byte]]


class _UndoableMemory(BlockMemory):
    """Memory that remembers, for each branch under way, what a block held before it was written."""

    def __init__(self) -> None:
        super().__init__()
        self.originals: list[_Contents] = []

    def write(self, pointer: Value, content: list[Byte]) -> None:
        for original in self.originals:
            if isinstance(pointer, Pointer) and pointer.block not in original:
                original[pointer.block] = pointer.block.content[:]
        super().write(pointer, content)


def successors(block: Sequence[IRInstruction]) -> list[str]:
    """Return the labels at which the run may go on after a block."""
    last = block[-1]
    if last.op in ("br", "switch"):
        return list(last.detail.values())
    return [last.detail] if last.op == "jump" else []


@lru_cache(maxsize=64)
def _always_reached(function: Function) -> dict[str, set[str]]:
    """Return, for each label, those that every way from it to a ``ret`` passes."""
    following = {label: successors(function.block(label)) for label in function.labels}
    reached = {label: set(following) for label in following}
    while True:
        before = dict(reached)
        for label in reversed(following):
            if function.block(label)[-1].op == "ret":
                reached[label] = {label}
            elif following[label]:
                reached[label] = {label} | set.intersection(*(reached[k] for k in following[label]))
        if reached == before:
            return reached


def _branch(machine: "SecretMachine", frame: Frame, step: IRInstruction) -> str:
    condition = frame[step.operands[0]]
    machine.check_time()
    if not is_condition(condition):
        return STEPS["br"](machine, frame, step)
    sides, reached = (step.detail[1], step.detail[None]), _always_reached(frame.function)
    common = reached[sides[0]] & reached[sides[1]]
    # The nearest of them is the one that all the others follow.
    meeting = max(sorted(common), key=lambda label: len(reached[label] & common), default=None)
    if not meeting or any(frame.function.block(k)[0].op == "phi" for k in (meeting, *sides)):
        raise Refusal("the two sides of a branch on the scalar do not simply meet again")
    machine.run_both(frame, condition, sides, meeting)
    return meeting


def _switch(machine: Machine, frame: Frame, step: IRInstruction) -> str:
    value = frame[step.operands[0]]
    if isinstance(value, Bits) and not any(k in value.span for k in step.detail if k is not None):
        return step.detail[None]
    return STEPS["switch"](machine, frame, step)


def _leading_zeros(machine: Machine, call: Call) -> Value:
    """Count the leading zeros of a word, which are known if its top bit is assumed to be 1."""
    word = call.values[0]
    if isinstance(word, Bits) and word.span[0].bit_length() == word.span[-1].bit_length():
        call = call._replace(values=[word.span[0], *call.values[1:]])
    return intrinsic(call.symbol)(machine, call)  # type: ignore[misc]


class SecretMachine(Machine):
    """A machine on which a scalar may be unknown."""

    memory: _UndoableMemory
    steps = {**STEPS, **SECRET_STEPS, "br": _branch, "switch": _switch}  # type: ignore[dict-item]  # noqa: RUF012

    def __init__(
        self, program: LinkedProgram, hooks: Hooks | None = None, limit: int = MAX_INSTRUCTIONS
    ) -> None:
        super().__init__(program, hooks, limit)
        self.memory = _UndoableMemory()
        #: Called at each branch, so that a loop which never ends can be stopped.
        self.check_time: Callable[[], None] = lambda: None

    def call(self, function: Function, values: Sequence[Value]) -> Value:
        """Run a function, with its plain variables in registers."""
        return super().call(promoted(function), list(map(as_argument, values)))

    def callee(self, code: Value) -> Handler | Function:
        """Return what a call of ``code`` runs."""
        found = super().callee(code)
        return _leading_zeros if code.symbol.startswith("llvm.ctlz.") else found

    def _run_side(
        self, frame: Frame, label: str, meeting: str
    ) -> tuple[dict[Operand, Value], _Contents]:
        """Run one side of a branch and undo it. Return the registers and blocks that it left."""
        # The address of a variable is not undone, since its scope may have begun again.
        entry = frame.function.block(frame.function.entry)
        variables = {step.result for step in entry if step.op == "alloca"}
        before = {name: value for name, value in frame.items() if name not in variables}
        self.memory.originals.append({})
        self.run_blocks(frame, label, until=meeting)
        after = {name: frame.pop(name) for name in frame.keys() - variables}
        frame.update(before)
        left = {}
        for block, original in self.memory.originals.pop().items():
            if block.is_live:
                left[block], block.content = block.content, original
        return after, left

    def run_both(
        self, frame: Frame, condition: BitTable, sides: Sequence[str], meeting: str
    ) -> None:
        """Run the true and the false side of a branch, and keep what ``condition`` chooses."""
        if len(self.memory.originals) >= MAX_BITS:
            raise Refusal(
                "the scalar decides how long a loop runs; if the loop skips leading zeros, "
                "assume that the top bit is 1, as in k255=1"
            )
        (true, true_blocks), (false, false_blocks) = (
            self._run_side(frame, label, meeting) for label in sides
        )
        for name in true.keys() & false.keys():
            is_same = true[name] is false[name] or true[name] == false[name]
            frame[name] = true[name] if is_same else choose(condition, true[name], false[name])
        # What only one side has set is a temporary, or a variable that had no value before.
        frame.update({k: UNSET for k in true.keys() ^ false.keys() if isinstance(k, str)})
        for block in {**true_blocks, **false_blocks}:
            if_true, if_false = (k.get(block, block.content) for k in (true_blocks, false_blocks))
            if block.is_live:
                spans = [slice(k, k + _WORD) for k in range(0, len(if_true), _WORD)]
                merged = (choose_bytes(condition, if_true[k], if_false[k]) for k in spans)
                block.content = [byte for word in merged for byte in word]
