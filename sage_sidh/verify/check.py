"""Auditing tables that someone else committed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import SupportsIndex

from sage_sidh.params.parameters import Parameters
from sage_sidh.params.prime import Prime, read_prime
from sage_sidh.params.sage_objects import SageField, already_proved
from sage_sidh.progress import Progress, silent
from sage_sidh.rendering import table_html
from sage_sidh.verify.tables.arrays import Source, read_source
from sage_sidh.verify.tables.own_files import OwnFile, prefix_of
from sage_sidh.verify.tables.pqcrypto_files import PQCryptoFile, visible_macros
from sage_sidh.verify.tables.stored import Remark, Stored

FORMAT_VERSION = 1


@dataclass
class CheckReport:
    r"""
    How many ``arrays`` and ``constants`` were sound, and the ``remarks`` on the others.

    EXAMPLES::

        sage: from sage_sidh import check, generate
        sage: report = check(generate("p182", formats=["c"]).write(tmp_dir()), "p182")
        sage: report.ok, report.remarks
        (True, [])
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
        files = f"{self.files} file{'s' * (self.files != 1)}"
        counted = f"{self.arrays} arrays and {self.constants} constants in {files}"
        if self.ok:
            return f"{counted} are right"
        return (
            f"FAILED: {failures} finding{'s' * (failures != 1)}; {counted} are right"
            if failures
            else "FAILED: nothing to check"
        )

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


def _enrol(examiner: OwnFile | PQCryptoFile, report: CheckReport) -> None:
    """Give the examiner the arrays that can be read, and report the others."""
    file = str(examiner.source.path)
    for array in examiner.source.arrays:
        role = examiner.role(array.name)
        if trouble := array.trouble or "it is defined twice" * (role in examiner.tables):
            report.remarks.append(
                Remark("unreadable", examiner.at(array.line, array.name), trouble)
            )
        else:
            examiner.tables[role] = Stored(file, array, examiner.layout, examiner.sage)


def _sources(paths: list[Path], prime: Prime, progress: Progress) -> list[Source]:
    """Read the headers first, because their macros give the lengths of the others' arrays."""
    found: dict[Path, Source] = {}
    for is_header in (True, False):
        macros = visible_macros(prime, found.values())
        for path in (path for path in paths if (path.suffix.lower() == ".h") == is_header):
            progress("reading", len(found), len(paths))
            found[path] = read_source(path, macros)
    return [found[path] for path in paths]


def check(
    files: Iterable[str | Path] | str | Path,
    prime: Parameters | str | SupportsIndex,
    *,
    progress: Progress = silent,
) -> CheckReport:
    r"""
    Check stored tables by what they mean, with Sage's curves and pairings.

    ``files`` are this package's C, Rust or JSON in any layout, or the sources of Microsoft's
    PQCrypto-SIDH. Points must have their order and be independent, lines must pass through their
    points ([NR2019]_, §5), and logarithm entries must be the right powers. Limbs must be reduced
    and strategies valid. Nothing is regenerated, so any valid basis passes.

    EXAMPLES::

        sage: from sage_sidh import check, generate
        sage: path, = generate("p182", formats=["c"]).write(tmp_dir())
        sage: lines = path.read_text().splitlines()
        sage: k = lines.index(next(line for line in lines if "p182_ell3_lines[" in line)) + 3
        sage: lines[k] = lines[k].replace("0x", "0x0 * 0x", 1)
        sage: _ = path.write_text("\n".join(lines))
        sage: check(path, "p182")
        ...p182.h:...: p182_ell3_lines: unreadable: cannot read '0x0 * 0x...'
        FAILED: 1 finding; ... are right
    """
    proved = prime.prime if isinstance(prime, Parameters) else read_prime(prime)
    paths = list(dict.fromkeys(map(Path, [files] if isinstance(files, str | Path) else files)))
    sage, report = SageField(proved.value), CheckReport(len(paths))
    examiners: list[OwnFile | PQCryptoFile] = []
    for source in _sources(paths, proved, progress):
        prefix = prefix_of(source)
        examiner = (
            OwnFile(proved, sage, source, prefix) if prefix else PQCryptoFile(proved, sage, source)
        )
        if examiner.trouble:
            report.remarks.append(
                Remark("unreadable", examiner.at(1, "the file"), examiner.trouble)
            )
        else:
            _enrol(examiner, report)
            examiners.append(examiner)
    library = [examiner for examiner in examiners if isinstance(examiner, PQCryptoFile)]
    for member in library:
        member.others = [other for other in library if other is not member]
    work = [(examiner, role) for examiner in examiners for role in examiner.tables]
    with already_proved():
        for done, (examiner, role) in enumerate(work):
            progress("checking", done, len(work))
            table = examiner.judge(role)
            report.arrays += table.is_sound
            report.remarks += table.remarks
    for examiner in examiners:
        right, remarks = examiner.file_remarks()
        report.constants += right
        report.remarks += remarks
        if not right and not remarks and not examiner.source.arrays:
            report.remarks.append(Remark("note", examiner.at(1, "the file"), "it holds no table"))
    return report
