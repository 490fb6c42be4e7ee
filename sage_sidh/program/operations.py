r"""
The field operations that programs are made of. Each is described here, once.

A program, a listing, a certificate and a repair all look an operation up in ``OPERATIONS``. Only
its cost and its code on integers are elsewhere, because they depend on the fields of its operands.

EXAMPLES::

    sage: from sage_sidh.examples import i
    sage: from sage_sidh.formulas import field
    sage: from sage_sidh.program.operations import OPERATIONS
    sage: OPERATIONS["im"].run(field, 2 + 5*i), OPERATIONS["im"].notation.format("z")
    (5, 'im(z)')
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, Literal, NamedTuple, Protocol

#: The field of a value. ``Z`` marks what is computed from integer constants alone.
Kind = Literal["Z", "Fp", "Fp2"]


class Binds(IntEnum):
    """How tightly an operator holds its operands, when it is written out."""

    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class ComplexArithmetic(Protocol):
    r"""What `\mathbb{F}_p(i)` has beyond Python's operators, as ``formulas.field`` provides it."""

    @property
    def conjugate(self) -> Callable[[Any], Any]: ...
    @property
    def times_i(self) -> Callable[[Any], Any]: ...
    @property
    def parts(self) -> Callable[[Any], tuple[Any, Any]]: ...
    @property
    def join(self) -> Callable[[Any, Any], Any]: ...


class Operation(NamedTuple):
    """One operation."""

    #: Its value, from a ``ComplexArithmetic`` and its operands.
    run: Callable[..., Any]
    #: How Sage and GP both write it.
    notation: str
    #: How tightly it binds there, and how tightly each operand must to need no brackets.
    binds: Binds = Binds.ATOM
    operands_bind: tuple[Binds, ...] = (Binds.SUM, Binds.SUM)
    #: The operator by which users' code asks for it.
    sign: str = ""
    #: The field of its value, unless that is the largest field of its operands.
    kind: Kind | None = None
    uses_i: bool = False
    conjugates: bool = False
    #: The operations that a slip of one token could put in its place, and whether exchanging its
    #: operands would be a slip.
    rivals: tuple[str, ...] = ()
    is_ordered: bool = False


_SUM = Binds.SUM, (Binds.SUM, Binds.PRODUCT)
_PRODUCT = Binds.PRODUCT, (Binds.PRODUCT, Binds.POWER)

OPERATIONS = {
    "add": Operation(lambda _, a, b: a + b, "{} + {}", *_SUM, sign="+", rivals=("sub", "mul")),
    "sub": Operation(
        lambda _, a, b: a - b, "{} - {}", *_SUM, sign="-", rivals=("add", "mul"), is_ordered=True
    ),
    "mul": Operation(
        lambda _, a, b: a * b, "{} * {}", *_PRODUCT, sign="*", rivals=("add", "sub", "div")
    ),
    "div": Operation(
        lambda _, a, b: a / b, "{} / {}", *_PRODUCT, sign="/", rivals=("mul",), is_ordered=True
    ),
    "neg": Operation(lambda _, a: -a, "-{}", Binds.SUM, (Binds.PRODUCT,), rivals=("copy",)),
    "sqr": Operation(lambda _, a: a**2, "{}^2", Binds.POWER, (Binds.ATOM,), rivals=("copy",)),
    "conj": Operation(
        lambda field, z: field.conjugate(z),
        "conjugate({})",
        uses_i=True,
        conjugates=True,
        rivals=("copy",),
    ),
    "re": Operation(
        lambda field, z: field.parts(z)[0],
        "re({})",
        kind="Fp",
        uses_i=True,
        conjugates=True,
        rivals=("im",),
    ),
    "im": Operation(
        lambda field, z: field.parts(z)[1],
        "im({})",
        kind="Fp",
        uses_i=True,
        conjugates=True,
        rivals=("re",),
    ),
    "times_i": Operation(
        lambda field, z: field.times_i(z), "times_i({})", kind="Fp2", uses_i=True, rivals=("copy",)
    ),
    "join": Operation(
        lambda field, re, im: field.join(re, im),
        "join({}, {})",
        kind="Fp2",
        uses_i=True,
        is_ordered=True,
    ),
    # The last three occur only in listings. Running one leaves no such step in the program.
    "copy": Operation(lambda _, a: a, "{}", rivals=("neg",)),
    "move": Operation(lambda _, a: a, "{}"),
    "pow": Operation(lambda _, a, exponent: a**exponent, "{}^{}", Binds.POWER, (Binds.ATOM,) * 2),
}

#: The operation that each of + - * / stands for.
ARITHMETIC = {operation.sign: name for name, operation in OPERATIONS.items() if operation.sign}
#: The operations that involve `i`, and those among them that also involve conjugation.
COMPLEX = frozenset(name for name, operation in OPERATIONS.items() if operation.uses_i)
CONJUGATING = frozenset(name for name, operation in OPERATIONS.items() if operation.conjugates)
