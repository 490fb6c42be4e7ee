"""What the names in Rust sources stand for: functions, constants and types."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sage_sidh.program.library import Library
from sage_sidh.program.machine import Array, Place, Pointer, Struct
from sage_sidh.program.reader import Function, Reader
from sage_sidh.program.syntax import (
    Unsupported,
    field_of,
    parse_source,
    parts_of,
    text_of,
    unsupported,
)

#: Attributes that do not change what a function computes.
_HARMLESS = re.compile(
    r"#\[\s*(inline|allow|expect|must_use|doc|cold|rustfmt::skip|cfg|no_mangle|track_caller"
    r"|deprecated)\b"
)
_RENAMED = "as"


def _base_name(text: str) -> str:
    """Return ``Point`` for ``crate::Point<F>``, and ``F`` for ``<F>``."""
    names = re.findall(r"\w+", re.sub(r"(::)?<.*", "", text.strip().removeprefix("<")))
    return names[-1] if names else text


def tuple_type(kinds: Sequence[Any]) -> Struct:
    """Return the type of a tuple."""
    return Struct("tuple", tuple((str(k), kind) for k, kind in enumerate(kinds)))


def _imports(node: Any, module: str = "") -> Iterator[tuple[str, str]]:
    """Yield each name of a ``use`` with the module that it comes from. A glob is ``module::*``."""
    if node.type == "use_as_clause":
        yield text_of(field_of(node, "alias")), _RENAMED
    elif node.type == "scoped_use_list":
        path = field_of(node, "path")
        yield from _imports(field_of(node, "list"), _base_name(text_of(path)) if path else module)
    elif node.type == "use_list":
        for part in parts_of(node):
            yield from _imports(part, module)
    else:
        *_, module, name = module, module, *re.findall(r"\w+|\*", text_of(node))
        yield f"{module}::*" if name == "*" else name, module


class RustItems(Reader):
    """The top level of ``files``, a mapping from names to texts."""

    def __init__(
        self, library: Library, files: Mapping[str, str], defines: Mapping[str, int | None]
    ) -> None:
        super().__init__(library, next(iter(files)))
        self.defines = {name: value for name, value in defines.items() if value is not None}
        self.constants: dict[str, list[Function]] = {}
        #: The attribute that may rewrite a function, by the function's position.
        self.rewritten: dict[tuple[str, int], str] = {}
        #: By file and name, the module that a name is imported from.
        self.imports: dict[tuple[str, str], str] = {}
        self.dropped: set[str] = set()
        for file, text in files.items():
            self._index(parse_source(text, "rust"), file, "", frozenset())

    def _index(self, parent: Any, file: str, owner: str, outer: frozenset[str]) -> None:
        attributes: list[str] = []
        for node in parts_of(parent):
            name = text_of(field_of(node, "name")) if field_of(node, "name") else ""
            if node.type == "attribute_item":
                attributes.append(text_of(node))
                continue
            conditions = outer | {text for text in attributes if re.match(r"#\[\s*cfg\b", text)}
            if node.type == "use_declaration" and not node.has_error:
                self.imports |= {(file, k): v for k, v in _imports(field_of(node, "argument"))}
            elif node.type == "impl_item" and field_of(node, "body"):
                kind, trait = field_of(node, "type"), field_of(node, "trait")
                # The methods of a reference or an array are not those of what it holds.
                is_named = kind.type.endswith(("type_identifier", "generic_type"))
                implemented = _base_name(text_of(kind)) if is_named else text_of(kind)
                if trait and _base_name(text_of(trait)) == "Drop":
                    self.dropped.add(implemented)
                self._index(field_of(node, "body"), file, implemented, conditions)
            elif node.type == "struct_item" and name not in self.library.types:
                self.define_type(name, partial(self._struct, name, node))
            elif node.type in ("function_item", "const_item"):
                table = self.functions if node.type == "function_item" else self.constants
                table.setdefault(f"{owner}::{name}" if owner else name, []).append(
                    Function(node, file, owner, conditions)
                )
                for attribute in (text for text in attributes if not _HARMLESS.match(text)):
                    self.rewritten[file, node.start_byte] = attribute
            attributes = []

    def function(self, name: str) -> Function:
        methods = [key for key in self.functions if key.endswith(f"::{name}")]
        return super().function(
            methods[0] if len(methods) == 1 and name not in self.functions else name
        )

    def _struct(self, name: str, node: Any) -> Struct:
        body = field_of(node, "body")
        if not body or body.type != "field_declaration_list":
            raise unsupported(node)
        members = (member for member in parts_of(body) if member.type == "field_declaration")
        fields = ((text_of(field_of(m, "name")), self._type(field_of(m, "type"))) for m in members)
        kind = Struct(name, tuple(fields))
        # Without a reference, a destructor can change only what is being thrown away.
        leaves = self.machine.leaves(Place(name, kind)) if name in self.dropped else ()
        if any(isinstance(leaf.type, Pointer) for leaf in leaves):
            raise Unsupported(f"the destructor of {name} is not followed")
        return kind

    def _resolved(self, text: str) -> str:
        name = _base_name(text)
        return self.current[-1].owner if name == "Self" and self.current else name

    def _type(self, node: Any) -> Any:
        if node.type == "reference_type":
            return Pointer(self._type(field_of(node, "type")))
        if node.type == "tuple_type":
            return tuple_type([self._type(part) for part in parts_of(node)])
        if node.type == "array_type":
            length = field_of(node, "length")
            size = self.machine.integer(self.evaluate(length)) if length else None
            return Array(self._type(field_of(node, "element")), size)
        return self.machine.type_named(self._resolved(text_of(node)))

    def parameters(self, function: Function) -> list[tuple[str, Any]]:
        if attribute := self.rewritten.get((function.file, function.node.start_byte)):
            raise Unsupported(f"the attribute {attribute[:40]} may rewrite this function")
        parameters = []
        for parameter in parts_of(field_of(function.node, "parameters")):
            if parameter.type == "self_parameter":
                kind = self.machine.type_named(function.owner)
                parameters.append(("self", Pointer(kind) if "&" in text_of(parameter) else kind))
            elif (
                parameter.type == "parameter"
                and field_of(parameter, "pattern").type == "identifier"
            ):
                parameters.append(
                    (
                        text_of(field_of(parameter, "pattern")),
                        self._type(field_of(parameter, "type")),
                    )
                )
            else:
                raise unsupported(parameter)
        return parameters

    def _require_own_name(self, name: str, node: Any) -> None:
        """Refuse a name that stands here for something else than the item of that name."""
        if self.imports.get((self.current[-1].file, name)) == _RENAMED:
            raise Unsupported(f"{name} is another item, renamed by a use")
        while node := node.parent:
            generics = field_of(node, "type_parameters")
            if generics and re.search(rf"\bconst\s+{name}\b", text_of(generics)):
                raise Unsupported(f"{name} is a generic parameter; define it")

    def _require_in_reach(self, name: str, item: Function) -> None:
        """Refuse another file's function or constant if this file cannot mean it."""
        here = self.current[-1].file
        if item.owner or item.file == here:
            return
        module = self.imports.get((here, name)) or self.imports.get((here, "super::*"), "")
        folders = Path(item.file).resolve().with_suffix("").parts
        if module not in ("", "crate", "super", *(part.replace("-", "_") for part in folders)):
            raise Unsupported(f"{name} is imported from {module}, which is not {item.file}")
        if module not in ("crate", "super") and not text_of(item.node).startswith("pub"):
            raise Unsupported(f"{name} of {item.file} is private")
