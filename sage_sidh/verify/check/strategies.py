r"""
Whether a strategy is valid, what it costs, and what the cheapest one costs.

A chain of `n` isogenies, or a logarithm of `n` digits, is a tree with `n` leaves. A *strategy*
splits it into a tree of `n - b` leaves, which is walked first, and one of `b` leaves, which waits.
That takes `b` steps *down* (multiplications of a point, or powers) and `n - b` steps *across*
(evaluations of an isogeny, or products). Any valid strategy gives the right result, so one that is
not the cheapest only gets a note.

A split charges each leaf on one side a step down, and each on the other a step across. So a
strategy costs the sum of its leaves' distances from the root, and the cheapest tree is grown by
always splitting the nearest leaf. The generator minimises over `b` instead.

EXAMPLES::

    sage: from sage_sidh.verify.check.strategies import Weights, least_cost
    sage: C = lambda n: min((C(n - b) + C(b) + 7*b + 2*(n - b) for b in range(1, n)), default=0)
    sage: all(least_cost(n, Weights(down=7, across=2)) == C(n) for n in range(1, 10))
    True
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from sage_sidh.verify.check.decoded import DecodedArray


class Weights(NamedTuple):
    """What one step down and one step across cost."""

    down: int
    across: int


#: The weights for which SIKE's published strategies are the cheapest.
SIKE_WEIGHTS = Weights(down=7, across=6)


def isogeny_weights(ell: int) -> Weights:
    r"""
    Return the weights of a chain of `\ell`-isogenies. From 5 on they count the products in
    `\mathbb{F}_p` of a Montgomery ladder, or of a shorter chain for 5 and 7, and of evaluating an
    isogeny of degree `2d + 1` in `4d` products and 2 squares ([CH2017]_, Algorithm 3).
    """
    if ell <= 3:
        return SIKE_WEIGHTS
    multiplication = {5: 45, 7: 60}.get(ell, 32 * (ell.bit_length() - 1))
    return Weights(down=multiplication, across=3 * 4 * (ell // 2) + 2 * 2)


def logarithm_weights(ell: int, width: int) -> Weights:
    r"""
    Return the products in `\mathbb{F}_p` of a power `\ell^w` and of one multiplication. For
    elements of norm 1, a square takes two of them, and a cube or a product three.
    """
    power = 3 if ell == 3 else 2 * (ell.bit_length() - 1) + 3 * (ell.bit_count() - 1)
    return Weights(down=power * width, across=3)


def least_cost(leaves: int, weights: Weights) -> int:
    """Return the cost of the cheapest strategy."""
    distances = [0]
    while len(distances) < leaves:
        nearest = heappop(distances)
        for weight in weights:
            heappush(distances, nearest + weight)
    return sum(distances)


class _Split(NamedTuple):
    first: int
    waiting: int
    #: The trees that wait after this split. Each needs a stored point.
    kept: int


def _splits(array: DecodedArray) -> Iterator[_Split]:
    """Yield the splits of a flattened strategy, up to an entry that is wrong."""
    trees = [len(array.values) + 1]
    for k, b in enumerate(array.values):
        while trees[-1] == 1:
            trees.pop()
        n = trees.pop()
        if not 0 < b < n:
            message = f"it does not split a tree of {n} leaves; an earlier entry may be the cause"
            array.wrong(k, message)
            return
        trees += [b, n - b]
        yield _Split(first=n - b, waiting=b, kept=len(trees) - 1)


def walk_strategy(array: DecodedArray) -> int:
    """Follow a flattened strategy, and return the most points that it keeps at once."""
    return max((split.kept for split in _splits(array)), default=0)


def _note_if_dear(array: DecodedArray, leaves: int, cost: int, weights: Weights) -> None:
    least = least_cost(leaves, weights)
    if cost > least:
        message = (
            f"it is valid but not optimal: it costs {cost} where {least} is possible, "
            f"if a step down costs {weights.down} and a step across {weights.across}"
        )
        array.remark("note", message)


def judge_strategy(array: DecodedArray, weights: Weights) -> None:
    """Judge the list of each split's `b`, in the order in which a walk meets them."""
    cost = sum(b * weights.down + first * weights.across for first, b, _ in _splits(array))
    if array.is_sound:
        _note_if_dear(array, len(array.values) + 1, cost, weights)


def judge_path(array: DecodedArray, weights: Weights) -> None:
    """Judge the list that says, for each number of digits, how many of them are found first."""
    for digits, first in enumerate(array.values):
        splits = 0 < first < digits if digits > 1 else first == 0
        if not splits:
            array.wrong(digits, "it does not split that many digits")
    if array.is_sound:
        costs = [0, 0]
        for digits, first in enumerate(array.values[2:], 2):
            b = digits - first
            costs.append(costs[first] + costs[b] + b * weights.down + first * weights.across)
        _note_if_dear(array, len(array.values) - 1, costs[-1], weights)
