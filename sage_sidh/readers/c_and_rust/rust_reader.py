"""Reading Rust functions as they are, without a build."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sage_sidh.program.model import MAX_STEPS
from sage_sidh.program.operations import ARITHMETIC
from sage_sidh.readers.c_and_rust.machine import (
    ELEMENTS,
    MAX_CALL_DEPTH,
    Address,
    Array,
    Constant,
    Place,
    Pointer,
    Struct,
)
from sage_sidh.readers.c_and_rust.reader import Function, Return, unknown_callee
from sage_sidh.readers.c_and_rust.rust_items import RustItems, tuple_type
from sage_sidh.readers.source_syntax import (
    SHIFTS,
    Integer,
    Typed,
    Unsupported,
    field_of,
    integer_literal,
    integer_operation,
    integer_type,
    parse_source,
    parts_of,
    text_of,
    unsupported,
)

#: What can be assigned to, beside patterns. Anything else would be evaluated to a temporary.
_PLACES = ("identifier", "field_expression", "index_expression", "unary_expression")
_MEM = ([("std", "mem")], [("core", "mem")])


def _shared_type(*numbers: int) -> Integer:
    """
    Return what the one type of some integers certainly holds. Where Rust infers it, that is no
    more than ``u8`` and ``i8`` have in common, and the values themselves.
    """
    kinds = [getattr(n, "kind", Integer(min(n, 0), max(n, 127))) for n in numbers]
    return Integer(min(kind.least for kind in kinds), max(kind.greatest for kind in kinds))


def _computed(sign: str, left: int, right: int) -> int:
    if sign in SHIFTS:
        kind = _shared_type(left)
        if right >= (8 if kind.greatest < 2**8 else 16 if kind.greatest < 2**16 else 32):
            raise Unsupported(f"{left} {sign} {right} may wrap, unless {left} has a wider type")
        return integer_operation(sign, Typed(left, kind), int(right))
    # The compiler itself refuses other arithmetic on literals alone that wraps.
    if isinstance(left, Typed) or isinstance(right, Typed):
        kind = _shared_type(left, right)
        left, right = Typed(left, kind), Typed(right, kind)
    return integer_operation(sign, left, right)


class RustReader(RustItems):
    """Reads the functions of ``files``, a mapping from names to texts."""

    def bind(self, name: str, kind: Any, value: Any) -> Any:
        if not isinstance(kind, Pointer):
            return super().bind(name, kind, value)
        place = self._followed(value)
        # An array of known length may stand for a slice.
        is_slice = isinstance(kind.target, Array) and kind.target.length is None
        fits = (
            is_slice and isinstance(place.type, Array) and place.type.element == kind.target.element
        )
        return super().bind(name, Pointer(place.type) if fits else kind, Address(place))

    def body(self, function: Function) -> Any:
        return self.evaluate(field_of(function.node, "body"))

    def place_named(self, text: str) -> Any:
        root = parse_source(f"const _: T = ({text});", "rust")
        if root.has_error or root.named_child_count != 1:
            raise Unsupported(f"cannot read {text[:60]!r}")
        return self.evaluate(field_of(root.named_children[0], "value"))

    def _followed(self, value: Any) -> Any:
        """Return what a value refers to, through any number of references."""
        while isinstance(self.machine.load(value), Address):
            value = self.dereference(value)
        return self._owned(value) if not isinstance(value, Place) else value

    def _kind(self, value: Any) -> Any:
        if isinstance(value, Address):
            return Pointer(value.place.type)
        if isinstance(value, Place | Constant):
            return value.type
        if value is None:
            raise Unsupported("an expression without a value is used as one")
        return integer_type("bool") if isinstance(value, bool) else _shared_type(value)

    def _owned(self, value: Any, name: str = "%") -> Any:
        """Return a new variable that holds a value as it is now."""
        return super().bind(name, self._kind(value), value)

    def _in_order(self, nodes: Sequence[Any], first: Sequence[Any] = ()) -> list[Any]:
        """Evaluate operands, refusing one that a later one overwrites before it is used."""
        values, listing = list(first), self.machine.listing
        for node in nodes:
            start = len(listing)
            value = self.machine.load(self.evaluate(node))
            values = [*self._refuse_overwritten(values, start), value]
        return values

    def _refuse_overwritten(self, values: list[Any], start: int) -> list[Any]:
        written = {step.target.name for step in self.machine.listing[start:]}
        for value in values if written else ():
            if isinstance(value, Place) and written & {
                leaf.name for leaf in self.machine.leaves(value)
            }:
                raise Unsupported(f"{value.register} changes while the expression is evaluated")
        return values

    def _on_block(self, node: Any) -> Any:
        value, statements = None, parts_of(node)
        for item in (s for s in statements if s.type.endswith(("_item", "use_declaration"))):
            with self.at(item):  # An item holds in its whole block, even after a return.
                raise unsupported(item)
        with self.block():
            for statement in statements:
                with self.at(statement):
                    value = self.evaluate(statement)
                    if statement == statements[-1] and isinstance(value, Place | int):
                        value = self._owned(value)
        return value

    def _on_expression_statement(self, node: Any) -> Any:
        value = self.evaluate(parts_of(node)[0])
        return None if text_of(node).endswith(";") else value

    def _on_empty_statement(self, node: Any) -> None:
        return None

    def _members(self, pattern: Any, value: Any) -> Iterator[tuple[Any, Any]]:
        """Pair the members of a tuple or array pattern with those of a value."""
        members = [
            child for child in pattern.children if child.type == "_" or child in parts_of(pattern)
        ]
        kind = getattr(value, "type", None)
        if isinstance(kind, Array) and kind.length == len(members):
            return ((member, self.machine.element(value, k)) for k, member in enumerate(members))
        if not isinstance(kind, Struct) or kind.name != "tuple" or len(kind.fields) != len(members):
            raise unsupported(pattern)
        return ((member, self.machine.member(value, str(k))) for k, member in enumerate(members))

    def _let(self, pattern: Any, value: Any) -> None:
        if pattern.type in ("tuple_pattern", "slice_pattern"):
            for member, part in self._members(pattern, value):
                self._let(member, part)
        elif pattern.type == "struct_pattern":
            whole = self._owned(value)
            for member in (part for part in parts_of(pattern)[1:] if text_of(part) != ".."):
                if member.type != "field_pattern" or re.match(r"ref\b", text_of(member)):
                    raise unsupported(member)
                name = field_of(member, "name")
                part = self.machine.member(whole, text_of(name))
                self._let(field_of(member, "pattern") or name, part)
        elif pattern.type == "mut_pattern":
            self._let(parts_of(pattern)[-1], value)
        elif pattern.type in ("identifier", "shorthand_field_identifier"):
            name = text_of(pattern)
            self.scope[name] = None if value is None else self._owned(value, name)
        elif pattern.type != "_":
            raise unsupported(pattern)

    def _on_let_declaration(self, node: Any) -> None:
        if field_of(node, "alternative"):
            raise unsupported(node)
        value, declared = field_of(node, "value"), field_of(node, "type")
        held = self._declared(value, declared) if value else None
        if not value and declared and (kind := integer_type(text_of(declared))):
            held = self.machine.allocate("%", kind)
        self._let(field_of(node, "pattern"), held)

    def _typed(self, value: Any, declared: Any) -> Any:
        """Give a value its declared type, if that is an integer's."""
        kind = declared and integer_type(text_of(declared))
        return super().bind("%", kind, self.machine.load(value)) if kind else value

    def _declared(self, node: Any, declared: Any) -> Any:
        """Evaluate an initialiser. In ``1 << n`` the literal has the declared type too."""
        operator, left = field_of(node, "operator"), field_of(node, "left")
        if operator and text_of(operator) == "<<" and left.type == "integer_literal":
            operands = (
                self._typed(self.evaluate(left), declared),
                self.evaluate(field_of(node, "right")),
            )
            return self._typed(_computed("<<", *map(self.machine.integer, operands)), declared)
        return self._typed(self.evaluate(node), declared)

    def call(self, function: Function, arguments: Sequence[Any]) -> Any:
        return self._typed(
            super().call(function, arguments), field_of(function.node, "return_type")
        )

    def _on_type_cast_expression(self, node: Any) -> int:
        kind = integer_type(text_of(field_of(node, "type")))
        if not kind:
            raise unsupported(node)
        return Typed(self.machine.integer(self.evaluate(field_of(node, "value"))), kind)

    def _assign(self, target: Any, value: Any) -> None:
        name = text_of(target)
        if target.type in ("tuple_expression", "array_expression"):
            for member, part in self._members(target, self._owned(value)):
                self._assign(member, part)
        elif target.type == "parenthesized_expression":
            self._assign(parts_of(target)[0], value)
        elif name in self.scope and self.scope[name] is None:
            next(names for names in self.scope.maps if name in names)[name] = self._owned(
                value, name
            )
        elif name != "_":
            start, place = len(self.machine.listing), self.evaluate(target)
            if not isinstance(place, Place) or target.type not in _PLACES:
                raise unsupported(target)
            self.machine.store(place, *self._refuse_overwritten([value], start))

    def _on_assignment_expression(self, node: Any) -> None:
        self._assign(
            field_of(node, "left"), self.machine.load(self.evaluate(field_of(node, "right")))
        )

    def _operate(self, sign: str, left: Any, right: Any, target: Place | None = None) -> Any:
        machine = self.machine
        left, right = (
            machine.load(self.dereference(v)) if isinstance(v, Address) else v
            for v in (left, right)
        )
        if isinstance(left, int) and isinstance(right, int):
            value = _computed(sign, left, right)
            return machine.store(target, value) if target else value
        kinds = {self._kind(left), self._kind(right)}
        if sign not in ARITHMETIC or len(kinds) > 1 or not kinds <= set(ELEMENTS):
            raise Unsupported(
                f"{sign} is read only between two elements of one field, or two integers"
            )
        result = target or machine.allocate("%", kinds.pop())
        machine.emit(ARITHMETIC[sign], result, machine.source(left), machine.source(right))
        return None if target else result

    def _on_compound_assignment_expr(self, node: Any) -> None:
        target = self.evaluate(field_of(node, "left"))
        if not isinstance(target, Place) or isinstance(target.type, Pointer):
            raise unsupported(node)
        _, value = self._in_order([field_of(node, "right")], [target])
        self._operate(
            text_of(field_of(node, "operator"))[:-1], self.machine.load(target), value, target
        )

    def _on_binary_expression(self, node: Any) -> Any:
        sign, left, right = (
            text_of(field_of(node, "operator")),
            field_of(node, "left"),
            field_of(node, "right"),
        )
        if sign == "&&":
            return self.holds(left) and self.holds(right)
        if sign == "||":
            return self.holds(left) or self.holds(right)
        value = self._operate(sign, *self._in_order([left, right]))
        return bool(value) if sign in ("<", "<=", ">", ">=", "==", "!=") else value

    def _on_unary_expression(self, node: Any) -> Any:
        sign, operand = text_of(node)[0], self.evaluate(parts_of(node)[0])
        if sign == "*":
            return self.dereference(operand)
        value = self.machine.load(operand)
        if sign == "!":
            # On an integer, ! flips every bit.
            if not isinstance(value, bool) and getattr(operand, "type", None) != integer_type(
                "bool"
            ):
                raise unsupported(node)
            return not value
        if isinstance(value, int):
            bound = _shared_type(value).greatest
            return Typed(-value, Integer(-bound, max(127, bound - 1)))
        value = self._followed(value)
        if value.type not in ELEMENTS:
            raise unsupported(node)
        result = self.machine.allocate("%", value.type)
        self.machine.emit("neg", result, value.register)
        return result

    def _on_reference_expression(self, node: Any) -> Address:
        value = self.evaluate(field_of(node, "value"))
        return Address(value if isinstance(value, Place) else self._owned(value))

    def _on_integer_literal(self, node: Any) -> int:
        return integer_literal(text_of(node), "rust")

    def _on_boolean_literal(self, node: Any) -> bool:
        return text_of(node) == "true"

    def _constant(self, name: str, node: Any) -> Any:
        if len(self.constants.get(name, ())) != 1 or len(self.current) > MAX_CALL_DEPTH:
            raise Unsupported(f"{text_of(node)} is not a variable or a known constant")
        (item,) = self.constants[name]
        self._require_in_reach(name, item)
        self.require_compiled(item)
        outer, self.scope = self.scope, type(self.scope)()
        self.current.append(item)
        value = self._declared(field_of(item.node, "value"), field_of(item.node, "type"))
        self.current.pop()
        self.scope = outer
        return value

    def _on_identifier(self, node: Any) -> Any:
        name = text_of(node)
        if name in self.scope and self.scope[name] is None:
            raise Unsupported(f"{name} is read before it is written")
        if name in self.scope:
            return self.variable(node)
        if name in self.defines:
            generic = self._generic(name, node)
            return self._owned(
                self._typed(self.defines[name], generic and field_of(generic, "type"))
            )
        self._require_own_name(name, node)
        return self._constant(name, node)

    _on_self = _on_identifier

    def _path(self, node: Any) -> tuple[str, str]:
        path = field_of(node, "path")
        return self._resolved(path) if path else "", text_of(field_of(node, "name"))

    def _on_scoped_identifier(self, node: Any) -> Any:
        owner, name = self._path(node)
        if self.library.types.get(owner) in ELEMENTS and name in self.library.constants:
            self.machine.trusted[name] = None
            return Constant(self.library.constants[name][0], self.library.types[owner])
        return self._constant(f"{owner}::{name}", node)

    def _on_field_expression(self, node: Any) -> Place:
        base = self._followed(self.evaluate(field_of(node, "value")))
        return self.machine.member(base, text_of(field_of(node, "field")))

    def _on_index_expression(self, node: Any) -> Place:
        base, index = parts_of(node)
        array = self._followed(self.evaluate(base))
        return self.machine.element(array, self.machine.integer(self.evaluate(index)))

    def _aggregate(self, kind: Any, values: Sequence[Any]) -> Place:
        result = self.machine.allocate("%", kind)
        for k, value in enumerate(values):
            is_array = isinstance(kind, Array)
            slot = (
                self.machine.element(result, k)
                if is_array
                else self.machine.member(result, kind.fields[k][0])
            )
            self.machine.store(slot, value)
        return result

    def _on_tuple_expression(self, node: Any) -> Place:
        values = self._in_order(parts_of(node))
        return self._aggregate(tuple_type(list(map(self._kind, values))), values)

    def _on_array_expression(self, node: Any) -> Place:
        values = self._in_order(parts_of(node))
        if field_of(node, "length"):
            values = values[:1] * min(self.machine.integer(values[1]), 2**15)
        if not values:
            raise unsupported(node)
        kind = self._kind(values[0])
        if isinstance(kind, Integer) and kind != integer_type("bool"):
            kind = _shared_type(*map(self.machine.integer, values))
        return self._aggregate(Array(kind, len(values)), values)

    def _on_struct_expression(self, node: Any) -> Place:
        kind, members = self._type(field_of(node, "name")), parts_of(field_of(node, "body"))
        names = [text_of(parts_of(member)[0]) for member in members]
        if not isinstance(kind, Struct) or sorted(names) != sorted(name for name, _ in kind.fields):
            raise unsupported(node)
        values = dict(zip(names, self._in_order([parts_of(member)[-1] for member in members])))
        return self._aggregate(kind, [values[name] for name, _ in kind.fields])

    def _on_if_expression(self, node: Any) -> Any:
        branch = self.branch(node)
        return branch and self.evaluate(branch)

    def _entries(self, node: Any) -> list[Address]:
        array = self._followed(self.evaluate(node))
        return [Address(self.machine.element(array, k)) for k in range(self.machine.length(array))]

    def _range(self, node: Any) -> Sequence[Any]:
        if node.type == "parenthesized_expression":
            return self._range(parts_of(node)[0])
        method = re.search(r"\.\s*(rev|iter|iter_mut)\s*\(\s*\)$", text_of(node))
        if node.type == "call_expression" and method:
            receiver = field_of(field_of(node, "function"), "value")
            return self._range(receiver)[::-1] if method[1] == "rev" else self._entries(receiver)
        if node.type == "reference_expression":
            return self._entries(node)
        if node.type != "range_expression" or len(parts_of(node)) != 2:
            raise unsupported(node)
        first, end = map(self.machine.integer, self._in_order(parts_of(node)))
        end_is_in = any(child.type == "..=" for child in node.children)
        kind = _shared_type(first, end)
        return [Typed(k, kind) for k in range(first, end + end_is_in)[: 10 * MAX_STEPS + 1]]

    def _on_for_expression(self, node: Any) -> None:
        for value in self._range(field_of(node, "value")):
            with self.block():
                self.machine.work()
                self._let(field_of(node, "pattern"), value)
                self.evaluate(field_of(node, "body"))

    def _on_while_expression(self, node: Any) -> None:
        while self.holds(field_of(node, "condition")):
            self.machine.work()
            self.evaluate(field_of(node, "body"))

    def _on_return_expression(self, node: Any) -> None:
        values = [self._owned(self.evaluate(part)) for part in parts_of(node)]
        raise Return(values[0] if values else None)

    def _on_call_expression(self, node: Any) -> Any:
        callee, nodes = field_of(node, "function"), parts_of(field_of(node, "arguments"))
        if callee.type == "field_expression":
            receiver = self._followed(self.evaluate(field_of(callee, "value")))
            name, arguments = text_of(field_of(callee, "field")), self._in_order(nodes, [receiver])
            owner, is_element = getattr(receiver.type, "name", ""), receiver.type in ELEMENTS
        elif (
            callee.type in ("scoped_identifier", "identifier") and text_of(callee) not in self.scope
        ):
            owner, name = (
                self._path(callee) if callee.type != "identifier" else ("", text_of(callee))
            )
            if not owner:
                self._require_own_name(name, node)
            is_element = not owner or self.library.types.get(owner) in ELEMENTS
            arguments = self._in_order(nodes)
        else:
            raise unsupported(node)
        key = f"{owner}::{name}" if owner else name
        is_local = callee.type == "identifier" and key in self.functions
        if is_element and name in self.library.primitives and not is_local:
            return self.machine.apply(name, self.library.primitives[name], arguments)
        if key in self.functions and (owner or is_local):
            function = self.function(key)
            self._require_in_reach(name, function)
            return self.call(function, arguments)
        origins = self.imports.origins(self.current[-1].file, key)
        if (key == "mem::swap" or (key == "swap" and origins in _MEM)) and len(arguments) == 2:
            first, second = map(self.dereference, arguments)
            kept = self._owned(first)
            self.machine.store(first, second)
            return self.machine.store(second, kept)
        if (
            callee.type == "field_expression"
            and name == "len"
            and not any(k.endswith("]::len") for k in self.functions)
        ):
            return Typed(self.machine.length(arguments[0]), Integer(0, 2**16 - 1))
        if callee.type == "field_expression" and name == "clone" and not nodes:
            return self._owned(arguments[0])
        raise unknown_callee(name)
