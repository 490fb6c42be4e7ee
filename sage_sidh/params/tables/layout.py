r"""
How an integer or an element of GF(p) becomes *limbs*, the machine words that store it.

An integer is written in base `2^r`, least significant digit first, with one digit in each word. The
*radix* `r` is the size of a word in a *saturated* layout, and otherwise leaves room for carries. In
*Montgomery form* an element `a` is stored as `aR \bmod p`, where `R = 2^{rn}` for `n` limbs.

EXAMPLES:

SQIsign's layout for 32-bit processors. The limbs of 7 are the digits of `7R \bmod p`::

    sage: from sage_sidh.params.tables.layout import Layout
    sage: p = 5 * 2^248 - 1
    sage: layout = Layout.choose(p, word=32, radix="auto")
    sage: layout.radix, layout.limbs
    (29, 9)
    sage: layout.split([layout.encode(7)]) == (7 * 2^(29 * 9) % p).digits(2^29, padto=9)
    True
"""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import index

import gmpy2

from sage_sidh._support.errors import InputError
from sage_sidh.params.key_sizes import divide_up

#: The letter of Python's ``struct`` for each size of word.
STRUCT_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}
WORDS = tuple(STRUCT_CODES)


def _column_fits(radix: int, limbs: int, word: int) -> bool:
    """Return whether two words hold the longest sum of products in a schoolbook multiplication."""
    return limbs * (2**radix - 1) ** 2 < 2 ** (2 * word)


def _byte_layout(bits: int) -> tuple[int, int]:
    """Return a radix and a number of limbs for 8-bit words, which modarith does not have."""
    for limbs in range(1, bits + 3):
        # Leave two spare bits in the top limb and three in each word, as modarith would.
        radix = divide_up(bits + 2, limbs)
        if radix <= 5 and _column_fits(radix, limbs, word=8):
            return radix, limbs
    raise InputError(f"no radix suits a prime of {bits} bits in 8-bit words")


def _has_virtual_limb(p: int, radix: int) -> bool:
    """
    Return whether modarith gives `p` one more limb, which it never stores. It writes a limb of all
    ones as -1 and carries 1, and needs that limb if a carry leaves the top one.
    """
    carry = False
    for limb in gmpy2.unpack(gmpy2.mpz(p), radix):
        carry = limb + carry >= 2**radix - 1
    return carry


def modarith_layout(p: int, word: int) -> tuple[int, int]:
    r"""
    Return the radix and the number of limbs that ``monty.py`` of Scott's modarith chooses.

    It tries ever more limbs. For each number it takes the least radix, of half a word or more, that
    leaves two spare bits in the top limb, or else gives a virtual limb. It stops once a word has
    three spare bits, and a column of products fits in two words. We count a virtual limb, since
    Montgomery's `R` does.

    EXAMPLES::

        sage: from sage_sidh.params.tables.layout import modarith_layout
        sage: [modarith_layout(5r * 2r^248r - 1r, word) for word in (16r, 32r, 64r)]
        [(13, 20), (29, 9), (51, 5)]
    """
    bits = p.bit_length()
    if word == 8:
        return _byte_layout(bits)
    for tried in range(2, bits + 3):
        for radix in range(max(word // 2, divide_up(bits, tried)), word - 2):
            limbs = divide_up(bits, radix)
            is_virtual = limbs == tried and _has_virtual_limb(p, radix)
            if is_virtual or limbs * radix - bits >= 2:
                if _column_fits(radix, tried, word):
                    return radix, limbs + is_virtual
                break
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
            raise InputError(f"a word has 8, 16, 32 or 64 bits, not {word}")
        if radix == "auto":
            radix, limbs = modarith_layout(p, word)
            return cls(p, word, radix, limbs, montgomery)
        if radix is None:
            radix = word
        if isinstance(radix, str) or not 1 <= radix <= word:
            raise InputError(f"the radix must be 'auto' or between 1 and the word size, {word}")
        radix = index(radix)
        return cls(p, word, radix, divide_up(p.bit_length(), radix), montgomery)

    @property
    def R(self) -> int:
        """The least integer that the limbs cannot hold."""
        return 1 << (self.radix * self.limbs)

    @cached_property
    def _factor(self) -> int:
        """What an element is multiplied by when it is stored."""
        return gmpy2.mpz(self.R % self.p if self.montgomery else 1)

    @cached_property
    def _modulus(self) -> int:
        """The prime as gmpy2's integer, which saves a conversion for each element."""
        return gmpy2.mpz(self.p)

    def encode(self, a: int) -> int:
        """Return the integer that stores the element ``a``."""
        return a * self._factor % self._modulus

    def split(self, integers: Iterable[int]) -> Sequence[int]:
        """Return the limbs of all ``integers`` in a row, refusing one that does not fit."""
        values = list(map(int, integers))
        if values and (min(values) < 0 or max(values) >= self.R):
            raise InputError(f"a constant does not fit in {self.limbs} limbs of {self.radix} bits")
        bits = self.radix * self.limbs
        if self.radix == self.word:
            # Saturated limbs are the integer's own bytes, and reading those is much faster.
            data = b"".join([value.to_bytes(bits // 8, "little") for value in values])
            return struct.unpack(f"<{len(values) * self.limbs}{STRUCT_CODES[self.word]}", data)
        mask, shifts = 2**self.radix - 1, range(0, bits, self.radix)
        return [(value >> shift) & mask for value in values for shift in shifts]
