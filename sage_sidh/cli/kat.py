"""``sage-sidh kat``."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import read_text, require_replaceable, require_writable, write_files
from sage_sidh.cli import terminal
from sage_sidh.cli.terminal import PATH, progress_bar

if TYPE_CHECKING:
    from sage_sidh.protocol.kat import KnownAnswers, Verification

_SAME_RECORDS = "a part of these records"


def _require_nothing_lost(out: Path, text: str) -> None:
    # These files carry no mark of their writer, so only one that says nothing new may be replaced.
    require_replaceable(out, lambda path: text.startswith(read_text(path)), _SAME_RECORDS)


def _require_same_start(out: Path, answers: "KnownAnswers", count: int) -> None:
    """Refuse, at the cost of one record, a file with too many records or another first one."""

    def may_be_the_same(path: Path) -> bool:
        old, first = read_text(path), answers.text(1)
        return old.count("\ncount = ") <= count and first.startswith(old[: len(first)])

    require_replaceable(out, may_be_the_same, _SAME_RECORDS)


def _report(name: str, result: "Verification", file: Path, as_json: bool) -> int:
    """Print the result of verifying a file, and return the exit status."""
    agreeing, difference = result
    if as_json:
        where = difference._asdict() if difference else None
        document = {"scheme": name, "agreeing": agreeing, "difference": where}
        click.echo(json.dumps(document, indent=2))
    elif difference:
        click.echo(f"{file}: {difference}")
    else:
        click.echo(f"{file}: all {agreeing} records agree with {name}")
    return 1 if difference else 0


@click.command()
@click.argument("scheme")
@click.option("--count", type=int, help="Records to write or verify.  [default: 100, or all]")
@click.option("--out", type=PATH, metavar="FILE", help="Write here, not to standard output.")
@click.option("--verify", type=PATH, metavar="FILE", help="Recompute this file from its seeds.")
@click.option("--dump", type=int, metavar="N", help="Give record N's intermediate values as JSON.")
@click.option(
    "--message-bytes", type=int, help="The length of the message.  [default: the preset's]"
)
@terminal.json_option
@terminal.jobs_option
@terminal.force_option
def kat(
    scheme: str,
    count: int | None,
    out: Path | None,
    verify: Path | None,
    dump: int | None,
    message_bytes: int | None,
    as_json: bool,
    jobs: int | None,
    force: bool,
) -> int:
    """Write or verify NIST known-answer files of the broken scheme SIKE.

    SCHEME is a prime with an optional _compressed: SIKEp434, SIKEp434_compressed,
    '2^273*3^172-1_compressed'.
    """
    from sage_sidh.protocol.kat import KnownAnswers

    if verify and (out or dump is not None):
        raise InputError("--verify goes with neither --out nor --dump")
    if as_json and not verify and dump is None:
        raise InputError("--json needs --verify or --dump")
    if out:
        require_writable([out])
    with progress_bar("preparing") as progress:
        answers = KnownAnswers(scheme, message_bytes, jobs, progress)
        if verify:
            result = answers.verify(read_text(verify), count)
        elif dump is not None:
            text = json.dumps(answers.intermediate_values(dump), indent=1) + "\n"
        else:
            count = 100 if count is None else count
            if out and not force:
                _require_same_start(out, answers, count)
            text = answers.text(count)
    if verify:
        return _report(answers.name, result, verify, as_json)
    if not out:
        click.echo(text, nl=False)
        return 0
    if not force:
        _require_nothing_lost(out, text)
    write_files({out: text})
    return 0
