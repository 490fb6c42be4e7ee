"""What the readers of C and Rust share: scopes, calls, and refusing with a line."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError, unknown
from sage_sidh.readers.c_and_rust.machine import (
    ELEMENTS,
    MAX_CALL_DEPTH,
    Address,
    Machine,
    Place,
    Pointer,
)
from sage_sidh.readers.library import Library
from sage_sidh.readers.source_syntax import (
    Unsupported,
    field_of,
    line_of,
    parts_of,
    text_of,
    unsupported,
)


class Function(NamedTuple):
    """A definition, the file it stands in, and for Rust the type that it is a method of."""

    node: Any
    file: str
    owner: str = ""
    #: The undecided conditions of the build under which it is compiled.
    conditions: frozenset[str] = frozenset()


class Return(Exception):
    """Carries a function's value out of its body."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Reader(ABC):
    """Runs functions of some source files on a :class:`Machine`."""

    def __init__(self, library: Library, first_file: str) -> None:
        self.library = library
        self.machine = Machine(library)
        self.functions: dict[str, list[Function]] = {}
        self.scope: ChainMap[str, Any] = ChainMap()
        self.current: list[Function] = []
        self.first_file = first_file

    @abstractmethod
    def parameters(self, function: Function) -> list[tuple[str, Any]]:
        """Return the name and the type of each parameter."""

    @abstractmethod
    def body(self, function: Function) -> Any:
        """Run a function whose parameters are in scope, and return its value."""

    @abstractmethod
    def place_named(self, text: str) -> Any:
        """Return the value of an expression that a user wrote, such as ``P->X``."""

    def define_type(self, name: str, build: Callable[[], Any]) -> None:
        """Note how to build a type of the sources, should it be needed."""

        def ambiguous() -> None:
            raise Unsupported(f"the type {name} is defined more than once")

        self.machine.definitions[name] = ambiguous if name in self.machine.definitions else build

    def function(self, name: str) -> Function:
        """Return the one definition of a function."""
        if name not in self.functions:
            raise unknown("function", name, self.functions)
        first, *others = self.functions[name]
        if others:
            lines = f"{line_of(first.node)} and {line_of(others[0].node)}"
            raise Unsupported(f"{name} is defined more than once, on lines {lines}")
        return first

    @contextmanager
    def at(self, node: Any) -> Iterator[None]:
        """Attribute instructions and refusals to a node's line."""
        file, outer = self.current[-1].file, self.machine.origin
        origin = f"line {line_of(node)}" + f" of {file}" * (file != self.first_file)
        self.machine.origin = origin
        try:
            self.machine.work()
            yield
        except Unsupported as error:
            raise InputError(f"{origin}: {error}") from None
        self.machine.origin = outer

    @contextmanager
    def block(self) -> Iterator[None]:
        """Open a scope."""
        outer, self.scope = self.scope, self.scope.new_child()
        try:
            yield
        finally:
            self.scope = outer

    def evaluate(self, node: Any) -> Any:
        """Run a node by the method named after its type."""
        method = getattr(self, f"_on_{node.type}", None)
        if method is None:
            raise unsupported(node)
        return method(node)

    def signature(self, function: Function) -> list[tuple[str, Any]]:
        """Return the parameters of a function that parses without error."""
        self.current.append(function)
        with self.at(_first_error(function.node)):
            if function.node.has_error:
                raise Unsupported("this is not valid syntax without the library's macros")
            parameters = self.parameters(function)
        self.current.pop()
        return parameters

    def call(self, function: Function, arguments: Sequence[Any]) -> Any:
        """Run a function on evaluated arguments, and return its value."""
        parameters = self.signature(function)
        if len(parameters) != len(arguments):
            raise Unsupported(f"the call gives {len(arguments)} arguments for {len(parameters)}")
        if len(self.current) >= MAX_CALL_DEPTH:
            raise Unsupported(f"calls are nested deeper than the limit of {MAX_CALL_DEPTH}")
        self.require_compiled(function)
        variables = {
            name: self.bind(name, kind, value) for (name, kind), value in zip(parameters, arguments)
        }
        outer, self.scope, origin = self.scope, ChainMap(variables), self.machine.origin
        self.current.append(function)
        try:
            value = self.body(function)
        except Return as returned:
            value = returned.value
        self.current.pop()
        self.scope, self.machine.origin = outer, origin
        return value

    def require_compiled(self, item: Function) -> None:
        """Refuse a definition that a build of the first function might replace by another."""
        if self.current and (unsure := item.conditions - self.current[0].conditions):
            raise Unsupported(
                f"the definition on line {line_of(item.node)} holds only under {min(unsure)[:60]}"
            )

    def holds(self, condition: Any) -> bool:
        """Return the truth of a condition, which must be known at reading time."""
        return bool(self.machine.integer(self.evaluate(condition)))

    def branch(self, node: Any) -> Any:
        """Return the branch that a conditional takes, or ``None`` if it is not written."""
        taken = "consequence" if self.holds(field_of(node, "condition")) else "alternative"
        branch = field_of(node, taken)
        return parts_of(branch)[0] if branch and branch.type == "else_clause" else branch

    def _on_parenthesized_expression(self, node: Any) -> Any:
        return self.evaluate(parts_of(node)[0])

    def trusted(self) -> list[str]:
        """Return what was taken from the library, with any definition of it that was not read."""
        unread = {
            name: f" (not its definition at {function.file}:{line_of(function.node)})"
            for key, (function, *_) in self.functions.items()
            if (name := key.rpartition("::")[2]) in self.library.primitives
        }
        return [name + unread.get(name, "") for name in self.machine.trusted]

    def by_reference(self, kind: Any) -> bool:
        """Return whether a parameter of this type is the caller's own element."""
        return kind in ELEMENTS and self.library.elements_are_arrays

    def bind(self, name: str, kind: Any, value: Any) -> Any:
        """Return the variable that a parameter becomes."""
        if isinstance(value, Place) and value.type == kind and not isinstance(kind, Pointer):
            return self.machine.pass_by_value(name, value)
        variable = self.machine.allocate(name, kind)
        self.machine.store(variable, value)
        return variable

    def dereference(self, value: Any) -> Any:
        """Return the place that a pointer points to."""
        address = self.machine.load(value)
        if not isinstance(address, Address) or address.is_cast:
            raise Unsupported("only a plain pointer can be followed")
        return address.place

    def variable(self, node: Any) -> Any:
        """Return the variable that an identifier names."""
        if text_of(node) not in self.scope:
            raise Unsupported(f"{text_of(node)} is not a variable or a known constant")
        return self.scope[text_of(node)]


def unknown_callee(name: str) -> Unsupported:
    """Return the error for a call that cannot be followed."""
    return Unsupported(f"{name} is neither a primitive of the library nor defined in the sources")


def _first_error(node: Any) -> Any:
    while faulty := [child for child in node.children if child.has_error]:
        node = faulty[0]
    return node
