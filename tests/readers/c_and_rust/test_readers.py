"""The C and Rust readers refuse what they do not understand, and follow the languages."""

from contextlib import nullcontext
from functools import partial

import pytest

from sage_sidh import InputError, prove

WRAPPERS = {
    "sqisign": (
        "f.c",
        "void f(ec_point_t *Q, const ec_point_t *P) {\n%s\n}\n",
        "P->x=X, P->z=Z",
        "Q->x=X, Q->z=Z",
    ),
    "pqcrypto-sidh": (
        "f.c",
        "void f(point_proj_t P, point_proj_t Q) {\n%s\n}\n",
        "P->X=X, P->Z=Z",
        "Q->X=X, Q->Z=Z",
    ),
    "isogeny_rs": (
        "f.rs",
        "fn f(X: Fq, Z: Fq) -> (Fq, Fq) {\n%s\n}\n",
        "X, Z",
        "return.0=X, return.1=Z",
    ),
}
VERDICTS = ("proved", "refuted")
TWICE = "fp2_add(&Q->z, &P->z, &P->z);"


@pytest.fixture
def identity(tmp_path):
    """Judge the body of a function that should return its point."""

    def judge(library, body, before="", after="", **options):
        name, wrapper, inputs, outputs = WRAPPERS[library]
        (tmp_path / name).write_text(before + wrapper % body + after)
        options = {"inputs": inputs, "outputs": outputs, **options}
        return prove(tmp_path / name, "xmul:1", function="f", library=library, **options)

    return judge


