"""The ``pqcrypto-sidh`` target: our tables under the names of Microsoft's PQCrypto-SIDH v3.5.1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.progress import Progress
from sage_sidh._support.rendering import render
from sage_sidh.arithmetic.addition_chains import addition_chain
from sage_sidh.arithmetic.weierstrass import AffineCurve
from sage_sidh.params.output import Output, array_text, head, limb_cell
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.definitions import all_tables, log_tables
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Entry, Table, refuse_oversize
from sage_sidh.params.targets.pqcrypto_macros import macros, obstacle, order_words
from sage_sidh.params.torsion.bases import from_e0
from sage_sidh.params.torsion.prime_power import Torsion

#: For each file, upstream's arrays that are one of our tables under another name.
_SHARED = {
    "Alice_order": "ell2_order",
    "Bob_order": "ell3_order",
    "Montgomery_R2": "montgomery_r2",
    "Montgomery_one": "one",
    "strat_Alice": "ell2_strategy",
    "strat_Bob": "ell3_strategy",
}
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


class UnsupportedParameters(InputError):
    """A prime or a window that the library cannot run."""


class _Array(NamedTuple):
    declaration: str
    description: str
    text: str


def stored_log_tables(torsion: Torsion) -> list[Table]:
    """Return the logarithm tables that the library stores for one torsion."""
    return list(log_tables(torsion, ["torus" if torsion.ell == 2 else "signed"]))


def _multiples_of_p(parameters: Parameters, name: str) -> Iterator[Table]:
    p = parameters.p
    values = {"": ("p", p), "x2": ("2p", 2 * p), "x4": ("4p", 4 * p), "x8": ("8p", 8 * p)}
    if parameters.prime.preset.name == "p751":
        del values["x8"]
    for suffix, (text, value) in (values | {"p1": ("p + 1", p + 1)}).items():
        yield Table(name + suffix, "integer", (), f"The integer {text}.", partial(int, value))


def _compression_constants(parameters: Parameters) -> Iterator[Table]:
    """Yield the small arrays that only this library has."""
    field, three = parameters.arithmetic, parameters.torsion(3)
    curve, third = AffineCurve(field, 0, 1), three.order // 3
    S: Any = curve.multiply(three.basis[0], third)
    T: Any = curve.multiply(three.basis[1], third)
    M = 2 ** (64 * order_words(parameters))
    points = (S, T, curve.add(S, (T[0], field.neg(T[1]))), curve.add(S, T))
    rows: list[tuple[str, Entry, tuple[int, ...], str, Any]] = [
        ("XQB3", "fp2", (), "x([3^(e3 - 1)]Q) for the Q of B_gen.", from_e0(field, T[0])),
        (
            "B_gen_3_tors",
            "fp2",
            (4, 2),
            "S, T, S - T, S + T, where S and T are the points of B_basis_zero times 3^(e3 - 1).",
            points,
        ),
        (
            "g_R_S_im",
            "fp",
            (),
            "The imaginary part of g^(3^(e3 - 1)), for the pairing g of B_basis_zero.",
            field.unitary_power(three.pairing, third)[1],
        ),
        ("Montgomery_RB1", "integer", (), "(2^NBITS_ORDER)^2 mod Bob_order.", M * M % three.order),
        (
            "Montgomery_RB2",
            "integer",
            (),
            "-1/Bob_order mod 2^NBITS_ORDER.",
            pow(-three.order, -1, M),
        ),
        ("threeinv", "fp", (), "The element 1/3.", pow(3, -1, parameters.p)),
    ]
    if parameters.prime.preset.name == "p434":
        power = field.unitary_power(three.pairing, 2 * three.cofactor)
        for part, value in zip(("re", "im"), power):
            rows.append((f"g_phiR_phiS_{part}", "fp", (), f"{part} of g^(2^(e2 + 1)).", value))
    for name, entry, shape, description, value in rows:
        yield Table(name, entry, shape, description, partial(lambda value: value, value))


def _arranged(parameters: Parameters, ours: dict[str, Table], name: str) -> dict[str, list[Table]]:
    """Return the tables of each file, with the library's habits of storage."""
    ours = dict(ours)
    torus = ours["ell2_log_torus"]
    if parameters.prime.preset.name != "p434":
        row = torus.shape[1]
        ours[torus.name] = replace(
            torus,
            description=f"{torus.description} The last row is never read, and is zero.",
            compute=lambda: torus.values[:-row] + [0] * row,
        )
    unused = ("ph3_T1", "ph3_T2") if parameters.torsion(3).window.divides else ("ph3_T",)
    files = {
        file: [
            replace(ours[own], name=theirs) for theirs, own in names.items() if theirs not in unused
        ]
        for file, names in RENAMED.items()
    }
    for file in ("constants.h", "compressed_constants.h"):
        files[file][:0] = _multiples_of_p(parameters, name)
    files["compressed_constants.h"] += _compression_constants(parameters)
    rows, last = ours["ell3_lines"], ours["ell3_last_lines"]
    files["compressed_pair_tables.c"].append(
        Table(
            "T_tate3",
            "fp",
            (prod(rows.shape) + prod(last.shape),),
            f"{rows.description} {last.description}",
            lambda: rows.values + last.values,
        )
    )
    return files


