"""Key generation and Miller loops, on sources whose tables Sage has computed."""

import shutil

import pytest
from sage.all import GF, EllipticCurve, seed
from support import ROOT

from sage_sidh import prove
from sage_sidh._support.errors import InputError

PRIME, LENGTH = 2**13 * 3**7 - 1, 4
F = GF((PRIME, 2), "i", modulus=[1, 0, 1])
E = EllipticCurve(F, [0, 6, 0, 1, 0])

LIBRARY = f"""
"fe_inv(r)" = "r = 1 / r"
"fe_conj(r, a)" = "r = a'"

[fp]
"fp_add(r, a, b)" = "r = a + b"
"fp_sub(r, a, b)" = "r = a - b"
"fp_mul(r, a, b)" = "r = a * b"

[[field]]
modulus = {PRIME}
limbs = 2
montgomery = true

[ranges]
elements = "p - 1"
"""
PROTOTYPES = """
#include <string.h>
void fe_inv(fe *r);
void fe_conj(fe *r, const fe *a);
void fp_add(fp *r, const fp *a, const fp *b);
void fp_sub(fp *r, const fp *a, const fp *b);
void fp_mul(fp *r, const fp *a, const fp *b);
"""
KEYGEN = """
void keygen(uint8_t *out, uint8_t k) {
    point E, R[4];
    fp plain_one = {{1, 0}};
    fe_set(&E.x, 2);
    fe_set(&E.z, 1);
    for (int j = 0; j < 4; j++) {
        R[j].x = basis[j];
        R[j].z = E.z;
    }
    for (int j = 0; j < 4; j++) {
        uint64_t mask = (uint64_t)(k >> j & 1) - 1;
        swap(&R[0], &R[2], mask);
        add(&R[0], &R[1], &R[2]);
        swap(&R[0], &R[2], mask);
        twice(&R[1], &E);
    }
    walk(&E, &R[3], &R[0], 4);
    fe_inv(&R[3].z);
    fe_mul(&R[3].x, &R[3].x, &R[3].z);
    fp_mul(&R[3].x.re, &R[3].x.re, &plain_one);
    fp_mul(&R[3].x.im, &R[3].x.im, &plain_one);
    memcpy(out, &R[3].x.re, 4);
    memcpy(out + 4, &R[3].x.im, 4);
}
"""
STORED = "basis[0]=xP, basis[1]=xQ, basis[2]=xD, basis[3]=x1, k=k"
MILLER = """
void pairing(fe *f, const fe *x, const fe *y) {
    fe g, h;
    fp t, one;
    fe_set(f, 1);
    one = f->re;
    for (int k = 0; k < 4; k++) {
        const fe *row = lines + 3 * k;
        fe_sub(&g, x, &row[0]);
        if (k < 3) {
            fe_mul(&g, &g, &row[2]);
            fe_add(&g, &g, &row[1]);
            fe_sub(&g, y, &g);
            fe_sub(&h, x, &row[3]);
            fe_conj(&h, &h);
            fe_mul(&g, &g, &h);
        }
        fe_mul(f, f, f);
        fe_mul(f, f, &g);
    }
    fe_conj(&g, f);
    fe_inv(f);
    fe_mul(f, f, &g);
    for (int k = 0; k < 7; k++) {
        fe_mul(&g, f, f);
        fe_mul(f, f, &g);
    }
    for (int k = 0; k < 9; k++) {
        fp_add(&t, &f->re, &f->re);
        fp_mul(&f->im, &f->im, &t);
        fp_mul(&f->re, &f->re, &t);
        fp_sub(&f->re, &f->re, &one);
    }
}
"""


def table(name, elements):
    rows = [
        "{" + ", ".join(f"{{{{{int(part) * 2**128 % PRIME}, 0}}}}" for part in z.list()) + "}"
        for z in elements
    ]
    return f"static const fe {name}[] = {{{', '.join(rows)}}};\n"


