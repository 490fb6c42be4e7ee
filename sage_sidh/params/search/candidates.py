r"""
The candidates of a search, as a stream of batches that depends on nothing but the search.

EXAMPLES::

    sage: from sage_sidh.params.search.shape import read_shape
    sage: from sage_sidh.params.search.candidates import Space
    sage: space = Space(read_shape("c*3^b-1"), (1r, 5r), None, {"c": (1r, 4r)})
    sage: [(run.exponents, run.first, run.last) for run in space.runs(space.low, space.high)]
    [((1,), 1, 4), ((2,), 1, 3), ((3,), 1, 1)]
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from math import ceil, floor, inf, log2, prod
from typing import NamedTuple

from sage_sidh._support.errors import InputError, unknown
from sage_sidh.params.primes.reading import MAX_PRIME_BITS
from sage_sidh.params.search.shape import Shape

#: Floating-point logarithms only prune, with this much slack. Integers decide.
_SLACK = 1e-6

MAX_SETS_PER_BIT = 300_000


class Run(NamedTuple):
    """The candidates `c * step - 1` for `first <= c <= last`."""

    exponents: tuple[int, ...]
    step: int
    first: int
    last: int


class Space:
    """The values of a shape's unknowns that the bit lengths, the balance and the ranges allow."""

    def __init__(
        self,
        shape: Shape,
        bits: tuple[int, int] | None,
        balance: int | None,
        ranges: Mapping[str, tuple[int, int]],
    ) -> None:
        for name, (first, last) in ranges.items():
            if name not in shape.unknowns:
                raise unknown("unknown", name, shape.unknowns)
            if not 1 <= first <= last:
                raise InputError(f"the range of {name} must start at 1 or more, and not go down")
        if bits and not 1 <= bits[0] <= bits[1] <= MAX_PRIME_BITS:
            raise InputError(f"bit lengths must go up, from 1 to the limit of {MAX_PRIME_BITS}")
        if balance is not None and not 0 <= balance <= MAX_PRIME_BITS:
            raise InputError(f"the balance must be between 0 and {MAX_PRIME_BITS}")
        self.shape = shape
        self.constant = shape.constant
        self.balance = balance
        self.bases = list(shape.powers.values())
        self.exponents = [ranges.get(name, (1, MAX_PRIME_BITS)) for name in shape.powers]
        self.cofactors = (1, 1)
        if shape.cofactor:
            self.cofactors = ranges.get(shape.cofactor, (1, 2**MAX_PRIME_BITS))
        #: A free cofactor takes up any power, so the least exponents already give every candidate.
        self.has_free_cofactor = shape.cofactor not in (None, *ranges) and balance is None
        if not bits and set(ranges) == set(shape.unknowns):
            largest = sum(min(e, 2**20) * log2(q) for q, (_, e) in zip(self.bases, self.exponents))
            if largest + log2(self.constant * self.cofactors[1]) > MAX_PRIME_BITS:
                raise InputError(f"the ranges reach past the limit of {MAX_PRIME_BITS} bits")
        self.exponents = [(min(a, 2**20), min(b, 2**20)) for a, b in self.exponents]
        shortest, longest = bits or (1, MAX_PRIME_BITS)
        if self.constant * prod(self.bases) % 2 and not shape.cofactor:
            longest = min(longest, 2)  # Every candidate is even.
        #: The least and the greatest value of `p + 1`.
        self.low, self.high = 2 ** (shortest - 1) + 1, 2**longest

    def _tuples(self, least: float, most: float, chosen: list[float]) -> Iterator[tuple[int, ...]]:
        """Yield the exponents after ``chosen`` whose powers have a total size within the bounds."""
        gap = inf if self.balance is None else self.balance
        k = len(chosen)
        if k == len(self.bases):
            yield ()
            return
        below, above = max(chosen, default=0) - gap, min(chosen, default=inf) + gap
        later = [(a * log2(q), b * log2(q)) for q, (a, b) in zip(self.bases, self.exponents)][
            k + 1 :
        ]
        count, unit = len(later), log2(self.bases[k])
        low = max(below, least - sum(min(b, above) for _, b in later))
        high = min(above, most - sum(max(a, below) for a, _ in later))
        if self.balance is not None:
            low = max(low, (least - count * gap) / (count + 1))
            high = min(high, (most + count * gap) / (count + 1))
        first, last = self.exponents[k]
        for e in range(
            max(first, ceil(low / unit - _SLACK)), min(last, floor(high / unit + _SLACK)) + 1
        ):
            for rest in self._tuples(least - e * unit, most - e * unit, [*chosen, e * unit]):
                yield (e, *rest)

    def run(self, exponents: tuple[int, ...], low: int, high: int) -> Run | None:
        """Return the candidates with these exponents and `low <= p + 1 <= high`, if any."""
        if any(not a <= e <= b for e, (a, b) in zip(exponents, self.exponents)):
            return None
        powers = [q**e for q, e in zip(self.bases, exponents)]
        if self.balance is not None and powers and max(powers) > min(powers) << self.balance:
            return None
        step = self.constant * prod(powers)
        first, last = max(self.cofactors[0], -(-low // step)), min(self.cofactors[1], high // step)
        return Run(exponents, step, first, last) if first <= last else None

    def runs(self, low: int, high: int) -> Iterator[Run]:
        """Yield all candidates with `low <= p + 1 <= high`."""
        return filter(None, (self.run(e, low, high) for e in self._exponent_sets(low, high)))

    def _exponent_sets(self, low: int, high: int) -> Iterator[tuple[int, ...]]:
        if self.has_free_cofactor:
            return iter([tuple(first for first, _ in self.exponents)])
        least = log2(low) - log2(self.constant * self.cofactors[1])
        return self._tuples(least, log2(high) - log2(self.constant * self.cofactors[0]), [])

    def raised(self, exponents: tuple[int, ...], c: int, n: int) -> tuple[tuple[int, ...], int]:
        """Move one prime of `n = p + 1` from the cofactor to its power, if the search allows."""
        for k, q in enumerate(self.bases):
            higher = (*exponents[:k], exponents[k] + 1, *exponents[k + 1 :])
            if c % q == 0 and self.run(higher, n, n):
                return higher, c // q
        return exponents, c

    def count(self, low: int, high: int, enough: int, patience: float = inf) -> int | None:
        """Count candidates, stopping once past ``enough``. Give up after ``patience`` runs."""
        total = 0
        sizes = (run.last - run.first + 1 for run in self.runs(low, high))
        for seen, total in enumerate(accumulate(sizes)):
            if total > enough:
                break
            if seen > patience:
                return None
        return total

    def is_crowded(self) -> bool:
        """Return whether too many sets of exponents have the least size to be put in order."""
        return any(islice(self._exponent_sets(self.low, 2 * self.low), MAX_SETS_PER_BIT, None))

    def next_interval(self, low: int, size: int) -> int:
        """Return the end of an interval from ``low`` that has at most about ``size`` values."""

        def too_many(k: int) -> bool:
            return (self.count(low, min(self.high, low + 2**k), size) or 0) > size

        # Wide intervals are slow to count even in part, so approach from the width that doubles.
        limit = low.bit_length()
        while limit < self.high.bit_length() and not too_many(limit):
            limit += 1 + limit - low.bit_length()
        return min(
            self.high, low + 2 ** max(0, bisect_left(range(limit + 1), True, key=too_many) - 1)
        )

    def batches(self, low: int, high: int) -> Iterator[list[Run]]:
        """Yield the candidates in batches that each take a fraction of a second to test."""
        batch: list[Run] = []
        room = 0
        for run in self.runs(low, high):
            while run.first <= run.last:
                if not batch:
                    bits = (run.step * run.first).bit_length()
                    room = min(5000, max(8, 3 * 10**12 // bits**3))
                taken = min(room, run.last - run.first + 1)
                batch.append(run._replace(last=run.first + taken - 1))
                run, room = run._replace(first=run.first + taken), room - taken
                if not room:
                    yield batch
                    batch = []
        if batch:
            yield batch
