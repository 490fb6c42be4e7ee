"""
Standing in for a library's primitives in a whole algorithm, whose arithmetic goes into a graph.

Every other function is followed, each time that it is called. So flags, shared memory and
overwritten arguments need no rules of their own: the graph has whatever they lead to.

A swap by a mask that depends on the scalar leaves one element or another in a place. When that is
read, it becomes a ``choice`` node.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from sage_sidh.program.listing import Register
from sage_sidh.readers.library import Primitive
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.cells import ZERO, Cells, Element, ElementLayout, Pieces, digest
from sage_sidh.readers.llvm.graph import Graph, Node
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.intrinsics import Call
from sage_sidh.readers.llvm.memory import bytes_of
from sage_sidh.readers.llvm.module import Module
from sage_sidh.readers.llvm.primitives import PrimitiveRecorder
from sage_sidh.readers.llvm.secret_integers import (
    SCALAR,
    Bits,
    BitTable,
    Row,
    bits_in,
    bytes_at,
    check_few,
    rows_of,
)
from sage_sidh.readers.llvm.secret_machine import SecretMachine
from sage_sidh.readers.llvm.usage import PrimitiveCall, shared_memory
from sage_sidh.readers.llvm.values import LIMBS, Byte, Pointer, Refusal, Unknown, Value
from sage_sidh.readers.representation import StoredField

MAX_INSTRUCTIONS = 10_000_000


@dataclass(eq=False, kw_only=True)
class _Piece(Element):
    """An element that is a node, or its real (0) or imaginary (1) part."""

    node: Node
    part: int | None = None


class Site(NamedTuple):
    """A line of the user's, and the function that it is in."""

    function: str
    line: str


class _NodeCells(Cells):
    """Elements that stand for nodes. There is no listing."""

    def __init__(self, layout: ElementLayout, graph: Graph) -> None:
        super().__init__(layout)
        self.graph = graph
        # Most elements are read soon after they are written, and equal lists compare fastest when
        # they share their entries.
        self._bytes = lru_cache(maxsize=256)(bytes_of)

    def content(self, pieces: Pieces, kind: str) -> list[Byte]:
        """Return the bytes of an element."""
        content: list[Byte] = [0] * self.layout.size(kind)
        for piece, span in zip(pieces, self.layout.spans(kind)):
            content[span] = self._bytes(piece, span.stop - span.start)
        return content

    def pieces(self, content: list[Byte], kind: str) -> Pieces | None:
        """Return the element that some bytes are, if they are one."""
        firsts = [content[span.start : span.start + 1] for span in self.layout.spans(kind)]
        found = [first[0][0] for first in firsts if first and type(first[0]) is tuple]
        if all(type(piece) is _Piece for piece in found) and len(found) == len(firsts):
            return found if content == self.content(found, kind) else None
        return super().pieces(content, kind)

    def new(self, value: Register | int, kind: str, history: object) -> Pieces:
        """Return a constant of the library."""
        assert isinstance(value, int)
        return self.holding(self.graph.integer(value), kind)

    def holding(
        self, node: Node, kind: str, history: object = "", alternatives: Pieces = ()
    ) -> Pieces:
        """Return a new element whose value is a node. ``history`` says which primitives gave it."""
        made = digest((node.index, history))
        parts = [None] if len(self.layout.spans(kind)) == 1 else [0, 1]
        return [_Piece(0, made, alternatives=alternatives, node=node, part=k) for k in parts]

    def node(self, pieces: Pieces) -> Node:
        """Return the value of an element."""
        self.has_read_zeros |= ZERO in pieces
        first, last = pieces[0], pieces[-1]
        match first, last:
            case _Piece(part=0), _Piece(part=1) if first.node is last.node:
                return first.node
        nodes = list(map(self._value, pieces))
        return self.graph.join(*nodes) if len(nodes) == 2 else nodes[0]

    def _value(self, piece: Element) -> Node:
        if not isinstance(piece, _Piece):
            return self.graph.integer(0)
        return piece.node if piece.part is None else self.graph.parts(piece.node)[piece.part]


