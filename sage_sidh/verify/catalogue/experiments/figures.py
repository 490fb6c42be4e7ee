"""The papers' sizes and tables of figures, against what the package builds."""

from collections.abc import Iterable, Iterator
from math import ceil, prod

from sage_sidh.arithmetic.field import ONE
from sage_sidh.formulas.cyclotomic import cyclotomic_cube, cyclotomic_square
from sage_sidh.params.key_sizes import KeySizes, byte_length
from sage_sidh.params.tables.definitions import line_tables, log_tables
from sage_sidh.params.tables.table import Table
from sage_sidh.params.torsion.bases import starting_line
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.program.cost import count
from sage_sidh.program.trace import trace
from sage_sidh.protocol.isogenies.chains import IsogenyChain
from sage_sidh.verify.catalogue import printed
from sage_sidh.verify.catalogue.cases import Instance, Quantity
from sage_sidh.verify.catalogue.experiments.toys import parameters
from sage_sidh.verify.report.counts import Count

_INTEGERS = "the integers"


def _beside(what: str, claimed: int, counted: int) -> Count:
    return Count(what, str(claimed), str(counted), claimed == counted)


def _stored(prime: str, ell: int, elements: Quantity) -> Instance:
    return Instance(_INTEGERS, {"prime": prime, "ell": ell}, {"elements of GF(p)": elements})


def _elements(tables: Iterable[Table]) -> int:
    return sum(prod(t.shape) * (1 + (t.entry == "fp2")) for t in tables if t.has_limbs)


def logarithm_columns() -> Iterator[Instance]:
    square, cube = (count(trace(formula)) for formula in (cyclotomic_square, cyclotomic_cube))
    for rows in printed.LOGARITHM_COSTS.values():
        for windows, M, S, C, m, s, _ in rows:
            quantities = {
                "m": Quantity(3 * M + S * square["m"] + C * cube["m"], m),
                "s": Quantity(S * square["s"] + C * cube["s"], s),
            }
            yield Instance(_INTEGERS, {"windows": [*windows], "M": M, "S": S, "C": C}, quantities)


def key_sizes() -> Iterator[Instance | Count]:
    p751 = parameters("p751")
    bits, orders = p751.prime.bits, [torsion.order for torsion in p751.torsions.values()]
    packed = [byte_length(2 * bits + 3 * (n - 1).bit_length() + 1) for n in orders]
    ours = [KeySizes(bits, orders[0], orders[1], 0).public_key, *packed]
    for (what, claimed), size in zip(printed.KEY_SIZES.items(), ours):
        yield Instance(_INTEGERS, {"key": what}, {"bytes": Quantity(size, claimed)})
        yield _beside(what, claimed, size)


def dual_memory() -> Iterator[Instance | Count]:
    for ell, row in printed.MEMORY["iso"].items():
        for name, claimed in zip(printed.SIKE_PRIMES, row):
            torsion = parameters(name).torsion(ell)
            line, (P, Q, _) = starting_line(torsion.field), torsion.plain_basis_x
            chain = IsogenyChain.along(torsion, line, (P, ONE))
            low = line.times_power((Q, ONE), ell, torsion.exponent - 1)
            dual = chain.even_dual() if ell == 2 else chain.odd_dual(low)
            stored = 2 * sum(len(constants) for _, constants in dual.stages)
            # The paper counts a lone 2-isogeny as half a 4-isogeny: 5 elements, where it needs 4.
            formula = (
                5 * torsion.exponent - torsion.exponent % 2 if ell == 2 else 4 * torsion.exponent
            )
            yield _stored(name, ell, Quantity(stored, formula))
            yield _beside(f"{name}, degree {ell}^e", claimed, stored)


def pairing_memory() -> Iterator[Instance | Count]:
    for ell, row in printed.MEMORY["pair"].items():
        for name, claimed in zip(printed.SIKE_PRIMES, row):
            torsion = parameters(name).torsion(ell)
            stored = _elements(table for table in line_tables(torsion) if table.entry == "fp")
            # The paper does not store the zero ordinate that ends each doubling table.
            needed = stored - 2 if ell == 2 else stored
            formula = 6 * (torsion.exponent - 1) + (4 if ell == 3 else 0)
            yield _stored(name, ell, Quantity(needed, formula))
            yield _beside(f"{name}, order {ell}^e", claimed, needed)


def log_memory(ell: int) -> Iterator[Instance | Count]:
    columns = printed.SIKE_PRIMES, printed.MEMORY_WINDOWS[ell], printed.MEMORY["dlog"][ell]
    for name, w, claimed in zip(*columns):
        torsion = Torsion(parameters(name).prime, parameters(name).arithmetic, ell, w)
        stored, e = _elements(log_tables(torsion, ["unsigned"])), torsion.exponent
        rows = 2 * ceil(e / w) if e % w else e // w
        yield _stored(name, ell, Quantity(stored, 2 * ell**w * rows))
        yield _beside(f"{name}, order {ell}^e, window {w}", claimed, stored)
