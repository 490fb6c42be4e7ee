r"""
The constants of a C file in one build: variables of any type, macros and enumerators.

A name means what it means to code that follows the file. We let the compiler take its address, and
so learn which bytes of which variable such code would read, even if a macro renames it. A name that
has no address is evaluated as an integer.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.verify.check.bindings.c_constants import CConstants
    sage: path = Path(tmp_dir(), "t.h")
    sage: _ = path.write_text('''
    ....:     #define T lib_T
    ....:     static const struct { uint8_t re[2], im[2]; } T = { .im = {7} };''')
    sage: [word.value for word in CConstants(path, [], ["T"]).find("T").words]
    [0, 0, 7, 0]
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm.debug_info import SourceType
from sage_sidh.readers.llvm.flags import Flags
from sage_sidh.readers.llvm.values import Refusal
from sage_sidh.verify.check.bindings.c_image import Address, Image, Scalar, address_of, scalars
from sage_sidh.verify.check.bindings.words import Defined, Found, NoWords, Word
from sage_sidh.verify.check.c_compiled import (
    PROBE,
    CompiledFile,
    integer_probe,
    macro_probe,
    variables,
)
from sage_sidh.verify.check.c_lines import numbered_initialiser
from sage_sidh.verify.check.c_portability import has_loose_operator
from sage_sidh.verify.check.remarks import Location
from sage_sidh.verify.check.stored import FileLine

#: A header or a fragment is often written to be included after this one.
_PRELUDE = "#include <stdint.h>\n"
_QUOTING = f"#define {PROBE}_quote(...) #__VA_ARGS__\n#define {PROBE}_text(x) {PROBE}_quote(x)\n"
_GMP_MEMBERS = ["._mp_alloc", "._mp_size", "._mp_d"]
#: To locate words we store serial numbers in their place, as three digits that fit any type.
_DIGIT_VALUES = 127
_DIGITS = 3


def _probes(label: int, name: str) -> list[str]:
    """Return the probes for the address, the value and the expanded text of a name."""
    return [
        f"__typeof__({name}) *{PROBE}_address{label} = &({name});",
        # This must fail for a list such as 1, 2, and for a value whose sign the probe would change.
        f'_Static_assert(__builtin_choose_expr(1, {name}, 0) > 0 == (__int128)({name}) > 0, "");\n'
        + integer_probe(str(label), name),
        f"const char {PROBE}_text{label}[] = {PROBE}_text({name});",
    ]


class _Directive(NamedTuple):
    """A ``#define``, or an ``#undef``, which has no text."""

    name: str
    text: str | None
    line: FileLine


