"""``isogeny_chain`` against Sage's own isogenies."""

import pickle
import random

import pytest
from sage.all import GF, QQ, ZZ, EllipticCurve, prod, set_random_seed
from sage.schemes.elliptic_curves.hom import EllipticCurveHom

from sage_sidh import InputError, Parameters
from sage_sidh.examples import E, F, P, Q
from sage_sidh.protocol import isogeny_chain


def montgomery(p, a):
    return EllipticCurve(GF(p**2, "i", modulus=[1, 0, 1]), [0, a, 0, 1, 0])


def sages_version(phi, K):
    """Return Sage's isogeny with kernel K, moved to the codomain and the scaling of ``phi``."""
    psi = K.curve().isogeny(K, algorithm="factored")
    moved = [iso * psi for iso in psi.codomain().isomorphisms(phi.codomain())]
    (chosen,) = [chi for chi in moved if chi.scaling_factor() == phi.scaling_factor()]
    return chosen


def assert_same_points(K):
    phi, curve = isogeny_chain(K), K.curve()
    psi, dual = sages_version(phi, K), phi.dual()
    assert phi.domain() == curve and phi.degree() == K.order()
    assert dual.domain() == phi.codomain() and dual.codomain() == curve
    R = curve.random_point()
    for T in (R, R + K, K, 2 * K, curve(0), *curve(0).division_points(2)):
        assert phi(T) == psi(T) and (-phi)(T) == -psi(T), (K, T)
        assert dual(phi(T)) == phi.degree() * T, (K, T)
    S = phi.codomain().random_point()
    assert phi(dual(S)) == phi.degree() * S
    return phi


def test_every_cyclic_two_power_kernel():
    R, S = 27 * P, 27 * Q
    generators = [R + k * S for k in range(16)] + [2 * k * R + S for k in range(8)]
    for K in {2**j * G for G in generators for j in range(5)}:
        assert_same_points(K)


@pytest.mark.parametrize("p", [7, 11, 23, 127, 419, 431, 599, 1103, 1330559])
def test_random_kernels_along_a_walk(p):
    set_random_seed(p)
    curve = montgomery(p, 0)
    for _ in range(8):
        curve = assert_same_points(curve.random_point()).codomain()


@pytest.mark.parametrize("p", [19, 43])
def test_ordinary_curves(p):
    set_random_seed(p)
    field, accepted = montgomery(p, 0).base_ring(), 0
    for _ in range(25):
        a = field.random_element()
        if a**2 == 4:
            continue
        K = montgomery(p, a).random_point()
        K *= p ** K.order().valuation(p)
        try:
            phi = isogeny_chain(K)
        except InputError as error:
            assert "ordinary" in str(error) and K.order() % 2 == 0
            K *= 2 ** K.order().valuation(2)
            phi = isogeny_chain(K)
        psi, R = sages_version(phi, K), K.curve().random_point()
        assert phi(R) == psi(R) and phi(K) == 0
        assert all(step.codomain().order() == K.curve().order() for step in phi.steps())
        accepted += phi.degree() % 2 == 0
        # Sage finds a dual from its codomain, which it can do only for a small degree.
        if all(4 * step.degree() + 4 < p for step in phi.steps()):
            assert phi.dual()(phi(R)) == phi.degree() * R
    assert accepted > 3


KERNELS = [0 * P, 216 * P, 216 * Q, 108 * Q, 108 * (Q + 2 * P), 54 * Q, 144 * P, 18 * P, 12 * Q]


@pytest.mark.parametrize("K", KERNELS, ids=str)
def test_the_interface_of_a_morphism(K):
    phi = isogeny_chain(K)
    psi = sages_version(phi, K)
    assert isinstance(phi, EllipticCurveHom) and phi.is_separable()
    assert phi == psi and psi == phi and hash(phi) == hash(psi)
    assert phi != -psi and -psi != phi and -phi == -psi and -phi != phi
    assert phi.kernel_polynomial() == psi.kernel_polynomial()
    assert phi.x_rational_map() == psi.x_rational_map()
    assert phi.rational_maps() == psi.rational_maps()
    assert phi.dual() == psi.dual() and phi.dual().dual() == phi
    for chi in (phi, -phi, phi.dual(), (-phi).dual()):
        copy = pickle.loads(pickle.dumps(chi))
        assert copy == chi and hash(copy) == hash(chi) and copy.dual() == chi.dual()
        R = image = chi.domain().random_point()
        for step in chi.steps():
            assert step.dual()(step(image)) == step.degree() * image
            image = step(image)
        assert image == chi(R) == copy(R)
        assert prod(step.degree() for step in chi.steps()) == chi.degree()


