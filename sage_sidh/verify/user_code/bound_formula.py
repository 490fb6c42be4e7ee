r"""
A user's formula with its bindings, and the variations of it that a diagnosis tries.

Libraries store the curve `y^2 = x^3 + ax^2 + x`, with `a = A/C`, in different ways: as `(a + 2)/4`,
as `(A + 2C : 4C)`, and so on. We call each of these a *convention*. A user may leave it to us to
find which one a formula follows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from sage_sidh._support.expression import parse
from sage_sidh.program.listing import Listing, Register
from sage_sidh.readers.user_formula import Answers, Fork, Route, UserFormula
from sage_sidh.verify.prover.decision import first_trial
from sage_sidh.verify.prover.obligation import Bindings, Obligation, grouped
from sage_sidh.verify.prover.sampling import LARGE_PRIMES, trials
from sage_sidh.verify.specs import cases, specification
from sage_sidh.verify.specs.model import Specification

CURVE_SYMBOLS = {"a", "A", "C"}
GENERIC = "generic"

#: The known conventions, by the number of constants.
_CONVENTIONS: dict[int, list[tuple[str, ...]]] = {
    0: [()],
    1: [("a",), ("(a+2)/4",), ("(a-2)/4",), ("a/2",), ("a+2",), ("a-2",)],
    2: [
        ("A", "C"),
        ("A+2*C", "4*C"),
        ("A-2*C", "4*C"),
        ("A+2*C", "A-2*C"),
        ("A", "2*C"),
        ("a", "(a+2)/4"),
    ],
    3: [("A-2*C", "4*C", "A+2*C")],
}


def conventions(registers: Sequence[Register]) -> Iterator[Bindings]:
    """Yield each way of reading ``registers`` as the curve's constants."""
    for convention in _CONVENTIONS.get(len(registers), []):
        for order in permutations(convention):
            yield dict(zip(registers, map(parse, order)))


def curve_constants(bindings: Bindings) -> Bindings:
    """Return the bindings that depend on the curve and on nothing else."""
    return {
        register: value
        for register, value in bindings.items()
        if value.names and set(value.names) <= CURVE_SYMBOLS
    }


def described(bindings: Bindings) -> str:
    """Return bindings as a user would write them."""
    return ", ".join(f"{register}={expression.text}" for register, expression in bindings.items())


@dataclass(frozen=True)
class BoundFormula:
    """A listing, a specification in one of its models and cases, and what each register holds."""

    listing: Listing
    spec_name: str
    assume: tuple[str, ...]
    inputs: Bindings
    outputs: Bindings
    #: The inputs that must end as they began.
    preserved: tuple[Register, ...] = ()
    #: The registers that the code asserts to be zero.
    assertions: tuple[Register, ...] = ()
    sign: int = 1
    case: str = GENERIC
    #: The characteristics in which the bindings mean less than the verdict will say they do.
    excluded: frozenset[int] = frozenset()
    #: The tests and the square roots on the way, if the listing is one path of a function.
    route: Route = field(default_factory=Route)

    @property
    def spec(self) -> Specification:
        """The specification, in its case."""
        if self.case == GENERIC:
            return specification(self.spec_name, self.assume, self.sign)
        return dict(cases(self.spec_name, self.assume, self.sign))[self.case]

    def obligation(self) -> Obligation:
        """Return what must be shown."""
        outputs = {**self.outputs, **dict.fromkeys(self.assertions, parse("0"))}
        return Obligation.of(
            self.listing, self.spec, self.inputs, outputs, self.preserved, self.route
        )

    def start_of(self, listing: Listing, route: Route) -> Obligation:
        """Return the start of one of the function's paths, which says which inputs take it."""
        return Obligation.of_path(listing, self.spec, self.inputs, route)

    def along(self, path: UserFormula) -> "BoundFormula":
        """Return the same bindings, on another path of the function."""
        assertions = tuple(path.assertions)
        return replace(self, listing=path.listing, assertions=assertions, route=path.route)

    def usual_path(self, formula: UserFormula) -> UserFormula:
        """Return the path that a random input takes, if that gives a result."""
        answers: Answers = ()
        while formula.follow and isinstance(node := formula.follow(answers), Fork):
            path = self.start_of(node.listing, node.route._replace(guards=(node.guard,)))
            answers += (next(trials(path, LARGE_PRIMES[0]), None) is None,)
        return node if formula.follow and isinstance(node, UserFormula) else formula

    def looks_right(self) -> bool:
        """Return whether the formula passes at a random point. That proves nothing."""
        trial = first_trial(self.obligation())
        return trial is not None and trial.outcome == "right"

    def rebound(
        self, inputs: Bindings | None = None, outputs: Bindings | None = None
    ) -> "BoundFormula":
        """Return the formula with some registers bound otherwise."""
        return replace(
            self,
            inputs={**self.inputs, **(inputs or {})},
            outputs={**self.outputs, **(outputs or {})},
        )

    def statement(self) -> str:
        """Return what is claimed. Outputs that may share a factor are written as one point."""
        claims = []
        for registers, projective in grouped(self.spec, self.outputs):
            names = " : ".join(map(str, registers))
            values = " : ".join(self.outputs[register].text for register in registers)
            claims.append(f"({names}) = ({values})" if projective else f"{names} = {values}")
        return f"{self.spec_name}, from {described(self.inputs)} to {', '.join(claims)}."
