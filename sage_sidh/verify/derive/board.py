r"""
The blackboard on which a derivation is written. It refuses an equation that does not hold.

An equation is a chain of :class:`~sage_sidh.verify.derive.terms.Term` objects. Two of them are
equal if their values are the same rational function, or become the same under the hypotheses that
are on the board, such as `y^2 = f(x)`.

EXAMPLES::

    sage: from sage_sidh.verify.derive.board import Board
    sage: board = Board("y, x"); y, x = board.letters
    sage: board.say("Take a point $(x, y)$ of the circle.")
    sage: board.assume(x^2 + y^2, 1)
    sage: board.equal(y / (1 + x), (1 - x) / y)
    sage: board.steps
    [Take a point (x, y) of the circle.
         x^2 + y^2 = 1
         y/(1 + x) = (1 - x)/y]
    sage: board.equal(y / (1 + x), (1 + x) / y)
    Traceback (most recent call last):
    ...
    AssertionError: y/(1 + x) is not (1 + x)/y
"""

from dataclasses import dataclass
from itertools import pairwise
from textwrap import fill, indent
from typing import Any, NamedTuple

from sage.all import QQ, PolynomialRing

from sage_sidh.verify.derive.rational import evaluate, in_field
from sage_sidh.verify.derive.terms import Term, as_term, letter, named, plain, simplified

#: A chain that is longer than this in plain text gets a line for each equals sign.
_WIDTH = 72


class Equation(NamedTuple):
    r"""
    A chain of equal expressions.

    - ``sides`` -- the Sage object that each expression stands for
    - ``modulo`` -- polynomials that are assumed to vanish, such as the equation of the curve; empty
      if the sides are equal as they are
    - ``text``, ``latex`` -- the chain as it is written

    EXAMPLES::

        sage: from sage_sidh import derive
        sage: equation = derive("cyclotomic", 2).steps[-1].equations[-1]; equation
        2*re*im = (re + im)^2 - 1
        sage: left, right = equation.sides
        sage: right - left, equation.modulo[-1]
        (re^2 + im^2 - 1, re^2 + im^2 - 1)
    """

    sides: tuple[Any, ...]
    modulo: tuple[Any, ...]
    text: str
    latex: str

    def __repr__(self) -> str:
        return self.text

    def _latex_(self) -> str:
        return self.latex


class DerivationStep(NamedTuple):
    r"""
    One step of a derivation: ``text`` is prose with LaTeX between dollar signs, and ``equations``
    is a list of :class:`Equation`.

    EXAMPLES::

        sage: from sage_sidh import derive
        sage: step = derive("doubling-line").steps[0]
        sage: step.text
        'Let $P = (x, y)$ be a point of the curve $Y^2 = f(X)$.'
        sage: step.equations
        [f(X) = X^3 + a*X^2 + X, y^2 = f(x)]
    """

    text: str
    equations: list[Equation]

    def __repr__(self) -> str:
        equations = (indent(equation.text, "    ") for equation in self.equations)
        return "\n".join([fill(plain(self.text), 96), *equations])

    def _latex_(self) -> str:
        return "\n".join([self.text, *(rf"\[ {equation.latex} \]" for equation in self.equations)])


@dataclass(frozen=True)
class NamedFunction:
    """A named rational function of one letter. Calling it gives a term such as `f(x_1)`."""

    name: str
    variable: Any
    value: Any

    def __call__(self, argument: Term | int) -> Term:
        argument, field = as_term(argument), self.value.parent()
        values = [field(argument.value) if v == self.variable else v for v in field.gens()]
        text, latex = f"{plain(self.name)}({argument.text})", f"{self.name}({argument.latex})"
        if r"\frac" in argument.latex:
            latex = rf"{self.name}\left({argument.latex}\right)"
        return Term(field(evaluate(self.value, *values)), text, latex)

    def derivative(self) -> "NamedFunction":
        """Return the derivative, named with a prime."""
        return NamedFunction(f"{self.name}'", self.variable, self.value.derivative(self.variable))


