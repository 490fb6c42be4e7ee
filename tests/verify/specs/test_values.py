"""The values that specifications ask for are those of Sage's curves, fields and matrices."""

from itertools import product

import pytest
from sage.all import (
    GF,
    ComplexField,
    EllipticCurve,
    ProjectiveSpace,
    elliptic_j,
    matrix,
    set_random_seed,
    vector,
)
from small_fields import abscissa, instances, quotient

from sage_sidh import prove
from sage_sidh.verify.specs import cases, specification

F = GF(103)
E = EllipticCurve([0, F(9), 0, 1, 0])
P = next(point for point in E if point.order() > 20)
Q = 7 * P
SCALES = {"a": E.a2(), "C": 2, "Z": 3, "ZP": 4, "ZQ": 5, "ZD": 6}
SYSTEMS = pytest.mark.parametrize(
    ("system", "weights"), [("jacobian", (2, 3)), ("homogeneous", (1, 1))]
)


def at(name, symbols, field=F):
    """Return the given values and the results of the one instance that has these symbols."""
    (instance,) = instances(specification(name), field, symbols)
    return instance


def placed(**points):
    """Return the symbols that put each point on ``E``. One called ``only`` has no suffix."""
    symbols = dict(SCALES)
    for name, point in points.items():
        suffix = name.removeprefix("only")
        symbols |= {f"x{suffix}": point.x(), f"y{suffix}": point.y()}
    return symbols


def point_in(values, weights, suffix=""):
    X, Y, Z = (values[letter + suffix] for letter in "XYZ")
    return E(X / Z ** weights[0], Y / Z ** weights[1])


def entries(letter, M):
    return {f"{letter}{row}{column}": M[row, column] for row, column in product(range(4), repeat=2)}


def test_matrices():
    set_random_seed(1)
    M, N, v = matrix.random(F, 4), matrix.random(F, 4), (F**4).random_element()
    _, results = at("matrix.apply", entries("m", M) | dict(zip("xyzt", v)))
    assert vector(results[name] for name in "XYZT") == M * v
    _, results = at("matrix.mul", entries("m", M) | entries("n", N))
    assert matrix(F, 4, 4, lambda row, column: results[f"R[{row}][{column}]"]) == M * N


def test_the_hadamard_transform():
    H, v = matrix(F, [[1, 1], [1, -1]]), vector(F, [2, 3, 7, 19])
    _, results = at("theta.hadamard", dict(zip("xyzt", v)))
    for name, column in (("H", v), ("HS", v.pairwise_product(v))):
        assert vector(results[f"{name}[{k}]"] for k in range(4)) == H.tensor_product(H) * column


def test_a_product_is_a_matrix_of_rank_below_two():
    K = GF(3)
    answers = {
        (tuple(given[name] for name in "xyzt"), results["holds"] == 1)
        for _, spec in cases("theta.is_product")
        for given, results in instances(spec, K)
    }
    assert answers == {(v, matrix(2, v).rank() < 2) for v in product(K, repeat=4)}


def test_a_product_of_theta_series_splits_into_their_curves():
    C = ComplexField(120)
    taus, zs = (C(0.1, 1.1), C(-0.2, 0.9)), (C(0.11, 0.07), C(0.23, -0.05))

    def theta(letter, z, tau):
        def series(shift):
            terms = ((n + shift) ** 2 * tau + 2 * (n + shift) * z for n in range(-7, 8))
            return sum((2 * C.pi() * C.gen() * term).exp() for term in terms)

        return {f"{letter}0": series(C(0)), f"{letter}1": series(C(1) / 2)}

    def split(n):
        nulls = theta("m", 0, taus[0]) | theta("n", 0, taus[1])
        points = theta("u", n * zs[0], taus[0]) | theta("v", n * zs[1], taus[1])
        return at("theta.split", nulls | points, C)[1]

    once, thrice = split(1), split(3)
    for k, tau in zip("12", taus):
        curve = EllipticCurve([0, once[f"A{k}"] / once[f"C{k}"], 0, 1, 0])
        assert abs(curve.j_invariant() / elliptic_j(tau, 120) - 1) < 1e-20
        assert abs((3 * curve.lift_x(quotient(once, k))).x() / quotient(thrice, k) - 1) < 1e-20


