"""What the names in C sources stand for: functions, types and macros."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sage_sidh.readers.c_and_rust.c_restrict import refuse_restricted
from sage_sidh.readers.c_and_rust.c_source import CSource, c_expression, read_together
from sage_sidh.readers.c_and_rust.machine import Array, Pointer, Struct
from sage_sidh.readers.c_and_rust.reader import Function, Reader, unknown_callee
from sage_sidh.readers.library import Library
from sage_sidh.readers.source_syntax import (
    Unsupported,
    field_of,
    line_of,
    parse_source,
    parts_of,
    text_of,
    unsupported,
)

_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")


def descendants(node: Any) -> Iterator[Any]:
    """Yield a node and all below it."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)


def _inner(declarator: Any) -> Any:
    return field_of(declarator, "declarator") or parts_of(declarator)[0]


def _declared_name(declarator: Any) -> str:
    while declarator.type not in _NAMES and parts_of(declarator):
        declarator = _inner(declarator)
    return text_of(declarator)


def _struct_name(specifier: Any) -> str:
    tag = field_of(specifier, "name")
    return f"struct {text_of(tag) if tag else specifier.id}"


class CItems(Reader):
    """The top level of ``files``, a mapping from names to texts."""

    def __init__(
        self, library: Library, files: Mapping[str, str], defines: Mapping[str, int | None]
    ) -> None:
        super().__init__(library, next(iter(files)))
        self.sources = read_together(files, defines)
        #: The words around each function's name in its prototypes and its definition, by file.
        self._specifiers: dict[tuple[str, str], set[str]] = defaultdict(set)
        for file, text in files.items():
            for name in re.findall(r"#\s*pragma\s+weak\s+(\w+)", text):
                self._specifiers[file, name].add("weak")
        for file, source in self.sources.items():
            for node in parse_source(source.text, "c").named_children:
                self._index(node, file)

    def _index(self, node: Any, file: str) -> None:
        declarators = node.children_by_field_name("declarator")
        for declarator in (d for d in declarators if d.type == "function_declarator"):
            words = re.findall(r"\w+", text_of(node).partition("{")[0])
            self._specifiers[file, _declared_name(declarator)].update(words)
        if node.type == "function_definition":
            function = Function(node, file, "", self.sources[file].conditions_at(line_of(node)))
            self.functions.setdefault(_declared_name(declarators[0]), []).append(function)
            return
        specifier = node if node.type == "struct_specifier" else field_of(node, "type")
        if specifier and specifier.type == "struct_specifier" and field_of(specifier, "body"):
            key = _struct_name(specifier)
            self.define_type(key, partial(self._struct, key, specifier))
        for declarator in declarators if node.type == "type_definition" else ():
            name = _declared_name(declarator)
            if name not in self.library.types:
                self.define_type(name, partial(self._typedef, specifier, declarator))

    def _typedef(self, specifier: Any, declarator: Any) -> Any:
        refuse_restricted(declarator)
        return self._declare(self._type(specifier), declarator)[1]

    def _struct(self, name: str, specifier: Any) -> Struct:
        refuse_restricted(specifier)
        fields = []
        for member in parts_of(field_of(specifier, "body")):
            declarators = member.children_by_field_name("declarator")
            if member.has_error or not declarators or ":" in text_of(member):
                raise unsupported(member)
            fields += [self._declare(self._type(field_of(member, "type")), d) for d in declarators]
        return Struct(name, tuple(fields))

    def _type(self, node: Any) -> Any:
        if node.type == "struct_specifier":
            return self.machine.type_named(_struct_name(node))
        return self.machine.type_named(" ".join(text_of(node).split()))

    def _declare(self, kind: Any, declarator: Any) -> tuple[str, Any]:
        """Return the name and the type that a declarator gives."""
        while declarator.type not in _NAMES:
            if declarator.type == "pointer_declarator":
                kind = Pointer(kind)
            elif declarator.type == "array_declarator":
                size = field_of(declarator, "size")
                kind = Array(kind, self.machine.integer(self.evaluate(size)) if size else None)
            elif declarator.type not in ("init_declarator", "parenthesized_declarator"):
                raise unsupported(declarator)
            declarator = _inner(declarator)
        return text_of(declarator), kind

    def parameters(self, function: Function) -> list[tuple[str, Any]]:
        declarator = field_of(function.node, "declarator")
        if declarator.type != "function_declarator":
            raise Unsupported("a function that returns a pointer is not read")
        parameters = []
        for parameter in parts_of(field_of(declarator, "parameters")):
            if text_of(parameter) == "void":
                continue
            if not field_of(parameter, "declarator"):
                raise unsupported(parameter)
            name, kind = self._declare(
                self._type(field_of(parameter, "type")), field_of(parameter, "declarator")
            )
            parameters.append((name, Pointer(kind.element) if isinstance(kind, Array) else kind))
        return parameters

    def _sees(self, here: str, other: str) -> bool:
        """Return whether a file is a header, or is certainly compiled as one with ``here``."""
        if not other.lower().endswith(".c"):
            return True
        for root in self.sources:
            unit = [root]
            for file in unit:
                included = {Path(name).name for name in self.sources[file].includes}
                unit += [k for k in self.sources if Path(k).name in included and k not in unit]
            if here in unit and other in unit:
                return True
        return False

    def _callee(self, name: str) -> Function:
        """Return the definition that a call in the current function reaches."""
        if name not in self.functions:
            raise unknown_callee(name)
        function = self.function(name)
        words = self._specifiers[function.file, name]
        if {"weak", "__weak__"} & words:
            raise Unsupported(f"{name} is weak, so the linker may replace it")
        if "static" in words and not self._sees(self.current[-1].file, function.file):
            raise Unsupported(f"the static function {name} of {function.file} does not reach here")
        return function

    def _require_plain_text(self, function: Function) -> None:
        """Refuse a function that the preprocessor may change, beyond integer macros."""
        source, node = self.sources[function.file], function.node
        for line in source.undecided:
            if line_of(node) <= line <= node.end_point[0] + 1:
                with self.at(node):
                    raise Unsupported(
                        f"the directive on line {line} is undecided; define or undefine its "
                        "macros, in agreement with the files given"
                    )
        for name in (part for part in descendants(node) if part.type in _NAMES):
            if self._definitions(text_of(name)) and text_of(name) != self.library.element_words:
                with self.at(name):
                    self._require_visible(text_of(name), function.file, line_of(name))
                    self._macro(text_of(name))

    def _require_visible(self, name: str, file: str, line: int) -> None:
        """Refuse a macro that is defined only later, or in another translation unit."""
        for other, source in self.sources.items():
            for start, _, _ in source.definitions.get(name, ()):
                if start > line if other == file else start and not self._sees(file, other):
                    raise Unsupported(f"the macro {name} of {other}:{start} does not reach here")

    def _definitions(self, name: str) -> list[CSource]:
        return [source for source in self.sources.values() if name in source.definitions]

    def _macro(self, name: str) -> int:
        """Return the value of a macro that is one integer however it is combined with others."""
        try:
            (value,) = {source.integer(name) for source in self._definitions(name)}
            body = self._definitions(name)[0].definitions[name][0].body
            if parts_of(c_expression(body))[0].type in (
                "number_literal",
                "parenthesized_expression",
            ):
                return value
        except (Unsupported, ValueError):
            pass
        raise Unsupported(f"{name} is a macro, and not a plain integer")
