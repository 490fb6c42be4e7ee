"""Printing the results of ``audit`` and ``prove``."""

from collections.abc import Callable
from typing import Any

import click

from sage_sidh.cli import terminal
from sage_sidh.cli.terminal import PATH, print_table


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


def print_result(result: Any) -> None:
    """Print one result in full."""
    click.echo(f"{result.id}: {click.style(result.verdict, bold=True)}")
    stated = [("Statement", [result.statement])] if result.is_users else []
    for label, (first, *others) in [*stated, *result.facts()]:
        click.echo(f"  {label + ':':16}{first}")
        for line in others:
            click.echo(f"  {'':16}{line}")
    example = result.finding.counterexample
    if example and example.snippet:
        click.echo("  In Sage, this ends in False:")
        click.echo("".join(f"    {line}\n" for line in example.snippet.splitlines()), nl=False)


def print_report(report: Any, verbose: bool, quiet: bool = False) -> None:
    """Print the table, each result that is not as expected, and the summary."""
    if not verbose and not quiet:
        print_table(report._columns, report._rows())
    for result in report:
        if verbose or not result.ok:
            print_result(result)
    click.echo(repr(report))
