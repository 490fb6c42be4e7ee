"""``sage-sidh primes``."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

import click

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.certificate_folder import CertificateFolder
from sage_sidh._support.errors import InputError
from sage_sidh._support.files import require_writable, write_files
from sage_sidh._support.generated import PLOTS, require_as_written
from sage_sidh.cli import terminal
from sage_sidh.cli.terminal import FAILED, INTERRUPTED, PATH, print_table, progress_bar, span

if TYPE_CHECKING:
    from sage_sidh.params.found import PrimeList

#: Short names for the columns of ``params.found.COLUMNS``.
_HEADER = (
    "prime",
    "bits",
    "torsion bits",
    "gap",
    "limbs",
    "spare",
    "zero",
    "key",
    "compr.",
    "proof",
)


class _SearchOptions(TypedDict):
    """The options that go to ``find_primes`` as they are."""

    balance: int | None
    limit: int | None
    word: int
    max_limbs: int | None
    min_spare_bits: int
    min_zero_words: int
    max_key_bytes: int | None
    checkpoint: Path | None
    scheduler: str | None
    jobs: int | None


def _require_room(
    plot: Path | None, folder: CertificateFolder | None, checkpoint: Path | None, force: bool
) -> None:
    """Refuse the outputs of a search if they cannot or must not be written."""
    paths = [path for path in (plot, checkpoint) if path]
    if folder:
        # Which primes will be found is not known, so any name of their form may be needed.
        present = [*folder.scripts(), *paths]
        names = {path.name for path in present if path.match("p[0-9]*-????????.gp")}
        folder.require_room(names)
        paths += folder.paths(names)
    require_writable(paths)
    if plot:
        from sage_sidh.params.plots import picture_format

        fingerprint = PLOTS[picture_format(plot.suffix)]
        if not force:
            require_as_written(plot, fingerprint.fits, "a plot of primes that sage-sidh drew")


def _write_plot(found: "PrimeList", path: Path, force: bool) -> None:
    from sage_sidh.params.plots import picture_format, plot_primes

    # Someone may have put a file there during the search.
    _require_room(path, folder=None, checkpoint=None, force=force)
    write_files({path: plot_primes(found, picture_format(path.suffix))})


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Treat the signal of ``kill``, ``timeout`` or a job scheduler like Ctrl-C."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@click.command()
@click.argument("shape")
@click.option("--bits", metavar="LOW:HIGH", help="Bit lengths, both ends included.")
@click.option("--balance", type=int, help="The largest gap in log2 between two unknown powers.")
@click.option(
    "--range", "ranges", multiple=True, metavar="NAME=LOW:HIGH", help="An unknown's values."
)
@click.option("--limit", type=int, help="List only this many of the smallest primes.")
@click.option("--word", type=int, default=64, show_default=True, help="Bits of a limb.")
@click.option("--max-limbs", type=int, help="Keep primes of at most this many limbs.")
@click.option("--min-spare-bits", type=int, default=0, help="... with this many spare top bits.")
@click.option(
    "--min-zero-words", type=int, default=0, help="... with this many zero words in p + 1."
)
@click.option("--max-key-bytes", type=int, help="... whose plain public key is at most this long.")
@terminal.json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV.")
@click.option("--plot", type=PATH, metavar="FILE", help="Draw the primes into a .svg or .png file.")
@click.option("--certificates", type=PATH, metavar="DIR", help="Write a GP script for each prime.")
@click.option(
    "--checkpoint", type=PATH, metavar="FILE", help="Resume from this file, and update it."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@terminal.jobs_option
@terminal.force_option
def primes(
    shape: str,
    bits: str | None,
    ranges: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
    certificates: Path | None,
    force: bool,
    **search_options: Unpack[_SearchOptions],
) -> int:
    """Find and prove the primes of a SHAPE, such as '2^a*3^b-1' or 'c*2^f-1'.

    The table gives each prime's two largest torsions and their gap, its limbs, the spare bits of
    the top limb, the zero words of p + 1, and the bytes of a plain and a compressed public key. It
    states no security level.
    """
    from sage_sidh.params.found import rows
    from sage_sidh.params.search.find import SearchFailed, SearchInterrupted, find_primes

    if as_json and as_csv:
        raise InputError("choose one of --json and --csv")
    folder = CertificateFolder(certificates, force) if certificates else None
    _require_room(plot, folder, search_options["checkpoint"], force)
    spans = {name: span(text) for name, text in assignment_table(ranges, "NAME=LOW:HIGH").items()}
    lengths = None if bits is None else span(bits)
    cut_short_by, status = "", 0
    try:
        with progress_bar("searching") as progress, _termination_as_interrupt():
            found = find_primes(shape, lengths, ranges=spans, progress=progress, **search_options)
    except SearchInterrupted as interruption:
        found, cut_short_by, status = interruption.primes, "interrupted", INTERRUPTED
    except SearchFailed as failure:
        found, cut_short_by, status = failure.primes, str(failure), FAILED
    # The files come first, in case nobody reads the table. If they fail, the table is still shown.
    try:
        if folder:
            folder.update(dict(prime.certificate() for prime in found))
        if plot:
            _write_plot(found, plot, force)
    finally:
        if cut_short_by:
            click.echo(f"sage-sidh: {cut_short_by}, so this list is incomplete", err=True)
        if as_json:
            click.echo(found.to_json(), nl=False)
        elif as_csv:
            click.echo(found.to_csv(), nl=False)
        elif found:
            print_table(_HEADER, rows(found))
        elif not cut_short_by:
            click.echo("There is no prime of this shape in the range.")
    return status
