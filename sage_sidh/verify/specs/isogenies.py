"""Specifications of isogenies from Vélu's formulas, and of their duals by composition."""

from math import prod
from typing import Any

from sage_sidh.verify.specs.curves import finite_multiples, generic_curve, lifted, smooth
from sage_sidh.verify.specs.group_law import Curve, MontgomeryModel, Velu
from sage_sidh.verify.specs.model import Specification
from sage_sidh.verify.specs.series import derivative

_MODELS = {
    2: {1: "a' = 4xK² − 2", -1: "a' = 2 − 4xK²"},
    4: {1: "a' = 4xK⁴ − 2", -1: "a' = 2 − 4xK⁴"},
}


def primitive_part(curve: Curve, x: Any, n: int) -> Any:
    """Return what vanishes where a point has order exactly `n`, and does not lie above `(0, 0)`."""
    if n == 2:
        return curve.f(x) / x
    g = curve.division_polynomials(x)
    if n == 4:
        return g(4) / (x**2 - 1)
    divisors = [k for k in range(3, n, 2) if n % k == 0]
    return g(n) / prod(primitive_part(curve, x, k) for k in divisors) if divisors else g(n)


def velu_isogeny(curve: Curve, x: Any, n: int) -> Velu:
    """Return Vélu's isogeny for the subgroup of order `n` that the point generates."""
    g = curve.division_polynomials(x)
    xs = [curve.multiple_x(x, k, g) for k in range(1, n // 2 + 1)]
    return Velu(curve, xs) if n % 2 else Velu(curve, xs[:-1], xs[-1:])


def _kernel(s: Specification, n: int, name: str) -> Velu:
    """Give a generic kernel generator `K` of order `n`. It determines the curve, ``name``."""
    x, a = s.ratio("xK", "XK", "ZK"), s.bound(name)
    curve = smooth(s, a)
    s.require(x, "K ≠ (0, 0)")
    if n == 4:
        s.require(x**2 - 1, "[2]K ≠ (0, 0)")
    s.relate(name, primitive_part(curve, x, n), f"K has order {n}")
    finite_multiples(s, curve, x, n // 2, "K")
    if n % 2 == 0:
        s.models = _MODELS[n]
    velu = velu_isogeny(curve, x, n)
    for k, (xT, _, _) in enumerate(velu.terms[1:], 2):
        s.define(**{f"xK{k}": xT})
        s.require(xT, f"[{k}]K ≠ (0, 0)")
    return velu


def _outside(s: Specification, velu: Velu, x: Any) -> None:
    for xT, _, _ in velu.terms:
        s.require(x - xT, "the point is not in the kernel")


def _checked(s: Specification, model: MontgomeryModel) -> MontgomeryModel:
    for condition in model.conditions:
        s.lemma(condition, "Vélu's codomain, moved and scaled, is a Montgomery curve")
    return model


def _montgomery(s: Specification, n: int, name: str) -> MontgomeryModel:
    velu = _kernel(s, n, name)
    for xT, _, _ in velu.terms:
        s.require(xT - 1, "the kernel has no point with x = 1")
    model = MontgomeryModel.fixing(velu, 1 if n % 2 else s.sign)
    if n > 4:
        s.require(model.scale, "x = 0 and x = 1 have different images")
    return _checked(s, model)


def isogeny(s: Specification, n: int, point: bool = True) -> None:
    model = _montgomery(s, n, "a")
    s.pair(s.given["a"], "a", "A", "C")
    s.ratio_result(model.a, "a", "A", "C", required=not point)
    if point:
        x = s.ratio("x", "X", "Z")
        _outside(s, model.velu, x)
        s.ratio_result(model.x(x), "x", "X", "Z")


def from_origin(s: Specification) -> None:
    curve = generic_curve(s)
    one = s.recorder.wire(1)
    velu, x = Velu(curve, [one], [0 * one]), s.ratio("x", "X", "Z")
    _outside(s, velu, x)
    s.models = {1: "a' = 2(a + 6)/(a − 2)", -1: "a' = 2(a + 6)/(2 − a)"}
    model = _checked(s, MontgomeryModel(velu, velu.x(-one), s.sign * (2 - curve.a)))
    s.ratio_result(model.a, "a", "A", "C")
    s.ratio_result(model.x(x), "x", "X", "Z")


def velu(s: Specification, n: int) -> None:
    # Everything here keeps the degrees low. The map is a pair of polynomials, its value at 0 is
    # simplified under a lemma, and the scale is left to the formula: the result `linear` pins it.
    isogeny, x = _kernel(s, n, "a"), s.symbol("x")
    _outside(s, isogeny, x)
    origin, top, bottom = 0, x, 1
    for xT, v, u in isogeny.terms:
        term = 2 * (1 / xT - xT)
        s.lemma(term - (u / xT - v) / xT, "the value of a term of Vélu's sum at 0")
        square = (x - xT) ** 2
        origin, top, bottom = (
            origin + term,
            top * square + (v * (x - xT) + u) * bottom,
            bottom * square,
        )
    constant, linear, quadratic = isogeny.codomain_at(origin)
    s.lemma(constant, "(0, 0) goes to a point of order 2")
    s.projective(top=top - origin * bottom, one=1)
    s.projective(quadratic=quadratic, unit=1)
    s.result(bottom=bottom, linear=linear)


def product(s: Specification, d: int) -> None:
    x = image = s.ratio("x", "X", "Z")
    for k in range(1, d + 1):
        xk = s.ratio(f"x{k}", f"X{k}", f"Z{k}")
        s.require(x - xk, "the point is not in the kernel")
        image = image * ((x * xk - 1) / (x - xk)) ** 2
    s.ratio_result(image, "x", "X", "Z")


def _image_to_undo(s: Specification, model: MontgomeryModel, n: int) -> None:
    """Give the codomain and the image of a point `P`, and ask for `[n]P`."""
    curve = model.velu.curve
    xP, yP = lifted(s, curve, s.symbol("xP"), "yP")
    g = finite_multiples(s, curve, xP, n)
    _outside(s, model.velu, xP)
    s.pair(model.a, "a", "A", "C")
    s.pair(model.x(xP), "x", "X", "Z")
    s.define(y=yP * derivative(model.x, xP))
    s.ratio_result(curve.multiple_x(xP, n, g), "x", "X", "Z")
    s.result(y=yP * curve.multiple_y(xP, n, g))


def dual(s: Specification, n: int) -> None:
    _image_to_undo(s, _montgomery(s, n, "a0"), n)


def dual_three(s: Specification) -> None:
    model = _montgomery(s, 3, "a0")
    x, xK = s.bound("xS"), s.given["xK"]
    s.require(x - xK, "S is not in the kernel")
    s.relate("xS", primitive_part(model.velu.curve, x, 3) / (x - xK), "S has order 3")
    s.pair(model.x(x), "xT", "XT", "ZT")
    _image_to_undo(s, model, 3)
