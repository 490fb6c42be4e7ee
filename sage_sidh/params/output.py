"""What the targets share: the head of a file, the text of an array, and safe writing."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import wrap
from typing import Any

from sage_sidh.errors import InputError, quote
from sage_sidh.files import guard, write_files
from sage_sidh.params.layout import Layout
from sage_sidh.params.logs import default_window
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.prime import Prime
from sage_sidh.rendering import is_generated


def checked_name(name: str | None, prime: Prime) -> str:
    """Return the prefix of files and symbols."""
    if name is None:
        return f"p{prime.bits}"
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise InputError(
            f"the name {quote(name)} is no identifier: start with a letter, and use at most 40 "
            "letters, digits and underscores"
        )
    return name


def head(parameters: Parameters, name: str, options: Sequence[str]) -> dict[str, Any]:
    """Return what the head of a file says. The command leaves out every default."""
    prime = parameters.prime
    words = ["sage-sidh", "params", prime.preset.name or prime.expression, *options]
    for ell, torsion in parameters.torsions.items():
        if torsion.window.width != default_window(ell, torsion.exponent):
            words += ["--window", f"{ell}={torsion.window.width}"]
    for option, default in parameters.defaults.items():
        if getattr(parameters, option) != default:
            words += [f"--{option.replace('_', '-')}", str(getattr(parameters, option))]
    if name != checked_name(None, prime):
        words += ["--name", name]
    return {
        "command": shlex.join(words),
        "prime": prime,
        "name": name,
        "hexadecimal": wrap(f"{prime.value:#x}", 82),
    }


def array_text(
    words: Sequence[int], dimensions: Sequence[int], cell: str, brackets: str, per_line: int
) -> str:
    """Return nested lists of ``words``, each formatted by ``cell``, for an indentation of four."""
    opening, closing = brackets[0], brackets[1]
    *outer, length = dimensions
    lines = [", ".join([cell] * min(per_line, length - k)) for k in range(0, length, per_line)]
    for depth in reversed(range(len(outer))):
        lines = [opening + f",\n{' ' * (5 + depth)}".join(lines) + closing] * outer[depth]
    return (f"{opening}\n    " + ",\n    ".join(lines) + f"\n{closing}") % tuple(words)


def limb_cell(layout: Layout) -> tuple[str, int]:
    """Return the format of a limb, and how many go on a line."""
    return f"0x%0{layout.word // 4}x", {8: 12, 32: 7, 64: 4}[layout.word]


@dataclass(frozen=True)
class Output:
    r"""
    Generated files, not yet written.

    ``files`` maps each name to its text, and ``notes`` says what was left out and why.

    EXAMPLES::

        sage: from sage_sidh import generate
        sage: generate("p434")
        p434.h, p434.rs, p434.json
    """

    parameters: Parameters
    files: dict[str, str]
    notes: list[str]
    #: The bytes that the tables take in memory.
    table_bytes: int

    def __repr__(self) -> str:
        return ", ".join(self.files)

    def write(self, folder: str | Path, force: bool = False) -> list[Path]:
        r"""
        Write the files into ``folder`` and return their paths. Each is replaced whole or not at
        all. Without ``force``, nothing is written if a file is in the way that this package did
        not generate for this prime.

        EXAMPLES::

            sage: from sage_sidh import generate
            sage: folder = tmp_dir()
            sage: [path.name for path in generate("2^4*3^3-1", formats=["c"]).write(folder)]
            ['p9.h']
            sage: generate("2^7*3-1", formats=["c"]).write(folder)
            Traceback (most recent call last):
            ...
            InputError: ...p9.h exists and is not a file generated for 2^7*3-1; use --force ...
        """
        expression = self.parameters.prime.expression
        prime = re.compile(rf'(p = |"expression": "){re.escape(expression)}(["<]|$)', re.MULTILINE)
        contents = {Path(folder, name): text for name, text in self.files.items()}
        for path in () if force else contents:
            guard(
                path,
                lambda text: is_generated(text) and bool(prime.search(text)),
                f"a file generated for {expression}",
            )
        write_files(contents)
        return list(contents)