def test_the_cases_of_a_splitting_cover_every_pair_of_points():
    K, nulls = GF(7), {"m0": 1, "m1": 2, "n0": 1, "n1": 3}
    line = ProjectiveSpace(K, 1)
    images = {
        (line(given["u0"], given["u1"]), line(given["v0"], given["v1"])): (
            quotient(results, "1"),
            quotient(results, "2"),
        )
        for _, spec in cases("theta.split")
        for given, results in instances(spec, K, nulls)
    }
    assert len(images) == len(set(images.values())) == (len(K) + 1) ** 2


def test_a_sign_is_recovered_from_either_ordinate():
    symbols = placed(P=P) | {"xQ": Q.x(), "_y": Q.y()}
    found = list(instances(specification("recover_sign"), F, symbols))
    assert sorted(given["yQ"] for given, _ in found) == sorted([Q.y(), -Q.y()])
    for given, results in found:
        assert quotient(given, "D") == (P - Q).x() and E(results["x"], results["y"]) == Q


def test_to_keep_the_ordinate_is_not_to_recover_it():
    okeya_sakurai = "y = (xD*(xP - xQ)^2 - (xP*xQ + 1)*(xP + xQ + 2*a) + 2*a)/(2*yP)"
    assert prove(okeya_sakurai, "recover_sign", "a, xP, yP, xQ, xD", "y").verdict == "proved"
    for text in ("y = yQ", "y = -yQ"):
        assert prove(text, "recover_sign", "yQ", "y").verdict == "refuted"


@pytest.mark.parametrize("n", range(1, 5))
def test_the_multiples_of_a_basis(n):
    points = {"P": P, "Q": Q, "D": P - Q}
    given, results = at(f"xmul.basis:{n}", placed(**points))
    for name, point in points.items():
        assert (quotient(given, name), quotient(results, name)) == (point.x(), (n * point).x())


@SYSTEMS
def test_the_multiples_of_a_full_point(system, weights):
    for n in range(2, 9):
        given, results = at(f"{system}.mul:{n}", placed(only=P))
        assert (point_in(given, weights), point_in(results, weights)) == (P, n * P)


@SYSTEMS
def test_a_sum_and_a_difference(system, weights):
    given, results = at(f"{system}.cross", placed(P=P, Q=Q))
    assert [point_in(given, weights, name) for name in "PQ"] == [P, Q]
    assert [results[name] / results["Z"] for name in ("XS", "XD")] == [(P + Q).x(), (P - Q).x()]


@SYSTEMS
def test_every_point_is_a_lift_of_its_abscissa(system, weights):
    seen = set()
    for _, spec in cases(f"{system}.lift"):
        for given, results in instances(spec, F, SCALES):
            point = point_in(results, weights) if results["Z"] else E(0)
            assert quotient(given) == abscissa(point)
            seen.add(point)
    assert seen == set(E)


@SYSTEMS
def test_a_basis_is_lifted(system, weights):
    given, results = at(f"{system}.basis", placed(P=P, Q=Q))
    assert [quotient(given, name) for name in "PQD"] == [P.x(), Q.x(), (P - Q).x()]
    assert [point_in(results, weights, name) for name in "PQ"] == [P, Q]


def test_the_torus():
    i, pair = GF(103**2, "i", modulus=[1, 0, 1]).gen(), {"X": 5, "Y": 17}

    def element(values):
        return (values["X"] + i * values["Y"]) / (values["X"] - i * values["Y"])

    z = element(pair)
    assert element(at("torus.inverse", pair)[1]) == 1 / z
    for n in range(1, 9):
        assert element(at(f"torus.power:{n}", pair)[1]) == z**n
    for values in at("torus.parts", pair):
        assert values["re"] + i * values["im"] == z
    assert prove("z = (X + i*Y)/(X - i*Y)", "torus.parts", "X, Y, i", "z").verdict == "proved"
