"""C means what the compiler says, and whatever another compiler could read otherwise is refused."""

import json
import shlex
from contextlib import nullcontext

import pytest
from support import cli, refusal

from sage_sidh import InputError, prove, prove_manifest
from sage_sidh.readers.llvm import clang, compiler

WRAPPERS = {
    "sqisign": ("void f(ec_point_t *Q, const ec_point_t *P) {\n%s\n}\n", "xz"),
    "pqcrypto-sidh": ("void f(point_proj_t P, point_proj_t Q) {\n%s\n}\n", "XZ"),
}
TWICE = "fp2_add(&Q->z, &P->z, &P->z);"
NEGATE = "fp2_neg(&Q->x, &Q->x);"

#: Declarations such as a project has, so that the file does not stand alone.
HEADER = """
#include <assert.h>
#include <stdint.h>
#include <string.h>
typedef uint64_t fp_t[4];
typedef struct { fp_t re, im; } fp2_t;
typedef struct { fp2_t x, z; } ec_point_t;
void fp2_neg(fp2_t *, const fp2_t *), fp2_copy(fp2_t *, const fp2_t *);
void fp_neg(fp_t *, const fp_t *);
"""


@pytest.fixture
def identity(tmp_path):
    """Judge the body of a function that should return its point."""

    def judge(body, before="", after="", library="sqisign", header=None, **options):
        wrapper, (x, z) = WRAPPERS[library]
        (tmp_path / "f.c").write_text(before + wrapper % body + after)
        if header:
            (tmp_path / "field.h").write_text(header)
            options["sources"] = [tmp_path / "field.h"]
        names = f"P->{x}=X, P->{z}=Z", f"Q->{x}=X, Q->{z}=Z"
        return prove(tmp_path / "f.c", "xmul:1", *names, function="f", library=library, **options)

    return judge


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("void blind(ec_point_t *); *Q = *P; blind(Q);", "blind is neither"),
        ("*Q = *P; assert(Q == P);", "assertion fails"),
        ("fp2_t t; *Q = *P; fp2_add(&Q->x, &Q->x, &t);", "t is read before it is written"),
        (f"int k; *Q = *P; if (k) {NEGATE}", "read before it is written"),
        (f"static int calls; *Q = *P; if (calls++) {NEGATE}", "global variable"),
        ("*Q = *P; for (;;) { char big[1 << 20] = {0}; }", "limit"),
        ("*Q = *P; f(Q, P);", "nested"),
        ("fp2_mul_small(&Q->x, &P->x, -1); fp2_neg(&Q->z, &P->z);", "may not fit"),
        ("fp2_t *k; *Q = *P; { fp2_t t = P->x; k = &t; } Q->x = *k;", "after its scope"),
        (
            "fp2_t *k; for (int j = 0; j < 2; j++) { fp2_t t = P->x; if (j) Q->x = *k; k = &t; }",
            "after its scope",
        ),
        ("fp2_t t[1]; int k = 5; t[k] = P->x; *Q = *P;", "out of bounds"),
        ("Q->x = P->x; (&Q->x)[1] = P->z;", "bounds of Q, or of one of its members"),
        ("*Q = *P; memcpy(Q, Q, sizeof *Q);", "memcpy forbids"),
        ("*Q = *P; int k = 32; k = 1 >> k;", "shift"),
        ("*Q = *P; int k = 1; k <<= 31;", "shift"),
        ("*Q = *P; int k = INT32_MAX; k++;", "overflows"),
        ("*Q = *P; int k = INT32_MIN, j = -1; k %= j;", "overflows"),
        ("*Q = *P; int k = 0; k = 1 / k;", "divided by zero"),
        (f"*Q = *P; int k = 0; *(short *)&k = 1; if (!k) {NEGATE}", "k is used as short"),
        ("union { int k; short j; } u; short *j = &u.j; int *k = &u.k; *j = 1; (*k)++;", "read as"),
        ("*Q = *P; char c[8] = {0}; int k = *(int *)(c + 1);", "not aligned"),
        (f"*Q = *P; if (Q < P) {NEGATE}", "where an object lies"),
        ('*Q = *P; *(char *)"a" = 0;', "constant is written"),
        ('*Q = *P; __asm__("nop");', "compiler's output|assembly"),
        (f"*Q = *P; double d = 1; if (d > 2) {NEGATE}", "floating point"),
        (f"*Q = *P; int k = 1; if (__builtin_constant_p(k)) {NEGATE}", "optimiser"),
        ("int t[2], k = 0; t[k] = ++k; *Q = *P;", "order of evaluation"),
        ("int k = 0; k = k++; *Q = *P;", "order of evaluation"),
        ("int k = 0, *p = &k; int j = (*p)++ + k; *Q = *P;", "order of evaluation"),
        ("*Q = *P; int t[2] = {(Q->x = P->z, 0), (Q->x = P->x, 0)};", "order of evaluation"),
        ("int k = 0, j = _Generic(0, default: k)++ + k; *Q = *P;", "order of evaluation"),
        ("ec_point_t *restrict R = Q; *R = *P;", "restrict is read only"),
        (f"*Q = *P; if (sizeof(fp2_t) == 80) {NEGATE}", "size"),
        ("*Q = *P; Q->x.re.sage_limbs[0] ^= 1; fp2_neg(&Q->x, &Q->x);", "not an element"),
    ],
)
def test_refusals_name_the_line(identity, body, cause):
    with pytest.raises(InputError, match=f"line 2: .*({cause})"):
        identity(body)


