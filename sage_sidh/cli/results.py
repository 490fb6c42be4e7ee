"""Printing the results of ``audit`` and ``prove``."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from sage_sidh.cli import terminal
from sage_sidh.cli.terminal import PATH, table_lines

if TYPE_CHECKING:
    from sage_sidh.verify.results import Report, Result


def report_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that say how long to try, and what to write."""
    options = (
        terminal.json_option,
        click.option("--html", type=PATH, metavar="FILE", help="Write the report as a page."),
        click.option(
            "--certificates", type=PATH, metavar="DIR", help="Write a GP script per proof."
        ),
        click.option(
            "--time-limit", type=float, default=60, metavar="SECONDS", help="For each claim.  [60]"
        ),
        terminal.jobs_option,
        terminal.force_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


def _print_fact(label: str, lines: Sequence[str], indent: str = "  ") -> None:
    first, *others = lines
    click.echo(f"{indent}{label + ':':16}{first}")
    for line in others:
        click.echo(f"{indent}{'':16}{line}")


def print_result(result: "Result") -> None:
    """Print one result in full."""
    click.echo(f"{result.id}: {click.style(result.qualified_verdict, bold=True)}")
    if result.is_users:
        _print_fact("Statement", [result.statement])
    else:
        _print_fact("Claim", [line for line in (result.title, result.source) if line])
    if result.correction:
        _print_fact("Printed", [result.correction.printed])
        _print_fact("Corrected", [result.correction.corrected])
        _print_fact("Why", [result.correction.explanation])
    if result.why_only_tested:
        _print_fact("Not proved", [result.why_only_tested])
    for number, case in enumerate(result.facts_by_case(), 1):
        if case.label:
            click.echo(f"  Case {number} ({case.label}): {case.verdict}")
        for label, lines in case.facts:
            _print_fact(label, lines, indent="    " if case.label else "  ")
    example = result.finding.counterexample
    if example and example.snippet:
        click.echo("  In Sage, this ends in False:")
        click.echo("".join(f"    {line}\n" for line in example.snippet.splitlines()), nl=False)


def _blocks(report: "Report") -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each heading of the table with its rows, in the order of the page."""
    from sage_sidh.verify.report.outline import outline

    for part in outline([result.places for result in report]):
        for group in part.groups:
            # A central result that differs from its paper stands twice, so that no list is short.
            items = [item for item in group.items if item.is_home or part.kind == "difference"]
            heading = ": ".join(filter(None, [part.heading.title, group.heading.title]))
            if items:
                yield heading, [row for item in items for row in report[item.number].rows()]


def _print_grouped(report: "Report") -> None:
    """Print one table, whose columns stay aligned across its headings."""
    blocks = list(_blocks(report))
    lines = table_lines(report.columns, [row for _, rows in blocks for row in rows])
    click.echo(next(lines))
    for heading, rows in blocks:
        if heading:
            click.secho(f"\n{heading}", bold=True)
        for _ in rows:
            click.echo(next(lines))
    if any(heading for heading, _ in blocks):
        click.echo()


def print_report(report: "Report", verbose: bool, quiet: bool = False) -> None:
    """Print the table, each result that is not as expected, and the summary."""
    if not verbose and not quiet:
        _print_grouped(report)
    for result in report:
        if verbose or not result.ok:
            print_result(result)
    for line in report.inventory.lines() if report.inventory else ():
        click.echo(line)
    click.echo(repr(report))
