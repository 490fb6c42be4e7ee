r"""
A faster chain of 3-isogenies, for where only affine results matter.

One inversion scales each kernel so that every evaluation saves a product. A point is tripled by
going back through the dual of the latest step and forward again, so the curves on the way need not
be computed. The projective coordinates differ from those of
:class:`~sage_sidh.protocol.isogenies.chains.IsogenyChain`, on which compressed ciphertexts depend.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.torsion.bases import starting_line
    sage: from sage_sidh.arithmetic.field import ONE
    sage: from sage_sidh.protocol.isogenies.chains import IsogenyChain
    sage: from sage_sidh.protocol.isogenies.three_chain import ThreeChain
    sage: three = Parameters("p434").torsion(3)
    sage: start = three, starting_line(three.field), (three.basis_x[0], ONE)
    sage: fast, usual = ThreeChain.along(*start), IsogenyChain.along(*start)
    sage: fast.codomain.coefficient() == usual.codomain.coefficient()
    True
"""

from functools import cache

from sage_sidh.arithmetic.field import Element, Field
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.arithmetic.x_maps import Stage
from sage_sidh.formulas.duals import dual3_point
from sage_sidh.formulas.isogenies import iso3_curve, iso3_point, iso3_ratio
from sage_sidh.params.torsion.prime_power import weight
from sage_sidh.protocol.isogenies.chains import IsogenyChain, IsogenyStep


@cache
def three_strategy(steps: int) -> Strategy:
    """Return the best walk where a tripling is an evaluation of the dual and one of the step."""
    forward = weight(iso3_point)
    return Strategy(steps, weight(dual3_point) + forward, forward)


class _Codomain(KummerLine):
    """The codomain of a 3-isogeny, whose constants are computed only if one of them is read."""

    def __init__(self, field: Field, kernel: XPoint) -> None:
        self.field = field
        self._kernel = kernel

    def __getattr__(self, name: str) -> Element:
        # Python comes here only for an attribute that is not set yet.
        if name not in ("A24", "C24", "K1"):
            raise AttributeError(name)
        A24, C24, _, _ = self.field.compile(iso3_curve)(*self._kernel)
        super().__init__(self.field, A24, C24)
        return getattr(self, name)


class ThreeChain(IsogenyChain):
    """A chain whose steps all have degree 3."""

    def __init__(self, line: KummerLine) -> None:
        super().__init__(line)
        self._ratio = self.field.compile(iso3_ratio)
        self._forward = self.field.compile(iso3_point)
        self._back = self.field.compile(dual3_point)

    def _step(self, degree: int, kernel: XPoint) -> IsogenyStep:
        stage = Stage(iso3_point, (self._ratio(*kernel),))
        return IsogenyStep(degree, kernel, _Codomain(self.field, kernel), stage)

    def _descend(self, point: XPoint, ell: int, exponent: int) -> XPoint:
        if not self.steps:
            return super()._descend(point, ell, exponent)
        (ratio,) = self.steps[-1].stage.constants
        back, forward = self._back, self._forward
        X, Z = point
        for _ in range(exponent):
            X, Z = back(X, Z, ratio)
            X, Z = forward(X, Z, ratio)
        return X, Z
