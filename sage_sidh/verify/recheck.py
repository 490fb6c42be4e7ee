r"""
Checking stored certificates again, with PARI/GP and none of this package's mathematics.

A certificate is a script that proves one identity, or that one number is prime. Each is compared
with its folder's index, screened for anything that could reach outside gp, and then run.

EXAMPLES:

The index notices a certificate that has gone::

    sage: from pathlib import Path
    sage: from sage_sidh import find_primes, recheck
    sage: from sage_sidh._support.certificate_folder import CertificateFolder
    sage: folder = CertificateFolder(Path(tmp_dir()))
    sage: _ = folder.update(dict(q.certificate() for q in find_primes("2^a-1", bits=(80, 130))))
    sage: recheck(folder.path)
    3 certificates hold
    sage: folder.scripts()[0].unlink(); recheck(folder.path)
    /...gp: missing: there is no such file
    2 certificates hold; 1 FAILED
"""

import json
import os
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from sage_sidh._support.arguments import as_integer, as_number, as_path, optional, require_function
from sage_sidh._support.certificate_folder import INDEX_NAME, CertificateFolder, IndexEntry, digest
from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.files import read_text
from sage_sidh._support.generated import CERTIFICATE, without_layout
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.workers import ordered_map
from sage_sidh.verify.prover.gp import find_gp, foreign_word, run_script

FORMAT_VERSION = 1
DEFAULT_SECONDS = 300.0
MAX_SECONDS = 10**6
MAX_CERTIFICATE_BYTES = 64 * 2**20

#: The formats of certificates, of identities and of primes, that this release can judge.
_KNOWN_FORMATS = ("1",)
#: The one release that wrote folders without an index.
_RELEASE_WITHOUT_INDEX = "0.1.0"
#: A line that does the checking. A script without one would print its last word for nothing.
_CHECKING_LINE = re.compile(r"^(check\(program\d|require\(.*\bp\b)", re.MULTILINE)

Index = dict[str, IndexEntry]
Status = Literal["holds", "missing", "unlisted", "changed", "unreadable", "wrong", "undecided"]


class FileOutcome(NamedTuple):
    """What became of one file: ``holds``, or the kind of its fault with a ``detail``."""

    file: str
    status: Status
    detail: str = ""


@dataclass
class RecheckReport:
    r"""
    The ``outcomes`` of the files, and what was left ``unchecked``. It prints each failure.

    EXAMPLES::

        sage: from pathlib import Path
        sage: from sage_sidh import audit, recheck
        sage: path = Path(tmp_dir(), "j.gp")
        sage: _ = path.write_text(audit("mont.j", certificates=True)[0].certificate[:-30])
        sage: report = recheck(path); report.ok, report.outcomes[0].status
        (False, 'unreadable')
    """

    outcomes: list[FileOutcome] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether there are certificates, and all of them hold."""
        return {outcome.status for outcome in self.outcomes} == {"holds"}

    def __repr__(self) -> str:
        failures = [outcome for outcome in self.outcomes if outcome.status != "holds"]
        lines = [f"{file}: {status}: {detail}" for file, status, detail in failures]
        lines += [f"not checked: {what}" for what in self.unchecked]
        held = len(self.outcomes) - len(failures)
        summary = "1 certificate holds" if held == 1 else f"{held} certificates hold"
        if failures:
            summary += f"; {len(failures)} FAILED"
        return "\n".join([*lines, summary])

    def to_json(self) -> str:
        r"""
        Return the report as one JSON document.

        EXAMPLES::

            sage: import json
            sage: from pathlib import Path
            sage: from sage_sidh import audit, recheck
            sage: path = Path(tmp_dir(), "j.gp")
            sage: _ = path.write_text(audit("mont.j", certificates=True)[0].certificate)
            sage: json.loads(recheck(path).to_json())["certificates"][0]["status"]
            'holds'
        """
        document = {
            "format_version": FORMAT_VERSION,
            "ok": self.ok,
            "certificates": [outcome._asdict() for outcome in self.outcomes],
            "unchecked": self.unchecked,
        }
        return json.dumps(document, indent=2)


def _fault_in_text(path: Path, script: str, index: Index | None) -> FileOutcome | None:
    """Return why a script should not even be run, if there is a reason."""
    file = str(path)
    if index is not None:
        if path.name not in index:
            detail = "the index does not list it, so it may be out of date"
            return FileOutcome(file, "unlisted", detail)
        if digest(script) != index[path.name].sha256:
            return FileOutcome(file, "changed", "it is not the script that the index lists")
    if word := foreign_word(script):
        return FileOutcome(file, "unreadable", f"it has {quote(word)}, which no certificate has")
    if not _CHECKING_LINE.search(script):
        return FileOutcome(file, "wrong", "it checks nothing")
    return None


def _outcome_in_gp(path: Path, script: str, gp: str, seconds: float) -> FileOutcome:
    """Run a script. It holds only if gp both succeeds and prints the script's last word."""
    file = str(path)
    ending = run_script(gp, script, seconds)
    if ending is None:
        return FileOutcome(file, "undecided", f"the time limit of {seconds:g} s was reached")
    last_line = without_layout(ending.output).split("\n")[-1]
    if ending.status == 0 and last_line in ("proved", "prime"):
        return FileOutcome(file, "holds")
    return FileOutcome(file, "wrong", f"gp says {quote(last_line.strip(' *'))}")


