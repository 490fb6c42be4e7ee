"""The laws behind whole algorithms hold generically, and at every exceptional point."""

from itertools import product

import pytest
from sage.all import GF, EllipticCurve

from sage_sidh import prove
from sage_sidh.verify.user_code.algorithms import laws


def test_doubling_tripling_and_addition_are_proved_from_the_group_law():
    for law, spec in ((laws.double, "xdbl"), (laws.triple, "xtpl"), (laws.add, "xadd")):
        assert prove(law, spec, outputs="X, Z").verdict == "proved"


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_isogenies_are_proved_from_velu(degree):
    def isogeny(sign):
        def run(X, Z, XK, ZK):
            options = {"degree": degree, "sign": sign}
            return *laws.image(X, Z, XK, ZK, **options), laws.codomain(XK, ZK, **options)

        return run

    for sign in (1, -1):
        # Only an even degree has two models in its specification. The other is x -> -x.
        outputs = "-X, Z, -a" if (degree, sign) == (3, -1) else "X, Z, a"
        assert prove(isogeny(sign), f"iso{degree}", outputs=outputs).verdict == "proved"


def pair(P):
    return (P.x(), P.base_ring().one()) if P else (P.base_ring().one(), P.base_ring().zero())


def is_point(found, P):
    (X, Z), (x, z) = found, pair(P)
    return (X, Z) != (0, 0) and X * z == Z * x


def curves(field):
    return [EllipticCurve([0, a, 0, 1, 0]) for a in field if a**2 != 4]


@pytest.mark.parametrize("q", [3, 9, 11])
def test_the_group_laws_hold_at_every_point(q):
    for E in curves(GF(q)):
        points, a = E.points(), E.a2()
        for P in points:
            assert is_point(laws.double(*pair(P), a), 2 * P)
            assert is_point(laws.triple(*pair(P), a), 3 * P)
        for P, Q in product(points, points):
            if P != Q and (P - Q).x():
                assert is_point(laws.add(*pair(P), *pair(Q), *pair(P - Q)), P + Q)


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_an_isogeny_holds_at_every_point_and_its_dual_kills_the_origin(degree):
    tried = 0
    for E in curves(GF(23)):
        for K in (K for K in E.points() if K.order() == degree and (degree // 2 * K).x()):
            kernel, a = (
                [k * K for k in range(degree)],
                laws.codomain(*pair(K), degree=degree, sign=1),
            )
            assert (
                EllipticCurve([0, a, 0, 1, 0]).j_invariant()
                == E.isogeny(K).codomain().j_invariant()
            )
            for P in E.points():
                X, Z = laws.image(*pair(P), *pair(K), degree=degree, sign=1)
                assert (X, Z) != (0, 0) and (Z == 0) == (P in kernel)
                assert (X == 0) == (P - E(0, 0) in kernel)
            tried += 1
    assert tried > 5