class Tracer(PrimitiveRecorder):
    """
    The hooks of a run. ``is_zero`` answers a test of elements, or returns ``None`` if it cannot.
    ``check_time`` is called now and then.
    """

    cells: _NodeCells

    def __init__(
        self,
        build: Build,
        graph: Graph,
        is_zero: Callable[[Node], bool | None],
        check_time: Callable[[], None],
    ) -> None:
        layout = ElementLayout.of(build.element_types, build.library.halves)
        super().__init__(build, layout)
        self.graph, self._is_zero = graph, is_zero
        machine = self.machine = SecretMachine(build.program, self, MAX_INSTRUCTIONS)
        machine.check_time = check_time
        self.cells = _NodeCells(layout, graph)
        self.cells.constant = self._inlined_constant
        size = layout.types["fp"].size if "fp" in layout.types and build.has_real_limbs else None
        fitting = [field for field in self.library.fields if field.size == size]
        moduli = {field.modulus for field in fitting}
        #: The fields by which plain limbs can be read, if they have one modulus.
        self._fields = fitting if len(moduli) == 1 else []
        self.has_read_limbs = False

    def field(self) -> StoredField:
        """Return the one field that has the size of this build's elements."""
        if len({(field.radix, field.word, field.montgomery) for field in self._fields}) != 1:
            raise Refusal(
                "plain limbs are used as an element, which needs the library's own headers, and "
                "one [[field]] of their size in the library file"
            )
        self.has_read_limbs = True
        return self._fields[0]

    def stored_value(self, content: list[Byte]) -> int:
        """Return the element of GF(p) that some plain limbs are."""
        field = self.field()
        stored = field.decode(bytes(content))
        if stored >= field.modulus or field.encode(stored) != bytes(content):
            raise Refusal("plain limbs are used as an element, and are not reduced")
        return stored * pow(field.one, -1, field.modulus) % field.modulus

    def sites(self, node: Node) -> Iterator[Site]:
        """Yield the user's lines that were under way at a node, the innermost first."""
        for module, location in reversed(node.origin):
            debug = self.build.debug_info(module)
            while location:
                line = next(debug.lines(location), None)
                scope = debug.node(location)
                while "scope" in scope and "name" not in scope:
                    scope = debug.node(scope["scope"])
                if line and self.build.shown(line[0]):
                    name = scope.get("name", "").partition("<")[0]
                    for part in self.library.project.namespaces:
                        name = name.replace(part, "", 1)
                    yield Site(name, self.describe(iter([line])))
                location = debug.node(location).get("inlinedAt")

    def copied(self, target: Pointer, source: Pointer, size: int) -> None:
        """Do nothing, since a copy is the same node."""

    def _pieces(self, content: list[Byte], kind: str) -> Pieces | None:
        """Return the element that some bytes are, which may be plain limbs of a table."""
        if pieces := self.cells.pieces(content, kind):
            return pieces
        found: list[Element] = []
        for span in self.cells.layout.spans(kind) if "fp" in self.cells.layout.types else ():
            half = self.cells.pieces(content[span], "fp")
            if len(content[span]) != self.cells.layout.size("fp"):
                return None
            if not half and all(type(byte) is int for byte in content[span]):
                half = self.cells.holding(self.graph.entry(self.stored_value(content[span])), "fp")
            if not half:
                return None
            found += half
        return found or None

    def element(self, content: list[Byte], kind: str) -> Pieces | None:
        """Return the element that some bytes are for every scalar, if they always are one."""
        if pieces := self._pieces(content, kind):
            return pieces
        bits = sorted(bits_in(content))
        check_few(bits)
        rows = [self._pieces(bytes_at(content, row), kind) for row in rows_of(bits)]
        if not bits or not all(rows):
            return None
        table = BitTable(tuple(bits), tuple(rows))
        node = self.graph.choice(bits, lambda row: self.cells.node(table.at(row)))
        alternatives = [piece for row in rows for piece in row or ()]
        return self.cells.holding(node, kind, [k.history for k in alternatives], alternatives)

    def _operand(self, operand: Value, kind: str) -> Pieces:
        """Return the element that an argument of a primitive stands for."""
        content = operand
        if not isinstance(operand, list):
            content = self.machine.memory.read(operand, self.cells.layout.size(kind))
        pieces = self.element(content, kind)
        if pieces is None:
            cell = None if isinstance(operand, list) else self.cells.register(operand, kind)
            cause = "is not an element that a primitive gave, or a whole copy of one"
            if SCALAR in content:
                cause = f"depends on {SCALAR.reason}; take each bit with >> and & 1"
            elif any(isinstance(byte, Unknown) and "limbs" not in byte.reason for byte in content):
                cause = "is read before it is written, and is not an input"
            elif LIMBS in content or bits_in(content):
                cause += "; a mask that swaps it must be 0 or all ones, for every scalar"
            raise Refusal(f"{cell or 'an argument'} {cause}")
        if pieces[0].alternatives and not isinstance(operand, list):
            # The same value in a simpler form, or each further swap would add a bit to the table.
            span = slice(operand.offset, operand.offset + len(content))
            operand.block.content[span] = self.cells.content(pieces, kind)
        return pieces

    def _arguments(self, name: str, primitive: Primitive, call: Call, module: Module) -> BitTable:
        """Return a call's arguments for each value of the bits that a selection's mask holds."""
        secrets = [value for value in call.values if isinstance(value, BitTable | Bits)]
        if not primitive.choice or not secrets:
            return BitTable((), (self._operands(name, primitive, call, module),))
        secret, mask = secrets[0], primitive.choice.mask
        bits = tuple(sorted(secret.bits))
        check_few(bits)
        rows = []
        for row in rows_of(bits):
            values = [secret.at(row) if value is secret else value for value in call.values]
            rows.append(self._operands(name, primitive, call._replace(values=values), module))
        if any({**arguments, mask: 0} != {**rows[0], mask: 0} for arguments in rows):
            raise Refusal(f"an argument of {name} other than its mask depends on the scalar")
        return BitTable(bits, tuple(rows))

    def apply(
        self, name: str, primitive: Primitive, module: Module, machine: Machine, call: Call
    ) -> Value:
        """Put a call of a primitive in the graph, and return its value."""
        if primitive.is_root:
            raise Refusal(f"{name} takes a square root, which is not followed in an algorithm")
        self.graph.origin = tuple((k.function.module, k.step.location) for k in machine.frames)
        table = self._arguments(name, primitive, call, module)
        arguments, kind = table.rows[0], primitive.kind
        sharing = shared_memory(primitive, arguments)
        record = PrimitiveCall(name, call.symbol, module, machine.origin(), sharing)
        self._check_overlap(record, primitive, arguments)
        record.operands = {k: self._operand(arguments[k], kind) for k in primitive.operands}
        record.integers = {
            k: arguments[k]
            for k in primitive.integers
            if all(row[k] == arguments[k] for row in table.rows)
        }
        self.calls.append(record)
        nodes = {parameter: self.cells.node(k) for parameter, k in record.operands.items()}

        def value(part: Primitive, row: Row) -> Node:
            integers = table.at(row)
            return self.graph.expression(
                part.value_for(integers), lambda k: nodes.get(k) or self.graph.integer(integers[k])
            )

        values = [self.graph.choice(table.bits, partial(value, part)) for part in primitive.parts()]
        if name in self.library.predicates:
            return self._answer(name, values[0], call)
        if kind == "fp" and not all(node.is_real for node in values):
            raise Refusal(f"{name} gives an element that is not in GF(p)")
        # Two primitives of one meaning may differ in their ranges, so the name counts.
        history = [name, *(k.history for pieces in record.operands.values() for k in pieces)]
        results = [self.cells.holding(node, kind, history) for node in values]
        record.result = [piece for pieces in results for piece in pieces]
        targets = [arguments[parameter] for parameter in primitive.writes]
        if not targets and call.arguments and "sret" in call.arguments[0].attributes:
            targets = call.values[:1]
        if not targets:
            return self._returned(name, self.cells.content(results[0], kind), call)
        for target, pieces in zip(targets, results, strict=True):
            machine.memory.write(target, self.cells.content(pieces, kind))
        return Unknown(f"what {name} returns")

    def _answer(self, name: str, value: Node, call: Call) -> Value:
        """Return what a predicate does, which holds if ``value`` is zero."""
        holds = self._is_zero(value)
        if holds is None:
            return Unknown(
                f"{name} on {self.machine.origin()}, which the assumptions do not decide"
            )
        return self.tests.true(call.returns.bits) if holds else 0
