"""A manifest fails wherever its code has become right in a weaker sense."""

import shutil

import pytest
from support import ROOT, cli

from sage_sidh import prove_manifest

CURVE = "A2 = 2*ZK^2 - 4*XK^2; C2 = ZK^2"
IMAGE = "X2 = -X*(X*XK - Z*ZK); Z2 = Z*(X*ZK - Z*XK)"
TWO_ISOGENY = """
[[function]]
file = "curve.txt"
spec = "iso2.curve"
in = "XK, ZK"
out = "A2=A, C2=C"
[[function]]
file = "image.txt"
spec = "iso2"
in = "X, Z, XK, ZK"
out = "X2=X, Z2=Z"
"""


@pytest.fixture
def doubling(tmp_path):
    """Run the shipped example after one change to one of its files."""
    shutil.copytree(ROOT / "examples" / "doubling", tmp_path, dirs_exist_ok=True)

    def run(name, old, new):
        text = (tmp_path / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new))
        return cli("prove", tmp_path / "proofs.toml", "--jobs", 1)

    return run


def test_an_open_constant_fails_and_the_given_line_mends_it(doubling):
    outcome = doubling("proofs.toml", "Z1=Z, a24=(a+2)/4", "Z1=Z, a24")
    line = 'in = "X1=X, Z1=Z, a24=(a+2)/4"'
    assert outcome.status == 1 and f"write: {line}" in outcome.out
    assert doubling("proofs.toml", 'in = "X1=X, Z1=Z, a24"', line).status == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "caveat", "pin"),
    [
        (
            "double.op3",
            "E = S - D",
            "E = S - D; t = 1/(X1 - Z1)",
            "may degenerate: x - 1 = 0",
            'degenerate = ["x - 1 = 0"]',
        ),
        (
            "double.op3",
            "X3 = S * D",
            "X3 = 7 * S * D / 7",
            "excludes characteristic 7",
            "excluded_characteristics = [2, 7]",
        ),
        (
            "double.c",
            "fe s, d, e;",
            "fe s, d, e;\nQ->x = *a24;",
            "aliasing: WRONG with Q = P",
            'unsafe_aliasing = ["Q = P"]',
        ),
        (
            "proofs.toml",
            "unchecked = []",
            'unchecked = ["y"]',
            "convention: a24=(a+2)/4",
            "unchecked = []",
        ),
    ],
)
def test_a_changed_caveat_is_in_the_table_and_breaks_its_pin(doubling, name, old, new, caveat, pin):
    outcome = doubling(name, old, new)
    table = outcome.out.partition(": proved")[0]
    assert outcome.status == 1 and caveat in table and f"write: {pin}" in outcome.out


def test_an_unreadable_function_hides_no_other_verdict(doubling):
    outcome = doubling("double.c", "fe_sqr(&d, &d)", "fe_cube(&d, &d)")
    rows = [line.split()[:3] for line in outcome.out.splitlines()[1:3]]
    assert rows == [["twice", "undecided", "NO"], ["double", "proved", "yes"]]
    assert outcome.status == 1 and "undeclared function 'fe_cube'" in outcome.out


def test_functions_on_different_models_must_each_name_their_own(tmp_path):
    def failures(manifest, image=IMAGE):
        for name, text in (("curve.txt", CURVE), ("image.txt", image), ("m.toml", manifest)):
            (tmp_path / name).write_text(text)
        return [result.failures for result in prove_manifest(tmp_path / "m.toml", jobs=1)]

    (first,), (second,) = failures(TWO_ISOGENY)
    assert first.endswith('model = "minus"') and second.endswith('model = "plus"')
    assert list(map(len, failures(TWO_ISOGENY + 'model = "plus"'))) == [1, 0]
    both = TWO_ISOGENY.replace('C2=C"', 'C2=C"\nmodel = "minus"') + 'model = "plus"'
    assert failures(both) == [[], []]
    assert failures(TWO_ISOGENY, IMAGE.replace("-X*", "X*")) == [[], []]
