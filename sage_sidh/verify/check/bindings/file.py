r"""
Reading a bindings file. The manual's page on ``check`` describes the format.

The result is a list of :class:`BoundFile`, one for each file in each build, with nothing left to
inherit or to fill in.

EXAMPLES::

    sage: from pathlib import Path
    sage: from sage_sidh.verify.check.bindings.file import read_bindings
    sage: path = Path(tmp_dir(), "b.toml")
    sage: _ = path.write_text('''
    ....:     prime = "2^{a} - 1"
    ....:     build = [{ name = "small", let = { a = 7 } }, { name = "large", let = { a = 127 } }]
    ....:     source = [{ file = "p{a}.h", constants = [{ name = "P", integer = "p" }] }]''')
    sage: [(source.path.name, source.prime) for source in read_bindings(path, path.parent)]
    [('p7.h', '2^7 - 1'), ('p127.h', '2^127 - 1')]
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.toml_tables import checked_table, read_toml_file
from sage_sidh.readers.llvm.flags import Flags

_NUMBER = int | str
_STORAGE = {"radix": _NUMBER, "limbs": _NUMBER, "montgomery": bool}
#: What the top, a build and a source may each set. The last one counts, but flags add up.
_SETTINGS = {**_STORAGE, "prime": _NUMBER, "flags": list}
#: For each meaning, its own key and then those that go with it.
_MEANINGS: dict[str, dict[str, Any]] = {
    "integer": {"integer": _NUMBER | list},
    "element": {"element": _NUMBER | list},
    "basis": {"basis": _NUMBER, "curve": _NUMBER, "rule": str, "above_origin": str},
    "strategy": {"strategy": _NUMBER, "depth": _NUMBER, "weights": list},
    "search": {"search": str, "square": bool},
}
_ANY_CONSTANT = {**_STORAGE, "name": str | list, "slice": list}
#: An identifier, perhaps with members and indices. Nothing else from the file reaches a compiler.
#: Rust's may have modules before it. An index has no leading zero, which is octal to C.
NAME = re.compile(
    r"(?:[A-Za-z_]\w*::)*[A-Za-z_]\w*(?:\[(?:0|[1-9][0-9]{0,8})\]|\.[A-Za-z_]\w*)*", re.ASCII
)
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")
_SUFFIXES = (".h", ".c", ".inc", ".rs")


class ConstantBinding(NamedTuple):
    """What the words of ``names``, taken in a row, mean. ``keys`` are the file's, in lower case."""

    names: list[str]
    meaning: str
    keys: dict[str, Any]


