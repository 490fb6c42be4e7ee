r"""
The values of the expressions in a bindings file.

They are the package's usual expressions, with a few functions of integers. An *integer* expression
is computed exactly, and may be a list. An *element* is computed in `\mathbb{F}_p(i)`.

EXAMPLES::

    sage: from sage_sidh.verify.check.base_field import BaseField
    sage: from sage_sidh.verify.check.bindings.expressions import element, integers
    sage: integers("inverse(-p, 2^8)", {"p": 419r}) == [inverse_mod(-419, 2^8)]
    True
    sage: integers("odd_factors(p + 1)", {"p": 419r})
    [3, 5, 7]
    sage: element("i^((p + 1)/4) / 2", {"p": 419r}, BaseField(419))
    210*i
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from inspect import signature
from math import isqrt
from typing import Any

import gmpy2
from sage.all import ZZ

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import (
    MAX_LENGTH,
    MAX_NESTING,
    OPERATORS,
    Expression,
    parse_tokens,
)
from sage_sidh._support.tokens import Kind, Token, tokenize
from sage_sidh.params.primes.reading import integer_value
from sage_sidh.verify.check.base_field import BaseField

#: The search for a prime takes a few seconds at this size.
_NEXT_PRIME_BITS = 4096
_TRIAL_DIVISION_BOUND = 2**20


def _next_prime(n: int) -> int:
    if n.bit_length() > _NEXT_PRIME_BITS:
        raise ValueError(f"its argument is larger than the limit of {_NEXT_PRIME_BITS} bits")
    return int(gmpy2.next_prime(max(n, 1)))


def _odd_factors(n: int) -> list[int]:
    factors = [int(q) for q, _ in ZZ(n).factor(limit=_TRIAL_DIVISION_BOUND) if q != 2]
    if not factors or not gmpy2.is_prime(factors[-1]):
        raise ValueError("there must be an odd prime factor, and at most one above 2^20")
    return factors


_FUNCTIONS: dict[str, Callable[..., int | list[int]]] = {
    "bits": lambda n: n.bit_length(),
    "isqrt": lambda n: isqrt(n),
    "inverse": lambda n, modulus: int(gmpy2.invert(n, modulus)),
    "quotient": lambda n, divisor: n // divisor,
    "remainder": lambda n, divisor: n % divisor,
    "next_prime": _next_prime,
    "odd_factors": _odd_factors,
}


def _arguments(tokens: Sequence[Token], start: int, text: str) -> tuple[list[list[Token]], int]:
    """Return the arguments in the bracket that opens at ``start``, and where it has closed."""
    arguments: list[list[Token]] = [[]]
    depth = 1
    for position, token in enumerate(tokens[start + 1 :], start + 1):
        depth += (token.text == "(") - (token.text == ")")
        if depth > MAX_NESTING:
            raise InputError(f"{quote(text)} is nested deeper than the limit of {MAX_NESTING}")
        if depth == 0:
            return arguments, position + 1
        if depth == 1 and token.text == ",":
            arguments.append([])
        else:
            arguments[-1].append(token)
    raise InputError(f"{quote(text)} ends too early")


def _call(name: str, arguments: list[int], text: str) -> int | list[int]:
    parameters = signature(_FUNCTIONS[name]).parameters
    if len(arguments) != len(parameters):
        raise InputError(f"{quote(text)} must call it as {name}({', '.join(parameters)})")
    try:
        return _FUNCTIONS[name](*arguments)
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{name} has no value in {quote(text)}: {error}") from None


def _without_calls(
    tokens: Sequence[Token], text: str, names: Mapping[str, Any]
) -> tuple[Expression, dict[str, Any]]:
    """Return an expression in which each call is a new name, and the values of all its names."""
    plain: list[Token] = []
    values, position = dict(names), 0
    while position < len(tokens):
        token, position = tokens[position], position + 1
        if token.text in _FUNCTIONS and position < len(tokens) and tokens[position].text == "(":
            arguments, position = _arguments(tokens, position, text)
            numbers = [_exact(*_without_calls(part, text, names)) for part in arguments]
            values[f"#{position}"] = _call(token.text, numbers, text)
            token = token._replace(text=f"#{position}")
        elif token.kind is Kind.NAME and token.text not in names:
            raise InputError(f"{quote(text)}: {unknown('name', token.text, [*names, *_FUNCTIONS])}")
        plain.append(token)
    return parse_tokens(plain, text), values


# A search evaluates one text for many values of k.
@lru_cache(maxsize=8)
def _tokens(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is longer than the limit of {MAX_LENGTH} characters")
    return list(tokenize(text))


def _exact(expression: Expression, values: Mapping[str, Any]) -> int:
    if not all(isinstance(values[name], int) for name in expression.names):
        raise InputError(f"{quote(expression.text)} has a list or i where an integer is needed")
    terms = (values.get(term, term) if isinstance(term, str) else term for term in expression.terms)
    return integer_value(Expression(expression.text, tuple(terms)))


def integer(text: str, names: Mapping[str, int]) -> int:
    """Return the value of an expression for one integer."""
    return _exact(*_without_calls(_tokens(text), text, names))


def integers(text: str, names: Mapping[str, int]) -> list[int]:
    """Return the value of an expression for an integer, or for a list of them."""
    expression, values = _without_calls(_tokens(text), text, names)
    first, *others = expression.terms
    if not others and isinstance(first, str) and isinstance(values[first], list):
        return values[first]
    return [_exact(expression, values)]


def element(text: str, names: Mapping[str, int], field: BaseField) -> Any:
    """Return the value of an expression in the field, or raise ``ZeroDivisionError``."""
    imaginary_unit = {"i": field.i} if field.p % 4 == 3 else {}
    expression, values = _without_calls(_tokens(text), text, {**names, **imaginary_unit})

    # Each part is kept as its terms, and as its value in the field. An exponent is read exactly
    # from its terms, since reducing it modulo p would change the power.
    def leaf(term: int | str) -> tuple[tuple[int | str, ...], Any]:
        value = values[term] if isinstance(term, str) else term
        if isinstance(value, list):
            raise InputError(f"{quote(text)} has a list where an element is needed")
        return (term,), field.sage(value)

    def operation(sign: str) -> Callable[..., Any]:
        def apply(*parts: tuple[tuple[int | str, ...], Any]) -> Any:
            operands = [value for _, value in parts]
            if sign == "^":
                operands[1] = _exact(Expression(text, parts[1][0]), values)
            return (*(t for terms, _ in parts for t in terms), sign), OPERATORS[sign](*operands)

        return apply

    return expression.fold(leaf, {sign: operation(sign) for sign in OPERATORS})[1]
