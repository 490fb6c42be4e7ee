"""A library is held to its library file: on limbs, in its ranges and in its characteristic."""

import shutil
from pathlib import Path

import pytest

from sage_sidh import prove, prove_manifest
from sage_sidh._support.errors import InputError
from sage_sidh.readers.library import load_library
from sage_sidh.readers.llvm.module import LinkedProgram, Module
from sage_sidh.readers.llvm.on_limbs import fingerprint
from sage_sidh.verify.user_code import primitive_tests

MODULUS = "2^32 * 3^20 * 23 - 1"
FIELD = f'[[field]]\nmodulus = "{MODULUS}"\nlimbs = 3\nword = 32\nradix = 28\nmontgomery = true\n'
BINDINGS = {
    "twice": ("xdbl", "P->x=X, P->z=Z, a24=(a+2)/4", "Q->x=X, Q->z=Z"),
    "same": ("xmul:1", "P->x=X, P->z=Z", "Q->x=X, Q->z=Z"),
}


class Project:
    """A copy of the small field, in which faults can be planted."""

    def __init__(self, folder):
        self.folder = shutil.copytree(Path(__file__).parent / "small_field", folder / "field")
        self.library = self.folder / "library.toml"

    def change(self, old, new):
        (path,) = [path for path in self.folder.iterdir() if old in path.read_text()]
        path.write_text(path.read_text().replace(old, new, 1))

    def drop_ranges(self):
        self.library.write_text(self.library.read_text().partition("[ranges]")[0])

    def prove(self, name="twice", **options):
        source = self.folder / "curve.c"
        return prove(source, *BINDINGS[name], function=name, library=self.library, **options)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def assumed(result):
    return "\n".join(result.finding.assumptions)


def test_a_right_library_passes_and_nothing_is_trusted(project):
    twice, same = project.prove(), project.prove("same")
    assert (twice.verdict, same.verdict) == ("proved", "proved")
    assert twice.details["trusted"] == same.details["trusted"] == []
    tested = {*twice.details["tested"], *same.details["tested"]}
    library = load_library(project.library)
    assert tested == {*library.primitives, *library.predicates, *library.constants}
    assert f"the modulus is {MODULUS}" in assumed(twice)
    assert "tested on limbs in field.c" in assumed(twice)
    assert "it is proved that nothing overflows" in assumed(twice)


@pytest.mark.parametrize(
    ("old", "new", "function", "named", "cause"),
    [
        ("carry >>= 28;", "carry = 0;", "twice", "fe2_add", "is not a + b"),
        ("t[j] >> 28;", "j == 3 ? 0 : t[j] >> 28;", "twice", "fe2_mul", "is not a * b"),
        ("&a->imag, -1, &b->imag", "&b->imag, -1, &a->imag", "twice", "fe2_sub", "is not a - b"),
        ("fe_one = {{0x", "fe_one = {{1 + 0x", "same", "fe_one", "it holds"),
        ("limb[0] -= 2", "limb[0] -= 1", "same", "fe_inv", "is not 1 / a"),
        ("n >> 28, 0", "0, 0", "same", "fe_scaled", "is not n * a"),
        (" && is_multiple_of_p(&t.imag)", "", "same", "fe2_equal", "whether a - b is zero"),
        ("uint64_t t[6] = {0}", "uint64_t t[6]", "twice", "fe2_mul", "unset"),
        ("uint64_t t[6]", "uint64_t t[5]", "twice", "fe2_mul", "out of bounds"),
        ("*r = t;", "*r = t; ((fe2 *)b)->real = t.real;", "twice", "fe2_mul", "its operand b"),
        # These are right on reduced operands, but not in the ranges that the file states.
        ("&b->imag, 8)", "&b->imag, 7)", "twice", "fe2_mul", "larger than 2*p"),
        ("&b->imag, 2)", "&b->imag, 1)", "twice", "fe2_sub", "is not a - b"),
        ('gives = "a + 2*p"', 'gives = "a + p"', "twice", "fe2_sub", "larger than a + p"),
        ('8*p) <= p * R"', '8*p) <= 2 * p * R"', "twice", "fe2_mul", "larger than 2*p"),
        # The file has the wrong modulus, form or halves.
        ('3^20 * 23 - 1"', '3^20 * 33 - 1"', "twice", "fe2_sub", "is not a - b"),
        ("montgomery = true", "montgomery = false", "twice", "fe2_mul", "is not a * b"),
        ('["real", "imag"]', '["imag", "real"]', "twice", "fe2_mul", "is not a * b"),
    ],
)
def test_a_planted_fault_is_named(project, old, new, function, named, cause):
    project.change(old, new)
    result = project.prove(function)
    assert result.verdict == "undecided"
    assert result.finding.note.startswith(f"{named} is not what the library file says")
    assert cause in result.finding.note


