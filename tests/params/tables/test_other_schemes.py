"""The constants of SQIsign, CSIDH and any odd prime, and the choice of groups of tables."""

import json
import pickle
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sage.all import ZZ, primes, prod
from support import cli, reference, refusal

from sage_sidh import InputError, Parameters, check, generate
from sage_sidh.arithmetic.addition_chains import addition_chain
from sage_sidh.params.primes.presets import SCHEMES
from sage_sidh.params.primes.reading import read_prime
from sage_sidh.params.tables.groups import GROUPS

CSIDH_512 = 4 * 587 * prod(primes(3, 374)) - 1
SECP256K1 = "2^256-2^32-977"


def document(prime, **options):
    (text,) = generate(prime, formats=["json"], montgomery=False, **options).files.values()
    return json.loads(text)


def integer(limbs):
    return ZZ([int(limb, 16) for limb in limbs], 2**64)


def report_on(document, prime, folder):
    (folder / "edited.json").write_text(json.dumps(document))
    return check(folder / "edited.json", prime)


def power_reached(chain):
    exponents = [1] + [None] * (chain.registers - 1)
    for target, left, right, squarings in chain.steps:
        exponents[target] = (exponents[left] + exponents[right]) << squarings
    return exponents[0]


@given(
    st.lists(st.tuples(st.sampled_from("01"), st.sampled_from([1, 2, 3, 7, 33, 70])), max_size=9)
)
def test_a_chain_reaches_its_exponent(runs):
    exponent = int("1" + "".join(bit * length for bit, length in runs), 2)
    assert power_reached(addition_chain(exponent)) == exponent


#: The squarings and products that addchain 0.4.0 takes for (p - 3)/4, and for p - 2.
ADDCHAIN = {
    2**216 * 3**137 - 1: (495, 499),
    2**250 * 3**159 - 1: (574, 577),
    2**305 * 3**192 - 1: (694, 696),
    2**372 * 3**239 - 1: (856, 856),
    5 * 2**248 - 1: (262, 264),
    3 * 2**324 - 1: (337, 343),
    CSIDH_512: (604, 607),
}


