"""``make params``: audit the formulas, then write and check the tables of each prime.

Usage: make_params.py OUT PRIME...

The commands share one process, because loading Sage takes longer than most of them.
"""

import sys

from sage_sidh.cli.main import main


def sage_sidh(*arguments: str) -> None:
    """Run one command, and exit with its status if it fails."""
    try:
        main(list(arguments))
    except SystemExit as stop:
        if stop.code:
            raise


if __name__ == "__main__":
    out, *primes = sys.argv[1:]
    sage_sidh("audit", "--quiet")
    for prime in primes:
        for target in ("generic", "pqcrypto-sidh"):
            options = ["--target", target, "--if-applicable", "--check", "--out", out]
            sage_sidh("params", *options, "--", prime)
