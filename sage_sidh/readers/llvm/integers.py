r"""
LLVM's arithmetic, comparisons and casts. What it leaves undefined is refused.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.integers import arithmetic
    sage: arithmetic("add", 127r, 1r, 8r, frozenset())
    128
    sage: arithmetic("add", 127r, 1r, 8r, frozenset({"nsw"}))
    Traceback (most recent call last):
    ...
    Refusal: add of 127 and 1 overflows 8 bits, which is undefined
"""

import operator
from collections.abc import Callable

from sage_sidh.readers.llvm.values import Pointer, Refusal, Symbolic, Value, known, unknown_of


def signed(value: int, bits: int) -> int:
    """Return an integer as two's complement reads it."""
    return value - (1 << bits) if value >> (bits - 1) else value


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) if (a < 0) == (b < 0) else -(abs(a) // abs(b))


OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "ashr": operator.rshift,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "sdiv": _quotient,
    "srem": lambda a, b: a - b * _quotient(a, b),
}
_SHIFTS = frozenset({"shl", "lshr", "ashr"})
_DIVISIONS = frozenset({"udiv", "urem", "sdiv", "srem"})
_SIGNED = frozenset({"ashr", "sdiv", "srem"})
_COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def _partly_known(op: str, operands: tuple[Value, ...], bits: int) -> Value:
    """Return the result of an operation whose operands are not all integers."""
    value = next(operand for operand in operands if not isinstance(operand, int))
    return value.operate(op, operands, bits) if isinstance(value, Symbolic) else unknown_of(value)


def arithmetic(op: str, a: Value, b: Value, bits: int, keywords: frozenset[str]) -> Value:
    """Return the result of one of the ``OPERATIONS``."""
    if op in _SHIFTS and known(b, "a shift") >= bits:
        raise Refusal(f"a shift by {b} is not less than the width of its type, which is undefined")
    if op in _DIVISIONS and not known(b, "a divisor"):
        raise Refusal("an integer is divided by zero")
    if not (isinstance(a, int) and isinstance(b, int)):
        if op == "sub" and isinstance(a, Pointer) and isinstance(b, Pointer) and a.block is b.block:
            return (a.offset - b.offset) % (1 << bits)
        return _partly_known(op, (a, b), bits)
    operation = OPERATIONS[op]
    if not keywords and op not in _SIGNED:
        return operation(a, b) & ((1 << bits) - 1)
    if op in _SIGNED or "nsw" in keywords:
        is_undefined = "nuw" in keywords and bool(operation(a, b) >> bits)
        a, b = signed(a, bits), b if op in _SHIFTS else signed(b, bits)
        largest = _quotient(a, b) if op == "srem" else operation(a, b)
        is_undefined |= not -(1 << (bits - 1)) <= largest < 1 << (bits - 1)
    else:
        is_undefined = "nuw" in keywords and bool(operation(a, b) >> bits)
    if is_undefined:
        raise Refusal(f"{op} of {a} and {b} overflows {bits} bits, which is undefined")
    is_inexact = "exact" in keywords and a % (1 << b if op in _SHIFTS else b)
    if is_inexact or ("disjoint" in keywords and a & b):
        raise Refusal(f"{op} of {a} and {b} loses bits, which is undefined here")
    return operation(a, b) & ((1 << bits) - 1)


def compare(predicate: str, a: Value, b: Value, bits: int) -> Value:
    """Return the result of ``icmp``, whose predicate is one such as ``eq``, ``ult`` or ``sge``."""
    holds = _COMPARISONS[predicate[-2:]]
    if isinstance(a, int) and isinstance(b, int):
        return int(holds(signed(a, bits), signed(b, bits)) if predicate[0] == "s" else holds(a, b))
    pointers = [value for value in (a, b) if isinstance(value, Pointer)]
    for pointer in pointers:
        if not pointer.block.is_live:
            raise Refusal(f"a pointer to {pointer.block} is used after its scope")
    if len(pointers) == 2 and a.block is b.block:
        return int(holds(a.offset, b.offset))
    if any(p.block.is_argument for p in pointers) and any(not p.block.serial for p in pointers):
        raise Refusal("an argument is compared with a global variable, which a caller may pass")
    # The end of one object may be the start of another, and an argument may be one object only.
    are_inside = len(pointers) == 2 and all(
        p.offset < (p.block.variable.type.size if p.block.variable else len(p.block.content))
        for p in pointers
    )
    # Two constants may share their memory, and so may what two shared references point to.
    are_inside = are_inside and not all(p.block.is_constant for p in pointers)
    if predicate in ("eq", "ne") and (are_inside or (pointers and 0 in (a, b))):
        return int(predicate == "ne")
    return _partly_known(predicate, (a, b), 1)


def cast(op: str, value: Value, source_bits: int, bits: int) -> Value:
    """Return a value at another width. An address stays itself when it is cast to an integer."""
    if not (source_bits and bits):
        raise Refusal("floating point is not read")
    if source_bits == bits:
        return value
    if not isinstance(value, int):
        return _partly_known(op, (value,), bits)
    return (signed(value, source_bits) if op == "sext" else value) & ((1 << bits) - 1)
