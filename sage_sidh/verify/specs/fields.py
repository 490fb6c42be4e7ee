r"""Specifications of arithmetic in `\mathbb{F}_{p^2}`, from the rule `i^2 = -1`."""

from typing import Any

from sage_sidh.formulas.field import join
from sage_sidh.verify.specs.model import Specification


def complex_power(re: Any, im: Any, n: int) -> tuple[Any, Any]:
    """Return the parts of `(re + i*im)^n`, by repeated schoolbook products."""
    a, b = re, im
    for _ in range(n - 1):
        a, b = a * re - b * im, a * im + b * re
    return a, b


def cyclotomic_power(s: Specification, n: int) -> None:
    re, im = s.symbol("re", "Fp"), s.bound("im", "Fp")
    s.relate("im", im**2 + re**2 - 1, "z = re + i·im has norm 1")
    s.define(z=join(re, im))
    re, im = complex_power(re, im, n)
    s.complex_result("z", re=re, im=im)


def element(s: Specification) -> None:
    re, im = s.symbol("re", "Fp"), s.symbol("im", "Fp")
    s.require(re**2 + im**2, "z ≠ 0")
    s.define(z=join(re, im))
    s.symbol("r", "Fp")


def inverses(s: Specification, n: int) -> None:
    s.result(**{f"z{k}": 1 / s.scale(f"z{k}") for k in range(1, n + 1)})
    s.required += s.results
