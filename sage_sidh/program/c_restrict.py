"""What ``restrict`` forbids of one call: that memory which it writes is reached by two pointers."""

import re
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any

from sage_sidh.program.machine import Machine, Place, overlap
from sage_sidh.program.syntax import Unsupported, text_of


def is_restricted(declaration: Any) -> bool:
    """Return whether a declaration has the qualifier."""
    return bool(re.search(r"\b_*restrict_*\b", text_of(declaration)))


def refuse_restricted(declaration: Any) -> None:
    """Refuse the qualifier where what it promises is not followed."""
    if is_restricted(declaration):
        raise Unsupported("restrict is read only on a function's parameters")


class RestrictedCall:
    """Watches the machine from the start of a call."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._starts = len(machine.listing), len(machine.written_scalars), len(machine.strides)

    def _reached(self, start: Place) -> list[Place]:
        """Return the places that the call's pointer arithmetic led to from a place."""
        reached = {start: None}
        for source, target in self.machine.strides[self._starts[2] :]:
            if any(overlap(source.name, place.name) for place in reached):
                reached[target] = None
        return list(reached)

    def finish(self, pointers: Sequence[tuple[Place, bool]]) -> None:
        """Judge the call, given where each pointer argument points and whether it is restricted."""
        machine = self.machine
        written = {step.target.name for step in machine.listing[self._starts[0] :]}
        written.update(machine.written_scalars[self._starts[1] :])
        for (first, one), (second, other) in combinations(pointers, 2):
            for a, b in (
                product(self._reached(first), self._reached(second)) if one or other else ()
            ):
                shared = (
                    [max(a.name, b.name, key=len)] if overlap(a.name, b.name) else [a.name, b.name]
                )
                if any(overlap(*names) for names in product(shared, written)):
                    machine.keep_apart(a, b, "restrict")
