r"""
What each table of the generic target means, as the manual's page on the tables defines it.

Each table is one definition in the ``registry``. Nothing is regenerated: a basis is judged by its
properties, and the tables that follow from it are judged against the basis that was stored. In the
same way, a strategy must walk its whole tree, and need not be the one that we would choose.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from sage.all import ZZ

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.decoded import DecodedArray
from sage_sidh.verify.check.registry import FIRST_RELEASE, Scope, Shape, table
from sage_sidh.verify.check.remarks import Misshapen, Unjudged
from sage_sidh.verify.check.sqisign_basis import sqisign_basis
from sage_sidh.verify.check.strategies import (
    isogeny_weights,
    judge_path,
    judge_strategy,
    logarithm_weights,
)

#: Files have only orders and bases for the torsions of larger primes.
_LARGEST_TABULATED_PRIME = 127
#: Files have no basis on E0 if p + 1 has more small primes than this.
_MOST_PRIMES_FOR_E0 = 128
#: A field as large as this has points to spare for SQIsign's rule.
_LARGE_FIELD = 2**20

POWER_OF_THE_PAIRING = "the right power of the pairing"


def has_strategy(scope: Scope) -> bool:
    """Return whether a torsion has a strategy."""
    return scope.ell <= _LARGEST_TABULATED_PRIME


def _has_pairing_basis(scope: Scope) -> bool:
    return scope.field.order(scope.ell) != 4


def is_tabulated(scope: Scope) -> bool:
    """Return whether a torsion has tables of lines and logarithms."""
    return has_strategy(scope) and _has_pairing_basis(scope)


def expect_from_basis(
    array: DecodedArray, scope: Scope, wanted: Iterable[Any], meaning: str
) -> None:
    """Compare an array with values that follow from the stored pairing basis."""
    array.expect(wanted, meaning, basis=scope.torsion.find("pairing_basis").location())


# The field.


def _is_montgomery(scope: Scope) -> bool:
    return scope.file.layout.montgomery


@table("modulus", entry="integer", since=FIRST_RELEASE)
def _modulus(array: DecodedArray, scope: Scope) -> None:
    array.expect([scope.field.p], "the modulus of this prime")


@table("one", entry="fp", since=FIRST_RELEASE)
def _one(array: DecodedArray, scope: Scope) -> None:
    array.expect([1], "1")


@table("montgomery_r2", entry="integer", when=_is_montgomery, since=FIRST_RELEASE)
def _montgomery_r2(array: DecodedArray, scope: Scope) -> None:
    array.expect([array.layout.R**2 % scope.field.p], "R^2 mod p")


@table("montgomery_inverse", entry="integer", when=_is_montgomery, since=FIRST_RELEASE)
def _montgomery_inverse(array: DecodedArray, scope: Scope) -> None:
    array.expect([pow(-scope.field.p, -1, array.layout.R)], "-1/p mod R")


# The factors of p + 1.


def _has_curves(scope: Scope) -> bool:
    return 2 in scope.field.exponents


@table(
    "odd_primes",
    entry="unsigned",
    shape=lambda scope: (len(scope.field.exponents) - 1,),
    when=_has_curves,
    since=(0, 3, 0),
)
def _odd_primes(array: DecodedArray, scope: Scope) -> None:
    array.expect(sorted(scope.field.exponents.keys() - {2}), "the next odd prime in p + 1")


@table(
    "four_sqrt_p",
    entry="integer",
    when=lambda scope: _has_curves(scope) and scope.field.p > 16,
    since=(0, 3, 0),
)
def _four_sqrt_p(array: DecodedArray, scope: Scope) -> None:
    array.expect([int(ZZ(16 * scope.field.p).isqrt())], "4*sqrt(p), rounded down")


# Bases and strategies.


@table("ellL_order", entry="integer", since=FIRST_RELEASE)
def _order(array: DecodedArray, scope: Scope) -> None:
    array.expect([scope.field.order(scope.ell)], "the order of this torsion")


@table("ellL_cofactor", entry="integer", since=FIRST_RELEASE)
def _cofactor(array: DecodedArray, scope: Scope) -> None:
    cofactor = (scope.field.p + 1) // scope.field.order(scope.ell)
    array.expect([cofactor], "the cofactor of this torsion")


def _has_e0_basis(scope: Scope) -> bool:
    if scope.ell != 2 or len(scope.field.exponents) > _MOST_PRIMES_FOR_E0:
        return False
    if scope.field.p < _LARGE_FIELD:
        try:
            sqisign_basis(scope.field)
        except Unjudged:
            return False
    return True


@table("ellL_e0_basis_x", entry="fp2", shape=(3,), when=_has_e0_basis, since=(0, 3, 0))
def _e0_basis(array: DecodedArray, scope: Scope) -> None:
    """Signatures depend on this very basis, so no other passes."""
    P, Q = sqisign_basis(scope.field)
    array.expect([P.x(), Q.x(), (P - Q).x()], "the abscissa that SQIsign's rule gives")


@table(
    "ellL_plain_basis_x",
    entry="fp2",
    shape=(3,),
    when=lambda scope: scope.ell == 2 or scope.field.is_sike_shaped,
    since=FIRST_RELEASE,
)
def _plain_basis(array: DecodedArray, scope: Scope) -> None:
    scope.torsion.judge_triple(array)


@table("ellL_basis_x", entry="fp2", shape=(3,), when=_has_pairing_basis, since=FIRST_RELEASE)
def _basis(array: DecodedArray, scope: Scope) -> None:
    scope.torsion.judge_triple(array)
    if array.is_sound:
        scope.torsion.judge_image(array)


@table(
    "ellL_pairing_basis", entry="fp2", shape=(2, 2), when=_has_pairing_basis, since=FIRST_RELEASE
)
def _pairing_basis(array: DecodedArray, scope: Scope) -> None:
    scope.torsion.judge_pairing_basis(array)


def chain_length(scope: Scope) -> int:
    """Return the isogenies in a torsion's chain. For 2, they have degree 4."""
    return scope.exponent // 2 if scope.ell == 2 else scope.exponent


