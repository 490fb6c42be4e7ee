"""Bad input, existing files, failures while writing, and what importing does."""

import errno
import os
import subprocess
import sys

import pytest
from support import COMMAND, cli, refusal, run

from sage_sidh import Parameters


@pytest.mark.parametrize(
    "text",
    [
        "P434",
        " SIKEp434 ",
        "2**216 * 3**137 − 1",
        "2^216·3^137-1",
        "3^{137} × 2^{216} - 1",
        "2²¹⁶·3¹³⁷−1",
        str(2**216 * 3**137 - 1),
        hex(2**216 * 3**137 - 1).upper(),
    ],
    ids=range(8),
)
def test_a_prime_as_people_type_it(text):
    prime = Parameters(text).prime
    assert (prime.value, prime.preset.name) == (2**216 * 3**137 - 1, "p434")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2^216*3^136-1"], "not prime"),
        (["2^255-19", "--only", "bases"], "1 mod 4"),
        (["p435"], "did you mean p434"),
        (["2^216*3^137-"], "ends too early"),
        (["9^(9^(9^(9^9)))"], "limit"),
        (["(" * 5000 + "7" + ")" * 5000], "limit"),
        (["__import__('os').system('true')"], "__import__"),
        (["p434", "--name", "a b*/"], "no identifier"),
        (["p434", "--name", "../up"], "no identifier"),
        (["p434", "--window", "2=99"], "window"),
        (["p751", "--window", "2=18"], "limit"),
        (["p434", "--window", "5=1"], "5 is not"),
        (["p434", "--radix", "65"], "radix"),
        (["p434", "--format", "go"], "unknown format"),
        (["p434", "--elligator-length", "0"], "length"),
    ],
    ids=range(15),
)
def test_bad_parameters_write_nothing(arguments, cause, tmp_path):
    assert cause in refusal("params", *arguments, "--out", tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_an_unwritable_folder(tmp_path):
    (tmp_path / "file").write_text("")
    assert "cannot write" in refusal("params", "431", "--out", tmp_path / "file" / "below")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_only_our_own_files_for_the_same_prime_are_replaced(tmp_path):
    (tmp_path / "p9.rs").write_text("// mine\n")
    assert "--force" in refusal("params", "431", "--out", tmp_path)
    assert contents(tmp_path) == {"p9.rs": b"// mine\n"}
    assert cli("params", "431", "--out", tmp_path, "--force").status == 0
    assert cli("params", "431", "--out", tmp_path, "--word", 32).status == 0
    before = contents(tmp_path)
    assert "--force" in refusal("params", "383", "--out", tmp_path)
    assert "--force" in refusal("audit", "mont.j", "--html", __file__)
    assert "--force" in refusal("audit", "mont.j", "--html", tmp_path / "p9.h")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_while_writing_leaves_the_old_files(failure, tmp_path, monkeypatch):
    cli("params", "431", "--out", tmp_path)
    before, outcomes = contents(tmp_path), [None, failure]

    def fsync(descriptor):
        if error := outcomes.pop(0):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    assert cli("params", "431", "--out", tmp_path, "--word", 32).status in (2, 130)
    assert contents(tmp_path) == before


def test_two_runs_into_one_folder_leave_whole_files(tmp_path):
    commands = [["params", "p434", "--word", word] for word in ("32", "64")]
    runs = [
        subprocess.Popen([*COMMAND, *command, "--out", tmp_path / "both"]) for command in commands
    ]
    assert [process.wait() for process in runs] == [0, 0]
    for command in commands:
        cli(*command, "--out", tmp_path / command[-1])
    both, *alone = (contents(tmp_path / name) for name in ("both", "32", "64"))
    assert len(both) == 3 and all(
        text in [one[name] for one in alone] for name, text in both.items()
    )


def test_light_commands_do_not_load_sage(tmp_path):
    commands = [
        ["--help"],
        ["params", "p182", "--out", str(tmp_path)],
        ["primes", "2^a*3^b-1", "--bits", "20:40"],
        ["kat", "p182", "--count", "1"],
    ]
    script = (
        "import sys\nfrom sage_sidh.cli.main import cli\n"
        f"for command in {commands}: cli.main(command, standalone_mode=False)\n"
        "print('sage.all' in sys.modules)"
    )
    assert run(sys.executable, "-c", script).endswith("False\n")


def test_without_sage_the_command_says_how_to_get_it():
    script = "import sys; sys.modules['sage'] = None\nfrom sage_sidh.cli.main import main\nmain()"
    done = subprocess.run([sys.executable, "-c", script, "audit"], capture_output=True, text=True)
    assert done.returncode == 2 and "passagemath" in done.stderr and sys.executable in done.stderr


def test_using_the_package_changes_no_global_state():
    script = """
import random, sys, gmpy2
from sage.all import pari, proof
def state():
    defaults = [pari.default(name) for name in ("realprecision", "parisizemax", "factor_proven")]
    return repr([proof.all(), defaults, gmpy2.get_context(), random.getstate(),
                 sys.getrecursionlimit(), sys.get_int_max_str_digits()])
before = state()
import sage_sidh
sage_sidh.Parameters("p434").basis(3), sage_sidh.audit("mont.xdbl")
sage_sidh.find_primes("c*2^f-1", ranges={"f": (2, 2), "c": (10**30, 10**30 + 99)}, jobs=1)
print(state() == before)
"""
    assert run(sys.executable, "-c", script) == "True\n"
