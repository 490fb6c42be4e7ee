r"""
The inputs that take one path through a function, and what must be true of them.

On a path, each test has found some value to be zero, or not to be. With the assumptions of the
specification, that gives *equations* `h_j = 0` and *units* `u_k \ne 0`. We call their common
solutions the *locus*. Unlike a specification's relations, the equations may have any shape, and the
locus may have several components.

ALGORITHM:

Each value is factored, and an equation loses the factors that are units. To show that `g` vanishes
on the locus, we take a new variable `w` and look for polynomials `c_j` and `c` with

.. MATH::

    1 = \sum_j c_j h_j + c \, (1 - w g \prod_k u_k).

At a point of the locus with `g \ne 0`, some `w` would make the right side 0, so there is no such
point. With `g = 1` this shows that the locus is empty: no input takes the path. By Hilbert's
Nullstellensatz the polynomials exist whenever the claim is true over `\bar{\mathbb{Q}}`. Singular
finds them with a Gröbner basis, and we check the identity by expanding it.

The identity holds modulo every prime that divides none of its denominators. Those that do are
excluded, and so are the primes of the constant factor of each value: a test of `3x` finds zero at
every `x` in characteristic 3.

EXAMPLES:

No point of a smooth curve has both `x = 0` and `x^2 + ax + 1 = 0`. Both `x = 1` and `x = 4` can
hold only in characteristic 3::

    sage: from sage_sidh.program.listing import Register
    sage: from sage_sidh.readers.text import read_text_program
    sage: from sage_sidh.readers.user_formula import Guard, Route
    sage: from sage_sidh.verify.prover.locus import Locus
    sage: from sage_sidh.verify.prover.obligation import Obligation, bindings
    sage: from sage_sidh.verify.prover.symbolic import SymbolicRun
    sage: from sage_sidh.verify.specs import specification
    sage: def emptiness(text):
    ....:     route = Route(tuple(Guard(Register(name), True, name) for name in "st"))
    ....:     listing, given = read_text_program(text), bindings("x=x, a=a")
    ....:     path = Obligation.of_path(listing, specification("xmul:1"), given, route)
    ....:     locus = Locus(SymbolicRun(path, lambda: None))
    ....:     return locus.contradiction() is not None, sorted(locus.primes)
    sage: emptiness("s = x; t = x^2 + a*x + 1"), emptiness("s = x - 1; t = x - 4")
    ((True, []), (True, [3]))
    sage: emptiness("s = x - 1; t = x^2 - 1")
    (False, [])
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from math import lcm, prod
from typing import Any, NamedTuple

from sage.all import QQ, ZZ, PolynomialRing

from sage_sidh.verify.prover.symbolic import SymbolicRun, content, prime_factors

#: Irreducible polynomials, each with its exponent.
Factors = list[tuple[Any, int]]


class Factoring(NamedTuple):
    """Where the relations hold, a step times its ``denominator`` has these ``factors``."""

    step: int
    is_conjugated: bool
    is_zero: bool
    denominator: Any
    constant: Any
    factors: Factors
    #: The factors that are left out of an equation, since their conjugates are in it.
    mirrored: Sequence[Any] = ()


class Combination(NamedTuple):
    """The identity above. The multiples of the specification's relations are left out."""

    #: The `c_j`, one for each of the path's own equations, and `c`.
    cofactors: list[Any]
    last: Any
    units: list[Any]


def _primitive(polynomial: Any) -> Any:
    """Return the multiple with coprime integer coefficients, of which the first is positive."""
    return polynomial / (content(polynomial) * polynomial.lc().sign())


def _factors(polynomial: Any) -> Factors:
    """Return the factors of a polynomial that is not zero, without its constant."""
    if polynomial.is_constant():
        return []
    return [(_primitive(factor), int(exponent)) for factor, exponent in polynomial.factor()]


@cache
def _with_one_more_variable(ring: Any) -> Any:
    """Return the ring of the identities. Gröbner bases are quickest in this order."""
    return PolynomialRing(QQ, [*ring.variable_names(), "w"], order="degrevlex")


