"""
SIDH with compressed keys, in the formats of SIKE's third round.

A key is three scalars, the curve's coefficient `a`, and three bytes that tell the receiver which
basis the scalars refer to. The top bit of the first of those bytes is the flag of
:func:`~sage_sidh.protocol.compression.scalars.normalise`, and the rest depends on the sender:

====== ========================= ========================= ====================================
Sender First byte                Second byte               Third byte
====== ========================= ========================= ====================================
Alice  the first point's counter the second one's counter  which Elligator abscissa each one is
Bob    whether `a` is a square   the basis's counter       zero
====== ========================= ========================= ====================================
"""

import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from sage_sidh._support.arguments import as_bytes, as_integer
from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.lifting import lift_pair
from sage_sidh.arithmetic.x_maps import Stage, XMap
from sage_sidh.formulas.duals import dual2_point
from sage_sidh.params.key_sizes import compressed_secret_bits
from sage_sidh.params.torsion.bases import starting_line
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression.public_bases import EntangledBasis, PublicBases
from sage_sidh.protocol.compression.pullback import Decomposer, pairing_test
from sage_sidh.protocol.compression.scalars import expand, folded_kernel, normalise, require_basis
from sage_sidh.protocol.encoding import ByteReader, encode_elements, encode_integers
from sage_sidh.protocol.isogenies.chains import IsogenyChain, has_full_two_torsion
from sage_sidh.protocol.schemes.scheme import PrimeLike, Random, Scheme, Side, draw_integer
from sage_sidh.protocol.validation import require

#: The flag of a normalised key shares a byte with a counter.
_FLAG = 128


class _Decomposition(NamedTuple):
    """Bob's image points, as four scalars in the entangled basis of his curve."""

    scalars: list[int]
    a: Element
    basis: EntangledBasis


class _Received(NamedTuple):
    """The shared secret, its kernel generator, and the unit by which folding scaled that point."""

    shared: bytes
    kernel: XPoint
    unit: int