@table(
    "ellL_strategy",
    entry="unsigned",
    shape=lambda scope: (chain_length(scope) - 1,),
    when=has_strategy,
    since=FIRST_RELEASE,
)
def _strategy(array: DecodedArray, scope: Scope) -> None:
    judge_strategy(array, isogeny_weights(scope.ell))


# The pairing and its Miller lines.

_ON_THE_TANGENT = "on the tangent at its point"
ON_THE_LINE = "on the line through its points"


@table("ellL_pairing", entry="fp2", when=is_tabulated, since=FIRST_RELEASE)
def _pairing(array: DecodedArray, scope: Scope) -> None:
    expect_from_basis(array, scope, [scope.torsion.pairing], "the pairing of the basis")


def _has_doublings(scope: Scope) -> bool:
    return scope.ell == 2 and is_tabulated(scope)


def _first_doubling(array: DecodedArray, scope: Scope, point: int) -> None:
    expect_from_basis(array, scope, scope.torsion.doublings(point)[:4], _ON_THE_TANGENT)


def _later_doublings(array: DecodedArray, scope: Scope, point: int) -> None:
    expect_from_basis(array, scope, scope.torsion.doublings(point)[4:], _ON_THE_TANGENT)


for _point, _letter in enumerate("pq"):
    table(
        f"ellL_first_line_{_letter}",
        entry="fp",
        shape=(4,),
        when=_has_doublings,
        since=FIRST_RELEASE,
    )(partial(_first_doubling, point=_point))
    table(
        f"ellL_lines_{_letter}",
        entry="fp",
        shape=lambda scope: (scope.exponent - 2, 3),
        when=_has_doublings,
        since=FIRST_RELEASE,
    )(partial(_later_doublings, point=_point))


