"""
The memory that a caller sets up for one function, and the names that a user gives to parts of it.

The caller owns one block for each parameter. For a pointer that is what it points to, with room for
many objects, since C does not say how many there are. For any other parameter it is the value, of
which the function gets a copy.

A reference of Rust reaches one object. A slice ends with the last entry that the user names.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh.readers.llvm.cells import Variable
from sage_sidh.readers.llvm.debug_info import VOID, SourceType
from sage_sidh.readers.llvm.memory import decode, encode, stored_size
from sage_sidh.readers.llvm.primitives import PrimitiveRecorder, in_registers
from sage_sidh.readers.llvm.usage import Extent, in_words
from sage_sidh.readers.llvm.values import UNSET, Pointer, Unknown, Value

#: How many objects a pointer argument may reach.
ROOM = 128

_STEP = re.compile(r"(?:\.|->)(\w+)|\[([0-9]{1,9})\]")


class Place(NamedTuple):
    """An object in the caller's memory."""

    pointer: Pointer
    type: SourceType


def root_of(text: str) -> str:
    """Return the parameter, or ``return``, that a name such as ``P->X`` begins with."""
    match = re.search(r"\w+", text)
    return match[0] if match else ""


def _is_reference(kind: SourceType) -> bool:
    return kind.name.startswith("&")


def _holds_pointer(kind: SourceType) -> bool:
    parts = [kind.entry] if kind.entry else [member.type for member in kind.members]
    is_enum = kind.kind == "struct" and kind.size > 0 and not parts  # Such as Option<&T>.
    return kind.kind == "pointer" or is_enum or any(map(_holds_pointer, parts))


