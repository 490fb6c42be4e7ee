"""``sage-sidh check``."""

from pathlib import Path

import click

from sage_sidh._support.errors import InputError
from sage_sidh.cli.terminal import PATH, json_option, progress_bar


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option("--prime", help="A preset or an expression. A bindings file gives its own.")
@click.option(
    "--root", type=PATH, metavar="DIR", help="Where the sources of a bindings file start from."
)
@json_option
def check(files: tuple[Path, ...], prime: str | None, root: Path | None, as_json: bool) -> int:
    """Check constants and tables by what they mean.

    Give our own C, Rust or JSON, or the sources of PQCrypto-SIDH v3.5.1, with --prime. For any
    other code, give one bindings file (.toml) that says what its constants mean.
    """
    has_bindings = any(file.suffix.lower() == ".toml" for file in files)
    if has_bindings and (len(files) > 1 or prime is not None):
        raise InputError("a bindings file names its sources and its prime, so give it alone")
    if not has_bindings and root is not None:
        raise InputError("--root is only for a bindings file")
    if not has_bindings and prime is None:
        raise InputError("give --prime with these files, or a bindings file in their place")
    with progress_bar("loading Sage") as progress:
        from sage_sidh.verify.check import check as check_tables
        from sage_sidh.verify.check.bindings import check_bindings

        if prime is None:
            report = check_bindings(files[0], root, progress=progress)
        else:
            report = check_tables(files, prime, progress=progress)
    click.echo(report.to_json() if as_json else repr(report))
    return 0 if report.ok else 1
