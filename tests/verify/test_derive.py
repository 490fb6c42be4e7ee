"""Derivations, against Sage's curves and isogenies."""

import pytest
from sage.all import GF, EllipticCurve
from support import cli

from sage_sidh import derive


@pytest.mark.parametrize("n", range(1, 17))
def test_derived_multiplication_is_sages(n):
    E = EllipticCurve(GF(2**61 - 1), [0, 5, 0, 1, 0])
    P, formula = E.random_point(), derive("xmul", n)[f"x([{n}]P)"]
    assert formula(a=E.a2(), x=P.x()) == (n * P).x()


@pytest.mark.parametrize(
    "name", ["odd-isogeny", "doubling-line", "tripling-parabola", "dual", "cyclotomic", "xmul"]
)
def test_derive_prints_text_and_latex(name):
    text, latex = cli("derive", name), cli("derive", name, "--latex")
    assert (text.status, latex.status) == (0, 0) and " = " in text.out and "\\begin" in latex.out
