"""Examining a file of the ``generic`` target, in any layout."""

from sage_sidh.params.layout import WORDS, Layout
from sage_sidh.params.prime import Prime
from sage_sidh.params.sage_objects import SageField
from sage_sidh.verify.tables.arrays import Source
from sage_sidh.verify.tables.examiner import Examiner
from sage_sidh.verify.tables.stored import Location, Remark


def prefix_of(source: Source) -> str | None:
    """Return the prefix of a file of ours, or ``None`` for any other file."""
    prefixes = (name.removesuffix("LIMBS") for name in source.constants if name.endswith("_LIMBS"))
    return next((prefix for prefix in prefixes if f"{prefix}RADIX" in source.constants), None)


class OwnFile(Examiner):
    """The file states its layout and windows in constants."""

    def __init__(self, prime: Prime, sage: SageField, source: Source, prefix: str) -> None:
        self.source, self.prefix = source, prefix
        self.constants = {
            name.removeprefix(prefix): definitions[-1]
            for name, definitions in source.constants.items()
            if name.startswith(prefix) and definitions
        }
        word, radix, limbs, montgomery = map(
            self._value, ("WORD_BITS", "RADIX", "LIMBS", "MONTGOMERY")
        )
        fits = 0 < radix <= word and prime.bits <= radix * limbs <= 2 * prime.bits + 64
        #: Why no array of the file can be decoded, if that is so.
        self.trouble = ""
        if word not in WORDS or not fits or montgomery not in (0, 1):
            self.trouble = "the constants of the file give no layout for this prime"
        super().__init__(prime, sage, Layout(prime.value, word, radix, limbs, bool(montgomery)))
        self.windows = {ell: self._value(f"ELL{ell}_WINDOW") for ell in prime.factors}

    def _value(self, name: str) -> int:
        return self.constants.get(name, (0, -1))[1]

    def role(self, name: str) -> str:
        """Return the meaning of an array's name."""
        return name.lower().removeprefix(self.prefix.lower())

    def constant_remarks(self) -> tuple[int, list[Remark]]:
        """Return how many constants were checked, and what is wrong with them."""
        prime = self.prime
        wanted = {"BITS": prime.bits, "BYTES": -(-prime.bits // 8), "MODULUS_HEX": prime.value}
        for ell, exponent in prime.factors.items():
            wanted[f"ELL{ell}_EXPONENT"] = exponent
            if self.windows[ell] > 0:
                wanted[f"ELL{ell}_LOG_ROWS"] = -(-exponent // self.windows[ell])
            if ell in self.depths and self.tables[f"ell{ell}_strategy"].is_sound:
                wanted[f"ELL{ell}_STRATEGY_DEPTH"] = self.depths[ell]
        present = {name: self.constants[name] for name in wanted if name in self.constants}
        return len(present), [
            Remark(
                "wrong",
                (Location(str(self.source.path), line, self.prefix + name),),
                f"it should be {wanted[name]:#x}"
                if name == "MODULUS_HEX"
                else f"it should be {wanted[name]}",
            )
            for name, (line, value) in present.items()
            if value != wanted[name]
        ]
