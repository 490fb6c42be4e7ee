"""``check`` judges what a compiler makes of a file, however it is spelled, and in every build."""

import re
import shutil

import pytest
from support import ROOT

from sage_sidh import InputError, check

STORED = ROOT / "tests" / "data" / "stored"
HEADER = (STORED / "v1_outputs" / "p7.h").read_text()
RUST = (STORED / "v1_outputs" / "p7.rs").read_text()
LIBRARY_PRIME = "2^66*3^61-1"

#: For p = 71, R = 2^64 is 10. So the element 1 is stored as 10.
ONE = r"static const uint64_t p7_one\[1\][^;]*;"
BITS = r"#define P7_BITS 7.*"
RUST_ONE = r"pub const P7_ONE: \[u64; 1\] = [^;]*;"
END = r"\Z"


def edited(text, pattern, replacement):
    changed = re.sub(pattern, replacement, text)
    assert changed != text
    return changed


def report_on(folder, name, text, **others):
    for other, content in others.items():
        (folder / f"{other}.inc").write_text(content)
    (folder / name).write_text(text)
    return check(folder / name, 71)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"0x\w{16}", r"UINT64_C(\g<0>)"),
        (r"0x\w{16}", r"(uint64_t)\g<0>ULL"),
        (ONE, "typedef uint64_t felm[1];\nconst felm p7_one = {012};"),
        (ONE, "enum { K };\nuint64_t p7_one[] = {[K] = 5 * 2};"),
        (ONE, "#define TABLE(n, x) const uint64_t n[1] = {x};\nTABLE(p7_one, 10)"),
        (ONE, "#if P7_WORD_BITS == 64\n\\g<0>\n#else\nconst int p7_one[1] = {3};\n#endif"),
        (ONE, '#ifdef __cplusplus\nextern "C" {\n#endif\n\\g<0>\n#ifdef __cplusplus\n}\n#endif'),
        (ONE, "\\g<0>\n#ifdef DEBUG\nstatic uint64_t f(void) { return p7_one[0]; }\n#endif"),
        (ONE, 'const uint64_t p7_one[1] = {\n#include "ten.inc"\n};'),
        (END, "#define MINE 3\nstatic int bits(void) { return P7_BITS; }\n"),
        (BITS, "#define P7_BITS \\\\\n ((int)UINT64_C(8) /* a\n b */ - 1)"),
    ],
)
def test_any_spelling_of_c_passes(pattern, replacement, tmp_path):
    report = report_on(tmp_path, "p7.h", edited(HEADER, pattern, replacement), ten="10")
    assert report.ok and report.arrays == 38, report


OPEN = "which a build may set either way"


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (ONE, "#ifndef SMALL\n\\g<0>\n#endif", OPEN),
        (ONE, "#ifndef SMALL\n#define SMALL\n\\g<0>\n#endif", OPEN),
        (ONE, "const uint64_t p7_one[1] = {10\n#if LEVEL == 7\n+ 1\n#endif\n};", OPEN),
        (ONE, "const uint64_t p7_one[1] = {10\n%:if\\\\\ndef X\n+ 1\n/*\n*/#endif\n};", OPEN),
        (ONE, "const uint64_t p7_one[1] = {10\n#if 0\n};\n#elif X\n+ 1\n#endif\n};", OPEN),
        (ONE, "#ifndef TEN\n#define TEN 10\n#endif\nconst uint64_t p7_one[1] = {TEN};", OPEN),
        (ONE, "#define A (B + 1)\n#if A\n\\g<0>\n#endif", OPEN),
        (ONE, "#define A 1\n#ifdef B\n#undef A\n#endif\n#if A\n\\g<0>\n#endif", OPEN),
        (
            ONE,
            "#ifdef X\ntypedef char w;\n#else\ntypedef uint64_t w;\n#endif\nw p7_one[] = {10};",
            OPEN,
        ),
        (ONE, "enum { A = 9,\n#ifdef X\nB,\n#endif\nC };\nconst uint64_t p7_one[] = {C};", OPEN),
        (
            ONE,
            "#ifndef X\n#define V0 10\n#endif\n#define V(k) k\nuint64_t p7_one[] = {V(V0)};",
            OPEN,
        ),
        (ONE, 'const uint64_t p7_one[1] = {\n#include "open.inc"\n};', OPEN),
        (ONE, "const uint64_t p7_one[1] = {10\n#ifdef X\n#include <more.h>\n#endif\n};", OPEN),
        (ONE, "const uint64_t p7_one[1] = {10 * __clang__};", "depends on __clang__"),
        (ONE, "const uint64_t p7_one[1] = {10, 0};", "excess elements"),
        (ONE, "const uint64_t p7_one[1] = {(uint64_t)&p7_modulus + 10};", "as a number"),
        (ONE, "const double p7_one[1] = {10};", "integers"),
        (ONE, "uint64_t p7_one[1] = {10};\nvoid f(void) { p7_one[0]++; }", "not const"),
        (ONE, "__attribute__((weak)) const uint64_t p7_one[1] = {10};", "weak"),
        (ONE, "const uint64_t one[1] = {10};", "one: missing"),
        (ONE, "void f(void) { \\g<0> }", "one: missing"),
        (ONE, "// \\\\\nconst uint64_t p7_one[1] = {10};", "one: missing"),
        (ONE, "// ??/\nconst uint64_t p7_one[1] = {10};", "trigraphs"),
        (END, "#define p7_one p7_montgomery_r2\n", "hides the array"),
        (END, "#ifdef X\n#define p7_one p7_montgomery_r2\n#endif\n", "hides the array"),
        (END, '#ifdef X\n#include "more.h"\n#endif\n', OPEN),
        (END, "#undef P7_BITS\n", "redefined"),
        (END, "#undef P7_BITS\n#define P7_BITS (1 ? 8 : 7)\n", "redefined"),
        (END, "#ifdef X\n#undef P7_BITS\n#endif\n", OPEN),
        (BITS, "#ifndef P7_BITS\n\\g<0>\n#endif", OPEN),
        (BITS, "#define P7_BITS 7.5", "floating point"),
        (BITS, "#define P7_BITS bits()", "cannot evaluate"),
        (BITS, "#define P7_BITS ((unsigned char)264)", "it should be 7"),
        ("const int32_t", "const uint32_t", "torus_digits"),
        (r"(?s).+", "", "it is empty"),
    ],
)
def test_c_that_could_mean_something_else_fails(pattern, replacement, cause, tmp_path):
    text = edited(HEADER, pattern, replacement)
    report = report_on(tmp_path, "p7.h", text, open="10\n#ifdef X\n+ 1\n#endif\n")
    assert not report.ok and cause in repr(report), report


