"""``make params``: audit the formulas, then emit them, and write and check each prime's tables.

Usage: make_params.py OUT PRIME...

Loading Sage takes longer than most of these commands, so it is loaded once. The work after the
audit is shared among forks of this process.
"""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from sage_sidh._support.workers import ordered_map
from sage_sidh.cli.main import main

TARGETS = ("generic", "pqcrypto-sidh")


class Outcome(NamedTuple):
    """The exit status of some commands, and what they printed."""

    status: int
    out: str
    err: str


def sage_sidh(*arguments: str) -> int:
    """Run one command, and return its exit status."""
    try:
        main(list(arguments))
    except SystemExit as stop:
        return int(stop.code or 0)


def run_quietly(commands: list[list[str]]) -> Outcome:
    """Run commands up to the first that fails. Their text is kept, so that forks do not mix it."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        statuses = (sage_sidh(*command) for command in commands)
        status = next(filter(None, statuses), 0)
    return Outcome(status, out.getvalue(), err.getvalue())


def write_all(out: str, primes: list[str]) -> int:
    """Write the tables and the formulas, and return the status of the first command that fails."""
    options = ["--if-applicable", "--check", "--out", out]
    tasks = [
        [["params", "--target", target, *options, "--", prime] for target in TARGETS]
        for prime in primes
    ]
    status = 0
    # The formulas take as long as a prime does, so they would end last if they began last.
    for outcome in ordered_map(run_quietly, [[["emit", "--out", out]], *tasks]):
        print(outcome.out, end="", flush=True)
        print(outcome.err, end="", file=sys.stderr)
        status = status or outcome.status
    return status


if __name__ == "__main__":
    sys.exit(sage_sidh("audit", "--quiet") or write_all(sys.argv[1], sys.argv[2:]))