def test_a_primitive_is_tested_with_its_result_on_an_operand(project):
    project.change("products(&t.real,", "products(&r->real,")
    project.change("*r = t;", "r->imag = t.imag;")
    assert "with the result on a" in project.prove().finding.note


def test_aliasing_that_would_break_a_primitive_is_unsafe(project):
    scale = "{ fe2 z = P->z; fe2_mul(&Q->x, &P->x, &z); fe2_mul(&Q->z, &P->z, &z); }"
    text = f'#include "field.h"\nvoid same(point *Q, const point *P) {scale}'
    (project.folder / "curve.c").write_text(text)
    assert project.prove("same").unsafe_aliasing == []
    project.change("products(&t.real,", "products(&r->real,")
    project.change("*r = t;", "r->imag = t.imag;")
    result = project.prove("same")
    assert (result.verdict, result.unsafe_aliasing) == ("proved", ["Q = P"])


def test_what_an_inversion_skips_is_tested_on_its_own(project):
    project.change("{ products(r, a, b, &zero, &zero); }", "{ products(r, a, a, &zero, &zero); }")
    project.change("factor = fe_scaled(fe_one, 121666);", "factor; fe_inv(&factor, &fe_one);")
    project.change("fe_scaled(P->z.real, 121666)", "P->z.real")
    project.change("fe_scaled(P->z.imag, 121666)", "P->z.imag")
    assert "it calls fe_mul" in project.prove("same").finding.note


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('link = ["field.c"]', "", "the build does not contain them"),
        ("fe2 t;\n    fe negative;", 'fe2 t; fe negative; __asm__("nop");', "line"),
        ("*r = t;", "*r = t; void elsewhere(fe2 *); elsewhere(r);", "elsewhere has no body"),
        ("static const fe prime", "fe prime", "the variable prime is not known"),
    ],
)
def test_what_cannot_be_run_is_said_to_be_trusted(project, old, new, reason):
    project.change(old, new)
    result = project.prove()
    assert result.verdict == "proved"
    assert "fe2_mul" in result.details["trusted"]
    (line,) = [line for line in result.finding.assumptions if "fe2_mul" in line]
    assert "trusted" in line
    assert reason in line


def test_a_file_without_ranges_or_modulus_says_what_it_assumes(project):
    project.drop_ranges()
    result = project.prove()
    assert result.details["tested"]
    assert "the library file states no ranges" in assumed(result)
    project.change(FIELD, "")
    result = project.prove()
    assert (result.verdict, result.details["tested"]) == ("proved", [])
    assert "the library file states no modulus" in assumed(result)


