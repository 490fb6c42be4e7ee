"""What the targets share: the head of a file, the text of an array, and safe writing."""

import re
import shlex
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import wrap
from typing import Any

from sage_sidh._support.arguments import require_flags
from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.files import require_replaceable, require_writable, write_files
from sage_sidh._support.generated import origin_of
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.primes.reading import Prime
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.torsion.logarithm_tables import default_window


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


def require_room(paths: Sequence[Path], prime: Prime, force: bool) -> None:
    """Refuse paths that cannot be written or, unless forced, hold anything but earlier tables."""

    def is_for_this_prime(path: Path) -> bool:
        origin = origin_of(path)
        return origin is not None and origin.expression == prime.expression

    require_writable(paths)
    if not force:
        for path in paths:
            require_replaceable(path, is_for_this_prime, f"a file generated for {prime.expression}")


class StaleFileWarning(UserWarning):
    """A file from other options lies beside the new ones, under the same name."""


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
    #: The command that regenerates the files.
    command: str
    #: The names of all files that the target can write under this name, in any format.
    family: list[str]

    def __repr__(self) -> str:
        return ", ".join(self.files)

    def write(self, folder: str | Path, force: bool = False) -> list[Path]:
        r"""
        Write the files into ``folder`` and return their paths. Each is replaced whole or not at
        all. Without ``force``, nothing is written if a file is in the way that this package did
        not generate for this prime. A symbolic link, a device or a pipe is never replaced.

        A file of the same name in a format that is not written now is left alone. If it was made
        with other options, such as another word size, a warning names it.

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
        require_flags(force=force)
        contents = {Path(folder, name): text for name, text in self.files.items()}
        require_room(list(contents), self.parameters.prime, force)
        write_files(contents)
        for path in (Path(folder, name) for name in self.family):
            origin = origin_of(path)
            if origin and origin.command != self.command:
                message = (
                    f"{path} is left from {origin.command or 'an earlier run'}, and may not match "
                    "the new files; write it again or delete it"
                )
                warnings.warn(message, StaleFileWarning, stacklevel=2)
        return list(contents)
