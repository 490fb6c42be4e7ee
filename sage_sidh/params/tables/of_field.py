"""The tables of the field: its prime, and the constants of Montgomery's multiplication."""

from collections.abc import Iterator

from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table, TableSection

FIELD = TableSection[Layout]("field")


@FIELD.register
def _modulus(layout: Layout) -> Iterator[Table]:
    yield Table(
        name="modulus",
        entry="integer",
        description="This is the prime `p`.",
        compute=lambda: layout.p,
    )


@FIELD.register
def _one(layout: Layout) -> Iterator[Table]:
    yield Table(name="one", entry="fp", description="This is the number 1.", compute=lambda: 1)


@FIELD.register
def _montgomery_r2(layout: Layout) -> Iterator[Table]:
    if layout.montgomery:
        yield Table(
            name="montgomery_r2",
            entry="integer",
            description="This is `R^2 mod p`. To put an integer into Montgomery form, take its "
            "Montgomery product with this.",
            compute=lambda: pow(layout.R, 2, layout.p),
        )


@FIELD.register
def _montgomery_inverse(layout: Layout) -> Iterator[Table]:
    if layout.montgomery:
        yield Table(
            name="montgomery_inverse",
            entry="integer",
            description="This is `-1/p mod R`. A Montgomery reduction that goes limb by limb needs "
            "only its limb 0.",
            compute=lambda: pow(-layout.p, -1, layout.R),
        )
