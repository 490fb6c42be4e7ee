r"""
Specifications of arithmetic in `\mathbb{F}_{p^2} = \mathbb{F}_p(i)`, from the rule `i^2 = -1`.

The values of pairings have norm 1, and formulas for them use that to save products. So the
specification of a power multiplies in the schoolbook way, and states the norm only as a relation.
"""

from typing import Any

from sage_sidh.formulas.field import join
from sage_sidh.verify.specs.model import Specification

_REAL = r"the real part of $z$, in $\mathbb{F}_p$"
_IMAGINARY = r"the imaginary part of $z$, in $\mathbb{F}_p$"


def complex_power(re: Any, im: Any, n: int) -> tuple[Any, Any]:
    r"""
    Return the parts of `(re + i \cdot im)^n`, by repeated schoolbook products.

    EXAMPLES::

        sage: from sage_sidh.verify.specs.fields import complex_power
        sage: complex_power(2, 3, 5) == tuple((2 + 3*I)^5)
        True
    """
    a, b = re, im
    for _ in range(n - 1):
        a, b = a * re - b * im, a * im + b * re
    return a, b


def cyclotomic_power(s: Specification, n: int) -> None:
    r"""
    Given an element `z` of `\mathbb{F}_p(i)` with norm 1, find `z^n`.

    The power comes from schoolbook products of the two parts, which make no use of the norm.
    """
    re, im = s.symbol("re", _REAL, "Fp"), s.bound("im", _IMAGINARY, "Fp")
    s.relate("im", im**2 + re**2 - 1, "z = re + i·im has norm 1")
    s.give("z", join(re, im), "an element of norm 1")
    s.complex_result("z", f"$z^{{{n}}}$", *complex_power(re, im, n))


def element(s: Specification) -> None:
    r"""
    An identity of algebra in a non-zero element `z` of `\mathbb{F}_p(i)`.

    No result is built in: each output is compared with the expression that it is bound to.
    """
    re, im = s.symbol("re", _REAL, "Fp"), s.symbol("im", _IMAGINARY, "Fp")
    s.require(re**2 + im**2, "z ≠ 0")
    s.give("z", join(re, im), "a non-zero element")
    s.symbol("r", r"any element of $\mathbb{F}_p$", "Fp")


def inverses(s: Specification, n: int) -> None:
    """Given `n` non-zero elements, find the inverse of each."""
    for k in range(1, n + 1):
        z = s.scale(f"z{k}", "a non-zero element")
        s.ask(f"z{k}", 1 / z, f"$1/z_{{{k}}}$", required=True)


def free(s: Specification, names: tuple[str, ...]) -> None:
    """
    An identity of algebra in unrelated symbols. By itself it says nothing about curves.

    No result is built in: each output is compared with the expression that it is bound to.
    """
    for name in names:
        s.symbol(name, "any element")
