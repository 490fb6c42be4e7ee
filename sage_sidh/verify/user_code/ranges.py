r"""
Proving that nothing overflows in lazy reduction.

Each input is any integer from 0 to the size that the library file allows it. We follow the calls of
primitives in order. Each must have what it needs for all such integers, and gives a bound on its
result. At the end every output must be small enough to be an input again, so that the bounds hold
along any chain of calls. So must an input that the caller still needs, since it is only proved to
be unchanged modulo `p`.

The bounds forget how the operands are related, so they may be too large, but never too small.
"""

from collections.abc import Sequence
from functools import cache

from sage_sidh.program.listing import Register
from sage_sidh.readers.llvm.arguments import root_of
from sage_sidh.readers.llvm.cells import ZERO, Element, Pieces
from sage_sidh.readers.llvm.usage import Usage
from sage_sidh.readers.representation import Ranges, StoredField
from sage_sidh.readers.user_formula import overlap


def range_fault(
    usage: Usage, ranges: Ranges, field: StoredField, preserved: Sequence[Register]
) -> str | None:
    """Return the first place at which an element may be too large."""
    sizes: dict[Element, int] = {}
    origins: dict[Element, str] = {}

    def allowed(name: str) -> int:
        return field.bound(ranges.arguments.get(root_of(name), ranges.elements))

    def size(pieces: Pieces) -> int:
        for piece in pieces:
            if piece.alternatives and piece not in sizes:
                sizes[piece] = size(piece.alternatives)
        # What no caller and no primitive gave is all zero bytes, or a constant, which is reduced.
        return max(sizes.get(k, 0 if k is ZERO else field.modulus - 1) for k in pieces)

    @cache  # A loop meets the same sizes again and again.
    def outcome(name: str, *operands: tuple[str, int]) -> tuple[str | None, int]:
        contract = ranges.contract(name, dict(operands))
        return contract.unmet(field, dict(operands)), contract.result(field, dict(operands))

    for name, pieces in usage.inputs:
        sizes |= dict.fromkeys(pieces, allowed(name))
    for call in usage.calls:
        operands = {name: size(pieces) for name, pieces in call.operands.items()}
        need, result = outcome(call.name, *operands.items())
        if need:
            reached = ", ".join(f"{k} may reach {field.multiple(n)}" for k, n in operands.items())
            return f"{call.origin}: {call.name} needs {need}, but {reached}"
        sizes |= dict.fromkeys(call.result, result)
        origins |= dict.fromkeys(call.result, call.origin)
    kept = [left for cell, left in usage.left.items() if any(overlap(cell, k) for k in preserved)]
    for name, pieces in (*usage.outputs, *kept):
        for piece in pieces:
            if size([piece]) > allowed(name):
                stated = ranges.arguments.get(root_of(name), ranges.elements).text
                return (
                    f"{origins.get(piece, 'the input')}: the output {name} may reach "
                    f"{field.multiple(size([piece]))}, but as an input it must be at most {stated}"
                )
    return None
