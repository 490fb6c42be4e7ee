"""SIDH with the compression of Costello, Jao, Longa, Naehrig, Renes and Urbanik."""

import os
from collections.abc import Iterator
from functools import cache
from operator import index

from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.lifting import lift, lift_pair
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.affine import chord, line_value, tangent
from sage_sidh.params.torsion.bases import Triple, abscissas, odd_pairing_basis
from sage_sidh.params.torsion.miller_lines import reduced
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression.pairings import coordinates
from sage_sidh.protocol.compression.public_bases import PublicBases
from sage_sidh.protocol.compression.scalars import expand, folded_kernel, normalise, require_basis
from sage_sidh.protocol.encoding import ByteReader, MalformedError, encode_elements, encode_integers
from sage_sidh.protocol.isogenies.chains import IsogenyChain, origin_step
from sage_sidh.protocol.schemes.scheme import PrimeLike, Random, Scheme, Side
from sage_sidh.protocol.validation import below, checked_basis, checked_points, require

_SEARCH_LIMIT = 256


def _counters() -> Iterator[int]:
    yield from range(1, _SEARCH_LIMIT)
    raise MalformedError("the search for a basis finds nothing")


class SIDH2017(Scheme):
    r"""
    The key exchange and compression of [CJLNRU2017]_, on a prime `2^a 3^b - 1`. For ``"p751"`` the
    bytes are those of Microsoft's SIDH library v2.0.

    The starting curve is `y^2 = x^3 + x`, and Alice's chain begins with the 4-isogeny whose kernel
    contains `(0, 0)`. Integers take whole 64-bit words.

    EXAMPLES::

        sage: from sage_sidh.protocol import SIDH2017
        sage: SIDH2017("p751")
        SIDH2017 on p751 = 2^372*3^239-1
    """

    def __init__(self, prime: PrimeLike) -> None:
        super().__init__(prime)
        self._require_sike_shape()
        self._element = 16 * -(-self.sizes.bits // 64)
        # The top bit of the last scalar is the flag.
        self._scalar = 8 * (max(self.sizes.order_a - 1, self.sizes.order_b).bit_length() // 64 + 1)
        self._bases = PublicBases(self.parameters)
        self._fixed_basis = cache(self._distortion_basis)

    def _distortion_basis(self, torsion: Torsion) -> Triple:
        return abscissas(
            self.field, 0, *odd_pairing_basis(self.field, torsion.ell, torsion.exponent)
        )

    def secret(self, side: Side, random: Random = os.urandom) -> int:
        r"""
        Return a non-zero multiple of the side's prime, drawing again while it is too large.

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH2017
            sage: SIDH2017("p751").secret("B", bytes)
            3
        """
        own = self._sides(side)[0]
        count = own.order // own.ell
        bits = (count - 1).bit_length()
        for _ in range(_SEARCH_LIMIT):
            drawn = int.from_bytes(random(-(-bits // 8)), "little") % 2**bits
            if drawn <= count - 2:
                return own.ell * (drawn + 1)
        raise MalformedError("the random source gives no secret in range")

    def _walk(self, torsion: Torsion, line: KummerLine, kernel: XPoint) -> IsogenyChain:
        if torsion.ell == 3:
            return IsogenyChain.along(torsion, line, kernel)
        rest = torsion.exponent - 2
        start = line.times_power(kernel, 2, rest)
        require(line.equal(start, (ONE, ONE)), "the kernel does not contain a point with x = 1")
        chain = IsogenyChain(line)
        chain.append(origin_step(line))
        chain.extend(chain(kernel), 2, rest, Strategy(max(1, rest // 2), *torsion.weights))
        return chain

    def public_key(self, side: Side, secret: int) -> bytes:
        r"""
        Return the uncompressed public key of a secret ([CJLNRU2017]_, §2).

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH2017
            sage: len(SIDH2017("p751").public_key("A", 2))
            576
        """
        own, other = self._sides(side)
        require(secret % own.ell == 0, f"the secret is not a multiple of {own.ell}")
        line = KummerLine.from_coefficient(self.field, ZERO)
        chain = self._walk(own, line, self._kernel(own, line, self._fixed_basis(own), secret))
        return encode_elements(chain.images(self._fixed_basis(other)), self._element)

    def _point(self, a: Element, point: XPoint, exchanged: bool) -> Point:
        """Return the affine point with SIKE's root, or with that root's two cases exchanged."""
        field = self.field
        x, y = lift(field, a, (field.div(*point), ONE))
        if exchanged:
            part = -y[1] if field.is_square(y) else y[0]
            y = y if field.is_residue(part) else field.neg(y)
        return x, y

    def _two_power_points(self, line: KummerLine, a: Element) -> Iterator[XPoint]:
        """Yield points of full order: by 2-descent, those with a non-square abscissa (§3.2)."""
        for k in _counters():
            x = self.field.mul(self.field.element(k), self._bases.non_square)
            if x != ZERO and self._bases.is_on_curve(a, x):
                yield line.multiply((x, ONE), self.torsions["A"].cofactor)

    def _three_power_points(self, line: KummerLine, a: Element) -> Iterator[XPoint]:
        """Yield points of full order: those where a 3-torsion tangent is no cube (§3.3)."""
        field, three = self.field, self.torsions["B"]
        tangent_line = None
        for r in _counters():
            x = self._bases.candidate(a, r, r).x
            if tangent_line:
                value = field.compile(line_value)(*lift(field, a, (x, ONE)), *tangent_line)
                if reduced(field, value, (field.p + 1) // 3) != ONE:
                    yield line.multiply((x, ONE), three.cofactor)
                continue
            multiples = [line.multiply((x, ONE), three.cofactor)]
            while multiples[-1][1] != ZERO and len(multiples) <= three.exponent:
                multiples.append(line.times_power(multiples[-1], 3, 1))
            require(multiples.pop()[1] == ZERO, "p + 1 does not kill a point of the curve")
            if multiples:
                tangent_line = field.compile(tangent, a4=1)(*lift(field, a, multiples[-1]), a)[2:]
            if len(multiples) == three.exponent:
                yield multiples[0]

    def _basis(self, torsion: Torsion, a: Element) -> tuple[Point, Point]:
        line, ell = self._bases.line(a), torsion.ell
        points = (self._two_power_points if ell == 2 else self._three_power_points)(line, a)

        def low(point: XPoint) -> XPoint:
            return below(line, point, ell, torsion.exponent, "a basis point")

        R0 = next(points)
        T0 = low(R0)
        R1 = next(point for point in points if not line.equal(low(point), T0))
        return self._point(a, R0, ell == 2), self._point(a, R1, ell == 2)

    def compress(self, side: Side, public_key: bytes) -> bytes:
        r"""
        Return the key of ``side`` as three scalars and the curve ([CJLNRU2017]_, §3 to §6.1).

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH2017
            sage: sidh = SIDH2017("p751")
            sage: len(sidh.compress("A", sidh.public_key("A", 2)))
            336
        """
        torsion = self._sides(side)[1]
        reader = ByteReader(public_key, 3 * self._element, "the public key")
        triple = [reader.element(self._element, self.field) for _ in range(3)]
        # Both points of the 2-power "basis" lie above (0, 0), so they are dependent.
        line = checked_basis(torsion, triple) if side == "A" else checked_points(torsion, triple)[0]
        a = line.coefficient()
        images = lift_pair(self.field, a, [(x, ONE) for x in triple])
        scalars = coordinates(torsion, a, *self._basis(torsion, a), *images)
        flag, three = normalise(scalars, torsion.ell, torsion.order)
        three[2] += flag << 8 * self._scalar - 1
        return encode_integers(three, self._scalar) + encode_elements([a], self._element)

    def shared_secret(self, side: Side, secret: int, compressed_key: bytes) -> bytes:
        r"""
        Return the encoded `j`-invariant, with decompression folded into the kernel's ladder
        ([CJLNRU2017]_, §6.2).

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH2017
            sage: sidh = SIDH2017("p434")
            sage: A, B = (sidh.compress(side, sidh.public_key(side, 6)) for side in "AB")
            sage: sidh.shared_secret("A", 6, B) == sidh.shared_secret("B", 6, A)
            True
        """
        own, field, width = self._sides(side)[0], self.field, self._scalar
        reader = ByteReader(compressed_key, 3 * width + self._element, "the compressed key")
        three = [reader.scalar(width, own.order) for _ in range(2)]
        flag, last = divmod(reader.scalar(width, 256**width), 256**width // 2)
        require(last < own.order, "a scalar is not reduced")
        a = reader.element(self._element, field)
        scalars = expand(flag, [*three, last], own.ell)
        if side == "B":
            require_basis(scalars, own.ell)
        R0, (x1, y1) = self._basis(own, a)
        difference = field.compile(chord)(*R0, x1, field.neg(y1), a)[0]
        line, basis = self._bases.line(a), [(x, ONE) for x in (R0[0], x1, difference)]
        kernel, _ = folded_kernel(own, line, basis, scalars, index(secret))
        return self._shared(self._walk(own, line, kernel), self._element)
