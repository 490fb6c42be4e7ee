r"""Exhaustive checks in small fields and modulo `\ell^e`, where branches and non-units occur."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from sage_sidh.arithmetic.field import ONE, Field
from sage_sidh.arithmetic.sage_objects import SageField
from sage_sidh.formulas.field import conjugate, times_i
from sage_sidh.formulas.precomputed import double_and_add
from sage_sidh.protocol.compression.logarithms import NestedLogs
from sage_sidh.protocol.compression.scalars import expand, fold, normalise
from sage_sidh.verify.catalogue.claims import Instance
from sage_sidh.verify.catalogue.experiments.toys import parameters


def square_roots() -> Iterator[Instance]:
    for p in (7, 11, 23, 43):
        field, elements = Field(p), list(product(range(p), range(p)))
        square = {(a, b): ((a * a - b * b) % p, 2 * a * b % p) for a, b in elements}
        squares = set(square.values())
        for z in elements:
            got = square[field.root(z)] if field.is_square(z) else None
            yield Instance(got, z if z in squares else None, {"p": p, "z": z})


def primitives() -> Iterator[Instance]:
    for p in (7, 11):
        sage = SageField(p)
        for a, b in product(range(p), repeat=2):
            z, inputs = sage.element((a, b)), {"p": p, "z": (a, b)}
            yield Instance(sage.pair(times_i(z)), (-b % p, a), inputs)
            yield Instance(conjugate(z), z**p, inputs)


def schedules() -> Iterator[Instance]:
    for n in range(1, 1024):
        steps, multiple = double_and_add(n), 1
        for doubles in steps:
            multiple = 2 * multiple if doubles else multiple + 1
        fewest = n.bit_length() + n.bit_count() - 2
        yield Instance((multiple, len(steps)), (n, fewest), {"n": n})


def digits(*choices: Sequence[int]) -> Iterator[Instance]:
    for (p, ell), windows in product(((191, 2), (647, 3)), choices):
        torsion = parameters(p).torsion(ell)
        log, h = NestedLogs(torsion.field, torsion.pairing, ell, torsion.exponent, windows), ONE
        for alpha in range(torsion.order):
            yield Instance(log(h), alpha, {"p": p, "windows": windows})
            h = torsion.field.mul(h, torsion.pairing)


def folded_scalars() -> Iterator[Instance]:
    for ell, n in ((2, 4), (3, 9)):
        for a0, b0, a1, b1 in product(range(n), repeat=4):
            # One scalar is 1 or -1, which leaves out only multiples by the other units.
            if (a0 * b1 - a1 * b0) % ell and {a0, b0} & {1, n - 1}:
                scalars = expand(*normalise((a0, b0, a1, b1), ell, n), ell)
                for k in range(0, n, ell):
                    swapped, m, _ = fold(scalars, k, ell, n)
                    u, v = (m, 1) if swapped else (1, m)
                    determinant = (u * (b0 + k * b1) - v * (a0 + k * a1)) % n
                    yield Instance(determinant, 0, {"n": n, "scalars": (a0, b0, a1, b1), "k": k})


def expected_trials() -> Iterator[Instance]:
    classes = list(product(range(3), repeat=2))
    first = [(a, b) for a, b in classes if a or b]
    yield Instance(Fraction(len(classes), len(first)), Fraction(9, 8), {})
    for a, b in first:
        second = [(c, d) for c, d in classes if (a * d - b * c) % 3]
        yield Instance(Fraction(len(classes), len(second)), Fraction(3, 2), {"first": (a, b)})


def _passing(change: Any) -> str:
    return (
        f"alpha, beta, gamma, delta = {change}\n"
        "len([t for t in Zmod(8) if alpha + t*beta == 0 and gamma + t*delta == 0]) <= 1\n"
    )


def forgeries(unconditional: bool) -> Iterator[Instance]:
    for change in product(range(unconditional, 8), repeat=4):
        alpha, beta, gamma, delta = change
        passing = sum((alpha + t * beta) % 8 == (gamma + t * delta) % 8 == 0 for t in range(8))
        bound = 1 if unconditional or beta % 2 or delta % 2 else 4
        if any(change):
            inputs = {"alteration": change, "values of t that pass": passing}
            yield Instance(passing <= bound, True, inputs, partial(_passing, change))
