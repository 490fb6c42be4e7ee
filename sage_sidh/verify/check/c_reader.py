r"""
The arrays and macros of a C file, as clang compiles them. Nothing is run.

Words come from the compiler's IR, and types, lines and the list of macros from its debug
information. A macro's value is that of a *probe*: a variable that we define after the file.
``c_conditions`` then says which of these could differ in another build.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.verify.check.c_reader import CUnit
    sage: path = Path(tmp_dir(), "t.h")
    sage: _ = path.write_text("#define N (1 ? 3 : 4)\nconst signed char t[N] = {[1] = 255u};")
    sage: unit = CUnit(path)
    sage: unit.constants["N"].value, unit.arrays[0].words
    (3, [0, -1, 0])
"""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from math import prod
from pathlib import Path
from secrets import token_hex

from sage_sidh._support.errors import InputError
from sage_sidh._support.files import read_text
from sage_sidh.readers.llvm.clang import Clang, include_line
from sage_sidh.readers.llvm.compiler import MAX_SECONDS, CompileError
from sage_sidh.readers.llvm.debug_info import DebugInfo, SourceType
from sage_sidh.readers.llvm.flags import Flags
from sage_sidh.readers.llvm.module import Module
from sage_sidh.readers.llvm.syntax import unescape
from sage_sidh.verify.check.c_conditions import DECORATION, Conditions, Inclusion
from sage_sidh.verify.check.c_lines import numbered_initialiser
from sage_sidh.verify.check.c_text import pieces_of
from sage_sidh.verify.check.stored import (
    MAX_WORDS,
    FileLine,
    StoredArray,
    StoredConstant,
    Unreadable,
)

