r"""
The types of the formulas, and the operations of `\mathbb{F}_{p^2} = \mathbb{F}_p(i)` that Python
has no operator for.

The annotations ``Fp`` and ``Fp2`` tell the tracer which field each argument lies in. The
functions below act on Sage's `\mathbb{F}_p(i)`; the tracer registers its own versions.
"""

from functools import singledispatch
from typing import Annotated, Any, TypeAlias

from sage_sidh._support.errors import InputError

Fp: TypeAlias = Annotated[Any, "Fp"]
Fp2: TypeAlias = Annotated[Any, "Fp2"]
Pair: TypeAlias = tuple[Fp2, Fp2]


@singledispatch
def conjugate(z: Fp2) -> Fp2:
    r"""
    Return `z^p`.

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.field import conjugate
        sage: conjugate(2 + 5*i) == (2 + 5*i)^431 == 2 - 5*i
        True
    """
    return z.conjugate()


@singledispatch
def times_i(z: Fp2) -> Fp2:
    r"""
    Return `iz`, which costs one negation in `\mathbb{F}_p`.

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.field import times_i
        sage: times_i(2 - i)
        2*i + 1

    An integer does not say which field it lies in::

        sage: times_i(2)
        Traceback (most recent call last):
        ...
        InputError: 2 must be an element of a field whose generator i has i^2 = -1
    """
    i = z.parent().gen() if hasattr(z, "parent") else 1
    if i**2 != -1:
        raise InputError(f"{z} must be an element of a field whose generator i has i^2 = -1")
    return z * i


@singledispatch
def parts(z: Fp2) -> tuple[Fp, Fp]:
    r"""
    Return the real and imaginary parts of `z`, as elements of the field of `z`.

    EXAMPLES::

        sage: from sage_sidh.examples import i
        sage: from sage_sidh.formulas.field import parts
        sage: parts(2 + 5*i)
        (2, 5)
    """
    real = (z + conjugate(z)) / 2
    return real, times_i(real - z)


@singledispatch
def join(real: Fp, imaginary: Fp) -> Fp2:
    r"""
    Return the element with the given parts. This undoes :func:`parts`.

    EXAMPLES::

        sage: from sage_sidh.examples import F
        sage: from sage_sidh.formulas.field import join
        sage: join(F(2), F(5))
        5*i + 2
    """
    return real + times_i(imaginary)
