"""Witnesses and counterexamples, in as small a field as will show them."""

from dataclasses import replace

from sage_sidh.program.model import Program
from sage_sidh.verify.finding import Example
from sage_sidh.verify.obligation import Obligation
from sage_sidh.verify.sampling import SMALL_PRIMES, Trial, trials
from sage_sidh.verify.script import Script, identifier

_SAGE_HELPERS = """\
conjugate = lambda z: F(z)^{q}; times_i = lambda z: i*z; join = lambda a, b: a + i*b
re = lambda z: (z + conjugate(z))/2; im = lambda z: (z - conjugate(z))/(2*i)"""


def smallest_like(obligation: Obligation, large: Trial, avoided: list[int]) -> Trial:
    """Return a trial with the same outcome in a small field, or else the one given."""
    found = (t for q in SMALL_PRIMES if q not in avoided for t in trials(obligation, q))
    return next((trial for trial in found if trial.outcome == large.outcome), large)


def describe(obligation: Obligation, trial: Trial) -> Example:
    """Return a trial as text."""
    got: dict[str, str] = {}
    expected: dict[str, str] = {}
    for names, outputs, wanted, projective in obligation.comparisons:
        for texts, indices in ((got, outputs), (expected, wanted)):
            parts = [str(trial.values.get(index, "a division by zero")) for index in indices]
            label, value = (" : ".join(items) for items in (names, parts))
            texts.update({f"({label})": f"({value})"} if projective else {label: value})
    symbols, inputs = (
        {str(name): str(trial.values[k]) for name, k in steps.items()}
        for steps in (obligation.symbols, obligation.inputs)
    )
    field = f"GF({trial.q}^2)" if obligation.is_complex else f"GF({trial.q})"
    return Example(field, symbols, inputs, got, expected)


def counterexample(obligation: Obligation, trial: Trial) -> Example:
    """Return a failed trial, with Sage code that runs the formula there and ends in ``False``."""
    example, values = describe(obligation, trial), trial.values
    steps, lines = list(obligation.program.steps), []
    if obligation.is_complex:
        lines.append(f"F = GF({trial.q}^2, 'i', modulus=[1, 0, 1]); i = F.gen()")
        lines.append(_SAGE_HELPERS.format(q=trial.q))
    else:
        lines.append(f"F = GF({trial.q})")
    lines.append("# " + ", ".join(f"{identifier(k)} = {v}" for k, v in example.symbols.items()))
    for name, index in obligation.inputs.items():
        if index in values:
            label = f"in_{identifier(str(name))}"
            label += f"_{index}" * any(line.startswith(f"{label} ") for line in lines)
            steps[index] = steps[index]._replace(op="input", args=(), value=label)
            lines.append(f"{label} = F({values[index]})")
    program = Program(tuple(steps), ())
    outputs = [index for comparison in obligation.comparisons for index in comparison.got]
    own = [index for index in obligation.steps if index in obligation.formula]
    script = Script(program, program.needed(outputs + own), {}, own)
    lines += script.lines.values()
    checks = []
    for _, got, wanted, projective in obligation.comparisons:
        ours = ", ".join(script[index] for index in got)
        theirs = ", ".join(str(values[index]) for index in wanted)
        checks.append(
            f"any([{ours}]) and matrix(F, [[{ours}], [{theirs}]]).rank() == 1"
            if projective
            else f"{ours} == F({theirs})"
        )
    lines.append("all([" + ",\n     ".join(checks) + "])")
    return replace(example, snippet="\n".join(lines) + "\n")
