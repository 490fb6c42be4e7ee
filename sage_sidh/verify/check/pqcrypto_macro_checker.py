"""
Judging the macros of a PQCrypto-SIDH file, in each of its builds.

A macro must be defined, and right, in every build that needs it. There is one exception. A header
may be meant for only some builds without saying so, like the library's two API headers. So a macro
that should vary with the build, but never does, must be right in the build that most such suit.
"""

import re
from collections.abc import Iterator

from sage_sidh.verify.check.c_conditions import Definition
from sage_sidh.verify.check.c_text import names_in
from sage_sidh.verify.check.chain_code import OPERANDS, BadChain, exponent_of
from sage_sidh.verify.check.file_checker import FileChecker
from sage_sidh.verify.check.pqcrypto_builds import LIBRARY, LibraryBuild, LibraryFile
from sage_sidh.verify.check.pqcrypto_macros import (
    API_MACROS,
    COMPRESSED_MACROS,
    FORM_FLAGS,
    MACROS,
    ZERO_WORDS,
    Facts,
    Macro,
    NoTable,
    is_published_slip,
    macro_named,
)
from sage_sidh.verify.check.pqcrypto_tables import CHAIN_MACROS, chain_macros
from sage_sidh.verify.check.remarks import Location, Tally, Unjudged

#: The flags with which other releases choose a form of logarithm table.
_FORM_FLAG = re.compile(r"ELL[23]_(FULL|TORUS|POWERS|HYBRID)\w*")
_CHAIN_CODE = "FPINV_CHAIN_MONT"
#: A chain needs a few statements for each bit of p.
_STEPS_PER_BIT = 100


