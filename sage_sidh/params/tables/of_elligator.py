"""The Elligator tables, which give torsion bases on any curve ([PDJ2020]_, §3 and §4)."""

from collections.abc import Iterator

from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion import elligator

ELLIGATOR = TableSection[Parameters]("elligator")


def _chance_of_running_out(ell: int, length: int) -> str:
    bits = elligator.shortfall_bits(ell, length)
    if bits < 0.05:
        return "A table this short never suffices, so compute further entries as they are needed."
    return f"The chance that the table runs out first is about 2^-{bits:.1f}."


def _entangled_pair(parameters: Parameters, *, square: bool) -> Iterator[Table]:
    """Yield the `r` and the `v` for which `v` is a square, or is not."""
    field = parameters.arithmetic
    u = elligator.entangled_u(field)
    rs = elligator.entangled_r(field, square, parameters.entangled_length)
    kind, opposite = ("square", "non-square") if square else ("nonsquare", "square")
    yield Table(
        name=f"entangled_r_{kind}",
        entry="fp",
        shape=(len(rs),),
        description=f"This lists the least integers `r >= 1` for which `1 + u*r^2` is a "
        f"{'square' if square else 'non-square'} in GF(p^2), where `u = 2i`.",
        compute=lambda: rs,
    )
    yield Table(
        name=f"entangled_v_{kind}",
        entry="fp2",
        shape=(len(rs),),
        description="This lists `v = 1/(1 + u*r^2)` for the first `r` that make it a "
        f"{'square' if square else 'non-square'}. It finds a basis of the 2-power torsion of a "
        f"curve `y^2 = x^3 + a*x^2 + x` whose `a` is a {opposite}. Try each `v` until `x = -a*v` "
        "is the abscissa of a point. Then so is `-x - a`, and the two points, times the cofactor, "
        f"are a basis. {_chance_of_running_out(2, len(rs))}",
        compute=lambda: [elligator.v(field, u, r) for r in rs],
    )


@ELLIGATOR.register
def _entangled(parameters: Parameters) -> Iterator[Table]:
    if not parameters.torsion(2).has_tables:
        return
    yield Table(
        name="entangled_u",
        entry="fp2",
        description="This is `u = 2i`, the square of `1 + i`. The tables that find 2-power bases "
        "are made with it.",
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
        description=f"This is `U = {U[0]} + i`, which is not a square in GF(p^2). The table that "
        "finds bases of odd order is made with it.",
        compute=lambda: U,
    )
    chance = _chance_of_running_out(primes[0], length)
    others = " (that of a larger prime needs fewer tries)" if len(primes) > 1 else ""
    yield Table(
        name="elligator_v",
        entry="fp2",
        shape=(length,),
        description="Entry `[r - 1]` is `v = 1/(1 + U*r^2)`. On any curve `y^2 = x^3 + a*x^2 + x`, "
        "one of `x = -a*v` and `-x - a` is the abscissa of a point. To find a basis of odd order, "
        "try the entries until two such points, times the cofactor, span the "
        f"{primes[0]}-power torsion{others}. {chance}",
        compute=lambda: [elligator.v(field, U, r) for r in range(1, length + 1)],
    )
