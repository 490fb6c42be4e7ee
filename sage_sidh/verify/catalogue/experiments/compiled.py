"""Each compiled formula against the program that was traced from it."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from sage.all import pari

from sage_sidh.arithmetic.field import Compiled, Field
from sage_sidh.arithmetic.sage_objects import SageField
from sage_sidh.formulas import affine, cyclotomic, field, montgomery, multiples, odd, precomputed
from sage_sidh.program.model import Algebra, Program, evaluate
from sage_sidh.program.trace import trace
from sage_sidh.verify.catalogue.cases import Instance, Quantity
from sage_sidh.verify.catalogue.claims import Claim
from sage_sidh.verify.catalogue.coverage import formula_bindings

#: The package also compiles some formulas at other sizes, with constants, or over the prime field.
_SPECIALISED: list[tuple[Callable[..., Any], dict[str, Any]]] = [
    *((function, {}) for function in (operator.add, operator.sub, operator.mul, operator.truediv)),
    *((affine.tangent, {"a2": a2, "a4": a4}) for a2, a4 in ((0, 1), (0, -11), (6, 1))),
    *((affine.chord, {"a2": a2, "real": real}) for a2, real in ((0, True), (0, False), (6, False))),
    *(
        (montgomery.curve_value, {"a": a, "real": real})
        for a, real in ((0, True), (6, True), (6, False))
    ),
    (affine.tangent, {"a2": 0, "a4": 1, "real": True}),
    (affine.tangent, {"a4": 1}),
    (affine.tripling_row, {"real": True}),
    *((precomputed.ell_step, {"ell": ell, "row": row}) for ell, row in ((5, 6), (7, 12))),
    *((odd.odd_point, {"kernel": kernel}) for kernel in (2, 6)),
    *((odd.kernel_points, {"d": d}) for d in (1, 2)),
    (multiples.xmul, {"n": 11}),
    (cyclotomic.batch_invert, {"values": 5}),
    (field.conjugate, {}),
]


def _or_error(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except ZeroDivisionError:
        return "a division by zero"


def _conjugate(z: Any) -> Any:
    """Return the trace less `z`. Sage's own trace would first prove that `p` is prime."""
    return z.parent()(pari(z).trace().lift()) - z


def _in_sage(sage: SageField, value: Any) -> Any:
    """Return what a compiled formula takes or gives as an element, if it is reduced."""
    parts = value if isinstance(value, tuple) else (value, 0)
    return sage.element(parts) if all(0 <= part < sage.p for part in parts) else list(parts)


def _run_compiled(compiled: Compiled, program: Program, sage: SageField, inputs: Any) -> list[Any]:
    """Return the outputs in Sage's field. One that is a pair by mistake, or is none, is kept."""
    result = compiled(*inputs)
    values = result if program.outputs[1:] else [result]
    kinds = (program.steps[index].kind for _, index in program.outputs)
    return [
        _in_sage(sage, value) if isinstance(value, tuple) == (kind == "Fp2") else [value]
        for value, kind in zip(values, kinds, strict=True)
    ]


def agreement(claims: Sequence[Claim]) -> Iterator[Instance]:
    """Try each formula that ``claims`` prove, at each size that they prove it for."""
    programs = [(f, options, trace(f, **options)) for f, options in _SPECIALISED]
    for _, function, binding in formula_bindings(claims):
        if not any(function is f and binding.options == options for f, options, _ in programs):
            programs.append((function, dict(binding.options), binding.program))
    dice = random.Random(0)
    # The last prime is past the size at which the compiler changes its products.
    for p, name in ((11, "11"), (2**127 - 1, "(2^127 - 1)"), (2**607 - 1, "(2^607 - 1)")):
        ours, sage = Field(p), SageField(p)
        algebra = Algebra(sage.field, sage.i, _conjugate)
        anything, extreme = partial(dice.randrange, p), partial(dice.choice, (0, 1, p - 1))
        for function, options, program in programs:
            compiled = ours.compile(function, **options)
            kinds = [step.kind for step in program.steps if step.op == "input"]
            for draw in (anything, anything, extreme):
                inputs = [draw() if kind == "Fp" else (draw(), draw()) for kind in kinds]
                elements = [_in_sage(sage, value) for value in inputs]
                outputs = Quantity(
                    got=_or_error(_run_compiled, compiled, program, sage, inputs),
                    expected=_or_error(evaluate, program, elements, algebra),
                )
                named = dict(zip(program.inputs, elements))
                yield Instance(f"GF({name}^2)", named, {function.__name__: outputs})
