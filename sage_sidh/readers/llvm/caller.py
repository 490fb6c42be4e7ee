"""
Calling a user's function, then perhaps its evaluation function, as their caller would.

Inputs and outputs name cells of the caller's memory. A :class:`Run` is one call in one build, along
one path; :mod:`~sage_sidh.readers.llvm.paths` makes as many as are needed.
"""

import re
from collections.abc import Mapping, Sequence

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, quote
from sage_sidh.program.listing import Instruction, Register
from sage_sidh.readers.llvm.arguments import Arguments, Place, root_of
from sage_sidh.readers.llvm.cells import Pieces, leaves
from sage_sidh.readers.llvm.predicates import is_true
from sage_sidh.readers.llvm.primitives import PrimitiveRecorder
from sage_sidh.readers.llvm.usage import CompiledFormula, Extent, Usage, described
from sage_sidh.readers.llvm.values import LIMBS, Block, Byte, Unknown
from sage_sidh.readers.user_formula import PointerArgument, by_register


def integer_value(item: Assignment, values: range) -> int:
    """Return the integer or the flag that an input gives, which must be one of ``values``."""
    text = (item.value or "").lower().replace(" ", "")
    try:
        text = {"true": "1", "false": "0"}.get(text) or re.sub(r"[ui]([0-9]+|size)$", "", text)
        value = int(text, 10 if text.isdigit() else 0)
    except ValueError:
        raise InputError(
            f"{item.name} is an integer, so it needs a number, true or false"
        ) from None
    if value not in values:
        raise InputError(f"{value} does not fit in the type of {item.name}")
    return value


def _held(text: str) -> str:
    """Return the argument, or the returned value, that a name such as ``P->X`` lies in."""
    returned = re.match(r"\W*(return(?:\.[0-9]+)?)\b", text)
    return returned[1] if returned else root_of(text)


def _bytes_at(place: Place) -> list[Byte]:
    return place.pointer.block.content[place.pointer.offset :][: place.type.size]


def _is_untouched(place: Place) -> bool:
    """Return whether an argument's object lies past all that was written, and was never set."""
    is_unset = all(isinstance(byte, Unknown) and byte != LIMBS for byte in _bytes_at(place))
    is_argument = place.pointer.block.variable.shown != "return"
    return is_unset and is_argument and place.pointer.offset >= place.pointer.block.written_extent


