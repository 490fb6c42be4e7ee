"""
Instances of the newer specifications that owe them nothing: from Sage's curves and isogenies, from
Mumford arithmetic on its Jacobians, and from Riemann's theta series.

Each function returns the given values and the results, by the names of its specification.
"""

from functools import cache
from itertools import combinations, product

from sage.all import (
    GF,
    ComplexField,
    EllipticCurve,
    HyperellipticCurve,
    matrix,
    prod,
    set_random_seed,
    vector,
)


def named(names, values):
    return dict(zip(names.split(), values, strict=True))


@cache
def field():
    return GF(2**28 - 57)


def random_curve():
    return EllipticCurve([0, field().random_element(), 0, 1, 0])


def on_line(point, suffix=""):
    Z = field().random_element()
    return named(f"x{suffix} X{suffix} Z{suffix}", (point.x(), point.x() * Z, Z))


def in_plane(point, weights, suffix=""):
    Z = field().random_element()
    X, Y = (value * Z**weight for value, weight in zip(point.xy(), weights))
    return named(" ".join(name + suffix for name in "xyXYZ"), (*point.xy(), X, Y, Z))


def full_addition(weights):
    E = random_curve()
    P, Q = E.random_point(), E.random_point()
    given = in_plane(P, weights, "P") | in_plane(Q, weights, "Q")
    return given | {"a": E.a2()}, in_plane(P + Q, weights)


def full_doubling(weights):
    E = random_curve()
    P = E.random_point()
    return in_plane(P, weights) | {"a": E.a2()}, in_plane(2 * P, weights)


def modified(point):
    values = in_plane(point, (2, 3))
    return values | {"T": point.curve().a4() * values["Z"] ** 4}


def short_doubling():
    P = EllipticCurve([field().random_element(), field().random_element()]).random_point()
    return modified(P), modified(2 * P)


def to_short():
    E = random_curve()
    P, move = E.random_point(), E.isomorphism(1, -E.a2() / 3, 0, 0)
    assert not move.codomain().a2()
    return in_plane(P, (2, 3)) | {"a": E.a2()}, modified(move(P))


def from_short():
    given, results = to_short()
    return results | {"a": given["a"]}, given


def constants():
    a, C = field().random_element(), field().random_element()
    return named("a A C", (a, a * C, C)), named("a A C", (a, a, 1))


def montgomery_models(E):
    """Yield the isomorphisms over the field to curves by^2 = x^3 + ax^2 + x, as maps on x."""
    for alpha in E.two_division_polynomial().roots(multiplicities=False):
        moved = E.change_weierstrass_model(1, alpha, 0, 0)
        for scale in moved.a4().sqrt(all=True, extend=False):
            yield moved.a2() / scale, lambda x, alpha=alpha, scale=scale: (x - alpha) / scale


def isomorphism():
    while len(models := list(montgomery_models(E := random_curve()))) < 3:
        pass
    a2, move = next(model for model in models if model[0] ** 2 != E.a2() ** 2)
    assert EllipticCurve([0, a2, 0, 1, 0]).j_invariant() == E.j_invariant()
    given = on_line(E.random_point()) | {"a": E.a2(), "a2": a2}
    return given, {"X": move(given["x"]), "Z": 1}


def isogeny_from_origin():
    while not ((E := random_curve()).a2() ** 2 - 4).is_square():
        pass
    P, phi = E.random_point(), E.isogeny(E(0, 0))
    # The dual's kernel, the image of the other points of order 2, goes to the origin.
    T = next(T for T in E(0).division_points(2) if phi(T))
    a, move = next(model for model in montgomery_models(phi.codomain()) if not model[1](phi(T).x()))
    r = 1 / (move(1) - move(0))
    return on_line(P) | {"a": E.a2(), "r": r}, named("A C X Z", (a, 1, move(phi(P).x()), 1))


def cubical(point, k):
    """If the cubical point above P has Z = 1, that above [k]P has the square of psi_k."""
    psi = point.curve().division_polynomial(k, point.xy(), two_torsion_multiplicity=1)
    return (k * point).x() * psi**2, psi**2


def cubical_step():
    E = random_curve()
    R = E.random_point()
    given = named("XP ZP XQ ZQ XD ZD", (*cubical(R, 5), *cubical(R, 3), *cubical(R, 2)))
    return given | {"a": E.a2()}, named("X2 Z2 X Z", (*cubical(R, 10), *cubical(R, 8)))