def _has_odd_lines(scope: Scope) -> bool:
    return scope.ell > 2 and is_tabulated(scope)


def _lines_per_row(ell: int) -> int:
    """Return the doublings and additions that multiply a point by ``ell``."""
    return (ell.bit_length() - 1) + (ell.bit_count() - 1)


def _odd_lines_shape(scope: Scope) -> Shape:
    rows = scope.exponent - 1
    return (rows, 6) if scope.ell == 3 else (rows, _lines_per_row(scope.ell), 3)


def _last_lines_shape(scope: Scope) -> Shape:
    return (4,) if scope.ell == 3 else (_lines_per_row(scope.ell) - 1, 3)


@table("ellL_lines", entry="fp", shape=_odd_lines_shape, when=_has_odd_lines, since=FIRST_RELEASE)
def _odd_lines(array: DecodedArray, scope: Scope) -> None:
    expect_from_basis(array, scope, scope.torsion.odd_lines.rows, ON_THE_LINE)


@table(
    "ellL_last_lines", entry="fp", shape=_last_lines_shape, when=_has_odd_lines, since=FIRST_RELEASE
)
def _last_lines(array: DecodedArray, scope: Scope) -> None:
    expect_from_basis(array, scope, scope.torsion.odd_lines.last, ON_THE_LINE)


# Logarithms.


@table(
    "ellL_log_path",
    entry="unsigned",
    shape=lambda scope: (scope.logarithms.rows + 1,),
    when=is_tabulated,
    since=FIRST_RELEASE,
)
def _path(array: DecodedArray, scope: Scope) -> None:
    judge_path(array, logarithm_weights(scope.ell, scope.logarithms.width))


def powers_shape(scope: Scope, signed: bool) -> Shape:
    """Return the rows of a table of powers, and the digits in each."""
    return scope.logarithms.rows, len(scope.logarithms.digits(signed))


def _needs_shifted_table(scope: Scope) -> bool:
    return is_tabulated(scope) and scope.logarithms.rest != 0


def _powers(array: DecodedArray, scope: Scope, signed: bool, shifted: bool) -> None:
    expect_from_basis(array, scope, scope.logarithms.powers(signed, shifted), POWER_OF_THE_PAIRING)


for _form, _signed in (("signed", True), ("unsigned", False)):
    for _ending, _shifted in (("", False), ("_shifted", True)):
        table(
            f"ellL_log_{_form}{_ending}",
            entry="fp2",
            shape=partial(powers_shape, signed=_signed),
            when=_needs_shifted_table if _shifted else is_tabulated,
            form=_form,
            since=FIRST_RELEASE,
        )(partial(_powers, signed=_signed, shifted=_shifted))


def has_torus_form(scope: Scope) -> bool:
    """Return whether a torsion and its window allow tables in torus form."""
    return _has_doublings(scope) and scope.logarithms.has_torus_form


_torus_table = partial(table, when=has_torus_form, form="torus", since=FIRST_RELEASE)


@_torus_table("ellL_log_torus", entry="fp", shape=partial(powers_shape, signed=True))
def _torus(array: DecodedArray, scope: Scope) -> None:
    expect_from_basis(array, scope, scope.logarithms.torus_powers(), POWER_OF_THE_PAIRING)


@_torus_table(
    "ellL_log_torus_roots", entry="fp", shape=lambda scope: (2 ** (scope.logarithms.width - 3) - 1,)
)
def _torus_roots(array: DecodedArray, scope: Scope) -> None:
    scope.logarithms.judge_roots(array)


@_torus_table(
    "ellL_log_torus_digits",
    entry="signed",
    shape=lambda scope: (2 ** (scope.logarithms.width - 1) - 1,),
)
def _torus_digits(array: DecodedArray, scope: Scope) -> None:
    array.expect(scope.logarithms.torus_digits(), "the logarithm of its node of the tree")


