r"""
The lengths of SIKE's keys, and of their parts, for a prime and two torsions.

EXAMPLES:

The sizes that SIKE publishes for SIKEp434 and SIKEp434_compressed::

    sage: from sage_sidh.params.key_sizes import KeySizes
    sage: sizes = KeySizes(bits=434, order_a=2^216, order_b=3^137, message=16)
    sage: sizes.public_key, sizes.compressed_public_key, sizes.compressed_ciphertext
    (330, 197, 236)
"""

from typing import NamedTuple

from sage_sidh.params.parameters import Parameters


def divide_up(a: int, b: int) -> int:
    """Return `a/b`, rounded up."""
    return (a + b - 1) // b


def byte_length(bits: int) -> int:
    """Return the bytes that hold ``bits`` bits."""
    return divide_up(bits, 8)


class KeySizes(NamedTuple):
    """Sizes in bytes. Alice has the torsion of the smaller prime, which is 2 in SIKE."""

    #: The bits of `p`.
    bits: int
    #: The orders of Alice's and Bob's torsions.
    order_a: int
    order_b: int
    #: The bytes of the message that is encapsulated.
    message: int

    @property
    def element(self) -> int:
        r"""An element of `\mathbb{F}_{p^2}`."""
        return 2 * byte_length(self.bits)

    @property
    def scalar_a(self) -> int:
        """A residue modulo Alice's order."""
        return byte_length((self.order_a - 1).bit_length())

    @property
    def scalar_b(self) -> int:
        """A residue modulo Bob's order."""
        return byte_length((self.order_b - 1).bit_length())

    @property
    def secret_b(self) -> int:
        """Bob's secret, which has one bit less than his order."""
        return byte_length(self.order_b.bit_length() - 1)

    @property
    def public_key(self) -> int:
        """Three abscissas."""
        return 3 * self.element

    @property
    def compressed_public_key(self) -> int:
        """Three scalars, the curve and three bytes of counters."""
        return 3 * self.scalar_b + self.element + 3

    @property
    def compressed_ciphertext(self) -> int:
        """Four scalars, the curve, two bytes of counters and the masked message."""
        return 4 * self.scalar_a + self.element + 2 + self.message


def compressed_secret_bits(parameters: Parameters) -> int:
    """
    Return the bits of the number that is tripled to give a compressed 3-power secret. With three
    bits fewer than the order, its triple stays below the order. A preset may ask for fewer.
    """
    published = parameters.prime.preset.compressed_secret_bits
    return published or max(0, parameters.torsion(3).order.bit_length() - 3)