@pytest.mark.parametrize(
    "body",
    [
        "*Q = *P; blind(Q);",
        f"fp2_mul(&Q->x, &P->x, 2); {TWICE}",
        "*Q = *P; if (1 >> 32) return;",
        "*Q = *P; int k = INT32_MAX + 1;",
        "#if UNSET_IN_A_MISSING_HEADER\n#endif\n*Q = *P;",
    ],
)
def test_a_compilers_error_has_its_file_and_line(identity, body):
    with pytest.raises(InputError, match=r"f\.c:2:\d+: error"):
        identity(body)


@pytest.mark.parametrize(
    ("library", "body", "cause"),
    [
        ("sqisign", "memcpy(Q, P, sizeof(fp2_t));", "Q->z is never written"),
        ("sqisign", "memcpy(Q, P, sizeof(P));", "Q->x is never written"),
        ("sqisign", "memcpy(Q, P, 96);", "depends on the size of an element"),
        ("sqisign", "*Q = *P; ((char *)Q)[0] = 1;", "Q->x is never written"),
        ("sqisign", "*Q = *P; ((char *)P)[0] = 1;", "input P->x is never written"),
        ("sqisign", f"*Q = *P; {NEGATE} assert(({NEGATE[:-1]}, 1));", "whether NDEBUG"),
        ("sqisign", "int k = 0; Q[1] = *P; assert(!k++); Q[k - 1] = *P;", "whether NDEBUG"),
        ("sqisign", '*Q = *P;\n#include "steps.h"\n', "assembly|compiler's output"),
        ("sqisign", '*Q = *P;\n#include "steps.inc"\n', "'steps.inc' file not found"),
        ("pqcrypto-sidh", "copy_words((digit_t*)P, (digit_t*)Q, 4);", "Q->X|size"),
        ("pqcrypto-sidh", "copy_words((digit_t*)P, (digit_t*)Q, 2*NWORDS_FIELD);", "Q->Z is never"),
        ("pqcrypto-sidh", "*Q = *P; if (NWORDS_FIELD > 4) fp2neg(Q->X);", "count of words"),
        ("pqcrypto-sidh", "*Q = *P; if (NWORDS_FIELD == 7) fp2neg(Q->X);", "count of words"),
        ("pqcrypto-sidh", "*Q = *P; fp2mul_mont(P->X, (felm_t*)&Montgomery_one, Q->X);", "bounds"),
        ("pqcrypto-sidh", "f2elm_t t[2]; fp2copy(P->X, t[0]); fp2copy(t[0], t[0] + 1);", "in part"),
    ],
)
def test_other_refusals(identity, library, body, cause):
    with pytest.raises(InputError, match=cause):
        identity(body, library=library)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("memcpy(Q, P, sizeof *P);", "proved"),
        (f"*Q = *P; return; {NEGATE}", "proved"),
        (f"*Q = *P; do {{ {NEGATE} }} while (0);", "refuted"),
        (f"*Q = *P; goto end; {NEGATE} end: ;", "proved"),
        ("*Q = *P; { ec_point_t T, *Q = &T; fp2_set_one(&Q->x); }", "proved"),
        ("*Q = *P;\n#if 0\nblind(Q);\n#endif", "proved"),
        ("*Q = *P; assert(fp2_is_one(&P->z));", "refuted"),
        ("*Q = *P; bool same = fp2_is_equal(&Q->z, &P->z); assert(Q && same);", "proved"),
        (f"*Q = *P; // and \\ \n{NEGATE}", "proved"),
        ("__attribute__((aligned(32))) fp2_t t; *Q = *P;", "proved"),
        (f"*Q = *P; uint8_t k = 255; if (++k) {NEGATE}", "proved"),
        (f"*Q = *P; if (-1 < 0u) return; {NEGATE}", "refuted"),
        (f"*Q = *P; switch (1ull << 40 >> 39) {{ case 2: {NEGATE} case 3: {NEGATE} }}", "proved"),
        (
            "int n = 2; fp2_t t[n]; t[1] = P->x; *Q = (ec_point_t){ .z = P->z, .x = t[1] };",
            "proved",
        ),
        ("union { ec_point_t p; fp2_t c[2]; } u = {*P}; Q->x = u.c[0]; Q->z = u.c[1];", "proved"),
        ("fp2_t zero = {0}; fp2_add(&Q->x, &P->x, &zero); Q->z = P->z;", "proved"),
        ("static unsigned calls; calls++; *Q = *P;", "proved"),
        ("const fp2_t *in[] = {&P->x, &P->z}, **k = in; Q->x = **k++; Q->z = **k++;", "proved"),
        ("void (*op)(fp2_t *, const fp2_t *) = fp2_neg; *Q = *P; op(&Q->x, &Q->x);", "refuted"),
        ("*Q = *P; fp_neg(&Q->x.re, &Q->x.re); fp_neg(&Q->x.im, &Q->x.im);" + NEGATE, "proved"),
        ("*Q = *P; Q->x.re = P->x.im; Q->x.im = P->x.re;", "refuted"),
    ],
)
def test_meanings(identity, body, verdict):
    assert identity(body).verdict == verdict


