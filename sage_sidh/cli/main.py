"""The ``sage-sidh`` command. Each subcommand imports the mathematics only when it runs."""

import atexit
import gc
import os
import sys
from typing import NoReturn

import click

from sage_sidh._support.errors import InputError
from sage_sidh.cli import audit, check, derive, kat, params, primes, prove, recheck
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


for command in (
    audit.audit,
    audit.tables,
    check.check,
    derive.derive,
    kat.kat,
    params.params,
    primes.primes,
    prove.prove,
    recheck.recheck,
):
    cli.add_command(command)


def _fail(message: str, status: int = 2) -> NoReturn:
    click.echo(f"sage-sidh: {message}", err=True)
    sys.exit(status)


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run the command line and exit."""
    atexit.register(gc.freeze)  # Collecting Sage's objects on the way out would take 0.2 s.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed before we started, as by >&-.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    try:
        sys.exit(cli.main(arguments, "sage-sidh", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        sys.exit(2)
    except click.ClickException as error:
        _fail(" ".join(error.format_message().split()))
    except InputError as error:
        _fail(" ".join(str(error).splitlines()))
    except click.Abort:
        _fail("interrupted", 130)
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        if module not in _FROM_SAGE:
            raise
        need, extra = _FROM_SAGE[module]
        _fail(
            f"{need}: in a clone of sage_sidh, run `{sys.executable} -m pip install '.[{extra}]'`, "
            "or `/path/to/sage/bin/python -m pip install .` if you have a Sage of your own"
        )
    except OSError as error:
        # Otherwise Python tries standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _fail(error.strerror or str(error))
