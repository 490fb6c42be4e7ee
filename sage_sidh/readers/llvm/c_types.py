"""
C's rules on the type by which memory is reached.

An optimiser takes a ``long`` and an ``int``, or structs of two names, never to share memory. So a
variable may be reached only as what it was declared to be, as a part of that, or as bytes.
"""

import re
from collections.abc import Iterator

from sage_sidh.readers.llvm.debug_info import DebugInfo, SourceType
from sage_sidh.readers.llvm.instructions import IRInstruction
from sage_sidh.readers.llvm.values import Block, Pointer, Refusal

#: How clang's name for a type of pointer begins.
_POINTER = re.compile(r"\b(p[0-9]+|any) ")


def _may_share(first: str, second: str) -> bool:
    """Return whether what is written as one of clang's types may be read as the other."""
    if first == second:
        return True
    if _POINTER.match(first) and _POINTER.match(second):
        return bool(re.search(r"\b(any|void)\b", f"{first} {second}"))
    return any(name in ("char", "omnipotent char") for name in (first, second))


def const_bytes(kind: SourceType, start: int = 0) -> Iterator[int]:
    """Yield the offsets in an object that only its initialiser may write."""
    if kind.is_const:
        yield from range(start, start + kind.size)
    elif kind.entry and (offsets := list(const_bytes(kind.entry))):
        for entry in range(start, start + kind.size, kind.entry.size):
            yield from (entry + k for k in offsets)
    else:
        for member in kind.members:
            yield from const_bytes(member.type, start + member.offset)


def _starting_at(kind: SourceType, offset: int) -> Iterator[SourceType]:
    """Yield the type of an object, and those of its parts, that start at an offset."""
    if not offset:
        yield kind
    if kind.entry and kind.entry.size:
        yield from _starting_at(kind.entry, offset % kind.entry.size)
    for member in kind.members:
        if 0 <= offset - member.offset < member.type.size:
            yield from _starting_at(member.type, offset - member.offset)


def _declared_at(pointer: Pointer) -> list[SourceType] | None:
    """Return the types that start at an address, if its variable has a known one."""
    variable = pointer.block.variable
    if not variable or not variable.type.size:
        return None
    return list(_starting_at(variable.type, pointer.offset % variable.type.size))


class TypeRules:
    """The checks of one run."""

    def __init__(self) -> None:
        #: In a union, it is the last store that gives a byte its type.
        self._written_as: dict[tuple[Block, int], str] = {}

    def check_member(self, pointer: Pointer, step: IRInstruction) -> None:
        """Refuse to take a member of a struct that is not there."""
        declared, name = _declared_at(pointer), step.type.name.split(".")[1]
        if declared is not None and not any(
            kind.tag == name or (kind.size == step.type.size and (name == "anon" or not kind.tag))
            for kind in declared
            if kind.kind == "struct"
        ):
            raise Refusal(f"{pointer.block} is used as {name}, which is undefined for its type")

    def check_access(
        self, pointer: Pointer, size: int, step: IRInstruction, debug: DebugInfo
    ) -> None:
        """Refuse a load or a store of a type that is not there."""
        tag = debug.items(step.access_type)
        name = debug.items(tag[1])[0].strip('!"') if tag else "char"
        basic = "a pointer" if _POINTER.match(name) else name
        declared = None if "char" in basic else _declared_at(pointer)
        if declared is not None and basic not in [kind.basic for kind in declared]:
            raise Refusal(f"{pointer.block} is used as {basic}, which is undefined for its type")
        for k in range(pointer.offset, pointer.offset + size):
            written_as = self._written_as.get((pointer.block, k), "char")
            if step.op == "store":
                self._written_as[pointer.block, k] = name
            elif not _may_share(name, written_as):
                said = _POINTER.sub("a pointer to ", f"{written_as} is read as {name}")
                raise Refusal(f"{said}, which is undefined")