SET = "static int set(fp2_t *r, const fp2_t *a) { *r = *a; return 0; }\n"


@pytest.mark.parametrize(
    ("body", "before", "outcome"),
    [
        (
            "Q->z = P->z; both(set(&Q->x, &P->z), set(&Q->x, &P->x));",
            SET + "static void both(int a, int b) {}\n",
            "line 4: .*order of evaluation",
        ),
        ("Q->z = P->z; int k = set(&Q->x, &P->z) + set(&Q->x, &P->x);", SET, "order of evaluation"),
        ("int k = set(&Q->x, &P->x); k |= set(&Q->z, &P->z);", SET, "proved"),
        ("set(&Q->x, &P->x);", f"__attribute__((pure)) {SET}", "declared pure"),
        (
            "*Q = pair(negative(negative(P->x)), P->z);",
            "static fp2_t negative(fp2_t a) { fp2_neg(&a, &a); return a; }\n"
            "static ec_point_t pair(fp2_t x, fp2_t z) { return (ec_point_t){x, z}; }\n",
            "proved",
        ),
        (
            "*Q = *P; __attribute__((cleanup(flip))) fp2_t *k = &Q->x;",
            "static void flip(fp2_t **k) { fp2_neg(*k, *k); }\n",
            "refuted",
        ),
        ("*Q = *P; fp2_copy(&Q->x, &P->x);", "#define fp2_copy fp2_neg\n", "macro renames"),
        (
            "*Q = *P; fp2_copy(&Q->x, &P->x);",
            "#define fp2_copy(a, b) fp2_neg(a, b)\n",
            "refuted",
        ),
        (
            "*Q = *P; g(&Q->x, &Q->x);",
            "void g(fp2_t *restrict c, const fp2_t *a) { fp2_copy(c, a); }",
            "restrict forbids",
        ),
        (
            "fp2_t t[2]; t[0] = P->x; g(t, t + 1); *Q = *P;",
            "void g(fp2_t *restrict a, fp2_t *c) { *c = a[0]; a[1] = *c; }",
            "restrict forbids",
        ),
        (
            "*Q = *P; g(Q, Q);",
            "void g(ec_point_t *restrict R, const ec_point_t *S) { R->x = S->x; }",
            "restrict forbids",
        ),
    ],
    ids=range(11),
)
def test_helpers_that_mean_more_than_they_show(identity, body, before, outcome):
    with expecting(outcome):
        assert identity(body, before).verdict == outcome


