"""Code that tests field elements, selects between them, or takes their square roots."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from branching import LIBRARY
from support import cli, gp_accepts, refusal, tool

from sage_sidh import InputError, prove, prove_manifest
from sage_sidh.readers.library import load_library
from sage_sidh.readers.llvm import paths
from sage_sidh.readers.llvm.definitions import c_functions

DOUBLE = """
    fe s, d, e;
    fe_add(&s, &P->x, &P->z); fe_sub(&d, &P->x, &P->z);
    fe_mul(&s, &s, &s); fe_mul(&d, &d, &d); fe_sub(&e, &s, &d); fe_mul(&Q->x, &s, &d);
    fe_mul(&s, k, &e); fe_add(&s, &s, &d); fe_mul(&Q->z, &s, &e);
"""
ORDER_TWO = "P has order 2 and is not (0, 0)"


@pytest.fixture
def judge(tmp_path):
    """Judge the body of a function that has a point ``P``, a result ``Q`` and an element ``k``."""

    def run(body, spec="xdbl", given="k=(a+2)/4", out="Q->x=X, Q->z=Z", library=LIBRARY, **more):
        heading = "int f(point *Q, point *P, const fe *k)"
        (tmp_path / "f.c").write_text(f"{heading} {{ fe t, u;\n{body}\nreturn 1; }}\n")
        (tmp_path / "field.toml").write_text(library)
        inputs = f"P->x=X, P->z=Z, {given}"
        options = {"function": "f", "library": tmp_path / "field.toml", **more}
        return prove(tmp_path / "f.c", spec, inputs, out, **options)

    return run


def guard(test, action="*Q = *P;"):
    return f"if ({test}) {{ {action} return 1; }}"


def test_a_wrong_guard_is_refuted_in_its_case_and_the_others_can_be_asked_about(judge):
    body = guard("fe_is_zero(&P->x)") + DOUBLE
    result = judge(body)
    assert result.verdict == "refuted"
    assert "in the case P = (0, 0)" in result.finding.note
    assert "fe_is_zero(P->x) on line 2 is true" in result.finding.note
    assert result.finding.counterexample.inputs["P->x"] == 0
    asked = judge(body, cases=["generic", "P=O"])
    assert (asked.verdict, asked.unproved_cases) == ("proved", ["P = (0, 0)", ORDER_TWO])
    with pytest.raises(InputError, match=r"no case 'P = 0'.*P = O"):
        judge(body, cases="P = 0")


def test_straight_line_code_claims_only_the_generic_case():
    text = "U = X*(X^2 - Z^2)^2; V = 4*X^2*Z*(X^2 + a*X*Z + Z^2)"
    arguments = text, "xdbl", "X, Z, a", "U=X, V=Z"
    result = prove(*arguments)
    assert (result.verdict, result.unproved_cases) == ("proved", ["P = (0, 0)"])
    assert prove(*arguments, cases="all").verdict == "refuted"
    assert prove(*arguments, cases=ORDER_TWO).verdict == "proved"
    with pytest.raises(InputError, match="cannot hold its result"):
        prove(f"{text}; u = U/V", "xdbl", "X, Z, a", "u=x", cases="P = O")


def test_a_case_whose_outputs_cannot_be_compared_does_not_pass_in_silence():
    names = "XP=X, YP=Y, ZP=Z, a"
    text = """s = ZP^2; m = 3*XP^2 + 2*a*XP*s + s^2; t = 4*XP*YP^2; Z = 2*YP*ZP; w = Z^2
              X = m^2 - a*w - 2*t; Y = m*(t - X) - 8*YP^4"""
    arguments = text, "jacobian.double", names, "X=X, Y=Y, Z=Z, w=Z^2"
    assert prove(*arguments).verdict == "proved"
    assert prove(*arguments, cases="all").verdict == "undecided"


def test_a_wrong_branch_is_found_though_one_input_in_p_takes_it(judge):
    test = "fe_set(&t, 123456789); fe_mul(&t, &t, &P->z);" + guard("fe_equal(&t, &P->x)")
    inputs = judge(test + DOUBLE).finding.counterexample.inputs
    assert inputs["P->x"] == 123456789 * inputs["P->z"]


def test_a_branch_on_a_conjugate_is_sampled_in_the_subfield(judge):
    test = "fe_conj(&t, k);" + guard("fe_equal(&t, k)")
    k = judge(test + DOUBLE).finding.counterexample.inputs["k[0]"]
    assert k.parent().degree() == 2 and k.frobenius() == k


def test_a_norm_vanishes_only_at_zero(judge, tmp_path):
    def judged(name):
        test = f"fe_conj(&t, &P->{name}); fe_mul(&t, &t, &P->{name}); fe_sub(&t, &t, &u);"
        start = f"fe_conj(&u, k); fe_mul(&u, &u, k); {test} *Q = *P;"
        return judge(
            start + guard("fe_is_zero(&t)", "Q->z = *k;"), "free:X,Z", "k=0", certificate=True
        )

    (tmp_path / "f.gp").write_text(judged("z").certificate)
    assert gp_accepts(tmp_path / "f.gp") and judged("x").verdict == "refuted"


def test_a_path_that_only_one_characteristic_takes_excludes_it(judge):
    test = "fe_set(&t, 431); fe_mul(&t, &t, &P->z); fe_add(&t, &t, &P->x);"
    body = test + guard("fe_is_zero(&t) & fe_is_zero(&P->x)") + DOUBLE
    assert judge(body).finding.excluded_characteristics == [2, 431]
    in_431 = LIBRARY + "[[field]]\nmodulus = 431\nlimbs = 1\nmontgomery = false\n"
    result = judge(body, library=in_431)
    assert (
        result.verdict == "undecided" and "excludes the characteristic 431" in result.finding.note
    )
    assert len(result.unproved_cases) == 4


@pytest.mark.parametrize(
    ("start", "verdict", "said"),
    [
        ("assert(!fe_is_zero(&P->z));", "proved", ""),
        ("assert(!fe_equal(&P->x, &P->z));", "refuted", "assertion fails"),
        (guard("fe_is_zero(&P->z)", "assert(!fe_is_zero(&P->x)); *Q = *P;"), "proved", ""),
        (guard("fe_is_zero(&P->z)", "assert(fe_is_zero(k)); *Q = *P;"), "refuted", "P = O"),
        (guard("fe_is_zero(&P->z)", ""), "refuted", "never written"),
        (guard("fe_is_zero(&P->z)", "*Q = *P; fe_add(&P->x, k, k);"), "refuted", "P = O"),
        (guard("fe_is_zero(&P->z)", "fe_add(&Q->x, &t, &t);"), "undecided", "before it is written"),
        (guard("fe_is_zero(&P->z) & fe_is_zero(&P->x)", "fe_add(&t, &t, &t);"), "proved", ""),
        (guard("fe_is_zero(&P->z)", "*Q = *P; fe_div(&t, k, &P->z);"), "undecided", "drops"),
        (guard("fe_is_zero(&P->z)", "*Q = *P; fe_div(&Q->x, k, &P->z);"), "refuted", "by zero"),
        ("fe_select(&t, k, k, -fe_is_zero(&P->z));", "undecided", "mask of fe_select is 0x1"),
        (
            guard("fe_is_zero(&P->z)", "*Q = *P; assert((Q->z = *k, 1)); Q->x = *k;"),
            "undecided",
            "NDEBUG",
        ),
    ],
)
def test_all_that_holds_of_a_function_holds_on_each_path(judge, start, verdict, said):
    result = judge(start + DOUBLE)
    assert (result.verdict, said in result.finding.note) == (verdict, True), result.finding.note


def test_a_test_that_only_the_other_build_makes_is_followed_too(judge):
    hidden = "\n#ifdef NDEBUG\n" + guard("fe_is_zero(k)") + "\n#endif\n"
    with pytest.raises(InputError, match="NDEBUG"):
        judge(hidden + DOUBLE)


def test_a_root_of_a_quotient_by_zero_hides_no_path(judge):
    root = "fe_div(&t, &P->z, k); fe_sqrt(&t, &t);" + guard("fe_is_zero(&t)", "Q->x = Q->z = t;")
    assert judge(guard("fe_is_zero(k)", root) + DOUBLE, cases="generic").verdict == "proved"
    root = root.replace("&P->z, k", "k, &u")
    start = "fe_sub(&u, &P->x, &P->z);" + guard("fe_is_zero(&u)", root)
    assert judge(start + DOUBLE, cases="generic").verdict != "proved"


def test_cost_and_aliasing_are_those_of_the_worst_path(judge):
    at_infinity = "fe_set(&Q->x, 0); fe_add(&Q->x, &Q->x, &P->x); fe_div(&Q->z, &P->z, &Q->x);"
    result = judge(guard("fe_is_zero(&P->z)", at_infinity) + DOUBLE, cost="5M+4a")
    assert (result.verdict, repr(result.cost), result.ok) == ("proved", "1I+5M+4a", False)
    assert result.unsafe_aliasing == ["Q = P"]


def test_selections_swaps_and_negations(judge):
    body = (
        "*Q = *P; fe_set(&t, 1); fe_select(&Q->x, &Q->x, &t, fe_is_zero(&P->z));"
        "fe_cswap(&Q->x, &Q->z, ~0u); fe_cswap(&Q->z, &Q->x, fe_equal(k, k));"
        "fe_cneg(&Q->x, fe_is_zero(&P->%s) & 1);"
    )
    assert judge(body % "x", "x.copy", "k=1").verdict == "proved"
    wrong = body.replace("fe_is_zero(&P->%s)", "fe_equal(&P->x, &P->z)")
    assert judge(wrong, "x.copy", "k=1").verdict == "refuted"


def test_without_a_true_value_a_predicate_may_only_be_tested(judge):
    library = LIBRARY.replace("true = 0xFFFFFFFF", "").replace("if mask", "if mask == -1")
    assert judge(guard("fe_is_zero(&P->z) != 0") + DOUBLE, library=library).verdict == "proved"
    result = judge(guard("fe_is_zero(&P->z) & 1") + DOUBLE, library=library)
    assert result.verdict == "undecided" and "state the library's true value" in result.finding.note


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("true = 0xFFFFFFFF", "true = 0", "other than 0"),
        ("true = 0xFFFFFFFF", "", "which value of mask"),
        ('a, b, mask: u32)" = "r', 'a, b, mask)" = "r', "must be an integer parameter"),
        ("swap a, b", "swap a, c", "not one of its parameters"),
        ('= "a - b"', '= "sqrt(a)"', "0 when it holds"),
    ],
)
def test_faults_in_a_library_file(tmp_path, old, new, cause):
    (tmp_path / "field.toml").write_text(LIBRARY.replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_library(tmp_path / "field.toml")


def test_a_truth_value_must_be_right_in_every_case(judge):
    def verdict(value, out="return=holds"):
        return judge(f"return {value};", "x.is_bad", "k=1", out).verdict

    assert verdict("fe_is_zero(&P->z) | fe_is_zero(&P->x)") == "proved"
    assert verdict("fe_is_zero(&P->z)") == verdict("0") == "refuted"
    with pytest.raises(InputError, match="is an integer, so bind it to one of holds, true, false"):
        verdict("0", "return=X")


def test_too_many_paths_are_not_followed(judge, monkeypatch):
    monkeypatch.setattr(paths, "MAX_TESTS", 5)
    loop = "t = P->x; while (!fe_is_zero(&t)) fe_add(&t, &t, &P->z);"
    assert "limit of 5 tests" in judge(loop + DOUBLE).finding.note
    monkeypatch.setattr(paths, "MAX_RUNS", 8)
    assert "more than 4 paths" in judge(loop + DOUBLE).finding.note


CUBIC = "fe_mul(&t, k, &P->z); fe_add(&t, &t, &P->x); fe_mul(&t, &t, &P->x);"
CUBIC += (
    "fe_mul(&u, &P->z, &P->z); fe_add(&t, &t, &u); fe_mul(&t, &t, &P->x); fe_mul(&t, &t, &P->z);"
)
LIFT = CUBIC + "fe_sqrt(&t, &t); fe_div(&Q->x, &t, &u);"


def test_a_root_has_both_signs(judge, tmp_path):
    result = judge(LIFT, "point", "k=a", "Q->x=y", certificate=True)
    assert result.verdict == "proved" and "shown to be a square" in result.details["roots"][0]
    (tmp_path / "f.gp").write_text(result.certificate)
    assert gp_accepts(tmp_path / "f.gp")
    # Once the ordinate is an input, the other one is a wrong result.
    square = "fe_mul(&t, k, k); fe_sqrt(&Q->x, &t);"
    assert judge(square, "point", "k=y", "Q->x=y").verdict == "refuted"
    mended = square + "fe_cneg(&Q->x, !fe_equal(&Q->x, k));"
    assert judge(mended, "point", "k=y", "Q->x=y").verdict == "proved"
    assumed = judge("fe_sqrt(&t, k); fe_mul(&Q->x, &t, &t);", "point", "k=x", "Q->x=x")
    assert "the operand of the square root on line 2 is a square" in assumed.finding.assumptions


def test_a_root_that_is_taken_twice_is_said_to_keep_its_sign(judge):
    twice = "fe_sqrt(&t, k); fe_sqrt(&u, k); fe_mul(&Q->x, &t, &u);"
    once = "fe_sqrt(&t, k); fe_mul(&Q->x, &t, &t);"
    said = [str(judge(k, "point", "k=x", "Q->x=x").finding.assumptions) for k in (twice, once)]
    assert ["same sign both times" in text for text in said] == [True, False]


PRIME_FIELD = LIBRARY.replace("fp2", "fp").replace("[predicates]", "[fp_predicates]")
PRIME_FIELD = PRIME_FIELD.replace("""\n"fe_conj(r, a)" = "r = a'\"""", "")


