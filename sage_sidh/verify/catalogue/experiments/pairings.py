"""Whole Miller loops and the relations between pairings, against Sage's Tate pairing."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from sage.all import ZZ

from sage_sidh.protocol.sage_isogeny import isogeny_chain
from sage_sidh.protocol.sage_pieces import five_pairings, table_pairings
from sage_sidh.verify.catalogue.claims import Instance
from sage_sidh.verify.catalogue.experiments.toys import generators, grid, parameters, preamble


def _tate(P: Any, Q: Any, n: int) -> Any:
    # With a Python integer here, Sage divides in floating point and returns a wrong value.
    return P.tate_pairing(Q, ZZ(n), 2)


def projective_loops() -> Iterator[Instance]:
    for p in (431, 2**13 * 3**7 - 1):
        for ell in (2, 3):
            n, (R, S) = parameters(p).torsion(ell).order, parameters(p).basis(ell)
            for P, Q in ((R + S, R + ell * S), (5 * R, -S), (R, 7 * R - S)):
                wanted = tuple(_tate(*pair, n) for pair in ((R, S), (R, P), (R, Q), (S, P), (S, Q)))
                yield Instance(five_pairings(R, S, P, Q), wanted, {"p": p, "P": P, "Q": Q})


def table_loops(primes: Collection[int]) -> Iterator[Instance]:
    for p in (431, 2**13 * 3**7 - 1, 599, 587, 131, 151):
        for ell, torsion in parameters(p).torsions.items():
            if ell in primes and not torsion.why_no_tables:
                P, Q = parameters(p).pairing_basis(ell)
                other = P.curve().lift_x(P.curve().base_ring()(5))
                for U in (P, Q, 2 * P, 3 * P + Q, other, other + P + Q):
                    wanted = tuple(_tate(R, U, torsion.order) for R in (P, Q))
                    yield Instance(table_pairings(parameters(p), ell, U), wanted, {"p": p, "U": U})


def adjoint() -> Iterator[Instance]:
    R, other = generators(431)
    for ell, n, m in ((2, 27, 3), (3, 16, 2)):
        phi, (P, Q) = isogeny_chain(parameters(431).basis(ell)[0]), parameters(431).basis(m)
        for k in range(1, 5):
            T = phi(k * R + other)
            got = _tate(phi(P), T, n), _tate(phi(P), phi(k * Q), n)
            wanted = _tate(P, phi.dual()(T), n), _tate(P, k * Q, n) ** phi.degree()
            yield Instance(got, wanted, {"ell": ell, "T": T})


def _wrong_argument(R1: Any, R2: Any, alpha: int, beta: int) -> str:
    return (
        f"{preamble(71)}R1, R2 = E{R1.xy()}, E{R2.xy()}\n"
        f"P = {alpha}*R1 + {beta}*R2; Q = P + R1\n"
        f"R2.tate_pairing(Q, 8, 2) == R1.tate_pairing(R2, 8, 2)^-{alpha}\n"
    )


def logs_of_pairings(other_point: bool) -> Iterator[Instance]:
    R1, R2 = parameters(71).basis(2)
    e0 = _tate(R1, R2, 8)
    for alpha in range(8):
        for beta in range(8):
            P = alpha * R1 + beta * R2
            got = _tate(R1, P, 8), _tate(R2, P + R1 if other_point else P, 8)
            snippet = partial(_wrong_argument, R1, R2, alpha, beta)
            yield Instance(got, (e0**beta, e0**-alpha), {"alpha": alpha, "beta": beta}, snippet)


def reverse_exponents(cleared: bool) -> Iterator[Instance]:
    P, Q = (8 * R for R in generators(71))
    h0, scale = _tate(P, Q, 9), 1 if cleared else pow(8, -1, 9)
    for (c, d), S in grid(71, 9).items():
        R = 8 * S if cleared else S
        wanted = h0 ** (d * scale), h0 ** (-c * scale)
        yield Instance((_tate(P, R, 9), _tate(Q, R, 9)), wanted, {"c": c, "d": d})
