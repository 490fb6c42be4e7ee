r"""
Miller steps that read their lines from a table ([NR2019]_, §5.3 and §5.4).

`f` is the running value and `U` the second argument of the pairing. The final exponentiation
kills every factor in `\mathbb{F}_p`, so a step may be off by a sign, and it multiplies by the
conjugate of a vertical line where Miller's algorithm divides.

The examples evaluate the function of a point ``T`` on `y^2 = x^3 + x` at ``U``, and compare the
`(p - 1)`-th power with Sage's.
"""

from sage_sidh.formulas.field import Fp, Fp2, conjugate, times_i


def doubling_step(f: Fp2, xU: Fp2, yU: Fp2, x: Fp, y: Fp, slope: Fp, x2: Fp) -> Fp2:
    r"""
    Do a doubling step from `(x, y)` to a point with abscissa `x_2` ([NR2019]_, Algorithm 1).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import doubling_step
        sage: x, y = T.xy()
        sage: f = doubling_step(1, *U.xy(), x, y, (3 * x^2 + 1) / (2 * y), (2 * T).x())
        sage: f^430 == T._miller_(U, 2)^430
        True
    """
    return f**2 * ((slope * (xU - x) - (yU - y)) * conjugate(xU - x2))


def first_doubling_step(f: Fp2, xU: Fp2, yU: Fp2, x: Fp2, y: Fp2, slope: Fp2, x2: Fp) -> Fp2:
    r"""
    Do :func:`doubling_step` from a point that is not defined over `\mathbb{F}_p`
    ([NR2019]_, Algorithm 1, first iteration).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import first_doubling_step
        sage: x, y = U.xy()
        sage: f = first_doubling_step(1, *T.xy(), x, y, (3 * x^2 + 1) / (2 * y), (2 * U).x())
        sage: f^430 == U._miller_(T, 2)^430
        True
    """
    return doubling_step(f, xU, yU, x, y, slope, x2)


def twisted_doubling_step(f: Fp2, xU: Fp2, yU: Fp2, x: Fp, z: Fp, kappa: Fp, x2: Fp) -> Fp2:
    r"""
    Do a doubling step from `(x, iz)`, whose tangent has slope `-i\kappa`
    ([NR2019]_, Algorithm 2).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U, i
        sage: from sage_sidh.formulas.precomputed import twisted_doubling_step
        sage: x, z = -T.x(), T.y(); S = T.curve()(x, i * z)
        sage: f = twisted_doubling_step(1, *U.xy(), x, z, (3 * x^2 + 1) / (2 * z), (2 * S).x())
        sage: f^430 == S._miller_(U, 2)^430
        True
    """
    return f**2 * ((times_i(kappa * (x - xU) + z) - yU) * conjugate(xU - x2))


def last_doubling_step(f: Fp2, xU: Fp2, x: Fp) -> Fp2:
    r"""
    Do the last doubling step, from the point `(x, 0)` ([NR2019]_, Algorithm 1, line 10).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import last_doubling_step
        sage: last_doubling_step(1, U.x(), 0) == T.curve()(0, 0)._miller_(U, 2)
        True
    """
    return f**2 * (xU - x)


def tripling_step(
    f: Fp2, g: Fp2, xU: Fp2, yU: Fp2, xU2: Fp2, l1: Fp, l2: Fp, n1: Fp, n2: Fp, x23: Fp, x2p3: Fp
) -> tuple[Fp2, Fp2]:
    r"""
    Do a tripling step for a point `T` (on ``f``) and for `\psi(T) = (-x, iy)` (on ``g``), from a
    :func:`~sage_sidh.formulas.affine.tripling_row`. ``xU2`` is `x_U^2` ([NR2019]_, Algorithm 3).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import tripling_step
        sage: from sage_sidh.formulas.affine import tripling_row
        sage: f, _ = tripling_step(1, 1, *U.xy(), U.x()^2, *tripling_row(*T.xy())[2:])
        sage: f^430 == T._miller_(U, 3)^430
        True
    """
    t0 = xU * l1
    t2 = xU * l2
    t4 = xU2 + x23
    t5 = xU * x2p3
    lines = (t0 - yU + n1) * (t2 - yU + n2)
    twisted = (times_i(n1 - t0) - yU) * (times_i(n2 - t2) - yU)
    return f**3 * (lines * conjugate(t4 - t5)), g**3 * (twisted * conjugate(t4 + t5))


