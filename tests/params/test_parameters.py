"""Parameters, outputs and check reports as values, and arguments of the wrong type."""

import json
import pickle
import sys
from copy import deepcopy

import pytest
from sage.all import GF, QQ, ZZ, Integer
from support import run

from sage_sidh import InputError, Parameters, check, generate


def test_p_is_sages_integer():
    p = Parameters("p182").p
    assert isinstance(p, Integer) and GF(p).order() == 2**91 * 3**57 - 1
    assert list((p + 1).factor()) == [(2, 91), (3, 57)]


def test_without_sage_p_is_pythons_integer():
    script = (
        "import sys; sys.modules['sage'] = None; from sage_sidh import Parameters;"
        "print(repr(Parameters(431).p), type(Parameters(431).p).__name__)"
    )
    assert run(sys.executable, "-c", script) == "431 int\n"


def test_nothing_that_writes_files_or_known_answers_loads_sage(tmp_path):
    commands = [
        ["params", "2^66*3^61-1", "--target", "pqcrypto-sidh", "--budget", "1MB"],
        ["params", "2^5*3^2*5-1", "--logs", "unsigned", "--radix", "auto"],
        ["kat", "SIKEp434_compressed", "--count", "1", "--jobs", "1"],
    ]
    script = (
        "import sys\nfrom sage_sidh.cli.main import cli\n"
        "assert 'gmpy2' not in sys.modules, 'the help would wait for the mathematics'\n"
        f"for command in {commands}: assert not cli.main(command, standalone_mode=False)\n"
        "print('sage' in sys.modules)"
    )
    assert run(sys.executable, "-c", script, cwd=tmp_path).endswith("False\n")


def test_parameters_are_equal_exactly_if_their_files_are():
    candidates = [
        Parameters(431),
        Parameters("16*27-1", {ZZ(2): ZZ(4)}, message_bytes=16),
        Parameters(431, {2: 2}),
        Parameters(431, {3: 2}),
        Parameters(431, entangled_length=3),
        Parameters(431, elligator_length=3),
        Parameters(431, message_bytes=3),
        Parameters(71),
    ]
    files = [generate(parameters, formats="json").files for parameters in candidates]
    for a, files_a in zip(candidates, files):
        for b, files_b in zip(candidates, files):
            assert (a == b) == (files_a == files_b) == (repr(a) == repr(b))
    assert len(set(candidates)) == 7 and candidates[0] != 431


def test_values_survive_a_pickle_after_they_were_used(tmp_path):
    parameters = Parameters(431, {2: 4, 3: 2}, message_bytes=5)
    parameters.basis(3)
    output = generate(parameters)
    paths = output.write(tmp_path)
    good, bad = check(paths, parameters), check(paths, 383)
    assert good.ok and bad.remarks and good != bad
    for value in (parameters, output, good, bad):
        for copy in (pickle.loads(pickle.dumps(value)), deepcopy(value)):
            assert copy == value and repr(copy) == repr(value)
    copy = pickle.loads(pickle.dumps(parameters))
    assert copy.windows == {2: 4, 3: 2} and generate(copy) == output != generate(431)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("prime", lambda: Parameters(431.0)),
        ("prime", lambda: Parameters(None)),
        ("prime", lambda: generate([431])),
        ("prime", lambda: check("p7.h", QQ(71) / 2)),
        ("windows", lambda: Parameters(431, [2, 3])),
        ("windows", lambda: Parameters(431, {"2": 3})),
        ("windows", lambda: Parameters(431, {2: 2.5})),
        ("entangled_length", lambda: Parameters(431, entangled_length="3")),
        ("elligator_length", lambda: Parameters(431, elligator_length=True)),
        ("message_bytes", lambda: Parameters(431, message_bytes=0)),
        ("ell", lambda: Parameters(431).basis([2])),
        ("ell", lambda: Parameters(431).strategy("2")),
        ("compressed", lambda: Parameters(431).basis(2, "yes")),
        ("a", lambda: Parameters(431).curve(object())),
        ("a", lambda: Parameters(431).curve(None)),
        ("a", lambda: Parameters(431).curve("E6")),
        ("a", lambda: Parameters(431).curve(GF(7)(3))),
        ("a", lambda: Parameters(431).curve(-2)),
        ("target", lambda: generate(431, ["generic"])),
        ("formats", lambda: generate(431, formats=[1])),
        ("name", lambda: generate(431, name=5)),
        ("word", lambda: generate(431, word="32")),
        ("radix", lambda: generate(431, radix=29.0)),
        ("montgomery", lambda: generate(431, montgomery="canonical")),
        ("logs", lambda: generate(431, logs=True)),
        ("budget", lambda: generate(431, budget="64kB")),
        ("plot", lambda: generate(431, plot="plot.svg")),
        ("progress", lambda: generate(431, progress=True)),
        ("folder", lambda: generate(431).write(None)),
        ("files", lambda: check(None, 431)),
        ("files", lambda: check([3], 431)),
    ],
)
def test_a_wrong_argument_is_named(name, call):
    with pytest.raises(InputError, match=rf"\b{name}(\[.*\])? must"):
        call()


def test_every_file_says_that_it_carries_no_conditions_and_is_still_ours(tmp_path):
    for output in (generate(431, plot=True), generate("2^66*3^61-1", "pqcrypto-sidh")):
        assert all(text.count("carries no conditions") == 1 for text in output.files.values())
        assert output.write(tmp_path) == output.write(tmp_path)
    assert "no conditions" in json.loads((tmp_path / "p9.json").read_text())["conditions"]
