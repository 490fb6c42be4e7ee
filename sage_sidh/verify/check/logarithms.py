r"""
What the logarithm tables of one torsion must hold ([NR2019]_, §6.2).

A logarithm to the base `g`, the pairing of the stored basis, is found `w` digits in base `\ell` at
a time; `w` is the *window*. The tables hold powers of `g`. In *torus form*, an element `z` of norm
1 is stored as the `\alpha \in \mathbb{F}_p` with `z = (\alpha + i)/(\alpha - i)`. Three small
tables then find the last digit, in a tree of the `\alpha` of the roots of unity of 2-power order.
"""

from collections.abc import Iterator
from typing import Any

from sage_sidh.verify.check.base_field import ceiling
from sage_sidh.verify.check.decoded import DecodedArray
from sage_sidh.verify.check.torsion import StoredTorsion

#: The most values that a digit may take. It bounds the work that a file can ask for.
_MAX_DIGIT_VALUES = 2**20


def is_window(ell: int, width: int) -> bool:
    """Return whether tables with this window can be judged."""
    return 1 <= width <= 20 and ell**width <= _MAX_DIGIT_VALUES


class Logarithms:
    """The logarithm tables of one torsion, for the window ``width``."""

    def __init__(self, torsion: StoredTorsion, width: int) -> None:
        self.torsion = torsion
        self.width = width
        self.rows = ceiling(torsion.exponent, width)
        #: What the window leaves over of the exponent. If it is not 0, there is a second table.
        self.rest = torsion.exponent % width
        self.has_torus_form = torsion.ell == 2 and width >= 3 and self.rest == 0

    def digits(self, signed: bool) -> range:
        """Return the digits that have an entry in each row."""
        base = self.torsion.ell**self.width
        return range(1, base // 2 + 1) if signed else range(base)

    def powers(self, signed: bool, shifted: bool = False) -> Iterator[Any]:
        r"""
        Yield `g^{-d \ell^{wk}}` for each row `k` and digit `d`. In the ``shifted`` table, the step
        from the first row to the second is ``rest`` in place of `w`.
        """
        digits = self.digits(signed)
        base = 1 / self.torsion.pairing
        for k in range(self.rows):
            yield from base.powers(digits.stop)[digits.start :]
            step = self.rest if shifted and k == 0 else self.width
            base **= self.torsion.ell**step

    def alpha(self, z: Any) -> Any:
        """Return the torus form of ``z``."""
        return self.torsion.field.i * (z + 1) / (z - 1)

    def torus_powers(self) -> list[Any]:
        """Return the signed table in torus form."""
        return [self.alpha(z) for z in self.powers(signed=True)]

    def _rho(self) -> Any:
        """Return the power of `g` that has the order `2^w`."""
        return self.torsion.pairing ** (2 ** (self.torsion.exponent - self.width))

    def _tree(self, roots: list[Any]) -> list[Any]:
        r"""Return the tree `a_1 = 1`, `a_{2n}, a_{2n+1} = a_n \pm s_n` of the ``roots`` `s_n`."""
        tree = [None, self.torsion.field.sage(1)]
        for n, root in enumerate(roots, 1):
            tree += [tree[n] + root, tree[n] - root]
        return tree

    def judge_roots(self, array: DecodedArray) -> None:
        """Find the first root with `s_n^2` not `a_n^2 + 1`. The nodes below it mean nothing."""
        tree = self._tree(array.values)
        for k, root in enumerate(array.values):
            if root**2 != tree[k + 1] ** 2 + 1:
                array.wrong(k, "it is not a root of a^2 + 1 for its node a of the tree")
                return

    def torus_digits(self) -> list[int]:
        r"""
        Return the logarithms to the base `\rho^2` of 0, then of each level of the stored tree,
        followed by its negatives in reverse order.
        """
        roots = self.torsion.find("log_torus_roots").values if self.width > 3 else []
        tree = self._tree(roots)
        listed = [self.torsion.field.sage(0)]
        for j in range(self.width - 2):
            level = tree[2**j : 2 ** (j + 1)]
            listed += level + [-a for a in reversed(level)]
        quarter, sigma = 2 ** (self.width - 2), self._rho() ** 2
        log = {self.alpha(sigma**d): d for d in range(1 - quarter, quarter + 1) if d}
        return [log[a] for a in listed]

    def torus_leaves(self) -> list[Any]:
        r"""
        Return `\alpha(\rho^x)` for `x = 2^{w-2}`, then for `x = 2^{w-3-j}(1 + 4t)`, where `t` runs
        through the numbers of `j` bits in bit-reversed order.
        """
        w, rho = self.width, self._rho()
        exponents, reversed_numbers = [2 ** (w - 2)], [0]
        for j in range(w - 2):
            exponents += [2 ** (w - 3 - j) * (1 + 4 * t) for t in reversed_numbers]
            reversed_numbers = [t + (bit << j) for t in reversed_numbers for bit in (0, 1)]
        return [self.alpha(rho**x) for x in exponents]
