r"""
The scalars of a compressed key: normalising four to three, and folding them into the kernel
([CJLNRU2017]_, §6).

A key stands for two points `P = [a_0]R_0 + [b_0]R_1` and `Q = [a_1]R_0 + [b_1]R_1`. The receiver
needs only the group that `P + [k]Q` generates, and that does not change if both points are
multiplied by one unit. So the sender divides by `a_0`, or by `b_0` if `a_0` is no unit, and sends
the three other scalars with a flag for which it was. For the same reason the receiver can bring
`P + [k]Q` to the form `R_0 + [m]R_1`, which costs one ladder.

EXAMPLES::

    sage: from sage_sidh.examples import P, Q
    sage: from sage_sidh.protocol.compression.scalars import expand, fold, normalise
    sage: R0, R1, k = 16 * P, 16 * Q, 12
    sage: flag, three = normalise((6r, 5r, 1r, 2r), 3r, 27r); flag, three
    (1, [12, 11, 22])
    sage: swapped, m, _ = fold(expand(flag, three, 3r), int(k), 3r, 27r); swapped
    True
    sage: (6 * R0 + 5 * R1) + k * (R0 + 2 * R1) in [t * (R1 + m * R0) for t in range(27) if t % 3]
    True
"""

from collections.abc import Sequence
from typing import NamedTuple

from sage_sidh.arithmetic.field import Formula
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.formulas.scalars import determinant, divide_by_unit, fold_secret
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.program.compiler import compile_formula
from sage_sidh.protocol.validation import require


def run_modulo(order: int, formula: Formula, *scalars: int) -> list[int]:
    """Return the values of a formula of :mod:`~sage_sidh.formulas.scalars` modulo ``order``."""
    # On single integers the compiled code only adds, multiplies and inverts: any modulus will do.
    return [int(value) for value in compile_formula(formula)(order)(*scalars)]


def normalise(scalars: Sequence[int], ell: int, order: int) -> tuple[int, list[int]]:
    """Return which of `a_0, b_0` is the first unit, and the other three scalars divided by it."""
    a0, b0, a1, b1 = scalars
    if a0 % ell:
        return 0, run_modulo(order, divide_by_unit, a0, b0, a1, b1)
    require(b0 % ell, "the first point does not have full order")
    return 1, run_modulo(order, divide_by_unit, b0, a0, a1, b1)


def expand(flag: int, three: Sequence[int], ell: int) -> tuple[int, ...]:
    """Return `a_0, b_0, a_1, b_1` up to a common unit."""
    first, a1, b1 = three
    if not flag:
        return 1, first, a1, b1
    require(first % ell == 0, "the flag is set although the first scalar is a unit")
    return first, 1, a1, b1


def require_basis(scalars: Sequence[int], ell: int) -> None:
    """Refuse scalars that describe two dependent points."""
    require(determinant(*scalars) % ell, "the scalars describe dependent points")


class Folded(NamedTuple):
    """A kernel generator, times the ``unit``, is `R_0 + [m]R_1`, or `R_1 + [m]R_0` if swapped."""

    swapped: bool
    m: int
    unit: int


def fold(scalars: Sequence[int], secret: int, ell: int, order: int) -> Folded:
    r"""
    Scale `[a_0 + ka_1]R_0 + [b_0 + kb_1]R_1` so that one coefficient is 1 ([CJLNRU2017]_, §6.2).
    The secret `k` is a multiple of `\ell`, so `a_0 + ka_1` is a unit exactly when `a_0` is.
    """
    require(0 <= secret < order, "the secret is out of range")
    require(secret % ell == 0, f"the secret is not a multiple of {ell}")
    a0, b0, a1, b1 = scalars
    swapped = a0 % ell == 0
    if swapped:
        a0, b0, a1, b1 = b0, a0, b1, a1
    m, unit = run_modulo(order, fold_secret, a0, b0, a1, b1, secret)
    return Folded(swapped, m, unit)


def folded_kernel(
    torsion: Torsion, line: KummerLine, basis: Sequence[XPoint], scalars: Sequence[int], secret: int
) -> tuple[XPoint, int]:
    """Return the kernel generator of :func:`fold` by one three-point ladder, and its unit."""
    folded = fold(scalars, secret, torsion.ell, torsion.order)
    R0, R1, difference = basis
    if folded.swapped:
        R0, R1 = R1, R0
    return line.ladder3(R0, R1, difference, folded.m), folded.unit
