"""What ``restrict`` forbids of one call: that memory which it writes is reached by two pointers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from sage_sidh.readers.c_and_rust.machine import Machine, Place, enclosing, overlap, split_name
from sage_sidh.readers.source_syntax import Unsupported, text_of


def is_restricted(declaration: Any) -> bool:
    """Return whether a declaration has the qualifier."""
    return bool(re.search(r"\b_*restrict_*\b", text_of(declaration)))


def refuse_restricted(declaration: Any) -> None:
    """Refuse the qualifier where what it promises is not followed."""
    if is_restricted(declaration):
        raise Unsupported("restrict is read only on a function's parameters")


class _Region:
    """Some places, by name. Asking whether another overlaps them does not go through them all."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._around: set[str] = set()

    def add(self, name: str) -> None:
        self._names.add(name)
        self._around.update(enclosing(name))

    def meets(self, name: str) -> bool:
        return name in self._around or not self._names.isdisjoint(enclosing(name))


def _nested(inner: list[Place], outer: list[Place]) -> Iterator[tuple[Place, Place]]:
    """Yield the pairs in which the first lies in the second, if their variables are the same."""
    by_path = defaultdict(list)
    for place in outer:
        by_path[split_name(place.name)[1]].append(place)
    for place in inner:
        for path in enclosing(split_name(place.name)[1]):
            yield from ((place, other) for other in by_path[path])


class RestrictedCall:
    """Watches the machine from the start of a call."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._starts = len(machine.listing), len(machine.written_scalars), len(machine.strides)

    def _written(self) -> _Region:
        machine, region = self.machine, _Region()
        targets = [step.target.name for step in machine.listing[self._starts[0] :]]
        for name in targets + machine.written_scalars[self._starts[1] :]:
            region.add(name)
        return region

    def _reached(self, start: Place) -> list[Place]:
        """Return the places that the call's pointer arithmetic led to from a place."""
        reached, region = {start: None}, _Region()
        region.add(start.name)
        for source, target in self.machine.strides[self._starts[2] :]:
            if region.meets(source.name):
                reached[target] = None
                region.add(target.name)
        return list(reached)

    def finish(self, pointers: Sequence[tuple[Place, bool]]) -> None:
        """Judge the call, given where each pointer argument points and whether it is restricted."""
        written = self._written()
        extents = [(self._reached(place), restricted) for place, restricted in pointers]
        for (first, one), (second, other) in permutations(extents, 2):
            for part, whole in _nested(first, second) if one or other else ():
                is_apart = not overlap(part.name, whole.name)
                if written.meets(part.name) or (is_apart and written.meets(whole.name)):
                    self.machine.keep_apart(part, whole, "restrict")
