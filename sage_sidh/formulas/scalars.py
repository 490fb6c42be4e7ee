r"""
The scalars of a compressed key ([CJLNRU2017]_, §6; [PDJ2020]_, §5).

A public key has two points `P` and `Q` of order `n = \ell^e`. Compression writes them in a basis
that the receiver can find too, as `P = [a_0]R_0 + [b_0]R_1` and `Q = [a_1]R_0 + [b_1]R_1`.

These formulas run in `\mathbb{Z}/n\mathbb{Z}`, which is no field. Each divides at most once, and
its proof holds in any commutative ring in which that divisor is a unit. The annotation ``Fp`` says
that a value is one integer, not a pair.
"""

from sage_sidh.formulas.field import Fp


def determinant(a0: Fp, b0: Fp, a1: Fp, b1: Fp) -> Fp:
    r"""
    Return the determinant of the scalars. It is a unit exactly if `P` and `Q` are a basis, since
    it is the power that takes `e(R_0, R_1)` to `e(P, Q)` ([CJLNRU2017]_, §2).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.scalars import determinant
        sage: pairing = (2*P + 3*Q).weil_pairing(5*P + 13*Q, 432)
        sage: pairing == P.weil_pairing(Q, 432)^determinant(2, 3, 5, 13)
        True
    """
    return a0 * b1 - a1 * b0


def divide_by_unit(unit: Fp, first: Fp, second: Fp, third: Fp) -> tuple[Fp, Fp, Fp]:
    r"""
    Return three of the scalars divided by the fourth, which then need not be sent. This scales
    `P` and `Q` alike, so every `P + [k]Q` generates the same subgroup ([CJLNRU2017]_, §6.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.scalars import divide_by_unit
        sage: b0, a1, b1 = map(ZZ, divide_by_unit(*map(Zmod(432), (5, 3, 2, 7))))
        sage: 5 * (P + b0*Q) == 5*P + 3*Q, 5 * (a1*P + b1*Q) == 2*P + 7*Q
        (True, True)
    """
    inverse = 1 / unit
    return first * inverse, second * inverse, third * inverse


def fold_secret(a0: Fp, b0: Fp, a1: Fp, b1: Fp, k: Fp) -> tuple[Fp, Fp]:
    r"""
    Return `m` and the unit `t` with `[t](P + [k]Q) = R_0 + [m]R_1`, so that one ladder finds the
    kernel ([CJLNRU2017]_, §6.2, equation (8)). It needs `a_0 + ka_1` to be a unit. If that is
    none, exchange each `a_j` with `b_j`, and `R_0` with `R_1`.

    EXAMPLES::

        sage: from sage_sidh.examples import P as R0, Q as R1
        sage: from sage_sidh.formulas.scalars import fold_secret
        sage: P, Q = 5*R0 + 3*R1, 2*R0 + 7*R1
        sage: m, t = map(ZZ, fold_secret(*map(Zmod(432), (5, 3, 2, 7, 6))))
        sage: t * (P + 6*Q) == R0 + m*R1
        True
    """
    t = 1 / (a0 + k * a1)
    return t * (b0 + k * b1), t


def reverse_decomposition(d0: Fp, minus_c0: Fp, d1: Fp, minus_c1: Fp) -> tuple[Fp, Fp, Fp, Fp]:
    r"""
    Return `a_0, b_0, a_1, b_1`, given that `R_j = [c_j]P + [d_j]Q` ([PDJ2020]_, §5, equation (6)).
    The arguments are the logarithms of `e(P, R_j)` and `e(Q, R_j)` to the base `e(P, Q)`.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.scalars import reverse_decomposition
        sage: R0, R1 = 5*P + 3*Q, 2*P + 7*Q
        sage: a0, b0, a1, b1 = map(ZZ, reverse_decomposition(*map(Zmod(432), (3, -5, 7, -2))))
        sage: a0*R0 + b0*R1 == P, a1*R0 + b1*R1 == Q
        (True, True)
    """
    inverse = 1 / determinant(d0, minus_c0, d1, minus_c1)
    return d1 * inverse, -d0 * inverse, minus_c1 * inverse, -minus_c0 * inverse
