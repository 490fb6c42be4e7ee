"""
The arrays of Microsoft's PQCrypto-SIDH: which of our tables each one is, and what the others mean.

The library stores 64-bit limbs in Montgomery form. Its scalars have their own, shorter length.
Most of its arrays are tables of our generic target under another name. The rest are registered
here, with ``since=None`` because the generic target does not write them.
"""

from functools import partial

from sage_sidh.verify.check.base_field import BaseField, ceiling
from sage_sidh.verify.check.chains import judge_chain, registers_of, steps_of
from sage_sidh.verify.check.decoded import DecodedArray
from sage_sidh.verify.check.meanings import (
    ON_THE_LINE,
    POWER_OF_THE_PAIRING,
    expect_from_basis,
    has_torus_form,
    powers_shape,
)
from sage_sidh.verify.check.registry import Scope, Surroundings, table
from sage_sidh.verify.check.remarks import Unjudged

_BOTH_VARIANTS = {
    "Alice_order": "ell2_order",
    "Bob_order": "ell3_order",
    "Montgomery_R2": "montgomery_r2",
    "Montgomery_one": "one",
    "strat_Alice": "ell2_strategy",
    "strat_Bob": "ell3_strategy",
}

#: The role of each array, in the groups that the library keeps in one file each.
PLAIN_CONSTANTS = _BOTH_VARIANTS | {"A_gen": "ell2_plain_basis_x", "B_gen": "ell3_plain_basis_x"}
COMPRESSED_CONSTANTS = _BOTH_VARIANTS | {
    "A_gen": "ell2_basis_x",
    "B_gen": "ell3_basis_x",
    "A_basis_zero": "ell2_pairing_basis",
    "B_basis_zero": "ell3_pairing_basis",
    "ph2_path": "ell2_log_path",
    "ph3_path": "ell3_log_path",
    "u_entang": "entangled_u",
    "U3": "elligator_u",
    "table_r_qr": "entangled_r_square",
    "table_r_qnr": "entangled_r_nonsquare",
    "table_v_qr": "entangled_v_square",
    "table_v_qnr": "entangled_v_nonsquare",
    "v_3_torsion": "elligator_v",
    "XQB3": "ell3_low_abscissa",
    "B_gen_3_tors": "ell3_low_points",
    "g_R_S_im": "ell3_low_pairing",
    "threeinv": "one_third",
    "Montgomery_RB1": "scalar_montgomery_r2",
    "Montgomery_RB2": "scalar_montgomery_inverse",
}
PAIRING_TABLES = {
    "T_tate2_firststep_P": "ell2_first_line_p",
    "T_tate2_P": "ell2_lines_p",
    "T_tate2_firststep_Q": "ell2_first_line_q",
    "T_tate2_Q": "ell2_lines_q",
    "T_tate3": "ell3_all_lines",
}
LOGARITHM_TABLES = {
    "ph2_Texp": "ell2_log_torus_roots",
    "ph2_Log": "ell2_log_torus_digits",
    "ph2_G": "ell2_log_torus_leaves",
    "ph2_CT": "ell2_log_torus_padded",
    "ph3_T": "ell3_log_signed",
    "ph3_T1": "ell3_log_signed",
    "ph3_T2": "ell3_log_signed_shifted",
}

#: The arrays that only some primes or some versions have.
OPTIONAL_ARRAYS = {
    "g_phiR_phiS_re": "ell3_image_pairing_real",
    "g_phiR_phiS_im": "ell3_image_pairing_imaginary",
    "u0_entang": "entangled_u_root",
    "Montgomery_R": "one_or_zero",
}

#: The roles of ``p434``, ``p434x2`` and so on, by what follows the name of the prime.
MULTIPLES_OF_P = {
    "": "modulus",
    "x2": "modulus_times_2",
    "x4": "modulus_times_4",
    "x8": "modulus_times_8",
    "p1": "modulus_plus_1",
}

_AS_NAMED = "the value that its name says"


