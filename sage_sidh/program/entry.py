"""
Calling a user's C or Rust function, then perhaps its evaluation function, as their caller would.

The caller owns one piece of memory for each argument. Inputs and outputs name cells of that memory.
"""

import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sage_sidh.errors import InputError, quote
from sage_sidh.program.c_reader import CReader
from sage_sidh.program.library import Library
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.machine import ELEMENTS, Address, Array, Place, Pointer, overlap, split_name
from sage_sidh.program.reader import Reader
from sage_sidh.program.rust_reader import RustReader
from sage_sidh.program.syntax import Integer, Unsupported, integer_literal

READERS = {"c": CReader, "rust": RustReader}

#: ``return`` is a keyword, so the readers see the returned value under this name.
_RETURNED = "returned_"


class Argument(NamedTuple):
    """Memory that could overlap another argument of the same ``kind``."""

    name: str
    kind: Any
    #: Its integers and pointers that were given or written. Branches were decided by them.
    scalars: set[str]
    #: The arguments that ``restrict`` or ``memcpy`` forbids it to be.
    apart: set[str]


class Call(NamedTuple):
    """What a call does, and the cells that a user's names stand for."""

    listing: Listing
    #: By position in the lists of names. Inputs that are integers have no entry.
    inputs: dict[int, Register]
    outputs: dict[int, Register]
    assertions: list[Register]
    #: By the name of their memory.
    pointers: dict[str, Argument]
    #: The library's primitives that were used.
    trusted: list[str]
    #: What the evaluation function's parameters were given, as ``parameter = name``.
    handed: list[str]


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
            names = self.reader.returned_names.items()
            self.results = {name: self.reader.machine.member(value, str(k)) for name, k in names}
            self.results[_RETURNED] = value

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


def _hand_over(first: _Frame, second: _Frame, own: set[str], named: set[str]) -> list[str]:
    """Give the second function what the first leaves: by name, or else by type and order."""
    left, handed = {**first.memory, **first.results}, {}
    spare = [k for k in left if k not in named and k not in second.memory and k != _RETURNED]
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
    return [f"{name} = {source}" for name, source in handed.items()]


def _flag(text: str, name: str) -> int:
    words = {"true": 1, "false": 0}
    try:
        return words[text.lower()] if text.lower() in words else integer_literal(text, "rust")
    except Unsupported:
        raise InputError(f"{name} is an integer, so it needs a number, true or false") from None


def read_call(
    language: str,
    library: Library,
    files: Mapping[str, str],
    functions: Sequence[str],
    inputs: Sequence[tuple[str, str]],
    outputs: Sequence[str],
    defines: Mapping[str, int | None],
) -> Call:
    """Run one function, or a codomain function and its evaluation function, on named inputs."""
    try:
        reader = READERS[language](library, files, defines)
        frames = [_Frame(reader, name, "0" * (k + 1)) for k, name in enumerate(functions)]
        return _run(reader, frames, inputs, outputs)
    except RecursionError:
        raise InputError("the source is nested too deeply") from None


def _run(
    reader: Reader, frames: list[_Frame], inputs: Sequence[tuple[str, str]], outputs: Sequence[str]
) -> Call:
    first, last = frames[0], frames[-1]
    # A name belongs to the first function, unless only the second has it or it comes again.
    owners: list[tuple[_Frame, str]] = []
    for text, _ in inputs:
        frame, name = _qualified(frames, text)
        is_first = first.has(name) and (first, name) not in owners
        owners.append((frame or (first if is_first else last), name))
    cells, handed = {}, []
    for frame in frames:
        if frame is not first:
            own = {_root(name) for owner, name in owners if owner is frame}
            named = {
                _root(_qualified(frames, text)[1])
                for text in (*(text for text, _ in inputs), *outputs)
            }
            handed = _hand_over(first, frame, own, named)
        for position, (owner, name) in enumerate(owners):
            if owner is frame:
                place = frame.resolve(name)
                if isinstance(place.type, Integer):
                    reader.machine.store(place, _flag(inputs[position][1], name))
                else:
                    cells[position] = place.register
        frame.run()
    results = {}
    for position, text in enumerate(outputs):
        chosen, name = _qualified(frames, text)
        place = (chosen or (last if last.has(name) else first)).resolve(name)
        if place.type not in ELEMENTS:
            raise InputError(f"the output {quote(text)} is not a field element")
        results[position] = place.register
    machine = reader.machine
    pointers = _pointers(reader, frames)
    trusted = reader.trusted()
    return Call(machine.listing, cells, results, machine.assertions, pointers, trusted, handed)


def _pointers(reader: Reader, frames: list[_Frame]) -> dict[str, Argument]:
    found, machine = {}, reader.machine
    written = list(map(split_name, machine.written_scalars))
    pairs = [(*split_name(a), *split_name(b)) for a, b in machine.apart]
    forbidden = [{a, b} for a, path, b, other in pairs if overlap(path, other)]
    for frame in frames if isinstance(reader, CReader) else ():
        for name, place in frame.memory.items():
            if place.within or reader.by_reference(place.type):
                root, _ = split_name(place.name)
                scalars = {path for variable, path in written if variable == root}
                apart = {other for pair in forbidden if root in pair for other in pair}
                kind = frame.name, place.type, bool(place.within)
                found[root] = Argument(name, kind, scalars, apart)
    return found
