"""The key encapsulation SIKE, plain and compressed."""

import os
from abc import ABC, abstractmethod
from functools import lru_cache
from hashlib import shake_256

from sage_sidh._support.arguments import require_flags
from sage_sidh.arithmetic.field import ONE
from sage_sidh.protocol.encoding import ByteReader, MalformedError, encode_elements, encode_integers
from sage_sidh.protocol.schemes.compressed import CompressedSIDH
from sage_sidh.protocol.schemes.scheme import PrimeLike, Random, Side
from sage_sidh.protocol.schemes.sidh import SIDH
from sage_sidh.protocol.validation import require


class _KEM(ABC):
    """The Fujisaki-Okamoto transform of [PDJ2020]_, Algorithm 6.1."""

    #: Which side holds the long-term key, and which sends.
    _holder: Side
    _sender: Side

    def __init__(self, exchange: SIDH | CompressedSIDH, lengths: tuple[int, int, int, int]) -> None:
        self.exchange = exchange
        self._message = exchange.sizes.message
        self._scalar, self._public, self._appendix, self._ciphertext = lengths
        # Validating a secret key repeats its generation, which has often only just happened.
        self._derived = lru_cache(maxsize=1)(self._derive)

    def __repr__(self) -> str:
        return f"{type(self).__name__} on {self.exchange.parameters.prime!r}"

    @abstractmethod
    def _derive(self, secret: int) -> bytes:
        """Return what a secret key holds after its scalar: the public key and any appendix."""

    @abstractmethod
    def _send(self, secret: int) -> bytes:
        """Return the part of the ciphertext that depends on the sender's secret alone."""

    @abstractmethod
    def _open(self, secret: int, derived: bytes, sent: bytes, masked: bytes) -> bytes:
        """Return the message of an honest ciphertext, or raise the fault."""

    def _hash(self, data: bytes) -> bytes:
        return shake_256(data).digest(self._message)

    def _mask(self, message: bytes, shared: bytes) -> bytes:
        return bytes(a ^ b for a, b in zip(message, self._hash(shared)))

    def _ephemeral(self, message: bytes, public_key: bytes) -> int:
        self.exchange._note("message", lambda: message)
        return self.exchange.secret(self._sender, shake_256(message + public_key).digest)

    def keypair(self, random: Random = os.urandom) -> tuple[bytes, bytes]:
        r"""
        Return a public key and a secret key ([PDJ2020]_, Algorithm 6.1).

        EXAMPLES::

            sage: from sage_sidh.protocol import SIKE
            sage: [len(key) for key in SIKE("p434").keypair()]
            [330, 374]
        """
        rejection = random(self._message)
        secret = self.exchange.secret(self._holder, random)
        derived = self._derived(secret)
        return derived[: self._public], rejection + encode_integers(
            [secret], self._scalar
        ) + derived

    def encapsulate(self, public_key: bytes, random: Random = os.urandom) -> tuple[bytes, bytes]:
        r"""
        Return a ciphertext and its shared secret. A malformed key raises an error.

        EXAMPLES::

            sage: from sage_sidh.protocol import CompressedSIKE
            sage: sike = CompressedSIKE("p434")
            sage: [len(part) for part in sike.encapsulate(sike.keypair()[0])]
            [236, 16]
        """
        message = random(self._message)
        secret = self._ephemeral(message, public_key)
        shared = self.exchange.shared_secret(self._sender, secret, public_key)
        ciphertext = self._send(secret) + self._mask(message, shared)
        return ciphertext, self._hash(message + ciphertext)

    def decapsulate(self, secret_key: bytes, ciphertext: bytes, explain: bool = False) -> bytes:
        r"""
        Return the shared secret. A bad secret key or a wrong length raises an error. Any other
        fault gives the hash of a secret string instead, unless ``explain`` asks for the error.

        EXAMPLES::

            sage: from sage_sidh.protocol import SIKE
            sage: sike = SIKE("p434"); public_key, secret_key = sike.keypair()
            sage: ciphertext, shared = sike.encapsulate(public_key)
            sage: sike.decapsulate(secret_key, ciphertext) == shared
            True
            sage: sike.decapsulate(secret_key, ciphertext[:-16] + bytes(16), explain=True)
            Traceback (most recent call last):
            ...
            MalformedError: the ciphertext is not the encryption of its message
        """
        require_flags(explain=explain)
        tail = self._public + self._appendix
        key = ByteReader(secret_key, self._message + self._scalar + tail, "the secret key")
        rejection = key.raw(self._message)
        bits = self.exchange.torsions[self._holder].order.bit_length() - 1
        secret, derived = key.scalar(self._scalar, 2**bits, "the secret scalar"), key.raw(tail)
        require(derived == self._derived(secret), "the secret key's parts do not belong together")
        received = ByteReader(ciphertext, self._ciphertext, "the ciphertext")
        sent, masked = received.raw(self._ciphertext - self._message), received.raw(self._message)
        try:
            message = self._open(secret, derived, sent, masked)
        except MalformedError:
            if explain:
                raise
            message = rejection
        return self._hash(message + ciphertext)