def scalar_limbs(field: BaseField) -> int:
    """Return the 64-bit limbs that hold the order of either torsion."""
    return ceiling(max(field.order(2), field.order(3)).bit_length(), 64)


def _expect_integer(array: DecodedArray, value: int) -> None:
    if value >= array.layout.R:
        array.remark("wrong", "its value does not fit in its limbs")
    else:
        array.expect([value], "the integer that its name says")


def _multiple_of_p(array: DecodedArray, scope: Scope, factor: int) -> None:
    _expect_integer(array, factor * scope.field.p)


for _factor in (2, 4, 8):
    table(f"modulus_times_{_factor}", entry="integer", since=None)(
        partial(_multiple_of_p, factor=_factor)
    )


@table("modulus_plus_1", entry="integer", since=None)
def _p_plus_one(array: DecodedArray, scope: Scope) -> None:
    _expect_integer(array, scope.field.p + 1)


@table("scalar_montgomery_r2", entry="integer", since=None)
def _scalar_r2(array: DecodedArray, scope: Scope) -> None:
    R = 2 ** (64 * scalar_limbs(scope.field))
    _expect_integer(array, R * R % scope.field.order(3))


@table("scalar_montgomery_inverse", entry="integer", since=None)
def _scalar_inverse(array: DecodedArray, scope: Scope) -> None:
    R = 2 ** (64 * scalar_limbs(scope.field))
    _expect_integer(array, pow(-scope.field.order(3), -1, R))


@table("one_or_zero", entry="fp", since=None)
def _montgomery_r(array: DecodedArray, scope: Scope) -> None:
    if any(array.array.words):
        array.expect([1], _AS_NAMED)
    else:
        array.remark("note", "it is zero, not R; the library never reads it")


@table("one_third", entry="fp", since=None)
def _one_third(array: DecodedArray, scope: Scope) -> None:
    array.expect([1 / scope.field.sage(3)], _AS_NAMED)


@table("entangled_u_root", entry="fp2", since=None)
def _entangled_u_root(array: DecodedArray, scope: Scope) -> None:
    array.expect([1 + scope.field.i], _AS_NAMED)


_table_of_three = partial(table, when=lambda scope: scope.ell == 3, since=None)


@_table_of_three("ellL_low_abscissa", entry="fp2")
def _low_abscissa(array: DecodedArray, scope: Scope) -> None:
    """The multiple of order 3 of the second basis point, on `E_6`."""
    T = scope.torsion.order // 3 * scope.torsion.basis[1]
    array.expect([scope.field.from_e0(T.x())], _AS_NAMED)


