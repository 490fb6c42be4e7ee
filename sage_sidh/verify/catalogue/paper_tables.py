"""The papers' tables of costs and sizes, recomputed beside the printed figures."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sage_sidh._support.progress import Progress, silent
from sage_sidh.program.cost import parse_cost
from sage_sidh.protocol.compression.logarithms import NestedLogs
from sage_sidh.verify.catalogue import claim_named, printed
from sage_sidh.verify.catalogue.claims import Identity
from sage_sidh.verify.catalogue.experiments import figures
from sage_sidh.verify.catalogue.experiments.toys import parameters
from sage_sidh.verify.report.counts import Count

#: A larger gap needs a reason.
TOLERANCE = 0.05

#: The paper averages over 100 logarithms. The plain algorithm is slow, and hardly varies.
_SAMPLES = {False: 10, True: 100}

_EVERY_DIGIT = "The paper multiplies once for every digit; we skip the digits that are zero."
_NESTED = (
    "We skip zero digits, divide nothing out after the last block of a level, and square for a "
    "ternary digit 2. The paper leaves these choices, and the split of short blocks, open."
)
_STORED = (
    "We count the powers of the generator that the runs read, and the leaves. Which are read "
    "depends on the split of short blocks."
)
_CACHED = "Table 3 includes the addition that makes K1 = A24 + C24; the programs take K1 as given."
_FOUR = "The paper counts the product by 4 as one addition, and our model as two doublings."


class Figure(NamedTuple):
    """A printed number, ours, and the reason that applies if they are far apart."""

    label: str
    printed: int
    ours: int
    reason: str = ""

    @property
    def gap(self) -> float:
        """Ours less the printed figure, as a fraction of the latter."""
        return (self.ours - self.printed) / max(1, self.printed)

    @property
    def explanation(self) -> str:
        """The reason, if the gap is above the tolerance."""
        return (self.reason or "UNEXPLAINED") if abs(self.gap) > TOLERANCE else ""


@dataclass
class PaperTable:
    """The figures of one table."""

    title: str
    figures: list[Figure]

    def reasons(self) -> list[str]:
        """Return the distinct explanations."""
        return list(
            dict.fromkeys(figure.explanation for figure in self.figures if figure.explanation)
        )

    def cells(self) -> list[list[str]]:
        """Return the rows as text, with each explanation as its number among :meth:`reasons`."""
        marks = {reason: f"({k})" for k, reason in enumerate(self.reasons(), 1)}
        return [
            [f.label, str(f.printed), str(f.ours), f"{f.gap:+z.1%}", marks.get(f.explanation, "")]
            for f in self.figures
        ]

    def record(self) -> dict[str, Any]:
        """Return the table as plain data."""
        rows = [
            {"figure": f.label, "printed": f.printed, "ours": f.ours, "explanation": f.explanation}
            for f in self.figures
        ]
        return {"title": self.title, "figures": rows}


def _logarithm_costs(ell: int) -> Iterator[Figure]:
    torsion, dice = parameters("p751").torsion(ell), random.Random(ell)
    field, g = torsion.field, torsion.pairing
    for windows, M, S, C, m, s, size in printed.LOGARITHM_COSTS[ell]:
        total: Counter[str] = Counter()
        used: set[int] = set()
        samples = _SAMPLES[bool(windows)]
        for _ in range(samples):
            alpha = dice.randrange(1, torsion.order)
            log = NestedLogs(field, g, ell, torsion.exponent, windows)
            if log(field.unitary_power(g, alpha)) != alpha:
                raise AssertionError("nested Pohlig-Hellman gave a wrong logarithm")
            total += log.counts
            used |= log.used
        products, squares, powers = (total[unit] // samples for unit in "MSL")
        squares, cubes = (squares + powers, 0) if ell == 2 else (squares, powers)
        label, reason = f"n = {len(windows)}", _NESTED if windows else _EVERY_DIGIT
        yield Figure(f"{label}: M", M, products, reason)
        yield Figure(f"{label}: S", S, squares, reason)
        if ell == 3:
            yield Figure(f"{label}: C", C, cubes, reason)
        yield Figure(f"{label}: m", m, 3 * products + 2 * cubes, reason)
        yield Figure(f"{label}: s", s, 2 * squares + cubes, reason)
        yield Figure(f"{label}: table", size, len(used) + ell, _STORED)


def _from_counts(prefix: str, cases: Iterable[Any]) -> list[Figure]:
    counts = (case for case in cases if isinstance(case, Count))
    return [Figure(f"{prefix}{c.what}", int(c.claimed or 0), int(c.counted)) for c in counts]


def _why_additions_differ(name: str) -> str:
    if name == "iso4.curve":
        return _FOUR
    return _CACHED if "xtpl" in name else ""


def _isogeny_costs() -> Iterator[Figure]:
    for name, text in printed.ISOGENY_COSTS.items():
        claim = claim_named(name)
        assert isinstance(claim, Identity)
        theirs, ours = parse_cost(text), parse_cost(claim.bindings[0].count().counted)
        for unit in ("M", "S", "a"):
            if theirs[unit] or ours[unit]:
                reason = _why_additions_differ(name) if unit == "a" else ""
                yield Figure(f"{name}: {unit}", theirs[unit], ours[unit], reason)


def paper_tables(progress: Progress = silent) -> list[PaperTable]:
    """Return Tables 1 to 3 of [CJLNRU2017]_, Table 3 of [NR2019]_ and Table 3 of [CH2017]_."""
    compression = "Costello, Jao, Longa, Naehrig, Renes and Urbanik"
    tables = []
    for ell, order in ((2, "2^372"), (3, "3^239")):
        progress("running Pohlig-Hellman", ell - 2, 2)
        title = f"{compression}, Table {ell - 1}: operations of a logarithm of order {order}"
        tables.append(PaperTable(title, list(_logarithm_costs(ell))))
    memory = _from_counts("iso ", figures.dual_memory()) + _from_counts(
        "pair ", figures.pairing_memory()
    )
    memory += [
        figure for ell in (2, 3) for figure in _from_counts("dlog ", figures.log_memory(ell))
    ]
    return [
        *tables,
        PaperTable(
            f"{compression}, Table 3: bytes of a public key", _from_counts("", figures.key_sizes())
        ),
        PaperTable("Naehrig and Renes, Table 3: elements of GF(p) in memory", memory),
        PaperTable("Costello and Hisil, Table 3: operations", list(_isogeny_costs())),
    ]
