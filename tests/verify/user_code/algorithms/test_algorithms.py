"""Ladders and walks: what is proved, what is refuted and why, and what is never taken on trust."""

import shutil

import pytest
from sage.all import EllipticCurve
from support import ROOT, cli

from sage_sidh import prove
from sage_sidh._support.errors import InputError

CURVE = "P->x=X, P->z=Z, E->x=A+2*C, E->z=4*C"
POINT = "Q->x=X, Q->z=Z"
LADDER = "ladder", f"{CURVE}, k=k, bits=12", POINT
WALK = "walk2:5", f"{CURVE}, K->x=XK, K->z=ZK, e=5", CURVE

THREE_POINTS = """
void ladder3(point *R, const point *P, const point *Q, const point *D, unsigned k, const point *E) {
    point multiple = *Q, behind = *D;
    *R = *P;
    for (int i = 0; i < 9; i++) {
        if (k >> i & 1)
            add(R, &multiple, &behind);
        else
            add(&behind, &multiple, R);
        twice(&multiple, E);
    }
}
"""
BASIS = "P->x=XP, P->z=ZP, Q->x=XQ, Q->z=ZQ, D->x=XD, D->z=ZD, k=k, E->x=A+2*C, E->z=4*C"


class Example:
    """A copy of examples/ladder, which can be changed."""

    def __init__(self, folder):
        self.folder = shutil.copytree(ROOT / "examples" / "ladder", folder / "ladder")
        self.source = self.folder / "curve.c"

    def change(self, old, new, name="curve.c"):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))

    def append(self, text, name="curve.c"):
        with open(self.folder / name, "a") as file:
            file.write(text)

    def prove(self, function, *claim, **options):
        library = self.folder / "field.toml"
        return prove(self.source, *claim, function=function, library=library, **options)


@pytest.fixture
def example(tmp_path):
    return Example(tmp_path)


def test_a_ladder_is_proved_with_its_assumptions_and_without_a_certificate(example):
    result = example.prove("ladder", *LADDER, certificate=True)
    assert result.verdict == "proved" and not result.certificate
    assert "12 additions in add, 12 doublings in twice; no certificate" in result.finding.note
    assert {"k is any integer from 0 to 2^12 - 1", "P is neither infinity nor (0, 0)"} <= {
        *result.finding.assumptions
    }


def test_a_wrong_curve_constant_is_refuted_at_its_call(example):
    example.change("    fe_mul(&d, &d, &E->z);\n", "\n")
    result = example.prove("ladder", *LADDER)
    lines = example.source.read_text().splitlines()
    assert result.details["causes"] == [
        f"line {lines.index('        twice(&R0, E);') + 1}, in the call of twice: "
        "this doubles on the wrong curve: it takes (a + 2)/4 to be A + 2*C"
    ]
    symbols, (X, Z) = (
        result.finding.counterexample.symbols,
        result.finding.counterexample.got["(Q->x : Q->z)"],
    )
    P = EllipticCurve([0, symbols["a"], 0, 1, 0]).lift_x(symbols["x"])
    assert (symbols["k"] * P).x() != X / Z
    assert example.prove("ladder", "ladder", "P->x=X, P->z=Z, E->x=(a+2)/4, k=k, bits=12", POINT).ok


def test_a_ladder_that_drops_a_bit_is_not_proved_for_fewer(example):
    example.change("bits - 1", "bits - 2")
    result = example.prove("ladder", *LADDER)
    assert result.verdict == "refuted" and "off by - [2^11*k11]P" in result.details["causes"][0]


def test_a_fault_for_one_scalar_in_a_million_is_never_proved(example):
    rare = "point bad = R1;" + "".join(
        f"if ({'' if k % 3 else '!'}(k[{k // 8}] >> {k % 8} & 1)) bad = R0;"
        "fe_mul(&t, &bad.x, &bad.z);"
        for k in range(20)
    )
    example.change("*Q = R0;", f"fe t; {rare} *Q = bad;")
    result = example.prove("ladder", "ladder", f"{CURVE}, k=k, bits=20", POINT)
    assert result.verdict == "undecided" and "each step is right, but" in result.finding.note


