"""
Reading a file of PQCrypto-SIDH in each of the library's builds.

There are ten: five processors, each with plain and with compressed keys. A header, or a file of
tables that includes none, is compiled in all of them. Any other file says itself whether keys are
compressed. Builds that differ only in macros which the files never name are compiled once.

Our header may be included before ``RADIX`` and ``COMPRESS`` are macros, and then declares each as
an enumerator. So it is also compiled with those macros defined after it, and without them.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from sage_sidh.verify.check import pqcrypto_tables as tables
from sage_sidh.verify.check.c_reader import CUnit, Setting
from sage_sidh.verify.check.c_text import Piece, pieces_of
from sage_sidh.verify.check.pqcrypto_macros import MACROS, macro_named
from sage_sidh.verify.check.stored import StoredArray, StoredFile

#: The one release whose names and rules we know.
LIBRARY = "PQCrypto-SIDH v3.5.1"

#: The word size of each processor, in the order in which the library's config.h numbers them.
_PROCESSORS = {"AMD64": 64, "x86": 32, "S390X": 64, "ARM": 32, "ARM64": 64}
_TARGETS = {f"TARGET_{name}": k for k, name in enumerate(_PROCESSORS, 1)}

#: Other projects have a ``PRIME`` or an ``NWORDS_FIELD`` too, but none of these.
_OWN_NAMES = re.compile(
    r"OALICE_BITS|MAX_Alice|strat_(Alice|Bob)|(Alice|Bob)_order|SIDH_SECRETKEYBYTES_[AB]"
    r"|T_tate[23]\w*|ph[23]_(T[12]?|CT|path)|INV_CHAIN_\w*SQUARINGS|FPINV_CHAIN_MONT"
)
_TABLES = {
    *tables.COMPRESSED_CONSTANTS,
    *tables.PAIRING_TABLES,
    *tables.LOGARITHM_TABLES,
    *tables.OPTIONAL_ARRAYS,
    "inv_chain",
}

#: What all builds share: config.h demands a system.
_ANY_BUILD = Setting(prelude="#include <stdint.h>\n", arbitrary={"__NIX__": 1, "_GENERIC_": 1})


class LibraryBuild(NamedTuple):
    """One build, and the file as it is compiled there."""

    description: str
    word: int
    compressed: bool
    unit: CUnit


@dataclass
class LibraryFile(StoredFile):
    """A file of the library. Each of its ``constants`` is that of the first build to have it."""

    builds: list[LibraryBuild] = field(default_factory=list)

    @property
    def is_header(self) -> bool:
        """Whether it leaves to its user the choice of plain or compressed keys."""
        return self.path.suffix.lower() == ".h"


def is_library_file(path: Path, text: str) -> bool:
    """Return whether a C file has names that only the library, or our target for it, uses."""
    if re.fullmatch(r"P[0-9]+(_compressed)?\.c|.*compressed_(pair|dlog)_tables\.c", path.name):
        return True
    names = set().union(*(piece.names for piece in pieces_of(text)))
    is_generic = any(name.endswith("_LIMBS") and f"{name[:-5]}RADIX" in names for name in names)
    return not is_generic and any(map(_OWN_NAMES.fullmatch, names))


def _settings(is_included: bool, may_come_first: bool) -> Iterator[tuple[str, int, Setting]]:
    """Yield the processor, the word size and the macros of each way to compile a file."""
    orders = (True, False) if may_come_first else (True,)
    choices = (None, "") if is_included else (None,)
    for config_is_first, processor, compress in product(orders, _PROCESSORS, choices):
        word = _PROCESSORS[processor]
        flags = {f"_{name.upper()}_": 1 if name == processor else None for name in _PROCESSORS}
        config = {**_TARGETS, "TARGET": _TARGETS[f"TARGET_{processor}"], "RADIX": word}
        if config_is_first:
            before = {**flags, **config, "COMPRESS": compress}
            yield processor, word, replace(_ANY_BUILD, before=before)
        else:
            before = {**flags, **dict.fromkeys(config), "COMPRESS": None}
            after: dict[str, int | str] = {}
            if compress is not None:
                after = {"RADIX": word, "COMPRESS": compress}
            setting = replace(_ANY_BUILD, before=before, after=after)
            yield f"{processor} (before config.h)", word, setting


def _is_wanted(name: str) -> bool:
    return bool(macro_named(name)) or name in tables.CHAIN_MACROS


def _may_precede_config(pieces: list[Piece], has_macros: bool) -> bool:
    """
    Return whether a file provides for being compiled before config.h. Our header does so with
    enumerators. Tables may be included anywhere, so it is enough that they test its macros.
    """
    if has_macros:
        return any({"enum", "RADIX"} <= piece.names for piece in pieces)
    tests = (p for p in pieces if p.directive in ("ifdef", "ifndef") or "defined" in p.names)
    return any(test.names & {"RADIX", "TARGET", *_TARGETS} for test in tests)


def _builds(
    file: LibraryFile, text: str, context: Mapping[str, int | str]
) -> Iterator[LibraryBuild]:
    pieces = pieces_of(text)
    has_headers = any(piece.directive == "include" and "<" not in piece.text for piece in pieces)
    if has_headers:
        context = {}
    own = {piece.text.split()[0] for piece in pieces if piece.directive == "define" and piece.text}
    context = {name: value for name, value in context.items() if name not in own}
    may_come_first = _may_precede_config(pieces, has_macros=not own.isdisjoint(MACROS))
    ways = [
        (processor, word, replace(setting, before={**context, **setting.before}))
        for processor, word, setting in _settings(file.is_header or not has_headers, may_come_first)
    ]
    units = _units(file.path, [setting for _, _, setting in ways])
    for (processor, word, setting), unit in zip(ways, units):
        compressed = (
            setting.before["COMPRESS"] is not None
            or "COMPRESS" in setting.after
            or "COMPRESS" in unit.conditions.definitions
        )
        description = f"the {'compressed' if compressed else 'plain'} build for {processor}"
        yield LibraryBuild(description, word, compressed, unit)


def _units(path: Path, settings: list[Setting]) -> list[CUnit]:
    """Compile a file with each setting, but only once with those that it cannot tell apart."""
    first = CUnit(path, settings[0], _is_wanted, MACROS)
    keys = [_difference(setting, first) for setting in settings]
    units = {keys[0]: first}
    for key, setting in zip(keys, settings):
        if key not in units:
            units[key] = CUnit(path, setting, _is_wanted, [*MACROS, *first.constants])
    return [units[key] for key in keys]


def _difference(setting: Setting, unit: CUnit) -> str:
    """Return what can matter of a setting to the files of a unit."""
    return repr(
        [
            {name: value for name, value in macros.items() if unit.conditions.may_use(name)}
            for macros in (setting.before, setting.after)
        ]
    )


def _arrays(builds: list[LibraryBuild]) -> Iterator[StoredArray]:
    """Yield the arrays, which the library stores in the same way for every build."""
    by_build = [{array.name: array for array in build.unit.arrays} for build in builds]
    for name in dict.fromkeys(name for arrays in by_build for name in arrays):
        versions = [arrays.get(name) for arrays in by_build]
        array = next(filter(None, versions))
        for build, version in zip(builds, versions):
            if version != array and not array.trouble:
                array = replace(array, trouble=f"it is absent or different in {build.description}")
        yield array


def read_library_file(
    path: Path, text: str, context: Mapping[str, int | str], given: Collection[Path]
) -> LibraryFile:
    """
    Read a file in every build. One that includes no header gets the macros of ``context``, as the
    library's tables get theirs from the file that includes them. ``given`` are the files to check.
    """
    file = LibraryFile(path)
    file.builds = list(_builds(file, text, context))
    for build in reversed(file.builds):
        file.constants |= build.unit.constants
        file.macros |= build.unit.conditions.macros
        file.included |= build.unit.conditions.paths
    arrays = list(_arrays(file.builds))
    primes = [array.name.removesuffix("p1") for array in arrays if array.name.endswith("p1")]
    known = _TABLES | {prime + ending for prime in primes for ending in tables.MULTIPLES_OF_P}
    for array in arrays:
        # The code that a file includes may have arrays of its own, which are not tables.
        if array.name in known or Path(array.place.file).resolve() in given:
            file.arrays.append(array)
    unbuilt = {array.name: array for build in file.builds for array in build.unit.unbuilt}
    file.arrays += [array for name, array in unbuilt.items() if name in known]
    return file
