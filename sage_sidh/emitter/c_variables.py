r"""
The order of the calls in a function of C, and the variable that each one writes.

Callers write ``xdbl(&P, &P, ...)``. So an output is written only once no input that may be the same
memory is still to be read. Nearly always it is enough to put its call off. Otherwise the value goes
to a temporary, and is copied at the end.

Of the calls that can come next we take the first that needs no further temporary, so that few
values are alive at once. A temporary has the name that the formula's Python gives to its value, or
to the value that it is on the way to, or else is ``t0``, ``t1`` and so on.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sage_sidh.emitter.lowering import NUMERALS, LoweredCode, Unsupported, Value
from sage_sidh.emitter.signatures import FormulaSignature, Slot
from sage_sidh.program.model import Kind

_HALVES = {"re": 0, "im": 1}


class InArgument(NamedTuple):
    """An element in the caller's memory, or its real (0) or imaginary (1) half."""

    slot: Slot
    #: The field of the whole element.
    kind: Kind
    half: int | None = None


class Temporary(NamedTuple):
    """A local variable."""

    name: str
    kind: Kind


class NamedConstant(NamedTuple):
    """A constant of the library."""

    name: str
    kind: Kind


Location = InArgument | Temporary | NamedConstant


class Placed(NamedTuple):
    """The operation at ``position`` of the code, or a copy that we add, with its locations."""

    position: int
    value: Value
    target: Location
    operands: list[Location]


def may_overlap(first: InArgument, second: InArgument) -> bool:
    """
    Return whether two elements are the same memory for some caller. A single element may be
    anywhere, and a struct or an array may be another of its type.
    """
    if first.kind != second.kind or {first.half, second.half} == {0, 1}:
        return False
    one, other = first.slot, second.slot
    if one.is_whole_argument or other.is_whole_argument:
        return True
    is_alike = one.argument.shape == other.argument.shape and one.member == other.member
    return is_alike and (one.entry == other.entry or None in (one.entry, other.entry))


class Variables:
    """
    Places the operations of some code. ``constants`` has the values that the library names, by
    position, and ``taken`` the names that no temporary may have.
    """

    def __init__(
        self,
        code: LoweredCode,
        signature: FormulaSignature,
        constants: Mapping[int, str],
        taken: Collection[str],
    ) -> None:
        self._values, self._taken = list(code.values), taken
        #: Where each value is that has been computed, or needs no computing.
        self._locations: dict[int, Location] = {}
        #: The output that an operation is to write.
        self._outputs: dict[int, InArgument] = {}
        self._pending: list[int] = []
        self.temporaries: list[Temporary] = []
        self.statements: list[Placed] = []

        for position, value in enumerate(code.values):
            self._start(position, value, signature, constants)
        for position, slot in zip(code.results, signature.output_slots, strict=True):
            value = code.values[position]
            if value.op == "join":
                for half, operand in enumerate(value.operands):
                    self._deliver(operand, InArgument(slot, "Fp2", half))
            else:
                self._deliver(position, InArgument(slot, value.kind))
        while self._pending:
            self._place(self._next())

    def _start(
        self, position: int, value: Value, signature: FormulaSignature, constants: Mapping[int, str]
    ) -> None:
        """Note where a value is from the start, or else that it is to be computed."""
        if value.op == "input":
            self._locations[position] = InArgument(signature.input_slots[value.number], value.kind)
        elif position in constants:
            self._locations[position] = NamedConstant(constants[position], value.kind)
        elif value.op in _HALVES:
            whole = self._locations.get(value.operands[0])
            if not isinstance(whole, InArgument):
                raise Unsupported("the parts of a value that is no input")
            self._locations[position] = whole._replace(half=_HALVES[value.op])
        elif value.op != "join":
            self._pending.append(position)
        elif any(position in other.operands for other in self._values):
            raise Unsupported("to join the parts of a value that is no result")

    def _deliver(self, position: int, output: InArgument) -> None:
        """Have an operation write an output, or else add a copy that does."""
        if position not in self._pending or position in self._outputs:
            self._values.append(Value("copy", self._values[position].kind, (position,)))
            position = len(self._values) - 1
            self._pending.append(position)
        self._outputs[position] = output

    def _readers(self, position: int, but: int) -> list[int]:
        """Return the operations, but for one, that have still to read a value."""
        return [k for k in self._pending if k != but and position in self._values[k].operands]

    def _inputs_of(self, position: int) -> list[Location]:
        """Return the inputs of the function that an operation reads."""
        operands = self._values[position].operands
        return [self._locations[k] for k in operands if self._values[k].op in ("input", *_HALVES)]

    def _is_safe(self, position: int) -> bool:
        """Return whether an operation can be done now, without harm to an input that is needed."""
        output = self._outputs.get(position)
        return not output or not any(
            isinstance(location, InArgument) and may_overlap(location, output)
            for other in self._pending
            if other != position
            for location in self._inputs_of(other)
        )

    def _freed(self, position: int) -> list[Temporary]:
        """Return the temporaries that an operation is the last to read."""
        last = [k for k in self._values[position].operands if not self._readers(k, but=position)]
        return [k for k in map(self._locations.get, last) if isinstance(k, Temporary)]

    def _next(self) -> int:
        """Return the operation to do next."""
        known = self._locations.keys()
        ready = [k for k in self._pending if known >= set(self._values[k].operands)]
        safe = [k for k in ready if self._is_safe(k)]
        if not safe:
            # One that reads an input frees the way for the others.
            position = min(ready, key=lambda k: not self._inputs_of(k))
            output = self._outputs.pop(position)
            self._values.append(Value("copy", self._values[position].kind, (position,)))
            self._pending.append(len(self._values) - 1)
            self._outputs[len(self._values) - 1] = output
            return position
        return next((k for k in safe if k in self._outputs or self._freed(k)), safe[0])

    def _wished_name(self, position: int) -> str:
        """Return a value's name, or that of the one value which it only serves to compute."""
        value, readers = self._values[position], self._readers(position, but=position)
        if value.name or len(readers) != 1 or readers[0] in self._outputs:
            return value.name
        is_same_field = self._values[readers[0]].kind == value.kind
        return self._wished_name(readers[0]) if is_same_field else ""

    def _temporary(self, position: int) -> Temporary:
        """Return the variable for a value."""
        value = self._values[position]
        busy = {place for k, place in self._locations.items() if self._readers(k, but=position)}
        name = self._wished_name(position)
        others = {k.name for k in self.temporaries if k.kind != value.kind}
        wished = (
            [Temporary(name, value.kind)] if name and name not in {*self._taken, *others} else []
        )
        numbered = [k for k in self.temporaries if k.name[0] == "t" and k.name[1:].isdigit()]
        fresh = Temporary(f"t{len(numbered)}", value.kind)
        # A value may be worked on in place, but a variable named after a number keeps that number.
        freed = [k for k in self._freed(position) if k.name not in NUMERALS]
        choices = [*wished, *sorted(freed, key=lambda k: k not in numbered), *numbered, fresh]
        chosen = next(k for k in choices if k.kind == value.kind and k not in busy)
        if chosen not in self.temporaries:
            self.temporaries.append(chosen)
        return chosen

    def _place(self, position: int) -> None:
        value = self._values[position]
        target = self._outputs.get(position) or self._temporary(position)
        operands = [self._locations[k] for k in value.operands]
        self.statements.append(Placed(position, value, target, operands))
        self._locations[position] = target
        self._pending.remove(position)
