"""
Judging the sources of Microsoft's PQCrypto-SIDH, or the files of our target for it.

The library spreads one parameter set over several files, so they are judged as a family: a table or
a macro that one file lacks is sought in the others. No file states its layout, which is always
64-bit limbs in Montgomery form. Windows follow from the lengths of the tables.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sage_sidh.verify.check import pqcrypto_tables as library
from sage_sidh.verify.check.base_field import BaseField, ceiling
from sage_sidh.verify.check.decoded import DecodedArray, LimbLayout
from sage_sidh.verify.check.file_checker import FileChecker
from sage_sidh.verify.check.logarithms import is_window
from sage_sidh.verify.check.pqcrypto_builds import LIBRARY, LibraryFile
from sage_sidh.verify.check.pqcrypto_macro_checker import MacroChecker
from sage_sidh.verify.check.pqcrypto_macros import ZERO_WORDS
from sage_sidh.verify.check.remarks import Tally, Unjudged
from sage_sidh.verify.check.stored import StoredArray


class _PowerTable(NamedTuple):
    """A table of powers. It is one of a pair if the window does not divide the exponent."""

    ell: int
    is_paired: bool
    ending: str = ""


#: Their digits are signed or unsigned, according to the version of the library.
_POWER_TABLES = {
    "ph2_T": _PowerTable(ell=2, is_paired=False),
    "ph2_T1": _PowerTable(ell=2, is_paired=True),
    "ph2_T2": _PowerTable(ell=2, is_paired=True, ending="_shifted"),
    "ph3_T": _PowerTable(ell=3, is_paired=False),
    "ph3_T1": _PowerTable(ell=3, is_paired=True),
    "ph3_T2": _PowerTable(ell=3, is_paired=True, ending="_shifted"),
}
#: The tables that the library declares in rows, and the elements of GF(p) in a row.
_ELEMENTS_IN_ROW = {
    "table_r_qr": 1,
    "table_r_qnr": 1,
    "table_v_qr": 1,
    "table_v_qnr": 1,
    "v_3_torsion": 2,
}
_LARGEST_WINDOW = 12
#: What the library and our target call the files that hold the prime and the bases.
_CONSTANTS_FILE = re.compile(r"P[0-9]+(_compressed)?\.c|.*_constants\.h")


class PQCryptoFile(FileChecker):
    """A file with the library's names."""

    def __init__(self, field: BaseField, source: LibraryFile) -> None:
        layout = LimbLayout(word=64, radix=64, limbs=ceiling(field.bits, 64), montgomery=True)
        super().__init__(field, source, layout)
        self._library_file = source
        lengths = {array.name: len(array.words) for array in source.arrays}
        self._is_compressed = "XQB3" in lengths or "A_basis_zero" in lengths
        #: What this file calls the array of the prime, if it says so.
        self.modulus_name = next(
            (name.removesuffix("p1") for name in lengths if name.endswith("p1")), None
        )
        self._modulus = self.modulus_name or f"p{field.bits}"
        self._roles = {
            **library.COMPRESSED_CONSTANTS,
            **library.PAIRING_TABLES,
            **library.LOGARITHM_TABLES,
            **library.OPTIONAL_ARRAYS,
            **{self._modulus + ending: role for ending, role in library.MULTIPLES_OF_P.items()},
        }
        if not self._is_compressed:
            self._roles |= library.PLAIN_CONSTANTS
        #: The windows that this file's tables have.
        self.windows: dict[int, int] = {}
        if "ph2_G" in lengths:
            self.windows[2] = (lengths["ph2_G"] // layout.limbs).bit_length() + 1
        for name, length in lengths.items():
            if name in _POWER_TABLES and field.is_sike_shaped:
                self._recognise(name, entries=length // (2 * layout.limbs))

    def _recognise(self, name: str, entries: int) -> None:
        """Find the window, and whether digits are signed, that give a table of this length."""
        ell, is_paired, ending = _POWER_TABLES[name]
        exponent = self.field.exponents[ell]
        for w in range(1, _LARGEST_WINDOW + 1):
            for form, digits in (("signed", ell**w // 2), ("unsigned", ell**w)):
                if entries == ceiling(exponent, w) * digits and is_paired == (exponent % w != 0):
                    self.windows[ell] = w
                    self._roles[name] = f"ell{ell}_log_{form}{ending}"

    @property
    def _relatives(self) -> list["PQCryptoFile"]:
        return [file for file in self.family if isinstance(file, PQCryptoFile)]

    def obstacle(self) -> str | None:
        if self.field.is_sike_shaped:
            return None
        return f"it has the names of {LIBRARY}, but the prime is not 2^a*3^b-1"

    def role(self, name: str) -> str:
        return self._roles.get(name, name)

    def symbol(self, name: str) -> str:
        return next((symbol for symbol, role in self._roles.items() if role == name), name)

    def decode(self, array: StoredArray) -> DecodedArray:
        layout = self.layout
        if array.name in ("Alice_order", "Bob_order"):
            layout = layout._replace(limbs=library.scalar_limbs(self.field))
        if array.name == "ph2_Texp" and array.words == [0]:
            # A window of 3 needs no roots, and C allows no empty array.
            array = replace(array, words=[])
        return DecodedArray(array, layout, self.field)

    def window(self, ell: int) -> int:
        widths = {file.windows[ell] for file in self._relatives if ell in file.windows}
        if len(widths) > 1:
            raise Unjudged(f"it needs the window, and the tables have {sorted(widths)}")
        if not widths:
            with suppress(Unjudged):
                widths = {self.constant(f"W_{ell}")[0]}
        if not widths or not is_window(ell, min(widths)):
            raise Unjudged(f"it needs the window W_{ell}, which none of the files gives")
        return min(widths)

    def judge_rest(self) -> Tally:
        tally = Tally()
        MacroChecker(self, self._library_file, tally).judge(self._modulus_names())
        message = f"the file lacks this array of {LIBRARY}"
        if not self.source.arrays and not any(file.source.constants for file in self.family):
            message += ", or compiles it only with the macros of a header that was not given"
        for name in self._missing_arrays():
            tally.add("missing", message, self.at(1, name))
        self._judge_rows(tally)
        return tally

    def _judge_rows(self, tally: Tally) -> None:
        """Judge the declaration of each array whose words are right, since code indexes by it."""
        for decoded in self.arrays.values():
            name = decoded.array.name
            row = [_ELEMENTS_IN_ROW[name] * self.layout.limbs] if name in _ELEMENTS_IN_ROW else []
            if decoded.is_sound and decoded.array.dimensions[1:] != row:
                shape = f"rows of {row[0]} words" if row else "one dimension"
                tally.add("wrong", f"it should be declared with {shape}", decoded.location())

    def _modulus_names(self) -> set[str]:
        """Return what the files call the prime: in its arrays, or else in this file's macros."""
        in_arrays = {file.modulus_name for file in self._relatives if file.modulus_name}
        macros = [name for name in self.source.constants if name.endswith(ZERO_WORDS)]
        return in_arrays or {name.removesuffix(ZERO_WORDS) for name in macros} or {self._modulus}

    def _missing_arrays(self) -> list[str]:
        """Return the arrays that belong in this file, going by its other arrays or by its name."""
        present = {array.name for array in self.source.arrays}
        file_names = " ".join(path.name for path in {self.source.path, *self.source.included})
        needed: set[str] = set()
        constants = library.COMPRESSED_CONSTANTS if self._is_compressed else library.PLAIN_CONSTANTS
        if present & constants.keys() or _CONSTANTS_FILE.fullmatch(self.source.path.name):
            needed |= constants.keys()
            needed |= {self._modulus + ending for ending in ("", "x2", "x4", "p1")}
        if present & library.PAIRING_TABLES.keys() or "compressed_pair_tables.c" in file_names:
            needed |= library.PAIRING_TABLES.keys()
        is_named = "compressed_dlog_tables.c" in file_names
        if present & library.LOGARITHM_TABLES.keys() or is_named:
            unused = {"ph3_T1", "ph3_T2"} if "ph3_T" in present else {"ph3_T"}
            needed |= library.LOGARITHM_TABLES.keys() - unused
        if not self.source.macros.keys().isdisjoint(library.CHAIN_MACROS):
            needed.add("inv_chain")
        if self.source.release and present & constants.keys():
            needed |= self._added_by_our_target()
        return sorted(needed - present)

    def _added_by_our_target(self) -> set[str]:
        """Return the optional constants that our target writes, as the library has them."""
        names = set()
        if self.field.exponents != {2: 372, 3: 239}:
            names.add(self._modulus + "x8")
        if self.field.exponents == {2: 216, 3: 137} and self._is_compressed:
            names |= {"g_phiR_phiS_re", "g_phiR_phiS_im"}
        return names
