r"""Powers of an element of norm 1 in `\mathbb{F}_p(i)` ([CJLNRU2017]_, §5.1)."""

from typing import Any

from sage.all import QQ, PolynomialRing

from sage_sidh.verify.derive.board import Board, DerivationStep
from sage_sidh.verify.derive.rational import Formulas
from sage_sidh.verify.derive.terms import Term, as_term, expanded, product, signed_total
from sage_sidh.verify.specs.fields import complex_power


def power(n: int) -> Formulas:
    """Return the two parts of `z^n`, with no square of the imaginary part of `z`."""
    im, re = PolynomialRing(QQ, "im, re", order="lex").gens()
    real, imaginary = (part.reduce([im**2 + re**2 - 1]) for part in complex_power(re, im, n))
    return {f"re(z^{n})": real, f"im(z^{n})": imaginary}


def _with_square_replaced(part: Any, re: Term, im: Term) -> Term:
    """Return a polynomial in ``re`` and ``im``, with `1 - re^2` written for each `im^2`."""
    terms = []
    for coefficient, monomial in part.numerator():
        k, j = (monomial.degree(letter.value.numerator()) for letter in (re, im))
        powers = [base**e for base, e in ((re, k), (im, j % 2), (1 - re**2, j // 2)) if e]
        terms.append((coefficient.sign(), product([as_term(abs(coefficient)), *powers])))
    return signed_total(terms)


def power_steps(n: int, formulas: Formulas) -> list[DerivationStep]:
    """Expand the power, and use the norm."""
    board = Board("i, re, im")
    i, re, im = board.letters
    board.say(
        r"Let $z = \mathit{re} + i \mathit{im}$ have norm 1, as every element whose order divides "
        "$p + 1$ has."
    )
    board.assume(i**2, -1)
    board.assume(re**2 + im**2, 1)

    board.say("Expand the power, and separate its parts.")
    real, imaginary = complex_power(re.value, im.value, n)
    board.equal((re + i * im) ** n, expanded(real) + i * expanded(imaginary))

    board.say(r"Replace $\mathit{im}^2$ by $1 - \mathit{re}^2$, and collect the terms.")
    for name, part in (("re", real), ("im", imaginary)):
        result = expanded(board.convert(formulas[f"{name}(z^{n})"]))
        replaced = _with_square_replaced(part, re, im)
        board.define(rf"\mathrm{{{name}}}(z^{{{n}}})", expanded(part), replaced, result)

    if n == 2:
        board.say("The norm also turns the product into a square, so two squarings suffice.")
        board.equal(2 * re * im, (re + im) ** 2 - 1)
    if n == 3:
        board.say("The parts share one square, so a cube costs one squaring and two products.")
        t = board.define("t", (2 * re) ** 2 - 1)
        board.equal((re + i * im) ** 3, re * (t - 2) + i * im * t)
    return board.steps
