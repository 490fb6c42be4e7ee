"""The Elligator tables, which give torsion bases on any curve ([PDJ2020]_, §3 and §4)."""

from collections.abc import Iterator

from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion import elligator

ELLIGATOR = TableSection[Parameters]()


def _chance_of_running_out(ell: int, length: int) -> str:
    return f"2^-{abs(elligator.shortfall_bits(ell, length)):.1f}"


def _entangled_pair(parameters: Parameters, *, square: bool) -> Iterator[Table]:
    """Yield the `r` and the `v` for which `v` is a square, or is not."""
    field = parameters.arithmetic
    u = elligator.entangled_u(field)
    rs = elligator.entangled_r(field, square, parameters.entangled_length)
    kind, opposite = ("square", "nonsquare") if square else ("nonsquare", "square")
    yield Table(
        name=f"entangled_r_{kind}",
        entry="fp",
        shape=(len(rs),),
        description=f"The first integers r >= 1 for which 1 + u*r^2 is a {kind} in GF(p^2), "
        "ascending.",
        compute=lambda: rs,
    )
    yield Table(
        name=f"entangled_v_{kind}",
        entry="fp2",
        shape=(len(rs),),
        description=f"v = 1/(1 + u*r^2) for those r. If the coefficient a is a {opposite}, the "
        "first x = -a*v on the curve gives, with -x - a, an entangled 2-power basis. The chance "
        f"of running out of entries is about {_chance_of_running_out(2, len(rs))}.",
        compute=lambda: [elligator.v(field, u, r) for r in rs],
    )


@ELLIGATOR.register
def _entangled(parameters: Parameters) -> Iterator[Table]:
    if not parameters.torsion(2).has_tables:
        return
    yield Table(
        name="entangled_u",
        entry="fp2",
        description="The square u = 2i = (1 + i)^2.",
        compute=lambda: elligator.entangled_u(parameters.arithmetic),
    )
    yield from _entangled_pair(parameters, square=True)
    yield from _entangled_pair(parameters, square=False)


@ELLIGATOR.register
def _for_odd_orders(parameters: Parameters) -> Iterator[Table]:
    primes = [ell for ell, torsion in parameters.torsions.items() if ell > 2 and torsion.has_tables]
    if not primes:
        return
    field, length = parameters.arithmetic, parameters.elligator_length
    U = elligator.non_square(field)
    yield Table(
        name="elligator_u",
        entry="fp2",
        description=f"The non-square U = {U[0]} + i.",
        compute=lambda: U,
    )
    chance = _chance_of_running_out(primes[0], length)
    if len(primes) > 1:
        chance += ", and it is smaller for larger primes"
    yield Table(
        name="elligator_v",
        entry="fp2",
        shape=(length,),
        description="Entry [r - 1] is v = 1/(1 + U*r^2). One of x = -a*v and -x - a is on the "
        "curve with coefficient a. The chance of running out of entries before two points span "
        f"the {primes[0]}-power torsion is about {chance}.",
        compute=lambda: [elligator.v(field, U, r) for r in range(1, length + 1)],
    )
