"""Ladders, chains of isogenies and their duals, against Sage's curves."""

from collections.abc import Iterator
from math import prod
from typing import Any

from sage.all import pari

from sage_sidh.arithmetic.field import ONE
from sage_sidh.formulas.odd import odd_curve
from sage_sidh.protocol.isogenies.chains import IsogenyChain, two_torsion
from sage_sidh.protocol.sage_curve import SageCurve
from sage_sidh.verify.catalogue.cases import Instance, Quantity
from sage_sidh.verify.catalogue.experiments.toys import field_name, generators, parameters
from sage_sidh.verify.specs.group_law import Curve
from sage_sidh.verify.specs.series import derivative


def _affine(view: SageCurve, point: Any) -> Any:
    """Return a projective abscissa as an element of Sage's field."""
    return view.element(view.field.div(*point))


def three_point_ladder() -> Iterator[Instance]:
    """Compare the ladder with repeated addition."""
    P, Q = generators(431)
    view, R = SageCurve.of(P), P
    xP, xQ, xD = (view.abscissa(S) for S in (P, Q, P - Q))
    for m in range(432):
        x = Quantity(_affine(view, view.line.ladder3(xP, xQ, xD, m)), R.x())
        yield Instance(field_name(431), {"P": P, "Q": Q, "m": m}, {"x(P + [m]Q)": x})
        R += Q


def simple_loop() -> Iterator[Instance]:
    """Compare a chain without a strategy with PARI's isogeny of the same kernel."""
    for p, ell in ((431, 3), (599, 5), (587, 7)):
        torsion, (P, Q) = parameters(p).torsion(ell), parameters(p).basis(ell)
        view = SageCurve.of(P)
        field = view.curve.base_ring()
        points = [view.curve(0, 0), view.curve.lift_x(field.one()), Q]
        for K in (P, P + 2 * Q):
            chain = IsogenyChain(view.line, two_torsion(view.line))
            chain.extend(view.abscissa(K), ell, torsion.exponent, None)
            # Vélu's normalised isogeny, moved and scaled to fix the abscissas 0 and 1.
            _, phi = pari.ellisogeny(view.curve, K)
            X0, X1, XQ = (field(pari.ellisogenyapply(phi, R)[0]) for R in points)
            a = Quantity(view.element(chain.codomain.coefficient()), (3 * X0 + 6) / (X1 - X0))
            x = Quantity(_affine(view, chain(view.abscissa(Q))), (XQ - X0) / (X1 - X0))
            yield Instance(field_name(p), {"K": K, "Q": Q}, {"a'": a, "x(phi(Q))": x})


def duals() -> Iterator[Instance]:
    """Compare a chain followed by its dual with Sage's multiplication by the degree."""
    for p, ell in ((431, 2), (431, 3), (71, 2), (71, 3), (599, 5)):
        torsion, R = parameters(p).torsion(ell), generators(p)[0]
        view = SageCurve.of(R)
        P, Q, difference = ((x, ONE) for x in torsion.basis_x)
        low = view.line.times_power(Q, ell, torsion.exponent - 1)
        xR, wanted = view.abscissa(R), (torsion.order * R).x()
        for k in range(torsion.order):
            chain = IsogenyChain.along(torsion, view.line, view.line.ladder3(P, Q, difference, k))
            dual = chain.even_dual() if ell == 2 else chain.odd_dual(low)
            x = Quantity(_affine(view, dual(chain(xR))), wanted)
            inputs = {"degree": torsion.order, "k": k, "R": R}
            yield Instance(field_name(p), inputs, {"x(dual(phi(R)))": x})


def translates() -> Iterator[Instance]:
    """Compare the closed form of an odd isogeny with the products over the translates."""
    p = 3063059  # Every odd number up to 17 divides p + 1.
    P, Q = generators(p)
    for ell in range(3, 19, 2):
        kernel = [(p + 1) // ell * P]
        while len(kernel) < ell - 1:
            kernel.append(kernel[-1] + kernel[0])
        xs = [T.x() for T in kernel[: ell // 2]]

        def phi(x: Any, xs: list[Any] = xs) -> Any:
            return x * prod(((x * t - 1) / (x - t)) ** 2 for t in xs)

        (a, twist), x, y = odd_curve(6, *xs), phi(Q.x()), Q.y() * derivative(phi, Q.x())
        moved = [(T, Q + T) for T in kernel]
        quantities = {
            "x(phi(Q))": Quantity(x, Q.x() * prod(R.x() for _, R in moved)),
            "y(phi(Q))": Quantity(y, Q.y() * prod(T.x() * R.y() / T.y() for T, R in moved)),
            "B' y(phi(Q))^2": Quantity(twist * y**2, Curve(a).f(x)),
        }
        yield Instance(field_name(p), {"K": kernel[0], "Q": Q}, quantities)
