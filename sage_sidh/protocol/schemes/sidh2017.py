"""
SIDH with the compression of Costello, Jao, Longa, Naehrig, Renes and Urbanik.

This is the older method, and uses no tables. The sender makes a plain key, finds a basis of the
public curve, and gets the scalars from five pairings on that curve. The receiver repeats the search
for the basis, so a compressed key holds only three scalars, a flag and the curve.

The search avoids multiplying candidates only to learn their order. It uses *descent*: a point is
a double only if its abscissa is a square, and a triple only if the tangent at a point of order 3
has a cube as its value there. A point that is not has the full order ([CJLNRU2017]_, §3).
"""

import os
from collections.abc import Iterator
from functools import cache

from sage_sidh._support.arguments import as_bytes, as_integer
from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.lifting import is_on_curve, lift, lift_pair
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.affine import chord, line_value, tangent
from sage_sidh.params.torsion.bases import Triple, abscissas
from sage_sidh.params.torsion.miller_lines import reduced
from sage_sidh.params.torsion.odd_bases import basis_among
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression.pairings import coordinates
from sage_sidh.protocol.compression.public_bases import PublicBases
from sage_sidh.protocol.compression.scalars import expand, folded_kernel, normalise, require_basis
from sage_sidh.protocol.encoding import ByteReader, MalformedError, encode_elements, encode_integers
from sage_sidh.protocol.isogenies.chains import IsogenyChain, origin_step
from sage_sidh.protocol.schemes.scheme import PrimeLike, Random, Scheme, Side, draw_integer
from sage_sidh.protocol.validation import below, checked_basis, checked_points, require

_SEARCH_LIMIT = 256