class BoundFile(NamedTuple):
    """A file in one build. ``where`` names its table in an error, and ``build`` may be empty."""

    path: Path
    prime: str
    flags: list[str]
    bindings: list[ConstantBinding]
    build: str
    where: str


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """Say, in any error about the input, which part of the bindings file has caused it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _filled(value: Any, let: Mapping[str, str]) -> Any:
    """Return a value with each ``{name}`` replaced, in all the strings that it holds."""
    if isinstance(value, str):
        for name in _PLACEHOLDER.findall(value):
            if name not in let:
                raise InputError(f"{quote(value)} has {{{name}}}, to which no let gives a value")
        return _PLACEHOLDER.sub(lambda found: let[found[1]], value)
    if isinstance(value, list):
        return [_filled(item, let) for item in value]
    if isinstance(value, dict):
        return {key: _filled(item, let) for key, item in value.items()}
    return value


def _strings(value: Any, key: str) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{key} must be a list of strings")
    return items


def _flags(words: list[str], root: Path) -> list[str]:
    rest = iter(words)
    for word in rest:
        joined = word + next(rest, "") if word in ("-D", "-U", "-I") else word
        if not re.fullmatch(r"(-[DUI]|-std=).+", joined):
            raise InputError(f"{quote(word)} is not a flag that is taken: -D, -U, -I or -std=")
        if re.search(r"\s-[A-Za-z]", joined):
            raise InputError(f"{quote(joined)} is several flags; give each a string of its own")
    return Flags.of_command(words, root).words()


def _binding(table: Any, what: str, settings: Mapping[str, Any]) -> ConstantBinding:
    every_key = {key: kind for keys in _MEANINGS.values() for key, kind in keys.items()}
    keys = checked_table(table, what, _ANY_CONSTANT | every_key)
    meanings = [key for key in keys if key in _MEANINGS]
    if len(meanings) != 1 or not keys.get("name"):
        raise InputError(f"{what} needs a name, and exactly one of {', '.join(_MEANINGS)}")
    (meaning,) = meanings
    for key in keys:
        if key not in _ANY_CONSTANT | _MEANINGS[meaning]:
            raise InputError(f"{what}: {key} does not go with {meaning}")
    names = _strings(keys["name"], f"the name of {what}")
    for name in names:
        if not NAME.fullmatch(name):
            raise InputError(f"{what}: {quote(name)} is not a name such as T, T[2] or T.x")
    storage = {key: settings[key] for key in _STORAGE if key in settings}
    if meaning == "integer":
        # The limbs and the form of a field element say nothing of an integer's.
        storage = {key: value for key, value in storage.items() if key == "radix"}
        if keys.get("montgomery"):
            raise InputError(f"{what}: an integer has no Montgomery form; bind it as an element")
    return ConstantBinding(names, meaning, storage | keys)


def _source(levels: list[dict[str, Any]], build: str, where: str, root: Path) -> BoundFile:
    """Return a source from the tables of the whole file, of a build and of the source itself."""
    settings = {key: value for level in levels for key, value in level.items()}
    for key in ("file", "prime", "constants"):
        if not settings.get(key):
            raise InputError(f"{where} has no {key}")
    path = root / settings["file"]
    with blaming(where):
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"{path} does not end in {', '.join(_SUFFIXES)}")
        words = [word for level in levels for word in _strings(level.get("flags", []), "flags")]
        bindings = [
            _binding(table, f"constant {number}", settings)
            for number, table in enumerate(settings["constants"], 1)
        ]
        return BoundFile(path, str(settings["prime"]), _flags(words, root), bindings, build, where)


def _builds(tables: list[Any], path: Path) -> dict[str, dict[str, Any]]:
    """Return each build by its name. A file that lists none has one build, without a name."""
    builds: dict[str, dict[str, Any]] = {}
    for number, table in enumerate(tables, 1):
        what = f"build {number} of {path}"
        build = checked_table(table, what, {**_SETTINGS, "name": str, "let": dict})
        if not build.get("name") or build["name"] in builds:
            raise InputError(f"{what} needs a name of its own")
        # A value is pasted into expressions, where a sum would need brackets.
        build["let"] = {name: str(value) for name, value in build.get("let", {}).items()}
        if not all(re.fullmatch(r"\w+", value) for value in build["let"].values()):
            raise InputError(f"{what}: each value of let must be one word or one whole number")
        builds[build["name"]] = build
    return builds or {"": {"let": {}}}


def _require_distinct(builds: list[str], sources: list[BoundFile], path: Path) -> None:
    """Refuse a build that checks nothing, or nothing new, since it would still count as right."""
    earlier: list[list[BoundFile]] = []
    for name in builds:
        checked = [source._replace(build="") for source in sources if source.build == name]
        if not checked:
            raise InputError(f"no source of {path} is checked in the build {quote(name)}")
        if checked in earlier:
            twin = builds[earlier.index(checked)]
            raise InputError(
                f"the builds {quote(twin)} and {quote(name)} of {path} check the same: no file, "
                "flag, prime or binding differs"
            )
        earlier.append(checked)


def read_bindings(path: Path, root: Path) -> list[BoundFile]:
    """Return each source of a bindings file in each of its builds. Paths start from ``root``."""
    top = read_toml_file(path, {**_SETTINGS, "build": list, "source": list})
    builds, tables = _builds(top.pop("build", []), path), top.pop("source", [])
    if not tables:
        raise InputError(f"{path} must list at least one [[source]]")
    sources = []
    for number, table in enumerate(tables, 1):
        where = f"source {number} of {path}"
        keys = {**_SETTINGS, "file": str, "constants": list, "builds": str}
        own = checked_table(table, where, keys)
        chosen = [name for name in builds if fnmatchcase(name, own.get("builds", "*"))]
        if not chosen:
            raise InputError(f"{where}: no build has a name like {quote(own['builds'])}")
        for name in chosen:
            with blaming(f"{where}, in the build {quote(name)}" if name else where):
                levels = _filled([top, builds[name], own], builds[name]["let"])
            sources.append(_source(levels, name, where, root))
    _require_distinct(list(builds), sources, path)
    return sources
