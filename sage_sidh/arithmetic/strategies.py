r"""
Optimal strategies for chains of isogenies and for Pohlig-Hellman.

Both problems have `n` leaves to reach, one after the other: the kernels of the steps, or the digits
of a logarithm. There are two moves. A step *down*, of cost `m`, multiplies the point by `\ell` or
raises the element to the `\ell`. A step *across*, of cost `v`, updates a stored point or element
once a leaf is known. A strategy goes `b` steps down, solves the first `n - b` leaves from there,
carries the stored point across those, and solves the other `b` leaves from it. So the least cost is

.. MATH::

    C(n) = \min_b C(n - b) + C(b) + bm + (n - b)v

(De Feo, Jao and Plût, as recalled in [CH2017]_, §2). The best `b` for `n` is called its *split*.

EXAMPLES:

The cost agrees with a search through every split::

    sage: from sage_sidh.arithmetic.strategies import Strategy
    sage: C = lambda n: min((C(n - b) + C(b) + 7*b + 6*(n - b) for b in range(1, n)), default=0)
    sage: strategy = Strategy(8, down=7, across=6)
    sage: strategy.cost == C(8)
    True
    sage: strategy.flattened(), strategy.depth()
    ([4, 2, 1, 1, 2, 1, 1], 3)
"""

from collections.abc import Mapping


class Strategy:
    """
    The best split of every number of leaves up to ``leaves``, given the costs of the two moves.

    Among splits of equal cost the least is taken, or the ``largest``. Published tables break a few
    ties in neither way, and ``forced`` gives their splits by the number of leaves.
    """

    def __init__(
        self,
        leaves: int,
        down: int,
        across: int,
        *,
        largest: bool = False,
        forced: Mapping[int, int] | None = None,
    ) -> None:
        forced = forced or {}
        self.leaves = leaves
        #: Indexed by the number of leaves. Fewer than two need no split.
        self.split = [0, 0]
        costs = [0, 0]
        b = 1
        for n in range(2, leaves + 1):
            # The cost is convex, so the best split stays or grows by one.
            options = range(b, min(b + 2, n))
            cost = {k: costs[n - k] + costs[k] + k * down + (n - k) * across for k in options}
            b = min(reversed(options) if largest else options, key=cost.__getitem__)
            costs.append(cost[b])
            self.split.append(forced.get(n, b))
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
        """Return, for each number of leaves, how many are solved first."""
        return [0, 0] + [n - b for n, b in enumerate(self.split[2:], 2)]
