"""Specifications of whole ladders, at fixed scalars."""

from sage_sidh.verify.specs.curves import finite_multiples, two_points
from sage_sidh.verify.specs.model import Specification


def three_point_ladder(s: Specification, m: int) -> None:
    """
    Given the abscissas of `P`, `Q` and `P - Q`, find that of `P + [n]Q`.

    The multiple `[n]Q` comes from chords and tangents, and one more chord adds `P` to it.
    """
    curve, P, Q = two_points(s)
    finite_multiples(s, curve, Q[0], m, "Q")
    x, ratio = curve.multiple(Q[0], m)
    s.require(P[0] - x, f"P ≠ ±[{m}]Q")
    total = curve.chord(P, (x, ratio * Q[1])).total
    s.ratio_result(total[0], "x", "X", "Z", f"the abscissa of $P + [{m}]Q$")
