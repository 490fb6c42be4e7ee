"""The ``sage-sidh`` command. Each subcommand imports the mathematics only when it runs."""

import atexit
import gc
import io
import os
import sys
from typing import NoReturn

import click

from sage_sidh._support.errors import InputError, WorkerError
from sage_sidh.cli import audit, check, derive, emit, kat, params, primes, prove, recheck
from sage_sidh.cli.terminal import BAD_INPUT, FAILED, INTERRUPTED
from sage_sidh.version import VERSION

#: For each module that comes with Sage: why it is wanted, and the extra that installs it.
_FROM_SAGE = {
    "sage": ("this needs SageMath", "passagemath"),
    "cysignals": ("this needs SageMath", "passagemath"),
    "cypari2": ("proving a prime whose p + 1 is not factored needs Sage's PARI", "passagemath"),
    "matplotlib": ("plotting needs Sage's matplotlib", "passagemath"),
    "gmpy2": ("this needs gmpy2", "gmpy2"),
}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="sage-sidh")
def cli() -> None:
    """Proved formulas, certified primes and regenerable tables for isogeny cryptography.

    SIDH and SIKE were broken in 2022; nothing here is secure.

    Exit status: 0 if everything held, 1 if a check failed or was undecided, 2 for bad input.
    """
    # Sage and the tables are many objects that stay, so look for garbage among them less often.
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    click.get_current_context().call_on_close(lambda: gc.set_threshold(*thresholds))


for command in (
    audit.audit,
    audit.tables,
    check.check,
    derive.derive,
    emit.emit,
    kat.kat,
    params.params,
    primes.primes,
    prove.prove,
    recheck.recheck,
):
    cli.add_command(command)


def _fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    click.echo(f"sage-sidh: {message}", err=True)
    sys.exit(status)


def _how_to_install(module: str) -> str:
    """Return the advice for a missing module that comes with Sage."""
    need, extra = _FROM_SAGE[module]
    return (
        f"{need}: in a clone of sage_sidh, run `{sys.executable} -m pip install '.[{extra}]'`, "
        "or `/path/to/sage/bin/python -m pip install .` if you have a Sage of your own"
    )


def _replace_closed_streams() -> None:
    """Discard what is written to a stream that was closed before we started, as by ``>&-``."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115


def _escape_what_cannot_be_shown() -> None:
    r"""Write ``\u2260`` for a sign that the terminal's encoding, such as Latin-1, does not have."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run the command line and exit. An error that is not a bug of ours is told in one line."""
    atexit.register(gc.freeze)  # Collecting Sage's objects on the way out would take 0.2 s.
    _replace_closed_streams()
    _escape_what_cannot_be_shown()
    try:
        sys.exit(cli.main(arguments, "sage-sidh", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        sys.exit(BAD_INPUT)
    except click.ClickException as error:
        _fail(" ".join(error.format_message().split()))
    except InputError as error:
        _fail(" ".join(str(error).splitlines()))
    except WorkerError as error:
        _fail(str(error), FAILED)
    except click.Abort:
        _fail("interrupted", INTERRUPTED)
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        if module not in _FROM_SAGE:
            raise
        _fail(_how_to_install(module))
    except OSError as error:
        # If standard output is what failed, Python would try it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _fail(error.strerror or str(error))
