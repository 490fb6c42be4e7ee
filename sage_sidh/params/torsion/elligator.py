r"""
The Elligator 2 tables `v = 1/(1 + ur^2)` ([CJLNRU2017]_, §3.1; [PDJ2020]_, §3 and §4).

Entangled bases use the square `u = 2i`, and sort `r` by whether `v` is a square. Bases of odd
order use the first non-square `u = k + i`. A longer table extends a shorter one.

EXAMPLES::

    sage: from sage_sidh.params.torsion.elligator import entangled_r, non_square
    sage: from sage_sidh.arithmetic.field import Field
    sage: F = Field(2^216 * 3^137 - 1)
    sage: entangled_r(F, True, 5), non_square(F) == (2, 1)
    ([2, 5, 6, 8, 9], True)
"""

from itertools import islice
from math import log2

from sage_sidh.arithmetic.field import Element, Field
from sage_sidh.formulas.elligator import elligator_v
from sage_sidh.params.torsion.bases import candidates

ENTANGLED_LENGTH = 17
ODD_LENGTH = 20
MAX_LENGTH = 10_000


def entangled_u(field: Field) -> Element:
    """Return `u = (1 + i)^2`."""
    return field.element(0, 2)


def non_square(field: Field) -> Element:
    r"""Return the non-square `k + i` with the least `k \ge 1`."""
    elements = (field.element(k, 1) for k in candidates(field, "a non-square"))
    return next(z for z in elements if not field.is_square(z))


def entangled_r(field: Field, square: bool, length: int) -> list[int]:
    """Return the first `r` for which `1 + 2ir^2` is a square, or is not; fewer in a tiny field."""
    # Beyond p/2 the values of r^2 repeat.
    distinct = range(1, min(field.p // 2, 64 * MAX_LENGTH) + 1)
    chosen = (r for r in distinct if field.is_square(field.element(1, 2 * r * r)) == square)
    return list(islice(chosen, length))


def v(field: Field, u: Element, r: int) -> Element:
    """Return `1/(1 + ur^2)`."""
    return field.compile(elligator_v)(u, field.element(r))


def shortfall_bits(ell: int, length: int) -> float:
    r"""
    Return `-\log_2` of the chance that a table of this length yields no basis, if points behave
    randomly. An entangled candidate works half the time. For odd `\ell`, `n` points fail to span
    `E/\ell E` with probability `(\ell + 1)\ell^{-n} - \ell^{1 - 2n}`.
    """
    if ell == 2:
        return length
    return length * log2(ell) - log2(ell + 1 - float(ell) ** (1 - length))
