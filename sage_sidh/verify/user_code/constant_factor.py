"""
Results that a formula may miss by a rational constant, such as the factor 4 of a cubical addition.

We read the constant from one trial, and write it into the bindings of the outputs. The prover then
shows an exact identity, and the statement of the verdict shows the constant. A wrong guess can
therefore only end in a refutation.

EXAMPLES::

    sage: from sage_sidh import prove
    sage: text = "U = 3*(X^2 - Z^2)^2; V = 12*X*Z*(X^2 + a*X*Z + Z^2)"
    sage: result = prove(text, "cubical.double", "X, Z, a", "U=X, V=Z")
    sage: result.verdict, result.details["constants"]
    ('proved', {'X, Z': '3'})
    sage: result.finding.excluded_characteristics
    [2, 3]
"""

from dataclasses import replace
from fractions import Fraction

from sage.all import ZZ

from sage_sidh._support.expression import parse
from sage_sidh.program.listing import Register
from sage_sidh.verify.prover.sampling import LARGE_PRIMES, trials
from sage_sidh.verify.user_code.bound_formula import BoundFormula

#: A quotient of random values is almost never a fraction with so small a numerator and denominator.
MAX_HEIGHT = 2**16


def _ratio(formula: BoundFormula, register: Register) -> Fraction | None:
    """Return an output over its wanted value at one point, if that is a small fraction but 0."""
    alone = {register: formula.outputs[register]}
    obligation = replace(formula, outputs=alone, preserved=(), assertions=()).obligation()
    trial = next(trials(obligation, LARGE_PRIMES[0]), None)
    if trial is None or trial.outcome == "degenerate":
        return None
    (comparison,) = obligation.comparisons
    got, wanted = trial.values[comparison.got[0]], trial.values[comparison.wanted[0]]
    try:
        ratio = ZZ(got / wanted).rational_reconstruction(ZZ(trial.q))
    except (ArithmeticError, TypeError, ValueError):  # It is not in GF(p), or is no fraction.
        return None
    if not ratio or ratio.height() > MAX_HEIGHT:
        return None
    return Fraction(int(ratio.numerator()), int(ratio.denominator()))


def with_constants(formula: BoundFormula) -> tuple[BoundFormula, dict[str, str]]:
    """
    Return the formula with each constant in its outputs, and those constants by the names of their
    results. Results that the user has bound to anything but their bare names are left alone.
    """
    constants = {}
    for group in formula.spec.constant_groups:
        outputs = {k: value for k, value in formula.outputs.items() if set(group) & {*value.names}}
        if not outputs or any(len(value.terms) > 1 for value in outputs.values()):
            continue
        # A result that is 0 has no ratio, so the next one is tried.
        ratio = next(filter(None, (_ratio(formula, register) for register in outputs)), None)
        if ratio is not None and ratio != 1:
            scaled = {k: parse(f"{ratio}*{value.text}") for k, value in outputs.items()}
            # Modulo a prime of the constant, the outputs are zero: not the results up to a factor.
            primes = map(int, ZZ(ratio.numerator * ratio.denominator).prime_divisors())
            formula = replace(formula, excluded=formula.excluded.union(primes))
            formula = formula.rebound(outputs=scaled)
            constants[", ".join(group)] = str(ratio)
    return formula, constants
