"""
What the compiler's debug information says of the source: types, names and lines.

The IR itself knows only sizes. It is from here that we learn that the first argument is ``P``, that
``P->z`` starts at its byte 80, and that this member is a field element.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from sage_sidh.readers.llvm.module import Function, Module
from sage_sidh.readers.llvm.syntax import unescape
from sage_sidh.readers.llvm.values import Refusal

_MAX_DEPTH = 60
_FIELD = re.compile(r'\b(\w+): ("[^"]*"|[^,)]*)')
_POINTERS = ("pointer_type", "reference_type")
_QUALIFIERS = ("const_type", "volatile_type", "restrict_type")


class Member(NamedTuple):
    """A member of a struct. Those of a Rust tuple are named 0, 1 and so on."""

    name: str
    offset: int
    type: "SourceType"


@dataclass(frozen=True)
class SourceType:
    """An ``int``, ``pointer``, ``array``, ``struct`` or ``other`` type of the source."""

    kind: str
    size: int
    #: As the source spells it. Two types are equal even if they are spelled in different ways.
    name: str = field(default="", compare=False)
    #: The name that a struct was first given.
    tag: str = ""
    #: ``"fp"`` or ``"fp2"``, if the library file says that this is a field element.
    element: str | None = None
    #: The values of an integer.
    values: range = range(0)
    members: tuple[Member, ...] = ()
    entry: "SourceType | None" = None
    #: What a pointer points to. It is found on demand, since a struct may point to itself.
    pointee: Callable[[], "SourceType"] | None = field(default=None, compare=False)
    #: For a scalar, its name in C without typedefs or a sign.
    basic: str = field(default="", compare=False)
    is_const: bool = field(default=False, compare=False)
    is_restrict: bool = field(default=False, compare=False)
    #: Whether a struct has a bit-field. Those are not among its ``members``.
    has_bit_field: bool = False


VOID = SourceType("other", 0, "void")


class Signature(NamedTuple):
    """A function as its source declares it."""

    name: str
    parameters: list[tuple[str, SourceType]]
    returns: SourceType

    def __str__(self) -> str:
        parameters = ", ".join(f"{kind.name} {name}" for name, kind in self.parameters)
        return f"{self.returns.name} {self.name}({parameters})".replace("* ", "*")


class DebugInfo:
    """The metadata of a module. ``elements`` maps the names of types to ``fp`` or ``fp2``."""

    def __init__(self, module: Module, elements: Mapping[str, str]) -> None:
        self._text, self._metadata, self._elements = module.text, module.metadata, elements
        self._nodes: dict[str, dict[str, str]] = {}
        self._types: dict[str, SourceType] = {}

    def node(self, reference: str | None) -> dict[str, str]:
        """Return the fields of a node. One that is absent has none."""
        reference = reference or ""
        if reference not in self._nodes:
            self._nodes[reference] = {
                key: unescape(value).decode(errors="replace") if '"' in value else value
                for key, value in _FIELD.findall(self._metadata.get(reference, ""))
            }
        return self._nodes[reference]

    def items(self, reference: str | None) -> list[str]:
        """Return the entries of a node that is a list."""
        text = self._metadata.get(reference or "", reference or "")
        return re.findall(r'![0-9]+|!"[^"]*"|null', text)

    def _number(self, reference: str, key: str) -> int:
        text = self.node(reference).get(key, "")
        return int(text) if re.fullmatch("[0-9]{1,20}", text) else 0

    def lines(self, location: str) -> Iterator[tuple[str, int]]:
        """Yield the file and line of an instruction, then of each call that was inlined there."""
        for _ in range(_MAX_DEPTH):
            node = self.node(location)
            file = self.node(node.get("file") or self.node(node.get("scope")).get("file"))
            if self._number(location, "line"):
                path = os.path.join(file.get("directory", ""), file.get("filename", ""))
                yield os.path.normpath(path), self._number(location, "line")
            if "inlinedAt" not in node:
                return
            location = node["inlinedAt"]

    def declared_types(self, reference: str) -> list[SourceType]:
        """Return the type that a function returns, then those of its parameters."""
        prototype = self.node(self.node(reference).get("type"))
        return [self.type(k) for k in self.items(prototype.get("types"))]

    def signature(self, function: Function) -> Signature:
        """Return the names and types of a function's parameters."""
        node, types = self.node(function.debug), self.declared_types(function.debug)
        if not types:
            raise Refusal(f"the compiler gave no debug information for {function.name}")
        variables = map(self.node, self.items(node.get("retainedNodes")))
        names = {variable.get("arg"): variable.get("name") for variable in variables}
        parameters = [(names.get(str(k)) or f"_{k}", types[k]) for k in range(1, len(types))]
        return Signature(node.get("name", function.name), parameters, types[0])

    def element_types(self) -> list[SourceType]:
        """Return each type here that the library file calls a field element."""
        names = "|".join(map(re.escape, self._elements))
        named = re.compile(rf'_(?:typedef|structure_type), name: "(?:{names})"')
        starts = [self._text.rfind("\n", 0, k.start()) + 1 for k in named.finditer(self._text)]
        found = [self.type(self._text[start : start + 20].partition(" ")[0]) for start in starts]
        return [kind for kind in found if kind.size and kind.element]

    def type(self, reference: str | None, depth: int = 0) -> SourceType:
        """Return the type that a node describes."""
        if not reference or not self.node(reference):
            return VOID
        if depth > _MAX_DEPTH:
            raise Refusal("a type is nested too deeply")
        if reference not in self._types:
            found = self._type(reference, depth + 1)
            node = self.node(reference)  # In Rust each struct has an identifier of its own.
            element = self._elements.get(node.get("identifier") or node.get("name", ""))
            self._types[reference] = replace(found, element=element or found.element)
        return self._types[reference]

    def _type(self, reference: str, depth: int) -> SourceType:
        node = self.node(reference)
        tag, name = node.get("tag", "").removeprefix("DW_TAG_"), node.get("name", "")
        size = self._number(reference, "size") // 8
        name = re.sub(r"\w+::", "", name)  # Rust gives the whole path of each type in a name.
        if tag in _POINTERS:
            name = name or f"{self._spelling(node.get('baseType'))} *"
            pointee = partial(self.type, node.get("baseType"))
            return SourceType("pointer", 8, name, pointee=pointee, basic="a pointer")
        if tag in ("structure_type", "union_type"):
            members = tuple(self._members(node.get("elements"), depth))
            return SourceType(
                "struct",
                size,
                name,
                tag=node.get("identifier", name),
                members=members,
                has_bit_field=any(map(self._is_bit_field, self.items(node.get("elements")))),
            )
        if encoding := re.fullmatch(r"DW_ATE_(boolean|(un)?signed)\w*", node.get("encoding", "")):
            count = 2 if encoding[1] == "boolean" else 256 ** min(size, 16)
            least = -count // 2 if encoding[1] == "signed" else 0
            values, basic = (
                range(least, least + count),
                re.sub("^unsigned | unsigned| int$", "", name),
            )
            return SourceType("int", size, name, values=values, basic=basic)
        base = self.type(node.get("baseType"), depth)
        if tag == "array_type":
            for subrange in reversed(self.items(node.get("elements"))[:_MAX_DEPTH]):
                count = self._number(subrange, "count")
                base = SourceType("array", count * base.size, f"{base.name}[{count}]", entry=base)
            return base
        if tag in ("typedef", "enumeration_type"):
            return replace(base, name=name, tag=base.tag or (name if base.members else ""))
        if tag in _QUALIFIERS:
            is_const = base.is_const or tag == "const_type"
            is_restrict = base.is_restrict or tag == "restrict_type"
            name = self._spelling(reference)
            return replace(base, name=name, is_const=is_const, is_restrict=is_restrict)
        return SourceType("other", size, name, basic=name)

    def _spelling(self, reference: str | None) -> str:
        """Return how C writes a type, without looking into any struct."""
        words: list[str] = []
        node = self.node(reference)
        while "name" not in node and "baseType" in node and len(words) < _MAX_DEPTH:
            tag = node.get("tag", "").removeprefix("DW_TAG_").removesuffix("_type")
            words.insert(0, {"pointer": "*", "array": "[]"}.get(tag, tag))
            node = self.node(node["baseType"])
        name = node.get("name", "void")
        return " ".join(["const", name, *words[1:]] if words[:1] == ["const"] else [name, *words])

    def _is_bit_field(self, member: str) -> bool:
        return "BitField" in self.node(member).get("flags", "")

    def _members(self, reference: str | None, depth: int) -> Iterator[Member]:
        for item in self.items(reference):
            node = self.node(item)
            is_bit_field = self._is_bit_field(item)
            if is_bit_field and self._number(item, "size") > 32:
                raise Refusal("gcc and clang compute differently with a bit-field wider than int")
            if node.get("tag") == "DW_TAG_member" and not is_bit_field:
                name = re.sub("^__(?=[0-9]+$)", "", node.get("name", ""))
                offset = self._number(item, "offset") // 8
                yield Member(name, offset, self.type(node.get("baseType"), depth))