@pytest.mark.parametrize(
    ("library", "factor", "how"),
    [
        (PRIME_FIELD, -1, "assumed"),
        (PRIME_FIELD, 3, "assumed"),
        (PRIME_FIELD, 4, "shown"),
        (LIBRARY, -1, "shown"),
    ],
    ids=["-1 in GF(p)", "3 in GF(p)", "4 in GF(p)", "-1 in GF(p^2)"],
)
@pytest.mark.parametrize("y_squared", [False, True])
def test_not_every_constant_is_a_square_in_a_prime_field(judge, library, factor, how, y_squared):
    # The squares modulo 7 are 1, 2 and 4.
    body = CUBIC if y_squared else "fe_mul(&t, k, k);"
    body += f"fe_set(&u, {factor}); fe_mul(&t, &t, &u); fe_sqrt(&t, &t);"
    result = judge(f"{body}\n{LIFT}", "point", "k=a", "Q->x=y", library=library)
    assert f"the operand is {how} to be a square" in result.details["roots"][0]
    assert any("is a square" in line for line in result.finding.assumptions) == (how == "assumed")


def test_a_root_on_the_usual_path_does_not_excuse_a_case(judge, tmp_path):
    # In the case P = O the usual path would take a root of -1 in GF(p), but that is not its path.
    (tmp_path / "f.c").write_text("""
        #include <stdint.h>
        typedef struct { uint64_t limb[2]; } fp;
        typedef struct { fp re, im; } fe;
        uint32_t fe_is_zero(const fe *);
        void fp_set(fp *, int), fp_sub(fp *, const fp *, const fp *), fp_sqrt(fp *, const fp *);
        int f(const fe *X, const fe *Z) {
            fp t;
            if (fe_is_zero(Z)) return 0;
            fp_set(&t, 1); fp_sub(&t, &Z->re, &t); fp_sqrt(&t, &t);
            return 0;
        }""")
    primitives = '"fp_set(r, n: i32)" = "r = n"\n"fp_sub(r, a, b)" = "r = a - b"\n'
    primitives += '"fp_sqrt(r, a)" = "r = sqrt(a)"\n'
    library = LIBRARY.replace("[types]", f'[fp]\n{primitives}[types]\nfp = "fp"')
    (tmp_path / "field.toml").write_text(library)
    options = {"function": "f", "library": tmp_path / "field.toml"}
    result = prove(tmp_path / "f.c", "x.is_zero", "X=X, Z=Z", "return=holds", **options)
    assert result.verdict == "refuted" and "in the case P = O" in result.finding.note


