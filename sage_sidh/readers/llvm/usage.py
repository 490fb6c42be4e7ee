"""How a run has used its library: all that a proof takes from the library file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from sage_sidh.program.listing import Register
from sage_sidh.readers.library import Primitive
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.cells import ElementLayout, Pieces
from sage_sidh.readers.llvm.module import Module
from sage_sidh.readers.llvm.values import Block, Pointer, Value
from sage_sidh.readers.user_formula import UserFormula

#: Each parameter of a call that is the same memory as another, with that other.
Sharing = tuple[tuple[str, str], ...]


@dataclass
class PrimitiveCall:
    """One call of a primitive or a predicate, which ``module`` knows as ``symbol``."""

    name: str
    symbol: str
    module: Module
    origin: str
    sharing: Sharing
    operands: dict[str, Pieces] = field(default_factory=dict)
    integers: dict[str, int] = field(default_factory=dict)
    result: Pieces = ()


def shared_memory(primitive: Primitive, arguments: Mapping[str, Value]) -> Sharing:
    """Return the parameters of a call that point to where its result goes, or an earlier one."""
    first_at: dict[tuple[Block, int], str] = {}
    pairs = []
    for name in sorted(arguments, key=lambda name: name != primitive.target):
        if isinstance(pointer := arguments[name], Pointer):
            first = first_at.setdefault((pointer.block, pointer.offset), name)
            if first != name:
                pairs.append((name, first))
    return tuple(pairs)


class Extent(NamedTuple):
    """How many objects of a type a function reads at a pointer, and how many it writes."""

    type: str
    reads: int
    writes: int


def in_words(extents: Mapping[str, Extent]) -> str:
    """Return how much a function touches of each pointer argument."""
    found = []
    for name, (kind, reads, writes) in extents.items():
        counts = " and ".join(f"{k} {n}" for k, n in (("reads", reads), ("writes", writes)) if n)
        found.append(f"{counts} {kind} at {name}" if counts else f"takes {name} not to be null")
    return ", ".join(found)


def described(function: str, extents: Mapping[str, Extent]) -> str:
    """Return what is said of a function, and then what it touches."""
    return f"{function}; it {in_words(extents)}" if extents else function


class Usage(NamedTuple):
    """The calls of one run, and the elements that its caller gives and gets, by name."""

    build: Build
    layout: ElementLayout
    #: The symbols and modules of each primitive and constant that was used. Static ones have many.
    used: Mapping[str, Sequence[tuple[str, Module]]]
    calls: Sequence[PrimitiveCall]
    inputs: Sequence[tuple[str, Pieces]]
    outputs: Sequence[tuple[str, Pieces]]
    #: What is left in the place of each input at the end.
    left: Mapping[Register, tuple[str, Pieces]]


@dataclass(kw_only=True)
class CompiledFormula(UserFormula):
    """A formula in C or Rust, which is right only if its library is."""

    usage: Usage
    #: The runs in the builds that must give the same result, by what each differs in.
    variants: dict[str, Usage] = field(default_factory=dict)
    #: For the sentence that names each function, what it touches of each pointer argument.
    extents: dict[str, dict[str, Extent]] = field(default_factory=dict)

    def _widest(self, function: str, paths: Sequence[Self]) -> str:
        """Return the sentence on a function, with the most that any path touches."""
        extents = {}
        for name, extent in self.extents[function].items():
            _, reads, writes = zip(*(path.extents[function][name] for path in paths or [self]))
            extents[name] = Extent(extent.type, max(reads), max(writes))
        return described(function, extents)

    def joined(self, paths: Sequence[Self]) -> Self:
        """Return the function with the calls of all those ``paths``, and without its results."""
        used: dict[str, list[tuple[str, Module]]] = {}
        for path in paths or [self]:
            for name, places in path.usage.used.items():
                used[name] = list(dict.fromkeys([*used.get(name, ()), *places]))
        distinct = {id(path): path.usage for path in paths}.values()
        usage = self.usage._replace(
            used=used,
            calls=[call for usage in distinct for call in usage.calls],
            inputs=[given for usage in distinct for given in usage.inputs],
            outputs=[],
            left={},
        )
        whole, assumptions = super().joined(paths), []
        for line in whole.assumptions:
            function = line.partition("; it ")[0]
            assumptions.append(self._widest(function, paths) if function in self.extents else line)
        assumptions = list(dict.fromkeys(assumptions))
        return replace(whole, usage=usage, assumptions=assumptions, variants={})
