r"""
The branch-free pieces of a square root in `\mathbb{F}_{p^2}` ([CJLNRU2017]_, §3.1).

For `z = a + bi`, let `s` be a root of the :func:`norm` and `t = (a + s)/2`. Then
`\alpha = t^{(p+1)/4}` is a root of `t` or of `-t`, and each case has its formula.
"""

from sage_sidh.formulas.field import Fp, Fp2, join, parts


def norm(z: Fp2) -> Fp:
    r"""
    Return `z^{p+1}`, which is a square in `\mathbb{F}_p` exactly when `z` is one in
    `\mathbb{F}_{p^2}` ([CJLNRU2017]_, §3.1).

    EXAMPLES::

        sage: from sage_sidh.formulas.roots import norm
        sage: F.<i> = GF(11^2, modulus=[1, 0, 1])
        sage: all(norm(z) == z^12 for z in F)
        True
        sage: all(z.is_square() == GF(11)(norm(z)).is_square() for z in F)
        True
    """
    re, im = parts(z)
    return re**2 + im**2


def part_square(a: Fp, s: Fp) -> Fp:
    r"""
    Return `t`, given a root `s` of the norm. If `a + bi = (u + vi)^2`, then `t` is `u^2` or
    `-v^2`, according to the sign of `s` ([CJLNRU2017]_, §3.1, equation (1)).

    EXAMPLES::

        sage: from sage_sidh.formulas.roots import part_square
        sage: u, v = polygens(QQ, "u, v")
        sage: part_square(u^2 - v^2, u^2 + v^2), part_square(u^2 - v^2, -(u^2 + v^2))
        (u^2, -v^2)
    """
    return (a + s) / 2


def root_if_residue(b: Fp, alpha: Fp) -> Fp2:
    r"""
    Return a root of `a + bi` when `\alpha^2 = t` ([CJLNRU2017]_, §3.1, equation (1)).

    EXAMPLES::

        sage: from sage_sidh.examples import F, i
        sage: from sage_sidh.formulas.roots import root_if_residue
        sage: root_if_residue(F(4), F(2))^2 == 3 + 4 * i
        True
    """
    return join(alpha, b / (2 * alpha))


def root_if_nonresidue(b: Fp, alpha: Fp) -> Fp2:
    r"""
    Return a root of `a + bi` when `\alpha^2 = -t` ([PDJ2020]_, Algorithm B.4, line 14).

    EXAMPLES::

        sage: from sage_sidh.examples import F, i
        sage: from sage_sidh.formulas.roots import root_if_nonresidue
        sage: root_if_nonresidue(F(4), F(1))^2 == 3 + 4 * i
        True
    """
    beta = b / (2 * alpha)
    return join(-beta, -alpha)
