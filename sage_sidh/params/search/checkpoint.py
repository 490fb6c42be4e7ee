"""The file from which a search resumes: how many batches are done, and what they found."""

import json
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import read_text, require_writable, write_files

FORMAT = "sage_sidh search checkpoint"
#: Batches are counted by position, so a change to how they are cut needs a new version.
FORMAT_VERSION = 1

_SECONDS_BETWEEN_SAVES = 1


def _digest(*content: Any) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class Checkpoint:
    """The state of one search, kept in memory alone if there is no ``path``."""

    def __init__(self, path: Path | None, search: dict[str, Any]) -> None:
        self.path = path
        self.search = json.loads(json.dumps(search))
        self.done = 0
        #: The exponents, then the cofactor, of each prime.
        self.found: list[list[int]] = []
        if path:
            require_writable([path])
            if path.exists():
                self._load(path)
        self.save()

    def _load(self, path: Path) -> None:
        try:
            stored = json.loads(read_text(path))
            if stored["format"] != FORMAT:
                raise KeyError
            if stored["format_version"] != FORMAT_VERSION:
                raise InputError(f"{path} is a checkpoint from a later version of this package")
            if stored["search"] != self.search:
                raise InputError(f"{path} is the checkpoint of another search")
            self.done, self.found = stored["done"], stored["found"]
            if stored["sha256"] != _digest(self.search, self.done, self.found):
                raise InputError(f"{path} was altered after it was written")
        except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
            raise InputError(f"{path} exists and is not a checkpoint") from None

    def advance(self, found: list[list[int]]) -> None:
        """Record one more batch."""
        self.found += found
        self.done += 1
        if monotonic() - self._saved > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        """Write the file now."""
        if self.path:
            stored = {
                "format": FORMAT,
                "format_version": FORMAT_VERSION,
                "search": self.search,
                "done": self.done,
                "found": self.found,
                "sha256": _digest(self.search, self.done, self.found),
            }
            write_files({self.path: json.dumps(stored) + "\n"})
        self._saved = monotonic()
