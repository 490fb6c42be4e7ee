"""Ladders, chains of isogenies and their duals, against Sage's curves."""

from collections.abc import Iterator
from math import prod
from typing import Any

from sage_sidh.arithmetic.field import ONE
from sage_sidh.formulas.odd import odd_curve
from sage_sidh.protocol.isogenies.chains import IsogenyChain, two_torsion
from sage_sidh.protocol.sage_curve import SageCurve
from sage_sidh.verify.catalogue.claims import Instance
from sage_sidh.verify.catalogue.experiments.toys import generators, parameters
from sage_sidh.verify.specs.group_law import Curve
from sage_sidh.verify.specs.series import derivative


def three_point_ladder() -> Iterator[Instance]:
    P, Q = generators(431)
    view, R = SageCurve.of(P), P
    xP, xQ, xD = (view.abscissa(S) for S in (P, Q, P - Q))
    for m in range(432):
        yield Instance(
            view.element(view.field.div(*view.line.ladder3(xP, xQ, xD, m))), R.x(), {"m": m}
        )
        R += Q


def simple_loop() -> Iterator[Instance]:
    for p, ell in ((431, 3), (599, 5), (587, 7)):
        torsion, (P, Q) = parameters(p).torsion(ell), parameters(p).basis(ell)
        view = SageCurve.of(P)
        for K in (P, P + 2 * Q):
            chain = IsogenyChain(view.line, two_torsion(view.line))
            chain.extend(view.abscissa(K), ell, torsion.exponent, None)
            # Vélu's normalised isogeny, moved and scaled to fix the abscissas 0 and 1.
            phi = view.curve.isogeny(K, algorithm="factored")
            X0, X1, XQ = (phi(view.curve.lift_x(x)).x() for x in map(Q.x().parent(), (0, 1, Q.x())))
            got = chain.codomain.coefficient(), view.field.div(*chain(view.abscissa(Q)))
            wanted = [(3 * X0 + 6) / (X1 - X0), (XQ - X0) / (X1 - X0)]
            yield Instance(list(map(view.element, got)), wanted, {"p": p, "K": K})


def duals() -> Iterator[Instance]:
    for p, ell in ((431, 2), (431, 3), (71, 2), (71, 3), (599, 5)):
        torsion, R = parameters(p).torsion(ell), generators(p)[0]
        view = SageCurve.of(R)
        P, Q, difference = ((x, ONE) for x in torsion.basis_x)
        low = view.line.times_power(Q, ell, torsion.exponent - 1)
        wanted = (torsion.order * R).x()
        for k in range(torsion.order):
            chain = IsogenyChain.along(torsion, view.line, view.line.ladder3(P, Q, difference, k))
            dual = chain.even_dual() if ell == 2 else chain.odd_dual(low)
            got = view.element(view.field.div(*dual(chain(view.abscissa(R)))))
            yield Instance(got, wanted, {"p": p, "ell": ell, "k": k})


def translates() -> Iterator[Instance]:
    p = 3063059  # Every odd number up to 17 divides p + 1.
    P, Q = generators(p)
    for ell in range(3, 19, 2):
        kernel = [k * ((p + 1) // ell * P) for k in range(1, ell)]
        xs = [T.x() for T in kernel[: ell // 2]]

        def phi(x: Any, xs: list[Any] = xs) -> Any:
            return x * prod(((x * t - 1) / (x - t)) ** 2 for t in xs)

        (a, twist), x, y = odd_curve(6, *xs), phi(Q.x()), Q.y() * derivative(phi, Q.x())
        moved = [(T, Q + T) for T in kernel]
        wanted = (
            Q.x() * prod(R.x() for _, R in moved),
            Q.y() * prod(T.x() * R.y() / T.y() for T, R in moved),
            Curve(a).f(x),
        )
        yield Instance((x, y, twist * y**2), wanted, {"p": p, "ell": ell})
