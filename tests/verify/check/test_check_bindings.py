"""Other people's constants, judged by a bindings file. The right values come from Sage itself."""

import re
import tomllib
from itertools import count, islice

import pytest
from sage.all import GF, ZZ, EllipticCurve, set_random_seed
from support import ROOT, as_users_save, cli, refusal

from sage_sidh import InputError, check, check_bindings, find_primes, generate
from sage_sidh.verify.check.bindings.file import read_bindings

P = 2**33 * 3**19 - 1
F = GF((P, 2), "i", modulus=[1, 0, 1])
R = 2 ** (3 * 23)


def limbs(n):
    return ", ".join(map(hex, ZZ(n).digits(2**23, padto=3)))


def fp2(z):
    real, imaginary = F(z).polynomial().padded_list(2)
    return f"{{{{{limbs(real * R)}}},\n {{{limbs(imaginary * R)}}}}}"


def basis(order):
    set_random_seed(1)
    return EllipticCurve(F, [0, 6, 0, 1, 0]).torsion_basis(order)


A, B = basis(3**19)
NON_SQUARES = list(islice((k for k in count(1) if not (k + F.gen()).is_square()), 4))
SOURCE = f"""
#define JOIN(a, b) a##b
#define POINTS JOIN(lib_, points)
#define BITS (2 * 32)
enum {{ DEPTH = 2 }};
typedef struct {{ uint32_t re[3], im[3]; }} fp2;
typedef union {{ struct {{ uint32_t v0, v1, v2; }}; uint32_t all[3]; }} fp;
typedef struct {{ int _mp_alloc, _mp_size; uint64_t *_mp_d; }} mpz[1];
static const uint32_t MODULUS[4] = {{{limbs(P)}}};
const fp THIRD = {{.all = {{{limbs(GF(P)(R) / 3)}}}}};
const fp2 UNITS[2] = {{{fp2(1)},
 {fp2(-F.gen())}}};
const struct {{ _Bool known; fp2 x[3]; }} POINTS = {{1, {{{fp2(A.x())},
 {fp2(B.x())},
 {fp2((A - B).x())}}}}};
const mpz LARGE = {{{{0, 2,
 (uint64_t[]){{0xd, 0x1}}}}}};
const int8_t SIGNS[2] = {{[1] = -0x1}};
const uint8_t TRIES[2][2] = {{{{{NON_SQUARES[0]:#x}, {NON_SQUARES[1]:#x}}},
 {{{NON_SQUARES[2]:#x}, {NON_SQUARES[3]:#x}}}}};
const unsigned WALK[3] = {{2, 1, 1}};
"""
BINDINGS = """
prime = "2^33*3^19-1"
[[source]]
file = "t.h"
radix = 23
montgomery = true
constants = [
    { name = "BITS", integer = "bits(p)" },
    { name = "MODULUS", integer = "p" },
    { name = "THIRD", element = "1/3" },
    { name = "UNITS", element = [1, "i^p"] },
    { name = "POINTS.x", basis = "3^19", curve = 6 },
    { name = "LARGE", integer = "next_prime(2^64)" },
    { name = "SIGNS", integer = [0, -1] },
    { name = "TRIES", search = "k + i", square = false },
    { name = "WALK", strategy = 4, depth = "DEPTH" },
]
"""


def report_on(folder, source=SOURCE, bindings=BINDINGS, name="t.h"):
    (folder / name).write_text(source)
    (folder / "b.toml").write_text(bindings)
    return check_bindings(folder / "b.toml")


def one_binding(binding, file="t.h", more=""):
    return f'prime = 431\n[[source]]\nfile = "{file}"\n{more}\nconstants = [{{ {binding} }}]'


def failures(report):
    return [remark for remark in report.remarks if remark.kind != "note"]


def test_right_constants_pass_and_the_rest_is_listed(tmp_path):
    (tmp_path / "t.h").write_bytes(as_users_save(SOURCE + "#define N 3\nconst int OTHER = 1;"))
    (tmp_path / "b.toml").write_bytes(as_users_save(BINDINGS))
    outcome = cli("check", tmp_path / "b.toml", "--json")
    assert (outcome.status, outcome.json["arrays"], outcome.json["constants"]) == (0, 8, 1)
    unbound, builds = (finding["message"] for finding in outcome.json["findings"])
    assert set(unbound.split(": ")[1].split(", ")) == {"part of lib_points", "OTHER", "N"}
    assert "only with the flags" in builds


