r"""
A library file: what a library's field primitives are said to do, and how it stores its elements.

``prove`` reads a call of a primitive as what this file says of it. Where the file states a modulus,
:mod:`~sage_sidh.verify.user_code.library_check` then holds the library to that.

EXAMPLES::

    sage: from sage_sidh.readers.library import load_library
    sage: load_library("sqisign").primitives["fp2_sub"].parameters
    ('x', 'y', 'z')
"""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from gmpy2 import is_prime

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import Expression, parse
from sage_sidh._support.toml_tables import checked_table, read_toml, read_toml_file
from sage_sidh.program.listing import PARTS
from sage_sidh.readers.representation import MAX_BITS, Contract, Need, Ranges, StoredField, greatest

SHIPPED = ("pqcrypto-sidh", "sqisign", "isogeny_rs")

_TABLES = ["types", "constants", "fp_constants", "fp2", "fp", "block_copies"]
_TABLES += ["predicates", "fp_predicates"]
_CONDITION = r"\s+if\s+(?P<mask>\w+)(?:\s*==\s*(?P<on>-?(?:0[xX][0-9a-fA-F]+|[1-9][0-9]*)))?"
_SELECTION = re.compile(rf"(?P<chosen>.+?){_CONDITION}\s+else\s+(?P<otherwise>.+)")
_SWAP = re.compile(rf"swap\s+(?P<first>\w+)\s*,\s*(?P<second>\w+){_CONDITION}")
_ROOT = re.compile(r"(?P<target>\w+\s*=)?\s*sqrt\((?P<square>[\w ]+)\)(?P<true>;\s*return true)?")
_FIELD_KEYS = {"modulus": str | int, "limbs": int, "word": int, "radix": int, "montgomery": bool}
_RANGES_KEYS = {"elements": str, "arguments": dict, "primitives": dict}
_CONTRACT_KEYS = {"needs": str | list, "gives": str | list}
_BUILD_KEYS = {
    **dict.fromkeys(("marker", "std", "field"), str),
    **dict.fromkeys(("include", "link", "namespaces"), list),
    **dict.fromkeys(("defines", "units"), dict),
}


class Integer(NamedTuple):
    """An integer type, by the values that it certainly holds."""

    least: int
    greatest: int
    name: str

    @property
    def bits(self) -> int:
        """Its width on x86-64."""
        if digits := re.search("[0-9]+", self.name):
            return int(digits[0])
        widths = {"bool": 1, "char": 8, "short": 16, "long": 64, "size": 64}
        return next((bits for word, bits in widths.items() if word in self.name), 32)


class Choice(NamedTuple):
    """How a constant-time selection is steered: its integer ``mask`` must be ``on``, or 0."""

    mask: str
    on: int
    #: The result if the mask is 0.
    otherwise: Expression
    #: In a swap, the second parameter that is written.
    partner: str | None = None


class Primitive(NamedTuple):
    """A call that sets the parameter ``target``, or returns, or tests that ``value`` is zero."""

    kind: str
    parameters: tuple[str, ...]
    target: str | None
    value: Expression
    #: The type of each parameter that is an integer. The others are field elements.
    integers: Mapping[str, Integer]
    choice: Choice | None = None
    #: Whether the result is a square root of ``value``, and whether the call then returns true.
    is_root: bool = False
    returns_true: bool = False

    @property
    def operands(self) -> list[str]:
        """The parameters that are field elements, and are read."""
        names = [*self.value.names, *(self.choice.otherwise.names if self.choice else ())]
        named = {name.rstrip("'") for name in names}
        return [name for name in self.parameters if name in named and name not in self.integers]

    @property
    def writes(self) -> list[str]:
        """The parameters that are written."""
        return [name for name in (self.target, self.choice and self.choice.partner) if name]

    def parts(self) -> list["Primitive"]:
        """Return a primitive for each element that the call gives. Only a swap has two."""
        choice = self.choice
        if not choice or not choice.partner:
            return [self]
        mirrored = choice._replace(otherwise=self.value, partner=self.target)
        return [self, self._replace(target=choice.partner, value=choice.otherwise, choice=mirrored)]

    def value_for(self, integers: Mapping[str, Any]) -> Expression:
        """Return the expression that counts, given the values of the integer parameters."""
        choice = self.choice
        return choice.otherwise if choice and not integers[choice.mask] else self.value