class CConstants:
    """Only ``names`` can be found, since each needs its probes."""

    def __init__(self, path: Path, flags: Sequence[str], names: Sequence[str]) -> None:
        before = "" if path.suffix.lower() == ".c" else _PRELUDE
        self._file = file = CompiledFile(path, flags, before, after=_QUOTING)
        self._flags = flags
        self._labels = {name: label for label, name in enumerate(dict.fromkeys(names))}
        self._macros = list(dict.fromkeys(file.valued_macros()))
        probes = [probe for name, label in self._labels.items() for probe in _probes(label, name)]
        file.compile([*probes, *map(macro_probe, self._macros)])
        self._integers = file.probed_integers()
        self._variables = {symbol: node for symbol, node, _ in variables(file.module, file.debug)}
        self._image = cache(partial(Image, file.module))
        self._line_finder = cache(self._find_lines)
        self._enumerators = dict(self._find_enumerators())
        #: The file itself, and each header in which a variable has been found.
        self._listed_files = {str(path)}

    @cached_property
    def _directives(self) -> list[_Directive]:
        return list(self._directives_in(self._file.root()))

    @cached_property
    def _definitions(self) -> dict[str, FileLine]:
        return self._enumerators | {macro.name: macro.line for macro in self._directives}

    @cached_property
    def _history(self) -> dict[str, list[_Directive]]:
        """The directives for each macro in order, after its definition by a flag."""
        given = Flags.of_command(self._flags, Path()).defines
        start = FileLine(str(self._file.path), 1)
        flags = [_Directive(name, str(text), start) for name, text in given.items() if text]
        found: dict[str, list[_Directive]] = {}
        for macro in (*flags, *self._directives):
            found.setdefault(macro.name.partition("(")[0], []).append(macro)
        return found

    @cached_property
    def _objects(self) -> dict[str, str]:
        """What each name of the file's scope is, apart from any macro."""
        nodes = [node for node in self._variables.values() if not self._function_of(node)]
        variables = {node["name"]: "a variable" for node in nodes}
        return variables | dict.fromkeys(self._enumerators, "an enumerator")

    def _directives_in(self, inclusion: Mapping[str, str]) -> Iterator[_Directive]:
        """Yield the directives of a file, and of those that it includes."""
        debug = self._file.debug
        file = self._file.place_of(inclusion).file
        for node in map(debug.node, debug.items(inclusion.get("nodes"))):
            if "file" in node:
                yield from self._directives_in(node)
            else:
                line = FileLine(file, int(node.get("line", 1)))
                text = None if node["type"] == "DW_MACINFO_undef" else node.get("value", "")
                yield _Directive(node["name"], text, line)

    def mentions(self, macro: str) -> bool:
        debug, name = self._file.debug, re.compile(rf"\b{macro}\b".encode())
        nodes = (k for k, text in self._file.module.metadata.items() if "!DIMacroFile(" in text)
        paths = {Path(self._file.file_of(debug.node(key))) for key in nodes}
        # Only the unit that we wrote ourselves has a relative name.
        return any(name.search(path.read_bytes()) for path in paths if path.is_absolute())

    def _find_enumerators(self) -> Iterator[tuple[str, FileLine]]:
        debug = self._file.debug
        for key, text in self._file.module.metadata.items():
            if "DW_TAG_enumeration_type" in text:
                for item in debug.items(debug.node(key).get("elements")):
                    yield debug.node(item)["name"], self._file.place_of(debug.node(key))

    def find(self, name: str) -> Found:
        label = self._labels[name]
        place = Location(str(self._file.path), 1, name)
        try:
            self._refuse_redefinition(name)
            if node := self._variables.get(f"{PROBE}_address{label}"):
                address = address_of(self._image(node["name"]).pointers.get(0))
                if address.symbol in self._variables:
                    place = Location(*self._file.place_of(self._variables[address.symbol]), name)
                    self._listed_files.add(place.file)
                pointee = self._file.debug.type(node["type"]).pointee
                assert pointee, "the probe is a pointer"
                return self._variable(place, address, pointee())
            if str(label) in self._integers:
                line = self._definitions.get(name, FileLine(*place[:2]))
                word = Word(self._integers[str(label)], None, name, (), name, lambda: line)
                return Found(Location(*line, name), [word], self._macro_note(name))
        except Refusal as reason:
            raise NoWords("unreadable", place, str(reason)) from None
        raise NoWords("missing", place, self._why_missing(name))

    def _why_missing(self, name: str) -> str:
        if name in self._history and self._history[name][-1].text:
            return "this macro is not one integer below 2^127, or its arithmetic overflows"
        return "this build has no such variable, and no such integer"

    def _macro_note(self, name: str) -> str:
        text = self._image(f"{PROBE}_text{self._labels[name]}").bytes.decode(errors="replace")
        if has_loose_operator(text):
            return "it lacks parentheses, and was judged as if it had them"
        return ""

    def _refuse_redefinition(self, name: str) -> None:
        """Code that came before a name's last meaning would use a value that we have not judged."""
        used = re.findall(r"\w+", name)
        for word in used:  # The list grows by the names in each macro that it holds.
            if fault := self._other_meaning(word):
                raise Refusal(f"it {fault}" if word == name else f"{word}, which it uses, {fault}")
            for macro in self._history.get(word, []):
                used += set(re.findall(r"\w+", macro.text or "")).difference(used)
        texts = [macro.text or "" for word in used for macro in self._history.get(word, [])]
        if any("##" in text for text in texts):
            for word in filter(self._other_meaning, self._history):
                if word.startswith(tuple(used)) and word.endswith(tuple(used)):
                    raise Refusal(f"{word}, which ## may spell, {self._other_meaning(word)}")

    def _other_meaning(self, word: str) -> str:
        """Return how a word has meant two things in the file, if it has."""
        history = self._history.get(word, [])
        for macro in history:
            if macro.text is None:
                continue
            if (macro.name, macro.text) != (history[-1].name, history[-1].text):
                return f"is redefined: it has another value from {macro.line} on"
            if macro.name == word != macro.text and word in self._objects:
                return f"is {self._objects[word]}, and a macro from {macro.line} on"
        return ""

    def _variable(self, place: Location, address: Address, kind: SourceType) -> Found:
        image = self._image(address.symbol)
        if image.keywords & {"weak", "common"}:
            raise Refusal("it is weak, so the linker may put another in its place")
        if address.offset + kind.size > len(image.bytes):
            raise Refusal("it lies outside its variable")
        note = ""
        if "constant" not in image.keywords:
            note = "it is not const, so only its initial value was judged"
        parts = list(scalars(kind, address.offset, place.symbol))
        if [part.path[part.path.rfind(".") :] for part in parts] == _GMP_MEMBERS:
            return Found(place, self._gmp_limbs(place, address.symbol, parts), note, is_gmp=True)
        words = []
        rest = image.bytes[address.offset : address.offset + kind.size]
        for offset, scalar, path, index in parts:
            value, at = image.integer(offset, scalar), Address(address.symbol, offset)
            words.append(Word(value, 8 * scalar.size, path, index, at, self._line(place, at)))
            start = offset - address.offset
            rest[start : start + scalar.size] = bytes(scalar.size)
        if any(rest):
            raise Refusal("it has a union that its first member does not fill")
        return Found(place, words, note)

    def _gmp_limbs(self, place: Location, symbol: str, members: list[Scalar]) -> list[Word]:
        """Return the limbs of an ``mpz_t``, which holds their number and a pointer to them."""
        _, size, pointer = members
        count = self._image(symbol).integer(size.offset, size.type)
        if count < 0 or pointer.type.pointee is None:
            raise Refusal("it is a negative integer of GMP, and those are not read")
        at, limb = Address(symbol, pointer.offset), pointer.type.pointee()
        values = []
        if count:
            home, start = address_of(self._image(symbol).pointers.get(pointer.offset))
            for k in range(count):
                values.append(self._image(home).integer(start + k * limb.size, limb))
            if values[-1] == 0:
                raise NoWords("wrong", place, "its top limb is zero, which GMP does not allow")
        line = self._line(place, at)
        return [
            Word(value, 8 * limb.size, pointer.path, (k,), at, line)
            for k, value in enumerate(values or [0])
        ]

    def _line(self, declaration: Location, at: Address) -> Callable[[], FileLine]:
        return lambda: self._line_finder(at.symbol)(at.offset) or FileLine(*declaration[:2])

    def _find_lines(self, symbol: str) -> Callable[[int], FileLine | None]:
        """Return a function from a variable's offsets to the lines that set them; see c_lines."""
        file, images = self._file, []
        # A location is a courtesy: without it, the remark names the line of the declaration.
        with suppress(InputError, Refusal, KeyError):
            node = self._variables[symbol]
            start = file.preprocessed, node["name"], file.place_of(node), file.shown
            code = f"#undef {node['name']}\n"
            for k in range(_DIGITS):
                text, places = numbered_initialiser(*start, spell=partial(_digit, k))
                code += f"__typeof__({node['name']}) {PROBE}_{k} = {text};\n"
            module = file.followed_by(code, "-Wno-int-conversion")
            images = [Image(module, f"{PROBE}_{k}") for k in range(_DIGITS)]

        def line_at(offset: int) -> FileLine | None:
            digits = [image.bytes[offset] - 1 for image in images]
            serial = sum(digit * _DIGIT_VALUES**k for k, digit in enumerate(digits))
            return places[serial - 1] if images and 0 < serial <= len(places) else None

        return line_at

    def _function_of(self, node: Mapping[str, str]) -> str:
        """Return the function in which a variable is declared, if any."""
        scope = self._file.debug.node(node.get("scope"))
        return scope.get("name") or (self._function_of(scope) if "scope" in scope else "")

    def defined(self) -> Iterator[Defined]:
        own = str(self._file.path)
        for symbol, node in self._variables.items():
            if (file := self._file.place_of(node).file) in self._listed_files:
                identities: set[Hashable] = set()
                with suppress(Refusal):
                    self._image(symbol)  # This refuses a variable that is too large to go through.
                    for part in scalars(self._file.debug.type(node.get("type"))):
                        if not re.search(r"\._mp_(alloc|size)$", part.path):
                            identities.add(Address(symbol, part.offset))
                function = self._function_of(node)
                name = f"{node['name']} (in {function})" if function else node["name"]
                yield Defined(file, name, identities)
        enumerators = [name for name, line in self._enumerators.items() if line.file == own]
        for name in [*filter(self._integers.__contains__, self._macros), *enumerators]:
            # A macro may only be another name for a variable.
            if f"{PROBE}_address{self._labels.get(name)}" not in self._variables:
                yield Defined(own, name, {name})


def _digit(position: int, serial: int) -> int:
    """Return a digit of a serial number, plus one. Zero is for the words that C fills in."""
    return serial // _DIGIT_VALUES**position % _DIGIT_VALUES + 1
