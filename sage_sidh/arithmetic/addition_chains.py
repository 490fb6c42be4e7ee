r"""
Sliding-window addition chains.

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


class AdditionChain(NamedTuple):
    """A way to raise `a` to a fixed power, from a table of `a, a^3, a^5, ...`."""

    table_length: int
    #: The table entry to start from.
    first: int
    #: How often to square, and then which entry to multiply by.
    steps: list[tuple[int, int]]
    last_squarings: int


def addition_chain(exponent: int) -> AdditionChain:
    """Return the chain with the fewest products among windows of up to 7 bits."""
    bits = bin(exponent)[2:]

    def chain(width: int) -> AdditionChain:
        windows = re.findall(f"0*1(?:[01]{{0,{width - 2}}}1)?", bits)
        steps = [(len(window), int(window, 2) // 2) for window in windows]
        length = 1 + max(index for _, index in steps)
        return AdditionChain(length, steps[0][1], steps[1:], len(bits) - len(bits.rstrip("0")))

    return min(map(chain, range(2, 8)), key=lambda chain: chain.table_length + len(chain.steps))
