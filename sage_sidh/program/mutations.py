r"""
The listings that differ from a given one by a single token: a sign, an operator or an operand.

A diagnosis searches them for repairs, and the tests check that the prover refutes them.

EXAMPLES::

    sage: from sage_sidh.program.mutations import mutations
    sage: from sage_sidh.readers.text import read_text_program
    sage: [str(change) for change, _ in mutations(read_text_program("t = x + y"))][:2]
    ['line 1: t = x + y  ->  t = x - y', 'line 1: t = x + y  ->  t = x * y']
"""

from collections.abc import Iterator, Sequence, Set
from itertools import product
from typing import cast

from sage_sidh.program.listing import Instruction, Listing, Register
from sage_sidh.program.operations import OPERATIONS

#: Instructions that look alike more often than this come from a loop, and change only together.
_MOST_ALIKE_IN_A_LINE = 4


def _is_temporary(operand: Register | int) -> bool:
    return isinstance(operand, Register) and operand.name[0] == "%"


def _statement(listing: Sequence[Instruction], position: int) -> str:
    """Return the assignment that an instruction belongs to, with its temporaries folded in."""
    texts: dict[Register | int, str] = {}
    affected: set[Register | int] = set()  # A line may have several assignments.
    for index, (op, target, sources, origin) in enumerate(listing):
        if origin != listing[position].origin:
            continue
        operands = [
            texts.get(source, "(...)" if _is_temporary(source) else str(source))
            for source in sources
        ]
        text = OPERATIONS[op].notation.format(*operands)
        if op in ("copy", "move"):
            text = text[1:-1] if text.startswith("(") and sources[0] in texts else text
        if index == position or not affected.isdisjoint(sources):
            if not _is_temporary(target):
                return f"{target} = {text}"[:200]
            affected.add(target)
        if _is_temporary(target):
            texts[target] = f"({text[:200]})" if " " in text else text
    return texts.get(listing[position].target, "")


def statements(listing: Listing, limit: int = 400) -> str:
    """Return the first assignments of a listing as the reader understood them."""
    shown = listing[:limit]
    named = (
        k for k, step in enumerate(shown) if not _is_temporary(step.target) and step.op != "move"
    )
    lines = [f"{_statement(shown, k):50} # {shown[k].origin}" for k in named]
    if len(listing) > limit:
        lines.append("...")
    return "\n".join(lines)


def _other_operands(operand: Register | int, registers: Sequence[Register]) -> Set[Register | int]:
    """Return what a slip could have put in the place of an operand."""
    if isinstance(operand, int):
        return {operand + 1, operand - 1, 2 * operand, operand // 2, -operand} - {0, operand}
    # A temporary stands for a subexpression, which is not one token.
    return set() if _is_temporary(operand) else {*registers} - {operand}


def variants(instruction: Instruction, registers: Sequence[Register]) -> Iterator[Instruction]:
    """Yield the instruction with another operator, constant, or one of ``registers``."""
    op, target, sources, _ = instruction
    for rival in OPERATIONS[op].rivals:
        yield instruction._replace(op=rival)
    if OPERATIONS[op].is_ordered:
        yield instruction._replace(sources=sources[::-1])
    for k, old in enumerate(sources):
        for new in sorted(_other_operands(old, registers), key=str):
            is_whole_register = isinstance(new, Register) and new.part is None
            if op != "move" or is_whole_register:
                yield instruction._replace(sources=(*sources[:k], new, *sources[k + 1 :]))
    if _is_temporary(target) or op == "move":
        return
    for other in registers:
        if other != target:
            yield instruction._replace(target=other)
            if target in sources:
                # In x += y one token is both a source and the target.
                yield instruction._replace(target=other, sources=(other, *sources[1:]))


class Change:
    """Prints as the statement before and after."""

    def __init__(self, before: Listing, after: Listing, position: int) -> None:
        self._listings, self._position = (before, after), position

    def __str__(self) -> str:
        before, after = (_statement(listing, self._position) for listing in self._listings)
        return f"{self._listings[0][self._position].origin}: {before}  ->  {after}"


def _shape(instruction: Instruction) -> object:
    """Return an instruction without its temporaries, which are new on each turn of a loop."""
    op, target, sources, origin = instruction
    return op, origin, [None if _is_temporary(r) else r for r in (target, *sources)]


def _changed_alike(old: Instruction, new: Instruction, other: Instruction) -> Instruction:
    """Apply to ``other`` the change that takes ``old`` to ``new``."""
    renamed = dict(zip((old.target, *old.sources), (other.target, *other.sources)))
    target, *sources = (renamed.get(r, r) for r in (new.target, *new.sources))
    return other._replace(op=new.op, target=cast(Register, target), sources=tuple(sources))


def mutations(listing: Listing, extra: Sequence[Register] = ()) -> Iterator[tuple[Change, Listing]]:
    """Yield each change and the changed listing. Operands come from it and from ``extra``."""
    registers = list(dict.fromkeys([*listing.registers(), *extra]))
    shapes = list(map(_shape, listing))
    for position, instruction in enumerate(listing):
        # A token in a loop is executed more than once.
        repeats = [k for k, shape in enumerate(shapes) if shape == shapes[position]]
        groups = [[position]] if position in repeats[:_MOST_ALIKE_IN_A_LINE] else []
        if len(repeats) > 1 and repeats[0] == position:
            groups.append(repeats)
        for variant, places in product(variants(instruction, registers), groups):
            changed = Listing(listing)
            for k in places:
                changed[k] = _changed_alike(instruction, variant, listing[k])
            yield Change(listing, changed, position), changed
