"""
The page and the certificates that ``audit`` and ``prove`` write.

Their paths are checked before the work starts. Afterwards they say only what this run showed: a
claim that is refuted, undecided or unreadable loses the certificate of an earlier run.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sage_sidh._support.certificate_folder import CertificateFolder
from sage_sidh._support.errors import InputError
from sage_sidh._support.files import (
    read_text,
    remove_file,
    require_distinct,
    require_writable,
    write_files,
)
from sage_sidh._support.generated import PAGE, require_as_written

if TYPE_CHECKING:
    from sage_sidh.verify.results import Report


def ids_to_prove(
    file: Path, is_manifest: bool, function: str | None, eval_function: str | None
) -> list[str]:
    """Return the ids that the results of ``sage-sidh prove`` will have."""
    if not is_manifest:
        return [" + ".join(filter(None, [function, eval_function])) or file.name]
    from sage_sidh.verify.user_code.manifest import manifest_ids

    return manifest_ids(file)


def _certificate_names(ids: Iterable[str], from_catalogue: bool) -> dict[str, str]:
    """Return a distinct, safe file name for each id."""
    from sage_sidh.verify.prover.script import identifier

    names: dict[str, str] = {}
    for number, claim in enumerate(ids, 1):
        stem = claim if from_catalogue else identifier(claim)[:80]
        is_taken = f"{stem}.gp".lower() in map(str.lower, names.values())
        names[claim] = f"{stem}-{number}.gp" if is_taken else f"{stem}.gp"
    return names


def _announce(removed: Iterable[Path]) -> None:
    for path in removed:
        click.echo(f"sage-sidh: removed {path}, because this run did not prove it", err=True)


class ReportFiles:
    """
    The outputs for the claims ``ids``. Making this object refuses any that cannot be written, or
    that is one of the command's ``inputs``.
    """

    def __init__(
        self,
        ids: Sequence[str],
        *,
        html: Path | None,
        certificates: Path | None,
        force: bool,
        from_catalogue: bool = False,
        manifest: Path | None = None,
        inputs: Sequence[Path] = (),
    ) -> None:
        self._html = html
        self._folder = CertificateFolder(certificates, force) if certificates else None
        self._force = force
        self._from_catalogue = from_catalogue
        self._manifest = manifest
        self._names = _certificate_names(ids, from_catalogue)
        paths = [html] if html else []
        if self._folder:
            paths += self._folder.paths(self._names.values())
        require_distinct(paths, inputs)
        if self._folder:
            self._folder.require_room(self._names.values())
        require_writable(paths)
        self._require_page_replaceable()

    @property
    def need_certificates(self) -> bool:
        """Whether the results must carry their certificates."""
        return bool(self._html or self._folder)

    def write(self, report: "Report") -> None:
        """Write the page and the certificates, and remove those of claims that are not proved."""
        removed = []
        if self._folder:
            names = _certificate_names((result.id for result in report), self._from_catalogue)
            scripts = {names[result.id]: result.certificate or None for result in report}
            removed = self._folder.update(scripts, self._manifest)
        if self._html:
            self._require_page_replaceable()
            write_files({self._html: report.to_html()})
        _announce(removed)

    @contextmanager
    def withdrawn_on_error(self) -> Iterator[None]:
        """Remove the earlier proof of a claim whose code can no longer be read."""
        try:
            yield
        except InputError as error:
            removed = []
            if self._folder:
                removed += self._folder.update(dict.fromkeys(self._names.values()))
            if self._html and self._page_shows_a_claim(self._html):
                remove_file(self._html)
                removed.append(self._html)
            if not removed:
                raise
            listed = ", ".join(map(str, removed))
            raise InputError(f"{error}; removed the earlier proof in {listed}") from None

    def _page_shows_a_claim(self, page: Path) -> bool:
        from markupsafe import escape

        text = read_text(page) if PAGE.fits(page) else ""
        # A page of version 0.1.0 names a claim only in its heading.
        marks = (' data-claim="{}"', "<h2>{} <span")
        return any(mark.format(escape(claim)) in text for claim in self._names for mark in marks)

    def _require_page_replaceable(self) -> None:
        if self._html and not self._force:
            require_as_written(self._html, PAGE.fits, "a report that sage-sidh wrote")
