"""The tables that a key exchange needs for one torsion: its order, its bases and its strategy."""

from collections.abc import Iterator

from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion.prime_power import Torsion

BASES = TableSection[Torsion]("bases")
STRATEGIES = TableSection[Torsion]("strategies")


def _with_any_basis(torsion: Torsion) -> tuple[str, ...]:
    return ("e0", "plain") if torsion.ell == 2 else ("plain",)


def _if_used_for_plain_keys(torsion: Torsion) -> tuple[str, ...]:
    return () if torsion.has_plain_basis else ("plain",)


@BASES.register
def _order(torsion: Torsion) -> Iterator[Table]:
    yield Table(
        name=f"ell{torsion.ell}_order",
        entry="integer",
        groups=_with_any_basis(torsion),
        description=f"This is `{torsion.order_text}`, the largest power of {torsion.ell} that "
        "divides `p + 1`.",
        compute=lambda: torsion.order,
    )


@BASES.register
def _cofactor(torsion: Torsion) -> Iterator[Table]:
    yield Table(
        name=f"ell{torsion.ell}_cofactor",
        entry="integer",
        groups=_with_any_basis(torsion),
        description=f"This is the cofactor `(p + 1)/{torsion.order_text}`.",
        compute=lambda: torsion.cofactor,
    )


def _describe_triple(torsion: Torsion, curve: str) -> str:
    text = (
        "These are `x(P)`, `x(Q)` and `x(P - Q)`, where `P` and `Q` are a basis of the "
        f"{torsion.order_text}-torsion of the curve {curve}."
    )
    if torsion.ell == 2:
        return f"{text} The multiple of `Q` that has order 2 is (0, 0)."
    return text


@BASES.register
def _e0_basis_x(torsion: Torsion) -> Iterator[Table]:
    if torsion.ell == 2 and not torsion.why_no_e0_basis:
        yield Table(
            name="ell2_e0_basis_x",
            entry="fp2",
            shape=(3,),
            groups=("e0",),
            description=f"{_describe_triple(torsion, 'E0')} The basis is chosen by SQIsign's rule.",
            compute=lambda: torsion.e0_basis_x,
        )


@BASES.register
def _plain_basis_x(torsion: Torsion) -> Iterator[Table]:
    if torsion.has_plain_basis:
        yield Table(
            name=f"ell{torsion.ell}_plain_basis_x",
            entry="fp2",
            shape=(3,),
            groups=("plain",),
            description=f"{_describe_triple(torsion, 'E6')} Uncompressed keys are made with this "
            "basis.",
            compute=lambda: torsion.plain_basis_x,
        )


@BASES.register
def _basis_x(torsion: Torsion) -> Iterator[Table]:
    if not torsion.has_pairing_basis:
        return
    from_w, from_e0 = "the map `x -> x - 2`", "the 2-isogeny `x -> i*x*(x + i)/(x - i)`"
    yield Table(
        name=f"ell{torsion.ell}_basis_x",
        entry="fp2",
        shape=(3,),
        groups=_if_used_for_plain_keys(torsion),
        description=f"{_describe_triple(torsion, 'E6')} This basis is the image of the pairing "
        f"basis under {from_w if torsion.ell == 2 else from_e0}.",
        compute=lambda: torsion.basis_x,
    )


@BASES.register
def _pairing_basis(torsion: Torsion) -> Iterator[Table]:
    if not torsion.has_pairing_basis:
        return
    if torsion.ell == 2:
        curve = "W"
        form = (
            "The point `[2]Q` has both coordinates in GF(p), and `[2]P` has `x` and `y/i` in GF(p)."
        )
    else:
        curve, form = "E0", "Both coordinates of `P` are in GF(p), and `Q = (-x(P), i*y(P))`."
    users = ("pairings", "logarithms") if torsion.has_tables else ()
    yield Table(
        name=f"ell{torsion.ell}_pairing_basis",
        entry="fp2",
        shape=(2, 2),
        groups=(*_if_used_for_plain_keys(torsion), *users),
        description=f"This is the pairing basis of the {torsion.order_text}-torsion of the "
        f"curve {curve}: `x` and `y` of `P`, then `x` and `y` of `Q`. {form}",
        compute=lambda: torsion.pairing_basis,
    )


@STRATEGIES.register
def _strategy(torsion: Torsion) -> Iterator[Table]:
    if not torsion.has_strategy:
        return
    steps = torsion.strategy.leaves
    degree = 4 if torsion.ell == 2 else torsion.ell
    description = (
        f"This is the cheapest strategy for a chain of {steps} isogenies of degree {degree}, if "
        f"multiplying a point by {degree} costs {torsion.weights.multiplication} and taking it "
        f"through an isogeny costs {torsion.weights.evaluation}. To do `n` isogenies, read the "
        f"next entry `b`, keep the point, and multiply a copy `b` times by {degree}. Do the first "
        "`n - b` isogenies from that copy, taking all kept points through them. Then do the other "
        "`b` from the kept point. If `n = 1`, read no entry and just do the isogeny."
    )
    if torsion.ell == 2 and torsion.exponent % 2 == 1:
        description += " As the power of 2 is odd, one isogeny of degree 2 comes before the chain."
    yield Table(
        name=f"ell{torsion.ell}_strategy",
        entry="unsigned",
        shape=(steps - 1,),
        description=description,
        compute=torsion.strategy.flattened,
    )
