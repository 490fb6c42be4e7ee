"""Programs that know nothing of this package use its generated files, and agree with Sage."""

import re
from pathlib import Path

import pytest
from sage.all import ZZ
from support import ROOT, STRICT, run, tool

from sage_sidh import Parameters, emit, generate

HERE = Path(__file__).parent
UNPUBLISHED = "2^175*3^108-1"


@pytest.fixture(scope="module")
def formulas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formulas")
    emit(["precomputed.*", "cyclotomic.*"], formats="c").write(folder)
    return folder


def agrees_with_sage(command, parameters, ell, folder):
    header = (folder / "sike.h").read_text()
    radix, limbs = (int(re.search(rf"SIKE_{name} (\d+)", header)[1]) for name in ("RADIX", "LIMBS"))
    window = int(re.search(rf"SIKE_ELL{ell}_WINDOW (\d+)", header)[1])
    P, Q = parameters.pairing_basis(ell)
    U, order = P.curve().random_point(), ZZ(ell) ** ZZ(parameters.p + 1).valuation(ell)
    words = [
        word
        for coordinate in U.xy()
        for part in coordinate.polynomial().padded_list(2)
        for word in ZZ(part).digits(2**radix, padto=limbs)
    ]
    printed = run(*command, input=" ".join(map(str, words))).splitlines()
    rows = [list(map(int, re.findall(r"-?\d+", line))) for line in printed]
    base, field = P.tate_pairing(Q, order, 2), P.curve().base_ring()
    assert len(rows) == 6
    for point, (real, imaginary, digits) in ((P, rows[:3]), (Q, rows[3:])):
        expected = point.tate_pairing(U, order, 2)
        assert field([ZZ(real, 2**radix), ZZ(imaginary, 2**radix)]) == expected
        assert base ** ZZ(digits, ell**window) == expected


def is_shifted(parameters, ell):
    torsion = parameters.torsion(ell)
    return torsion.exponent % torsion.window.width != 0


@pytest.mark.parametrize(
    ("prime", "windows", "options"),
    [
        ("p434", {2: 4, 3: 3}, {}),
        ("p434", {2: 5, 3: 1}, {"word": 32}),
        (UNPUBLISHED, {2: 5, 3: 3}, {"radix": "auto"}),
        (UNPUBLISHED, {2: 3, 3: 5}, {"word": 32, "radix": "auto"}),
        (UNPUBLISHED, {2: 4, 3: 2}, {"logs": ["unsigned"]}),
        ("p426", {3: 3, 5: 2}, {}),
        ("4*3^2*7^2*11^3-1", {7: 1, 11: 2}, {"radix": 13}),
        ("2^4*3^3-1", {2: 4, 3: 2}, {}),
    ],
)
def test_c_program(prime, windows, options, formulas, tmp_path):
    parameters = Parameters(prime, windows)
    generate(parameters, formats=["c"], name="sike", **options).write(tmp_path)
    for ell in windows:
        flags = [f"-DELL={ell}", *["-DSHIFTED"] * is_shifted(parameters, ell)]
        flags += ["-DUNSIGNED"] * ("logs" in options)
        flags += [
            "-O1",
            "-fno-inline",
            "-fsanitize=address,undefined",
            "-fno-sanitize-recover=all",
            *STRICT,
        ]
        program = tmp_path / f"pairings{ell}"
        flags += [f"-I{folder}" for folder in (tmp_path, formulas, ROOT / "examples/programs/c")]
        run(tool("cc"), "-std=c99", *flags, HERE / "pairings.c", "-o", program)
        agrees_with_sage([program], parameters, ell, tmp_path)


@pytest.mark.parametrize("compiler", [("cc", "-std=c99"), ("c++", "-xc++")])
def test_two_headers_share_a_file_and_several_files_share_them(compiler, tmp_path):
    for prime in ("p182", "2^3*3-1", "p251"):
        generate(prime, formats=["c"]).write(tmp_path)
    includes = "".join(f'#include "{name}.h"\n' for name in ("p182", "p5", "p251", "p182"))
    (tmp_path / "a.c").write_text(includes + "int low(void) { return (int)p5_modulus[0]; }\n")
    (tmp_path / "b.c").write_text(
        includes + "#include <stdio.h>\nint low(void);\n"
        'int main(void) { return printf("%d %d", low(), P182_BITS) < 0; }\n'
    )
    run(tool(compiler[0]), compiler[1], *STRICT, "a.c", "b.c", "-o", "both", cwd=tmp_path)
    assert run(tmp_path / "both") == "23 182"


@pytest.mark.parametrize(
    ("prime", "options"),
    [
        ("p434", {}),
        ("p426", {"word": 32, "radix": "auto"}),
        ("2^3*3-1", {"word": 8, "montgomery": False, "logs": "signed,unsigned"}),
        ("p182", {"name": "a_long_name_of_nearly_forty_characters"}),
    ],
)
def test_rust_is_no_std_without_warnings_and_formatted(prime, options, tmp_path):
    (path,) = generate(prime, formats=["rust"], **options).write(tmp_path)
    (tmp_path / "lib.rs").write_text(f"#![no_std]\npub mod {path.stem};\n")
    flags = ["--crate-type=lib", "--edition=2021", "--emit=metadata", "-Dwarnings"]
    run(tool("rustc"), *flags, "lib.rs", cwd=tmp_path)
    assert run(tool("rustfmt"), input=path.read_text()) == path.read_text()