class Run:
    """The calls in one build. ``placement`` puts some arguments in the memory of others."""

    def __init__(
        self,
        recorder: PrimitiveRecorder,
        functions: Sequence[str],
        inputs: Sequence[Assignment],
        outputs: Sequence[Assignment],
        placement: Mapping[str, str],
    ) -> None:
        self.recorder, self.cells = recorder, recorder.cells
        self.calls = [
            Arguments(
                self.recorder, name, "0" * (k + 1), [item.name for item in (*inputs, *outputs)]
            )
            for k, name in enumerate(functions)
        ]
        self._elements: list[tuple[Place, Register, Assignment]] = []
        self._integers: dict[str, tuple[Place, int, list[Byte]]] = {}
        #: The integers and pointers that were written, other than inputs.
        self._written_scalars: list[Register] = []
        self._given: list[tuple[str, Pieces]] = []
        self._handed: dict[str, str] = {}
        #: What else the first function leaves, by name, with its bytes before the second runs.
        self._left_aside: list[tuple[str, Block, list[Byte]]] = []
        self._assumptions: list[str] = []
        self._extents: dict[str, dict[str, Extent]] = {}
        owners = self._owners(inputs)
        for call in self.calls:
            if call is not self.calls[0]:
                own = {root_of(name) for owner, name in owners if owner is call}
                self._hand_over(
                    own, {_held(self._qualified(k.name)[1]) for k in (*inputs, *outputs)}
                )
            by_name = {place.pointer.block.variable.name: place for place in call.places.values()}
            for name, place in call.places.items():
                if other := placement.get(place.pointer.block.variable.name):
                    if other not in by_name or name in self._handed:
                        raise InputError("the two arguments are not of one call")
                    call.places[name] = by_name[other]
            for item, (owner, name) in zip(inputs, owners):
                if owner is call:
                    self._give(call.resolve(name), item)
            self._call(call)
        recorder.build.check_run(recorder.machine)
        self._outputs = [(*self._output(item.name), item) for item in outputs]
        self._require_visible_output()
        self._results = [output for output in self._outputs if output[0].type.element]
        self._truths = {
            register: self._truth(place, register)
            for place, register, _ in self._outputs
            if not place.type.element
        }
        #: What the caller finds in each input and output, in a form that two runs can compare.
        self.outcome = self._settle()

    def _qualified(self, text: str) -> tuple[Arguments | None, str]:
        """Split ``function.name`` into the call and the name."""
        for call in reversed(self.calls):
            if text.startswith(f"{call.name}.") and not any(k.has(text) for k in self.calls):
                return call, text.removeprefix(f"{call.name}.")
        return None, text

    def _argument(self, item: Assignment) -> str:
        """Return the name of an input or an output, without that of its function."""
        return self._qualified(item.name)[1]

    def _owners(self, inputs: Sequence[Assignment]) -> list[tuple[Arguments, str]]:
        """
        Return the call that each input goes to, and its name there. A name belongs to the first
        function, unless only the second has it or it comes again.
        """
        first, last = self.calls[0], self.calls[-1]
        owners: list[tuple[Arguments, str]] = []
        for item in inputs:
            call, name = self._qualified(item.name)
            is_first = first.has(name) and (first, name) not in owners
            owners.append((call or (first if is_first else last), name))
        return owners

    def _hand_over(self, own: set[str], named: set[str]) -> None:
        """Give the second function what the first leaves: by name, or else by type and order."""
        first, second = self.calls
        left = first.left_behind()
        spare = [k for k in left if k not in named and k not in second.places]
        # Two functions may each call their result ``out``, and the second take the first's.
        spare += [k for k in left if k in second.places and left[k].type != second.places[k].type]
        for name, place in second.places.items():
            same_type = [k for k in spare if left[k].type == place.type]
            if name in own:
                continue
            if name in left and left[name].type == place.type:
                self._handed[name] = name
            elif name not in named and same_type:
                self._handed[name] = same_type[0]
                spare.remove(same_type[0])
        second.places |= {name: left[source] for name, source in self._handed.items()}
        # The second function may also reach a global variable, or follow a stored pointer.
        blocks = [(name, place.pointer.block) for name, place in first.places.items()]
        blocks += [(name, block) for (_, name), block in self.recorder.machine.variables.items()]
        handed = {place.pointer.block for place in second.places.values()}
        self._left_aside = [
            (name, block, block.content[:])
            for name, block in blocks
            if block not in handed and not all(isinstance(k, Unknown) for k in block.content)
        ]
        if self._handed:
            listed = ", ".join(f"{name} = {source}" for name, source in self._handed.items())
            self._assumptions.append(f"{second.name} is handed {listed}")

    def _register(self, place: Place, text: str) -> Register:
        register = self.cells.register(place.pointer, place.type.element or "")
        if register is None:
            raise InputError(f"{quote(text)} is not a field element, or a known half of one")
        return register

    def _give(self, place: Place, item: Assignment) -> None:
        """Put an input in the caller's memory."""
        pointer, kind = place
        if not all(isinstance(byte, Unknown) for byte in _bytes_at(place)):
            raise InputError(f"{item.name} is named twice")
        if kind.element:
            register, self.cells.origin = self._register(place, item.name), "the input"
            pieces = self.cells.new(register, kind.element, ("input", len(self._elements)))
            self.cells.note(register, pieces)
            content = self.cells.content(pieces, kind.element)
            self._given.append((self._argument(item), pieces))
            self._elements.append((place, register, item))
        else:
            value = integer_value(item, kind.values)
            content = list(value.to_bytes(kind.size, "little", signed=value < 0))
            self._integers[item.name] = place, value, content
        pointer.block.content[pointer.offset : pointer.offset + kind.size] = content

    def _call(self, call: Arguments) -> None:
        """Make a call, and note what it takes for granted and which cells it has written."""
        before = {p.pointer.block: p.pointer.block.content[:] for p in call.places.values()}
        for block in before:
            block.read_extent = block.written_extent = 0
        call.call()
        debug = self.recorder.build.debug_info(call.function.module)
        self.cells.origin = self.recorder.describe(debug.lines(call.function.debug))
        said = (
            f"the function is {self.recorder.build.spelled(call.signature)}, on {self.cells.origin}"
        )
        self._extents[said] = call.touched()
        self._assumptions.append(described(said, self._extents[said]))
        for place in call.places.values():
            block = place.pointer.block
            start = place.pointer.moved(-place.pointer.offset)
            for pointer, kind, register in leaves(start, block.written_extent):
                span = slice(pointer.offset, pointer.offset + kind.size)
                if block.content[span] == before.get(block, [])[span]:
                    continue
                if kind.element:
                    self.cells.settle(pointer, kind.element, register)
                elif not any(pointer == given.pointer for given, _, _ in self._integers.values()):
                    self._written_scalars.append(register)

    def _output(self, text: str) -> tuple[Place, Register]:
        """Return the cell of an output. A name that both functions have is the second one's."""
        call, name = self._qualified(text)
        place = (call or (self.calls[-1] if self.calls[-1].has(name) else self.calls[0])).resolve(
            name
        )
        if place.type.element:
            return place, self._register(place, text)
        named = next(leaves(place.pointer, place.type.size), None)
        return place, named[2] if named else Register(text)

    def _require_visible_output(self) -> None:
        """Refuse outputs that are all passed by value, since no code could change them."""
        visible = [
            place.pointer.block
            for call in self.calls
            for name, place in call.places.items()
            if name == "return" or call.is_pointer(name)
        ]
        if self._outputs and not any(k.pointer.block in visible for k, _, _ in self._outputs):
            names = ", ".join(item.name for _, _, item in self._outputs)
            raise InputError(
                f"every output is passed by value, so the function cannot change it: {names}; "
                "returned values are named by position, as in return.0=X"
            )

    def _truth(self, place: Place, register: Register) -> bool:
        """Give an integer output the value 1 if it is not 0."""
        holds = is_true(_bytes_at(place), f"the output {register}")
        self.cells.listing.emit(Instruction("copy", register, (int(holds),), self.cells.origin))
        return holds

    def _settle(self) -> list[object]:
        cells = [
            self.cells.settle(pointer, str(kind.element), register)
            for (pointer, kind), register, _ in (*self._elements, *self._results)
        ]
        return [cells, self._truths, self.formula().watched]

    def _found(self, place: Place, item: Assignment) -> tuple[str, Pieces]:
        """Return the name of an input or an output, and the element that is there now."""
        return self._argument(item), self.cells.at(place.pointer, str(place.type.element)) or ()

    def _pointers(self) -> dict[str, PointerArgument]:
        found: dict[str, PointerArgument] = {}
        if not self.recorder.build.arguments_may_overlap:
            return found
        for call in self.calls:
            for name in filter(call.is_pointer, call.places):
                pointer, kind = call.places[name]
                variable = pointer.block.variable
                argument = PointerArgument(name, (kind, variable.is_indexed), functions=set())
                found.setdefault(variable.name, argument).functions.add(call.name)
        return found

    def usage(self) -> Usage:
        """Return how the library was used."""
        return Usage(
            build=self.recorder.build,
            layout=self.cells.layout,
            used=self.recorder.used,
            calls=self.recorder.calls,
            inputs=self._given,
            outputs=[self._found(place, item) for place, _, item in self._results],
            left={register: self._found(place, item) for place, register, item in self._elements},
        )

    def formula(self) -> CompiledFormula:
        """Return what the prover is to judge."""
        recorder, last = self.recorder, self.calls[-1]
        watched = {
            f"{last.name}.{k}": bool(last.places[k].pointer.block.written_extent)
            for k in self._handed
        }
        for name, block, before in self._left_aside:
            if block.content != before:
                watched[f"{last.name}.{name}"] = True
        for name, (place, _, given) in self._integers.items():
            if not any(place.pointer == output.pointer for output, _, _ in self._outputs):
                watched[name] = _bytes_at(place) != given
        assumptions = [*self._assumptions, *recorder.build.assumptions()]
        if self.cells.has_read_zeros:
            assumptions.append("an element whose bytes are all zero is 0")
        if recorder.tests.has_repeated_a_root:
            assumptions.append("a square root that is taken twice has the same sign both times")
        formula = CompiledFormula(
            name=" + ".join(call.name for call in self.calls),
            listing=self.cells.listing,
            inputs=by_register((register, item) for _, register, item in self._elements),
            outputs=by_register((register, item) for _, register, item in self._outputs),
            watched=watched,
            settings=[f"{name} = {value}" for name, (_, value, _) in self._integers.items()]
            + [line for call in self.calls for line in call.stated_lengths()],
            assumptions=assumptions,
            assertions=recorder.assertions,
            pointers=self._pointers(),
            trusted=list(recorder.used),
            truths=list(self._truths),
            skips_output=any(_is_untouched(place) for place, _, _ in self._results),
            route=recorder.tests.route(),
            usage=self.usage(),
            extents=self._extents,
        )
        formula.watch_members(self._written_scalars)
        return formula