WORDS = list(re.finditer("0x[0-9a-f]+", SOURCE))


def line_of(word):
    return SOURCE.count("\n", 0, word.start()) + 1


LAST_OF_EACH_LINE = list({line_of(word): word for word in WORDS}.values())


@pytest.mark.parametrize(
    "word",
    [
        pytest.param(word, marks=() if word in LAST_OF_EACH_LINE[::3] else pytest.mark.exhaustive)
        for word in LAST_OF_EACH_LINE
    ],
    ids=line_of,
)
def test_a_wrong_word_is_found_on_its_line(word, tmp_path):
    changed = hex(int(word[0], 16) ^ 2)
    report = report_on(tmp_path, SOURCE[: word.start()] + changed + SOURCE[word.end() :])
    (remark,) = failures(report)
    # Either part of an abscissa may be at fault, so the remark names the line where it starts.
    is_abscissa = "POINTS" in remark.locations[0].symbol
    lines = {line_of(word), line_of(word) - is_abscissa}
    assert remark.kind == "wrong" and lines & {place.line for place in remark.locations}, report


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2 * 32", "2 * 31", "t.h:4: BITS: wrong: it is 62, and should be 64"),
        ("DEPTH = 2", "DEPTH = 1", "keeps 2 points, and there is room for 1"),
        ("{2, 1, 1}", "{2, 2, 1}", "WALK[1]: wrong"),
        ("{0, 2,", "{0, 1,", "LARGE[0]._mp_d[0]: wrong"),
        (fp2(B.x()), fp2((2 * A).x()), "dependent"),
        (fp2(B.x()), fp2((3 * B).x()), "not the abscissa of a point of order '3^19'"),
        (fp2(B.x()), fp2((2 * B).x()), "not the difference"),
        (limbs(GF(P)(R) / 3), limbs(ZZ(GF(P)(R) / 3) + P), "not reduced"),
    ],
    ids=range(8),
)
def test_each_property_can_fail(old, new, cause, tmp_path):
    report = report_on(tmp_path, SOURCE.replace(old, new))
    assert len(failures(report)) == 1 and cause in repr(report), report


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("const int T = 431, U = 1;\n#define T U", "is a variable, and a macro"),
        ("#ifdef X\nconst int T = 431;\n#endif", "missing"),
        ("extern const int T;", "no variable of that name is defined"),
        ("__attribute__((weak)) const int T = 431;", "weak"),
        ("const struct { int a; int b : 3; } T = {431, 1};", "bit-field"),
        ("const struct { int a; int b[]; } T = {431, {1}};", "unknown length"),
        ("const int U = 431, *const T = &U;", "pointer"),
        ("const uint8_t T = 431;", "it is 175"),
        ("const int T = ;", "does not compile"),
        ("#if __WORDSIZE == 64\nconst int T = 430;\n#else\nconst int T = 431;\n#endif", "is 430"),
        ("const struct { int a; int b : 3; } T = {431, 0};", "bit-field"),
        ("#define T 1, 431", "not one integer"),
        ("#define T 0x1000000000000000000000000000001afuwb", "not one integer"),
        ("#define T (431 + ((unsigned __int128)1 << 127))", "not one integer"),
        ("#define N 1\n#define T (N + 1)\nint u = T;\n#undef N\n#define N 430", "N, which it uses"),
        ("const int U = 1, V = 431;\n#define T U\n#undef T\n#define T V", "redefined"),
        ("const int T = 431, U = 1;\n#define T U\nint u = T;\n#undef T", "redefined"),
        ("static const int T = 8;\n#define T 431", "is a variable, and a macro"),
        (
            "#define M(a, b) a\n#define T M(1, 431)\n#undef M\n#define M(b, a) a",
            "M, which it uses",
        ),
        ("#define C(a) a##1\n#define T C(N)\n#define N1 3\n#undef N1\n#define N1 431", "may spell"),
        ("enum { T = 430 };\n#define T 431", "is an enumerator"),
    ],
)
def test_what_code_would_not_read_as_that_value_fails(source, cause, tmp_path):
    report = report_on(tmp_path, source, one_binding('name = "T", integer = "p"'))
    assert not report.ok and cause in repr(report), report


def test_what_was_assumed_is_said(tmp_path):
    bindings = one_binding('name = ["T", "N"], integer = ["p", 7]')
    report = report_on(tmp_path, "int T = 431;\n#define N 8 - 1", bindings)
    assert report.ok and "not const" in repr(report) and "lacks parentheses" in repr(report)


