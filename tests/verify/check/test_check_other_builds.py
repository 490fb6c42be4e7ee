"""Files that are right as clang builds them for x86-64, and wrong in some other ordinary build."""

import json
import re

import pytest
from support import ROOT

from sage_sidh import check

STORED = ROOT / "tests" / "data" / "stored"
HEADER = (STORED / "v1_outputs" / "p7.h").read_text()
RUST = (STORED / "v1_outputs" / "p7.rs").read_text()
ONE = re.search(r"static const uint64_t p7_one\[1\][^;]*;", HEADER)[0]
RUST_ONE = re.search(r"pub const P7_ONE: \[u64; 1\] = [^;]*;", RUST)[0]
BITS = "#define P7_BITS 7"
OPEN = "which a build may set either way"
DIFFERS = "differs between builds"


def one(value):
    """For p = 71 the right value is 10."""
    return f"const uint64_t p7_one[1] = {{{value}}};"


def either(with_x, without_x):
    return f"#ifdef X\n{with_x}\n#else\n{without_x}\n#endif\n"


def guarded(name, text):
    return f"#ifndef {name}\n#define {name}\n{text}\n#endif\n"


def report_on(path, text):
    path.write_bytes(text.encode())
    return check(path, 71)


#: Each replaces the table of the element 1.
TABLES = [
    ("const unsigned long p7_one[1] = {10};", DIFFERS),
    ("const uint_fast32_t p7_one[1] = {10};", DIFFERS),
    ("typedef unsigned w __attribute__((mode(word)));\nconst w p7_one[1] = {10};", DIFFERS),
    (one("~0UL / 0x1999999999999999"), DIFFERS),
    ("#define WIDE(x) x##UL\n" + one("WIDE(10) << 31 >> 31"), "pastes"),
    ("#define C(a, b) a##b\nconst unsigned C(lo, ng) p7_one[1] = {10};", "pastes"),
    ("#define C(a, b) a %:%: b\nconst unsigned C(lo, ng) p7_one[1] = {10};", "pastes"),
    (either("#define loUL 11", "#define loUL 10") + one("UINT64_C(lo)"), "pastes"),
    (either("#define UL 11", "#define UL 10") + one("UINT64_C()"), "pastes"),
    ("#define W UINT64_C\n" + either("#define aUL 11", "#define aUL 10") + one("W(a)"), "pastes"),
    (either("enum { INT64_C(k) = 11 };", "enum { INT64_C(k) = 10 };") + one("kL"), "pastes"),
    (
        "#include <linux/const.h>\n" + either("#define ab 11", "#define ab 10") + one("_AC(a, b)"),
        "pastes",
    ),
    ("#define K 10\n" + either("#include <small_tables.h>", "") + one("K"), OPEN),
    (one("\n#warning /*\n" + either(11, 10) + "// */\n"), "#warning"),
    (either(r"#define \u00e9 11", r"#define \u00e9 10") + one("é"), "not ASCII"),
    (either("enum <% a, b, K %>;", "enum <% a, K %>;") + one("9 + K"), "digraphs"),
    (
        f"struct S {{ int z; \n{either('int y;', '')} int a, b; }};\n"
        "const struct S s = {0, 10, 11};\n" + one("s.a"),
        DIFFERS,
    ),
    ("enum E { e };\n" + one("(enum E)266 - 256"), DIFFERS),
    (one("2 + (uint64_t)((uint8_t **)0 + 1)"), DIFFERS),
    (one("(uint64_t)(0.1 * 100)"), "floating point"),
    (one("10 + (SIZE_MAX < UINT64_MAX)"), DIFFERS),
    (one("6 + sizeof(1 == 1)"), DIFFERS),
    (one("11 + (char)255"), DIFFERS),
    (one("10 + (-9223372036854775808 < 0)"), DIFFERS),
    (f"#if '\\377' < 0\n{one(10)}\n#else\n{one(11)}\n#endif", OPEN),
    (either("#define E(x)", "#define E") + one("9 + E(1) + 0"), OPEN),
    (either("#define uint64_t", "") + one(10), OPEN),
    (
        either("typedef uint8_t w P7_UNUSED;", "typedef uint64_t w P7_UNUSED;")
        + "const w p7_one[1] = {10};",
        OPEN,
    ),
    (either("const int k P7_UNUSED = 11;", "const int k P7_UNUSED = 10;") + one("k"), OPEN),
    (either("const int a[] = {0}, k = 11;", "const int a[] = {0}, k = 10;") + one("k"), OPEN),
    ("typedef const int c;\n" + either("c k = 11;", "c k = 10;") + one("k"), OPEN),
    (either("enum { V0 = 11 };", "enum { V0 = 10 };") + "#define V V0\n" + one("V"), OPEN),
    (
        "uint64_t p7_one[1] = {10};\n"
        + either("__attribute__((constructor)) void f(void) { int i; ++*p7_one; }", ""),
        "not const",
    ),
    (
        either("uint64_t (p7_one)[1] = {11}; void f(void) { int i;", "") + one(10) + "\n"
        f"{either('}', '')}",
        OPEN,
    ),
    (either("#pragma weak p7_one", "") + one(10), "linker"),
    (either('extern const uint64_t p7_one[1] __asm__("other");', "") + one(10), "linker"),
    (one(10) + "\n" + guarded("__CLANG_STDINT_H", "#define p7_one p7_modulus"), "hides"),
    (
        guarded("_GCC_WRAP_STDINT_H", "#define TEN")
        + f"#ifdef TEN\n{one(10)}\n#else\n{one(11)}\n#endif",
        OPEN,
    ),
    (
        either("#define TEN_H", "")
        + guarded("TEN_H", "#define TEN")
        + f"#ifdef TEN\n{one(10)}\n#else\n{one(11)}\n#endif",
        OPEN,
    ),
    ("#define FIRST(a, ...) a\n" + one("FIRST(10, 1'0) + FIRST(1, 1'0)"), "apostrophe"),
    (
        'const char *a = R"(" /* )"; const uint64_t p7_one[1] = {10 /* */\n};',
        "raw string",
    ),
    ("#define DROP(x)\n" + one("10 DROP(;)\n" + either("+ 1", "")), OPEN),
    ("#define DROP(x)\n#define D DROP(\n" + one("10 D;)\n" + either("+ 1", "")), "parenthesis"),
    (f"#if 0\n#elifdef P7_BITS\n{one(10)}\n#else\n{one(11)}\n#endif", "#elifdef"),
    (one(10) + "\n" + either("const uint64_t p7_ell2_log_unsigned[1] = {0};", ""), OPEN),
    ("#include <sys/types.h>\nconst ino_t p7_one[1] = {10};", DIFFERS),
    ("#undef LONG_MAX\n#include <limits.h>\n" + one("10 + (LONG_MAX < 1LL << 40)"), DIFFERS),
    (
        either("uint64_t p7_one[1]{11}; namespace b { int i;", "")
        + f"{one(10)}\n{either('}', '')}",
        OPEN,
    ),
    (one("10 // \\\n\r+ 1\n"), "carriage return"),
    ("const uint64_t P7_one[1] = {10}, *p7_one = p7_modulus;", "P7_one"),
]


