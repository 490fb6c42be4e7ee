"""Whole Miller loops and the relations between pairings, against Sage's pairings."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from sage.all import ZZ

from sage_sidh.protocol.sage_isogeny import isogeny_chain
from sage_sidh.protocol.sage_pieces import five_pairings, table_pairings
from sage_sidh.verify.catalogue.cases import Instance, Quantity
from sage_sidh.verify.catalogue.experiments.toys import (
    field_name,
    generators,
    grid,
    parameters,
    preamble,
    tate,
)


def tate_is_weil() -> Iterator[Instance]:
    """Compare Sage's two pairings."""
    R, S = generators(71)
    for n in (2, 3, 8, 9):
        h = 72 // n
        P = h * R
        for U in (R, S, R + 5 * S):
            value = Quantity(tate(P, U, n), (h * U).weil_pairing(P, ZZ(n)))
            yield Instance(field_name(71), {"n": n, "P": P, "U": U}, {"tau(P, U)": value})


def projective_loops() -> Iterator[Instance]:
    """Compare the five pairings of a compression with Sage's."""
    names = "e(R, S)", "e(R, P)", "e(R, Q)", "e(S, P)", "e(S, Q)"
    for p in (431, 2**13 * 3**7 - 1):
        for ell in (2, 3):
            n, (R, S) = parameters(p).torsion(ell).order, parameters(p).basis(ell)
            for P, Q in ((R + S, R + ell * S), (5 * R, -S), (R, 7 * R - S)):
                wanted = [tate(*pair, n) for pair in ((R, S), (R, P), (R, Q), (S, P), (S, Q))]
                quantities = dict(zip(names, map(Quantity, five_pairings(R, S, P, Q), wanted)))
                yield Instance(field_name(p), {"R": R, "S": S, "P": P, "Q": Q}, quantities)


def table_loops(primes: Collection[int]) -> Iterator[Instance]:
    """Compare the pairings from the line tables with Sage's."""
    for p in (431, 2**13 * 3**7 - 1, 599, 587, 131, 151):
        for ell, torsion in parameters(p).torsions.items():
            if ell in primes and not torsion.why_no_tables:
                P, Q = parameters(p).pairing_basis(ell)
                other = P.curve().lift_x(P.curve().base_ring()(5))
                for U in (P, Q, 2 * P, 3 * P + Q, other, other + P + Q):
                    first, second = table_pairings(parameters(p), ell, U)
                    quantities = {
                        "tau(P, U)": Quantity(first, tate(P, U, torsion.order)),
                        "tau(Q, U)": Quantity(second, tate(Q, U, torsion.order)),
                    }
                    yield Instance(field_name(p), {"P": P, "Q": Q, "U": U}, quantities)


def adjoint() -> Iterator[Instance]:
    """Pair across an isogeny of one degree, in the torsion of the other."""
    R, other = generators(431)
    for ell, n, m in ((2, 27, 3), (3, 16, 2)):
        phi, (P, Q) = isogeny_chain(parameters(431).basis(ell)[0]), parameters(431).basis(m)
        image, dual = phi(P), phi.dual()
        for k in range(1, 5):
            T, S = phi(k * R + other), k * Q
            quantities = {
                "tau(phi(P), T)": Quantity(tate(image, T, n), tate(P, dual(T), n)),
                "tau(phi(P), phi(S))": Quantity(
                    tate(image, phi(S), n), tate(P, S, n) ** phi.degree()
                ),
            }
            inputs = {"degree": phi.degree(), "P": P, "S": S, "T": T}
            yield Instance(field_name(431), inputs, quantities)


def logs_of_pairings() -> Iterator[Instance]:
    """Compare two pairings of each point with its coordinates in a basis."""
    points = grid(71, 8, step=9)
    R1, R2 = points[1, 0], points[0, 1]
    e0 = tate(R1, R2, 8)
    for (alpha, beta), P in points.items():
        quantities = {
            "e(R1, P)": Quantity(tate(R1, P, 8), e0**beta),
            "e(R2, P)": Quantity(tate(R2, P, 8), e0**-alpha),
        }
        yield Instance(field_name(71), {"R1": R1, "R2": R2, "P": P}, quantities)


def _wrong_argument(R1: Any, R2: Any) -> str:
    return (
        f"{preamble(71)}R1, R2 = E{R1.xy()}, E{R2.xy()}\n"
        "alpha_P = 1; P = alpha_P*R1 + 2*R2; Q = 2*R1 + R2\n"
        "R2.weil_pairing(Q, 8) == R1.weil_pairing(R2, 8)^-alpha_P\n"
    )


def log_of_the_other_point() -> Iterator[Instance]:
    """Look for a coordinate of `P` in a pairing of `Q`."""
    R1, R2 = parameters(71).basis(2)
    P, Q = R1 + 2 * R2, 2 * R1 + R2
    value = Quantity(R2.weil_pairing(Q, ZZ(8)), 1 / R1.weil_pairing(R2, ZZ(8)))
    inputs = {"R1": R1, "R2": R2, "alpha_P": 1, "P": P, "Q": Q}
    yield Instance(field_name(71), inputs, {"e(R2, Q)": value}, partial(_wrong_argument, R1, R2))


def reverse_exponents(cleared: bool) -> Iterator[Instance]:
    """Compare the pairings of `[c]P + [d]Q` with `c` and `d`, with or without its cofactor 8."""
    P, Q = (8 * R for R in generators(71))
    h0, scale = tate(P, Q, 9), 1 if cleared else pow(8, -1, 9)
    points = grid(71, 9, step=8) if cleared else grid(71, 9)
    for (c, d), R in points.items():
        quantities = {
            "e(P, R)": Quantity(tate(P, R, 9), h0 ** (d * scale)),
            "e(Q, R)": Quantity(tate(Q, R, 9), h0 ** (-c * scale)),
        }
        yield Instance(field_name(71), {"P": P, "Q": Q, "R": R}, quantities)