def test_the_modulus_is_that_of_the_build(project):
    others = FIELD.replace("* 23", "* 33") + FIELD.replace("limbs = 3", "limbs = 4")
    project.change(FIELD, others + FIELD)
    assert f"the modulus is {MODULUS}" in project.prove().finding.assumptions
    project.library.write_text(project.library.read_text().replace("limbs = 3", "limbs = 5"))
    assert "has 3 limbs of 32 bits" in project.prove().finding.note


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "fe2_add(&t, &t, &minus);",
            "fe2_add(&t, &t, &minus); fe2 zero; fe2_sub(&zero, &t, &t);",
            "line 12: fe2_sub needs b <= 2*p, but a may reach 4p, b may reach 4p",
        ),
        (
            "&gap, &t);",
            "&gap, &t); fe2_add(&Q->x, &Q->x, &Q->x); fe2_add(&Q->z, &Q->z, &Q->z);",
            "line 14: the output Q->x may reach 4p, but as an input it must be at most 2*p",
        ),
        (
            "fe2_add(&t, &t, &minus);",
            "fe2_add(&t, &t, &minus); fe2 u = t; for (int k = 0; k < 20; k++) fe2_add(&u, &u, &u);",
            "line 12: fe2_add needs a result that fits in the limbs",
        ),
        ("[ranges.primitives]", '[ranges.arguments]\nP = "3*p"\n[ranges.primitives]', "line 7"),
        ("[ranges.primitives]", '[ranges.arguments]\na24 = "R/9"\n[ranges.primitives]', "line 11"),
    ],
)
def test_an_overflow_fails_with_its_line(project, old, new, message):
    project.change(old, new)
    result = project.prove()
    assert result.verdict == "undecided"
    assert message in result.finding.note


def test_ranges_are_proved_for_a_file_that_stands_alone(tmp_path):
    source = tmp_path / "f.c"
    source.write_text(
        "void f(const point_proj_t P, point_proj_t Q) {\n"
        "    fp2copy(P->X, Q->X); fp2neg(Q->X); f2elm_t zero = {0};\n"
        "    mp2_sub_p2(P->Z, zero, Q->Z);\n"
        "    fp2neg(Q->Z);\n}\n"
    )
    bindings = "xmul:1", "P->X=X, P->Z=Z", "Q->X=X, Q->Z=Z"
    result = prove(source, *bindings, function="f", library="pqcrypto-sidh")
    assert "line 4: fp2neg needs a <= 2*p, but a may reach 4p" in result.finding.note


def test_a_proof_that_says_nothing_in_the_characteristic_fails(tmp_path):
    def scaled_by(factor, modulus):
        library, source = tmp_path / "library.toml", tmp_path / "f.c"
        library.write_text(
            f"field = [{{ modulus = {modulus}, limbs = 1, montgomery = false }}]\n"
            f'types = {{ fe = "fp" }}\nfp = {{ "scale(r, a, x, z)" = "r = a * ({factor})" }}\n'
        )
        source.write_text(
            "void f(fe *U, fe *V, const fe *X, const fe *Z)"
            "{ scale(U, X, X, Z); scale(V, Z, X, Z); }"
        )
        return prove(source, "xmul:1", "X, Z", "U=X, V=Z", function="f", library=library).finding

    assert "excludes the characteristic 11" in scaled_by("33", 11).note
    assert "modulo 11 every input is degenerate" in scaled_by("x^11 - x*z^10", 11).note
    assert scaled_by("33 * (x^11 - x*z^10)", 10007).verdict == "proved"


def test_a_manifest_tests_each_primitive_once(project, monkeypatch):
    runs, test = [], primitive_tests.Tester._test

    def counted(self, name, body, sharing, passed):
        runs.append((name, sharing))
        return test(self, name, body, sharing, passed)

    monkeypatch.setattr(primitive_tests.Tester, "_test", counted)
    shutil.copy(project.folder / "curve.c", project.folder / "other.c")
    spec, given, returned = BINDINGS["twice"]
    entry = f'name = "twice"\nspec = "{spec}"\nin = "{given}"\nout = "{returned}"\n'
    files = [f'[[function]]\nid = "{k}"\nfile = "{k}.c"\n{entry}' for k in ("curve", "other")]
    manifest = project.folder / "proofs.toml"
    manifest.write_text("\n".join(['library = "library.toml"', *files]))
    assert prove_manifest(manifest, jobs=1).ok
    assert ("fe2_mul", ()) in runs
    assert len(runs) == len(set(runs))


