"""
Judging the macros of a PQCrypto-SIDH file, as each of the library's builds sees them.

There are ten builds: five processors, each with plain and with compressed keys. A definition that
is under a condition such as ``#if RADIX == 32`` must be right in every build that compiles it. One
that reads the build where it is used, as ``(448 / RADIX)`` does, must be right in all ten. Any
other may be in a file that is meant for only some builds, like the library's API headers. It must
be right in the build that most of its neighbours suit.

Our header may be included before ``RADIX`` and ``COMPRESS`` are macros. It then declares each as an
enumerator, its *stand-in*, which is judged too.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import NamedTuple

from sage_sidh.readers.c_and_rust.c_source import CSource, Definition
from sage_sidh.readers.source_syntax import Unsupported
from sage_sidh.verify.check import arrays
from sage_sidh.verify.check.file_checker import FileChecker
from sage_sidh.verify.check.pqcrypto_macros import (
    MACROS,
    ZERO_WORDS,
    Facts,
    Macro,
    NoStrategy,
    is_published_slip,
    macro_named,
)
from sage_sidh.verify.check.pqcrypto_tables import CHAIN_MACROS
from sage_sidh.verify.check.remarks import Tally, Unjudged

#: The word size of each processor, in the order in which the library's config.h numbers them.
_PROCESSORS = {"AMD64": 64, "x86": 32, "S390X": 64, "ARM": 32, "ARM64": 64}

#: The macros that tell builds apart, by what they choose.
_SWITCHES = {
    "word": re.compile(rf"\b(TARGET|RADIX|_({'|'.join(_PROCESSORS).upper()})_)\b"),
    "keys": re.compile(r"\bCOMPRESS\b"),
}

#: What selects the forms of logarithm table that our target writes.
_FORM_FLAGS = ("COMPRESSED_TABLES", "ELL2_TORUS", "ELL3_FULL_SIGNED")


class Build(NamedTuple):
    """One build, and a file as its preprocessor sees it."""

    description: str
    facts: Facts
    #: The macros that the build defines beforehand, and ``None`` for those that it does not.
    given: dict[str, int | None]
    source: CSource


class Reading(NamedTuple):
    """The value of a definition in a build. ``where`` names the build if that matters."""

    value: int
    facts: Facts
    where: str = ""


class MacroChecker:
    """Judges the macros of one C file into ``tally``."""

    def __init__(self, file: FileChecker, preprocessed: CSource, tally: Tally) -> None:
        self.file = file
        self.preprocessed = preprocessed
        self.tally = tally
        #: What the file itself defines. Line 0 stands for another file.
        self.definitions = {
            name: definitions
            for name, definitions in preprocessed.definitions.items()
            if definitions[0].line
        }

    @cached_property
    def _builds(self) -> list[Build]:
        numbers = {f"TARGET_{name}": k for k, name in enumerate(_PROCESSORS, 1)}
        builds = []
        for (processor, word), keys in product(_PROCESSORS.items(), ("plain", "compressed")):
            given: dict[str, int | None] = {**self.file.source.given, **numbers}
            given |= {f"_{name.upper()}_": 1 if name == processor else None for name in _PROCESSORS}
            given |= {"TARGET": numbers[f"TARGET_{processor}"], "RADIX": word}
            given["COMPRESS"] = 1 if keys == "compressed" else None
            build = Build(
                description=f"the {keys} build for {processor}",
                facts=Facts(self.file, word=word, compressed=keys == "compressed"),
                given=given,
                source=CSource(self.file.source.text, given),
            )
            builds.append(build)
        return builds

    def judge(self, modulus_names: set[str]) -> None:
        """Judge every macro. ``modulus_names`` are what the files call the array of the prime."""
        for name, definitions in self.definitions.items():
            macro = macro_named(name)
            for definition in definitions:
                if macro:
                    self._judge_definition(name, definition, macro)
                elif name == "PRIME":
                    self._judge_prime(definition, modulus_names)
                elif name in CHAIN_MACROS:
                    self._count_chain_macro(name, definition)
                elif self.file.source.release and self._plain_value(name, definition) is not None:
                    message = "it was not judged: the library has no macro of that name"
                    self.tally.add("note", message, self.file.at(definition.line, name))
        self._judge_radix_stand_in()
        if self.file.source.release and any(map(macro_named, self.definitions)):
            self._find_missing()

    def _judge_prime(self, definition: Definition, modulus_names: set[str]) -> None:
        place = self.file.at(definition.line, "PRIME")
        if definition.body in modulus_names:
            self.tally.right += 1
        else:
            self.tally.add("wrong", f"it should be {min(modulus_names)}, the array of p", place)

    def _count_chain_macro(self, name: str, definition: Definition) -> None:
        """These macros are judged with their chain, which uses their first values."""
        place = self.file.at(definition.line, name)
        try:
            self.file.find("inv_chain")
            if self._plain_value(name, definition) == self.file.constant(name)[0]:
                self.tally.right += 1
            else:
                self.tally.add("wrong", "it differs from the value that the chain needs", place)
        except Unjudged as reason:
            self.tally.add("unjudged", str(reason), place)

    def _judge_definition(self, name: str, definition: Definition, macro: Macro) -> None:
        place = self.file.at(definition.line, name)
        try:
            readings = self._readings(name, definition, macro)
            if not readings:
                self.tally.add("unreadable", "it is not a number in any build", place)
                return
            for value, facts, where in readings:
                wanted = macro.value(facts)
                if value == wanted or (macro.is_capacity and value > wanted):
                    continue
                if is_published_slip(facts.field, name, value):
                    message = f"it is {value}, not {wanted}; the library never reads it"
                    self.tally.add("note", message, place)
                else:
                    bound = f"at least {wanted}" if macro.is_capacity else wanted
                    message = f"{where}it is {value}, and should be {bound}, {macro.meaning}"
                    self.tally.add("wrong", message, place)
                return
            self.tally.right += 1
        except NoStrategy as reason:
            self.tally.add("note", str(reason), place)
        except Unjudged as reason:
            self.tally.add("unjudged", str(reason), place)

    def _plain_value(self, name: str, definition: Definition) -> int | None:
        """Return the value of a definition, if it has one without a build."""
        values = self.file.source.constants.get(name, [])
        return next((value for line, value in values if line == definition.line), None)

    def _readings(self, name: str, definition: Definition, macro: Macro) -> list[Reading]:
        """Return the value of a definition in each build in which it has to be right."""
        value = self._plain_value(name, definition)
        if value is None or _is_undecided(self.preprocessed, definition, macro):
            readings = list(self._readings_in_builds(name, definition, macro))
            if readings or value is None:
                return readings
        return [Reading(value, self._likeliest_build(name, definition, macro))]

    def _readings_in_builds(
        self, name: str, definition: Definition, macro: Macro
    ) -> Iterator[Reading]:
        reads_build = macro.varies and _SWITCHES[macro.varies].search(definition.body)
        for description, facts, _, source in self._builds:
            lines = [other.line for other in source.definitions.get(name, ())]
            is_compiled = definition.line in lines and not _is_undecided(source, definition, macro)
            if not (reads_build or is_compiled):
                continue
            body = definition.body
            if not facts.compressed and (stand_in := _stand_in(source, "COMPRESS")):
                body = _SWITCHES["keys"].sub(str(stand_in.value), body)
            with suppress(Unsupported):
                value = source.integer(body, only_certain=False)
                yield Reading(value, facts, where=f"in {description} ")

    def _judge_radix_stand_in(self) -> None:
        """Judge the word size that a file assumes for each processor, until ``RADIX`` is set."""
        if "RADIX" not in self.preprocessed.text or not _stand_in(self.preprocessed, "RADIX"):
            return
        for description, facts, given, _ in self._builds:
            if facts.compressed:
                continue
            stand_in = _stand_in(CSource(self.file.source.text, given | {"RADIX": None}), "RADIX")
            if stand_in and stand_in.value != facts.word:
                message = f"in {description} it is {stand_in.value}, and should be {facts.word}"
                self.tally.add("wrong", message, self.file.at(stand_in.line, "RADIX"))

    def _likeliest_build(self, name: str, definition: Definition, macro: Macro) -> Facts:
        """Return the build that suits most `k`-th definitions, if this is its macro's `k`-th."""
        if macro.varies is None:
            return Facts(self.file)
        constants = self.file.source.constants
        k = [line for line, _ in constants[name]].index(definition.line)

        def votes(facts: Facts) -> int:
            total = 0
            for other_name, values in constants.items():
                other = macro_named(other_name)
                if other and other.varies == macro.varies and k < len(values):
                    total += values[k].value == other.value(facts)
            return total

        if macro.varies == "word":
            return max(Facts(self.file, word=64), Facts(self.file, word=32), key=votes)
        return max(Facts(self.file), Facts(self.file, compressed=True), key=votes)

    def _find_missing(self) -> None:
        """Our own header of macros replaces all the library's, so each build needs every one."""
        absent: dict[str, str] = {}
        for description, facts, _, source in self._builds:
            defined = {ZERO_WORDS if n.endswith(ZERO_WORDS) else n for n in source.definitions}
            needed = ["PRIME", *MACROS, *(_FORM_FLAGS if facts.compressed else ())]
            for name in needed:
                if name not in defined:
                    absent.setdefault(name, description)
        for name, description in absent.items():
            self.tally.add("missing", f"{description} lacks this macro", self.file.at(1, name))


def _stand_in(source: CSource, name: str) -> arrays.StoredConstant | None:
    """Return the enumerator with which a file stands in for a macro of the build."""
    match = re.search(rf"\benum\s*{{\s*{name}\s*=\s*([0-9]{{1,9}})\s*}}", source.text)
    if match is None:
        return None
    return arrays.StoredConstant(source.text.count("\n", 0, match.start()) + 1, int(match[1]))


def _is_undecided(source: CSource, definition: Definition, macro: Macro) -> bool:
    """Return whether a definition is under an open condition on what its macro varies with."""
    if macro.varies is None:
        return False
    return any(map(_SWITCHES[macro.varies].search, source.conditions_at(definition.line)))
