"""
The C compiler: the clang of the ``ziglang`` wheel, or another clang that the user names.

Ours always compiles for x86-64 Linux with its own copy of glibc's headers, so that a verdict does
not depend on the machine that gives it.
"""

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from sage_sidh._support.errors import InputError, quote
from sage_sidh.readers.llvm.compiler import run_compiler
from sage_sidh.readers.llvm.module import Module

#: The wheel's headers serve every release of glibc, and must be told which.
_TARGET = ("--target=x86_64-linux-gnu", "-D__GLIBC_MINOR__=39")
_SYSTEM_HEADERS = (
    "include",
    "libc/include/x86-linux-gnu",
    "libc/include/generic-glibc",
    "libc/include/x86-linux-any",
    "libc/include/any-linux-any",
)
#: Warnings after which a program has no meaning, or not the one that clang gives it.
_ERRORS = (
    *("implicit-function-declaration", "implicit-int", "incompatible-pointer-types"),
    *("int-conversion", "return-type", "integer-overflow", "division-by-zero"),
    *("shift-count-overflow", "shift-count-negative"),
)
_ALWAYS = (
    *("-fno-crash-diagnostics", "-fno-caret-diagnostics", "-fno-color-diagnostics"),
    *("-fno-builtin", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-O1", "-Wno-everything"),
    *("-U__OPTIMIZE__", "-D__NO_INLINE__"),  # The verdict names no -O, so the source sees none.
    *(f"-Werror={warning}" for warning in _ERRORS),
    "-Wno-incompatible-pointer-types-discards-qualifiers",
)
#: With -O1 and no passes, clang marks the scope of each variable, and still inlines nothing.
_TO_IR = (
    *("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-femit-all-decls"),
    *("-g", "-fno-eliminate-unused-debug-types", "-fdebug-compilation-dir=."),
    *("-fsanitize=shift,array-bounds,vla-bound", "-fsanitize-trap=all"),
    "-fsanitize=nonnull-attribute,returns-nonnull-attribute",
    "-fno-elide-constructors",  # A const variable that is returned keeps memory of its own.
)

# A manifest proves many functions of one unit, and the index of a module never changes.
_module = lru_cache(maxsize=8)(Module)


def _own_folder() -> Path:
    spec = find_spec("ziglang")
    if spec is None or spec.origin is None:
        raise InputError("reading C needs a compiler: install ziglang, or name a clang with --cc")
    return Path(spec.origin).parent


def is_known_header(name: str) -> bool:
    """Return whether a header, such as ``windows.h``, is part of a system that our clang knows."""
    library = _own_folder() / "lib"
    folders = [library / "include", *(library / "libc" / "include").iterdir()]
    is_inside = not name.startswith("/") and ".." not in name
    return is_inside and any((folder / name).is_file() for folder in folders)


def _own_command() -> list[str]:
    folder = _own_folder()
    headers = [f"-isystem{folder / 'lib' / name}" for name in _SYSTEM_HEADERS]
    return [str(folder / "zig"), "clang", *_TARGET, "-nostdinc", *headers]


def include_line(path: Path) -> str:
    """Return the directive that includes a file."""
    name = str(path.absolute())
    if '"' in name or not name.isprintable():
        raise InputError(f"C cannot include a file with the name {quote(name)}")
    return f'#include "{name}"\n'


class Clang:
    """A clang. ``command`` starts one other than ours, and ``seconds`` limits each run."""

    def __init__(self, command: str | None = None, seconds: float | None = None) -> None:
        self._seconds = seconds
        #: The flags in the user's command.
        self.arguments: list[str] = []
        if command is None:
            self._command = _own_command()
            return
        try:
            program, *self.arguments = shlex.split(command)
        except ValueError:
            raise InputError(f"{quote(command)} is not a command") from None
        self._command = [os.path.abspath(shutil.which(program) or program), *self.arguments]
        if "clang" not in run_compiler([*self._command, "--version"], {}, self._environment()):
            raise InputError(f"{quote(command)} is not a clang, and only clang writes LLVM's IR")

    def is_system_header(self, path: Path) -> bool:
        """Return whether a file, named without links, is one of the headers that we supply."""
        folders = (w.removeprefix("-isystem") for w in self._command if w.startswith("-isystem"))
        return any(path.is_relative_to(Path(folder).resolve()) for folder in folders)

    def _environment(self) -> dict[str, str]:
        # Variables such as CPATH would change the build without the verdict saying so.
        kept = ("PATH", "HOME", "LD_LIBRARY_PATH", "SDKROOT")
        return {name: os.environ[name] for name in kept if name in os.environ}

    def run(self, text: str, flags: Sequence[str], files: Mapping[str, str] | None = None) -> str:
        """Return what clang prints for a source, which may include the ``files`` beside it."""
        command = [*self._command, *_ALWAYS, *flags, "unit.c", "-o", "-"]
        return run_compiler(
            command, {**(files or {}), "unit.c": text}, self._environment(), self._seconds
        )

    def compile(
        self, text: str, flags: Sequence[str] = (), files: Mapping[str, str] | None = None
    ) -> Module:
        """Return the IR of a source. To compile a user's file, give its :func:`include_line`."""
        module = _module(self.run(text, [*_TO_IR, *flags], files))
        if not module.target:
            raise InputError("the compiler's output is not LLVM's IR")
        return module


def producer(module: Module) -> str:
    """Return the compiler that made a module, and its version."""
    found = re.search(r'producer: "([^"]*)"', module.text)
    return found[1] if found else "an unnamed compiler"