def point_where(holds):
    with seed(2):
        points = ((PRIME + 1) // 2**LENGTH * E.random_point() for _ in range(200))
        return next(K for K in points if K.order() == 2**LENGTH and holds(8 * K))


P, Q = point_where(lambda low: low.x()), point_where(lambda low: not low.x())
CARRIED = next(R for x in range(2, 99) for R in E.lift_x(F(x), all=True) if 2**13 * R)


def judged(folder, text, *claim, ranges="", **options):
    shutil.copytree(ROOT / "examples" / "ladder", folder, dirs_exist_ok=True)
    for name, ending in (("curve.c", PROTOTYPES + text), ("field.toml", LIBRARY + ranges)):
        with open(folder / name, "a") as file:
            file.write(ending)
    return prove(folder / "curve.c", *claim, library=folder / "field.toml", **options)


def keygen(folder, points=(P, Q, P - Q, CARRIED), text=KEYGEN):
    source = table("basis", [R.x() for R in points]) + text
    return judged(folder, source, "keygen2:4", STORED, "out[0]=x1", function="keygen", assume="a=6")


def test_key_generation_is_proved_for_every_secret(tmp_path):
    result = keygen(tmp_path)
    assert result.verdict == "proved" and "the tables meet the assumptions" in result.finding.note
    assert keygen(tmp_path, text=KEYGEN.replace("k >> j", "k >> 1")).verdict == "refuted"
    with pytest.raises(InputError, match="Montgomery's form"):
        keygen(tmp_path, text=KEYGEN.replace("{{1, 0}}", "{{2, 0}}"))


@pytest.mark.parametrize(
    "points, reason",
    [
        ((Q, P, Q - P, CARRIED), "Q does not lie above (0, 0)"),
        ((2 * P, Q, 2 * P - Q, CARRIED), "P does not have order 2^4"),
        ((3 * Q, Q, 2 * Q, CARRIED), "P and Q are not a basis"),
        ((P, Q, P - 3 * Q, CARRIED), "D is not P - Q"),
        ((P, Q, P - Q, P + Q), "P1 may be in the kernel"),
    ],
)
def test_tables_that_do_not_meet_the_assumptions_are_not_proved(tmp_path, points, reason):
    result = keygen(tmp_path, points)
    assert result.verdict == "undecided" and reason in result.finding.note


def test_bytes_must_hold_all_that_the_ranges_allow_their_argument(tmp_path):
    source = table("basis", [R.x() for R in (P, Q, P - Q, CARRIED)]) + KEYGEN
    options = {"function": "keygen", "assume": "a=6", "ranges": 'arguments = { out = "1000*p" }'}
    with pytest.raises(InputError, match="fit in 4 bytes"):
        judged(tmp_path, source, "keygen2:4", STORED, "out[0]=x1", **options)


def test_a_table_must_be_the_same_in_every_build(tmp_path):
    right, wrong = (table("basis", [R.x() for R in (P, Q, D, CARRIED)]) for D in (P - Q, P))
    source = f"#ifdef NDEBUG\n{wrong}#else\n{right}#endif\n{KEYGEN}"
    with pytest.raises(InputError, match="whether NDEBUG is defined"):
        judged(tmp_path, source, "keygen2:4", STORED, "out[0]=x1", function="keygen", assume="a=6")


def test_a_primitive_is_tested_with_the_integers_that_it_is_given(tmp_path):
    body = """void fe_set(fe *r, uint32_t n) {
        uint64_t limb = (uint64_t)(n == 121666 ? 1 : n) * ONE % PRIME;
        *r = (fe){{{limb, 0}}, {{0, 0}}};
    }
    void doubling(point *P) { point E; fe_set(&E.x, SMALL); fe_set(&E.z, 1); twice(P, &E); }
    """.replace("ONE", str(2**128 % PRIME)).replace("PRIME", str(PRIME))

    def verdict(small):
        source, point = body.replace("SMALL", str(small)), "P->x=X, P->z=Z"
        options = {"function": "doubling", "assume": f"a={4 * small - 2}"}
        return judged(tmp_path, source, "doublings:1", point, point, **options).finding

    assert verdict(121665).verdict == "proved"
    assert "fe_set is not what the library file says" in verdict(121666).note


def pairing(folder, text=MILLER, slip=None, fixed="lines"):
    entries = []
    for R in (P, 2 * P, 4 * P):
        entries += [R.x(), R.y(), (3 * R.x() ** 2 + 12 * R.x() + 1) / (2 * R.y())]
    entries.append((8 * P).x())
    if slip is not None:
        entries[slip] += 1
    claim = "tate2:4", "x=x1, y=y1", "f=eS1"
    assumed = f"a2=6, xS={fixed}[0], yS={fixed}[1]"
    return judged(
        folder, table("lines", entries) + text, *claim, function="pairing", assume=assumed
    )


def test_a_miller_loop_is_proved_against_its_table(tmp_path):
    assert pairing(tmp_path).verdict == "proved"
    with pytest.raises(InputError, match="S is not on a smooth curve"):
        pairing(tmp_path, slip=1)


def test_a_fixed_point_must_be_the_same_in_every_build(tmp_path):
    right, wrong = (table("base", R.xy()).removeprefix("static ") for R in (P, 3 * P))
    assert pairing(tmp_path, right + MILLER, fixed="base").verdict == "proved"
    with pytest.raises(InputError, match="whether NDEBUG is defined"):
        pairing(tmp_path, f"#ifdef NDEBUG\n{wrong}#else\n{right}#endif\n{MILLER}", fixed="base")


@pytest.mark.parametrize("slip", [2, 4, 9])
def test_a_wrong_entry_is_refuted(tmp_path, slip):
    result = pairing(tmp_path, slip=slip)
    assert result.verdict == "refuted" and "no line of Miller's" in result.details["causes"][0]


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("fe_conj(&h, &h);", "", "wrong exponent"),
        ("k < 9", "k < 8", "wrong exponent"),
        ("fe_inv(f);", "", "only for norm 1"),
    ],
)
def test_a_wrong_power_is_refuted(tmp_path, old, new, cause):
    result = pairing(tmp_path, MILLER.replace(old, new))
    assert result.verdict == "refuted" and cause in result.details["causes"][0]


