r"""
Sliding-window addition chains: plans for raising to one fixed power.

The exponent's bits are cut into windows, each a run of zeros and then an odd number of a few bits.
A window costs one squaring for each of its bits, and one product by an odd power from a table.
Wider windows need fewer products but a longer table, so several widths are tried.

EXAMPLES::

    sage: from sage_sidh.arithmetic.addition_chains import addition_chain
    sage: chain = addition_chain(2^100 - 1)
    sage: n = 2 * chain.first + 1
    sage: for squarings, index in chain.steps:
    ....:     n = (n << squarings) + 2 * index + 1
    sage: n << chain.last_squarings == 2^100 - 1
    True
"""

import re
from typing import NamedTuple


class PowerStep(NamedTuple):
    """Square a number of times, and then multiply by `a^{2k+1}` for the table's entry `k`."""

    squarings: int
    entry: int


class AdditionChain(NamedTuple):
    """A way to raise `a` to a fixed power, from a table of `a, a^3, a^5, ...`."""

    table_length: int
    #: The table entry to start from.
    first: int
    steps: list[PowerStep]
    last_squarings: int


def _with_windows(bits: str, width: int) -> AdditionChain:
    """Return the chain that takes each window as wide as it can be, up to ``width`` bits."""
    # Any zeros, then a 1, and then as much as fits and ends in a 1 again.
    windows = re.findall(f"0*1(?:[01]{{0,{width - 2}}}1)?", bits)
    steps = [PowerStep(squarings=len(window), entry=int(window, 2) // 2) for window in windows]
    return AdditionChain(
        table_length=1 + max(step.entry for step in steps),
        first=steps[0].entry,
        steps=steps[1:],
        last_squarings=len(bits) - len(bits.rstrip("0")),
    )


def addition_chain(exponent: int) -> AdditionChain:
    """Return the chain with the fewest products among windows of up to 7 bits."""
    chains = [_with_windows(bin(exponent)[2:], width) for width in range(2, 8)]
    return min(chains, key=lambda chain: chain.table_length + len(chain.steps))
