"""The ``generic`` target: in each language, one file that has every table and describes it."""

from typing import NamedTuple
from zlib import crc32

from sage_sidh._support.progress import Progress
from sage_sidh.params.key_sizes import byte_length, compressed_secret_bits
from sage_sidh.params.output import Output
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.definitions import omissions
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table, refuse_oversize
from sage_sidh.params.targets.array_text import array_text, number_style
from sage_sidh.params.targets.registry import LANGUAGES, Language
from sage_sidh.params.targets.writer import Writer
from sage_sidh.params.torsion.prime_power import Torsion

JSON_FORMAT_VERSION = 1

#: How the comment above a table starts, by its type of entry.
_ENTRY_LABELS = {"fp": "GF(p)", "fp2": "GF(p^2)", "integer": "Integer"}


class NamedNumber(NamedTuple):
    """A small constant of a file, such as the number of limbs."""

    name: str
    value: int
    description: str


class PrintedTable(NamedTuple):
    """A table as a template sees it."""

    table: Table
    #: The description, after the type of entry.
    comment: str
    #: The shape of the array of words.
    dimensions: tuple[int, ...]
    #: The words, as nested lists in the template's language.
    text: str


def _torsion_constants(torsion: Torsion) -> list[NamedNumber]:
    ell, window = torsion.ell, torsion.window
    constants = [
        NamedNumber(f"ELL{ell}_EXPONENT", torsion.exponent, f"The power of {ell} in p + 1.")
    ]
    if torsion.has_strategy:
        depth = torsion.strategy.depth()
        constants += [
            NamedNumber(f"ELL{ell}_STRATEGY_DEPTH", depth, "Points that the strategy keeps.")
        ]
    if torsion.has_tables:
        constants += [
            NamedNumber(
                f"ELL{ell}_WINDOW", window.width, f"Logarithms have digits in base {ell}^this."
            ),
            NamedNumber(f"ELL{ell}_LOG_ROWS", window.rows, "Digits of a logarithm."),
        ]
    return constants


def constants_of(parameters: Parameters, layout: Layout) -> list[NamedNumber]:
    """Return the constants that come before the tables."""
    prime = parameters.prime
    constants = [
        NamedNumber("BITS", prime.bits, "Bits of p."),
        NamedNumber("BYTES", byte_length(prime.bits), "Bytes of an encoded element of GF(p)."),
        NamedNumber("WORD_BITS", layout.word, "Bits of the type of a limb."),
        NamedNumber("RADIX", layout.radix, "Bits used in each limb."),
        NamedNumber("LIMBS", layout.limbs, "Limbs of an integer or an element of GF(p)."),
        NamedNumber(
            "MONTGOMERY", int(layout.montgomery), "1 if elements are in Montgomery form, else 0."
        ),
    ]
    for torsion in parameters.torsions.values():
        constants += _torsion_constants(torsion)
    if prime.is_sike_shaped:
        constants += [
            NamedNumber("MESSAGE_BYTES", parameters.message_bytes, "Bytes of SIKE's message."),
            NamedNumber(
                "COMPRESSED_SECRET_BITS",
                compressed_secret_bits(parameters),
                "A compressed 3-power secret is 3 times a number of this many bits.",
            ),
        ]
    return constants


def _printed(table: Table, layout: Layout) -> PrintedTable:
    """Return a table with square brackets and quoted limbs, from which any language can start."""
    comment = table.description
    if table.has_limbs:
        comment = f"{_ENTRY_LABELS[table.entry]}. {comment}"
    dimensions = table.dimensions(layout)
    style = number_style(table, layout, quote_limbs=True)
    text = array_text(table.words(layout), dimensions, style, brackets="[]")
    return PrintedTable(table=table, comment=comment, dimensions=dimensions, text=text)


def _translated(printed: PrintedTable, language: Language) -> PrintedTable:
    """Change the punctuation, which is much quicker than printing the numbers again."""
    if language.brackets == "[]" and language.quotes_limbs:
        return printed
    brackets = bytes.maketrans(b"[]", language.brackets.encode())
    dropped = b"" if language.quotes_limbs else b'"'
    return printed._replace(text=printed.text.encode().translate(brackets, dropped).decode())


class GenericWriter(Writer):
    """Writes ``NAME.h``, ``NAME.rs`` and so on."""

    def _file_name(self, language: Language) -> str:
        return f"{self.name}.{language.suffix}"

    def file_names(self) -> list[str]:
        return [self._file_name(language) for language in self.languages]

    def family(self) -> list[str]:
        return [self._file_name(language) for language in LANGUAGES]

    def write(self, progress: Progress) -> Output:
        layout = self.layout
        # C has no empty arrays.
        tables = [table for table in self.tables().values() if not table.is_empty]
        refuse_oversize(tables, layout)
        printed = []
        for done, table in enumerate(tables):
            progress("computing tables", done, len(tables))
            printed.append(_printed(table, layout))

        constants = constants_of(self.parameters, layout)
        notes = omissions(self.parameters, self.log_forms)
        files = {}
        for done, language in enumerate(self.languages):
            progress("formatting", done, len(self.languages))
            files[self._file_name(language)] = self.render(
                f"generic.{language.suffix}",
                constants=constants,
                arrays=[_translated(array, language) for array in printed],
                notes=notes,
                format_version=JSON_FORMAT_VERSION,
                # Two primes of one length share their default name. With its own include guard,
                # the second header collides loudly instead of being skipped.
                fingerprint=f"{crc32(self.command.encode()):08X}",
                padded_hex=f"{layout.p:0{layout.limbs * layout.word // 4}X}",
            )
        return self.output(files, tables, notes)
