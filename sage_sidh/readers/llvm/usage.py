"""How a run has used its library: all that a proof takes from the library file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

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
