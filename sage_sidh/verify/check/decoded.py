r"""
From the words of an array to Sage's values, and from a wrong value back to the word at fault.

An integer is stored as limbs, least significant first. An element `a` of `\mathbb{F}_p` is the
integer `aR \bmod p` in Montgomery form, and otherwise `a`. An element of `\mathbb{F}_{p^2}` is its
real part, then its imaginary part.

EXAMPLES::

    sage: from sage_sidh.verify.check.decoded import LimbLayout
    sage: layout = LimbLayout(word=8, radix=5, limbs=2, montgomery=True)
    sage: layout.R, layout.join([3, 1]), layout.split(35)
    (1024, 35, [3, 1])
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Any, Literal, NamedTuple

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.remarks import Location, Misshapen, Remark, RemarkKind
from sage_sidh.verify.check.stored import StoredArray

#: Field elements; integers in limbs, which are never in Montgomery form; and 32-bit integers.
Entry = Literal["fp", "fp2", "integer", "unsigned", "signed"]

#: Past this many wrong entries in one array, the rest are only counted.
_LISTED = 5


class LimbLayout(NamedTuple):
    """An integer is ``limbs`` words of ``word`` bits, of which ``radix`` bits are used."""

    word: int
    radix: int
    limbs: int
    montgomery: bool

    @property
    def R(self) -> int:
        """The least integer that does not fit."""
        return 1 << (self.radix * self.limbs)

    def join(self, limbs: Sequence[int]) -> int:
        """Return the integer with these limbs."""
        total = 0
        for limb in reversed(limbs):
            total = (total << self.radix) + limb
        return total

    def split(self, integer: int) -> list[int]:
        """Return the limbs of an integer."""
        return [(integer >> (self.radix * k)) % 2**self.radix for k in range(self.limbs)]

    def entry_dimensions(self, entry: Entry) -> tuple[int, ...]:
        """Return how the words of one entry are nested."""
        if entry == "fp2":
            return (2, self.limbs)
        return (self.limbs,) if entry in ("fp", "integer") else ()


class DecodedArray:
    """An array under examination, with the ``remarks`` on it. Entries are numbered in a row."""

    def __init__(self, array: StoredArray, layout: LimbLayout, field: BaseField) -> None:
        self.array = array
        self.layout = layout
        self.field = field
        #: What an entry is, once :meth:`declare` has said so.
        self.entry: Entry = "unsigned"
        self.is_misshapen = False
        self.remarks: list[Remark] = []
        self._faulty: set[int] = set()
        self._factor = layout.R % field.p if layout.montgomery else 1

    @property
    def is_sound(self) -> bool:
        """Whether nothing has been found against it."""
        return all(remark.kind == "note" for remark in self.remarks)

    @property
    def _has_limbs(self) -> bool:
        return self.entry not in ("unsigned", "signed")

    @property
    def width(self) -> int:
        """The words of one entry."""
        return prod(self.layout.entry_dimensions(self.entry))

    def location(self, word: int | None = None, span: int = 1) -> Location:
        """Return the place of the ``span`` words that start at ``word``, or of the whole array."""
        array = self.array
        if word is None:
            return Location(*array.place, array.name)
        dimensions, index = array.dimensions, []
        for k, length in enumerate(dimensions):
            if span < prod(dimensions[k:]) or len(dimensions) == 1 or span == 1:
                index.append(word // prod(dimensions[k + 1 :]) % length)
        place = array.locate(word) if array.locate else array.place
        return Location(*place, array.name, tuple(index))

    def at(self, entry: int) -> Location:
        """Return the place of an entry."""
        return self.location(entry * self.width, self.width)

    def remark(self, kind: RemarkKind, message: str, *locations: Location) -> None:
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

    def declare(self, entry: Entry, count: int | None = None) -> None:
        """Say what the entries are and, if it is fixed, how many. Raise if the array differs."""
        self.entry = entry
        words = self.array.words
        if count is None:
            fits = len(words) > 0 and len(words) % self.width == 0
            needed = f"a positive multiple of {self.width}"
        else:
            fits = len(words) == count * self.width
            needed = str(count * self.width)
        if not fits:
            raise Misshapen(f"it has {len(words)} words, and should have {needed}")
        bits = self.layout.word if self._has_limbs else 32
        if self.array.bits not in (None, bits):
            raise Misshapen(f"its type has {self.array.bits} bits, and should have {bits}")

    @cached_property
    def values(self) -> list[Any]:
        """The entries: elements of Sage's field, or integers."""
        if not self._has_limbs:
            return self.array.words
        integers = self._integers()
        if self.entry == "integer":
            return integers
        p, limbs = self.field.p, self.layout.limbs
        for k, integer in enumerate(integers):
            if integer >= p:
                place = self.location(k * limbs, limbs)
                self.wrong(k * limbs // self.width, "the element is not reduced modulo p", place)
        inverse = pow(self._factor, -1, p)
        parts = [integer * inverse % p for integer in integers]
        if self.entry == "fp":
            return list(map(self.field.sage, parts))
        return list(map(self.field.element, parts[::2], parts[1::2]))

    def _integers(self) -> list[int]:
        words, radix, limbs = self.array.words, self.layout.radix, self.layout.limbs
        if words and (min(words) < 0 or max(words) >> radix):
            for k, word in enumerate(words):
                if word < 0 or word >> radix:
                    message = f"the limb does not fit in {radix} bits"
                    self.wrong(k // self.width, message, self.location(k))
        return [self.layout.join(words[k : k + limbs]) for k in range(0, len(words), limbs)]

    def _words_of(self, value: Any) -> list[int]:
        """Return the words that would store a value."""
        if not self._has_limbs:
            return [value]
        if self.entry == "integer":
            return self.layout.split(value)
        real, imaginary = (
            self.layout.split(part * self._factor % self.field.p)
            for part in self.field.parts(value)
        )
        return real + imaginary if self.entry == "fp2" else real

    def expect(self, wanted: Iterable[Any], meaning: str, basis: Location | None = None) -> None:
        """
        Compare all entries with what they must be. If those follow from a ``basis`` and very many
        differ, either side may be at fault, so one remark names both.
        """
        wanted = list(wanted)
        pairs = zip(self.values, wanted, strict=True)
        differing = [k for k, (stored, value) in enumerate(pairs) if stored != value]
        if basis and len(differing) > max(_LISTED, len(wanted) // 4):
            message = (
                f"{len(differing)} of {len(wanted)} entries are not {meaning}, so these disagree"
            )
            self.remark("wrong", message, self.at(differing[0]), basis)
            return
        for k in differing:
            right_words = enumerate(self._words_of(wanted[k]), k * self.width)
            faulty = [at for at, word in right_words if self.array.words[at] != word]
            place = self.location(faulty[0]) if faulty else self.at(k)
            self.wrong(k, f"it is not {meaning}", place)
