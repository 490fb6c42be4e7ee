r"""
What a table is, and how its definition is registered.

A :class:`Table` is a named array with a type of entry, a shape and a description. It knows nothing
of limbs or languages: a layout turns it into words, and a target writes those. Its shape is known
before its values are computed, so that sizes can be weighed and refused at once.

EXAMPLES:

One element `1 + 2i`, in two layouts. In Montgomery form each part is multiplied by `R = 2^{64}`::

    sage: from sage_sidh.params.tables.layout import Layout
    sage: from sage_sidh.params.tables.table import Table
    sage: table = Table(name="z", entry="fp2", description="1 + 2i.", compute=lambda: (1r, 2r))
    sage: table.words(Layout.choose(431, montgomery=False))
    (1, 2)
    sage: table.words(Layout.choose(431)) == (2^64 % 431, 2 * 2^64 % 431)
    True
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Generic, Literal, TypeAlias, TypeVar, cast

from sage_sidh._support.errors import InputError
from sage_sidh.params.tables.layout import Layout

#: The most words in all tables of a file. ``check`` can read any file of this size.
MAX_TABLE_WORDS = 2**22

#: ``fp`` and ``fp2`` are field elements. An ``integer`` has as many limbs, but is never in
#: Montgomery form. ``unsigned`` and ``signed`` are integers of 32 bits.
Entry: TypeAlias = Literal["fp", "fp2", "integer", "unsigned", "signed"]
_SMALL_INTEGER_BYTES = 4

#: An integer, or lists and tuples of integers that are all nested to the same depth.
Nested: TypeAlias = "int | Sequence[Nested]"


@dataclass(frozen=True, kw_only=True)
class Table:
    """A named array of constants."""

    name: str
    entry: Entry
    #: The lengths of the nested lists of entries. By default the table is one entry.
    shape: tuple[int, ...] = ()
    #: What the entries are, in sentences, with each formula between backticks. This becomes the
    #: comment above the table.
    description: str
    #: The groups of ``--only`` that it is in. Its section adds its own.
    groups: tuple[str, ...] = ()
    #: Returns the entries in order, with an element of GF(p^2) as the pair of its parts.
    compute: Callable[[], Nested]

    @property
    def plain_description(self) -> str:
        """The description for a language whose comments are not Markdown."""
        return self.description.replace("`", "")

    @property
    def has_limbs(self) -> bool:
        """Whether an entry is made of limbs, and not one 32-bit integer."""
        return self.entry not in ("unsigned", "signed")

    @property
    def is_empty(self) -> bool:
        """Whether the table has no entry, like the strategy for a single isogeny."""
        return 0 in self.shape

    @cached_property
    def values(self) -> list[int]:
        """The integers of the table in a row, real parts before imaginary ones."""
        level: list[Nested] = [self.compute()]
        while level and isinstance(level[0], tuple | list):
            level = [item for group in cast("list[Sequence[Nested]]", level) for item in group]
        parts = 2 if self.entry == "fp2" else 1
        if len(level) != parts * prod(self.shape):
            raise AssertionError(f"the table {self.name} does not have its declared shape")
        return cast("list[int]", level)

    def dimensions(self, layout: Layout) -> tuple[int, ...]:
        """Return the shape of the array of words."""
        if self.entry == "fp2":
            return (*self.shape, 2, layout.limbs)
        if self.has_limbs:
            return (*self.shape, layout.limbs)
        return self.shape

    def size(self, layout: Layout) -> int:
        """Return the bytes that the table takes in memory."""
        word_bytes = layout.word // 8 if self.has_limbs else _SMALL_INTEGER_BYTES
        return word_bytes * prod(self.dimensions(layout))

    def words(self, layout: Layout) -> Sequence[int]:
        """Return the stored words in a row."""
        if self.entry in ("fp", "fp2"):
            return layout.split(map(layout.encode, self.values))
        if self.entry == "integer":
            if max(self.values) >= layout.R:  # The order 2^n, if p = 2^n - 1 fills its limbs.
                bits = int(max(self.values)).bit_length()
                raise InputError(
                    f"{self.name} needs {bits} bits, and the limbs of p hold only "
                    f"{layout.radix * layout.limbs}; choose another --radix, or leave this table "
                    "out with --only field,chains"
                )
            return layout.split(self.values)
        return self.values


Subject = TypeVar("Subject")


class TableSection(Generic[Subject]):
    """
    The definitions of some neighbouring tables of a file, which are all about one kind of subject,
    such as a torsion. They all belong to one ``group``.

    A *definition* is a function that takes the subject and yields its table, or nothing if this
    subject has none. It leaves all slow work to the table's ``compute``.
    """

    def __init__(self, group: str) -> None:
        self.group = group
        self._definitions: list[Callable[[Subject], Iterator[Table]]] = []

    def register(
        self, definition: Callable[[Subject], Iterator[Table]]
    ) -> Callable[[Subject], Iterator[Table]]:
        """Add a definition at the end of the section. This is a decorator."""
        self._definitions.append(definition)
        return definition

    def tables(self, subject: Subject) -> list[Table]:
        """Return the tables that a subject has, in the order of their definitions."""
        tables = [table for definition in self._definitions for table in definition(subject)]
        return [replace(table, groups=(self.group, *table.groups)) for table in tables]


def counted(number: int, noun: str) -> str:
    """Return a number and a noun for a description, such as "1 squaring" or "2 squarings"."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def word_count(tables: Iterable[Table], layout: Layout) -> int:
    """Return the words that some tables take, without computing them."""
    return sum(prod(table.dimensions(layout)) for table in tables)


def refuse_oversize(tables: Iterable[Table], layout: Layout, advice: str) -> None:
    """Refuse tables that together pass the limit."""
    words = word_count(tables, layout)
    if words > MAX_TABLE_WORDS:
        raise InputError(
            f"the tables would take {words:,} words, above the limit of {MAX_TABLE_WORDS:,}; "
            f"{advice}"
        )
