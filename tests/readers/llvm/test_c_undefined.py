"""C that copies its point if it is run word for word, but that a compiler may break."""

import json
from contextlib import nullcontext

import pytest

from sage_sidh import InputError, prove

HEADER = """
#include <stdint.h>
#include <string.h>
typedef uint64_t fp_t[4];
typedef struct { fp_t re, im; } fp2_t;
typedef struct { fp2_t x, z; } ec_point_t;
void fp2_neg(fp2_t *, const fp2_t *), fp2_copy(fp2_t *, const fp2_t *);
#define SPOIL fp2_neg(&Q->x, &Q->x)
#define APART __attribute__((noinline))
"""
#: Declarations, the statements that follow ``*Q = *P``, and the cause of the refusal.
BROKEN = {
    "const": ("", "const int k = 1; *(int *)&k = 0; if (*(int *)&k) SPOIL;", "const"),
    "const in a helper": (
        "APART void clear(const int *k) { *(int *)k = 0; }",
        "const int k = 1; clear(&k); if (*&k) SPOIL;",
        "const",
    ),
    "const array": (
        "APART void set(const int *k) { *(int *)k = 1; }",
        "const int t[20] = {0}; int j = 0; set(t); if (!t[j]) SPOIL;",
        "const",
    ),
    "sparse const array": (
        "APART void set(const int *k) { *(int *)k = 1; }",
        "const int t[20] = {0, 5}; int j = 0; set(t); if (!t[j]) SPOIL;",
        "t is const",
    ),
    "const after its scope": (
        "APART const int *one(void) { const int t[20] = {1}; return t; }",
        "if (!*one()) SPOIL;",
        "after its scope",
    ),
    "an argument that is a global": (
        "const ec_point_t BASE;",
        "if (P == &BASE) SPOIL;",
        "compared with a global",
    ),
    "restrict in a typedef": (
        "typedef fp2_t *restrict only; void fp2_sqr(only, const fp2_t *);",
        "fp2_t t = P->x; fp2_sqr(&t, &t);",
        "restrict forbids",
    ),
    "a primitive that is declared pure": (
        "__attribute__((pure)) int fp2_sqr(fp2_t *, const fp2_t *);",
        "fp2_t t; fp2_sqr(&t, &P->x);",
        "declared pure",
    ),
    "a const function with a pointer": (
        "__attribute__((const)) APART int get(const int *k) { return *k; }",
        "int k = 1; get(&k); k = 0; if (get(&k)) SPOIL;",
        "declared const",
    ),
    "const member": ("", "struct { const int k; } s = {1}; *(int *)&s.k = 0;", "const"),
    "rows": ("", "int t[2][2] = {{1, 1}, {0, 0}}, *k = t[0]; if (k[2]) SPOIL;", "bounds"),
    "rows of a member": ("", "struct { int t[2][1]; } s = {0}; int *k = s.t[0]; k[1]++;", "bounds"),
    "neighbours": ("", "if (Q + 1 == P) SPOIL;", "where an object lies"),
    "lengths of an array": (
        "static int set(fp2_t *r, const fp2_t *a) { *r = *a; return 1; }",
        "int t[set(&Q->x, &P->z)][set(&Q->x, &P->x)];",
        "order of evaluation",
    ),
    "a primitive under another name": (
        'void set(fp2_t *, const fp2_t *) __asm__("fp2_copy"); void both(int a, int b) {}',
        "both((set(&Q->x, &P->z), 0), (set(&Q->x, &P->x), 0));",
        "order of evaluation",
    ),
    "copy of another type": (
        "typedef struct { fp2_t A, C; } curve;"
        "APART void via(ec_point_t *r, ec_point_t *t, curve *s, const curve *a) {"
        "  t->x.re[0] = 0; *s = *a; r->x.re[0] = t->x.re[0]; }",
        "ec_point_t t; via(Q, &t, (void *)&t, (void *)P);",
        "whole curve",
    ),
    "two pointer types": (
        "APART int last(int **a, long **b) { static int k; *a = &k; *b = 0; return *a != 0; }",
        "int *k; if (last(&k, (void *)&k)) SPOIL;",
        "a pointer to long is read as a pointer to int",
    ),
    "malloc": (
        "APART __attribute__((malloc)) int *id(int *k) { static int *volatile v; return v = k; }"
        "APART int last(int *k) { int *j = id(k); *k = 1; *j = 0; return *k; }",
        "int k; if (last(&k)) SPOIL;",
        "allocate",
    ),
    "bool": ("", "_Bool b; memset(&b, 2, 1); if (b) SPOIL;", "neither 0 nor 1"),
    "null": ("", "ec_point_t *n = 0; if ((uintptr_t)&n->z) SPOIL;", "null"),
    "null copy": (
        "APART int is_set(char *k, int n) { char t[1]; memcpy(t, k, n); return k != 0; }",
        "if (is_set(0, 0)) SPOIL;",
        "null",
    ),
    "nonnull": (
        "APART __attribute__((nonnull)) int is_set(int *k) { return k != 0; }",
        "int *k = 0; if (is_set(k)) SPOIL;",
        "null",
    ),
    "const function": (
        "APART __attribute__((const)) int get(int *k) { return *k; }",
        "int k = 1, j = get(&k); k = 2; if (j == get(&k)) SPOIL;",
        "declared const",
    ),
    "compound literal": (
        "",
        "fp2_t *k; { k = (fp2_t[]){P->x}; } { fp2_t t; fp2_neg(&t, &P->z); } fp2_copy(&Q->x, k);",
        "compound literal",
    ),
    "scope after a label": (
        "",
        "fp2_t *k; { again: ; fp2_t t; fp2_copy(&t, &P->x); k = &t; }"
        "{ fp2_t u; fp2_neg(&u, &P->z); } fp2_copy(&Q->x, k);",
        "scope of t",
    ),
    "chained assignment": ("", "int k = 0, j; k = j = k++; if (k) SPOIL;", "order of evaluation"),
    "overridden entry": ("", "int k = 0, t[1] = {[0] = k++, [0] = 1}; if (k) SPOIL;", "overrid"),
    "two struct types": (
        "struct a { int k; }; struct b { int k; };"
        "APART int last(struct a *a, struct b *b) { a->k = 1; b->k = 0; return a->k; }",
        "struct a s; if (last(&s, (void *)&s)) SPOIL;",
        "is used as",
    ),
    "limbs of another type": (
        "APART void via(fp2_t *r, fp2_t *t, long long *w, const long long *a) {"
        "  fp2_t u = *t; for (int k = 0; k < 8; k++) w[k] = a[k]; *r = *t; *t = u; }",
        "fp2_t t = P->z; via(&Q->x, &t, (void *)&t, (void *)&P->x);",
        "is used as",
    ),
    "rest of a union": ("", "union { char c; long k; } u = {0}; if (u.k) SPOIL;", "union"),
    "cast function": (
        "static void set(fp2_t *r, const fp2_t *a) { *r = *a; }",
        "((void (*)(void *, const void *))set)(&Q->x, &P->x);",
        "function is cast",
    ),
    "store of another type": (
        "APART int last(int *a, short *b) { int k; *a = 1; *b = 0; memcpy(&k, a, 4); return k; }",
        "int k; if (last(&k, (void *)&k)) SPOIL;",
        "is used as",
    ),
}


