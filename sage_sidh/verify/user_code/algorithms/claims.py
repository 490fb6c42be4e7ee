r"""
What a ladder or a walk must compute. **Users must trust this module**, as they trust a
specification.

A claim gives some points of `y^2 = x^3 + ax^2 + x` by their abscissas, and asks for multiples of
them. A walk also names the generator of a kernel, and asks for the images of those multiples.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.graph import Graph
    sage: from sage_sidh.verify.user_code.algorithms import claims
    sage: claim = claims.AlgorithmClaim(Graph(), {})
    sage: claims.three_point_ladder(claim, 2r)
    sage: print(claim.results[""])
    P + [k0]Q + [2*k1]Q
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm.graph import Graph, Node
from sage_sidh.verify.user_code.algorithms.multiples import Multiple

#: The points that may be carried along, by what follows x, X and Z in their names.
_CARRIED = {"": "P", "1": "P1", "2": "P2", "3": "P3"}


class Given(NamedTuple):
    """A point that a claim gives, as `x` and as `(X : Z)`."""

    x: Node
    X: Node
    Z: Node
    multiple: Multiple


class Kernel(NamedTuple):
    """The kernel of a walk, whose generator has the order ``ell^exponent``."""

    generator: Multiple
    ell: int
    exponent: int

    @property
    def order(self) -> int:
        """The order of the generator."""
        return self.ell**self.exponent


class AlgorithmClaim:
    """Collects a claim. ``assumed`` holds the user's values for some symbols."""

    def __init__(self, graph: Graph, assumed: Mapping[str, int], is_real: bool = False) -> None:
        """Give the curve. With ``is_real`` every symbol is in GF(p)."""
        self.graph, self.assumed, self.is_real = graph, dict(assumed), is_real
        self.symbols: dict[str, Node] = {}
        #: The values that are assumed not to vanish, and all the assumptions in words.
        self.units: list[Node] = []
        self.assumptions = [f"{name} = {value}" for name, value in assumed.items()]
        #: The symbols that are only the scale of a projective pair.
        self.scales: list[Node] = []
        #: The given points, by name.
        self.points: dict[str, Given] = {}
        #: The multiples that may be returned, by what follows x, X and Z in their names.
        self.results: dict[str, Multiple] = {}
        #: The bits of the unknown scalar ``k``, if there is one.
        self.length = 0
        #: The bits of it that are assumed, as in ``k254=1``.
        self.fixed_bits = {
            int(name[1:]): value
            for name, value in assumed.items()
            if re.fullmatch("k(0|[1-9][0-9]{0,3})", name)
        }
        self.kernel: Kernel | None = None
        #: What is computed, in words. ``{}`` stands for a point's name.
        self.wording = ""
        #: A multiple is neither infinity nor (0, 0) if this point is in it exactly once.
        self._anchor = ""

        self.a = self._ratio("a", "A", "C", may_be_assumed=True)[0]
        self.units += [self.a - 2, self.a + 2]
        self.assumptions.append("the curve is smooth: a² ≠ 4")

    def _symbol(self, name: str, may_be_assumed: bool) -> Node:
        if name in self.assumed and not may_be_assumed:
            raise InputError(f"{name} cannot be assumed in a whole algorithm")
        is_assumed = name in self.assumed
        value = self.graph.symbol(name, self.is_real)
        return self.graph.integer(self.assumed[name]) if is_assumed else value

    def _ratio(self, name: str, top: str, bottom: str, may_be_assumed: bool) -> tuple[Node, ...]:
        """Give a symbol, and every projective pair whose quotient it is."""
        value, scale = self._symbol(name, may_be_assumed), self._symbol(bottom, may_be_assumed=True)
        self.symbols |= {name: value, top: value * scale, bottom: scale}
        self.units.append(scale)
        self.scales.append(scale)
        return value, value * scale, scale

    def point(self, name: str, suffix: str, multiple: Multiple | None = None) -> Multiple:
        """Give a point other than infinity. It is a new one, unless it is a ``multiple``."""
        is_origin = self.assumed.get(f"x{suffix}") == 0 and self._anchor == "alone"
        x, X, Z = self._ratio(f"x{suffix}", f"X{suffix}", f"Z{suffix}", may_be_assumed=is_origin)
        self.points[name] = Given(x, X, Z, multiple or Multiple.of(name))
        return self.points[name].multiple

    def avoid_origin(self, *names: str) -> None:
        """Assume that some given points are not (0, 0)."""
        self.units += [node for name in names for node in self.points[name][:2]]

    def is_good_difference(self, multiple: Multiple) -> bool:
        """Return whether a multiple is assumed to be neither infinity nor (0, 0)."""
        P = Multiple.of("P")
        if self._anchor == "alone":
            return multiple.unsigned() == P and "x" not in self.assumed
        return self._anchor == "with Q" and (multiple - multiple.part("Q")).unsigned() == P

    def carry(self, factor: int, suffixes: str | tuple[str, ...] = tuple(_CARRIED)) -> None:
        """Give further points, and ask for one multiple of each."""
        for suffix in suffixes:
            self.results[suffix] = factor * self.point(_CARRIED[suffix], suffix)

    def secret_sum(self, length: int) -> Multiple:
        """Give `P`, `Q` and `D = P - Q`, and return `P + [k]Q`."""
        self._anchor, self.length = "with Q", length
        P, Q = self.point("P", "P"), self.point("Q", "Q")
        self.point("D", "D", P - Q)
        self.avoid_origin("P", "D")
        return P + Multiple.secret("Q", length).at(self.fixed_bits)

    def secret_multiple(self, length: int) -> Multiple:
        """Give `P`, and return `[k]P`."""
        self._anchor, self.length = "alone", length
        self.point("P", "")
        if "x" not in self.assumed:
            self.avoid_origin("P")
        return Multiple.secret("P", length).at(self.fixed_bits)


