r"""
Finding out which point each pair of nodes is, one step after another.

We start from the given points. When two nodes turn out to be the double of a known point, or a sum,
a triple or an image, they are a known point too. So is a pair that the scalar's bits choose between
known points. Each known point has its curve, and the multiple of the given points that it is.

**Finding** a step is a guess. Every node gets a value in a large field, and we look for two whose
quotient is what a law gives for the points behind them. **Accepting** it is a proof:

1. The pair is a unit times the law's polynomials, exactly, with the coefficient of the curve that
   the point is really on. This takes in the flags and the constants that the code passes around.
2. The law applies. A difference is the difference for every scalar, and is neither infinity nor
   `(0, 0)`. A kernel point has the order of its isogeny.

A wrong guess can therefore only leave a result undecided.

If `G` generates the kernel of a walk and has order `N`, and the isogenies so far have the degree
`d`, then the image of `G` has order `N/d`. That gives the order of each kernel point. No kernel
holds `(0, 0)`: the first by assumption, and a later one because `(0, 0)` is then in the kernel of
the dual of the last step, and a cyclic isogeny does not turn back.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import combinations, permutations
from math import gcd
from random import Random
from typing import Any, NamedTuple

from sage.all import GF

from sage_sidh.readers.llvm.graph import RATIONAL, Node
from sage_sidh.readers.llvm.secret_integers import MAX_BITS, Row, rows_of
from sage_sidh.verify.user_code.algorithms import laws
from sage_sidh.verify.user_code.algorithms.claims import AlgorithmClaim
from sage_sidh.verify.user_code.algorithms.exact import Identities
from sage_sidh.verify.user_code.algorithms.multiples import Multiple

#: A node that is computed from more coordinates than this is in no step that we know.
_MAX_COORDINATES = 10
#: A choice is tried as a coordinate with this many of the choices before it.
_NEARBY_CHOICES = 8
_NEARBY_NODES = 32
#: Not of a special form, lest a long run of doublings reach infinity on a supersingular curve.
_GUESSING_PRIME = 10**18 + 9


class NoStep(Exception):
    """Why two nodes are not the point that they seem to be."""


@dataclass(eq=False)
class WalkCurve:
    """The first curve, or the codomain of an isogeny whose kernel a known point generates."""

    a: Node
    #: The degree of the isogeny from the first curve.
    degree: int = 1
    kernel: "Point | None" = None


@dataclass(eq=False)
class Point:
    """Two nodes, never both zero, that are the image on ``curve`` of ±``multiple``."""

    X: Node
    Z: Node
    curve: WalkCurve
    multiple: Multiple
    #: The step that gave it, in words, and the points that went into that.
    step: str = ""
    sources: Sequence["Point"] = ()
    #: The isogenies that have it as their kernel, by degree and sign.
    codomains: dict[tuple[int, int], WalkCurve] = field(default_factory=dict)

    @property
    def bits(self) -> set[int]:
        """The bits of the scalar that have chosen it."""
        return {*self.X.bits, *self.Z.bits}


class PossibleStep(NamedTuple):
    """A law, and the known points that it may be applied to."""

    name: str
    law: Callable[..., laws.Pair]
    points: tuple[Point, ...]
    #: The degree and the sign of an isogeny.
    isogeny: tuple[int, int] | None = None

    def operands(self) -> list[Node]:
        """Return the nodes that the law takes."""
        nodes = [node for point in self.points for node in (point.X, point.Z)]
        return [*nodes, self.points[0].curve.a] if self.law in _FACTORS else nodes


_FACTORS = {laws.double: 2, laws.triple: 3}


@cache
def _image(degree: int, sign: int) -> Callable[..., laws.Pair]:
    return partial(laws.image, degree=degree, sign=sign)


def _kernel_units(K: Point) -> list[Node]:
    """Return what does not vanish at a kernel point. One with `x = ±1` would lie above (0, 0)."""
    return [K.X, K.Z, K.X - K.Z, K.X + K.Z]


class Steps:
    """The known points among the nodes of a claim's graph."""

    def __init__(
        self, claim: AlgorithmClaim, identities: Identities, check_time: Callable[[], None]
    ) -> None:
        """Know the given points."""
        self.claim, self.identities, self._check_time = claim, identities, check_time
        self.first_curve = WalkCurve(claim.a)
        self.known: dict[tuple[Node, Node], Point] = {}
        #: The pairs that looked like a step and were none, with the reason.
        self.failures: list[tuple[Node, Node, str]] = []
        #: The coordinates that are known not to vanish.
        self.units = set(claim.units)
        self._followed: set[Node] = set()

        self._field, self._random = GF(_GUESSING_PRIME), Random(0)
        self._values: dict[Node, Any] = {}
        self._by_value: dict[Any, Node] = {}
        #: The coordinates that a node is computed from, or ``None`` if there are too many.
        self._coordinates: dict[Node, frozenset[Node] | None] = {}
        self._points_with: dict[Node, list[Point]] = {}
        self._guesses: dict[frozenset[Node], list[tuple[Any, PossibleStep]]] = {}
        #: For each value, the steps whose X would have it, each with its Z.
        self._wanted: dict[Any, list[tuple[Node, PossibleStep]]] = {}
        self._choices: list[Node] = []
        for x, X, Z, multiple in claim.points.values():
            for pair in ((x, claim.graph.integer(1)), (X, Z)):
                self._learn(Point(*pair, self.first_curve, multiple))

    def follow(self, nodes: Iterable[Node]) -> None:
        """Go through some nodes in order, and learn all the points among them."""
        new = [node for node in nodes if node not in self._followed]
        self._followed.update(new)
        for position, node in enumerate(new):
            self._check_time()
            if node.op != "choice":
                self._guess(node)
                continue
            self._coordinates[node] = frozenset([node])
            for other in self._pair_choice(node):
                # That coordinate may have been used before we knew which point it belongs to.
                for earlier in new[max(0, position - _NEARBY_NODES) : position]:
                    if other in earlier.operands and earlier.op != "choice":
                        self._guess(earlier)

    def is_zero(self, node: Node) -> bool | None:
        """Return whether a node is always zero or never, if the claim's assumptions decide that."""
        answer = self.identities.is_zero(node, self.claim.units)
        if answer is not None:
            return answer
        self.follow(self.claim.graph)
        for point in self._points_with.get(node, ()):
            if order := self.kernel_order(point):
                return order == 1 and node is point.Z
        for K in self.points_behind(node):
            order, operands = self.kernel_order(K), (K.X, K.Z, K.curve.a)
            if order and not self.prove([node], laws.two_torsion, operands, [K], [K.curve.kernel]):
                return order == 2
            if order in (2, 3, 4):
                a = self.codomain(K, order, 1).a  # A codomain is smooth.
                units = [*_kernel_units(K), *((a + k) * K.X * K.Z**4 for k in (2, -2))]
                if (answer := self.identities.is_zero(node, units, (K.X, K.Z))) is not None:
                    return answer
        return False if node in self.units else None

    # Guessing.

    def _value(self, node: Node) -> Any:
        """Return a node's value at a random place. A choice is as free as a symbol."""
        if node not in self._values:
            operands = list(map(self._value, node.operands)) if node.op in RATIONAL else []
            if node.op == "integer":
                value = self._field(node.data)
            elif operands and (node.op != "/" or operands[1]):
                value = RATIONAL[node.op](*operands)
            else:
                value = self._field(self._random.getrandbits(64))
            self._values[node] = value
        return self._values[node]

    def coordinates(self, node: Node) -> frozenset[Node] | None:
        """Return the nearest coordinates of points behind a node, if they are few."""
        if node not in self._coordinates:
            self._value(node)
            parts = list(map(self.coordinates, node.operands))
            union = frozenset().union(*(part for part in parts if part))
            is_lost = None in parts or len(union) > _MAX_COORDINATES
            self._coordinates[node] = None if is_lost else union
        return self._coordinates[node]

    def points_behind(self, *nodes: Node) -> list[Point]:
        """Return the nearest known points that some nodes are computed from."""
        coordinates = {k for node in nodes for k in self.coordinates(node) or ()}
        in_order = sorted(coordinates, key=lambda node: node.index)
        return list({point: None for k in in_order for point in self._points_with.get(k, ())})

    def _possible_steps(self, points: Sequence[Point]) -> Iterator[PossibleStep]:
        for point in points:
            yield PossibleStep("doubling", laws.double, (point,))
            yield PossibleStep("tripling", laws.triple, (point,))
        for pair in combinations(points, 2):
            yield from (PossibleStep("addition", laws.add, (*pair, third)) for third in points)
        if kernel := self.claim.kernel:
            for pair in permutations(points, 2):
                for degree in (2, 4) if kernel.ell == 2 else (3,):
                    name = f"image under a {degree}-isogeny"
                    yield from (
                        PossibleStep(name, _image(degree, k), pair, (degree, k)) for k in (1, -1)
                    )

    def _guess(self, node: Node) -> None:
        """Try a node as either coordinate of the result of a step."""
        value, coordinates = self._value(node), self.coordinates(node)
        if not value or not coordinates:
            return
        if coordinates not in self._guesses:
            steps = self._possible_steps(self.points_behind(node))
            results = [(step.law(*map(self._value, step.operands())), step) for step in steps]
            self._guesses[coordinates] = [(X / Z, step) for (X, Z), step in results if X and Z]
        self._by_value[value] = node
        found = [(node, Z, step) for Z, step in self._wanted.pop(value, ())]
        for x, step in self._guesses[coordinates]:
            if X := self._by_value.get(x * value):
                found.append((X, node, step))
            else:
                self._wanted.setdefault(x * value, []).append((node, step))
        for X, Z, step in found:
            self._try(X, Z, step)

    def _try(self, X: Node, Z: Node, step: PossibleStep) -> None:
        if (X, Z) not in self.known:
            try:
                self._learn(self._accepted(X, Z, step))
            except NoStep as reason:
                self.failures.append((X, Z, str(reason)))

    def _learn(self, point: Point) -> None:
        self.known[point.X, point.Z] = point
        self._guesses.clear()
        for node in (point.X, point.Z):
            if node.integer is None:
                self._coordinates[node] = frozenset([node])
                self._points_with.setdefault(node, []).append(point)
        if point.curve is self.first_curve and self.claim.is_good_difference(point.multiple):
            self.units |= {point.X, point.Z}

    # Proving.

    def prove(
        self,
        results: Sequence[Node],
        law: Callable[..., Sequence[Any]],
        operands: Sequence[Node],
        points: Sequence[Point],
        kernels: Sequence[Point | None] = (),
    ) -> str | None:
        """
        Prove that ``results`` are a unit times a law, whatever the coordinates of ``points`` and
        ``kernels`` are, or say how they are not.
        """
        valid = [kernel for kernel in kernels if kernel]
        variables = dict.fromkeys(
            node for point in (*points, *valid) for node in (point.X, point.Z)
        )
        a = self.claim.a
        units = [a - 2, a + 2, self.claim.symbols["C"], *(k for k in variables if k in self.units)]
        units += [node for K in valid for node in _kernel_units(K)]
        return self.identities.fault(results, law, operands, variables, units)

    def _accepted(self, X: Node, Z: Node, step: PossibleStep) -> Point:
        """Return the point that a step gives, or raise :class:`NoStep`."""
        first, curve = step.points[0], step.points[0].curve
        kernels = [curve.kernel]
        if any(point.curve is not curve for point in step.points):
            raise NoStep(f"the points of this {step.name} are on different curves")
        if step.isogeny:
            multiple, curve = first.multiple, self.codomain(step.points[1], *step.isogeny)
            kernels = [curve.kernel]
        elif step.law is laws.add:
            multiple = self._sum(*step.points)
        else:
            multiple = _FACTORS[step.law] * first.multiple
        if fault := self.prove((X, Z), step.law, step.operands(), step.points, kernels):
            raise NoStep(f"this {step.name} {fault}")
        return Point(X, Z, curve, multiple, step.name, step.points)

    def _sum(self, P: Point, Q: Point, D: Point) -> Multiple:
        """Return whichever of `P + Q` and `P - Q` is not `D`."""

        def other(row: Row) -> Multiple:
            first, second, given = (point.multiple.at(row) for point in (P, Q, D))
            total, difference = (first + second).unsigned(), (first - second).unsigned()
            if given.unsigned() not in (total, difference):
                where = ", ".join(f"bit {bit} is {value}" for bit, value in row.items())
                raise NoStep(
                    f"this adds {first} and {second}, but is given {given} as their difference"
                    + (f", where {where}" if where else "")
                )
            if D.curve is not self.first_curve or not self.claim.is_good_difference(given):
                raise NoStep(f"the difference {given} of this addition may be infinity or (0, 0)")
            return total if given.unsigned() == difference else difference

        bits = sorted(P.bits | Q.bits | D.bits)
        if len(bits) > MAX_BITS:
            raise NoStep(f"this addition depends on more than {MAX_BITS} bits of the scalar")
        return Multiple.chosen(bits, other)

    def kernel_order(self, K: Point) -> int | None:
        """Return the order of a point, if it is in the kernel of the rest of the walk."""
        kernel = self.claim.kernel
        if not kernel:
            return None
        factor = K.multiple.constant(min(kernel.generator.terms)[0])
        if K.multiple != factor * kernel.generator:
            return None
        left = kernel.order // K.curve.degree
        return left // gcd(left, factor)

    def codomain(self, K: Point, degree: int, sign: int) -> WalkCurve:
        """Return where the isogeny with the kernel `K` leads, or raise :class:`NoStep`."""
        if (degree, sign) not in K.codomains:
            order = self.kernel_order(K)
            if order is None:
                raise NoStep(f"{K.multiple} is used as a kernel, and is not in that of the walk")
            if order != degree:
                raise NoStep(f"the kernel point of this {degree}-isogeny has order {order}")
            a = laws.codomain(K.X, K.Z, degree=degree, sign=sign)
            K.codomains[degree, sign] = WalkCurve(a, degree * K.curve.degree, K)
        return K.codomains[degree, sign]

    def point(self, X: Node, Z: Node) -> Point | None:
        """Return the point that two nodes are, which may be a known one with another scale."""
        if (X, Z) in self.known:
            return self.known[X, Z]
        is_zero = partial(self.identities.is_zero, units=self.claim.units)
        if not self._value(Z) and is_zero(Z) and is_zero(X) is False:
            return Point(X, Z, self.first_curve, Multiple({}))
        nearby = self.points_behind(X, Z)
        for old in nearby:
            if self._value(X) * self._value(old.Z) == self._value(Z) * self._value(old.X):
                fault = self.prove((X, Z), laws.same, (old.X, old.Z), nearby, [old.curve.kernel])
                if not fault:
                    self.known[X, Z] = Point(X, Z, old.curve, old.multiple, sources=[old])
                    return self.known[X, Z]
                self.failures.append((X, Z, f"this change of scale {fault}"))
        return None

    def _pair_choice(self, node: Node) -> Iterator[Node]:
        """Yield each coordinate that goes with a choice, which need not be a choice itself."""
        points = self._points_with.get(node.operands[0], [])
        others = self._choices[-_NEARBY_CHOICES:]
        pairs = [pair for other in others for pair in ((node, other), (other, node))]
        pairs += [(node, point.Z) for point in points] + [(point.X, node) for point in points]
        self._choices.append(node)
        for X, Z in pairs:
            bits = sorted({*X.bits, *Z.bits})
            if X is Z or len(bits) > MAX_BITS or (X, Z) in self.known:
                continue
            rows = {}
            for row in rows_of(bits):
                if not (point := self.point(X.at(row), Z.at(row))):
                    break
                rows[frozenset(row.items())] = point
            else:
                self._learn_choice(X, Z, bits, rows)
                yield Z if X is node else X

    def _learn_choice(
        self, X: Node, Z: Node, bits: Sequence[int], rows: dict[frozenset[Any], Point]
    ) -> None:
        points = list(rows.values())
        if all(point.curve is points[0].curve for point in points):
            multiple = Multiple.chosen(bits, lambda row: rows[frozenset(row.items())].multiple)
            self._learn(Point(X, Z, points[0].curve, multiple, sources=points))