def judge(folder, before, body, **options):
    function = f"void f(ec_point_t *Q, const ec_point_t *P) {{ *Q = *P; {body}\n}}"
    (folder / "f.c").write_text(f"{HEADER}{before}\n{function}\n")
    names = "P->x=X, P->z=Z", "Q->x=X, Q->z=Z"
    return prove(folder / "f.c", "xmul:1", *names, function="f", library="sqisign", **options)


@pytest.mark.parametrize("name", BROKEN)
def test_undefined_behaviour_is_refused(tmp_path, name):
    before, body, cause = BROKEN[name]
    with pytest.raises(InputError, match=rf"(line |f\.c:)\d+: ?.*{cause}"):
        judge(tmp_path, before, body)


def test_its_defined_neighbours_are_proved(tmp_path):
    before = """
        static fp2_t same(const fp2_t a) { fp2_t t; fp2_neg(&t, &a); fp2_neg(&t, &t); return t; }
        __attribute__((const)) static int next(int k) { return k + 1; }
        struct inner { int k; }; struct outer { long j; struct inner in[2]; };
    """
    body = """
        for (int k = 0; k < 2; k = next(k)) { const fp2_t t = same(P->x); Q->x = t; }
        const uint64_t one[20] = {1};
        int t[2][2], (*row)[2] = t; memset(t, 0, sizeof t); t[0][0] = t[0][1] = row[1][1];
        struct outer s; struct inner *in = &s.in[1]; in->k = 0; *(unsigned *)&in->k += 0;
        union { int k; short j[2]; } u; u.k = 0; u.j[1] = 0;
        enum { A } e; *(unsigned *)&e = A;
        { int n = 2; fp2_t v[n]; v[1] = P->x; *Q = (ec_point_t){v[1], P->z}; }
        fp2_copy(&Q->z, (fp2_t[]){P->z});
        switch (u.k) { case 0: { fp2_t t = P->x; Q->x = t; } }
        unsigned long long a = 0; unsigned short b = 0; unsigned __int128 c = a + b;
        for (int k = 0; k < 8; k++) ((uint64_t *)&Q->x)[k] = ((const uint64_t *)&P->x)[k];
        if (Q == NULL || s.in[1].k || u.k || !one[0]) goto end;
        return;
        end: SPOIL;
    """
    assert judge(tmp_path, before, body).verdict == "proved"


