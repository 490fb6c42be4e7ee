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
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from sage_sidh.verify.prover.obligation import Comparison
from sage_sidh.verify.prover.symbolic import Divisor, SymbolicRun, content

#: A factor with more terms is called by the name of a given value, if it divides one.
_SHORT_TERMS = 5
#: A factor with more terms is only described.
_PRINTED_TERMS = 30
#: A longer polynomial is listed whole, because factoring it could take longer than the proof.
_FACTORED_TERMS = 300
_TRIAL_DIVISION_BOUND = 2**16


@lru_cache(maxsize=256)
def _prime_factors(n: Any) -> list[int]:
    """Return the small prime factors of an integer of Sage's, and what is left."""
    return [int(q) for q, _ in n.factor(limit=_TRIAL_DIVISION_BOUND)]


class SideConditions:
    """
    The exceptions to the identity that ``run`` has proved. ``witness`` holds the obligation's steps
    at a point where the formula is right.
    """

    def __init__(self, run: SymbolicRun, witness: Mapping[int, Any]) -> None:
        """
        Collect where an identity of rational functions says nothing of the values: where a divisor
        vanishes, and where a projective output is the zero vector.
        """
        self._run = run
        self._primes = {2}  # Montgomery curves, and the parts of an element, need 1/2.
        #: Equations, in words, outside of whose solutions the formula is right.
        self.degenerate: list[str] = []
        self._nonzero = self._assumed_nonzero()

        obligation = run.obligation
        steps = [obligation.program.steps[index] for index in obligation.steps]
        divisors = sorted({step.args[1] for step in steps if step.op == "div"})
        for divisor in run.divisors + [Divisor(run.values[k], "a divisor") for k in divisors]:
            self._exclude_zeros(divisor)
        for comparison in obligation.comparisons:
            if comparison.projective:
                self._exclude_zero_vectors(comparison, witness)

    @property
    def excluded_characteristics(self) -> list[int]:
        """The primes in which the proof says nothing. A huge cofactor is listed unfactored."""
        return sorted(self._primes)

    def _assumed_nonzero(self) -> list[Any]:
        """Return polynomials that vanish at no point which meets the assumptions."""
        run, polynomials = self._run, []
        for condition in run.obligation.spec.nonzero:
            value = run.values[condition.wire.index]
            top = run.numerator(value)
            polynomials += [top, run.reduced(top), run.reduced(top**2)]
            self._exclude_primes_of(value)
        return [f for f in dict.fromkeys(polynomials) if not f.is_constant()]

    def _exclude_primes_of(self, value: Any) -> None:
        """Exclude the primes modulo which ``value`` is identically zero or infinite."""
        if value:
            scale = content(self._run.numerator(value)) / content(self._run.denominator(value))
            self._primes.update(_prime_factors(scale.numerator() * scale.denominator()))

    def _without_nonzero_factors(self, polynomial: Any) -> Any:
        """Divide out what divides a polynomial that does not vanish, and so cannot vanish."""
        for nonzero in self._nonzero:
            self._run.tick()
            if polynomial.is_constant():
                break
            common = polynomial.gcd(nonzero)
            while not common.is_constant():
                polynomial //= common
                # Squaring removes a high power, such as the Z^256 of [16]P, in a few steps.
                common = polynomial.gcd(common**2)
        return polynomial

    def _unexplained(self, value: Any) -> Any:
        """Return the part of a numerator whose zeros the assumptions do not rule out."""
        rest = self._without_nonzero_factors(self._run.numerator(value))
        return self._without_nonzero_factors(self._run.reduced(rest))

    def _never_vanishes(self, factor: Any) -> bool:
        """Return whether its square or its norm shows a factor to be among the assumptions."""
        run = self._run
        for multiple in (factor**2, factor * run.conjugate(factor)):
            multiple = run.reduced(run.numerator(multiple))
            if multiple and self._unexplained(multiple).is_constant():
                self._exclude_primes_of(multiple)
                return True
        return False

    def _in_words(self, factor: Any, origin: str) -> str:
        """Return the equation ``factor = 0``, or a description that tells it from any other."""
        run = self._run
        primitive = factor / content(factor) * factor.lc().sign()
        text = re.sub(r"v(\d+)", lambda match: run.names[int(match[1])], str(primitive))
        if factor.number_of_terms() <= _SHORT_TERMS:
            return f"{text} = 0"
        for name, wire in run.obligation.spec.given.items():
            value = run.values.get(wire.index)
            if value and factor.divides(run.reduced(run.numerator(value))):
                return f"{name} = 0"
        if factor.number_of_terms() <= _PRINTED_TERMS:
            return f"{text} = 0"
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        return f"a factor of degree {factor.degree()} of {origin} vanishes (hash {digest})"

    def _exclude_zeros(self, divisor: Divisor) -> None:
        """List the points and the characteristics at which ``divisor`` may vanish."""
        run = self._run
        self._exclude_primes_of(divisor.value)
        self._exclude_primes_of(run.reduced(run.numerator(divisor.value)))
        rest = self._unexplained(divisor.value)
        # The content can grow when what is left is reduced again.
        self._exclude_primes_of(rest)
        if rest.is_constant():
            return
        if rest.number_of_terms() <= _FACTORED_TERMS:
            factors = [factor for factor, _ in rest.factor()]
        else:
            factors = [rest]
        for factor in factors:
            if not self._never_vanishes(factor):
                condition = self._in_words(factor, divisor.origin)
                if condition not in self.degenerate:
                    self.degenerate.append(condition)

    def _exclude_zero_vectors(self, comparison: Comparison, witness: Mapping[int, Any]) -> None:
        """
        List where a projective output may be the zero vector. All minors vanish, so it is a
        non-zero multiple of the wanted one wherever both are non-zero in some one coordinate.
        """
        values = self._run.values

        def exceptions_degree(k: int) -> int:
            """Return the degree of the factors of coordinate ``k`` that no assumption covers."""
            pair = values[comparison.got[k]], values[comparison.wanted[k]]
            return sum(self._unexplained(value).degree() for value in pair)

        usable = [k for k, step in enumerate(comparison.got) if witness[step]][::-1]
        # The last coordinate is usually a denominator, which the assumptions already cover.
        best = (
            usable[0] if exceptions_degree(usable[0]) == 0 else min(usable, key=exceptions_degree)
        )
        for step in (comparison.got[best], comparison.wanted[best]):
            self._exclude_zeros(Divisor(values[step], f"the output {comparison.names[best]}"))
