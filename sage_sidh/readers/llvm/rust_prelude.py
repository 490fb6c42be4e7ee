"""
The Rust that a library file stands for: what a file that stands alone is compiled against.

Each operator and method forwards to a function without a meaning in ``primitives``, and only those
are recorded. So nothing that the user defines can be taken for a primitive, whatever its name.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import parse
from sage_sidh.readers.library import Library, Primitive

PRELUDE = "sage_sidh_prelude"
#: The traits of ``core::ops`` whose meaning on field elements needs no saying.
_OPERATORS = {"Add": "+", "Sub": "-", "Mul": "*", "Div": "/"}


def field_types(library: Library) -> dict[str, str]:
    """Return the first name of each kind of element, with ``fp2`` before ``fp``."""
    names = {kind: [k for k, v in library.types.items() if v == kind] for kind in ("fp2", "fp")}
    return {kind: found[0] for kind, found in names.items() if found} or {"fp2": "Fq"}


def operators(library: Library) -> dict[str, Primitive]:
    """Return the operators, by the names of their traits. Those of a subfield end in ``_fp``."""
    found = {}
    for kind, ending in zip(field_types(library), ("", "_fp")):
        found[f"Neg{ending}"] = Primitive(kind, ("a",), None, parse("-a"), {})
        for trait, sign in _OPERATORS.items():
            binary = Primitive(kind, ("a", "b"), None, parse(f"a {sign} b"), {})
            found[f"{trait}{ending}"] = binary
            found[f"{trait}Assign{ending}"] = binary._replace(target="a")
    return found


def _operators(field: str, ending: str) -> Iterator[str]:
    """Yield the operators on elements and on references to them."""
    for left in (field, f"&{field}"):
        yield (
            f"impl ops::Neg for {left} {{ type Output = {field}; "
            f"fn neg(self) -> {field} {{ primitives::Neg{ending}(&self) }} }}"
        )
        for trait in _OPERATORS:
            yield (
                f"impl ops::{trait}Assign<{left}> for {field} {{ fn {trait.lower()}_assign"
                f"(&mut self, b: {left}) {{ primitives::{trait}Assign{ending}(self, &b) }} }}"
            )
            for right in (field, f"&{field}"):
                yield (
                    f"impl ops::{trait}<{right}> for {left} {{ type Output = {field}; "
                    f"fn {trait.lower()}(self, b: {right}) -> {field} "
                    f"{{ primitives::{trait}{ending}(&self, &b) }} }}"
                )


def _signature(name: str, primitive: Primitive, field: str, operand: str, returns: str) -> str:
    """Return the heading of a function whose elements, if it only reads them, are ``operand``."""
    parameters = []
    for k, parameter in enumerate(primitive.parameters):
        kind = f"&mut {field}" if parameter in primitive.writes else operand
        if integer := primitive.integers.get(parameter):
            kind = _integer_type(integer.name)
        parameters.append(f"x{k}: {kind}")
    return f"fn r#{name}({', '.join(parameters)}) -> {returns}"


def _returns(name: str, primitive: Primitive, library: Library, field: str) -> str:
    """Return the type that a primitive returns. A truth is a ``bool``, unless it is a mask."""
    if name not in library.predicates and not primitive.returns_true:
        return "()" if primitive.target else field
    value = library.true_value or 1
    if value == 1 or name == "PartialEq":
        return "bool"
    return "i32" if value < 0 else "u64" if value >> 32 else "u32"


def _forwarding(name: str, primitive: Primitive, field: str, returns: str) -> tuple[str, str]:
    """Return a primitive as a function, and as a method. Both take elements or references."""
    arguments = [
        f"x{k}" if word in (*primitive.writes, *primitive.integers) else f"x{k}.borrow()"
        for k, word in enumerate(primitive.parameters)
    ]
    function = _signature(name, primitive, field, f"impl Borrow<{field}>", returns)
    function += f" {{ primitives::r#{name}({', '.join(arguments)}) }}"
    method = function.replace(f"x0: &mut {field}", "&mut self")
    method = method.replace(f"x0: impl Borrow<{field}>", "self")
    return function, method if method == function else re.sub(r"\bx0\b", "self", method)


def _integer_type(name: str) -> str:
    """Return the Rust for an integer type of either language."""
    return re.sub(r"^(?:(u)|(i))i?nt([0-9]+)_t$", r"\1\2\3", "i32" if name == "int" else name)


def _type(text: str, types: Mapping[str, Any], field: str) -> str:
    """Return the Rust for a type of the library file, inside a struct that is generic in ``F``."""
    if array := re.fullmatch(r"(.*)\[([0-9]+)\]", text):
        return f"[{_type(array[1], types, field)}; {array[2]}]"
    if text == field:
        return "F"
    return f"{text}<F>" if _is_generic(text, types, field) else _integer_type(text)


def _is_generic(name: str, types: Mapping[str, Any], field: str) -> bool:
    """Return whether a type of the library file is made from the field's."""
    kind, others = types.get(name, ""), {k: v for k, v in types.items() if k != name}
    parts = kind.values() if isinstance(kind, dict) else [kind]
    names = [str(part).partition("[")[0] for part in parts if part]
    return any(k == field or _is_generic(k, others, field) for k in names)


