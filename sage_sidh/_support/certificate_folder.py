r"""
A folder of certificates, and the index that says which ones belong in it.

Each certificate is a script for PARI/GP. The index, ``certificates.json``, lists them with their
digests, so that :func:`~sage_sidh.recheck` notices one that is missing or was changed. Several runs
may share a folder: each updates its own entries and keeps the others.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh import find_primes
    sage: from sage_sidh._support.certificate_folder import CertificateFolder
    sage: folder = CertificateFolder(Path(tmp_dir()))
    sage: name, script = find_primes("2^a-1", bits=(7, 7))[0].certificate()
    sage: _ = folder.update({name: script})
    sage: list(folder.index()) == [name]
    True
    sage: [path.name for path in folder.update({name: None})] == [name], folder.index()
    (True, {})
"""

import fcntl
import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import (
    read_text,
    remove_file,
    require_writable,
    write_files,
)
from sage_sidh._support.generated import CERTIFICATE, require_as_written, was_edited, without_layout
from sage_sidh._support.seal import BLANK_SEAL, sealed

INDEX_NAME = "certificates.json"
FORMAT = "sage_sidh certificate index"
FORMAT_VERSION = 1


class IndexEntry(NamedTuple):
    """What the index says of one certificate."""

    sha256: str
    #: The manifest that it came from, relative to the folder, if any.
    manifest: str | None = None


def digest(script: str) -> str:
    """Return the digest of a script, which its line ends and blank lines do not affect."""
    return sha256(without_layout(script).encode()).hexdigest()


class CertificateFolder:
    """The folder at ``path``, which need not exist yet. ``force`` overwrites any file."""

    def __init__(self, path: Path, force: bool = False) -> None:
        self.path = path
        self.index_path = path / INDEX_NAME
        self.force = force

    def scripts(self) -> list[Path]:
        """Return the paths that are named like certificates."""
        return sorted(self.path.glob("*.gp"))

    def index(self) -> dict[str, IndexEntry] | None:
        """Return the entry of each file name, or ``None`` if the folder has no index."""
        if not self.index_path.is_file():
            return None
        foreign = InputError(f"{self.index_path} is not an index of certificates")
        try:
            stored = json.loads(read_text(self.index_path))
            if stored["format"] != FORMAT:
                raise foreign
            if stored["format_version"] != FORMAT_VERSION:
                raise InputError(f"{self.index_path} is from a later version of this package")
            entries = {name: IndexEntry(**entry) for name, entry in stored["certificates"].items()}
        except (json.JSONDecodeError, RecursionError, KeyError, TypeError, AttributeError):
            raise foreign from None
        # A name with a slash would lead out of the folder.
        if not all(re.fullmatch(r"[^/\0]+\.gp", name) for name in entries):
            raise foreign
        return entries

    def paths(self, names: Collection[str]) -> list[Path]:
        """Return the paths that writing these certificates takes."""
        return [self.index_path, *(self.path / name for name in names)]

    def require_room(self, names: Collection[str]) -> None:
        """Refuse to go on if these certificates or the index cannot or must not be written."""
        require_writable(self.paths(names))
        self._entries()  # This refuses an index that is not ours.
        if not self.force:
            require_as_written(self.index_path, Path.is_file, "an index of certificates")
            for name in names:
                require_as_written(self.path / name, CERTIFICATE.fits, "a whole certificate")

    def update(self, scripts: Mapping[str, str | None], manifest: Path | None = None) -> list[Path]:
        """
        Write the ``scripts``, and remove the certificates whose script is ``None``. If they are
        those of a ``manifest``, also remove any others that came from it. Return what was removed.
        """
        fresh = {name: script for name, script in scripts.items() if script}
        if not fresh and not self.path.is_dir():
            return []
        source = os.path.relpath(manifest.resolve(), self.path.resolve()) if manifest else None
        with self._locked():
            self.require_room(scripts)
            entries = self._entries()
            outdated = set(scripts)
            if source:
                outdated |= {name for name, entry in entries.items() if entry.manifest == source}
            withdrawn = outdated - set(fresh)
            # Removal comes first, so that a full disk leaves no certificate of a refuted claim.
            removed = self._remove(withdrawn)
            if fresh or entries:
                index = {name: entry for name, entry in entries.items() if name not in withdrawn}
                for name, script in fresh.items():
                    index[name] = IndexEntry(sha256=digest(script), manifest=source)
                contents = {self.path / name: script for name, script in fresh.items()}
                write_files({**contents, self.index_path: _index_text(index)})
        return removed

    def _remove(self, names: Collection[str]) -> list[Path]:
        """Remove and return those of the files that are our certificates, but keep edited ones."""
        removed = []
        for name in sorted(names):
            path = self.path / name
            if path.is_symlink() or not CERTIFICATE.fits(path):
                continue
            if self.force or not was_edited(path, CERTIFICATE.fits):
                remove_file(path)
                removed.append(path)
        return removed

    def _entries(self) -> dict[str, IndexEntry]:
        """Return the index. A folder without one starts with the certificates that it holds."""
        try:
            entries = self.index()
        except InputError as error:
            if not self.force:
                raise InputError(f"{error}; use --force to overwrite it") from None
            entries = None
        if entries is not None:
            return entries
        ours = filter(CERTIFICATE.fits, self.scripts())
        return {path.name: IndexEntry(digest(read_text(path))) for path in ours}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep two runs, as of ``make -j``, from losing each other's entries."""
        self.path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def _index_text(entries: Mapping[str, IndexEntry]) -> str:
    listed = {name: entries[name]._asdict() for name in sorted(entries)}
    stored = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "seal": BLANK_SEAL,
        "certificates": listed,
    }
    return sealed(json.dumps(stored, indent=1) + "\n")
