"""Time each command and public function on primes from 27 to 4005 bits."""

import gc
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from timing import SAGE_SIDH, command, shown

PRIMES = {
    "27 bits": "2^15*3^8-1",
    "546 bits": "2^273*3^172-1",
    "p751": "p751",
    "4005 bits": "2^2006*3^1261-1",
}


def commands(prime, folder):
    yield "params", ["params", prime, "--out", folder, "--name=t"]
    yield "check t.h", ["check", folder / "t.h", "--prime", prime]
    yield "kat, one record", ["kat", prime, "--count=1"]
    yield "kat, one compressed record", ["kat", f"{prime}_compressed", "--count=1"]


def functions(prime):
    """Yield a name before each step. The time until the next name is that step's."""
    from sage_sidh import Parameters, generate, protocol

    yield "Parameters"
    parameters = Parameters(prime)
    yield "generate"
    generate(parameters)
    yield "basis"
    P, Q = parameters.basis(3)
    yield "isogeny_chain"
    phi = protocol.isogeny_chain(P)
    yield "image of a point"
    image = phi(Q)
    yield "dual and its image"
    phi.dual()(image)
    yield "torsion_basis"
    R, S = protocol.torsion_basis(phi.codomain(), 3)
    yield "five_pairings"
    protocol.five_pairings(R, S, R + S, R - S)
    yield "compress"
    scalars = protocol.compress(R + S, R - S)
    yield "decompress"
    protocol.decompress(scalars)
    yield "table_pairings"
    values = protocol.table_pairings(parameters, 3, parameters.pairing_basis(3)[1])
    yield "discrete_log"
    protocol.discrete_log(parameters, 3, values[0])
    yield "SIDH key, with its table"
    sidh, secret = protocol.SIDH(prime), parameters.torsion(3).order * 1000 // 3141
    sidh.public_key("B", secret)
    yield "SIDH key, the next"
    sidh.public_key("B", secret // 2)
    yield "CostelloHisilSIDH key"
    protocol.CostelloHisilSIDH(parameters).public_key("B", 5)
    yield "SIDH2017 key, compressed"
    old = protocol.SIDH2017(parameters)
    old.compress("A", old.public_key("A", 2))


def main():
    rows = {}
    # Commands come first: a child's peak memory includes that of its parent at the fork.
    for prime in PRIMES.values():
        with TemporaryDirectory() as folder:
            for job, words in commands(prime, Path(folder)):
                start, megabytes = perf_counter(), command(*SAGE_SIDH, *words)()
                rows.setdefault(job, []).append(
                    f"{shown(perf_counter() - start)}, {megabytes:.0f} MB"
                )
    import sage.all  # noqa: F401

    gc.freeze()  # Otherwise one arbitrary step pays for a collection of all of Sage.

    for prime in PRIMES.values():
        marks = [(job, perf_counter()) for job in functions(prime)] + [("", perf_counter())]
        for (job, start), (_, end) in pairwise(marks):
            rows.setdefault(job, []).append(shown(end - start))
    for job, cells in {"first call": PRIMES, **rows}.items():
        print(f"{job:28}" + "".join(f"{cell:>18}" for cell in cells))


if __name__ == "__main__":
    main()
