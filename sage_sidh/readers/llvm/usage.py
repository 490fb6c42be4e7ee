"""How a run has used its library: all that a proof takes from the library file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sage_sidh.readers.library import Primitive
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.cells import Layout, Pieces
from sage_sidh.readers.llvm.module import Module
from sage_sidh.readers.llvm.values import Pointer, Value
from sage_sidh.readers.user_formula import UserFormula


@dataclass
class PrimitiveCall:
    """One call of a primitive or a predicate, which ``module`` knows as ``symbol``."""

    name: str
    symbol: str
    module: Module
    origin: str
    #: The parameters that point to where the result goes, besides the one that is meant to.
    overwritten: tuple[str, ...]
    operands: dict[str, Pieces] = field(default_factory=dict)
    result: Pieces = ()


def under_result(primitive: Primitive, arguments: Mapping[str, Value]) -> tuple[str, ...]:
    """Return the other parameters of a call that point to where its result goes."""
    target = arguments.get(primitive.target or "")
    if not isinstance(target, Pointer):
        return ()
    return tuple(
        name
        for name, other in arguments.items()
        if name != primitive.target
        and isinstance(other, Pointer)
        and (other.block, other.offset) == (target.block, target.offset)
    )


class Usage(NamedTuple):
    """The calls of one run, and the elements that its caller gives and gets, by name."""

    build: Build
    layout: Layout
    #: The symbol and the module of each primitive and constant that was used.
    used: Mapping[str, tuple[str, Module]]
    calls: Sequence[PrimitiveCall]
    inputs: Sequence[tuple[str, Pieces]]
    outputs: Sequence[tuple[str, Pieces]]


@dataclass(kw_only=True)
class CompiledFormula(UserFormula):
    """A formula in C or Rust, which is right only if its library is."""

    usage: Usage
