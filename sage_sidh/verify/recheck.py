"""Checking stored certificates again, with PARI/GP and none of this package's mathematics."""

import json
import os
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sage_sidh._support.certificate_folder import INDEX_NAME, CertificateFolder, Entry, digest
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


class Outcome(NamedTuple):
    """What became of one file: ``holds``, or the kind of its fault with a ``detail``."""

    file: str
    status: str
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

    outcomes: list[Outcome] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether there are certificates, and all of them hold."""
        return {outcome.status for outcome in self.outcomes} == {"holds"}

    def __repr__(self) -> str:
        failures = [outcome for outcome in self.outcomes if outcome.status != "holds"]
        lines = [": ".join(outcome) for outcome in failures]
        lines += [f"not checked: {what}" for what in self.unchecked]
        held = len(self.outcomes) - len(failures)
        summary = "1 certificate holds" if held == 1 else f"{held} certificates hold"
        return "\n".join([*lines, f"{summary}; {len(failures)} FAILED" if failures else summary])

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


def _judge(gp: str, seconds: float, index: dict[str, Entry] | None, path: Path) -> Outcome:
    outcome = partial(Outcome, str(path))
    if not os.path.exists(path):
        return outcome("missing", "there is no such file")
    head = CERTIFICATE.match(path)
    if not head:
        return outcome("unreadable", "it is truncated, or is no certificate of sage-sidh")
    if head["format"] not in _KNOWN_FORMATS:
        return outcome("unreadable", "it is from a later version of this package")
    try:
        script = without_layout(read_text(path, MAX_CERTIFICATE_BYTES))
    except InputError as error:
        return outcome("unreadable", str(error))
    if index is not None and path.name not in index:
        return outcome("unlisted", "the index does not list it, so it may be out of date")
    if index is not None and digest(script) != index[path.name].sha256:
        return outcome("changed", "it is not the script that the index lists")
    if word := foreign_word(script):
        return outcome("unreadable", f"it has {quote(word)}, which no certificate has")
    if not _CHECKING_LINE.search(script):
        return outcome("wrong", "it checks nothing")

    run = run_script(gp, script, seconds)
    if run is None:
        return outcome("undecided", f"the time limit of {seconds:g} s was reached")
    lines = without_layout(run.output).split("\n")
    if run.status == 0 and lines[-1] in ("proved", "prime"):
        return outcome("holds")
    return outcome("wrong", f"gp says {quote(lines[-1].strip(' *'))}")


def _is_from_before_the_index(path: Path) -> bool:
    head = CERTIFICATE.match(path)
    return head is None or head["release"] == _RELEASE_WITHOUT_INDEX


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
    if not 0 < time_limit <= MAX_SECONDS:
        raise InputError(f"the time limit must be positive, and at most {MAX_SECONDS} seconds")
    path, report = Path(path), RecheckReport()
    if not os.path.exists(path):
        raise InputError(f"there is no folder or file {path}")
    index, scripts = None, [path]
    if path.is_dir():
        folder = CertificateFolder(path)
        index = folder.index()
        scripts = sorted({*folder.scripts(), *(path / name for name in index or ())})
        if not scripts:
            raise InputError(f"{path} holds no certificate")
        if index is None:
            report.unchecked.append(
                f"whether a certificate is missing or was exchanged, as there is no {INDEX_NAME}"
            )
            if not all(map(_is_from_before_the_index, scripts)):
                detail = "these certificates are written with an index"
                report.outcomes.append(Outcome(str(folder.index_path), "missing", detail))
    judge = partial(_judge, find_gp(), float(time_limit), index)
    for done, outcome in enumerate(ordered_map(judge, scripts, jobs), 1):
        report.outcomes.append(outcome)
        progress("rechecking", done, len(scripts))
    return report