def test_a_product_by_a_constant_is_one_operation_or_its_additions(project):
    result = project.prove("same", cost="1a+2m+2cp")
    assert result.counts[0].counted == "1a+2m+2cp"
    assert result.ok
    assert project.prove("same", cost="1a+2m+48ap").ok


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('* 23 - 1"', '* 24 - 1"', "not an odd prime"),
        (f'"{MODULUS}"', '"2^64 + 13"', "3 mod 4"),
        (f'"{MODULUS}"', '"2^(10^9) - 1"', "too large"),
        ("limbs = 3", "limbs = 2", "must hold the modulus"),
        ("radix = 28", "radix = 33", "the radix no more"),
        ("montgomery = true", "", "has no montgomery"),
        (FIELD, "", "must state its modulus"),
        ('elements = "2*p"', 'elements = "2*q"', "unknown name"),
        ("fe_mul = {", "fe_mull = {", "unknown primitive"),
        ('"a * b <= p * R"', '"a * b < p * R"', "not an inequality"),
        ('"a * b <= p * R"', '"a * r <= p * R"', "unknown name"),
        ('["real", "imag"]', '["real"]', "halves must name"),
    ],
)
def test_a_bad_library_file_is_refused(project, old, new, message):
    project.change(old, new)
    with pytest.raises(InputError, match=message):
        load_library(project.library)


RUST = """
#[derive(Clone, Copy)]
pub struct Fq(u64);
const P: u128 = (1 << 61) - 1;
impl Fq { pub const TWO: Fq = Fq(2); }
impl core::ops::Mul for Fq {
    type Output = Fq;
    fn mul(self, b: Fq) -> Fq { Fq((self.0 as u128 * b.0 as u128 % P) as u64) }
}
pub fn same(x: Fq, z: Fq) -> (Fq, Fq) { (x * Fq::TWO, z * Fq::TWO) }
"""


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
@pytest.mark.parametrize(
    ("old", "new", "note"),
    [("", "", ""), ("Fq(2)", "Fq(3)", "TWO is not"), ("% P", "% (2 * P)", "larger than p - 1")],
)
def test_a_field_in_rust_is_tested_too(tmp_path, old, new, note):
    source, library = tmp_path / "f.rs", tmp_path / "library.toml"
    source.write_text(RUST.replace(old, new))
    library.write_text(
        'field = [{ modulus = "2^61 - 1", limbs = 1, montgomery = false }]\n'
        'types = { Fq = "fp" }\nfp_constants = { TWO = 2 }\nranges = { elements = "p - 1" }\n'
    )
    bindings = "xmul:1", "x=X, z=Z", "return.0=X, return.1=Z"
    result = prove(source, *bindings, function="same", library=library, field="crate::Fq")
    assert note in result.finding.note
    assert set(result.details["tested"]) == (set() if note else {"Mul", "TWO"})


def test_an_input_that_is_restored_must_keep_its_size(project):
    project.change("const fe2 *a24", "fe2 *a24")
    there_and_back = "fe2_add(a24, a24, &plus); fe2_sub(a24, a24, &plus);"
    project.change("&gap, &t);", f"&gap, &t); {there_and_back}")
    result = project.prove()
    assert result.verdict == "undecided"
    assert "a24 may reach 6p" in result.finding.note
    assert project.prove(clobbers="a24").verdict == "proved"


def test_a_primitive_is_tested_with_one_operand_twice(project):
    project.change("fe2 t;\n    fe negative;", "fe2 t;\n    fe negative;\n    SQUARE;")
    project.change("SQUARE;", "if (a == b && r != a) { *r = *a; return; }")
    project.change("fe2_mul(&plus, &plus, &plus);", "t = plus; fe2_mul(&plus, &t, &t);")
    result = project.prove()
    assert result.verdict == "undecided"
    assert "with b on a" in result.finding.note


