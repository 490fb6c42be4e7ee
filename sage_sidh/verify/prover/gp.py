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
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sage_sidh._support.errors import InputError

_COMMENT_OR_STRING = re.compile(r'\\\\.*|"[^"\\\n]*"')
#: Backslashes and question marks start gp's own commands. ``/*`` could hide the end of a string.
_FOREIGN = re.compile(
    r"\b(?:system|extern|install|write|read|file|input|eval|alias|getenv|plot|parplot|ps)[a-z]*\b"
    r'|[\\?"]|/\*'
)

_DEFAULTS = ("secure=1", "recover=0", "breakloop=0", "colors=no")


class Run(NamedTuple):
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


def run_script(gp: str, script: str, seconds: float) -> Run | None:
    """Return how a script ends in an empty folder, or ``None`` if it takes too long."""
    defaults = [word for default in _DEFAULTS for word in ("--default", default)]
    silence, never_written = os.pipe()
    try:
        with TemporaryDirectory() as folder:
            # Without the last line, gp would wait for input after a script that does not quit.
            Path(folder, "certificate.gp").write_text(f"{script}\nquit(1);\n", encoding="utf-8")
            done = subprocess.run(
                [gp, "--quiet", "--fast", *defaults, "certificate.gp"],
                cwd=folder,
                stdin=silence,
                # gp holds the other end too, so its input does not end even if we are killed.
                pass_fds=[never_written],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=seconds,
            )
    except subprocess.TimeoutExpired:
        return None
    finally:
        os.close(silence)
        os.close(never_written)
    return Run(done.returncode, done.stdout.decode(errors="replace"))
