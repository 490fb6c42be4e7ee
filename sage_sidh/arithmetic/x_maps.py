r"""
Maps of the `x`-line as lists of formulas, and their derivatives.

The formulas of an isogeny give only the abscissa `f(x)` of an image. The ordinate follows from the
derivative: an isogeny pulls the differential `dx/y` back to a constant multiple `s` of itself, so
it is `(x, y) \mapsto (f(x), yf'(x)/s)`. To get `f'(x)` with no further formulas, we run the same
ones on `x + \varepsilon`, where `\varepsilon^2 = 0`.

EXAMPLES:

A 2-isogeny of the toy curve, against its rational function::

    sage: from sage_sidh.arithmetic.field import ONE, Field
    sage: from sage_sidh.arithmetic.sage_objects import SageField
    sage: from sage_sidh.arithmetic.x_maps import Stage, XMap
    sage: from sage_sidh.examples import F, P, Q
    sage: from sage_sidh.formulas.isogenies import iso2_point
    sage: convert, xK, x = SageField(431), (216 * P).x(), polygen(F)
    sage: x_map = XMap(Field(431), [Stage(iso2_point, (convert.pair(xK), ONE))])
    sage: f = x * (x * xK - 1) / (x - xK)
    sage: value, slope = x_map.value_and_derivative(convert.pair(Q.x()))
    sage: value == convert.pair(f(Q.x())), slope == convert.pair(f.derivative()(Q.x()))
    (True, True)
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from sage_sidh.arithmetic.field import ONE, ZERO, Compiled, Element, Field, Formula
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.formulas.field import Fp2, Pair


class FirstOrder:
    r"""
    The number ``value`` `+` ``slope`` `\cdot\,\varepsilon`, over any ring. A constant has the slope
    ``None``, so that no product is spent on it.

    EXAMPLES::

        sage: from sage_sidh.arithmetic.x_maps import FirstOrder
        sage: x = polygen(QQ); f = lambda t: (1 - t)^2 * (3 * t + 2)
        sage: f(FirstOrder(x, 1)).slope == f(x).derivative()
        True
    """

    def __init__(self, value: Fp2, slope: Fp2 | None = None) -> None:
        self.value = value
        self.slope = slope

    def __add__(self, other: "FirstOrder | int") -> "FirstOrder":
        other = _first_order(other)
        return FirstOrder(self.value + other.value, _sum(self.slope, other.slope))

    def __sub__(self, other: "FirstOrder | int") -> "FirstOrder":
        other = _first_order(other)
        if self.slope is None or other.slope is None:
            return FirstOrder(self.value - other.value, _sum(self.slope, (-other).slope))
        return FirstOrder(self.value - other.value, self.slope - other.slope)

    def __rsub__(self, other: int) -> "FirstOrder":
        return FirstOrder(other) - self

    def __neg__(self) -> "FirstOrder":
        return FirstOrder(-self.value, _product(self.slope, -1))

    def __mul__(self, other: "FirstOrder | int") -> "FirstOrder":
        other = _first_order(other)
        slope = _sum(_product(self.slope, other.value), _product(other.slope, self.value))
        return FirstOrder(self.value * other.value, slope)

    def __pow__(self, exponent: int) -> "FirstOrder":
        if exponent != 2:
            return NotImplemented
        return FirstOrder(self.value**2, _product(self.slope, self.value + self.value))

    __radd__ = __add__
    __rmul__ = __mul__


def _first_order(number: FirstOrder | int) -> FirstOrder:
    return number if isinstance(number, FirstOrder) else FirstOrder(number)


def _sum(left: Fp2 | None, right: Fp2 | None) -> Fp2 | None:
    if left is None:
        return right
    return left if right is None else left + right


def _product(slope: Fp2 | None, factor: Fp2) -> Fp2 | None:
    return None if slope is None else slope * factor


def _image(X: Fp2, Z: Fp2, *constants: Fp2, of: Formula) -> Pair:
    """Call a formula. The compiler needs this one signature for the formulas of all stages."""
    return of(X, Z, *constants)


def image_with_slopes(
    X: Fp2, Z: Fp2, dX: Fp2, dZ: Fp2, *constants: Fp2, of: Formula
) -> tuple[Fp2, Fp2, Fp2, Fp2]:
    r"""Return the image of `(X + dX\,\varepsilon : Z + dZ\,\varepsilon)`, in the same form."""
    top, bottom = of(FirstOrder(X, dX), FirstOrder(Z, dZ), *map(FirstOrder, constants))
    return top.value, bottom.value, top.slope, bottom.slope


def quotient_with_slope(X: Fp2, Z: Fp2, dX: Fp2, dZ: Fp2) -> Pair:
    """Return `X/Z` and its derivative, by the quotient rule."""
    inverse = 1 / Z
    value = X * inverse
    return value, (dX - value * dZ) * inverse


# Every step of a walk asks for its formula, and this cache answers faster than the field's own.
@lru_cache(maxsize=128)
def _compiled(field: Field, formula: Formula, constants: int) -> Compiled:
    return field.compile(_image, of=formula, constants=constants)


class Stage(NamedTuple):
    """One map of the `x`-line: ``formula(X, Z, *constants)`` is the image of `(X : Z)`."""

    formula: Formula
    constants: tuple[Element, ...]

    def compiled(self, field: Field) -> Compiled:
        """Return the formula as a function on the field's elements."""
        return _compiled(field, self.formula, len(self.constants))


class XMap:
    """The composition `f` of some stages, of which the first is applied first."""

    def __init__(self, field: Field, stages: Iterable[Stage]) -> None:
        self.field = field
        self.stages = tuple(stages)

    @cached_property
    def _plain(self) -> list[tuple[Compiled, tuple[Element, ...]]]:
        return [(stage.compiled(self.field), stage.constants) for stage in self.stages]

    @cached_property
    def _with_slopes(self) -> list[tuple[Compiled, tuple[Element, ...]]]:
        return [
            (self.field.compile(image_with_slopes, of=formula, constants=len(constants)), constants)
            for formula, constants in self.stages
        ]

    def __call__(self, point: XPoint) -> XPoint:
        for formula, constants in self._plain:
            point = formula(*(point + constants))
        return point

    def _push(self, X: Element, Z: Element, dX: Element, dZ: Element) -> tuple[Element, ...]:
        for formula, constants in self._with_slopes:
            X, Z, dX, dZ = formula(X, Z, dX, dZ, *constants)
        return X, Z, dX, dZ

    def value_and_derivative(self, x: Element) -> tuple[Element, Element] | None:
        """Return `f(x)` and `f'(x)`, or ``None`` at a pole."""
        X, Z, dX, dZ = self._push(x, ONE, ONE, ZERO)
        if Z == ZERO:
            return None
        return self.field.compile(quotient_with_slope)(X, Z, dX, dZ)

    def leading_coefficient(self) -> Element:
        r"""Return the limit of `f(x)/x` at infinity, from the image of `(1 : \varepsilon)`."""
        X, _, _, dZ = self._push(ONE, ZERO, ZERO, ONE)
        return self.field.div(X, dZ)
