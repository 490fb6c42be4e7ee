"""Plain SIDH, with SIKE's key format."""

import os

from sage_sidh._support.arguments import as_bytes
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.params.torsion.bases import starting_line
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.encoding import ByteReader, encode_elements
from sage_sidh.protocol.isogenies.chains import IsogenyChain
from sage_sidh.protocol.isogenies.three_chain import ThreeChain, three_strategy
from sage_sidh.protocol.schemes.fixed_basis import FixedBasis
from sage_sidh.protocol.schemes.scheme import PrimeLike, Random, Scheme, Side, draw_integer
from sage_sidh.protocol.validation import checked_basis


class SIDH(Scheme):
    r"""
    The broken key exchange SIDH on any prime with two small torsions ([NR2019]_, §2).

    A secret `k` selects the kernel `\langle P + [k]Q \rangle`, and a public key is the image of
    the other side's basis as three abscissas. Side ``"A"`` has the smaller prime.

    EXAMPLES::

        sage: from sage_sidh.protocol import SIDH
        sage: sidh = SIDH("p434"); sidh
        SIDH on p434 = 2^216*3^137-1
    """

    def __init__(self, prime: PrimeLike) -> None:
        super().__init__(prime)
        self._bases: dict[Side, FixedBasis] = {}

    def _isogeny(
        self, torsion: Torsion, line: KummerLine, multiples: dict[int, XPoint]
    ) -> IsogenyChain:
        r"""Return the secret isogeny, given some multiples `[\ell^s]K` of its kernel generator."""
        chain: IsogenyChain
        if torsion.ell == 3:
            chain, strategy = ThreeChain(line), three_strategy(torsion.exponent)
        else:
            chain, strategy = IsogenyChain(line), torsion.strategy
        chain.extend_from(multiples, torsion.ell, torsion.exponent, strategy)
        self._note_chain(chain, multiples[0])
        return chain

    def secret(self, side: Side, random: Random = os.urandom) -> int:
        r"""
        Return a secret made from one draw of ``random``.

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH
            sage: SIDH(431).secret("B", lambda n: b"\xff" * n)
            15
        """
        bits = self._own(side).order.bit_length() - 1
        width = self.sizes.scalar_a if side == "A" else self.sizes.secret_b
        return draw_integer(random, width) % 2**bits

    def public_key(self, side: Side, secret: int) -> bytes:
        r"""
        Return the public key of a secret: the abscissas of the images of `P`, `Q` and `P - Q`.

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH, isogeny_chain
            sage: sidh = SIDH(431)
            sage: (PA, QA), (PB, QB) = sidh.parameters.basis(2), sidh.parameters.basis(3)
            sage: key = sidh.public_key("A", 5)
            sage: parts = [int.from_bytes(key[k : k + 2], "little") for k in (0, 2)]
            sage: sidh.parameters.field()(parts) == isogeny_chain(PA + 5 * QA)(PB).x()
            True
        """
        own, other = self._own(side), self._other(side)
        secret = self._secret(own, secret)
        if side not in self._bases:
            self._bases[side] = FixedBasis(own)
        chain = self._isogeny(own, starting_line(self.field), self._bases[side].multiples(secret))
        images = chain.images(other.plain_basis_x)
        self._note("images_x", lambda: images)
        return encode_elements(images, self.sizes.element)

    def shared_secret(self, side: Side, secret: int, public_key: bytes) -> bytes:
        r"""
        Return the encoded `j`-invariant that both parties reach, after validating the other key.

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH
            sage: sidh = SIDH("p426")
            sage: a, b = sidh.secret("A"), sidh.secret("B")
            sage: alice = sidh.shared_secret("A", a, sidh.public_key("B", b))
            sage: alice == sidh.shared_secret("B", b, sidh.public_key("A", a))
            True
        """
        own = self._own(side)
        reader = ByteReader(
            as_bytes(public_key, "public_key"), self.sizes.public_key, "the public key"
        )
        triple = [reader.element(self.sizes.element, self.field) for _ in range(3)]
        line = checked_basis(own, triple)
        self._note("received_a", line.coefficient)
        kernel = self._kernel(own, line, triple, secret)
        return self._shared(self._isogeny(own, line, {0: kernel}), self.sizes.element)
