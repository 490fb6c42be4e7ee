"""The recipes of the architecture page work: its own code is added to a copy of the package."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from textwrap import dedent, indent

import pytest
from support import ROOT, Outcome

PAGE = (ROOT / "docs" / "architecture.rst").read_text()
BLOCK = re.compile(r"code-block:: \w+\n   :caption: (\S+)(?:, in (\w+))?\n\n((?:(?:   .*)?\n)+)")

P = 2**91 * 3**57 - 1
TRACE = ["--spec", "cyclo.trace:3", "--in", "t=t", "--out", "u=trace"]
PYTHON = ["params", "p182", "--format", "python", "--form", "canonical", "--out", "python"]
MODULUS = ["params", "p182", "--target", "modulus", "--out", "modulus"]

#: They run in this order, in one process, so that Sage is loaded once.
COMMANDS = {
    "help": ["params", "--help"],
    "formula": ["audit", "cyclo.fourth", "--json", "--jobs", "1"],
    "right trace": ["prove", "right.txt", *TRACE],
    "wrong trace": ["prove", "wrong.txt", *TRACE],
    "table": ["params", "431", "--form", "canonical", "--check", "--out", "table"],
    "released file": ["check", str(ROOT / "tests/data/stored/v1.json"), "--prime", "71"],
    "language": PYTHON,
    "language again": PYTHON,
    "language checked": ["check", "python/p182.py", "--prime", "p182"],
    "target": MODULUS,
    "target again": MODULUS,
    "target checked": ["check", "modulus/p182_modulus.h", "--prime", "p182"],
    "target in rust": [*MODULUS, "--format", "rust"],
    "target in 32 bits": [*MODULUS, "--word", "32"],
}
RUNNER = f"""
import json, sys, support, sage_sidh
assert sage_sidh.__file__.startswith(sys.argv[1])
print(json.dumps({{name: support.cli(*words) for name, words in {COMMANDS}.items()}}))
"""


def add(path, collection, code):
    """Add code to the end of a file, or to the end of a list or dictionary in it."""
    text = path.read_text() if path.exists() else ""
    if collection:
        end = re.search(rf"(?ms)^{collection}\b.*?^(?=[\]}}])", text).end()
        path.write_text(text[:end] + indent(code, "    ") + text[end:])
    else:
        path.write_text(f"{text}\n\n{code}" if text else code)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    shutil.copytree(ROOT / "sage_sidh", folder / "sage_sidh")
    blocks = BLOCK.findall(PAGE)
    assert len(blocks) == PAGE.count("code-block::")
    for name, collection, code in blocks:
        add(folder / "sage_sidh" / name, collection, dedent(code).strip() + "\n")
    (folder / "right.txt").write_text("u = t^3 - 3*t\n")
    (folder / "wrong.txt").write_text("u = t^3 - 2*t\n")
    return folder


@pytest.fixture(scope="module")
def ran(folder):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT / "tests")])}
    command = [sys.executable, "-c", RUNNER, str(folder)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {name: Outcome(*outcome) for name, outcome in json.loads(done.stdout).items()}


def test_a_formula(ran):
    (claim,) = ran["formula"].json["claims"]
    assert (claim["id"], claim["verdict"]) == ("cyclo.fourth", "proved")


def test_a_specification(ran):
    assert ran["right trace"].status == 0 and "proved" in ran["right trace"].out
    assert ran["wrong trace"].status == 1 and "refuted" in ran["wrong trace"].out


def test_a_table(ran, folder):
    assert ran["table"].status == ran["released file"].status == 0
    (limb,) = json.loads((folder / "table/p9.json").read_text())["tables"]["one_half"]["words"]
    assert 2 * int(limb, 16) % 431 == 1
    assert "p9_one_half[" in (folder / "table/p9.h").read_text()
    assert "P9_ONE_HALF:" in (folder / "table/p9.rs").read_text()
    assert not (folder / "table/p9.py").exists()


def test_a_language(ran, folder):
    assert "c,rust,json,python" in ran["help"].out
    assert ran["language"].status == ran["language again"].status == 0
    module = runpy.run_path(str(folder / "python/p182.py"))
    assert sum(limb << module["RADIX"] * k for k, limb in enumerate(module["modulus"])) == P
    assert ran["language checked"].status == 2


def test_a_target(ran, folder):
    assert "modulus: a header with the prime alone" in " ".join(ran["help"].out.split())
    assert ran["target"].status == ran["target again"].status == 0
    (path,) = (folder / "modulus").iterdir()
    text = path.read_text()
    assert text.startswith("// sage-sidh params p182 --target modulus\n")
    assert sum(int(limb) << 64 * k for k, limb in enumerate(re.findall(r"(\d+)ULL", text))) == P
    assert ran["target checked"].status == 1
    assert "writes only c" in ran["target in rust"].err
    assert "64-bit" in ran["target in 32 bits"].err


def test_the_page_names_every_package_and_only_files_that_exist():
    package = ROOT / "sage_sidh"
    for parent in (package, package / "params", package / "verify"):
        for init in parent.glob("*/__init__.py"):
            assert f"\n``{init.parent.name}`` " in PAGE
    for name in re.findall(r"``(\w+/[\w/.]+)``", PAGE):
        assert (package / name).exists() or (ROOT / name).exists(), name
