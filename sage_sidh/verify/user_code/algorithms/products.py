r"""
Reading a Miller loop or a final exponentiation as a product of powers of small polynomials.

Apart from its lines, a Miller loop only multiplies, and so does its final exponentiation. So we go
from an output back through the graph, and hand each node's exponent on to its operands. That ends
at sums, which must be polynomials of low degree in the coordinates of the points.

All this is in the library's own GF(p²), where the conjugate of `z` is `z^p`, and the exponents of
non-zero elements count modulo `p^2 - 1`. A square or a cube that is right only for norm 1 is
accepted once its operand is shown to have that norm.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import permutations
from typing import Any, NamedTuple

from sage.all import ZZ, PolynomialRing

from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm.graph import RATIONAL, Graph, Node, ancestors
from sage_sidh.verify.prover.finding import Example, Finding
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.user_code.algorithms.exact import GraphShape, shape_of, worked_out
from sage_sidh.verify.user_code.algorithms.reading import Request
from sage_sidh.verify.user_code.algorithms.samples import quadratic_field

_MAX_POWER_NODES = 24
_TRIALS = 12


class NoProduct(Exception):
    """A node that is neither a product nor a small polynomial."""

    def __init__(self, node: Node, reason: str) -> None:
        super().__init__(reason)
        self.node = node


class Power(NamedTuple):
    """A node is ``base`` to an ``exponent``, where -1 stands for the conjugate."""

    base: Node
    exponent: int


@cache
def _exponent(shape: GraphShape) -> int | None:
    """
    Given two results and two operands as real and imaginary parts, return -1 if the result is the
    conjugate, or 2 or 3 if it is that power for norm 1.
    """
    worked = worked_out(shape)
    if not worked or worked.divisors:
        return None
    re, im, x, y = (root.numerator() for root in worked.roots)
    if (re, im) == (x, -y):
        return -1
    powers = {2: (x**2 - y**2, 2 * x * y), 3: (x**3 - 3 * x * y**2, 3 * x**2 * y - y**3)}
    circle = x**2 + y**2 - 1
    for n, parts in powers.items():
        if circle.divides(re - parts[0]) and circle.divides(im - parts[1]):
            return n
    return None


def _power(node: Node) -> Power | None:
    """Return the element from whose two parts a node's parts are computed, if it is a power."""
    reached = {part for part in node.operands if part.integer is None}
    for _ in range(_MAX_POWER_NODES):
        last = max(reached, key=lambda k: k.index, default=None)
        if not last or last.op not in RATIONAL:
            break
        reached = reached - {last} | {k for k in last.operands if k.integer is None}
        for re, im in permutations(reached) if len(reached) == 2 else ():
            shape = shape_of([*node.operands, re, im], reached)
            if exponent := shape and _exponent(shape):
                return Power(node.graph.join(re, im), exponent)
    return None


