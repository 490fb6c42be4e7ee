"""
Judging a file of the generic target, in any language and layout.

Such a file states its layout and its windows in constants, and every name starts with one prefix.
Its heading gives the release and the command that wrote it. It must hold all that this release
writes for this command, and need not hold what a later release added.
"""

from contextlib import suppress
from statistics import mode

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.constants import CONSTANTS, LAYOUT_CONSTANTS, ConstantMeaning
from sage_sidh.verify.check.decoded import DecodedArray, LimbLayout
from sage_sidh.verify.check.file_checker import FileChecker
from sage_sidh.verify.check.groups import is_asked_for
from sage_sidh.verify.check.logarithms import is_window
from sage_sidh.verify.check.registry import FIRST_RELEASE, MEANINGS, Scope, TableMeaning, instances
from sage_sidh.verify.check.remarks import Location, Tally, Unjudged
from sage_sidh.verify.check.stored import WORD_SIZES, Release, StoredConstant, StoredFile

#: The forms of logarithm table that a command without ``--logs`` writes.
_DEFAULT_FORMS = ("signed", "torus")


def prefix_of(source: StoredFile) -> str | None:
    """Return the prefix of a file of ours, or ``None`` for any other file."""
    prefixes = (name.removesuffix("LIMBS") for name in source.constants if name.endswith("_LIMBS"))
    return next((prefix for prefix in prefixes if f"{prefix}RADIX" in source.constants), None)


