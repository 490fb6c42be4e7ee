"""A user's formula with its bindings, and the variations of it that a diagnosis tries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations

from sage_sidh.errors import InputError
from sage_sidh.program.expression import OPERATORS, Expression, parse
from sage_sidh.program.listing import Listing, Register
from sage_sidh.verify.obligation import Obligation, grouped
from sage_sidh.verify.prover import first_trial
from sage_sidh.verify.sampling import Trial, compare
from sage_sidh.verify.setting import Setting
from sage_sidh.verify.specs import specification

CURVE_SYMBOLS = {"a", "A", "C"}

#: The ways in which libraries store a curve, by the number of constants.
_CONVENTIONS: dict[int, list[tuple[str, ...]]] = {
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


def conventions(registers: Sequence[Register]) -> Iterator[dict[Register, Expression]]:
    """Yield each way of reading ``registers`` as the curve's constants."""
    known: Sequence[tuple[str, ...]] = _CONVENTIONS.get(len(registers), []) if registers else [()]
    for convention in known:
        for order in permutations(convention):
            yield dict(zip(registers, map(parse, order)))


@dataclass(frozen=True)
class Problem:
    """A listing, a specification in one of its models, and what each register holds."""

    listing: Listing
    spec: str
    assume: tuple[str, ...]
    inputs: Mapping[Register, Expression]
    outputs: Mapping[Register, Expression]
    sign: int = 1

    @property
    def setting(self) -> Setting:
        """The specification."""
        return specification(self.spec, self.assume, self.sign)

    def obligation(self) -> Obligation:
        """Return what must be shown."""
        return Obligation.of(self.listing, self.setting, self.inputs, self.outputs)

    def looks_right(self) -> bool:
        """Return whether the formula passes at a random point. That proves nothing."""
        trial = first_trial(self.obligation())
        return trial is not None and trial.outcome == "right"

    def rebound(
        self, inputs: Mapping[Register, Expression], outputs: Mapping[Register, Expression]
    ) -> "Problem":
        """Return the problem with some registers bound otherwise."""
        return replace(self, inputs={**self.inputs, **inputs}, outputs={**self.outputs, **outputs})

    def unchecked_results(self, trial: Trial) -> list[str]:
        """Return the results that the outputs leave open. Refuse if all are, or a required one."""
        setting, field = self.setting, trial.algebra.constant
        groups = grouped(setting, self.outputs)

        operators = {**OPERATORS, "/": lambda a, b: field(a) / b, "^": lambda a, b: field(a) ** b}

        def compared(shifted: Sequence[str]) -> list[list[object]]:
            def leaf(term: int | str) -> object:
                if isinstance(term, int):
                    return term
                value = trial.values[(setting.given | setting.results)[term].index]
                return value + 1 if term in shifted and term in setting.results else value

            return [
                [field(self.outputs[k].fold(leaf, operators)) for k in registers]
                for registers, _ in groups
            ]

        unshifted = compared(())

        def matters(names: Sequence[str]) -> bool:
            pairs = zip(compared(names), unshifted, groups)
            return any(compare(a, b, projective) != "right" for a, b, (_, projective) in pairs)

        for names in setting.required:
            if not matters(names):
                raise InputError(f"the outputs do not determine the result {' or '.join(names)}")
        covered = {name for name in setting.results if matters([name])}
        if setting.results and not covered:
            raise InputError(
                f"the outputs say nothing about the results {', '.join(setting.results)}"
            )
        for parts, whole in setting.quotients.items():
            covered |= {*parts, whole} if whole in covered or covered >= {*parts} else set()
        spoken_for = {*chain(*setting.groups), *setting.quotients.values()}
        return [" : ".join(group) for group in setting.groups if covered.isdisjoint(group)] + [
            name for name in setting.results if name not in covered | spoken_for
        ]