def _array(table: Table, layout: Layout) -> _Array:
    # An array that is empty, as ph2_Texp is for a window of 3, still needs one element in C.
    words = table.words(layout) or [0]
    dimensions: tuple[int, ...] = (len(words),)
    if table.name.startswith(("table_", "v_3_")):
        width = layout.limbs * (2 if table.name == "v_3_torsion" else 1)
        dimensions = (len(words) // width, width)
    kind = {"signed": "int", "unsigned": "unsigned int"}.get(table.entry, "uint64_t")
    cell, per_line = limb_cell(layout) if table.has_limbs else ("%d", 20)
    return _Array(
        f"const {kind} {table.name}{''.join(f'[{length}]' for length in dimensions)}",
        table.description,
        array_text(words, dimensions, cell, "{}", per_line),
    )


def pqcrypto_file_names(name: str) -> dict[str, str]:
    """Return the name of each file of the target, by its ending."""
    prefix = name[0].upper() + name[1:]
    return {ending: f"{prefix}_{ending}" for ending in ("macros.h", *RENAMED, "inv_chain.h")}


def pqcrypto_files(parameters: Parameters, name: str, progress: Progress) -> Output:
    """Return the files that port the library to ``parameters``, or refuse with the reason."""
    reason = obstacle(parameters)
    if reason:
        expression = parameters.prime.expression
        raise UnsupportedParameters(f"PQCrypto-SIDH cannot run {expression}: {reason}")
    layout = Layout.choose(parameters.p)
    order_layout = replace(layout, limbs=order_words(parameters))
    refuse_oversize((t for s in parameters.torsions.values() for t in stored_log_tables(s)), layout)
    arranged = _arranged(parameters, all_tables(parameters, layout, ("signed", "torus")), name)

    names = pqcrypto_file_names(name)
    context = {
        **head(parameters, name, ["--target", "pqcrypto-sidh"]),
        "layout": layout,
        "notes": [],
        "macros": macros(parameters, name),
    }
    files = {names["macros.h"]: render(__package__, "pqcrypto_macros.h", **context)}
    for done, (file, tables) in enumerate(arranged.items()):
        progress("computing tables", done, len(arranged))
        arrays = [_array(t, order_layout if t.name.endswith("_order") else layout) for t in tables]
        absent = [symbol for symbol in RENAMED[file] if all(t.name != symbol for t in tables)]
        files[names[file]] = render(
            __package__, "pqcrypto_arrays.c", arrays=arrays, absent=absent, **context
        )
    chain = addition_chain((parameters.p - 3) // 4)
    steps = [number for step in chain.steps for number in step]
    files[names["inv_chain.h"]] = render(
        __package__,
        "pqcrypto_chain.h",
        chain=chain,
        steps=array_text(steps, [len(steps)], "%d", "{}", 20),
        **context,
    )
    del arranged["constants.h"]
    size = sum(table.size(layout) for tables in arranged.values() for table in tables)
    return Output(
        parameters, files, [], size, command=context["command"], family=[*files, f"{name}.svg"]
    )