class MacroChecker:
    """Judges the macros of one file into ``tally``."""

    def __init__(self, file: FileChecker, source: LibraryFile, tally: Tally) -> None:
        self.file = file
        self.source = source
        self.tally = tally

    def judge(self, modulus_names: set[str]) -> None:
        """Judge every macro. ``modulus_names`` are what the files call the array of the prime."""
        for name, place in self.source.macros.items():
            location = Location(*place, name)
            if macro := macro_named(name):
                self._judge_macro(name, macro)
            elif name == "PRIME":
                self._judge_prime(modulus_names)
            elif name in CHAIN_MACROS:
                self._count_chain_macro(location)
            elif name == _CHAIN_CODE:
                self._judge_chain_code(location)
            elif name in FORM_FLAGS:
                self._judge_flag(location)
            elif _FORM_FLAG.fullmatch(name):
                self.tally.add("wrong", f"{LIBRARY} has no tables of that form", location)
        self._find_missing()

    def _judge_flag(self, location: Location) -> None:
        for build in self._builds_with(location.symbol):
            if trouble := build.unit.conditions.macro_trouble(location.symbol):
                self.tally.add("unreadable", trouble, location)
                return

    def _builds_with(self, name: str) -> list[LibraryBuild]:
        return [build for build in self.source.builds if _body(build, name) is not None]

    def _judge_prime(self, modulus_names: set[str]) -> None:
        for build in self._builds_with("PRIME"):
            location = Location(*build.unit.conditions.definitions["PRIME"][0].place, "PRIME")
            if trouble := build.unit.conditions.macro_trouble("PRIME"):
                self.tally.add("unreadable", trouble, location)
                return
            if str(_body(build, "PRIME")).strip("() ") not in modulus_names:
                message = f"it should be {min(modulus_names)}, the array of p"
                self.tally.add("wrong", message, location)
                return
            self.tally.right.add(location)

    def _count_chain_macro(self, location: Location) -> None:
        """These macros are judged with their chain, which uses their first values."""
        name = location.symbol
        if (constant := self.source.constants.get(name)) and constant.trouble:
            self.tally.add("unreadable", constant.trouble, location)
            return
        if name not in chain_macros(self.file):
            self.tally.add("unjudged", "it belongs to another kind of chain", location)
            return
        try:
            self.file.find("inv_chain")
            constants = [build.unit.constants.get(name) for build in self.source.builds]
            if all(found and found.value == self.file.constant(name)[0] for found in constants):
                self.tally.right.add(location)
            else:
                self.tally.add("wrong", "it differs from the value that the chain needs", location)
        except Unjudged as reason:
            self.tally.add("unjudged", str(reason), location)

    def _judge_chain_code(self, location: Location) -> None:
        versions = [build.unit.conditions for build in self._builds_with(_CHAIN_CODE)]
        try:
            for conditions in versions:
                if trouble := conditions.definition_trouble(_CHAIN_CODE):
                    raise BadChain(trouble)
            for code in dict.fromkeys(version.definitions[_CHAIN_CODE][0] for version in versions):
                if self._exponent(code) != (self.file.field.p - 3) // 4:
                    message = "it does not raise its argument to the power (p - 3)/4"
                    self.tally.add("wrong", message, Location(*code.place, _CHAIN_CODE))
        except BadChain as reason:
            self.tally.add("unreadable", str(reason), location)
        except Unjudged as reason:
            self.tally.add("unjudged", str(reason), location)

    def _exponent(self, code: Definition) -> int:
        body, macros = code.body or "", chain_macros(self.file)
        for name in sorted(names_in(body).difference(macros)):
            if self._is_redefined(name):
                raise BadChain(f"it uses {name}, which a macro changes")
        return exponent_of(
            argument=code.parameters.strip("() "),
            code=body,
            constants={name: self.file.constant(name)[0] for name in macros},
            table=self.file.find("inv_chain").values,
            max_steps=_STEPS_PER_BIT * self.file.field.bits,
        )

    def _is_redefined(self, name: str) -> bool:
        """The library itself only renames its functions, as ``fpmul_mont`` to ``fpmul434_mont``."""
        stem, separator, ending = name.partition("_")
        renamed = re.compile(f"{re.escape(stem)}[0-9]+{separator}{re.escape(ending)}")
        sources = [file.source for file in self.file.family]
        builds = [b for source in sources if isinstance(source, LibraryFile) for b in source.builds]
        return any(
            name not in OPERANDS
            or not renamed.fullmatch(_body(build, name) or "")
            or build.unit.conditions.definition_trouble(name)
            for build in builds
            if name in build.unit.conditions.macros
        )

    def _judge_macro(self, name: str, macro: Macro) -> None:
        right = set()
        for build, facts in self._readings(name, macro):
            location = Location(*build.unit.conditions.definitions[name][0].place, name)
            constant = build.unit.constants.get(name)
            if constant is None or constant.trouble:
                trouble = constant.trouble if constant else "it is not a number"
                self.tally.add("unreadable", trouble, location)
                return
            try:
                value, wanted = constant.value, macro.value(facts)
            except NoTable as reason:
                self.tally.add("note", str(reason), location)
                return
            except Unjudged as reason:
                self.tally.add("unjudged", str(reason), location)
                return
            if value == wanted or (macro.is_capacity and value > wanted):
                right.add(location)
            elif is_published_slip(facts.field, name, value):
                message = f"it is {value}, not {wanted}; the library never reads it"
                self.tally.add("note", message, location)
            else:
                where = f"in {build.description} " if macro.varies else ""
                bound = f"at least {wanted}" if macro.is_capacity else wanted
                message = f"{where}it is {value}, and should be {bound}, {macro.meaning}"
                self.tally.add("wrong", message, location)
                return
        self.tally.right |= right

    def _facts(self, build: LibraryBuild) -> Facts:
        return Facts(self.file, word=build.word, compressed=build.compressed)

    def _readings(self, name: str, macro: Macro) -> Iterator[tuple[LibraryBuild, Facts]]:
        """Yield the builds in which a macro has to be right."""
        builds = self._builds_with(name)
        if macro.varies and not self.source.release and self._never_varies(name):
            builds = [max(builds, key=lambda build: self._votes(build, macro))]
        for build in builds:
            yield build, self._facts(build)

    def _never_varies(self, name: str) -> bool:
        constants = {build.unit.constants.get(name) for build in self.source.builds}
        return len(constants) == 1 and None not in constants

    def _votes(self, build: LibraryBuild, like: Macro) -> int:
        """Return how many of the macros that should vary like this one are right in a build."""
        votes = 0
        for name, constant in build.unit.constants.items():
            macro = macro_named(name)
            if macro and macro.varies == like.varies:
                try:
                    votes += constant.value == macro.value(self._facts(build))
                except Unjudged:
                    continue
        return votes

    def _needed(self, build: LibraryBuild) -> list[str]:
        """The library has its macros in two headers, and our one header replaces both."""
        names = self.source.macros
        has_api = not API_MACROS.isdisjoint(names)
        has_internal = any(macro_named(name) and name not in API_MACROS for name in names)
        if self.source.release:
            has_api = has_internal = has_api or has_internal
        needed = sorted(API_MACROS) if has_api else []
        if has_internal:
            needed += ["PRIME", *(name for name in MACROS if name not in API_MACROS), *FORM_FLAGS]
        if not names.keys().isdisjoint([_CHAIN_CODE, *CHAIN_MACROS]):
            needed.append(_CHAIN_CODE)
        if not build.compressed:
            return [name for name in needed if name not in {*COMPRESSED_MACROS, *FORM_FLAGS}]
        return needed

    def _find_missing(self) -> None:
        absent: dict[str, str] = {}
        prime = str(_body(self.source.builds[0], "PRIME")).strip("() ")
        for build in self.source.builds:
            for name in self._needed(build):
                symbol = name
                if name == ZERO_WORDS:
                    named = (macro for macro in self.source.macros if macro.endswith(name))
                    symbol = prime + name if prime.isidentifier() else next(named, name)
                if _body(build, symbol) is None:
                    absent.setdefault(symbol, build.description)
        for name, description in absent.items():
            message = f"{description} of {LIBRARY} needs this macro"
            self.tally.add("missing", message, self.file.at(1, name))


def _body(build: LibraryBuild, name: str) -> str | None:
    """Return the text of a macro at the end of the file, if it is defined there."""
    definitions = build.unit.conditions.definitions.get(name)
    return definitions[-1].body if definitions else None
