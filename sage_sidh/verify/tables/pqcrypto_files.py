"""Examining the sources of Microsoft's PQCrypto-SIDH, or those of our target for it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from sage_sidh.errors import InputError
from sage_sidh.params.layout import Layout
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.pqcrypto import RENAMED
from sage_sidh.params.pqcrypto_macros import macros
from sage_sidh.params.prime import Prime
from sage_sidh.params.sage_objects import SageField
from sage_sidh.verify.tables.arrays import Source
from sage_sidh.verify.tables.examiner import Examiner
from sage_sidh.verify.tables.pqcrypto_builds import build_faults
from sage_sidh.verify.tables.stored import Remark, Stored

_COMPRESSED = {name: role for names in RENAMED.values() for name, role in names.items()}
_COMPRESSED["T_tate3"] = "ell3_all_lines"
_LOG_TABLE = re.compile(r"ph([23])_T([12]?)")


#: The arrays that come together, by the end of the name of their file.
_TOGETHER = {name: set(arrays) for name, arrays in RENAMED.items()}
_TOGETHER["compressed_constants.h"] |= {"XQB3", "B_gen_3_tors", "g_R_S_im", "threeinv"}
_TOGETHER["compressed_constants.h"] |= {"Montgomery_RB1", "Montgomery_RB2"}
_TOGETHER["compressed_pair_tables.c"].add("T_tate3")

_FROM_THE_PRIME = {"NWORDS64_FIELD", "NWORDS64_ORDER", "MAX_Alice", "MAX_Bob"}
_FROM_THE_PRIME |= {"OALICE_BITS", "OBOB_EXPON"}


def visible_macros(prime: Prime, headers: Iterable[Source]) -> dict[str, int]:
    """Return the macros that have one value in the headers, and those that the prime fixes."""
    values: dict[str, set[int]] = {}
    for name, definitions in (item for header in headers for item in header.constants.items()):
        values.setdefault(name, set()).update(value for _, value in definitions)
    fixed = macros(Parameters(prime), "p")["common"] if prime.is_sike_shaped else {}
    return {name: value for name, value in fixed.items() if name in _FROM_THE_PRIME} | {
        name: min(found) for name, found in values.items() if len(found) == 1
    }


class PQCryptoFile(Examiner):
    """The library's arrays have 64-bit Montgomery limbs. Windows follow from their lengths."""

    names = {role: name for name, role in _COMPRESSED.items()}  # noqa: RUF012

    def __init__(self, prime: Prime, sage: SageField, source: Source) -> None:
        super().__init__(prime, sage, source, Layout.choose(prime.value))
        self.trouble = (
            "" if prime.is_sike_shaped else "it is not a file of ours, nor is the prime 2^a*3^b-1"
        )
        lengths = {array.name: len(array.words) for array in source.arrays}
        self._is_compressed = bool({"XQB3", "A_basis_zero"} & set(lengths))
        self._roles = _COMPRESSED | ({} if self._is_compressed else RENAMED["constants.h"])
        self._modulus = next(
            (name.removesuffix("p1") for name in lengths if name.endswith("p1")), f"p{prime.bits}"
        )
        if "ph2_G" in lengths:
            self.windows[2] = (lengths["ph2_G"] // self.layout.limbs).bit_length() + 1
        for name, length in lengths.items():
            if (match := _LOG_TABLE.fullmatch(name)) and not self.trouble:
                self._recognise(name, int(match[1]), match[2], length // (2 * self.layout.limbs))

    def _recognise(self, name: str, ell: int, suffix: str, entries: int) -> None:
        """Find the window, and whether digits are signed, that give a table of this length."""
        exponent = self.prime.factors[ell]
        for w in range(1, 13):
            for form, digits in (("signed", ell**w // 2), ("unsigned", ell**w)):
                if entries == -(-exponent // w) * digits and bool(exponent % w) == bool(suffix):
                    self.windows[ell] = w
                    self._roles[name] = f"ell{ell}_log_{form}" + "_shifted" * (suffix == "2")

    def role(self, name: str) -> str:
        """Return the meaning of an array's name."""
        return self._roles.get(name, name)

    def _macro(self, name: str) -> int | None:
        files = (file for file in (self, *self.others) if isinstance(file, PQCryptoFile))
        return next(
            (value for file in files for _, value in file.source.constants.get(name, ())), None
        )

    def window(self, ell: int) -> int:
        if not any(ell in file.windows for file in (self, *self.others)) and (
            width := self._macro(f"W_{ell}")
        ):
            self.windows[ell] = width
        return super().window(ell)

    def torus(self, table: Stored, entries: list[Any]) -> list[Any]:
        row = 2 ** (self.window(2) - 1)
        if 2 * table.values[-row:].count(0) < row:
            return entries
        table.remark("note", "its last row is zero; the library never reads it")
        return entries[:-row] + [0] * row

    def _examine(self, role: str, table: Stored) -> None:
        p, three = self.prime.value, self.points(3)
        limbs = -(-max(self.prime.factors[2] + 1, int(three.order).bit_length()) // 64)
        M = 2 ** (64 * limbs)
        integers = {self._modulus + f"x{k}": k * p for k in (2, 4, 8)} | {
            self._modulus: p,
            self._modulus + "p1": p + 1,
            "Montgomery_RB1": M * M % int(three.order),
            "Montgomery_RB2": pow(-int(three.order), -1, M),
        }
        if role.endswith("_order"):
            table.layout = replace(self.layout, limbs=limbs)
        if role == "ell2_log_torus_roots" and self.window(2) == 3 and table.array.words == [0]:
            table.remark("note", "a window of 3 needs no roots, and C allows no empty array")
        elif role in integers and integers[role] >> 64 * self.layout.limbs:
            table.remark("wrong", "its value does not fit in its limbs")
        elif role in integers:
            table.expect("integer", [integers[role]], "the integer that its name says")
        elif role == "Montgomery_R" and not any(table.shaped("integer", 1).values):
            table.remark("note", "it is zero, not R; the library never reads it")
        elif role == "inv_chain":
            self._chain(table)
        elif wanted := self._elements(role):
            table.expect(
                "fp" if role[0] in "gtM" else "fp2", wanted, "the value that its name says"
            )
        else:
            super()._examine(role, table)

    def _elements(self, role: str) -> list[Any]:
        """Return the entries of the small arrays that only this library has."""
        three, field, i = self.points(3), self.sage.field, self.sage.i
        constants = {"threeinv": 1 / field(3), "u0_entang": 1 + i, "Montgomery_R": field(1)}
        if role in constants:
            return [constants[role]]
        if role in ("g_R_S_im", "g_phiR_phiS_re", "g_phiR_phiS_im"):
            exponent = three.order // 3 if role == "g_R_S_im" else 2 ** (self.prime.factors[2] + 1)
            return [int(self.sage.pair(three.g() ** exponent)[role.endswith("im")])]
        if role not in ("XQB3", "B_gen_3_tors"):
            return []
        S, T = (three.order // 3 * point for point in three.basis())
        if role == "XQB3":
            return [i * T.x() * (T.x() + i) / (T.x() - i)]
        return [z for point in (S, T, S - T, S + T) for z in point.xy()]

    def _chain(self, table: Stored) -> None:
        powers, first, last, steps = (
            self._macro(f"INV_CHAIN_{name}") or 0
            for name in ("POWERS", "FIRST", "LAST_SQUARINGS", "STEPS")
        )
        numbers = table.shaped("unsigned", 2 * min(steps, 2**20)).values
        exponent, shifts = 2 * first + 1, [*numbers[::2], last]
        if (
            min(0, first, *shifts, *numbers) < 0
            or sum(shifts) > self.prime.bits
            or max(first, 0, *numbers[1::2]) >= powers
        ):
            table.remark("wrong", "the chain is too long, or reads past its table of powers")
            return
        for squarings, index in zip(numbers[::2], numbers[1::2]):
            exponent = (exponent << squarings) + 2 * index + 1
        if exponent << last != (self.prime.value - 3) // 4:
            table.remark("wrong", "the chain does not reach (p - 3)/4")

    def file_remarks(self) -> tuple[int, list[Remark]]:
        """Return how many macros are right, and what is wrong with them or is missing."""
        right, remarks = self._macro_remarks() if self.source.constants else (0, [])
        return right, [*remarks, *self._outline_remarks()]

    def _outline_remarks(self) -> Iterator[Remark]:
        present = {array.name for array in self.source.arrays}
        absent = "ph3_T1 ph3_T2" if "ph3_T" in present else "ph3_T"
        for ending, names in _TOGETHER.items():
            if ending == ("constants.h" if self._is_compressed else "compressed_constants.h"):
                continue
            if ending.endswith("constants.h") and names & present:
                names = names | {self._modulus + multiple for multiple in ("", "x2", "x4", "p1")}
            is_named = ending.endswith(".c") and self.source.path.name.endswith(ending)
            if names & present or is_named:
                for name in sorted(names - present - set(absent.split())):
                    yield Remark("missing", self.at(1, name), "the file does not have this array")
        if unsized := [array for array in self.source.arrays if array.is_open]:
            message = f"{len(unsized)} arrays from here on have their lengths in a missing header"
            yield Remark("note", self.at(unsized[0].line, unsized[0].name), message)

    def _variant(self, groups: Mapping[str, Mapping[str, int]], name: str, k: int) -> set[int]:
        """
        Return what the ``k``-th definition of a macro must be. Where builds differ, it must
        belong to the same build as most of the ``k``-th definitions in its file.
        """
        own = {key: found[k][1] for key, found in self.source.constants.items() if found[k:]}
        builds = [group for group in groups.values() if name in group]
        votes = [sum(own.get(key) == value for key, value in build.items()) for build in builds]
        return {builds[votes.index(max(votes))][name]} if builds else set()

    def _macro_remarks(self) -> tuple[int, list[Remark]]:
        windows = {ell: width for ell in (2, 3) if (width := self._macro(f"W_{ell}"))}
        lengths = {
            "entangled_length": "TABLE_R_LEN",
            "elligator_length": "TABLE_V3_LEN",
            "message_bytes": "MSG_BYTES",
        }
        chosen = {option: self._macro(name) for option, name in lengths.items()}
        chosen["message_bytes"] = chosen["message_bytes"] or self._macro("CRYPTO_BYTES")
        try:
            groups = macros(Parameters(self.prime, windows, **chosen), self._modulus)
        except InputError as error:
            return 0, [Remark("wrong", self.at(1, "the macros"), str(error))]
        faults = build_faults(self.source.text, groups)
        right, remarks = 0, [Remark("wrong", self.at(*place), faults[place]) for place in faults]
        for name, definitions in self.source.constants.items():
            for k, (line, value) in enumerate(definitions):
                for wanted in () if (line, name) in faults else self._variant(groups, name, k):
                    message = self._macro_fault(name, value, wanted)
                    remarks += [Remark("wrong", self.at(line, name), message)] * bool(message)
                    right += not message
        return right, remarks

    def _macro_fault(self, name: str, value: int, wanted: int) -> str:
        if name.startswith("MAX_INT_POINTS"):
            ell = 2 if name.endswith("ALICE") else 3
            needed = max((file.depths.get(ell, 0) for file in (self, *self.others)), default=0)
            return f"the strategy keeps {needed} points" * (value < needed)
        if name in ("W_2", "W_3"):
            found = {file.windows.get(int(name[-1]), value) for file in (self, *self.others)}
            return f"the tables have the window {max(found - {value}, default=0)}" * (
                found != {value}
            )
        return f"to go with the prime and the macros beside it, it should be {wanted}" * (
            value != wanted
        )
