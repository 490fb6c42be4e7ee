"""The programs in examples/programs, built as their comments say, give the official answers."""

import re
import shlex
import shutil
from hashlib import sha256

import pytest
from sage.all import ZZ
from support import ROOT, STRICT, cli, run, tool

from sage_sidh import Parameters

#: SHA-256 of the first public key of PQCrypto-SIDH's PQCkemKAT_374.rsp.
OFFICIAL_KEY_DIGEST = "2e35a5e3986386a52978aa247de2e9772672dd0acfe32c1a28ad28a29bbfdddf"


def prepared(language, main, tmp_path, monkeypatch):
    """Copy an example, and run the commands that its opening comment gives."""
    folder = shutil.copytree(ROOT / "examples" / "programs" / language, tmp_path / language)
    monkeypatch.chdir(folder)
    commands = re.findall(r"sage-sidh (.*)", (folder / main).read_text())
    assert [cli(*shlex.split(command)).status for command in commands] == [0, 0]


def assert_official(printed):
    key, *rows = (line.partition(": ")[2] for line in printed.splitlines())
    assert sha256(bytes.fromhex(key)).hexdigest() == OFFICIAL_KEY_DIGEST
    parameters, remaining = Parameters("p434"), iter(rows)
    for ell, order, digit_base in ((2, ZZ(2) ** 216, 2**4), (3, ZZ(3) ** 137, 3**3)):
        P, Q = parameters.pairing_basis(ell)
        for point in (P, Q):
            value, digits = bytes.fromhex(next(remaining)), next(remaining).split()
            expected = point.tate_pairing(P + 5 * Q, order, 2)
            halves = [int.from_bytes(half, "little") for half in (value[:55], value[55:])]
            assert expected.parent()(halves) == expected
            assert P.tate_pairing(Q, order, 2) ** ZZ(list(map(int, digits)), digit_base) == expected


def test_the_c_program(tmp_path, monkeypatch):
    prepared("c", "main.c", tmp_path, monkeypatch)
    checks = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    run(tool("cc"), "-std=c99", "-O1", "-fno-inline", *STRICT, *checks, "main.c", "-o", "sike")
    assert_official(run("./sike"))


@pytest.mark.exhaustive
def test_the_rust_program(tmp_path, monkeypatch):
    prepared("rust", "src/main.rs", tmp_path, monkeypatch)
    run(tool("cargo"), "fmt", "--check")
    run(tool("cargo"), "clippy", "--quiet", "--", "-Dwarnings")
    assert_official(run(tool("cargo"), "run", "--quiet"))
