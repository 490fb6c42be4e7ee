r"""
All the field arithmetic of a long run, as a graph in which each value is one node.

A listing names registers, so that a formula can be shown and repaired. A whole algorithm has tens
of thousands of steps, and all that matters is what each is computed from. So a copy is no node
here, and the same operation on the same nodes is the same node.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.graph import Graph, evaluate
    sage: graph = Graph()
    sage: x = graph.symbol("x")
    sage: (x + 1) * x is (x + 1) * x
    True
    sage: square = graph.join(*graph.parts(x * x))
    sage: evaluate([square], {x: QQ(3)}, QQ)[square]
    9
"""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh._support.expression import Expression
from sage_sidh.readers.llvm.secret_integers import BitTable, Row, tabulated

MAX_NODES = 300_000
#: Sums and products of integers are worked out at once, as long as they stay this small.
_MAX_INTEGER = 2**64
_MAX_EXPONENT = 64

#: The operations that every field has.
RATIONAL = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_COMPLEX: dict[str, Callable[..., Any]] = {
    "re": lambda z: (z + z.conjugate()) / 2,
    "im": lambda z: (z - z.conjugate()) / (2 * z.parent().gen()),
    "join": lambda re, im: re + im * im.parent().gen(),
}


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """
    A value. Beside the operations above, ``op`` is one of these.

    - ``symbol``, which is named ``data``;
    - ``integer``, which is ``data`` in every field;
    - ``entry``, a table's entry, which is ``data`` modulo the library's prime;
    - ``choice``, which is one of its operands, as the bits ``data`` of the scalar decide.
    """

    graph: "Graph"
    op: str
    operands: tuple["Node", ...]
    data: Any
    #: Each node comes after its operands.
    index: int
    #: Whether it is known to lie in GF(p).
    is_real: bool
    #: The calls that were under way when it was first computed.
    origin: Any

    def __add__(self, other: Any) -> "Node":
        return self.graph.operate("+", self, other)

    def __sub__(self, other: Any) -> "Node":
        return self.graph.operate("-", self, other)

    def __mul__(self, other: Any) -> "Node":
        return self.graph.operate("*", self, other)

    def __truediv__(self, other: Any) -> "Node":
        return self.graph.operate("/", self, other)

    def __rsub__(self, other: Any) -> "Node":
        return self.graph.operate("-", other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Node":
        return 0 - self

    def __pow__(self, exponent: Any) -> "Node":
        n = exponent.integer if isinstance(exponent, Node) else exponent
        if n is None or not 1 <= n <= _MAX_EXPONENT:
            raise InputError(f"an exponent must be an integer from 1 to {_MAX_EXPONENT}")
        if n == 1:
            return self
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half

    @property
    def integer(self) -> int | None:
        """The integer that it is, if it is one."""
        return self.data if self.op == "integer" else None

    @property
    def bits(self) -> tuple[int, ...]:
        """The bits of the scalar that decide this choice. Any other node has none."""
        return self.data if self.op == "choice" else ()

    def at(self, row: Row) -> "Node":
        """Return what is chosen where the bits are as given. Any other node is itself."""
        return BitTable(self.data, self.operands).at(row) if self.op == "choice" else self


class Graph:
    """The nodes of one or more runs."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[Any, ...], Node] = {}
        #: What new nodes come from.
        self.origin: Any = ()

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes.values())

    def _node(self, op: str, operands: tuple[Node, ...], data: Any, is_real: bool) -> Node:
        key = op, operands, data
        if key not in self._nodes:
            if len(self._nodes) >= MAX_NODES:
                raise InputError(f"the program is longer than the limit of {MAX_NODES} operations")
            self._nodes[key] = Node(
                self, op, operands, data, len(self._nodes), is_real, self.origin
            )
        return self._nodes[key]

    def symbol(self, name: str, is_real: bool = False) -> Node:
        """Return a value about which nothing is known."""
        return self._node("symbol", (), name, is_real)

    def integer(self, value: int) -> Node:
        """Return an integer."""
        return self._node("integer", (), int(value), is_real=True)

    def entry(self, value: int) -> Node:
        """Return an element of the library's own prime field."""
        return self._node("entry", (), value, is_real=True)

    def operate(self, op: str, *values: Any) -> Node:
        """Return a sum, a difference, a product or a quotient of nodes or integers."""
        a, b = (value if isinstance(value, Node) else self.integer(value) for value in values)
        if a.op == b.op == "integer" and op != "/":
            value = RATIONAL[op](a.data, b.data)
            if abs(value) < _MAX_INTEGER:
                return self.integer(value)
        if op in "*/" and b.integer == 1:
            return a
        return self._node(op, (a, b), None, a.is_real and b.is_real)

    def parts(self, z: Node) -> tuple[Node, ...]:
        """Return the real and the imaginary part of an element."""
        if z.is_real:
            return z, self.integer(0)
        if z.op == "join":
            return z.operands
        return tuple(self._node(op, (z,), None, is_real=True) for op in ("re", "im"))

    def join(self, re: Node, im: Node) -> Node:
        """Return the element that has these parts."""
        if im.integer == 0:
            return re
        if (re.op, im.op) == ("re", "im") and re.operands == im.operands:
            return re.operands[0]
        if re.bits or im.bits:
            return self.choice({*re.bits, *im.bits}, lambda row: self.join(re.at(row), im.at(row)))
        return self._node("join", (re, im), None, is_real=False)

    def choice(self, bits: Iterable[int], chosen: Callable[[Row], Node]) -> Node:
        """Return the node that is ``chosen`` for each value of some bits of the scalar."""
        table = tabulated(bits, chosen)
        if isinstance(table, Node):
            return table
        return self._node("choice", table.rows, table.bits, all(k.is_real for k in table.rows))

    def expression(self, expression: Expression, named: Callable[[str], Node]) -> Node:
        """Return the value of an expression. It may hold ``i``, and conjugates such as ``z'``."""

        def leaf(term: int | str) -> Node:
            if isinstance(term, int):
                return self.integer(term)
            if term == "i":
                return self.join(self.integer(0), self.integer(1))
            if term.endswith("'"):
                re, im = self.parts(leaf(term[:-1]))
                return self.join(re, -im)
            return named(term)

        return expression.fold(leaf)


def ancestors(
    roots: Iterable[Node], known: Collection[Node] = (), limit: int = MAX_NODES
) -> list[Node] | None:
    """
    Return in order the nodes that ``roots`` are computed from, back to the ``known`` ones and with
    them, unless there are more than ``limit``.
    """
    found = set(roots)
    pending = list(found)
    while pending:
        node = pending.pop()
        for operand in () if node in known else node.operands:
            if operand not in found:
                found.add(operand)
                pending.append(operand)
        if len(found) > limit:
            return None
    return sorted(found, key=lambda node: node.index)


def evaluate(
    roots: Iterable[Node], given: Mapping[Node, Any], field: Callable[[int], Any], scalar: int = 0
) -> dict[Node, Any]:
    """
    Return the value of each node up to ``roots``, or ``None`` where it has divided by zero.
    The generator of ``field`` must be a square root of -1.
    """
    values = dict(given)
    for node in ancestors(roots, given) or ():
        if node in values:
            continue
        operands = [values[operand] for operand in node.operands]
        if node.op == "choice":
            values[node] = values[node.at({bit: scalar >> bit & 1 for bit in node.bits})]
        elif not operands:
            values[node] = field(node.data)
        elif any(value is None for value in operands) or (node.op == "/" and not operands[1]):
            values[node] = None
        else:
            values[node] = (RATIONAL.get(node.op) or _COMPLEX[node.op])(*operands)
    return values