def test_a_designated_entry_is_found_in_an_included_file(tmp_path):
    pattern = r"(p7_ell2_basis_x\[3\]\[2\]\[1\] P7_UNUSED = )([^;]*);"
    words = [int(word, 16) for word in re.findall(r"0x\w+", re.search(pattern, HEADER)[2])]
    text = edited(HEADER, pattern, '\\1{\n#include "rows.inc"\n};')
    words[4] += 71
    rows = [f"[{k // 2}][{k % 2}] = {{ ({words[k]}) }}," for k in reversed(range(6))]
    report = report_on(tmp_path, "p7.h", text, rows="\n".join(rows))
    location = report.remarks[0].locations[0]
    assert location == (str(tmp_path / "rows.inc"), 2, "p7_ell2_basis_x", (2, 0, 0))


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"0x(\w{8})(\w{8})", r"0x\1_\2_u64"),
        (r"\[u64; 1\]", "[u64; P7_LIMBS]"),
        (r"(?s).+", "#![no_std]\npub(crate) mod tables {\n\\g<0>\n}"),
        (RUST_ONE, "type Limb = u64; const P7_ONE: [Limb; 2 * P7_LIMBS - 1] = [010; 1];"),
        (END, "/* /* */ const P7_ONE: u8 = 0; */ fn f() -> char { '}' }"),
    ],
)
def test_ordinary_rust_passes(pattern, replacement, tmp_path):
    report = report_on(tmp_path, "p7.rs", edited(RUST, pattern, replacement))
    assert report.ok and report.arrays == 38, report


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (RUST_ONE, "#[cfg(test)]\n\\g<0>", "cfg(test)"),
        (RUST_ONE, "#[cfg_attr(a, cfg(b))]\n\\g<0>", "cfg_attr"),
        (RUST_ONE, "mod inner { \\g<0> }", "another module"),
        (RUST_ONE, "m! { \\g<0> }", "might change the tables"),
        (RUST_ONE, "fn f() { \\g<0> }", "one: missing"),
        (RUST_ONE, "/* /* */ \\g<0> // */", "one: missing"),
        (RUST_ONE, 'const S: &str = r#"" \\g<0> ""#;', "one: missing"),
        (RUST_ONE, "static mut P7_ONE: [u64; 1] = [10];", "static mut"),
        (RUST_ONE, "const P7_ONE: [u64; 1] = [m!(10)];", "a macro"),
        (RUST_ONE, "const P7_ONE: [u64; 1] = [10u32];", "type u64"),
        (RUST_ONE, "const P7_ONE: [u64; 1] = [10, 0];", "2 entries"),
        (RUST_ONE, "const P7_ONE: [u64; 1] = [0x1000000000000000a];", "does not fit"),
        (RUST_ONE, "const P7_ONE: [u64; 1] = [11; 1];", "P7_ONE[0]: wrong"),
        (RUST_ONE, "const P7_ONE: [u64; 1] = [10].map(f);", "plain list"),
        (RUST_ONE, "const P7_ONE: [u64; N] = [10]; const N: usize = N;", "P7_ONE: unreadable"),
        (END, "type u64 = u8;", "already has a meaning"),
        (END, "pub use other::*;", "might change the tables"),
        (END, "const P7_ONE: [u64; 1] = [10];", "already has a meaning"),
        (r"(?s).+", "// nothing", "nothing in it was judged"),
    ],
)
def test_rust_that_could_mean_something_else_fails(pattern, replacement, cause, tmp_path):
    report = report_on(tmp_path, "p7.rs", edited(RUST, pattern, replacement))
    assert not report.ok and cause in repr(report), report


