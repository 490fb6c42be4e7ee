r"""
Tables for discrete logarithms to a fixed base `g` of order `\ell^e` ([NR2019]_, §6.2).

Pohlig and Hellman find a logarithm one digit at a time. With a *window* `w` the digits are in base
`\ell^w`, so there are `\lceil e/w \rceil` of them. Once digit `k` is known to be `d`, it is removed
by a product with `g^{-d \ell^{wk}}`, which is in row `k` of the main table.

If `w` does not divide `e`, the top digit is shorter than the others. A second, *shifted* table then
holds `g^{-d}` in row 0 and `g^{-d \ell^{(e \bmod w) + w(k-1)}}` in row `k \ge 1`.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.torsion.logarithm_tables import log_rows
    sage: parameters = Parameters(431, windows={2: 2}); F = parameters.field()
    sage: two = parameters.torsion(2); g = F(list(two.pairing))
    sage: rows = log_rows(two.field, two.pairing, two.window, two.window.unsigned_digits)
    sage: all(F(list(rows[k][d])) == g^(-d * 4^k) for k in range(2) for d in range(4))
    True
"""

from dataclasses import dataclass

from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.formulas.cyclotomic import to_torus

#: The most values that one digit may take.
MAX_DIGIT_VALUES = 2**20


def default_window(ell: int, exponent: int) -> int:
    """Return SIKE's window for its primes, and one of similar size for others."""
    if ell == 2:
        # The torus form needs a window of at least 3 that divides the exponent.
        for width in (4, 5, 3, 6, 7):
            if exponent % width == 0:
                return width
        return 4
    for width in (3, 2):
        if ell**width <= 32:
            return width
    return 1


@dataclass(frozen=True)
class Window:
    """The shape of the tables for one width of window."""

    ell: int
    exponent: int
    width: int

    @property
    def rows(self) -> int:
        """The number of digits."""
        return (self.exponent + self.width - 1) // self.width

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
        squaring, cubing, product = 2, 3, 3
        if self.ell == 3:
            power = cubing
        else:
            # Square and multiply.
            power = squaring * (self.ell.bit_length() - 1) + product * (self.ell.bit_count() - 1)
        return Strategy(self.rows, power * self.width, product, largest=True)


def _powers(field: Field, z: Element, count: int) -> list[Element]:
    """Return the first ``count`` powers of `z`, starting with 1."""
    powers = [ONE]
    for _ in range(count - 1):
        powers.append(field.mul(powers[-1], z))
    return powers


def log_rows(
    field: Field, g: Element, window: Window, digits: range, shifted: bool = False
) -> list[list[Element]]:
    """Return the main table, or the second one if ``shifted``, for digits from 0 or from 1."""
    rows = []
    base = field.conjugate(g)  # This is 1/g, since g has norm 1.
    for k in range(window.rows):
        rows.append(_powers(field, base, digits.stop)[digits.start :])
        width = window.exponent % window.width if shifted and k == 0 else window.width
        base = field.unitary_power(base, window.ell**width)
    return rows


class TorusDigitSearch:
    r"""
    What finds one digit in base `2^w` in torus form, laid out as PQCrypto-SIDH reads it.

    In *torus form* `z = (\alpha + i)/(\alpha - i)` is stored as `\alpha \in \mathbb{F}_p`. The two
    square roots of `z` then have `\alpha \pm \sqrt{\alpha^2 + 1}`. So the roots of unity of 2-power
    order form a tree, which starts from `\alpha(i) = 1`. A digit is the logarithm of such a root to
    the base `\rho = g^{2^{e-w}}`, and is found by walking down the tree.
    """

    def __init__(self, field: Field, g: Element, window: Window) -> None:
        w, p = window.width, field.p
        alpha = field.compile(to_torus)
        rho = field.unitary_power(g, 2 ** (window.exponent - w))
        powers = _powers(field, rho, 2**w)

        #: The square roots `s_n` in the tree `a_1 = 1`, `a_{2n}, a_{2n+1} = a_n \pm s_n`.
        self.roots: list[int] = []
        a = {1: 1}
        for n in range(1, 2 ** (w - 3)):
            s = field.principal_root(a[n] ** 2 + 1)
            self.roots.append(s)
            a[2 * n], a[2 * n + 1] = (a[n] + s) % p, (a[n] - s) % p

        # A negative index gives the right power too, since rho has order 2^w.
        quarter = 2 ** (w - 2)
        log = {alpha(powers[2 * d]): d for d in range(1 - quarter, quarter + 1) if d != 0}
        #: The logarithms to the base `\rho^2` of 0, then of each level and its negatives reversed.
        self.digits: list[int] = [log[0]]
        for j in range(w - 2):
            level = [a[n] for n in range(2**j, 2 ** (j + 1))]
            self.digits += [log[value] for value in level]
            self.digits += [log[-value % p] for value in reversed(level)]

        #: The `\alpha(\rho^x)` for the `x` of :func:`leaf_exponents`.
        self.leaves: list[int] = [alpha(powers[x]) for x in leaf_exponents(w)]


def leaf_exponents(w: int) -> list[int]:
    """Return `2^{w-2}`, then `2^{w-3-j}(1 + 4t)` for `j < w - 2` and `t < 2^j`, bit-reversed."""
    exponents = [2 ** (w - 2)]
    for j in range(w - 2):
        exponents += [2 ** (w - 3 - j) * (1 + 4 * _reverse_bits(t, j)) for t in range(2**j)]
    return exponents


def _reverse_bits(number: int, length: int) -> int:
    return int(f"{number:0{length}b}"[::-1], 2)
