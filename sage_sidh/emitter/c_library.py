r"""
What a library file offers to emitted C: which primitive does which operation, and in which types.

A primitive is recognised by its meaning, whatever its name and the order of its parameters.

EXAMPLES::

    sage: from sage_sidh.emitter.c_library import CLibrary
    sage: from sage_sidh.readers.library import load_library
    sage: CLibrary(load_library("pqcrypto-sidh")).primitives("sub", "Fp2")
    ['fp2sub', 'mp2_sub_p2']
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from sage_sidh._support.errors import InputError, quote
from sage_sidh.emitter.lowering import Abilities
from sage_sidh.emitter.signatures import StructShape
from sage_sidh.program.model import Kind
from sage_sidh.readers.library import Library, Primitive

#: The operation of each meaning, in postfix form. Elements are a and b, and an integer is n.
_MEANINGS = {
    "a b +": "add",
    "a b -": "sub",
    "a b *": "mul",
    "a 2 ^": "sqr",
    "a a *": "sqr",
    "a ~": "neg",
    "0 a -": "neg",
    "a 2 /": "half",
    "1 a /": "inv",
    "a": "copy",
    "a'": "conj",
    "i a *": "times_i",
    "a i *": "times_i",
    "n a *": "scale",
    "a n *": "scale",
    "n": "integer",
    "0": "zero",
    "1": "one",
}
_KINDS: dict[str, Kind] = {"fp": "Fp", "fp2": "Fp2"}


def operands_of(primitive: Primitive) -> list[str]:
    """Return the parameters that are elements and are read, in the order of the meaning."""
    names = dict.fromkeys(name.rstrip("'") for name in primitive.value.names)
    return [name for name in names if name in primitive.operands]


def _operation(primitive: Primitive) -> str | None:
    """Return the operation that a primitive does, if we can call it for one."""
    operands = operands_of(primitive)
    renamed = dict(zip(operands, "ab")) | dict.fromkeys(primitive.integers, "n")
    renamed |= {f"{name}'": f"{letter}'" for name, letter in renamed.items()}
    meaning = " ".join(renamed.get(str(term), str(term)) for term in primitive.value.terms)
    used = {primitive.target, *operands, *primitive.value.names}
    if not primitive.target or not used.issuperset(primitive.parameters) or len(operands) > 2:
        return None
    op = _MEANINGS.get(meaning)
    # Working in place will do for one operand, which can be copied there first.
    if primitive.target in operands and (op == "copy" or len(operands) > 1):
        return None
    return op


def identifier(text: object) -> str:
    """Return a name from a library file, which must add nothing else to the code."""
    if not re.fullmatch(r"[A-Za-z_]\w*", str(text), re.ASCII):
        raise InputError(f"the library file's {quote(str(text))} is not a name in C")
    return str(text)


class CLibrary:
    """A library file, by operations."""

    def __init__(self, library: Library) -> None:
        self.file = library
        self._primitives = defaultdict(list)
        for name, primitive in library.primitives.items():
            if op := _operation(primitive):
                self._primitives[op, _KINDS[primitive.kind]].append(identifier(name))
        #: The C type of each field in which the library can add, subtract and multiply.
        self.types: dict[Kind, str] = {}
        for word, kind in _KINDS.items():
            names = [name for name, meaning in library.types.items() if meaning == word]
            if names and all(self.primitives(op, kind) for op in ("add", "sub", "mul")):
                self.types[kind] = identifier(names[0])
        if not self.types:
            raise InputError(
                f"C cannot be written over {library.name}: it needs a type of elements, and "
                'primitives that add, subtract and multiply, as in "add(r, a, b)" = "r = a + b"'
            )

    @property
    def has_halves(self) -> bool:
        """Whether we can compute on the two halves of an element of GF(p^2)."""
        return len(self.types) == 2

    @property
    def abilities(self) -> Abilities:
        """What a program may be lowered to."""
        return Abilities(self._has, None if self.has_halves else next(iter(self.types)))

    def primitives(self, op: str, kind: Kind) -> list[str]:
        """Return the primitives for an operation, in the order of the library file."""
        # Built from its halves a conjugate costs the same, and PQCrypto-SIDH has its own primitive
        # only in the builds that compress keys.
        if op == "conj" and self.has_halves:
            return []
        return self._primitives[op, kind]

    def constant(self, number: int, kind: Kind) -> str | None:
        """Return the name of a constant with a value, unless a primitive can set that value."""
        if self.setters(number, kind):
            return None
        for name, (value, word) in self.file.constants.items():
            if (value, _KINDS[word]) == (number, kind):
                return identifier(name)
        return None

    def setters(self, number: int, kind: Kind) -> list[str]:
        """Return the primitives that set an element to an integer."""
        special = self.primitives({0: "zero", 1: "one"}.get(number, ""), kind)
        return special or self.taking(number, self.primitives("integer", kind))

    def taking(self, number: int, names: list[str]) -> list[str]:
        """Return those of some primitives whose integer parameter can hold a number."""
        return [
            name
            for name in names
            if all(number <= k.greatest for k in self.file.primitives[name].integers.values())
        ]

    def _has(self, op: str, kind: Kind, number: int) -> bool:
        if op == "integer":
            return bool(self.setters(number, kind) or self.constant(number, kind))
        return bool(self.taking(number, self.primitives(op, kind)))

    def own_struct(self, shape: StructShape) -> tuple[str, Mapping[str, str]] | None:
        """Return the library's type for a point of the x-line, and what it calls each member."""
        if shape.name != "point":
            return None
        element = self.types.get("Fp2") or self.types["Fp"]
        for name, members in self.file.types.items():
            if isinstance(members, Mapping) and list(members.values()) == [element, element]:
                spelled = {member.upper(): identifier(member) for member in members}
                if set(spelled) == set(shape.members):
                    return identifier(name), spelled
        return None
