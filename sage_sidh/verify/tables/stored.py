"""One array under examination: its entries as Sage's values, and what is wrong with them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Any, Literal, NamedTuple

from sage_sidh.params.layout import Layout
from sage_sidh.params.sage_objects import SageField
from sage_sidh.params.table import Entry
from sage_sidh.verify.tables.arrays import Array

#: Past this many wrong entries in one array, the rest are only counted.
_LISTED = 5


class Location(NamedTuple):
    """A word or an entry of an array, or a whole symbol if the index is empty."""

    file: str
    line: int
    symbol: str
    index: tuple[int, ...] = ()  # type: ignore[assignment]

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.symbol}{''.join(f'[{k}]' for k in self.index)}"


class Remark(NamedTuple):
    """Something to report. Several locations are entries that disagree with each other."""

    kind: Literal["wrong", "unreadable", "unjudged", "missing", "note"]
    locations: tuple[Location, ...]
    message: str

    def __str__(self) -> str:
        return f"{' and '.join(map(str, self.locations))}: {self.kind}: {self.message}"


class Unjudged(Exception):
    """An array cannot be judged, because what defines it is missing or is itself wrong."""


class Misshapen(Exception):
    """An array does not have the length that its meaning requires."""


class Stored:
    """An array whose meaning is known. Entries are numbered in a row."""

    def __init__(self, file: str, array: Array, layout: Layout, sage: SageField) -> None:
        self.file = file
        self.array = array
        self.layout = layout
        self.sage = sage
        self.entry: Entry = "fp"
        self.remarks: list[Remark] = []
        self._faulty: set[int] = set()

    @property
    def is_sound(self) -> bool:
        """Whether nothing has been found against it."""
        return all(remark.kind == "note" for remark in self.remarks)

    @property
    def width(self) -> int:
        """The words of one entry."""
        return {"fp2": 2, "fp": 1, "integer": 1}.get(self.entry, 0) * self.layout.limbs or 1

    def location(self, word: int | None = None, span: int = 1) -> Location:
        """Return the place of the ``span`` words that start at ``word``."""
        array = self.array
        if word is None:
            return Location(self.file, array.line, array.name)
        dimensions, index = array.dimensions, []
        for k in range(len(dimensions)):
            if span < prod(dimensions[k:]) or len(dimensions) == 1 or span == 1:
                index.append(word // prod(dimensions[k + 1 :]) % (dimensions[k] if k else 2**63))
        return Location(self.file, array.line_at(word), array.name, tuple(index))

    def at(self, entry: int) -> Location:
        """Return the place of an entry."""
        return self.location(entry * self.width, self.width)

    def remark(self, kind: Any, message: str, *locations: Location) -> None:
        """Record something about the array."""
        self.remarks.append(Remark(kind, locations or (self.location(),), message))

    def wrong(self, entry: int, message: str, *locations: Location) -> None:
        """Record that an entry is wrong, or that several disagree."""
        if entry not in self._faulty and len(self._faulty) < _LISTED:
            self.remark("wrong", message, *(locations or [self.at(entry)]))
        self._faulty.add(entry)

    def finish(self) -> None:
        """Count the wrong entries that were not listed."""
        if len(self._faulty) > _LISTED:
            self.remark("wrong", f"{len(self._faulty) - _LISTED} more entries are wrong")

    def shaped(self, entry: Entry, count: int | None = None) -> "Stored":
        """Declare the type of the entries and, if it is known, their number."""
        self.entry, array = entry, self.array
        wanted = len(array.words) if count is None else count * self.width
        if array.is_open and len(array.words) < wanted:
            array.words += [0] * (wanted - len(array.words))
        if len(array.words) != wanted or wanted % self.width or (count is None and not wanted):
            needed = f"{wanted}" if count is not None else f"a positive multiple of {self.width}"
            raise Misshapen(f"it has {len(array.words)} words, and should have {needed}")
        bits = self.layout.word if self.width > 1 or entry in ("fp", "integer") else 32
        if array.bits not in (None, bits):
            raise Misshapen(f"its type has {array.bits} bits, and should have {bits}")
        return self

    @cached_property
    def values(self) -> list[Any]:
        """The entries: elements of Sage's field, or integers."""
        words, layout = self.array.words, self.layout
        if self.entry in ("unsigned", "signed"):
            return words
        if words and (min(words) < 0 or max(words) >> layout.radix):
            for k, word in enumerate(words):
                if word < 0 or word >> layout.radix:
                    self.wrong(
                        k // self.width,
                        f"the limb does not fit in {layout.radix} bits",
                        self.location(k),
                    )
        integers = [
            layout.join(words[k : k + layout.limbs]) for k in range(0, len(words), layout.limbs)
        ]
        if self.entry == "integer":
            return integers
        for k, integer in enumerate(integers):
            if integer >= layout.p:
                place = self.location(k * layout.limbs, layout.limbs)
                self.wrong(
                    k * layout.limbs // self.width, "the element is not reduced modulo p", place
                )
        parts = list(map(layout.decode, integers))
        pairs = zip(parts[::2], parts[1::2]) if self.entry == "fp2" else ((a, 0) for a in parts)
        return list(map(self.sage.element, pairs))

    def _words_of(self, value: Any) -> Sequence[int]:
        if self.entry in ("unsigned", "signed"):
            return [value]
        if self.entry == "integer":
            return self.layout.split([value])
        return self.layout.split(
            map(self.layout.encode, self.sage.pair(value)[: 1 + (self.entry == "fp2")])
        )

    def expect(
        self, entry: Entry, wanted: Iterable[Any], meaning: str, basis: Location | None = None
    ) -> None:
        """Compare all entries with what they must be. ``basis`` is what they were derived from."""
        wanted = list(wanted)
        pairs = zip(self.shaped(entry, len(wanted)).values, wanted)
        differing = [k for k, (got, value) in enumerate(pairs) if got != value]
        if basis and len(differing) > max(_LISTED, len(wanted) // 4):
            message = (
                f"{len(differing)} of {len(wanted)} entries are not {meaning}, so these disagree"
            )
            self.remark("wrong", message, self.at(differing[0]), basis)
            return
        for k in differing:
            stored = enumerate(
                self.array.words[k * self.width : (k + 1) * self.width], k * self.width
            )
            words = [
                at for (at, word), own in zip(stored, self._words_of(wanted[k])) if word != own
            ]
            self.wrong(k, f"it is not {meaning}", self.location(words[0]) if words else self.at(k))
