r"""
Arithmetic expressions as people type them or copy them from papers. Nothing is ever evaluated as
code: a parser turns the text into postfix form, and the caller says what the operations mean.

Powers are ``^``, ``**`` or superscripts. Products are ``*``, ``·``, ``×``, ``\cdot`` or
juxtaposition. Quotients are ``/`` or ``\frac``. What two readers could take differently is refused:
``a/2b``, ``2^2^3``, ``1e3``, ``010``, ``f(x)``, and ``(a+b)2``, which a PDF makes of a square.

EXAMPLES::

    sage: from sage_sidh._support.expression import parse
    sage: parse("2²¹⁶ · 3**b − 1").terms
    (2, 216, '^', 3, 'b', '^', '*', 1, '-')
    sage: parse("a/2b")
    Traceback (most recent call last):
    ...
    InputError: 'a/2b' needs brackets to show where the divisor ends
"""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.tokens import Kind, Token, tokenize

MAX_LENGTH = 20_000
MAX_NESTING = 50
#: The largest prime that we take has 4,817 digits.
MAX_DIGITS = 5000

#: ``~`` is the unary minus.
OPERATORS: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "~": operator.neg,
}

#: Such as (4a), (2-1) and (b).
_EQUATION_LABEL = re.compile(r"\((?:[0-9]++(?:-[0-9]++)*+[a-z]?|[A-Za-z]++)\)")
_POWERS = ("^", "**")
_END = Token(Kind.SIGN, "", 0, 0)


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
    """Recursive descent. Each method reads one construct, and appends its terms."""

    def __init__(self, tokens: Sequence[Token], text: str, latex: bool) -> None:
        self.tokens = tokens
        self.text = text
        self.latex = latex
        self.position = 0
        self.depth = 0
        self.terms: list[int | str] = []

    def peek(self, ahead: int = 0) -> Token:
        index = self.position + ahead
        return self.tokens[index] if 0 <= index < len(self.tokens) else _END

    def take(self) -> Token:
        if self.peek() is _END:
            raise self.error("ends too early")
        self.position += 1
        return self.peek(-1)

    def expect(self, sign: str) -> None:
        if (token := self.take()).text != sign:
            raise self.unexpected(token)

    def error(self, fault: str) -> InputError:
        return InputError(f"{quote(self.text)} {fault}")

    def unexpected(self, token: Token) -> InputError:
        if token.text == "\N{REPLACEMENT CHARACTER}":
            return self.error("has a byte that is not UTF-8; save the file as UTF-8")
        return self.error(f"has an unexpected {quote(token.text)}")

    def sum(self) -> None:
        self.product()
        while self.peek().text in ("+", "-"):
            sign = self.take().text
            self.product()
            self.terms.append(sign)

    def product(self) -> None:
        self.signed()
        sign = "*"
        while True:
            token = self.peek()
            if token.text in ("*", "/"):
                sign = self.take().text
            elif token.kind is Kind.SIGN and token.text not in ("(", r"\frac"):
                return
            else:
                self.check_juxtaposition()
                if sign == "/":
                    raise self.error("needs brackets to show where the divisor ends")
            self.signed()
            self.terms.append(sign)

    def check_juxtaposition(self) -> None:
        """Refuse a factor without a sign before it, if it could be anything but a factor."""
        before, token = self.peek(-1), self.peek()
        if token.text in ("mod", "div", "if", "and", "or"):
            raise self.unexpected(token)
        is_next_power = before.text in ("}", ")") and self.peek(1).text in _POWERS
        is_mixed_number = before.kind is Kind.NUMBER and token.text == r"\frac"
        if token.detached or is_mixed_number or (token.kind is Kind.NUMBER and not is_next_power):
            raise self.error(f"lacks an operator before {quote(token.text)}")
        if token.text != "(":
            return
        holds_one_token = self.peek(2).text == ")"
        if before.kind is Kind.NAME and (
            holds_one_token or re.search("[a-z]{3}|[.>]", before.text)
        ):
            raise self.error(f"may call {before.text}, which is not read; write * for a product")
        ends_with_label = self.peek(3).text == ")" and self.peek(4) is _END  # As (4a) does.
        is_number = (holds_one_token or ends_with_label) and self.peek(1).kind is Kind.NUMBER
        following = "".join(self.peek(k).text for k in range(8))
        if is_number or (token.start > before.end and _EQUATION_LABEL.match(following)):
            raise self.error("may end in the number of an equation; write * for a product")

    def signed(self) -> None:
        sign = self.take().text if self.peek().text in ("+", "-") else "+"
        self.power()
        if sign == "-":
            self.terms.append("~")

    def power(self) -> None:
        is_fraction = self.peek().text == r"\frac"
        self.atom()
        if self.peek().text in _POWERS:
            self.take()
            self.exponent()
            self.terms.append("^")
            if is_fraction or self.peek().text in _POWERS:
                raise self.error("needs brackets to show what is raised to the power")

    def exponent(self) -> None:
        if self.peek().text == "{":
            if [self.peek(k).text for k in (1, 3, 4)] == ["(", ")", "}"]:
                raise self.error("has an exponent in brackets, which may be an index")
            self.group("{", "}")
            return
        sign = self.take().text if self.peek().text in ("+", "-") else "+"
        token = self.peek()
        if token.kind is Kind.NUMBER and "_" in token.text:
            raise self.error("may have a subscript after an exponent; write X_1^2, not X^2_1")
        if token.kind is Kind.NUMBER and self.latex and len(token.text) > 1:
            raise self.error(f"needs braces: LaTeX raises only the first digit of {token.text}")
        self.atom()
        if sign == "-":
            self.terms.append("~")

    def group(self, opening: str, closing: str) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"is nested deeper than the limit of {MAX_NESTING}")
        self.expect(opening)
        self.sum()
        self.expect(closing)
        self.depth -= 1

    def atom(self) -> None:
        if self.peek().text == "(":
            self.group("(", ")")
        elif self.peek().text == "{":
            # LaTeX does not print braces: {a+b}^2 shows as a + b².
            if self.peek(2).text != "}":
                raise self.error("groups with braces, which LaTeX does not show; write ( )")
            self.group("{", "}")
        elif (token := self.take()).text == r"\frac":
            self.group("{", "}")
            self.group("{", "}")
            self.terms.append("/")
        elif token.kind is Kind.NUMBER:
            self.terms.append(self.integer(token.text))
        elif token.kind is Kind.NAME:
            self.terms.append(token.text)
        else:
            raise self.unexpected(token)

    def integer(self, digits: str) -> int:
        if len(digits) > MAX_DIGITS:
            raise self.error(f"has a number of more than {MAX_DIGITS} digits")
        if digits[:2] in ("0x", "0X"):
            return int(digits, 16)
        if re.search("[.eE]", digits):
            raise self.error(f"has {quote(digits)}, which may be a floating-point number")
        if digits[0] == "0" and (digits != "0" or self.peek().kind is Kind.NAME):
            raise self.error("has a number with a leading 0, which may be octal or binary")
        return int(Decimal(digits))  # By itself, int reads only 4,300 digits.


def parse_tokens(tokens: Sequence[Token], text: str, *, latex: bool = False) -> Expression:
    """Return the expression that ``tokens`` make up. Messages quote ``text``."""
    if not tokens:
        raise InputError("an expression is empty")
    parser = _Parser(tokens, text, latex)
    parser.sum()
    if parser.peek() is not _END:
        raise parser.unexpected(parser.peek())
    return Expression(text, tuple(parser.terms))


def parse(text: str) -> Expression:
    """Return the expression in ``text``."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is longer than the limit of {MAX_LENGTH} characters")
    return parse_tokens(list(tokenize(text)), text.strip())
