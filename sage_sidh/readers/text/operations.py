"""The instructions that compute an expression."""

from collections.abc import Callable
from functools import partial

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import Expression
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.operations import ARITHMETIC


def emit_expression(
    listing: Listing,
    expression: Expression,
    origin: str,
    operand: Callable[[str], Register | int] = Register,
) -> Register | int:
    """Append the operations of an expression, and return its value. ``operand`` reads a name."""

    def operate(op: str, *sources: Register | int) -> Register:
        return listing.compute(op, sources, origin)

    def power(base: Register | int, exponent: Register | int) -> Register:
        if not isinstance(exponent, int):
            raise InputError(f"an exponent in {quote(expression.text)} is not an integer")
        return operate("pow", base, exponent)

    operators = {sign: partial(operate, op) for sign, op in ARITHMETIC.items()}
    return expression.fold(
        lambda term: operand(term) if isinstance(term, str) else term,
        {**operators, "^": power, "~": lambda a: -a if isinstance(a, int) else operate("neg", a)},
    )
