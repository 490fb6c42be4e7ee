"""
What followed the manual of version 0.1.0 still works.

``data/manual_0.1.0`` has that manual's commands, its doctests, the examples of its API page and the
files that they name. They are never edited: a difference is listed here, with its upgrade step.
"""

import shutil
import sys
from typing import NamedTuple

import pytest
from support import ROOT, run, run_commands

MANUAL = ROOT / "tests" / "data" / "manual_0.1.0"
PAGES = {
    block.splitlines()[0].removeprefix("# "): block.splitlines()[1:]
    for block in (MANUAL / "commands.txt").read_text().split("\n\n")
}


class Difference(NamedTuple):
    """An output that has changed, and the words in which the changelog says so."""

    file: str
    old: str
    new: str
    upgrade_step: str


DIFFERENCES = [
    Difference(
        file="regenerate.rst",
        old="57 arrays and 64 constants",
        new="57 arrays and ... constants",
        upgrade_step="`check` counts more constants",
    ),
    Difference(
        file="api.rst",
        old="p182_ell3_lines: unreadable: cannot read '0x0 * 0x...'",
        new="p182_ell3_lines[0][2][0]: wrong: ...",
        upgrade_step="`check` compiles C files too",
    ),
    Difference(
        file="api.rst",
        old="2^107-1,107,2: 107.0,0.0,2,21,1,84,,p+1",
        new="2^107-1,107,2: 107.0,,2,21,1,,,p+1",
        upgrade_step="read `balance` or `key_bytes` from its records",
    ),
]

pytestmark = pytest.mark.exhaustive


@pytest.mark.parametrize("page", PAGES)
def test_its_commands_run(page, tmp_path, monkeypatch):
    shutil.copytree(MANUAL / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    run_commands(PAGES[page])


def test_its_doctests_pass(tmp_path):
    folder = shutil.copytree(MANUAL, tmp_path / "manual")
    changelog = (ROOT / "CHANGELOG.md").read_text()
    for file, old, new, upgrade_step in DIFFERENCES:
        text = (folder / file).read_text()
        assert old in text and upgrade_step in changelog
        (folder / file).write_text(text.replace(old, new))
    files = sorted(folder.glob("*.rst"))
    output = run(sys.executable, ROOT / "scripts" / "run_doctests.py", *files, cwd=folder)
    assert f"Doctesting {len(files)} files" in output and "All tests passed" in output