class Products:
    """The factors of some outputs, as polynomials over ``field`` in the ``symbols``."""

    def __init__(
        self, field: Any, symbols: Sequence[Node], outputs: Sequence[Node], max_degree: int
    ) -> None:
        """Find the nodes that may be factors: symbols, and polynomials up to ``max_degree``."""
        self.field, self.p, self._max_degree = field, int(field.characteristic()), max_degree
        names = [symbol.data for symbol in symbols]
        self.ring = PolynomialRing(field, [*names, *(f"{k}_conjugate" for k in names)], order="lex")
        self._count = len(names)
        self._polynomials = dict(zip(symbols, self.ring.gens()))
        self._degrees: dict[Node, int] = {}
        self._powers: dict[Node, Power | None] = {}
        for node in ancestors(outputs) or ():
            self._degree(node)

    def _degree(self, node: Node) -> int:
        """Return a bound on a node's degree, or anything above the largest that counts."""
        if node not in self._degrees:
            degrees = list(map(self._degree, node.operands))
            degree = sum(degrees) if node.op == "*" else max(degrees, default=node.op == "symbol")
            too_large = self._max_degree + 1
            self._degrees[node] = too_large if node.op == "/" else min(degree, too_large)
        return self._degrees[node]

    def _is_small(self, node: Node) -> bool:
        return node.op == "symbol" or self._degree(node) <= self._max_degree

    def _conjugate(self, polynomial: Any) -> Any:
        n = self._count
        terms = polynomial.monomial_coefficients().items()
        return self.ring({(*tuple(k)[n:], *tuple(k)[:n]): c.conjugate() for k, c in terms})

    def _polynomial(self, root: Node) -> Any:
        known, i = self._polynomials, self.field.gen()
        for node in ancestors([root], known) or ():
            if node in known:
                continue
            values = [known[operand] for operand in node.operands]
            if node.op in RATIONAL:
                known[node] = RATIONAL[node.op](*values)
            elif node.op == "join":
                known[node] = values[0] + i * values[1]
            elif node.op == "re":
                known[node] = (values[0] + self._conjugate(values[0])) * ~self.field(2)
            elif node.op == "im":
                known[node] = (values[0] - self._conjugate(values[0])) * ~(2 * i)
            else:
                known[node] = self.ring(node.data)
        return known[root]

    def _power(self, node: Node) -> Power | None:
        if node not in self._powers:
            self._powers[node] = _power(node) if node.op == "join" else None
        return self._powers[node]

    def _leaves(self, root: Node, exponent: int) -> dict[Node, int]:
        """Return the small polynomials whose product is a power of a node, with their exponents."""
        exponents = {root: exponent}
        leaves: dict[Node, int] = {}
        pending = [(-root.index, root)]

        def hand_on(node: Node, amount: int) -> None:
            if node not in exponents:
                heappush(pending, (-node.index, node))
            exponents[node] = (exponents.get(node, 0) + amount) % (self.p**2 - 1)

        while pending:
            node = heappop(pending)[1]
            amount = exponents.pop(node)
            if node.op in ("*", "/"):
                hand_on(node.operands[0], amount)
                hand_on(node.operands[1], amount if node.op == "*" else -amount)
            elif self._is_small(node):
                leaves[node] = leaves.get(node, 0) + amount
            elif not (power := self._power(node)):
                raise NoProduct(node, "this is no product, conjugate, square or cube that we know")
            elif power.exponent == -1:
                hand_on(power.base, self.p * amount)
            else:
                self._check_norm(node, power.base)
                hand_on(power.base, power.exponent * amount)
        return leaves

    def _check_norm(self, node: Node, base: Node) -> None:
        earlier = None if self._is_small(base) else self._power(base)
        if earlier and earlier.exponent > 1:
            return  # It is a power of an element whose norm is checked in turn.
        leaves = self._leaves(base, self.p + 1)
        if any(k % (self.p**2 - 1) and leaf.integer != 1 for leaf, k in leaves.items()):
            raise NoProduct(node, "this power is right only for norm 1, which its operand may lack")

    def factors(self, output: Node) -> tuple[Any, dict[Node, tuple[Any, int]]]:
        """
        Return an output as a constant, and for each other leaf a monic polynomial and its exponent.
        That is right wherever none of those polynomials vanishes.
        """
        constants: Counter[Any] = Counter()
        found = {}
        for node, exponent in self._leaves(output, 1).items():
            polynomial = self._polynomial(node)
            if not polynomial:
                raise NoProduct(node, "this factor is zero")
            if not any(polynomial.degrees()[: self._count]):
                polynomial, exponent = self._conjugate(polynomial), exponent * self.p
            constants[polynomial.lc()] += exponent
            if not polynomial.is_constant():
                found[node] = polynomial * ~polynomial.lc(), exponent
        powers = (c ** ZZ(k % (self.p**2 - 1)) for c, k in constants.items())
        return self.field.prod(powers), found


def library_field(request: Request) -> Any:
    """Return the library's own GF(p²), in which a product is read."""
    call = request.call(Graph())
    if not call.cells.layout.halves:
        raise InputError("this specification needs a library file that names the halves of GF(p²)")
    return quadratic_field(call.tracer.field().modulus)


def finding_of(
    fault: str | None, counterexample: Callable[[int], Example | None], note: str, details: Details
) -> Finding:
    """Run the code on real values: once to confirm a proof, and more often to refute it."""
    # A wrong factor may change the result only at some points.
    example = next(filter(None, map(counterexample, range(_TRIALS if fault else 1))), None)
    if example:
        details["causes"], details["repairs"] = [fault] if fault else [], []
        return Finding("refuted", counterexample=example)
    return Finding("undecided", fault) if fault else Finding("proved", note)
