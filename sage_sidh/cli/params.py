"""``sage-sidh params``."""

import gc
import re
import warnings
from decimal import Decimal
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.errors import InputError
from sage_sidh._support.files import require_folder
from sage_sidh.cli.terminal import PATH, force_option, number, progress_bar
from sage_sidh.params.tables.groups import GROUPS
from sage_sidh.params.targets.registry import DEFAULT_TARGET, LANGUAGES, TARGETS

if TYPE_CHECKING:
    from sage_sidh.params.output import Output

_TARGET_HELP = " ".join(f"{target.name}: {target.summary}." for target in TARGETS)
_FORMATS = ",".join(language.name for language in LANGUAGES)
_DEFAULT_FORMATS = ",".join(language.name for language in LANGUAGES if language.by_default)

_UNITS = {"k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def _budget(text: str | None) -> int | None:
    """Return the bytes that a text such as ``64kB``, ``1.5 MiB`` or ``2^20`` stands for."""
    if text is None:
        return None
    if match := re.fullmatch(r"\s*(\d{1,12}(?:\.\d+)?)\s*([kmg]i?)?b?\s*", text.lower()):
        amount, unit = match.groups()
        budget = int(Decimal(amount) * _UNITS.get(unit, 1))
    else:
        budget = number(text)
    if budget < 1:
        raise InputError("the budget must be positive")
    return budget


def _radix(text: str | None) -> int | str | None:
    if text is None:
        return None
    return "auto" if text.strip().lower() == "auto" else number(text)


def _write(output: "Output", out: Path, *, force: bool, show_windows: bool) -> list[Path]:
    """Write the files, say what they are, and return their paths."""
    from sage_sidh.params.output import StaleFileWarning

    with warnings.catch_warnings(record=True, action="always", category=StaleFileWarning) as stale:
        paths = output.write(out, force)
    for warning in stale:
        click.echo(f"sage-sidh: {warning.message}", err=True)
    parameters = output.parameters
    click.echo(f"{parameters.prime!r}: {output.table_bytes / 1000:,.1f} kB of tables in {out}")
    click.echo(f"  wrote {output!r}")
    if show_windows:
        chosen = (f"{ell}={width}" for ell, width in parameters.windows.items())
        click.echo(f"  windows: {', '.join(chosen)}")
    for note in output.notes:
        click.echo(f"  note: {note}")
    return paths


def _check(paths: list[Path], output: "Output") -> int:
    """Check the files that were written, and return the exit status."""
    with progress_bar("checking") as progress:
        from sage_sidh.verify.check import check

        sources = [path for path in paths if path.suffix != ".svg"]
        report = check(sources, output.parameters, progress=progress)
    click.echo(indent(repr(report), "  "))
    return 0 if report.ok else 1


@click.command()
@click.argument("prime")
@click.option("--out", type=PATH, default=".", help="The folder to write into.  [default: .]")
@click.option("--target", default=DEFAULT_TARGET, show_default=True, help=_TARGET_HELP)
@click.option(
    "--only",
    metavar="GROUPS",
    help=f"The groups of tables to write: any of {', '.join(GROUPS)}, with commas between.  "
    "[default: all, or those of the scheme that PRIME names]",
)
@click.option("--format", "formats", help=f"Any of {_FORMATS}.  [default: {_DEFAULT_FORMATS}]")
@click.option("--name", help="The prefix of files and symbols.  [default: p and the bit length]")
@click.option("--word", type=int, default=64, help="Bits of a word: 64 (the default), 32, 16 or 8.")
@click.option("--radix", metavar="N|auto", help="Bits used of each word.  [default: all]")
@click.option(
    "--form",
    type=click.Choice(["montgomery", "canonical"], case_sensitive=False),
    default="montgomery",
    show_default=True,
    help="How field elements are stored.",
)
@click.option("--window", multiple=True, metavar="ELL=W", help="The logarithm window for a prime.")
@click.option("--logs", help="Any of signed,torus,unsigned.  [default: signed,torus]")
@click.option("--budget", metavar="BYTES", help="Pick the fastest windows within this table size.")
@click.option("--entangled-length", type=int, help="Entries per 2-power Elligator table.  [17]")
@click.option("--elligator-length", type=int, help="Entries of the odd Elligator table.  [20]")
@click.option("--message-bytes", type=int, help="The length of SIKE's message.  [16]")
@click.option("--plot", is_flag=True, help="Also draw strategies and trade-offs into NAME.svg.")
@click.option("--check", "then_check", is_flag=True, help="Check the written files with Sage.")
@click.option("--if-applicable", is_flag=True, help="Skip a target that cannot run this prime.")
@force_option
def params(
    prime: str,
    out: Path,
    target: str,
    only: str | None,
    formats: str | None,
    name: str | None,
    word: int,
    radix: str | None,
    form: str,
    window: tuple[str, ...],
    logs: str | None,
    budget: str | None,
    entangled_length: int | None,
    elligator_length: int | None,
    message_bytes: int | None,
    plot: bool,
    then_check: bool,
    if_applicable: bool,
    force: bool,
) -> int:
    """Write the constants and tables of PRIME as C, Rust and JSON.

    PRIME is a preset, such as p434, SQIsign3.0-I or CSIDH-512, or an expression, such as
    '2^273*3^172-1' or '4*primes(3..373)*587-1'.
    """
    # Tables are many small objects without cycles, so looking for garbage would only cost time.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    from sage_sidh.params.generate import prepare, run
    from sage_sidh.params.output import require_room
    from sage_sidh.params.parameters import Parameters
    from sage_sidh.params.targets.writer import UnsupportedParameters

    require_folder(out)
    budget_bytes = _budget(budget)
    windows = {
        number(ell): number(width) for ell, width in assignment_table(window, "ELL=W").items()
    }
    try:
        with progress_bar("proving the prime") as progress:
            parameters = Parameters(
                prime,
                windows,
                entangled_length=entangled_length,
                elligator_length=elligator_length,
                message_bytes=message_bytes,
                need_curves=False,
            )
            writer = prepare(
                parameters,
                target,
                formats=formats,
                name=name,
                word=word,
                radix=_radix(radix),
                montgomery=form == "montgomery",
                logs=logs,
                budget=budget_bytes,
                only=only,
            )
            # Refuse a file that is in the way now, and not after the tables have been computed.
            names = [*writer.file_names(), writer.plot_name] if plot else writer.file_names()
            require_room([out / file for file in names], parameters.prime, force)
            output = run(writer, plot=plot, progress=progress)
    except UnsupportedParameters as reason:
        if not if_applicable:
            raise
        click.echo(f"skipped: {reason}")
        return 0
    paths = _write(output, out, force=force, show_windows=budget is not None)
    gc.enable()
    return _check(paths, output) if then_check else 0
