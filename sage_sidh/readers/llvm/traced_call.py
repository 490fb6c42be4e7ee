"""
Calling a whole algorithm, with an unknown scalar, and reading what it leaves.

Inputs and outputs are named as for a formula, with three more kinds of name.

- The scalar is a whole parameter: an integer, or little-endian memory of any type.
- An input may be an element of a constant table, as in ``A_gen[0]``. The table is counted in
  elements, whatever its type.
- An output may be a byte, as in ``PublicKey[154]``. An element is then written from there on, out
  of Montgomery's form: the real part and then the imaginary part, each little-endian and as short
  as the prime allows.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, quote
from sage_sidh.readers.llvm.arguments import ROOM, Arguments, Place, root_of
from sage_sidh.readers.llvm.caller import integer_value
from sage_sidh.readers.llvm.cells import Element, Pieces, leaves
from sage_sidh.readers.llvm.graph import Node
from sage_sidh.readers.llvm.memory import bytes_of, whole
from sage_sidh.readers.llvm.secret_integers import Bits, Row
from sage_sidh.readers.llvm.tracer import Tracer
from sage_sidh.readers.llvm.usage import Usage
from sage_sidh.readers.llvm.values import Byte, Pointer, Unknown, known

#: How many bytes a pointer to bytes may reach.
_ROOM_FOR_BYTES = 4096


def _span(place: Place) -> slice:
    return slice(place.pointer.offset, place.pointer.offset + place.type.size)


def _content(place: Place) -> list[Byte]:
    return place.pointer.block.content[_span(place)]


class TracedCall:
    """One call in one build. Give it its inputs, :meth:`run` it, and then ask for its outputs."""

    def __init__(self, tracer: Tracer, function: str, names: Sequence[str]) -> None:
        self.tracer, self.cells = tracer, tracer.cells
        self.arguments = Arguments(tracer, function, "0", names)
        for name, (pointer, kind) in self.arguments.places.items():
            if kind.kind == "int" and kind.size == 1 and pointer.end > 1:
                self._resize(name, _ROOM_FOR_BYTES)
        #: The integers that were given, and the real and imaginary part of each table's element.
        self.integers: dict[str, int] = {}
        self.stored: dict[Node, list[int]] = {}
        #: The elements that were given, by name.
        self.elements: dict[str, Node] = {}
        self.has_encoded_outputs = False
        self._given: list[tuple[str, Pieces]] = []
        self._inputs: dict[str, Place] = {}
        self._outputs: list[tuple[str, Pieces]] = []
        self._output_places: list[Place] = []
        self._before: dict[str, list[Byte]] = {}
        #: The parameter that is the scalar, and how many bytes that has.
        self._scalar: tuple[str, int] | None = None

    def _resize(self, name: str, size: int) -> Pointer:
        """Give an argument another number of bytes."""
        old, kind = self.arguments.places[name]
        new = self.tracer.machine.memory.allocate(size, Unknown(f"{name}, which has no value"))
        new.block.variable, new.block.is_constant = old.block.variable, old.block.is_constant
        new.block.is_argument = old.block.is_argument
        self.arguments.places[name] = Place(new, kind)
        return new

    def is_integer(self, name: str) -> bool:
        """Return whether an input is an integer or a flag."""
        return self.arguments.has(name) and not self.arguments.resolve(name).type.element

    def give_integer(self, item: Assignment) -> None:
        """Give an integer or a flag."""
        place = self.arguments.resolve(item.name)
        value = self.integers[item.name] = integer_value(item, place.type.values)
        self._put(
            item.name, place, list(value.to_bytes(place.type.size, "little", signed=value < 0))
        )

    def give_scalar(self, name: str, length: int, fixed: Row) -> None:
        """Make a parameter any integer below ``2^length`` that has some bits ``fixed``."""
        if name not in self.arguments.places:
            raise InputError(f"the scalar must be a whole parameter, and {quote(name)} is none")
        pointer, kind = self.arguments.places[name]
        declared = self.arguments.parameters[name]
        if name in self.arguments.lengths and kind.entry:  # A slice is as long as it must be.
            count = self.arguments.lengths[name] = -(-length // (8 * kind.entry.size))
            pointer = self._resize(name, count * kind.entry.size)
            kind = replace(kind, size=pointer.end, name=f"[{kind.entry.name}; {count}]")
        elif kind.element and declared.pointee:  # A pointer to limbs was taken for an element.
            kind = declared.pointee()
            pointer = self._resize(name, ROOM * kind.size)
        pointer.block.variable = pointer.block.variable._replace(type=kind)
        self.arguments.places[name] = Place(pointer, kind)
        is_one_integer = kind.kind == "int" and pointer.end == kind.size
        if 8 * pointer.end < length or (is_one_integer and 2**length - 1 not in kind.values):
            raise InputError(f"{name} has no room for a scalar of {length} bits")
        found = list(leaves(pointer, kind.size))
        if any(part.element or part.kind != "int" for _, part, _ in found):
            raise InputError(f"{name} is not made of integers, so it cannot be the scalar")
        # A caller need have no more words than the length takes, so the rest has no value.
        size = -(-length // (8 * kind.size)) * kind.size
        words = (Bits.of(8 * k, 8, length, fixed) for k in range(size))
        content = [word if isinstance(word, int) else bytes_of(word, 1)[0] for word in words]
        content += pointer.block.content[size:]
        self._scalar = name, size
        self._put(name, Place(pointer, replace(kind, size=pointer.end)), content)

    def give_element(self, name: str, node: Node) -> None:
        """Give a field element, in an argument or in place of an element of a table."""
        place = self.arguments.resolve(name) if self.arguments.has(name) else self.table(name)
        kind = str(place.type.element)
        if kind == "fp" and not node.is_real:
            raise InputError(f"{name} is in GF(p), and cannot hold an element of GF(p²)")
        pieces, self.elements[name] = self.cells.holding(node, kind), node
        if self.arguments.has(name):
            self._given.append((name, pieces))
            self._put(name, place, self.cells.content(pieces, kind))
        elif node.op != "symbol" or node in self.stored:
            raise InputError(f"{name} is in a table, so it must hold a symbol of its own")
        else:
            self.stored[node] = self.table_value(name)
            place.pointer.block.content[_span(place)] = self.cells.content(pieces, kind)

    def table(self, name: str) -> Place:
        """Return the place of an element of a constant table."""
        match = re.fullmatch(r"(\w+)(?:\[([0-9]{1,6})\])?", "".join(name.split()))
        module, layout = self.arguments.function.module, self.cells.layout
        if not match or not module.variable(match[1]):
            raise InputError(f"{quote(name)} is neither in a parameter nor in a table that is used")
        pointer = self.tracer.machine.address(match[1], module)
        kind = layout.types.get("fp2") or layout.types["fp"]
        assert isinstance(pointer, Pointer)
        place = Place(pointer.moved(int(match[2] or 0) * kind.size), kind)
        is_plain = [type(byte) for byte in _content(place)] == [int] * kind.size
        if not (pointer.block.is_constant and is_plain):
            raise InputError(f"{name} is past the table's end, is not constant, or is named twice")
        return place

    def table_value(self, name: str) -> list[int]:
        """Return the real part, and any imaginary part, of an element of a constant table."""
        place = self.table(name)
        spans = self.cells.layout.spans(str(place.type.element))
        if spans[0].stop - spans[0].start != self.cells.layout.size("fp"):
            raise InputError("the library file does not name the halves of GF(p²)")
        return [self.tracer.stored_value(_content(place)[span]) for span in spans]

    def _put(self, name: str, place: Place, content: list[Byte]) -> None:
        if not all(isinstance(byte, Unknown) for byte in _content(place)):
            raise InputError(f"{name} is named twice")
        place.pointer.block.content[_span(place)] = content
        self._inputs[name] = place

    def run(self) -> None:
        """Make the call."""
        self._before = {k: p.pointer.block.content[:] for k, p in self.arguments.places.items()}
        try:
            self.arguments.call()
        except InputError as error:
            if cause := self._read_past_scalar():
                raise InputError(f"{error}; {cause}") from None
            raise
        self.tracer.build.check_run(self.tracer.machine)

    def _read_past_scalar(self) -> str:
        """Return a likely cause of a failure: that the code has read more than the scalar."""
        name, size = self._scalar or ("", 0)
        if name and self.arguments.places[name].pointer.block.read_extent > size:
            return f"the code has read past the {size} bytes of the scalar {name}"
        return ""

    def output(self, name: str, may_be_integer: bool) -> Node:
        """Return the value of an output."""
        place = self.arguments.resolve(name)
        if place.type.kind == "int" and may_be_integer:
            value = whole(_content(place))
            what = f"the output {name}"
            content = [known(k if value is None else value, what) for k in _content(place)]
            self._output_places.append(place)
            is_signed = place.type.values.start < 0
            return self.tracer.graph.integer(int.from_bytes(content, "little", signed=is_signed))
        if place.type.kind == "int" and place.type.size == 1:
            return self._encoded(name, place)
        pieces = place.type.element and self.tracer.element(_content(place), place.type.element)
        if not pieces:
            raise InputError(f"the output {quote(name)} is not left holding a field element")
        self._outputs.append((name, pieces))
        self._output_places.append(place)
        return self.cells.node(pieces)

    def _encoded(self, name: str, place: Place) -> Node:
        """Return the element that is written as bytes from a place on."""
        field, ranges = self.tracer.field(), self.tracer.library.ranges
        size = -(-field.modulus.bit_length() // 8)
        largest = ranges and ranges.arguments.get(root_of(name), ranges.elements)
        if field.radix != field.word or not largest or field.bound(largest) >= 256**size:
            raise InputError(
                f"the library file's ranges do not make an element fit in {size} bytes"
            )
        parts, self.has_encoded_outputs = [], True
        for k in range(2 if "fp2" in self.cells.layout.types else 1):
            part = Place(place.pointer.moved(k * size), replace(place.type, size=size))
            content = _content(part)
            piece = content[0][0] if content and isinstance(content[0], tuple) else None
            if not isinstance(piece, Element) or content != bytes_of(piece, field.size)[:size]:
                raise InputError(f"the output {quote(name)} is not the start of a written element")
            node = self.cells.node([piece])
            if field.montgomery:
                # It was multiplied by the limbs of the integer 1, which stand for 1/R.
                plain_one = self.tracer.graph.entry(pow(field.one, -1, field.modulus))
                if node.op != "*" or plain_one not in node.operands:
                    raise InputError(f"the output {quote(name)} is not out of Montgomery's form")
                node = node.operands[node.operands[0] is plain_one]
            parts.append(node)
            self._outputs.append((name, [piece]))
            self._output_places.append(part)
        return self.tracer.graph.join(*parts) if len(parts) == 2 else parts[0]

    def histories(self) -> list[str]:
        """Return a digest of the primitives that gave each output, on which its range depends."""
        return [piece.history for _, pieces in self._outputs for piece in pieces]

    def overwritten(self) -> Mapping[str, bool]:
        """
        Return whether each input that is not an output has changed, and likewise all else in an
        argument that has inputs and no outputs.
        """
        found = {}
        for name, place in self._inputs.items():
            if not any(place.pointer[:2] == other.pointer[:2] for other in self._output_places):
                before, after = self._before[root_of(name)][_span(place)], _content(place)
                found[name] = before != after and not self._are_same(before, after, place)
        with_outputs = {place.pointer.block for place in self._output_places}
        named = {place.pointer[:2] for place in self._inputs.values()}
        for root in dict.fromkeys(map(root_of, self._inputs)):
            start = self.arguments.places[root].pointer
            for pointer, kind, cell in leaves(start, start.block.written_extent):
                other = Place(pointer, kind)
                is_changed = self._before[root][_span(other)] != _content(other)
                if is_changed and start.block not in with_outputs and pointer[:2] not in named:
                    found[str(cell)] = True
        return found

    def _are_same(self, before: list[Byte], after: list[Byte], place: Place) -> bool:
        """Return whether a place holds the same value, in bytes that a primitive has written."""
        kind = place.type.element or ""
        old, new = (kind and self.tracer.element(content, kind) for content in (before, after))
        if not old or not new or self.cells.node(old) is not self.cells.node(new):
            return False
        self._outputs.append((str(self.cells.register(place.pointer, kind)), new))
        return True

    def usage(self) -> Usage:
        """Return how the library was used."""
        tracer = self.tracer
        return Usage(
            build=tracer.build,
            layout=self.cells.layout,
            used=tracer.used,
            calls=tracer.calls,
            inputs=self._given,
            outputs=self._outputs,
            left={},
        )
