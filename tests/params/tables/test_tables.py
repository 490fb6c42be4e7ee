"""Tables for primes of every size and shape, judged by Sage's curves."""

import json
import shlex
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sage.all import ZZ, is_prime
from support import cli

from sage_sidh import InputError, Parameters, check, generate
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.params.primes.presets import PRESETS
from sage_sidh.params.tables.layout import modarith_layout

SMALL_SIKE = [
    n - 1 for a, b in product(range(3, 22), range(1, 12)) if is_prime((n := 2**a * 3**b) - 1)
]
SMALL_ODD = [
    n - 1 for i, j in product(range(1, 9), range(1, 8)) if is_prime((n := 4 * 3**i * 5**j) - 1)
]
CSIDH_LIKE = "4*3*5*7*11*13*17*19*23*29*31*37*41*43*47*53*59*179-1"


def tables(prime, **options):
    (text,) = generate(prime, formats=["json"], **options).files.values()
    return json.loads(text)


def values(document):
    """Decode a JSON file by the rule that its own head states."""
    constants, p = document["constants"], int(document["prime"], 16)
    radix, limbs = constants["RADIX"], constants["LIMBS"]
    inverse = pow(2, -radix * limbs * constants["MONTGOMERY"], p)

    def decoded(entry, words):
        if entry in ("signed", "unsigned"):
            return words
        if isinstance(words[0], list):
            return [decoded(entry, inner) for inner in words]
        integer = sum(int(word, 16) << radix * k for k, word in enumerate(words))
        assert len(words) == limbs and all(int(word, 16) >> radix == 0 for word in words)
        return integer if entry == "integer" else integer * inverse % p

    return {
        name: decoded(table["entry"], table["words"])
        for name, table in document["tables"].items()
        if not name.startswith("montgomery")
    }


@pytest.mark.parametrize("p", SMALL_SIKE + SMALL_ODD)
def test_small_primes_get_right_tables(p, tmp_path):
    paths = generate(p, formats=["c"], logs="signed,torus,unsigned").write(tmp_path)
    report = check(paths, p)
    assert report.ok and report.arrays > 15, report


def test_every_prime_of_the_right_residue_is_right_or_refused(tmp_path):
    checked = 0
    for p in filter(is_prime, range(7, 700, 4)):
        try:
            paths = generate(p, formats=["c"]).write(tmp_path / str(p))
        except InputError:
            continue
        assert check(paths, p).ok, p
        checked += 1
    assert checked > 55


@pytest.mark.parametrize("name", [name for name in PRESETS if name not in ("p503", "p610", "p751")])
def test_presets(name, tmp_path):
    assert Parameters(name).p.bit_length() == int(name[1:])
    assert check(generate(name, formats=["c"]).write(tmp_path), name).ok


@given(st.sampled_from(SMALL_SIKE), st.integers(1, 7), st.integers(1, 5))
def test_any_window(tmp_path_factory, p, two, three):
    output = generate(
        Parameters(p, {2: two, 3: three}), formats=["rust"], logs="signed,torus,unsigned"
    )
    report = check(output.write(tmp_path_factory.mktemp("windows")), p)
    assert report.ok, report


plain_values = cache(lambda prime: values(tables(prime, montgomery=False)))


@given(
    st.sampled_from(["2^91*3^57-1", "4*3^2*5-1", "2^127-1"]),
    st.sampled_from([8, 16, 32, 64]),
    st.none() | st.integers(5, 64),
    st.booleans(),
)
def test_every_layout_decodes_to_the_same_values(prime, word, radix, montgomery):
    document = tables(prime, word=word, radix=radix and min(radix, word), montgomery=montgomery)
    assert values(document) == plain_values(prime)


