r"""
Choosing the logarithm windows that are fastest within a budget of memory.

A wider window makes a logarithm faster and its tables larger. Time is the number of products in
`\mathbb{F}_p` that one optimal traversal takes, summed over the torsions. Looking a digit up in the
last row is taken to be free.

EXAMPLES:

With 45 bytes only one of two torsions can have its wider window, and 2 gains more from it::

    sage: from sage_sidh.params.tables.windows import WindowChoice, fastest_within
    sage: choices = {
    ....:     2: [WindowChoice(width=1, size=10, time=90), WindowChoice(width=2, size=30, time=50)],
    ....:     3: [WindowChoice(width=1, size=10, time=70), WindowChoice(width=2, size=30, time=60)],
    ....: }
    sage: fastest_within(choices, 45)
    {2: 2, 3: 1}
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import MAX_TABLE_WORDS, Table, word_count
from sage_sidh.params.torsion.logarithm_tables import MAX_DIGIT_VALUES
from sage_sidh.params.torsion.prime_power import Torsion


class WindowChoice(NamedTuple):
    """One window for one torsion: its width, the bytes of its tables, and a logarithm's time."""

    width: int
    size: int
    time: int


class _Combination(NamedTuple):
    """A window for each of the first few torsions, with their total size and time."""

    size: int
    time: int
    widths: tuple[int, ...]

    def extended(self, choice: WindowChoice) -> "_Combination":
        return _Combination(
            size=self.size + choice.size,
            time=self.time + choice.time,
            widths=(*self.widths, choice.width),
        )


def trade_offs(
    parameters: Parameters, layout: Layout, stored: Callable[[Torsion], list[Table]]
) -> dict[int, list[WindowChoice]]:
    """
    Return every window that a target can use, by torsion. ``stored`` returns the logarithm tables
    that the target stores for a torsion, or none if it cannot use that torsion's window.
    """
    choices: dict[int, list[WindowChoice]] = {}
    for ell, given in parameters.torsions.items():
        if not given.has_tables:
            continue
        choices[ell] = []
        for width in range(1, given.exponent + 1):
            if ell**width > MAX_DIGIT_VALUES:
                break
            torsion = Torsion(parameters.prime, parameters.arithmetic, ell, width)
            tables = stored(torsion)
            if 0 < word_count(tables, layout) <= MAX_TABLE_WORDS:
                size = sum(table.size(layout) for table in tables)
                choices[ell].append(WindowChoice(width, size, time=torsion.window.strategy.cost))
    return choices


def fastest_within(choices: Mapping[int, list[WindowChoice]], budget: int) -> dict[int, int]:
    """
    Return the widths with the least total time, then the least size, that fit ``budget``.

    ALGORITHM:

    Take the torsions one at a time. Keep the smallest combination so far, and each one that fits
    and is faster than all smaller ones: no other can be part of the best answer.
    """
    kept = [_Combination(size=0, time=0, widths=())]
    for ell, windows in choices.items():
        if not windows:
            raise InputError(f"this target can use no window for {ell}")
        smallest, *larger = sorted(start.extended(window) for start in kept for window in windows)
        kept = [smallest]
        for combination in larger:
            if combination.size <= budget and combination.time < kept[-1].time:
                kept.append(combination)
    smallest, fastest = kept[0], kept[-1]
    if smallest.size > budget:
        raise InputError(
            f"the budget is too small: the logarithm tables need {smallest.size} bytes"
        )
    return dict(zip(choices, fastest.widths))
