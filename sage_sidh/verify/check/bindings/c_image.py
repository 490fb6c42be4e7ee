r"""
The bytes that a C variable starts with, and the integers that its declared type finds in them.

The type in LLVM's IR is not the declared one: clang splits an array where its zeros begin, and
writes a union as whichever member was set. So we lay the IR's constant out as bytes, and read those
as the debug information says that the program will.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.module import Module
    sage: from sage_sidh.verify.check.bindings.c_image import Image
    sage: module = Module("@t = constant { i16, [2 x i8] } { i16 258, [2 x i8] zeroinitializer }")
    sage: list(Image(module, "t").bytes)
    [2, 1, 0, 0]
"""

from collections.abc import Iterator
from typing import NamedTuple

from sage_sidh.readers.llvm.debug_info import SourceType
from sage_sidh.readers.llvm.module import Module
from sage_sidh.readers.llvm.syntax import Constant, Operand, Type
from sage_sidh.readers.llvm.values import Refusal
from sage_sidh.verify.check.bindings.words import MAX_BOUND_WORDS


class Address(NamedTuple):
    """A byte of a variable."""

    symbol: str
    offset: int


def address_of(pointer: Operand | None) -> Address:
    """Return where a constant pointer points."""
    if isinstance(pointer, Constant) and pointer.kind == "global":
        return Address(pointer.content, 0)
    if not isinstance(pointer, Constant) or pointer.kind != "getelementptr":
        raise Refusal("it does not lie in a variable")
    base, first, *others = (typed.operand for typed in pointer.content)
    symbol, offset = address_of(base)
    kind = pointer.type
    offset += first * kind.size
    for index in others:
        if kind.kind == "array":
            kind = kind.parts[0]
            offset += index * kind.size
        else:
            offset += kind.offsets[index]
            kind = kind.parts[index]
    return Address(symbol, offset % 2**64)


class Image:
    """The initial ``bytes`` of a variable, and the ``pointers`` among them by their offsets."""

    def __init__(self, module: Module, symbol: str) -> None:
        variable = module.variable(symbol)
        if variable is None or variable.initialiser is None:
            raise Refusal("it is declared here, but no variable of that name is defined")
        if variable.type.size > 8 * MAX_BOUND_WORDS:
            raise Refusal(f"it is larger than the limit of {8 * MAX_BOUND_WORDS} bytes")
        self.keywords = variable.keywords
        self.bytes = bytearray(variable.type.size)
        self.pointers: dict[int, Constant] = {}
        #: The bytes that the compiler leaves unset, and those of addresses.
        self._unknown: set[int] = set()
        self._store(0, variable.type, variable.initialiser)

    def _store(self, offset: int, kind: Type, value: Operand) -> None:
        if isinstance(value, int):
            self.bytes[offset : offset + kind.size] = value.to_bytes(kind.size, "little")
        elif isinstance(value, str):
            raise Refusal("the compiler does not give it as a constant")
        elif value.kind == "string":
            self.bytes[offset : offset + kind.size] = value.content
        elif value.kind == "aggregate":
            for k, (part, operand, _) in enumerate(value.content):
                start = k * part.size if kind.kind == "array" else kind.offsets[k]
                self._store(offset + start, part, operand)
        elif value.kind != "zeroinitializer":
            self.pointers[offset] = value
            self._unknown.update(range(offset, offset + kind.size))

    def integer(self, offset: int, kind: SourceType) -> int:
        """Return the integer of a type at an offset."""
        span = range(offset, offset + kind.size)
        if kind.kind != "int":
            raise Refusal("it holds something other than integers, such as a pointer")
        if span.stop > len(self.bytes):
            raise Refusal("it lies outside its variable")
        if not self._unknown.isdisjoint(span):
            raise Refusal("the compiler does not give each of its words as a number")
        content = self.bytes[span.start : span.stop]
        return int.from_bytes(content, "little", signed=kind.values.start < 0)


class Scalar(NamedTuple):
    """An integer or a pointer within a type. ``path + index`` is how C reaches it."""

    offset: int
    type: SourceType
    path: str
    index: tuple[int, ...]  # type: ignore[assignment]


def scalars(
    kind: SourceType, offset: int = 0, path: str = "", index: tuple[int, ...] = ()
) -> Iterator[Scalar]:
    """Yield the scalars of a type in the order of memory. A union counts as its first member."""
    if kind.size == 0:
        raise Refusal("its type has a part of unknown length")
    if kind.has_bit_field:
        raise Refusal("it has a bit-field")
    if kind.entry is not None:
        for k in range(kind.size // kind.entry.size):
            yield from scalars(kind.entry, offset + k * kind.entry.size, path, (*index, k))
    elif kind.kind == "struct":
        path += "".join(f"[{k}]" for k in index)
        end = 0
        for member in kind.members:
            if member.offset >= end:
                end = member.offset + member.type.size
                inner = f"{path}.{member.name}" if member.name else path
                yield from scalars(member.type, offset + member.offset, inner)
    else:
        yield Scalar(offset, kind, path, index)