class Project(NamedTuple):
    """How a library's own code is compiled: the table ``[build]``. Paths start at its root."""

    #: A file by which the root is recognised. Without one, the root is the library file's folder.
    marker: str
    folder: Path | None
    include: Sequence[str]
    defines: Mapping[str, int | str | None]
    std: str | None
    #: Each file that is compiled, with those that it includes and that cannot be compiled alone.
    units: Mapping[str, Sequence[str]]
    #: The files in which to look for a function that the given ones lack.
    link: Sequence[str]
    #: The text that macros may add to the name of a primitive. In Rust, the paths of the traits and
    #: modules that hold primitives, beside the field's own methods.
    namespaces: Sequence[str]
    #: The path of the field's type in a crate.
    field: str | None


class Library(NamedTuple):
    """A library's types, named constants and primitives."""

    name: str
    #: Whether an element is a C array, which a call passes by reference.
    elements_are_arrays: bool
    types: Mapping[str, Any]
    #: The value of each constant, and whether it is an ``fp`` or an ``fp2``.
    constants: Mapping[str, tuple[int, str]]
    #: The macro that gives the words of an element of GF(p), in which block copies are counted.
    element_words: str
    primitives: Mapping[str, Primitive]
    predicates: Mapping[str, Primitive]
    #: Functions that copy memory, with the positions of source, destination and length.
    block_copies: Mapping[str, tuple[int, ...]]
    project: Project
    #: The members of an ``fp2`` that hold its real and its imaginary part.
    halves: Sequence[str]
    #: Each field that the library can be built for.
    fields: Sequence[StoredField]
    ranges: Ranges | None
    #: The constant-time selections, swaps and negations, and the square roots.
    selections: Mapping[str, Primitive] = {}
    roots: Mapping[str, Primitive] = {}
    #: What a predicate returns when it holds. If that is not stated, it is only not 0.
    true_value: int | None = None

    @property
    def functions(self) -> dict[str, Primitive]:
        """All that the file gives a meaning to, and whose body is therefore not followed."""
        return {**self.primitives, **self.selections, **self.roots, **self.predicates}


def _integer_type(name: str) -> Integer | None:
    """Return the integer type of a C or Rust name."""
    if name in ("bool", "_Bool"):
        return Integer(0, 1, "bool")
    words = r"(?:(?:un)?signed|int|long|short|char| )+"
    if not re.fullmatch(rf"{words}|u?int\d+_t|s?size_t|[ui](?:\d+|size)", name):
        return None
    greatest = 127 if re.search("char|[a-z]8", name) else 2**15 - 1
    greatest = 2**31 - 1 if re.search("32|64|128|long", name) else greatest
    is_unsigned = name[0] == "u" or "unsigned" in name or name in ("size_t", "char")
    return Integer(0 if is_unsigned else -greatest, greatest, name)


def _signature(text: str) -> tuple[str, tuple[str, ...], dict[str, Integer]]:
    match = re.fullmatch(r"\s*(\w+)\s*\(([\w\s,:]*)\)\s*", text)
    pairs = re.findall(r"(\w+)(?:\s*:\s*(\w+))?", match[2]) if match else []
    integers = {name: kind for name, word in pairs if (kind := _integer_type(word))}
    if not match or len(dict(pairs)) < len(pairs) or len(integers) != text.count(":"):
        raise InputError(f"{quote(text)} is not a signature such as scale(a, b, n: u32)")
    return match[1], tuple(dict(pairs)), integers


def _choice(name: str, match: re.Match[str], otherwise: str, true_value: int | None) -> Choice:
    on = int(match["on"], 0) if match["on"] else true_value
    if not on:
        raise InputError(
            f"say which value of {match['mask']} makes {name} act, as in "
            f"'if {match['mask']} == 0xFFFFFFFF', or state the library's true value"
        )
    return Choice(match["mask"], on, parse(otherwise))