def _whole_words(bits: int) -> int:
    """Return the bytes of the 64-bit words that hold so many bits."""
    return 8 * ((bits + 63) // 64)


def _counters() -> Iterator[int]:
    """Yield the counters of a search, and refuse the curve if they run out."""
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
        self._element_bytes = 2 * _whole_words(self.sizes.bits)
        # A scalar has one bit to spare, since the top bit of the last one is the flag.
        scalar_bits = max(self.sizes.order_a - 1, self.sizes.order_b).bit_length()
        self._scalar_bytes = _whole_words(scalar_bits + 1)
        self._flag = 2 ** (8 * self._scalar_bytes - 1)
        self._bases = PublicBases(self.parameters)
        self._fixed_basis = cache(self._distortion_basis)

    def _distortion_basis(self, torsion: Torsion) -> Triple:
        r"""Return the fixed basis `P, \psi(P)` of a torsion of the starting curve."""
        P, Q = basis_among(self.field, torsion.ell, powers=((torsion.ell, torsion.exponent),))
        return abscissas(self.field, 0, P, Q)

    def secret(self, side: Side, random: Random = os.urandom) -> int:
        r"""
        Return a non-zero multiple of the side's prime, drawing again while it is too large.

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH2017
            sage: SIDH2017("p751").secret("B", bytes)
            3
        """
        own = self._own(side)
        count = own.order // own.ell
        bits = (count - 1).bit_length()
        for _ in range(_SEARCH_LIMIT):
            drawn = draw_integer(random, (bits + 7) // 8) % 2**bits
            if drawn <= count - 2:
                return own.ell * (drawn + 1)
        raise MalformedError("the random source gives no secret in range")

    def _walk(self, torsion: Torsion, line: KummerLine, kernel: XPoint) -> IsogenyChain:
        """Return the isogeny with a kernel of the torsion's full order."""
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
        own, other = self._own(side), self._other(side)
        secret = as_integer(secret, "secret")
        require(secret % own.ell == 0, f"the secret is not a multiple of {own.ell}")
        line = KummerLine.from_coefficient(self.field, ZERO)
        chain = self._walk(own, line, self._kernel(own, line, self._fixed_basis(own), secret))
        return encode_elements(chain.images(self._fixed_basis(other)), self._element_bytes)

    def _point(self, torsion: Torsion, a: Element, point: XPoint) -> Point:
        """Return a basis point with the sign that the 2017 library gives it."""
        field = self.field
        x, y = lift(field, a, (field.div(*point), ONE))
        if torsion.ell == 3:
            return x, y
        # For 2 the library's square root has its two cases exchanged, which may change the sign.
        real, imaginary = y
        part = -imaginary if field.is_square(y) else real
        return x, y if field.is_residue(part) else field.neg(y)

    def _two_power_points(self, line: KummerLine, a: Element) -> Iterator[XPoint]:
        """Yield points of full order: by 2-descent, those with a non-square abscissa (§3.2)."""
        for k in _counters():
            x = self.field.mul(self.field.element(k), self._bases.non_square)
            if x != ZERO and is_on_curve(self.field, a, x):
                yield line.multiply((x, ONE), self.torsions["A"].cofactor)

    def _triplings(self, line: KummerLine, x: Element) -> list[XPoint]:
        """Return the 3-power part of a point and its repeated triples, as long as not zero."""
        three = self.torsions["B"]
        point, multiples = line.multiply((x, ONE), three.cofactor), []
        while point[1] != ZERO:
            multiples.append(point)
            require(len(multiples) <= three.exponent, "p + 1 does not kill a point of the curve")
            point = line.times_power(point, 3, 1)
        return multiples

    def _three_power_points(self, line: KummerLine, a: Element) -> Iterator[XPoint]:
        """Yield points of full order: those where a 3-torsion tangent is no cube (§3.3)."""
        field, three = self.field, self.torsions["B"]
        candidates = (self._bases.candidate(a, r, r).x for r in _counters())
        # The first candidate that leads to a point of order 3 is judged by its triples.
        multiples = next(filter(None, (self._triplings(line, x) for x in candidates)))
        if len(multiples) == three.exponent:
            yield multiples[0]
        _, _, slope, intercept = field.compile(tangent, a4=1)(*lift(field, a, multiples[-1]), a)
        for x in candidates:
            value = field.compile(line_value)(*lift(field, a, (x, ONE)), slope, intercept)
            if reduced(field, value, (field.p + 1) // 3) != ONE:
                yield line.multiply((x, ONE), three.cofactor)

    def _basis(self, torsion: Torsion, a: Element) -> tuple[Point, Point]:
        """Return the first point of full order, and the first that is independent of it."""
        line, ell = self._bases.line(a), torsion.ell
        search = self._two_power_points if ell == 2 else self._three_power_points
        points = search(line, a)

        def of_prime_order(point: XPoint) -> XPoint:
            return below(line, point, ell, torsion.exponent, "a basis point")

        R0 = next(points)
        T0 = of_prime_order(R0)
        R1 = next(point for point in points if not line.equal(of_prime_order(point), T0))
        return self._point(torsion, a, R0), self._point(torsion, a, R1)

    def compress(self, side: Side, public_key: bytes) -> bytes:
        r"""
        Return the key of ``side`` as three scalars and the curve ([CJLNRU2017]_, §3 to §6.1).

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH2017
            sage: sidh = SIDH2017("p751")
            sage: len(sidh.compress("A", sidh.public_key("A", 2)))
            336
        """
        torsion = self._other(side)
        reader = ByteReader(
            as_bytes(public_key, "public_key"), 3 * self._element_bytes, "the public key"
        )
        triple = [reader.element(self._element_bytes, self.field) for _ in range(3)]
        # Both points of the 2-power "basis" lie above (0, 0), so they are dependent.
        if side == "B":
            line, _, _ = checked_points(torsion, triple)
        else:
            line = checked_basis(torsion, triple)
        a = line.coefficient()
        images = lift_pair(self.field, a, [(x, ONE) for x in triple])
        scalars = coordinates(torsion, a, *self._basis(torsion, a), *images)
        flag, three = normalise(scalars, torsion.ell, torsion.order)
        three[2] += flag * self._flag
        return encode_integers(three, self._scalar_bytes) + encode_elements(
            [a], self._element_bytes
        )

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
        own, field, width = self._own(side), self.field, self._scalar_bytes
        reader = ByteReader(
            as_bytes(compressed_key, "compressed_key"),
            3 * width + self._element_bytes,
            "the compressed key",
        )
        three = [reader.scalar(width, own.order) for _ in range(2)]
        flag, last = divmod(reader.scalar(width, 2 * self._flag), self._flag)
        require(last < own.order, "a scalar is not reduced")
        a = reader.element(self._element_bytes, field)
        scalars = expand(flag, [*three, last], own.ell)
        if side == "B":
            require_basis(scalars, own.ell)
        (x0, y0), (x1, y1) = self._basis(own, a)
        difference, _, _, _ = field.compile(chord)(x0, y0, x1, field.neg(y1), a)
        line, basis = self._bases.line(a), [(x, ONE) for x in (x0, x1, difference)]
        kernel, _ = folded_kernel(own, line, basis, scalars, as_integer(secret, "secret"))
        return self._shared(self._walk(own, line, kernel), self._element_bytes)