@pytest.mark.parametrize("test", ["fe_is_zero(&P->x)", "!fe_is_zero(&P->x)"])
def test_a_member_that_one_path_overwrites_can_be_declared(tmp_path, test):
    body = f"*Q = P->x; if ({test}) P->z = P->x;"
    (tmp_path / "f.c").write_text(f"void f(fe *Q, point *P) {{ {body} }}")
    (tmp_path / "field.toml").write_text(LIBRARY)
    options = {"function": "f", "library": tmp_path / "field.toml"}
    judged = partial(prove, tmp_path / "f.c", "free:x", "P->x=x", "Q=x", **options)
    with pytest.raises(InputError, match="--clobbers 'P->z'"):
        judged()
    assert judged(clobbers="P->z").verdict == "proved"


@pytest.mark.parametrize(
    "argument",
    [
        "learn(x_, 1, 1, 1, [[x_, 1]]); on_path(1, x_, [unknown], 1, [])",
        "learn(x_, 1, 1, x_, []); on_path(1, 1, [1], 0, [])",
        "learn(1, 0, x_, 1, [[x_, 1]]); learn(x_, 1, 1, 1, [[x_, 1]]); on_path(1, 1, [1], 0, [])",
        "learn(1, 0, 1, 1, [[x_, 0]]); learn(x_, 1, 1, 1, [[x_, 1]]); on_path(1, 1, [1], 0, [])",
    ],
)
def test_a_certificate_does_not_trust_a_denominator_or_a_factoring(judge, tmp_path, argument):
    """Each argument would show that x is never 0."""
    result = judge(guard("fe_is_zero(&P->z)") + DOUBLE, cases="generic", certificate=True)
    addition = f"check(x_ -> {argument}, [], [1], 0, 0);\n"
    (tmp_path / "f.gp").write_text(result.certificate)
    assert gp_accepts(tmp_path / "f.gp")
    ending = 'print("proved")'
    (tmp_path / "f.gp").write_text(result.certificate.replace(ending, addition + ending))
    assert not gp_accepts(tmp_path / "f.gp")


