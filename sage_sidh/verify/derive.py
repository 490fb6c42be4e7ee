"""Formulas obtained from first principles, as Sage objects."""

from collections.abc import Callable
from functools import cache
from math import prod
from operator import index
from typing import Any

from sage.all import QQ, ZZ, PolynomialRing, latex

from sage_sidh._support.errors import InputError, unknown
from sage_sidh.verify.specs.fields import complex_power
from sage_sidh.verify.specs.group_law import Curve, MontgomeryModel, Velu
from sage_sidh.verify.specs.isogenies import primitive_part, velu_isogeny


class Derivation(dict[str, Any]):
    r"""
    Named rational functions, with a ``title`` and the ``method`` that gave them. A notebook
    typesets it.

    EXAMPLES::

        sage: from sage_sidh import derive
        sage: cube = derive("cyclotomic", 3); cube
        re(z^3) = re * (4*re^2 - 3)
        im(z^3) = (2*re - 1) * (2*re + 1) * im
        sage: cube["re(z^3)"]
        4*re^3 - 3*re
    """

    def __init__(self, title: str, method: str, formulas: dict[str, Any]) -> None:
        super().__init__(formulas)
        self.title = title
        self.method = method

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {factored(value)}" for name, value in self.items())

    def _latex_(self) -> str:
        rows = (
            rf"\mathrm{{{name.replace('^', '{}^')}}} &= {factored(value, latex)}"
            for name, value in self.items()
        )
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$${self._latex_()}$$"


def factored(value: Any, show: Callable[[Any], str] = str) -> str:
    """Return a rational function as a quotient of products of primitive integer polynomials."""
    ring = value.numerator().parent().change_ring(QQ)
    factorisation = ring(value.numerator()).factor() / ring(value.denominator()).factor()
    unit = QQ(factorisation.unit())
    parts: tuple[list[str], ...] = ([], [])
    for factor, exponent in factorisation:
        scale = factor.content() * factor.lc().sign()
        unit *= scale**exponent
        text = str(show(factor / scale))
        if factor.number_of_terms() > 1 and (len(factorisation) > 1 or exponent != 1 or unit != 1):
            text = rf"\left({text}\right)" if show is latex else f"({text})"
        power = f"^{{{abs(exponent)}}}" if show is latex else f"^{abs(exponent)}"
        parts[exponent < 0].append(text + power * (abs(exponent) > 1))
    for constant, part in zip((abs(unit.numerator()), unit.denominator()), parts):
        part[:0] = [str(constant)] * (constant != 1)
    top, bottom = ((" " if show is latex else " * ").join(part) for part in parts)
    top = top or "1"
    if bottom and show is latex:
        top = rf"\frac{{{top}}}{{{bottom}}}"
    elif bottom:
        top += f" / ({bottom})" if len(parts[1]) > 1 else f" / {bottom}"
    return "-" * (unit < 0) + top


def _variables(names: str) -> Any:
    return PolynomialRing(ZZ, names).fraction_field().gens()