def test_rows_of_limbs_are_elements(tmp_path):
    source = "typedef uint64_t pair[2][4]; void f(pair Q, const pair P) { memcpy(Q, P, 64); }"
    (tmp_path / "f.c").write_text(HEADER + source)
    names = "P[0]=X, P[1]=Z", "Q[0]=X, Q[1]=Z"
    result = prove(tmp_path / "f.c", "xmul:1", *names, function="f", library="sqisign")
    assert result.verdict == "proved"


def test_a_pointer_that_is_only_tested_is_assumed_not_to_be_null(tmp_path):
    source = "void f(ec_point_t *Q, const ec_point_t *P, int *more) { if (more) *Q = *P; }"
    (tmp_path / "f.c").write_text(HEADER + source)
    names = "P->x=X, P->z=Z", "Q->x=X, Q->z=Z"
    result = prove(tmp_path / "f.c", "xmul:1", *names, function="f", library="sqisign")
    assert "takes more not to be null" in "".join(result.finding.assumptions)


def test_a_wide_bit_field_is_refused(tmp_path):
    body = "struct { unsigned long long b : 40; } s = {1ull << 39}; if (!(s.b << 1)) SPOIL;"
    with pytest.raises(InputError, match="bit-field"):
        judge(tmp_path, "", body)


@pytest.mark.parametrize(
    "other",
    [
        "void g(int k) { turns[k] = 1; }",
        "void g(int k) { turns[k]++; }",
        "int *g(int k) { return &turns[k]; }",
        "int *g = &turns[1];",
        "void g(void) { memset(turns, 1, 8); }",
        "void g(int k) { *(k ? &turns[k] : &k) = 1; }",
    ],
)
def test_a_static_table_is_known_only_if_nothing_can_write_it(tmp_path, other):
    table, body = "static int turns[2] = {1, 0};", "int k = 1; if (turns[k] || !*turns) SPOIL;"
    with pytest.raises(InputError, match="global variable turns"):
        judge(tmp_path, table + other, body)
    assert judge(tmp_path, table + "int g(int k) { return turns[k]; }", body).verdict == "proved"


def test_whoever_includes_a_header_can_write_its_static_variable(tmp_path):
    function = "void f(ec_point_t *Q, ec_point_t *P) { *Q = *P; if (k[0]) Q->x = P->z; }"
    names = "xmul:1", "P->x=X, P->z=Z", "Q->x=X, Q->z=Z"
    (tmp_path / "constant.h").write_text(f"static const int k[1] = {{0}};\n{function}")
    (tmp_path / "variable.h").write_text(f"static int k[1];\n{function}")
    assert prove(tmp_path / "constant.h", *names, function="f", library="sqisign").ok
    with pytest.raises(InputError, match="global variable k"):
        prove(tmp_path / "variable.h", *names, function="f", library="sqisign")


def test_our_own_flags_define_no_macro(tmp_path):
    assert judge(tmp_path, "", "\n#ifndef __OPTIMIZE__\nSPOIL;\n#endif").verdict == "refuted"


