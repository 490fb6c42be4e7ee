"""The functions without a body whose meaning is fixed by LLVM or by the C standard."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from sage_sidh.readers.llvm.integers import OPERATIONS, signed
from sage_sidh.readers.llvm.syntax import Type, Typed
from sage_sidh.readers.llvm.values import (
    UNSET,
    Pointer,
    Refusal,
    Stop,
    Unknown,
    Value,
    known,
    unknown_of,
)


class Call(NamedTuple):
    """A call, with the types and attributes of its arguments, and their values."""

    symbol: str
    arguments: list[Typed]
    values: list[Value]
    returns: Type


#: Stands in for a function. It is given the ``Machine`` and the call, and returns the result.
Handler = Callable[[Any, Call], Value]

#: What clang's checks for undefined behaviour have found, when it has stopped for one of them.
_CHECKS = {
    16: "an argument is null",
    17: "a result is null",
    18: "an index is out of bounds",
    20: "a shift overflows, or exceeds its type's width",
}


def overlap(first: Pointer, first_size: int, second: Pointer, second_size: int) -> bool:
    """Return whether two pieces of memory share a byte."""
    start = max(first.offset, second.offset)
    end = min(first.offset + first_size, second.offset + second_size)
    return first.block is second.block and start < end


def _without_bytes(call: Call, *pointers: Value) -> Value:
    """Copy or fill nothing. Even then gcc concludes that no pointer is null."""
    if 0 in pointers:
        raise Refusal(f"an argument of {call.symbol} is null, which is undefined")
    return pointers[0]


def _copy(machine: Any, call: Call) -> Value:
    target, source, length = call.values[:3]
    size = machine.hooks.length(length)
    if not size:
        return _without_bytes(call, target, source)
    machine.copy(target, source, size)
    # An assignment of structs becomes llvm.memcpy, and may assign a struct to itself.
    is_assignment = call.symbol != "memcpy" and target.offset == source.offset
    if "memcpy" in call.symbol and overlap(target, size, source, size) and not is_assignment:
        raise Refusal(f"{target.block} is copied onto itself, which memcpy forbids")
    return target


def _fill(machine: Any, call: Call) -> Value:
    target, byte, length = call.values[:3]
    size = machine.hooks.length(length)
    if not size:
        return _without_bytes(call, target)
    machine.memory.read(target, size)  # This checks the size before we make that many bytes.
    machine.memory.write(target, [byte % 256 if isinstance(byte, int) else unknown_of(byte)] * size)
    return target


def _stop(machine: Any, call: Call) -> Value:
    if call.symbol == "llvm.ubsantrap":
        cause = _CHECKS.get(call.values[0], "a check of the compiler's fails")
        raise Refusal(f"{cause}, which is undefined")
    raise Stop("an assertion fails, or the program stops here")


def _assume(machine: Any, call: Call) -> Value:
    if not known(call.values[0], "an assumption"):
        raise Refusal("what the compiler is told to assume is false")


def _two_integers(machine: Any, call: Call) -> Value:
    """Return a minimum, a maximum, or a result that saturates or reports its overflow."""
    name, bits = call.symbol.split(".")[1], call.arguments[0].type.bits
    a, b = call.values
    if not (isinstance(a, int) and isinstance(b, int)):
        result = unknown_of(b if isinstance(a, int) else a)
        return (result, result) if "overflow" in call.symbol else result
    least, count = 0, 1 << bits
    if name[0] == "s":
        a, b, least = signed(a, bits), signed(b, bits), -count // 2
    if name[1:] in ("min", "max"):
        return (min(a, b) if name[1:] == "min" else max(a, b)) % count
    if name[1:] == "cmp":
        return ((a > b) - (a < b)) % (1 << call.returns.bits)
    exact = OPERATIONS[name[1:]](a, b)
    nearest = min(max(exact, least), least + count - 1)
    return (exact % count, int(exact != nearest)) if "overflow" in call.symbol else nearest % count


def _bits(machine: Any, call: Call) -> Value:
    """Return a count of an integer's bits, or its bytes in reverse."""
    name, bits, value = call.symbol.split(".")[1], call.returns.bits, call.values[0]
    if not isinstance(value, int):
        return unknown_of(value)
    if name == "bswap":
        return int.from_bytes(value.to_bytes(bits // 8, "little"), "big")
    if name == "ctpop":
        return value.bit_count()
    if not value and call.values[1]:
        raise Refusal("the zeros at one end of 0 are counted, which is undefined")
    return (
        bits - value.bit_length()
        if name == "ctlz" or not value
        else (value & -value).bit_length() - 1
    )


def _funnel(machine: Any, call: Call) -> Value:
    """Return the upper or the lower half of two integers that are shifted as one."""
    bits = call.returns.bits
    high, low, shift = (known(value, "a rotation") for value in call.values)
    distance = bits - shift % bits if "fshl" in call.symbol else shift % bits
    return ((high << bits | low) >> distance) % (1 << bits)


def _panic(machine: Any, call: Call) -> Value:
    if "overflow" in call.symbol:
        raise Refusal("an integer overflows, so the program panics or wraps")
    if re.search("bounds_check|5slice", call.symbol):
        raise Refusal("an index is out of bounds")
    raise Stop("an assertion fails, or the program panics")


def _allocate(machine: Any, call: Call) -> Value:
    """Stand in for Rust's ``alloc``, ``alloc_zeroed``, ``realloc`` and ``dealloc``."""
    memory, first = machine.memory, call.values[0]
    if not call.symbol.endswith(("realloc", "dealloc")):
        return memory.allocate(known(first, "a size"), 0 if "zeroed" in call.symbol else UNSET)
    content, new = memory.read(first, known(call.values[1], "a size")), None
    memory.release(first.block)
    if call.symbol.endswith("realloc"):
        new = memory.allocate(known(call.values[3], "a size"))
        memory.write(new, content[: new.end])
    return new


_HANDLERS: list[tuple[str, Handler]] = [
    (r"(llvm\.)?mem(cpy|move)(\..*)?", _copy),
    (r"(llvm\.)?memset(\..*)?", _fill),
    (r"llvm\.lifetime\.start.*", lambda machine, call: machine.begin_life(call)),
    (r"llvm\.lifetime\.end.*", lambda machine, call: machine.memory.release(call.values[-1].block)),
    (r"llvm\.stacksave.*", lambda machine, call: len(machine.frames[-1].blocks)),
    (r"llvm\.stackrestore.*", lambda machine, call: machine.release_from(call.values[0])),
    (r"llvm\.(ubsan)?trap|abort|__assert_(fail|failed|rtn)", _stop),
    (r"_R\w*_4core(9panicking|5slice5index|6option|6result)\w*(panic|fail)\w*", _panic),
    (r"_R\w*___rustc[0-9]+___rust_(alloc|alloc_zeroed|realloc|dealloc)", _allocate),
    (r"_R\w*___rust_no_alloc_shim_is_unstable\w*", lambda machine, call: None),
    (r"llvm\.fsh[lr]\..*", _funnel),
    (r"llvm\.assume", _assume),
    (r"llvm\.(expect|threadlocal\.address)\..*", lambda machine, call: call.values[0]),
    (r"llvm\.is\.constant\..*", lambda machine, call: Unknown("what the optimiser does")),
    (r"llvm\.[su](min|max|cmp|(add|sub|mul)\.(sat|with\.overflow))\..*", _two_integers),
    (r"llvm\.(ctpop|ctlz|cttz|bswap)\..*", _bits),
]


def intrinsic(symbol: str) -> Handler | None:
    """Return what stands in for a function, if it is one of these."""
    return next((handler for pattern, handler in _HANDLERS if re.fullmatch(pattern, symbol)), None)