class CompressedSIDH(Scheme):
    r"""
    SIDH with the compression of [NR2019]_ and [PDJ2020]_, on a prime `2^a 3^b - 1`.

    A key is three scalars, the curve, and the counters from which the receiver rebuilds the basis.
    Alice's secret is even and Bob's is a multiple of 3.

    EXAMPLES::

        sage: from sage_sidh.protocol import CompressedSIDH
        sage: CompressedSIDH("p434")
        CompressedSIDH on p434 = 2^216*3^137-1
    """

    def __init__(self, prime: PrimeLike) -> None:
        super().__init__(prime)
        self._require_sike_shape()
        self._two, self._three = self.torsions["A"], self.torsions["B"]
        self._bases = PublicBases(self.parameters)
        self._decomposer = cache(Decomposer)

    def secret(self, side: Side, random: Random = os.urandom) -> int:
        r"""
        Return a secret made from one draw of ``random``.

        EXAMPLES::

            sage: from sage_sidh.protocol import CompressedSIDH
            sage: CompressedSIDH("p434").secret("B") % 3
            0
        """
        if self._own(side).ell == 2:
            drawn = draw_integer(random, self.sizes.scalar_a) % self._two.order
            return drawn - drawn % 2
        drawn = draw_integer(random, self.sizes.secret_b)
        return 3 * (drawn % 2 ** compressed_secret_bits(self.parameters))

    def _isogeny(self, torsion: Torsion, line: KummerLine, kernel: XPoint) -> IsogenyChain:
        chain = IsogenyChain.along(torsion, line, kernel)
        self._note_chain(chain, kernel)
        return chain

    def _start(self, side: Side, secret: int) -> tuple[IsogenyChain, XPoint]:
        """Return the secret isogeny from the starting curve, and its kernel generator."""
        own, line = self._own(side), starting_line(self.field)
        require(secret % own.ell == 0, f"the secret is not a multiple of {own.ell}")
        kernel = self._kernel(own, line, own.basis_x, secret)
        return self._isogeny(own, line, kernel), kernel

    def _scalars(self, side: Side, a: Element, pulled_back: Sequence[XPoint]) -> list[int]:
        """Return a key's four scalars, from its basis pulled back to the curve ``a``."""
        decomposer = self._decomposer(self._other(side))
        points = lift_pair(self.field, a, pulled_back)
        pairings = decomposer.pairings(*points)
        scalars = decomposer.scalars(pairings)
        self._note("pulled_back_points", lambda: [list(point) for point in points])
        self._note("pairings", lambda: pairings)
        self._note("scalars", lambda: scalars)
        return scalars

    def _compress_a(self, chain: IsogenyChain) -> bytes:
        """Return Alice's public key, given her isogeny."""
        field, a = self.field, chain.codomain.coefficient()
        # The pairings are tabulated on y^2 = x^3 + x, one 2-isogeny before the starting curve.
        to_e0 = Stage(dual2_point, (field.element(0, 1), ONE))
        pull_back = cache(XMap(field, [*chain.even_dual().stages, to_e0]).__call__)
        first, second = self._bases.search(a, pairing_test(self._three, pull_back))
        basis = self._bases.with_difference(a, first.x, second.x)
        self._note("basis_x", lambda: [field.div(*point) for point in basis])
        scalars = self._scalars("A", ZERO, list(map(pull_back, basis)))
        flag, three = normalise(scalars, 3, self._three.order)
        counters = first.counter + _FLAG * flag, second.counter, first.side + 2 * second.side
        return self._encode(three, self.sizes.scalar_b, a, counters)

    def _decompose_b(self, chain: IsogenyChain) -> _Decomposition:
        """Return what Bob's key or ciphertext holds, given his isogeny."""
        field, three, a = self.field, self._three, chain.codomain.coefficient()
        basis = self._bases.entangled(a)
        self._note("basis_x", lambda: [field.div(*point) for point in basis.points])
        # The multiple of Q of order 3 lies outside every kernel P + [k]Q.
        T = starting_line(field).times_power((three.basis_x[1], ONE), 3, three.exponent - 1)
        dual = chain.odd_dual((field.div(*T), ONE))
        scalars = self._scalars("B", field.element(6), list(map(dual, basis.points)))
        return _Decomposition(scalars, a, basis)

    def _encode(self, scalars: Sequence[int], width: int, a: Element, tail: Sequence[int]) -> bytes:
        """Return scalars of ``width`` bytes each, then the curve, then the bytes of ``tail``."""
        curve = encode_elements([a], self.sizes.element)
        return encode_integers(scalars, width) + curve + bytes(tail)

    def public_key(self, side: Side, secret: int) -> bytes:
        r"""
        Return the compressed public key of a secret ([NR2019]_, §4 and §5).

        EXAMPLES::

            sage: from sage_sidh.protocol import CompressedSIDH
            sage: sidh = CompressedSIDH("p434")
            sage: len(sidh.public_key("A", 2)), len(sidh.public_key("B", 3))
            (197, 194)
        """
        chain, _ = self._start(side, as_integer(secret, "secret"))
        if side == "A":
            return self._compress_a(chain)
        scalars, a, basis = self._decompose_b(chain)
        flag, three = normalise(scalars, 2, self._two.order)
        tail = basis.square + _FLAG * flag, basis.counter, 0
        return self._encode(three, self.sizes.scalar_a, a, tail)

    def _receive(
        self, side: Side, secret: int, a: Element, basis: Sequence[XPoint], scalars: Sequence[int]
    ) -> _Received:
        """Divide the other party's curve by the kernel that its scalars and our secret give."""
        own, line = self._own(side), self._bases.line(a)
        require_basis(scalars, own.ell)
        self._note("received_basis_x", lambda: [self.field.div(*point) for point in basis])
        point, unit = folded_kernel(own, line, basis, scalars, secret)
        kernel = line.multiply(point, own.cofactor)
        shared = self._shared(self._isogeny(own, line, kernel), self.sizes.element)
        return _Received(shared, kernel, unit)

    def _entangled(self, a: Element, square: int, counter: int) -> tuple[XPoint, ...]:
        """Return the 2-power basis that a received curve and its counters must describe."""
        line = self._bases.line(a)
        require(has_full_two_torsion(line), "A^2 - 4 is not a square")
        basis = self._bases.entangled(a)
        require(square == basis.square, "the byte that says whether A is a square is wrong")
        require(counter == basis.counter, "the counter is not the one that the search finds")
        self._bases.require_in_class(line, basis.points[:2])
        return basis.points

    def _elligator(self, a: Element, first: int, second: int, sides: int) -> tuple[XPoint, ...]:
        """Return the 3-power basis that a received curve, counters and side bits must describe."""
        require(0 < first < second, "the counters are zero or do not increase")
        R0, R1 = self._bases.by_cofactor(a, 3)
        found = (first, second) == (R0.counter, R1.counter)
        require(found, "the counters are not the ones that the search finds")
        require(sides == R0.side + 2 * R1.side, "the side bits do not give points on the curve")
        return self._bases.with_difference(a, R0.x, R1.x)

    def shared_secret(self, side: Side, secret: int, public_key: bytes) -> bytes:
        r"""
        Return the encoded `j`-invariant that both parties reach, after validating the other key
        ([PDJ2020]_, Algorithm 3.3 and §5).

        EXAMPLES::

            sage: from sage_sidh.protocol import CompressedSIDH
            sage: sidh = CompressedSIDH("p434")
            sage: a, b = sidh.secret("A"), sidh.secret("B")
            sage: alice = sidh.shared_secret("A", a, sidh.public_key("B", b))
            sage: alice == sidh.shared_secret("B", b, sidh.public_key("A", a))
            True
        """
        own, sizes = self._own(side), self.sizes
        width = sizes.scalar_a if side == "A" else sizes.scalar_b
        reader = ByteReader(
            as_bytes(public_key, "public_key"), 3 * width + sizes.element + 3, "the public key"
        )
        three = [reader.scalar(width, own.order) for _ in range(3)]
        a = reader.element(sizes.element, self.field)
        flagged, counter, sides = reader.raw(3)
        flag, first = divmod(flagged, _FLAG)
        require(sides < (1 if side == "A" else 4), "spare bits of the last byte are set")
        if side == "A":
            basis = self._entangled(a, first, counter)
        else:
            basis = self._elligator(a, first, counter, sides)
        scalars = expand(flag, three, own.ell)
        return self._receive(side, as_integer(secret, "secret"), a, basis, scalars).shared
