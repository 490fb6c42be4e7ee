"""Running the command line and the tools that the tests compare it with."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from glob import glob
from pathlib import Path
from typing import NamedTuple

import pytest

from sage_sidh.cli.main import main

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "sage_sidh"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    """Run sage-sidh in this process, which has Sage loaded already."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return Outcome(stop.value.code, out.getvalue(), err.getvalue())


def shell_words(command):
    """Return the words of a line of a manual, as a shell would read them."""
    words = shlex.split(command, comments=True)
    return [path for word in words for path in sorted(glob(word)) or [word]]


def run_commands(commands):
    """Run lines of a manual, each the arguments of sage-sidh."""
    for command in commands:
        assert cli(*shell_words(command)).status == 0, command


def refusal(*arguments):
    """Return the one line with which sage-sidh refuses its arguments."""
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1), outcome
    return outcome.err


def tool(name):
    """Return the path of a program. Without it a test skips, except in CI."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def run(*command, input="", cwd=None):
    """Return what a command prints, which must succeed."""
    done = subprocess.run(command, input=input, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def gp_accepts(script):
    """Return whether Sage's own PARI/GP runs a script to exit status 0."""
    from sage.features import Executable

    command = [Executable("gp", "gp").absolute_filename(), "-q", "-f", script]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def reference(name):
    return json.loads((ROOT / "tests" / "data" / f"{name}.json").read_text())


def as_users_save(text):
    """Return a text with a byte-order mark, CRLF, trailing spaces and blank lines."""
    return ("\ufeff\n\n" + text.replace("\n", " \n\n") + "\n").replace("\n", "\r\n").encode()
