r"""
Which results of a specification a formula's outputs determine.

A user may bind an output to any expression in the results, and the proof shows that the output
equals it. That need not pin the results down. The sum `re + im` is the same for a number and for
the one with its parts exchanged, and `(X^2 : Z^2)` is the same for `x` and `-x`. A result counts as
checked only if the outputs leave it no other value.

ALGORITHM:

Fix the inputs at a random point, and take the results as unknowns, with each projective group
scaled so that one coordinate is right. Each exact output gives an equation, and each projective
group of outputs gives one for each minor. We keep only the equations that are linear once
denominators are cleared. An unknown is determined if it has one value in all their solutions. Such
unknowns become constants, which may make more equations linear, and we repeat.

To drop an equation can only add solutions, so a result is never wrongly called determined.

EXAMPLES::

    sage: from sage_sidh import prove
    sage: text = "m = (3*x^2 + 2*a2*x + a4)/(2*y); u = m^2 - a2 - 2*x; v = u + m"
    sage: def unchecked(outputs):
    ....:     return prove(text, "tangent", "x, y, a2, a4", outputs).details["unchecked"]
    sage: unchecked("u=x, v=x+slope")
    ['y', 'intercept']
    sage: unchecked("v=x+slope")
    Traceback (most recent call last):
    ...
    InputError: the outputs determine none of the results x, y, slope, intercept
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from sage.all import PolynomialRing, matrix

from sage_sidh._support.errors import InputError
from sage_sidh._support.expression import Expression
from sage_sidh.verify.prover.obligation import Bindings, grouped
from sage_sidh.verify.prover.sampling import Trial
from sage_sidh.verify.specs.model import Specification


class _NotLinear(Exception):
    """An expression is no quotient of linear forms in the unknowns."""


class _Quotient(NamedTuple):
    """A quotient of two polynomials of degree at most 1."""

    top: Any
    bottom: Any


def _quotient(top: Any, bottom: Any) -> _Quotient:
    """Return ``top / bottom``, if both are linear."""
    if top.degree() > 1 or bottom.degree() > 1:
        raise _NotLinear
    return _Quotient(top, bottom)


def _unknowns(spec: Specification) -> list[str]:
    """Return the results, without the other names for them and those that fix a scale."""
    synonyms = {top for top, _ in spec.ratios.values()} | set(spec.parts)
    return [name for name in spec.results if name not in synonyms | spec.units]


class _System:
    """The linear equations that outputs give, once the results in ``known`` are constants."""

    def __init__(self, spec: Specification, trial: Trial, known: set[str]) -> None:
        self._spec, self._trial = spec, trial
        self._unknowns = [name for name in _unknowns(spec) if name not in known]
        self._ring = PolynomialRing(trial.algebra.constant, len(self._unknowns), "r")
        self._variables = dict(zip(self._unknowns, self._ring.gens()))

    def _symbol(self, name: str) -> Any:
        """Return a name of the specification as a linear form in the unknowns."""
        spec = self._spec
        for ratio, (top, _) in spec.ratios.items():
            if name == top:
                return self._symbol(ratio)
        if name in spec.parts:
            real, imaginary = map(self._symbol, spec.parts[name])
            return real + self._trial.algebra.i * imaginary
        if name in spec.units:
            # It was not computed if no output depends on it, and then any value will do.
            return self._ring(self._trial.values.get(spec.results[name].index, 1))
        if name in self._variables:
            return self._variables[name]
        return self._ring(self._trial.values[(spec.given | spec.results)[name].index])

    def _lifted(self, value: _Quotient | int) -> _Quotient:
        """Return an integer as a quotient. Until now it may have been needed as an exponent."""
        return _Quotient(self._ring(value), self._ring.one()) if isinstance(value, int) else value

    def _sum(self, first: _Quotient | int, second: _Quotient | int) -> _Quotient | int:
        if isinstance(first, int) and isinstance(second, int):
            return first + second
        (a, b), (c, d) = self._lifted(first), self._lifted(second)
        return _quotient(a + c, b) if b == d else _quotient(a * d + c * b, b * d)

    def _negative(self, value: _Quotient | int) -> _Quotient | int:
        return -value if isinstance(value, int) else _Quotient(-value.top, value.bottom)

    def _product(self, first: _Quotient | int, second: _Quotient | int) -> _Quotient:
        (a, b), (c, d) = self._lifted(first), self._lifted(second)
        return _quotient(a * c, b * d)

    def _power(self, base: _Quotient | int, exponent: int) -> _Quotient:
        top, bottom = self._lifted(base)
        if abs(exponent) > 1 and not (top.is_constant() and bottom.is_constant()):
            raise _NotLinear
        if exponent < 0:
            top, bottom = bottom, top
        return _Quotient(top ** abs(exponent), bottom ** abs(exponent))

    def _linear(self, expression: Expression) -> _Quotient | None:
        """Return an expression as a quotient of linear forms, if it is one as it is written."""

        def leaf(term: int | str) -> _Quotient | int:
            return (
                term if isinstance(term, int) else _Quotient(self._symbol(term), self._ring.one())
            )

        operators: dict[str, Callable[..., Any]] = {
            "+": self._sum,
            "-": lambda a, b: self._sum(a, self._negative(b)),
            "*": self._product,
            "/": lambda a, b: self._product(a, self._power(b, -1)),
            "^": self._power,
            "~": self._negative,
        }
        try:
            return self._lifted(expression.fold(leaf, operators))
        except _NotLinear:
            return None

    def _true_value(self, quotient: _Quotient) -> Any:
        """Return the value of a quotient at the true results. Unused ones were not computed."""
        steps = (self._spec.results[name].index for name in self._unknowns)
        point = [self._trial.values.get(step, 0) for step in steps]
        return quotient.top(point) / quotient.bottom(point)

    def _equations(self, outputs: Bindings) -> Iterator[Any]:
        """Yield polynomials that vanish at all results which give the same outputs."""
        for registers, projective in grouped(self._spec, outputs):
            linear = filter(None, (self._linear(outputs[register]) for register in registers))
            sides = [(quotient, self._true_value(quotient)) for quotient in linear]
            if projective:
                for (e, value_e), (f, value_f) in combinations(sides, 2):
                    yield e.top * f.bottom * value_f - f.top * e.bottom * value_e
            else:
                yield from (e.top - e.bottom * value for e, value in sides)

    def determined(self, outputs: Bindings) -> set[str]:
        """Return the unknowns that have one value in all solutions of the linear equations."""
        algebra, steps = self._trial.algebra, self._spec.recorder.steps
        is_real = [steps[self._spec.results[name].index].kind != "Fp2" for name in self._unknowns]
        rows = []
        for equation in self._equations(outputs):
            if equation.degree() == 1:
                row = [equation.monomial_coefficient(v) for v in self._ring.gens()]
                rows.append(row)
                # An equation over GF(p^2) in unknowns of GF(p) is two equations.
                if algebra.conjugate and all(real for real, c in zip(is_real, row) if c):
                    rows.append([algebra.conjugate(c) for c in row])
        if not rows:
            return set()
        # An unknown is determined if and only if the reduced echelon form has a row for it alone.
        supports = (row.support() for row in matrix(algebra.constant, rows).rref())
        return {self._unknowns[support[0]] for support in supports if len(support) == 1}


def unchecked_results(spec: Specification, outputs: Bindings, trial: Trial) -> list[str]:
    """
    Return the results that ``outputs`` leave open, judged at the point of ``trial``. Refuse if all
    of them are, or if one is that the specification requires.
    """
    known: set[str] = set()
    unknowns = _unknowns(spec)
    while len(known) < len(unknowns):
        newly_known = _System(spec, trial, known).determined(outputs)
        if not newly_known:
            break
        known |= newly_known

    shown = {
        name: " : ".join(spec.ratios.get(name, [name])) for name in unknowns if name not in known
    }
    missing = [shown[name] for name in spec.required if name in shown]
    if missing:
        raise InputError(
            f"the outputs do not determine the result {', '.join(missing)}; bind each result, or a "
            "linear form in them such as A+2*C, to an output, as in NAME=RESULT"
        )
    if unknowns and not known:
        raise InputError(f"the outputs determine none of the results {', '.join(shown.values())}")
    return list(shown.values())
