r"""
Where a proved identity says nothing.

An identity of rational functions over `\mathbb{Q}` gives the right value at a point of a finite
field on three conditions: no divisor vanishes there, no projective output is the zero vector, and
the characteristic divides no constant that was divided by. The specification's own assumptions rule
out most such points. What is left is printed with the verdict, as *degenerate inputs* and *excluded
characteristics*.

ALGORITHM:

Take the numerator of each divisor, and of one coordinate of each projective output. Divide out all
that it shares with an expression which is assumed not to vanish, and factor the rest. The list may
name a point at which the formula is in fact right. It never leaves out one at which it fails.

On a path, what its tests have found counts among the assumptions, and a factor is dropped if it
cannot vanish on the locus.

EXAMPLES:

Scaling a point by `3(X - Z)` changes nothing, unless that is zero::

    sage: from sage_sidh import prove
    sage: text = "t = 3*(X - Z); U = t*X; V = t*Z"
    sage: finding = prove(text, "xmul:1", "X, Z", "U=X, V=Z").finding
    sage: finding.degenerate, finding.excluded_characteristics
    (['x - 1 = 0'], [2, 3])
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sage_sidh.program.recorder import Wire
from sage_sidh.verify.prover.locus import Locus
from sage_sidh.verify.prover.obligation import Comparison
from sage_sidh.verify.prover.symbolic import Divisor, SymbolicRun, content, prime_factors
from sage_sidh.verify.specs.model import Condition

#: A factor with more terms is called by the name of a given value, if it divides one.
_SHORT_TERMS = 5
#: A factor with more terms is only described.
_PRINTED_TERMS = 30
#: A longer polynomial is listed whole, because factoring it could take longer than the proof.
_FACTORED_TERMS = 300


def _primitive(polynomial: Any) -> Any:
    """
    Return the multiple of a polynomial that has coprime integer coefficients. In every
    characteristic it is defined and is not zero, so no prime can hide in its denominators.
    """
    return polynomial / content(polynomial) if polynomial else polynomial


class SideConditions:
    """
    The exceptions to the identity that ``run`` has proved. ``witness`` holds the obligation's steps
    at a point where the formula is right.
    """

    def __init__(self, run: SymbolicRun, witness: Mapping[int, Any], locus: Locus | None) -> None:
        """
        Collect where an identity of rational functions says nothing of the values: where a divisor
        vanishes, and where a projective output is the zero vector.
        """
        self._run = run
        self._primes = {2}  # Montgomery curves, and the parts of an element, need 1/2.
        #: Equations, in words, outside of whose solutions the formula is right.
        self.degenerate: list[str] = []
        #: What is unexplained of each numerator so far. Finding that takes most of the time.
        self._rests: dict[Any, Any] = {}
        self._assumed: Sequence[Condition] = []
        #: Polynomials that vanish at no point which meets those assumptions.
        self._nonzero: list[Any] = []
        obligation = run.obligation
        # Where a relation could not be solved, it is not known which path is taken either.
        self._locus = None
        for divisor in run.divisors:
            conditions = obligation.spec.nonzero
            self._assume_nonzero([k for k in conditions if self._comes_before(k.wire, divisor)])
            self._exclude_zeros(divisor)

        self._assume_nonzero(obligation.nonzero)
        self._locus = locus if locus and locus.equations else None
        for value in self._divisors_in(obligation.steps):
            self._exclude_zeros(Divisor(value, "a divisor"))
        others = [k for alternative in obligation.alternatives for k in alternative.comparisons]
        for comparison in (*obligation.comparisons, *others):
            if comparison.projective:
                self._exclude_zero_vectors(comparison, witness)
        self.degenerate = list(dict.fromkeys(self.degenerate))
        self._primes |= locus.primes if locus else set()

    @property
    def excluded_characteristics(self) -> list[int]:
        """The primes in which the proof says nothing. A huge cofactor is listed unfactored."""
        return sorted(self._primes)

    def _divisors_in(self, indices: Sequence[int]) -> list[Any]:
        """Return the values by which the steps at ``indices`` divide."""
        steps = [self._run.obligation.program.steps[index] for index in indices]
        divisors = sorted({step.args[1] for step in steps if step.op == "div"})
        return [self._run.values[index] for index in divisors]

    def _is_always_defined(self, wire: Wire) -> bool:
        """Return whether all that a value divides by is assumed not to vanish."""
        divisors = self._divisors_in(self._run.obligation.program.needed([wire.index]))
        return all(self._unexplained(value).is_unit() for value in divisors)

    def _comes_before(self, wire: Wire, divisor: Divisor) -> bool:
        """
        Return whether a value is known where ``divisor`` vanishes. If that leads the equation of a
        symbol, then what we computed for this symbol and all later ones need not hold there.
        """
        if not divisor.symbol:
            return True
        obligation = self._run.obligation
        bound = [relation.symbol for relation in obligation.relations]
        unknown = {obligation.symbols[symbol] for symbol in bound[bound.index(divisor.symbol) :]}
        return unknown.isdisjoint(obligation.program.needed([wire.index]))

    def _assume_nonzero(self, conditions: Sequence[Condition]) -> None:
        """From now on, take just these assumptions for granted."""
        if [k.wire.index for k in conditions] == [k.wire.index for k in self._assumed]:
            return
        run, polynomials = self._run, []
        for condition in conditions:
            value = run.values[condition.wire.index]
            top = run.numerator(value)
            polynomials += [top, run.reduced(top), run.reduced(top**2)]
            if run.obligation.conjugates:
                polynomials.append(run.numerator(run.conjugate(top)))
            self._exclude_primes_of(value)
        self._assumed = conditions
        self._nonzero = [f for f in dict.fromkeys(polynomials) if not f.is_constant()]
        self._rests.clear()

    def _exclude_primes_of(self, value: Any) -> None:
        """Exclude the primes modulo which ``value`` is identically zero or infinite."""
        if value:
            scale = content(self._run.numerator(value)) / content(self._run.denominator(value))
            self._primes.update(prime_factors(scale.numerator() * scale.denominator()))

    def _without_nonzero_factors(self, polynomial: Any) -> Any:
        """Divide out what divides a polynomial that does not vanish, and so cannot vanish."""
        for nonzero in self._nonzero:
            self._run.tick()
            if polynomial.is_constant():
                break
            common = polynomial.gcd(nonzero)
            while not common.is_constant():
                polynomial //= _primitive(common)
                # Squaring removes a high power, such as the Z^256 of [16]P, in a few steps.
                common = polynomial.gcd(common**2)
        return polynomial

    def _unexplained(self, value: Any) -> Any:
        """
        Return the part of a numerator whose zeros the assumptions do not rule out. Its content has
        the primes modulo which the relations make that part zero.
        """
        top = self._run.numerator(value)
        if top not in self._rests:
            rest = self._without_nonzero_factors(_primitive(top))
            reduced = self._run.reduced(rest)
            self._rests[top] = rest if reduced == rest else self._without_nonzero_factors(reduced)
        return self._rests[top]

    def _never_vanishes(self, factor: Any) -> bool:
        """Return whether its square or its norm shows a factor to be among the assumptions."""
        run = self._run
        for multiple in (factor**2, factor * run.conjugate(factor)):
            multiple = run.reduced(_primitive(run.numerator(multiple)))
            if multiple and (rest := self._unexplained(multiple)).is_unit():
                self._exclude_primes_of(multiple)
                self._exclude_primes_of(rest)
                return True
        return bool(self._locus and self._locus.contradiction([factor]))

    def _cannot_both_vanish(self, factor: Any, other: Any) -> bool:
        """Return whether the remainder of ``other`` modulo ``factor`` is assumed not to vanish."""
        factor = _primitive(factor)
        remainder = other.reduce([factor]) if other else None
        if not remainder or not (rest := self._unexplained(remainder)).is_unit():
            return False
        for value in (self._run.ring(factor.lc()), other, remainder, rest):
            self._exclude_primes_of(value)
        return True

    def _in_words(self, factor: Any, divisor: Divisor) -> str:
        """Return the equation ``factor = 0``, or a description that tells it from any other."""
        run = self._run
        primitive = _primitive(factor) * factor.lc().sign()
        text = re.sub(r"v(\d+)", lambda match: run.names[int(match[1])], str(primitive))
        if factor.number_of_terms() <= _SHORT_TERMS:
            return f"{text} = 0"
        for name, wire in run.obligation.spec.given.items():
            value = run.values.get(wire.index)
            is_multiple = value and factor.divides(run.reduced(run.numerator(value)))
            if is_multiple and self._comes_before(wire, divisor) and self._is_always_defined(wire):
                return f"{name} = 0"
        if factor.number_of_terms() <= _PRINTED_TERMS:
            return f"{text} = 0"
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        return f"a factor of degree {factor.degree()} of {divisor.origin} vanishes (hash {digest})"

    def _exclude_zeros(self, divisor: Divisor) -> None:
        """List the points and the characteristics at which ``divisor`` may vanish."""
        run = self._run
        self._exclude_primes_of(divisor.value)
        self._exclude_primes_of(run.reduced(_primitive(run.numerator(divisor.value))))
        rest = self._unexplained(divisor.value)
        self._exclude_primes_of(rest)
        if rest.is_constant():
            return
        if rest.number_of_terms() <= _FACTORED_TERMS:
            factors = [factor for factor, _ in rest.factor()]
        else:
            factors = [rest]
        for factor in factors:
            if not (self._never_vanishes(factor) or self._cannot_both_vanish(factor, divisor.rest)):
                condition = self._in_words(factor, divisor)
                if condition not in self.degenerate:
                    self.degenerate.append(condition)

    def _degree(self, *values: Any) -> int:
        """Return the degree of the factors that no assumption covers."""
        return sum(self._unexplained(value).degree() for value in values)

    def _is_never_zero(self, steps: Sequence[int]) -> bool:
        """Return whether the path's equations show that these values do not vanish together."""
        polynomials = [self._run.numerator(self._run.values[step]) for step in steps]
        return bool(self._locus and self._locus.contradiction(polynomials))

    def _is_always_a_point(self, coordinates: Sequence[Any]) -> bool:
        """Return whether the assumptions show that a short pair is never `(0 : 0)`."""
        run = self._run
        polynomials = [run.numerator(value) for value in coordinates]
        if len(polynomials) > 2 or any(f.number_of_terms() > _SHORT_TERMS for f in polynomials):
            return False  # A Gröbner basis could take longer than the proof.
        locus = Locus(run)
        if not locus.contradiction(polynomials):
            return False
        self._primes |= locus.primes
        return True

    def _exclude_zero_vectors(self, comparison: Comparison, witness: Mapping[int, Any]) -> None:
        """
        List where a projective output may be the zero vector. All minors vanish, so it is a
        non-zero multiple of the wanted one wherever both are non-zero in some one coordinate.
        """
        values = self._run.values
        pairs = [(values[a], values[b]) for a, b in zip(comparison.got, comparison.wanted)]
        usable = [k for k, step in enumerate(comparison.got) if witness[step]][::-1]
        # The last coordinate is usually a denominator, which the assumptions already cover.
        best = usable[0]
        if self._degree(*pairs[best]):
            if self._is_never_zero(comparison.got) and self._is_never_zero(comparison.wanted):
                return
            best = min(usable, key=lambda k: self._degree(*pairs[k]))
            is_affine = any(not self._degree(pairs[k][1]) for k in usable)
            if not is_affine and self._exclude_common_factor(comparison, pairs, usable):
                return
        for value in pairs[best]:
            if not value:
                self.degenerate.append(f"the specification has 0 for {comparison.names[best]}")
            self._exclude_zeros(Divisor(value, f"the output {comparison.names[best]}"))

    def _exclude_common_factor(
        self, comparison: Comparison, pairs: Sequence[tuple[Any, Any]], usable: Sequence[int]
    ) -> bool:
        r"""
        In a theta model any one coordinate may well vanish. If the output is `\lambda` times the
        wanted vector, list only where `\lambda` or that whole vector does, and return ``True``.
        """
        run = self._run

        def reduced(value: Any) -> Any:
            return run.reduced(run.numerator(value)) / run.denominator(value)

        chosen = [pairs[k] for k in usable if reduced(pairs[k][1])]
        ratios = [got / wanted for got, wanted in chosen]
        ratios += [reduced(got) / reduced(wanted) for got, wanted in chosen]
        for ratio in sorted(ratios, key=self._degree)[:1]:
            if all(run.vanishes(got - ratio * wanted) for got, wanted in pairs):
                point = f"({' : '.join(comparison.names)})"
                self._exclude_zeros(Divisor(ratio, f"the output {point}"))
                if not self._is_always_a_point([wanted for _, wanted in pairs]):
                    self.degenerate.append(f"the specification has only zeros for {point}")
                for _, wanted in pairs:
                    self._exclude_primes_of(wanted)
                return True
        return False