@pytest.mark.parametrize("p", ADDCHAIN, ids=lambda p: f"p{p.bit_length()}")
def test_chains_are_no_longer_than_those_of_addchain(p):
    for exponent, length in zip([(p - 3) // 4, p - 2], ADDCHAIN[p]):
        chain = addition_chain(exponent)
        assert power_reached(chain) == exponent
        assert chain.squarings + chain.products <= length


def test_every_changed_number_of_a_chain_is_noticed(tmp_path):
    right = document("2^13-1", only="chains")
    steps = right["tables"]["inverse_chain"]["words"]
    for step in steps:
        for k in range(4):
            step[k] += 1
            assert not report_on(right, "2^13-1", tmp_path).ok, (step, k)
            step[k] -= 1
    assert len(steps) > 3 and report_on(right, "2^13-1", tmp_path).ok


@pytest.mark.parametrize(("name", "published"), reference("sqisign_bases")["bases"].items())
def test_the_basis_on_e0_is_the_published_one(name, published):
    stored = document(name)["tables"]["ell2_e0_basis_x"]["words"]
    abscissas = [[hex(integer(part)) for part in x] for x in stored]
    assert abscissas[: len(published)] == published


def test_another_valid_basis_on_e0_is_wrong(tmp_path):
    edited = document("33*2^8-1", only="e0")
    x = edited["tables"]["ell2_e0_basis_x"]["words"]
    assert [integer(part) for part in x[0] + x[1]] == [5697, 7028, 1751, 7983]
    x[0], x[2] = x[2], x[0]
    assert "SQIsign's rule" in repr(report_on(edited, "33*2^8-1", tmp_path))


def test_csidh_gets_what_it_uses():
    tables = document("CSIDH-512")["tables"]
    assert integer(tables["modulus"]["words"]) == CSIDH_512
    assert tables["odd_primes"]["words"] == [*primes(3, 374), 587]
    bound = integer(tables["four_sqrt_p"]["words"])
    assert bound**2 < 16 * CSIDH_512 < (bound + 1) ** 2
    assert not [name for name in tables if name.startswith("ell")]


@pytest.mark.parametrize(
    "name",
    [
        name if name.endswith(("-I", "512")) else pytest.param(name, marks=pytest.mark.exhaustive)
        for name in SCHEMES
    ],
)
def test_a_scheme_gives_files_that_check(name, tmp_path):
    assert check(generate(name, formats=["json"]).write(tmp_path), name).ok


def test_only_the_name_of_a_scheme_brings_its_options():
    by_name, by_expression = Parameters("SIKEp697"), Parameters("2^356*3^215-1")
    assert (by_name.message_bytes, by_expression.message_bytes) == (32, 16)
    shortened = Parameters("p697", message_bytes=16)
    assert pickle.loads(pickle.dumps(shortened)) == by_expression
    assert "ell3_pairing" in document("SQIsign3.0-I", only="all")["tables"]


@pytest.mark.parametrize("group", GROUPS)
def test_each_group_is_complete_by_itself(group, tmp_path):
    prime = "2^5*3^2*5-1"
    whole = document(prime, only=group)
    assert report_on(whole, prime, tmp_path).ok
    assert len(whole["tables"]) < len(document(prime)["tables"]) / 2
    for part in ("tables", "constants"):
        for name in whole[part].keys() - {"LIMBS", "RADIX"}:
            rest = {key: value for key, value in whole[part].items() if key != name}
            assert not report_on(whole | {part: rest}, prime, tmp_path).ok, name


@pytest.mark.parametrize("prime", ["3", "5", "13", "17", "2^255-19", SECP256K1])
def test_any_odd_prime_gets_its_field(prime, tmp_path):
    output = generate(prime, formats=["rust", "json"], word=16)
    assert len(output.notes) == 1 and "no bases" in output.notes[0]
    report = check(output.write(tmp_path), prime)
    assert report.ok and report.arrays >= 8, report
    with pytest.raises(InputError, match="wrong shape"):
        Parameters(prime)


@pytest.mark.parametrize("prime", [SECP256K1, "SQIsign2.0-I", "CSIDH-512"])
def test_the_command_in_the_head_gives_the_same_file(prime, tmp_path):
    ((name, text),) = generate(prime, formats=["rust"]).files.items()
    command = shlex.split(text.splitlines()[0].removeprefix("// sage-sidh"))
    assert cli(*command, "--out", tmp_path).status == 0
    assert (tmp_path / name).read_text() == text


def test_torsion_on_the_twist_is_mentioned():
    first_sqisign = "2^75*3^36*(23*59*101*109*197*491*743*1913)^2-1"
    assert any("p - 1" in note for note in generate(first_sqisign, only="bases").notes)
    assert generate("p251", only="bases").notes == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2"], "odd"),
        (["p434", "--only", "basis"], "bases"),
        (["p434", "--only", "field", "--target", "pqcrypto-sidh"], "no groups"),
        (["2^7-1", "--only", "field,"], "group"),
        (["7", "--only", "factors"], "no tables"),
        (["CSIDH-1024"], "CSIDH-512"),
        (["4*primes(3,373)-1"], "primes(3..373)"),
        (["4*primes(24..28)-1"], "no prime"),
        (["4*primes(3..9999999)-1"], "16000 bits"),
        (["2^2048+981"], "2048 bits"),
    ],
)
def test_refusals_name_their_cause(arguments, cause, tmp_path):
    assert cause in refusal("params", *arguments, "--out", tmp_path)


def test_a_range_of_primes_includes_both_ends():
    assert read_prime("4*primes( 3 .. 373 )*587 - 1").value == CSIDH_512
    assert read_prime("primes(0..2)^3*primes(3..3)-1").value == 23


@pytest.mark.parametrize("prime", ["7", "11", "23", "2^5*3^2*5-1"])
def test_comments_are_sentences_for_tiny_primes_too(prime):
    for name, table in document(prime, logs="signed,torus,unsigned")["tables"].items():
        text = table["description"]
        assert re.fullmatch(r"(This|These|Entry|The) .*\.", text), name
        assert not re.search(r"\^[01]\b|\b1 \w+s\b|from (\d+) to \1\b|`", text), (name, text)
