r"""
The `y`-maps of isogenies and of their duals ([CH2017]_, Theorem 1; [NR2019]_, §3).

An isogeny pulls the invariant differential `dx/y` back to a constant multiple of itself. So its
`y`-map is a constant times `y` times the derivative of its `x`-map. For an isogeny we take the
constant 1, which fixes the coefficient `B'` of the codomain. For its dual there is then no choice.
"""

from typing import Any

from sage_sidh.verify.derive.board import Board, DerivationStep
from sage_sidh.verify.derive.duals import dual
from sage_sidh.verify.derive.isogenies import (
    abscissa_names,
    assume_odd_kernel,
    assume_small_kernel,
    even_isogeny,
    odd_isogeny,
)
from sage_sidh.verify.derive.montgomery import write_cubic
from sage_sidh.verify.derive.rational import Formulas, in_field, primitive_factors, variables
from sage_sidh.verify.derive.terms import Term, expanded, named, signed_total, unsigned
from sage_sidh.verify.specs.group_law import Curve


def _with_ordinate(formulas: Formulas) -> tuple[Formulas, Any, Any]:
    """Return the formulas in a field that has the letter `y` too, then `x` and `y`."""
    names = formulas["phi(x)"].parent().variable_names()
    x, *_, y = variables(", ".join([*names, "y"]))
    return {name: in_field(value, y.parent()) for name, value in formulas.items()}, x, y


def y_map(n: int) -> Formulas:
    """Return both coordinates of the isogeny of degree `n`, and its codomain."""
    known, x, y = _with_ordinate(odd_isogeny(n) if n % 2 else even_isogeny(n))
    phi = known.pop("phi(x)")
    return {"phi(x)": phi, "phi(y)": y * phi.derivative(x), **known}


def dual_y_map(n: int) -> Formulas:
    """Return both coordinates of the isogeny of degree `n` and of its dual."""
    known, x, y = _with_ordinate(dual(n))
    phi, back = known["phi(x)"], known["dual(x)"]
    return {
        "phi(x)": phi,
        "phi(y)": y * phi.derivative(x),
        "dual(x)": back,
        "dual(y)": y * back.derivative(x) / n,
    }


def _logarithmic_derivative(value: Any, x: Term) -> Term:
    """Return the derivative over the function, as a sum with a term for each factor."""
    variable, terms = x.value.numerator(), []
    _, factors = primitive_factors(value)
    for factor, exponent in sorted(factors, key=lambda pair: (pair[1] < 0, len(str(pair[0])))):
        if factor.degree(variable) > 0:
            sign, top = unsigned(exponent * factor.derivative(variable))
            terms.append((sign, top / expanded(factor)))
    return signed_total(terms)


def y_map_steps(n: int, formulas: Formulas) -> list[DerivationStep]:
    """Differentiate the `x`-map, and check that the image is on the codomain."""
    board = Board(f"y, x, {abscissa_names(n)}, a")
    y, x, *xs, a = board.letters
    board.say("Let $(x, y)$ be a point of the domain.")
    f = write_cubic(board, x, a)
    if n % 2:
        assume_odd_kernel(board, n, xs, a)
    else:
        assume_small_kernel(board, n, xs[0], a)

    board.say("Vélu's formulas, moved to a Montgomery curve, give the $x$-map and the codomain.")
    phi = board.function(r"\phi", x, board.copy(formulas["phi(x)"]))
    image_a = board.define("a'", board.copy(formulas["a'"]))
    twist = board.define("B'", board.copy(formulas["B'/B"]))

    board.say(
        r"The differential $dx/y$ has no zeros or poles, and nor has its pullback $d\phi/Y$, where "
        "$Y$ is the ordinate of the image. So they differ by a constant, which we take to be 1. "
        r"Each factor of $\phi$ gives one term of the derivative."
    )
    slope = phi.derivative()(x)
    by_factors = y * phi(x) * _logarithmic_derivative(phi.value, x)
    board.define("Y", y * slope, by_factors, board.copy(formulas["phi(y)"]))

    board.say(r"Since $Y^2 = f(x) \phi'(x)^2$, this shows that the image lies on the codomain.")
    board.equal(twist * f(x) * slope**2, phi(x) ** 3 + image_a * phi(x) ** 2 + phi(x))
    return board.steps


def dual_y_map_steps(n: int, formulas: Formulas) -> list[DerivationStep]:
    """Find the constant of the dual's `y`-map, and check it against the group law."""
    board = Board("y, x, xK, a")
    y, x, xK, a = board.letters
    board.say("Let $P = (x, y)$ be a point of the curve $y^2 = f(x)$.")
    write_cubic(board, x, a)
    assume_small_kernel(board, n, xK, a)

    board.say(r"Take the isogeny, with the ordinate $Y = y \phi'(x)$, and the $x$-map of its dual.")
    phi = board.function(r"\phi", x, board.copy(formulas["phi(x)"]))
    Y = board.define("Y", y * phi.derivative()(x), board.copy(formulas["phi(y)"]))
    back = board.function(r"\hat{\phi}", x, board.copy(formulas["dual(x)"]))

    board.say(
        f"Multiplication by {n} multiplies the differential $dx/y$ by {n}, and the isogeny "
        f"preserves it. So the dual multiplies it by {n}: at a point $(x, y)$ of the codomain, "
        "its ordinate is the following."
    )
    slope = back.derivative()
    by_factors = y * back(x) / n * _logarithmic_derivative(back.value, x)
    board.equal(y * slope(x) / n, by_factors, board.copy(formulas["dual(y)"]))

    board.say(f"At the image of $P$, that is the ordinate of $[{n}]P$ by chords and tangents.")
    _, ratio = Curve(a.value).multiple(x.value, n)
    board.equal(Y * slope(phi(x)) / n, named(f"y([{n}]P)", y.value * ratio))
    return board.steps
