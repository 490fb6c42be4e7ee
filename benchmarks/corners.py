"""
Time the jobs that are easily slow, beside another checkout of this package.

Usage: corners.py OTHER_CHECKOUT [SECONDS]

Each job runs once on either side. The other side is stopped after SECONDS, by default 300.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sage.all import prime_range
from timing import SAGE_SIDH, shown

ROOT = Path(__file__).parent.parent
PRESETS = ("p751", "p610", "p503", "p434", "p426")
DOUBLING = "s = (X+Z)^2; d = (X-Z)^2; e = s-d; X = s*d; Z = e*(d + k*e)\n"


def odd_primes(last):
    return "*".join(map(str, prime_range(3, last + 1)))


def make_params(checkout):
    """Return the commands that ``make params`` runs in a checkout, after its set-up."""
    script = checkout / "scripts" / "make_params.py"
    if script.exists():
        return [[sys.executable, script, "tables", *PRESETS]]
    options = ["--if-applicable", "--check", "--out=tables"]
    tables = [
        [*SAGE_SIDH, "params", prime, f"--target={target}", *options]
        for prime in PRESETS
        for target in ("generic", "pqcrypto-sidh")
    ]
    return [[*SAGE_SIDH, "audit", "--quiet"], *tables]


def jobs(checkout):
    """Return the commands of each job."""
    one_core = {
        "params, 4094 bits, 417 factors": ["params", f"4*{odd_primes(2879)}*4153-1", "--format=c"],
        "a prime of 5911 bits": [
            "primes",
            f"4*{odd_primes(4157)}*c-1",
            "--range=c=10:10",
            "--jobs=1",
        ],
        "prove x([16]P)": ["prove", "f.txt", "--spec=xmul:16", "--in=X,Z,k=(a+2)/4", "--out=X,Z"],
        "primes, the first five": [
            "primes",
            "2^a*3^b*5^c-1",
            "--bits=500:512",
            "--limit=5",
            "--jobs=1",
        ],
        "primes, three zero words": [
            "primes",
            "c*2^f-1",
            "--bits=250:256",
            "--limit=3",
            "--min-zero-words=3",
            "--jobs=1",
        ],
    }
    single = {job: [[*SAGE_SIDH, *arguments]] for job, arguments in one_core.items()}
    return {"make params": make_params(checkout), **single}


def seconds(checkout, job, limit):
    """Return the time of a job, or else whether it was ``stopped`` or has ``failed``."""
    paths = [str(checkout), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    with TemporaryDirectory() as folder:
        Path(folder, "f.txt").write_text(4 * DOUBLING)
        start = perf_counter()
        for words in jobs(checkout)[job]:
            timed = ["timeout", str(limit), *words]
            done = subprocess.run(timed, cwd=folder, env=environment, capture_output=True)
            if done.returncode:
                return "stopped" if done.returncode == 124 else "failed"
        return perf_counter() - start


def main(other, limit=300):
    print(f"{'job':38}{'ours':>10}{'other':>10}{'ratio':>8}")
    for job in jobs(ROOT):
        ours, theirs = seconds(ROOT, job, 300), seconds(Path(other).absolute(), job, limit)
        if isinstance(ours, str):
            sys.exit(f"{job}: {ours}")
        if isinstance(theirs, str):
            print(f"{job:38}{shown(ours):>10}{theirs:>10}", flush=True)
        else:
            print(f"{job:38}{shown(ours):>10}{shown(theirs):>10}{theirs / ours:8.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
