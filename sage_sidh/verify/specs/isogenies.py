r"""
Specifications of isogenies, from Vélu's formulas, and of their duals, by composition.

A generic kernel is given by the abscissa `x_K` of a generator `K` of order `n`. That `K` has this
order is an equation between `x_K` and the curve's coefficient `a`. We read it as an equation for
`a`, in which it has the lower degree: it is linear for `n \le 4`.

Vélu's formulas then give an isogeny to a curve in Weierstrass form. To compare it with a formula
for Montgomery curves, we move the image of `(0, 0)` to the origin and rescale, so that `x = 1` goes
to `\pm 1`. That the result is a Montgomery curve is not taken on trust: it is a lemma, which every
proof checks again.

A dual is specified by what defines it: after the isogeny, it must give multiplication by `n`.

EXAMPLES:

Run on numbers, the specification gives the same codomain as Sage::

    sage: from sage_sidh.examples import E, F, P
    sage: from sage_sidh.program.model import Algebra, evaluate
    sage: from sage_sidh.verify.specs import specification
    sage: K, spec = 144 * P, specification("iso3.curve")
    sage: program = spec.recorder.finish({"a": spec.results["a"]})
    sage: program.inputs
    ('ZK', 'xK', 'a', 'C')
    sage: a, = evaluate(program, [F(1), K.x(), F(6), F(1)], Algebra(F, F.gen()))
    sage: EllipticCurve([0, a, 0, 1, 0]).j_invariant() == E.isogeny(K).codomain().j_invariant()
    True
"""

from math import prod
from typing import Any

from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.curves import (
    finite_multiples,
    generic_curve,
    lifted,
    smooth,
)
from sage_sidh.verify.specs.group_law import Curve, MontgomeryModel, Velu
from sage_sidh.verify.specs.model import Specification
from sage_sidh.verify.specs.series import derivative

_MODELS = {
    2: {1: "a' = 4xK² − 2", -1: "a' = 2 − 4xK²"},
    4: {1: "a' = 4xK⁴ − 2", -1: "a' = 2 − 4xK⁴"},
}
_POINT = "the abscissa of a point $P$"
_IMAGE = r"the abscissa of $\phi(P)$"
_CODOMAIN = "the coefficient of the codomain"


def primitive_part(curve: Curve, x: Any, n: int) -> Any:
    r"""
    Return what vanishes where a point has order exactly `n`, and does not lie above `(0, 0)`.

    That is the division polynomial `\psi_n` without the factors of smaller orders. The points of
    order 4 above `(0, 0)` have `x = \pm 1`. The order `n` is 2, 4 or odd.

    EXAMPLES::

        sage: from sage_sidh.examples import P
        sage: from sage_sidh.verify.specs.group_law import Curve
        sage: from sage_sidh.verify.specs.isogenies import primitive_part
        sage: [primitive_part(Curve(6), (432 // n * P).x(), 9) == 0 for n in (9, 27)]
        [True, False]
    """
    if n == 2:
        return curve.f(x) / x
    g = curve.division_polynomials(x)
    if n == 4:
        return g(4) / (x**2 - 1)
    divisors = [k for k in range(3, n, 2) if n % k == 0]
    return g(n) / prod(primitive_part(curve, x, k) for k in divisors) if divisors else g(n)