def test_the_origin_is_refuted_when_it_is_asked_about(example):
    result = example.prove("ladder", *LADDER, assume="x=0")
    assert result.verdict == "refuted" and result.finding.counterexample.inputs["P->x"] == 0


def test_a_three_point_ladder_may_branch_on_its_bits(example):
    example.append(THREE_POINTS)
    assert example.prove("ladder3", "ladder3:9", BASIS, "R->x=X, R->z=Z").verdict == "proved"
    example.change("add(&behind, &multiple, R)", "add(&behind, &multiple, D)")
    result = example.prove("ladder3", "ladder3:9", BASIS, "R->x=X, R->z=Z")
    assert result.verdict == "refuted" and "as their difference" in result.details["causes"][0]


SWAPS = """
"fe_cswap(a, b, bit: u32)" = "swap a, b if bit == 1"
"fe_cmov(r, a, bit: u32)" = "r = a if bit == 1 else r"
"""
SWAPPED = "fe_cswap(&R0.x, &R1.x, bit); fe_cswap(&R0.z, &R1.z, bit);"
TURN = "add(&R1, &R0, P); twice(&R0, E);"
OTHER_TURN = "add(&R0, &R1, P); twice(&R1, E);"


def own_ladder(example, turn, before="", after="", scalar="uint64_t k", **options):
    """Judge a ladder of 8 bits, with some code of a test's in and around its loop."""
    example.append(SWAPS, "field.toml")
    example.append(
        f"""void fe_cswap(fe *a, fe *b, unsigned bit), fe_cmov(fe *r, const fe *a, unsigned bit);
        void own(point *Q, const point *P, {scalar}, const point *E) {{
            point R0, R1 = *P;
            fe_set(&R0.x, 1); fe_set(&R0.z, 0); {before}
            for (int i = 7; i >= 0; i--) {{ unsigned bit = k >> i & 1; {turn} }}
            {after} *Q = R0;
        }}"""
    )
    return example.prove("own", "ladder:8", f"{CURVE}, k=k", POINT, **options)


@pytest.mark.parametrize(
    "turn",
    [
        f"if (bit) {{ {OTHER_TURN} }} else {{ {TURN} }}",
        SWAPPED + TURN + SWAPPED,
        f"bit = k / (1u << i) % 2; {SWAPPED + TURN + SWAPPED}",
    ],
)
def test_the_textbook_ways_to_write_a_ladder_are_proved(example, turn):
    assert own_ladder(example, turn).verdict == "proved"


@pytest.mark.parametrize("assume, verdict", [("k7=1, k0=0", "proved"), ("k0=0", "refuted")])
def test_a_ladder_may_clamp_the_bits_that_are_assumed(example, assume, verdict):
    result = own_ladder(example, SWAPPED + TURN + SWAPPED, "k = k & 254 | 128;", assume=assume)
    assert result.verdict == verdict


@pytest.mark.parametrize(
    "options, message",
    [
        (
            {"after": "fe *to = &R1.x; if (k & 1) to = &R0.x; fe_cmov(to, &P->z, 1);"},
            "an argument of fe_cmov other than its mask depends on the scalar",
        ),
        ({"before": "uint64_t unused = 64 / k;"}, "a divisor depends on the scalar"),
        ({"scalar": "int8_t k"}, "no room for a scalar of 8 bits"),
    ],
)
def test_what_goes_wrong_for_some_scalars_outside_the_steps_is_refused(example, options, message):
    with pytest.raises(InputError, match=message):
        own_ladder(example, SWAPPED + TURN + SWAPPED, **options)


