r"""
The flags of a C build. Only ``-D``, ``-U``, ``-I`` and ``-std`` are ever taken from a user's files,
since other flags can make a compiler load plugins or write anywhere.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.readers.llvm.flags import Flags
    sage: words = "gcc -O3 -D RADIX=64 -fplugin=x.so -Iinclude -UDEBUG -c f.c".split()
    sage: Flags.of_command(words, Path("/project")).words()
    ['-DRADIX=64', '-UDEBUG', '-I/project/include']
"""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.files import read_text

_FLAG = re.compile(r"(-[DUI]|-isystem|-iquote|-idirafter|--?std=)(.*)", re.DOTALL)
#: Flags that we do not pass on, and without which the source would mean something else.
_MEANINGFUL = re.compile(
    r"@|--?(include|imacros|config|specs)|--(un)?def|-Xpreprocessor"
    r"|-Wp(,.*)?,-(include|imacros|[DUI](?!_FORTIFY))"
    r"|-m(16|x?32)$|-f(unsigned-(char|bitfields)|no-signed-char|short-(enums|wchar)|pack-struct)"
)
#: Flags that we do not pass on either, and that a source sees only by macros such as ``__BMI2__``.
_DEFINING = re.compile(
    r"-(m[\w=.,+-]+|O\w*|fopenmp|pthread|f(PI[CE]|pi[ce])|ffast-math|fsanitize=[\w,-]+"
    r"|ansi|ffreestanding|arch|-?target(=[\w.-]+)?)"
)


@dataclass(frozen=True)
class Flags:
    """Macros, where ``None`` means not defined; folders of headers; and the edition of C."""

    defines: Mapping[str, int | str | None] = field(default_factory=dict)
    include: Sequence[Path] = ()
    std: str | None = None
    #: The recorded flags that are left out, although they define macros.
    left_out: Sequence[str] = ()

    @classmethod
    def of_command(cls, command: Sequence[str], folder: Path) -> "Flags":
        """Return the flags of a command that is run in ``folder``."""
        for word in filter(_MEANINGFUL.match, command):
            raise InputError(
                f"the recorded flag {quote(word)} may change what the source means, and is not "
                "passed on; give the flags as options, and a header with --source"
            )
        defines: dict[str, int | str | None] = {}
        # A compiler searches the folders of these flags in this order, wherever the flags stand.
        include: dict[str, list[Path]] = {
            k: [] for k in ("-iquote", "-I", "-isystem", "-idirafter")
        }
        std, words = None, iter(command)
        for match in filter(None, map(_FLAG.fullmatch, words)):
            flag, value = match[1], match[2] or next(words, "")
            if flag in ("-D", "-U"):
                name, equals, text = value.partition("=")
                defines[name] = None if flag == "-U" else text if equals else "1"
            elif flag.endswith("std="):
                std = value
            else:
                include[flag].append(folder / value)
        folders = [path for paths in include.values() for path in paths]
        return cls(defines, folders, std, list(filter(_DEFINING.fullmatch, command)))

    def over(self, other: "Flags") -> "Flags":
        """Return both sets of flags, with these prevailing."""
        defines = {**other.defines, **self.defines}
        include, left_out = [*self.include, *other.include], [*self.left_out, *other.left_out]
        return Flags(defines, include, self.std or other.std, left_out)

    def words(self) -> list[str]:
        """Return the flags as a compiler takes them."""
        if self.std and not re.fullmatch(r"(c|gnu|iso9899:)[0-9][0-9a-z]*", self.std):
            raise InputError(f"{quote(self.std)} is not an edition of C, such as c11")
        words = [f"-std={self.std}"] if self.std else []
        for name, value in self.defines.items():
            is_name = re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?", name, re.ASCII)
            if not is_name or not str(value).isprintable():
                raise InputError(f"{quote(name)} is not a macro's name, with a value of one line")
            words.append(f"-U{name}" if value is None else f"-D{name}={value}")
        for folder in map(str, self.include):
            if not folder.isprintable():
                raise InputError(f"{quote(folder)} is not the name of a folder")
        return words + [f"-I{folder.absolute()}" for folder in self.include]


@dataclass(frozen=True)
class BuildOptions:
    """What a user says of the build, beyond the file and the library."""

    sources: Sequence[Path] = ()
    flags: Flags = field(default_factory=Flags)
    compile_commands: Path | None = None
    #: The command of another clang. It is never taken from a file.
    cc: str | None = None
    #: Whether cargo may build a crate, and so run its code. It is never taken from a file.
    build: bool = False
    #: The path of a crate's field type, and the features to switch on.
    field: str | None = None
    features: Sequence[str] = ()


def recorded_flags(database: Path, file: Path, chosen: Flags) -> Flags | None:
    """
    Return the flags that a ``compile_commands.json`` has for a file, if it lists the file. If it
    does so more than once, the macros of ``chosen`` must tell which entry is meant.
    """
    found = []
    try:
        for entry in json.loads(read_text(database)):
            folder = database.parent / entry["directory"]
            if (folder / entry["file"]).resolve() == file.resolve():
                command = entry.get("arguments") or shlex.split(entry["command"])
                found.append(Flags.of_command(command, folder))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(f"{database} is not a compilation database") from None
    for name, value in chosen.defines.items():
        found = [flags for flags in found if str(flags.defines.get(name)) == str(value)] or found
    ways = {tuple(flags.words()) for flags in found}
    if len(ways) > 1:
        differences = sorted(set.union(*map(set, ways)) - set.intersection(*map(set, ways)))
        raise InputError(
            f"{database} compiles {file.name} in {len(ways)} ways, which differ in "
            f"{' '.join(differences[:6])}; choose one with --define or --undefine"
        )
    return found[0] if found else None
