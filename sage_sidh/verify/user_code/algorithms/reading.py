"""Tracing an algorithm in each build that must not matter, and what a verdict says of that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import parse
from sage_sidh.program.listing import Listing
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.graph import Graph, Node, ancestors
from sage_sidh.readers.llvm.traced_call import TracedCall
from sage_sidh.readers.llvm.tracer import Tracer
from sage_sidh.readers.llvm.usage import CompiledFormula
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.results import Result
from sage_sidh.verify.user_code.clobbers import preserved_inputs
from sage_sidh.verify.user_code.library_check import LibraryCheck


@dataclass(frozen=True)
class Request:
    """What the user asks about a function."""

    build: Build
    function: str
    inputs: Sequence[Assignment]
    outputs: Sequence[Assignment]
    assume: Sequence[str]
    clobbers: Sequence[str]
    deadline: Deadline

    @property
    def given(self) -> str:
        """The inputs, as the user would write them."""
        return ", ".join(f"{item.name}={item.value or item.name}" for item in self.inputs)

    def call(
        self,
        graph: Graph,
        is_zero: Callable[[Node], bool | None] = lambda node: None,
        build: Build | None = None,
    ) -> TracedCall:
        """Return a call that has not yet been given its inputs."""
        tracer = Tracer(build or self.build, graph, is_zero, self.deadline)
        return TracedCall(tracer, self.function, [k.name for k in (*self.inputs, *self.outputs)])

    def give_inputs(self, call: TracedCall, symbols: Mapping[str, Node]) -> None:
        """Give a call its integers, and its elements in terms of some symbols."""

        def symbol(name: str) -> Node:
            if name not in symbols:
                raise unknown("symbol", name, symbols)
            return symbols[name]

        for item in self.inputs:
            if call.is_integer(item.name):
                call.give_integer(item)
            elif call.arguments.has(item.name):
                value = call.tracer.graph.expression(parse(item.value or item.name), symbol)
                call.give_element(item.name, value)
            else:
                raise InputError(f"{quote(item.name)} is in no parameter of {self.function}")


class Reading:
    """
    The ``nodes`` of a function's outputs. ``prepared`` returns a call in a build, with its inputs.
    """

    def __init__(self, request: Request, prepared: Callable[[Build], TracedCall]) -> None:
        """Run the function in the user's own build."""
        self.request, self._prepared = request, prepared
        self.call, self.nodes, self._overwritten = self._run(request.build)
        self._dropped_divisions = self._divisions_that_no_output_uses()
        self._formula = CompiledFormula(
            name=request.function,
            listing=Listing(),
            inputs={},
            outputs={},
            watched=dict(self._overwritten),
            usage=self.call.usage(),
        )

    def _divisions_that_no_output_uses(self) -> list[str]:
        """Return what is assumed of each. The proof looks only at what the outputs come from."""
        tracer, used = self.call.tracer, set(ancestors(self.nodes.values()) or ())
        quotients = [k for k in tracer.graph if k.op == "/" and k.operands[1].integer is None]
        sites = [next(tracer.sites(node), None) for node in quotients if node not in used]
        lines = dict.fromkeys(site.line for site in sites if site)
        return [f"the division on {line} does no harm at 0; no output uses it" for line in lines]

    def _run(self, build: Build) -> tuple[TracedCall, dict[str, Node], Mapping[str, bool]]:
        call = self._prepared(build)
        call.run()
        nodes = {
            name: call.output(name, may_be_integer=not parse(value or name).names)
            for name, value in self.request.outputs
        }
        return call, nodes, call.overwritten()

    def _compare_builds(self) -> None:
        for difference, build in self.request.build.variants():
            try:
                call, nodes, overwritten = self._run(build)
            except InputError as error:
                raise InputError(f"{error}; this depends on {difference}") from None
            own = self.nodes, self._overwritten, self.call.histories(), self.call.stored
            if (nodes, overwritten, call.histories(), call.stored) != own:
                raise InputError(f"the result of {self.request.function} depends on {difference}")
            self._formula.variants[difference] = call.usage()

    def result(self, statement: str, finding: Finding, details: Details) -> Result:
        """Return the verdict. A proof must keep its inputs, and hold in every build and library."""
        request, call = self.request, self.call
        library, build = LibraryCheck(request.deadline), request.build
        if finding.verdict != "refuted":
            preserved_inputs(self._formula, request.clobbers)
        if finding.verdict == "proved":
            self._compare_builds()
            if fault := library.fault(self._formula, (), None, finding):
                finding = Finding("undecided", fault, finding.assumptions)
        settings = [f"{name} = {value}" for name, value in call.integers.items()]
        settings += call.arguments.stated_lengths()
        finding.assumptions += settings
        if preconditions := [*details.get("preconditions", ()), *settings]:
            details["preconditions"] = preconditions
        if request.clobbers:
            details["clobbers"] = list(request.clobbers)
            finding.assumptions.append(f"the caller no longer needs {', '.join(request.clobbers)}")
        if build.arguments_may_overlap:
            finding.assumptions.append("no two arguments share memory")
        signature, extents = build.spelled(call.arguments.signature), call.arguments.extents()
        finding.assumptions.append(f"the function is {signature}" + (extents and f"; it {extents}"))
        if call.cells.has_read_zeros:
            finding.assumptions.append("an element whose bytes are all zero is 0")
        finding.assumptions += self._dropped_divisions
        if call.has_encoded_outputs:
            finding.assumptions.append("the bytes of an output need only be right modulo p")
        finding.assumptions += build.assumptions() + library.assumptions(self._formula)
        details["trusted"] = [name for name in call.tracer.used if name not in library.tested]
        details["tested"] = list(library.tested)
        details["unchecked"] = []
        return Result(
            id=request.function,
            source=str(build.file),
            statement=statement,
            expected="proved",
            finding=finding,
            details=details,
            is_users=True,
        )