class Board:
    """
    Steps in the making, over the rational functions in ``names``. Polynomials are written by
    falling powers of the first name, then of the second, and so on.
    """

    def __init__(self, names: str) -> None:
        self.ring = PolynomialRing(QQ, names, order="lex")
        self.field = self.ring.fraction_field()
        self.letters = [letter(generator) for generator in self.field.gens()]
        self.steps: list[DerivationStep] = []
        self._hypotheses: list[Any] = []
        # A hypothesis is used either to replace a letter, or to reduce what remains after that.
        self._solutions: dict[Any, Any] = {}
        self._reducers: list[Any] = []
        self._nonzero: list[Any] = []

    def say(self, text: str) -> None:
        """Begin a step."""
        self.steps.append(DerivationStep(text, []))

    def exclude(self, term: Term) -> None:
        """Take a polynomial to be non-zero, so that later hypotheses may be divided by it."""
        self._nonzero.append(self.ring(term.value))

    def assume(self, left: Term, right: Term | int, *, solve_for: Term | None = None) -> None:
        """Write a hypothesis. Solving it for a letter, in which it is linear, keeps checks fast."""
        relation = self.field((left - right).value).numerator()
        self._hypotheses.append(relation)
        remaining = self._eliminated(relation).numerator()
        if solve_for is None:
            for factor, exponent in remaining.factor():
                if any(factor.divides(excluded) for excluded in self._nonzero):
                    remaining //= factor**exponent
            self._reducers.append(remaining)
        else:
            unknown = self.ring(solve_for.value)
            constant, slope = map(self.ring, remaining.polynomial(unknown).list())
            self._solutions[unknown] = self.field(-constant) / slope
        self.equal(left, right)

    def equal(self, *chain: Term | int) -> None:
        """Check that each term equals the next, and write the chain."""
        terms = [as_term(term) for term in chain]
        modulo: tuple[Any, ...] = ()
        for left, right in pairwise(terms):
            if left.value is not right.value and left.value != right.value:
                if not self._equal_by_hypotheses(self.field(left.value), self.field(right.value)):
                    raise AssertionError(f"{left.text} is not {right.text}")
                modulo = tuple(self._hypotheses)
        # A simplification that changes nothing is not worth a line.
        terms = [terms[0], *(new for old, new in pairwise(terms) if new.text != old.text)]
        sides = tuple(term.value for term in terms)
        self.steps[-1].equations.append(Equation(sides, modulo, *_written(terms)))

    def define(self, name: str, *chain: Term) -> Term:
        """Write ``name = chain``, and return the name. It stands for the last term."""
        term = named(name, chain[-1].value)
        self.equal(term, *chain)
        return term

    def function(self, name: str, variable: Term, *chain: Term) -> NamedFunction:
        """Write ``name(variable) = chain``, and return the function."""
        function = NamedFunction(name, variable.value, self.field(chain[-1].value))
        self.equal(function(variable), *chain)
        return function

    def copy(self, value: Any) -> Term:
        """Return a rational function of another ring, factored. Letters are matched by name."""
        return simplified(self.convert(value))

    def convert(self, value: Any) -> Any:
        """Return a rational function of another ring in ours. Letters are matched by name."""
        return in_field(value, self.field)

    def substituted(self, term: Term) -> Term:
        """Return a term with every letter that a hypothesis was solved for replaced, factored."""
        return simplified(self._eliminated(term.value))

    def _eliminated(self, value: Any) -> Any:
        value = self.field(value)
        top, bottom = self._cleared(value.numerator()), self._cleared(value.denominator())
        return self.field(top[0] * bottom[1]) / (top[1] * bottom[0])

    def _cleared(self, polynomial: Any) -> tuple[Any, Any]:
        """Replace the solved letters. Return a numerator and a denominator, and take no gcd."""
        denominator = self.ring(1)
        for unknown, solution in self._solutions.items():
            top, bottom = solution.numerator(), solution.denominator()
            degree = polynomial.degree(unknown)
            result = self.ring(0)
            for k in range(degree, -1, -1):
                coefficient = polynomial.coefficient({unknown: k})
                result = result * top + coefficient * bottom ** (degree - k)
            polynomial, denominator = result, denominator * bottom ** max(degree, 0)
        return polynomial, denominator

    def _vanishes(self, polynomial: Any) -> bool:
        remaining, _ = self._cleared(polynomial)
        return (remaining.reduce(self._reducers) if self._reducers else remaining) == 0

    def _equal_by_hypotheses(self, left: Any, right: Any) -> bool:
        poles = (factor for side in (left, right) for factor, _ in side.denominator().factor())
        return self._vanishes((left - right).numerator()) and not any(map(self._vanishes, poles))


def _written(terms: list[Term]) -> tuple[str, str]:
    """Return a chain as plain text and as LaTeX."""
    first, *rest = terms
    text = " = ".join(term.text for term in terms)
    if len(rest) == 1 or len(text) <= _WIDTH:
        return text, " = ".join(term.latex for term in terms)
    margin = "\n" + " " * min(len(first.text) + 1, 16)
    text = f"{first.text} " + margin.join(f"= {term.text}" for term in rest)
    rows = r" \\ ".join(f"&= {term.latex}" for term in rest)
    return text, rf"\begin{{split}} {first.latex} {rows} \end{{split}}"