def test_a_repeated_key_in_json_is_refused(tmp_path):
    text = edited((STORED / "v1.json").read_text(), '"BITS"', '"BITS": 8, "BITS"')
    with pytest.raises(InputError, match="twice"):
        report_on(tmp_path, "p7.json", text)


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"MASK_BOB .*", "MASK_BOB ((unsigned char)3)", "MASK_BOB: wrong"),
        (r"MASK_BOB .*", r"\g<0> * sizeof(long) / 8", "depends on long"),
        (r"#define MASK_BOB .*", "#ifndef _FAST_\n\\g<0>\n#endif", OPEN),
        (r"#define MASK_BOB .*", "#ifndef _ARM64_\n\\g<0>\n#endif", "build for ARM64"),
        (r"(?s)/\*.*?\*/(.*)#define OBOB_BITS \d+", r"\1", "OBOB_BITS: missing"),
        ("#define ELL2_TORUS", "\\g<0>\n#define ELL2_FULL_SIGNED", "no tables of that form"),
        ("#define ELL2_TORUS", "\\g<0>\n#undef ELL2_TORUS", "ELL2_TORUS: missing"),
        ("#define ELL2_TORUS", "#ifndef SMALL\n\\g<0>\n#endif", OPEN),
        (END, "#define Montgomery_one Montgomery_R2\n", "hides the array"),
    ],
)
def test_damage_to_the_library_macros(pattern, replacement, cause, tmp_path):
    paths = [tmp_path / "V1_macros.h", STORED / "v1_pqcrypto" / "V1_constants.h"]
    text = (STORED / "v1_pqcrypto" / "V1_macros.h").read_text()
    paths[0].write_text(edited(text, pattern, replacement))
    report = check(paths, LIBRARY_PRIME)
    assert not report.ok and cause in repr(report), report


def test_tables_are_judged_as_the_file_that_includes_them_compiles_them(tmp_path):
    folder = shutil.copytree(STORED / "v1_pqcrypto", tmp_path / "port")
    parts = ("macros.h", "compressed_constants.h", "compressed_dlog_tables.c")
    lines = ["#define COMPRESS", *(f'#include "V1_{part}"' for part in parts)]
    lines.append("const unsigned *path = ph2_path;")
    paths = [folder / "port.c", folder / "V1_compressed_dlog_tables.c"]
    paths[0].write_text("\n".join(lines))
    assert check(paths, LIBRARY_PRIME).ok
    lines.insert(3, "#ifdef _ARM_\n#define uint64_t uint32_t\n#endif")
    paths[0].write_text("\n".join(lines))
    assert "different in the compressed build for ARM" in repr(check(paths, LIBRARY_PRIME))


def test_tables_that_include_nothing_get_types_and_lengths_from_the_header(tmp_path):
    header, constants = (STORED / "v1_pqcrypto" / f"V1_{k}.h" for k in ("macros", "constants"))
    text = edited(constants.read_text(), r"#include <stdint.h>", "")
    (tmp_path / "P163.c").write_text(edited(text, r"\[3\]", "[NWORDS64_FIELD]"))
    assert check([header, tmp_path / "P163.c"], LIBRARY_PRIME).ok
    (tmp_path / "P163.c").write_text(f'#include "{header}"\n#ifdef TABLES\n{text}\n#endif')
    assert "A_gen: unreadable" in repr(check(tmp_path / "P163.c", LIBRARY_PRIME))


def test_another_projects_macros_are_not_called_wrong(tmp_path):
    (tmp_path / "fp.h").write_text("#define NWORDS_FIELD 4\n#define PRIME 5\n")
    report = check(tmp_path / "fp.h", "p434")
    (remark,) = report.remarks
    assert remark.kind == "unreadable" and "PQCrypto-SIDH v3.5.1" in remark.message