@pytest.mark.parametrize(
    ("library", "body", "cause"),
    [
        ("sqisign", "*Q = *P; blind(Q);", "blind is neither"),
        ("sqisign", "*Q = *P; if (fp2_is_zero(&P->z)) return;", "fp2_is_zero"),
        ("sqisign", "*Q = *P; goto end; end: ;", "goto"),
        ("sqisign", "fp2_t t; *Q = *P; fp2_add(&Q->x, &Q->x, &t);", "read before it is written"),
        ("sqisign", "*Q = *P; for (;;) {}", "limit"),
        ("sqisign", "*Q = *P; f(Q, P);", "nested"),
        ("sqisign", "fp2_mul_small(&Q->x, &P->x, -1); fp2_neg(&Q->z, &P->z);", "may not fit"),
        ("sqisign", f"fp2_mul(&Q->x, &P->x, 2); {TWICE}", "not an element"),
        ("sqisign", "*Q = *P; for (unsigned k = 1; k >= 0; k--) {}", "wrap"),
        ("sqisign", "memcpy(Q, P, sizeof(fp2_t));", "exactly one object"),
        ("sqisign", "memcpy(Q, P, sizeof(P));", "only field elements"),
        ("pqcrypto-sidh", "copy_words((digit_t*)P, (digit_t*)Q, 4);", "multiple of NWORDS_FIELD"),
        ("pqcrypto-sidh", "copy_words((digit_t*)P, (digit_t*)Q, 2*NWORDS_FIELD);", "one object"),
        ("pqcrypto-sidh", "*Q = *P; if (NWORDS_FIELD > 4) fp2neg(Q->X);", "NWORDS_FIELD"),
        ("pqcrypto-sidh", "*Q = *P; fp2mul_mont(P->X, (felm_t*)&Montgomery_one, Q->X);", "element"),
        ("isogeny_rs", "let n: u8 = 65; if n << 2 > 4 { (X, Z) } else { (Z, X) }", "wrap"),
        ("sqisign", "fp2_t *k; *Q = *P; { fp2_t t = P->x; k = &t; } Q->x = *k;", "after its scope"),
        ("sqisign", "*Q = *P; __attribute__((cleanup(wipe))) fp2_t *k = &Q->x;", "cleanup"),
        ("sqisign", "fp2_t t[0]; t[5] = P->x; *Q = *P;", "no entry"),
        ("sqisign", "int k = 0; *Q = *P; assert(fp2_is_zero(&Q[k++].x));", "or whether"),
        ("sqisign", "*Q = *P; memcpy(Q, Q, sizeof *Q);", "memcpy forbids"),
        ("isogeny_rs", "let mut k = 0; k -= 1; if k < 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k: usize = 0; if k - 1 < 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "if { 1 } - 2 < 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k: u8 = 1; if (64 << 2) > k { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k: u8 = 1; if k >> 8 == 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("sqisign", "*Q = *P; if (1 >> 32) fp2_neg(&Q->x, &P->x);", "width"),
        ("sqisign", "int t[2], k = 0; t[k] = ++k; *Q = *P;", "changes where"),
        ("sqisign", "ec_point_t *restrict R = Q; *R = *P;", "restrict is read only"),
        ("isogeny_rs", "let k = 100; if 3 * k > 50 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let mut U = X; PointX { X: U, Z: U } = PointX { X, Z }; (U, Z)", "PointX"),
        ("isogeny_rs", "return (X, Z); fn g() {}", "fn g"),
        ("isogeny_rs", "swap!(X, Z); (X, Z)", "swap!"),
        ("isogeny_rs", "let t; (X * t, Z)", "read before it is written"),
    ],
)
def test_refusals_name_the_line(identity, library, body, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        identity(library, body)


@pytest.mark.parametrize(
    ("library", "body", "verdict"),
    [
        ("sqisign", "memcpy(Q, P, sizeof *P);", "proved"),
        ("sqisign", "*Q = *P; return; fp2_neg(&Q->x, &Q->x);", "proved"),
        ("sqisign", "*Q = *P; do { fp2_neg(&Q->x, &Q->x); } while (0);", "refuted"),
        ("sqisign", "*Q = *P; { ec_point_t T, *Q = &T; fp2_set_one(&Q->x); }", "proved"),
        ("sqisign", "*Q = *P;\n#if 0\nblind(Q);\n#endif", "proved"),
        ("sqisign", "*Q = *P; assert(fp2_is_one(&P->z));", "refuted"),
        ("sqisign", "*Q = *P; // and \\ \nfp2_neg(&Q->x, &Q->x);", "proved"),
        ("sqisign", "__attribute__((aligned(32))) fp2_t t; *Q = *P;", "proved"),
        ("isogeny_rs", "let [mut U, mut V] = [X, Z]; [U, V] = [V, U]; (U, V)", "refuted"),
        ("isogeny_rs", "let k: u32 = 1 << 20; if k > 300 { (X, Z) } else { (Z, X) }", "proved"),
        ("isogeny_rs", "let t = [1, -1]; (X.mul_small(t[1]), -Z)", "proved"),
        ("isogeny_rs", "let k: i32 = 0; if k - 1 < 0 { (X, Z) } else { (Z, X) }", "proved"),
        ("isogeny_rs", "let mut t = (X, Z); (t.1, t.0) = t; (X * t.1, Z * t.0)", "refuted"),
        ("isogeny_rs", "let mut t = (X, Z); (t.1, t.0) = t; (t.1, t.0)", "proved"),
        ("isogeny_rs", "let b = true; let mut U = X; if !b { U = Z; } (U, Z)", "proved"),
        ("isogeny_rs", "let U = X; { let U = Z; } let mut V = U; V.set_neg(); (U, Z)", "proved"),
    ],
)
def test_meanings(identity, library, body, verdict):
    assert identity(library, body).verdict == verdict


def test_conditions_of_the_build(identity):
    body = "#ifdef DEBUG\nfp2_neg(&Q->x, &P->z);\n#else\n*Q = *P;\n#endif"
    with pytest.raises(InputError, match="directive on line 2"):
        identity("sqisign", body)
    assert identity("sqisign", body, defines={"DEBUG": None}).verdict == "proved"
    helper = "#ifdef FAST\nvoid g(ec_point_t *Q, const ec_point_t *P) { *Q = *P; }\n#endif\n"
    with pytest.raises(InputError, match="only under #ifdef FAST"):
        identity("sqisign", "g(Q, P);", helper)
    assert identity("sqisign", "g(Q, P);", helper, defines={"FAST": 1}).verdict == "proved"
    with pytest.raises(InputError, match=r"only under #\[cfg"):
        identity("isogeny_rs", "(g(X), Z)", "#[cfg(test)]\nfn g(X: Fq) -> Fq { X }\n")


def test_macros_reach_only_where_c_lets_them(identity, tmp_path):
    body = f"fp2_mul_small(&Q->x, &P->x, N); {TWICE}"
    guard = "#ifndef F_H\n#define F_H\n#define N 2\n"
    assert identity("sqisign", body, guard, "#endif\n").verdict == "proved"
    with pytest.raises(InputError, match="does not reach"):
        identity("sqisign", f"int N = 3; {body}", after="#define N 2\n")
    (tmp_path / "other.c").write_text("#define N 2\n")
    with pytest.raises(InputError, match="does not reach"):
        identity("sqisign", body, "enum { N = 3 };\n", sources=[tmp_path / "other.c"])
    with pytest.raises(InputError, match="macro"):
        identity("sqisign", "fp2_copy(&Q->x, &P->x);", "#define fp2_copy fp2_neg\n")


@pytest.mark.parametrize(
    ("guard", "end", "is_guard"),
    [
        ("#ifndef H\n#define H 1\n", "#endif\n", True),
        ("#if !defined(H)\n#define H\n", "#endif\n", True),
        ("#ifndef H\n#define H\n", "#else\n#define N 3\n#endif\n", False),
        ("#ifndef H\n#define H\n", "#endif\nint later;\n", False),
    ],
)
def test_only_a_whole_file_is_guarded(identity, guard, end, is_guard):
    run = partial(identity, "sqisign", f"fp2_mul_small(&Q->x, &P->x, N); {TWICE}")
    with nullcontext() if is_guard else pytest.raises(InputError):
        assert run(f"{guard}#define N 2\n", end).verdict == "proved"


NEGATED = "*Q = *P;\n#ifdef NEGATE\nfp2_neg(&Q->x, &Q->x);\n#endif"
UNDER_A = "#ifdef A\n#define NEGATE\n#endif"
COPY = "void g(ec_point_t *Q, const ec_point_t *P) { *Q = *P; }\n"
KEEP = "pub fn g(X: Fq) -> Fq { X }\n"
OWNED = f"pub struct H {{ a: Fq }} impl H {{ {KEEP} }}"


@pytest.mark.parametrize(
    ("body", "before", "name", "other", "defines", "outcome"),
    [
        (NEGATED, "", "h.h", "#define NEGATE\n", {"NEGATE": None}, "undecided"),
        (NEGATED, "", "h.h", "#define NEGATE\n", {"NEGATE": 1}, "refuted"),
        (NEGATED, "#define NEGATE\n", "h.h", "#undef NEGATE\n", {}, "undecided"),
        (NEGATED, "", "h.h", UNDER_A, {"A": None, "NEGATE": None}, "proved"),
        (NEGATED, "#define A\n", "h.h", UNDER_A, {"A": None, "NEGATE": None}, "undecided"),
        ("*Q = *P; (void)N;", "", "h.h", "#ifndef N\n#define N 1\n#endif", {}, "plain integer"),
        ("g(Q, P);", "", "h.h", f"static {COPY}", {}, "proved"),
        ("g(Q, P);", "", "h.c", f"static {COPY}", {}, "does not reach"),
        ("g(Q, P);", '#include "../h.c"\n', "h.c", f"static {COPY}", {}, "proved"),
        ("g(Q, P);", '#if 0\n#include "h.c"\n#endif\n', "h.c", f"static {COPY}", {}, "not reach"),
        ("g(Q, P);", "", "h.c", f"static {COPY}" + '#include "f.c"\n', {}, "proved"),
        ("g(Q, P);", "", "h.c", f"__attribute__((weak)) {COPY}", {}, "weak"),
        ("(g(X), Z)", "use crate::{ops::{self, g}};", "ops.rs", KEEP, {}, "proved"),
        ("(g(X), Z)", "use crate::{params::g, ops};", "ops.rs", KEEP, {}, "from crate::params"),
        ("(g(X), Z)", "use crate::p751::ops::g;", "ops.rs", KEEP, {}, "from crate::p751::ops"),
        ("(g(X), Z)", "use crate::params::*;", "ops.rs", KEEP, {}, "from crate::params"),
        ("(H::g(X), Z)", "use crate::ops::H;", "ops.rs", OWNED, {}, "proved"),
        ("(H::g(X), Z)", "use crate::params::H;", "ops.rs", OWNED, {}, "from crate::params"),
        ("(H::g(X), Z)", "type H = Other;", "ops.rs", OWNED, {}, "an alias"),
        ("(g(X), Z)", "use crate::ops::h as g;", "ops.rs", KEEP, {}, "renamed"),
        ("(g(X), Z)", "use crate::ops::*;", "ops.rs", KEEP[4:], {}, "private"),
    ],
)
def test_what_other_files_give(identity, tmp_path, body, before, name, other, defines, outcome):
    (tmp_path / name).write_text(other)
    library = "isogeny_rs" if name.endswith(".rs") else "sqisign"
    with nullcontext() if outcome in VERDICTS else pytest.raises(InputError, match=outcome):
        result = identity(library, body, before, sources=[tmp_path / name], defines=defines)
        assert result.verdict == outcome


@pytest.mark.parametrize(
    ("library", "body", "before", "cause"),
    [
        (
            "pqcrypto-sidh",
            "*Q = *P; g(P->X, Q->X);",
            "void g(f2elm_t a, f2elm_t c) { memcpy(&c, &a, sizeof(f2elm_t)); }",
            "is a pointer, so",
        ),
        (
            "sqisign",
            "*Q = *P; g(&Q->x, &Q->x);",
            "void g(fp2_t *restrict c, const fp2_t *a) { fp2_copy(c, a); }",
            "restrict forbids",
        ),
        (
            "sqisign",
            "fp2_t t[2]; t[0] = P->x; g(t, t + 1); *Q = *P;",
            "void g(fp2_t *restrict a, fp2_t *c) { *c = a[0]; a[1] = *c; }",
            "restrict forbids",
        ),
        (
            "sqisign",
            "*Q = *P; g(Q, Q);",
            "void g(ec_point_t *restrict R, const ec_point_t *S) { R->x = S->x; }",
            "restrict forbids",
        ),
        (
            "isogeny_rs",
            "(g(X), Z)",
            "const N: i32 = 1; fn g<const N: i32>(X: Fq) -> Fq { X.mul_small(N) }",
            "generic parameter",
        ),
        (
            "isogeny_rs",
            "let mut P = PointX { X, Z }; (&mut P).flip(); (P.X, P.Z)",
            "impl Flip for &mut PointX { fn flip(self) { self.X = -self.X; } }",
            "flip is neither",
        ),
        (
            "isogeny_rs",
            "let mut U = X; { let guard = Wipe { x: &mut U }; } (U, Z)",
            "struct Wipe<'a> { x: &'a mut Fq } impl Drop for Wipe<'_> { fn drop(&mut self) {} }",
            "destructor",
        ),
    ],
    ids=range(7),
)
def test_helpers_that_mean_more_than_they_show(identity, library, body, before, cause):
    with pytest.raises(InputError, match=cause):
        identity(library, body, before)


@pytest.mark.parametrize(
    ("body", "placed"),
    [
        ("*Q = *P;", "right"),
        ("memcpy(Q, P, sizeof *P);", "undecided"),
        ("g(&Q->x, &P->x); Q->z = P->z;", "undecided"),
        ("fp2_t t[2]; t[1] = P->x; g(t, t + 1); Q->x = t[0]; Q->z = P->z;", "right"),
        ("h(Q, &P->x); Q->z = P->z;", "undecided"),
        ("fp2_t t = P->x; g(&Q->x, &t); Q->z = P->z;", "right"),
    ],
)
def test_aliasing_that_c_leaves_undefined(identity, body, placed):
    helper = "void g(fp2_t *restrict c, const fp2_t *restrict a) { fp2_copy(c, a); }\n"
    helper += "void h(ec_point_t *restrict R, const fp2_t *a) { R->x = *a; }\n"
    assert identity("sqisign", body, helper).details["aliasing"][placed] == ["Q = P"]


def test_a_rust_item_is_followed_through_a_reexport(identity, tmp_path):
    sources = [tmp_path / "prelude.rs", tmp_path / "ops.rs"]
    for path, text in zip(sources, ("pub use crate::ops::g;", KEEP)):
        path.write_text(text)
    run = partial(identity, "isogeny_rs", "(g(X), Z)", "use crate::prelude::*;")
    assert run(sources=sources).verdict == "proved"
    with pytest.raises(InputError, match="from crate::prelude"):
        run(sources=sources[1:])


def test_a_definition_that_is_not_read_is_named(identity):
    wrong = "void fp2_neg(fp2_t *x, const fp2_t *y) { fp2_copy(x, y); }\n"
    result = identity("sqisign", "fp2_neg(&Q->x, &P->x); fp2_neg(&Q->z, &P->z);", wrong)
    assert "not its definition at" in result.details["trusted"][0]


@pytest.mark.parametrize("write", ["Q->FLAG = 0", "ec_curve_t unknown; *Q = unknown"])
def test_aliasing_that_could_change_a_branch_is_undecided(tmp_path, write):
    flag = "is_A24_computed_and_normalized"
    body = f"ec_point_t T = P->A24; {write}; if (P->FLAG) Q->A24 = T;".replace("FLAG", flag)
    (tmp_path / "f.c").write_text(f"void f(ec_curve_t *Q, ec_curve_t *P) {{ {body} }}")
    names = f"P->A24.x=X, P->A24.z=Z, P->{flag}=1", "Q->A24.x=X, Q->A24.z=Z"
    result = prove(tmp_path / "f.c", "xmul:1", *names, function="f", library="sqisign")
    assert result.details["aliasing"] == {"right": [], "wrong": [], "undecided": ["Q = P"]}
