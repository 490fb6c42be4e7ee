r"""
Expressions that keep the form in which they were written.

Sage reduces a rational function as soon as it is made, so it cannot show a substitution before the
simplification. A :class:`Term` carries both: each operator computes the value and extends the
written form. What a reader sees is therefore what was computed.

EXAMPLES::

    sage: from sage_sidh.verify.derive.terms import named, simplified
    sage: x = named("x", QQ["x, a"].fraction_field().gen())
    sage: term = (x^2 - 1) / (x - 1) + 1
    sage: term.text, term.value
    ('(x^2 - 1)/(x - 1) + 1', x + 2)
    sage: print(term.latex)
    \frac{x^{2} - 1}{x - 1} + 1
    sage: simplified(term.value^2 / 3).text
    '(x + 2)^2/3'
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import add, mul
from typing import Any

from sage.all import ZZ

from sage_sidh.program.operations import Binds
from sage_sidh.verify.derive.rational import polynomial_latex, primitive_factors

_IN_PLAIN_TEXT = {r"\hat{\phi}": "dual", r"\ne": "≠", r"\mathrm": "", r"\mathit": ""}


def plain(latex: str) -> str:
    """Return a name, or a sentence with simple mathematics, as a terminal shows it."""
    for command, text in _IN_PLAIN_TEXT.items():
        latex = latex.replace(command, text)
    return re.sub(r"[\\${}_]", "", latex)


@dataclass(frozen=True, eq=False)
class Term:
    """A Sage object, with the expression that computed it as plain text and as LaTeX."""

    value: Any
    text: str
    latex: str
    binding: Binds = Binds.ATOM

    def bracketed(self, needed: Binds) -> "Term":
        """Return the term, in brackets if it binds more loosely than ``needed``."""
        if self.binding >= needed:
            return self
        return Term(self.value, f"({self.text})", rf"\left({self.latex}\right)")

    def _joined(self, sign: str, other: "Term", value: Any) -> "Term":
        text, latex = f"{self.text} {sign} {other.text}", f"{self.latex} {sign} {other.latex}"
        return Term(value, text, latex, Binds.SUM)

    def __add__(self, other: "Term | int") -> "Term":
        right = as_term(other)
        if right.text.startswith("-"):
            right = right.bracketed(Binds.PRODUCT)
        return self._joined("+", right, self.value + right.value)

    def __sub__(self, other: "Term | int") -> "Term":
        right = as_term(other).bracketed(Binds.PRODUCT)
        return self._joined("-", right, self.value - right.value)

    def __neg__(self) -> "Term":
        inner = self.bracketed(Binds.PRODUCT)
        return Term(-self.value, f"-{inner.text}", f"-{inner.latex}", Binds.SUM)

    def __mul__(self, other: "Term | int") -> "Term":
        left, right = self.bracketed(Binds.PRODUCT), as_term(other).bracketed(Binds.PRODUCT)
        # Side by side, 2 and 3 would read as 23, and 2 and a fraction as a mixed number.
        times = r" \cdot " if re.match(r"\d|\\frac", right.latex) else " "
        text, latex = f"{left.text}*{right.text}", f"{left.latex}{times}{right.latex}"
        return Term(left.value * right.value, text, latex, Binds.PRODUCT)

    def __truediv__(self, other: "Term | int") -> "Term":
        below = as_term(other)
        text = f"{self.bracketed(Binds.PRODUCT).text}/{below.bracketed(Binds.POWER).text}"
        latex = rf"\frac{{{self.latex}}}{{{below.latex}}}"
        return Term(self.value / below.value, text, latex, Binds.PRODUCT)

    def __pow__(self, n: int) -> "Term":
        if n == 1:
            return self
        base = self.bracketed(Binds.ATOM)
        return Term(self.value**n, f"{base.text}^{n}", f"{base.latex}^{{{n}}}", Binds.POWER)

    def __radd__(self, other: int) -> "Term":
        return as_term(other) + self

    def __rsub__(self, other: int) -> "Term":
        return as_term(other) - self

    def __rmul__(self, other: int) -> "Term":
        return as_term(other) * self

    def __rtruediv__(self, other: int) -> "Term":
        return as_term(other) / self


def as_term(operand: Term | int) -> Term:
    """Return a term as it is, and an integer as a term."""
    if isinstance(operand, Term):
        return operand
    return -as_term(-operand) if operand < 0 else named(str(operand), ZZ(operand))


def named(latex: str, value: Any) -> Term:
    """Return a name that stands for ``value``."""
    return Term(value, plain(latex), latex)


def letter(generator: Any) -> Term:
    """Return a variable as a term."""
    return named(polynomial_latex(generator), generator)


def total(terms: Iterable[Term]) -> Term:
    """Return the sum, with no 0 written in front of it."""
    return reduce(add, terms)


def product(factors: Iterable[Term]) -> Term:
    """Return the product, with no factor 1 written unless there is no other."""
    return reduce(mul, [factor for factor in factors if factor.text != "1"] or [as_term(1)])


def signed_total(terms: Iterable[tuple[int, Term]]) -> Term:
    """Return the sum of terms that each have a sign, as `a - b` and not `a + (-b)`."""
    (sign, first), *rest = terms
    result = first if sign > 0 else -first
    for sign, term in rest:
        result = result + term if sign > 0 else result - term
    return result


def expanded(polynomial: Any) -> Term:
    """Return a non-zero polynomial with integer coefficients as a sum of monomials."""
    ring = polynomial.numerator().parent()
    # Constants such as a come first in a monomial, and the coordinates X and Y last.
    order = sorted(ring.gens(), key=lambda generator: (str(generator).isupper(), str(generator)))
    letters = {generator: letter(generator) for generator in order}
    terms = []
    for coefficient, monomial in ring(polynomial):
        powers = [letters[v] ** monomial.degree(v) for v in order if monomial.degree(v)]
        terms.append((coefficient.sign(), product([as_term(abs(coefficient)), *powers])))
    return signed_total(terms)


def _factored(value: Any) -> tuple[int, Term, Term]:
    unit, factors = primitive_factors(value)
    factors.sort(key=lambda pair: (pair[0].number_of_terms(), pair[0].degree(), str(pair[0])))
    above = [expanded(factor) ** k for factor, k in factors if k > 0]
    below = [expanded(factor) ** -k for factor, k in factors if k < 0]
    top = product([as_term(abs(unit.numerator())), *above])
    return unit.sign(), top, product([as_term(unit.denominator()), *below])


def fraction_parts(value: Any) -> tuple[Term, Term]:
    """Return the numerator and the denominator of a non-zero rational function, factored."""
    sign, top, bottom = _factored(value)
    return signed_total([(sign, top)]), bottom


def unsigned(value: Any) -> tuple[int, Term]:
    """Return the sign of a non-zero rational function, and the rest in factored form."""
    sign, top, bottom = _factored(value)
    return sign, top if bottom.text == "1" else top / bottom


def simplified(value: Any) -> Term:
    """Return a non-zero rational function in lowest terms, factored."""
    return signed_total([unsigned(value)])