def test_a_slow_inversion_is_not_tested_at_minus_one_alone(project, monkeypatch):
    monkeypatch.setattr(primitive_tests, "_INVERSION_INSTRUCTIONS", 1)
    monkeypatch.setattr(primitive_tests, "_CASES", 0)
    (project.folder / "curve.c").write_text("""
        #include "field.h"
        void fe_inv(fe *r, const fe *a) { *r = *a; }
        void same(point *Q, const point *P) {
            fe t; *Q = *P; fe_inv(&t, &P->x.real); fe_inv(&Q->x.real, &t);
        }
    """)
    project.change("montgomery = true", "montgomery = false")
    project.change('link = ["field.c"]', "")
    assert "is not 1 / a" in project.prove("same").finding.note


@pytest.mark.parametrize(
    ("first", "second", "body", "named"),
    [
        (
            "static const fe fe_one = {{2}};",
            "static const fe fe_one = {{0xdb5d, 0x59ae750, 0x71c}};",
            "fe_mul(r, a, &fe_one);",
            "fe_one",
        ),
        (
            "static void fe_copy(fe *r, const fe *a) { *r = (fe){{0}}; *r = *a; }",
            "static void fe_copy(fe *r, const fe *a) { *r = *a; }",
            "fe_copy(r, a);",
            "fe_copy",
        ),
    ],
    ids=["constant", "primitive"],
)
def test_each_static_of_one_name_is_tested(project, first, second, body, named):
    types = """
        typedef struct { unsigned limb[3]; } fe; typedef struct { fe imag, real; } fe2;
        void fe_mul(fe *r, const fe *a, const fe *b), other(fe *r, const fe *a);
    """
    (project.folder / "other.c").write_text(
        f"{types} {second} void other(fe *r, const fe *a) {{ {body} }}"
    )
    (project.folder / "curve.c").write_text(f"""
        {types} {first} typedef struct {{ fe2 x, z; }} point;
        static void own(fe *r, const fe *a) {{ {body} }}
        void same(point *Q, const point *P) {{
            *Q = *P; fe t; own(&t, &Q->x.real); other(&Q->x.real, &t); own(&Q->x.real, &Q->x.real);
        }}
    """)
    result = project.prove("same", sources=[project.folder / "other.c"])
    assert result.finding.note.startswith(f"{named} is not what the library file says")


def test_ndebug_may_not_choose_a_lazier_primitive(project):
    project.change("[predicates]", '"fe2_add_reduced(r, a, b)" = "r = a + b"\n[predicates]')
    project.change("fe2_add = {", 'fe2_add_reduced = { needs = [], gives = "p" }\nfe2_add = {')
    project.change("void fe_copy(fe *r, const fe *a);", "void fe_copy(fe *r, const fe *a); MORE")
    project.change("MORE", "void fe2_add_reduced(fe2 *r, const fe2 *a, const fe2 *b);")
    lazy = "fe2_add(&t, &t, &minus);"
    project.change(
        lazy, f"\n#ifdef NDEBUG\n{lazy}\n#else\nfe2_add_reduced(&t, &t, &minus);\n#endif"
    )
    with pytest.raises(InputError, match="NDEBUG"):
        project.prove()


def test_a_primitive_may_do_no_work_inside_an_assertion(project):
    project.change("#define MASK", "#include <assert.h>\n#define MASK")
    project.change("carry >>= 28;", "carry >>= 28; assert(carry < 99);")
    assert project.prove().verdict == "proved"
    project.change("carry >>= 28; assert(carry < 99);", "assert((carry >>= 28) < 99);")
    assert "fe2_add does depends on whether NDEBUG" in project.prove().finding.note


def test_nor_may_one_in_a_file_that_is_only_linked(project):
    project.change("carry >>= 28;", "\n#include <assert.h>\nassert((carry >>= 28) < 99);")
    assert "fe2_add does depends on whether NDEBUG" in project.prove().finding.note


