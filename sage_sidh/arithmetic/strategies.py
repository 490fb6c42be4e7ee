r"""
Optimal strategies for chains of isogenies and for Pohlig-Hellman.

A tree with `n` leaves is split into `b` steps down, each of cost `m`, and `n - b` steps across,
each of cost `v`: `C(n) = \min_b C(n - b) + C(b) + bm + (n - b)v` (De Feo, Jao and Plût, as
recalled in [CH2017]_, §2).

EXAMPLES::

    sage: from sage_sidh.arithmetic.strategies import Strategy
    sage: strategy = Strategy(8, 7, 6)
    sage: strategy.flattened(), strategy.depth(), strategy.cost
    ([4, 2, 1, 1, 2, 1, 1], 3, 156)
"""

from collections.abc import Mapping


class Strategy:
    """The best split of every height up to ``leaves``: the least among equals, or the largest."""

    def __init__(
        self,
        leaves: int,
        down: int,
        across: int,
        *,
        largest: bool = False,
        forced: Mapping[int, int] | None = None,
    ) -> None:
        self.leaves = leaves
        self.split = [0, 0]
        costs = [0, 0]
        b = 1
        for n in range(2, leaves + 1):
            # The cost is convex, so the best split stays or grows by one.
            options = range(b, min(b + 2, n))
            cost = {k: costs[n - k] + costs[k] + k * down + (n - k) * across for k in options}
            b = min(reversed(options) if largest else options, key=cost.__getitem__)
            costs.append(cost[b])
            self.split.append((forced or {}).get(n, b))
        self.cost = costs[leaves]

    def flattened(self) -> list[int]:
        """Return the splits in the order in which a depth-first walk meets them."""
        splits, heights = [], [self.leaves]
        while heights:
            n = heights.pop()
            if n > 1:
                splits.append(self.split[n])
                heights += [self.split[n], n - self.split[n]]
        return splits

    def depth(self) -> int:
        """Return how many points the walk holds at most, beside the one that it works on."""
        depths = [0, 0]
        for n, b in enumerate(self.split[2:], 2):
            depths.append(max(depths[n - b] + 1, depths[b]))
        return depths[self.leaves]

    def path(self) -> list[int]:
        """Return, for each height, the number of leaves that are solved first."""
        return [0, 0] + [n - b for n, b in enumerate(self.split[2:], 2)]