def last_tripling_step(
    f: Fp2, g: Fp2, xU: Fp2, yU: Fp2, x: Fp, y: Fp, slope: Fp, x2: Fp
) -> tuple[Fp2, Fp2]:
    r"""
    Do the last tripling step, from a point `(x, y)` of order 3 and from its image under `\psi`
    ([NR2019]_, Algorithm 3, lines 14 to 20).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import last_tripling_step
        sage: S = T.order() // 3 * T; x, y = S.xy()
        sage: f, _ = last_tripling_step(1, 1, *U.xy(), x, y, (3 * x^2 + 1) / (2 * y), x)
        sage: f^430 == S._miller_(U, 3)^430
        True
    """
    t0 = xU - x
    t1 = xU + x
    lines = (slope * t0 - (yU - y)) * t0
    twisted = (yU + times_i(slope * t1 - y)) * t1
    return f**3 * (lines * conjugate(xU - x2)), g**3 * (twisted * conjugate(xU + x2))


def line_values(xU: Fp2, yU: Fp2, slope: Fp, intercept: Fp, x: Fp) -> tuple[Fp2, Fp2]:
    r"""
    Return one line over its vertical at `U`, for points on `y^2 = x^3 + x` and for their images
    under `\psi`. The line ends at a point with abscissa ``x`` ([NR2019]_, §5.4 and Remark 1).

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import line_values
        sage: from sage_sidh.formulas.affine import tangent
        sage: x2, _, slope, intercept = tangent(*T.xy(), 0, 1)
        sage: line_values(*U.xy(), slope, intercept, x2)[0]^430 == T._miller_(U, 2)^430
        True
    """
    t = slope * xU
    line = yU - t - intercept
    twisted = yU + times_i(t - intercept)
    return line * conjugate(xU - x), twisted * conjugate(xU + x)


def ell_step(f: Fp2, g: Fp2, xU: Fp2, yU: Fp2, *row: Fp, ell: int) -> tuple[Fp2, Fp2]:
    r"""
    Do a Miller step that multiplies a point `T` (on ``f``) and `\psi(T)` (on ``g``) by an odd
    `\ell`. This extends [NR2019]_, Algorithm 3, as its Remark 1 suggests.

    ``row`` holds the slope, the intercept and the resulting abscissa of each line of a
    left-to-right double-and-add. If `T` has order `\ell` the last line is vertical and is left out.

    EXAMPLES::

        sage: from sage_sidh.examples import T, U
        sage: from sage_sidh.formulas.precomputed import ell_step
        sage: from sage_sidh.formulas.affine import chord, tangent
        sage: x2, y2, m2, n2 = tangent(*T.xy(), 0, 1)
        sage: x4, y4, m4, n4 = tangent(x2, y2, 0, 1)
        sage: x5, y5, m5, n5 = chord(x4, y4, *T.xy(), 0)
        sage: f, _ = ell_step(1, 1, *U.xy(), m2, n2, x2, m4, n4, x4, m5, n5, x5, ell=5)
        sage: f^430 == T._miller_(U, 5)^430
        True
    """
    values = [line_values(xU, yU, *row[k : k + 3]) for k in range(0, len(row), 3)]
    schedule = double_and_add(ell)
    if len(values) < len(schedule):
        values.append((xU - row[-1], xU + row[-1]))
    start_f, start_g = f, g
    for doubles, (line, twisted) in zip(schedule, values):
        f = (f**2 if doubles else f * start_f) * line
        g = (g**2 if doubles else g * start_g) * twisted
    return f, g


def double_and_add(n: int) -> tuple[bool, ...]:
    r"""
    Return the steps of a left-to-right multiplication by `n`: true doubles, false adds
    (Miller's algorithm, as [NR2019]_, §5.1 describes it).

    EXAMPLES:

    Following the steps gives the multiple::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.formulas.precomputed import double_and_add
        sage: R = P
        sage: for doubles in double_and_add(19):
        ....:     R = 2 * R if doubles else R + P
        sage: R == 19 * P
        True
    """
    steps = []
    for bit in bin(n)[3:]:
        steps.append(True)
        if bit == "1":
            steps.append(False)
    return tuple(steps)
