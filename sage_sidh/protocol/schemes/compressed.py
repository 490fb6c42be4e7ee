"""SIDH with compressed keys, in the formats of SIKE's third round."""

import os
from collections.abc import Sequence
from functools import cache
from operator import index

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
from sage_sidh.protocol.isogenies.chains import IsogenyChain, two_torsion
from sage_sidh.protocol.schemes.scheme import PrimeLike, Random, Scheme, Side
from sage_sidh.protocol.validation import require

#: The flag of a normalised key shares a byte with a counter.
_FLAG = 128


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
        self._two, self._three = self._sides("A")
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
        if self._sides(side)[0].ell == 2:
            return int.from_bytes(random(self.sizes.scalar_a), "little") % self._two.order & ~1
        drawn = int.from_bytes(random(self.sizes.secret_b), "little")
        return 3 * (drawn % 2 ** compressed_secret_bits(self.parameters))

    def _isogeny(self, torsion: Torsion, line: KummerLine, kernel: XPoint) -> IsogenyChain:
        chain = IsogenyChain.along(torsion, line, kernel)
        self._note_chain(chain, kernel)
        return chain

    def _start(self, side: Side, secret: int) -> tuple[IsogenyChain, XPoint]:
        """Return the secret isogeny from the starting curve, and its kernel generator."""
        own, line = self._sides(side)[0], starting_line(self.field)
        require(secret % own.ell == 0, f"the secret is not a multiple of {own.ell}")
        kernel = self._kernel(own, line, own.basis_x, secret)
        return self._isogeny(own, line, kernel), kernel

    def _scalars(self, side: Side, a: Element, pulled_back: Sequence[XPoint]) -> list[int]:
        decomposer = self._decomposer(self._sides(side)[1])
        points = lift_pair(self.field, a, pulled_back)
        pairings = decomposer.pairings(*points)
        scalars = decomposer.scalars(pairings)
        self._note("pulled_back_points", lambda: [list(point) for point in points])
        self._note("pairings", lambda: pairings)
        self._note("scalars", lambda: scalars)
        return scalars

    def _compress_a(self, chain: IsogenyChain) -> bytes:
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

    def _decompose_b(self, chain: IsogenyChain) -> tuple[list[int], Element, EntangledBasis]:
        field, three, a = self.field, self._three, chain.codomain.coefficient()
        basis = self._bases.entangled(a)
        self._note("basis_x", lambda: [field.div(*point) for point in basis.points])
        T = starting_line(field).times_power((three.basis_x[1], ONE), 3, three.exponent - 1)
        dual = chain.odd_dual((field.div(*T), ONE))
        return self._scalars("B", field.element(6), list(map(dual, basis.points))), a, basis

    def _encode(self, scalars: Sequence[int], width: int, a: Element, tail: Sequence[int]) -> bytes:
        return (
            encode_integers(scalars, width) + encode_elements([a], self.sizes.element) + bytes(tail)
        )

    def public_key(self, side: Side, secret: int) -> bytes:
        r"""
        Return the compressed public key of a secret ([NR2019]_, §4 and §5).

        EXAMPLES::

            sage: from sage_sidh.protocol import CompressedSIDH
            sage: sidh = CompressedSIDH("p434")
            sage: len(sidh.public_key("A", 2)), len(sidh.public_key("B", 3))
            (197, 194)
        """
        chain, _ = self._start(side, index(secret))
        if side == "A":
            return self._compress_a(chain)
        scalars, a, basis = self._decompose_b(chain)
        flag, three = normalise(scalars, 2, self._two.order)
        tail = basis.square + _FLAG * flag, basis.counter, 0
        return self._encode(three, self.sizes.scalar_a, a, tail)

    def _receive(
        self, side: Side, secret: int, a: Element, basis: Sequence[XPoint], scalars: Sequence[int]
    ) -> tuple[bytes, XPoint, int]:
        """Return the shared secret, its kernel generator, and the unit that scaled it."""
        own, line = self._sides(side)[0], self._bases.line(a)
        require_basis(scalars, own.ell)
        self._note("received_basis_x", lambda: [self.field.div(*point) for point in basis])
        point, t = folded_kernel(own, line, basis, scalars, secret)
        kernel = line.multiply(point, own.cofactor)
        return self._shared(self._isogeny(own, line, kernel)), kernel, t

    def _entangled(self, a: Element, square: int, counter: int) -> tuple[XPoint, ...]:
        """Return the basis that a received curve and its counters must describe."""
        line = self._bases.line(a)
        two_torsion(line)
        basis = self._bases.entangled(a)
        require(square == basis.square, "the byte that says whether A is a square is wrong")
        require(counter == basis.counter, "the counter is not the one that the search finds")
        self._bases.require_in_class(line, basis.points[:2])
        return basis.points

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
        own, sizes = self._sides(side)[0], self.sizes
        width = sizes.scalar_a if side == "A" else sizes.scalar_b
        reader = ByteReader(public_key, 3 * width + sizes.element + 3, "the public key")
        three = [reader.scalar(width, own.order) for _ in range(3)]
        a = reader.element(sizes.element, self.field)
        flagged, counter, sides = reader.raw(3)
        flag, first = divmod(flagged, _FLAG)
        require(sides < (1 if side == "A" else 4), "spare bits of the last byte are set")
        if side == "A":
            basis = self._entangled(a, first, counter)
        else:
            require(0 < first < counter, "the counters are zero or do not increase")
            R0, R1 = self._bases.by_cofactor(a, 3)
            found = (first, counter) == (R0.counter, R1.counter)
            require(found, "the counters are not the ones that the search finds")
            require(sides == R0.side + 2 * R1.side, "the side bits do not give points on the curve")
            basis = self._bases.with_difference(a, R0.x, R1.x)
        return self._receive(side, index(secret), a, basis, expand(flag, three, own.ell))[0]
