r"""
All the tables of a parameter set, in the order of a file, and what is left out.

The field and its chains come first. Then each torsion has its bases, its pairing and its
logarithms. The Elligator tables come last.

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

import gmpy2

from sage_sidh.params.parameters import Parameters
from sage_sidh.params.primes.primality import primorial
from sage_sidh.params.tables.groups import ALL_GROUPS
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.of_bases import BASES, STRATEGIES
from sage_sidh.params.tables.of_chains import CHAINS
from sage_sidh.params.tables.of_elligator import ELLIGATOR
from sage_sidh.params.tables.of_factors import FACTORS
from sage_sidh.params.tables.of_field import FIELD
from sage_sidh.params.tables.of_logarithms import LOGARITHMS, LogarithmsWanted
from sage_sidh.params.tables.of_pairings import PAIRINGS
from sage_sidh.params.tables.table import Table
from sage_sidh.params.torsion.prime_power import Torsion

#: A note names this many primes at most, and otherwise only the first and the last.
_MOST_PRIMES_LISTED = 6
#: The torsion of the twist is worth a note if the primes below this bound make up a quarter of
#: p - 1, and at least this many bits. That does not happen by chance.
_TWIST_BOUND, _TWIST_BITS = 2**16, 64


def line_tables(torsion: Torsion) -> list[Table]:
    """Return the pairing value and the Miller lines of one torsion."""
    return PAIRINGS.tables(torsion)


def log_tables(torsion: Torsion, forms: Collection[str]) -> list[Table]:
    """Return the discrete-logarithm tables of one torsion, in those of ``forms`` that apply."""
    return LOGARITHMS.tables(LogarithmsWanted(torsion, forms))


def all_tables(
    parameters: Parameters,
    layout: Layout,
    forms: Collection[str],
    groups: Collection[str] = ALL_GROUPS,
) -> dict[str, Table]:
    """Return the tables of ``groups`` by name, with logarithms in ``forms``. Some may be empty."""
    tables = FIELD.tables(layout)
    # The shape of a chain is known only after a search, so make none that is not wanted.
    if "chains" in groups:
        tables += CHAINS.tables(parameters.prime.value)
    if parameters.torsions:
        tables += FACTORS.tables(parameters.prime)
        for torsion in parameters.torsions.values():
            tables += BASES.tables(torsion) + STRATEGIES.tables(torsion)
            if torsion.has_tables:
                tables += line_tables(torsion) + log_tables(torsion, forms)
        tables += ELLIGATOR.tables(parameters)

    by_name: dict[str, Table] = {}
    for table in tables:
        if table.name in by_name:
            raise AssertionError(f"the table {table.name} has two definitions")
        by_name[table.name] = table
    return {name: table for name, table in by_name.items() if set(table.groups) & set(groups)}


def _without_tables(parameters: Parameters) -> list[str]:
    """Return which torsions have nothing for key compression, and why."""
    primes_by_reason = defaultdict(list)
    for torsion in parameters.torsions.values():
        if not torsion.has_tables:
            primes_by_reason[torsion.why_no_tables].append(str(torsion.ell))
    notes = []
    for reason, primes in primes_by_reason.items():
        if len(primes) > _MOST_PRIMES_LISTED:
            primes = [primes[0], "...", primes[-1]]
        notes.append(f"no pairing, logarithm or Elligator tables for {', '.join(primes)}: {reason}")
    return notes


def _twist_torsion(p: int) -> list[str]:
    """Return a note if `p - 1` was made smooth on purpose, as in B-SIDH and the first SQIsign."""
    rest = p - 1
    while (common := gmpy2.gcd(rest, primorial(_TWIST_BOUND))) > 1:
        rest, _ = gmpy2.remove(rest, common)
    smooth_bits = ((p - 1) // rest).bit_length()
    if smooth_bits < max(_TWIST_BITS, p.bit_length() // 4):
        return []
    return [
        f"no bases for the small primes of p - 1, which make up {smooth_bits} bits of it: their "
        "torsion lies on the quadratic twist, and only that of p + 1 is tabulated"
    ]


def omissions(parameters: Parameters, forms: Collection[str], groups: Collection[str]) -> list[str]:
    """Return what this prime lacks of the tables in ``groups``, and why."""
    prime = parameters.prime
    if not parameters.torsions:
        return [f"no bases or other tables of curves: {prime.why_no_curves}"]
    notes, two = [], parameters.torsion(2)
    if {"e0", "bases"} & set(groups) and two.why_no_e0_basis:
        notes.append(f"no abscissas of a 2-power basis on E0: {two.why_no_e0_basis}")
    if {"pairings", "logarithms", "elligator"} & set(groups):
        notes += _without_tables(parameters)
    wants_torus = "logarithms" in groups and "torus" in forms
    if wants_torus and two.has_tables and not two.window.has_torus_form:
        notes.append(
            f"no torus tables: they need a window of at least 3 that divides {two.exponent}"
        )
    if {"plain", "bases"} & set(groups):
        if prod(torsion.order for torsion in parameters.torsions.values()) != prime.value + 1:
            notes.append("no bases for the prime factors of p + 1 above 2^20")
        notes += _twist_torsion(prime.value)
    return notes
