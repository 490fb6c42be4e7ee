"""What each instruction of the IR does to the machine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sage_sidh.readers.llvm.instructions import ARITHMETIC, CASTS, IRInstruction
from sage_sidh.readers.llvm.integers import arithmetic, cast, compare, signed
from sage_sidh.readers.llvm.intrinsics import Call
from sage_sidh.readers.llvm.memory import decode, encode, stored_size
from sage_sidh.readers.llvm.module import Function
from sage_sidh.readers.llvm.syntax import Type
from sage_sidh.readers.llvm.values import (
    UNSET,
    BeyondLimits,
    Pointer,
    Refusal,
    Unknown,
    Value,
    known,
    unknown_of,
)

if TYPE_CHECKING:
    from sage_sidh.readers.llvm.interpreter import Frame, Machine

_MAX_JUMPS = 100


def address_of(base: Value, kind: Type, indices: Sequence[Value], types: Sequence[Type]) -> Value:
    """Return the address that ``getelementptr`` computes. ``types`` begins with the base's."""
    first, *others = (signed(known(k, "an index"), t.bits) for k, t in zip(indices, types[1:]))
    distance, member = first * kind.size, None
    for index in others:
        if kind.kind == "array":
            # Nor may a pointer into one row of an array go on to the next.
            member = (distance, distance + kind.size) if kind.size else member
            kind = kind.parts[0]
            distance += index * kind.size
        else:
            distance += kind.offsets[index]
            # In C a pointer into one member of a struct may not go on to the next.
            if kind.name.startswith("%struct.") and kind.parts[index].size:
                member = distance, distance + kind.parts[index].size
            kind = kind.parts[index]
    if base == 0 and distance:
        return Unknown("arithmetic on a null pointer")
    if not isinstance(base, Pointer):
        return (base + distance) % 2**64 if isinstance(base, int) else base
    if not base.start <= base.offset + distance <= base.end:
        raise Refusal(f"a pointer leaves the bounds of {base.block}, or of one of its members")
    if member:
        start, end = base.offset + member[0], base.offset + member[1]
        base = base._replace(start=max(start, base.start), end=min(end, base.end))
    return base.moved(distance)


