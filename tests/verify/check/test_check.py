"""The table checker catches and locates damage."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import as_users_save, cli, refusal

from sage_sidh import Parameters, check, generate

SIKE_LIKE, ODD = "2^71*3^48-1", "4*3^47*5^31-1"
LAYOUTS = [{}, {"word": 32, "radix": "auto"}, {"montgomery": False, "logs": "unsigned"}]


@cache
def generated(prime, language, layout):
    (item,) = generate(prime, formats=[language], name="t", **LAYOUTS[layout]).files.items()
    return item


def limbs_by_array(text):
    """Return where the limbs of each array stand, by its name."""
    heads = list(
        re.finditer(r'(?m)^(?:.*(?:const|static) [\w ]*?(\w+)(?:\[|:)|"(\w+)": \{$)', text)
    )
    ends = [head.start() for head in heads[1:]] + [len(text)]
    limb = re.compile(r"0x[0-9a-f]+")
    found = {h[1] or h[2]: list(limb.finditer(text, h.end(), end)) for h, end in zip(heads, ends)}
    # An array that is only declared has no limbs, whatever numbers follow it.
    declared = re.findall(r"(?m)^extern .* (\w+)\[.*;$", text)
    return {name: limbs for name, limbs in found.items() if limbs and name not in declared}


def altered(text, limb, bit):
    word = f"{int(limb[0], 16) ^ 1 << bit:#0{len(limb[0])}x}"
    return text[: limb.start()] + word + text[limb.end() :], text.count("\n", 0, limb.start()) + 1


def is_located(report, name, line):
    """Whether a finding names the array, at the start of the entry that holds the line."""
    places = [place for r in report.remarks if r.kind == "wrong" for place in r.locations]
    return any(place.symbol == name and 0 <= line - place.line <= 3 for place in places)


@settings(max_examples=80)
@given(
    st.sampled_from([SIKE_LIKE, ODD]),
    st.sampled_from(["c", "rust", "json"]),
    st.integers(0, 2),
    st.randoms(use_true_random=True),
)
def test_one_altered_limb_is_caught_and_located(tmp_path_factory, prime, language, layout, dice):
    file, text = generated(prime, language, layout)
    name, limbs = dice.choice(list(limbs_by_array(text).items()))
    limb = dice.choice(limbs)
    damaged, line = altered(text, limb, dice.randrange(4 * len(limb[0]) - 8))
    path = tmp_path_factory.mktemp("damaged") / file
    path.write_text(damaged)
    report = check(path, prime)
    assert not report.ok and is_located(report, name, line), (name, line, report)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("prime", "target"), [(SIKE_LIKE, "generic"), (ODD, "generic"), ("p182", "pqcrypto-sidh")]
)
def test_both_ends_of_every_array_are_guarded(prime, target, tmp_path):
    output = generate(prime, target, formats=["c"])
    paths, tried = output.write(tmp_path), 0
    for path in paths:
        text = path.read_text()
        for name, limbs in limbs_by_array(text).items():
            for limb in (limbs[0], limbs[len(limbs) // 2], limbs[-1]):
                damaged, line = altered(text, limb, 1)
                path.write_text(damaged)
                report = check(paths, prime)
                assert not report.ok and is_located(report, name, line), (name, line, report)
                tried += 1
        path.write_text(text)
    assert tried > 70


def test_an_unreduced_element_is_wrong(tmp_path):
    file, text = generated(SIKE_LIKE, "c", 0)
    limbs = limbs_by_array(text)["t_one"]
    value = (
        sum(int(limb[0], 16) << 64 * k for k, limb in enumerate(limbs)) + Parameters(SIKE_LIKE).p
    )
    words = ", ".join(hex(value >> 64 * k & 2**64 - 1) for k in range(3))
    (tmp_path / file).write_text(text[: limbs[0].start()] + words + text[limbs[-1].end() :])
    assert "t_one" in repr(report := check(tmp_path / file, SIKE_LIKE)) and "reduced" in repr(
        report
    )


@pytest.mark.parametrize(
    ("pattern", "replacement", "named"),
    [
        (r"(ell3_strategy.*\n +)\d+", r"\g<1>48", "t_ell3_strategy"),
        (r"(ell2_log_path.*\n +0, 0, )1", r"\g<1>2", "t_ell2_log_path"),
        (r"T_ELL3_EXPONENT 48", "T_ELL3_EXPONENT 47", "ELL3_EXPONENT"),
        (r"t_elligator_v\[", "t_mystery[", "t_mystery"),
        (r"(t_one.*\n +)0x\w+", r"\1ONE", "undeclared identifier 'ONE'"),
        (r"static const uint64_t t_ell3_lines[^;]*;", "", "ell3_lines: missing"),
        (r"#define T_ELL2_EXPONENT 71", "", "ELL2_EXPONENT: missing"),
        (r"#define T_BITS 148", r"#ifdef X\n#define T_BITS 147\n#else\n\g<0>\n#endif", "T_BITS"),
        (r"uint64_t t_ell3_lines", "unsigned short t_ell3_lines", "t_ell3_lines"),
        (r"t_ell3_lines\[47\]", "t_ell3_lines[N]", "undeclared identifier 'N'"),
        (r"t_elligator_v\[20\]", "t_elligator_v[21]", "t_elligator_v[20]"),
    ],
)
def test_other_damage_is_named(pattern, replacement, named, tmp_path):
    file, text = generated(SIKE_LIKE, "c", 0)
    (tmp_path / file).write_text(re.sub(pattern, replacement, text, count=1))
    outcome = cli("check", tmp_path / file, "--prime", SIKE_LIKE)
    assert outcome.status == 1 and named in outcome.out


@pytest.mark.parametrize("language", ["c", "rust", "json"])
def test_files_as_users_save_them(language, tmp_path):
    file, text = generated(ODD, language, 1)
    (tmp_path / file).write_bytes(as_users_save(text))
    assert cli("check", tmp_path / file, "--prime", ODD, "--json").json["arrays"] > 25


def test_pqcrypto_files_are_judged_together(tmp_path):
    paths = generate("p182", "pqcrypto-sidh").write(tmp_path)
    assert check(paths, "p182").ok
    alone = cli("check", tmp_path / "P182_compressed_dlog_tables.c", "--prime", "p182")
    assert alone.status == 1 and "unjudged" in alone.out


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "named"),
    [
        ("compressed_constants.h", r"const uint64_t B_gen\[[^;]*;", "", "B_gen: missing"),
        ("compressed_pair_tables.c", r"(?s).*", "/* none */", "T_tate3: missing"),
        ("compressed_dlog_tables.c", r"(const \w+ ph3_T\[)[^]]*", r"\1MAX_Bob * 99", "ph3_T"),
        (
            "compressed_dlog_tables.c",
            r"const \w+ ph3_T\[[^;]*;",
            r"#if W_3 == 4\n\g<0>\n#endif",
            "missing",
        ),
        ("macros.h", r"NWORDS_FIELD 3", "NWORDS_FIELD 6", "NWORDS_FIELD"),
        ("macros.h", r"CRYPTO_PUBLICKEYBYTES \(138", "CRYPTO_PUBLICKEYBYTES (85", "CRYPTO_PUBLIC"),
        (
            "macros.h",
            "RADIX == 32",
            "RADIX == 64",
            "plain build for AMD64 it is 6, and should be 3",
        ),
        ("macros.h", r"defined\(RADIX.*", "TARGET == TARGET_x86", "build for ARM it is 3"),
        ("macros.h", r"defined\(RADIX.*", "RADIX == 32 || TARGET_ARM", "AMD64 it is 6"),
        ("macros.h", "#ifdef COMPRESS", "#if 1", "CRYPTO_PUBLICKEYBYTES: wrong"),
        ("macros.h", "NWORDS_ORDER 4", "NWORDS_ORDER (NBITS_FIELD / RADIX)", "it is 5, and"),
    ],
    ids=range(11),
)
def test_damage_to_pqcrypto_files(file, pattern, replacement, named, tmp_path):
    paths, path = generate("p182", "pqcrypto-sidh").write(tmp_path), tmp_path / f"P182_{file}"
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=1))
    report = check(paths, "p182")
    assert not report.ok and named in repr(report)


@pytest.mark.parametrize(
    ("old", "new"), [('"shape": [3]', '"shape": [2]'), ('"fp2"', '"fp"'), (': "2^2*', ': "2^3*')]
)
def test_what_json_declares_is_checked(old, new, tmp_path):
    file, text = generated(ODD, "json", 0)
    (tmp_path / file).write_text(text.replace(old, new, 1))
    assert [remark.kind for remark in check(tmp_path / file, ODD).remarks] == ["wrong"]


def test_checking_nothing_or_another_prime_is_no_success(tmp_path):
    (tmp_path / "empty.h").write_text("/* nothing */\n")
    assert cli("check", tmp_path / "empty.h", "--prime", "p434").status != 0
    (path,) = generate("p182", formats=["c"]).write(tmp_path)
    assert cli("check", path, "--prime", "p217").status != 0
    assert "cannot read" in refusal("check", tmp_path / "missing.h", "--prime", "p434")
