"""``sage-sidh emit``: the proved formulas as C and Rust."""

import shlex
from pathlib import Path

import click

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import require_folder
from sage_sidh.cli.terminal import PATH, force_option, print_table, progress_bar


def _list(patterns: tuple[str, ...]) -> None:
    from sage_sidh.emitter.selection import select

    rows = [(k.name, k.module, k.signature.text) for k in select(patterns)]
    print_table(("formula", "module", "takes -> gives"), rows)


@click.command()
@click.argument("patterns", nargs=-1, metavar="[FORMULA-OR-GLOB]...")
@click.option("--out", type=PATH, metavar="DIR", help="The folder to write into.")
@click.option("--format", "formats", default="c,rust", metavar="LIST", help="[default: c,rust]")
@click.option(
    "--library",
    metavar="NAME-OR-FILE",
    help="The field primitives of the C: pqcrypto-sidh, sqisign or a library file.",
)
@click.option("--prefix", default="formula_", help="What each name in C starts with.  [formula_]")
@click.option("--list", "only_list", is_flag=True, help="List the formulas, and write nothing.")
@force_option
def emit(
    patterns: tuple[str, ...],
    out: Path | None,
    formats: str,
    library: str | None,
    prefix: str,
    only_list: bool,
    force: bool,
) -> None:
    """Write the proved formulas as C and Rust, with a manifest that proves them again.

    Name formulas such as xdbl, or globs such as 'iso4_*' and 'duals.*'. By default all are written.
    """
    if only_list:
        _list(patterns)
        return
    if out is None:
        raise InputError("say where to write, with --out DIR")
    require_folder(out)
    with progress_bar("proving the formulas"):
        from sage_sidh.emitter.files import emit as run

        emitted = run(patterns, formats=formats, library=library, prefix=prefix)
    *_, manifest = emitted.write(out, force)
    for name, functions in emitted.functions.items():
        click.echo(f"{out / name}: {len(functions)} function{'s' if functions[1:] else ''}")
    for note in emitted.notes:
        click.echo(f"left out: {note}")
    click.echo(f"To prove them again: sage-sidh prove {shlex.quote(str(manifest))}")