def ladder(claim: AlgorithmClaim, n: int) -> None:
    """Given the abscissa of `P`, find that of `[k]P`, for every `k` below `2^n`."""
    claim.results[""] = claim.secret_multiple(n)
    claim.wording = "x([k]P)"
    if "x" not in claim.assumed:
        claim.assumptions.append("P is neither infinity nor (0, 0)")


def three_point_ladder(claim: AlgorithmClaim, n: int) -> None:
    """
    Given the abscissas of `P`, `Q` and `D = P - Q`, find that of `P + [k]Q`, for every `k` below
    `2^n`. The differences that such a ladder uses are of the form `P + [m]Q`.
    """
    claim.results[""] = claim.secret_sum(n)
    claim.wording = "x(P + [k]Q)"
    claim.assumptions += [
        "D = P - Q",
        "Q is not infinity, and no P + [m]Q is infinity or (0, 0), for any integer m",
    ]


def repeated(claim: AlgorithmClaim, n: int, ell: int) -> None:
    r"""Given the abscissa of `P`, find that of `[\ell^n]P`. Three more points may go with it."""
    claim.carry(ell**n)
    claim.wording = f"x([{ell}^{n}]{{}})"
    claim.assumptions.append("no given point is infinity")


def walk(claim: AlgorithmClaim, n: int, ell: int) -> None:
    r"""
    Given the abscissa of a point `K` of order `\ell^n`, find a Montgomery model of the quotient by
    `K`, and the images on it of up to four points.
    """
    claim.kernel = Kernel(claim.point("K", "K"), ell, n)
    claim.avoid_origin("K")
    claim.carry(1)
    claim.wording = "x(φ({}))"
    claim.assumptions += [f"K has order {ell}^{n}", "no given point is infinity"]
    if ell == 2:
        claim.assumptions.append(f"[2^{n - 1}]K is not (0, 0)")


def key_generation(claim: AlgorithmClaim, n: int, ell: int) -> None:
    r"""
    Given two independent points `P` and `Q` of order `\ell^n`, walk with the kernel `P + [k]Q`, and
    carry three points along. The secret `k` has as many bits as stay below `\ell^n`.
    """
    claim.kernel = Kernel(claim.secret_sum((ell**n).bit_length() - 1), ell, n)
    claim.carry(1, "123")
    claim.wording = "x(φ({}))"
    claim.assumptions += [
        f"P and Q are a basis of the {ell}^{n}-torsion, and D = P - Q",
        "no given point is infinity",
    ]
    if ell == 2:
        claim.assumptions.append(f"[2^{n - 1}]Q is (0, 0)")
