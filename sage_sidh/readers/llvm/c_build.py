"""
How a user's C is compiled.

A file inside a project that the library file knows is compiled as that project compiles it. Any
other is compiled with the flags that the user gives. If it lacks its declarations, it *stands
alone*, and is compiled against a prelude that is made from the library file.
"""

import os
import re
from ast import literal_eval
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from glob import escape, glob
from pathlib import Path

from sage_sidh._support.errors import InputError, unknown
from sage_sidh._support.files import read_text
from sage_sidh.readers.library import Library
from sage_sidh.readers.llvm.build import NO_LITERAL_SIZE, Build
from sage_sidh.readers.llvm.c_order import Structs, Unspecified, check_function
from sage_sidh.readers.llvm.clang import Clang, include_line, producer
from sage_sidh.readers.llvm.compiler import CompileError
from sage_sidh.readers.llvm.flags import BuildOptions, Flags, recorded_flags
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.memory import bytes_of
from sage_sidh.readers.llvm.module import Function, LinkedProgram, Module
from sage_sidh.readers.llvm.prelude import ASSERT_HEADER, UNIT, Length, prelude
from sage_sidh.readers.llvm.syntax import Constant, unescape
from sage_sidh.readers.llvm.values import Byte, Refusal
from sage_sidh.readers.text import MAX_SOURCE_BYTES

#: The limbs of an element in the prelude, and in a second prelude that must give the same result.
_WORDS, _OTHER_WORDS = 3, 37
_MAX_MISSING_HEADERS = 20
#: How the IR marks a function that C declares ``pure`` or ``const``, in newer and older clangs.
_PURE_GROUP = re.compile(r"(?m)^attributes (#\d+) = .* (memory\((?:none|read)\)|readnone|readonly)")
_HEADER = re.compile(r"(?m)^de(?:clare|fine) [^@\n]*@(\w+)\((.*)\) [^#\n]*(#\d+)")
#: Where the missing headers are put. It is deep enough for a name such as ``../../field.h``.
_STAND_INS = "missing/a/b/c/d"
_EXPANDED = (
    "#define SAGE_TEXT(...) #__VA_ARGS__\n#define SAGE_EXPANDED(...) SAGE_TEXT(__VA_ARGS__)\n"
)


@dataclass(frozen=True)
class Unit:
    """A file that is compiled on its own, after any ``headers`` that it does not include itself."""

    path: Path
    flags: Flags
    headers: Sequence[Path] = ()
    #: If it stands alone: the limbs of an element in its prelude, and the headers that are missing.
    words: int | None = None
    missing: tuple[str, ...] = ()


