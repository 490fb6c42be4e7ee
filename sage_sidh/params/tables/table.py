r"""
A table: a typed, described array. Its shape is known before its values are computed, so that
sizes can be weighed and refused at once.

EXAMPLES::

    sage: from sage_sidh.params.tables.layout import Layout
    sage: from sage_sidh.params.tables.table import Table
    sage: table = Table("pair", "fp2", (1,), "An example.", lambda: [(1r, 2r)])
    sage: layout = Layout.choose(431, montgomery=False)
    sage: table.dimensions(layout), table.words(layout), table.size(layout)
    ((1, 2, 1), (1, 2), 16)
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, Literal

from sage_sidh._support.errors import InputError
from sage_sidh.params.tables.layout import Layout

MAX_TABLE_BYTES = 2**27

#: Field elements; integers in limbs, which are never in Montgomery form; and small integers.
Entry = Literal["fp", "fp2", "integer", "unsigned", "signed"]


@dataclass(frozen=True)
class Table:
    """An array of ``entry`` values. ``compute`` returns them, nested in any way."""

    name: str
    entry: Entry
    shape: tuple[int, ...]
    description: str
    compute: Callable[[], Any]

    @property
    def has_limbs(self) -> bool:
        """Whether an entry is made of limbs, and not one 32-bit integer."""
        return self.entry not in ("unsigned", "signed")

    @cached_property
    def values(self) -> list[Any]:
        """The integers of the table in a row, real parts before imaginary ones."""
        values = [self.compute()]
        while values and isinstance(values[0], tuple | list):
            values = [value for group in values for value in group]
        if len(values) != prod(self.shape) * (2 if self.entry == "fp2" else 1):
            raise AssertionError(f"the table {self.name} does not have its declared shape")
        return values

    def dimensions(self, layout: Layout) -> tuple[int, ...]:
        """Return the shape of the array of words."""
        return self.shape + (2,) * (self.entry == "fp2") + (layout.limbs,) * self.has_limbs

    def size(self, layout: Layout) -> int:
        """Return the bytes that the table takes in memory."""
        return prod(self.dimensions(layout)) * (layout.word // 8 if self.has_limbs else 4)

    def words(self, layout: Layout) -> Sequence[int]:
        """Return the stored words in a row."""
        if not self.has_limbs:
            return self.values
        return layout.split(
            self.values if self.entry == "integer" else map(layout.encode, self.values)
        )


def refuse_oversize(tables: Iterable[Table], layout: Layout) -> None:
    """Refuse tables that together pass the limit, before any is computed."""
    total = sum(table.size(layout) for table in tables)
    if total > MAX_TABLE_BYTES:
        raise InputError(
            f"the tables would take {total} bytes, above the limit of {MAX_TABLE_BYTES}; "
            "choose smaller windows"
        )
