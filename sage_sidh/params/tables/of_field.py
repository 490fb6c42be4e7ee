"""The tables of the field: its prime, and the constants of Montgomery's multiplication."""

from collections.abc import Iterator

from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table, TableSection

FIELD = TableSection[Layout]()


@FIELD.register
def _modulus(layout: Layout) -> Iterator[Table]:
    yield Table(
        name="modulus", entry="integer", description="The prime p.", compute=lambda: layout.p
    )


@FIELD.register
def _one(layout: Layout) -> Iterator[Table]:
    yield Table(name="one", entry="fp", description="The element 1.", compute=lambda: 1)


@FIELD.register
def _montgomery_r2(layout: Layout) -> Iterator[Table]:
    if layout.montgomery:
        yield Table(
            name="montgomery_r2",
            entry="integer",
            description="R^2 mod p. A Montgomery product with it takes an integer to its stored "
            "form.",
            compute=lambda: pow(layout.R, 2, layout.p),
        )


@FIELD.register
def _montgomery_inverse(layout: Layout) -> Iterator[Table]:
    if layout.montgomery:
        yield Table(
            name="montgomery_inverse",
            entry="integer",
            description="-1/p mod R. Limb 0 is the factor of a Montgomery reduction that goes limb "
            "by limb.",
            compute=lambda: pow(-layout.p, -1, layout.R),
        )
