"""``sage-sidh check``."""

from pathlib import Path

import click

from sage_sidh.cli.terminal import PATH, json_option, progress_bar


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option("--prime", required=True, help="A preset or an expression.")
@json_option
def check(files: tuple[Path, ...], prime: str, as_json: bool) -> int:
    """Check tables by what they mean: our C, Rust and JSON, or PQCrypto-SIDH v3.5.1."""
    with progress_bar("loading Sage") as progress:
        from sage_sidh.verify.check import check as run

        report = run(files, prime, progress=progress)
    click.echo(report.to_json() if as_json else repr(report))
    return 0 if report.ok else 1
