r"""
Projective Miller steps for a first argument that is not known in advance ([CJLNRU2017]_, §4.1).

The running point `(X : Y : Z)` is held as `(U_1, U_2, U_3, U_4) = (X^2, XZ, Z^2, YZ)`, and the
pairing value as a numerator and a denominator. The paper gives closed forms; the order of
operations is ours. Two signs differ from the text that we worked from: see the claims
``miller.double.line`` and ``miller.triple.parabola``.

Miller's algorithm builds the function with divisor `n(P) - n(O)` from one small function for each
step. For `n = 2^e` that is the tangent at the running point over a vertical. For `n = 3^e` it is
the parabola that meets the curve three times there, over a vertical.

EXAMPLES:

A whole pairing of order 16 is three doubling steps and a last one::

    sage: from sage_sidh.examples import P, Q
    sage: from sage_sidh.formulas.miller import absorb_last_vertical, absorb_line, double_and_line
    sage: R = 27 * P
    sage: U, value = (R.x()^2, R.x(), 1, R.y()), (1, 1)
    sage: for _ in range(3):
    ....:     result = double_and_line(*U, 6)
    ....:     U, line = result[:4], result[4:]
    ....:     value = absorb_line(*value, *Q.xy(), *line)
    sage: top, bottom = absorb_last_vertical(*value, Q.x(), U[1], U[2])
    sage: (top / bottom)^((431^2 - 1) // 16) == R.tate_pairing(Q, 16, 2)
    True
"""

from sage_sidh.formulas.field import Fp2, Pair


def double_and_line(U1: Fp2, U2: Fp2, U3: Fp2, U4: Fp2, a: Fp2) -> tuple[Fp2, ...]:
    r"""
    Return `V_1, \dots, V_4` for `[2]P`, then `l_x, l_y, l_0, v_0` ([CJLNRU2017]_, §4.1).

    The function `(l_y y - l_x x + l_0)/(l_y x - v_0)` has divisor `2(P) - ([2]P) - (O)` and is
    normalised at `O`.

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.miller import double_and_line
        sage: x, y = P.xy()
        sage: V1, V2, V3, V4, lx, ly, l0, v0 = double_and_line(x^2, x, 1, y, 6)
        sage: (V2 / V3, V4 / V3) == (2 * P).xy(), ly * y - lx * x + l0
        (True, 0)
    """
    W = 2 * U4
    D = U1 - U3
    W2 = W**2
    D2 = D**2
    WD = W * D
    twice = 2 * U2
    V4 = WD * (D2 + twice * (2 * twice + a * (U1 + U3)))
    return D2**2, WD**2, W2**2, V4, U4 * W2 + U2 * WD, U2 * W2, U1 * WD, U2 * D2


def absorb_line(top: Fp2, bottom: Fp2, x: Fp2, y: Fp2, lx: Fp2, ly: Fp2, l0: Fp2, v0: Fp2) -> Pair:
    r"""
    Square the running value and multiply it by the function of :func:`double_and_line` at
    `(x, y)` ([CJLNRU2017]_, §4.1).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.miller import absorb_line, double_and_line
        sage: line = double_and_line(P.x()^2, P.x(), 1, P.y(), 6)[4:]
        sage: top, bottom = absorb_line(1, 1, *Q.xy(), *line)
        sage: top / bottom == P._miller_(Q, 2)
        True
    """
    return top**2 * (ly * y - lx * x + l0), bottom**2 * (ly * x - v0)


def absorb_last_vertical(top: Fp2, bottom: Fp2, x: Fp2, U2: Fp2, U3: Fp2) -> Pair:
    r"""
    Do the last doubling step, whose running point has order 2 ([CJLNRU2017]_, §4.1, footnote 10).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.formulas.miller import absorb_last_vertical
        sage: top, bottom = absorb_last_vertical(1, 1, Q.x(), (216 * P).x(), 1)
        sage: top / bottom == (216 * P)._miller_(Q, 2)
        True
    """
    return top**2 * (U3 * x - U2), bottom**2 * U3


def triple_and_parabola(U1: Fp2, U2: Fp2, U3: Fp2, U4: Fp2, a: Fp2) -> tuple[Fp2, ...]:
    r"""
    Return `V_1, \dots, V_4` for `[3]P`, then `l_y, l_2, l_1, l_0` ([CJLNRU2017]_, §4.1).

    The function `(l_y y + l_2 x^2 + l_1 x + l_0)/(V_3 x - V_2)` has divisor
    `3(P) - ([3]P) - 2(O)`. It is not normalised.

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.miller import triple_and_parabola
        sage: x, y = P.xy()
        sage: V1, V2, V3, V4, ly, l2, l1, l0 = triple_and_parabola(x^2, x, 1, y, 6)
        sage: (V2 / V3, V4 / V3) == (3 * P).xy(), ly * y + l2 * x^2 + l1 * x + l0
        (True, 0)
    """
    T = U1 + U3 + a * U2
    T4 = 4 * T
    T8 = 8 * T**2
    D2 = (U1 - U3) ** 2
    p = U1 * T4 - D2
    q = U3 * T4 - D2
    total = p + q
    l2 = U3 * p
    l0 = U1 * q
    cube = (2 * U4) ** 3
    ly = -cube
    p2 = p**2
    q2 = q**2
    scaled = cube * p2
    V4 = -(l2 * l0) * T8 * (p * q + 2 * (D2 * total))
    return cube * U1 * q2**2, scaled * U2 * q2, scaled * U3 * p2, V4, ly, l2, U2 * (T8 - total), l0


def absorb_parabola(
    top: Fp2, bottom: Fp2, x: Fp2, y: Fp2, V2: Fp2, V3: Fp2, ly: Fp2, l2: Fp2, l1: Fp2, l0: Fp2
) -> Pair:
    r"""
    Cube the running value and multiply it by the function of :func:`triple_and_parabola` at the
    divisor `(Q + T) - (T)`, where `Q = (x, y)` and `T = (0, 0)` ([CJLNRU2017]_, Remark 4).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P, Q
        sage: from sage_sidh.formulas.miller import absorb_parabola, triple_and_parabola
        sage: _, V2, V3, _, *parabola = triple_and_parabola(P.x()^2, P.x(), 1, P.y(), 6)
        sage: top, bottom = absorb_parabola(1, 1, *Q.xy(), V2, V3, *parabola)
        sage: top / bottom == P._miller_(Q + E(0, 0), 3) / P._miller_(E(0, 0), 3)
        True
    """
    t = l0 * x
    return top**3 * (V2 * ((t + l1) * x + l2 - ly * y)), bottom**3 * (t * (V2 * x - V3))


def absorb_last_tangent(top: Fp2, bottom: Fp2, x: Fp2, y: Fp2, lx: Fp2, ly: Fp2, l0: Fp2) -> Pair:
    r"""
    Do the last tripling step. Its running point has order 3, so the function is the tangent of
    :func:`double_and_line`, taken at `(Q + T) - (T)` ([CJLNRU2017]_, Remark 4).

    EXAMPLES::

        sage: from sage_sidh.examples import E, P, Q
        sage: from sage_sidh.formulas.miller import absorb_last_tangent, double_and_line
        sage: K = 144 * P
        sage: line = double_and_line(K.x()^2, K.x(), 1, K.y(), 6)[4:7]
        sage: top, bottom = absorb_last_tangent(1, 1, *Q.xy(), *line)
        sage: top / bottom == K._miller_(Q + E(0, 0), 3) / K._miller_(E(0, 0), 3)
        True
    """
    t = l0 * x**2
    return top**3 * (t - lx * x - ly * y), bottom**3 * t