@_table_of_three("ellL_low_points", entry="fp2", shape=(4, 2))
def _low_points(array: DecodedArray, scope: Scope) -> None:
    """The multiples `S` and `T` of order 3 of the basis, then `S - T` and `S + T`."""
    S, T = (scope.torsion.order // 3 * point for point in scope.torsion.basis)
    array.expect([z for point in (S, T, S - T, S + T) for z in point.xy()], _AS_NAMED)


@_table_of_three("ellL_low_pairing", entry="fp")
def _low_pairing(array: DecodedArray, scope: Scope) -> None:
    """The imaginary part of the pairing's power of order 3."""
    _, imaginary = scope.field.parts(scope.torsion.pairing ** (scope.torsion.order // 3))
    array.expect([imaginary], _AS_NAMED)


def _image_pairing(array: DecodedArray, scope: Scope, part: int) -> None:
    """One part of the pairing after the 2-isogeny to `E_6` and a whole 2-power isogeny."""
    power = scope.torsion.pairing ** (2 * scope.field.order(2))
    array.expect([scope.field.parts(power)[part]], _AS_NAMED)


_table_of_three("ellL_image_pairing_real", entry="fp")(partial(_image_pairing, part=0))
_table_of_three("ellL_image_pairing_imaginary", entry="fp")(partial(_image_pairing, part=1))


@_table_of_three("ellL_all_lines", entry="fp", shape=lambda scope: (6 * (scope.exponent - 1) + 4,))
def _all_lines(array: DecodedArray, scope: Scope) -> None:
    lines = scope.torsion.odd_lines
    expect_from_basis(array, scope, lines.rows + lines.last, ON_THE_LINE)


@table(
    "ellL_log_torus_padded",
    entry="fp",
    shape=partial(powers_shape, signed=True),
    when=has_torus_form,
    since=None,
)
def _padded_torus(array: DecodedArray, scope: Scope) -> None:
    """The torus table, whose last row may be zero. Its entries say which was meant."""
    wanted = scope.logarithms.torus_powers()
    row = len(scope.logarithms.digits(signed=True))
    if 2 * array.values[-row:].count(0) >= row:
        array.remark("note", "its last row is zero; the library never reads it")
        wanted[-row:] = [0] * row
    expect_from_basis(array, scope, wanted, POWER_OF_THE_PAIRING)


#: The macros that go with the chain of our target, and those that 0.1.0 and 0.2.0 wrote for theirs.
_REGISTER_MACROS = (
    "INV_CHAIN_STEPS",
    "INV_CHAIN_REGISTERS",
    "INV_CHAIN_SQUARINGS",
    "INV_CHAIN_PRODUCTS",
)
_WINDOW_MACROS = (
    "INV_CHAIN_POWERS",
    "INV_CHAIN_FIRST",
    "INV_CHAIN_LAST_SQUARINGS",
    "INV_CHAIN_STEPS",
)
CHAIN_MACROS = tuple(dict.fromkeys(_REGISTER_MACROS + _WINDOW_MACROS))


def chain_macros(file: Surroundings) -> tuple[str, ...]:
    """Return the macros of the kind of chain that a file has."""
    try:
        file.constant("INV_CHAIN_REGISTERS")
    except Unjudged:
        return _WINDOW_MACROS
    return _REGISTER_MACROS


@table("inv_chain", entry="unsigned", shape=None, since=None)
def _inversion_chain(array: DecodedArray, scope: Scope) -> None:
    """The addition chain that our target adds."""
    if chain_macros(scope.file) == _REGISTER_MACROS:
        _chain_on_registers(array, scope)
    else:
        _chain_of_windows(array, scope)


def _chain_on_registers(array: DecodedArray, scope: Scope) -> None:
    """A chain as in the generic target, whose macros must describe it."""
    if len(array.values) % 4:
        array.remark("wrong", "a step has four numbers, and its length is no multiple of four")
        return
    judge_chain(array, (scope.field.p - 3) // 4, "(p - 3)/4")
    if not array.is_sound:
        return
    steps = steps_of(array)
    products = sum(left != right for _, left, right, _ in steps)
    squarings = sum(n for *_, n in steps) + len(steps) - products
    for name, right in zip(
        _REGISTER_MACROS, (len(steps), registers_of(array), squarings, products)
    ):
        value, place = scope.file.constant(name)
        if value != right:
            message = f"{name} is {value}, and the chain has {right}"
            array.remark("wrong", message, array.location(), place)


def _chain_of_windows(array: DecodedArray, scope: Scope) -> None:
    """
    The chain starts from one of a table of odd powers. A step squares several times, then
    multiplies by another of them. Some squarings end it.
    """
    values, places = zip(*map(scope.file.constant, _WINDOW_MACROS))
    powers, first, last_squarings, steps = values
    squarings, indices = array.values[::2], array.values[1::2]
    if len(array.values) != 2 * steps:
        fault = "the chain does not have that many steps"
    elif min(*values, *array.values) < 0 or sum(squarings) + last_squarings > scope.field.bits:
        fault = "the chain is too long, or has a negative number"
    elif max(first, *indices) >= powers:
        fault = "the chain reads past its table of powers"
    else:
        exponent = 2 * first + 1
        for count, index in zip(squarings, indices):
            exponent = (exponent << count) + 2 * index + 1
        if exponent << last_squarings == (scope.field.p - 3) // 4:
            return
        fault = "the chain does not reach (p - 3)/4"
    array.remark("wrong", fault, array.location(), *places)
