r"""
Tables for discrete logarithms to a fixed base `g` of order `\ell^e` ([NR2019]_, §6.2).

With a window `w`, a logarithm has `L = \lceil e/w \rceil` digits. Row `k` of the main table holds
`g^{-d \ell^{wk}}`. If `w` does not divide `e`, a second table holds `g^{-d}` in row 0 and
`g^{-d \ell^{(e \bmod w) + w(k-1)}}` in row `k \ge 1`.

EXAMPLES::

    sage: from sage_sidh.params.torsion.logarithm_tables import Window
    sage: window = Window(3, 137, 3)
    sage: window.rows, window.signed_digits, window.divides
    (46, range(1, 14), False)
"""

from dataclasses import dataclass
from typing import Any

from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.formulas.cyclotomic import to_torus

#: The most values that one digit may take.
MAX_DIGIT_VALUES = 2**20


def default_window(ell: int, exponent: int) -> int:
    """Return SIKE's window for its primes, and one of similar size for others."""
    if ell == 2:
        return next((w for w in (4, 5, 3, 6, 7) if exponent % w == 0), 4)
    return max(w for w in (1, 2, 3) if w == 1 or ell**w <= 32)


@dataclass(frozen=True)
class Window:
    """The shape of the tables for one width of window."""

    ell: int
    exponent: int
    width: int

    @property
    def rows(self) -> int:
        """The number of digits."""
        return -(-self.exponent // self.width)

    @property
    def divides(self) -> bool:
        """Whether the width divides the exponent."""
        return self.exponent % self.width == 0

    @property
    def has_torus_form(self) -> bool:
        r"""Whether entries can be stored as single elements of `\mathbb{F}_p`."""
        return self.ell == 2 and self.divides and self.width >= 3

    @property
    def signed_digits(self) -> range:
        """The positive digits. Inverting is conjugating, so negative ones need no entry."""
        return range(1, self.ell**self.width // 2 + 1)

    @property
    def unsigned_digits(self) -> range:
        """All digits, as in [NR2019]_."""
        return range(self.ell**self.width)

    @property
    def strategy(self) -> Strategy:
        r"""The best traversal. Its cost is in products in `\mathbb{F}_p`."""
        ell = self.ell
        # A cyclotomic squaring costs 2, a cubing 3 and a product 3.
        power = 3 if ell == 3 else 2 * (ell.bit_length() - 1) + 3 * (ell.bit_count() - 1)
        return Strategy(self.rows, power * self.width, 3, largest=True)


def log_rows(
    field: Field, g: Element, window: Window, digits: range, shifted: bool = False
) -> list[list[Element]]:
    """Return the main table, or the second one if ``shifted``, for digits from 0 or from 1."""
    rows = []
    base = field.conjugate(g)
    for k in range(window.rows):
        row = [ONE]
        for _ in range(digits[-1]):
            row.append(field.mul(row[-1], base))
        rows.append(row[digits.start :])
        width = window.exponent % window.width if shifted and k == 0 else window.width
        base = field.unitary_power(base, window.ell**width)
    return rows


class TorusTables:
    r"""
    The tables that find one base-`2^w` digit in torus form, where `z = (\alpha + i)/(\alpha - i)`
    is stored as `\alpha`. They are laid out as PQCrypto-SIDH reads them.
    """

    def __init__(self, field: Field, g: Element, window: Window) -> None:
        w, alpha = window.width, field.compile(to_torus)
        rho = field.unitary_power(g, 2 ** (window.exponent - w))
        powers = [ONE]
        for _ in range(2**w - 1):
            powers.append(field.mul(powers[-1], rho))

        #: The roots `s_n` of the halving tree `a_1 = 1`, `a_{2n}, a_{2n+1} = a_n \pm s_n`.
        self.roots: list[Any] = []
        tree = [0, 1]
        for n in range(1, 2 ** (w - 3)):
            self.roots.append(field.principal_root(tree[n] ** 2 + 1))
            tree += [(tree[n] + sign * self.roots[-1]) % field.p for sign in (1, -1)]

        quarter = 2 ** (w - 2)
        log = {alpha(powers[2 * d]): d for d in range(1 - quarter, quarter + 1) if d}
        #: The logarithms to the base `\rho^2` of 0, then of each level and its negatives reversed.
        self.digits = [log[0]]
        for j in range(w - 2):
            level = tree[2**j : 2 ** (j + 1)]
            self.digits += [log[a] for a in level] + [log[-a % field.p] for a in reversed(level)]

        #: The `\alpha(\rho^x)` for the :func:`torus_exponents`.
        self.leaves = [alpha(powers[x]) for x in torus_exponents(w)]


def torus_exponents(w: int) -> list[int]:
    """Return `2^{w-2}`, then `2^{w-3-j}(1 + 4t)` for `j < w - 2` and bit-reversed `t < 2^j`."""
    return [2 ** (w - 2)] + [
        2 ** (w - 3 - j) * (1 + 4 * int(f"{t:0{j}b}"[::-1], 2))
        for j in range(w - 2)
        for t in range(2**j)
    ]
