"""Baseline: SIKE's tables by a plain Sage script. Usage: tables.py A B, for p = 2^A*3^B-1."""

import sys
from itertools import count, islice

from sage.all import GF, ZZ, EllipticCurve, proof

proof.all(False)
a, b = map(ZZ, sys.argv[1:])
two, three = ZZ(2) ** a, ZZ(3) ** b
p = two * three - 1
Fp, F = GF(p), GF((p, 2), "i", modulus=[1, 0, 1])
i, words = F.gen(), -(-p.nbits() // 64)
R = Fp(2) ** (64 * words)
E0, E6 = EllipticCurve(F, [1, 0]), EllipticCurve(F, [0, 6, 0, 1, 0])


def emit(name, values, parts=2):
    integers = (ZZ(F(z)[k] * R) for z in values for k in range(parts))
    limbs = (f"{limb:#018x}" for n in integers for limb in n.digits(2**64, padto=words))
    print(f"const uint64_t {name}[] = {{{', '.join(limbs)}}};")


def first_point(curve, abscissas, cofactor, is_wanted):
    points = (cofactor * curve.lift_x(x) for x in abscissas if curve.is_x_coord(x))
    return next(filter(is_wanted, points))


def rational(curve, square):
    """Yield the abscissas in GF(p) whose ordinate is in GF(p), or is not."""
    return (F(x) for x in count(1) if Fp(x**3 + curve.a2() * x**2 + x).is_square() == square)


def strategy(leaves, down, across):
    best = {1: (0, [])}
    for n in range(2, leaves + 1):
        cost, k = min(
            (best[n - k][0] + best[k][0] + k * down + (n - k) * across, k) for k in range(1, n)
        )
        best[n] = cost, [k, *best[n - k][1], *best[k][1]]
    return best[leaves][1]


def slope(S, T):
    if S != T:
        return (T.y() - S.y()) / (T.x() - S.x())
    return (3 * T.x() ** 2 + 2 * T.curve().a2() * T.x() + 1) / (2 * T.y())


def lines(T, ell, rows):
    for _ in range(rows):
        D = 2 * T
        m = slope(T, T)
        if ell == 2:
            yield from (D.x(), D.y(), m)
            T = D
        else:
            n, U = slope(T, D), T + D
            yield from (m, n, T.y() - m * T.x(), T.y() - n * T.x(), D.x() * U.x(), D.x() + U.x())
            T = U


def powers(g, base, rows):
    for _ in range(rows):
        yield from (g**-d for d in range(1, base // 2 + 1))
        g **= base


def is_above(origin):
    return lambda P: (T := 2 ** (a - 1) * P) and (T.x() == 0) == origin


def has_order_3b(P):
    return 3 ** (b - 1) * P


plain2 = [first_point(E6, (x + i for x in count()), three, is_above(k)) for k in (False, True)]
plain3 = [first_point(E6, rational(E6, k), 2 ** (a - 1), has_order_3b) for k in (True, False)]
doubles = [
    first_point(E6, rational(E6, k), three, lambda P: 2 ** (a - 2) * P) for k in (False, True)
]
P2, Q2 = (min(D.division_points(2)) for D in doubles)
P3 = first_point(E0, rational(E0, True), two, has_order_3b)
Q3 = E0(-P3.x(), i * P3.y())
for number, (P, Q) in enumerate((plain2, plain3, (P2, Q2), (P3, Q3))):
    emit(f"basis{number}", [P.x(), Q.x(), (P - Q).x()])
print(strategy(a // 2, 7, 6), strategy(b, 7, 6), strategy(a // 4, 8, 3), strategy(b // 3, 9, 3))
emit("lines_p", lines(P2, 2, a - 1), 1)
emit("lines_q", lines(Q2, 2, a - 1), 1)
emit("lines_3", lines(P3, 3, b - 1), 1)
g2, g3 = P2.tate_pairing(Q2, two, 2), P3.tate_pairing(Q3, three, 2)
emit("torus", (z[1] / (1 - z[0]) for z in powers(g2, 16, a // 4) if z != 1), 1)
emit("logs", powers(g3, 27, -(-b // 3)))
emit("shifted_logs", powers(g3**9, 27, -(-b // 3)))
for square in (True, False):
    candidates = (1 + 2 * i * r**2 for r in count(1))
    emit(f"v{square:d}", islice((1 / v for v in candidates if v.is_square() == square), 17))
U = next(k + i for k in count(1) if not (k + i).is_square())
emit("v3", (1 / (1 + U * r**2) for r in range(1, 21)))
