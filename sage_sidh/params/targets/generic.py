"""The ``generic`` target: one self-describing C header, Rust module or JSON file."""

from collections.abc import Collection
from functools import cache
from math import prod
from zlib import crc32

from sage_sidh._support.progress import Progress
from sage_sidh._support.rendering import render
from sage_sidh.params.key_sizes import byte_length, compressed_secret_bits
from sage_sidh.params.output import Output, array_text, head, limb_cell
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.definitions import DEFAULT_LOG_FORMS, LOG_FORMS, all_tables, omissions
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table, refuse_oversize
from sage_sidh.params.torsion.prime_power import MAX_TABLE_ELL

EXTENSIONS = {"c": "h", "rust": "rs", "json": "json"}
JSON_FORMAT_VERSION = 1


def constants_of(parameters: Parameters, layout: Layout) -> list[tuple[str, int, str]]:
    """Return the name, the value and the description of each constant."""
    prime = parameters.prime
    constants = [
        ("BITS", prime.bits, "Bits of p."),
        ("BYTES", byte_length(prime.bits), "Bytes of an encoded element of GF(p)."),
        ("WORD_BITS", layout.word, "Bits of the type of a limb."),
        ("RADIX", layout.radix, "Bits used in each limb."),
        ("LIMBS", layout.limbs, "Limbs of an integer or an element of GF(p)."),
        ("MONTGOMERY", int(layout.montgomery), "1 if elements are in Montgomery form, else 0."),
    ]
    for ell, torsion in parameters.torsions.items():
        constants.append((f"ELL{ell}_EXPONENT", torsion.exponent, f"The power of {ell} in p + 1."))
        if ell <= MAX_TABLE_ELL:
            depth = torsion.strategy.depth()
            constants.append((f"ELL{ell}_STRATEGY_DEPTH", depth, "Points that the strategy keeps."))
        if not torsion.why_no_tables:
            window = torsion.window
            constants += [
                (f"ELL{ell}_WINDOW", window.width, f"Logarithms have digits in base {ell}^this."),
                (f"ELL{ell}_LOG_ROWS", window.rows, "Digits of a logarithm."),
            ]
    if prime.is_sike_shaped:
        constants += [
            ("MESSAGE_BYTES", parameters.message_bytes, "Bytes of SIKE's message."),
            (
                "COMPRESSED_SECRET_BITS",
                compressed_secret_bits(parameters),
                "A compressed 3-power secret is 3 times a number of this many bits.",
            ),
        ]
    return constants


def _options(layout: Layout, forms: Collection[str]) -> list[str]:
    options = [] if layout.word == 64 else ["--word", str(layout.word)]
    if layout.radix != layout.word:
        shortest = Layout.choose(layout.p, layout.word, layout.radix, layout.montgomery)
        options += ["--radix", str(layout.radix) if layout == shortest else "auto"]
    if not layout.montgomery:
        options += ["--form", "canonical"]
    if set(forms) != set(DEFAULT_LOG_FORMS):
        options += ["--logs", ",".join(form for form in LOG_FORMS if form in forms)]
    return options


def generic_files(
    parameters: Parameters,
    name: str,
    layout: Layout,
    formats: Collection[str],
    forms: Collection[str],
    progress: Progress,
) -> Output:
    """Return the files of the given ``formats``, with logarithm tables in the given ``forms``."""
    # C has no empty arrays.
    tables = [
        table for table in all_tables(parameters, layout, forms).values() if prod(table.shape)
    ]
    refuse_oversize(tables, layout)
    for done, table in enumerate(tables):
        progress("computing tables", done, len(tables))
        table.values  # noqa: B018

    @cache
    def text(table: Table) -> str:
        cell, per_line = limb_cell(layout) if table.has_limbs else ("%d", 20)
        # Limbs are marked so that JSON can quote them; formatting once serves every language.
        cell = f'"{cell}"' if table.has_limbs else cell
        return array_text(table.words(layout), table.dimensions(layout), cell, "[]", per_line)

    styles = {"c": bytes.maketrans(b"[]", b"{}"), "rust": None}

    def array(table: Table, language: str) -> str:
        if language == "json":
            return text(table)
        return text(table).encode().translate(styles[language], b'"').decode()

    notes = omissions(parameters, forms)
    heading = head(parameters, name, _options(layout, forms))
    context = {
        **heading,
        "layout": layout,
        "constants": constants_of(parameters, layout),
        "tables": tables,
        "array": array,
        "notes": notes,
        "format_version": JSON_FORMAT_VERSION,
        # Two primes of one length share their default name. With its own guard, the second header
        # collides loudly instead of being skipped.
        "fingerprint": f"{crc32(heading['command'].encode()):08X}",
        "padded_hex": f"{layout.p:0{layout.limbs * layout.word // 4}X}",
    }
    files = {}
    for done, language in enumerate(formats):
        progress("formatting", done, len(formats))
        extension = EXTENSIONS[language]
        files[f"{name}.{extension}"] = render(__package__, f"generic.{extension}", **context)
    size = sum(table.size(layout) for table in tables)
    family = [f"{name}.{extension}" for extension in (*EXTENSIONS.values(), "svg")]
    return Output(parameters, files, notes, size, command=heading["command"], family=family)