def cubical_doubling():
    given, results = cubical_step()
    X, Z = results["X2"], results["Z2"]
    return {"a": given["a"], "X": given["XP"], "Z": given["ZP"]}, {"X": X, "Z": Z}


def miller_addition():
    E = random_curve()
    P, Q, U = (E.random_point() for _ in range(3))
    top, bottom = field().random_element(), field().random_element()
    given = in_plane(P, (1, 1), "P") | in_plane(Q, (1, 1), "Q") | in_plane(U, (1, 1), "U")
    value = top / bottom * P._line_(Q, U) / (P + Q)._line_(-P - Q, U)
    results = in_plane(P + Q, (1, 1)) | {"top": value, "bottom": 1}
    return given | named("a top bottom", (E.a2(), top, bottom)), results


def miller_line():
    E = random_curve()
    P, U = E.random_point(), E.random_point()
    slope = (-(2 * P).y() - P.y()) / ((2 * P).x() - P.x())
    given = named("a x y xU yU", (E.a2(), *P.xy(), *U.xy()))
    return given, named("rise run top bottom", (slope, 1, P._line_(P, U), 1))


def ordinate(y, suffix=""):
    T = field().random_element()
    return {f"Y{suffix}": y * T, f"T{suffix}": T}


def edwards_step():
    """This uses the Edwards addition law itself, and no Montgomery curve."""
    (x1, y1), (x2, y2) = ([field().random_element() for _ in "xy"] for _ in "PQ")
    rows = [[x * x, -((x * y) ** 2)] for x, y in ((x1, y1), (x2, y2))]
    a, d = matrix(rows).solve_right(vector([1 - y1**2, 1 - y2**2]))

    def total(x, y):
        return (y1 * y - a * x1 * x) / (1 - d * x1 * x * y1 * y)

    given = ordinate(y1, "P") | ordinate(y2, "Q") | ordinate(total(-x2, y2), "D")
    return given | {"ea": a, "ed": d}, ordinate(total(x1, y1), "2") | ordinate(total(x2, y2))


def edwards_isogeny(n):
    """Find a curve with a point of order n by solving for a. Sage gives the isogeny."""
    a = field()["a"].fraction_field().gen()
    while True:
        x = field().random_element()
        equation = EllipticCurve([0, a, 0, 1, 0]).division_polynomial(n, a.parent()(x))
        curves = [EllipticCurve([0, root, 0, 1, 0]) for root, _ in equation.numerator().roots()]
        if curves and curves[0].is_x_coord(x):
            break
    E = curves[0]
    K, P = E.lift_x(x), E.random_point()
    phi = E.isogeny(K)
    image = phi.x_rational_map()
    origin, scale = image(0), image(1) - image(0)
    moved = phi.codomain().change_weierstrass_model(1, origin, 0, 0)
    assert moved.a4() == scale**2 and not moved.a6()

    def y(x):
        return (x - 1) / (x + 1)

    given = ordinate(y(P.x())) | ordinate(y(x), "K") | ordinate(y((2 * K).x()), "K2")
    results = ordinate(y((image(P.x()) - origin) / scale))
    return (
        given | {"ea": E.a2() + 2, "ed": E.a2() - 2},
        results | {"ea": moved.a2() / scale + 2, "ed": moved.a2() / scale - 2},
    )


def torus_product():
    i = GF(field().order() ** 2, "i", modulus=[1, 0, 1]).gen()
    X1, Y1, X2, Y2 = (field().random_element() for _ in range(4))
    z = prod((X + i * Y) / (X - i * Y) for X, Y in ((X1, Y1), (X2, Y2)))
    # Solve (X + i)/(X - i) = z.
    X = field()(i * (z + 1) / (z - 1))
    return named("X1 Y1 X2 Y2", (X1, Y1, X2, Y2)), {"X": X, "Y": 1}


