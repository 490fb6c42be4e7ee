r"""
The entries of ``proofs.toml``, with which ``prove`` holds emitted code to the audit's bindings.

``prove`` refuses two kinds of binding that the audit accepts. One returns only a step towards the
result of its specification, such as the coefficients of a quadratic. The other gives a general
element to an argument whose type holds only those of GF(p). For these, the entry asks for the same
function as the program that the audit proves.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from sage_sidh._support.errors import InputError
from sage_sidh._support.expression import parse
from sage_sidh.emitter.lowering import LoweredCode
from sage_sidh.emitter.selection import ProvedFormula, all_formulas
from sage_sidh.program.cost import Cost
from sage_sidh.program.model import Kind, Program
from sage_sidh.program.operations import OPERATIONS, Binds
from sage_sidh.verify.catalogue.claims import Binding
from sage_sidh.verify.prover.sampling import unforeseeable_trials
from sage_sidh.verify.user_code.determination import unchecked_results

_MODEL_NAMES = {1: "plus", -1: "minus"}
#: The unit in GF(p) of each product, and of an inversion.
_PRODUCTS = {"I": "Ip", "M": "m", "S": "s"}


def _closed_form(
    program: Program, inputs: Mapping[str, str], index: int, least: Binds = Binds.SUM
) -> str:
    """Return a step in terms of the ``inputs``, in brackets unless it binds as ``least``."""
    step = program.steps[index]
    if not step.args:
        return inputs.get(step.value, str(step.value))
    if step.op == "conj":  # Every symbol is real, and i is only ever a factor.
        return re.sub(r"\bi\b", "(-i)", _closed_form(program, inputs, step.args[0], least))
    operation = OPERATIONS[step.op]
    operands = [_closed_form(program, inputs, *k) for k in zip(step.args, operation.operands_bind)]
    if step.op == "times_i":
        return f"(i*({operands[0]}))"
    text = operation.notation.format(*operands)
    return text if operation.binds >= least else f"({text})"


def _same_function(formula: ProvedFormula) -> ProvedFormula:
    """Return a formula, bound to the closed form of its own program."""
    program = formula.binding.program
    spec, inputs = "free", {name: name for name in program.inputs}
    if _is_mixed(formula):
        spec = "free.real"
        complex_ = [k.value for k in program.steps if k.op == "input" and k.kind == "Fp2"]
        inputs |= {name: f"({name}_re + i*{name}_im)" for name in complex_}
    symbols = [name for text in inputs.values() for name in parse(text).names if name != "i"]
    binding = Binding(
        formula.function,
        spec=f"{spec}:{','.join(symbols)}",
        inputs=", ".join(f"{name}={text.strip('()')}" for name, text in inputs.items()),
        returns=", ".join(_closed_form(program, inputs, index) for _, index in program.outputs),
        options=formula.binding.options,
    )
    return replace(formula, binding=binding)


def _symbol_kinds(formula: ProvedFormula) -> list[Kind]:
    """Return the field in which the specification has each input."""
    obligation = formula.binding.obligation()
    kinds = {register.name: k for register, k in obligation.inputs.items()}
    steps, program = obligation.program.steps, formula.binding.program
    own = [step for step in program.steps if step.op == "input"]
    return [steps[kinds[k.value]].kind if k.value in kinds else k.kind for k in own]


def _is_mixed(formula: ProvedFormula) -> bool:
    """Return whether a formula works in both fields, but its specification in GF(p^2) alone."""
    own = [step.kind for step in formula.binding.program.steps if step.op == "input"]
    return len(set(own)) > 1 and own != _symbol_kinds(formula)


@cache
def _to_prove(name: str) -> ProvedFormula:
    """Return a formula with a binding that ``prove`` accepts."""
    formula = all_formulas()[name]
    binding = formula.binding
    try:
        trial = next(unforeseeable_trials(binding.obligation()))
        unchecked_results(formula.spec, binding.output_bindings(), trial)
    except InputError:
        return _same_function(formula)
    return _same_function(formula) if _is_mixed(formula) else formula


def _pinned_cost(formula: ProvedFormula, code: LoweredCode) -> Cost:
    """Return the products as ``prove`` counts them: in the fields of the symbols, not the types."""
    cost, kinds = code.cost(), _symbol_kinds(formula)
    if kinds == [value.kind for value in code.values if value.op == "input"]:
        return Cost({unit: cost[unit] for pair in _PRODUCTS.items() for unit in pair})
    if set(kinds) == {"Fp2"} and all(value.kind == "Fp" for value in code.values):
        return Cost({unit: cost[in_fp] for unit, in_fp in _PRODUCTS.items()})
    return Cost()


def toml_value(value: object) -> str:
    """Return a string, an integer or a list of them as TOML, which writes them as JSON does."""
    return json.dumps(value, ensure_ascii=False)


def entry(
    formula: ProvedFormula,
    keys: dict[str, object],
    inputs: Sequence[str],
    outputs: Sequence[str],
    code: LoweredCode,
) -> str:
    """Return the table for one function. ``keys`` say where it is, and the lists name its slots."""
    bound = _to_prove(formula.name)
    binding, proof = bound.binding, bound.proof
    table = keys | {
        "spec": binding.spec,
        "in": ", ".join(f"{k}={v}" for k, v in zip(inputs, bound.given, strict=True)),
        "out": ", ".join(f"{k}={v}" for k, v in zip(outputs, bound.returned, strict=True)),
    }
    if binding.assume:
        table["assume"] = binding.assume
    if bound.spec.models:
        table["model"] = _MODEL_NAMES[binding.sign]
    if (cost := _pinned_cost(bound, code)) != Cost():
        table["cost"] = repr(cost)
    if proof.degenerate:
        table["degenerate"] = proof.degenerate
    if proof.excluded_characteristics != [2]:
        table["excluded_characteristics"] = proof.excluded_characteristics
    lines = ["[[function]]", *(f"{key} = {toml_value(value)}" for key, value in table.items())]
    if bound is not formula:
        lines.insert(0, f"# The same function as the program that {formula.claim_id} proves.")
    return "\n".join(lines)
