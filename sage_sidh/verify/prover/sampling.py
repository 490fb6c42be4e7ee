r"""
Trying an obligation at concrete points of finite fields.

A *point* gives each symbol of the specification a value, so that its relations hold and nothing
vanishes that is assumed not to. Free symbols are drawn at random. A bound symbol is a root of its
relation, and if there is none the draw is thrown away. A *trial* runs the whole obligation there.

A trial that fails is a counterexample. One that succeeds proves nothing, but it is the *witness*
that the assumptions are consistent and that the outputs are not always `(0 : 0)`.

All draws are seeded, so the same input always meets the same points. A formula could therefore be
built to pass at them, for instance by adding a multiple of the characteristic. For that reason
:func:`unforeseeable_trials` takes its fields from a hash of the obligation: changing the formula
to suit the field changes the field.

EXAMPLES:

This copy of a point is right only in characteristic `2^{61} - 1`::

    sage: from sage_sidh.readers.text import read_text_program
    sage: from sage_sidh.verify.prover.obligation import Obligation, bindings
    sage: from sage_sidh.verify.prover.sampling import trials, unforeseeable_trials
    sage: from sage_sidh.verify.specs import specification
    sage: listing = read_text_program("U = 2^61 * X; V = Z")
    sage: names = bindings("X=X, Z=Z"), bindings("U=X, V=Z")
    sage: obligation = Obligation.of(listing, specification("xmul:1"), *names)
    sage: next(trials(obligation, 2r^61r - 1r)).outcome
    'right'
    sage: next(unforeseeable_trials(obligation)).outcome
    'wrong'
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, Literal, NamedTuple

from sage.all import PolynomialRing, pari

from sage_sidh.program.model import Algebra, Program, apply
from sage_sidh.program.sample_fields import field_algebra, unforeseeable_primes
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.specs.model import Relation, Specification

#: All are 3 mod 4, so that i generates the quadratic extension.
LARGE_PRIMES = (2**61 - 1, 2**89 - 1)
SMALL_PRIMES = (11, 19, 23, 31, 43, 59, 103, 431, 1019, 65519)

_DRAWS_IN_A_SMALL_FIELD = 40
_DRAWS_IN_A_LARGE_FIELD = 200
#: Assumptions such as "2 is a square" hold in only some fields, so several may be needed.
_UNFORESEEABLE_FIELDS = 20

Outcome = Literal["right", "wrong", "degenerate"]

#: The value of each step that has been computed, by its position.
Values = dict[int, Any]


class Trial(NamedTuple):
    """An obligation's steps at one point. After a division by zero the later ones are missing."""

    q: int
    algebra: Algebra
    values: Values
    outcome: Outcome


def fill(program: Program, indices: Iterable[int], values: Values, algebra: Algebra) -> None:
    """Add to ``values`` the steps at ``indices`` that it lacks."""
    for index in indices:
        if index not in values:
            values[index] = apply(program.steps[index], values, algebra)


@lru_cache(maxsize=64)
def _polynomials(field: Any) -> Any:
    """Return the ring of polynomials over ``field``, in which relations are solved."""
    return PolynomialRing(field, "T")


def _roots(
    relation: Relation, index: int, program: Program, values: Values, algebra: Algebra
) -> list[Any]:
    """Return the values of the symbol at ``index`` at which ``relation`` holds."""
    ring = _polynomials(algebra.constant)
    in_unknown = {**values, index: ring.gen()}
    fill(program, program.needed([relation.wire.index]), in_unknown, algebra)
    polynomial = ring(in_unknown[relation.wire.index].numerator())
    if not polynomial:
        return [values[index]]
    # Sage's own method spends longer on choosing an algorithm than PARI does on the roots.
    roots = list(map(algebra.constant, pari(polynomial).polrootsmod()))
    if program.steps[index].kind == "Fp" and algebra.conjugate:
        roots = [root for root in roots if algebra.conjugate(root) == root]
    return sorted(roots, key=str)


