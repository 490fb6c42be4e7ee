r"""
Kernel generators on the starting curve, by table.

A chain starts by multiplying `K = P + [k]Q` down to its first kernel. In a base `B` that is a power
of `\ell`, all the multiples `[B^j]K` are sums of the same points `[d B^j]Q`. So one table replaces
both the ladder and that descent, at one addition for each digit of `k` that still matters.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.protocol.schemes.fixed_basis import FixedBasis
    sage: parameters = Parameters("2^15*3^8-1"); P, Q = parameters.basis(3)
    sage: multiples = FixedBasis(parameters.torsion(3)).multiples(1000r); list(multiples)
    [0, 6]
    sage: x, _ = multiples[6]
    sage: parameters.field()(list(map(int, x))) == (3^6 * (P + 1000 * Q)).x()
    True
"""

from sage_sidh.arithmetic.field import ONE, Field
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.arithmetic.lifting import lift_pair
from sage_sidh.arithmetic.weierstrass import AffineCurve, Point
from sage_sidh.params.torsion.prime_power import Torsion

#: The base is at most 27. For 2 it is a power of 4, since a chain takes two doublings at a time.
_DIGIT_WIDTHS = {2: 4, 3: 3, 5: 2}


def _negative(field: Field, point: Point | None) -> Point | None:
    if point is None:
        return None
    x, y = point
    return x, field.neg(y)


class FixedBasis:
    """The basis `P, Q` of uncompressed keys, with the multiples that signed digits call for."""

    def __init__(self, torsion: Torsion) -> None:
        field = torsion.field
        self._curve = curve = AffineCurve(field, a2=6, a4=1)
        self._width = _DIGIT_WIDTHS.get(torsion.ell, 1)
        self._base = base = torsion.ell**self._width
        #: ``_starts[j]`` is `[B^j]P`.
        self._starts: list[Point | None] = []
        #: ``_rows[j][d]`` is `[d B^j]Q`. A negative digit `d` counts from the end.
        self._rows: list[list[Point | None]] = []
        P: Point | None
        Q: Point | None
        P, Q = lift_pair(field, field.element(6), [(x, ONE) for x in torsion.plain_basis_x])
        for _ in range(0, torsion.exponent, self._width):
            row: list[Point | None] = [None]
            for _ in range(base // 2):
                row.append(curve.add(row[-1], Q))
            self._starts.append(P)
            self._rows.append(row + [_negative(field, R) for R in reversed(row[1:])])
            P = curve.multiply(P, base)
            # The base is twice the largest digit, plus 1 if it is odd.
            Q = curve.add(curve.add(row[-1], row[-1]), row[base % 2])

    def _signed_digits(self, secret: int) -> list[int]:
        """Return the digits of a secret from the lowest, each at most half the base in size."""
        digits, half = [], self._base // 2
        for _ in self._rows:
            secret, shifted = divmod(secret + half, self._base)
            digits.append(shifted - half)
        return digits

    def multiples(self, secret: int) -> dict[int, XPoint]:
        r"""
        Return `[\ell^s](P + [k]Q)` by increasing `s`, from 0. Each has about half the exponent of
        the one before, which balances the additions here against the chain's multiplications.
        """
        digits = self._signed_digits(secret)
        multiples = {}
        for halvings in range(len(digits).bit_length()):
            # Multiplying by a power of the base shifts the digits up, and the top ones drop out.
            shift = len(digits) - (len(digits) >> halvings)
            total = self._starts[shift]
            for row, digit in zip(self._rows[shift:], digits):
                total = self._curve.add(total, row[digit])
            assert total is not None, "P + [k]Q has full order"
            multiples[shift * self._width] = total[0], ONE
        return multiples
