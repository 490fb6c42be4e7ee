"""Each compiled formula against the program that was traced from it."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from sage_sidh.arithmetic.field import Field
from sage_sidh.arithmetic.sage_objects import SageField
from sage_sidh.formulas import affine, cyclotomic, field, montgomery, multiples, odd, precomputed
from sage_sidh.program.model import Algebra, Program, evaluate
from sage_sidh.program.trace import trace
from sage_sidh.verify.catalogue.claims import Claim, Instance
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


def _interpreted(program: Program, sage: SageField, inputs: list[Any]) -> Any:
    """Run a program in Sage's field, on and to the values that compiled formulas use."""
    algebra = Algebra(sage.field, sage.i, lambda z: z**sage.p)
    elements = [sage.element(z if isinstance(z, tuple) else (z, 0)) for z in inputs]
    outputs = zip(program.outputs, map(sage.pair, evaluate(program, elements, algebra)))
    values = [z if program.steps[k].kind == "Fp2" or z[1] else z[0] for (_, k), z in outputs]
    return tuple(values) if values[1:] else values[0]


def agreement(claims: Sequence[Claim]) -> Iterator[Instance]:
    """Try each formula that ``claims`` prove, at each size that they prove it for."""
    general: list[tuple[Callable[..., Any], dict[str, Any]]] = []
    for _, function, binding in formula_bindings(claims):
        if (function, binding.options) not in general + _SPECIALISED:
            general.append((function, dict(binding.options)))
    dice = random.Random(0)
    # The last prime is past the size at which the compiler changes its products.
    for p in (11, 2**127 - 1, 2**607 - 1):
        ours, sage = Field(p), SageField(p)
        anything, extreme = partial(dice.randrange, p), partial(dice.choice, (0, 1, p - 1))
        for function, options in general + _SPECIALISED:
            program, compiled = trace(function, **options), ours.compile(function, **options)
            kinds = [step.kind for step in program.steps if step.op == "input"]
            for draw in (anything, anything, extreme):
                inputs = [draw() if kind == "Fp" else (draw(), draw()) for kind in kinds]
                wanted = _or_error(_interpreted, program, sage, inputs)
                described = {"formula": function.__name__, "p": p, "inputs": inputs}
                yield Instance(_or_error(compiled, *inputs), wanted, described)
