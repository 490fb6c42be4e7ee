r"""
A faster chain of 3-isogenies, for where only affine results matter.

One inversion scales each kernel so that every evaluation saves a product. A point is tripled by
going back through the dual of the latest step and forward again, so the curves on the way need not
be computed. The projective coordinates differ from those of
:class:`~sage_sidh.protocol.isogenies.chains.Chain`, on which compressed ciphertexts depend.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.torsion.bases import starting_line
    sage: from sage_sidh.arithmetic.field import ONE
    sage: from sage_sidh.protocol.isogenies.three_chain import Chain, ThreeChain
    sage: three = Parameters("p434").torsion(3)
    sage: start = three, starting_line(three.field), (three.basis_x[0], ONE)
    sage: len({kind.along(*start).codomain.coefficient() for kind in (Chain, ThreeChain)})
    1
"""

from functools import cache
from typing import Any

from sage_sidh.arithmetic.field import Field
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.formulas.duals import dual3_point
from sage_sidh.formulas.isogenies import iso3_curve, iso3_point, iso3_ratio
from sage_sidh.params.torsion.prime_power import weight
from sage_sidh.protocol.isogenies.chains import Chain, Step


@cache
def three_strategy(steps: int) -> Strategy:
    """Return the best walk where a tripling is an evaluation of the dual and one of the step."""
    forward = weight(iso3_point)
    return Strategy(steps, weight(dual3_point) + forward, forward)


class _Codomain(KummerLine):
    """The codomain of a 3-isogeny, whose constants are computed if they are asked for."""

    def __init__(self, field: Field, kernel: XPoint) -> None:
        self.field = field
        self._kernel = kernel

    def __getattr__(self, name: str) -> Any:
        super().__init__(self.field, *self.field.compile(iso3_curve)(*self._kernel)[:2])
        return object.__getattribute__(self, name)


class ThreeChain(Chain):
    """A chain whose steps all have degree 3."""

    def __init__(self, line: KummerLine) -> None:
        super().__init__(line)
        self._ratio = self.field.compile(iso3_ratio)
        self._forward = self.field.compile(iso3_point)
        self._back = self.field.compile(dual3_point)

    def _append(self, degree: int, kernel: XPoint) -> None:
        self.codomain = _Codomain(self.field, kernel)
        self.steps.append(Step(degree, kernel, self.codomain))
        self.map.append((self._forward, (self._ratio(*kernel),)))

    def _descend(self, point: XPoint, ell: int, exponent: int) -> XPoint:
        if not self.map:
            return super()._descend(point, ell, exponent)
        forward, (ratio,) = self.map[-1]
        back, (X, Z) = self._back, point
        for _ in range(exponent):
            X, Z = back(X, Z, ratio)
            X, Z = forward(X, Z, ratio)
        return X, Z