def test_a_reduction_that_only_one_build_has_is_refused(example):
    example.append('"fe_reduce(r, a)" = "r = a"\n', "field.toml")
    example.append("void fe_reduce(fe *r, const fe *a);", "field.h")
    example.change("*Q = R0;", "\n#ifndef NDEBUG\nfe_reduce(&R0.x, &R0.x);\n#endif\n*Q = R0;")
    with pytest.raises(InputError, match="whether NDEBUG is defined"):
        example.prove("ladder", *LADDER)


def test_leading_zeros_need_the_top_bit_to_be_assumed(example):
    example.change(
        "    for (int i = bits",
        "while (!(k[(bits - 1) >> 3] >> (bits - 1 & 7) & 1)) bits--;\nfor (int i = bits",
    )
    with pytest.raises(InputError, match="assume that the top bit is 1"):
        example.prove("ladder", *LADDER)
    assert example.prove("ladder", *LADDER, assume="k11=1").verdict == "proved"


def test_a_length_may_come_from_a_scalar_whose_top_bit_is_assumed(example):
    example.append(
        """void times(point *Q, point *P, uint64_t k, point *E) {
            switch (k) { case 0: case 1: return; }
            if (k >= 4096) return;
            ladder(Q, P, (uint8_t *)&k, 64 - __builtin_clzll(k), E);
        }"""
    )
    claim = "ladder:12", f"{CURVE}, k=k", POINT
    assert example.prove("times", *claim, assume="k11=1").verdict == "proved"
    with pytest.raises(InputError, match="depends on the scalar"):
        example.prove("times", *claim)


def test_a_tripling_by_an_addition_is_not_proved_since_it_fails_at_the_origin(example):
    example.append(
        "void thrice(point *Q, point *P, point *E) { *Q = *P; twice(Q, E); add(Q, P, P); }"
    )
    result = example.prove("thrice", "triplings:1", CURVE, POINT)
    assert result.verdict == "undecided" and "tripling may give (0 : 0)" in result.finding.note


def test_a_factor_that_may_vanish_is_not_cancelled(example):
    scaled = "fe t; fe_sub(&t, &R0.x, &R0.z); fe_mul(&Q->x, &R0.x, &t); fe_mul(&Q->z, &R0.z, &t);"
    example.change("*Q = R0;", scaled)
    result = example.prove("ladder", *LADDER)
    assert result.verdict == "undecided" and "may give (0 : 0)" in result.finding.note


def test_a_walk_gives_each_isogeny_a_kernel_of_its_order(example):
    assert example.prove("walk", *WALK).verdict == "proved"
    longer = example.prove("walk", "walk2:6", *WALK[1:])
    assert longer.verdict == "refuted" and "2-isogeny has order 4" in longer.details["causes"][0]
    only_the_curve = example.prove("walk", *WALK[:2], "E->x=A+2*C, E->z=4*C", clobbers="P")
    assert only_the_curve.verdict == "proved"
    assert (
        example.prove("walk", *WALK[:2], "E->x=A-2*C, E->z=4*C, P->x=X, P->z=Z").verdict
        == "refuted"
    )


@pytest.mark.parametrize("height, verdict", [(1, "proved"), (2, "refuted")])
def test_a_walk_may_check_that_a_point_has_order_two(example, height, verdict):
    example.append('[predicates]\n"fe_is_zero(a)" = "a"\n', "field.toml")
    example.append("int fe_is_zero(const fe *a);", "field.h")
    check = """if (height[top] == HEIGHT) {
        fe u, v;
        fe_sub(&u, &kept[top].x, &kept[top].z);
        fe_mul(&u, &u, &u);
        fe_mul(&u, &u, &E->z);
        fe_mul(&v, &kept[top].x, &kept[top].z);
        fe_mul(&v, &v, &E->x);
        for (int i = 0; i < 4; i++) fe_add(&u, &u, &v);
        if (!fe_is_zero(&u)) return;
    }""".replace("HEIGHT", str(height))
    example.change("twice(&kept[top], E);", f"twice(&kept[top], E);\n{check}")
    assert example.prove("walk", *WALK).verdict == verdict