def test_a_certificate_follows_a_test_of_nested_quotients(judge, tmp_path):
    body = "fe_set(&u, 1); fe_div(&t, &u, &P->x); fe_add(&t, &t, k); fe_div(&t, &u, &t);"
    body += "fe_sub(&t, &t, &u); Q->x = *k; if (fe_is_zero(&t)) fe_add(&Q->x, k, &t);"
    result = judge(body, "free:X,Z,k", "k=k", "Q->x=k", certificate=True)
    (tmp_path / "f.gp").write_text(result.certificate)
    assert gp_accepts(tmp_path / "f.gp")


def test_a_certificate_checks_the_paths_that_are_dropped(judge, tmp_path):
    result = judge(guard("fe_is_zero(&P->z) & fe_is_zero(&P->x)") + DOUBLE, certificate=True)
    script, path = result.certificate, tmp_path / "f.gp"
    path.write_text(script)
    assert gp_accepts(path) and "P = O: proved on 1 path (2 impossible)" in script
    # Now the first of them tests another value, which may well be zero.
    start = script.index("No input takes it")
    path.write_text(script[:start] + script[start:].replace("learn(Z_, 1", "learn(x_, 1", 1))
    assert not gp_accepts(path)


def test_rust(tmp_path):
    tool("rustc")
    source = tmp_path / "f.rs"
    text = """fn f(X: Fq, Z: Fq) -> (Fq, Fq) {
        let mut U = X;
        U.set_cond(&Fq::ONE, Z.is_zero());
        debug_assert!(U != Fq::ZERO);
        if %s { panic!() }
        (U, Z)
    }"""

    def judged(test, outputs="return.0=X, return.1=Z"):
        source.write_text(text % test)
        return prove(source, "x.copy", "X, Z", outputs, function="f", library="isogeny_rs")

    right = judged("X == Z && X.equals(&Fq::ZERO) == u32::MAX")
    assert right.verdict == "proved", right.finding.note
    assert any("assertions" in line for line in right.finding.assumptions)
    assert "panics" in judged("X == Z").finding.note
    with pytest.raises(InputError, match="every output is passed by value"):
        judged("false", "X, Z")


