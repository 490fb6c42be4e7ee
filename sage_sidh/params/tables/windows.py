r"""
Choosing the logarithm windows that are fastest within a table size.

Time is the number of products in `\mathbb{F}_p` that one optimal traversal takes, summed over the
torsions. Looking a digit up in the last row is taken to be free.

EXAMPLES::

    sage: from sage_sidh.params.tables.windows import Choice, fastest_within
    sage: options = {2: [Choice(1, 10, 90), Choice(2, 30, 50)],
    ....:            3: [Choice(1, 10, 70), Choice(2, 30, 60)]}
    sage: fastest_within(options, 45)
    {2: 2, 3: 1}
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import MAX_TABLE_BYTES, Table
from sage_sidh.params.torsion.logarithm_tables import MAX_DIGIT_VALUES
from sage_sidh.params.torsion.prime_power import Torsion

#: The logarithm tables that a target stores for a torsion, or ``None`` if it cannot use them.
Stored = Callable[[Torsion], Iterable[Table] | None]


class Choice(NamedTuple):
    """One window for one torsion."""

    width: int
    size: int
    time: int


def trade_offs(parameters: Parameters, layout: Layout, stored: Stored) -> dict[int, list[Choice]]:
    """Return the size and time of every window that a target can use, by torsion."""
    options: dict[int, list[Choice]] = {}
    for ell, default in parameters.torsions.items():
        if default.why_no_tables:
            continue
        options[ell] = []
        for width in range(1, default.exponent + 1):
            if ell**width > MAX_DIGIT_VALUES:
                break
            torsion = Torsion(parameters.prime, parameters.arithmetic, ell, width)
            size = sum(table.size(layout) for table in stored(torsion) or ())
            if 0 < size <= MAX_TABLE_BYTES:
                options[ell].append(Choice(width, size, torsion.window.strategy.cost))
    return options


def fastest_within(options: Mapping[int, list[Choice]], budget: int) -> dict[int, int]:
    """Return the widths with the least total time, then the least size, that fit ``budget``."""
    front: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, ())]
    for ell, choices in options.items():
        if not choices:
            raise InputError(f"this target can use no window for {ell}")
        extended = sorted(
            (size + choice.size, time + choice.time, (*widths, choice.width))
            for size, time, widths in front
            for choice in choices
        )
        front = extended[:1]
        for candidate in extended:
            if candidate[1] < front[-1][1] and candidate[0] <= budget:
                front.append(candidate)
    if front[0][0] > budget:
        raise InputError(f"the budget is too small: the logarithm tables need {front[0][0]} bytes")
    return dict(zip(options, front[-1][2]))
