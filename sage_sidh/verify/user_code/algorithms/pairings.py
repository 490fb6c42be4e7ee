r"""
The verdict on Miller loops that read their lines from tables.

The claim is that each output is a reduced Tate pairing of order `n = \ell^N`, of a fixed point `S`
or `T` with a point `Q_1` or `Q_2` that is an input. By Miller's algorithm that is

.. MATH:: \prod_{k<N} g_k(Q)^{\ell^{N-1-k} (p^2-1)/n},

where `g_k` has the divisor `\ell(R) - ([\ell]R) - (\ell-1)(O)` for `R = [\ell^k]T`, and is a
product of chords and tangents over verticals. We work out those lines from `T`, with Sage's curves.
The code's output is read as a product too, with the tables' real entries in it, and the two must
have the same factors with the same exponents. So every entry that is read is checked in its place.

A line through multiples of `T` meets the curve only in multiples of `T`, so no factor vanishes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from sage.all import EllipticCurve, seed

from sage_sidh._support.assignments import assignment_table, assignments
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.graph import Graph, Node, evaluate
from sage_sidh.readers.llvm.traced_call import TracedCall
from sage_sidh.verify.prover.finding import Example
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.results import Result
from sage_sidh.verify.user_code.algorithms.diagnosis import place
from sage_sidh.verify.user_code.algorithms.products import (
    NoProduct,
    Products,
    finding_of,
    library_field,
)
from sage_sidh.verify.user_code.algorithms.reading import Reading, Request

#: With y first, a line's leading coefficient is that of y.
_SYMBOLS = ("y1", "y2", "x1", "x2")
#: A line has degree 1, and a product of two verticals 2.
_MAX_DEGREE = 2
_CURVE = {"a2": 0, "a4": 1, "a6": 0}
_FIXED = (*_CURVE, "xS", "yS", "xT", "yT")


class MillerLine(NamedTuple):
    """A line in one step of Miller's algorithm, and its exponent in the function of that step."""

    step: int
    polynomial: Any
    sign: int


def _line(P: Any, Q: Any, x: Any, y: Any) -> Any:
    """Return the monic line through two points, the second of which may be infinity."""
    if not Q or P == -Q:
        return x - P.x()
    curve = P.curve()
    if P == Q:
        slope = (3 * P.x() ** 2 + 2 * curve.a2() * P.x() + curve.a4()) / (2 * P.y())
    else:
        slope = (Q.y() - P.y()) / (Q.x() - P.x())
    return y - P.y() - slope * (x - P.x())


def miller_factors(T: Any, ell: int, n: int, x: Any, y: Any) -> Iterator[MillerLine]:
    r"""
    Yield the lines of Miller's function of order `\ell^n` for `T`.

    EXAMPLES::

        sage: from sage_sidh.examples import F, P, Q
        sage: from sage_sidh.verify.user_code.algorithms.pairings import miller_factors
        sage: T = 16 * P
        sage: lines = miller_factors(T, 3, 3, Q.x(), Q.y())
        sage: prod(line^(sign * 3^(2 - k)) for k, line, sign in lines) == T._miller_(Q, 27)
        True
    """
    for step in range(n):
        total = T
        for _ in range(ell - 1):
            yield MillerLine(step, _line(total, T, x, y), 1)
            if total := total + T:
                yield MillerLine(step, x - total.x(), -1)
        T = total


def _is_integer(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,400}", text.strip()))


def _fixed_values(request: Request) -> tuple[Any, dict[str, Any]]:
    """Return the library's GF(p²), and the curve's and the fixed points' values from the tables."""
    field, call = library_field(request), request.call(Graph())
    values = {name: field(value) for name, value in _CURVE.items()}
    for name, text in assignment_table(request.assume, "SYMBOL=ENTRY").items():
        if name not in _FIXED:
            raise unknown("symbol to assume", name, _FIXED)
        values[name] = field(int(text) if _is_integer(text) else call.table_value(text))
    return field, values


def _fixed_point(name: str, values: Mapping[str, Any], ell: int, n: int) -> Any:
    for symbol in sorted({f"x{name}", f"y{name}"} - values.keys()):
        raise InputError(f"say which entry of a table {symbol} is, as in {symbol}=basis[0]")
    a2, a4, a6 = (values[k] for k in _CURVE)
    try:
        point = EllipticCurve([0, a2, 0, a4, a6])(values[f"x{name}"], values[f"y{name}"])
    except (ArithmeticError, TypeError):
        raise InputError(
            f"{name} is not on a smooth curve y^2 = x^3 + a2 x^2 + a4 x + a6 with the assumed "
            "coefficients, which are by default 0, 1 and 0"
        ) from None
    low = ell ** (n - 1) * point
    if not low or ell * low or (a2.parent().order() - 1) % ell**n:
        raise InputError(f"{name} does not have order {ell}^{n}, or that does not divide p^2 - 1")
    return point


def _prepared(request: Request, symbols: Mapping[str, Node], build: Build) -> TracedCall:
    """Return a call that has been given its inputs."""
    graph = symbols["x1"].graph
    graph.origin = ()
    call = request.call(graph, build=build)
    for name, text in assignment_table(request.assume, "SYMBOL=ENTRY").items():
        if not _is_integer(text):  # Builds are compared by what is stored.
            call.stored[graph.symbol(name)] = call.table_value(text)
    request.give_inputs(call, symbols)
    return call