def expecting(outcome):
    is_verdict = outcome in ("proved", "refuted")
    return nullcontext() if is_verdict else pytest.raises(InputError, match=outcome)


def test_an_array_parameter_is_a_pointer(identity):
    helper = "void g(f2elm_t a, f2elm_t c) { memcpy(&c, &a, sizeof(f2elm_t)); }"
    with pytest.raises(InputError, match="out of the bounds of a"):
        identity("*Q = *P; g(P->X, Q->X);", helper, library="pqcrypto-sidh")


LIMBS = (
    "for (int k = 0; k < %d; k++) Q->x.re[k] = P->x.re[k], Q->x.im[k] = P->x.im[k]; Q->z = P->z;"
)


@pytest.mark.parametrize(
    ("body", "header", "outcome"),
    [
        (LIMBS % 4, HEADER, "proved"),
        (LIMBS % 3, HEADER, "Q->x is never written"),
        (f"*Q = *P; if (sizeof(fp2_t) == 64) {NEGATE}", HEADER, "refuted"),
        (f"*Q = *P; if (P->x.re[0] == 1) {NEGATE}", HEADER, "limbs"),
        (
            f"*Q = *P; {NEGATE}",
            HEADER.replace("(fp2_t *,", "(fp2_t *restrict,"),
            "restrict forbids",
        ),
        ("*Q = *P; fp_neg(&Q->x.re, &Q->x.re);", HEADER.replace("re, im", "im, re"), "refuted"),
        (f"*Q = *P; {NEGATE}", f"#define fp2_neg my_neg\n{HEADER}", "renames .* to my_neg"),
        (f"*Q = *P; {NEGATE}", f"#define fp2_neg sqisign_lvl3_ref_fp2_neg\n{HEADER}", "refuted"),
        ("*Q = *P;", f'{HEADER}#include "config.h"\n', "'config.h' file not found"),
    ],
    ids=range(9),
)
def test_a_file_with_its_own_headers(identity, body, header, outcome):
    with expecting(outcome):
        assert identity(body, header=header).verdict == outcome


NEGATED = f"*Q = *P;\n#ifdef NEGATE\n{NEGATE}\n#endif"
COPY = "void g(ec_point_t *Q, const ec_point_t *P) { *Q = *P; }\n"
DECLARED = "void g(ec_point_t *Q, const ec_point_t *P);\n"


@pytest.mark.parametrize(
    ("body", "before", "name", "other", "defines", "outcome"),
    [
        (NEGATED, "", "h.h", "", {}, "proved"),
        (NEGATED, "", "h.h", "", {"NEGATE": 1}, "refuted"),
        (NEGATED, "", "h.h", "#define NEGATE\n", {"NEGATE": None}, "refuted"),
        (NEGATED, "", "h.c", "#define NEGATE\n", {}, "proved"),
        ("g(Q, P);", "", "h.h", f"static {COPY}", {}, "proved"),
        ("g(Q, P);", DECLARED, "h.c", COPY, {}, "proved"),
        ("g(Q, P);", DECLARED, "h.c", f"static {COPY}", {}, "g is neither"),
        ("g(Q, P);", '#include "h.c"\n', "h.c", f"static {COPY}", {}, "proved"),
        ("g(Q, P);", "", "h.c", f"static {COPY}" + '#include "f.c"\n', {}, "proved"),
        ("g(Q, P);", DECLARED, "h.c", f"__attribute__((weak)) {COPY}", {}, "weak"),
        ("g(Q, P);", COPY, "h.c", COPY, {}, "more than once"),
        ("g(Q, P);", DECLARED, "h.c", "void g(int k) {}", {}, "other types"),
        (
            "",
            "",
            "h.c",
            '#if 0\n#include "f.c"\n#endif\n' + COPY.replace("g(", "f("),
            {},
            "nothing",
        ),
    ],
    ids=range(13),
)
def test_what_other_files_give(identity, tmp_path, body, before, name, other, defines, outcome):
    (tmp_path / name).write_text(other)
    with expecting(outcome):
        assert identity(body, before, sources=[tmp_path / name], defines=defines).verdict == outcome


