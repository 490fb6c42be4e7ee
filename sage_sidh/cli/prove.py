"""``sage-sidh prove``."""

from pathlib import Path
from typing import Any

import click

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.errors import InputError
from sage_sidh.cli.prove_inputs import possible_inputs
from sage_sidh.cli.report_files import ReportFiles, ids_to_prove
from sage_sidh.cli.results import print_report, print_result, report_options
from sage_sidh.cli.specifications import list_specifications
from sage_sidh.cli.terminal import PATH, number, progress_bar


def _macros(define: tuple[str, ...], undefine: tuple[str, ...]) -> dict[str, int | str | None]:
    """Return the value of each macro. One without a value is 1, as it is for a compiler."""
    items = [item if "=" in item else f"{item}=1" for item in define]
    macros: dict[str, int | str | None] = dict.fromkeys(undefine)
    for name, text in assignment_table(items, "NAME=VALUE").items():
        if name in macros:
            raise InputError(f"{name} is both defined and undefined")
        try:
            macros[name] = number(text)
        except InputError:
            macros[name] = text
    return macros


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--spec", help="The specification, such as xdbl or iso4, or your own .toml file.")
@click.option(
    "--in", "inputs", multiple=True, metavar="NAME=EXPR,...", help="What each input holds."
)
@click.option(
    "--out", "outputs", multiple=True, metavar="NAME=EXPR,...", help="What each output holds."
)
@click.option("--function", help="The C or Rust function.")
@click.option("--eval-function", help="A function to run on what the first one leaves.")
@click.option("--lines", metavar="FIRST-LAST", help="Judge only these lines of a C function.")
@click.option("--library", help="pqcrypto-sidh, sqisign, isogeny_rs, or your own .toml file.")
@click.option(
    "--source", "sources", type=PATH, multiple=True, help="Another file with callees or types."
)
@click.option("--define", multiple=True, metavar="NAME[=VALUE]", help="A macro of the build.")
@click.option("--undefine", multiple=True, metavar="NAME", help="A macro that the build lacks.")
@click.option("--include", type=PATH, multiple=True, metavar="DIR", help="A folder of C headers.")
@click.option("--std", help="The edition of C, such as c11.")
@click.option(
    "--compile-commands", type=PATH, help="Take -D, -U, -I and -std from this JSON database."
)
@click.option("--cc", metavar="COMMAND", help="A clang to use in place of the one that pip brings.")
@click.option(
    "--build", is_flag=True, help="Compile a Rust crate with cargo, which runs its build scripts."
)
@click.option("--field", metavar="PATH", help="The crate's field type, such as crate::fp::Fp2.")
@click.option("--features", multiple=True, metavar="NAME,...", help="Rust features to switch on.")
@click.option("--assume", multiple=True, metavar="SYMBOL=EXPR", help="A precondition, such as Z=1.")
@click.option(
    "--clobbers", multiple=True, metavar="NAME", help="An input that the code may overwrite."
)
@click.option(
    "--case", "cases", multiple=True, metavar="NAME", help="A case to prove, as 'P = O', or all."
)
@click.option(
    "--model", metavar="plus|minus", help="Fix whether an even isogeny sends 1 to 1 or -1."
)
@click.option("--cost", help="Fail unless the count is this, such as 4M+2S+4a.")
@click.option("--root", type=PATH, help="Where a manifest's files are.  [default: beside it]")
@click.option(
    "--list", "show_list", is_flag=True, help="List the specifications, or explain that of --spec."
)
@report_options
def prove(
    file: Path | None,
    define: tuple[str, ...],
    undefine: tuple[str, ...],
    cc: str | None,
    build: bool,
    root: Path | None,
    show_list: bool,
    as_json: bool,
    html: Path | None,
    certificates: Path | None,
    time_limit: float,
    jobs: int | None,
    force: bool,
    **options: Any,
) -> int:
    """Prove your own formula, from a text, C or Rust FILE, or all those of a .toml manifest."""
    if show_list:
        list_specifications(options["spec"], as_json)
        return 0
    is_manifest = file is not None and file.suffix.lower() == ".toml"
    if file is None or not (is_manifest or options["spec"]):
        raise InputError("give a file and its --spec, or a .toml manifest, or --list")
    if is_manifest and (any(options.values()) or define or undefine):
        raise InputError("with a manifest, the options of a function go in its [[function]] table")
    if root and not is_manifest:
        raise InputError("--root goes with a manifest")
    manifest = file if is_manifest else None
    ids = ids_to_prove(file, is_manifest, options["function"], options["eval_function"])
    inputs = possible_inputs(file, options, root, html)
    files = ReportFiles(
        ids, html=html, certificates=certificates, force=force, manifest=manifest, inputs=inputs
    )
    certify = files.need_certificates
    with files.withdrawn_on_error(), progress_bar("proving") as progress:
        from sage_sidh.verify.results import Report
        from sage_sidh.verify.user_code.manifest import prove_manifest
        from sage_sidh.verify.user_code.prove import prove as run

        if is_manifest:
            report = prove_manifest(
                file,
                root,
                time_limit=time_limit,
                certificates=certify,
                cc=cc,
                build=build,
                jobs=jobs,
                progress=progress,
            )
        else:
            options |= {"defines": _macros(define, undefine), "cc": cc, "build": build}
            report = Report([run(file, time_limit=time_limit, certificate=certify, **options)])
    files.write(report)
    if as_json:
        click.echo(report.to_json() if is_manifest else report[0].to_json())
    elif is_manifest:
        print_report(report, verbose=False)
    else:
        print_result(report[0])
    return 0 if report.ok else 1
