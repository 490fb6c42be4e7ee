r"""
The scalars of a compressed key: normalising four to three, and folding them into the kernel
([CJLNRU2017]_, §6).

EXAMPLES::

    sage: from sage_sidh.protocol.compression.scalars import expand, normalise
    sage: flag, three = normalise((6r, 5r, 1r, 2r), 3r, 27r)
    sage: flag, expand(flag, three, 3r)
    (1, (12, 1, 11, 22))
"""

from collections.abc import Callable, Sequence
from typing import Any

from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.formulas.scalars import determinant, divide_by_unit, fold_secret
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.program.compiler import compile_formula
from sage_sidh.protocol.validation import require


def run_modulo(order: int, formula: Callable[..., Any], *scalars: int) -> list[int]:
    """Return the values of a formula of :mod:`~sage_sidh.formulas.scalars` modulo ``order``."""
    # On single integers the compiled code only adds, multiplies and inverts: any modulus will do.
    return [int(value) for value in compile_formula(formula)(order)(*scalars)]


def normalise(scalars: Sequence[int], ell: int, order: int) -> tuple[int, list[int]]:
    """Return which of `a_0, b_0` is the first unit, and the other three scalars divided by it."""
    flag = int(scalars[0] % ell == 0)
    require(scalars[flag] % ell, "the first point does not have full order")
    others = (*scalars[:flag], *scalars[flag + 1 :])
    return flag, run_modulo(order, divide_by_unit, scalars[flag], *others)


def expand(flag: int, three: Sequence[int], ell: int) -> tuple[int, ...]:
    """Return `a_0, b_0, a_1, b_1` up to a common unit."""
    require(not flag or three[0] % ell == 0, "the flag is set although the first scalar is a unit")
    return (*three[:flag], 1, *three[flag:])


def require_basis(scalars: Sequence[int], ell: int) -> None:
    """Refuse scalars that describe two dependent points."""
    require(determinant(*scalars) % ell, "the scalars describe dependent points")


def fold(scalars: Sequence[int], secret: int, ell: int, order: int) -> tuple[bool, int, int]:
    r"""
    Write `[t]([a_0 + ka_1]R_0 + [b_0 + kb_1]R_1)` as `R_0 + [m]R_1`, or with the two points swapped
    ([CJLNRU2017]_, §6.2). Return whether they are, `m`, and the unit `t`.
    """
    require(0 <= secret < order, "the secret is out of range")
    require(secret % ell == 0, f"the secret is not a multiple of {ell}")
    a0, b0, a1, b1 = scalars
    swapped = a0 % ell == 0
    if swapped:
        a0, b0, a1, b1 = b0, a0, b1, a1
    m, t = run_modulo(order, fold_secret, a0, b0, a1, b1, secret)
    return swapped, m, t


def folded_kernel(
    torsion: Torsion, line: KummerLine, basis: Sequence[XPoint], scalars: Sequence[int], secret: int
) -> tuple[XPoint, int]:
    """Return the kernel generator of :func:`fold` by one three-point ladder, and its unit."""
    swapped, m, t = fold(scalars, secret, torsion.ell, torsion.order)
    return line.ladder3(basis[swapped], basis[not swapped], basis[2], m), t
