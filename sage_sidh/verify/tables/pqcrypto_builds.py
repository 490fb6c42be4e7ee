"""The macros of a PQCrypto-SIDH header, as each of the library's builds sees them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

from sage_sidh.program.c_source import CSource, Definition
from sage_sidh.program.syntax import Unsupported

#: The word size of each processor, in the order in which the library's config.h numbers them.
_PROCESSORS = {"AMD64": 64, "x86": 32, "S390X": 64, "ARM": 32, "ARM64": 64}

#: The macros that tell builds apart, by the groups that they choose between.
_SWITCHES = {
    ("word32", "word64"): re.compile(rf"\b(TARGET|RADIX|_({'|'.join(_PROCESSORS).upper()})_)\b"),
    ("plain", "compressed"): re.compile(r"\bCOMPRESS\b"),
}

#: The line and name of a definition.
Place = tuple[int, str]


def _builds() -> Iterator[tuple[str, set[str], dict[str, int | None]]]:
    """Yield each build's description, its groups of macros, and what it defines beforehand."""
    numbers = {f"TARGET_{name}": k for k, name in enumerate(_PROCESSORS, 1)}
    for (processor, word), keys in product(_PROCESSORS.items(), ("plain", "compressed")):
        given: dict[str, int | None] = {
            f"_{name.upper()}_": 1 if name == processor else None for name in _PROCESSORS
        }
        given |= numbers | {"TARGET": numbers[f"TARGET_{processor}"], "RADIX": word}
        given["COMPRESS"] = 1 if keys == "compressed" else None
        yield f"the {keys} build for {processor}", {f"word{word}", keys}, given


def _asking(
    text: str, groups: Mapping[str, Mapping[str, int]]
) -> Iterator[tuple[str, str, Definition, re.Pattern[str]]]:
    """Yield each definition that asks which build it is in, with a group and its switch."""
    source = CSource(text)
    for choices, switch in _SWITCHES.items():
        for group, name in [(choice, key) for choice in choices for key in groups[choice]]:
            for definition in source.definitions.get(name, ()):
                if switch.search(
                    " ".join([definition.body, *source.conditions_at(definition.line)])
                ):
                    yield group, name, definition, switch


def build_faults(text: str, groups: Mapping[str, Mapping[str, int]]) -> dict[Place, str]:
    """
    Return the definitions that are wrong for a build that compiles them. One that does not ask
    which build it is in is left out, because its file may be meant for only some.
    """
    asking, faults = list(_asking(text, groups)), dict[Place, str]()
    for description, chosen, given in _builds() if asking else ():
        source = CSource(text, given)
        for group, name, (line, body, _), switch in asking:
            is_live = any(line == other.line for other in source.definitions.get(name, ()))
            if (
                group not in chosen
                or not is_live
                or any(map(switch.search, source.conditions_at(line)))
            ):
                continue
            with suppress(Unsupported):
                # Our header declares COMPRESS as 0 where it is no macro, as #if would read it.
                value = source.integer(body, only_certain=False, is_condition=True)
                wanted = groups[group][name]
                if value != wanted:
                    fault = f"in {description} it is {value}, and should be {wanted}"
                    faults.setdefault((line, name), fault)
    return faults