def velu_isogeny(curve: Curve, x: Any, n: int) -> Velu:
    r"""
    Return Vélu's isogeny for the subgroup of order `n` that the point generates. The multiples
    `[1], \ldots, [n/2]` give one of each pair of opposite points, the last of order 2 if `n` is
    even.
    """
    g = curve.division_polynomials(x)
    xs = [curve.multiple_x(x, k, g) for k in range(1, n // 2 + 1)]
    return Velu(curve, xs) if n % 2 else Velu(curve, xs[:-1], order_two=xs[-1:])


def _kernel(s: Specification, n: int, name: str) -> Velu:
    """Give a generic kernel generator `K` of order `n`. It binds the coefficient ``name``."""
    x = s.ratio("xK", "XK", "ZK", f"the abscissa of the kernel's generator $K$, of order {n}")
    curve = smooth(s, s.bound(name, "the coefficient of the domain"))
    s.require(x, "K ≠ (0, 0)")
    if n == 4:
        s.require(x**2 - 1, "[2]K ≠ (0, 0)")
    s.relate(name, primitive_part(curve, x, n), f"K has order {n}")
    finite_multiples(s, curve, x, n // 2, "K")
    if n % 2 == 0:
        s.models = _MODELS[n]
    velu = velu_isogeny(curve, x, n)
    for k, term in enumerate(velu.terms[1:], 2):
        s.give(f"xK{k}", term.x, f"the abscissa of $[{k}]K$")
        s.require(term.x, f"[{k}]K ≠ (0, 0)")
    return velu


def _outside(s: Specification, velu: Velu, x: Wire) -> None:
    """Assume that the point with abscissa ``x`` has a finite image."""
    for term in velu.terms:
        s.require(x - term.x, "the point is not in the kernel")


def _checked(s: Specification, model: MontgomeryModel) -> MontgomeryModel:
    """Have every proof show that the model is a Montgomery curve."""
    for condition in model.conditions:
        s.lemma(condition, "Vélu's codomain, moved and scaled, is a Montgomery curve")
    return model


def _montgomery(s: Specification, n: int, name: str) -> MontgomeryModel:
    """Give a generic kernel, and return its isogeny to a Montgomery curve."""
    velu = _kernel(s, n, name)
    for term in velu.terms:
        s.require(term.x - 1, "the kernel has no point with x = 1")
    model = MontgomeryModel.fixing(velu, 1 if n % 2 else s.sign)
    if n > 4:
        s.require(model.scale, "x = 0 and x = 1 have different images")
    return _checked(s, model)


def _ask_for_codomain(s: Specification, n: int, required: bool) -> MontgomeryModel:
    """Give a generic kernel and its curve, and ask for the codomain."""
    model = _montgomery(s, n, "a")
    s.pair(s.given["a"], "a", "A", "C", "the coefficient of the domain")
    s.ratio_result(model.a, "a", "A", "C", _CODOMAIN, required)
    return model


def codomain(s: Specification, n: int) -> None:
    r"""
    Given a point `K` of order `n`, find the codomain of the isogeny `\phi` with kernel
    `\langle K \rangle`.

    The isogeny is Vélu's, followed by the change of coordinates after which `x = 0` goes to 0 and
    `x = 1` goes to 1, or in the model ``minus`` to `-1`. A lemma shows that this gives a Montgomery
    curve.
    """
    _ask_for_codomain(s, n, required=True)


def isogeny(s: Specification, n: int) -> None:
    r"""
    Given a point `K` of order `n` and a point `P`, find the image `\phi(P)` under the isogeny with
    kernel `\langle K \rangle`, and perhaps its codomain.

    The isogeny is Vélu's, followed by the change of coordinates after which `x = 0` goes to 0 and
    `x = 1` goes to 1, or for an even degree in the model ``minus`` to `-1`. A lemma shows that this
    gives a Montgomery curve.
    """
    model = _ask_for_codomain(s, n, required=False)
    x = s.ratio("x", "X", "Z", _POINT)
    _outside(s, model.velu, x)
    s.ratio_result(model.x(x), "x", "X", "Z", _IMAGE)


def from_origin(s: Specification) -> None:
    r"""
    Find the codomain of the 4-isogeny `\phi` whose kernel holds `(0, 0)` and the points with
    `x = 1`, and the image of a point `P`.

    The isogeny is Vélu's. As `(0, 0)` is in the kernel, it is the image of `x = -1` that is moved
    to the origin. A lemma shows that scaling by `\pm(2 - a)` then gives a Montgomery curve.
    """
    curve = generic_curve(s)
    one = s.recorder.wire(1)
    velu, x = Velu(curve, [one], order_two=[0 * one]), s.ratio("x", "X", "Z", _POINT)
    _outside(s, velu, x)
    s.models = {1: "a' = 2(a + 6)/(a − 2)", -1: "a' = 2(a + 6)/(2 − a)"}
    model = _checked(s, MontgomeryModel(velu, origin=velu.x(-one), scale=s.sign * (2 - curve.a)))
    s.ratio_result(model.a, "a", "A", "C", _CODOMAIN)
    s.ratio_result(model.x(x), "x", "X", "Z", _IMAGE)


def velu(s: Specification, n: int) -> None:
    r"""
    Given a point `K` of odd order `n`, find Vélu's isogeny with kernel `\langle K \rangle`, up to
    scaling.

    With the image of `(0, 0)` moved to the origin, the codomain is `y^2 = x^3 + qx^2 + lx` and the
    map on abscissas is a quotient of two polynomials. Scaling `x` by `1/c`, where `c^2 = l`, gives
    a Montgomery curve. The formula chooses `c`, and the result ``linear`` checks its square. This
    avoids the divisions of the specification ``iso``, so proofs reach higher degrees.
    """
    isogeny, x = _kernel(s, n, "a"), s.symbol("x", _POINT)
    _outside(s, isogeny, x)
    origin: Any = 0
    top, bottom = x, s.recorder.wire(1)
    for xT, v, u in isogeny.terms:
        # Under this lemma the image of 0 is a sum of short terms, which keeps the degrees low.
        at_zero = 2 * (1 / xT - xT)
        s.lemma(at_zero - (u / xT - v) / xT, "the value of a term of Vélu's sum at 0")
        origin = origin + at_zero
        # Add v/(x - xT) + u/(x - xT)^2 to top/bottom.
        square = (x - xT) ** 2
        top, bottom = top * square + (v * (x - xT) + u) * bottom, bottom * square
    constant, linear, quadratic = isogeny.codomain_at(origin)
    s.lemma(constant, "(0, 0) goes to a point of order 2")
    s.projective("one", top=(top - origin * bottom, "the numerator of the map"))
    s.projective("unit", quadratic=(quadratic, "$q$, the codomain's coefficient of $x^2$"))
    s.ask("bottom", bottom, r"the denominator of the map, $\prod (x - x_{[k]K})^2$")
    s.ask("linear", linear, "$l$, the codomain's coefficient of $x$")


def product(s: Specification, n: int) -> None:
    r"""
    Given `x` and `x_1, \ldots, x_n`, find `x \prod_k ((x x_k - 1)/(x - x_k))^2`.

    This only states an expression, in unrelated symbols. That it is an isogeny when the `x_k` come
    from a kernel of odd order is Theorem 1 of Costello and Hisil, which has its own claims.
    """
    x = image = s.ratio("x", "X", "Z", _POINT)
    for k in range(1, n + 1):
        xk = s.ratio(f"x{k}", f"X{k}", f"Z{k}", "any element, in the place of a kernel's abscissa")
        s.require(x - xk, "the point is not in the kernel")
        image = image * ((x * xk - 1) / (x - xk)) ** 2
    s.ratio_result(image, "x", "X", "Z", "the product")


def _image_to_undo(s: Specification, model: MontgomeryModel, n: int) -> None:
    """Give the codomain and the image of a point `P`, and ask for `[n]P`."""
    curve = model.velu.curve
    xP, yP = lifted(
        s, curve, s.symbol("xP", "the abscissa of a point $P$ of the domain"), "yP", "P"
    )
    g = finite_multiples(s, curve, xP, n)
    _outside(s, model.velu, xP)
    s.pair(model.a, "a", "A", "C", _CODOMAIN)
    s.pair(model.x(xP), "x", "X", "Z", _IMAGE)
    # An isogeny that preserves the invariant differential dx/y has this map on ordinates.
    s.give("y", yP * derivative(model.x, xP), r"the ordinate of $\phi(P)$, $y_P \, dx/dx_P$")
    s.ratio_result(curve.multiple_x(xP, n, g), "x", "X", "Z", f"the abscissa of $[{n}]P$")
    s.ask("y", yP * curve.multiple_y(xP, n, g), f"the ordinate of $[{n}]P$")


def dual(s: Specification, n: int) -> None:
    r"""
    Given the image `\phi(P)` of a point under an isogeny of degree `n`, find `[n]P`.

    The isogeny is that of the specification ``iso2`` or ``iso4``, from Vélu's formulas, and `[n]P`
    comes from division polynomials. The only map that takes the one to the other is the dual.
    """
    _image_to_undo(s, _montgomery(s, n, "a0"), n)


def dual_three(s: Specification) -> None:
    r"""
    Given the images under a 3-isogeny `\phi` of a point `P`, and of a point `S` of order 3 outside
    its kernel, find `[3]P`.

    The isogeny is that of the specification ``iso3``, from Vélu's formulas. `T = \phi(S)` generates
    the kernel of its dual, and the only map that takes `\phi(P)` to `[3]P` is that dual.
    """
    model = _montgomery(s, 3, "a0")
    x, xK = s.bound("xS", "the abscissa of $S$"), s.given["xK"]
    s.require(x - xK, "S is not in the kernel")
    s.relate("xS", primitive_part(model.velu.curve, x, 3) / (x - xK), "S has order 3")
    s.pair(model.x(x), "xT", "XT", "ZT", r"the abscissa of $T = \phi(S)$")
    _image_to_undo(s, model, 3)
