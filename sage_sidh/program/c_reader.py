"""Reading C functions as they are, without a build."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import prod
from typing import Any

from sage_sidh.program.c_source import CSource, c_expression
from sage_sidh.program.library import Library
from sage_sidh.program.machine import (
    ELEMENTS,
    Address,
    Array,
    Constant,
    Place,
    Pointer,
    Struct,
)
from sage_sidh.program.reader import Function, Reader, Return, unknown_callee
from sage_sidh.program.syntax import (
    Integer,
    Unsupported,
    field_of,
    integer_literal,
    integer_operation,
    line_of,
    parse_source,
    parts_of,
    text_of,
    unsupported,
)

_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")


def _descendants(node: Any) -> Iterator[Any]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)


def _require_no_effects(*nodes: Any) -> None:
    """Refuse operands that do something, because C leaves their order open."""
    effects = ("call_expression", "assignment_expression", "update_expression")
    if any(part.type in effects for node in nodes for part in _descendants(node)):
        raise Unsupported("the result may depend on the order in which operands are evaluated")


def _factors(node: Any) -> list[Any]:
    is_product = node.type == "binary_expression" and text_of(field_of(node, "operator")) == "*"
    if is_product or node.type == "parenthesized_expression":
        return [factor for part in parts_of(node) for factor in _factors(part)]
    return [node]


def _inner(declarator: Any) -> Any:
    return field_of(declarator, "declarator") or parts_of(declarator)[0]


def _declared_name(declarator: Any) -> str:
    while declarator.type not in _NAMES and parts_of(declarator):
        declarator = _inner(declarator)
    return text_of(declarator)


class CReader(Reader):
    """Reads the functions of ``files``, a mapping from names to texts."""

    def __init__(
        self, library: Library, files: Mapping[str, str], defines: Mapping[str, int | None]
    ) -> None:
        super().__init__(library, next(iter(files)))
        self.sources = {name: CSource(text, defines) for name, text in files.items()}
        for file, source in self.sources.items():
            for node in parse_source(source.text, "c").named_children:
                self._index(node, file)

    def _index(self, node: Any, file: str) -> None:
        declarators = node.children_by_field_name("declarator")
        if node.type == "function_definition":
            function = Function(node, file, "", self.sources[file].conditions_at(line_of(node)))
            self.functions.setdefault(_declared_name(declarators[0]), []).append(function)
            return
        specifier = node if node.type == "struct_specifier" else field_of(node, "type")
        if specifier and specifier.type == "struct_specifier" and field_of(specifier, "body"):
            tag = field_of(specifier, "name")
            key = f"struct {text_of(tag) if tag else specifier.start_byte}"
            self._define(key, partial(self._struct, key, specifier))
        for declarator in declarators if node.type == "type_definition" else ():
            name = _declared_name(declarator)
            if name not in self.library.types:
                self._define(name, lambda d=declarator: self._declare(self._type(specifier), d)[1])

    def _define(self, name: str, build: Any) -> None:
        def ambiguous() -> None:
            raise Unsupported(f"the type {name} is defined more than once")

        self.machine.definitions[name] = ambiguous if name in self.machine.definitions else build

    def _struct(self, name: str, specifier: Any) -> Struct:
        fields = []
        for member in parts_of(field_of(specifier, "body")):
            declarators = member.children_by_field_name("declarator")
            if member.has_error or not declarators or ":" in text_of(member):
                raise unsupported(member)
            fields += [self._declare(self._type(field_of(member, "type")), d) for d in declarators]
        return Struct(name, tuple(fields))

    def _type(self, node: Any) -> Any:
        if node.type == "struct_specifier":
            tag = field_of(node, "name")
            return self.machine.type_named(f"struct {text_of(tag) if tag else node.start_byte}")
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

    def _is_array(self, kind: Any) -> bool:
        return isinstance(kind, Array) or self.by_reference(kind)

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

    def bind(self, name: str, kind: Any, value: Any) -> Any:
        if not self.by_reference(kind):
            return super().bind(
                name, kind, self._decayed(value) if isinstance(kind, Pointer) else value
            )
        return self.machine.operand(value, kind)

    def body(self, function: Function) -> Any:
        source, node = self.sources[function.file], function.node
        for line in source.undecided:
            if line_of(node) <= line <= node.end_point[0] + 1:
                with self.at(node):
                    raise Unsupported(
                        f"the directive on line {line} is undecided; define or undefine its macros"
                    )
        for name in (part for part in _descendants(node) if part.type in _NAMES):
            if self._definitions(text_of(name)) and text_of(name) != self.library.element_words:
                with self.at(name):
                    self._require_visible(text_of(name), function.file, line_of(name))
                    self._macro(text_of(name))
        return self.evaluate(field_of(node, "body"))

    def _require_visible(self, name: str, file: str, line: int) -> None:
        """Refuse a macro that is defined only later, or in another translation unit."""
        for other, source in self.sources.items():
            for start, _, _ in source.definitions.get(name, ()):
                if start > line if other == file else start and other.lower().endswith(".c"):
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

    def place_named(self, text: str) -> Any:
        return self.evaluate(c_expression(text))

    def _decayed(self, value: Any) -> Any:
        if isinstance(value, Place) and self._is_array(value.type) and value.type != "fp":
            return Address(self.machine.element(value, 0))
        return self.machine.load(value)

    def _run(self, node: Any) -> None:
        with self.at(node):
            self.evaluate(node)

    def _on_compound_statement(self, node: Any) -> None:
        with self.block():
            for statement in parts_of(node):
                self._run(statement)

    def _on_expression_statement(self, node: Any) -> None:
        for expression in parts_of(node):
            self.evaluate(expression)

    def _on_declaration(self, node: Any) -> None:
        if any(part.type == "storage_class_specifier" for part in node.children):
            raise unsupported(node)
        for declarator in node.children_by_field_name("declarator"):
            name, kind = self._declare(self._type(field_of(node, "type")), declarator)
            variable = self.scope[name] = self.machine.allocate(name, kind)
            value = field_of(declarator, "value")
            if value and value.type != "initializer_list":
                self._assign(variable, self.evaluate(value))
            elif value and text_of(value).strip("{}0, \t\n"):
                raise unsupported(value)
            for leaf in (
                self.machine.leaves(variable) if value and value.type == "initializer_list" else ()
            ):
                self.machine.store(leaf, Constant(0, leaf.type) if leaf.type in ELEMENTS else 0)

    def _assign(self, target: Any, value: Any) -> Any:
        if not isinstance(target, Place) or self._is_array(target.type):
            raise Unsupported("the left side cannot be assigned to")
        self.machine.store(
            target, self._decayed(value) if isinstance(target.type, Pointer) else value
        )
        return target

    def _on_if_statement(self, node: Any) -> None:
        if branch := self.branch(node):
            self._run(branch)

    def _on_for_statement(self, node: Any) -> None:
        start, condition, update = (
            field_of(node, k) for k in ("initializer", "condition", "update")
        )
        with self.block():
            if start:
                self.evaluate(start)
            while not condition or self.holds(condition):
                self._run(field_of(node, "body"))
                if update:
                    self.evaluate(update)

    _on_while_statement = _on_for_statement

    def _on_do_statement(self, node: Any) -> None:
        self._run(field_of(node, "body"))
        self._on_while_statement(node)

    def _on_return_statement(self, node: Any) -> None:
        values = [self.machine.load(self.evaluate(part)) for part in parts_of(node)]
        if values and isinstance(values[0], Place):
            raise Return(self.machine.pass_by_value("%", values[0]))
        kind = self._type(field_of(self.current[-1].node, "type")) if values else None
        raise Return(self.machine.load(super().bind("%", kind, values[0])) if values else None)

    def _on_identifier(self, node: Any) -> Any:
        name = text_of(node)
        if self._definitions(name):
            if name in self.scope:
                raise Unsupported(f"{name} is both a variable and a macro")
            return self._macro(name)
        if name not in self.scope and name in self.library.constants:
            self.machine.trusted[name] = None
            return Constant(*self.library.constants[name])
        return self.variable(node)

    def _on_number_literal(self, node: Any) -> int:
        return integer_literal(text_of(node), "c")

    def _on_true(self, node: Any) -> int:
        return int(node.type == "true")

    _on_false = _on_true

    def _on_field_expression(self, node: Any) -> Place:
        base = self.evaluate(field_of(node, "argument"))
        if text_of(field_of(node, "operator")) == "->":
            base = self.dereference(self._decayed(base))
        if not isinstance(base, Place):
            raise unsupported(node)
        return self.machine.member(base, text_of(field_of(node, "field")))

    def _on_subscript_expression(self, node: Any) -> Place:
        base = self.dereference(self._decayed(self.evaluate(field_of(node, "argument"))))
        return self.machine.offset(
            base, self.machine.integer(self.evaluate(field_of(node, "index")))
        )

    def _on_pointer_expression(self, node: Any) -> Any:
        value = self.evaluate(field_of(node, "argument"))
        if text_of(field_of(node, "operator")) == "*":
            return self.dereference(self._decayed(value))
        if not isinstance(value, Place | Constant):
            raise unsupported(node)
        return Address(value) if isinstance(value, Place) else value

    def _on_cast_expression(self, node: Any) -> Any:
        value = self.machine.load(self.evaluate(field_of(node, "value")))
        descriptor = field_of(node, "type")
        if text_of(descriptor) == "void":
            return None
        if not field_of(descriptor, "declarator"):
            kind = self._type(field_of(descriptor, "type"))
            if not isinstance(kind, Integer):
                raise unsupported(node)
            return self.machine.load(super().bind("%", kind, value))
        if isinstance(value, Place) and self._is_array(value.type):
            value = self._decayed(value) if isinstance(value.type, Array) else Address(value)
        if not isinstance(value, Address | Constant):
            raise unsupported(node)
        return Address(value.place, is_cast=True) if isinstance(value, Address) else value

    def _on_unary_expression(self, node: Any) -> int:
        sign = text_of(field_of(node, "operator"))
        value = self.machine.integer(self.evaluate(field_of(node, "argument")))
        return int(not value) if sign == "!" else integer_operation(sign, 0, value)

    def _combine(self, sign: str, left: Any, right: Any) -> Any:
        left, number = self._decayed(left), self.machine.integer(right)
        if isinstance(left, Address) and sign in ("+", "-"):
            return Address(
                self.machine.offset(self.dereference(left), number if sign == "+" else -number)
            )
        return integer_operation(sign, self.machine.integer(left), number)

    def _on_binary_expression(self, node: Any) -> Any:
        sign, left, right = (field_of(node, k) for k in ("operator", "left", "right"))
        if text_of(sign) == "&&":
            return int(self.holds(left) and self.holds(right))
        if text_of(sign) == "||":
            return int(self.holds(left) or self.holds(right))
        if "number_literal" not in (left.type, right.type):
            _require_no_effects(left, right)
        return self._combine(
            text_of(sign), self._decayed(self.evaluate(left)), self.evaluate(right)
        )

    def _on_conditional_expression(self, node: Any) -> Any:
        chosen = self.branch(node)
        if not chosen:
            raise unsupported(node)
        return self.evaluate(chosen)

    def _on_comma_expression(self, node: Any) -> Any:
        return [self.evaluate(part) for part in parts_of(node)][-1]

    def _on_assignment_expression(self, node: Any) -> Any:
        _require_no_effects(field_of(node, "left"))
        target, value = (
            self.evaluate(field_of(node, "left")),
            self.evaluate(field_of(node, "right")),
        )
        sign = text_of(field_of(node, "operator"))[:-1]
        return self._assign(target, self._combine(sign, target, value) if sign else value)

    def _on_update_expression(self, node: Any) -> Any:
        target = self.evaluate(field_of(node, "argument"))
        before = self.machine.load(target)
        self._assign(target, self._combine(text_of(field_of(node, "operator"))[0], target, 1))
        return self.machine.load(target) if text_of(node)[0] in "+-" else before

    def _arguments(self, call: Any) -> list[Any]:
        nodes = parts_of(field_of(call, "arguments"))
        if nodes[1:]:
            _require_no_effects(*nodes)
        return [self.machine.load(self.evaluate(node)) for node in nodes]

    def _on_call_expression(self, node: Any) -> Any:
        name = text_of(field_of(node, "function"))
        if name in self.scope:
            raise unsupported(node)
        if name == "assert":
            return self._assert(node)
        if name in self.library.primitives:
            return self.machine.apply(name, self.library.primitives[name], self._arguments(node))
        if name in self.library.block_copies or (name == "memcpy" and name not in self.functions):
            return self._block_copy(name, parts_of(field_of(node, "arguments")))
        if name not in self.functions:
            raise unknown_callee(name)
        return self.call(self.function(name), self._arguments(node))

    def _block_copy(self, name: str, nodes: list[Any]) -> None:
        if len(nodes) != 3:
            raise Unsupported(f"{name} takes 3 arguments")
        _require_no_effects(*nodes)
        source, target, length = (nodes[k] for k in self.library.block_copies.get(name, (1, 0, 2)))
        factors = _factors(length)
        if name in self.library.block_copies:
            units = [node for node in factors if text_of(node) == self.library.element_words]
        else:
            units = [node for node in factors if node.type == "sizeof_expression"]
        if len(units) != 1:
            unit = self.library.element_words if name in self.library.block_copies else "sizeof"
            raise Unsupported(f"the length of {name} must be a multiple of {unit}")
        size = self._sizeof(units[0]) if units[0].type == "sizeof_expression" else 1
        size *= prod(self.machine.integer(self.evaluate(k)) for k in factors if k != units[0])
        self.machine.block_copy(name, self.evaluate(source), self.evaluate(target), size)

    def _sizeof(self, node: Any) -> int:
        """Return a size in elements of GF(p)."""
        # Without its typedef, the parser takes a type's name for an expression.
        name = text_of(node).removeprefix("sizeof").strip("() \t\n")
        if name not in self.scope and name in self.machine.definitions:
            return self.machine.size(self.machine.type_named(name))
        place = self.evaluate(parts_of(node)[0])
        # A parameter that is an array decays, and sizeof then measures a pointer.
        if not isinstance(place, Place) or self.by_reference(place.type):
            raise unsupported(node)
        return self.machine.size(place.type)

    def _assert(self, node: Any) -> None:
        """Make an assertion part of what has to be proved."""
        claim, *others = parts_of(field_of(node, "arguments")) or [None, None]
        if others:
            raise unsupported(node)
        name = text_of(field_of(claim, "function")) if claim.type == "call_expression" else ""
        if name in self.library.predicates:
            value: Any = self.machine.apply(
                name, self.library.predicates[name], self._arguments(claim)
            )
            label = self.machine.allocate(f"the assertion on {self.machine.origin}", "fp2")
            self.machine.store(label, value)
            self.machine.assertions.append(label.register)
            return
        if any(part.type == "call_expression" for part in _descendants(claim)):
            raise Unsupported("an assertion may only call one predicate of the library, unnegated")
        _require_no_effects(claim)
        if not self.holds(claim):
            raise Unsupported("the assertion fails")
