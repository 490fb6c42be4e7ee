"""Timing functions and commands."""

import os
import subprocess
import sys
from time import perf_counter

SAGE_SIDH = [sys.executable, "-m", "sage_sidh"]


def seconds(function):
    """Return the least time of some calls: two at least, and more while they take under 2 s."""
    times = []
    while len(times) < 2 or (sum(times) < 2 and len(times) < 50):
        start = perf_counter()
        function()
        times.append(perf_counter() - start)
    return min(times)


def command(*words):
    """Return a function that runs a command, which must succeed, and gives its peak megabytes."""

    def run():
        process = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {words}")
        return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    return run


def shown(time):
    return f"{time:.2f} s" if time >= 0.1 else f"{1000 * time:.3g} ms"
