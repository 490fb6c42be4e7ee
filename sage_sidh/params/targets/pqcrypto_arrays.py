"""
The arrays of Microsoft's PQCrypto-SIDH v3.5.1, file by file.

Most are our tables under other names. A few small ones exist only in this library. The library also
has habits that differ from one published prime to the next, which are kept here, so that its own
four primes come out exactly as it ships them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod

from sage_sidh.arithmetic.weierstrass import AffineCurve
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.table import Table
from sage_sidh.params.targets.pqcrypto_macros import order_words
from sage_sidh.params.torsion.bases import from_e0

#: The library's name and ours for the arrays that both plain and compressed keys use.
_SHARED = {
    "Alice_order": "ell2_order",
    "Bob_order": "ell3_order",
    "Montgomery_R2": "montgomery_r2",
    "Montgomery_one": "one",
    "strat_Alice": "ell2_strategy",
    "strat_Bob": "ell3_strategy",
}
#: The same for each file, by the ending of its name.
RENAMED = {
    "constants.h": _SHARED | {"A_gen": "ell2_plain_basis_x", "B_gen": "ell3_plain_basis_x"},
    "compressed_constants.h": _SHARED
    | {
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
    },
    "compressed_pair_tables.c": {
        "T_tate2_firststep_P": "ell2_first_line_p",
        "T_tate2_P": "ell2_lines_p",
        "T_tate2_firststep_Q": "ell2_first_line_q",
        "T_tate2_Q": "ell2_lines_q",
    },
    "compressed_dlog_tables.c": {
        "ph2_Texp": "ell2_log_torus_roots",
        "ph2_Log": "ell2_log_torus_digits",
        "ph2_G": "ell2_log_torus_leaves",
        "ph2_CT": "ell2_log_torus",
        "ph3_T": "ell3_log_signed",
        "ph3_T1": "ell3_log_signed",
        "ph3_T2": "ell3_log_signed_shifted",
    },
}


def _integer(name: str, value: int, description: str) -> Table:
    return Table(name=name, entry="integer", description=description, compute=lambda: value)


def _element(name: str, value: int, description: str) -> Table:
    return Table(name=name, entry="fp", description=description, compute=lambda: value)


def _multiples_of_p(parameters: Parameters, name: str) -> Iterator[Table]:
    p = parameters.prime.value
    yield _integer(name, p, "This is the prime p.")
    yield _integer(f"{name}x2", 2 * p, "This is the integer 2p.")
    yield _integer(f"{name}x4", 4 * p, "This is the integer 4p.")
    if parameters.prime.preset.name != "p751":
        yield _integer(f"{name}x8", 8 * p, "This is the integer 8p.")
    yield _integer(f"{name}p1", p + 1, "This is the integer p + 1.")


def _points_of_order_three(parameters: Parameters) -> Iterator[Table]:
    """Yield what the library stores of the 3-torsion of `E_0`."""
    field, three = parameters.arithmetic, parameters.torsion(3)
    e0, low = AffineCurve(field, 0, 1), f"[3^{three.exponent - 1}]"
    S, T = (e0.multiply(point, three.order // 3) for point in three.basis)
    assert S is not None and T is not None
    difference, total = e0.add(S, (T[0], field.neg(T[1]))), e0.add(S, T)
    assert difference is not None and total is not None
    yield Table(
        name="XQB3",
        entry="fp2",
        description=f"This is the abscissa of {low}Q, which has order 3, for the Q of B_gen.",
        compute=lambda: from_e0(field, T[0]),
    )
    yield Table(
        name="B_gen_3_tors",
        entry="fp2",
        shape=(4, 2),
        description="These are the points S, T, S - T and S + T of order 3, each as x then y. "
        f"Here S = {low}P and T = {low}Q, for the points P and Q of B_basis_zero.",
        compute=lambda: (S, T, difference, total),
    )


def _compression_constants(parameters: Parameters) -> Iterator[Table]:
    """Yield the small arrays that only this library has."""
    field, three = parameters.arithmetic, parameters.torsion(3)
    yield from _points_of_order_three(parameters)
    _, imaginary = field.unitary_power(three.pairing, three.order // 3)
    yield _element(
        "g_R_S_im",
        imaginary,
        f"This is the imaginary part of g^(3^{three.exponent - 1}), where g is the reduced Tate "
        "pairing of the two points of B_basis_zero.",
    )
    # Scalars are multiplied in Montgomery form too, modulo Bob's order.
    R = 2 ** (64 * order_words(parameters))
    use = "for Montgomery products of Bob's scalars"
    square, inverse = R**2 % three.order, pow(-three.order, -1, R)
    yield _integer("Montgomery_RB1", square, f"This is (2^NBITS_ORDER)^2 mod Bob_order, {use}.")
    yield _integer("Montgomery_RB2", inverse, f"This is -1/Bob_order mod 2^NBITS_ORDER, {use}.")
    yield _element("threeinv", pow(3, -1, parameters.prime.value), "This is 1/3 in GF(p).")
    if parameters.prime.preset.name == "p434":
        real, imaginary = field.unitary_power(three.pairing, 2 * three.cofactor)
        power = "g^(2^(OALICE_BITS + 1)), for the same g"
        yield _element("g_phiR_phiS_re", real, f"This is the real part of {power}.")
        yield _element("g_phiR_phiS_im", imaginary, f"This is the imaginary part of {power}.")


def _with_last_row_zero(table: Table) -> Table:
    _, length = table.shape
    return replace(
        table,
        description=f"{table.description} The last row is never read, and is zero.",
        compute=lambda: table.values[:-length] + [0] * length,
    )


def _joined(name: str, first: Table, second: Table) -> Table:
    return Table(
        name=name,
        entry=first.entry,
        shape=(prod(first.shape) + prod(second.shape),),
        description=f"{first.description} Four more elements end the array. {second.description}",
        compute=lambda: first.values + second.values,
    )


def unused_arrays(parameters: Parameters) -> tuple[str, ...]:
    """Return the logarithm tables for 3 that the library declares, but not for this window."""
    if parameters.torsion(3).window.divides:
        return ("ph3_T1", "ph3_T2")
    return ("ph3_T",)


def arrays_by_file(
    parameters: Parameters, generic: Mapping[str, Table], name: str, compressed: bool
) -> dict[str, list[Table]]:
    """
    Return the arrays of each file, given our ``generic`` tables and the name of the prime. The
    files for ``compressed`` keys may be left out.
    """
    ours = dict(generic)
    if compressed and parameters.prime.preset.name != "p434":
        ours["ell2_log_torus"] = _with_last_row_zero(ours["ell2_log_torus"])
    unused = unused_arrays(parameters)

    def renamed(ending: str) -> list[Table]:
        names = RENAMED[ending].items()
        return [replace(ours[our], name=their) for their, our in names if their not in unused]

    multiples = list(_multiples_of_p(parameters, name))
    files = {"constants.h": multiples + renamed("constants.h")}
    if compressed:
        triplings = _joined("T_tate3", ours["ell3_lines"], ours["ell3_last_lines"])
        files["compressed_constants.h"] = [
            *multiples,
            *renamed("compressed_constants.h"),
            *_compression_constants(parameters),
        ]
        files["compressed_pair_tables.c"] = [*renamed("compressed_pair_tables.c"), triplings]
        files["compressed_dlog_tables.c"] = renamed("compressed_dlog_tables.c")
    return files
