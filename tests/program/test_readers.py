"""The C and Rust readers refuse what they do not understand, and follow the languages."""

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


def test_returned_names_are_the_functions_own(identity):
    helper = "fn g(X: Fq, Z: Fq) -> (Fq, Fq) { let U = X; let V = Z; (U, V) }\n"
    body = "let (V, U) = g(X, Z); return (V, U);"
    verdicts = [
        identity("isogeny_rs", body, helper, outputs=names).verdict
        for names in ("U=X, V=Z", "V=X, U=Z")
    ]
    assert verdicts == ["refuted", "proved"]


def test_a_definition_that_is_not_read_is_named(identity):
    wrong = "void fp2_neg(fp2_t *x, const fp2_t *y) { fp2_copy(x, y); }\n"
    result = identity("sqisign", "fp2_neg(&Q->x, &P->x); fp2_neg(&Q->z, &P->z);", wrong)
    assert "not its definition at" in result.details["trusted"][0]


def test_aliasing_that_could_change_a_branch_is_undecided(tmp_path):
    flag = "is_A24_computed_and_normalized"
    (tmp_path / "f.c").write_text(
        f"void f(ec_curve_t *Q, ec_curve_t *P) {{ Q->{flag} = 0; if (P->{flag}) Q->A24 = P->A24; }}"
    )
    names = f"P->A24.x=X, P->A24.z=Z, P->{flag}=1", "Q->A24.x=X, Q->A24.z=Z"
    result = prove(tmp_path / "f.c", "xmul:1", *names, function="f", library="sqisign")
    assert result.details["aliasing"] == {"right": [], "wrong": [], "undecided": ["Q = P"]}
