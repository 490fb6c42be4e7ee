"""``sage-sidh recheck``."""

from pathlib import Path

import click

from sage_sidh.cli.terminal import FAILED, PATH, jobs_option, json_option, progress_bar


@click.command()
@click.argument("path", type=PATH, metavar="DIR-OR-FILE")
@click.option(
    "--time-limit", type=float, default=300, metavar="SECONDS", help="For each script.  [300]"
)
@json_option
@jobs_option
def recheck(path: Path, time_limit: float, as_json: bool, jobs: int | None) -> int:
    """Run a folder of certificates, or a single one, in the PARI/GP that Sage ships.

    It fails if a certificate is missing, truncated, changed or wrong.
    """
    with progress_bar("rechecking") as progress:
        from sage_sidh.verify.recheck import recheck as recheck_path

        report = recheck_path(path, time_limit=time_limit, jobs=jobs, progress=progress)
    click.echo(report.to_json() if as_json else repr(report))
    return 0 if report.ok else FAILED