# The end of the pairing above: f^(p - 1), then 7 cubes and 9 squares, where p + 1 = 2^13 * 3^7.
FINAL = "void final(fe *f) { fe g; fp t, one; fe_set(&g, 1); one = g.re;\n"
FINAL += MILLER[MILLER.index("fe_conj(&g, f);") :]


def final(folder, text=FINAL, spec="final2:4", inputs="f=x", outputs="f=x", **options):
    return judged(folder, text, spec, inputs, outputs, function="final", **options)


def test_a_final_exponentiation_is_proved(tmp_path):
    assert final(tmp_path).verdict == "proved"
    of_order_27 = FINAL.replace("k < 7", "k < 4").replace("k < 9", "k < 13")
    assert final(tmp_path, of_order_27, "final3:3", "f=X1/Z1", "f=x1").verdict == "proved"


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"spec": "final2:5"}, "wrong exponent"),
        ({"inputs": "f=X"}, "Z has the wrong exponent"),
        ({"inputs": "f=x*X1"}, "X1 has the wrong exponent"),
        ({"inputs": "f=x+1"}, "no product"),
        ({"text": FINAL.replace("k < 7", "k < 6")}, "wrong exponent"),
        ({"text": FINAL.replace("fe_inv(f);", "")}, "only for norm 1"),
        ({"text": FINAL.rstrip()[:-1] + "fe_set(&g, 3); fe_mul(f, f, &g); }"}, "constant factor"),
    ],
)
def test_a_wrong_final_exponentiation_is_refuted(tmp_path, change, cause):
    result = final(tmp_path, **change)
    assert result.verdict == "refuted" and cause in result.details["causes"][0]


@pytest.mark.parametrize(
    "change, message",
    [
        ({"spec": "final3:8"}, "does not divide"),
        ({"outputs": "f=X"}, "must be one of"),
        ({"assume": "Z=1"}, "nothing can be assumed"),
    ],
)
def test_a_final_exponentiation_that_is_badly_stated_is_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        final(tmp_path, **change)