class Locus:
    """The equations and units of the path in ``run``."""

    def __init__(self, run: SymbolicRun) -> None:
        self.run = run
        self.ring = _with_one_more_variable(run.ring)
        #: The primes in which something that was shown so far may fail.
        self.primes: set[int] = set()
        self.units: list[Any] = []
        #: The path's own equations. A test whose answer follows from the relations gives none.
        self.equations: list[Any] = []
        self.factorings: list[Factoring] = []
        obligation = run.obligation
        for conditions, is_zero in ((obligation.nonzero, False), (obligation.zeros, True)):
            for condition in conditions:
                for is_conjugated in (False, True)[: 1 + obligation.conjugates]:
                    self._add(condition.wire.index, is_conjugated, is_zero)

    def _add(self, step: int, is_conjugated: bool, is_zero: bool) -> None:
        """Learn that a step, or its conjugate, is zero or is not."""
        run = self.run
        value = run.conjugate(run.values[step]) if is_conjugated else run.values[step]
        top, bottom = run.numerator(value), run.denominator(value)
        if run.vanishes(value):
            if not is_zero:
                self.units.append(run.ring.zero())
                self.factorings.append(Factoring(step, is_conjugated, False, 1, 1, [(0, 1)]))
            return
        forms = list(self._forms(top))
        for constant, factors in forms[-1:] if is_zero else forms:
            scale = constant / content(bottom)
            self.primes.update(prime_factors(scale.numerator() * scale.denominator()))
            new = [f for f, _ in factors if f not in self.units]
            mirrored = self._mirrored(new, is_conjugated) if is_zero else []
            self.factorings.append(
                Factoring(step, is_conjugated, is_zero, bottom, constant, factors, mirrored)
            )
            if is_zero:
                kept = (f for f in new if f not in mirrored)
                self.equations.append(prod(kept, start=run.ring.one()))
            else:
                self.units += new

    def _mirrored(self, factors: Sequence[Any], keep_other: bool) -> list[Any]:
        """Return one of each pair of conjugate factors. A norm vanishes only if both of them do."""
        if not self.run.obligation.conjugates:
            return []
        pairs = [(f, _primitive(self.run.numerator(self.run.conjugate(f)))) for f in factors]
        return [f for f, g in pairs if g in factors and f != g and (f < g) != keep_other]

    def _forms(self, polynomial: Any) -> Iterator[tuple[Any, Factors]]:
        """
        Yield a polynomial as a constant and factors. Then do so again with its new factors reduced
        by the relations, if that changes any: `y^2 - x` may hide the factor `x`.
        """
        factors = _factors(polynomial)
        constant = polynomial.lc() / prod(f.lc() ** e for f, e in factors)
        known = list(self.units)
        yield constant, factors
        finer = Counter[Any]()
        for factor, exponent in factors:
            rest = factor if factor in known else self.run.reduced(factor)
            parts = [(factor, 1)] if rest == factor or not rest else _factors(rest)
            constant *= ((rest or factor).lc() / prod(f.lc() ** e for f, e in parts)) ** exponent
            finer.update({part: times * exponent for part, times in parts})
        if finer != dict(factors):
            yield constant, list(finer.items())

    @cached_property
    def _generators(self) -> list[Any]:
        """The path's own equations, and then the relations."""
        return [self.ring(f) for f in (*self.equations, *map(_primitive, self.run.relations))]

    def plain_contradiction(self) -> Combination | None:
        """Return a contradiction that shows in the factors alone."""
        zero, one = self.ring.zero(), self.ring.one()
        if 0 in self.units:
            return Combination([zero] * len(self.equations), one, [self.run.ring.zero()])
        if 1 in self.equations:
            first = self.equations.index(1)
            return Combination([one * (k == first) for k in range(len(self.equations))], zero, [])
        return None

    def contradiction(self, also_zero: Sequence[Any] = ()) -> Combination | None:
        """Return why the locus has no point, or none at which ``also_zero`` all vanish."""
        return self.plain_contradiction() or self.vanishing(self.run.ring.one(), also_zero)

    def vanishing(self, polynomial: Any, also_zero: Sequence[Any] = ()) -> Combination | None:
        """Return why a polynomial vanishes on the locus, if it does."""
        self.run.tick()
        ring, w = self.ring, self.ring.gens()[-1]
        for f in filter(None, [polynomial, *also_zero]):
            self.primes.update(prime_factors(content(f).numerator() * content(f).denominator()))
        goal, more = ring(polynomial), [ring(_primitive(f)) for f in also_zero if f]
        generators = [*self._generators, *more] or [ring.zero()]
        ideal = ring.ideal(generators)
        rest = goal.reduce(ideal.groebner_basis())
        if rest:
            # A unit in other variables than the equations have cannot help.
            used = {v for f in generators for v in f.variables()}
            units = [u for u in self.units if used.intersection(ring(u).variables())]
            inverse = w * prod(map(ring, units))
            wider = ring.ideal([*generators, 1 - inverse * rest])
            if 1 not in wider.groebner_basis():
                return None
            *cofactors, last = ring.one().lift(wider)
        else:
            units, inverse, cofactors, last = [], w, [0] * len(generators), ring.one()
        if goal != rest:
            quotients = (goal - rest).lift(ideal)
            cofactors = [c + last * inverse * q for c, q in zip(cofactors, quotients)]
        total = sum(c * f for c, f in zip(cofactors, generators, strict=True))
        if total + last * (1 - inverse * goal) != 1:
            return None
        denominators = (k.denominator() for c in (*cofactors, last) for k in ring(c).coefficients())
        self.primes.update(prime_factors(ZZ(lcm(*denominators))))
        return Combination(list(map(ring, cofactors[: len(self.equations)])), last, units)
