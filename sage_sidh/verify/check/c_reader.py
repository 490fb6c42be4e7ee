r"""
The arrays and macros of a C file, as clang compiles them. Nothing is run.

Words come from the compiler's IR, and types, lines and the list of macros from its debug
information; see ``c_compiled``. Then ``c_conditions`` says which of these could differ in
another build.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.verify.check.c_reader import CUnit
    sage: path = Path(tmp_dir(), "t.h")
    sage: _ = path.write_text("#define N (1 ? 3 : 4)\nconst signed char t[N] = {[1] = 255u};")
    sage: unit = CUnit(path)
    sage: unit.constants["N"].value, unit.arrays[0].words
    (3, [0, -1, 0])
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from math import prod
from pathlib import Path

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import read_text
from sage_sidh.readers.llvm.clang import is_known_header
from sage_sidh.readers.llvm.debug_info import DebugInfo, SourceType
from sage_sidh.readers.llvm.flags import Flags
from sage_sidh.readers.llvm.module import Module
from sage_sidh.readers.llvm.syntax import unescape
from sage_sidh.verify.check.c_compiled import PROBE, CompiledFile, macro_probe, variables
from sage_sidh.verify.check.c_conditions import DECORATION, Conditions, Inclusion, System
from sage_sidh.verify.check.c_lines import numbered_initialiser
from sage_sidh.verify.check.c_text import names_in
from sage_sidh.verify.check.stored import (
    MAX_WORDS,
    FileLine,
    StoredArray,
    StoredConstant,
    Unreadable,
)

#: Only an array's own type matters here, and listing the others takes time.
_ONLY_USED_TYPES = "-feliminate-unused-debug-types"
#: PQCrypto-SIDH includes this header in its tests of constant time. It defines no constants.
_VALGRIND = "valgrind/memcheck.h"
_MACRO = re.compile(
    r'\n(![0-9]+) = !DIMacro\(type: DW_MACINFO_define, (?:line: [0-9]+, )?name: "(\w+)(.*)'
)
#: What IR writes for integers: a number, an array of zeros, or a string of bytes.
_WORDS = re.compile(r'i[0-9]+ (-?[0-9]+)|((?:\[[0-9]+ x )+)i[0-9]+\]+ zeroinitializer|c("[^"]*")')


@dataclass(frozen=True)
class Setting:
    """The macros of a build. ``None`` says that the build does not define that one."""

    before: Mapping[str, int | str | None] = field(default_factory=dict)
    #: What comes before the file, which may be written to be included.
    prelude: str = ""
    #: Defined after the file, and before its macros are used.
    after: Mapping[str, int | str] = field(default_factory=dict)
    #: Defined so that the file compiles at all. Nothing that we judge may depend on them.
    arbitrary: Mapping[str, int] = field(default_factory=dict)


_NO_MACROS = Setting()


def _words(initialiser: str, kind: SourceType) -> list[int]:
    """Return the integers of a constant of IR, as a type holds them."""
    if "zeroinitializer" not in initialiser and '"' not in initialiser:
        words = list(map(int, re.findall(r"i[0-9]+ (-?[0-9]+)", initialiser)))
    else:
        words = []
        for number, lengths, string in _WORDS.findall(initialiser):
            if lengths:
                words += [0] * prod(map(int, re.findall("[0-9]+", lengths)))
            else:
                words += unescape(string) if string else [int(number)]
    least, count = kind.values.start, kind.values.stop - kind.values.start
    if least == 0:
        return [word % count for word in words]
    return [(word - least) % count + least for word in words]


def _pasting(macros: Mapping[str, str]) -> set[str]:
    """Return the macros with parameters that paste tokens, themselves or through others."""
    bodies = {name: text for name, text in macros.items() if text.startswith("(")}
    found = {name for name, text in bodies.items() if "##" in text}
    used = {name: names_in(text) for name, text in bodies.items()}
    while more := {name for name in used.keys() - found if not found.isdisjoint(used[name])}:
        found |= more
    return found


def _arrays_in(module: Module) -> Iterator[tuple[str, dict[str, str], str, SourceType]]:
    """Yield the symbol, debug node, IR and type of each array that is outside any function."""
    debug = DebugInfo(module, {})
    for symbol, node, definition in variables(module, debug):
        if "!DICompileUnit(" in module.metadata.get(node["scope"], ""):
            kind = debug.type(node.get("type"))
            if kind.kind == "array":
                yield symbol, node, definition, kind


class CUnit:
    """
    A file in one build, with all that it includes. The macros that are ``wanted`` are evaluated.
    Naming those of included files as ``expected`` saves compiling twice.
    """

    def __init__(
        self,
        path: Path,
        setting: Setting = _NO_MACROS,
        wanted: Callable[[str], object] = str.isupper,
        expected: Collection[str] = (),
    ) -> None:
        flags = [*Flags({**setting.arbitrary, **setting.before}).words(), _ONLY_USED_TYPES]
        after = "".join(f"#define {name} {value}\n" for name, value in setting.after.items())
        self._file = CompiledFile(path, flags, before=setting.prelude, after=after)
        probed = {*expected, *filter(wanted, self._file.valued_macros())}
        self._file.compile(map(macro_probe, sorted(probed)))
        self._own_nodes: set[str] = set()
        root = self._inclusion(self._file.root())
        # These are the macros of the compiler, of the system's headers and of ``arbitrary``.
        defined = _MACRO.findall(self._file.module.text)
        foreign = {name: rest for key, name, rest in defined if key not in self._own_nodes}
        system = System(
            macros=foreign.keys() - {*setting.before, *setting.after},
            pasting=_pasting(foreign),
            has_header=lambda name: name == _VALGRIND or is_known_header(name),
        )
        self.conditions = Conditions(root, setting.before.keys(), system)
        definitions = self.conditions.definitions
        valued = {
            name
            for name in filter(wanted, definitions)
            if any(d.body and not DECORATION.fullmatch(d.body) for d in definitions[name])
            and not definitions[name][-1].parameters
        }
        if not valued <= probed:
            self._file.compile(map(macro_probe, sorted(valued)))
        values = self._file.probed_integers()
        self.constants: dict[str, StoredConstant] = {}
        for name in filter(valued.__contains__, definitions):
            place, trouble = definitions[name][0].place, self.conditions.macro_trouble(name)
            trouble = trouble or self.conditions.preprocessor_trouble(name)
            if trouble or name not in values:
                trouble = trouble or "the compiler cannot evaluate it as an integer"
                self.constants[name] = StoredConstant(place, trouble=trouble)
            else:
                self.constants[name] = StoredConstant(place, values[name])
        self.arrays = list(self._arrays())
        built = {array.name for array in self.arrays}
        #: The arrays that only another build has. They may be tables, or belong to some function.
        self.unbuilt = [
            StoredArray(name, place, trouble=trouble)
            for name, place, trouble in self.conditions.doubtful_arrays()
            if name not in built
        ]

    def _inclusion(self, node: Mapping[str, str]) -> Inclusion:
        file = self._file.file_of(node)
        found = Inclusion(self._file.shown(file), Path(file).resolve(), "", set(), {})
        if self._file.clang.is_system_header(found.path):
            return found
        keys = self._file.debug.items(node.get("nodes"))
        self._own_nodes.update(keys)
        for child in map(self._file.debug.node, keys):
            line = int(child.get("line", 0))
            if "file" in child:
                found.includes[line] = self._inclusion(child)
            else:
                found.definitions.add(line)
        text = read_text(found.path)
        # gcc takes these for two line ends, and clang sometimes for one.
        if b"\n\r" in found.path.read_bytes().replace(b"\r\n", b"\n"):
            raise Unreadable(FileLine(found.file, 1), "a line starts with a carriage return")
        return found._replace(text=text)

    def _arrays(self) -> Iterator[StoredArray]:
        for symbol, node, definition, kind in _arrays_in(self._file.module):
            place = self._file.place_of(node)
            array = StoredArray(node["name"], place)
            while kind.entry is not None:
                array.dimensions.append(kind.size // max(kind.entry.size, 1))
                kind = kind.entry
            array.bits = 8 * kind.size
            keywords = definition[:100].partition("[")[0].split()
            if kind.kind != "int" or prod(array.dimensions) > MAX_WORDS:
                array.trouble = f"it is not an array of at most {MAX_WORDS} integers"
            elif symbol != array.name or "weak" in keywords:
                array.trouble = "it is weak or renamed, so the linker may put another in its place"
            elif "constant" not in keywords and self._is_used(symbol):
                array.trouble = "it is not const, and code in the file may change it"
            else:
                array.words = _words(definition, kind)
                has_address = "@" in re.sub('"[^"]*"', "", definition)
                if len(array.words) != prod(array.dimensions) or has_address:
                    array.trouble = "the compiler does not give each of its words as a number"
            if not array.trouble:
                is_const = "constant" in keywords
                array.trouble = self.conditions.array_trouble(array.name, place, is_const)
            places = cache(partial(self._places, array))
            array.locate = partial(_place_of, places, place)
            yield array

    def _is_used(self, symbol: str) -> bool:
        return len(re.findall(rf"@{re.escape(symbol)}\b", self._file.module.text)) > 1

    def _places(self, array: StoredArray) -> dict[int, FileLine]:
        """Return where each word is written. C fills in the others with zeros."""
        # A location is a courtesy: without it, the remark names the line of the declaration.
        with suppress(InputError):
            source = self._file.preprocessed
            text, places = numbered_initialiser(source, array.name, array.place, self._file.shown)
            if "[" not in text and len(places) == len(array.words):
                return dict(enumerate(places))
            lengths = "".join(f"[{length}]" for length in array.dimensions)
            module = self._file.followed_by(f"unsigned {PROBE}{lengths} = {text};")
            for symbol, _, definition, _ in _arrays_in(module):
                if symbol == PROBE:
                    serials = _words(definition, SourceType("int", 4, values=range(2**32)))
                    return {k: places[serial - 1] for k, serial in enumerate(serials) if serial}
        return {}


def _place_of(
    places: Callable[[], dict[int, FileLine]], declaration: FileLine, word: int
) -> FileLine:
    return places().get(word, declaration)
