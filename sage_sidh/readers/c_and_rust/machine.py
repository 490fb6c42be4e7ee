r"""
Typed memory for running C and Rust at reading time.

Integers and addresses are computed outright, so loops unroll and branches are decided. Field
arithmetic is only recorded, as instructions on the cells that the addresses resolve to. Two
pointers to one cell therefore behave as they do in the compiled program.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from sage_sidh._support.errors import quote
from sage_sidh.program.listing import PARTS, Instruction, Listing, Register
from sage_sidh.program.model import MAX_STEPS
from sage_sidh.readers.library import Library, Primitive
from sage_sidh.readers.source_syntax import Integer, Typed, Unsupported, integer_type
from sage_sidh.readers.text import emit_expression

MAX_CALL_DEPTH = 20
_MAX_TYPE_DEPTH = 20

ELEMENTS = ("fp", "fp2")


@dataclass(frozen=True)
class Struct:
    """A struct or a tuple."""

    name: str
    fields: tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Array:
    """An array. Memory behind a pointer is one whose length is not known."""

    element: Any
    length: int | None


@dataclass(frozen=True)
class Pointer:
    """The type of a pointer or a reference."""

    target: Any


@dataclass(frozen=True)
class Place:
    """Some memory. A part of an element is a place of type ``fp``."""

    name: str
    type: Any
    part: int | None = None
    #: The array that the place is an element of, and its index there.
    within: "tuple[Place, int] | None" = None

    @property
    def register(self) -> Register:
        """The cell of an element."""
        return Register(self.name, self.part)


@dataclass(frozen=True)
class Address:
    """A pointer's value. After a cast it may only be handed to a primitive."""

    place: Place
    is_cast: bool = False


@dataclass(frozen=True)
class Constant:
    """A field element that the library names."""

    value: int
    type: str


def split_name(name: str) -> tuple[str, str]:
    """Return the variable that a place lies in, and the path from there."""
    variable = re.split(r"[.\[]", name)[0]
    return variable, name.removeprefix(variable)


def enclosing(name: str) -> list[str]:
    """Return the names of all that a place lies in, and its own. This works on paths too."""
    return [name[: match.start()] for match in re.finditer(r"[.\[]|$", name)]


def overlap(first: str, second: str) -> bool:
    """Return whether one of two names or paths is the other, or a part of it."""
    return first in enclosing(second) or second in enclosing(first)


