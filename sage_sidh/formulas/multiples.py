r"""
Register programs for `x([3]P)`, `x([5]P)` and `x([7]P)`, from Appendix A of [CH2017]_.

They keep the paper's registers, so that they can be compared with it line by line. The curve is
`(A_{24} : C_{24}) = (a - 2 : 4)`, and ``K1`` is `A_{24} + C_{24}`. They are wrong for
`(a + 2 : 4)`.
"""

from sage_sidh.formulas.field import Fp2, Pair
from sage_sidh.formulas.montgomery import xadd, xdbl_minus


def xtpl(X: Fp2, Z: Fp2, A24: Fp2, K1: Fp2) -> Pair:
    r"""
    Return `x([3]P)` in 7M + 5S ([CH2017]_, Appendix A, second program).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.multiples import xtpl
        sage: X, Z = xtpl(P.x(), 1, 4, 8)
        sage: X / Z == (3 * P).x()
        True
    """
    R1 = X - Z
    R3 = R1**2
    R2 = X + Z
    R4 = R2**2
    R5 = R2 + R1
    R1 = R2 - R1
    R2 = R5**2
    R2 = R2 - R4
    R2 = R2 - R3
    R6 = R4 * K1
    R4 = R6 * R4
    R7 = R3 * A24
    R3 = R3 * R7
    R4 = R3 - R4
    R3 = R6 - R7
    R2 = R3 * R2
    R3 = R4 + R2
    R3 = R3**2
    Xout = R3 * R5
    R2 = R4 - R2
    R2 = R2**2
    Zout = R2 * R1
    return Xout, Zout


def xtpl_9m2s(X: Fp2, Z: Fp2, A24: Fp2, K1: Fp2) -> Pair:
    r"""
    Return `x([3]P)` in 9M + 2S ([CH2017]_, Appendix A, first program).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.multiples import xtpl_9m2s
        sage: X, Z = xtpl_9m2s(P.x(), 1, 4, 8)
        sage: X / Z == (3 * P).x()
        True
    """
    R1 = X - Z
    R2 = R1**2
    R3 = X + Z
    R4 = R3**2
    R5 = R4 + R2
    R6 = R2 - R4
    R7 = R4 * K1
    R8 = R2 * A24
    R4 = R8 + R7
    R2 = R7 - R8
    R4 = R4 * R6
    R5 = R2 * R5
    R2 = R2 * R6
    R2 = 2 * R2
    R6 = R4 + R5
    R5 = R4 - R5
    R4 = R6 + R2
    R6 = R6 - R2
    R4 = R4 * R6
    R6 = R2 * R5
    R6 = 2 * R6
    R5 = R4 - R6
    R4 = R4 + R6
    R2 = R4 * R3
    R1 = R1 * R5
    Xout = R2 + R1
    Zout = R2 - R1
    return Xout, Zout


def xmul5(X: Fp2, Z: Fp2, A24: Fp2, C24: Fp2, K1: Fp2) -> Pair:
    r"""
    Return `x([5]P)` ([CH2017]_, Appendix A, with the thirteenth assignment repaired).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.multiples import xmul5
        sage: X, Z = xmul5(P.x(), 1, 4, 4, 8)
        sage: X / Z == (5 * P).x()
        True
    """
    R1 = X - Z
    R2 = R1**2
    R3 = X + Z
    R4 = R3**2
    R5 = R4 + R2
    R1 = R1 + R3
    R1 = R1**2
    R3 = R1 - R5
    R2 = R2 * A24
    R4 = K1 * R4
    R4 = R4 - R2
    R5 = R4 * R5
    R2 = R3**2
    R1 = R2 * C24
    R2 = R1 / 4
    R2 = R5 - R2
    R5 = R4 * R3
    R3 = R2 + R5
    R4 = R2 - R5
    R3 = R3 * R4
    R4 = R2 * R3
    R1 = R1 * R2
    R1 = R1 + R3
    R3 = R1 * R5
    R2 = R4 + R3
    R2 = R2**2
    Xout = R2 * X
    R1 = R4 - R3
    R1 = R1**2
    Zout = R1 * Z
    return Xout, Zout


def xmul7(X: Fp2, Z: Fp2, A24: Fp2, C24: Fp2, K1: Fp2) -> Pair:
    r"""
    Return `x([7]P)` ([CH2017]_, Appendix A).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.multiples import xmul7
        sage: X, Z = xmul7(P.x(), 1, 4, 4, 8)
        sage: X / Z == (7 * P).x()
        True
    """
    R1 = X - Z
    R3 = R1**2
    R2 = X + Z
    R4 = R2**2
    R1 = R1 + R2
    R1 = R1**2
    R1 = R1 - R4
    R2 = R1 - R3
    R1 = K1 * R4
    R4 = R1 * R4
    R5 = R3 * A24
    R1 = R1 - R5
    R3 = R3 * R5
    R3 = R4 - R3
    R4 = R2 * R1
    R1 = R3**2
    R5 = R4**2
    R4 = R3 + R4
    R4 = R4**2
    R2 = R2**2
    R2 = R2 * R3
    R3 = R1 - R5
    R1 = R1 + R5
    R4 = R1 - R4
    R1 = R1 * R3
    R3 = 2 * R3
    R2 = R2 * C24
    R5 = R2 * R5
    R5 = R5 + R1
    R1 = R3 + R2
    R3 = R3 * R5
    R2 = R1 + R2
    R2 = R2 * R1
    R1 = 2 * R3
    R2 = R4 * R2
    R3 = R1 + R2
    R3 = R3**2
    Xout = X * R3
    R3 = R1 - R2
    R3 = R3**2
    Zout = Z * R3
    return Xout, Zout


def xmul(X: Fp2, Z: Fp2, A24: Fp2, C24: Fp2, *, n: int) -> Pair:
    r"""
    Return `x([n]P)` for a fixed `n \ge 2`, by Montgomery's ladder ([CH2017]_, §5, equation (13)).

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.multiples import xmul
        sage: X, Z = xmul(P.x(), 1, 4, 4, n=19)
        sage: X / Z == (19 * P).x()
        True
    """
    low, high = (X, Z), xdbl_minus(X, Z, A24, C24)
    *bits, last = list(bin(n)[3:])
    for bit in bits:
        total = xadd(*low, *high, X, Z)
        if bit == "1":
            low, high = total, xdbl_minus(*high, A24, C24)
        else:
            low, high = xdbl_minus(*low, A24, C24), total
    return xadd(*low, *high, X, Z) if last == "1" else xdbl_minus(*low, A24, C24)
