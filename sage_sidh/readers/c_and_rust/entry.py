"""
Calling a user's C or Rust function, then perhaps its evaluation function, as their caller would.

The caller owns one piece of memory for each argument. Inputs and outputs name cells of that memory.
"""

import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, quote
from sage_sidh.program.listing import Register
from sage_sidh.readers.c_and_rust.machine import (
    ELEMENTS,
    Address,
    Array,
    Place,
    Pointer,
    Struct,
    overlap,
)
from sage_sidh.readers.c_and_rust.reader import Reader
from sage_sidh.readers.c_and_rust.rust_reader import RustReader
from sage_sidh.readers.library import Library
from sage_sidh.readers.source_syntax import Integer, Unsupported, integer_literal
from sage_sidh.readers.user_formula import UserFormula, by_register

READERS = {"rust": RustReader}

#: ``return`` is a keyword, so the readers see the returned value under this name.
_RETURNED = "returned_"


class _Frame:
    """The arguments of one call."""

    def __init__(self, reader: Reader, name: str, tag: str) -> None:
        self.reader, self.name, self.tag = reader, name, tag
        self.function = reader.function(name)
        self.parameters = dict(reader.signature(self.function))
        self.memory = {name: self._fresh(name, kind) for name, kind in self.parameters.items()}
        self.results: dict[str, Any] = {}

    def _fresh(self, name: str, kind: Any) -> Place:
        if not isinstance(kind, Pointer):
            return Place(f"{name}#{self.tag}", kind)
        if isinstance(self.reader, RustReader):
            return Place(f"{name}#{self.tag}", kind.target)
        return self.reader.machine.element(Place(f"{name}#{self.tag}", Array(kind.target, None)), 0)

    def arguments(self) -> dict[str, Any]:
        kinds = self.parameters
        return {
            k: Address(v) if isinstance(kinds[k], Pointer) else v for k, v in self.memory.items()
        }

    def run(self) -> None:
        value = self.reader.call(self.function, list(self.arguments().values()))
        if isinstance(value, Place):
            value = self.reader.machine.pass_by_value("return", value)
            self.results[_RETURNED] = value

    def left_behind(self) -> dict[str, Place]:
        """Return what the caller has after the call: its arguments, then the returned values."""
        left, value = dict(self.memory), self.results.get(_RETURNED)
        if value is not None and isinstance(value.type, Struct) and value.type.fields[0][0] == "0":
            for position, _ in value.type.fields:
                left[f"return.{position}"] = self.reader.machine.member(value, position)
        elif value is not None:
            left["return"] = value
        return left

    def has(self, text: str) -> bool:
        return _root(text) in self.parameters or _root(text) in self.results

    def resolve(self, text: str) -> Place:
        reader = self.reader
        reader.scope = ChainMap(self.results, self.arguments())
        reader.current.append(self.function)
        try:
            place = reader.place_named(re.sub(r"\breturn\b", _RETURNED, text))
        except Unsupported as error:
            cause = str(error).replace(_RETURNED, "the returned value")
            if self.results and not self.has(text):
                cause = "it is no parameter; returned values are named by position, as in return.0"
            raise InputError(f"{quote(text)} names nothing in {self.name}: {cause}") from None
        reader.current.pop()
        place = place.place if isinstance(place, Address) else place
        if not isinstance(place, Place) or not (
            place.type in ELEMENTS or isinstance(place.type, Integer)
        ):
            raise InputError(f"{quote(text)} is not one field element or integer of {self.name}")
        return place


def _root(text: str) -> str:
    match = re.search(r"\w+", text)
    return "" if not match else _RETURNED if match[0] == "return" else match[0]


def _qualified(frames: Sequence[_Frame], text: str) -> tuple[_Frame | None, str]:
    """Split ``function.name`` into the frame and the name."""
    for frame in reversed(frames):
        prefix = f"{frame.name}."
        if text.startswith(prefix) and not any(other.has(text) for other in frames):
            return frame, text.removeprefix(prefix)
    return None, text


def _hand_over(first: _Frame, second: _Frame, own: set[str], named: set[str]) -> dict[str, str]:
    """Give the second function what the first leaves: by name, or else by type and order."""
    left, handed = first.left_behind(), {}
    spare = [k for k in left if k not in named and k not in second.memory]
    for name, place in second.memory.items():
        same_type = [k for k in spare if left[k].type == place.type]
        if name in own and name in left:
            continue
        if name in left and left[name].type == place.type:
            handed[name] = name
        elif name not in own and name not in named and same_type:
            handed[name] = same_type[0]
            spare.remove(same_type[0])
    second.memory |= {name: left[source] for name, source in handed.items()}
    return handed


