"""SIDH with isogenies of any odd degree, on curves that are carried by a point of order 2."""

from sage_sidh._support.arguments import as_bytes, as_flag
from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.formulas.montgomery import a_from_alpha
from sage_sidh.params.torsion.bases import starting_line
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.encoding import ByteReader, encode_elements
from sage_sidh.protocol.isogenies.chains import IsogenyChain, two_torsion
from sage_sidh.protocol.schemes.scheme import PrimeLike, Side
from sage_sidh.protocol.schemes.sidh import SIDH
from sage_sidh.protocol.validation import checked_basis, require


class CostelloHisilSIDH(SIDH):
    r"""
    The key exchange of [CH2017]_, §5. A public key is the abscissa `\alpha` of a point of order 2,
    then the three abscissas of :class:`SIDH`.

    Every odd step, of degree 3 too, is Algorithm 4, and finds its codomain by pushing `\alpha`.
    With ``optimal=False`` the chain is the simple loop of Algorithm 5. An even side takes one
    square root at the end, because its isogeny does not preserve `\alpha`.

    EXAMPLES::

        sage: from sage_sidh.protocol import CostelloHisilSIDH
        sage: simple, optimal = (CostelloHisilSIDH("4*3^2*5-1", flag) for flag in (False, True))
        sage: simple.public_key("A", 7) == optimal.public_key("A", 7)
        True
    """

    def __init__(self, prime: PrimeLike, optimal: bool = True) -> None:
        self.optimal = as_flag(optimal, "optimal")
        super().__init__(prime)

    def _arguments(self) -> tuple[object, ...]:
        return self.parameters, self.optimal

    def __repr__(self) -> str:
        text = super().__repr__()
        return text if self.optimal else f"{text}, by the simple loop"

    def _walk(
        self, torsion: Torsion, line: KummerLine, alpha: XPoint, triple: list[Element], secret: int
    ) -> IsogenyChain:
        """Return the secret isogeny from a curve with a point ``alpha`` of order 2."""
        chain = IsogenyChain(line, None if torsion.ell == 2 else alpha)
        kernel = self._kernel(torsion, line, triple, secret)
        strategy = torsion.strategy if self.optimal else None
        chain.extend(kernel, torsion.ell, torsion.exponent, strategy)
        return chain

    def public_key(self, side: Side, secret: int) -> bytes:
        r"""
        Return the public key of a secret ([CH2017]_, §5).

        EXAMPLES::

            sage: from sage_sidh.protocol import SIDH, CostelloHisilSIDH
            sage: key = CostelloHisilSIDH("p426").public_key("B", 7)
            sage: key[108:] == SIDH("p426").public_key("B", 7)
            True
        """
        own, other = self._own(side), self._other(side)
        line = starting_line(self.field)
        chain = self._walk(own, line, two_torsion(line), list(own.plain_basis_x), secret)
        alpha = self.field.div(*(chain.alpha or two_torsion(chain.codomain)))
        return encode_elements([alpha, *chain.images(other.plain_basis_x)], self.sizes.element)

    def shared_secret(self, side: Side, secret: int, public_key: bytes) -> bytes:
        r"""
        Return the encoded `j`-invariant that both parties reach ([CH2017]_, §5).

        EXAMPLES::

            sage: from sage_sidh.protocol import CostelloHisilSIDH
            sage: sidh = CostelloHisilSIDH("2^391*19^88-1")
            sage: alice = sidh.shared_secret("A", 11, sidh.public_key("B", 22))
            sage: alice == sidh.shared_secret("B", 22, sidh.public_key("A", 11))
            True
        """
        own = self._own(side)
        field, width = self.field, self.sizes.element
        reader = ByteReader(as_bytes(public_key, "public_key"), 4 * width, "the public key")
        alpha, *triple = (reader.element(width, field) for _ in range(4))
        line = checked_basis(own, triple)
        fault = "alpha is not a point of order 2 on the curve of the basis"
        require(alpha != ZERO, fault)
        require(field.div(*field.compile(a_from_alpha)(alpha, ONE)) == line.coefficient(), fault)
        return self._shared(self._walk(own, line, (alpha, ONE), triple, secret), width)