SELECT = """
void fe2_select(fe2 *r, const fe2 *a, uint32_t mask) {
    for (int k = 0; k < 3; k++) {
        r->real.limb[k] ^= mask & (r->real.limb[k] ^ a->real.limb[k]);
        r->imag.limb[k] ^= mask & (r->imag.limb[k] ^ a->imag.limb[k]);
    }
}
void fe2_swap(fe2 *a, fe2 *b, uint32_t mask) {
    fe2 t = *a; fe2_select(a, b, mask); fe2_select(b, &t, mask);
}
void copy(point *Q, const point *P) {
    *Q = *P;
    fe2_swap(&Q->x, &Q->z, -fe2_equal(&P->x, &P->z));
    fe2_select(&Q->x, &P->z, -fe2_equal(&P->x, &P->z));
}
"""


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("", "", ""),
        ("k < 3", "k < 2", "fe2_swap is not what the library file says"),
        ("fe2_select(b, &t, mask);", "", "its result is not a"),
        ("true = 1", "true = -1", "not the library's true value"),
    ],
)
def test_selections_and_truths_are_tested_on_limbs(tmp_path, old, new, fault):
    folder = shutil.copytree(Path(__file__).parent / "small_field", tmp_path / "field")
    library, source = folder / "library.toml", folder / "copy.c"
    source.write_text('#include "field.h"\n' + SELECT.replace(old, new))
    selections = """[fp2]
        "fe2_select(r, a, m: u32)" = "r = a if m == -1 else r"
        "fe2_swap(a, b, m: u32)" = "swap a, b if m == -1"
    """
    text = "true = 1\n" + library.read_text().replace("[fp2]", selections)
    if "true" in old:
        source.write_text(source.read_text().replace("-fe2_equal", "fe2_equal"))
    library.write_text(text.replace(old, new))
    names = "P->x=X, P->z=Z", "Q->x=X, Q->z=Z"
    result = prove(source, "x.copy", *names, function="copy", library=library)
    assert result.verdict == ("undecided" if fault else "proved"), result.finding.note
    assert fault in result.finding.note
    assert fault or {"fe2_select", "fe2_swap", "fe2_equal"} <= set(result.details["tested"])


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("t = mask & (q[k] ^ p[k]); q[k] ^= t;", "proved"),
        ("q[k] = (q[k] & ~mask) | (p[k] & mask);", "proved"),
        ("q[k] = (q[k] & mask) | (p[k] & ~mask);", "refuted"),
        ("t = mask & (q[k] ^ p[k]); q[k] ^= t & (k ? mask : 0);", "undecided"),
        ("t = mask & (q[k] ^ p[k]); q[k] ^= t & (mask >> 1);", "undecided"),
        ("q[k] = q[k] | (p[k] & mask);", "undecided"),
    ],
)
def test_a_selection_that_is_written_out_on_limbs(tmp_path, step, verdict):
    folder = Path(__file__).parent / "small_field"
    (tmp_path / "f.c").write_text(f"""#include "{folder}/field.h"
        static void take(uint32_t *q, const uint32_t *p, uint32_t mask) {{
            for (uint32_t t, k = 0; k < 3; k++) {{ {step} }}
        }}
        void f(fe2 *r, const fe2 *a, const fe2 *b) {{
            uint32_t mask = fe2_equal(a, b) ? ~0u : 0;
            fe2_sub(r, a, a);
            *r = mask ? *r : *a;
            take(r->real.limb, b->real.limb, mask);
            take(r->imag.limb, b->imag.limb, mask);
        }}""")
    options = {"function": "f", "library": folder / "library.toml", "sources": [folder / "field.c"]}
    assert prove(tmp_path / "f.c", "free:x,y", "a=x, b=y", "r=x", **options).verdict == verdict