class OwnFile(FileChecker):
    """A file of the generic target, whose constants all start with ``prefix``."""

    def __init__(self, field: BaseField, source: StoredFile, prefix: str) -> None:
        self.prefix = prefix
        self._constants = {
            name.removeprefix(prefix): constant
            for name, constant in source.constants.items()
            if name.startswith(prefix)
        }
        #: The name of a parameter set may have capitals, but all tables of C spell it alike.
        self._spelling = mode([array.name[: len(prefix)] for array in source.arrays] or [prefix])
        word, radix, limbs, montgomery = map(self._stated, LAYOUT_CONSTANTS)
        super().__init__(field, source, LimbLayout(word, radix, limbs, bool(montgomery)))

    def _stated(self, name: str) -> int:
        """Return the value that the file gives a constant, or -1 if it gives none."""
        return self._constants[name].value if name in self._constants else -1

    def obstacle(self) -> str | None:
        for name in LAYOUT_CONSTANTS:
            if name in self._constants and self._constants[name].trouble:
                return f"its layout needs {self.symbol(name)}, but {self._constants[name].trouble}"
        word, radix, limbs, _ = self.layout
        bits = self.field.bits
        fits = 0 < radix <= word and bits <= radix * limbs <= 2 * bits + 64
        if word in WORD_SIZES and fits and self._stated("MONTGOMERY") in (0, 1):
            return None
        names = ", ".join(map(self.symbol, LAYOUT_CONSTANTS))
        return f"{names} give no layout for a prime of {bits} bits; is it for another prime?"

    def role(self, name: str) -> str:
        language = self.source.path.suffix.lower()
        if language == ".json":
            return name
        prefix, rest = name[: len(self.prefix)], name[len(self.prefix) :]
        has_case = (
            name.isupper() if language == ".rs" else rest.islower() and prefix == self._spelling
        )
        # Under any other name, a table is not the one that its users' code reads.
        return rest.lower() if has_case and prefix.upper() == self.prefix else f"{name}?"

    def symbol(self, name: str) -> str:
        return self.prefix + name if name.isupper() else name

    def meaning(self, role: str) -> tuple[TableMeaning, Scope] | None:
        found = super().meaning(role)
        return found if found and found[0].since else None

    def window(self, ell: int) -> int:
        name = f"ELL{ell}_WINDOW"
        if not is_window(ell, self._stated(name)):
            raise Unjudged(f"it needs a window, and {self.symbol(name)} gives none")
        return self._stated(name)

    def judge_rest(self) -> Tally:
        tally = Tally()
        present = self._present_meanings()
        # Without its heading, a file is at least as recent as its most recent table.
        release = max(
            FIRST_RELEASE,
            self.source.release or FIRST_RELEASE,
            *(meaning.since for meaning, _ in present.values() if meaning.since),
        )
        self._judge_layout(tally)
        self._judge_constants(tally, release, self._contradicted_windows(tally, present))
        self._find_missing_tables(tally, release, self._forms(present))
        for role, (meaning, scope) in present.items():
            if self.arrays[role].is_sound:
                self._judge_nesting(tally, self.arrays[role], meaning, scope)
        return tally

    def _present_meanings(self) -> dict[str, tuple[TableMeaning, Scope]]:
        """Return the meaning of each array that has one."""
        present = {}
        for role in self.arrays:
            with suppress(Unjudged):
                if found := self.meaning(role):
                    present[role] = found
        return present

    def _judge_layout(self, tally: Tally) -> None:
        """Suspect the layout if most arrays of field elements that were judged are wrong."""
        elements = [array for array in self.arrays.values() if array.entry in ("fp", "fp2")]
        sound = sum(array.is_sound for array in elements)
        wrong = sum(any(r.kind == "wrong" for r in array.remarks) for array in elements)
        if wrong > max(sound, 1):
            places = [self.constant(name)[1] for name in LAYOUT_CONSTANTS]
            message = "most arrays of field elements are wrong in this layout, for this prime"
            tally.add("wrong", message, *places)

    def _contradicted_windows(
        self, tally: Tally, present: dict[str, tuple[TableMeaning, Scope]]
    ) -> set[str]:
        """Report, and return, the windows that misfit one table and suit no table of powers."""
        misfits: dict[str, DecodedArray] = {}
        confirmed = set()
        for role, (meaning, scope) in present.items():
            name, array = f"ELL{scope.ell}_WINDOW", self.arrays[role]
            if meaning.name.startswith("ellL_log_") and array.is_misshapen:
                misfits.setdefault(name, array)
            elif meaning.form and array.is_sound:
                confirmed.add(name)
        names = misfits.keys() - confirmed
        for name in sorted(names):
            places = self.constant(name)[1], misfits[name].location()
            tally.add("wrong", "the window does not fit the length of the table", *places)
        return names

    def _is_asked_for(self, name: str) -> bool:
        return is_asked_for(name, self.source.command, self.field.is_sike_shaped)

    def _judge_constants(self, tally: Tally, release: Release, reported: set[str]) -> None:
        unknown = dict(self._constants)
        for constant in CONSTANTS:
            for name, scope in instances(constant.name, self):
                if not constant.when(scope):
                    continue
                definition = unknown.pop(name, None)
                is_due = constant.since is not None and constant.since <= release
                if definition is None and is_due and self._is_asked_for(name):
                    place = self.at(1, self.symbol(name))
                    tally.add("missing", "it is not defined as a number", place)
                if definition is not None and name not in reported:
                    self._judge_constant(tally, name, definition, constant, scope)
        for name, definition in unknown.items():
            place = Location(*definition.place, self.symbol(name))
            tally.add("note", "it was not judged: no constant of this prime has that name", place)

    def _judge_constant(
        self,
        tally: Tally,
        name: str,
        definition: StoredConstant,
        constant: ConstantMeaning,
        scope: Scope,
    ) -> None:
        place = Location(*definition.place, self.symbol(name))
        if definition.trouble:
            tally.add("unreadable", definition.trouble, place)
            return
        if constant.value is None:
            if definition.value < constant.least:
                tally.add("wrong", f"it cannot be {constant.meaning}", place)
            return
        try:
            wanted = constant.value(scope)
        except Unjudged as reason:
            tally.add("unjudged", str(reason), place)
            return
        if definition.value == wanted:
            tally.right.add(place)
        else:
            shown = hex(wanted) if wanted >> 32 else wanted
            tally.add("wrong", f"it should be {shown}, {constant.meaning}", place)

    def _forms(self, present: dict[str, tuple[TableMeaning, Scope]]) -> set[str]:
        """Return the forms of logarithm table that the file's command asks for, or that it has."""
        forms = {meaning.form for meaning, _ in present.values() if meaning.form}
        words = self.source.command
        if "--logs" in words[:-1]:
            return forms | set(words[words.index("--logs") + 1].split(","))
        if words:
            return forms | set(_DEFAULT_FORMS)
        return forms or {"signed"}

    def _find_missing_tables(self, tally: Tally, release: Release, forms: set[str]) -> None:
        stored = {self.role(array.name) for array in self.source.arrays}
        for meaning in MEANINGS.values():
            if meaning.since is None or meaning.since > release:
                continue
            if meaning.form and meaning.form not in forms:
                continue
            for role, scope in instances(meaning.name, self):
                if not self._is_asked_for(role):
                    continue
                # A window that is absent or unusable has its own remark.
                with suppress(Unjudged):
                    if role not in stored and meaning.when(scope):
                        is_empty = 0 in (meaning.shape_in(scope) or ())
                        if not is_empty:
                            message = "the file does not have this table"
                            tally.add("missing", message, self.at(1, role))

    def _judge_nesting(
        self, tally: Tally, decoded: DecodedArray, meaning: TableMeaning, scope: Scope
    ) -> None:
        """Judge the declaration of an array whose words are right, since code indexes by it."""
        array, shape = decoded.array, meaning.shape_in(scope)
        if shape is None:
            shape = (len(decoded.values),)
        dimensions = shape + self.layout.entry_dimensions(meaning.entry)
        is_declared = array.declared in (None, (meaning.entry, shape))
        if tuple(array.dimensions) != dimensions or not is_declared:
            message = f"it should be declared as {list(shape)} of {meaning.entry}"
            tally.add("wrong", message, decoded.location())
