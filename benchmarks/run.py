"""Time every job beside what a Sage or PARI user would otherwise run."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sage.all import QQ, ZZ, EllipticCurve, pari, polygen, proof, set_random_seed
from timing import SAGE_SIDH, command, seconds, shown

from sage_sidh import Parameters, derive, protocol
from sage_sidh.params.primes.primality import prove_prime

HERE = Path(__file__).parent


def baseline(name, *arguments):
    return command(sys.executable, HERE / "baselines" / f"{name}.py", *arguments)


def commands(folder):
    tables = baseline("tables", 372, 239)
    yield "params p751", command(*SAGE_SIDH, "params", "p751", "--out", folder), tables
    yield "check p751.h", command(*SAGE_SIDH, "check", folder / "p751.h", "--prime=p751"), tables
    search = [*SAGE_SIDH, "primes", "2^a*3^b-1", "--bits=2000:2400", "--balance=32"]
    loop = baseline("primes", 2000, 2400, 32)
    yield "primes, one core", command(*search, "--jobs=1"), loop
    yield "primes, two cores", command(*search, "--jobs=2"), loop
    yield "audit", command(*SAGE_SIDH, "audit"), baseline("odd_isogeny", 7)
    (folder / "f.txt").write_text("s = (X+Z)^2; d = (X-Z)^2; U = s*d; V = (s-d)*(d + k*(s-d))")
    names = ["--in=X=X,Z=Z,k=(a+2)/4", "--out=U=X,V=Z"]
    prove = command(*SAGE_SIDH, "prove", folder / "f.txt", "--spec=xdbl", *names)
    yield "prove a doubling", prove, baseline("doubling")


def functions():
    p = 2**372 * 3**239 - 1
    yield "proof that p751 is prime", lambda: prove_prime(p), lambda: pari(p).isprime()
    a = polygen(QQ, "a")

    def sages_multiple():
        curve = EllipticCurve(a.parent().fraction_field(), [0, a, 0, 1, 0])
        return curve.multiplication_by_m(7, x_only=True)

    yield "derive x([7]P)", lambda: derive("xmul", 7), sages_multiple
    for name in ("p434", "p751"):
        for ell in (2, 3):
            for job, ours, theirs in protocol_steps(Parameters(name), ell):
                yield f"{job}, {name}, order {ell}^e", ours, theirs


def protocol_steps(parameters, ell):
    n, sidh = ZZ(parameters.torsion(ell).order), protocol.SIDH(parameters)
    (P, Q), others = parameters.basis(ell), parameters.basis(5 - ell)

    def sages_key():
        # A repeated secret is Sage's best case: it finds the chain's curves in its cache.
        kernel = P + n // 7 * Q
        kernel.set_order(n, check=False)
        phi = P.curve().isogeny(kernel, algorithm="factored")
        R, S = map(phi, others)
        return R.x(), S.x(), (R - S).x()

    yield "key generation", lambda: sidh.public_key("AB"[ell - 2], ZZ.random_element(n)), sages_key
    fixed = parameters.pairing_basis(ell)
    points = [(parameters.p + 1) // n * fixed[0].curve().random_point() for _ in range(2)]
    yield (
        "four pairings",
        lambda: [protocol.table_pairings(parameters, ell, U) for U in points],
        lambda: [T.tate_pairing(U, n, 2) for T in fixed for U in points],
    )
    g = fixed[0].tate_pairing(fixed[1], n, 2)
    h = g ** ZZ.random_element(n)
    yield "logarithm", lambda: protocol.discrete_log(parameters, ell, h), lambda: h.log(g, order=n)


def main():
    set_random_seed(0)
    proof.all(False)
    print(f"{'job':38}{'ours':>10}{'baseline':>10}{'ratio':>8}")
    with TemporaryDirectory() as folder:
        for jobs in (commands(Path(folder)), functions()):
            for job, *pair in jobs:
                ours, theirs = map(seconds, pair)
                print(
                    f"{job:38}{shown(ours):>10}{shown(theirs):>10}{theirs / ours:8.1f}", flush=True
                )


if __name__ == "__main__":
    main()
