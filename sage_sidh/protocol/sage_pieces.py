"""The steps of key compression, each usable on its own with Sage's curves and points."""

from functools import lru_cache
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.lifting import lift_pair
from sage_sidh.formulas.roots import norm
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression import pairings
from sage_sidh.protocol.compression.logarithms import TableLogs
from sage_sidh.protocol.compression.public_bases import PublicBases
from sage_sidh.protocol.sage_curve import SageCurve

_table_logs = lru_cache(maxsize=8)(TableLogs)


def _with_tables(parameters: Parameters, ell: int) -> Torsion:
    torsion = parameters.torsion(ell)
    if torsion.why_no_tables:
        raise InputError(f"there are no tables for {ell}: {torsion.why_no_tables}")
    return torsion


def torsion_basis(curve: Any, ell: int) -> tuple[Any, Any]:
    r"""
    Return the basis of the full `\ell`-power torsion that both parties derive from the curve:
    entangled for 2 ([PDJ2020]_, Theorem 1), and from Elligator otherwise ([PDJ2020]_, §4).

    EXAMPLES::

        sage: from sage_sidh.examples import E
        sage: from sage_sidh.protocol import torsion_basis
        sage: R, S = torsion_basis(E, 2)
        sage: R.weil_pairing(S, 16).multiplicative_order()
        16
    """
    view = SageCurve(curve)
    torsion, bases, a = _with_tables(view.parameters, ell), PublicBases(view.parameters), view.a
    if ell == 2:
        points = bases.entangled(a).points
    else:
        first, second = bases.by_cofactor(a, torsion.ell)
        points = bases.with_difference(a, first.x, second.x)
    bases.require_in_class(view.line, points[:2])
    cleared = [view.line.multiply(point, torsion.cofactor) for point in points]
    R, S = map(view.point, lift_pair(view.field, a, cleared))
    return R, S


def five_pairings(R1: Any, R2: Any, P: Any, Q: Any) -> tuple[Any, ...]:
    r"""
    Return the reduced Tate pairings of `(R_1, R_2)`, `(R_1, P)`, `(R_1, Q)`, `(R_2, P)` and
    `(R_2, Q)`, from two projective Miller loops ([CJLNRU2017]_, §4). All four points must have the
    full order of the 2-power or of the 3-power torsion.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.protocol import five_pairings
        sage: R, S = 16 * P, 16 * Q
        sage: five_pairings(R, S, R + S, R - S)[3] == S.tate_pairing(R + S, 27, 2)
        True
    """
    view = SageCurve.of(R1, R2, P, Q)
    torsion = _full_torsion(view, R1, R2, P, Q)
    values = pairings.five_pairings(torsion, view.a, *map(view.affine, (R1, R2, P, Q)))
    return tuple(map(view.element, values))


def _full_torsion(view: SageCurve, *points: Any) -> Torsion:
    torsion = view.torsion_of(*points)
    ell, exponent = torsion.ell, torsion.exponent
    if not all(view.line.has_order(view.abscissa(P), ell, exponent) for P in points):
        raise InputError(f"every point must have order {ell}^{exponent}")
    return torsion


def table_pairings(parameters: Parameters, ell: int, U: Any) -> tuple[Any, ...]:
    r"""
    Return the reduced Tate pairings of both points of ``parameters.pairing_basis(ell)`` with any
    point `U` of their curve, from the line tables ([NR2019]_, §5.3 and §5.4).

    EXAMPLES::

        sage: from sage_sidh import Parameters
        sage: from sage_sidh.protocol import table_pairings
        sage: parameters = Parameters("p434"); P, Q = parameters.pairing_basis(2)
        sage: U = P.curve().random_point()
        sage: table_pairings(parameters, 2, U)[1] == Q.tate_pairing(U, 2^216, 2)
        True
    """
    torsion, sage = _with_tables(parameters, ell), parameters._sage
    if tuple(map(sage.pair, U.curve().a_invariants())) != sage.pairing_invariants(ell):
        raise InputError("the point must lie on the curve of the pairing basis")
    values = torsion.lines.pairings((sage.pair(U[0]), sage.pair(U[1]))) if U else [(1, 0)] * 2
    return tuple(U.curve().base_ring()(list(map(int, value))) for value in values)


def discrete_log(parameters: Parameters, ell: int, h: Any) -> Any:
    r"""
    Return the logarithm of `h` to the base `\tau(P, Q)`, for the points of
    ``parameters.pairing_basis(ell)``, from the logarithm tables ([NR2019]_, §6.2).

    EXAMPLES::

        sage: from sage_sidh import Parameters
        sage: from sage_sidh.protocol import discrete_log
        sage: parameters = Parameters("p434"); P, Q = parameters.pairing_basis(3)
        sage: discrete_log(parameters, 3, P.tate_pairing(Q, 3^137, 2)^123456789)
        123456789
    """
    torsion, sage = _with_tables(parameters, ell), parameters._sage
    element = sage.pair(h)
    if torsion.field.compile(norm)(element) != 1:
        raise InputError("the element is not a power of the base")
    return sage.integer(_table_logs(torsion)(element))


class Compressed(NamedTuple):
    r"""
    Two points as their curve, their prime and their four coordinates in :func:`torsion_basis`.

    EXAMPLES::

        sage: from sage_sidh.examples import E
        sage: from sage_sidh.protocol import compress, torsion_basis
        sage: R, S = torsion_basis(E, 3)
        sage: compress(R + 2 * S, S)
        Scalars (1, 2, 0, 1) in the 3-power torsion
    """

    curve: Any
    ell: int
    scalars: tuple[int, ...]

    def __repr__(self) -> str:
        return f"Scalars {self.scalars} in the {self.ell}-power torsion"


def compress(P: Any, Q: Any) -> Compressed:
    r"""
    Return two points of full 2-power or 3-power order as scalars, by five pairings and nested
    Pohlig-Hellman ([CJLNRU2017]_, §2, §4 and §5). The scalars are not normalised.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.protocol import compress
        sage: compress(27 * P, 27 * Q).ell
        2
    """
    view = SageCurve.of(P, Q)
    torsion = _full_torsion(view, P, Q)
    points = map(view.affine, (*torsion_basis(view.curve, torsion.ell), P, Q))
    return Compressed(view.curve, torsion.ell, pairings.coordinates(torsion, view.a, *points))


def decompress(compressed: Compressed) -> tuple[Any, Any]:
    r"""
    Return the points that :func:`compress` was given ([CJLNRU2017]_, §6.2, equation (8)).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.protocol import compress, decompress
        sage: decompress(compress(16 * P, 16 * Q)) == (16 * P, 16 * Q)
        True
    """
    (R, S), (a0, b0, a1, b1) = torsion_basis(compressed.curve, compressed.ell), compressed.scalars
    return a0 * R + b0 * S, a1 * R + b1 * S