def test_restrict_is_seen_in_every_edition(tmp_path):
    with pytest.raises(InputError, match="restrict is read only"):
        judge(tmp_path, "", "{ ec_point_t *__restrict R = Q; *R = *P; }", std="gnu89")


@pytest.mark.parametrize(
    "flag",
    [
        "-include config.h",
        "-Wp,-DSLOW",
        "-Wp,-MMD,x.d,-DSLOW",
        "@flags.rsp",
        "-funsigned-char",
        "-m32",
    ],
)
def test_a_recorded_flag_that_changes_the_meaning_is_not_dropped(tmp_path, flag):
    database = tmp_path / "compile_commands.json"
    database.write_text(json.dumps([{"directory": ".", "file": "f.c", "command": f"cc {flag}"}]))
    with pytest.raises(InputError, match=flag.split()[0]):
        judge(tmp_path, "", "", compile_commands=database)


def test_a_recorded_flag_that_only_defines_macros_is_named_in_the_verdict(tmp_path):
    database = tmp_path / "compile_commands.json"
    command = "cc -march=native -Wall --std=c99"
    database.write_text(json.dumps([{"directory": ".", "file": "f.c", "command": command}]))
    assumed = "\n".join(judge(tmp_path, "", "", compile_commands=database).finding.assumptions)
    assert "defined by -march=native, which" in assumed and "with -std=c99" in assumed


def test_a_folder_that_cannot_be_named_is_refused(tmp_path):
    database = tmp_path / "compile_commands.json"
    database.write_text(json.dumps([{"directory": ".", "file": "f.c", "arguments": ["-Ia\0b"]}]))
    with pytest.raises(InputError, match="not the name of a folder"):
        judge(tmp_path, "", "", compile_commands=database)


def test_recorded_folders_are_searched_in_the_compilers_order(tmp_path):
    for folder, text in {"system": "#define STEP", "own": "#define STEP SPOIL"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "step.h").write_text(text)
    database = tmp_path / "compile_commands.json"
    entry = {"directory": ".", "file": "f.c", "command": "cc -isystem system -I own"}
    database.write_text(json.dumps([entry]))
    result = judge(tmp_path, '#include "step.h"', "STEP;", compile_commands=database)
    assert result.verdict == "refuted"


def test_a_given_header_is_never_left_out(tmp_path):
    header = tmp_path / "config.h"
    header.write_text("#define FAST")
    before, body = (
        '#ifdef HAVE_CONFIG\n#include "config.h"\n#endif',
        "\n#ifdef FAST\nSPOIL;\n#endif",
    )
    with pytest.raises(InputError, match=r"config\.h is given"):
        judge(tmp_path, before, body, sources=[header])
    defines = {"HAVE_CONFIG": 1}
    assert judge(tmp_path, before, body, sources=[header], defines=defines).verdict == "refuted"


SCALING = """
[types]
fe = "fp2"
[fp2]
"times(a, n: i64)" = "n * a"
"scale(r, a, n: i32)" = "r = n * a"
"choose(a, b, mask: u64)" = "b if mask == 0xFFFFFFFFFFFFFFFF else a"
"""
OWN_TYPES = "typedef struct { long k[2]; } fe; void scale(fe *, const fe *, %s);"


@pytest.mark.parametrize(
    ("before", "body", "cause"),
    [
        ("", "*y = times(*x, -1L);", None),
        ("", "*y = times(*x, -1u);", "may or may not be negative"),
        ("", "*y = choose(*x, times(*x, -1L), -1UL);", None),
        ("", "*y = choose(*x, times(*x, -1L), -1u);", "may or may not be negative"),
        (OWN_TYPES % "int", "scale(y, x, -1);", None),
        (OWN_TYPES % "unsigned", "scale(y, x, -1);", "4294967295 may not fit"),
    ],
)
def test_an_integer_is_read_as_its_primitive_receives_it(tmp_path, before, body, cause):
    (tmp_path / "f.c").write_text(f"{before} void f(fe *y, const fe *x) {{ {body} }}")
    (tmp_path / "f.toml").write_text(SCALING)
    arguments = tmp_path / "f.c", "free:x", "x", "y=-x"
    with pytest.raises(InputError, match=cause) if cause else nullcontext():
        assert prove(*arguments, function="f", library=tmp_path / "f.toml").verdict == "proved"
