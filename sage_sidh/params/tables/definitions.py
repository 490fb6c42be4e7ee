r"""
All the tables of a parameter set, in the order of a file, and what is left out.

The field comes first. Then each torsion has its bases, its pairing and its logarithms. The
Elligator tables come last.

EXAMPLES:

The window for 3 is 3, so row `k` of the signed table starts with `g^{-3^{3k}}`, for the Tate
pairing `g` that Sage computes::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.tables.definitions import all_tables
    sage: from sage_sidh.params.tables.layout import Layout
    sage: parameters = Parameters("p182")
    sage: table = all_tables(parameters, Layout.choose(parameters.p), ["signed"])["ell3_log_signed"]
    sage: table.entry, table.shape
    ('fp2', (19, 13))
    sage: P, Q = parameters.pairing_basis(3)
    sage: g = P.tate_pairing(Q, 3^57, 2)
    sage: F = parameters.field()
    sage: [F(list(row[0])) for row in table.compute()] == [g^(-3^(3*k)) for k in range(19)]
    True
"""

from collections import defaultdict
from collections.abc import Collection
from math import prod

from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.of_bases import BASES
from sage_sidh.params.tables.of_elligator import ELLIGATOR
from sage_sidh.params.tables.of_field import FIELD
from sage_sidh.params.tables.of_logarithms import LOGARITHMS, LogarithmsWanted
from sage_sidh.params.tables.of_pairings import PAIRINGS
from sage_sidh.params.tables.table import Table
from sage_sidh.params.torsion.prime_power import Torsion

#: A note names this many primes at most, and otherwise only the first and the last.
_MOST_PRIMES_LISTED = 6


def line_tables(torsion: Torsion) -> list[Table]:
    """Return the pairing value and the Miller lines of one torsion."""
    return PAIRINGS.tables(torsion)


def log_tables(torsion: Torsion, forms: Collection[str]) -> list[Table]:
    """Return the discrete-logarithm tables of one torsion, in those of ``forms`` that apply."""
    return LOGARITHMS.tables(LogarithmsWanted(torsion, forms))


def all_tables(parameters: Parameters, layout: Layout, forms: Collection[str]) -> dict[str, Table]:
    """Return every table by name, with logarithms in the given ``forms``. Some may be empty."""
    tables = FIELD.tables(layout)
    for torsion in parameters.torsions.values():
        tables += BASES.tables(torsion)
        if torsion.has_tables:
            tables += line_tables(torsion)
            tables += log_tables(torsion, forms)
    tables += ELLIGATOR.tables(parameters)

    by_name: dict[str, Table] = {}
    for table in tables:
        if table.name in by_name:
            raise AssertionError(f"the table {table.name} has two definitions")
        by_name[table.name] = table
    return by_name


def omissions(parameters: Parameters, forms: Collection[str]) -> list[str]:
    """Return what is left out for this prime, and why."""
    torsions = parameters.torsions.values()
    primes_by_reason = defaultdict(list)
    for torsion in torsions:
        if not torsion.has_tables:
            primes_by_reason[torsion.why_no_tables].append(str(torsion.ell))

    notes = []
    for reason, primes in primes_by_reason.items():
        if len(primes) > _MOST_PRIMES_LISTED:
            primes = [primes[0], "...", primes[-1]]
        notes.append(f"no pairing, logarithm or Elligator tables for {', '.join(primes)}: {reason}")
    two = parameters.torsion(2)
    if "torus" in forms and two.has_tables and not two.window.has_torus_form:
        notes.append(f"no torus form: it needs a window of at least 3 that divides {two.exponent}")
    if prod(torsion.order for torsion in torsions) != parameters.prime.value + 1:
        notes.append("no bases for the prime factors of p + 1 above 2^20")
    return notes
