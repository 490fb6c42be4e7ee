r"""
How an element becomes limbs.

EXAMPLES::

    sage: from sage_sidh.params.tables.layout import Layout
    sage: layout = Layout.choose(5 * 2^248 - 1, word=32, radix="auto")
    sage: layout.radix, layout.limbs
    (29, 9)
    sage: layout.decode(layout.join(layout.split([layout.encode(7)])))
    7
"""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import index
from typing import Any

import gmpy2

from sage_sidh._support.errors import InputError

_STRUCT_CODES = {8: "B", 32: "I", 64: "Q"}
WORDS = tuple(_STRUCT_CODES)


def derived_radix(bits: int, word: int) -> tuple[int, int]:
    """
    Return the radix and limb count of Scott's modarith: the fewest limbs, then the least radix,
    that leave two spare bits in the top limb and three in each word, and let a column of products
    fit in two words.
    """
    for limbs in range(1, bits + 3):
        radix = -(-(bits + 2) // limbs)
        if radix <= word - 3 and limbs * (2**radix - 1) ** 2 < 4**word:
            return radix, limbs
    raise InputError(f"no radix suits a prime of {bits} bits in {word}-bit words")


@dataclass(frozen=True)
class Layout:
    """``limbs`` words of ``word`` bits, each holding ``radix`` bits, least significant first."""

    p: int
    word: int
    radix: int
    limbs: int
    montgomery: bool = True

    @classmethod
    def choose(
        cls, p: int, word: int = 64, radix: int | str | None = None, montgomery: bool = True
    ) -> "Layout":
        """Return the shortest layout for ``p``: saturated, in a given radix, or in ``"auto"``."""
        p, word = int(p), index(word)
        if word not in WORDS:
            raise InputError(f"a word has 8, 32 or 64 bits, not {word}")
        if radix == "auto":
            return cls(p, word, *derived_radix(p.bit_length(), word), montgomery)
        if isinstance(radix, str) or (radix is not None and not 1 <= radix <= word):
            raise InputError(f"the radix must be 'auto' or between 1 and the word size, {word}")
        bits = index(radix or word)
        return cls(p, word, bits, -(-p.bit_length() // bits), montgomery)

    @cached_property
    def factor(self) -> Any:
        """What an element is multiplied by when stored: `R` modulo `p`, or 1."""
        return gmpy2.powmod(2, self.radix * self.limbs if self.montgomery else 0, self.p)

    @cached_property
    def _inverse(self) -> Any:
        return gmpy2.invert(self.factor, self.p)

    def encode(self, a: int) -> Any:
        """Return the integer that stores the element ``a``."""
        return a * self.factor % self.p

    def decode(self, stored: int) -> int:
        """Return the element that the integer ``stored`` stands for."""
        return int(stored * self._inverse % self.p)

    def split(self, integers: Iterable[int]) -> Sequence[int]:
        """Return the limbs of all ``integers`` in a row, refusing one that does not fit."""
        values = list(map(int, integers))
        width = self.radix * self.limbs
        if values and (min(values) < 0 or max(values) >> width):
            raise InputError(f"a constant does not fit in {self.limbs} limbs of {self.radix} bits")
        if self.radix == self.word:
            data = b"".join([value.to_bytes(width // 8, "little") for value in values])
            return struct.unpack(f"<{len(values) * self.limbs}{_STRUCT_CODES[self.word]}", data)
        mask, shifts = 2**self.radix - 1, range(0, width, self.radix)
        return [value >> shift & mask for value in values for shift in shifts]

    def join(self, limbs: Sequence[int]) -> int:
        """Return the integer with the given limbs."""
        return sum(limb << self.radix * k for k, limb in enumerate(limbs))
