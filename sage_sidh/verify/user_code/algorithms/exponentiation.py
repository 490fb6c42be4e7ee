r"""
The verdict on the final exponentiation of a pairing, in a function of its own.

The claim is that an output is `x^{(p^2-1)/\ell^N}`, for every non-zero `x = X/Z` in the library's
GF(p²). The output is read as a product of powers of `X` and `Z`, whose exponents count modulo
`p^2 - 1`.
"""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from sage.all import seed

from sage_sidh._support.assignments import assignments
from sage_sidh._support.errors import InputError, quote
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.graph import Graph, Node, ancestors, evaluate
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

#: Each element that may be given, with its numerator and its denominator.
_QUOTIENTS = {f"x{k}": (f"X{k}", f"Z{k}") for k in ("", "1", "2", "3")}


def _prepared(request: Request, symbols: Mapping[str, Node], build: Build) -> TracedCall:
    """Return a call that has been given its inputs."""
    graph = symbols["x"].graph
    graph.origin = ()
    call = request.call(graph, build=build)
    request.give_inputs(call, symbols)
    return call


class _Powers:
    """The powers that a function's outputs are said to be."""

    def __init__(self, request: Request, ell: int, n: int) -> None:
        if assignments(request.assume):
            raise InputError("nothing can be assumed in a final exponentiation")
        #: The element whose power each output is.
        self.bases = {name: (meaning or name).strip() for name, meaning in request.outputs}
        for name, base in self.bases.items():
            if base not in _QUOTIENTS:
                raise InputError(f"the output {quote(name)} must be one of {', '.join(_QUOTIENTS)}")
        self.field = library_field(request)
        self.order = int(self.field.order()) - 1
        if self.order % ell**n:
            raise InputError(f"{ell}^{n} does not divide p^2 - 1 for the library's prime")
        self.exponent = self.order // ell**n
        graph = Graph()
        self.free = {name: graph.symbol(name) for pair in _QUOTIENTS.values() for name in pair}
        self.quotients = {x: self.free[X] / self.free[Z] for x, (X, Z) in _QUOTIENTS.items()}
        self.reading = Reading(request, partial(_prepared, request, self.free | self.quotients))

    def fault(self) -> str | None:
        """Return where an output is not proved to be its power."""
        nodes = self.reading.nodes
        products = Products(self.field, [*self.free.values()], [*nodes.values()], max_degree=0)
        for name, node in nodes.items():
            self.reading.request.deadline()
            try:
                constant, leaves = products.factors(node)
            except NoProduct as error:
                return f"{place(self.reading.call.tracer.sites, error.node)}: {error}"
            excess = Counter({leaf.data: exponent for leaf, (_, exponent) in leaves.items()})
            top, bottom = _QUOTIENTS[self.bases[name]]
            excess.subtract({top: self.exponent, bottom: -self.exponent})
            for symbol, exponent in excess.items():
                if exponent % self.order:
                    return f"in {name}, {symbol} has the wrong exponent"
            if constant != 1:
                return f"{name} is off by a constant factor"
        return None

    def counterexample(self, trial: int) -> Example | None:
        """Run the code on random elements, and compare it with Sage's powers."""
        self.reading.request.deadline()
        with seed(trial):
            given: dict[Node, Any] = {
                symbol: self.field.random_element() or self.field.one()
                for symbol in self.free.values()
            }
        nodes, inputs = self.reading.nodes, self.reading.call.elements
        roots = [*nodes.values(), *inputs.values(), *self.quotients.values()]
        values = evaluate(roots, given, self.field)
        for name, base in self.bases.items():
            quotient = self.quotients[base]
            expected = values[quotient] ** self.exponent
            if values[nodes[name]] not in (None, expected):
                used = ancestors([quotient, *inputs.values()]) or ()
                return Example(
                    field=f"GF(p^2) for p = {self.reading.call.tracer.field().name}",
                    symbols={node.data: given[node] for node in used if node in given},
                    inputs={k: values[node] for k, node in inputs.items()},
                    got={name: values[nodes[name]]},
                    expected={name: expected},
                )
        return None


def judge(request: Request, name: str, n: int, ell: int) -> Result:
    r"""
    Given a non-zero `x = X/Z` in the library's `\mathbb{F}_{p^2}`, find `x^{(p^2-1)/\ell^n}`. Three
    more elements may go with it.
    """
    powers, details = _Powers(request, ell, n), Details()
    note = "each output is a product of powers of the inputs, with the right exponents"
    finding = finding_of(powers.fault(), powers.counterexample, note, details)
    finding.assumptions = ["no given element, numerator or denominator is 0"]
    outputs = ", ".join(f"{k} = {base}^e" for k, base in powers.bases.items())
    statement = f"{name}, from {request.given} to {outputs}, where e = (p² - 1)/{ell}^{n}."
    return powers.reading.result(statement, finding, details)
