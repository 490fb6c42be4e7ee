"""Generated files in memory, and writing them without harm to what is there already."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sage_sidh._support.arguments import as_flag, as_path
from sage_sidh._support.files import require_writable, write_files
from sage_sidh._support.generated import origin_of, require_as_written
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.primes.reading import Prime


def require_room(paths: Sequence[Path], prime: Prime, force: bool) -> None:
    """Refuse paths that cannot be written or, unless forced, hold anything but our own files."""

    def is_for_this_prime(path: Path) -> bool:
        origin = origin_of(path)
        return origin is not None and origin.expression == prime.expression

    require_writable(paths)
    if not force:
        for path in paths:
            require_as_written(path, is_for_this_prime, f"a file generated for {prime.expression}")


class StaleFileWarning(UserWarning):
    """A file from other options lies beside the new ones, under the same name."""


@dataclass
class Output:
    r"""
    Generated files, not yet written.

    ``files`` maps each name to its text, and ``notes`` says what was left out and why. Two
    outputs are equal if they have the same files for the same ``parameters``.

    EXAMPLES::

        sage: from sage_sidh import generate
        sage: output = generate("p434"); output
        p434.h, p434.rs, p434.json
        sage: output == generate(2^216 * 3^137 - 1) == loads(dumps(output))
        True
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
        not generate for this prime, or that was edited since. A symbolic link, a device or a pipe
        is never replaced.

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
        folder, force = as_path(folder, "folder"), as_flag(force, "force")
        contents = {folder / name: text for name, text in self.files.items()}
        require_room(list(contents), self.parameters.prime, force)
        write_files(contents)
        for name in self.family:
            path = folder / name
            origin = origin_of(path)
            if origin and origin.command != self.command:
                message = (
                    f"{path} is left from {origin.command or 'an earlier run'}, and may not match "
                    "the new files; write it again or delete it"
                )
                warnings.warn(message, StaleFileWarning, stacklevel=2)
        return list(contents)