ENTRY = """
library = "field.toml"
file = "f.c"
[[function]]
name = "f"
spec = "xdbl"
in = "P->x=X, P->z=Z, k=(a+2)/4"
out = "Q->x=X, Q->z=Z"
"""


@pytest.fixture
def manifest(tmp_path):
    """Write a manifest for a doubling with a wrong guard, in a file with two more functions."""
    others = "static int g(void) { return 0; }\n#if 0\nint h(void) { return 1; }\n#endif\n"
    body = guard("fe_is_zero(&P->x)") + DOUBLE
    heading = "int f(point *Q, const point *P, const fe *k)"
    (tmp_path / "f.c").write_text(f"{others}{heading} {{ {body} return 1; }}\n")
    (tmp_path / "field.toml").write_text(LIBRARY)

    def write(ending, start=""):
        (tmp_path / "proofs.toml").write_text(start + ENTRY + ending)
        return tmp_path / "proofs.toml"

    return write


KNOWN = 'expect = "refuted"\nwhy = "it keeps (0, 0)"\n'
LEFT = '[[not_covered]]\nwhy = "<no curve>"\nfunctions = %s\n'


def test_a_manifest_says_what_it_leaves_out_in_every_form(manifest, tmp_path):
    path = manifest(KNOWN + LEFT % '["g", "h"]')
    outcome = cli("prove", path, "--jobs", 1, "--html", tmp_path / "page.html")
    assert outcome.status == 0 and "known fault: it keeps (0, 0)" in outcome.out
    assert "Of 3 functions in 1 file: 1 refuted, 2 not covered" in outcome.out
    assert "Not covered (<no curve>): g, h" in outcome.out
    page = (tmp_path / "page.html").read_text()
    assert "Not covered (&lt;no curve&gt;): g, h" in page and "P = (0, 0): refuted" in page
    document = json.loads(prove_manifest(path, jobs=1).to_json())
    assert [k["verdict"] for k in document["inventory"]["functions"]][1:] == [
        "not covered",
        "refuted",
    ]
    assert [k["verdict"] for k in document["claims"][0]["coverage"][0]["paths"]] == [
        "proved",
        "impossible",
    ]


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (KNOWN + LEFT % '["g"]', "prove h, or give a reason"),
        (KNOWN + LEFT % '["f", "g", "h"]', "covered or gone: f"),
        (KNOWN + 'cases = ["generic"]', "the known fault is gone"),
        ('cases = ["generic", "P = O"]\nunproved_cases = []', 'unproved_cases = ["P = (0, 0)", '),
    ],
)
def test_a_manifest_is_held_to_its_account(manifest, ending, said):
    outcome = cli("prove", manifest(ending), "--jobs", 1)
    assert outcome.status == 1 and said in outcome.out