@pytest.mark.parametrize(("table", "cause"), TABLES)
def test_a_table_that_another_build_changes_fails(table, cause, tmp_path):
    report = report_on(tmp_path / "p7.h", HEADER.replace(ONE, table))
    assert not report.ok and cause in repr(report), report


@pytest.mark.parametrize(
    "table",
    [
        one("10UL"),
        one("(unsigned char)5 * 2ULL"),
        guarded("TEN_H", one(10)),
        one("UINT64_C( 0xA )"),
        either("#include <windows.h>\n#include <valgrind/memcheck.h>", "") + one(10),
    ],
)
def test_a_table_that_no_build_changes_passes(table, tmp_path):
    report = report_on(tmp_path / "p7.h", HEADER.replace(ONE, table))
    assert report.ok, report


@pytest.mark.parametrize("value", ["8 - 1", "14 / 2", "1 ? 7 : 0"])
def test_a_macro_without_its_parentheses_fails(value, tmp_path):
    report = report_on(tmp_path / "p7.h", HEADER.replace(BITS, f"#define P7_BITS {value}"))
    assert not report.ok and "parentheses" in repr(report), report


@pytest.mark.parametrize("seven", ["enum { K = 7 };", "enum { K = 7 };\n#define K K"])
def test_a_macro_that_is_zero_to_the_preprocessor_fails(seven, tmp_path):
    report = report_on(tmp_path / "p7.h", HEADER.replace(BITS, f"{seven}\n#define P7_BITS K"))
    assert not report.ok and "#if reads as 0" in repr(report), report


