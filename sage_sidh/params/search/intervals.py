r"""
The candidates of a search in intervals of increasing size, for a search that wants only a few.

A ``Space`` lists its candidates by their exponents. To get them by size, we list those of a few bit
lengths, and merge their progressions. That stream is cut into *intervals*, each with twice the
candidates of the one before. So a search that stops after an interval has tested at most about
twice as many numbers as it needed.

Where the intervals end is part of the format of checkpoints.

EXAMPLES::

    sage: from sage_sidh.params.search.shape import read_shape
    sage: from sage_sidh.params.search.candidates import Space
    sage: from sage_sidh.params.search.intervals import intervals
    sage: space = Space(read_shape("2^a*3^b-1"), bits=None, balance=None, ranges={})
    sage: first = next(intervals(space))
    sage: sorted(p.step for p in first.progressions) == sorted(
    ....:     2^a * 3^b for a in [1..20] for b in [1..20] if 2^a * 3^b <= first.high)
    True
"""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heapify, heappop, heapreplace
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from sage_sidh.params.search.candidates import Exponents, Progression, Space

#: The candidates in the first interval and in the longest.
_FIRST_INTERVAL = 64
_LONGEST_INTERVAL = 10**5
#: While a listing has fewer progressions than this, the next covers twice as many bit lengths.
_FEW_PROGRESSIONS = 1000

#: The number `p + 1`, and the progression that it is in.
_Member = tuple[int, Progression]


class Interval(NamedTuple):
    """The candidates with `p + 1` up to ``high`` that no earlier interval had."""

    high: int
    progressions: list[Progression]


def _merged(progressions: list[Progression]) -> Iterator[_Member]:
    heap = [(one.step * one.cofactors[0], one) for one in progressions]
    if all(one.length == 1 for one in progressions):  # As in any shape without a cofactor.
        yield from sorted(heap, key=lambda member: int(member[0]))
        return
    heapify(heap)
    while heap:
        number, one = heap[0]
        yield number, one
        following = number + one.step * one.cofactors.step
        if following < one.step * one.cofactors.stop:
            heapreplace(heap, (following, one))
        else:
            heappop(heap)


def _by_size(space: Space) -> Iterator[_Member]:
    """Yield all candidates in increasing order."""
    (low, end), width = space.extent(), 1
    while low <= end:
        high = min(end, (low - 1) << width)
        listed = list(space.progressions(low, high))
        yield from _merged(listed)
        low = high + 1
        # After a gap, the next bit lengths may be crowded, so nothing is learnt from no candidates.
        width = 2 * width if 0 < len(listed) < _FEW_PROGRESSIONS else 1


def _regrouped(members: list[_Member]) -> list[Progression]:
    """Return candidates that are in increasing order as progressions, by their exponents."""
    firsts = {one.exponents: (number, one) for number, one in reversed(members)}
    lasts: dict[Exponents, int] = {one.exponents: number for number, one in members}
    progressions = []
    for exponents in sorted(firsts):
        first, (_, step, cofactors) = firsts[exponents]
        cofactors = range(first // step, lasts[exponents] // step + 1, cofactors.step)
        progressions.append(Progression(exponents, step, cofactors))
    return progressions


def intervals(space: Space) -> Iterator[Interval]:
    """Yield intervals from ``low`` to ``low + 2^k``, each as wide as its share of candidates."""
    stream = _by_size(space)
    low, length = space.low, _FIRST_INTERVAL
    waiting: list[_Member] = []
    while low <= space.high:
        waiting += islice(stream, max(0, length + 1 - len(waiting)))
        high = space.high
        if len(waiting) > length:
            room = max(1, waiting[length][0] - 1 - low)
            high = min(high, low + 2 ** (room.bit_length() - 1))
        # Even the narrowest interval may hold too many, if they are one number in many forms.
        while waiting and waiting[-1][0] <= high and (more := next(stream, None)):
            waiting.append(more)
        count = bisect_right(waiting, high, key=itemgetter(0))
        yield Interval(high, _regrouped(waiting[:count]))
        low, waiting = high + 1, waiting[count:]
        if count:
            length = min(2 * length, _LONGEST_INTERVAL)
