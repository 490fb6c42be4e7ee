r"""
The steps of key compression, each usable on its own with Sage's curves and points.

Both parties can derive a basis `R, S` of the torsion from the curve alone, so a point
`P = [a]R + [b]S` can be sent as `a` and `b`. Pairings turn these two into exponents, since
`e(R, P) = e(R, S)^b` and `e(S, P) = e(R, S)^{-a}`, and discrete logarithms then find them.

EXAMPLES::

    sage: from sage_sidh.examples import E
    sage: from sage_sidh.protocol import compress, five_pairings, torsion_basis
    sage: R, S = torsion_basis(E, 3)
    sage: P, Q = 5 * R + 7 * S, R - S
    sage: base, with_R, _, with_S, _ = five_pairings(R, S, P, Q)
    sage: with_R == base^7, with_S == base^-5
    (True, True)
    sage: compress(P, Q).scalars
    (5, 7, 1, 26)
"""

from functools import lru_cache
from typing import Any, NamedTuple

from sage_sidh._support.arguments import as_instance, as_integer, as_list
from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.lifting import lift_pair
from sage_sidh.arithmetic.sage_objects import is_gaussian
from sage_sidh.formulas.roots import norm
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression import pairings
from sage_sidh.protocol.compression.logarithms import TableLogs
from sage_sidh.protocol.compression.public_bases import PublicBases
from sage_sidh.protocol.sage_curve import SageCurve, as_point

_table_logs = lru_cache(maxsize=8)(TableLogs)


def _with_tables(parameters: Parameters, ell: int) -> Torsion:
    """Return the torsion for a user's prime ``ell``, which must have pairing tables."""
    as_instance(parameters, "parameters", Parameters, "a Parameters object")
    torsion = parameters.torsion(as_integer(ell, "ell"))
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
    torsion = _with_tables(view.parameters, ell)
    bases, a = PublicBases(view.parameters), view.a
    if torsion.ell == 2:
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
    view = SageCurve.of(as_point(R1, "R1"), as_point(R2, "R2"), as_point(P, "P"), as_point(Q, "Q"))
    torsion = _full_torsion(view, R1, R2, P, Q)
    values = pairings.five_pairings(torsion, view.a, *map(view.affine, (R1, R2, P, Q)))
    return tuple(map(view.element, values))


def _full_torsion(view: SageCurve, *points: Any) -> Torsion:
    """Return the torsion whose full order all ``points`` must have."""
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
    curve = as_point(U, "U").curve()
    invariants = tuple(sage.pair(a, "each coefficient of U's curve") for a in curve.a_invariants())
    if invariants != sage.pairing_invariants(torsion.ell):
        raise InputError("the point must lie on the curve of the pairing basis")
    field = curve.base_ring() if is_gaussian(curve.base_ring()) else sage.field
    if U.is_zero():
        return field(1), field(1)
    values = torsion.lines.pairings((sage.pair(U.x()), sage.pair(U.y())))
    return tuple(field(list(map(int, value))) for value in values)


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
    element = sage.pair(h, "h")
    if torsion.field.compile(norm)(element) != 1:
        raise InputError("the element is not a power of the base")
    return sage.integer(_table_logs(torsion)(element))


class Compressed(NamedTuple):
    r"""
    Two points as their curve, their prime and their four coordinates in :func:`torsion_basis`.
    It compares, hashes and pickles by those three fields.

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
        sage: from sage_sidh.protocol import compress, torsion_basis
        sage: a0, b0, a1, b1 = compress(27 * P, 27 * Q).scalars
        sage: R, S = torsion_basis(P.curve(), 2)
        sage: (a0 * R + b0 * S, a1 * R + b1 * S) == (27 * P, 27 * Q)
        True
    """
    view = SageCurve.of(as_point(P, "P"), as_point(Q, "Q"))
    torsion = _full_torsion(view, P, Q)
    R, S = torsion_basis(view.curve, torsion.ell)
    scalars = pairings.coordinates(torsion, view.a, *map(view.affine, (R, S, P, Q)))
    return Compressed(curve=view.curve, ell=torsion.ell, scalars=scalars)


def decompress(compressed: Compressed) -> tuple[Any, Any]:
    r"""
    Return the points that :func:`compress` was given ([CJLNRU2017]_, §6.2, equation (8)).

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.protocol import compress, decompress
        sage: decompress(compress(16 * P, 16 * Q)) == (16 * P, 16 * Q)
        True
    """
    as_instance(compressed, "compressed", Compressed, "a result of compress")
    scalars = as_list(compressed.scalars, "compressed.scalars", as_integer)
    if len(scalars) != 4:
        raise InputError(f"compressed.scalars must be four integers, not {len(scalars)}")
    a0, b0, a1, b1 = scalars
    R, S = torsion_basis(compressed.curve, compressed.ell)
    return a0 * R + b0 * S, a1 * R + b1 * S
