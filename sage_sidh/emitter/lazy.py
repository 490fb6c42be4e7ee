r"""
Choosing the primitive of each operation, so as to reduce as seldom as a library's ranges allow.

A primitive is *lazy* if its result may exceed the size of an element, as a sum without a reduction
does. We start with no lazy primitive, and try one at each operation in turn. It stays if every
primitive still has what it needs, in every field of the library, and every result fits its
argument. That is done from the last operation to the first and the other way round, and the lazier
outcome is kept. In it, no further operation can be made lazy.

A library file may let an argument be larger than an element. If no choice of primitives can take
that, the argument is first multiplied by 1, which reduces it.

EXAMPLES:

In PQCrypto-SIDH the operand of a squaring may be a sum of two elements, but not of three::

    sage: from sage_sidh.emitter.c_library import CLibrary
    sage: from sage_sidh.emitter.lazy import Sizes
    sage: from sage_sidh.emitter.lowering import lower
    sage: from sage_sidh.program.trace import trace
    sage: from sage_sidh.readers.library import load_library
    sage: library = CLibrary(load_library("pqcrypto-sidh"))
    sage: code = lower(trace(lambda x, y, z: (x + y + z)^2r), {})
    sage: options = {k: library.primitives(code.values[k].op, "Fp2") for k in range(3, 6)}
    sage: list(Sizes(library.file).laziest(code, options, ["x", "y", "z"], ["r"]).values())
    ['fp2add', 'mp2_add', 'fp2sqr_mont']
"""

from collections.abc import Iterable, Mapping, Sequence

from sage_sidh.emitter.c_library import operands_of
from sage_sidh.emitter.lowering import LoweredCode, Value
from sage_sidh.readers.library import Library

#: A bound on an integer, in each field of the library.
Size = tuple[int, ...]
#: The function that is called for each operation, by position.
Calls = dict[int, str]


def _fits(size: Size, limit: Size) -> bool:
    return all(own <= most for own, most in zip(size, limit))


def with_reduced_inputs(code: LoweredCode, inputs: Iterable[int]) -> LoweredCode:
    """Return the code that first multiplies some of its inputs by 1."""
    values = [value for value in code.values if value.op == "input"]
    moved = {position: position for position in range(len(values))}
    ones: dict[str, int] = {}
    for position in inputs:
        kind = values[position].kind
        if kind not in ones:
            ones[kind] = len(values)
            values.append(Value("integer", kind, number=1, name="one"))
        moved[position] = len(values)
        values.append(Value("mul", kind, (position, ones[kind]), name="reduced"))
    for position, value in enumerate(code.values):
        if position not in moved:
            moved[position] = len(values)
            values.append(value._replace(operands=tuple(moved[k] for k in value.operands)))
    return LoweredCode(tuple(values), tuple(moved[k] for k in code.results))


class Sizes:
    """The ranges of a library. If it states none, every size is the empty tuple, and fits."""

    def __init__(self, library: Library) -> None:
        self._library, self._ranges = library, library.ranges
        self._fields = library.fields if library.ranges else ()
        self._results: dict[tuple[str, tuple[Size, ...]], Size | None] = {}
        self._element = self.allowed("")

    def stated(self, argument: str) -> str | None:
        """Return the size of an argument as the library file writes it, if it has its own."""
        own = self._ranges.arguments.get(argument) if self._ranges else None
        return own.text if own else None

    def allowed(self, argument: str) -> Size:
        """Return how large an argument of this name may be."""
        if not self._ranges:
            return ()
        bound = self._ranges.arguments.get(argument, self._ranges.elements)
        return tuple(field.bound(bound) for field in self._fields)

    def _result(self, name: str, operands: tuple[Size, ...]) -> Size | None:
        """Return the size of a call's result, or ``None`` if its operands may be too large."""
        if not self._ranges or name not in self._library.primitives:
            # One of our own helpers, which take and give elements.
            return self._element if all(_fits(k, self._element) for k in operands) else None
        if (name, operands) not in self._results:
            parameters = operands_of(self._library.primitives[name])
            contract = self._ranges.contract(name, parameters)
            cases = [
                (field, {parameter: size[k] for parameter, size in zip(parameters, operands)})
                for k, field in enumerate(self._fields)
            ]
            is_met = not any(contract.unmet(*case) for case in cases)
            result = tuple(contract.result(*case) for case in cases) if is_met else None
            self._results[name, operands] = result
        return self._results[name, operands]

    def is_lazy(self, name: str) -> bool:
        """Return whether a primitive, given elements, may give more than an element."""
        primitive = self._library.primitives.get(name)
        count = len(primitive.operands) if primitive else 0
        return not _fits(self._result(name, (self._element,) * count) or (), self._element)

    def holds(
        self, code: LoweredCode, calls: Calls, takes: Sequence[str], gives: Sequence[str]
    ) -> bool:
        """Return whether nothing overflows, given the argument of each input and each result."""
        sizes: list[Size] = []
        for position, value in enumerate(code.values):
            operands = tuple(sizes[k] for k in value.operands)
            if position in calls:
                size = self._result(calls[position], operands)
            elif value.op == "input":
                size = self.allowed(takes[value.number])
            elif operands:  # It is only moved.
                size = tuple(max(bounds) for bounds in zip(*operands))
            else:  # A named constant.
                size = tuple(field.modulus - 1 for field in self._fields)
            if size is None:
                return False
            sizes.append(size)
        return all(_fits(sizes[k], self.allowed(name)) for k, name in zip(code.results, gives))

    def laziest(
        self,
        code: LoweredCode,
        options: Mapping[int, Sequence[str]],
        takes: Sequence[str],
        gives: Sequence[str],
    ) -> Calls | None:
        """Return one of its ``options`` for each operation, or ``None`` if we find none to fit."""
        start = {position: min(names, key=self.is_lazy) for position, names in options.items()}
        if not self.holds(code, start, takes, gives):
            return None
        outcomes = []
        for order in (sorted(options, reverse=True), sorted(options)):
            calls = start
            for position in order:
                trials = (calls | {position: k} for k in options[position] if self.is_lazy(k))
                calls = next((k for k in trials if self.holds(code, k, takes, gives)), calls)
            outcomes.append(calls)
        return max(outcomes, key=lambda calls: sum(map(self.is_lazy, calls.values())))
