r"""
Running a certificate in PARI/GP, without letting it reach outside.

A script can run commands and write files, and a folder of certificates may come from anyone. Two
things stand in its way. A script that names one of GP's functions for files or commands is not
started. And gp runs in its ``secure`` mode, which forbids commands. Before it writes a file or
leaves that mode it merely asks, and takes the end of its input for a yes. So it is given an input
that never ends and never answers.

EXAMPLES::

    sage: from sage_sidh.verify.prover.gp import foreign_word
    sage: foreign_word('x = 1; write("a", x)'), foreign_word(r'print("write") \\ read')
    ('write', None)
"""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.processes import Lifeline

_COMMENT_OR_STRING = re.compile(r'\\\\.*|"[^"\\\n]*"')
#: Backslashes and question marks start gp's own commands. ``/*`` could hide the end of a string.
_FOREIGN = re.compile(
    r"\b(?:system|extern|install|write|read|file|input|eval|alias|getenv|plot|parplot|ps)[a-z]*\b"
    r'|[\\?"]|/\*'
)

_DEFAULTS = ("secure=1", "recover=0", "breakloop=0", "colors=no")


class GpExit(NamedTuple):
    """The exit status of gp, and what it printed."""

    status: int
    output: str


def foreign_word(script: str) -> str | None:
    """Return the first word of a script that could reach outside gp. No certificate has one."""
    # gp ignores spaces, even within a name.
    code = re.sub(r"[ \t]", "", _COMMENT_OR_STRING.sub("", script))
    match = _FOREIGN.search(code)
    return match[0] if match else None


def find_gp() -> str:
    """Return the path of Sage's gp, which need not be on the search path."""
    from sage.features import Executable, FeatureNotPresentError

    try:
        return Executable("gp", "gp").absolute_filename()
    except FeatureNotPresentError:
        raise InputError("this Sage has no gp; install PARI/GP, and put gp on the PATH") from None


@contextmanager
def _started(gp: str, script: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Start gp on a script, in the script's folder. It does not outlive the block, or us."""
    command = [gp, "--quiet", "--fast"]
    for default in _DEFAULTS:
        command += ["--default", default]
    # gp's input is a pipe that stays open and empty. If gp asks for leave to write a file, it waits
    # there until the time limit, whereas it would take the end of its input for a yes.
    read_end, write_end = os.pipe()
    try:
        with (
            closing(Lifeline()) as lifeline,
            subprocess.Popen(
                [*command, script.name],
                cwd=script.parent,
                stdin=read_end,
                # gp holds the writing end too, so its input does not end even if we are killed.
                pass_fds=[write_end, lifeline.child_end],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process,
        ):
            try:
                lifeline.tie(process.pid)
                yield process
            finally:
                process.kill()
    finally:
        os.close(read_end)
        os.close(write_end)


def run_script(gp: str, script: str, seconds: float) -> GpExit | None:
    r"""
    Return how a script ends in an empty folder, or ``None`` if it takes too long.

    EXAMPLES::

        sage: from sage_sidh.verify.prover.gp import find_gp, run_script
        sage: run_script(find_gp(), "print(isprime(2^127 - 1)); quit(0);", 60r)
        GpExit(status=0, output='1\n')
        sage: run_script(find_gp(), "while(1, );", 0.1r) is None
        True
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "certificate.gp")
        # Without the last line, gp would wait for input after a script that does not quit.
        path.write_text(f"{script}\nquit(1);\n", encoding="utf-8")
        with _started(gp, path) as process:
            try:
                output, _ = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                return None
    return GpExit(process.returncode, output.decode(errors="replace"))