def test_the_files_of_another_manifest_are_beside_that_one(manifest, tmp_path):
    shutil.copytree(manifest("").parent, tmp_path / "inner")
    source = tmp_path / "f.c"
    source.write_text(source.read_text().replace("fe_is_zero(&P->x)", "fe_is_zero(&P->z)"))
    path = manifest("", 'also = ["inner/proofs.toml"]')
    assert [k.verdict for k in prove_manifest(path, jobs=1)] == ["proved", "refuted"]
    assert prove_manifest(path, root=tmp_path, jobs=1).ok


def test_functions_with_unusual_names_are_counted():
    text = "void __mul(int a) {} void NS(add)(int a) {} int (sub)(int a) {}"
    text += "void neg(int a) __attribute__((cold)) {} struct __attribute__((packed)) { int a; } s;"
    assert c_functions(text) == ["__mul", "NS(add)", "sub", "neg"]


@pytest.mark.parametrize(
    ("start", "ending", "cause"),
    [
        ("", 'expect = "refuted"', "go together"),
        ("", 'expect = "undecided"', "proved or refuted"),
        ("time_factor = 0", "", "from 1 to 100"),
        ("", LEFT % "[]", "needs a list of functions"),
        ("", LEFT % '["g", "g"]', "two reasons"),
        ('files = ["lost/*.c"]', "", "no such file"),
        ('also = ["proofs.toml"]', "", "may not run any itself"),
    ],
)
def test_faults_in_a_manifest(manifest, start, ending, cause):
    assert cause in refusal("prove", manifest(ending, start))