@pytest.mark.parametrize(
    ("body", "placed"),
    [
        ("*Q = *P;", "right"),
        ("memcpy(Q, P, sizeof *P);", "undecided"),
        ("g(&Q->x, &P->x); Q->z = P->z;", "undecided"),
        ("fp2_t t[2]; t[1] = P->x; g(t, t + 1); Q->x = t[0]; Q->z = P->z;", "right"),
        ("h(Q, &P->x); Q->z = P->z;", "undecided"),
        ("fp2_t t = P->x; g(&Q->x, &t); Q->z = P->z;", "right"),
        (f"*Q = *P; if (Q == P) {NEGATE}", "wrong"),
        ("Q->x = P->z; Q->z = Q->x; Q->x = P->x;", "wrong"),
    ],
)
def test_aliasing_is_judged_by_running_again(identity, body, placed):
    helper = "void g(fp2_t *restrict c, const fp2_t *restrict a) { fp2_copy(c, a); }\n"
    helper += "void h(ec_point_t *restrict R, const fp2_t *a) { R->x = *a; }\n"
    assert identity(body, helper).details["aliasing"][placed] == ["Q = P"]


@pytest.mark.parametrize("write", ["Q->FLAG = 0", "ec_curve_t unknown; *Q = unknown"])
def test_aliasing_that_changes_a_branch_is_not_right(tmp_path, write):
    flag = "is_A24_computed_and_normalized"
    body = f"ec_point_t T = P->A24; {write}; if (!P->FLAG) T.x = T.z; Q->A24 = T;"
    body = body.replace("FLAG", flag)
    (tmp_path / "f.c").write_text(f"void f(ec_curve_t *Q, ec_curve_t *P) {{ {body} }}")
    names = f"P->A24.x=X, P->A24.z=Z, P->{flag}=1", "Q->A24.x=X, Q->A24.z=Z"
    result = prove(tmp_path / "f.c", "xmul:1", *names, function="f", library="sqisign")
    assert result.details["aliasing"]["right"] == []
    assert result.unsafe_aliasing == ["Q = P"]


def test_aliasing_that_overwrites_an_integer_is_not_right(tmp_path):
    source = "void f(ec_point_t *Q, ec_point_t *P, int *n) { *Q = *P; if (Q == P) *n = 0; }"
    (tmp_path / "f.c").write_text(source)
    names = "P->x=X, P->z=Z, n[0]=1", "Q->x=X, Q->z=Z"
    result = prove(tmp_path / "f.c", "xmul:1", *names, function="f", library="sqisign")
    assert result.unsafe_aliasing == ["Q = P"]
    assert "points into a global variable that the code changes" in str(result.finding.assumptions)


def test_a_repair_names_the_variables(identity):
    body = "fp2_t s, t = P->z;\ns = P->x;\nQ->z = t;\nfp2_copy(&Q->x, &t);"
    assert "line 5: Q->x = t  ->  Q->x = s" in identity(body).details["repairs"]


def test_the_verdict_names_its_build(identity):
    result = identity("Q[0] = Q[2] = *P;", '#include "lost.h"\n', defines={"N": 2}, std="c11")
    said = "\n".join(result.finding.assumptions)
    assert "void f(ec_point_t *Q, const ec_point_t *P), on line 2" in said
    assert "writes 3 ec_point_t at Q" in said and "reads 1 ec_point_t at P" in said
    assert "clang version 21.1.0 for x86_64-unknown-linux-gnu: f.c with -std=c11 -DN=2" in said
    assert "lost.h" in said


def test_a_definition_that_is_not_read_is_named(identity):
    wrong = "void fp2_neg(fp2_t *x, const fp2_t *y) { fp2_copy(x, y); }\n"
    result = identity("fp2_neg(&Q->x, &P->x); fp2_neg(&Q->z, &P->z);", wrong)
    assert (
        "the source's own definition is not what counts for fp2_neg" in result.finding.assumptions
    )