class Machine:
    """The memory, the types and the recorded listing of one run."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.listing = Listing()
        #: Type definitions by name: a library's text or table, or a function that builds the type.
        self.definitions: dict[str, Any] = dict(library.types)
        #: The values of the places that hold integers and pointers.
        self.scalars: dict[str, Any] = {}
        #: The places of integers and pointers that were ever written, if only with unknown values.
        self.written_scalars: list[str] = []
        #: Each step of pointer arithmetic, from and to.
        self.strides: list[tuple[Place, Place]] = []
        #: The variables whose scope has ended.
        self.ended: set[str] = set()
        #: Pairs of places that the language forbids to overlap.
        self.apart: list[tuple[str, str]] = []
        #: For each assertion, a register that must be zero.
        self.assertions: list[Register] = []
        self.trusted: dict[str, None] = {}
        self.origin = ""
        self._serial = count(1)
        self._type_depth = self._work = 0

    def work(self) -> None:
        """Count one step of reading, so that an endless loop ends."""
        self._work += 1
        if self._work > 10 * MAX_STEPS:
            raise Unsupported(f"the program runs past the limit of {MAX_STEPS} operations")

    def type_named(self, name: Any) -> Any:
        """Return the type with a name such as ``point`` or ``point[3]``."""
        match = re.fullmatch(r"\s*([\w ]+?)\s*(?:\[\s*([0-9]{1,5})\s*\])?\s*", str(name))
        if match and match[2]:
            return Array(self.type_named(match[1]), int(match[2]))
        name = match[1] if match else str(name)
        if name not in self.definitions:
            if (self._type_depth and name in ELEMENTS) or integer_type(name):
                return integer_type(name) or name
            raise Unsupported(f"the type {quote(name)} is not known; add it to the library file")
        definition = self.definitions[name]
        if definition in ELEMENTS:
            return definition
        self._type_depth += 1
        try:
            self.work()
            if self._type_depth > _MAX_TYPE_DEPTH:
                raise Unsupported(f"the type {name} is nested too deeply")
            if isinstance(definition, Mapping):
                return Struct(name, tuple((k, self.type_named(v)) for k, v in definition.items()))
            return definition() if callable(definition) else self.type_named(definition)
        finally:
            self._type_depth -= 1

    def allocate(self, name: str, type_: Any) -> Place:
        """Return new memory, which nothing else points to."""
        return Place(f"{name}#{next(self._serial)}", type_)

    def member(self, place: Place, field: str) -> Place:
        """Return a field of a struct, or a part of an element."""
        if place.type == "fp2" and field in PARTS:
            return Place(place.name, "fp", PARTS.index(field))
        fields = dict(place.type.fields) if isinstance(place.type, Struct) else {}
        if field not in fields:
            raise Unsupported(f"{place.register} has no field {field}")
        return Place(f"{place.name}.{field}", fields[field])

    def element(self, array: Place, index: int) -> Place:
        """Return an entry of an array, or a part of an element that is one."""
        if array.type == "fp2" and self.library.elements_are_arrays and index in (0, 1):
            return Place(array.name, "fp", index, (array, index))
        length = getattr(array.type, "length", 0)
        if index < 0 or (length is not None and index >= length):
            raise Unsupported(f"{array.register} has no entry {index}")
        return Place(f"{array.name}[{index}]", array.type.element, None, (array, index))

    def offset(self, place: Place, distance: int) -> Place:
        """Return the place that lies ``distance`` entries further."""
        if not distance:
            return place
        if not place.within:
            raise Unsupported(f"{place.register} is not in an array")
        target = self.element(place.within[0], place.within[1] + distance)
        self.strides.append((place, target))
        return target

    def length(self, array: Place) -> int:
        """Return the length of an array, which must be known."""
        if not isinstance(array.type, Array) or not array.type.length:
            raise Unsupported(f"the length of {array.register} is not known")
        return array.type.length

    def leaves(self, place: Place) -> Iterator[Place]:
        """Yield the elements, integers and pointers of some memory, in order."""
        self.work()
        if isinstance(place.type, Struct):
            for name, _ in place.type.fields:
                yield from self.leaves(self.member(place, name))
        elif isinstance(place.type, Array):
            for index in range(self.length(place)):
                yield from self.leaves(self.element(place, index))
        else:
            yield place

    def emit(self, op: str, target: Place, *sources: Register | int) -> None:
        """Record one instruction."""
        self.listing.emit(Instruction(op, target.register, sources, self.origin))

    def load(self, value: Any) -> Any:
        """Return the integer or pointer that a place holds, and anything else as it is."""
        if isinstance(value, Place) and isinstance(value.type, Integer | Pointer):
            if value.name not in self.scalars:
                raise Unsupported(f"{value.register} has no known value; give it one as an input")
            value = self.scalars[value.name]
        if isinstance(value, Address) and split_name(value.place.name)[0] in self.ended:
            raise Unsupported(f"a pointer to {value.place.register} is used after its scope")
        return value

    def keep_apart(self, first: Place, second: Place, rule: str) -> None:
        """Refuse places that overlap against ``rule``, and note that a caller may not make them."""
        if first.name == second.name and {first.part, second.part} == {0, 1}:
            return
        if overlap(first.name, second.name):
            raise Unsupported(
                f"{first.register} and {second.register} overlap, which {rule} forbids"
            )
        self.apart.append((first.name, second.name))

    def integer(self, value: Any) -> int:
        """Return an integer that is known at reading time."""
        value = self.load(value)
        if not isinstance(value, int):
            raise Unsupported("a condition or an index depends on field elements or pointers")
        return value

    def store(self, target: Place, value: Any) -> None:
        """Assign a value, copying every leaf of an aggregate."""
        if isinstance(target.type, Integer | Pointer):
            self.written_scalars.append(target.name)
        if isinstance(target.type, Integer):
            self.scalars[target.name] = Typed(self.integer(value), target.type)
        elif isinstance(target.type, Pointer):
            address = self.load(value)
            if not isinstance(address, Address) or address.place.type != target.type.target:
                raise Unsupported(f"{target.register} is given a pointer to another type")
            self.scalars[target.name] = Address(address.place)
        elif isinstance(value, Constant) and target.type == value.type:
            self.emit("copy", target, value.value)
        elif not isinstance(value, Place) or value.type != target.type:
            raise Unsupported(f"{target.register} is given a value of another type")
        elif target.type in ELEMENTS:
            self.emit("copy", target, value.register)
        elif target.name != value.name:
            for to, source in zip(self.leaves(target), self.leaves(value)):
                self._move(to, source)

    def _move(self, target: Place, source: Place) -> None:
        if target.type in ELEMENTS:
            self.emit("move", target, source.register)
            return
        self.written_scalars.append(target.name)
        if source.name in self.scalars:
            self.scalars[target.name] = self.scalars[source.name]
        else:
            self.scalars.pop(target.name, None)

    def pass_by_value(self, name: str, value: Place) -> Place:
        """Return a private copy of an argument, which may be set only in part."""
        copy = self.allocate(name, value.type)
        if value.part is not None:
            self.store(copy, value)
        for to, source in zip(self.leaves(copy), self.leaves(value)) if value.part is None else ():
            self._move(to, source)
        return copy

    def operand(self, value: Any, kind: str) -> Any:
        """Return the element, of ``fp`` or ``fp2``, that an argument stands for."""
        value = self.load(value)
        is_cast = isinstance(value, Address) and value.is_cast
        value = value.place if isinstance(value, Address) else value
        if isinstance(value, Place) and kind == "fp" and value.type == "fp2" and is_cast:
            return self.member(value, PARTS[0])
        if isinstance(value, Place) and kind == "fp2" and value.part == 0 and value.within:
            return value.within[0]
        if not isinstance(value, Place | Constant) or value.type != kind:
            name = value.register if isinstance(value, Place) else "an argument"
            raise Unsupported(f"{name} is not an element of the field that is needed here")
        return value

    def source(self, value: Any) -> Register | int:
        """Return an operand as the source of an instruction."""
        if isinstance(value, Place):
            return value.register
        return value.value if isinstance(value, Constant) else int(self.integer(value))

    def apply(self, name: str, primitive: Primitive, arguments: Sequence[Any]) -> Place | None:
        """Record a primitive, and return its value if it has one."""
        if len(arguments) != len(primitive.parameters):
            raise Unsupported(f"{name} takes {len(primitive.parameters)} arguments")
        self.trusted[name] = None
        operands = {
            k: Typed(self.integer(v), primitive.integers[k])
            if k in primitive.integers
            else self.operand(v, primitive.kind)
            for k, v in zip(primitive.parameters, arguments)
        }

        def read(parameter: str) -> Register | int:
            if parameter.endswith("'"):
                return self.listing.compute("conj", (read(parameter[:-1]),), self.origin)
            if parameter not in operands:
                return self.listing.compute("times_i", (1,), self.origin)
            return self.source(operands[parameter])

        value = emit_expression(self.listing, primitive.value, self.origin, read)
        target = (
            operands[primitive.target] if primitive.target else self.allocate("%", primitive.kind)
        )
        if not isinstance(target, Place):
            raise Unsupported(f"{name} writes to a constant")
        self.emit("copy", target, value)
        return None if primitive.target else target

    def size(self, kind: Any) -> int:
        """Return how many elements of GF(p) a type holds, if it holds nothing else."""
        leaves = [leaf.type for leaf in self.leaves(Place("%", kind))]
        if not all(leaf in ELEMENTS for leaf in leaves):
            raise Unsupported("only field elements can be copied as a block")
        return len(leaves) + leaves.count("fp2")

    def block_copy(self, name: str, source: Any, target: Any, size: int) -> None:
        """Record a copy of memory, which must be of two whole objects of one type."""
        self.trusted[name] = None
        places = [getattr(self.load(value), "place", value) for value in (target, source)]
        if not isinstance(places[0], Place):
            raise Unsupported(f"{name} writes to a constant")
        if self.size(places[0].type) != size:
            raise Unsupported(f"{name} does not copy exactly one object")
        self.store(*places)
        if name == "memcpy" and isinstance(places[1], Place):
            self.keep_apart(places[0], places[1], name)
