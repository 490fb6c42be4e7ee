r"""
Trying an obligation at concrete points of finite fields.

A failure at a random point of a large field refutes a formula. A success proves nothing, but it is
the witness that the assumptions are consistent and that the outputs are not `(0 : 0)`.
"""

import random
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import Any, Literal, NamedTuple

from sage.all import GF, PolynomialRing

from sage_sidh.program.model import Algebra, Program, apply
from sage_sidh.verify.obligation import Obligation
from sage_sidh.verify.setting import Setting

#: All are 3 mod 4, so that i generates the quadratic extension.
LARGE_PRIMES = (2**61 - 1, 2**89 - 1)
SMALL_PRIMES = (11, 19, 23, 31, 43, 59, 103, 431, 1019, 65519)

_ATTEMPTS = 40

Outcome = Literal["right", "wrong", "degenerate"]


@cache
def _algebra(q: int, is_complex: bool) -> Algebra:
    if not is_complex:
        return Algebra(GF(q))
    field = GF((q, 2), "i", modulus=[1, 0, 1], impl="pari_ffelt")
    return Algebra(field, field.gen(), lambda z: z**q)


def fill(
    program: Program, indices: Iterable[int], values: dict[int, Any], algebra: Algebra
) -> None:
    """Add to ``values`` the steps at ``indices`` that it lacks."""
    for index in indices:
        if index not in values:
            values[index] = apply(program.steps[index], values, algebra)


def _point(setting: Setting, q: int, is_complex: bool, number: int) -> dict[int, Any] | None:
    """Return values of the symbols that satisfy relations and assumptions, if the dice allow."""
    algebra, dice = _algebra(q, is_complex), random.Random(f"{q} {number}")
    field, program = algebra.constant, Program(tuple(setting.recorder.steps), ())
    symbols, values = {}, {}
    for index, step in enumerate(program.steps):
        if step.op == "input":
            symbols[step.value] = index
            values[index] = field(dice.randrange(q))
            if is_complex and step.kind == "Fp2":
                values[index] += field(dice.randrange(q)) * algebra.i
    try:
        for name, wire, _ in setting.relations:
            ring, index = PolynomialRing(field, "T"), symbols[name]
            trial = {**values, index: ring.gen()}
            fill(program, program.needed([wire.index]), trial, algebra)
            polynomial = ring(ring.fraction_field()(trial[wire.index]).numerator())
            roots = polynomial.roots(multiplicities=False) if polynomial else [values[index]]
            if program.steps[index].kind == "Fp":
                roots = [root for root in roots if root**q == root]
            if not roots:
                return None
            values[index] = dice.choice(sorted(roots, key=str))
        fill(program, program.needed([wire.index for wire, _ in setting.nonzero]), values, algebra)
    except ZeroDivisionError:
        return None
    return values if all(values[wire.index] for wire, _ in setting.nonzero) else None


class Trial(NamedTuple):
    """An obligation's steps at one point. After a division by zero the later ones are missing."""

    q: int
    algebra: Algebra
    values: dict[int, Any]
    outcome: Outcome


def compare(got: list[Any], wanted: list[Any], projective: bool) -> Outcome:
    """Compare values exactly, or up to a non-zero factor."""
    if not projective:
        return "right" if got == wanted else "wrong"
    if not any(got):
        return "degenerate"
    pairs = combinations(zip(got, wanted), 2)
    return "right" if all(a * d == b * c for (a, b), (c, d) in pairs) else "wrong"


def _outcome(obligation: Obligation, values: dict[int, Any], algebra: Algebra) -> Outcome | None:
    """Return how the formula fares, or ``None`` where the specification itself is undefined."""
    program, formula = obligation.program, obligation.formula
    try:
        fill(program, (k for k in obligation.steps if k not in formula), values, algebra)
    except ZeroDivisionError:
        return None
    wanted = [[values[k] for k in comparison.wanted] for comparison in obligation.comparisons]
    if any(c.projective and not any(vector) for c, vector in zip(obligation.comparisons, wanted)):
        return None
    try:
        fill(program, obligation.steps, values, algebra)
    except ZeroDivisionError:
        return "degenerate"
    outcomes = {
        compare([values[k] for k in comparison.got], vector, comparison.projective)
        for comparison, vector in zip(obligation.comparisons, wanted)
    }
    return "wrong" if "wrong" in outcomes else "degenerate" if "degenerate" in outcomes else "right"


def trials(obligation: Obligation, q: int) -> Iterator[Trial]:
    """Yield the obligation at points of the field of characteristic ``q``, always the same ones."""
    setting, algebra = obligation.setting, _algebra(q, obligation.is_complex)
    for number in range(_ATTEMPTS * (5 if q in LARGE_PRIMES else 1)):
        key = q, obligation.is_complex, number
        if key not in setting.samples:
            setting.samples[key] = _point(setting, *key)
        if setting.samples[key] is not None:
            values = dict(setting.samples[key])
            if outcome := _outcome(obligation, values, algebra):
                yield Trial(q, algebra, values, outcome)
