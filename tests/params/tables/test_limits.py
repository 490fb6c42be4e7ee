"""What ``params`` does at its limits. A small limit on words stands in for the real one."""

import shlex

import gmpy2
import pytest
from support import cli

from sage_sidh import InputError, Parameters, check, generate
from sage_sidh._support.expression import parse
from sage_sidh.params.primes.reading import MAX_PRIME_BITS, integer_value
from sage_sidh.params.tables import table
from sage_sidh.params.targets import generic
from sage_sidh.verify.check.stored import MAX_WORDS


def limit_words(monkeypatch, words):
    for module in (table, generic):
        monkeypatch.setattr(module, "MAX_TABLE_WORDS", words)


@pytest.mark.parametrize(
    ("words", "what"), [(6000, "logarithm tables"), (2000, "tables for key compression")]
)
def test_a_prime_gets_the_tables_that_fit(words, what, tmp_path, monkeypatch):
    limit_words(monkeypatch, words)
    output = generate("p217", formats=["json"])
    assert output.notes[0].startswith(f"no {what}: ")
    assert "ell3_plain_basis_x" in output.files["p217.json"]
    assert check(output.write(tmp_path), "p217").ok
    again = tmp_path / "again"
    assert cli(*shlex.split(output.command)[1:], "--out", again).status == 0
    assert (again / "p217.json").read_text() == output.files["p217.json"]


@pytest.mark.parametrize(
    ("windows", "only", "advice"),
    [({3: 4}, None, "; choose smaller windows"), ({2: 1, 3: 1}, "all", "; leave out")],
)
def test_what_the_user_chose_is_refused_and_not_cut(windows, only, advice, monkeypatch):
    limit_words(monkeypatch, 6000)
    with pytest.raises(InputError, match=advice):
        generate(Parameters("p217", windows), only=only)


def test_check_takes_the_longest_array_that_is_written():
    assert table.MAX_TABLE_WORDS <= MAX_WORDS


@pytest.mark.parametrize("written", [str, hex])
def test_the_largest_number_can_be_written_out(written):
    largest = gmpy2.mpz(2) ** MAX_PRIME_BITS - 1
    assert integer_value(parse(written(largest))) == largest


def test_a_mersenne_prime_that_fills_its_limbs_is_told_the_cause_and_two_remedies():
    with pytest.raises(InputError, match=r"ell2_order needs 8 bits, .* only 7; .* --radix"):
        generate(127, word=8, radix=7)
    assert generate(127, word=8, radix=6).table_bytes > 0
    assert generate(127, word=8, radix=7, only="field,chains").table_bytes > 0