def _judge(path: Path, index: Index | None, gp: str, seconds: float) -> FileOutcome:
    """Return what becomes of one certificate. It is read once, and that text is what runs."""
    file = str(path)
    if not os.path.exists(path):
        return FileOutcome(file, "missing", "there is no such file")
    head = CERTIFICATE.match(path)
    if not head:
        return FileOutcome(file, "unreadable", "it is truncated, or is no certificate of sage-sidh")
    if head["format"] not in _KNOWN_FORMATS:
        return FileOutcome(file, "unreadable", "it is from a later version of this package")
    try:
        script = without_layout(read_text(path, MAX_CERTIFICATE_BYTES))
    except InputError as error:
        return FileOutcome(file, "unreadable", str(error))
    return _fault_in_text(path, script, index) or _outcome_in_gp(path, script, gp, seconds)


def _is_from_before_the_index(path: Path) -> bool:
    head = CERTIFICATE.match(path)
    return head is None or head["release"] == _RELEASE_WITHOUT_INDEX


def _scripts_in(folder: CertificateFolder, index: Index | None) -> list[Path]:
    """Return the certificates that a folder holds, and those that it should hold."""
    scripts = set(folder.scripts())
    if index is not None:
        scripts |= {folder.path / name for name in index}
    if not scripts:
        raise InputError(f"{folder.path} holds no certificate")
    return sorted(scripts)


def _report_no_index(folder: CertificateFolder, report: RecheckReport) -> None:
    """Say what cannot be checked without an index, and fail if there should have been one."""
    report.unchecked.append(
        f"whether a certificate is missing or was exchanged, as there is no {INDEX_NAME}"
    )
    if not all(_is_from_before_the_index(script) for script in folder.scripts()):
        detail = "these certificates are written with an index"
        report.outcomes.append(FileOutcome(str(folder.index_path), "missing", detail))


def recheck(
    path: str | Path,
    *,
    time_limit: float = DEFAULT_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> RecheckReport:
    r"""
    Run certificates of identities or of primes in the PARI/GP that Sage ships.

    INPUT:

    - ``path`` -- a folder that ``--certificates`` wrote, which is also compared with its index, or
      one certificate
    - ``time_limit`` -- seconds for each certificate, after which it is ``undecided``
    - ``jobs`` -- processes to use (default: all cores)

    EXAMPLES::

        sage: from pathlib import Path
        sage: from sage_sidh import find_primes, recheck
        sage: name, script = find_primes("2^a-1", bits=(127, 127))[0].certificate()
        sage: path = Path(tmp_dir(), name)
        sage: _ = path.write_text(script); recheck(path)
        1 certificate holds
        sage: _ = path.write_text(script.replace("2^127", "2^125")); recheck(path).ok
        False
    """
    path = as_path(path, "path")
    seconds = as_number(time_limit, "time_limit")
    jobs = optional(as_integer, jobs, "jobs")
    require_function(progress, "progress")
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"the time limit must be positive, and at most {MAX_SECONDS} seconds")
    if not os.path.exists(path):
        raise InputError(f"there is no folder or file {path}")

    report = RecheckReport()
    index, scripts = None, [path]
    if path.is_dir():
        folder = CertificateFolder(path)
        index = folder.index()
        scripts = _scripts_in(folder, index)
        if index is None:
            _report_no_index(folder, report)
    judge = partial(_judge, index=index, gp=find_gp(), seconds=seconds)
    for done, outcome in enumerate(ordered_map(judge, scripts, jobs), start=1):
        report.outcomes.append(outcome)
        progress("rechecking", done, len(scripts))
    return report
