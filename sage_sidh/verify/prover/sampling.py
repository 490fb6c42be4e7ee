r"""
Trying an obligation at concrete points of finite fields.

A *point* gives each symbol of the specification a value, so that its relations hold and nothing
vanishes that is assumed not to. Free symbols are drawn at random. A bound symbol is a root of its
relation, and if there is none the draw is thrown away. A *trial* runs the whole obligation there.
With many roots nearly every draw is thrown away. Then we draw the free symbols from `\mathbb{F}_q`,
whose elements are all squares in `\mathbb{F}_{q^2}`, and take the roots there. The points of a path
with equations of its own come from :mod:`~sage_sidh.verify.prover.components`.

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

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import Any, Literal, NamedTuple

from sage.all import PolynomialRing

from sage_sidh.program.model import Algebra, Program, apply
from sage_sidh.program.sample_fields import field_algebra, unforeseeable_primes
from sage_sidh.verify.prover.components import Components, field_roots
from sage_sidh.verify.prover.locus import Locus
from sage_sidh.verify.prover.obligation import Comparison, Obligation
from sage_sidh.verify.prover.symbolic import SymbolicRun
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

    @property
    def is_complex(self) -> bool:
        """Whether the field is GF(q^2)."""
        return self.algebra.i is not None


class _Field(NamedTuple):
    """Where a point lies, and whether its free symbols are drawn from GF(q^2) too."""

    q: int
    is_complex: bool
    draws_complex: bool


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
    return field_roots(polynomial, algebra, is_real=program.steps[index].kind == "Fp")


def _point(spec: Specification, where: _Field, number: int) -> Values | None:
    """Return the point of one draw, or ``None`` if the draw does not meet the assumptions."""
    q = where.q
    algebra, dice = field_algebra(q, where.is_complex), Random(f"{q} {number}")
    field, program = algebra.constant, Program(tuple(spec.recorder.steps), ())
    symbols, values = {}, {}
    for index, step in enumerate(program.steps):
        if step.op == "input":
            symbols[step.value] = index
            values[index] = field(dice.randrange(q))
            if where.draws_complex and step.kind == "Fp2":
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


def _computes(program: Program, steps: Sequence[int], values: Values, algebra: Algebra) -> bool:
    """Add some steps to ``values``, and return whether no division by zero stood in the way."""
    needed = program.needed(steps)
    if any(program.steps[k].op == "input" and k not in values for k in needed):
        return False  # It is the root of a quotient that failed.
    try:
        fill(program, needed, values, algebra)
    except ZeroDivisionError:
        return False
    return True


def _takes_path(obligation: Obligation, values: Values, algebra: Algebra, dice: Random) -> bool:
    """
    Choose the formula's square roots, and return whether it goes down its path. After a division by
    zero its tests have no answer, and it has failed on whichever path it was.
    """
    program = obligation.program
    for relation in obligation.roots:
        symbol, square = (
            obligation.symbols[relation.symbol],
            program.steps[relation.wire.index].args[1],
        )
        if not _computes(program, [square], values, algebra):
            continue
        is_real = program.steps[symbol].kind == "Fp"
        unknown = _polynomials(algebra.constant).gen()
        roots = field_roots(unknown**2 - values[square], algebra, is_real)
        if not roots:
            return False
        if values.get(symbol) not in roots:
            values[symbol] = dice.choice(roots)
    return all(
        (not values[wire.index]) == is_zero
        for conditions, is_zero in ((obligation.zeros, True), (obligation.nonzeros, False))
        for wire, _ in conditions
        if _computes(program, [wire.index], values, algebra)
    )


def _worst(comparisons: Sequence[Comparison], values: Values) -> Outcome:
    outcomes = {
        compare([values[k] for k in c.got], [values[k] for k in c.wanted], c.projective)
        for c in comparisons
    }
    if "wrong" in outcomes:
        return "wrong"
    return "degenerate" if "degenerate" in outcomes else "right"


def _outcome(
    obligation: Obligation, values: Values, algebra: Algebra, dice: Random
) -> Outcome | None:
    """Return how the formula fares, or ``None`` if the point does not count."""
    program, comparisons = obligation.program, obligation.comparisons
    try:
        fill(program, (k for k in obligation.steps if k not in obligation.formula), values, algebra)
    except ZeroDivisionError:
        return None
    spec = obligation.spec
    if any(values[k.wire.index] for k in spec.relations):
        return None
    if not all(values[k.wire.index] for k in spec.nonzero):
        return None
    others = [c for alternative in obligation.alternatives for c in alternative.comparisons]
    if any(c.projective and not any(values[k] for k in c.wanted) for c in (*comparisons, *others)):
        return None
    if not _takes_path(obligation, values, algebra, dice):
        return None
    if not _computes(program, obligation.steps, values, algebra):
        return "degenerate"
    if any(
        _worst([*conditions, *own], values) == "right"
        for conditions, own in obligation.alternatives
    ):
        return "right"
    return _worst(comparisons, values)


def only_drops_quotient(obligation: Obligation, trial: Trial) -> bool:
    """Return whether a trial divides by zero, and yet has outputs that do not need the quotient."""
    program, values, algebra = obligation.program, dict(trial.values), trial.algebra
    outputs = [step for comparison in obligation.comparisons for step in comparison.got]
    return (
        not _computes(program, obligation.steps, values, algebra)
        and _computes(program, [*outputs, *obligation.conditions], values, algebra)
        and _worst(obligation.comparisons, values) == "right"
    )


def _components(obligation: Obligation) -> Components | None:
    """Return the components of the path's locus, unless it has no equation to solve."""
    if obligation.zeros and "components" not in obligation.memory:
        obligation.memory["components"] = None
        with suppress(ZeroDivisionError):
            locus = Locus(SymbolicRun(obligation, lambda: None, obligation.conditions))
            obligation.memory["components"] = Components(locus) if locus.equations else None
    return obligation.memory.get("components")