def _alloca(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    count = known(frame[step.operands[0]], "the length of an array") if step.operands else 1
    pointer = machine.memory.allocate(count * step.type.size)
    frame.blocks.append(pointer.block)
    return pointer


def _check_access(machine: Machine, frame: Frame, pointer: Pointer, size: int) -> None:
    if pointer.offset % frame.step.alignment:
        raise Refusal(f"an access to {pointer.block} is not aligned, which is undefined")
    machine.hooks.accessed(pointer, size, frame.step, frame.function.module)


def _load(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    pointer = frame[step.operands[0]]
    content = machine.memory.read(pointer, stored_size(step.type))
    _check_access(machine, frame, pointer, len(content))
    return decode(step.type, content)


def _store(machine: Machine, frame: Frame, step: IRInstruction) -> None:
    pointer, content = frame[step.operands[1]], encode(step.detail[0], frame[step.operands[0]])
    machine.memory.write(pointer, content)
    _check_access(machine, frame, pointer, len(content))


def _call(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    code, memory = frame[step.operands[0]], machine.memory
    callee, values = machine.callee(code), [frame[argument.operand] for argument in step.detail]
    # A call has a side effect if it writes to an older block, other than the one for its result.
    oldest_written, newest = memory.oldest_written, memory.serial
    memory.oldest_written = newest + 1
    results = {}
    for argument, value in zip(step.detail, values):
        if value is UNSET and "noundef" in argument.attributes:
            raise Refusal(f"an argument of {code.symbol} is read before it is written")
        if "sret" in argument.attributes:
            results[value.block], value.block.serial = value.block.serial, newest + 1
    if not isinstance(callee, Function):
        result = callee(machine, Call(code.symbol, step.detail, values, step.type))
    elif [step.type, *(a.type for a in step.detail)] == [
        callee.returns,
        *(p.type for p in callee.parameters),
    ]:
        result = machine.call(callee, values)
    else:
        raise Refusal(f"{code.symbol} is called with other types than it is defined with")
    if memory.oldest_written <= newest:
        machine.writers.add(code.symbol)
    memory.oldest_written = min(memory.oldest_written, oldest_written, *results.values())
    for block, serial in results.items():
        block.serial = serial
    return result


def _stops(function: Function, label: str) -> bool:
    """Return whether the code at a label goes straight to a failure, as a false assertion does."""
    for _ in range(_MAX_JUMPS):
        last = function.block(label)[-1]
        if last.op != "jump":
            break
        label = last.detail
    return last.op == "unreachable"


def _branch(machine: Machine, frame: Frame, step: IRInstruction) -> str:
    condition, labels = frame[step.operands[0]], step.detail
    if not isinstance(condition, int) and step.op == "br":
        stops = _stops(frame.function, labels[None]), _stops(frame.function, labels[1])
        condition = machine.hooks.choose(condition, stops)
    return labels.get(known(condition, "a branch"), labels[None])


def _select(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    condition, if_true, if_false = (frame[operand] for operand in step.operands)
    if not isinstance(condition, int):
        return unknown_of(condition)
    return if_true if condition else if_false


def _extract(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    value = frame[step.operands[0]]
    for index in step.detail[1:]:
        value = value[index]
    return value


def _insert(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    def inserted(aggregate: Value, path: Sequence[int]) -> Value:
        if not path:
            return frame[step.operands[1]]
        k = path[0]
        return (*aggregate[:k], inserted(aggregate[k], path[1:]), *aggregate[k + 1 :])

    return inserted(frame[step.operands[0]], step.detail[2:])


def _declare(machine: Machine, frame: Frame, step: IRInstruction) -> None:
    pointer = frame.get(step.operands[0])
    if isinstance(pointer, Pointer) and not pointer.offset and not pointer.block.variable:
        machine.hooks.declared(pointer.block, step.detail, frame.function.module)


def _refuse(machine: Machine, frame: Frame, step: IRInstruction) -> None:
    if step.detail:
        raise BeyondLimits(step.detail)
    raise Refusal("the program reaches a place that it must never reach")


def _arithmetic(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    a, b = step.operands
    return arithmetic(step.op, frame[a], frame[b], step.type.bits, step.keywords)


def _compare(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    a, b = step.operands
    return compare(step.detail, frame[a], frame[b], step.type.bits)


def _cast(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    value = frame[step.operands[0]]
    if (step.detail.bits, step.type.bits) == (8, 1) and isinstance(value, int) and value > 1:
        raise Refusal("a bool is neither 0 nor 1, which is undefined")
    return cast(step.op, value, step.detail.bits, step.type.bits)


def _address(machine: Machine, frame: Frame, step: IRInstruction) -> Value:
    base, *indices = (frame[operand] for operand in step.operands)
    if len(indices) > 1 and step.type.name.startswith("%struct.") and isinstance(base, Pointer):
        machine.hooks.accessed(base, 0, step, frame.function.module)
    return address_of(base, step.type, indices, step.detail)


#: Each returns the instruction's result or, if it ends a block, the label to go to.
STEPS: dict[str, Callable[[Machine, Frame, IRInstruction], Value]] = {
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    **dict.fromkeys(CASTS, _cast),
    "icmp": _compare,
    "alloca": _alloca,
    "load": _load,
    "store": _store,
    "getelementptr": _address,
    "call": _call,
    "br": _branch,
    "switch": _branch,
    "jump": lambda machine, frame, step: step.detail,
    "select": _select,
    "freeze": lambda machine, frame, step: frame[step.operands[0]],
    "extractvalue": _extract,
    "insertvalue": _insert,
    "declare": _declare,
    "nothing": lambda machine, frame, step: None,
    "unset": lambda machine, frame, step: UNSET,
    "unreachable": _refuse,
    "refuse": _refuse,
}
