"""
Judging stored tables and constants by what they mean, whoever wrote them.

A check that asked the generator for the right answer would agree with the generator's faults. So
this package takes one thing from the rest: the prime, as an integer. It works out every value,
name and shape for itself, with Sage's fields, curves and pairings. An import contract in
``pyproject.toml`` keeps it so. What looks like a copy of something in ``params`` is a second
opinion, and must not be merged with it.

A file goes through these steps:

1. ``reading`` turns it into the arrays of words and the constants of ``stored``. C is compiled by
   ``c_reader``, in each of the ``pqcrypto_builds`` if it is that library's. ``rust_reader`` and
   ``json_reader`` parse the other languages.
2. ``own_files`` or ``pqcrypto_files`` finds its layout, and the *role* of each array: the name that
   our generic target gives such a table.
3. ``file_checker`` looks the role up in the ``registry``, and ``decoded`` turns the words into
   field elements. ``meanings`` and ``pqcrypto_tables`` fill the registry, with the mathematics of
   ``base_field``, ``torsion`` and ``logarithms``.
4. ``constants`` and ``pqcrypto_macros`` say what each constant means. ``pqcrypto_macro_checker``
   judges the macros in each of the library's builds, and ``chain_code`` follows the one that
   holds code.

Whatever is found on the way is one of the ``remarks``, and :func:`check` collects them in a
:class:`CheckReport`. Other people's constants take another way, which ``bindings`` describes.
"""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, SupportsIndex, runtime_checkable

from sage_sidh._support.arguments import as_list, as_path, require_function
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.rendering import table_html
from sage_sidh._support.threads import require_main_thread
from sage_sidh.params.primes.reading import Prime, read_prime
from sage_sidh.verify.check.base_field import BaseField, already_proved, field_of
from sage_sidh.verify.check.file_checker import FileChecker
from sage_sidh.verify.check.own_files import OwnFile, prefix_of
from sage_sidh.verify.check.pqcrypto_builds import LIBRARY, LibraryFile
from sage_sidh.verify.check.pqcrypto_files import PQCryptoFile
from sage_sidh.verify.check.reading import read_files
from sage_sidh.verify.check.remarks import Location, Remark
from sage_sidh.verify.check.stored import FileLine, StoredFile, Unreadable

FORMAT_VERSION = 1


@runtime_checkable
class HasPrime(Protocol):
    """All that ``check`` uses of a :class:`Parameters`."""

    @property
    def prime(self) -> Prime: ...


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


@dataclass
class CheckReport:
    r"""
    How many ``arrays`` and ``constants`` were sound, and the ``remarks`` on the others.

    EXAMPLES::

        sage: from sage_sidh import check, generate
        sage: path, = generate(431, formats=["c"], montgomery=False).write(tmp_dir())
        sage: _ = path.write_text(path.read_text().replace("P9_BITS 9", "P9_BITS 8"))
        sage: report = check(path, 431)
        sage: remark, = report.remarks
        sage: report.ok, remark.locations[0].symbol, remark.message
        (False, 'P9_BITS', 'it should be 9, the bits of p')
        sage: loads(dumps(report)) == report
        True
    """

    files: int
    arrays: int = 0
    constants: int = 0
    remarks: list[Remark] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether something was checked, and all that the files hold was read and is right."""
        return self.arrays + self.constants > 0 and all(r.kind == "note" for r in self.remarks)

    def _summary(self) -> str:
        failures = sum(remark.kind != "note" for remark in self.remarks)
        files = _counted(self.files, "file")
        arrays, constants = _counted(self.arrays, "array"), _counted(self.constants, "constant")
        right = f"{arrays} and {constants} in {files} are right"
        if self.ok:
            return right
        if failures:
            return f"FAILED: {_counted(failures, 'finding')}; {right}"
        return "FAILED: nothing to check"

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.remarks), self._summary()])

    def _repr_html_(self) -> str:
        rows = [(" and ".join(map(str, r.locations)), r.kind, r.message) for r in self.remarks]
        return table_html(("where", "kind", "what"), [*rows, ("", "", self._summary())])

    def to_json(self) -> str:
        r"""
        Return the report as one JSON document.

        EXAMPLES::

            sage: import json
            sage: from sage_sidh import check, generate
            sage: paths = generate(431, formats=["rust"]).write(tmp_dir())
            sage: json.loads(check(paths, 431).to_json())["findings"]
            []
        """
        findings = [
            {
                "kind": kind,
                "message": message,
                "locations": [place._asdict() for place in locations],
            }
            for kind, locations, message in self.remarks
        ]
        counts = {"files": self.files, "arrays": self.arrays, "constants": self.constants}
        return json.dumps(
            {"format_version": FORMAT_VERSION, "ok": self.ok, **counts, "findings": findings},
            indent=2,
        )


def _checker(source: StoredFile | Unreadable, base: BaseField) -> FileChecker:
    """Return the checker for a file's author, or raise ``Unreadable``."""
    if isinstance(source, Unreadable):
        raise source
    start = FileLine(str(source.path), 1)
    checker: FileChecker
    if isinstance(source, LibraryFile):
        checker = PQCryptoFile(base, source)
    elif prefix := prefix_of(source):
        checker = OwnFile(base, source, prefix)
    else:
        reason = f"it has neither the constants of our files nor the names of {LIBRARY}"
        raise Unreadable(start, f"{reason}, so nothing in it was judged; write a bindings file")
    if obstacle := checker.obstacle():
        raise Unreadable(start, obstacle)
    return checker


