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

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from string import digits
from typing import Any

from sage.all import QQ, PolynomialRing

from sage_sidh._support.expression import OPERATORS, Expression, parse
from sage_sidh.verify.catalogue import CATALOGUE
from sage_sidh.verify.catalogue.claims import TRANSCRIBED, Binding, Claim, Identity
from sage_sidh.verify.derive import DERIVATIONS, derive, factored
from sage_sidh.verify.prover.obligation import grouped
from sage_sidh.verify.report.assignments import Assignments, FormulaLine, of_function, of_listing
from sage_sidh.verify.report.entry import (
    Exposition,
    Meaning,
    ShownDerivation,
    ShownFormula,
    ShownStep,
)
from sage_sidh.verify.report.terms import SIGNS, Tree, from_expression, name_latex, to_latex
from sage_sidh.verify.specs import Explanation, explain, specification
from sage_sidh.verify.specs.model import Specification

#: A function that needs more symbols than this is shown as its source.
_LARGEST_TYPESET = 300
#: Closed forms are given up when a value on the way has more terms than this,
_MOST_TERMS = 400
#: and are left out if they have more symbols than this.
_LARGEST_CLOSED_FORM = 48


def _better_names(binding: Binding) -> dict[str, str]:
    """Return, for members of a ``*argument`` such as ``points1``, the symbols that they hold."""
    inputs = {str(register): value.text for register, value in binding.input_bindings().items()}
    held = list(inputs.values())
    return {
        name: symbol
        for name, symbol in inputs.items()
        if name.rstrip(digits) in binding.options
        and symbol.isidentifier()
        and symbol not in inputs
        and held.count(symbol) == 1
    }


def _assignments(binding: Binding, results: Container[str]) -> Assignments:
    """Return the lines of a formula. A value without a name is called as the result it must be."""
    outputs = binding.output_bindings()
    if isinstance(binding.formula, str):
        return Assignments(of_listing(binding.listing), {str(name): str(name) for name in outputs})
    names = {}
    for register, expression in outputs.items():
        number = int(register.name.removeprefix("return.")) + 1
        symbol = expression.text.removeprefix("-")
        names[str(register)] = symbol if symbol in results else f"out{number}"
    unstarred = [name for value in outputs.values() for name in value.names if name not in results]
    return of_function(
        binding.formula,
        outputs=names,
        options=binding.options,
        renamed=_better_names(binding),
        taken=[*binding.obligation().symbols, *unstarred],
        to_be_counted=bool(binding.cost),
    )


def _free_names(lines: Iterable[FormulaLine]) -> list[str]:
    """Return the names that are read before they are written."""
    read: dict[str, None] = {}
    written = set()
    for name, value in lines:
        parts = (part.text for part in value.walk() if part.op == "name")
        read |= dict.fromkeys(part for part in parts if part not in written)
        written.add(name)
    return list(read)


def _value(term: Tree, values: Mapping[str, Any]) -> Any:
    if term.op == "name":
        return values[term.text]
    if term.op == "number":
        return QQ(term.text)
    return OPERATORS[SIGNS[term.op]](*(_value(argument, values) for argument in term.args))


def _is_rational(formula: Assignments, symbols: Sequence[str]) -> bool:
    """Return whether a formula is a rational function of the symbols, with no `i` or conjugate."""
    if "i" in [*symbols, *_free_names(formula.lines)]:
        return False
    operations = [part.op for line in formula.lines for part in line.value.walk() if part.args]
    return all(operation in SIGNS for operation in operations)


def _expanded(
    formula: Assignments, inputs: Mapping[str, Expression], symbols: Sequence[str]
) -> dict[str, Any] | None:
    """
    Return the last value of each name as a rational function of ``v0``, ``v1``, ..., which stand
    for the ``symbols``. Return ``None`` if a value has too many terms, or a divisor is zero.
    """
    field = PolynomialRing(
        QQ, len(symbols), [f"v{k}" for k in range(len(symbols))]
    ).fraction_field()
    generators = dict(zip(symbols, field.gens()))
    values = {name: _value(from_expression(value), generators) for name, value in inputs.items()}
    for name, term in formula.lines:
        try:
            values[name] = value = field(_value(term, values))
        except ZeroDivisionError:  # Such a formula is refuted, and the page must still say so.
            return None
        if max(len(value.numerator().dict()), len(value.denominator().dict())) > _MOST_TERMS:
            return None
    return values