def test_ranges_are_followed_through_the_swaps(example):
    ranges = '[ranges]\nelements = "p"\n[ranges.primitives]\nfe_add = { gives = "a + b" }\n'
    field = '[[field]]\nmodulus = "2^127 - 1"\nlimbs = 2\nmontgomery = false\n'
    example.append(
        f'{field}{ranges}fe_mul = {{ needs = ["a <= 2*p", "b <= 2*p"] }}\n', "field.toml"
    )
    assert example.prove("ladder", *LADDER).verdict == "proved"
    example.change(
        "add(&R1, &R0, P);",
        "add(&R1, &R0, P); fe_add(&R1.x, &R1.x, &R1.x); fe_add(&R1.z, &R1.z, &R1.z);",
    )
    result = example.prove("ladder", *LADDER)
    assert result.verdict == "undecided" and "may overflow" in result.finding.note


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("0 - (bit ^ last)", "bit ^ last", "must be 0 or all ones"),
        ("k[i >> 3]", "k[k[0] & 1]", "an index depends on the scalar"),
        ("*Q = R0;", "*Q = R0; ((point *)E)->x = R0.x;", "the input E->x is overwritten"),
        ("*Q = R0;", "*Q = R0; *(uint8_t *)k = 0;", "the input k is overwritten"),
        ("*Q = R0;", "*Q = R0;\n#ifdef NDEBUG\n*Q = R1;\n#endif\n", "whether NDEBUG is defined"),
    ],
)
def test_code_that_cannot_be_followed_is_refused(example, old, new, message):
    example.change(old, new)
    with pytest.raises(InputError, match=message):
        example.prove("ladder", *LADDER)


@pytest.mark.parametrize(
    "claim, options, message",
    [
        (("ladder", f"{CURVE}, k=k, bits=1", POINT), {}, "no one input gives the scalar's length"),
        (("ladder:12", f"{CURVE}, bits=12", POINT), {}, "exactly one input must be the scalar"),
        (("ladder:9999", *LADDER[1:]), {}, "from 1 to 1024"),
        ((*LADDER[:2], "Q->x=X"), {}, "name both"),
        ((*LADDER[:2], "Q->x=X^2, Q->z=Z^2"), {}, "must be one of x, X, Z"),
        (LADDER, {"assume": "a=2"}, "singular"),
        (LADDER, {"assume": "x=5"}, "x cannot be assumed"),
        (LADDER, {"assume": "k12=1"}, "only the scalar's 12 bits"),
        (LADDER, {"cost": "1M"}, "no model, cost or case"),
        ((*WALK[:2], "E->x=A*A, E->z=C*C"), {}, "the curve is not determined"),
        ((*WALK[:2], "E->x=4*C, E->z=C"), {}, "the curve is not determined"),
        ((*WALK[:2], "E->x=(A+2*C)/C, E->z=4*C/C"), {}, "write it in terms of a"),
        ((*WALK[:2], f"P->x=Z, {CURVE}"), {}, "twice"),
    ],
)
def test_a_claim_that_says_too_little_is_refused(example, claim, options, message):
    with pytest.raises(InputError, match=message):
        example.prove("ladder", *claim, **options)


def test_a_loop_that_never_ends_stops_at_the_time_limit(example):
    example.change("*Q = R0;", "while (bits) last++;")
    result = example.prove("ladder", *LADDER, time_limit=0.5)
    assert result.verdict == "undecided" and "time limit" in result.finding.note