def _extent(place: Place) -> str:
    """Return the name of all that a callee can reach through an argument."""
    return place.within[0].name if place.within else place.name


def _flag(text: str, name: str) -> int:
    words = {"true": 1, "false": 0}
    try:
        return words[text.lower()] if text.lower() in words else integer_literal(text, "rust")
    except Unsupported:
        raise InputError(f"{name} is an integer, so it needs a number, true or false") from None


def _held(text: str) -> str:
    """Return the argument, or the returned value, that a name such as ``P->X`` lies in."""
    returned = re.match(r"\W*(return(?:\.[0-9]+)?)\b", text)
    return returned[1] if returned else _root(text)


def read_call(
    language: str,
    library: Library,
    files: Mapping[str, str],
    functions: Sequence[str],
    inputs: Sequence[Assignment],
    outputs: Sequence[Assignment],
    defines: Mapping[str, int | None],
) -> UserFormula:
    """Run one function, or a codomain function and its evaluation function, on named inputs."""
    try:
        reader = READERS[language](library, files, defines)
        frames = [_Frame(reader, name, "0" * (k + 1)) for k, name in enumerate(functions)]
        formula = _run(reader, frames, inputs, outputs)
    except RecursionError:
        raise InputError("the source is nested too deeply") from None
    formula.trusted = reader.trusted()
    formula.settings += [
        f"the macro {name} is {'not defined' if value is None else value}"
        for name, value in defines.items()
    ]
    primitives = ", ".join(formula.trusted) or "the field's operators"
    formula.assumptions += [
        f"these do what the library file {library.name} says: {primitives}",
        "nothing overflows in lazy reduction",
    ]
    return formula


def _owners(frames: list[_Frame], inputs: Sequence[Assignment]) -> list[tuple[_Frame, str]]:
    """
    Return the function that each input goes to, and its name there. A name belongs to the first
    function, unless only the second has it or it comes again.
    """
    first, last = frames[0], frames[-1]
    owners: list[tuple[_Frame, str]] = []
    for item in inputs:
        frame, name = _qualified(frames, item.name)
        is_first = first.has(name) and (first, name) not in owners
        owners.append((frame or (first if is_first else last), name))
    return owners


def _output_register(frames: list[_Frame], text: str) -> Register:
    """Return the cell of an output. A name that both functions have is the second one's."""
    chosen, name = _qualified(frames, text)
    place = (chosen or (frames[-1] if frames[-1].has(name) else frames[0])).resolve(name)
    if place.type not in ELEMENTS:
        raise InputError(f"the output {quote(text)} is not a field element")
    return place.register


def _run(
    reader: Reader,
    frames: list[_Frame],
    inputs: Sequence[Assignment],
    outputs: Sequence[Assignment],
) -> UserFormula:
    machine, owners = reader.machine, _owners(frames, inputs)
    elements: list[tuple[Register, Assignment]] = []
    integers: dict[Place, tuple[str, int]] = {}
    handed: dict[str, str] = {}
    for frame in frames:
        if frame is not frames[0]:
            own = {_root(name) for owner, name in owners if owner is frame}
            named = {_held(_qualified(frames, item.name)[1]) for item in (*inputs, *outputs)}
            handed = _hand_over(frames[0], frame, own, named)
        for item, (owner, name) in zip(inputs, owners):
            if owner is not frame:
                continue
            place = frame.resolve(name)
            if not isinstance(place.type, Integer):
                elements.append((place.register, item))
            elif place in integers:
                raise InputError(f"{place.register} is named twice")
            else:
                machine.store(place, _flag(item.value or "", name))
                integers[place] = item.name, machine.integer(place)
        steps_before, scalars_before = len(machine.listing), len(machine.written_scalars)
        frame.run()

    written = [step.target.name for step in machine.listing[steps_before:]]
    written += machine.written_scalars[scalars_before:]
    watched = {
        f"{frames[-1].name}.{name}": any(
            overlap(_extent(frames[-1].memory[name]), cell) for cell in written
        )
        for name in handed
    }
    for place, (name, value) in integers.items():
        watched[name] = machine.scalars.get(place.name) != value
    formula = UserFormula(
        name=" + ".join(frame.name for frame in frames),
        listing=machine.listing,
        inputs=by_register(elements),
        outputs=by_register((_output_register(frames, item.name), item) for item in outputs),
        watched=watched,
        settings=[f"{name} = {int(value)}" for name, value in integers.values()],
        assertions=machine.assertions,
    )
    if handed:
        listed = ", ".join(f"{name} = {source}" for name, source in handed.items())
        formula.assumptions.append(f"{frames[1].name} is handed {listed}")
    given = {place.name for place in integers}
    formula.watch_members(Register(name) for name in machine.written_scalars if name not in given)
    return formula