@_torus_table(
    "ellL_log_torus_leaves", entry="fp", shape=lambda scope: (2 ** (scope.logarithms.width - 2),)
)
def _torus_leaves(array: DecodedArray, scope: Scope) -> None:
    expect_from_basis(array, scope, scope.logarithms.torus_leaves(), POWER_OF_THE_PAIRING)


# Elligator. The user chooses the lengths of these tables.


def _suitable_r(field: BaseField, square: bool) -> Iterator[int]:
    """Yield the `r` below `p` for which `1 + 2ir^2` is a square, or is not. Its norm decides."""
    for r in range(1, field.p):
        if (ZZ(1 + 4 * r**4).kronecker(field.p) == 1) == square:
            yield r


def _first_suitable_r(array: DecodedArray, square: bool) -> list[int]:
    """Return a suitable `r` for each entry of an array."""
    found = list(islice(_suitable_r(array.field, square), len(array.values)))
    if len(found) < len(array.values):
        raise Misshapen(f"it has {len(array.values)} entries, and this field allows {len(found)}")
    return found


def _has_entangled_basis(scope: Scope) -> bool:
    return _has_curves(scope) and is_tabulated(Scope(scope.file, 2))


def _has_suitable_r(scope: Scope, square: bool) -> bool:
    return _has_entangled_basis(scope) and any(_suitable_r(scope.field, square))


@table("entangled_u", entry="fp2", when=_has_entangled_basis, since=FIRST_RELEASE)
def _entangled_u(array: DecodedArray, scope: Scope) -> None:
    array.expect([2 * scope.field.i], "2i")


def _entangled_r(array: DecodedArray, scope: Scope, square: bool) -> None:
    array.expect(_first_suitable_r(array, square), "the next suitable r")


def _entangled_v(array: DecodedArray, scope: Scope, square: bool, r_role: str) -> None:
    u = 2 * scope.field.i
    array.expect([1 / (1 + u * r * r) for r in _first_suitable_r(array, square)], "1/(1 + 2i*r^2)")
    r_array = scope.file.arrays.get(r_role)
    if r_array and 2 * len(r_array.array.words) != len(array.array.words):
        array.remark("wrong", "each v needs its r", array.location(), r_array.location())


for _kind, _square in (("square", True), ("nonsquare", False)):
    _when = partial(_has_suitable_r, square=_square)
    table(f"entangled_r_{_kind}", entry="fp", shape=None, when=_when, since=FIRST_RELEASE)(
        partial(_entangled_r, square=_square)
    )
    table(f"entangled_v_{_kind}", entry="fp2", shape=None, when=_when, since=FIRST_RELEASE)(
        partial(_entangled_v, square=_square, r_role=f"entangled_r_{_kind}")
    )


def _has_odd_tables(scope: Scope) -> bool:
    return any(_has_odd_lines(Scope(scope.file, ell)) for ell in scope.field.exponents)


@table("elligator_u", entry="fp2", when=_has_odd_tables, since=FIRST_RELEASE)
def _elligator_u(array: DecodedArray, scope: Scope) -> None:
    """Any non-square will do. But if the first two `v` agree on another, blame it and not them."""
    (U,) = array.values
    if U.is_square():
        array.wrong(0, "it is a square")
    elif v_array := scope.file.arrays.get("elligator_v"):
        v_array.declare("fp2")
        implied = {(1 / v - 1) / r**2 for r, v in enumerate(v_array.values[:2], 1) if v}
        if len(implied) == 1 and U not in implied:
            places = [array.at(0)] if len(v_array.values) > 1 else [array.at(0), v_array.at(0)]
            array.wrong(0, "it is not the U that its table was made with", *places)


@table("elligator_v", entry="fp2", shape=None, when=_has_odd_tables, since=FIRST_RELEASE)
def _elligator_v(array: DecodedArray, scope: Scope) -> None:
    (U,) = scope.file.find("elligator_u").values
    wanted = [1 / (1 + U * r * r) for r in range(1, len(array.values) + 1)]
    array.expect(wanted, "1/(1 + U*r^2)")
