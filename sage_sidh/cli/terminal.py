"""Progress bars, tables and option types that the subcommands share."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.progress import Progress, silent

#: The exit statuses other than 0. Shells give 130 to a command that Ctrl-C ended.
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

PATH = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
jobs_option = click.option("--jobs", type=int, help="Processes to use.  [default: all cores]")
force_option = click.option("--force", is_flag=True, help="Overwrite files that are not ours.")

_COLOURS = {"proved": "green", "argued": "green", "tested": "cyan", "undecided": "yellow"}


@contextmanager
def progress_bar(first_task: str) -> Iterator[Progress]:
    """Show progress and time left on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.SpinnerColumn(), *progress.Progress.get_default_columns())
    # No thread redraws the bar: a garbage collection in it would corrupt PARI's stack.
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task(first_task, total=None)
        last_drawn = (first_task, 0)

        def show(name: str, done: float, total: float) -> None:
            nonlocal last_drawn
            bar.update(task, description=name, completed=done, total=total or None)
            # Draw when the task changes, and otherwise ten times a second.
            now = (name, int(10 * bar.get_time()))
            if now != last_drawn:
                bar.refresh()
                last_drawn = now

        yield show


def table_lines(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Yield aligned columns. No cell is ever cut, so that the output can be pasted and searched."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        cells = []
        for cell, width in zip(line, widths):
            # Colour codes have a length but take no room, so the padding is counted without them.
            padding = " " * (width - len(cell))
            cells.append(click.style(cell, fg=_COLOURS.get(cell), bold=line is header) + padding)
        yield "  ".join(cells).rstrip()


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print :func:`table_lines`."""
    for line in table_lines(header, rows):
        click.echo(line)


def number(text: str) -> int:
    """Return an integer that may be written as an expression."""
    from sage_sidh._support.expression import parse
    from sage_sidh.params.primes.reading import integer_value

    return integer_value(parse(text))


def span(text: str) -> tuple[int, int]:
    r"""
    Return the ends of ``LOW:HIGH``, or of a single value.

    EXAMPLES::

        sage: from sage_sidh.cli.terminal import span
        sage: span("1:2^10"), span("250..256"), span("434")
        ((1, 1024), (250, 256), (434, 434))
    """
    ends = re.split(r":|\.\.", text)
    # Whoever types 250-256 means a range, which must not be read as a difference.
    is_dashed = re.fullmatch(r"\s*\d+\s*-\s*\d+\s*", text)
    if len(ends) > 2 or is_dashed or not all(end.strip() for end in ends):
        raise InputError(f"{quote(text)} is not of the form LOW:HIGH")
    return number(ends[0]), number(ends[-1])
