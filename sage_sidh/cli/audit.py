"""``sage-sidh audit`` and ``tables``: the commands about the papers."""

from pathlib import Path

import click

from sage_sidh.cli.report_files import ReportFiles
from sage_sidh.cli.results import print_report, report_options
from sage_sidh.cli.terminal import json_option, print_table, progress_bar


@click.command()
@click.argument("patterns", nargs=-1, metavar="[ID-OR-GLOB]...")
@click.option(
    "--degree", type=int, multiple=True, help="Prove the odd-degree theorem in this degree."
)
@click.option("--verbose", "-v", is_flag=True, help="Show assumptions and counterexamples.")
@click.option("--quiet", "-q", is_flag=True, help="Show only failures and the summary.")
@report_options
def audit(
    patterns: tuple[str, ...],
    degree: tuple[int, ...],
    verbose: bool,
    quiet: bool,
    as_json: bool,
    html: Path | None,
    certificates: Path | None,
    time_limit: float,
    jobs: int | None,
    force: bool,
) -> int:
    """Prove the papers' formulas, and refute their misreadings."""
    with progress_bar("loading Sage") as progress:
        from sage_sidh.verify.audit import audit as run
        from sage_sidh.verify.catalogue import select

        names = (*patterns, *(f"odd.degree.{n}" for n in degree))
        ids = [claim.id for claim in select(names)]
        files = ReportFiles(
            ids, html=html, certificates=certificates, force=force, from_catalogue=True
        )
        report = run(
            *names,
            time_limit=time_limit,
            certificates=files.need_certificates,
            jobs=jobs,
            progress=progress,
        )
    files.write(report)
    if as_json:
        click.echo(report.to_json())
    else:
        print_report(report, verbose or (len(report) == 1 and not quiet), quiet)
    return 0 if report.ok else 1


@click.command()
@json_option
def tables(as_json: bool) -> None:
    """Recompute the papers' tables of costs and sizes, beside the printed ones."""
    import json

    with progress_bar("recomputing") as progress:
        from sage_sidh.verify.catalogue.paper_tables import paper_tables

        recomputed = paper_tables(progress)
    if as_json:
        click.echo(json.dumps({"tables": [table.record() for table in recomputed]}, indent=2))
        return
    for table in recomputed:
        click.secho(table.title, bold=True)
        print_table(("figure", "printed", "ours", "gap", "why"), table.cells())
        for number, reason in enumerate(table.reasons(), 1):
            click.echo(click.wrap_text(reason, 100, f"  ({number}) ", " " * 6))
        click.echo()
