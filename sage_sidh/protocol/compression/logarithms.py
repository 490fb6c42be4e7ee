r"""
Discrete logarithms among the `\ell^e`-th roots of unity of norm 1.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.protocol.compression.logarithms import NestedLogs, TableLogs
    sage: torsion = Parameters("p434").torsion(3)
    sage: h = torsion.field.unitary_power(torsion.pairing, 10^50)
    sage: nested = NestedLogs(torsion.field, torsion.pairing, 3r, 137r)
    sage: TableLogs(torsion)(h) == nested(h) == 10^50
    True
"""

from collections import Counter
from collections.abc import Sequence

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, Compiled, Element, Field
from sage_sidh.formulas.cyclotomic import cyclotomic_cube, cyclotomic_square
from sage_sidh.params.torsion.logarithm_tables import log_rows
from sage_sidh.params.torsion.prime_power import Torsion

_OUTSIDE = "the element is not a power of the base"


def _ell_power(field: Field, ell: int) -> Compiled:
    if ell <= 3:
        return field.compile(cyclotomic_square if ell == 2 else cyclotomic_cube)
    return lambda z: field.unitary_power(z, ell)


class TableLogs:
    """Logarithms to the torsion's pairing, from its signed tables and path ([NR2019]_, §6.2)."""

    def __init__(self, torsion: Torsion) -> None:
        field, window = torsion.field, torsion.window
        self.torsion = torsion
        self.path = window.strategy.path()
        self.power = _ell_power(field, torsion.ell)

        def by_digit(shifted: bool) -> list[list[Element]]:
            rows = log_rows(field, torsion.pairing, window, window.signed_digits, shifted)
            return [[ONE, *row, *map(field.conjugate, reversed(row))] for row in rows]

        #: Indexed by signed digit. The second table serves elements that have been raised.
        self.tables = [by_digit(False)]
        self.tables.append(self.tables[0] if window.divides else by_digit(True))
        half = len(window.signed_digits)
        self.digit_of = [{rows[-1][-d]: d for d in range(-half, half + 1)} for rows in self.tables]

    def __call__(self, h: Element) -> int:
        torsion, power, path = self.torsion, self.power, self.path
        mul, w = torsion.field.mul, torsion.window.width
        shortfall = -torsion.exponent % w
        digits: list[int] = []

        def solve(r: Element, level: int, count: int) -> None:
            rows = self.tables[level > 0]
            while count > 1:
                first, known = path[count], len(digits)
                raised = r
                for _ in range(w * (count - first) - (0 if level else shortfall)):
                    raised = power(raised)
                solve(raised, level + count - first, first)
                for k in range(known, known + first):
                    if digits[k]:
                        r = mul(r, rows[level + k][digits[k]])
                count -= first
            digits.append(self.digit_of[level > 0][r])

        try:
            solve(h, 0, torsion.window.rows)
        except KeyError:
            raise InputError(_OUTSIDE) from None
        base, total = torsion.ell**w, 0
        for digit in reversed(digits):
            total = total * base + digit
        return total % torsion.order


class NestedLogs:
    r"""
    Nested windowed Pohlig-Hellman, for any base ([CJLNRU2017]_, §5.2 to §5.4). By default there
    are three windows, from equation (7). ``counts`` holds the products (M), squarings (S) and
    `\ell`-th powers (L) so far, with those of the precomputation.
    """

    def __init__(
        self,
        field: Field,
        g: Element,
        ell: int,
        exponent: int,
        windows: Sequence[int] | None = None,
    ) -> None:
        self.field = field
        self.ell = ell
        self.exponent = exponent
        if windows is None:
            windows = [max(1, round(exponent ** (k / 4))) for k in (3, 2, 1)]
        self.windows = [*windows, 1]
        self.counts: Counter[str] = Counter()
        self.power = _ell_power(field, ell)
        #: The inverse of `g^{\ell^k}` for each `k`, and the `k` that have been read.
        self.inverses = [field.conjugate(g)]
        self.used: set[int] = set()
        for _ in range(exponent - 1):
            self.inverses.append(self._raised(self.inverses[-1], 1))
        root, value = field.conjugate(self.inverses[-1]), ONE
        self.digit_of = {}
        for digit in range(ell):
            self.digit_of[value], value = digit, field.mul(value, root)
        if value != ONE or root == ONE:
            raise InputError(f"the base does not have order {ell}^{exponent}")

    def _raised(self, z: Element, times: int) -> Element:
        self.counts["L"] += times
        for _ in range(times):
            z = self.power(z)
        return z

    def _remove(self, r: Element, k: int, digit: int) -> Element:
        """Return `r` divided by a power of a table entry, by square and multiply."""
        square, base = self.field.compile(cyclotomic_square), self.inverses[k]
        power = base
        for bit in bin(digit)[3:]:
            power = self.field.mul(square(power), base) if bit == "1" else square(power)
        self.counts["S"] += digit.bit_length() - 1
        self.counts["M"] += digit.bit_count()
        self.used.add(k)
        return self.field.mul(r, power)

    def _solve(self, r: Element, length: int, depth: int) -> int:
        if length == 1:
            if r not in self.digit_of:
                raise InputError(_OUTSIDE)
            return self.digit_of[r]
        total = 0
        for done in range(0, length, self.windows[depth]):
            width = min(self.windows[depth], length - done)
            digit = self._solve(self._raised(r, length - done - width), width, depth + 1)
            if digit and done + width < length:
                r = self._remove(r, self.exponent - length + done, digit)
            total += digit * self.ell**done
        return total

    def __call__(self, h: Element) -> int:
        return self._solve(h, self.exponent, 0)
