r"""
Points from Elligator 2, and entangled bases of the 2-power torsion ([PDJ2020]_, §2 to §4).
"""

from sage_sidh.formulas.field import Fp2, Pair
from sage_sidh.formulas.montgomery import curve_value


def elligator_v(u: Fp2, r: Fp2) -> Fp2:
    r"""
    Return the table entry `v = 1/(1 + ur^2)` ([CJLNRU2017]_, §3.1, equation (2)).

    EXAMPLES:

    At the two abscissas that it leads to, the values of the cubic differ by the factor `ur^2`::

        sage: from sage_sidh.formulas.elligator import elligator_v
        sage: a, u, r = polygens(QQ, "a, u, r")
        sage: x1 = -a * elligator_v(u, r); x2 = -x1 - a
        sage: (x2^3 + a*x2^2 + x2) / (x1^3 + a*x1^2 + x1)
        u*r^2
    """
    return 1 / (1 + u * r**2)


def elligator_pair(a: Fp2, v: Fp2) -> Pair:
    r"""
    Return the abscissas `-av` and `av - a` ([PDJ2020]_, Algorithms 3.2 and 4.1).

    If `u` is not a square exactly one of them is on the curve. If it is, both are or neither is.

    EXAMPLES::

        sage: from sage_sidh.examples import E, i
        sage: from sage_sidh.formulas.elligator import elligator_pair, elligator_v
        sage: sorted(E.is_x_coord(x) for x in elligator_pair(6, elligator_v(2 + 3 * i, 1)))
        [False, True]
    """
    product = a * v
    return -product, product - a


def entangled_difference(x1: Fp2, x2: Fp2, a: Fp2, u0: Fp2, r: Fp2) -> Pair:
    r"""
    Return `x(S_1 - S_2)` for the entangled points `S_1 = (x_1, y)` and `S_2 = (x_2, u_0 r y)`,
    without `y` ([PDJ2020]_, Algorithm 2.1).

    EXAMPLES::

        sage: from sage_sidh.examples import E, i
        sage: from sage_sidh.formulas.elligator import elligator_pair, elligator_v
        sage: from sage_sidh.formulas.elligator import entangled_difference
        sage: pairs = ((r, *elligator_pair(6, elligator_v(2 * i, r))) for r in (1..20))
        sage: r, x1, x2 = next(pair for pair in pairs if E.is_x_coord(pair[1]))
        sage: S1 = E.lift_x(x1); S2 = E(x2, (1 + i) * r * S1.y())
        sage: X, Z = entangled_difference(x1, x2, 6, 1 + i, r)
        sage: X / Z == (S1 - S2).x()
        True
    """
    return (u0 * r + 1) ** 2 * curve_value(x1, a), (x2 - x1) ** 2