def component_count(obligation: Obligation) -> int:
    """Return how many components the inputs of a path have. Each is to be sampled."""
    components = _components(obligation)
    return len(components.bases) if components else 1


def _trials_in(obligation: Obligation, q: int, draws: int, component: int) -> Iterator[Trial]:
    """Yield trials in GF(q) or, if that has no point or will not do, in GF(q^2)."""
    spec, components = obligation.spec, _components(obligation)
    fields = [_Field(q, obligation.is_complex, obligation.is_complex), _Field(q, True, False)]
    for field in fields[spec.roots_in_extension and not obligation.conjugates :]:
        algebra, has_points = field_algebra(q, field.is_complex), False
        for number in range(draws):
            dice = Random(f"path {q} {number}")
            if components:
                point = components.point(component, algebra, dice) if components.bases else None
            elif q in LARGE_PRIMES + SMALL_PRIMES:  # Many formulas are tried at these points.
                key = q, field.is_complex, number if field is fields[0] else ~number
                if key not in spec.samples:
                    spec.samples[key] = _point(spec, field, number)
                point = spec.samples[key]
            else:
                point = _point(spec, field, number)
            values = dict(point or {})
            if point is not None and (outcome := _outcome(obligation, values, algebra, dice)):
                has_points = True
                yield Trial(q, algebra, values, outcome)
        if has_points:
            return


def trials(obligation: Obligation, q: int, component: int = 0) -> Iterator[Trial]:
    """Yield the obligation at points of the field of characteristic ``q``, always the same ones."""
    is_quick = q in SMALL_PRIMES or _components(obligation)
    draws = _DRAWS_IN_A_SMALL_FIELD if is_quick else _DRAWS_IN_A_LARGE_FIELD
    return _trials_in(obligation, q, draws, component)


def unforeseeable_trials(obligation: Obligation, component: int = 0) -> Iterator[Trial]:
    """Yield the obligation at points of fields that depend on every step of its program."""
    for q in unforeseeable_primes(obligation.program, _UNFORESEEABLE_FIELDS):
        yield from _trials_in(obligation, q, _DRAWS_IN_A_SMALL_FIELD, component)
