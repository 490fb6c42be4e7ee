"""Reading C functions as they are, without a build."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import prod
from typing import Any

from sage_sidh.readers.c_and_rust.c_items import CItems, descendants
from sage_sidh.readers.c_and_rust.c_restrict import RestrictedCall, is_restricted, refuse_restricted
from sage_sidh.readers.c_and_rust.c_source import c_expression
from sage_sidh.readers.c_and_rust.machine import ELEMENTS, Address, Array, Constant, Place, Pointer
from sage_sidh.readers.c_and_rust.reader import Function, Return
from sage_sidh.readers.source_syntax import (
    Integer,
    Unsupported,
    field_of,
    integer_literal,
    integer_operation,
    parts_of,
    text_of,
    unsupported,
)

_ATTRIBUTES = ("attribute_specifier", "attribute_declaration")
#: Others, such as ``cleanup``, run code.
_HARMLESS_ATTRIBUTES = {"attribute", "aligned", "maybe", "unused"}


class _Break(Exception):
    """Leaves a loop."""


class _Continue(Exception):
    """Leaves one round of a loop."""


def _factors(node: Any) -> list[Any]:
    is_product = node.type == "binary_expression" and text_of(field_of(node, "operator")) == "*"
    if is_product or node.type == "parenthesized_expression":
        return [factor for part in parts_of(node) for factor in _factors(part)]
    return [node]


class CReader(CItems):
    """Reads the functions of ``files``, a mapping from names to texts."""

    def _is_array(self, kind: Any) -> bool:
        return isinstance(kind, Array) or self.by_reference(kind)

    def bind(self, name: str, kind: Any, value: Any) -> Any:
        if not self.by_reference(kind):
            return super().bind(
                name, kind, self._decayed(value) if isinstance(kind, Pointer) else value
            )
        return self.machine.operand(value, kind)

    @contextmanager
    def block(self) -> Iterator[None]:
        with super().block():
            try:
                yield
            finally:
                self.machine.ended.update(place.name for place in self.scope.maps[0].values())

    def body(self, function: Function) -> Any:
        self._require_plain_text(function)
        copies = [place.name for place in self.scope.values() if not self.by_reference(place.type)]
        try:
            return self.evaluate(field_of(function.node, "body"))
        except (_Break, _Continue):
            raise Unsupported("break or continue stands outside a loop") from None
        finally:
            self.machine.ended.update(copies)

    def call(self, function: Function, arguments: Sequence[Any]) -> Any:
        watch = RestrictedCall(self.machine)
        value = super().call(function, arguments)
        parameters = field_of(field_of(function.node, "declarator"), "parameters")
        if is_restricted(parameters):
            pointers = []
            for node, (_, kind), given in zip(
                parts_of(parameters), self.signature(function), arguments
            ):
                given = self._decayed(given) if isinstance(kind, Pointer) else given
                place = getattr(given, "place", given)
                if isinstance(place, Place) and (
                    isinstance(kind, Pointer) or self.by_reference(kind)
                ):
                    pointers.append((place, is_restricted(node)))
            watch.finish(pointers)
        return value

    def _require_no_effects(self, *nodes: Any) -> None:
        """Refuse operands that do something, because C leaves their order open."""
        for part in (part for node in nodes for part in descendants(node)):
            if part.type == "call_expression":
                primitive = self.library.primitives.get(text_of(field_of(part, "function")))
                has_effect = not primitive or bool(primitive.target)
            else:
                has_effect = part.type in ("assignment_expression", "update_expression")
            if has_effect:
                raise Unsupported(
                    "the result may depend on when an operand is evaluated, or whether"
                )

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
        refuse_restricted(node)
        if any(part.type == "storage_class_specifier" for part in node.children):
            raise unsupported(node)
        for part in (part for part in descendants(node) if part.type in _ATTRIBUTES):
            if not _HARMLESS_ATTRIBUTES.issuperset(
                re.findall("[A-Za-z]+", re.sub(r"aligned_*\s*\(\s*\w+", "", text_of(part)))
            ):
                raise unsupported(part)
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
        with self.block(), suppress(_Break):
            if start:
                self.evaluate(start)
            is_forced = node.type == "do_statement"
            while is_forced or not condition or self.holds(condition):
                is_forced = False
                with suppress(_Continue):
                    self._run(field_of(node, "body"))
                if update:
                    self.evaluate(update)

    _on_while_statement = _on_do_statement = _on_for_statement

    def _on_break_statement(self, node: Any) -> None:
        raise _Break

    def _on_continue_statement(self, node: Any) -> None:
        raise _Continue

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
        name = text_of(field_of(node, "argument")).strip("() \t\n")
        if self.by_reference(value.type) and self.scope.maps[-1].get(name) is value:
            raise Unsupported(f"the parameter {name} is a pointer, so &{name} is not its element")
        return Address(value) if isinstance(value, Place) else value

    def _on_cast_expression(self, node: Any) -> Any:
        value, descriptor = self.evaluate(field_of(node, "value")), field_of(node, "type")
        if text_of(descriptor) == "void":
            return None
        value = self.machine.load(value)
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
            self._require_no_effects(left, right)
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
        left, right = field_of(node, "left"), field_of(node, "right")
        self._require_no_effects(left)
        target, value = self.evaluate(left), self.evaluate(right)
        if self.evaluate(left) != target:
            raise Unsupported("the right side changes where the left side is")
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
            self._require_no_effects(*nodes)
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
        return self.call(self._callee(name), self._arguments(node))

    def _block_copy(self, name: str, nodes: list[Any]) -> None:
        if len(nodes) != 3:
            raise Unsupported(f"{name} takes 3 arguments")
        self._require_no_effects(*nodes)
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
            self._require_no_effects(field_of(claim, "arguments"))
            value: Any = self.machine.apply(
                name, self.library.predicates[name], self._arguments(claim)
            )
            label = self.machine.allocate(f"the assertion on {self.machine.origin}", "fp2")
            self.machine.store(label, value)
            self.machine.assertions.append(label.register)
            return
        if any(part.type == "call_expression" for part in descendants(claim)):
            raise Unsupported("an assertion may only call one predicate of the library, unnegated")
        self._require_no_effects(claim)
        if not self.holds(claim):
            raise Unsupported("the assertion fails")