_NOT_HONEST = "the ciphertext is not the encryption of its message"


class SIKE(_KEM):
    r"""
    The broken key encapsulation SIKE, on any prime that :class:`SIDH` accepts. Bob holds the key.

    EXAMPLES::

        sage: from sage_sidh.protocol import SIKE
        sage: SIKE("p434")
        SIKE on p434 = 2^216*3^137-1
    """

    _holder, _sender = "B", "A"

    def __init__(self, prime: PrimeLike) -> None:
        exchange = SIDH(prime)
        sizes = exchange.sizes
        ciphertext = sizes.public_key + sizes.message
        super().__init__(exchange, (sizes.secret_b, sizes.public_key, 0, ciphertext))

    def _derive(self, secret: int) -> bytes:
        return self.exchange.public_key("B", secret)

    def _send(self, secret: int) -> bytes:
        return self.exchange.public_key("A", secret)

    def _open(self, secret: int, derived: bytes, sent: bytes, masked: bytes) -> bytes:
        message = self._mask(masked, self.exchange.shared_secret("B", secret, sent))
        require(self._send(self._ephemeral(message, derived)) == sent, _NOT_HONEST)
        return message


class CompressedSIKE(_KEM):
    r"""
    SIKE with compressed keys, four-scalar ciphertexts and the fast decapsulation check of
    [PDJ2020]_, §6. Alice holds the key.

    The check looks at one abscissa, so it is weaker than encrypting again: it accepts a ciphertext
    whose four scalars are negated, for instance.

    EXAMPLES::

        sage: from sage_sidh.protocol import CompressedSIKE
        sage: sike = CompressedSIKE("p434"); public_key, secret_key = sike.keypair()
        sage: ciphertext, shared = sike.encapsulate(public_key)
        sage: sike.decapsulate(secret_key, ciphertext) == shared
        True
    """

    _holder, _sender = "A", "B"
    exchange: CompressedSIDH

    def __init__(self, prime: PrimeLike) -> None:
        exchange = CompressedSIDH(prime)
        sizes = exchange.sizes
        lengths = sizes.compressed_public_key, sizes.element, sizes.compressed_ciphertext
        super().__init__(exchange, (sizes.scalar_a, *lengths))

    def _derive(self, secret: int) -> bytes:
        exchange = self.exchange
        chain, kernel = exchange._start("A", secret)
        abscissa = encode_elements([exchange.field.div(*kernel)], self._appendix)
        return exchange._compress_a(chain) + abscissa

    def _send(self, secret: int) -> bytes:
        exchange = self.exchange
        scalars, a, basis = exchange._decompose_b(exchange._start("B", secret)[0])
        return exchange._encode(scalars, self._scalar, a, (basis.square, basis.counter))

    def _open(self, secret: int, derived: bytes, sent: bytes, masked: bytes) -> bytes:
        exchange, width = self.exchange, self._appendix
        reader = ByteReader(sent + derived[-width:], len(sent) + width, "the ciphertext")
        scalars = [reader.scalar(self._scalar, exchange.torsions["A"].order) for _ in range(4)]
        a = reader.element(width, exchange.field)
        basis = exchange._entangled(a, *reader.raw(2))
        shared, kernel, t = exchange._receive("A", secret, a, basis, scalars)
        message = self._mask(masked, shared)
        chain, _ = exchange._start("B", self._ephemeral(message, derived[:-width]))
        line = exchange._bases.line(a)
        image = chain((reader.element(width, exchange.field), ONE))
        require(line.equal(line.multiply(image, t), kernel), _NOT_HONEST)
        return message
