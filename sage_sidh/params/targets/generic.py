"""The ``generic`` target: in each language, one file that has every table and describes it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from sage_sidh._support.errors import InputError
from sage_sidh._support.progress import Progress
from sage_sidh.params.key_sizes import byte_length, compressed_secret_bits
from sage_sidh.params.output import Output
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.definitions import omissions
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import MAX_TABLE_WORDS, Table, refuse_oversize, word_count
from sage_sidh.params.targets.array_text import array_text, number_style
from sage_sidh.params.targets.registry import LANGUAGES, Language
from sage_sidh.params.targets.writer import Writer
from sage_sidh.params.torsion.prime_power import Torsion

JSON_FORMAT_VERSION = 1

#: How the comment above a table ends, by its type of entry.
_ENTRY_NOUNS = {
    "fp": "an element of GF(p)",
    "fp2": "an element of GF(p^2)",
    "integer": "a plain integer",
}
#: What is given up when the tables do not fit, if nothing earlier here is enough. Without lines and
#: logarithms, the bases of compressed keys have no use: the groups e0 and plain have the others.
_LARGE_GROUPS = {
    "logarithm tables": {"logarithms"},
    "Miller lines": {"pairings"},
    "tables for key compression": {"bases", "pairings", "logarithms", "elligator"},
}


class NamedNumber(NamedTuple):
    """A small constant of a file, such as the number of limbs."""

    name: str
    value: int
    description: str


class PrintedTable(NamedTuple):
    """A table as a template sees it."""

    table: Table
    #: The description, and then the type of entry.
    comment: str
    #: The shape of the array of words.
    dimensions: tuple[int, ...]
    #: The words, as nested lists in the template's language.
    text: str


def _torsion_constants(torsion: Torsion, groups: Collection[str]) -> list[NamedNumber]:
    ell, window = torsion.ell, torsion.window
    constants = []

    def add(name: str, value: int, description: str) -> None:
        constants.append(NamedNumber(f"ELL{ell}_{name}", value, description))

    is_described = {"plain", "bases", "strategies", "pairings", "logarithms"} & set(groups)
    if is_described or (ell == 2 and "e0" in groups):
        add("EXPONENT", torsion.exponent, f"The prime {ell} divides p + 1 this many times.")
    if torsion.has_strategy and "strategies" in groups:
        description = f"The isogenies for the prime {ell} keep at most this many points aside."
        add("STRATEGY_DEPTH", torsion.strategy.depth(), description)
    if torsion.has_tables and "logarithms" in groups:
        description = f"This is the window w: a logarithm is found in digits of base {ell}^w."
        add("WINDOW", window.width, description)
        add("LOG_ROWS", window.rows, "A logarithm in that base has this many digits.")
    return constants


def constants_of(
    parameters: Parameters, layout: Layout, groups: Collection[str], tables: Iterable[Table]
) -> list[NamedNumber]:
    """Return the constants that come before the ``tables`` of some ``groups``."""
    prime = parameters.prime
    constants = [
        NamedNumber("BITS", prime.bits, "The prime p has this many bits."),
        NamedNumber("BYTES", byte_length(prime.bits), "This many bytes hold an element of GF(p)."),
        NamedNumber("WORD_BITS", layout.word, "A limb is stored in a word of this many bits."),
        NamedNumber("RADIX", layout.radix, "A limb uses this many bits of its word."),
        NamedNumber(
            "LIMBS", layout.limbs, "An integer or an element of GF(p) has this many limbs."
        ),
        NamedNumber(
            "MONTGOMERY",
            int(layout.montgomery),
            "This is 1 if field elements are in Montgomery form, and 0 if not.",
        ),
    ]
    if "chains" in groups:
        targets = [t for table in tables if "chains" in table.groups for t in table.values[::4]]
        description = "An array r of this many field elements serves every addition chain."
        constants.append(NamedNumber("CHAIN_REGISTERS", 1 + max(targets, default=0), description))
    for torsion in parameters.torsions.values():
        constants += _torsion_constants(torsion, groups)
    if prime.is_sike_shaped and "bases" in groups:
        constants += [
            NamedNumber(
                "MESSAGE_BYTES", parameters.message_bytes, "SIKE's message has this many bytes."
            ),
            NamedNumber(
                "COMPRESSED_SECRET_BITS",
                compressed_secret_bits(parameters),
                "With compressed keys, a 3-power secret is 3 times a number of this many bits.",
            ),
        ]
    return constants


def _printed(table: Table, layout: Layout) -> PrintedTable:
    """Return a table with square brackets and quoted limbs, from which any language can start."""
    comment = table.description
    if table.has_limbs:
        subject = "Each entry is" if table.shape else "It is"
        comment += f" {subject} stored as {_ENTRY_NOUNS[table.entry]}."
    dimensions = table.dimensions(layout)
    style = number_style(table, layout, quote_limbs=True)
    text = array_text(table.words(layout), dimensions, style, brackets="[]")
    return PrintedTable(table=table, comment=comment, dimensions=dimensions, text=text)


def _translated(printed: PrintedTable, language: Language) -> PrintedTable:
    """Change the punctuation, which is much quicker than printing the numbers again."""
    if not language.has_markdown:
        printed = printed._replace(comment=printed.comment.replace("`", ""))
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

    @cached_property
    def _stored(self) -> list[Table]:
        # C has no empty arrays.
        return [table for table in self.tables().values() if not table.is_empty]

    def fitted(self) -> Writer:
        if word_count(self._stored, self.layout) <= MAX_TABLE_WORDS:
            return self
        for what, dropped in _LARGE_GROUPS.items():
            note = (
                f"no {what}: with them the files would pass the limit of {MAX_TABLE_WORDS:,} words"
            )
            groups = tuple(group for group in self.groups if group not in dropped)
            smaller = replace(self, groups=groups, given_up=(note,))
            if word_count(smaller._stored, self.layout) <= MAX_TABLE_WORDS:
                return smaller
        return self

    def require_support(self) -> None:
        if not self._stored:
            raise InputError(f"this prime has no tables in the groups {', '.join(self.groups)}")
        advice = "leave out some groups of tables with --only"
        others = [table for table in self._stored if "logarithms" not in table.groups]
        refuse_oversize(others, self.layout, advice)
        if any(torsion.window.width > 1 for torsion in self.parameters.torsions.values()):
            advice = f"choose smaller windows, or {advice}"
        refuse_oversize(self._stored, self.layout, advice)

    def write(self, progress: Progress) -> Output:
        layout, tables = self.layout, self._stored
        printed = []
        for done, table in enumerate(tables):
            progress("computing tables", done, len(tables))
            printed.append(_printed(table, layout))

        constants = constants_of(self.parameters, layout, self.groups, tables)
        notes = omissions(self.parameters, self.log_forms, self.groups)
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
