r"""
A formula as a function of Rust, which is generic over the traits of ``formulas.rs.jinja``.

A value gets a ``let`` if the formula's Python names it, if it is used twice, or if an expression
would be too long. Below that length rustfmt has no choice to make, so the text is already as it
would have it.

EXAMPLES::

    sage: from sage_sidh.emitter.lowering import lower
    sage: from sage_sidh.emitter.rust_source import rust_function
    sage: from sage_sidh.emitter.signatures import parse_signature
    sage: from sage_sidh.program.trace import trace
    sage: code = lower(trace(lambda X, Z: 2r * (X - Z)^2r / Z), {})
    sage: print(rust_function("f", parse_signature("P: point -> r"), code))
    pub fn f<F: Field>(p: &Point<F>) -> F {
        (p.x - p.z).square().double() * p.z.invert()
    }
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from sage_sidh.emitter.lowering import ON_PARTS, LoweredCode, Value
from sage_sidh.emitter.signatures import Argument, FormulaSignature, Slot, StructShape
from sage_sidh.program.operations import Binds

_WIDTH = 100
_INDENT = "    "
# The widths beyond which rustfmt breaks a call, a chain, a tuple or an array, and a struct.
_LIST_WIDTH = 60
_STRUCT_WIDTH = 18

_OPERATORS = {"add": ("+", Binds.SUM), "sub": ("-", Binds.SUM), "mul": ("*", Binds.PRODUCT)}
_METHODS = {"sqr": "square", "inv": "invert", "conj": "conjugate", "scale": "mul_small"}


class _Text(NamedTuple):
    """An expression, and how tightly it binds. A negation binds as a power does."""

    code: str
    binds: Binds = Binds.ATOM

    def at_least(self, binds: int) -> str:
        return self.code if self.binds >= binds else f"({self.code})"


def snake_case(name: str) -> str:
    """Return a name as Rust spells variables: ``xP`` is ``x_p``."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


def struct_name(shape: StructShape) -> str:
    """Return the Rust type of a struct."""
    return shape.name.title().replace("_", "")


def _path(slot: Slot) -> str:
    """Return the name of an element in a parameter."""
    return snake_case(slot.path("."))


def _mark(argument: Argument, signature: FormulaSignature, code: LoweredCode) -> str:
    """Return the underscore that starts the name of a parameter which is never read."""
    return "" if any(code.reads(signature.input_slots.index(k)) for k in argument.slots) else "_"


def input_paths(signature: FormulaSignature, code: LoweredCode) -> list[str]:
    """Return how ``prove`` names each input."""
    return [_mark(k.argument, signature, code) + _path(k) for k in signature.input_slots]


def output_path(slot: Slot, signature: FormulaSignature) -> str:
    """Return how ``prove`` names an element in what is returned."""
    name = "return"
    if len(signature.outputs) > 1:
        name += f".{signature.outputs.index(slot.argument)}"
    return _path(slot._replace(argument=Argument(name)))


def _listed(opening: str, items: Sequence[str], closing: str, width: int) -> str:
    """Return a list on one line if its items fit in ``width``, and else with one on each line."""
    line = ", ".join(items)
    if len(line) <= width and "\n" not in line:
        return f"{opening}{line}{closing}"
    body = "".join(f"{item},\n" for item in items)
    return f"{opening.rstrip()}\n{_indented(body)}{closing.lstrip()}"


def _indented(text: str) -> str:
    return re.sub(r"(?m)^(?=.)", _INDENT, text)


