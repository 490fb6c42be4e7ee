r"""
The formulas that can be emitted, each with the binding by which the audit proves it.

The catalogue may bind one function several times. We take a binding that covers it, in the sense of
:mod:`~sage_sidh.verify.catalogue.coverage`, and of those the shortest, which reads best in a
comment. It is proved again here, since the comment lists the inputs that the proof excepts.

EXAMPLES::

    sage: from sage_sidh.emitter.selection import select
    sage: [(formula.name, formula.claim_id) for formula in select(["xtpl*"])]
    [('xtpl', 'mont.xtpl.7m5s'), ('xtpl_9m2s', 'mont.xtpl.9m2s')]
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import Any

from sage_sidh._support.errors import unknown
from sage_sidh.emitter.signatures import SECTIONS, FormulaSignature, function_name, signature_of
from sage_sidh.formulas import field
from sage_sidh.program.listing import Register
from sage_sidh.verify.catalogue import CATALOGUE
from sage_sidh.verify.catalogue.claims import Binding
from sage_sidh.verify.catalogue.coverage import formula_bindings, shortfall
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.limits import DEFAULT_SECONDS, Deadline
from sage_sidh.verify.specs import specification
from sage_sidh.verify.specs.model import Specification


@dataclass(frozen=True)
class ProvedFormula:
    """A function of :mod:`sage_sidh.formulas`, at one size, with a binding that covers it."""

    #: Its name in the emitted files.
    name: str
    function: Callable[..., Any]
    claim_id: str
    binding: Binding

    @property
    def module(self) -> str:
        """The last part of its module's name."""
        return self.function.__module__.rpartition(".")[2]

    @cached_property
    def signature(self) -> FormulaSignature:
        """Its arguments in C and Rust."""
        return signature_of(self.name, self.binding.program)

    @property
    def spec(self) -> Specification:
        """The specification that it meets."""
        return specification(self.binding.spec, self.binding.assume, self.binding.sign)

    @cached_property
    def given(self) -> list[str]:
        """What each input holds, in the symbols of the specification."""
        bound = self.binding.input_bindings()
        names = self.binding.program.inputs
        return [bound[Register(k)].text if Register(k) in bound else k for k in names]

    @cached_property
    def returned(self) -> list[str]:
        """What each result is, in the symbols of the specification."""
        bound = self.binding.output_bindings()
        return [bound[Register(name)].text for name, _ in self.binding.program.outputs]

    @cached_property
    def proof(self) -> Finding:
        """The prover's finding."""
        finding = decide(self.binding.obligation(), Deadline(DEFAULT_SECONDS))
        if finding.verdict != "proved":
            raise RuntimeError(f"{self.name} is {finding.verdict}, so it is not emitted")
        return finding


def _length(formula: ProvedFormula) -> tuple[bool, int]:
    """Order bindings by their text. One whose text must first be derived comes last."""
    binding = formula.binding
    if not isinstance(binding.returns, str):
        return True, 0
    return False, len(binding.inputs) + len(binding.returns)


def _position(formula: ProvedFormula) -> tuple[int, str, int, str]:
    """Order formulas as their modules and their source do."""
    modules = [*SECTIONS, formula.module]
    line = formula.function.__code__.co_firstlineno
    return modules.index(formula.module), formula.module, line, formula.name


@cache
def all_formulas() -> dict[str, ProvedFormula]:
    """Return every formula by its emitted name. The field's own operations are none."""
    candidates = defaultdict(list)
    for claim_id, function, binding in formula_bindings(list(CATALOGUE.values())):
        if function.__module__ != field.__name__ and not function.__name__.startswith("_"):
            name = function_name(function.__name__, binding.options)
            candidates[name].append(ProvedFormula(name, function, claim_id, binding))
    chosen = [
        next(formula for formula in sorted(group, key=_length) if not shortfall(formula.binding))
        for group in candidates.values()
    ]
    return {formula.name: formula for formula in sorted(chosen, key=_position)}


def _matches(formula: ProvedFormula, pattern: str) -> bool:
    names = (formula.name, formula.function.__name__)
    dotted = [f"{formula.module}.{name}" for name in names]
    return any(fnmatchcase(name, pattern) for name in (*names, *dotted))


def select(patterns: Sequence[str]) -> list[ProvedFormula]:
    """
    Return the formulas that match names or globs, or all. A pattern may start with a module, as
    ``duals.*`` does. Every pattern must match something.
    """
    formulas = all_formulas()
    patterns = [pattern.strip().lower() for pattern in patterns] or ["*"]
    for pattern in patterns:
        if not any(_matches(formula, pattern) for formula in formulas.values()):
            raise unknown("formula", pattern, formulas)
    return [k for k in formulas.values() if any(_matches(k, pattern) for pattern in patterns)]
