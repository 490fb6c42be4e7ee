r"""
Arithmetic expressions as people type them or copy them from papers. Nothing is ever evaluated as
code: a parser turns the text into postfix form, and the caller says what the operations mean.

Powers are ``^``, ``**`` or superscripts. Products are ``*``, ``·``, ``×``, ``\cdot`` or
juxtaposition. Subscripts ``X₁`` and ``X_{24}`` read as ``X1`` and ``X_24``.

EXAMPLES::

    sage: from sage_sidh.program.expression import parse
    sage: parse("2²¹⁶ · 3**b − 1").terms
    (2, 216, '^', 3, 'b', '^', '*', 1, '-')
"""

import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sage_sidh.errors import InputError, quote

MAX_LENGTH = 20_000
MAX_NESTING = 50
MAX_DIGITS = 4000

NAME = r"[^\W\d]\w*'*"

#: ``~`` is the unary minus.
OPERATORS: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "~": operator.neg,
}

_TOKEN = re.compile(rf"0[xX][0-9a-fA-F]+|[0-9]+(?:_[0-9]+)*|{NAME}|\S")
_SYMBOLS = str.maketrans("−–‐·⋅∙×∗÷′{}", "---*****/'()")


def normalise(text: str) -> str:
    """Return ``text`` with typeset and LaTeX notation replaced by ASCII."""
    text = re.sub("[⁻⁰¹²³⁴-⁹ⁱᵃᵇᶜᵈᵉᶠʲᵏᵐⁿ]+", lambda match: f"^({match[0]})", text)
    text = re.sub(r"\\(cdot|times)(?![A-Za-z])", "*", text.replace("**", "^"))
    text = re.sub(r"_\{(\w+)\}", r"_\1", unicodedata.normalize("NFKC", text))
    return re.sub(r"('+)(_?\w+)", r"\2\1", text.translate(_SYMBOLS))


class Expression(NamedTuple):
    """Integers, names and ``OPERATORS`` in postfix order, with the text that they came from."""

    text: str
    terms: tuple[int | str, ...]

    @property
    def names(self) -> list[str]:
        """The names used, each once, in order of appearance."""
        named = (term for term in self.terms if isinstance(term, str) and term not in OPERATORS)
        return list(dict.fromkeys(named))

    def fold(
        self,
        leaf: Callable[[Any], Any],
        operators: Mapping[str, Callable[..., Any]] = OPERATORS,
    ) -> Any:
        """Return the value, where ``leaf`` gives that of each integer and name."""
        stack: list[Any] = []
        for term in self.terms:
            if term == "~":
                stack[-1] = operators["~"](stack[-1])
            elif isinstance(term, str) and term in OPERATORS:
                stack[-2:] = [operators[term](*stack[-2:])]
            else:
                stack.append(leaf(term))
        return stack[0]


class _Parser:
    def __init__(self, text: str) -> None:
        self.shown = quote(text.strip())
        self.tokens = ["", *reversed(_TOKEN.findall(normalise(text)))]
        self.terms: list[int | str] = []
        self.depth = 0
        self.last = ""

    def take(self) -> str:
        if not self.tokens[-1]:
            raise InputError(f"{self.shown} ends too early")
        self.last = self.tokens.pop()
        return self.last

    def unexpected(self, token: str) -> InputError:
        return InputError(f"{self.shown} has an unexpected {quote(token)}")

    def sum(self) -> None:
        self.product()
        while self.tokens[-1] in ("+", "-"):
            sign = self.take()
            self.product()
            self.terms.append(sign)

    def product(self) -> None:
        self.power()
        sign = "*"
        while True:
            token = self.tokens[-1]
            if token in ("*", "/"):
                sign = self.take()
            elif token != "(" and not re.match(r"\w", token):
                return
            elif token[0].isdigit() and self.last != ")":
                raise InputError(f"{self.shown} lacks an operator before {quote(token)}")
            elif sign == "/":
                raise InputError(f"{self.shown} needs brackets to show where the divisor ends")
            self.power()
            self.terms.append(sign)

    def power(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(f"{self.shown} is nested deeper than the limit of {MAX_NESTING}")
        token = self.take()
        if token in ("+", "-"):
            self.power()
            self.terms += ["~"] * (token == "-")
        else:
            self.atom(token)
            if self.tokens[-1] == "^":
                self.take()
                self.power()
                self.terms.append("^")
        self.depth -= 1

    def atom(self, token: str) -> None:
        if token == "(":
            self.sum()
            if self.take() != ")":
                raise self.unexpected(self.last)
        elif token[0] in "0123456789":
            if len(token) > MAX_DIGITS:
                raise InputError(f"{self.shown} has a number of more than {MAX_DIGITS} digits")
            self.terms.append(int(token, 16 if token[1:2] in ("x", "X") else 10))
        elif re.fullmatch(NAME, token):
            self.terms.append(token)
        else:
            raise self.unexpected(token)


def parse(text: str) -> Expression:
    """Return the expression in ``text``."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is longer than the limit of {MAX_LENGTH} characters")
    if not text.strip():
        raise InputError("an expression is empty")
    parser = _Parser(text)
    parser.sum()
    if parser.tokens[-1]:
        raise parser.unexpected(parser.tokens[-1])
    return Expression(text.strip(), tuple(parser.terms))
