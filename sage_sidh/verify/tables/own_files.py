"""Examining a file of the ``generic`` target, in any layout."""

from collections.abc import Iterator

from sage_sidh.errors import InputError
from sage_sidh.params.contents import LOG_FORMS, all_tables
from sage_sidh.params.generic import constants_of
from sage_sidh.params.layout import WORDS, Layout
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.prime import Prime
from sage_sidh.params.sage_objects import SageField
from sage_sidh.verify.tables.arrays import Source
from sage_sidh.verify.tables.examiner import Examiner
from sage_sidh.verify.tables.stored import Remark

#: These are choices. The arrays are judged by them, and not the other way round.
_CHOSEN = ("WORD_BITS", "RADIX", "LIMBS", "MONTGOMERY", "MESSAGE_BYTES")


def prefix_of(source: Source) -> str | None:
    """Return the prefix of a file of ours, or ``None`` for any other file."""
    prefixes = (name.removesuffix("LIMBS") for name in source.constants if name.endswith("_LIMBS"))
    return next((prefix for prefix in prefixes if f"{prefix}RADIX" in source.constants), None)


class OwnFile(Examiner):
    """The file states its layout and windows in constants."""

    def __init__(self, prime: Prime, sage: SageField, source: Source, prefix: str) -> None:
        self.prefix = prefix
        self.constants = {
            name.removeprefix(prefix): definitions
            for name, definitions in source.constants.items()
            if name.startswith(prefix) and definitions
        }
        word, radix, limbs, montgomery = map(self._value, _CHOSEN[:4])
        fits = 0 < radix <= word and prime.bits <= radix * limbs <= 2 * prime.bits + 64
        #: Why no array of the file can be decoded, if that is so.
        self.trouble = ""
        if word not in WORDS or not fits or montgomery not in (0, 1):
            self.trouble = f"its constants give no layout for {prime!r}; is it for another prime?"
        layout = Layout(prime.value, word, radix, limbs, bool(montgomery))
        super().__init__(prime, sage, source, layout)
        self.windows = {ell: self._value(f"ELL{ell}_WINDOW") for ell in prime.factors}

    def _value(self, name: str) -> int:
        return self.constants.get(name, [(0, -1)])[-1][1]

    def role(self, name: str) -> str:
        """Return the meaning of an array's name."""
        return name.lower().removeprefix(self.prefix.lower())

    def file_remarks(self) -> tuple[int, list[Remark]]:
        """Return how many constants are right, and what is wrong with them or is missing."""
        windows = {ell: width for ell, width in self.windows.items() if width != -1}
        try:
            parameters = Parameters(self.prime, windows)
        except InputError as error:
            return 0, [Remark("wrong", self.at(1, "the windows"), str(error))]
        wanted = {name: value for name, value, _ in constants_of(parameters, self.layout)}
        remarks = [
            Remark("missing", self.at(1, self.prefix + name), "it is not defined as a number")
            for name in wanted
            if name not in self.constants
        ]
        wanted |= dict.fromkeys(("MODULUS_HEX", "EXPRESSION"), self.prime.value)
        wanted |= {name: self._value(name) for name in _CHOSEN}
        for ell in self.prime.factors:
            name, strategy = f"ELL{ell}_STRATEGY_DEPTH", self.tables.get(f"ell{ell}_strategy")
            if strategy:
                wanted[name] = self.depths[ell] if strategy.is_sound else self._value(name)
        right = 0
        for name in (name for name in wanted if name in self.constants):
            shown = hex(wanted[name]) if wanted[name] >> 32 else wanted[name]
            for line, value in self.constants[name]:
                right += value == wanted[name] and name not in _CHOSEN
                if value != wanted[name]:
                    place = self.at(line, self.prefix + name)
                    remarks.append(Remark("wrong", place, f"it should be {shown}"))
        return right, [*remarks, *self._outline_remarks(parameters)]

    def _outline_remarks(self, parameters: Parameters) -> Iterator[Remark]:
        """Compare which tables there are, and how they are nested, with what the target writes."""
        arrays = {self.role(array.name): array for array in self.source.arrays}
        forms = [form for form in LOG_FORMS if any(f"_log_{form}" in role for role in arrays)]
        for role, table in all_tables(parameters, self.layout, forms or ["signed"]).items():
            array = arrays.get(role)
            if not array and 0 not in table.shape:
                yield Remark("missing", self.at(1, role), "the file does not have this table")
            if not array or role not in self.tables or not self.tables[role].is_sound:
                continue
            shape = table.shape
            if role.startswith(("entangled_r", "entangled_v", "elligator_v")):
                # Any length will do, if each v has its r.
                shape = tuple(arrays.get(role.replace("_v_", "_r_"), array).dimensions[:1])
            dimensions = shape + table.dimensions(self.layout)[len(shape) :]
            is_declared = array.declared in (None, (table.entry, shape)) and not array.is_open
            if tuple(array.dimensions) != dimensions or not is_declared:
                message = f"it should be declared as {list(shape)} of {table.entry}"
                yield Remark("wrong", self.at(array.line, array.name), message)
