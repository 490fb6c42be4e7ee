r"""
The candidates of a search, as a stream of batches that depends on nothing but the search.

A shape says that `p + 1 = K c q_1^{e_1} \cdots q_n^{e_n}`, with a known constant `K`, known primes
`q_i`, and unknown exponents `e_i` and cofactor `c`. A shape without a cofactor has `c = 1`. Once
the exponents are chosen, the candidates form an arithmetic :class:`Progression` in `c`.

The exponents are chosen one after another, by the *size* `e_i \log_2 q_i` of each power. The sizes
must add up to about the bit length, and with a *balance* they must lie that close to one another.
This leaves each exponent a short range. Sizes are floating-point numbers, so these ranges are made
a little too wide, and exact integers then decide.

Filters narrow the search before anything is tested. Those on limbs, spare bits and key size leave
only some bit lengths, and the one on zero words only the cofactors that supply enough factors of 2.

A checkpoint counts batches. So the order of the candidates, and the places where batches and
intervals are cut, are part of its format and must not change.

EXAMPLES:

The numbers `c \cdot 3^b - 1` of at most 5 bits, with `c \le 4`::

    sage: from sage_sidh.params.search.shape import read_shape
    sage: from sage_sidh.params.search.candidates import Space
    sage: space = Space(read_shape("c*3^b-1"), bits=(1r, 5r), balance=None, ranges={"c": (1r, 4r)})
    sage: for exponents, step, cofactors in space.progressions(space.low, space.high):
    ....:     print(exponents, [c * int(step) - 1 for c in cofactors])
    (1,) [2, 5, 8, 11]
    (2,) [8, 17, 26]
    (3,) [26]

The numbers 8 and 26 come up twice. A prime that does so is listed with its least cofactor.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import ceil, floor, inf, log2, prod
from typing import NamedTuple

from gmpy2 import mpz

from sage_sidh._support.errors import InputError, unknown
from sage_sidh.params.primes.reading import MAX_PRIME_BITS
from sage_sidh.params.search.shape import Shape

#: The first and the last of a range of integers, both included.
Span = tuple[int, int]
Exponents = tuple[int, ...]

MAX_SETS_PER_BIT = 300_000

#: By this much a range of exponents is widened, to make up for rounding.
_SLACK = 1e-6
#: An exponent this large is far past the limit on bits, yet still fits in a float.
_HUGE_EXPONENT = 2**20


class PrimeCandidate(NamedTuple):
    """Values for the unknowns of a shape."""

    exponents: Exponents
    cofactor: int


class Progression(NamedTuple):
    """The numbers ``c * step - 1`` for each ``c`` of ``cofactors``, which share their exponents."""

    exponents: Exponents
    step: mpz
    cofactors: range

    @property
    def length(self) -> int:
        """The number of candidates, which may be too large for ``len``."""
        return (self.cofactors[-1] - self.cofactors[0]) // self.cofactors.step + 1


Batch = list[Progression]


def batch_length(bits: int) -> int:
    """Return how many numbers of this size are tested in a fraction of a second."""
    return min(5000, max(8, 3 * 10**12 // bits**3))


def batches(progressions: Iterable[Progression]) -> Iterator[Batch]:
    """Yield the candidates in batches, each as long as its first number calls for."""
    batch: Batch = []
    room = 0
    for exponents, step, cofactors in progressions:
        while cofactors:
            if not batch:
                room = batch_length((step * cofactors[0]).bit_length())
            taken, cofactors = cofactors[:room], cofactors[room:]
            batch.append(Progression(exponents, step, taken))
            room -= len(taken)
            if room == 0:
                yield batch
                batch = []
    if batch:
        yield batch


# A search meets each power in many candidates.
@lru_cache(maxsize=2**14)
def _power(base: int, exponent: int) -> mpz:
    return mpz(base) ** exponent


def _twos_in(n: int) -> int:
    """Return the exponent of 2 in a positive integer."""
    return (n & -n).bit_length() - 1


def _require_sensible(
    shape: Shape, bits: Span | None, balance: int | None, ranges: Mapping[str, Span]
) -> None:
    for name, (first, last) in ranges.items():
        if name not in shape.unknowns:
            raise unknown("variable of the shape", name, shape.unknowns)
        if not 1 <= first <= last:
            raise InputError(f"the range of {name} must start at 1 or more, and not go down")
    if bits and not 1 <= bits[0] <= bits[1] <= MAX_PRIME_BITS:
        raise InputError(f"bit lengths must go up, from 1 to the limit of {MAX_PRIME_BITS}")
    if balance is not None and not 0 <= balance <= MAX_PRIME_BITS:
        raise InputError(f"the balance must be between 0 and {MAX_PRIME_BITS}")


class Space:
    """
    The values of a shape's unknowns that the bit lengths, the balance and the ranges allow.

    Everywhere in this class, ``low`` and ``high`` are bounds on `p + 1`, both included.
    """

    def __init__(
        self, shape: Shape, bits: Span | None, balance: int | None, ranges: Mapping[str, Span]
    ) -> None:
        _require_sensible(shape, bits, balance, ranges)
        self.shape = shape
        self.constant = shape.constant
        self.balance = balance
        self.bases = list(shape.powers.values())

        self.exponent_ranges: list[Span] = []
        #: The least and the greatest size of each power.
        self._size_ranges: list[tuple[float, float]] = []
        for name, base in shape.powers.items():
            first, last = (
                min(end, _HUGE_EXPONENT) for end in ranges.get(name, (1, MAX_PRIME_BITS))
            )
            self.exponent_ranges.append((first, last))
            self._size_ranges.append((first * log2(base), last * log2(base)))

        self.least_cofactor, self.greatest_cofactor = 1, 1
        #: A cofactor that nothing restricts can take up any power of the bases, so the least
        #: exponents already give every number.
        self.has_free_cofactor = False
        if shape.cofactor:
            cofactors = ranges.get(shape.cofactor, (1, 2**MAX_PRIME_BITS))
            self.least_cofactor, self.greatest_cofactor = cofactors
            self.has_free_cofactor = shape.cofactor not in ranges and balance is None

        if not bits and set(ranges) == set(shape.unknowns):
            self._require_ranges_within_limit()
        shortest, longest = bits or (1, MAX_PRIME_BITS)
        if not shape.cofactor and self.constant * prod(self.bases) % 2 == 1:
            longest = min(longest, 2)  # Every candidate is even, so only 2 can be prime.
        #: The runs of bit lengths that are searched.
        self.lengths: Sequence[Span] = [(shortest, longest)]
        #: Every `p + 1` is a multiple of 2 to this power.
        self.twos = 0
        #: The exponents of the first bit length, once :meth:`is_crowded` has listed them.
        self._first_sets: list[Exponents] | None = None

    @property
    def low(self) -> int:
        """The least `p + 1`."""
        return (1 << (self.lengths[0][0] - 1)) + 1

    @property
    def high(self) -> int:
        """The greatest `p + 1`."""
        return 1 << self.lengths[-1][1]

    def extent(self) -> Span:
        """Return bounds on `p + 1` that the ranges of the unknowns may make closer."""
        least, most = (
            log2(self.constant * c) for c in (self.least_cofactor, self.greatest_cofactor)
        )
        least += sum(size for size, _ in self._size_ranges)
        most += sum(size for _, size in self._size_ranges)
        # A bit to spare on each side makes up for rounding.
        shortest, longest = (min(int(size), MAX_PRIME_BITS) for size in (least, most))
        return max(self.low, (1 << max(0, shortest - 1)) + 1), min(self.high, 4 << longest)

    def require_twos(self, twos: int) -> None:
        """Keep the candidates whose `p + 1` has so many factors of 2, or refuse if none can."""
        self.twos = twos
        # This many must come from the unknown power of 2, even with the best cofactor.
        needed = twos - _twos_in(self.constant) - (self.greatest_cofactor.bit_length() - 1)
        if needed <= 0:
            return
        position = self.bases.index(2) if 2 in self.bases else None
        if position is None or self.exponent_ranges[position][1] < needed:
            raise InputError(f"the zero words need 2^{twos} in p + 1, and no candidate has that")
        first, last = self.exponent_ranges[position]
        self.exponent_ranges[position] = self._size_ranges[position] = (max(first, needed), last)

    def _require_ranges_within_limit(self) -> None:
        powers = sum(greatest for _, greatest in self._size_ranges)
        if powers + log2(self.constant * self.greatest_cofactor) > MAX_PRIME_BITS:
            raise InputError(f"the ranges reach past the limit of {MAX_PRIME_BITS} bits")

    def _next_exponents(self, sizes: list[float], least: float, most: float) -> range:
        """
        Return the values that the next exponent can take, after powers of these ``sizes``. Its
        power and the later ones must have a total size between ``least`` and ``most``.
        """
        position = len(sizes)
        later = self._size_ranges[position + 1 :]
        gap = inf if self.balance is None else self.balance
        # Every power that is still to come must be within the gap of all that are chosen.
        floor_size = max(sizes, default=0) - gap
        ceiling_size = min(sizes, default=inf) + gap
        # This one must supply what the later ones cannot, and leave them what they need.
        smallest = max(floor_size, least - sum(min(size, ceiling_size) for _, size in later))
        largest = min(ceiling_size, most - sum(max(size, floor_size) for size, _ in later))
        if self.balance is not None:
            # The later ones are also within the gap of this one, which is thus near the average.
            smallest = max(smallest, (least - len(later) * gap) / (len(later) + 1))
            largest = min(largest, (most + len(later) * gap) / (len(later) + 1))
        unit = log2(self.bases[position])
        first, last = self.exponent_ranges[position]
        first = max(first, ceil(smallest / unit - _SLACK))
        last = min(last, floor(largest / unit + _SLACK))
        return range(first, last + 1)

    def _completions(self, sizes: list[float], least: float, most: float) -> Iterator[Exponents]:
        """Yield the choices of all remaining exponents. See :meth:`_next_exponents`."""
        if len(sizes) == len(self.bases):
            yield ()
            return
        unit = log2(self.bases[len(sizes)])
        for exponent in self._next_exponents(sizes, least, most):
            size = exponent * unit
            for rest in self._completions([*sizes, size], least - size, most - size):
                yield (exponent, *rest)

    def _exponent_sets(self, low: int, high: int) -> Iterator[Exponents]:
        """Yield the exponents of all candidates, in lexicographic order, and perhaps a few more."""
        if self.has_free_cofactor:
            return iter([tuple(first for first, _ in self.exponent_ranges)])
        if self._first_sets is not None and high <= 2 * self.low:
            return iter(self._first_sets)
        least = log2(low) - log2(self.constant * self.greatest_cofactor)
        most = log2(high) - log2(self.constant * self.least_cofactor)
        return self._completions([], least, most)

    def progression(self, exponents: Exponents, low: int, high: int) -> Progression | None:
        """Return exactly the candidates that have these exponents, if there are any."""
        for exponent, (first, last) in zip(exponents, self.exponent_ranges):
            if not first <= exponent <= last:
                return None
        powers = list(map(_power, self.bases, exponents))
        if self.balance is not None and powers and max(powers) > min(powers) << self.balance:
            return None
        step = prod(powers, start=mpz(self.constant))
        first = max(self.least_cofactor, int((low - 1) // step) + 1)
        last = min(self.greatest_cofactor, int(high // step))
        stride = 2 ** max(0, self.twos - _twos_in(step)) if self.twos else 1
        cofactors = range(first + -first % stride, last + 1, stride)
        return Progression(exponents, step, cofactors) if cofactors else None

    def progressions(self, low: int, high: int) -> Iterator[Progression]:
        """Yield all candidates."""
        for shortest, longest in self.lengths:
            start, end = max(low, (1 << (shortest - 1)) + 1), min(high, 1 << longest)
            if start <= end:
                for exponents in self._exponent_sets(start, end):
                    if progression := self.progression(exponents, start, end):
                        yield progression

    def with_smaller_cofactor(self, candidate: PrimeCandidate, p: int) -> PrimeCandidate | None:
        """Return another candidate for `p`, with one prime moved from the cofactor to its power."""
        exponents, cofactor = candidate
        for k, base in enumerate(self.bases):
            if cofactor % base == 0:
                raised = (*exponents[:k], exponents[k] + 1, *exponents[k + 1 :])
                if self.progression(raised, p + 1, p + 1):
                    return PrimeCandidate(raised, cofactor // base)
        return None

    def is_crowded(self) -> bool:
        """Return whether even the first bit length has too many sets of exponents to sort them."""
        sets = list(islice(self._exponent_sets(self.low, 2 * self.low), MAX_SETS_PER_BIT + 1))
        if len(sets) <= MAX_SETS_PER_BIT:
            self._first_sets = sets
        return self._first_sets is None

    def __getstate__(self) -> dict[str, object]:
        # A space is sent with each task to a cluster, whose workers list no exponents.
        return {**vars(self), "_first_sets": None}
