r"""
Discrete logarithms among the `\ell^e`-th roots of unity of norm 1.

Both classes use the method of Pohlig and Hellman. If `h = g^n`, then `h^{\ell^{e-w}}` depends only
on the lowest `w` digits of `n` in base `\ell`, and a small table gives those. Dividing `h` by the
power of `g` that they stand for makes them zero, and the next `w` digits are found in the same way.
The number `w` is called the window.

Done plainly, that takes about `e^2/2w` powers. :class:`TableLogs` keeps some of them for later
digits, along an optimal strategy, and reads all powers of its one fixed `g` from tables.
:class:`NestedLogs` takes any `g`: it finds a wide window by the same method with a narrower one.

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
from collections.abc import Callable, Sequence

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.formulas.cyclotomic import cyclotomic_cube, cyclotomic_square
from sage_sidh.params.torsion.logarithm_tables import log_rows
from sage_sidh.params.torsion.prime_power import Torsion

_OUTSIDE = "the element is not a power of the base"


def _ell_power(field: Field, ell: int) -> Callable[[Element], Element]:
    r"""Return the function `z \mapsto z^\ell` for elements of norm 1."""
    if ell == 2:
        return field.compile(cyclotomic_square)
    if ell == 3:
        return field.compile(cyclotomic_cube)
    return lambda z: field.unitary_power(z, ell)


class _DigitTable:
    """The factors that remove each signed digit from an element, and the last digit's values."""

    def __init__(self, torsion: Torsion, shifted: bool) -> None:
        field, window = torsion.field, torsion.window
        positive = log_rows(field, torsion.pairing, window, window.signed_digits, shifted)
        #: A row is indexed by the digit. A negative one counts from the end, and its factor is the
        #: inverse, which is the conjugate.
        self.rows = [[ONE, *row, *map(field.conjugate, reversed(row))] for row in positive]
        largest = len(window.signed_digits)
        self.digit_of = {self.rows[-1][-digit]: digit for digit in range(-largest, largest + 1)}


class TableLogs:
    """Logarithms to the torsion's pairing, from its signed tables and path ([NR2019]_, §6.2)."""

    def __init__(self, torsion: Torsion) -> None:
        self.torsion = torsion
        self._path = torsion.window.strategy.path()
        self._power = _ell_power(torsion.field, torsion.ell)
        # If the window does not divide e, the first descent is shorter than the others. Elements
        # that have been raised are then out of step with the first table, and need their own.
        self._table = _DigitTable(torsion, shifted=False)
        divides = torsion.window.divides
        self._raised_table = self._table if divides else _DigitTable(torsion, shifted=True)

    def _solve(self, r: Element, level: int, count: int, digits: list[int]) -> None:
        """Append the next ``count`` digits, from an element that is ``level`` windows down."""
        mul, power, width = self.torsion.field.mul, self._power, self.torsion.window.width
        table = self._raised_table if level else self._table
        shortfall = 0 if level else -self.torsion.exponent % width
        while count > 1:
            first, known = self._path[count], len(digits)
            raised = r
            for _ in range(width * (count - first) - shortfall):
                raised = power(raised)
            self._solve(raised, level + count - first, first, digits)
            for k in range(known, known + first):
                if digits[k]:
                    r = mul(r, table.rows[level + k][digits[k]])
            count -= first
        if r not in table.digit_of:
            raise InputError(_OUTSIDE)
        digits.append(table.digit_of[r])

    def __call__(self, h: Element) -> int:
        torsion = self.torsion
        digits: list[int] = []
        self._solve(h, 0, torsion.window.rows, digits)
        base, total = torsion.ell**torsion.window.width, 0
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
        self.digit_of: dict[Element, int] = {}
        for digit in range(ell):
            self.digit_of[value] = digit
            value = field.mul(value, root)
        if value != ONE or root == ONE:
            raise InputError(f"the base does not have order {ell}^{exponent}")

    def _raised(self, z: Element, times: int) -> Element:
        r"""Return `z` raised to the `\ell` a number of times."""
        self.counts["L"] += times
        for _ in range(times):
            z = self.power(z)
        return z

    def _remove(self, r: Element, k: int, digit: int) -> Element:
        """Return `r` divided by a power of a table entry, by square and multiply."""
        square, base = self.field.compile(cyclotomic_square), self.inverses[k]
        power = base
        for bit in bin(digit)[3:]:
            power = square(power)
            if bit == "1":
                power = self.field.mul(power, base)
        self.counts["S"] += digit.bit_length() - 1
        self.counts["M"] += digit.bit_count()
        self.used.add(k)
        return self.field.mul(r, power)

    def _solve(self, r: Element, length: int, depth: int) -> int:
        """Return the logarithm of ``length`` digits of `r`, by the window at ``depth``."""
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