def _primitive(signature: str, body: str, kind: str, true_value: int | None) -> Primitive:
    """Read a meaning such as ``r = a + b``, ``r = b if c else a``, ``swap a, b if c`` or a root."""
    name, parameters, integers = _signature(signature)
    choice, root = None, _ROOT.fullmatch(body)
    if swap := _SWAP.fullmatch(body):
        choice = _choice(name, swap, swap["first"], true_value)._replace(partner=swap["second"])
        body = f"{swap['first']} = {swap['second']}"
    elif selection := _SELECTION.fullmatch(body):
        choice = _choice(name, selection, selection["otherwise"], true_value)
        body = selection["chosen"]
    elif root:
        body = f"{root['target'] or ''}{root['square']}"
    target, equals, value = body.rpartition("=")
    primitive = Primitive(
        kind=kind,
        parameters=parameters,
        target=target.strip() or None,
        value=parse(value),
        integers=integers,
        choice=choice,
        is_root=bool(root),
        returns_true=bool(root and root["true"] and equals),
    )
    names = [*primitive.value.names, *(choice.otherwise.names if choice else ())]
    strangers = {n.rstrip("'") for n in names} - {*parameters, "i"}
    if strangers or (equals and target.strip() not in parameters):
        raise InputError(f"the meaning of {name} uses a name that is not one of its parameters")
    if kind == "fp" and "i" in set(names) - set(parameters):
        raise InputError(f"the meaning of {name} uses i, which is not in GF(p)")
    if choice and (choice.mask not in integers or choice.mask in (*names, *primitive.writes)):
        raise InputError(f"the mask of {name} must be an integer parameter, as in (a, b, c: u32)")
    return primitive


def _primitives(
    table: Mapping[str, Any], kind: str, true_value: int | None = None
) -> dict[str, Primitive]:
    return {
        _signature(signature)[0]: _primitive(signature, str(body).strip(), kind, true_value)
        for signature, body in table.items()
    }


def _predicates(tables: Mapping[str, Any]) -> dict[str, Primitive]:
    found = _primitives(tables["predicates"], "fp2") | _primitives(tables["fp_predicates"], "fp")
    for name, predicate in found.items():
        if predicate.choice or predicate.is_root:
            raise InputError(f"the predicate {name} must be an expression that is 0 when it holds")
    return found


def macros(table: Mapping[str, Any], what: str) -> dict[str, int | str | None]:
    """Return a table of macros, in which ``false`` means that one is not defined."""
    defines = {name: None if value is False else value for name, value in table.items()}
    if not all(value is None or type(value) in (int, str) for value in defines.values()):
        raise InputError(
            f"{what}: each of defines must be an integer, a string, or false if it is unset"
        )
    return defines


def _project(table: Any, name: str, folder: Path | None) -> Project:
    build = checked_table(table, f"[build] of {name}", _BUILD_KEYS)
    lists = {key: build.get(key, []) for key in ("include", "link", "namespaces")}
    units = build.get("units", {})
    for items in (*lists.values(), *units.values()):
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise InputError(f"[build] of {name} must list files and names as strings")
    return Project(
        marker=build.get("marker", ""),
        folder=folder,
        defines=macros(build.get("defines", {}), name),
        std=build.get("std"),
        field=build.get("field"),
        units=units,
        **lists,
    )


def _expression(text: Any, names: Sequence[str] = ("p", "R")) -> Expression:
    return _using_only(parse(str(text)), names)


def _using_only(expression: Expression, names: Sequence[str]) -> Expression:
    for name in expression.names:
        if name not in names:
            raise InputError(f"{quote(expression.text)}: {unknown('name', name, names)}")
    return expression


def _field(table: Any, what: str, has_fp2: bool) -> StoredField:
    entries = checked_table(table, what, _FIELD_KEYS)
    for key in ("modulus", "limbs", "montgomery"):
        if key not in entries:
            raise InputError(f"{what} has no {key}")
    word, expression = entries.get("word", 64), _expression(entries["modulus"], names=())
    modulus, radix = greatest(expression, {}), entries.get("radix", word)
    if word not in (8, 16, 32, 64) or not 0 < radix <= word:
        raise InputError(f"{what}: a word has 8, 16, 32 or 64 bits, and the radix no more")
    field = StoredField(
        expression.text, int(modulus), entries["limbs"], word, radix, entries["montgomery"]
    )
    if not 0 < field.limbs * radix <= MAX_BITS or modulus >= field.capacity:
        raise InputError(f"{what}: the limbs must hold the modulus, in at most {MAX_BITS} bits")
    if modulus != field.modulus or modulus < 3 or not is_prime(field.modulus):
        raise InputError(f"{what}: the modulus is not an odd prime")
    if has_fp2 and modulus % 4 != 3:
        raise InputError(f"{what}: GF(p²) is GF(p)(i), so the modulus must be 3 mod 4")
    return field


