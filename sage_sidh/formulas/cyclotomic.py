r"""
Arithmetic in `\mathbb{F}_{p^2}` and in its elements of norm 1, where pairings take their values
([CJLNRU2017]_, §4.2 and §5.1).

If `z = a_0 + a_1 i` has norm 1, then `a_1^2 = 1 - a_0^2`. Putting that into a power of `z` removes
most of its products, and the inverse of `z` is its conjugate.

EXAMPLES:

The cubing formula is the cube, reduced by that relation::

    sage: a1, a0 = PolynomialRing(QQ, "a1, a0", order="lex").gens()
    sage: real, imaginary = a0^3 - 3*a0*a1^2, 3*a0^2*a1 - a1^3
    sage: [part.reduce([a0^2 + a1^2 - 1]) for part in (real, imaginary)]
    [4*a0^3 - 3*a0, 4*a1*a0^2 - a1]
"""

from sage_sidh.formulas.field import Fp, Fp2, conjugate, join, parts


def cyclotomic_square(z: Fp2) -> Fp2:
    r"""
    Return `z^2` for `z` of norm 1, with two squarings in `\mathbb{F}_p` ([CJLNRU2017]_, §5.1).

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.cyclotomic import cyclotomic_square
        sage: z = (2 + i) / (2 - i)
        sage: cyclotomic_square(z) == z^2
        True
    """
    re, im = parts(z)
    return join(2 * re**2 - 1, (re + im) ** 2 - 1)


def cyclotomic_cube(z: Fp2) -> Fp2:
    r"""
    Return `z^3` for `z` of norm 1, with one squaring and two products in `\mathbb{F}_p`
    ([CJLNRU2017]_, §5.1).

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.cyclotomic import cyclotomic_cube
        sage: z = (2 + i) / (2 - i)
        sage: cyclotomic_cube(z) == z^3
        True

    The formula is wrong for other norms::

        sage: cyclotomic_cube(2 + i) == (2 + i)^3
        False
    """
    re, im = parts(z)
    t = (2 * re) ** 2 - 1
    return join(re * (t - 2), im * t)


def to_norm_one(z: Fp2) -> Fp2:
    r"""
    Return `z^{p-1}`: the easy part of the final exponentiation ([CJLNRU2017]_, §4.2).

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.cyclotomic import to_norm_one
        sage: to_norm_one(2 + i) == (2 + i)^430
        True
    """
    return conjugate(z) / z


def to_torus(z: Fp2) -> Fp:
    r"""
    Return the `\alpha \in \mathbb{F}_p` with `z = (\alpha + i)/(\alpha - i)`, for `z \ne 1` of
    norm 1: the torus form mentioned in [CJLNRU2017]_, §5.1.

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.cyclotomic import to_torus
        sage: to_torus((2 + i) / (2 - i))
        2
    """
    re, im = parts(z)
    return im / (1 - re)


def batch_invert(*values: Fp2) -> tuple[Fp2, ...]:
    r"""
    Return the inverses of non-zero ``values`` with one inversion ([CJLNRU2017]_, §4.2).

    EXAMPLES::

        sage: from sage_sidh.formulas.cyclotomic import batch_invert
        sage: batch_invert(2, 3, 5)
        (1/2, 1/3, 1/5)
    """
    products = [values[0]]
    for value in values[1:]:
        products.append(products[-1] * value)
    inverse = 1 / products.pop()
    inverses = []
    for value in reversed(values[1:]):
        inverses.append(inverse * products.pop())
        inverse = inverse * value
    return (inverse, *reversed(inverses))