def _indirect_outputs(formula: Assignments) -> list[str]:
    """Return the outputs that read other lines. The rest are in closed form as they stand."""
    last_line = {line.name: line for line in formula.lines}
    return [
        name
        for name in dict.fromkeys(formula.outputs.values())
        if name in last_line and set(_free_names([last_line[name]])) & set(last_line)
    ]


def _closed_forms(formula: Assignments, inputs: Mapping[str, Expression]) -> Iterator[str]:
    """Yield the outputs as factored functions of the specification's symbols, where that helps."""
    symbols = list(dict.fromkeys(name for value in inputs.values() for name in value.names))
    if not symbols or not _is_rational(formula, symbols):
        return
    values = _expanded(formula, inputs, symbols)
    if values is None:
        return
    names = {f"v{k}": symbol for k, symbol in enumerate(symbols)}
    longest = min(_LARGEST_CLOSED_FORM, sum(line.value.size for line in formula.lines))
    for name in _indirect_outputs(formula):
        text = factored(values[name]) if values[name] else "0"
        closed = from_expression(parse(text), names.__getitem__)
        if closed.size <= longest:
            yield f"{name_latex(name)} = {to_latex(closed)}"


def _tuple(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"({' : '.join(items)})"


def _merged(meanings: Iterable[Meaning]) -> list[Meaning]:
    """Return the meanings, with neighbours that mean the same in one row."""
    rows: list[Meaning] = []
    for latex, prose in meanings:
        if prose and rows and rows[-1].prose == prose:
            rows[-1] = Meaning(f"{rows[-1].latex}, {latex}", prose)
        else:
            rows.append(Meaning(latex, prose))
    return rows


def _input(name: str, value: Expression, explanation: Explanation) -> Meaning:
    """Return what an input of a formula holds. An expression is explained by its symbols."""
    latex = name_latex(name)
    if value.text != name:
        latex += f" = {to_latex(from_expression(value))}"
    return Meaning(latex, explanation.given.get(value.text, ""))


def _inputs(binding: Binding, formula: Assignments) -> dict[str, Expression]:
    """Return what the inputs that the formula uses hold, in the order of a function's arguments."""
    values = {str(register): value for register, value in binding.input_bindings().items()}
    order = binding.program.inputs if callable(binding.formula) else values
    renamed, used = _better_names(binding), _free_names(formula.lines)
    given = {renamed.get(name, name): values[name] for name in order if name in values}
    return {name: value for name, value in given.items() if name in used}


def _underlying(inputs: Collection[Expression], spec: Specification) -> list[str]:
    """Return the names in the inputs, and the symbols that those are defined from."""
    names = [name for value in inputs for name in value.names]
    program = spec.recorder.finish({name: spec.given[name] for name in names})
    steps = (program.steps[index] for index in program.needed())
    return list(dict.fromkeys([*names, *(step.value for step in steps if step.op == "input")]))


def _meanings(names: Iterable[str], explanation: Explanation) -> list[Meaning]:
    """Return what given symbols and starred results stand for."""
    prose = explanation.given | {f"{name}*": text for name, text in explanation.results.items()}
    return _merged(Meaning(name_latex(name), prose[name]) for name in dict.fromkeys(names))


def _starred(name: str, explanation: Explanation) -> str:
    """Return a symbol, with a star if it is a result of the specification."""
    return f"{name}*" if name in explanation.results else name


def _checks(binding: Binding, spec: Specification, formula: Assignments) -> list[str]:
    """Return the equations between the formula's outputs and the specification's results."""
    outputs = binding.output_bindings()
    starred = partial(_starred, explanation=explain(binding.spec))
    checks = []
    for registers, _ in grouped(spec, outputs):
        got = [name_latex(formula.outputs[str(register)]) for register in registers]
        wanted = [to_latex(from_expression(outputs[register], starred)) for register in registers]
        checks.append(f"{_tuple(got)} = {_tuple(wanted)}")
    return checks


def _situation(spec: Specification, explanation: Explanation) -> list[str]:
    """Return the paragraphs that say what is given and what is asked for."""
    paragraphs = explanation.statement.split("\n\n")
    if spec.models:
        paragraphs.append(f"The codomain is taken in the model {spec.models[spec.sign]}.")
    return paragraphs


def _function_name(binding: Binding) -> str:
    """Return the full name of a Python function, and nothing for a formula in text."""
    if not callable(binding.formula):
        return ""
    return f"{binding.formula.__module__}.{binding.formula.__name__}"


def _source_instead(binding: Binding, formula: Assignments) -> str:
    """Return the source of a function that cannot be typeset well, and otherwise nothing."""
    size = sum(line.value.size for line in formula.lines)
    suits_typesetting = formula.is_readable and size <= _LARGEST_TYPESET
    return binding.code if callable(binding.formula) and not suits_typesetting else ""


def _is_register_program(formula: Assignments) -> bool:
    """Return whether a formula has many lines, each of one or two operations."""
    sizes = [line.value.size for line in formula.lines]
    return len(sizes) > 8 and max(sizes) <= 5


def _shown(binding: Binding) -> ShownFormula:
    """Return a binding as a reader needs it."""
    spec = specification(binding.spec, binding.assume, binding.sign)
    explanation = explain(binding.spec)
    formula = _assignments(binding, explanation.results)
    inputs, outputs = _inputs(binding, formula), binding.output_bindings()
    checks, code = _checks(binding, spec, formula), _source_instead(binding, formula)

    # Each symbol is explained once: with the inputs, with the results, or else after both.
    whole_inputs = {value.text for value in inputs.values()}
    symbols = _underlying(inputs.values(), spec)
    results = [_starred(name, explanation) for value in outputs.values() for name in value.names]
    others = [name for name in binding.obligation().symbols if name not in symbols + results]
    return ShownFormula(
        function=_function_name(binding),
        specification=binding.spec,
        situation=_situation(spec, explanation),
        inputs=_merged(_input(name, value, explanation) for name, value in inputs.items()),
        symbols=_meanings((name for name in symbols if name not in whole_inputs), explanation),
        lines=[] if code else [line.latex() for line in formula.lines],
        closed_forms=[form for form in _closed_forms(formula, inputs) if form not in checks],
        is_register_program=_is_register_program(formula),
        code=code,
        checks=checks,
        is_projective=any(group.projective for group in grouped(spec, outputs)),
        results=_meanings((name for name in results if name not in symbols), explanation),
        other_symbols=_meanings(others, explanation),
    )


def _distance(first: Binding, second: Binding) -> int:
    """Return in how many respects two bindings differ."""
    names = ("formula", "spec", "inputs", "returns", "options", "assume", "sign")
    return sum(getattr(first, name) != getattr(second, name) for name in names)


@cache
def _derivation(name: str, degree: int) -> ShownDerivation:
    derivation = derive(name, degree)
    steps = [
        ShownStep(step.text, [equation.latex for equation in step.equations])
        for step in derivation.steps
    ]
    title, command = name.replace("-", " "), f"sage-sidh derive {name}"
    if len(DERIVATIONS[name].degrees) > 1:
        title += f", degree {degree}"
        command += f" --degree {degree}"
    return ShownDerivation(title=title, method=derivation.method, command=command, steps=steps)


def exposition(claim: Claim) -> Exposition:
    """Return all that the page shows of a claim beyond its result."""
    derivation = _derivation(*claim.derivation) if claim.derivation else None
    shown = Exposition(notation=claim.notation, derivation=derivation)
    if not isinstance(claim, Identity):
        return shown
    shown = shown._replace(formulas=[_shown(binding) for binding in claim.bindings])
    twin = CATALOGUE.get(claim.id.removesuffix(TRANSCRIBED))
    if claim.id.endswith(TRANSCRIBED) and isinstance(twin, Identity):
        for binding in twin.bindings:
            if _distance(binding, claim.bindings[0]) == 1:
                return shown._replace(
                    original_id=twin.id, original=_shown(replace(binding, cost=None))
                )
    return shown
