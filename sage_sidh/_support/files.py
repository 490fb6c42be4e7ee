r"""
Reading users' files within a size limit, and writing ours whole or not at all.

A command first calls the ``require_`` functions on its outputs, so that it refuses before the work
rather than after. Then :func:`write_files` writes a draft beside each target, and only when all the
drafts are on the disk renames them into place.

EXAMPLES:

If one file cannot be written, the others keep their old contents::

    sage: from pathlib import Path
    sage: from sage_sidh._support.files import read_text, write_files
    sage: folder = Path(tmp_dir())
    sage: write_files({folder / "a.h": "old"})
    sage: write_files({folder / "a.h": "new", folder: "a folder is no file"})
    Traceback (most recent call last):
    ...
    InputError: cannot write ...: it is a folder
    sage: {path.name: read_text(path) for path in folder.iterdir()}
    {'a.h': 'old'}
"""

import os
import shutil
import stat
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from pathlib import Path
from tempfile import TemporaryFile

from sage_sidh._support.errors import InputError

MAX_FILE_BYTES = 256 * 2**20


def read_text(path: Path, limit: int = MAX_FILE_BYTES, newline: str | None = None) -> str:
    """
    Return the text of a UTF-8 file, with any byte-order mark dropped and line ends unified.

    A byte that is not UTF-8 becomes U+FFFD: harmless in a comment, and part of no name or number.
    With ``newline=""`` the line ends are left as they are.
    """
    too_large = InputError(f"{path} is larger than the limit of {limit} bytes")
    try:
        if path.stat().st_size > limit:
            raise too_large
        with path.open(encoding="utf-8-sig", errors="replace", newline=newline) as stream:
            text = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > limit:  # A pipe has no size to ask for.
        raise too_large
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text, but UTF-16 or binary; save it as UTF-8")
    return text


def require_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written into, or cannot be made. Nothing is created."""
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not os.path.isdir(existing):
        raise InputError(f"cannot write into {folder}: {existing} is not a folder")
    try:
        # Only trying tells: permissions say nothing of read-only mounts, or for root.
        TemporaryFile(dir=existing).close()
    except OSError as error:
        raise InputError(f"cannot write into {folder}: {error.strerror}") from None


def _require_plain_or_absent(path: Path) -> None:
    try:
        mode = path.lstat().st_mode
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if stat.S_ISLNK(mode):
        raise InputError(f"cannot write {path}: it is a symbolic link, to {path.readlink()}")
    if stat.S_ISDIR(mode):
        raise InputError(f"cannot write {path}: it is a folder")
    if not stat.S_ISREG(mode):
        raise InputError(f"cannot write {path}: it is a device, a pipe or a socket")


def require_writable(paths: Iterable[Path], folders: Iterable[Path] = ()) -> None:
    """
    Refuse output files and ``folders`` that cannot all be written. A link, a device or a pipe is
    refused, because a file is written by putting a new one in its place.
    """
    paths = list(paths)
    # No file may take the place of another, or of a folder on the way to another.
    taken: set[Path] = set()
    for folder in dict.fromkeys([*folders, *(path.parent for path in paths)]):
        require_folder(folder)
        real = Path(os.path.realpath(folder))
        taken |= {real, *real.parents}
    for path in paths:
        _require_plain_or_absent(path)
        real = Path(os.path.realpath(path))
        if real in taken:
            raise InputError(f"cannot write {path}: another output needs the same path")
        taken.add(real)


def require_distinct(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the command's own ``inputs``, under whatever name."""
    for output, source in product(outputs, inputs):
        if os.path.exists(output) and os.path.exists(source) and output.samefile(source):
            raise InputError(f"cannot write {output}: this command may read it, as {source}")


def require_replaceable(path: Path, is_ours: Callable[[Path], bool], what: str) -> None:
    """Refuse to go on if ``path`` holds anything that ``is_ours`` does not recognise."""
    if path.is_file() and path.stat().st_size and not is_ours(path):
        raise InputError(f"{path} exists and is not {what}; use --force to overwrite it")


def remove_file(path: Path) -> None:
    """Remove a file that we wrote."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot remove {path}: {error.strerror}") from None


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its target first, so that a failure leaves all the old ones."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            _require_plain_or_absent(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".sage-sidh-{os.urandom(8).hex()}.tmp")
            with drafts[path].open("xb") as stream:
                if path.exists():
                    shutil.copymode(path, drafts[path])
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()
