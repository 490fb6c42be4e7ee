"""
The ``pqcrypto-sidh`` target: files that port Microsoft's PQCrypto-SIDH v3.5.1 to a prime.

There is one file of macros, four of arrays, and one with the addition chain that inverts in GF(p).
Three of the files of arrays serve compressed keys, and are left out if the library can run only
plain ones.
"""

from dataclasses import replace
from typing import NamedTuple

from sage_sidh._support.progress import Progress
from sage_sidh.arithmetic.addition_chains import addition_chain
from sage_sidh.params.output import Output
from sage_sidh.params.tables.definitions import log_tables
from sage_sidh.params.tables.of_chains import HOW_TO_RUN
from sage_sidh.params.tables.table import Table, refuse_oversize
from sage_sidh.params.targets.array_text import DECIMAL, array_text, number_style
from sage_sidh.params.targets.pqcrypto_arrays import RENAMED, arrays_by_file, unused_arrays
from sage_sidh.params.targets.pqcrypto_macros import (
    MacroGroups,
    compression_obstacle,
    macros,
    obstacle,
    order_words,
)
from sage_sidh.params.targets.writer import UnsupportedParameters, Writer
from sage_sidh.params.torsion.prime_power import Torsion

_C_TYPES = {"signed": "int", "unsigned": "unsigned int"}


class _CArray(NamedTuple):
    declaration: str
    description: str
    text: str


def _log_tables(torsion: Torsion) -> list[Table]:
    """Return a torsion's logarithm tables, in the one form that the library reads."""
    return log_tables(torsion, ["torus" if torsion.ell == 2 else "signed"])


class PQCryptoWriter(Writer):
    """Writes ``P434_macros.h``, ``P434_constants.h`` and so on."""

    def _file_name(self, ending: str) -> str:
        return f"{self.name[0].upper()}{self.name[1:]}_{ending}"

    def file_names(self) -> list[str]:
        arrays = ["constants.h"] if compression_obstacle(self.parameters) else RENAMED
        return [self._file_name(ending) for ending in ("macros.h", *arrays, "inv_chain.h")]

    def family(self) -> list[str]:
        return [self._file_name(ending) for ending in ("macros.h", *RENAMED, "inv_chain.h")]

    def require_support(self) -> None:
        parameters = self.parameters
        cannot_run = f"PQCrypto-SIDH cannot run {parameters.prime.expression}"
        if reason := obstacle(parameters):
            raise UnsupportedParameters(f"{cannot_run}: {reason}")
        # Only compressed keys have windows, so whoever chose one wants those.
        if parameters.windows and (reason := compression_obstacle(parameters)):
            raise UnsupportedParameters(f"{cannot_run} with compressed keys: {reason}")

    def stored_log_tables(self, torsion: Torsion) -> list[Table]:
        window = torsion.window
        is_usable = window.has_torus_form if torsion.ell == 2 else window.rows > 1
        return _log_tables(torsion) if is_usable else []

    def write(self, progress: Progress) -> Output:
        parameters = self.parameters
        reason = compression_obstacle(parameters)
        notes = []
        if reason:
            notes.append(f"no tables for compressed keys, which the library cannot run: {reason}")
        arrays = arrays_by_file(parameters, self.tables(), self.name, compressed=reason is None)
        # A build takes the plain constants or the compressed ones. Count the larger build.
        _, *compressed = arrays.values()
        stored = [table for tables in compressed for table in tables] or arrays["constants.h"]
        refuse_oversize(stored, self.layout, advice="choose smaller windows, or a smaller prime")

        groups = macros(parameters, self.name)
        macro_text = self.render("pqcrypto_macros.h", macros=groups, notes=notes)
        files = {self._file_name("macros.h"): macro_text}
        for done, (ending, tables) in enumerate(arrays.items()):
            progress("computing tables", done, len(arrays))
            files[self._file_name(ending)] = self.render(
                "pqcrypto_arrays.c",
                macros=groups,
                arrays=[self._c_array(table) for table in tables],
                absent=[name for name in unused_arrays(parameters) if name in RENAMED[ending]],
            )
        files[self._file_name("inv_chain.h")] = self._inversion_chain(groups)
        return self.output(files, stored, notes)

    def _c_array(self, table: Table) -> _CArray:
        """Return a table as the library declares it: flat, but for the Elligator tables."""
        layout = self.layout
        if table.name in ("Alice_order", "Bob_order"):
            layout = replace(layout, limbs=order_words(self.parameters))
        # An array that is empty, as ph2_Texp is for a window of 3, still needs one element in C.
        words = table.words(layout) or [0]
        description = table.plain_description
        if table.is_empty:
            description = "This window needs no such table, but C allows no empty array."
        if table.name == "v_3_torsion":
            dimensions = [len(words) // (2 * layout.limbs), 2 * layout.limbs]
        elif table.name.startswith("table_"):
            dimensions = [len(words) // layout.limbs, layout.limbs]
        else:
            dimensions = [len(words)]
        lengths = "".join(f"[{length}]" for length in dimensions)
        return _CArray(
            declaration=f"const {_C_TYPES.get(table.entry, 'uint64_t')} {table.name}{lengths}",
            description=description,
            text=array_text(words, dimensions, number_style(table, layout), brackets="{}"),
        )

    def _inversion_chain(self, groups: MacroGroups) -> str:
        """Return the header that computes `a^{(p-3)/4}`, from which the library inverts `a`."""
        chain = addition_chain((self.parameters.prime.value - 3) // 4)
        numbers = [number for step in chain.steps for number in step]
        steps = array_text(numbers, [len(numbers)], DECIMAL, brackets="{}")
        how_to_run = HOW_TO_RUN.replace("`", "")
        return self.render(
            "pqcrypto_chain.h", macros=groups, chain=chain, steps=steps, how_to_run=how_to_run
        )
