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
    sage: multiples[6][0], (3^6 * (P + 1000 * Q)).x()
    ((mpz(194626090), mpz(173274536)), 173274536*i + 194626090)
"""

from functools import reduce
from itertools import accumulate
from typing import Any

from sage_sidh.arithmetic.field import ONE
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.arithmetic.lifting import lift_pair
from sage_sidh.arithmetic.weierstrass import AffineCurve
from sage_sidh.params.torsion.prime_power import Torsion

#: The base is at most 27. For 2 it is a power of 4, since a chain takes two doublings at a time.
_DIGIT_WIDTHS = {2: 4, 3: 3, 5: 2}


class FixedBasis:
    """The basis of uncompressed keys, with the multiples that signed digits call for."""

    def __init__(self, torsion: Torsion) -> None:
        field = torsion.field
        self._curve = curve = AffineCurve(field, 6, 1)
        self._width = _DIGIT_WIDTHS.get(torsion.ell, 1)
        self._base = base = torsion.ell**self._width
        basis = [(x, ONE) for x in torsion.plain_basis_x]
        P: Any
        Q: Any
        P, Q = lift_pair(field, field.element(6), basis)
        self._starts, self._rows = [], []
        for _ in range(0, torsion.exponent, self._width):
            row = [None, *accumulate([Q] * (base // 2), curve.add)]
            self._starts.append(P)
            # A negative digit counts from the end.
            self._rows.append(row + [R and (R[0], field.neg(R[1])) for R in row[:0:-1]])
            P = curve.multiply(P, base)
            Q = curve.add(curve.add(row[-1], row[-1]), row[base % 2])

    def multiples(self, secret: int) -> dict[int, XPoint]:
        r"""
        Return `[\ell^s](P + [k]Q)` by increasing `s`, from 0. Each has about half the exponent of
        the one before, which balances the additions here against the chain's multiplications.
        """
        digits, half = [], self._base // 2
        for _ in self._rows:
            secret, shifted = divmod(secret + half, self._base)
            digits.append(shifted - half)
        multiples = {}
        for halvings in range(len(digits).bit_length()):
            skipped = len(digits) - (len(digits) >> halvings)
            terms = (row[digit] for row, digit in zip(self._rows[skipped:], digits))
            x, _ = reduce(self._curve.add, terms, self._starts[skipped])
            multiples[skipped * self._width] = x, ONE
        return multiples