class _Loops:
    """The pairings that a function's outputs are said to be."""

    def __init__(self, request: Request, ell: int, n: int) -> None:
        self.ell, self.n = ell, n
        #: The fixed point and the number of the other point, for each output.
        self.pairs: dict[str, tuple[str, str]] = {}
        for name, meaning in request.outputs:
            if not (match := re.fullmatch("e([ST])([12])", (meaning or name).strip())):
                raise InputError(f"the output {quote(name)} must be one of eS1, eS2, eT1, eT2")
            self.pairs[name] = match[1], match[2]
        self.field, values = _fixed_values(request)
        named = {k for k, _ in self.pairs.values()} | {k[1] for k in values.keys() - _CURVE.keys()}
        self.fixed = {name: _fixed_point(name, values, ell, n) for name in sorted(named)}
        graph = Graph()
        self.symbols = {name: graph.symbol(name) for name in _SYMBOLS}
        constants = {
            name: graph.join(*(graph.entry(int(part)) for part in value.list()))
            for name, value in values.items()
        }
        self.reading = Reading(request, partial(_prepared, request, self.symbols | constants))

    def fault(self) -> str | None:
        """Return where an output is not proved to be its pairing."""
        nodes, sites = self.reading.nodes, self.reading.call.tracer.sites
        products = Products(self.field, [*self.symbols.values()], [*nodes.values()], _MAX_DEGREE)
        variables = products.ring.gens_dict()
        lines = {
            (name, k): list(
                miller_factors(T, self.ell, self.n, *map(variables.get, (f"x{k}", f"y{k}")))
            )
            for name, T in self.fixed.items()
            for k in "12"
        }
        # The lines that each polynomial is the product of. The code may multiply two verticals out.
        known: dict[Any, list[Any]] = {}
        for factors in lines.values():
            known |= {k.polynomial: [k.polynomial] for k in factors}
            verticals = [k.polynomial for k in factors if k.sign < 0]
            known |= {u * v: [u, v] for u, v in pairwise(verticals)}
        for name, node in nodes.items():
            self.reading.request.deadline()
            try:
                constant, leaves = products.factors(node)
            except NoProduct as error:
                return f"{place(sites, error.node)}: {error}"
            exponents: Counter[Any] = Counter()
            for leaf in sorted(leaves, key=lambda leaf: leaf.index):
                polynomial, exponent = leaves[leaf]
                if polynomial not in known:
                    return (
                        f"{place(sites, leaf)}: this is no line of Miller's algorithm; "
                        f"it comes after {len(exponents)} different ones that are"
                    )
                for line in known[polynomial]:
                    exponents[line] += exponent
            if fault := self._exponent_fault(exponents, lines[self.pairs[name]]):
                return f"every factor is a line of Miller's algorithm, but in {name} {fault}"
            if constant != 1:
                return f"{name} is off by a constant factor"
        return None

    def _exponent_fault(self, exponents: Counter[Any], lines: list[MillerLine]) -> str | None:
        order = int(self.field.order()) - 1
        for step, polynomial, sign in lines:
            exponents[polynomial] -= sign * order // self.ell ** (step + 1)
        for step, polynomial, _ in lines:
            if exponents[polynomial] % order:
                return f"a line of step {step} has the wrong exponent"
        is_left = any(exponent % order for exponent in exponents.values())
        return "there is a line of another pairing" if is_left else None

    def counterexample(self, trial: int) -> Example | None:
        """Run the code on random points, and compare it with Sage's pairing."""
        self.reading.request.deadline()
        curve, order = next(iter(self.fixed.values())).curve(), self.ell**self.n
        points: dict[str, Any] = {}
        with seed(trial):
            for k in "12":
                # A point that is not killed by the order is no multiple of a fixed point.
                candidates = (curve.random_point() for _ in range(20))
                points[k] = next((Q for Q in candidates if order * Q), None)
                if not points[k]:
                    raise InputError(f"every point of the curve is killed by {self.ell}^{self.n}")
        symbols = {f"{c}{k}": v for k, Q in points.items() for c, v in zip("xy", Q.xy())}
        nodes = self.reading.nodes
        given = {self.symbols[name]: value for name, value in symbols.items()}
        values = evaluate(nodes.values(), given, self.field)
        for name, (fixed, k) in self.pairs.items():
            expected = self.fixed[fixed].tate_pairing(points[k], order, 1, q=self.field.order())
            if values[nodes[name]] not in (None, expected):
                return Example(
                    field=f"GF(p^2) for p = {self.reading.call.tracer.field().name}",
                    symbols=symbols,
                    inputs={},
                    got={name: values[nodes[name]]},
                    expected={name: expected},
                )
        return None


def judge(request: Request, name: str, n: int, ell: int) -> Result:
    r"""
    Given the points `Q_1 = (x_1, y_1)` and `Q_2 = (x_2, y_2)`, find their reduced Tate pairings of
    order `\ell^n` with the fixed points `S` and `T`. Assume an entry of a table for each coordinate
    of those, and integers for the curve `y^2 = x^3 + a_2x^2 + a_4x + a_6`, unless it is
    `y^2 = x^3 + x`.
    """
    loops = _Loops(request, ell, n)
    details = Details(preconditions=[f"{k} = {v}" for k, v in assignments(request.assume)])
    note = f"in each of the {n} steps, the lines that the tables give are Miller's"
    finding = finding_of(loops.fault(), loops.counterexample, note, details)
    finding.assumptions = [
        *details["preconditions"],
        "Q1 = (x1, y1) and Q2 = (x2, y2) are on the curve of the fixed points",
        f"neither is a multiple of {' or '.join(loops.fixed)}",
    ]
    outputs = ", ".join(f"{k} = e({T}, Q{j})" for k, (T, j) in loops.pairs.items())
    pairing = f"the reduced Tate pairing of order {ell}^{n}"
    statement = f"{name}, from {request.given} to {outputs}, where e is {pairing}."
    return loops.reading.result(statement, finding, details)
