r"""
Arithmetic expressions as trees, and how they are written in LaTeX.

Nothing is simplified on the way, so what a reader sees is what was checked.

EXAMPLES::

    sage: from sage_sidh._support.expression import parse
    sage: from sage_sidh.verify.report.terms import from_expression, to_latex
    sage: to_latex(from_expression(parse("4*XK*(alpha - (b - c))^2 / A24plus")))
    '\\frac{4 X_{K} (\\alpha - (b - c))^{2}}{A_{24}^{+}}'
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from sage_sidh._support.expression import Expression
from sage_sidh.program.operations import ARITHMETIC, Binds

_GREEK = ("alpha", "beta", "gamma", "delta", "kappa", "mu", "phi", "pi", "psi", "sigma", "tau")
_SIGNED_CONSTANTS = {"A24plus": "A_{24}^{+}", "A24minus": "A_{24}^{-}"}

#: The sign of each operation in a parsed expression.
SIGNS = {**{op: sign for sign, op in ARITHMETIC.items()}, "pow": "^", "neg": "~"}


class Tree(NamedTuple):
    """
    An operation on other terms: ``add``, ``sub``, ``mul``, ``div``, ``pow``, ``neg``, ``conj``,
    ``re`` or ``im``. A leaf is a ``name`` or a ``number``, and has a ``text`` instead.
    """

    op: str
    args: tuple["Tree", ...] = ()
    text: str = ""

    def walk(self) -> Iterator["Tree"]:
        """Yield the term and all those inside it."""
        yield self
        for argument in self.args:
            yield from argument.walk()

    @property
    def size(self) -> int:
        """How many names and numbers are written."""
        return sum(not term.args for term in self.walk())


def operation(op: str, *args: Tree) -> Tree:
    """Return ``op`` applied to ``args``."""
    return Tree(op, args)


def leaf(value: int | str) -> Tree:
    """Return a name or an integer as a term."""
    if isinstance(value, str):
        return Tree("name", text=value)
    if value < 0:
        return operation("neg", leaf(-value))
    return Tree("number", text=str(value))


def from_expression(expression: Expression, rename: Callable[[str], str] = str) -> Tree:
    """Return a parsed expression as a term, with each name passed through ``rename``."""
    term: Tree = expression.fold(
        lambda value: leaf(rename(value) if isinstance(value, str) else value),
        {sign: partial(operation, op) for op, sign in SIGNS.items()},
    )
    return term


def _word(word: str) -> str:
    """Return letters that belong together: upright, so that they do not read as a product."""
    if word in _GREEK:
        return f"\\{word}"
    if len(word) == 1 or word.isdigit():
        return word
    return rf"\mathrm{{{word}}}"


def name_latex(name: str) -> str:
    r"""
    Return a variable's name as a paper would print it. It may end in primes or in a star.

    EXAMPLES::

        sage: from sage_sidh.verify.report.terms import name_latex
        sage: print(*map(name_latex, ["XK", "U1", "lx", "kernel2", "pi", "Z'", "x2*"]))
        X_{K} U_{1} l_{x} \mathrm{kernel}_{2} \pi Z' x_{2}^{\ast}
    """
    stem = name.rstrip("'*")
    marks = name[len(stem) :].replace("*", r"^{\ast}")
    if stem in _SIGNED_CONSTANTS:
        latex = _SIGNED_CONSTANTS[stem]
        return f"{{{latex}}}{marks}" if marks else latex
    indexed = (
        re.fullmatch(r"([A-Za-z0-9]+)_(\w+)", stem)
        or re.fullmatch(r"([A-Za-z])([A-Z0-9][A-Za-z0-9]*)", stem)
        or re.fullmatch(r"([A-Z]|l(?=[xy]$))([a-z]+)", stem)
        or re.fullmatch(r"([a-z]+)([0-9]+)", stem)
    )
    if not indexed:
        return _word(stem) + marks
    index = indexed[2].replace("_", ",")
    if re.search("[a-z]{2}", index):
        index = rf"\mathrm{{{index}}}"
    return f"{_word(indexed[1])}_{{{index}}}{marks}"


def _bracketed(latex: str) -> str:
    if r"\frac" in latex:
        return rf"\left({latex}\right)"
    return f"({latex})"


def _operand(term: Tree, least: Binds, may_be_negative: bool = False) -> str:
    """Return a term, in brackets unless it holds together at least as tightly as ``least``."""
    latex, level = _written(term)
    if level < least or (latex.startswith("-") and not may_be_negative):
        return _bracketed(latex)
    return latex


def _product(left: Tree, right: Tree) -> str:
    first = _operand(left, Binds.PRODUCT, may_be_negative=True)
    second = _operand(right, Binds.PRODUCT)
    ends_in_word = re.search(r"(?<!_\{)\\mathrm\{\w+\}[^ ()]*$", first)
    # Side by side, these would read as one number, as a mixed number, or as one word.
    if ends_in_word or re.match(r"\{?(\d|\\frac|\\mathrm)", second):
        return rf"{first} \cdot {second}"
    return f"{first} {second}"


def _power(base: Tree, exponent: Tree) -> str:
    latex = _operand(base, Binds.ATOM)
    if base.op == "name" and re.search("['^]", latex):
        latex = f"{{{latex}}}"
    return f"{latex}^{{{to_latex(exponent)}}}"


def _written(term: Tree) -> tuple[str, Binds]:
    """Return a term in LaTeX, and how tightly that holds together."""
    match term.op, term.args:
        case "name", ():
            return name_latex(term.text), Binds.ATOM
        case "number", ():
            return term.text, Binds.ATOM
        case "add", (left, right):
            return f"{to_latex(left)} + {_operand(right, Binds.PRODUCT)}", Binds.SUM
        case "sub", (left, right):
            return f"{to_latex(left)} - {_operand(right, Binds.PRODUCT)}", Binds.SUM
        case "mul", (left, right):
            return _product(left, right), Binds.PRODUCT
        case "div", (top, bottom):
            return rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}", Binds.PRODUCT
        case "pow", (base, exponent):
            return _power(base, exponent), Binds.POWER
        case "neg", (value,):
            return f"-{_operand(value, Binds.PRODUCT)}", Binds.PRODUCT
        case "conj", (value,):
            return rf"\overline{{{to_latex(value)}}}", Binds.ATOM
        case (("re" | "im"), (value,)):
            return rf"\mathrm{{{term.op.title()}}}{_bracketed(to_latex(value))}", Binds.POWER
    raise ValueError(f"{term.op} with {len(term.args)} operands cannot be typeset")


def to_latex(term: Tree) -> str:
    """Return a term in LaTeX, without dollar signs."""
    return _written(term)[0]
