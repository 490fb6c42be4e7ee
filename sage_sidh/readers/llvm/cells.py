"""
The field elements in memory, and the registers of the listing that they stand for.

An element is opaque: its bytes only remember which :class:`Element` they belong to. Each element is
a temporary of the listing, which is never overwritten, so it can be found wherever its bytes go.

A *cell* is a place in a variable that has the type of an element, such as ``P->x``. It has a
register of that name. The listing goes through those registers whenever it can, so that it reads
like the source, and so that a repair of the listing is a repair of the source.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.program.listing import PARTS, Instruction, Listing, Register
from sage_sidh.readers.llvm.debug_info import SourceType
from sage_sidh.readers.llvm.memory import bytes_of, whole
from sage_sidh.readers.llvm.values import Byte, Pointer, Refusal, Symbolic

#: A register that nothing writes.
_NOTHING = Register("%nothing")


class ElementLayout(NamedTuple):
    """How the build stores elements."""

    #: The type of an ``fp`` and of an ``fp2``, as far as the build has them.
    types: dict[str, SourceType]
    #: Where the real and the imaginary part of an ``fp2`` start, if the types show that.
    halves: tuple[int, ...] = ()

    @classmethod
    def of(cls, found: Iterable[SourceType], parts: Sequence[str] = PARTS) -> "ElementLayout":
        """Return the layout of the element types that were found. ``parts`` names the halves."""
        types: dict[str, SourceType] = {}
        for kind in found:
            if types.setdefault(str(kind.element), kind).size != kind.size:
                raise InputError(f"the types that the library calls {kind.element} differ in size")
        fp, fp2 = types.get("fp"), types.get("fp2")
        if not fp or not fp2 or fp2.size != 2 * fp.size:
            return cls(types)
        if fp2.entry and fp2.entry.element == "fp":
            return cls(types, (0, fp.size))
        offsets = {m.name: m.offset for m in fp2.members if m.type.element == "fp"}
        return cls(
            types, tuple(map(offsets.__getitem__, parts)) if set(offsets) == set(parts) else ()
        )

    def size(self, kind: str) -> int:
        """Return the bytes of an ``fp`` or an ``fp2``."""
        if kind not in self.types:
            raise Refusal(f"the source has none of the types that the library file calls {kind}")
        return self.types[kind].size

    def spans(self, kind: str) -> list[slice]:
        """Return the bytes of each piece of an element: its two halves, or else all of it."""
        if kind == "fp2" and self.halves:
            return [slice(start, start + self.size("fp")) for start in self.halves]
        return [slice(0, self.size(kind))]


class Variable(NamedTuple):
    """What lives in a block: one object, or as many as fit."""

    #: The name of its registers. A number after ``#`` keeps apart the variables of one name.
    name: str
    type: SourceType
    #: Whether even the first object is named with an index, as ``P[0]`` is.
    is_indexed: bool = False

    @property
    def shown(self) -> str:
        """The name in the source."""
        return self.name.partition("#")[0]


@dataclass(eq=False)
class Element(Symbolic):
    """An element of GF(p), a half of one of GF(p²), or all of one whose halves are not known."""

    value: Register | int
    #: A digest of how it was computed from the inputs, by which two runs are compared.
    history: str
    #: The cell that it was first put in.
    home: Register | None = None
    #: If an unknown scalar has swapped it into its place: all the pieces that it may be.
    alternatives: Sequence["Element"] = ()


#: An element of either field, as its one or two pieces.
Pieces = Sequence[Element]

#: What bytes that are all zero stand for.
ZERO = Element(0, "0")


def digest(history: object) -> str:
    """Return a short name for the way in which something was computed."""
    return blake2b(repr(history).encode(), digest_size=20).hexdigest()


def _leaves(
    kind: SourceType, name: str, start: int, span: range
) -> Iterator[tuple[int, SourceType, str]]:
    """Yield the offset, type and name of each element or scalar of an object that meets a span."""
    if start >= span.stop or start + kind.size <= span.start:
        return
    if kind.element or kind.kind not in ("array", "struct"):
        yield start, kind, name
    elif kind.entry and kind.entry.size:
        size, end = kind.entry.size, min(kind.size, span.stop - start)
        for offset in range(max(0, span.start - start) // size * size, end, size):
            yield from _leaves(kind.entry, f"{name}[{offset // size}]", start + offset, span)
    else:
        for member in kind.members:
            yield from _leaves(member.type, f"{name}.{member.name}", start + member.offset, span)


def leaves(pointer: Pointer, size: int) -> Iterator[tuple[Pointer, SourceType, Register]]:
    """Yield the address, type and register of each element or scalar that some memory meets."""
    variable, span = pointer.block.variable, range(pointer.offset, pointer.offset + size)
    if not variable or not variable.type.size:
        return
    step = variable.type.size
    for start in range(span.start // step * step, span.stop, step):
        name = (
            f"{variable.name}[{start // step}]" if start or variable.is_indexed else variable.name
        )
        for offset, kind, leaf in _leaves(variable.type, name, start, span):
            yield pointer.moved(offset - pointer.offset), kind, Register(leaf)


class Cells:
    """The listing of one run, and what each cell's register holds at the end of it."""

    def __init__(self, layout: ElementLayout) -> None:
        self.layout, self.listing = layout, Listing()
        #: The line that new instructions come from.
        self.origin = ""
        #: Whether bytes that are all zero were taken for the element 0.
        self.has_read_zeros = False
        #: Returns the constant that some plain bytes are, if they are one.
        self.constant: Callable[[list[Byte], str], Pieces | None] = lambda content, kind: None
        self._holds: dict[Register, Element | None] = {}

    def within(self, pointer: Pointer, size: int) -> Iterator[tuple[Pointer, str, Register]]:
        """Yield the address, field and register of each cell that some memory reaches into."""
        return (
            (at, kind.element, cell) for at, kind, cell in leaves(pointer, size) if kind.element
        )

    def register(self, pointer: Pointer, kind: str) -> Register | None:
        """Return the register of the cell, or the half of one, that is at an address."""
        for start, field, register in self.within(pointer, 1):
            distance = pointer.offset - start.offset
            if field == kind and not distance:
                return register
            if (field, kind) == ("fp2", "fp") and distance in self.layout.halves:
                return register._replace(part=self.layout.halves.index(distance))
        return None

    def pieces(self, content: list[Byte], kind: str) -> Pieces | None:
        """Return the element that some bytes are, if they are one."""
        if content and type(content[0]) is int and (constant := self.constant(content, kind)):
            return constant
        parts = [content[span] for span in self.layout.spans(kind)]
        found = [ZERO if part and part.count(0) == len(part) else whole(part) for part in parts]
        pieces = [piece for piece in found if isinstance(piece, Element)]
        is_whole = len(pieces) == len(parts) and len(content) == self.layout.size(kind)
        return pieces if is_whole else None

    def at(self, pointer: Pointer, kind: str) -> Pieces | None:
        """Return the element at an address, without counting that as an access."""
        end = pointer.offset + self.layout.size(kind)
        return self.pieces(pointer.block.content[pointer.offset : end], kind)

    def content(self, pieces: Pieces, kind: str) -> list[Byte]:
        """Return the bytes of an element."""
        content: list[Byte] = [0] * self.layout.size(kind)
        for piece, span in zip(pieces, self.layout.spans(kind)):
            content[span] = bytes_of(piece, span.stop - span.start)
        return content

    def new(self, value: Register | int, kind: str, history: object) -> Pieces:
        """Return an element with the value that a register has now."""
        made = digest(history)
        if isinstance(value, Register) and not value.name.startswith("%"):
            value = self.listing.compute("copy", (value,), self.origin)
        if len(self.layout.spans(kind)) == 1:
            return [Element(value, made)]
        halves: list[Register | int] = [value, 0]
        if isinstance(value, Register):
            halves = [Register(value.name, 0), Register(value.name, 1)]
        return [Element(half, f"{made}.{k}") for k, half in enumerate(halves)]

    def holds(self, cell: Register, pieces: Pieces) -> bool:
        """Return whether a cell's register has the value of an element."""
        return [self._holds.get(part) for part in self._parts(cell, len(pieces))] == list(pieces)

    def _parts(self, cell: Register, count: int) -> list[Register]:
        return [cell] if count == 1 else [Register(cell.name, k) for k in range(count)]

    def note(self, cell: Register, pieces: Sequence[Element | None]) -> None:
        """Note that a cell's register has the value of an element."""
        for part, piece in zip(self._parts(cell, len(pieces)), pieces):
            self._holds[part] = piece
            if piece and piece is not ZERO and not (piece.home and self.holds(piece.home, [piece])):
                piece.home = part

    def source(self, pieces: Pieces, cell: Register | None = None) -> Register | int:
        """Return an operand with the value of an element: ``cell`` if that has it."""
        self.has_read_zeros |= ZERO in pieces
        if cell and self.holds(cell, pieces):
            return cell
        values = [k.home if k.home and self.holds(k.home, [k]) else k.value for k in pieces]
        if len(values) == 1 or (isinstance(values[0], int) and values[1] == 0):
            return values[0]
        if isinstance(values[0], Register) and values == self._parts(values[0], 2):
            return Register(values[0].name)
        return self.listing.compute("join", tuple(values), self.origin)

    def assign(self, cell: Register, pieces: Pieces, source: Register | None = None) -> None:
        """Give a cell's register the value of an element, unless it has that already."""
        if not self.holds(cell, pieces):
            self.listing.emit(
                Instruction("copy", cell, (self.source(pieces, source),), self.origin)
            )
            self.note(cell, pieces)

    def settle(self, pointer: Pointer, kind: str, cell: Register) -> list[str | None]:
        """Make a cell's register agree with memory, set or not. Return its pieces' histories."""
        if pieces := self.at(pointer, kind):
            self.assign(cell, pieces)
            return [piece.history for piece in pieces]
        is_split = len(self.layout.spans(kind)) == 2
        if cell.part is not None:  # A half can be unset only with the other, which is set again.
            pointer, cell, is_split = (
                pointer.moved(-self.layout.halves[cell.part]),
                Register(cell.name),
                True,
            )
        halves = [self.at(pointer.moved(k), "fp") for k in self.layout.halves if is_split]
        self.listing.emit(Instruction("move", cell, (_NOTHING,), self.origin))
        self.note(cell, [None] * (len(halves) or 1))
        for part, half in enumerate(halves):
            if half:
                self.assign(Register(cell.name, part), half)
        return [half[0].history if half else None for half in halves]