def test_a_variable_that_a_primitive_uses_holds_nothing_across_its_call(project):
    project.change("fe2 plus, minus, gap, t;", "fe2 plus, minus, t; extern fe2 gap;")
    project.change("static const fe zero;", "static const fe zero; fe2 gap, *const scratch = &gap;")
    assert project.prove().verdict == "proved"
    project.change("    *r = t;", "    *scratch = t; *r = t;")
    with pytest.raises(InputError, match="gap, which fe2_mul uses too"):
        project.prove()


def test_a_primitive_is_tested_with_the_integer_that_it_is_given(project):
    project.change("fe factor = {{n & MASK,", "n += n == 121666; fe factor = {{n & MASK,")
    result = project.prove("same")
    assert result.verdict == "undecided" and "n = 121666" in result.finding.note


def test_a_primitive_of_the_base_field_cannot_give_i(project):
    project.change('"r = 1 / a"', '"r = i * a"')
    with pytest.raises(InputError, match="uses i"):
        project.prove()


def give_copy_a_parameter(project, stated, declared, passed, statement):
    project.change('"fe_copy(r, a)"', f'"fe_copy(r, a, {stated})"')
    project.change("fe_copy(fe *r, const fe *a);", f"fe_copy(fe *r, const fe *a, {declared});")
    project.change("const fe *a) { *r = *a;", f"const fe *a, {declared}) {{ *r = *a; {statement}")
    project.change("fe_copy(&exponent, &prime);", "exponent = prime;")
    project.change("fe_copy(&inverse, &inverse)", f"fe_copy(&inverse, &inverse, {passed})")


@pytest.mark.parametrize(("passed", "verdict"), [(1233, "proved"), (1234, "undecided")])
def test_an_integer_that_the_meaning_leaves_out_is_tested_too(project, passed, verdict):
    give_copy_a_parameter(project, "n: u32", "uint32_t n", passed, "r->limb[0] += n == 1234;")
    assert project.prove("same").verdict == verdict


@pytest.mark.parametrize(("statement", "note"), [("", ""), ("fe t; *b = t;", "its operand b")])
def test_an_element_that_the_meaning_leaves_out_must_be_kept(project, statement, note):
    give_copy_a_parameter(project, "b", "fe *b", "&factor", statement)
    result = project.prove("same")
    assert note in result.finding.note and (result.verdict == "proved") == (not note)


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_rust_may_change_an_operand_that_it_takes_by_value(tmp_path):
    source, library = tmp_path / "f.rs", tmp_path / "library.toml"
    source.write_text("""
        #[derive(Clone, Copy)]
        pub struct Fq([u64; 4]);
        impl core::ops::Add for Fq {
            type Output = Fq;
            fn add(mut self, b: Fq) -> Fq { self.0[0] = (self.0[0] + b.0[0]) % 431; self }
        }
        pub fn same(x: Fq, z: Fq) -> (Fq, Fq) { (x + x, z + z) }
    """)
    library.write_text(
        'field = [{ modulus = "431", limbs = 4, montgomery = false }]\ntypes = { Fq = "fp" }\n'
    )
    bindings = "xmul:1", "x=X, z=Z", "return.0=X, return.1=Z"
    result = prove(source, *bindings, function="same", library=library, field="crate::Fq")
    assert (result.verdict, result.details["tested"]) == ("proved", ["Add"])


def test_statics_that_reach_the_same_files_do_not_share_the_outcome_of_a_test():
    def module(own, other):
        body = "define {} void @{}() {{\n  call void @{}()\n  ret void\n}}\n"
        return Module(body.format("internal", "add", other) + body.format("", own, "add"))

    program = LinkedProgram([module("f", "g"), module("g", "f")])
    first, second = (fingerprint(program, k.function("add")) for k in program.modules)
    assert first != second
