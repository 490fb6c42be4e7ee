"""What the names in Rust sources stand for: functions, constants and types."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sage_sidh.readers.c_and_rust.machine import Array, Place, Pointer, Struct
from sage_sidh.readers.c_and_rust.reader import Function, Reader
from sage_sidh.readers.c_and_rust.rust_imports import Imports
from sage_sidh.readers.library import Library
from sage_sidh.readers.source_syntax import (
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


def _base_name(text: str) -> str:
    """Return ``Point`` for ``crate::Point<F>``, and ``F`` for ``<F>``."""
    names = re.findall(r"\w+", re.sub(r"(::)?<.*", "", text.strip().removeprefix("<")))
    return names[-1] if names else text


def tuple_type(kinds: Sequence[Any]) -> Struct:
    """Return the type of a tuple."""
    return Struct("tuple", tuple((str(k), kind) for k, kind in enumerate(kinds)))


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
        self.structs: dict[str, Function] = {}
        self.imports = Imports(files)
        self.dropped = set(re.findall(r"\bDrop\s+for\s+(?:\w+::)*(\w+)", "\n".join(files.values())))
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
                self.imports.note(file, node)
            elif node.type in ("static_item", "type_item") and not owner:
                self.imports.hidden.add((file, name))
            elif node.type == "impl_item" and field_of(node, "body"):
                kind = field_of(node, "type")
                # The methods of a reference or an array are not those of what it holds.
                is_named = kind.type.endswith(("type_identifier", "generic_type"))
                implemented = _base_name(text_of(kind)) if is_named else text_of(kind)
                self._index(field_of(node, "body"), file, implemented, conditions)
            elif node.type == "struct_item" and name not in self.library.types:
                self.structs.setdefault(name, Function(node, file))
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
        self.current.append(self.structs[name])
        fields = ((text_of(field_of(m, "name")), self._type(field_of(m, "type"))) for m in members)
        kind = Struct(name, tuple(fields))
        self.current.pop()
        # Without a reference, a destructor can change only what is being thrown away.
        leaves = self.machine.leaves(Place(name, kind)) if name in self.dropped else ()
        if any(isinstance(leaf.type, Pointer) for leaf in leaves):
            raise Unsupported(f"the destructor of {name} is not followed")
        return kind

    def _resolved(self, node: Any) -> str:
        """Return the name of a type."""
        name = _base_name(text_of(node))
        if name in self.structs:
            self._require_own_name(name, node)
            self._require_in_reach(name, self.structs[name])
        return self.current[-1].owner if name == "Self" else name

    def _type(self, node: Any) -> Any:
        if node.type == "reference_type":
            return Pointer(self._type(field_of(node, "type")))
        if node.type == "tuple_type":
            return tuple_type([self._type(part) for part in parts_of(node)])
        if node.type == "array_type":
            length = field_of(node, "length")
            size = self.machine.integer(self.evaluate(length)) if length else None
            return Array(self._type(field_of(node, "element")), size)
        return self.machine.type_named(self._resolved(node))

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

    def _generic(self, name: str, node: Any) -> Any:
        """Return the generic parameter with this name that is in force at a node, if any."""
        while node := node.parent:
            generics = field_of(node, "type_parameters")
            for parameter in parts_of(generics) if generics else ():
                if re.match(rf"(const\s+)?{re.escape(name)}\b", text_of(parameter)):
                    return parameter
        return None

    def _require_own_name(self, name: str, node: Any) -> None:
        """Refuse a name that stands here for something else than the item of that name."""
        if (self.current[-1].file, name) in self.imports.hidden:
            raise Unsupported(f"{name} is a static, an alias or a renamed item, which is not read")
        if self._generic(name, node):
            raise Unsupported(f"{name} is a generic parameter; define it")

    def _require_in_reach(self, name: str, item: Function) -> None:
        """Refuse another file's function, constant or struct if this file cannot mean it."""
        here = self.current[-1].file
        if item.owner or item.file == here:
            return
        modules = self.imports.origins(here, name)
        if modules and not self.imports.leads_to(here, name, item.file):
            raise Unsupported(f"{name} is imported from {'::'.join(modules[0])}, not {item.file}")
        is_ancestor = any(set(module) <= {"crate", "super"} for module in modules)
        if not is_ancestor and not text_of(item.node).startswith("pub"):
            raise Unsupported(f"{name} of {item.file} is private")
