r"""
A formula as a function of C, over the primitives of a library file.

An operation that the library lacks in `\mathbb{F}_{p^2}`, such as a product by `i`, is a *helper*:
a small function on the two halves, which is emitted in the same way as a formula.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sage_sidh.emitter.c_library import CLibrary, identifier, operands_of
from sage_sidh.emitter.c_variables import InArgument, Location, NamedConstant, Placed, Variables
from sage_sidh.emitter.lazy import Calls, Sizes, with_reduced_inputs
from sage_sidh.emitter.lowering import FIELD_NAMES, LoweredCode, Unsupported, Value, lower
from sage_sidh.emitter.signatures import (
    Argument,
    FormulaSignature,
    Slot,
    StructShape,
    parse_signature,
)
from sage_sidh.formulas.field import Fp, Fp2, join, parts
from sage_sidh.program.model import Kind, Program
from sage_sidh.program.trace import trace
from sage_sidh.readers.library import Library

WIDTH = 100
_INDENT = "    "
_WORDS = {"half": "a halving", "inv": "an inversion", "integer": "the constant 1"}
_WORDS |= {"conj": "a conjugate", "times_i": "a product by i", "copy": "a copy"}


def _conj(z: Fp2) -> Fp2:
    re, im = parts(z)
    return join(re, -im)


def _times_i(z: Fp2) -> Fp2:
    re, im = parts(z)
    return join(-im, re)


def _add_real(z: Fp2, k: Fp) -> Fp2:
    re, im = parts(z)
    return join(re + k, im)


def _sub_real(z: Fp2, k: Fp) -> Fp2:
    re, im = parts(z)
    return join(re - k, im)


def _sub_from_real(z: Fp2, k: Fp) -> Fp2:
    re, im = parts(z)
    return join(k - re, -im)


def _mul_real(z: Fp2, k: Fp) -> Fp2:
    re, im = parts(z)
    return join(re * k, im * k)


def _half(z: Fp2) -> Fp2:
    re, im = parts(z)
    return join(re / 2, im / 2)


#: The helper for each operation, and its result in words.
_HELPERS: dict[str, tuple[Callable[..., Any], str]] = {
    "conj": (_conj, "the conjugate of z"),
    "times_i": (_times_i, "i*z"),
    "add_real": (_add_real, "z + k"),
    "sub_real": (_sub_real, "z - k"),
    "sub_from_real": (_sub_from_real, "k - z"),
    "mul_real": (_mul_real, "z*k"),
    "half": (_half, "z/2"),
}


class CFunction(NamedTuple):
    """The text of a function, and what the rest of the files need to know of it."""

    text: str
    code: LoweredCode
    #: The library's primitives and our helpers that it calls.
    calls: list[str]
    #: The arguments that it first multiplies by 1, since they may be too large.
    reduced: list[str]


def wrapped(opening: str, items: Sequence[str], closing: str) -> str:
    """Return a list with commas, continued under its first item where a line is full."""
    lines = [opening + items[0]]
    for item in items[1:]:
        if len(f"{lines[-1]}, {item}{closing}") > WIDTH:
            lines[-1] += ","
            lines.append(" " * len(opening) + item)
        else:
            lines[-1] += f", {item}"
    return "\n".join(lines) + closing


class CWriter:
    """Writes functions over one library. Every name that it defines starts with ``prefix``."""

    def __init__(self, library: Library, prefix: str) -> None:
        self.library, self.prefix, self.sizes = CLibrary(library), prefix, Sizes(library)
        #: The helpers that have been written, by name, each with its result in words.
        self.helpers: dict[str, tuple[str, CFunction]] = {}

    def function(
        self, name: str, signature: FormulaSignature, program: Program, names: dict[int, str]
    ) -> CFunction:
        """Return the function that performs a program, whose steps may have ``names``."""
        return self._function(name, signature, lower(program, names, self.library.abilities))

    def struct_name(self, shape: StructShape) -> str:
        """Return the C type of a struct."""
        own = self.library.own_struct(shape)
        return own[0] if own else self.prefix + shape.name

    def path(self, slot: Slot) -> str:
        """Return the name of an element in an argument."""
        own = self.library.own_struct(slot.argument.shape) if slot.argument.shape else None
        return slot._replace(member=own[1][slot.member or ""] if own else slot.member).path("->")

    def _helper(self, value: Value) -> str:
        """Return the name of the helper for an operation, which is written if need be."""
        name = f"fp2_{value.op}" if value.operands else "fp2_one"
        if not self.library.has_halves or value.kind != "Fp2":
            raise Unsupported(f"{_WORDS[value.op]} in {FIELD_NAMES[value.kind]}")
        if self.prefix + name not in self.helpers:
            if value.op in _HELPERS:
                function, meaning = _HELPERS[value.op]
                program = trace(function)
                signature = parse_signature(f"{', '.join(program.inputs)} -> r")
                helper = self.function(name, signature, program, {})
            elif value.op == "integer":
                meaning, helper = "1", self._function(name, parse_signature("-> r"), self._one())
            else:
                raise Unsupported(f"{_WORDS[value.op]} in GF(p^2)")
            self.helpers[self.prefix + name] = meaning, helper
        return self.prefix + name

    def _one(self) -> LoweredCode:
        """Return the code that makes the 1 of GF(p^2) from that of GF(p)."""
        has_zero = self.library.abilities.has("integer", "Fp", 0)
        zero = Value("integer", "Fp") if has_zero else Value("sub", "Fp", (0, 0))
        return LoweredCode(
            (Value("integer", "Fp", number=1), zero, Value("join", "Fp2", (0, 1))), (2,)
        )

    def _constants(self, code: LoweredCode) -> dict[int, str]:
        """Return the values for which the library has a named constant, by position."""
        return {
            position: name
            for position, value in enumerate(code.values)
            if value.op == "integer" and (name := self.library.constant(value.number, value.kind))
        }

    def _options(self, code: LoweredCode) -> dict[int, list[str]]:
        """Return the functions that can do each operation which needs a call."""
        options, constants = {}, self._constants(code)
        for position, value in enumerate(code.values):
            if value.op in ("input", "re", "im", "join") or position in constants:
                continue
            if value.op == "integer":
                names = self.library.setters(value.number, value.kind)
            else:
                names = self.library.primitives(value.op, value.kind)
            options[position] = self.library.taking(value.number, names) or [self._helper(value)]
        return options

    def _within_ranges(
        self, code: LoweredCode, signature: FormulaSignature
    ) -> tuple[LoweredCode, Calls, list[int]]:
        """Return code in which nothing overflows, its calls, and the inputs that it reduces."""
        takes = [slot.argument.name for slot in signature.input_slots]
        gives = [slot.argument.name for slot in signature.output_slots]

        def attempt(inputs: list[int]) -> tuple[LoweredCode, Calls, list[int]] | None:
            changed = with_reduced_inputs(code, inputs)
            calls = self.sizes.laziest(changed, self._options(changed), takes, gives)
            return None if calls is None else (changed, calls, inputs)

        large = [k for k, name in enumerate(takes) if self.sizes.stated(name) and code.users(k)]
        best = attempt([]) or attempt(large)
        if not best:
            raise Unsupported("primitives with wider ranges")
        for position in best[2]:
            best = attempt([k for k in best[2] if k != position]) or best
        return best

    def _function(self, name: str, signature: FormulaSignature, code: LoweredCode) -> CFunction:
        code, calls, reduced = self._within_ranges(code, signature)
        file = self.library.file
        taken = {argument.name for argument in signature.arguments}
        taken |= {*file.types, *file.primitives, *file.constants}
        variables = Variables(code, signature, self._constants(code), taken)

        lines = []
        for kind, c_type in reversed(self.library.types.items()):
            if declared := [k.name for k in variables.temporaries if k.kind == kind]:
                lines.append(wrapped(f"{_INDENT}{c_type} ", declared, ";"))
        if lines:
            lines.append("")
        for argument in signature.inputs:
            if not any(code.reads(signature.input_slots.index(k)) for k in argument.slots):
                lines.append(f"{_INDENT}(void){argument.name};")
        body = [line for placed in variables.statements for line in self._lines(placed, calls)]
        lines += [_INDENT + line for line in body]

        parameters = list(self._parameters(signature, code))
        heading = wrapped(f"static inline void {self.prefix}{name}(", parameters, ")")
        return CFunction(
            text="\n".join([heading, "{", *lines, "}"]),
            code=code,
            calls=list(dict.fromkeys(line.partition("(")[0] for line in body if "=" not in line)),
            reduced=[self.path(signature.input_slots[k]) for k in reduced],
        )

    def _parameters(self, signature: FormulaSignature, code: LoweredCode) -> Iterator[str]:
        """Yield the declaration of each output, then of each input."""
        for argument in signature.outputs:
            position = code.results[signature.output_slots.index(argument.slots[0])]
            yield self._declaration(argument, code.values[position].kind)
        for argument in signature.inputs:
            position = signature.input_slots.index(argument.slots[0])
            yield "const " + self._declaration(argument, code.values[position].kind)

    def _declaration(self, argument: Argument, kind: Kind) -> str:
        c_type = self.struct_name(argument.shape) if argument.shape else self.library.types[kind]
        if argument.length:
            return f"{c_type} {argument.name}[{argument.length}]"
        is_array = self.library.file.elements_are_arrays and not argument.shape
        return f"{c_type} {argument.name}" if is_array else f"{c_type} *{argument.name}"

    def _object(self, location: Location) -> str:
        """Return an expression for the element at a location."""
        if not isinstance(location, InArgument):
            return location.name
        path, is_pointer = self.path(location.slot), location.slot.is_whole_argument
        if self.library.file.elements_are_arrays:
            return path if location.half is None else f"{path}[{location.half}]"
        if location.half is None:
            return f"*{path}" if is_pointer else path
        half = identifier(self.library.file.halves[location.half])
        return f"{path}->{half}" if is_pointer else f"{path}.{half}"

    def _passed(self, location: Location) -> str:
        """Return the argument by which a primitive gets the element at a location."""
        text, file = self._object(location), self.library.file
        if not file.elements_are_arrays:
            return text[1:] if text.startswith("*") else f"&{text}"
        # PQCrypto-SIDH's constants have words of 64 bits, whatever the size of its digit_t.
        if (
            isinstance(location, NamedConstant)
            and location.kind == "Fp"
            and "digit_t" in file.types
        ):
            return f"(const digit_t *){text}"
        return text

    def _copy(self, target: Location, source: Location, kind: Kind) -> str:
        if copiers := self.library.primitives("copy", kind):
            return self._call(copiers[0], target, [source], 0)
        if self.library.file.elements_are_arrays:
            raise Unsupported(f"a copy in {FIELD_NAMES[kind]}")
        return f"{self._object(target)} = {self._object(source)};"

    def _call(self, name: str, target: Location, operands: list[Location], number: int) -> str:
        arguments = list(map(self._passed, [target, *operands]))
        if primitive := self.library.file.primitives.get(name):
            passed = dict(zip([primitive.target, *operands_of(primitive)], arguments))
            arguments = [passed.get(parameter, str(number)) for parameter in primitive.parameters]
        return f"{name}({', '.join(arguments)});"

    def _lines(self, placed: Placed, calls: Calls) -> Iterator[str]:
        """Yield the statements that do one operation."""
        position, value, target, operands = placed
        if value.op == "copy":
            yield self._copy(target, operands[0], value.kind)
            return
        primitive = self.library.file.primitives.get(calls[position])
        if primitive and primitive.target in primitive.operands and operands != [target]:
            yield self._copy(target, operands[0], value.kind)
            operands = [target]
        yield self._call(calls[position], target, operands, value.number)