def _types(library: Library, words: int) -> Iterator[str]:
    """Yield the elements, and the library's structs. ``PointX`` and ``PointX<Fq>`` are the same."""
    fields, derive = field_types(library), "#[derive(Clone, Copy, Debug)]"
    field = next(iter(fields.values()))
    for kind, name in fields.items():
        if kind == "fp2" and "fp" in fields:
            yield f"{derive} pub struct {name} {{ pub re: {fields['fp']}, pub im: {fields['fp']} }}"
        else:
            yield f"{derive} pub struct {name}([u64; {words}]);"
    for name, kind in library.types.items():
        generic = f"{name}<F = {field}>" if _is_generic(name, library.types, field) else name
        if isinstance(kind, dict):
            members = (f"pub r#{k}: {_type(str(v), library.types, field)}" for k, v in kind.items())
            yield f"{derive} pub struct {generic} {{ {', '.join(members)} }}"
        elif name not in fields.values():
            alias = fields.get(str(kind)) or _type(str(kind), library.types, field)
            yield f"pub type {generic} = {alias};"


def _constants(library: Library, kind: str, words: int) -> Iterator[tuple[str, str]]:
    """Yield the name of each constant of one field, and limbs that only its value has."""
    fields = field_types(library)
    values = [value for value, _ in library.constants.values()]
    for path, (value, own_kind) in library.constants.items():
        limbs = f"([{values.index(value) + (1 if kind == 'fp' else 1001)}; {words}])"
        if kind == "fp2" and "fp" in fields:
            limbs = f" {{ re: {fields['fp']}{limbs}, im: {fields['fp']}{limbs} }}"
        if own_kind == kind:
            yield path.rpartition("::")[2], fields[kind] + limbs


def _check_names(library: Library) -> None:
    """Refuse a name in the library file that would add code to the prelude."""
    texts = [*library.types, *library.functions]
    for kind in library.types.values():
        texts += [*kind, *kind.values()] if isinstance(kind, dict) else [kind]
    for text in map(str, texts):
        if not re.fullmatch(r"\w+(\[[0-9]+\])*", text):
            raise InputError(f"{quote(text)} in the library file is not a name or a type of Rust")


def prelude(library: Library, words: int) -> str:
    """Return the module, whose elements have ``words`` limbs. Its trait stands for any bound."""
    _check_names(library)
    fields, lines = field_types(library), list(_types(library, words))
    built_in, bodies = operators(library), []
    for (kind, field), ending in zip(fields.items(), ("", "_fp")):
        constants = [f"const {k}: {field} = {v};" for k, v in _constants(library, kind, words)]
        members = list(constants)
        for name, primitive in (built_in | library.functions).items():
            returns = _returns(name, primitive, library, field)
            if primitive.kind == kind:
                bodies.append(_signature(name, primitive, field, f"&{field}", returns))
                if name not in built_in and name != "PartialEq":
                    function, method = _forwarding(name, primitive, field, returns)
                    lines.append(f"pub {function}")
                    members.append(method)
        lines += [f"pub {constant}" for constant in constants] + list(_operators(field, ending))
        lines.append(f"impl {field} {{ {' '.join(f'pub {member}' for member in members)} }}")
        if not ending:
            lines += _field_trait(field, members)
    lines += ["mod primitives { use super::*;", *(f"pub {k} {{ loop {{}} }}" for k in bodies), "}"]
    return "use core::{borrow::Borrow, ops};\n" + "\n".join(lines)


def _field_trait(field: str, members: list[str]) -> Iterator[str]:
    """Yield the trait that generic code asks of the field, and the comparison of elements."""
    bounds = ["'static + Copy + PartialEq + core::fmt::Debug + ops::Neg<Output = Self>"]
    for trait in _OPERATORS:
        for right in ("Self", "&'a Self"):
            bounds.append(f"for<'a> ops::{trait}<{right}, Output = Self>")
            bounds.append(f"for<'a> ops::{trait}Assign<{right}>")
    headings = [re.split(r" = | \{ primitives", member)[0] + ";" for member in members]
    declared = re.sub(rf"(?<!#)\b{field}\b", "Self", " ".join(headings))
    yield f"pub trait SageSidhField: {' + '.join(bounds)} {{ {declared} }}"
    yield f"impl SageSidhField for {field} {{ {' '.join(members)} }}"
    yield (
        f"impl PartialEq for {field} "
        "{ fn eq(&self, b: &Self) -> bool { primitives::PartialEq(self, b) } }"
    )
