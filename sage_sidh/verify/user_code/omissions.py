"""
Which functions of its files a manifest does not cover.

"12 of 12 proved" says little if the files have a hundred functions. So each function that they
define is set beside the manifest's entries. One that only runs inside another is not covered, since
it is proved for that caller's arguments alone.

A manifest may give the reason for each function that it leaves out. It must then account for all of
them, so that a new function fails the run until someone has decided what to do with it.
"""

from collections.abc import Iterable, Mapping, Sequence
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import read_text
from sage_sidh.readers.llvm.definitions import c_functions, rust_functions
from sage_sidh.readers.text import MAX_SOURCE_BYTES
from sage_sidh.verify.report.inventory import NOT_COVERED, FunctionRecord, Inventory

_FINDERS = {".c": c_functions, ".h": c_functions, ".inc": c_functions, ".rs": rust_functions}
_WORST_FIRST = ("refuted", "undecided", "proved")


class Listed(NamedTuple):
    """A function that an entry names, the files that it may be in, and the entry's verdict."""

    name: str
    files: Sequence[Path]
    verdict: str


class _Defined(NamedTuple):
    file: Path
    name: str
    #: Rust may have two of one name in a file, such as ``neg`` for a point and for a reference.
    position: int

    def is_called(self, name: str) -> bool:
        """Return whether ``name`` is ours, with any part of our path, as in ``point::new``."""
        *owners, last = name.split("::")
        *own, own_last = self.name.split("::")
        return last == own_last and set(owners) <= {*own, self.file.stem, *self.file.parts}


def _definitions(file: Path, failures: list[str]) -> list[_Defined]:
    """Return the functions of a file. One that cannot be read is noted among the ``failures``."""
    names = []
    try:
        if find := _FINDERS.get(file.suffix.lower()):
            names = find(read_text(file, MAX_SOURCE_BYTES))
    except InputError as error:
        failures.append(f"the functions of a file are not counted: {error}")
    return [_Defined(file, name, position) for position, name in enumerate(names)]


def inventory(
    root: Path, files: Iterable[Path], listed: Sequence[Listed], reasons: Mapping[str, str]
) -> Inventory | None:
    """
    Return what became of the functions of ``files`` and of the files that hold ``listed`` ones.
    ``reasons`` says why some are left out. Without any function of C or Rust, return ``None``.
    """
    failures: list[str] = []
    by_file = {k: _definitions(k, failures) for k in dict.fromkeys(map(Path.resolve, files))}
    verdicts: dict[_Defined, list[str]] = {}
    for name, places, verdict in listed:
        for file in (place.resolve() for place in places):
            defined = by_file[file] if file in by_file else _definitions(file, [])
            if found := [function for function in defined if function.is_called(name)]:
                by_file[file] = defined
                # As in Rust, a name alone means the free function before any method.
                best = min(found, key=lambda function: len(function.name))
                verdicts.setdefault(best, []).append(verdict)
                break
    records, explained = [], set()
    for function in (function for defined in by_file.values() for function in defined):
        verdict = min(verdicts.get(function, ()), key=_WORST_FIRST.index, default=NOT_COVERED)
        names = [name for name in reasons if verdict == NOT_COVERED and function.is_called(name)]
        explained.update(names)
        why = reasons[max(names, key=len)] if names else ""
        records.append(FunctionRecord(relpath(function.file, root), function.name, verdict, why))
    if reasons and (silent := [k.name for k in records if k.verdict == NOT_COVERED and not k.why]):
        failures.append(f"prove {', '.join(silent)}, or give a reason under [[not_covered]]")
    if stale := [name for name in reasons if name not in explained]:
        failures.append(f"[[not_covered]] names what is covered or gone: {', '.join(stale)}")
    return Inventory(records, failures) if records or failures else None