class Arguments:
    """The memory of one call. ``tag`` keeps its registers apart from those of another call."""

    def __init__(
        self, recorder: PrimitiveRecorder, name: str, tag: str, named: Sequence[str]
    ) -> None:
        self.recorder, self.name, self.tag = recorder, name, tag
        self._named = ",".join(named).replace(" ", "")
        self.function = recorder.build.function(name)
        self.signature = recorder.build.signature(self.function)._replace(name=name)
        self.parameters = dict(self.signature.parameters)
        #: How many entries each slice has, or 0 if none is named.
        self.lengths: dict[str, int] = {}
        #: The place of each parameter and, after the call, of ``return``.
        self.places = {name: self._fresh(name, kind) for name, kind in self.parameters.items()}

    def _fresh(self, name: str, kind: SourceType) -> Place:
        count, is_indexed = 1, False
        # Two shared references may be the same, so writing through a Cell is refused.
        is_shared = name != "return" and _is_reference(kind) and not kind.name.startswith("&mut ")
        if _is_reference(kind) and name != "return":
            kind = self._referent(name, kind)
        elif kind.pointee:
            count, kind = ROOM, self._with_elements(kind.pointee())
            array = self._array_of(kind)
            kind, is_indexed = array or kind, array is None
        unknown = Unknown(f"{name}, which has no known value; give it one as an input")
        pointer = self.recorder.machine.memory.allocate(count * kind.size, unknown)
        pointer.block.variable = Variable(f"{name}#{self.tag}", kind, is_indexed)
        pointer.block.is_constant, pointer.block.is_argument = is_shared, self.is_pointer(name)
        return Place(pointer, kind)

    def _referent(self, name: str, kind: SourceType) -> SourceType:
        """Return the type that a reference or a slice of Rust points to."""
        if kind.pointee:
            return kind.pointee()
        pointee = kind.members[0].type.pointee if kind.members else None
        if not pointee or not re.match(r"&(mut )?\[", kind.name):
            raise InputError(f"{name} has the type {kind.name}, which cannot be an input")
        indices = re.findall(rf"\b{name}\[([0-9]{{1,4}})\]", self._named)
        entry, count = pointee(), max(map(int, indices), default=-1) + 1
        self.lengths[name] = count
        return SourceType("array", count * entry.size, f"[{entry.name}; {count}]", entry=entry)

    def _with_elements(self, kind: SourceType) -> SourceType:
        """Return a type in which rows of limbs, as in ``uint64_t P[2][8]``, are elements."""
        if kind.element or not kind.entry:
            return kind
        entry = self._with_elements(kind.entry)
        array = self._array_of(entry)
        return array if array and array.size == kind.size else replace(kind, entry=entry)

    def _array_of(self, entry: SourceType) -> SourceType | None:
        """Return the element that is an array of ``entry``. C passes one as a pointer to that."""
        found = [kind for kind in self.recorder.cells.layout.types.values() if kind.entry == entry]
        return found[0] if len(found) == 1 else None

    def is_pointer(self, name: str) -> bool:
        """Return whether the function works on the caller's own memory for a parameter."""
        kind = self.parameters.get(name)
        return kind is not None and (kind.kind == "pointer" or _is_reference(kind))

    def _values(self, name: str, position: int) -> Iterator[Value]:
        """Yield what the IR takes for a parameter, from its own parameter ``position`` on."""
        (pointer, kind), rest = self.places[name], self.function.parameters[position:]
        machine = self.recorder.machine
        content = pointer.block.content[pointer.offset : pointer.offset + kind.size]
        if self.is_pointer(name) or (rest and "byval" in rest[0].attributes):
            yield pointer
            if name in self.lengths:
                yield self.lengths[name] or Unknown(f"the length of {name}; name its entries")
        elif not kind.size:
            return
        elif (
            rest and rest[0].type.kind == "pointer" and (kind.size > 16 or not _holds_pointer(kind))
        ):
            copy = machine.memory.allocate(kind.size)
            copy.block.content = content
            yield copy
        else:
            pieces = list(zip(in_registers(rest, kind.size), rest))
            # If pieces are missing, an earlier parameter has taken some that were not its own.
            end = max((offset + stored_size(k.type) for offset, k in pieces), default=0)
            if kind.size - end >= max((k.type.alignment for _, k in pieces), default=0):
                raise InputError(f"cannot tell how the arguments of {self.name} are passed")
            for offset, parameter in pieces:
                piece = (content + [UNSET] * 16)[offset : offset + stored_size(parameter.type)]
                yield decode(parameter.type, piece)

    def call(self) -> None:
        """Run the function, and keep what it returns."""
        function, machine = self.function, self.recorder.machine
        result = self._fresh("return", replace(self.signature.returns, pointee=None))
        has_sret = function.parameters and "sret" in function.parameters[0].attributes
        values: list[Value] = [result.pointer] if has_sret else []
        for name in self.parameters:
            values += self._values(name, len(values))
        if len(values) != len(function.parameters):
            raise InputError(f"cannot tell how the arguments of {self.name} are passed")
        value = machine.run(function, values)
        if function.returns.size:
            content = encode(function.returns, value)[: result.type.size]
            result.pointer.block.content[: len(content)] = content
        if result.type.size:
            self.places["return"] = result

    def left_behind(self) -> dict[str, Place]:
        """Return what the caller has after the call: its arguments, then the returned values."""
        left = dict(self.places)
        if "return" in left and left["return"].type.members[:1] and not left["return"].type.element:
            pointer, kind = left["return"]
            if kind.members[0].name == "0":
                del left["return"]
                left |= {
                    f"return.{m.name}": Place(pointer.moved(m.offset), m.type) for m in kind.members
                }
        return left

    def has(self, text: str) -> bool:
        """Return whether a name lies in this call's memory."""
        return root_of(text) in self.places

    def resolve(self, text: str) -> Place:
        """Return the element or the integer that a name such as ``P->X`` or ``k[2]`` stands for."""
        path = "".join(text.split())
        if _is_reference(self.parameters.get(root_of(text), VOID)):
            path = path.replace("*", "")
        path = re.sub(r"\(\*(\w+)\)", r"\1[0]", path).removeprefix("&")
        path = f"{path[1:]}[0]" if path.startswith("*") else path
        path, root = path.replace("(", "").replace(")", ""), root_of(text)
        nothing = f"{quote(text)} names nothing in {self.name}"
        if root not in self.places:
            hint = (
                "; returned values are named by position, as in return.0"
                if "return" in self.places
                else ""
            )
            raise InputError(f"{nothing}: it is no parameter{hint}")
        if not path.startswith(root) or _STEP.sub("", path.removeprefix(root)):
            raise InputError(f"{nothing}: only members and numbered entries can be named")
        (pointer, kind), steps = self.places[root], _STEP.findall(path)
        pointee = self.parameters[root].pointee if self.is_pointer(root) else None
        if pointee and steps and steps[0][1] and not _is_reference(self.parameters[root]):
            kind = self._with_elements(pointee())
            pointer = pointer.moved(int(steps.pop(0)[1]) * kind.size)
        for member, index in steps:
            if member and kind.entry:  # As in xs[1]->X, where xs[1] is an array of one point.
                kind = kind.entry
            members = {m.name: m for m in kind.members}
            if member in members:
                pointer, kind = pointer.moved(members[member].offset), members[member].type
            elif index and kind.entry and int(index) * kind.entry.size < kind.size:
                pointer, kind = pointer.moved(int(index) * kind.entry.size), kind.entry
            else:
                missing = f"field {member}" if member else f"entry {index}"
                raise InputError(f"{nothing}: {kind.name} has no {missing}")
        if pointer.offset + kind.size > pointer.end:
            raise InputError(f"{nothing}: a pointer reaches at most {ROOM} objects")
        if not kind.element and kind.kind != "int":
            raise InputError(f"{quote(text)} is not one field element or integer of {self.name}")
        return Place(pointer, kind)

    def stated_lengths(self) -> list[str]:
        """Return in words how long each slice is taken to be."""
        return [f"{name}.len() = {n}" for name, n in self.lengths.items() if n]

    def extents(self) -> str:
        """Return in words how much the call has touched of each pointer argument."""
        return in_words(self.touched())

    def touched(self) -> dict[str, Extent]:
        """Return how much the call has touched of each pointer argument."""
        found = {}
        for name in filter(self.is_pointer, self.places):
            pointer, kind = self.places[name]
            reads, writes = (
                -(-(extent - pointer.offset) // kind.size) if extent > pointer.offset else 0
                for extent in (pointer.block.read_extent, pointer.block.written_extent)
            )
            found[name] = Extent(kind.name.removeprefix("const "), reads, writes)
        return found
