"""The tables that a key exchange needs for one torsion: its order, its bases and its strategy."""

from collections.abc import Iterator

from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion.prime_power import Torsion

BASES = TableSection[Torsion]()


@BASES.register
def _order(torsion: Torsion) -> Iterator[Table]:
    yield Table(
        name=f"ell{torsion.ell}_order",
        entry="integer",
        description=f"The order {torsion.order_text}.",
        compute=lambda: torsion.order,
    )


@BASES.register
def _cofactor(torsion: Torsion) -> Iterator[Table]:
    yield Table(
        name=f"ell{torsion.ell}_cofactor",
        entry="integer",
        description=f"The cofactor (p + 1)/{torsion.order_text}.",
        compute=lambda: torsion.cofactor,
    )


def _describe_triple(torsion: Torsion) -> str:
    text = f"x(P), x(Q), x(P - Q) for a basis of the {torsion.order_text}-torsion of E6"
    if torsion.ell == 2:
        return f"{text}, with Q above (0, 0)."
    return f"{text}."


@BASES.register
def _plain_basis_x(torsion: Torsion) -> Iterator[Table]:
    if torsion.has_plain_basis:
        yield Table(
            name=f"ell{torsion.ell}_plain_basis_x",
            entry="fp2",
            shape=(3,),
            description=f"{_describe_triple(torsion)} Uncompressed keys are made with it.",
            compute=lambda: torsion.plain_basis_x,
        )


@BASES.register
def _basis_x(torsion: Torsion) -> Iterator[Table]:
    if not torsion.has_pairing_basis:
        return
    from_w, from_e0 = "(x, y) -> (x - 2, y)", "the 2-isogeny x -> i*x*(x + i)/(x - i)"
    yield Table(
        name=f"ell{torsion.ell}_basis_x",
        entry="fp2",
        shape=(3,),
        description=f"{_describe_triple(torsion)} It is the image of the pairing basis under "
        f"{from_w if torsion.ell == 2 else from_e0}.",
        compute=lambda: torsion.basis_x,
    )


@BASES.register
def _pairing_basis(torsion: Torsion) -> Iterator[Table]:
    if not torsion.has_pairing_basis:
        return
    if torsion.ell == 2:
        curve, form = "W", "[2]P has x in GF(p) and y in i*GF(p); [2]Q is defined over GF(p)"
    else:
        curve, form = "E0", "P is defined over GF(p), and Q = (-x(P), i*y(P))"
    yield Table(
        name=f"ell{torsion.ell}_pairing_basis",
        entry="fp2",
        shape=(2, 2),
        description="The points P then Q, each as x then y: a basis of the "
        f"{torsion.order_text}-torsion of {curve}. {form}.",
        compute=lambda: torsion.pairing_basis,
    )


@BASES.register
def _strategy(torsion: Torsion) -> Iterator[Table]:
    if not torsion.has_strategy:
        return
    steps = torsion.strategy.leaves
    degree = 4 if torsion.ell == 2 else torsion.ell
    description = (
        f"An optimal strategy for {steps} isogenies of degree {degree}, if multiplying a point "
        f"by {degree} costs {torsion.weights.multiplication} and evaluating an isogeny costs "
        f"{torsion.weights.evaluation}. S(1) is empty, and S(n) is b, then S(n - b), then S(b): "
        f"keep the point, multiply it b times by {degree}, and go on."
    )
    if torsion.ell == 2 and torsion.exponent % 2 == 1:
        description += " One 2-isogeny comes first."
    yield Table(
        name=f"ell{torsion.ell}_strategy",
        entry="unsigned",
        shape=(steps - 1,),
        description=description,
        compute=torsion.strategy.flattened,
    )
