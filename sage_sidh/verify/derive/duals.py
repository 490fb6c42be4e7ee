r"""Duals of degree 2, 3 and 4, from `\hat\phi \circ \phi = [n]` ([NR2019]_, §3)."""

from typing import Any

from sage.all import lcm

from sage_sidh.verify.derive.board import Board, DerivationStep
from sage_sidh.verify.derive.isogenies import assume_small_kernel, small_isogeny
from sage_sidh.verify.derive.montgomery import multiple, write_cubic
from sage_sidh.verify.derive.rational import Formulas, evaluate
from sage_sidh.verify.derive.terms import (
    Term,
    fraction_parts,
    product,
    signed_total,
    simplified,
    unsigned,
)


def dual(n: int) -> Formulas:
    """Return the isogeny of degree `n` with kernel generator `K`, and its dual."""
    x, model = small_isogeny(n)
    image, times_n = model.x(x), model.velu.curve.multiple(x, n)[0]
    # x([n]P) is the same at all P with phi(P) = x, so modulo that equation it is free of P.
    ring = x.parent()["P"]

    def at_P(value: Any) -> list[Any]:
        parts = value.numerator(), value.denominator()
        return [ring(part.polynomial(x.numerator()).list()) for part in parts]

    (p, q), (top, bottom) = at_P(image), at_P(times_n)
    fibre = p - x * q
    back = (top % fibre)[0] / (bottom % fibre)[0]
    if back.subs({x.numerator(): image}) != times_n:
        raise AssertionError("the eliminated map is not the dual")
    return {"phi(x)": image, "a'": model.a, "dual(x)": back}


def _coefficients(polynomial: Any, p: Term, q: Term, x: Term, n: int) -> list[Any]:
    """Return the `c_k` that make a polynomial the sum of `c_k p^k q^{n-k}`, where `p(0) = 0`."""
    field = polynomial.parent()
    at_zero = [field(0) if letter == x.value else letter for letter in field.gens()]
    coefficients, rest = [], polynomial
    for k in range(n + 1):
        monomial = p.value**k * q.value ** (n - k)
        coefficients.append(field(evaluate(rest / monomial, *at_zero)))
        rest -= coefficients[-1] * monomial
    return coefficients


def _form(coefficients: list[Any], p: Term, q: Term | None = None) -> Term:
    """Return the sum of `c_k p^k q^{n-k}`, or of `c_k p^k` if there is no `q`."""
    n, terms = len(coefficients) - 1, []
    for k in range(n, -1, -1):
        if coefficients[k] != 0:
            sign, coefficient = unsigned(coefficients[k])
            powers = [base**e for base, e in ((p, k), (q, n - k)) if base is not None and e > 0]
            terms.append((sign, product([coefficient, *powers])))
    return signed_total(terms)


def dual_steps(n: int, formulas: Formulas) -> list[DerivationStep]:
    """Write multiplication by `n` as a function of the isogeny."""
    board = Board("x, xK, a")
    x, xK, a = board.letters
    board.say("The domain is $y^2 = f(x)$.")
    write_cubic(board, x, a)
    assume_small_kernel(board, n, xK, a)

    board.say(
        r"Vélu's formulas, moved to a Montgomery curve, give the isogeny $\phi$. Call its "
        "numerator $p$ and its denominator $q$."
    )
    top, bottom = fraction_parts(board.convert(formulas["phi(x)"]))
    p, q = board.define("p", top), board.define("q", bottom)
    phi = board.function(r"\phi", x, p / q)

    board.say(
        rf"The dual is defined by $\hat{{\phi}}(\phi(x)) = x([{n}]P)$. Take the right side from "
        "chords and tangents, and substitute for $a$."
    )
    generic = board.copy(multiple(n)[f"x([{n}]P)"])
    top, bottom = fraction_parts(board.substituted(generic).value)
    N, D = board.define("N", top), board.define("D", bottom)
    times_n = board.define(f"x([{n}]P)", generic, N / D)

    board.say(
        rf"Adding $K$ to $P$ does not change $[{n}]P$, so $N/D$ is a function of $p/q$, of degree "
        f"{n}. Hence $N$ and $D$ are forms of degree {n} in $p$ and $q$. Since $p$ vanishes at 0 "
        "and $q$ does not, the lowest powers of $x$ give the coefficients one by one."
    )
    above, below = (_coefficients(board.field(part.value), p, q, x, n) for part in (N, D))
    scale = lcm([coefficient.denominator() for coefficient in above + below])
    scale /= scale.lc()
    above, below = ([scale * coefficient for coefficient in form] for form in (above, below))
    board.equal(product([simplified(scale), N]), _form(above, p, q))
    board.equal(product([simplified(scale), D]), _form(below, p, q))

    board.say(f"Divide both by $q^{n}$, write $x$ for $p/q$, and factor.")
    quotient = _form(above, x) / _form(below, x)
    back = board.function(r"\hat{\phi}", x, quotient, board.copy(formulas["dual(x)"]))
    board.equal(back(phi(x)), times_n)
    return board.steps
