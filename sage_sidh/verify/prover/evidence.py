r"""
Witnesses and counterexamples, in as small a field as will show them.

The prover's trials are in fields of 61 bits or more, whose elements nobody can check by hand. Once
the outcome is known, a point with the same outcome is sought in `\mathbb{F}_{11}`,
`\mathbb{F}_{19}` and so on. It is only evidence: the verdict does not depend on it.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import product

from sage_sidh.program.model import Program
from sage_sidh.verify.prover.finding import Example, Value
from sage_sidh.verify.prover.obligation import Comparison, Obligation
from sage_sidh.verify.prover.sampling import SMALL_PRIMES, Trial, component_count, trials
from sage_sidh.verify.prover.script import Script, identifier, unused_name

_COMPLEX_FIELD = """\
F = GF({q}^2, 'i', modulus=[1, 0, 1]); i = F.gen()
conjugate = lambda z: F(z)^{q}; times_i = lambda z: i*z; join = lambda a, b: a + i*b
re = lambda z: (z + conjugate(z))/2; im = lambda z: (z - conjugate(z))/(2*i)"""


def smallest_like(obligation: Obligation, large: Trial, avoided: Collection[int] = ()) -> Trial:
    """Return a trial with the same outcome in a small field, or else the one given."""
    for q, component in product(SMALL_PRIMES, range(component_count(obligation))):
        if q not in avoided:
            for trial in trials(obligation, q, component):
                if trial.outcome == large.outcome and trial.is_complex <= large.is_complex:
                    return trial
    return large


def describe(obligation: Obligation, trial: Trial) -> Example:
    """Return the values of a trial under the names that a reader knows."""
    got: dict[str, Value] = {}
    expected: dict[str, Value] = {}
    for comparison in obligation.comparisons:
        for shown, steps in ((got, comparison.got), (expected, comparison.wanted)):
            values = tuple(trial.values.get(index) for index in steps)
            if comparison.projective:
                shown[f"({' : '.join(comparison.names)})"] = values
            else:
                shown[comparison.names[0]] = values[0]
    return Example(
        field=f"GF({trial.q}^2)" if trial.is_complex else f"GF({trial.q})",
        symbols={name: trial.values.get(index) for name, index in obligation.symbols.items()},
        inputs={str(name): trial.values[index] for name, index in obligation.inputs.items()},
        got=got,
        expected=expected,
    )


def _check_in_sage(comparison: Comparison, script: Script, trial: Trial) -> str:
    """Return a Sage expression that is true if the outputs are the wanted values."""
    got = ", ".join(script[index] for index in comparison.got)
    wanted = ", ".join(str(trial.values[index]) for index in comparison.wanted)
    if comparison.projective:
        return f"any([{got}]) and matrix(F, [[{got}], [{wanted}]]).rank() == 1"
    return f"{got} == F({wanted})"


def counterexample(obligation: Obligation, trial: Trial) -> Example:
    """Return a failed trial, with Sage code that runs the formula there and ends in ``False``."""
    example = describe(obligation, trial)
    lines = [_COMPLEX_FIELD.format(q=trial.q) if trial.is_complex else f"F = GF({trial.q})"]
    lines.append("# " + ", ".join(f"{identifier(k)} = {v}" for k, v in example.symbols.items()))

    # The inputs become numbers, so that none of the specification's steps is needed.
    steps, taken = list(obligation.program.steps), set[str]()
    roots = {root.symbol: obligation.symbols[root.symbol] for root in obligation.roots}
    for register, index in (*obligation.inputs.items(), *roots.items()):
        name = unused_name(f"in_{identifier(str(register))}", taken)
        steps[index] = steps[index]._replace(op="input", args=(), value=name)
        lines.append(f"{name} = F({trial.values.get(index, 0)})")
    program = Program(tuple(steps), ())

    outputs = [index for comparison in obligation.comparisons for index in comparison.got]
    own = [index for index in obligation.steps if index in obligation.formula]
    script = Script(program, program.needed(outputs + own), names={}, kept=own)
    lines += script.lines.values()
    checks = [_check_in_sage(comparison, script, trial) for comparison in obligation.comparisons]
    lines.append("all([" + ",\n     ".join(checks) + "])")
    return replace(example, snippet="\n".join(lines) + "\n")