def _includes(text: str, folder: Path, path: Path) -> bool:
    """Return whether a source in ``folder`` has an ``#include`` that may be of ``path``."""
    names = re.findall(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', text, re.MULTILINE)
    if path.suffix.lower() == ".h" and any(path.as_posix().endswith(f"/{k}") for k in names):
        return True  # It is found through -I.
    return any((folder / name).resolve() == path.resolve() for name in names)


def _project_root(file: Path, library: Library) -> Path | None:
    """Return the folder of the project that the library file describes, if ``file`` is in it."""
    project = library.project
    if not project.marker:
        return project.folder
    return next((p for p in file.resolve().parents if (p / project.marker).exists()), None)


def c_build(file: Path, library: Library, options: BuildOptions) -> "CBuild":
    """Compile a file, and the other sources that are given."""
    texts = {p.absolute(): read_text(p, MAX_SOURCE_BYTES) for p in (file, *options.sources)}
    first, project, root = next(iter(texts)), library.project, _project_root(file, library)

    def includers(path: Path) -> list[Path]:
        return [k for k, text in texts.items() if k != path and _includes(text, k.parent, path)]

    def outermost(path: Path) -> Path:
        """Return the file that is compiled so that ``path`` is."""
        for _ in texts:
            path = next((k for k in includers(path) if k.suffix.lower() != ".h"), path)
        for unit, parts in project.units.items():
            if root and path.resolve() in [(root / part).resolve() for part in parts]:
                return root / unit
        return path

    given_headers = [path for path in texts if path.suffix.lower() == ".h" and path != first]
    own = options.flags.over(Flags(include=list(dict.fromkeys(k.parent for k in given_headers))))

    def found(patterns: Sequence[str]) -> list[Path]:
        """Return the project's paths. They may hold ``*``, ``{MACRO}`` and ``{unit}``, a folder."""
        values = {**project.defines, **own.defines, "unit": outermost(first).resolve().parent}
        filled = [
            re.sub(r"\{(\w+)\}", lambda m: escape(str(values.get(m[1]))), k) for k in patterns
        ]
        return (
            [root / name for k in filled for name in sorted(glob(k, root_dir=root))] if root else []
        )

    shared = Flags(project.defines, found(project.include), project.std) if root else Flags()
    database = options.compile_commands
    if database:
        recorded = recorded_flags(database, outermost(first), own)
        if recorded is None:
            raise InputError(
                f"{database} does not list {file}; give what includes it with --source"
            )
        shared = recorded

    def unit(path: Path) -> Unit:
        recorded = recorded_flags(database, path, own) if database else None
        forced = [header for header in given_headers if not includers(header)]
        return Unit(path, own.over(recorded or shared), forced)

    paths = list(dict.fromkeys(outermost(path) for path in texts if path not in given_headers))
    others = [path for path in found(project.link) if not any(map(path.samefile, paths))]
    build = CBuild(
        file, library, Clang(options.cc), list(map(unit, paths)), list(map(unit, others)), root
    )
    build.check_included([header for header in given_headers if includers(header)])
    return build


def _false_purity(module: Module, machine: Machine) -> Iterator[tuple[str, str]]:
    """Yield each function that is falsely ``pure`` or ``const``, so that a call may be dropped."""
    groups = dict(_PURE_GROUP.findall(module.text))
    for name, parameters, group in _HEADER.findall(module.text) if groups else ():
        if group in groups and name in machine.writers:
            yield name, "is declared pure, but has a side effect"
        elif "none" in groups.get(group, "") and "ptr" in parameters and name in machine.called():
            yield name, "is declared const, so it may not read through its pointers"


class CBuild(Build):
    """Some units of C. The ``others`` are compiled only if a symbol is missing without them."""

    arguments_may_overlap = True

    def __init__(
        self,
        file: Path,
        library: Library,
        clang: Clang,
        units: Sequence[Unit],
        others: Sequence[Unit],
        root: Path | None,
    ) -> None:
        self.file, self.library, self._clang, self._root = file, library, clang, root
        self._names = [*library.functions, *library.constants]
        self.units: dict[Module, Unit] = {}
        self._symbols: dict[Module, dict[str, list[str]]] = {}
        self._functions: dict[str, Function] = {}
        self._checked: dict[tuple[Function, frozenset[str]], Structs] = {}
        modules = list(map(self._compile, units))
        self._given, self._others = [self.units[module] for module in modules], others
        self.has_real_limbs = not any(unit.words for unit in self._given)
        self.program = LinkedProgram(modules, lambda: self._linked)

    def _source(self, unit: Unit, ending: str = "") -> tuple[str, list[str], dict[str, str]]:
        """Return the text, the flags and the files with which clang is to read a unit."""
        text = "".join(map(include_line, (*unit.headers, unit.path))) + ending
        # C does not say whether an entry that is overridden has its side effects.
        flags = [*unit.flags.words(), "-Werror=initializer-overrides"]
        if unit.words is None:
            return text, flags, {}
        # Inside a function this is refused, so that a missing file never drops statements.
        files = {f"{_STAND_INS}/{name}": '__asm__("");\n' for name in unit.missing}
        files |= {"prelude.h": prelude(self.library, unit.words), f"{_STAND_INS}/.keep": ""}
        files |= {"system/assert.h": ASSERT_HEADER}
        flags += ["-Isystem", "-idirafter", _STAND_INS, "-Werror=undef"]
        return f'#include "prelude.h"\n{text}', flags, files

    def _compile(self, unit: Unit) -> Module:
        """Compile a unit as it is, or else against the prelude."""
        # The text of each name after macros tells which symbol stands for it.
        probe = _EXPANDED + "".join(
            f"const char sage_sidh_name_{k}[] = SAGE_EXPANDED({name});\n"
            for k, name in enumerate(self._names)
            if name.isidentifier()
        )
        first_error = None
        while True:
            try:
                module = self._clang.compile(*self._source(unit, probe))
                module.is_header = unit.path.suffix.lower() == ".h"
                self.units[module] = unit
                return module
            except CompileError as error:
                first_error = first_error or error
                missing = re.search(r"'([^']+\.h)' file not found", str(error))
                clashes = [k for k in error.errors if re.search("redefinition|conflicting", k)]
                if unit.words and clashes and "unknown type name" not in first_error.errors[0]:
                    raise first_error from None  # It has declarations of its own.
                if unit.words and (not missing or len(unit.missing) >= _MAX_MISSING_HEADERS):
                    raise
                names = (*unit.missing, missing[1]) if missing else unit.missing
                unit = replace(unit, words=unit.words or _WORDS, missing=names)

    def check_included(self, headers: Sequence[Path]) -> None:
        """Refuse a given header whose ``#include`` is switched off, or finds another file."""
        missed = {header.resolve() for header in headers}
        for text, flags, files in map(self._source, self._given):
            if missed:
                expanded = self._clang.run(text, ["-E", *flags], files)
                names = set(re.findall(r'^# 1 "(/.*)" 1', expanded, re.MULTILINE))
                missed -= {Path(os.fsdecode(literal_eval(f'b"{k}"'))).resolve() for k in names}
        for header in sorted(missed):
            raise InputError(
                f"{header} is given, but is not compiled: its #include is switched off, or finds "
                "another file of that name"
            )

    def _expansions(self, module: Module) -> Mapping[str, list[str]]:
        """Return, for each symbol, the names in the library file that macros turn into it."""
        if module not in self._symbols:
            found = self._symbols[module] = {}
            for k, name in enumerate(self._names):
                variable = module.variable(f"sage_sidh_name_{k}")
                if variable and isinstance(variable.initialiser, Constant):
                    text = bytes(variable.initialiser.content or b"").rstrip(b"\0")
                    found.setdefault(text.decode(errors="replace"), []).append(name)
        return self._symbols[module]

    def library_name(self, symbol: str, module: Module) -> str | None:
        """Return the library's name for a symbol. A macro may only add the project's namespace."""
        names = self._expansions(module).get(symbol, [])
        plain = symbol
        for part in self.library.project.namespaces:
            plain = plain.replace(part, "", 1)
        for name in names:
            if name not in (symbol, plain):
                raise Refusal(
                    f"a macro renames the primitive {name} to {symbol}; if that only adds a "
                    "prefix or a suffix, list it under namespaces in the library file's [build]"
                )
        return names[0] if names else None

    def own_constant(self, symbol: str) -> list[Byte] | None:
        """Return the bytes of the prelude's factor of all sizes."""
        return bytes_of(Length(1), 8) if symbol == UNIT else None

    @cached_property
    def element_names(self) -> Mapping[str, str]:
        """Whether each type that is a field element, the prelude's too, is an ``fp`` or ``fp2``."""
        return {**super().element_names, "sage_fp": "fp", "sage_fp2": "fp2"}

    def function(self, name: str) -> Function:
        """Return a function of the given files, by the name that their source uses."""
        if name not in self._functions:
            self._functions[name] = self._find(name)
        return self._functions[name]

    def _find(self, name: str) -> Function:
        modules = self.program.modules[: len(self._given)]
        if not self._given[0].path.samefile(self.file):
            compiled = re.findall(r'!DIFile\(filename: "([^"]*)"', modules[0].text)
            if self.file.resolve() not in [
                Path(os.fsdecode(unescape(k))).resolve() for k in compiled
            ]:
                raise InputError(f"nothing of {self.file} is compiled in {self._given[0].path}")
        for module in modules:
            symbol = name
            if not module.function(name) and name.isidentifier():
                text = self._source(self.units[module], f"{name}\n")
                symbol = self._clang.run(text[0], ["-E", "-P", *text[1]], text[2]).split()[-1]
            if module.function(symbol):
                found = self.program.definition(symbol, module)
                if isinstance(found, Function):
                    return found
        own = [k for k in modules[0].function_names if not k.startswith("__")]  # Not glibc's.
        raise unknown("function", name, own)

    def shown(self, path: str) -> str | None:
        """Return a file's name from the project's root, or from the folder of the first file."""
        if not os.path.isabs(path) or "ziglang" in Path(path).parts:
            return None
        return os.path.relpath(
            os.path.realpath(path), os.path.realpath(self._root or self.file.parent)
        )

    def check_run(self, machine: Machine) -> None:
        """Refuse a function that was run, if another compiler may run it otherwise."""
        for module in self.program.modules:
            for name, fault in _false_purity(module, machine):
                lines = self.debug_info(module).lines(module.descriptions[name])
                raise InputError(f"{machine.hooks.describe(lines)}: {name} {fault}")
        structs = {k: self._check(k, machine) for k in machine.entered}
        cast = {name for found in structs.values() for name in found.cast}
        for function, found in structs.items():
            for name in sorted(found.copied & cast):
                raise InputError(
                    f"{self._place(function, machine)}: a whole {name} is copied, and a pointer is "
                    "cast to that type, which is undefined if it points to another; use memcpy"
                )

    def _place(self, function: Function, machine: Machine, line: int = 0) -> str:
        lines = self.debug_info(function.module).lines(function.debug)
        return machine.hooks.describe((file, line or first) for file, first in lines)

    def _short_members(self, module: Module) -> set[str]:
        """Return the names of the members that do not fill their unions."""
        nodes = [node for node, text in module.metadata.items() if "DW_TAG_union_type" in text]
        unions = map(self.debug_info(module).type, nodes)
        return {k.name for union in unions for k in union.members if k.type.size < union.size}

    def _check(self, function: Function, machine: Machine) -> Structs:
        key = function, frozenset(machine.writers)
        if key not in self._checked:
            text, flags, files = self._source(self.units[function.module])
            dump = ["-fsyntax-only", "-Xclang", "-ast-dump=json"]
            dump += ["-Xclang", f"-ast-dump-filter={function.name}"]
            tree = self._clang.run(text, [*dump, *flags], files)
            harmless = function.module.descriptions.keys() - machine.writers
            short = self._short_members(function.module)
            try:
                self._checked[key] = check_function(tree, function.name, harmless, short)
            except Unspecified as error:
                raise InputError(f"{self._place(function, machine, error.line)}: {error}") from None
        return self._checked[key]

    @cached_property
    def _variants(self) -> list[tuple[str, "CBuild"]]:
        def rebuilt(flags: Flags, words: int | None) -> "CBuild":
            units, others = (
                [
                    replace(k, flags=flags.over(k.flags), words=k.words and (words or k.words))
                    for k in group
                ]
                for group in (self._given, self._others)
            )
            return CBuild(self.file, self.library, self._clang, units, others, self._root)

        has_assertions = self._given[0].flags.defines.get("NDEBUG") is None
        toggled = Flags({"NDEBUG": 1 if has_assertions else None})
        found = [("whether NDEBUG is defined", rebuilt(toggled, None))]
        if any(unit.words for unit in self._given):
            found.append(("the size of an element", rebuilt(Flags(), _OTHER_WORDS)))
        return found

    def variants(self) -> Iterator[tuple[str, Build]]:
        """Yield the build with ``NDEBUG`` the other way, and with another invented size."""
        return (pair for pair in self._variants if self._differs_from(pair[1]))

    def _differs_from(self, other: "CBuild") -> bool:
        """Equal output from the compiler is one module, and then there is nothing to compare."""
        if self.program.modules != other.program.modules:
            return True
        # The tests on limbs will come to the files that are only linked.
        return bool(self.library.fields) and self._linked != other._linked

    @cached_property
    def _linked(self) -> list[Module]:
        return list(map(self._compile, self._others))

    def assumptions(self) -> list[str]:
        """Return the compiler, the target, and each unit with its flags."""
        first = self.program.modules[0]
        by_flags: dict[str, list[str]] = {}
        for unit in self.units.values():
            words = [f"-I{self.shown(k[2:])}" if k[:2] == "-I" else k for k in unit.flags.words()]
            words += [f"-include {self.shown(str(header))}" for header in unit.headers]
            by_flags.setdefault(" ".join(words) or "no flags", []).append(
                self.shown(str(unit.path)) or ""
            )
        units = "; ".join(f"{', '.join(names)} with {flags}" for flags, names in by_flags.items())
        compiler = " ".join([producer(first), *self._clang.arguments])
        found = [
            f"the build is that of {compiler} for {first.target}: {units}",
            "no code tests for -fno-builtin or -fsanitize, which we add",
            "no given pointer points into a global variable that the code changes",
        ]
        if left_out := {flag: None for unit in self.units.values() for flag in unit.flags.left_out}:
            found.append(
                f"no code depends on a macro that is defined by {' '.join(left_out)}, "
                "which the compilation database has and this build does not"
            )
        if any(unit.words for unit in self.units.values()):
            found.append("the types and prototypes are as the library file gives them")
            found.append(NO_LITERAL_SIZE)
        alone = [module for module, unit in self.units.items() if unit.words]
        if unread := [name for name in self._names if any(k.function(name) for k in alone)]:
            found.append(f"the source's own definition is not what counts for {', '.join(unread)}")
        if missing := sorted({name for unit in self.units.values() for name in unit.missing}):
            found.append(f"what was not found declares only those: {', '.join(missing)}")
        return found
