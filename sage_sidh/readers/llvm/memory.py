"""
BlockMemory, byte by byte.

A byte holds a number, or remembers which byte of which other value it is. So a copy needs no rule
of its own, whether it is an assignment of structs, a ``memcpy`` or a loop over limbs: a field
element arrives whole exactly if all its bytes do.

Every access is checked, and one that C or Rust leaves undefined is refused.
"""

from dataclasses import dataclass, field

from sage_sidh.readers.llvm.syntax import Type
from sage_sidh.readers.llvm.values import (
    UNSET,
    Block,
    Byte,
    Bytes,
    Pointer,
    Refusal,
    Unknown,
    Value,
    unknown_of,
)

MAX_BYTES = 2**25
_MAX_VALUE_BYTES = 2**12


@dataclass(eq=False)
class Promise:
    """
    What ``restrict`` promises for the time of one call: that a byte which is written is reached
    only through that parameter, or only in other ways.
    """

    #: The bytes that were reached, and those that were written: in other ways, then through it.
    reached: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))
    written: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))

    def note(self, pointer: Pointer, size: int, is_write: bool) -> None:
        """Record an access, refusing one that breaks the promise."""
        span, way = range(pointer.offset, pointer.offset + size), self in pointer.promises
        if not (self.reached if is_write else self.written)[not way].isdisjoint(span):
            raise Refusal(f"{pointer.block} is reached by two pointers, which restrict forbids")
        self.reached[way].update(span)
        if is_write:
            self.written[way].update(span)


def bytes_of(value: object, size: int) -> list[Byte]:
    """Return the bytes of a value that is only ever copied whole, such as a pointer."""
    return [(value, k, size) for k in range(size)]


def whole(content: list[Byte]) -> Value | None:
    """Return the value whose :func:`bytes_of` these are, if there is one."""
    first = content[0] if content else None
    if isinstance(first, tuple) and content == bytes_of(first[0], len(content)):
        return first[0]
    return None


def _parts(kind: Type) -> list[tuple[int, Type]]:
    """Return the offset and the type of each part of a struct or an array."""
    if not kind.size:
        return []
    if kind.kind == "array":
        return [(k * kind.parts[0].size, kind.parts[0]) for k in range(kind.count)]
    if kind.kind == "struct":
        return list(zip(kind.offsets, kind.parts))
    raise Refusal("floating point is not read")


def stored_size(kind: Type) -> int:
    """Return how many bytes a load or a store touches."""
    return (kind.bits + 7) // 8 or kind.size


def encode(kind: Type, value: Value) -> list[Byte]:
    """Return the bytes of a value."""
    size = stored_size(kind)
    if size > _MAX_VALUE_BYTES:
        raise Refusal("a value in registers is too large")
    if isinstance(value, int):
        return list(value.to_bytes(size, "little"))
    if isinstance(value, Unknown):
        return [value] * size
    if kind.bits:
        return value.content if isinstance(value, Bytes) else bytes_of(value, size)
    content: list[Byte] = [UNSET] * size
    for (offset, part), item in zip(_parts(kind), value):
        content[offset : offset + stored_size(part)] = encode(part, item)
    return content


def decode(kind: Type, content: list[Byte]) -> Value:
    """Return the value of some bytes."""
    if not kind.bits:
        return tuple(decode(part, content[k : k + stored_size(part)]) for k, part in _parts(kind))
    try:
        return int.from_bytes(content, "little") & ((1 << kind.bits) - 1)
    except TypeError:
        if isinstance(content[0], Unknown) and content.count(content[0]) == len(content):
            return content[0]
        value = whole(content)
        return Bytes(content) if value is None else value


class BlockMemory:
    """The blocks of one run."""

    def __init__(self) -> None:
        self.serial = self._live_bytes = 0
        #: How many bytes were allocated or written, in all.
        self.traffic = 0
        #: The least serial of a block that was written. It tells which calls have side effects.
        self.oldest_written = 0

    def allocate(self, size: int, fill: Byte = UNSET) -> Pointer:
        """Return a pointer to a new block."""
        self.serial += 1
        self._live_bytes += size
        self.traffic += size
        if self._live_bytes > MAX_BYTES:
            raise Refusal(f"the program needs more memory than the limit of {MAX_BYTES >> 20} MiB")
        return Pointer(Block([fill] * size, self.serial), 0, 0, size)

    def release(self, block: Block) -> None:
        """End the life of a block."""
        self._live_bytes -= len(block.content)
        block.is_live, block.content = False, []

    def _reach(self, pointer: Value, size: int, is_write: bool) -> Block:
        if not isinstance(pointer, Pointer):
            if isinstance(pointer, int):
                raise Refusal("a null pointer, or a number, is used as an address")
            raise Refusal(f"an address depends on {unknown_of(pointer).reason}")
        block = pointer.block
        if not block.is_live:
            raise Refusal(f"a pointer to {block} is used after its scope")
        if pointer.offset < pointer.start or pointer.offset + size > pointer.end:
            raise Refusal(f"an access is out of the bounds of {block}, or of one of its members")
        for promise in block.promises:
            promise.note(pointer, size, is_write)
        return block

    def read(self, pointer: Value, size: int) -> list[Byte]:
        """Return the bytes at a pointer."""
        block, end = self._reach(pointer, size, is_write=False), pointer.offset + size
        if end > block.read_extent:
            block.read_extent = end
        return block.content[pointer.offset : end]

    def write(self, pointer: Value, content: list[Byte]) -> None:
        """Put bytes at a pointer."""
        block = self._reach(pointer, len(content), is_write=True)
        if block.is_constant:
            raise Refusal("a constant is written to")
        end = pointer.offset + len(content)
        if block.const_bytes and any(
            block.content[k] is not UNSET
            for k in block.const_bytes.intersection(range(pointer.offset, end))
        ):
            raise Refusal(f"{block} is const, and is written a second time")
        block.content[pointer.offset : end] = content
        self.traffic += len(content)
        if end > block.written_extent:
            block.written_extent = end
        if block.serial < self.oldest_written:
            self.oldest_written = block.serial