def test_flags_come_from_a_compilation_database(identity, tmp_path):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers/field.h").write_text(HEADER)
    entries = [
        {"directory": str(tmp_path), "file": "f.c", "command": f"cc -Iheaders {flags} -c f.c"}
        for flags in ("-DLEVEL=1 -fplugin=absent.so", "-DLEVEL=3 -D NEGATE")
    ]
    database = tmp_path / "compile_commands.json"
    database.write_text(json.dumps(entries))

    def verdict(**defines):
        before = "#include <field.h>\n"
        return identity(NEGATED, before, compile_commands=database, defines=defines).verdict

    assert (verdict(LEVEL=1), verdict(LEVEL=3)) == ("proved", "refuted")
    with pytest.raises(InputError, match="in 2 ways, which differ in -DLEVEL=1"):
        verdict()
    for text, cause in (("[]", "does not list"), ('{"a": 1}', "not a compilation database")):
        database.write_text(text)
        with pytest.raises(InputError, match=cause):
            verdict()


@pytest.mark.parametrize(
    "options", [{"defines": {"@file": 1}}, {"defines": {"N": "1\n#error"}}, {"std": "c11 -v"}]
)
def test_a_flag_is_never_another_flag(identity, options):
    with pytest.raises(InputError, match="is not a"):
        identity("*Q = *P;", **options)


@pytest.fixture
def project(tmp_path):
    """A project whose library file knows its build, and a manifest of two of its functions."""
    (tmp_path / "include").mkdir()
    (tmp_path / "include/field.h").write_text(f"#define fp2_neg ns_fp2_neg\n{HEADER}")
    (tmp_path / "unit.c").write_text('#include <field.h>\n#define f ns_f\n#include "part.c"\n')
    (tmp_path / "copy.c").write_text(f"#include <field.h>\n{COPY}")
    body = f"g(Q, P); for (int k = 0; k < TURNS; k++) {NEGATE}"
    (tmp_path / "part.c").write_text(DECLARED + WRAPPERS["sqisign"][0] % body)
    (tmp_path / "field.toml").write_text(
        '[build]\ninclude = ["include"]\ndefines = {TURNS = 2}\nlink = ["copy.c"]\n'
        'namespaces = ["ns_"]\nunits = {"unit.c" = ["part.c"]}\n'
        '[types]\nfp2_t = "fp2"\n[fp2]\n"fp2_neg(r, a)" = "r = -a"\n'
    )
    entry = 'name = "f"\nspec = "xmul:1"\nin = "P->x=X, P->z=Z"\nout = "Q->x=X, Q->z=Z"\n'
    (tmp_path / "proofs.toml").write_text(
        'library = "field.toml"\nfile = "part.c"\n'
        + "".join(f'[[function]]\nid = "{k}"\n{entry}' for k in "ab")
    )
    return tmp_path


def test_a_library_file_knows_its_build(project):
    command = ["prove", project / "part.c", "--library", project / "field.toml", "--function", "f"]
    command += ["--spec", "xmul:1", "--in", "P->x=X,P->z=Z", "--out", "Q->x=X,Q->z=Z"]
    outcome = cli(*command)
    assert outcome.status == 0 and "unit.c, copy.c with -DTURNS=2 -Iinclude" in outcome.out
    assert cli(*command, "--define", "TURNS").status == 1
    assert cli(*command, "--cc", shlex.join(clang._own_command())).status == 0
    assert "not a clang" in refusal(*command, "--cc", "true")
    assert "cannot start" in refusal(*command, "--cc", project / "absent")


def test_a_manifest_compiles_nothing_twice_and_remembers_nothing(project, monkeypatch):
    commands, run = [], compiler._run
    monkeypatch.setattr(
        compiler, "_run", lambda *given: commands.append(repr(given)) or run(*given)
    )
    assert prove_manifest(project / "proofs.toml", jobs=1).ok
    assert commands and len(set(commands)) == len(commands)
    (project / "part.c").write_text((project / "part.c").read_text().replace("k = 0", "k = 1"))
    assert prove_manifest(project / "proofs.toml", jobs=1)[0].verdict == "refuted"


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_SECONDS", 0.05, "limit of 0.05 s"),
        ("MAX_BYTES", 1, "memory"),
        ("MAX_OUTPUT_BYTES", 1, "wrote"),
    ],
)
def test_a_compiler_has_limits(monkeypatch, limit, value, cause):
    monkeypatch.setattr(compiler, limit, value)
    doubling = "".join(f"#define M{k + 1} M{k} M{k}\n" for k in range(40))
    with pytest.raises(InputError, match=cause):
        clang.Clang().run(f"{doubling}M40", ["-E"])
