"""What the bindings need of a file in any language: the words behind a name, and what is left."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import prod
from typing import NamedTuple, Protocol

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.decoded import DecodedArray, LimbLayout
from sage_sidh.verify.check.remarks import Location, RemarkKind
from sage_sidh.verify.check.stored import FileLine, StoredArray

#: The most words behind one name.
MAX_BOUND_WORDS = 2**18


class Word(NamedTuple):
    """One integer of a constant. The source would call it ``symbol`` with ``index`` after it."""

    value: int
    #: The width of its type. A macro has none.
    bits: int | None
    symbol: str
    index: tuple[int, ...]  # type: ignore[assignment]
    #: The same for every way of naming this word, and different for any other word.
    identity: Hashable
    #: Finding the line may take a compilation, so it waits until a word is wrong.
    line: Callable[[], FileLine]


class Found(NamedTuple):
    """The words behind a name, and what a verdict on them must say besides."""

    place: Location
    words: list[Word]
    note: str = ""
    #: Whether they are the limbs of one of GMP's integers, which use every bit.
    is_gmp: bool = False


class Defined(NamedTuple):
    """A constant that the report must list, unless bindings cover all its words."""

    file: str
    name: str
    identities: set[Hashable]


class NoWords(Exception):
    """A name has no words that can be judged."""

    def __init__(self, kind: RemarkKind, place: Location, reason: str) -> None:
        super().__init__(reason)
        self.kind, self.place = kind, place


class Constants(Protocol):
    """The constants of one file in one build."""

    def find(self, name: str) -> Found:
        """Return the words behind a name, or raise ``NoWords``."""

    def defined(self) -> Iterator[Defined]:
        """Yield the constants of the file, and of each header that has a bound variable."""

    def mentions(self, macro: str) -> bool:
        """Return whether the file, or one that it includes, has the name of a macro."""


def index_of(position: int, dimensions: Sequence[int]) -> tuple[int, ...]:
    """Return the indices of a word in nested arrays."""
    return tuple(position // prod(dimensions[k + 1 :]) % n for k, n in enumerate(dimensions))


class BoundArray(DecodedArray):
    """The words of one binding in a row. They may come from several constants."""

    def __init__(
        self, place: Location, words: list[Word], layout: LimbLayout, field: BaseField
    ) -> None:
        values = [word.value for word in words]
        super().__init__(StoredArray(place.symbol, FileLine(*place[:2]), values), layout, field)
        self._place, self._words = place, words

    def location(self, word: int | None = None, span: int = 1) -> Location:
        if word is None:
            return self._place
        first = self._words[word]
        return Location(*first.line(), first.symbol, first.index)
