r"""
A claim of the catalogue as the page shows it: its formulas, what their symbols mean, and its
derivation. Only the writing of a page imports this module.

Everything shown comes from the binding that the prover was given, so the page cannot show one
formula while the audit checks another. The specification's results are starred, to tell them from
the formula's outputs.

EXAMPLES::

    sage: from sage_sidh.verify.catalogue import claim_named
    sage: from sage_sidh.verify.exposition import exposition
    sage: shown = exposition(claim_named("iso3.point")).formulas[0]
    sage: print(*shown.checks)
    (X' : Z') = (X^{\ast} : Z^{\ast})
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from sage.all import QQ, PolynomialRing

from sage_sidh._support.expression import OPERATORS, Expression, parse
from sage_sidh.program.listing import Register
from sage_sidh.verify.catalogue import CATALOGUE
from sage_sidh.verify.catalogue.claims import TRANSCRIBED, Binding, Claim, Identity
from sage_sidh.verify.derive import derive, factored
from sage_sidh.verify.prover.obligation import grouped
from sage_sidh.verify.report.assignments import Assignment, Assignments, of_function, of_listing
from sage_sidh.verify.report.entry import (
    Exposition,
    Meaning,
    ShownDerivation,
    ShownFormula,
    ShownStep,
)
from sage_sidh.verify.report.terms import SIGNS, Term, from_expression, name_latex, to_latex
from sage_sidh.verify.specs import explain, specification

#: A function that needs more symbols than this is shown as its source.
_LARGEST_TYPESET = 300
#: Closed forms are given up when a value on the way has more terms than this,
_MOST_TERMS = 400
#: and are left out if they have more symbols than this.
_LARGEST_CLOSED_FORM = 64


def _assignments(binding: Binding, outputs: Mapping[Register, Expression]) -> Assignments:
    """Return the lines of a formula. A returned value is called by the result that it must be."""
    if isinstance(binding.formula, str):
        return Assignments(of_listing(binding.listing), {str(name): str(name) for name in outputs})
    names = {}
    for register, expression in outputs.items():
        result = re.fullmatch(r"-?([A-Za-z]\w*)", expression.text)
        names[register.name] = result[1] if result else ""
    return of_function(binding.formula, binding.options, names)


def _free_names(lines: Iterable[Assignment]) -> list[str]:
    """Return the names that are read before they are written."""
    read: dict[str, None] = {}
    written = set()
    for name, value in lines:
        parts = (part.text for part in value.walk() if part.op == "name")
        read |= dict.fromkeys(part for part in parts if part not in written)
        written.add(name)
    return list(read)


def _value(term: Term, values: Mapping[str, Any]) -> Any:
    if term.op == "name":
        return values[term.text]
    if term.op == "number":
        return QQ(term.text)
    return OPERATORS[SIGNS[term.op]](*(_value(argument, values) for argument in term.args))


def _closed_forms(formula: Assignments) -> Iterator[str]:
    """Yield the outputs that take several lines to compute, factored, where that is short."""
    inputs = _free_names(formula.lines)
    parts = [part for line in formula.lines for part in line.value.walk()]
    if not inputs or "i" in inputs or any(part.args and part.op not in SIGNS for part in parts):
        return
    field = PolynomialRing(QQ, len(inputs), "v").fraction_field()
    original = {str(variable): name for variable, name in zip(field.gens(), inputs)}
    values = dict(zip(inputs, field.gens()))
    for name, term in formula.lines:
        values[name] = value = field(_value(term, values))
        if max(len(value.numerator().dict()), len(value.denominator().dict())) > _MOST_TERMS:
            return
    last_line = {line.name: line for line in formula.lines}
    for name in dict.fromkeys(formula.outputs.values()):
        if name in last_line and set(_free_names([last_line[name]])) & set(last_line):
            text = factored(values[name]) if values[name] else "0"
            closed = from_expression(parse(text), original.__getitem__)
            if closed.size <= _LARGEST_CLOSED_FORM:
                yield f"{name_latex(name)} = {to_latex(closed)}"


def _tuple(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"({' : '.join(items)})"


def _shown(binding: Binding) -> ShownFormula:
    """Return a binding as a reader needs it."""
    spec = specification(binding.spec, binding.assume, binding.sign)
    explanation = explain(binding.spec)
    outputs = binding.output_bindings()
    formula = _assignments(binding, outputs)
    used = _free_names(formula.lines)
    symbols: dict[str, str] = {}

    inputs = []
    for register, expression in binding.input_bindings().items():
        if str(register) not in used:
            continue
        latex = name_latex(str(register))
        if expression.text != str(register):
            latex += f" = {to_latex(from_expression(expression))}"
        if expression.text in explanation.given:
            inputs.append(Meaning(latex, explanation.given[expression.text]))
            symbols[expression.text] = ""
        else:
            inputs.append(Meaning(latex, ""))
            symbols = {name: explanation.given[name] for name in expression.names} | symbols

    def in_output(name: str) -> str:
        """Star a result, and note the meaning of each symbol."""
        if name in explanation.results:
            symbols[f"{name}*"] = explanation.results[name]
            return f"{name}*"
        symbols.setdefault(name, explanation.given[name])
        return name

    groups, checks = grouped(spec, outputs), []
    for registers, _ in groups:
        got = [name_latex(formula.outputs[register.name]) for register in registers]
        wanted = [to_latex(from_expression(outputs[r], in_output)) for r in registers]
        checks.append(f"{_tuple(got)} = {_tuple(wanted)}")

    situation = explanation.statement.split("\n\n")
    if spec.models:
        situation.append(f"The codomain is taken in the model {spec.models[binding.sign]}.")
    function = ""
    if callable(binding.formula):
        function = f"{binding.formula.__module__}.{binding.formula.__name__}"
    sizes = [line.value.size for line in formula.lines]
    is_long = function and sum(sizes) > _LARGEST_TYPESET
    return ShownFormula(
        function=function,
        specification=binding.spec,
        situation=situation,
        inputs=inputs,
        lines=[] if is_long else [line.latex() for line in formula.lines],
        closed_forms=list(_closed_forms(formula)),
        is_register_program=len(sizes) > 8 and max(sizes) <= 4,
        code=binding.code if is_long else "",
        checks=checks,
        is_projective=any(group.projective for group in groups),
        symbols=[Meaning(name_latex(name), text) for name, text in symbols.items() if text],
    )


def _distance(first: Binding, second: Binding) -> int:
    """Return in how many respects two bindings differ."""
    names = ("formula", "spec", "inputs", "returns", "options", "assume", "sign")
    return sum(getattr(first, name) != getattr(second, name) for name in names)


@cache
def _derivation(name: str, degree: int) -> ShownDerivation:
    derivation = derive(name, degree)
    steps = [ShownStep(derivation.method, [])]
    return ShownDerivation(derivation.title, f"sage-sidh derive {name} --degree {degree}", steps)


def exposition(claim: Claim) -> Exposition:
    """Return all that the page shows of a claim beyond its result."""
    shown = Exposition(derivation=_derivation(*claim.derivation) if claim.derivation else None)
    if not isinstance(claim, Identity):
        return shown
    shown = shown._replace(formulas=[_shown(binding) for binding in claim.bindings])
    twin = CATALOGUE.get(claim.id.removesuffix(TRANSCRIBED))
    if claim.id.endswith(TRANSCRIBED) and isinstance(twin, Identity):
        original = min(twin.bindings, key=lambda binding: _distance(binding, claim.bindings[0]))
        shown = shown._replace(original_id=twin.id, original=_shown(original))
    return shown
