r"""
The words of LLVM's textual IR: types, constants and typed operands.

Sizes are those of a little-endian machine with 64-bit pointers. What is not understood, such as a
floating-point number or a vector, raises a ``Refusal``.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.syntax import Tokens
    sage: struct = Tokens("{ i8, [3 x i32], ptr }").type()
    sage: struct.size, struct.offsets
    (24, (0, 4, 16))
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from sage_sidh._support.errors import quote
from sage_sidh.readers.llvm.values import Refusal

Item = TypeVar("Item")

_MAX_NESTING = 12
_TOKEN = re.compile(r'[c%@]?"[^"]*"|[%@!#]?[-\w$.]+|\S')
_NUMBER = re.compile(r"-?[0-9]{1,1300}")
_STARTS_TYPE = re.compile(r"i[0-9]+$|ptr$|void$|float$|double$|x86_fp80$|[%[{<]")
_CASTS = ("bitcast", "inttoptr", "ptrtoint")
_WORDS = {"true": 1, "false": 0, "null": 0}
_CONSTANTS = ("zeroinitializer", "undef", "poison", "getelementptr", *_CASTS, *_WORDS)


@dataclass(frozen=True)
class Type:
    """An ``int``, ``pointer``, ``array`` or ``struct``; or ``other``, which is never computed."""

    kind: str
    size: int
    alignment: int
    bits: int = 0
    #: The fields of a struct, or the one type of an array's entries.
    parts: tuple["Type", ...] = ()
    offsets: tuple[int, ...] = ()
    count: int = 0
    name: str = field(default="", compare=False)


POINTER = Type("pointer", 8, 8, 64)
VOID = Type("other", 0, 1)
_SIMPLE = {"ptr": POINTER, "void": VOID} | {
    name: Type("other", size, size)
    for name, size in (("float", 4), ("double", 8), ("x86_fp80", 16))
}


@dataclass(frozen=True, eq=False)
class Constant:
    """A global, string, aggregate, getelementptr, zeroinitializer or undef."""

    kind: str
    type: Type
    content: Any = None


#: The name of a register, an integer, or another constant.
Operand = str | int | Constant


class Typed(NamedTuple):
    """An operand with its type, and with attributes such as ``noalias`` or ``byval(type)``."""

    type: Type
    operand: Operand
    attributes: dict[str, Type | None]


def round_up(size: int, alignment: int) -> int:
    """Return the least multiple of ``alignment`` that is not below ``size``."""
    return -(-size // alignment) * alignment


def unescape(text: str) -> bytes:
    r"""Return the bytes of a name or a string, without its quotes and with ``\41`` decoded."""

    def decoded(match: re.Match[bytes]) -> bytes:
        return bytes([int(match[1], 16)]) if match[1] else b"\\"

    return re.sub(rb"\\([0-9A-Fa-f]{2})|\\\\", decoded, text.strip('"').encode(errors="replace"))


def _struct(parts: Sequence[Type], is_packed: bool) -> Type:
    offsets, size, alignment = [], 0, 1
    for part in parts:
        if not is_packed:
            size, alignment = round_up(size, part.alignment), max(alignment, part.alignment)
        offsets.append(size)
        size += part.size
    return Type("struct", round_up(size, alignment), alignment, 0, tuple(parts), tuple(offsets))


class Tokens:
    """One line of IR, read from the left. ``named_type`` looks up a type like ``%struct.point``."""

    def __init__(self, line: str, named_type: Callable[[str], Type] | None = None) -> None:
        self._rest = _TOKEN.findall(line)[::-1]
        self._named_type = named_type
        self._depth = 0

    def peek(self) -> str:
        """Return the next token, which is empty at the end of the line."""
        return self._rest[-1] if self._rest else ""

    def take(self) -> str:
        """Return the next token, and move on."""
        if not self._rest:
            raise Refusal("a line of the compiler's output ends too early")
        return self._rest.pop()

    def accept(self, *tokens: str) -> str:
        """Take the next token if it is one of ``tokens``."""
        return self.take() if self.peek() in tokens else ""

    def expect(self, token: str) -> None:
        """Take the next token, which must be ``token``."""
        if not self.accept(token):
            raise self.unreadable()

    def unreadable(self) -> Refusal:
        """Return the error for the next token."""
        return Refusal(f"cannot read {quote(self.peek())} in the compiler's output")

    def number(self) -> int:
        """Read an integer."""
        if not _NUMBER.fullmatch(self.peek()):
            raise self.unreadable()
        return int(self.take())

    def until(self, closing: str, read: Callable[[], Item]) -> list[Item]:
        """Read items, with or without commas between them, up to a closing bracket."""
        self._depth += 1
        if self._depth > _MAX_NESTING:
            raise Refusal("a type or a constant is nested too deeply")
        items = []
        while not self.accept(closing):
            items.append(read())
            self.accept(",")
        self._depth -= 1
        return items

    def _skip(self) -> None:
        if self.take() == "(":
            self.until(")", self._skip)

    def keywords(self) -> frozenset[str]:
        """Read all that stands before the next type, such as ``nsw`` or ``internal``."""
        words = set()
        while not _STARTS_TYPE.match(self.peek()):
            words.add(self.peek())
            self._skip()
        return frozenset(words)

    def type(self) -> Type:
        """Read a type. That of a function counts as the type that it returns."""
        found = self._plain_type()
        while self.peek() in ("*", "("):
            found = POINTER if self.peek() == "*" else found
            self._skip()
        return found

    def _plain_type(self) -> Type:
        token = self.take()
        if token in _SIMPLE:
            return _SIMPLE[token]
        if re.fullmatch(r"i[1-9][0-9]{0,3}", token):
            size = 1 << ((int(token[1:]) - 1) // 8).bit_length()
            return Type("int", size, min(size, 16), int(token[1:]))
        if token[0] == "%" and self._named_type:
            return POINTER if self.peek() == "*" else replace(self._named_type(token), name=token)
        if token == "[":
            count = self.number()
            self.expect("x")
            parts = self.until("]", self.type)
            if len(parts) == 1 and 0 <= count < 2**64:
                size, alignment = count * parts[0].size, parts[0].alignment
                return Type("array", size, alignment, parts=(parts[0],), count=count)
        elif token == "{" or (token == "<" and self.accept("{")):
            parts = self.until("}", self.type)
            return _struct(parts, is_packed=token == "<" and bool(self.accept(">")))
        raise Refusal(f"the type that begins with {quote(token)} is not read, nor is any vector")

    def typed(self) -> Typed:
        """Read a type, any attributes, and an operand."""
        kind = self.type()
        attributes: dict[str, Type | None] = {}
        while self.peek().replace("_", "").isalpha() and self.peek() not in _CONSTANTS:
            name = self.take()
            attributes[name] = None
            if name in ("byval", "sret") and self.accept("("):
                attributes[name] = self.type()
                self.expect(")")
            elif name == "align" or self.peek() == "(":
                self._skip()
        return Typed(kind, self.operand(kind), attributes)

    def operand(self, kind: Type) -> Operand:
        """Read an operand whose type is known."""
        if kind.bits and _NUMBER.fullmatch(self.peek()):
            return self.number() % (1 << kind.bits)
        token = self.take()
        if token[0] == "%":
            return token
        if token in _WORDS:
            return _WORDS[token]
        if token[0] == "@":
            return Constant("global", kind, token[1:].strip('"'))
        if token in ("zeroinitializer", "undef", "poison"):
            return Constant(token.replace("poison", "undef"), kind)
        if token.startswith('c"'):
            return Constant("string", kind, unescape(token[1:]))
        if token in ("[", "{") or (token == "<" and self.accept("{")):
            items = self.until("]" if token == "[" else "}", self.typed)
            self.accept(">" if token == "<" else "\n")
            return Constant("aggregate", kind, items)
        if token == "getelementptr":
            while self.take() != "(":
                pass
            base = self.type()
            self.expect(",")
            return Constant(token, base, self.until(")", self.typed))
        if token in _CASTS and self.accept("("):
            casts = self.until(")", self._cast)
            if len(casts) == 1:
                return casts[0]
        raise Refusal(f"the constant {quote(token)} is not read, nor is floating point or assembly")

    def _cast(self) -> Operand:
        source = self.typed()
        self.expect("to")
        if self.type().bits != source.type.bits:
            raise Refusal("an address is cut short")
        return source.operand
