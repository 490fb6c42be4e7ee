r"""
What the formulas of :mod:`~sage_sidh.formulas.scalars` do to a kernel generator.

A key's points are `P = [a_0]S_1 + [b_0]S_2` and `Q = [a_1]S_1 + [b_1]S_2`, and the secret `k` gives
the generator `P + [k]Q`. All this is linear in the points, so they can be free symbols.

Most functions here run the formulas as compression does, rebuild the point that the receiver gets,
and undo the unit that it was scaled by. The catalogue proves that the outcome is ``GENERATOR``.
"""

from typing import Any

from sage_sidh.formulas.scalars import divide_by_unit, fold_secret, reverse_decomposition

SYMBOLS = "free:k,a0,b0,a1,b1,S1,S2"
GENERATOR = "a0*S1 + b0*S2 + k*(a1*S1 + b1*S2)"


def normalised_by_a0(a0: Any, b0: Any, a1: Any, b1: Any, k: Any, S1: Any, S2: Any) -> Any:
    """Return `a_0` times the generator that the scalars divided by `a_0` describe."""
    t1, t2, t3 = divide_by_unit(a0, b0, a1, b1)
    return a0 * (S1 + t1 * S2 + k * (t2 * S1 + t3 * S2))


def normalised_by_b0(a0: Any, b0: Any, a1: Any, b1: Any, k: Any, S1: Any, S2: Any) -> Any:
    """Return `b_0` times the generator that the scalars divided by `b_0` describe."""
    t1, t2, t3 = divide_by_unit(b0, a0, a1, b1)
    return b0 * (t1 * S1 + S2 + k * (t2 * S1 + t3 * S2))


def folded(a0: Any, b0: Any, a1: Any, b1: Any, k: Any, S1: Any, S2: Any) -> Any:
    """Return the point that the ladder computes from four scalars, divided by its unit."""
    m, t = fold_secret(a0, b0, a1, b1, k)
    return (S1 + m * S2) / t


def decompressed_by_a0(a0: Any, b0: Any, a1: Any, b1: Any, k: Any, S1: Any, S2: Any) -> Any:
    """Normalise by `a_0`, fold in the secret, and undo both units."""
    t1, t2, t3 = divide_by_unit(a0, b0, a1, b1)
    m, t = fold_secret(1, t1, t2, t3, k)
    return a0 * (S1 + m * S2) / t


def decompressed_by_b0(a0: Any, b0: Any, a1: Any, b1: Any, k: Any, S1: Any, S2: Any) -> Any:
    """Normalise by `b_0`, fold in the secret with the points exchanged, and undo both units."""
    t1, t2, t3 = divide_by_unit(b0, a0, a1, b1)
    m, t = fold_secret(1, t1, t3, t2, k)
    return b0 * (S2 + m * S1) / t


def recombined(c0: Any, d0: Any, c1: Any, d1: Any, P: Any, Q: Any) -> Any:
    """Return the points that the reversed scalars describe, which must be `P` and `Q`."""
    S1, S2 = c0 * P + d0 * Q, c1 * P + d1 * Q
    a0, b0, a1, b1 = reverse_decomposition(d0, -c0, d1, -c1)
    return a0 * S1 + b0 * S2, a1 * S1 + b1 * S2


def reversed_and_normalised(c0: Any, d0: Any, c1: Any, d1: Any) -> Any:
    """Return the three scalars of a key that is normalised by `a_0`."""
    return divide_by_unit(*reverse_decomposition(d0, -c0, d1, -c1))