#: No file can know this name, and so none can answer in the place of a probe.
_PROBE = f"probe_{token_hex(8)}"
_FLAGS = (
    *("-fdebug-macro", "-ferror-limit=0", "-Werror=excess-initializers"),
    # Only proofs need these, and they take time.
    *("-feliminate-unused-debug-types", "-fno-sanitize=all"),
)
#: The compiler gets more time for a large file. It is several times as fast as this.
_BYTES_PER_SECOND = 2**20
_ERROR = re.compile(r"(.*?):([0-9]+):[0-9]+: (?:fatal )?error: (.*)")
_GLOBAL = re.compile(r'\n@("[^"]*"|\S+) = (.*)')
_MACRO = re.compile(
    r'\n(![0-9]+) = !DIMacro\(type: DW_MACINFO_define, (?:line: [0-9]+, )?name: "(\w+)'
)
_PROBE_VALUE = re.compile(rf"\n@{_PROBE}_(\w+) = [a-z_ ]*global i128 (-?[0-9]+),")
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
        text = read_text(path)
        self._path = path
        self._clang = Clang(seconds=MAX_SECONDS + len(text) / _BYTES_PER_SECOND)
        self._flags = Flags({**setting.arbitrary, **setting.before}).words()
        self._source = setting.prelude + include_line(path)
        for name, value in setting.after.items():
            self._source += f"#define {name} {value}\n"
        probed = {*expected, *filter(wanted, _valued_macros(text))}
        self._compile(probed)
        self._own_nodes: set[str] = set()
        root = self._root()
        # These are the macros of the compiler, of the system's headers and of ``arbitrary``.
        unsure = {
            name for key, name in _MACRO.findall(self._module.text) if key not in self._own_nodes
        }
        unsure -= {*setting.before, *setting.after}
        self.conditions = Conditions(root, setting.before.keys(), unsure)
        definitions = self.conditions.definitions
        valued = {
            name
            for name in filter(wanted, definitions)
            if any(d.body and not DECORATION.fullmatch(d.body) for d in definitions[name])
            and not definitions[name][-1].parameters
        }
        if not valued <= probed:
            self._compile(valued)
        values = dict(_PROBE_VALUE.findall(self._module.text))
        self.constants: dict[str, StoredConstant] = {}
        for name in filter(valued.__contains__, definitions):
            place, trouble = definitions[name][0].place, self.conditions.macro_trouble(name)
            trouble = trouble or self.conditions.preprocessor_trouble(name)
            if trouble or name not in values:
                trouble = trouble or "the compiler cannot evaluate it as an integer"
                self.constants[name] = StoredConstant(place, trouble=trouble)
            else:
                self.constants[name] = StoredConstant(place, int(values[name]))
        self.arrays = list(self._arrays())
        built = {array.name for array in self.arrays}
        #: The arrays that only another build has. They may be tables, or belong to some function.
        self.unbuilt = [
            StoredArray(name, place, trouble=trouble)
            for name, place, trouble in self.conditions.doubtful_arrays()
            if name not in built
        ]

    def _compile(self, macros: Collection[str]) -> None:
        """Compile the file with a probe for each macro, except those that are no integers."""
        names = sorted(macros)
        probes = [
            f'#ifdef {name}\n#line {k} "{_PROBE}"\n'
            f"__int128 {_PROBE}_{name} = ({name}) | 0;\n#endif\n"
            for k, name in enumerate(names, 1)
        ]
        try:
            text = self._source + "".join(probes)
            self._module: Module = self._clang.compile(text, [*self._flags, *_FLAGS])
        except CompileError as error:
            first = _ERROR.match(error.errors[0]) if error.errors else None
            if first and first[1] == _PROBE and int(first[2]) <= len(names):
                errors = filter(None, map(_ERROR.match, error.errors))
                failed = {int(found[2]) for found in errors if found[1] == _PROBE}
                self._compile([name for k, name in enumerate(names, 1) if k not in failed])
            elif first and os.path.isabs(first[1]):
                place = FileLine(self._shown(first[1]), int(first[2]))
                raise Unreadable(place, f"it does not compile: {first[3]}") from None
            elif names:
                self._compile([])
            else:
                reason = first[3] if first else error
                place = FileLine(str(self._path), 1)
                raise Unreadable(place, f"it does not compile: {reason}") from None
        self._debug = DebugInfo(self._module, {})

    def _shown(self, file: str) -> str:
        """Return the name of a file, starting from the same folder as the name that was given."""
        if os.path.abspath(file) == os.path.abspath(self._path):
            return str(self._path)
        return os.path.normpath(file) if self._path.is_absolute() else os.path.relpath(file)

    def _file(self, node: Mapping[str, str]) -> str:
        file = self._debug.node(node.get("file"))
        return os.path.join(file.get("directory", ""), file.get("filename", ""))

    def _root(self) -> Inclusion:
        """Return the given file: it is the last that our own unit includes."""
        unit = next(key for key, text in self._module.metadata.items() if "!DICompileUnit(" in text)
        (own,) = self._files_in(self._debug.node(unit).get("macros"))
        return self._inclusion(self._files_in(own.get("nodes"))[-1])

    def _files_in(self, nodes: str | None) -> list[dict[str, str]]:
        files = (k for k in self._debug.items(nodes) if "!DIMacroFile(" in self._module.metadata[k])
        return list(map(self._debug.node, files))

    def _inclusion(self, node: Mapping[str, str]) -> Inclusion:
        file = self._file(node)
        found = Inclusion(self._shown(file), Path(file).resolve(), "", set(), {})
        if self._clang.is_system_header(found.path):
            return found
        keys = self._debug.items(node.get("nodes"))
        self._own_nodes.update(keys)
        for child in map(self._debug.node, keys):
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

    def _variables(self, module: Module) -> Iterator[tuple[str, dict[str, str], str, SourceType]]:
        """Yield the symbol, debug node, IR and type of each array that is outside any function."""
        debug = DebugInfo(module, {})
        for match in _GLOBAL.finditer(module.text):
            definition, _, reference = match[2].rpartition(", !dbg ")
            node = debug.node(debug.node(reference).get("var")) if definition else {}
            if "name" in node and "!DICompileUnit(" in module.metadata.get(node["scope"], ""):
                kind = debug.type(node.get("type"))
                if kind.kind == "array":
                    yield match[1], node, definition, kind

    def _arrays(self) -> Iterator[StoredArray]:
        for symbol, node, definition, kind in self._variables(self._module):
            place = FileLine(self._shown(self._file(node)), int(node.get("line", 1)))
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
        return len(re.findall(rf"@{re.escape(symbol)}\b", self._module.text)) > 1

    def _places(self, array: StoredArray) -> dict[int, FileLine]:
        """Return where each word is written. C fills in the others with zeros."""
        # A location is a courtesy: without it, the remark names the line of the declaration.
        with suppress(InputError):
            source = self._clang.run(self._source, [*self._flags, "-E"])
            text, places = numbered_initialiser(source, array.name, array.place, self._shown)
            if "[" not in text and len(places) == len(array.words):
                return dict(enumerate(places))
            lengths = "".join(f"[{length}]" for length in array.dimensions)
            probe = f"unsigned {_PROBE}{lengths} = {text};\n"
            module = self._clang.compile(self._source + probe, self._flags)
            for symbol, _, definition, _ in self._variables(module):
                if symbol == _PROBE:
                    serials = _words(definition, SourceType("int", 4, values=range(2**32)))
                    return {k: places[serial - 1] for k, serial in enumerate(serials) if serial}
        return {}


def _place_of(
    places: Callable[[], dict[int, FileLine]], declaration: FileLine, word: int
) -> FileLine:
    return places().get(word, declaration)


def _valued_macros(text: str) -> Iterator[str]:
    """Yield the macros that a file itself seems to give a value."""
    for piece in pieces_of(text):
        match = re.fullmatch(r"(\w+)\s(.*)", piece.text) if piece.directive == "define" else None
        if match and not DECORATION.fullmatch(match[2]):
            yield match[1]
