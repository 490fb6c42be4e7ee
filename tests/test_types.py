"""Users' type checkers see the real types of the names that are exported lazily."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, run

import sage_sidh
from sage_sidh import protocol

# A comment gives the error that its line must get. Every other line must get none.
CONSUMER = """
import sage_sidh
from sage_sidh import InputError, Parameters, find_primes, recheck
from sage_sidh import find_prime  # attr-defined
from sage_sidh.protocol import SIKE
from sage_sidh.protocol import SIKEp434  # attr-defined

error: ValueError = InputError("refused")
scheme: SIKE = SIKE(Parameters("p434"))
table: str = find_primes("2^a-1", bits=(1, 9)).to_csv()
held: bool = sage_sidh.recheck("proofs").ok
sage_sidh.rechek("proofs")  # attr-defined
find_primes("2^a-1", limit="3")  # arg-type
sage_sidh.audit()[0].verdict == "proved"
sage_sidh.audit()[0].verdict == "prooved"  # comparison-overlap
sage_sidh.protocol.isogeny_chain(0).dual().steps(1)  # call-arg
count: int = recheck("proofs").to_json()  # assignment
"""


def test_strict_mypy_finds_the_mistakes_of_a_consumer_and_nothing_else(tmp_path):
    consumer = tmp_path / "consumer.py"
    consumer.write_text(CONSUMER)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", consumer]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    found = re.findall(r"consumer\.py:(\d+): error: .*\[([a-z-]+)\]", done.stdout)
    lines = enumerate(CONSUMER.split("\n"), 1)
    expected = [(str(number), line.split("# ")[1]) for number, line in lines if "# " in line]
    assert found == expected, done.stdout + done.stderr


@pytest.mark.parametrize("package", [sage_sidh, protocol])
def test_type_checkers_and_python_are_given_the_same_names(package):
    tree = ast.parse(Path(package.__file__).read_text())
    (block,) = (node for node in tree.body if isinstance(node, ast.If))
    imported = {alias.asname: node.module for node in block.body for alias in node.names}
    assert imported == {name: f"{package.__name__}.{home}" for name, home in package._HOMES.items()}


def test_importing_the_package_loads_nothing():
    script = "import sys, sage_sidh.protocol; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", script).split())
    assert not loaded & {"sage", "gmpy2", "click", "jinja2"}
    assert {name for name in loaded if name.startswith("sage_sidh.")} == {
        "sage_sidh._support",
        "sage_sidh._support.lazy",
        "sage_sidh.protocol",
        "sage_sidh.version",
    }
