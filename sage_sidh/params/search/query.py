"""What a search is asked for: the arguments of ``find_primes`` that decide its result."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sage_sidh._support.arguments import as_integer, wrong_type
from sage_sidh._support.errors import InputError
from sage_sidh.params.found import Footprint
from sage_sidh.params.primes.reading import MAX_PRIME_BITS
from sage_sidh.params.search.candidates import Space, Span
from sage_sidh.params.search.shape import Shape


def as_span(value: object, name: str) -> Span:
    """Return an argument that gives the first and the last of a range of integers."""
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise wrong_type(value, name, "a pair, of the first value and the last")
    return as_integer(value[0], f"the start of {name}"), as_integer(value[1], f"the end of {name}")


class Filters(NamedTuple):
    """Conditions on what a prime costs to store, in words of ``word`` bits."""

    word: int
    max_limbs: int | None
    min_spare_bits: int
    min_zero_words: int
    max_key_bytes: int | None

    def keeps(self, p: int) -> bool:
        """Return whether `p` meets them all."""
        footprint = Footprint.of(p, self.word)
        return (
            (self.max_limbs is None or footprint.limbs <= self.max_limbs)
            and footprint.spare_bits >= self.min_spare_bits
            and footprint.zero_words >= self.min_zero_words
            and (self.max_key_bytes is None or footprint.key_bytes <= self.max_key_bytes)
        )

    def bit_lengths(self, asked: Span | None) -> Span | None:
        """Return the bit lengths to search. If none were ``asked``, a filter on size gives them."""
        caps = self._caps()
        if not caps:
            return asked
        shortest, longest = asked or (1, min(*caps, MAX_PRIME_BITS))
        if min(caps) < shortest:
            raise InputError(f"the filters on size allow {min(caps)} bits, fewer than {shortest}")
        return shortest, longest

    def _caps(self) -> list[int]:
        """Return the greatest bit length that each filter on size allows."""
        caps = []
        if self.max_limbs is not None:
            caps.append(self.max_limbs * self.word)
        if self.max_key_bytes is not None:
            caps.append(8 * (self.max_key_bytes // 6))  # A key is six elements of GF(p).
        return caps

    def narrow(self, space: Space) -> None:
        """Take from a space the candidates that would not be kept, or refuse if that is all."""
        ((shortest, longest),) = space.lengths
        if shortest > longest:
            return  # The shape has no odd number of this length, whatever the filters.
        twos = max(0, self.min_zero_words * self.word)
        lengths = range(max(shortest, twos), min([longest, *self._caps()]) + 1)
        if not lengths:
            raise InputError(f"the zero words need {twos} bits, and the primes may not be so long")
        runs = [list(run) for has_room, run in groupby(lengths, self._has_spare_bits) if has_room]
        if not runs:
            raise InputError(
                f"no bit length from {lengths[0]} to {lengths[-1]} leaves {self.min_spare_bits} "
                f"spare bits in a word of {self.word}"
            )
        space.lengths = [(run[0], run[-1]) for run in runs]
        space.require_twos(twos)

    def _has_spare_bits(self, length: int) -> bool:
        return -length % self.word >= self.min_spare_bits


@dataclass(frozen=True)
class Query:
    """A search. Two equal queries give the same primes, and may share a checkpoint."""

    shape: Shape
    bits: Span | None
    balance: int | None
    ranges: dict[str, Span]
    limit: int | None
    filters: Filters

    def space(self, narrowed: bool) -> Space:
        """Return the candidates, perhaps ``narrowed`` by the filters, or refuse the search."""
        space = Space(self.shape, self.bits, self.balance, self.ranges)
        if narrowed:
            self.filters.narrow(space)
        if self.limit is None:
            self._require_bounds()
        elif self.limit < 1:
            raise InputError("the limit must be at least 1")
        elif space.is_crowded():
            raise InputError(
                "too many sets of exponents have this size to take them in order; "
                "give a balance or ranges, or no limit"
            )
        return space

    def _require_bounds(self) -> None:
        unbounded = set(self.shape.unknowns) - set(self.ranges)
        if unbounded and not self.bits:
            raise InputError(
                "the search has no bound: give bit lengths, a limit, or a range for every unknown"
            )
        cofactor = self.shape.cofactor
        if cofactor in unbounded:
            raise InputError(f"the cofactor {cofactor} needs a range, or the search a limit")

    def description(self) -> dict[str, object]:
        """Return the query as a checkpoint stores it."""
        return {
            "shape": self.shape.expression({}),
            "bits": self.bits,
            "balance": self.balance,
            "ranges": self.ranges,
            "limit": self.limit,
            **self.filters._asdict(),
        }
