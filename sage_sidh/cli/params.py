"""``sage-sidh params``."""

import re
import warnings
from decimal import Decimal
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.errors import InputError
from sage_sidh._support.files import require_folder
from sage_sidh.cli.terminal import PATH, force_option, number, progress_bar

_UNITS = {"k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def _bytes(text: str) -> int:
    match = re.fullmatch(r"\s*(\d{1,12}(?:\.\d+)?)\s*([kmg]i?)?b?\s*", text.lower())
    return int(Decimal(match[1]) * _UNITS.get(match[2], 1)) if match else number(text)


@click.command()
@click.argument("prime")
@click.option("--out", type=PATH, default=".", help="The folder to write into.  [default: .]")
@click.option("--target", default="generic", help="generic (the default) or pqcrypto-sidh.")
@click.option("--format", "formats", help="Any of c,rust,json.  [default: all]")
@click.option("--name", help="The prefix of files and symbols.  [default: p and the bit length]")
@click.option("--word", type=int, default=64, help="Bits of a word: 64 (the default), 32 or 8.")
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
    window: tuple[str, ...],
    radix: str | None,
    form: str,
    budget: str | None,
    then_check: bool,
    if_applicable: bool,
    force: bool,
    **options: Any,
) -> int:
    """Write the constants and tables of PRIME as C, Rust and JSON.

    PRIME is a preset, such as p434, or an expression, such as '2^273*3^172-1'.
    """
    from sage_sidh.params.generate import file_names, generate
    from sage_sidh.params.output import StaleFileWarning, require_room
    from sage_sidh.params.parameters import Parameters
    from sage_sidh.params.targets.pqcrypto import UnsupportedParameters
    from sage_sidh.params.targets.pqcrypto_macros import obstacle

    require_folder(out)
    limit = None if budget is None else _bytes(budget)
    if limit is not None and limit < 1:
        raise InputError("the budget must be positive")
    windows = {
        number(ell): number(width) for ell, width in assignment_table(window, "ELL=W").items()
    }
    lengths = ("entangled_length", "elligator_length", "message_bytes")
    try:
        with progress_bar("proving the prime") as progress:
            parameters = Parameters(prime, windows, **{key: options.pop(key) for key in lengths})
            naming = {key: options[key] for key in ("target", "formats", "name", "plot")}
            names = file_names(parameters.prime, **naming)
            # Nothing is in the way of a target that will be skipped.
            if not (if_applicable and options["target"] != "generic" and obstacle(parameters)):
                require_room([out / name for name in names], parameters.prime, force)
            output = generate(
                parameters,
                radix=radix and ("auto" if radix.strip().lower() == "auto" else number(radix)),
                montgomery=form == "montgomery",
                budget=limit,
                progress=progress,
                **options,
            )
    except UnsupportedParameters as reason:
        if not if_applicable:
            raise
        click.echo(f"skipped: {reason}")
        return 0
    with warnings.catch_warnings(record=True, action="always", category=StaleFileWarning) as stale:
        paths = output.write(out, force)
    for warning in stale:
        click.echo(f"sage-sidh: {warning.message}", err=True)
    click.echo(f"{parameters.prime!r}: {output.table_bytes / 1000:,.1f} kB of tables in {out}")
    click.echo(f"  wrote {output!r}")
    if budget is not None:
        chosen = (f"{ell}={width}" for ell, width in output.parameters.windows.items())
        click.echo(f"  windows: {', '.join(chosen)}")
    for note in output.notes:
        click.echo(f"  left out: {note}")
    if not then_check:
        return 0
    with progress_bar("checking") as progress:
        from sage_sidh.verify.check import check

        sources = [path for path in paths if path.suffix != ".svg"]
        report = check(sources, parameters, progress=progress)
    click.echo(indent(repr(report), "  "))
    return 0 if report.ok else 1