def _point(spec: Specification, q: int, is_complex: bool, number: int) -> Values | None:
    """Return the point of one draw, or ``None`` if the draw does not meet the assumptions."""
    algebra, dice = field_algebra(q, is_complex), random.Random(f"{q} {number}")
    field, program = algebra.constant, Program(tuple(spec.recorder.steps), ())
    symbols, values = {}, {}
    for index, step in enumerate(program.steps):
        if step.op == "input":
            symbols[step.value] = index
            values[index] = field(dice.randrange(q))
            if is_complex and step.kind == "Fp2":
                values[index] += field(dice.randrange(q)) * algebra.i
    nonzero = [condition.wire.index for condition in spec.nonzero]
    try:
        for relation in spec.relations:
            index = symbols[relation.symbol]
            roots = _roots(relation, index, program, values, algebra)
            if not roots:
                return None
            values[index] = dice.choice(roots)
        fill(program, program.needed(nonzero), values, algebra)
    except ZeroDivisionError:
        return None
    return values if all(values[index] for index in nonzero) else None


def compare(got: Sequence[Any], wanted: Sequence[Any], projective: bool) -> Outcome:
    r"""
    Compare values exactly, or up to a non-zero factor. Two non-zero vectors are proportional if
    and only if all their `2 \times 2` minors vanish.

    EXAMPLES::

        sage: from sage_sidh.verify.prover.sampling import compare
        sage: [compare(got, [1, 2], projective=True) for got in ([3, 6], [3, 5], [0, 0])]
        ['right', 'wrong', 'degenerate']
    """
    if not projective:
        return "right" if got == wanted else "wrong"
    if not any(got):
        return "degenerate"
    pairs = combinations(zip(got, wanted), 2)
    return "right" if all(a * d == b * c for (a, b), (c, d) in pairs) else "wrong"


def _outcome(obligation: Obligation, values: Values, algebra: Algebra) -> Outcome | None:
    """Return how the formula fares, or ``None`` where the specification itself is undefined."""
    program, comparisons = obligation.program, obligation.comparisons
    try:
        fill(program, (k for k in obligation.steps if k not in obligation.formula), values, algebra)
    except ZeroDivisionError:
        return None
    wanted = [[values[k] for k in comparison.wanted] for comparison in comparisons]
    if any(c.projective and not any(vector) for c, vector in zip(comparisons, wanted)):
        return None
    try:
        fill(program, obligation.steps, values, algebra)
    except ZeroDivisionError:
        return "degenerate"
    outcomes = {
        compare([values[k] for k in comparison.got], vector, comparison.projective)
        for comparison, vector in zip(comparisons, wanted)
    }
    if "wrong" in outcomes:
        return "wrong"
    return "degenerate" if "degenerate" in outcomes else "right"


def _trials_at(obligation: Obligation, q: int, points: Iterable[Values | None]) -> Iterator[Trial]:
    """Yield a trial at each point at which the specification is defined."""
    algebra = field_algebra(q, obligation.is_complex)
    for point in points:
        if point is None:
            continue
        values = dict(point)
        if outcome := _outcome(obligation, values, algebra):
            yield Trial(q, algebra, values, outcome)


def trials(obligation: Obligation, q: int) -> Iterator[Trial]:
    """Yield the obligation at points of the field of characteristic ``q``, always the same ones."""
    spec = obligation.spec

    def remembered_point(number: int) -> Values | None:
        """
        Return a sample point. It depends only on the specification and the key, so it is kept.
        """
        key = q, obligation.is_complex, number
        if key not in spec.samples:
            spec.samples[key] = _point(spec, *key)
        return spec.samples[key]

    draws = _DRAWS_IN_A_SMALL_FIELD if q in SMALL_PRIMES else _DRAWS_IN_A_LARGE_FIELD
    return _trials_at(obligation, q, map(remembered_point, range(draws)))


def unforeseeable_trials(obligation: Obligation) -> Iterator[Trial]:
    """Yield the obligation at points of fields that depend on every step of its program."""
    for q in unforeseeable_primes(obligation.program, _UNFORESEEABLE_FIELDS):
        points = (
            _point(obligation.spec, q, obligation.is_complex, number)
            for number in range(_DRAWS_IN_A_SMALL_FIELD)
        )
        yield from _trials_at(obligation, q, points)