def _contract(table: Any, what: str, primitive: Primitive, elements: Expression) -> Contract:
    """Read a primitive's ranges. Unless they say otherwise, it needs and gives ``elements``."""
    entries = checked_table(table, what, _CONTRACT_KEYS)
    texts = {key: [value] if isinstance(value, str) else value for key, value in entries.items()}
    needs, gives = Contract.between(primitive.operands, elements, elements)
    names = ["p", "R", *primitive.operands]
    if "needs" in texts:
        needs = tuple(Need.of(str(text)) for text in texts["needs"])
    for need in needs:
        _using_only(need.excess, names)
    return Contract(
        needs, tuple(_expression(text, names) for text in texts.get("gives", [])) or gives
    )


def _ranges(table: Any, name: str, primitives: Mapping[str, Primitive]) -> Ranges:
    entries = checked_table(table, f"[ranges] of {name}", _RANGES_KEYS)
    if "elements" not in entries:
        raise InputError(f'[ranges] of {name} needs a line such as elements = "2*p - 1"')
    elements, stated = _expression(entries["elements"]), entries.get("primitives", {})
    for key in stated:
        if key not in primitives:
            raise InputError(f"[ranges] of {name}: {unknown('primitive', key, primitives)}")
    return Ranges(
        elements=elements,
        arguments={key: _expression(text) for key, text in entries.get("arguments", {}).items()},
        contracts={
            key: _contract(contract, f"the ranges of {key}", primitives[key], elements)
            for key, contract in stated.items()
        },
    )


def load_library(library: str | Path) -> Library:
    """Return a shipped library by name, or the one in a ``.toml`` file."""
    keys = {"elements_are_arrays": bool, "element_words": str, **dict.fromkeys(_TABLES, dict)}
    keys |= {"build": dict, "halves": list, "field": list, "ranges": dict, "true": int}
    name, folder = str(library), None
    if name.lower().endswith(".toml"):
        document, folder = read_toml_file(Path(library), keys), Path(library).resolve().parent
    elif shipped := {key.replace("_", "-"): key for key in SHIPPED}.get(
        name.lower().replace("_", "-")
    ):
        name = shipped
        document = read_toml(
            (files(__package__) / "libraries" / f"{name}.toml").read_text(), name, keys
        )
    else:
        raise unknown("library", name, SHIPPED, "One of your own is a .toml file.")
    tables = {key: document.get(key, {}) for key in _TABLES}
    constants = {
        constant: (value, kind)
        for key, kind in (("constants", "fp2"), ("fp_constants", "fp"))
        for constant, value in tables[key].items()
    }
    if not all(type(value) is int for value, _ in constants.values()):
        raise InputError(f"{name}: constants must have integer values")
    copies = {}
    for signature, order in tables["block_copies"].items():
        function, parameters, _ = _signature(signature)
        if (
            not isinstance(order, list)
            or len(order) != 3
            or sorted(map(str, order)) != sorted(parameters)
        ):
            raise InputError(f"{name}: {function} must list its source, destination and length")
        copies[function] = tuple(map(parameters.index, order))
    halves = list(map(str, document.get("halves", PARTS)))
    if len(halves) != 2 or halves[0] == halves[1]:
        raise InputError(f"{name}: halves must name the real part, and then the imaginary part")
    true_value = document.get("true")
    if true_value is not None and (isinstance(true_value, bool) or not true_value):
        raise InputError(f"{name}: true must be an integer other than 0, such as 0xFFFFFFFF or -1")
    primitives = _primitives(tables["fp2"], "fp2", true_value)
    primitives |= _primitives(tables["fp"], "fp", true_value)
    has_fp2 = bool(tables["fp2"]) or "fp2" in tables["types"].values()
    predicates = _predicates(tables)
    fields = [_field(k, f"a [[field]] of {name}", has_fp2) for k in document.get("field", [])]
    for key, primitive in (primitives | predicates).items():
        if fields and {"p", "R"} & set(primitive.operands):
            raise InputError(f"{name}: beside a [[field]], no operand of {key} may be named p or R")
    ranges = None
    if "ranges" in document:
        if not fields:
            raise InputError(f"{name} has [ranges], so it must state its modulus in a [[field]]")
        ranges = _ranges(document["ranges"], name, primitives | predicates)
    return Library(
        name,
        document.get("elements_are_arrays", False),
        tables["types"],
        constants,
        document.get("element_words", ""),
        {key: item for key, item in primitives.items() if not (item.choice or item.is_root)},
        predicates,
        copies,
        _project(document.get("build", {}), name, folder),
        halves,
        fields,
        ranges,
        selections={key: item for key, item in primitives.items() if item.choice},
        roots={key: item for key, item in primitives.items() if item.is_root},
        true_value=true_value,
    )