def test_a_prime_that_is_1_mod_4_has_elements(tmp_path):
    bindings = one_binding('name = "D", element = "-121665/121666"', "t.rs", "radix = 51")
    d = ZZ(GF(2**255 - 19)(-121665) / 121666)
    for value in (d, d + 1):
        source = f"const D: [u64; 5] = {value.digits(2**51)};"
        report = report_on(tmp_path, source, bindings.replace("431", '"2^255-19"'), "t.rs")
        assert report.ok == (value == d)


def test_each_build_is_judged(tmp_path):
    builds = 'flags = ["-D", "N={n}"]\nbuild = [{name="a", let={n=9}}, {name="b", let={n=8}}]\n'
    bindings = builds + one_binding('name = "T", integer = "bits(p)"')
    (remark,) = failures(report_on(tmp_path, "const int T = N;", bindings))
    assert "(in the build b)" in remark.message


def test_a_build_that_checks_nothing_new_is_refused(tmp_path):
    builds = 'build = [{name="a", prime=431}, {name="b", prime=419}]\n'
    bindings = builds + one_binding('name = "T", integer = "p"', more="prime = 431")
    with pytest.raises(InputError, match=r"'a' and 'b' .* check the same"):
        report_on(tmp_path, "const int T = 431;", bindings)


def test_what_a_pass_leaves_out_of_a_header_or_the_flags_is_said(tmp_path):
    (tmp_path / "inner.h").write_text("const int T[2] = {431, SECOND}, U = 1;\n#define N 6\n")
    source = '#include "inner.h"\n'
    flags = 'flags = ["-DSECOND=5", "-DMISTYPED"]'
    bindings = one_binding('name = ["T[0]", "N"], integer = ["p", 6]', more=flags)
    report = report_on(tmp_path, source, bindings)
    unbound, idle, _ = report.remarks
    assert report.ok and "inner.h:1" in str(unbound)
    assert set(unbound.message.split(": ")[1].split(", ")) == {"part of T", "U"}
    assert idle.message.endswith("was read: MISTYPED")


def test_a_macro_that_had_another_value_fails(tmp_path):
    source = "#define N 6\nint early = N;\n#undef N\n#define N 7\n"
    report = report_on(tmp_path, source, one_binding('name = "N", integer = 7'))
    assert not report.ok and re.search(r"another value from \S*:1 on", report.remarks[0].message)


def test_a_forgotten_montgomery_form_is_named(tmp_path):
    source = f"const uint16_t T[1] = {{{2**16 % 431}}};"
    report = report_on(tmp_path, source, one_binding('name = "T", element = 1'))
    assert not report.ok and "set montgomery = true" in report.remarks[0].message


def test_a_macro_that_a_flag_gave_another_value_fails(tmp_path):
    bindings = one_binding('name = "N", integer = 7', more='flags = ["-DN=6"]')
    report = report_on(tmp_path, "int early = N;\n#undef N\n#define N 7\n", bindings)
    assert not report.ok and "redefined" in report.remarks[0].message


def test_a_binding_in_one_build_does_not_cover_another(tmp_path):
    bindings = """prime = 431
    build = [{ name = "a" }, { name = "b" }]
    source = [{ file = "t.rs", constants = [{ name = "P", integer = "p" }] },
              { file = "t.rs", constants = [{ name = "N", integer = 7 }], builds = "b" }]"""
    report = report_on(tmp_path, "const P: u16 = 431; const N: u8 = 7;", bindings, "t.rs")
    assert report.ok and "not judged: N" in repr(report)


def test_the_radix_of_a_lone_word_is_its_types_and_is_never_guessed(tmp_path):
    bindings = one_binding('name = "ONE", element = 1, montgomery = true', file="t.rs")
    for bits in (16, 128):
        report = report_on(tmp_path, f"const ONE: u16 = {2**bits % 431};", bindings, "t.rs")
        assert report.ok == (bits == 16)
    with pytest.raises(InputError, match="needs a radix"):
        report_on(tmp_path, "#define ONE 24", bindings.replace("t.rs", "t.h"))