def _multiple(n: int) -> Derivation:
    # The law is derived once, on letters. Ordinates cancel from x(P + Q) + x(P - Q).
    x, a, u = _variables("x, a, u")
    curve, field = Curve(a), _variables("x, a")[0].parent()
    double = curve.multiple(x, 2)[0]
    both = 2 * ((curve.f(x) + curve.f(u)) / (x - u) ** 2 - a - x - u)
    x, a = field.gens()

    @cache
    def multiple(k: int) -> Any:
        if k == 1:
            return x
        low, high = multiple(k // 2), multiple(k - k // 2)
        return _at(both, low, a, high) - x if k % 2 else _at(double, low, a, low)

    method = "chords and tangents on y^2 = x^3 + a*x^2 + x"
    return Derivation(f"x([{n}]P) from x = x(P)", method, {f"x([{n}]P)": multiple(n)})


def _at(function: Any, *values: Any) -> Any:
    """Evaluate a rational function at others with one gcd, where Sage takes one for each term."""
    parts = function.numerator(), function.denominator()
    degrees = list(map(max, *(part.degrees() for part in parts)))
    top, bottom = (
        sum(
            c
            * prod(
                v.numerator() ** k * v.denominator() ** (d - k)
                for v, k, d in zip(values, powers, degrees)
            )
            for powers, c in part.dict().items()
        )
        for part in parts
    )
    return top / bottom


def _odd_isogeny(n: int) -> Derivation:
    # The kernel's abscissas stay free. Vélu's map is then a sum; that it is also a product holds
    # only for a subgroup, and is found by computing where the kernel relation vanishes.
    d = n // 2
    x, a, *xs = _variables(", ".join(["x", "a", *(f"x{k}" for k in range(1, d + 1))]))
    t = xs[0]
    relation = primitive_part(Curve(a), t, n).numerator()
    velu, subgroup = Velu(Curve(a), xs), velu_isogeny(Curve(a), t, n)
    origin = subgroup.x(0)

    def vanishes(value: Any) -> bool:
        return relation.change_ring(QQ).divides(value.numerator().change_ring(QQ))

    # Moved to send 0 to 0, the map has double poles at the kernel. Its double zeros are the
    # translates of the kernel by (0, 0), which the group law gives and the relation confirms.
    image, twist = x, x.parent()(1)
    for free, (abscissa, _, _) in zip(xs, subgroup.terms):
        translate = Curve(a, 1, Curve(a).f(free)).chord((0, 0), (free, 1)).total[0]
        if not vanishes(subgroup.x(translate.subs({free.numerator(): abscissa})) - origin):
            raise AssertionError("a translate of the kernel is not a zero of Vélu's map")
        image *= ((x - translate) / (x - free)) ** 2
        twist /= ((1 - translate) / (1 - free)) ** 2
    return Derivation(
        f"The isogeny of degree {n} with kernel abscissas x1 .. x{d}",
        "Vélu's formulas, moved so that 0 and 1 are fixed, and written by their zeros and poles",
        {"phi(x)": image * twist, "a'": twist * velu.codomain_at(velu.x(0))[2], "B'/B": twist},
    )


def _line(_: int) -> Derivation:
    x, y, a = _variables("x, y, a")
    line = Curve(a).tangent((x, y))
    return Derivation(
        "(Y - c1*X - c0)/(X - x2) has divisor 2(P) - ([2]P) - (O), for P = (x, y)",
        "the line that vanishes twice at P, over the vertical through its third zero",
        {"c1": line.slope, "c0": line.intercept, "x2": Curve(a).multiple(x, 2)[0]},
    )


def _parabola(_: int) -> Derivation:
    x, y, a = _variables("x, y, a")
    # On the twist by f(x) the point is (x, 1), and coefficients are free of y. Scale them back.
    c2, c1, c0 = (y * c for c in Curve(a, 1, Curve(a).f(x)).parabola((x, 1)))
    return Derivation(
        "(Y - c2*X^2 - c1*X - c0)/(X - x3) has divisor 3(P) - ([3]P) - 2(O), for P = (x, y)",
        "the parabola that vanishes three times at P, over the vertical through its fourth zero",
        {"c2": c2, "c1": c1, "c0": c0, "x3": Curve(a).multiple(x, 3)[0]},
    )


def _dual(n: int) -> Derivation:
    x, t, a = _variables("x, xK, a")
    relation = primitive_part(Curve(a), t, n).numerator()
    curve = Curve(a - relation / relation.coefficient({a.numerator(): 1}))
    # SIKE's 2-isogeny sends 1 to -1, and its other isogenies fix it.
    model = MontgomeryModel.fixing(velu_isogeny(curve, t, n), -1 if n == 2 else 1)
    # x([n]P) is the same at all P with phi(P) = x, so modulo that equation it is free of P.
    ring = x.parent()["P"]
    fibre, multiple = (model.x(ring.gen()) - x).numerator(), curve.multiple(ring.gen(), n)[0]
    dual = (multiple.numerator() % fibre)[0] / (multiple.denominator() % fibre)[0]
    if dual.subs({x.numerator(): model.x(x)}) != curve.multiple(x, n)[0]:
        raise AssertionError("the eliminated map is not the dual")
    return Derivation(
        f"The {n}-isogeny with kernel generator xK, and its dual",
        f"Vélu's formulas, then the map that solves dual(phi(x)) = x([{n}]P)",
        {"phi(x)": model.x(x), "a'": model.a, "dual(x)": dual},
    )


def _cyclotomic(n: int) -> Derivation:
    im, re = PolynomialRing(QQ, "im, re", order="lex").gens()
    parts = (part.reduce([im**2 + re**2 - 1]) for part in complex_power(re, im, n))
    return Derivation(
        f"z^{n} for z = re + i*im of norm 1",
        "expanding the power, and replacing im^2 by 1 - re^2",
        {f"{name}(z^{n})": part for name, part in zip(("re", "im"), parts)},
    )


#: For each name, the derivation, its default degree and the degrees that it takes.
DERIVATIONS: dict[str, tuple[Callable[[int], Derivation], int, range]] = {
    "odd-isogeny": (_odd_isogeny, 3, range(3, 12, 2)),
    "doubling-line": (_line, 2, range(2, 3)),
    "tripling-parabola": (_parabola, 3, range(3, 4)),
    "dual": (_dual, 2, range(2, 5)),
    "cyclotomic": (_cyclotomic, 3, range(1, 201)),
    "xmul": (_multiple, 2, range(1, 17)),
}


def derive(name: str, degree: int | None = None) -> Derivation:
    r"""
    Derive a formula without looking at :mod:`sage_sidh.formulas`.

    INPUT:

    - ``name`` -- one of

      - ``"odd-isogeny"``: from Vélu's formulas ([CH2017]_, §3), for odd degrees up to 11
      - ``"doubling-line"``, ``"tripling-parabola"``: from their divisors ([CJLNRU2017]_, §4.1)
      - ``"dual"``: from `\hat\phi \circ \phi = [n]` ([NR2019]_, §3), for degrees 2, 3 and 4
      - ``"cyclotomic"``: powers of an element of norm 1 ([CJLNRU2017]_, §5.1), up to 200
      - ``"xmul"``: `x([n]P)` from the group law, up to 16

    - ``degree`` -- the degree, power or multiplier

    EXAMPLES::

        sage: from sage_sidh import derive
        sage: derive("dual", 2)
        phi(x) = x * (x*xK - 1) / (x - xK)
        a' = -2 * (2*xK^2 - 1)
        dual(x) = (x + 1)^2 / (4 * xK * x)
        sage: derive("odd-isogeny", 5)["B'/B"]
        x1^2*x2^2
    """
    key = name.strip().lower().replace("_", "-")
    if key not in DERIVATIONS:
        raise unknown("derivation", name, DERIVATIONS)
    function, default, degrees = DERIVATIONS[key]
    n = default if degree is None else index(degree)
    if n not in degrees:
        span = f"{'odd ' * (degrees.step == 2)}degrees from {degrees[0]} to {degrees[-1]}"
        raise InputError(f"{key} takes {span if degrees[1:] else f'only the degree {default}'}")
    return function(n)
