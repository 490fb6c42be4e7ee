r"""
The Elligator 2 tables `v = 1/(1 + ur^2)` ([CJLNRU2017]_, §3.1; [PDJ2020]_, §3 and §4).

On the curve `y^2 = x^3 + ax^2 + x`, put `x = -av`. If `u` is not a square, exactly one of `x` and
`-x - a` is the abscissa of a point: that gives the candidates for a basis of odd order. If `u` is a
square, both are or neither is, and the two points make an *entangled* basis of the 2-power torsion.

Entangled bases use `u = 2i`, and sort `r` by whether `v` is a square. Bases of odd order use the
first non-square `u = k + i`. A longer table extends a shorter one.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.torsion.elligator import non_square, v
    sage: parameters = Parameters("p182"); field = parameters.arithmetic
    sage: F = parameters.field(); E = parameters.curve(6)
    sage: xs = [-6 * F(list(v(field, non_square(field), r))) for r in range(1, 21)]
    sage: all(E.is_x_coord(x) != E.is_x_coord(-x - 6) for x in xs)
    True
"""

from itertools import islice
from math import log2

from sage_sidh.arithmetic.field import Element, Field
from sage_sidh.formulas.elligator import elligator_v
from sage_sidh.params.torsion.bases import search

#: The default lengths, which are those of SIKE.
ENTANGLED_LENGTH = 17
ODD_LENGTH = 20
MAX_LENGTH = 10_000
#: Half of all `r` suit either table, so this is ample for the longest one.
_MOST_TRIES = 64 * MAX_LENGTH


def entangled_u(field: Field) -> Element:
    """Return `u = (1 + i)^2`."""
    return field.element(0, 2)


def non_square(field: Field) -> Element:
    r"""Return the non-square `k + i` with the least `k \ge 1`."""

    def attempt(k: int) -> Element | None:
        z = field.element(k, 1)
        return None if field.is_square(z) else z

    return search(field, "a non-square", attempt)


def entangled_r(field: Field, square: bool, length: int) -> list[int]:
    """Return the first `r` for which `1 + 2ir^2` is a square, or is not; fewer in a tiny field."""
    # Beyond p/2 the values of r^2 repeat.
    distinct = range(1, min(field.p // 2, _MOST_TRIES) + 1)
    chosen = (r for r in distinct if field.is_square(field.element(1, 2 * r * r)) == square)
    return list(islice(chosen, length))


def longest_odd_table(field: Field) -> int:
    """Return the most entries that the table for odd orders may have."""
    return min(MAX_LENGTH, int(field.p) // 2)


def longest_entangled_table(field: Field) -> int:
    """Return the most entries that each entangled table may have. A tiny field has few `r`."""
    if field.p >= 8 * MAX_LENGTH:
        return MAX_LENGTH
    squares = entangled_r(field, square=True, length=MAX_LENGTH)
    others = entangled_r(field, square=False, length=MAX_LENGTH)
    return max(1, min(len(squares), len(others)))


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