CRATE = """#![allow(unused)]
use core::{fmt, ops::*};
macro_rules! table { ($n:ident) => { const $n: u16 = 1; }; }
table!(MADE);
const _: () = assert!(true);
const _: u8 = 0;
#[derive(Clone)]
struct Wide<const K: usize, const L: usize>([u8; K], [u8; L]);
impl<const K: usize> Wide<K, { 1 }> { const T: u16 = 2; }
fn brace<'a>(_: &'a str) -> char { const T: u16 = 3; '}' }
const PAIR: Wide<1, 1> = Wide { 0: [1], 1: [2] };
const T: u16 = 4;
mod inner {
    const N: usize = 2;
    pub const T: [u8; N] = [175, 1];
}
mod outer { use super::inner::T as N; pub const T: [u8; 2] = N; }
#[cfg(any())] #[allow(unused)] mod absent { pub mod deep { pub const T: u16 = 431; } }
mod removed { #![cfg(any())] pub const T: u16 = 431; }
#[cfg(any())] const N: u16 = 431;
#[cfg(all())] const N: u16 = 5;
const USES_N: u16 = N;
static mut CHANGING: u16 = 431;
"""


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("T", "t.rs:12: T: wrong: it is 4,"),
        ("outer::T", "unreadable"),
        ("absent::deep::T", "stands under '#[cfg(any())]'"),
        ("deep::T", "as in absent::deep::T"),
        ("removed::T", "stands under '#![cfg(any())]'"),
        ("N", "stands under"),
        ("USES_N", "cannot read 'N'"),
        ("CHANGING", "mutable"),
        ("MADE", "missing"),
    ],
)
def test_a_name_in_a_crate_passes_only_for_what_its_module_defines_outright(name, cause, tmp_path):
    report = report_on(tmp_path, CRATE, one_binding(f'name="{name}", integer="p"', "t.rs"), "t.rs")
    assert not report.ok and cause in repr(report), report


def test_the_code_around_a_constant_of_rust_is_passed_over_and_its_constants_listed(tmp_path):
    bindings = one_binding('name = "inner::T", integer = "p"', file="t.rs")
    report = report_on(tmp_path, CRATE, bindings, "t.rs")
    assert report.ok and "T (line 9), T (line 10), PAIR" in repr(report)
    for fault in ("use core::primitive::{i8, u16 as u8};", "fn f() {", "mod m {", "}", "#!x;"):
        assert "the file: unreadable" in repr(report_on(tmp_path, CRATE + fault, bindings, "t.rs"))


def test_rust_is_sliced_and_located(tmp_path):
    bindings = one_binding('name = "T", slice = [2, 4], integer = "p"', file="t.rs")
    source = "const T: [[u8; 2]; 2] = [[0; 2],\n[175, 1]];"
    report = report_on(tmp_path, source, bindings, "t.rs")
    assert report.ok and "not judged: part of T" in repr(report)
    report = report_on(tmp_path, source.replace("175", "174"), bindings, "t.rs")
    assert "t.rs:2: T[1][0]: wrong" in repr(report)
    for hidden in ("#[cfg(x)]\n", "// \r"):
        assert not report_on(tmp_path, hidden + source, bindings, "t.rs").ok


def test_only_the_basis_of_sqisigns_rule_passes(tmp_path):
    """The values are those of SQIsign's own script for this prime."""
    bindings = one_binding('name = "T", basis = "2^8", rule = "sqisign"', file="t.rs")
    bindings = bindings.replace("431", '"33*2^8-1"')
    source = "const T: [u16; 4] = [%d, %d, %d, %d];"
    assert report_on(tmp_path, source % (5697, 7028, 1751, 7983), bindings, "t.rs").ok
    assert not report_on(tmp_path, source % (1751, 7983, 5697, 7028), bindings, "t.rs").ok


def test_the_point_above_the_origin_is_the_stated_one(tmp_path):
    field = GF((431, 2), "i", modulus=[1, 0, 1])
    S, T = EllipticCurve(field, [0, 6, 0, 1, 0]).torsion_basis(16)
    Q, other = next((Q, U) for Q, U in ((S, T), (T, S), (S + T, S)) if (8 * Q).x() == 0)
    words = [n for U in (other, Q, other - Q) for n in U.x().polynomial().padded_list(2)]
    for point in "PQ":
        binding = f'name = "T", basis = 16, curve = 6, above_origin = "{point}"'
        source = f"const T: [u16; 6] = {words};"
        report = report_on(tmp_path, source, one_binding(binding, "t.rs"), "t.rs")
        assert report.ok == (point == "Q")