class _Body:
    """The statements of one function."""

    def __init__(self, signature: FormulaSignature, code: LoweredCode) -> None:
        self._signature, self._code = signature, code
        self.is_over_fp2 = len({value.kind for value in code.values}) > 1 or any(
            value.op in ON_PARTS for value in code.values
        )
        self._lets = self._choose_lets()
        self._names: dict[int, str] = {}

    def type_of(self, position: int) -> str:
        """Return the type of a value."""
        return "F::Real" if self.is_over_fp2 and self._code.values[position].kind == "Fp" else "F"

    def _expression(self, position: int, lets: dict[int, str]) -> _Text:
        """Return the expression that computes a value from those that have a ``let``."""
        value: Value = self._code.values[position]
        operands = [
            _Text(lets[k]) if k in lets else self._expression(k, lets) for k in value.operands
        ]
        if value.op == "input":
            return _Text(_path(self._signature.input_slots[value.number]))
        if value.op == "integer":
            one = f"{self.type_of(position)}::ONE"
            small = {1: one, 2: f"{one}.double()"}
            return _Text(small.get(value.number, f"{one}.mul_small({value.number})"))
        first, last = operands[0], operands[-1]
        if value.op == "add" and len(set(value.operands)) == 1:
            return _Text(f"{first.at_least(Binds.ATOM)}.double()")
        if value.op in _OPERATORS:
            sign, binds = _OPERATORS[value.op]
            return _Text(f"{first.at_least(binds)} {sign} {last.at_least(binds + 1)}", binds)
        if value.op == "neg":
            return _Text(f"-{first.at_least(Binds.ATOM)}", Binds.POWER)
        if value.op == "join":
            return _Text(f"F::from_parts({first.code}, {last.code})")
        argument = str(value.number) if value.op == "scale" else last.code if operands[1:] else ""
        method = _METHODS.get(value.op, value.op)
        return _Text(f"{first.at_least(Binds.ATOM)}.{method}({argument})")

    def _choose_lets(self) -> list[int]:
        """Return the values that get a variable."""
        code = self._code
        lets: dict[int, str] = {}  # The names are yet to be chosen, and only their lengths count.
        for position, value in enumerate(code.values):
            inlined = [k for k in value.operands if k not in lets and code.values[k].operands]
            while inlined and len(self._expression(position, lets).code) > _LIST_WIDTH - 10:
                longest = max(inlined, key=lambda k: len(self._expression(k, lets).code))
                inlined = [k for k in inlined if k != longest]
                lets[longest] = "t00"
            uses = len(code.users(position)) + code.results.count(position)
            is_named = value.name and code.users(position)
            if value.operands and (is_named or uses > 1):
                lets[position] = value.name or "t00"
        return sorted(lets)

    def _last_use(self, position: int) -> int:
        """Return the last ``let`` that reads a value, or more if the results do."""
        if position in self._code.results:
            return len(self._code.values)
        return max(k if k in self._lets else self._last_use(k) for k in self._code.users(position))

    def lets(self) -> Iterator[str]:
        """Yield the definitions of variables. One may shadow another that is read no more."""
        arguments = {snake_case(argument.name) for argument in self._signature.inputs}
        numbered = (f"t{k}" for k in count())
        for position in self._lets:
            alive = {name for k, name in self._names.items() if self._last_use(k) > position}
            name = snake_case(self._code.values[position].name)
            if not name or name in arguments | alive or re.fullmatch(r"t\d+", name):
                name = next(numbered)
            yield f"let {name} = {self._expression(position, self._names).code};"
            self._names[position] = name

    def _result(self, slot: Slot) -> str:
        position = self._code.results[self._signature.output_slots.index(slot)]
        return self._names.get(position) or self._expression(position, self._names).code

    def _entry(self, slots: Sequence[Slot]) -> str:
        """Return the expression for one element, or for the struct of several."""
        shape = slots[0].argument.shape
        if not shape:
            return self._result(slots[0])
        fields = [(snake_case(slot.member or ""), self._result(slot)) for slot in slots]
        items = [name if name == text else f"{name}: {text}" for name, text in fields]
        return _listed(f"{struct_name(shape)} {{ ", items, " }", _STRUCT_WIDTH)

    def _output(self, argument: Argument) -> str:
        """Return the expression for one of the things that are returned."""
        if not argument.length:
            return self._entry(argument.slots)
        entries = [
            self._entry([slot for slot in argument.slots if slot.entry == k])
            for k in range(argument.length)
        ]
        return _listed("[", entries, "]", _LIST_WIDTH)

    def ending(self) -> str:
        """Return the expression that is returned."""
        outputs = list(map(self._output, self._signature.outputs))
        return outputs[0] if len(outputs) == 1 else _listed("(", outputs, ")", _LIST_WIDTH)


def _type(argument: Argument, element: str) -> str:
    entry = f"{struct_name(argument.shape)}<{element}>" if argument.shape else element
    return f"[{entry}; {argument.length}]" if argument.length else entry


def rust_function(name: str, signature: FormulaSignature, code: LoweredCode) -> str:
    """Return the function that performs some code. Structs and arrays are passed by reference."""
    body = _Body(signature, code)
    parameters = []
    for argument in signature.inputs:
        unused = _mark(argument, signature, code)
        reference = "&" if argument.shape or argument.length else ""
        kind = _type(argument, body.type_of(signature.input_slots.index(argument.slots[0])))
        parameters.append(f"{unused}{snake_case(argument.name)}: {reference}{kind}")
    types = [
        _type(argument, body.type_of(code.results[signature.output_slots.index(argument.slots[0])]))
        for argument in signature.outputs
    ]
    opening = f"pub fn {name}<F: {'Fp2' if body.is_over_fp2 else 'Field'}>("
    closing = f") -> {types[0]} {{" if len(types) == 1 else f") -> ({', '.join(types)}) {{"
    heading = _listed(opening, parameters, closing, _WIDTH - len(opening) - len(closing))
    statements = "\n".join([*body.lets(), body.ending()])
    return f"{heading}\n{_indented(statements)}\n}}"
