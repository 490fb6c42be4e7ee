r"""
Specifications of arithmetic in `\mathbb{F}_{p^2} = \mathbb{F}_p(i)`, from the rule `i^2 = -1`.

The values of pairings have norm 1, and formulas for them use that to save products. So the
specification of a power multiplies in the schoolbook way, and states the norm only as a relation.
"""

from typing import Any

from sage_sidh.formulas.field import join
from sage_sidh.program.model import Kind
from sage_sidh.program.recorder import Wire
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
    s.require(re**2 + im**2, "re² + im² ≠ 0")
    s.give("z", join(re, im), "a non-zero element")
    s.symbol("r", r"any element of $\mathbb{F}_p$", "Fp")


def inverses(s: Specification, n: int) -> None:
    """Given `n` non-zero elements, find the inverse of each."""
    for k in range(1, n + 1):
        z = s.scale(f"z{k}", "a non-zero element")
        s.ask(f"z{k}", 1 / z, f"$1/z_{{{k}}}$", required=True)


def free(s: Specification, names: tuple[str, ...], kind: Kind = "Fp2") -> None:
    """
    An identity of algebra in unrelated symbols. By itself it says nothing about curves.

    No result is built in: each output is compared with the expression that it is bound to.
    """
    for name in names:
        s.symbol(name, "any element" if kind == "Fp2" else r"any element of $\mathbb{F}_p$", kind)


def _torus_element(s: Specification, suffix: str = "") -> tuple[Wire, Wire]:
    """Give an element of norm 1, and return the pair that stands for it."""
    z = f"z_{suffix}" if suffix else "z"
    meaning = rf"the pair in $\mathbb{{F}}_p$ that stands for ${z}$"
    X, Y = s.symbol(f"X{suffix}", meaning, "Fp"), s.symbol(f"Y{suffix}", meaning, "Fp")
    norm = X**2 + Y**2
    s.require(norm, f"X{suffix}² + Y{suffix}² ≠ 0")
    # Multiply above and below by X + iY.
    for name, part in zip(("re", "im"), complex_power(X, Y, 2)):
        s.give(f"{name}{suffix}", part / norm, f"the parts of ${z}$")
    return X, Y


def _ask_for_pair(s: Specification, pair: tuple[Wire, Wire], element: str) -> None:
    """Ask for a pair, of which any non-zero multiple stands for the same element."""
    for name, value in zip("XY", pair):
        s.ask(name, value, f"the pair that stands for ${element}$", required=True)
    s.group(["X", "Y"], [1, 1], unit="X")


def torus_power(s: Specification, n: int) -> None:
    """
    Given a pair `(X : Y)` that stands for `z = (X + iY)/(X - iY)`, find the pair for `z^n`.

    Every element of norm 1 has such a pair. Conjugation respects products, so the answer holds the
    parts of `(X + iY)^n`, which come from schoolbook products.
    """
    _ask_for_pair(s, complex_power(*_torus_element(s), n), f"z^{{{n}}}")


def torus_inverse(s: Specification) -> None:
    """
    Given a pair `(X : Y)` that stands for `z = (X + iY)/(X - iY)`, find the pair for `1/z`.

    Negating `Y` exchanges the numerator and the denominator.
    """
    X, Y = _torus_element(s)
    _ask_for_pair(s, (X, -Y), "1/z")


def torus_product(s: Specification) -> None:
    """
    Given pairs `(X : Y)` that stand for two elements `(X + iY)/(X - iY)`, find their product's.

    Conjugation respects products, so it holds the parts of the product of the two numerators.
    """
    (a, b), (c, d) = _torus_element(s, "1"), _torus_element(s, "2")
    _ask_for_pair(s, (a * c - b * d, a * d + b * c), "z_1 z_2")


def torus_parts(s: Specification) -> None:
    """Given a pair `(X : Y)`, find the element `z = (X + iY)/(X - iY)` that it stands for."""
    _torus_element(s)
    s.complex_result("z", "$z$", s.given["re"], s.given["im"])