@pytest.mark.parametrize(
    ("p", "layouts"),
    [
        # These three are in SQIsign's sources. The others are from running modarith's getbase.
        (5 * 2**248 - 1, {16: (13, 20), 32: (29, 9), 64: (51, 5)}),
        (65 * 2**376 - 1, {16: (13, 30), 32: (28, 14), 64: (55, 7)}),
        (27 * 2**500 - 1, {16: (13, 39), 32: (29, 18), 64: (57, 9)}),
        (615 * 2**801 - 1, {32: (27, 31)}),
        # Eight limbs, and a virtual one.
        (2**448 - 2**224 - 1, {64: (56, 9)}),
    ],
    ids=["p251", "p383", "p505", "p811", "p448"],
)
def test_the_automatic_radix_is_that_of_modarith(p, layouts):
    assert {word: modarith_layout(p, word) for word in layouts} == layouts


@pytest.mark.parametrize("bits", [4, 15, 24, 251, 2000])
def test_the_automatic_radix_serves_bytes_too(bits):
    radix, limbs = modarith_layout(2 ** (bits - 1) + 1, 8)
    assert radix <= 5 and radix * limbs >= bits + 2 and limbs * (2**radix - 1) ** 2 < 2**16


def test_longer_elligator_tables_extend_shorter_ones():
    short, long = (
        values(tables(Parameters("p182", entangled_length=n, elligator_length=n))) for n in (3, 60)
    )
    for name in ("entangled_r_square", "entangled_v_nonsquare", "elligator_v"):
        assert (len(long[name]), long[name][:3]) == (60, short[name])
    assert "about 2^-17.0" in tables("p182")["tables"]["entangled_v_square"]["description"]


@given(st.integers(1, 40), st.integers(1, 30), st.integers(1, 30))
def test_strategies_are_optimal(leaves, down, across):
    @cache
    def least(n):
        splits = (least(n - b) + least(b) + b * down + (n - b) * across for b in range(1, n))
        return min(splits, default=0)

    def cost(n, steps):
        if n == 1:
            return 0
        b = next(steps)
        return cost(n - b, steps) + cost(b, steps) + b * down + (n - b) * across

    assert cost(leaves, iter(Strategy(leaves, down, across).flattened())) == least(leaves)


def test_bases_are_sages_points_of_full_order():
    parameters = Parameters("p426")
    for ell, exponent in ZZ(parameters.p + 1).factor():
        P, Q = parameters.basis(ell)
        root = P.weil_pairing(Q, ell**exponent) ** (ell ** (exponent - 1))
        assert root != 1 and root**ell == 1


def test_the_command_in_the_head_regenerates_the_file(tmp_path):
    options = "--word 32 --radix auto --window 3=2 --logs unsigned --name Toy --elligator-length 5"
    assert cli("params", "3**57 * 2**91 − 1", *options.split(), "--out", tmp_path / "a").status == 0
    command = shlex.split((tmp_path / "a" / "Toy.rs").read_text().splitlines()[0][3:])
    assert command[:3] == ["sage-sidh", "params", "p182"]
    assert cli(*command[1:], "--out", tmp_path / "b").status == 0
    first, second = ({f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in "ab")
    assert first == second and len(first) == 3


@pytest.mark.parametrize("budget", [40_000, 150_000, 1_000_000])
def test_a_budget_is_kept_and_used(budget):
    def log_bytes(document):
        words = (t["words"] for name, t in document["tables"].items() if "_log_" in name)
        return sum(8 * json.dumps(entries).count("0x") for entries in words)

    assert budget / 4 < log_bytes(tables("p217", budget=budget)) <= budget


def test_a_budget_that_nothing_fits_is_refused():
    with pytest.raises(InputError, match="bytes"):
        generate("p434", budget=100)


def test_plots_are_the_same_each_time():
    first, second = (generate("p182", formats=["c"], plot=True).files["p182.svg"] for _ in "12")
    assert first == second and "<svg" in first


def test_a_prime_with_many_torsions_says_what_it_leaves_out(tmp_path):
    output = generate(CSIDH_LIKE, formats=["c"])
    assert "for 179: tables stop at the prime 127" in output.notes[1]
    (header,) = output.files.values()
    assert "ell59_last_lines" in header and "ell179_basis_x" in header
    assert check(output.write(tmp_path), CSIDH_LIKE).ok
