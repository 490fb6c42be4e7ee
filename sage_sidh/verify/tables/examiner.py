"""Giving each array of a file its meaning, by our names and by PQCrypto-SIDH's."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from sage_sidh.params.layout import Layout
from sage_sidh.params.logs import MAX_DIGIT_VALUES
from sage_sidh.params.prime import Prime
from sage_sidh.params.sage_objects import SageField
from sage_sidh.verify.tables import meanings
from sage_sidh.verify.tables.arrays import Source
from sage_sidh.verify.tables.meanings import Logs, Points
from sage_sidh.verify.tables.stored import Location, Misshapen, Stored, Unjudged


class Examiner:
    """Judges the tables of one file, by role. A table that it lacks is sought in ``others``."""

    #: What the file's own author calls a role.
    names: dict[str, str] = {}  # noqa: RUF012

    def __init__(self, prime: Prime, sage: SageField, source: Source, layout: Layout) -> None:
        self.prime, self.sage, self.source, self.layout = prime, sage, source, layout
        self.tables: dict[str, Stored] = {}
        self.others: Sequence[Examiner] = ()
        #: The window of each torsion, and the points that its strategy keeps.
        self.windows: dict[int, int] = {}
        self.depths: dict[int, int] = {}
        self._judged: set[str] = set()
        self.points = cache(self._points)
        self._doublings = cache(lambda second: self.points(2).doublings(second))
        self._odd_lines = cache(lambda ell: self.points(ell).odd_lines())

    def at(self, line: int, symbol: str) -> tuple[Location]:
        """Return one place in the file, for a remark."""
        return (Location(str(self.source.path), line, symbol),)

    def _points(self, ell: int) -> Points:
        return Points(self.prime, self.sage, ell, lambda role: self.find(f"ell{ell}_{role}"))

    def find(self, role: str) -> Stored:
        """Return a table that has been judged sound."""
        name = self.names.get(role, role)
        holder = next(
            (examiner for examiner in (self, *self.others) if role in examiner.tables), None
        )
        if holder is None:
            raise Unjudged(f"it needs {name}, which is in none of the files given")
        if not holder.judge(role).is_sound:
            raise Unjudged(f"it needs {name}, which is not sound")
        return holder.tables[role]

    def judge(self, role: str) -> Stored:
        """Examine a table, once."""
        table = self.tables[role]
        if role not in self._judged:
            self._judged.add(role)
            try:
                self._examine(role, table)
            except Unjudged as reason:
                table.remark("unjudged", str(reason))
            except Misshapen as reason:
                table.remark("wrong", str(reason))
            table.finish()
        return table

    def _examine(self, role: str, table: Stored) -> None:
        p, R, i = self.prime.value, 2 ** (self.layout.radix * self.layout.limbs), self.sage.i
        integers = {
            "modulus": p,
            "montgomery_r2": R * R % p,
            "montgomery_inverse": -pow(p, -1, R) % R,
        }
        torsion = re.fullmatch(r"ell([0-9]{1,9})_(\w+)", role)
        entangled = re.fullmatch("entangled_([rv])_(non)?square", role)
        if role in integers:
            table.expect("integer", [integers[role]], f"the {role.replace('_', ' ')} of this prime")
        elif role == "one":
            table.expect("fp", [1], "1")
        elif role == "entangled_u":
            table.expect("fp2", [2 * i], "2i")
        elif entangled:
            is_r = entangled[1] == "r"
            length = len(table.shaped("fp" if is_r else "fp2").values)
            counters = meanings.entangled_counters(self.sage, not entangled[2], length)
            wanted = counters if is_r else [1 / (1 + 2 * i * r * r) for r in counters]
            table.expect(table.entry, wanted, "the next suitable r" if is_r else "1/(1 + 2i*r^2)")
        elif role == "elligator_u":
            meanings.check_non_square(table, self.tables.get("elligator_v"))
        elif role == "elligator_v":
            (U,), length = self.find("elligator_u").values, len(table.shaped("fp2").values)
            table.expect(
                "fp2", [1 / (1 + U * r * r) for r in range(1, length + 1)], "1/(1 + U*r^2)"
            )
        elif torsion and int(torsion[1]) in self.prime.factors:
            self._examine_torsion(self.points(int(torsion[1])), torsion[2], table)
        else:
            table.remark("unreadable", "no table of this prime has that name")

    def _examine_torsion(self, points: Points, role: str, table: Stored) -> None:
        ell = points.ell
        own: dict[str, Callable[[Stored], None]] = {
            "plain_basis_x": points.triple,
            "basis_x": points.image_triple,
            "pairing_basis": points.pairing_basis,
        }
        doubling = re.fullmatch("(first_line|lines)_([pq])", role) if ell == 2 else None
        if role in own:
            own[role](table)
        elif role in ("order", "cofactor"):
            value = points.order if role == "order" else (self.prime.value + 1) // points.order
            table.expect("integer", [int(value)], f"the {role} of this torsion")
        elif role == "strategy":
            leaves = points.exponent // 2 if ell == 2 else points.exponent
            self.depths[ell] = meanings.check_strategy(table, leaves)
        elif role == "pairing":
            self.expect(points, table, "fp2", [points.g()], "the pairing of the basis")
        elif doubling:
            entries = self._doublings(doubling[2] == "q")
            wanted = entries[4:] if doubling[1] == "lines" else entries[:4]
            self.expect(points, table, "fp", wanted, "on the tangent at its point")
        elif ell > 2 and role in ("lines", "last_lines", "all_lines"):
            rows, last = self._odd_lines(ell)
            wanted = {"lines": rows, "last_lines": last, "all_lines": rows + last}[role]
            self.expect(points, table, "fp", wanted, "on the line through its points")
        elif role.startswith("log_"):
            self._examine_logs(Logs(points, self.window(ell)), role.removeprefix("log_"), table)
        else:
            table.remark("unreadable", "no table of this prime has that name")

    def expect(self, points: Points, table: Stored, entry: Any, wanted: Any, meaning: str) -> None:
        """Compare a table with values that follow from the pairing basis."""
        table.expect(entry, wanted, meaning, points.find("pairing_basis").location())

    def window(self, ell: int) -> int:
        """Return the window of a torsion's logarithm tables."""
        width = next((e.windows[ell] for e in (self, *self.others) if ell in e.windows), 0)
        if not 1 <= width <= 20 or ell**width > MAX_DIGIT_VALUES:
            raise Unjudged("it needs the window, which none of the files gives")
        return width

    def _examine_logs(self, logs: Logs, role: str, table: Stored) -> None:
        points, power = logs.points, "the right power of the pairing"
        form = re.fullmatch("(un)?signed(_shifted)?", role)
        has_torus = logs.ell == 2 and logs.width >= 3 and logs.exponent % logs.width == 0
        if role == "path":
            meanings.check_path(table, logs.rows)
        elif form:
            digits = logs.ell**logs.width
            table.shaped("fp2", logs.rows * (digits if form[1] else digits // 2))
            self.expect(points, table, "fp2", logs.powers(not form[1], bool(form[2])), power)
        elif has_torus and role == "torus":
            table.shaped("fp", logs.rows << logs.width - 1)
            self.expect(
                points,
                table,
                "fp",
                self.torus(table, list(map(logs.alpha, logs.powers(True)))),
                power,
            )
        elif has_torus and role == "torus_roots":
            logs.torus_roots(table)
        elif has_torus and role == "torus_digits":
            table.expect("signed", logs.torus_digits(), "the logarithm of its node of the tree")
        elif has_torus and role == "torus_leaves":
            self.expect(points, table, "fp", logs.torus_leaves(), power)
        else:
            table.remark("unreadable", "no table of this prime and window has that name")

    def torus(self, table: Stored, entries: list[Any]) -> list[Any]:
        """Return what the torus table must hold."""
        return entries