def test_some_lines_are_proved_over_their_variables(example):
    first = example.source.read_text().splitlines().index("        add(&R1, &R0, P);") + 1
    inputs = "R0.x=XP, R0.z=ZP, R1.x=XQ, R1.z=ZQ, P->x=XD, P->z=ZD, E->x=A+2*C, E->z=4*C"
    claim = "xdbladd", inputs, "R0.x=X2, R0.z=Z2, R1.x=X, R1.z=Z"
    options = {"lines": f"{first}-{first + 1}", "cases": "generic"}
    result = example.prove("ladder", *claim, **options)
    assert result.verdict == "proved"
    assert f"only lines {first} to {first + 1} of ladder" in " ".join(result.finding.assumptions)
    assert "no pointer points into a local variable" in " ".join(result.finding.assumptions)
    with pytest.raises(InputError, match="read before it is written"):  # The swap needs its bits.
        example.prove("ladder", *claim, lines=f"{first - 1}-{first + 1}")
    with pytest.raises(InputError, match="variable"):
        example.prove("ladder", *claim, lines=str(first))
    example.change("add(&R1, &R0, P);\n        twice(&R0, E);", "twice(&R0, E);\nadd(&R1, &R0, P);")
    assert example.prove("ladder", *claim, **options).verdict == "refuted"


@pytest.mark.parametrize(
    "before, lines, after, message",
    [
        ("", "for (int i = 0; i < 5; i++) {\ntwice(P, E);", "}", "part of a loop"),
        ("for (int i = 0; i < 1; i++) {", "twice(P, E);\n}\ntwice(P, E);", "", "part of a loop"),
        ("if (flag) {", "twice(P, E);\n} else {\n*P = *E;", "}", "or a branch"),
        ("", "do {\ntwice(P, E);", "} while (flag--);", "part of a loop"),
        ("", "while (flag--) {\nif (flag < 9) { twice(P, E); }", "*P = *E;\n}", "part of a loop"),
        ("", "twice(P, E);\nP = E;", "", "may change where P points"),
        ("", 'twice(P, E);\n#include "again.inc"', "", "includes code from again.inc"),
        ("", "twice(P, E);\n#line 500\ntwice(P, E);", "", "has a #line"),
    ],
)
def test_lines_that_would_be_misread_are_refused(example, before, lines, after, message):
    example.append("twice(P, E);\n", "again.inc")
    example.append(f"void f(point *P, point *E, int flag) {{\n{before}\n")
    first = example.source.read_text().count("\n") + 1
    example.append(f"{lines}\n{after}\n}}\n")
    with pytest.raises(InputError, match=message):
        last = first + lines.count("\n")
        example.prove("f", "xdbl", CURVE, "P->x=X, P->z=Z", lines=f"{first}-{last}")


@pytest.mark.parametrize("claim, verdict", [("true", "proved"), ("false", "refuted")])
def test_lines_leave_their_integers_and_arrays_to_the_caller(example, claim, verdict):
    example.append("int f(point *P, point *E) { point R[2] = {*P, *P}; uint64_t done = 0;\n")
    line = example.source.read_text().count("\n") + 1
    example.append("twice(&R[1], E); done = 1;\n*P = R[1]; return done; }\n")
    inputs = "R[1].x=X, R[1].z=Z, E->x=A+2*C, E->z=4*C, done=0"
    outputs = f"R[1].x=X, R[1].z=Z, done={claim}"
    assert example.prove("f", "xdbl", inputs, outputs, lines=str(line)).verdict == verdict


def test_a_division_that_no_output_uses_is_listed(example):
    example.append('"fe_inv(r, a)" = "r = 1/a"\n', "field.toml")
    example.append("void fe_inv(fe *r, const fe *a);", "field.h")
    assert "does no harm" not in str(example.prove("ladder", *LADDER).finding.assumptions)
    example.change("*Q = R0;", "*Q = R0; fe_inv(&R1.z, &R1.z);")
    assert "does no harm at 0" in str(example.prove("ladder", *LADDER).finding.assumptions)


def test_a_ladder_may_not_read_a_word_past_its_scalar(example):
    example.change("bits - 1", "bits")
    with pytest.raises(InputError, match="past the 2 bytes of the scalar k"):
        example.prove("ladder", "ladder", f"{CURVE}, k=k, bits=16", POINT)


def test_the_list_explains_an_algorithm():
    assert "ladder3:N" in cli("prove", "--list").out
    assert "order 3^N" in cli("prove", "--list", "--spec", "walk3:5").out