def test_a_dearer_strategy_gets_both_costs(tmp_path):
    bindings = one_binding('name = "T", strategy = 4, weights = [7, 6]', file="t.rs")
    report = report_on(tmp_path, "const T: [u8; 3] = [3, 2, 1];", bindings, "t.rs")
    # That is 6 multiplications and 3 evaluations, where 4 of each are enough.
    assert report.ok and f"costs {6 * 7 + 3 * 6} where {4 * 7 + 4 * 6} is possible" in repr(report)


def test_our_own_strategies_and_paths_are_optimal_and_dearer_ones_get_a_note(tmp_path):
    prime = "2^5*3^4*5^3*7^3*11^3*37^3*c-1"
    (prime,) = map(repr, find_primes(prime, limit=1))
    (path,) = generate(prime, formats=["rust"]).write(tmp_path)
    assert check(path, prime).remarks == []
    (path,) = generate(P, formats=["rust"]).write(tmp_path)
    text = path.read_text()
    lazy = re.search(r"ELL3_LOG_PATH: \[u32; (\d+)\] = (\[[^]]*\])", text)
    path.write_text(text.replace(lazy[2], str([0, *range(int(lazy[1]) - 1)])))
    report = check(path, P)
    (note,) = report.remarks
    assert report.ok and "valid but not optimal" in note.message


@pytest.mark.parametrize(
    ("binding", "more", "cause"),
    [
        ('name = "T"', "", "exactly one of"),
        ('name = "T", integer = "p", element = "1"', "", "exactly one of"),
        ('name = "T", integer = "p", depth = 3', "", "does not go with"),
        ('name = "T", intger = "p"', "", "did you mean integer"),
        ('name = "T); int x = (1", integer = "p"', "", "is not a name"),
        ('name = "T", integer = "q"', "", "unknown name 'q'"),
        ('name = "T", integer = "p/2"', "", "not an integer"),
        ('name = "T", integer = "inverse(2, 4)"', "", "inverse has no value"),
        ('name = "T", integer = "bits(p, 2)"', "", "bits(n)"),
        ('name = "T", integer = "2^(2^99)"', "", "limit"),
        ('name = "T", integer = []', "", "empty list"),
        ('name = "T", integer = "p", slice = [1, 1]', "", "slice must be"),
        ('name = "T", element = "1/p"', "", "divides by zero"),
        ('name = "T", element = "2^i"', "", "where an integer is needed"),
        ('name = "T", basis = 5, curve = 6', "", "divisor of p + 1"),
        ('name = "T", basis = 16, curve = 6', "", "two abscissas need a rule"),
        ('name = "T", search = "k"', "", "square = true"),
        ('name = "T", integer = "p"', 'flags = ["-fplugin=x.so"]', "not a flag that is taken"),
        ('name = "T", integer = "p"', 'builds = "x*"', "no build has a name like"),
        ('name = "T", integer = "p"', 'flags = ["-DA=1 -DB"]', "is several flags"),
        ('name = "T", integer = "p"', 'flags = ["-DA={b}"]', "no let gives a value"),
        ('name = "T", integer = "p"', 'flags = ["-Iarm"]', "arm; is the root right?"),
        ('name = "T[010]", integer = "p"', "", "is not a name"),
    ],
)
def test_a_fault_of_the_bindings_is_refused(binding, more, cause, tmp_path):
    with pytest.raises(InputError, match=re.escape(cause)):
        report_on(
            tmp_path, "const T: [u16; 4] = [0; 4];", one_binding(binding, "t.rs", more), "t.rs"
        )


def test_the_command_line_refuses_what_does_not_go_together(tmp_path):
    (tmp_path / "b.toml").write_text(BINDINGS)
    assert "alone" in refusal("check", tmp_path / "b.toml", "--prime", 431)
    assert "--prime" in refusal("check", "t.h")
    assert "is the root right?" in refusal("check", tmp_path / "b.toml", "--root", tmp_path)
    (tmp_path / "b.toml").write_text("format_version = 2\n" + BINDINGS)
    assert "format_version" in refusal("check", tmp_path / "b.toml")


@pytest.mark.parametrize("name", ["sqisign", "csidh", "sidh-sign"])
def test_the_examples_leave_nothing_to_fill_in(name):
    path = ROOT / "examples" / "constants" / f"{name}.toml"
    sources = read_bindings(path, path.parent)
    builds = {build["name"] for build in tomllib.loads(path.read_text())["build"]}
    assert {source.build for source in sources} == builds
    assert not re.search(r"\{\w+\}", repr(sources))
