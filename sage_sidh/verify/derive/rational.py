"""Making, composing, factoring and printing Sage's rational functions in several variables."""

import re
from math import prod
from typing import Any

from sage.all import QQ, ZZ, Factorization, PolynomialRing, latex

#: Rational functions by name: the result of a derivation.
Formulas = dict[str, Any]


def variables(names: str) -> Any:
    """Return the generators of the field of rational functions in ``names``."""
    return PolynomialRing(ZZ, names).fraction_field().gens()


def in_field(value: Any, field: Any) -> Any:
    """Return a rational function in another field, which has all its letters in any order."""
    ring, letters = value.numerator().parent(), field.ring().gens_dict()
    images = [letters[name] for name in ring.variable_names()]
    return field(value.numerator()(*images)) / ring(value.denominator())(*images)


def evaluate(function: Any, *values: Any) -> Any:
    r"""
    Evaluate a rational function at others with one gcd, where Sage takes one for each term.

    EXAMPLES::

        sage: from sage_sidh.verify.derive.rational import evaluate, variables
        sage: x, a = variables("x, a"); f = (x^2 - a) / (x + 1)
        sage: evaluate(f, f, 1 / a) == f(f, 1 / a)
        True
    """
    parts = function.numerator(), function.denominator()
    degrees = list(map(max, *(part.degrees() for part in parts)))

    def cleared(powers: Any) -> Any:
        return prod(
            value.numerator() ** k * value.denominator() ** (degree - k)
            for value, k, degree in zip(values, powers, degrees)
        )

    top, bottom = (sum(c * cleared(powers) for powers, c in part.dict().items()) for part in parts)
    return top / bottom


def primitive_factors(value: Any) -> tuple[Any, list[tuple[Any, int]]]:
    r"""
    Return a rational number, and primitive integer polynomials with their exponents, whose product
    is ``value``.

    EXAMPLES::

        sage: from sage_sidh.verify.derive.rational import primitive_factors, variables
        sage: x, a = variables("x, a")
        sage: primitive_factors((2 - 4*x)^2 / 3)
        (4/3, [(2*x - 1, 2)])
    """
    ring = value.numerator().parent().change_ring(QQ)
    top, bottom = ring(value.numerator()), ring(value.denominator())
    # Sage would list a constant among the factors, if there were no others.
    above, below = (
        Factorization([], unit=part) if part.is_constant() else part.factor()
        for part in (top, bottom)
    )
    unit, factors = QQ(above.unit()) / QQ(below.unit()), []
    for factor, exponent in Factorization([*above, *((f, -k) for f, k in below)]):
        scale = factor.content() * factor.lc().sign()
        unit *= scale**exponent
        factors.append((factor / scale, exponent))
    return unit, factors


def polynomial_latex(polynomial: Any) -> str:
    """Return Sage's LaTeX, with the name of a point as a subscript: `x_K` for ``xK``."""
    return re.sub(r"\\mathit\{([xy])([A-Z])\}", r"\1_{\2}", str(latex(polynomial)))


def factored(value: Any, *, as_latex: bool = False) -> str:
    r"""
    Return a rational function as a quotient of products of primitive integer polynomials.

    EXAMPLES::

        sage: from sage_sidh.verify.derive.rational import factored, variables
        sage: x, a = variables("x, a")
        sage: factored((x^2 + 2*x + 1) / (-4*a))
        '-(x + 1)^2 / (4 * a)'
    """
    unit, factors = primitive_factors(value)
    stands_alone = unit == 1 and [exponent for _, exponent in factors] == [1]
    above = [str(abs(unit.numerator()))] if abs(unit.numerator()) != 1 else []
    below = [str(unit.denominator())] if unit.denominator() != 1 else []
    for factor, exponent in factors:
        text = polynomial_latex(factor) if as_latex else str(factor)
        if factor.number_of_terms() > 1 and not stands_alone:
            text = rf"\left({text}\right)" if as_latex else f"({text})"
        if abs(exponent) > 1:
            text += f"^{{{abs(exponent)}}}" if as_latex else f"^{abs(exponent)}"
        (above if exponent > 0 else below).append(text)

    sign = "-" if unit < 0 else ""
    times = " " if as_latex else " * "
    top, bottom = times.join(above) or "1", times.join(below)
    if not below:
        return sign + top
    if as_latex:
        return rf"{sign}\frac{{{top}}}{{{bottom}}}"
    return f"{sign}{top} / ({bottom})" if len(below) > 1 else f"{sign}{top} / {bottom}"
