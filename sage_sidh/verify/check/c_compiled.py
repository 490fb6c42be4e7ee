r"""
One C file in one build, as clang compiles it. Nothing is run.

We ask the compiler questions by *probes*: variables that we define after the file. The value of a
macro ``N``, for example, is that of the probe ``__int128 probe_N = (N) | 0;``. A probe that does
not compile is dropped, and that is an answer too: this macro is no integer.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.verify.check.c_compiled import CompiledFile, macro_probe
    sage: path = Path(tmp_dir(), "t.h")
    sage: _ = path.write_text('#define N (2 * M)\n#define NAME "p434"')
    sage: file = CompiledFile(path, ["-DM=21"])
    sage: file.compile(map(macro_probe, file.valued_macros()))
    sage: file.probed_integers()
    {'N': 42}
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from secrets import token_hex

from sage_sidh._support.files import read_text
from sage_sidh.readers.llvm.clang import Clang, include_line
from sage_sidh.readers.llvm.compiler import MAX_SECONDS, CompileError
from sage_sidh.readers.llvm.debug_info import DebugInfo
from sage_sidh.readers.llvm.module import Module
from sage_sidh.verify.check.c_conditions import DECORATION
from sage_sidh.verify.check.c_text import pieces_of
from sage_sidh.verify.check.stored import FileLine, Unreadable

#: No file can know this name, and so none can answer in the place of a probe.
PROBE = f"probe_{token_hex(8)}"
#: Only proofs need the sanitizers, and they take time.
_FLAGS = ("-fdebug-macro", "-ferror-limit=0", "-Werror=excess-initializers", "-fno-sanitize=all")
#: The compiler gets more time for a large file. It is several times as fast as this.
_BYTES_PER_SECOND = 2**20
_ERROR = re.compile(r"(.*?):([0-9]+):[0-9]+: (?:fatal )?error: (.*)")
_GLOBAL = re.compile(r'\n@("[^"]*"|\S+) = (.*)')
_PROBED_INTEGER = re.compile(rf"\n@{PROBE}_(\w+) = [a-z_ ]*global i128 (-?[0-9]+),")


def integer_probe(label: str, expression: str) -> str:
    """Return the probe for the value of an integer expression. It fails rather than cut one."""
    value = f"({expression}) | 0"
    fitting = f"__builtin_choose_expr(sizeof({value}) <= sizeof(__int128), {value}, (void)0)"
    return f"__int128 {PROBE}_{label} = {fitting};"


def macro_probe(name: str) -> str:
    """Return the probe for the value of a macro, if the build defines it."""
    return f"#ifdef {name}\n{integer_probe(name, name)}\n#endif"


def variables(module: Module, debug: DebugInfo) -> Iterator[tuple[str, dict[str, str], str]]:
    """Yield the symbol, the debug node and the IR of each static or global variable."""
    for match in _GLOBAL.finditer(module.text):
        definition, _, reference = match[2].rpartition(", !dbg ")
        node = debug.node(debug.node(reference).get("var")) if definition else {}
        if "name" in node:
            yield match[1], node, definition


class CompiledFile:
    """A file with the code that comes ``before`` and ``after`` it. Call :meth:`compile` first."""

    module: Module
    debug: DebugInfo

    def __init__(self, path: Path, flags: Sequence[str], before: str = "", after: str = "") -> None:
        self.path = path
        self._text = read_text(path)
        self.clang = Clang(seconds=MAX_SECONDS + len(self._text) / _BYTES_PER_SECOND)
        self._flags = flags
        self._source = before + include_line(path) + after

    def valued_macros(self) -> Iterator[str]:
        """Yield the macros that the file itself seems to give a value."""
        for piece in pieces_of(self._text):
            match = re.fullmatch(r"(\w+)\s(.*)", piece.text)
            if piece.directive == "define" and match and not DECORATION.fullmatch(match[2]):
                yield match[1]

    def compile(self, probes: Iterable[str]) -> None:
        """Compile the file with all the probes that compile, or raise ``Unreadable``."""
        # Each probe poses as a file of its own, by which an error is traced to it.
        named = {f"{PROBE}_{k}": probe for k, probe in enumerate(probes)}
        text = "".join(f'#line 1 "{name}"\n{probe}\n' for name, probe in named.items())
        try:
            self.module = self.clang.compile(self._source + text, [*self._flags, *_FLAGS])
        except CompileError as error:
            first = _ERROR.match(error.errors[0]) if error.errors else None
            if first and first[1] in named:
                failed = {found[1] for found in map(_ERROR.match, error.errors) if found}
                self.compile(probe for name, probe in named.items() if name not in failed)
            elif first and os.path.isabs(first[1]):
                place = FileLine(self.shown(first[1]), int(first[2]))
                raise Unreadable(place, f"it does not compile: {first[3]}") from None
            elif named:
                self.compile([])
            else:
                reason = first[3] if first else error
                place = FileLine(str(self.path), 1)
                raise Unreadable(place, f"it does not compile: {reason}") from None
        self.debug = DebugInfo(self.module, {})

    def probed_integers(self) -> dict[str, int]:
        """Return the value of each probe for an integer, by its label."""
        return {label: int(value) for label, value in _PROBED_INTEGER.findall(self.module.text)}

    def followed_by(self, code: str, *flags: str) -> Module:
        """Return the IR of the file with some code after it, and remember nothing."""
        return self.clang.compile(f"{self._source}{code}\n", [*self._flags, *flags])

    @cached_property
    def preprocessed(self) -> str:
        """The text with its macros expanded, and with marks that tell the lines."""
        return self.clang.run(self._source, [*self._flags, "-E"])

    def shown(self, file: str) -> str:
        """Return the name of a file, starting from the same folder as the name that was given."""
        if os.path.abspath(file) == os.path.abspath(self.path):
            return str(self.path)
        return os.path.normpath(file) if self.path.is_absolute() else os.path.relpath(file)

    def file_of(self, node: Mapping[str, str]) -> str:
        """Return the compiler's name for the file of a debug node."""
        file = self.debug.node(node.get("file"))
        return os.path.join(file.get("directory", ""), file.get("filename", ""))

    def place_of(self, node: Mapping[str, str]) -> FileLine:
        """Return where the thing that a debug node describes is declared."""
        return FileLine(self.shown(self.file_of(node)), int(node.get("line", 1)))

    def root(self) -> dict[str, str]:
        """Return the node that lists the file's macros: it is the last that our unit includes."""
        unit = next(key for key, text in self.module.metadata.items() if "!DICompileUnit(" in text)
        (own,) = self._files_in(self.debug.node(unit).get("macros"))
        return self._files_in(own.get("nodes"))[-1]

    def _files_in(self, nodes: str | None) -> list[dict[str, str]]:
        files = (k for k in self.debug.items(nodes) if "!DIMacroFile(" in self.module.metadata[k])
        return list(map(self.debug.node, files))