class Jacobian:
    """
    Theta coordinates on the Jacobian of a curve of genus 2, found from its group law alone.

    Translations by 2-torsion act linearly on the Kummer coordinates of Cassels and Flynn. In the
    theta basis, two of them change signs and two more exchange coordinates.
    """

    def __init__(self):
        self.field = GF((2**31 - 1) ** 2, "i", modulus=[1, 0, 1])
        x, roots = self.field["x"].gen(), [3, 14, 159, 2653, 58979]
        self.f = prod(x - root for root in roots)
        self.curve = HyperellipticCurve(self.f)
        self.group = self.curve.jacobian()(self.field)
        e = [self.group(self.curve(root, 0)) for root in roots]
        torsion = e[0] + e[1], e[2] + e[3], e[1] + e[4], e[3]
        flip1, flip2, swap1, swap2 = map(self.translation, torsion)
        (first,) = (flip1 - 1).stack(flip2 - 1).right_kernel().basis()
        self.basis = matrix([first, swap1 * first, swap2 * first, swap1 * swap2 * first])

    def random_point(self):
        points = []
        while len(points) < 2:
            x = self.field.random_element()
            if self.f(x).is_square():
                points.append(self.group(self.curve(x, self.f(x).sqrt())))
        return points[0] + points[1]

    def kummer(self, D):
        if not D:
            return vector(self.field, [0, 0, 0, 1])
        (u, v), f = D, self.f
        s, p = -u[1], u[0]
        polar = sum(p**k * (2 * f[2 * k] + f[2 * k + 1] * s) for k in range(3))
        ordinates = v[1] ** 2 * p + v[0] * v[1] * s + v[0] ** 2
        return vector([1, s, p, (polar - 2 * ordinates) / (s**2 - 4 * p)])

    def translation(self, T):
        """Return the matrix of adding T, scaled so that its square is 1."""
        rows = []
        for D in (self.random_point() for _ in range(6)):
            before, after = self.kummer(D), self.kummer(D + T)
            for a, b in combinations(range(4), 2):
                weights = {a: after[b], b: -after[a]}
                rows.append([weights.get(r, 0) * before[c] for r, c in product(range(4), repeat=2)])
        (entries,) = matrix(rows).right_kernel().basis()
        W = matrix(4, 4, list(entries))
        return W / (W**2)[0, 0].sqrt()

    def theta(self, D, names):
        return named(names, self.basis.solve_left(self.kummer(D)) * self.field.random_element())


@cache
def jacobian():
    set_random_seed(0)
    return Jacobian()


def theta_doubling():
    J = jacobian()
    P = J.random_point()
    return J.theta(P, "x y z t") | J.theta(P - P, "x0 y0 z0 t0"), J.theta(P + P, "X Y Z T")


def theta_addition():
    J = jacobian()
    P, Q = J.random_point(), J.random_point()
    given = J.theta(P, "xP yP zP tP") | J.theta(Q, "xQ yQ zQ tQ") | J.theta(P - Q, "xD yD zD tD")
    return given | J.theta(P - P, "x0 y0 z0 t0"), J.theta(P + Q, "X Y Z T")


C = ComplexField(200)
TAU = matrix(C, [[C(0.1, 1.1), C(0.3, 0.2)], [C(0.3, 0.2), C(-0.2, 0.9)]])


def theta_series(z, tau, names):
    """Return the level-2 theta functions at the point z of C^2 / (Z^2 + tau Z^2)."""

    def theta(j):
        shift = vector(C, [j & 1, j >> 1]) / 2
        lattice = (vector(n) + shift for n in product(range(-6, 7), repeat=2))
        return sum((2 * C.pi() * C.gen() * (n * tau * n + 2 * n * z)).exp() for n in lattice)

    scale = C.random_element()
    return named(names, [scale * theta(j) for j in range(4)])


def theta_isogeny():
    """Doubling z and tau is the isogeny whose kernel is Z^2 / 2."""
    z, zero = vector([C.random_element() / 4 for _ in range(2)]), vector(C, [0, 0])
    given = theta_series(z, TAU, "x y z t")
    for name, point in (("T1", [1, 0]), ("T2", [0, 1])):
        given |= theta_series(vector(C, point) / 8, TAU, " ".join(f"{name}[{k}]" for k in range(4)))
    results = theta_series(2 * z, 2 * TAU, "X Y Z T") | theta_series(zero, 2 * TAU, "X0 Y0 Z0 T0")
    return given, results


def theta_isogeny_from_kernel():
    """The codomain's own null point says which square roots to take."""
    given, results = theta_isogeny()
    null = [results[f"{name}0"] for name in "XYZT"]
    roots = matrix([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) * vector(null)
    return given | named("d[0] d[1] d[2] d[3]", roots), results
