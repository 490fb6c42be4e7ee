r"""
Proving an identity between a few nodes of the graph, with polynomials over the rationals.

The nodes that a step starts from become variables, and the nodes between them and its results are
worked out exactly. So the identity holds whatever the variables stand for, in any field, provided
that nothing divides by zero. To know that, each divisor must be a product of *units*, which are
values that are known not to vanish, and of a rational number, whose primes are then excluded as the
characteristic.

A loop does the same arithmetic again and again on other nodes. Such a piece of the graph has the
same *shape* each time, and is worked out only once.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.graph import Graph
    sage: from sage_sidh.verify.user_code.algorithms.exact import Identities
    sage: from sage_sidh.verify.user_code.algorithms.laws import same
    sage: graph = Graph()
    sage: X, Z = graph.symbol("X"), graph.symbol("Z")
    sage: affine, identities = (X / Z, graph.integer(1)), Identities()
    sage: identities.fault(affine, same, (X, Z), variables={X, Z}, units=[Z]) is None
    True
    sage: identities.fault(affine, same, (X, Z), variables={X, Z}, units=[])
    'may divide by zero'
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache
from typing import Any, NamedTuple

from sage.all import QQ, ZZ, PolynomialRing

from sage_sidh.readers.llvm.graph import RATIONAL, Node, ancestors

#: A step has at most this many nodes, and is of at most this degree in its variables.
MAX_STEP_NODES, MAX_DEGREE = 200, 40
_MAX_CONSTANT = 2**128


class GraphShape(NamedTuple):
    """A piece of the graph, without the identity of its nodes."""

    #: Each is a variable's name, an integer, or an operation with the positions of its operands.
    steps: tuple[Any, ...]
    #: The positions of the nodes that were asked for.
    roots: tuple[int, ...]


def shape_of(roots: Sequence[Node], variables: Collection[Node]) -> GraphShape | None:
    """Return how ``roots`` follow from ``variables`` and symbols, if by a little plain algebra."""
    positions: dict[Node, int] = {}
    steps: list[Any] = []

    def position(node: Node) -> int:
        if node not in positions:
            if (node.op == "symbol" and node not in variables) or node.op == "integer":
                steps.append(node.data)
            elif node in variables or node.op not in RATIONAL:
                steps.append(f"v_{len(steps)}")
            else:
                steps.append((node.op, *map(position, node.operands)))
            positions[node] = len(steps) - 1
        return positions[node]

    if ancestors(roots, variables, MAX_STEP_NODES) is None:
        return None
    found = tuple(map(position, roots))
    return GraphShape(tuple(steps), found)


class Worked(NamedTuple):
    """The rational function that each root of a shape is, and all that was divided by."""

    roots: list[Any]
    divisors: list[Any]


@cache
def _fractions(names: tuple[str, ...]) -> Any:
    # Two variables at least, so that the polynomials are always of one kind.
    return PolynomialRing(QQ, [*names, "v_", "v__"]).fraction_field()


def worked_out(shape: GraphShape) -> Worked | None:
    """Return the values of a shape, unless it divides by zero or its degree is too large."""
    field = _fractions(tuple(step for step in shape.steps if isinstance(step, str)))
    values: list[Any] = []
    divisors = []
    for step in shape.steps:
        if not isinstance(step, tuple):
            values.append(field(step))
            continue
        op, a, b = step[0], values[step[1]], values[step[2]]
        if op == "/":
            divisors.append(b)
        if op == "/" and not b:
            return None
        values.append(value := RATIONAL[op](a, b))
        if max(value.numerator().degree(), value.denominator().degree()) > MAX_DEGREE:
            return None
        if any(k.height() > _MAX_CONSTANT for k in value.numerator().coefficients()):
            return None
    return Worked([values[root] for root in shape.roots], divisors)


class Identities:
    """The identities of one proof."""

    def __init__(self) -> None:
        #: The characteristics in which one of them may fail.
        self.excluded = {2}
        self._faults: dict[Hashable, str | None] = {}

    def _are_units(self, values: Sequence[Any], units: Sequence[Any]) -> bool:
        """Return whether each value is a rational number times powers of the factors of units."""
        # A unit's denominator was divided by, and is not known to be a unit. So it does not count.
        factors = [k.numerator() for k in units if k and k.denominator().is_constant()]
        factors = [part for k in factors if not k.is_constant() for part, _ in k.factor()]
        constants = []
        for value in values:
            if not value:
                return False
            top, bottom = value.numerator(), value.denominator()
            for factor in factors:
                while factor.divides(top):
                    top //= factor
                while factor.divides(bottom):
                    bottom //= factor
            if not (top.is_constant() and bottom.is_constant()):
                return False
            constants.append(QQ(top) / QQ(bottom))
        for constant in constants:
            self.excluded |= {
                int(q) for q in ZZ(constant.numer() * constant.denom()).prime_divisors()
            }
        return True

    def is_zero(
        self, node: Node, units: Sequence[Node], variables: Collection[Node] = ()
    ) -> bool | None:
        """Return whether a node is always zero or is a unit, if it is one of these."""
        shape = shape_of([node, *units], variables)
        worked = shape and worked_out(shape)
        if not worked or not self._are_units(worked.divisors, worked.roots[1:]):
            return None
        if not worked.roots[0]:
            return True
        return False if self._are_units(worked.roots[:1], worked.roots[1:]) else None

    def fault(
        self,
        results: Sequence[Node],
        law: Callable[..., Sequence[Any]],
        operands: Sequence[Node],
        variables: Collection[Node],
        units: Sequence[Node],
    ) -> str | None:
        """Prove that ``results`` are a unit times ``law(*operands)``, or say how they are not."""
        shape = shape_of([*results, *operands, *units], variables)
        if shape is None:
            return f"takes more than {MAX_STEP_NODES} operations"
        key = shape, law, len(results), len(operands)
        if key not in self._faults:
            self._faults[key] = self._fault(*key)
        return self._faults[key]

    def _fault(
        self, shape: GraphShape, law: Callable[..., Sequence[Any]], results: int, operands: int
    ) -> str | None:
        worked = worked_out(shape)
        if worked is None:
            return f"divides by zero, or has a degree above {MAX_DEGREE}"
        got, rest = worked.roots[:results], worked.roots[results:]
        expected, units = law(*rest[:operands]), rest[operands:]
        if not self._are_units(worked.divisors, units):
            return "may divide by zero"
        factor = next((u / v for u, v in zip(got, expected) if v), None)
        if factor is None or got != [factor * value for value in expected]:
            return "is not right for all inputs"
        return None if self._are_units([factor], units) else "may give (0 : 0)"