WRONG = "pub const P7_ONE: [u64; 1] = [11];"
RUST_TABLES = [
    (f"// \r/*\n{WRONG}\n// */ {RUST_ONE.replace(chr(10), '')}", "carriage return"),
    (
        f"fn f() {{ ['\\x41','\"']; }} {WRONG} // \" }} {RUST_ONE.replace(chr(10), '')}",
        "P7_ONE[0]: wrong",
    ),
    (
        f'fn f() {{ stringify!("a"r"\\" {{"); }} {WRONG} // "}} }} ' + RUST_ONE.replace("\n", ""),
        "raw string",
    ),
]


@pytest.mark.parametrize(("table", "cause"), RUST_TABLES)
def test_rust_is_cut_into_words_as_rustc_cuts_it(table, cause, tmp_path):
    report = report_on(tmp_path / "p7.rs", RUST.replace(RUST_ONE, table))
    assert not report.ok and cause in repr(report), report


def test_a_string_is_no_number_in_rust(tmp_path):
    text = RUST.replace("P7_BITS: usize = 7", 'P7_BITS: &str = "7"')
    assert "P7_BITS: unreadable" in repr(report_on(tmp_path / "p7.rs", text))


@pytest.mark.parametrize("word", ["10", "0b1010", "0x0_a"])
def test_a_string_in_json_is_hexadecimal(word, tmp_path):
    document = json.loads((STORED / "v1.json").read_text())
    document["tables"]["one"]["words"] = [word]
    (tmp_path / "t.json").write_text(json.dumps(document))
    assert "one: unreadable" in repr(check(tmp_path / "t.json", document["expression"]))


@pytest.mark.parametrize("condition", ["#ifdef COMPRESS", "#ifndef RADIX"])
def test_library_tables_are_judged_wherever_they_may_be_included(condition, tmp_path):
    folder = STORED / "v1_pqcrypto"
    text = (folder / "V1_compressed_pair_tables.c").read_text()
    text = re.sub(r"0x\w{16}(?=,)", f"\\g<0>\n{condition}\n^ 1\n#endif\n", text, count=1)
    (tmp_path / "tables.c").write_text(text)
    report = check([tmp_path / "tables.c", folder / "V1_compressed_constants.h"], "2^66*3^61-1")
    assert "different in the" in repr(report), report


def test_a_file_cannot_answer_for_its_macro(tmp_path):
    text = HEADER.replace(BITS, "#define P7_BITS 8") + "#define sage_sidh_probe_P7_BITS other\n"
    text += '__int128 seven __asm__("sage_sidh_probe_P7_BITS") = 7;'
    assert "P7_BITS: wrong" in repr(report_on(tmp_path / "p7.h", text))


def test_the_rows_of_a_library_table_are_judged(tmp_path):
    text = (STORED / "v1_pqcrypto" / "V1_compressed_constants.h").read_text()
    table = re.search(r"table_r_qr\[(\d+)\]\[(\d+)\]([^=]*)=([^;]*);", text)
    words = ", ".join(re.findall(r"0x\w+", table[4]))
    turned = f"table_r_qr[{table[2]}][{table[1]}]{table[3]}= {{{words}}};"
    (tmp_path / "t.h").write_text(text.replace(table[0], turned))
    assert "declared with rows of 3 words" in repr(check(tmp_path / "t.h", "2^66*3^61-1"))