def _hidden_arrays(checkers: list[FileChecker]) -> Iterator[Remark]:
    """Yield a remark for each macro that would make code read something else than an array."""
    arrays = {array.name for checker in checkers for array in checker.source.arrays}
    for checker in checkers:
        for name, place in checker.source.macros.items():
            if name in arrays:
                message = "this macro hides the array of that name"
                yield Remark("wrong", (Location(*place, name),), message)


def _checkers(
    sources: list[StoredFile | Unreadable], base: BaseField, report: CheckReport
) -> list[FileChecker]:
    """Return a checker for each file that can be decoded, and report what cannot be read."""
    checkers: list[FileChecker] = []
    for source in sources:
        try:
            checkers.append(_checker(source, base))
        except Unreadable as error:
            location = Location(*error.place, "the file")
            report.remarks.append(Remark("unreadable", (location,), error.reason))
        else:
            report.remarks += checkers[-1].take_arrays()
    report.remarks += _hidden_arrays(checkers)
    library = [checker for checker in checkers if isinstance(checker, PQCryptoFile)]
    for member in library:
        member.family = [member, *(other for other in library if other is not member)]
    return checkers


def check(
    files: Iterable[str | Path] | str | Path,
    prime: HasPrime | str | SupportsIndex,
    *,
    progress: Progress = silent,
) -> CheckReport:
    r"""
    Check stored tables by what they mean, with Sage's curves and pairings.

    ``files`` are this package's C, Rust or JSON in any layout, or the sources of Microsoft's
    PQCrypto-SIDH v3.5.1. C is compiled, and never run. Points must have their order and be
    independent, lines must pass through their points ([NR2019]_, §5), and logarithm entries must be
    the right powers. Limbs must be reduced and strategies valid. Nothing is regenerated, so any
    valid basis passes. ``prime`` is a :class:`Parameters`, or what that accepts as a prime.

    EXAMPLES::

        sage: from sage_sidh import check, generate
        sage: path, = generate("p182", formats=["c"]).write(tmp_dir())
        sage: lines = path.read_text().splitlines()
        sage: k = lines.index(next(line for line in lines if "p182_ell3_lines[" in line)) + 3
        sage: lines[k] = lines[k].replace("0x", "0x0 * 0x", 1)
        sage: _ = path.write_text("\n".join(lines))
        sage: check(path, "p182")
        ...p182.h:...: p182_ell3_lines[...]: wrong: ...
        FAILED: 1 finding; ... are right
    """
    require_main_thread()
    require_function(progress, "progress")
    base = field_of(read_prime(prime.prime if isinstance(prime, HasPrime) else prime).value)
    given = [files] if isinstance(files, str | os.PathLike) else files
    paths = list(dict.fromkeys(as_list(given, "files", as_path)))
    report = CheckReport(len(paths))
    checkers = _checkers(read_files(paths, base, progress), base, report)
    work = [(checker, role) for checker in checkers for role in checker.arrays]
    with already_proved():
        for done, (checker, role) in enumerate(work):
            progress("checking", done, len(work))
            array = checker.judge(role)
            report.arrays += array.is_sound
            report.remarks += array.remarks
    right: set[Location] = set()
    for checker in checkers:
        tally = checker.judge_rest()
        if not tally.right and not tally.remarks and not checker.source.arrays:
            tally.add("missing", "it holds no table and no constant", checker.at(1, "the file"))
        right |= tally.right
        report.remarks += tally.remarks
    # A header is judged again in each file that includes it.
    report.constants, report.remarks = len(right), list(dict.fromkeys(report.remarks))
    return report
