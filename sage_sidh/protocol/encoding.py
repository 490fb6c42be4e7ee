"""Keys as bytes: little-endian integers, fully reduced, real parts first."""

from collections.abc import Iterable

import gmpy2

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import Element, Field


class MalformedError(InputError):
    r"""
    A key or ciphertext that no honest party produces. The message names the fault.

    EXAMPLES::

        sage: from sage_sidh.protocol import SIKE
        sage: SIKE("p434").encapsulate(bytes(330))
        Traceback (most recent call last):
        ...
        MalformedError: an abscissa is zero
    """


def encode_integers(values: Iterable[int], width: int) -> bytes:
    """Return ``values`` in ``width`` bytes each."""
    return b"".join(int(value).to_bytes(width, "little") for value in values)


def encode_elements(elements: Iterable[Element], width: int) -> bytes:
    """Return ``elements`` in ``width`` bytes each."""
    return encode_integers((part for element in elements for part in element), width // 2)


class ByteReader:
    """
    Takes the fields of a key or ciphertext in turn, refusing any that is out of range. The
    ``data`` must have the given ``length``, and an error calls it ``what``.
    """

    def __init__(self, data: bytes, length: int, what: str) -> None:
        if len(data) != length:
            raise MalformedError(f"{what} has the wrong length: {len(data)} bytes, not {length}")
        self._rest = bytes(data)

    def raw(self, width: int) -> bytes:
        """Return the next bytes."""
        taken, self._rest = self._rest[:width], self._rest[width:]
        return taken

    def scalar(self, width: int, modulus: int, what: str = "a scalar") -> int:
        """Return the next integer, which must be less than ``modulus``."""
        value = int.from_bytes(self.raw(width), "little")
        if value >= modulus:
            raise MalformedError(f"{what} is not reduced")
        return value

    def element(self, width: int, field: Field) -> Element:
        """Return the next field element, whose two parts take ``width`` bytes together."""
        real = self.scalar(width // 2, field.p, "a field element")
        imaginary = self.scalar(width // 2, field.p, "a field element")
        return gmpy2.mpz(real), gmpy2.mpz(imaginary)
