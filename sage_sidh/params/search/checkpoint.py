"""
The file from which a search resumes: how many batches are done, and what they found.

It is one JSON object. It describes its search, so that no other search takes it up, and has a
digest, so that an accidental edit is noticed. It holds no proofs: a resumed search proves the
stored primes again.
"""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from time import monotonic

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import read_text, require_writable, write_files
from sage_sidh.params.search.candidates import PrimeCandidate

FORMAT = "sage_sidh search checkpoint"
#: Batches are counted by position, so a change to how they are cut needs a new version.
#: In version 1, the batches also hold the candidates that the filters rule out.
FORMAT_VERSION = 2

_SECONDS_BETWEEN_SAVES = 1


def _digest(search: object, done: object, found: object) -> str:
    return sha256(json.dumps([search, done, found], sort_keys=True).encode()).hexdigest()


class Checkpoint:
    """The state of the described ``search``, kept in memory alone if there is no ``path``."""

    def __init__(self, path: Path | None, search: Mapping[str, object]) -> None:
        self.path = path
        # As it will be read back, with lists for tuples.
        self._search = json.loads(json.dumps(search))
        #: A search goes on in the version in which it began.
        self.version = FORMAT_VERSION
        self.batches_done = 0
        #: The candidates in those batches that are prime.
        self.found: list[PrimeCandidate] = []
        if path:
            require_writable([path])
            if path.exists():
                self._load(path)
        self.save()

    def _load(self, path: Path) -> None:
        foreign = InputError(f"{path} exists and is not a checkpoint")
        try:
            stored = json.loads(read_text(path))
            if stored["format"] != FORMAT:
                raise foreign
            if stored["format_version"] not in (1, FORMAT_VERSION):
                raise InputError(f"{path} is a checkpoint from a later version of this package")
            if stored["search"] != self._search:
                raise InputError(f"{path} is the checkpoint of another search")
            if stored["sha256"] != _digest(self._search, stored["done"], stored["found"]):
                raise InputError(f"{path} was altered after it was written")
        except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
            raise foreign from None
        self.version, self.batches_done = stored["format_version"], stored["done"]
        self.found = [PrimeCandidate(tuple(row[:-1]), cofactor=row[-1]) for row in stored["found"]]

    def advance(self, found: Iterable[PrimeCandidate]) -> None:
        """Record one more batch, and the primes in it."""
        self.found += found
        self.batches_done += 1
        if monotonic() - self._last_saved > _SECONDS_BETWEEN_SAVES:
            self.save()

    def close(self) -> None:
        """Write the file for the last time."""
        self.save()

    def save(self) -> None:
        """Write the file now."""
        if self.path:
            rows = [[*exponents, cofactor] for exponents, cofactor in self.found]
            stored = {
                "format": FORMAT,
                "format_version": self.version,
                "search": self._search,
                "done": self.batches_done,
                "found": rows,
                "sha256": _digest(self._search, self.batches_done, rows),
            }
            write_files({self.path: json.dumps(stored) + "\n"})
        self._last_saved = monotonic()