def test_composition_and_sums_with_sages_morphisms():
    phi, before = isogeny_chain(27 * Q), E.isogeny(144 * P).dual()
    after, R = phi.codomain().isogeny(phi(144 * Q)), before.domain().random_point()
    assert (after * phi * before)(R) == after(phi(before(R)))
    assert (after * phi * before).degree() == 144
    assert (phi + phi)(P) == 2 * phi(P)
    assert phi.dual() * phi == E.scalar_multiplication(16) == phi.dual() * phi
    assert isogeny_chain(phi(16 * Q)) * phi in (isogeny_chain(Q), -isogeny_chain(Q))


def test_points_over_an_extension():
    phi, larger = isogeny_chain(18 * Q), E.base_extend(F.extension(3, "u"))
    for R in (larger.random_point(), larger(0), larger(18 * Q)):
        assert phi._eval(R) == sages_version(phi, 18 * Q)._eval(R)


def test_a_full_size_kernel_above_the_origin():
    parameters, dice = Parameters("p182"), random.Random(0)
    (PA, QA), (PB, QB) = parameters.basis(2), parameters.basis(3)
    K = 2 * dice.getrandbits(90) * PA + QA + PB + dice.getrandbits(90) * QB
    assert (ZZ(parameters.p + 1) // 2 * K).x() == 0
    phi = isogeny_chain(K)
    psi = sages_version(phi, K)
    assert phi(PA + QB) == psi(PA + QB) and phi.dual()(phi(PA)) == 0
    assert len({phi, -phi, isogeny_chain(-K), pickle.loads(pickle.dumps(phi))}) == 2
    with pytest.raises(InputError, match="written out up to degree"):
        phi.rational_maps()
    step = phi.steps()[0]
    assert tuple(f(*PB.xy()) for f in step.rational_maps()) == step(PB).xy()


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (5, "kernel must be a point"),
        ([P], "kernel must be a point"),
        (E, "kernel must be a point"),
        (EllipticCurve(QQ, [0, 6, 0, 1, 0])(0, 0), "the curve must be"),
        (EllipticCurve(GF(431), [0, 6, 0, 1, 0])(0, 0), "the curve must be"),
        (EllipticCurve(GF(13**2, "z"), [0, 6, 0, 1, 0])(0, 0), "the curve must be"),
        (EllipticCurve(F, [-11, 14])(2, 0), "the curve must be"),
        (montgomery(4 * 1013 - 1, 0).gens()[0], "no prime factor above 1000"),
    ],
)
def test_refused_kernels(kernel, message):
    with pytest.raises(InputError, match=message):
        isogeny_chain(kernel)


def test_a_point_of_another_curve_is_refused():
    phi = isogeny_chain(16 * P)
    with pytest.raises(InputError, match="not on the domain"):
        phi(phi.codomain()(0, 0))


@pytest.mark.parametrize("curve", [E, montgomery(431, 0), montgomery(19, 1)])
def test_the_trivial_kernel_gives_the_identity(curve):
    phi, R = isogeny_chain(curve(0)), curve.random_point()
    assert phi == phi.dual() == curve.scalar_multiplication(1) and phi(R) == R and phi.steps() == ()


def test_a_point_may_be_given_as_sages_isogenies_take_it():
    phi = isogeny_chain(16 * P)
    psi = sages_version(phi, 16 * P)
    for point in (0, ZZ(0), (0, 0), [0, 1, 0], Q.xy(), tuple(Q)):
        assert phi(point) == psi(point)
    for wrong in (1, (1, 1), (0,), (0, 0, 0), [], None, "0", (None, "x")):
        with pytest.raises(InputError, match="P must be"):
            phi(wrong)


def test_a_curve_is_made_only_from_an_element_of_the_field():
    parameters = Parameters(431)
    for a in (6, ZZ(437), QQ(12) / 2, GF(431)(6), F(6)):
        assert parameters.curve(a).a_invariants() == (0, 6, 0, 1, 0)
    for wrong in ([1, 2, 3], (6,), None, "6", True, QQ(1) / 431, ZZ["x"].gen()):
        with pytest.raises(InputError, match="a must be in GF"):
            parameters.curve(wrong)
    with pytest.raises(InputError, match="not 3 in Finite Field of size 7"):
        parameters.curve(GF(7)(3))
