"""The macros of a PQCrypto-SIDH header, as each of the library's builds sees them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

from sage_sidh.program.c_source import CSource
from sage_sidh.program.syntax import Unsupported

#: The word size of each processor, in the order in which the library's config.h numbers them.
_PROCESSORS = {"AMD64": 64, "x86": 32, "S390X": 64, "ARM": 32, "ARM64": 64}

#: The line and name of a definition.
Place = tuple[int, str]


def _builds() -> Iterator[tuple[str, tuple[str, str], dict[str, int | None]]]:
    """Yield each build's description, its groups of macros, and what it defines beforehand."""
    numbers = {f"TARGET_{name}": k for k, name in enumerate(_PROCESSORS, 1)}
    for (processor, word), keys in product(_PROCESSORS.items(), ("plain", "compressed")):
        given: dict[str, int | None] = {
            f"_{name.upper()}_": 1 if name == processor else None for name in _PROCESSORS
        }
        given |= numbers | {"TARGET": numbers[f"TARGET_{processor}"], "RADIX": word}
        given["COMPRESS"] = 1 if keys == "compressed" else None
        yield f"the {keys} build for {processor}", (f"word{word}", keys), given


def build_faults(text: str, groups: Mapping[str, Mapping[str, int]]) -> dict[Place, str]:
    """
    Return the definitions that are wrong for a build that compiles them. One that is the same in
    all builds is left out, because its file may be meant for only some.
    """
    builds = list(_builds())
    seen: dict[Place, list[tuple[int, int, str]]] = {}
    for description, names, given in builds:
        source = CSource(text, given)
        for name, wanted in (item for group in names for item in groups[group].items()):
            for line, body, certain in source.definitions.get(name, ()):
                if certain:
                    with suppress(Unsupported):
                        value = source.integer(body)
                        seen.setdefault((line, name), []).append((value, wanted, description))
    return {
        place: f"in {description} it is {value}, and should be {wanted}"
        for place, found in seen.items()
        if len(found) < len(builds) or len({value for value, _, _ in found}) > 1
        for value, wanted, description in reversed(found)
        if value != wanted
    }
