"""
The key encapsulation SIKE, plain and compressed.

One party, the holder, publishes a key of the exchange. The sender draws a message, hashes it to
get a secret of its own, and sends its own key together with the message, masked by a hash of the
shared `j`-invariant. The holder unmasks the message, derives the sender's secret again, and checks
that it gives the key that was sent. If not, the holder uses a stored random string in place of the
message, so that the sender cannot tell. The result is a hash of the message and the ciphertext.
"""

import os
from abc import ABC, abstractmethod
from functools import lru_cache
from hashlib import shake_256
from typing import NamedTuple

from sage_sidh._support.arguments import as_bytes, as_flag
from sage_sidh.arithmetic.field import ONE
from sage_sidh.protocol.encoding import ByteReader, MalformedError, encode_elements, encode_integers
from sage_sidh.protocol.schemes.compressed import CompressedSIDH
from sage_sidh.protocol.schemes.scheme import OnParameters, PrimeLike, Random, Side, draw
from sage_sidh.protocol.schemes.sidh import SIDH
from sage_sidh.protocol.validation import require

_NOT_HONEST = "the ciphertext is not the encryption of its message"


class _Lengths(NamedTuple):
    """Lengths in bytes. A secret key is the first four parts, in this order."""

    #: A message, and so also the string that replaces a rejected one.
    message: int
    scalar: int
    public_key: int
    #: What else the holder keeps, to check a ciphertext with.
    appendix: int
    ciphertext: int


class _SecretKey(NamedTuple):
    rejection: bytes
    secret: int
    #: The public key and the appendix.
    derived: bytes


class _KEM(OnParameters, ABC):
    """The Fujisaki-Okamoto transform of [PDJ2020]_, Algorithm 6.1."""

    #: Which side holds the long-term key, and which sends.
    _holder: Side
    _sender: Side

    def __init__(self, exchange: SIDH | CompressedSIDH, lengths: _Lengths) -> None:
        self.exchange = exchange
        self.parameters = exchange.parameters
        self._lengths = lengths
        # Validating a secret key repeats its generation, which has often only just happened.
        self._derived = lru_cache(maxsize=1)(self._derive)

    @abstractmethod
    def _derive(self, secret: int) -> bytes:
        """Return what a secret key holds after its scalar: the public key and any appendix."""

    @abstractmethod
    def _send(self, secret: int) -> bytes:
        """Return the part of the ciphertext that depends on the sender's secret alone."""

    @abstractmethod
    def _open(self, key: _SecretKey, sent: bytes, masked: bytes) -> bytes:
        """Return the message of an honest ciphertext, or raise the fault."""

    def _hash(self, data: bytes) -> bytes:
        return shake_256(data).digest(self._lengths.message)

    def _mask(self, message: bytes, shared: bytes) -> bytes:
        return bytes(a ^ b for a, b in zip(message, self._hash(shared)))

    def _ephemeral(self, message: bytes, public_key: bytes) -> int:
        """Return the sender's secret, which the message and the holder's key determine."""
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
        rejection = draw(random, self._lengths.message)
        secret = self.exchange.secret(self._holder, random)
        derived = self._derived(secret)
        scalar = encode_integers([secret], self._lengths.scalar)
        return derived[: self._lengths.public_key], rejection + scalar + derived

    def encapsulate(self, public_key: bytes, random: Random = os.urandom) -> tuple[bytes, bytes]:
        r"""
        Return a ciphertext and its shared secret. A malformed key raises an error.

        EXAMPLES::

            sage: from sage_sidh.protocol import CompressedSIKE
            sage: sike = CompressedSIKE("p434")
            sage: [len(part) for part in sike.encapsulate(sike.keypair()[0])]
            [236, 16]
        """
        public_key = as_bytes(public_key, "public_key")
        message = draw(random, self._lengths.message)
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
        explain, ciphertext = as_flag(explain, "explain"), as_bytes(ciphertext, "ciphertext")
        key, lengths = self._read_secret_key(as_bytes(secret_key, "secret_key")), self._lengths
        reader = ByteReader(ciphertext, lengths.ciphertext, "the ciphertext")
        sent = reader.raw(lengths.ciphertext - lengths.message)
        masked = reader.raw(lengths.message)
        try:
            message = self._open(key, sent, masked)
        except MalformedError:
            if explain:
                raise
            message = key.rejection
        return self._hash(message + ciphertext)

    def _read_secret_key(self, data: bytes) -> _SecretKey:
        """Return the parts of a secret key, which must belong together."""
        lengths = self._lengths
        tail = lengths.public_key + lengths.appendix
        reader = ByteReader(data, lengths.message + lengths.scalar + tail, "the secret key")
        bits = self.exchange.torsions[self._holder].order.bit_length() - 1
        rejection = reader.raw(lengths.message)
        secret = reader.scalar(lengths.scalar, 2**bits, "the secret scalar")
        derived = reader.raw(tail)
        require(derived == self._derived(secret), "the secret key's parts do not belong together")
        return _SecretKey(rejection, secret, derived)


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
        lengths = _Lengths(
            message=sizes.message,
            scalar=sizes.secret_b,
            public_key=sizes.public_key,
            appendix=0,
            ciphertext=sizes.public_key + sizes.message,
        )
        super().__init__(exchange, lengths)

    def _derive(self, secret: int) -> bytes:
        return self.exchange.public_key("B", secret)

    def _send(self, secret: int) -> bytes:
        return self.exchange.public_key("A", secret)

    def _open(self, key: _SecretKey, sent: bytes, masked: bytes) -> bytes:
        message = self._mask(masked, self.exchange.shared_secret("B", key.secret, sent))
        require(self._send(self._ephemeral(message, key.derived)) == sent, _NOT_HONEST)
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
        lengths = _Lengths(
            message=sizes.message,
            scalar=sizes.scalar_a,
            public_key=sizes.compressed_public_key,
            appendix=sizes.element,
            ciphertext=sizes.compressed_ciphertext,
        )
        super().__init__(exchange, lengths)

    def _derive(self, secret: int) -> bytes:
        exchange = self.exchange
        chain, kernel = exchange._start("A", secret)
        abscissa = encode_elements([exchange.field.div(*kernel)], self._lengths.appendix)
        return exchange._compress_a(chain) + abscissa

    def _send(self, secret: int) -> bytes:
        chain, _ = self.exchange._start("B", secret)
        scalars, a, basis = self.exchange._decompose_b(chain)
        tail = basis.square, basis.counter
        return self.exchange._encode(scalars, self._lengths.scalar, a, tail)

    def _open(self, key: _SecretKey, sent: bytes, masked: bytes) -> bytes:
        exchange, lengths, field = self.exchange, self._lengths, self.exchange.field
        reader = ByteReader(sent, len(sent), "the ciphertext")
        scalars = [reader.scalar(lengths.scalar, exchange.torsions["A"].order) for _ in range(4)]
        a = reader.element(exchange.sizes.element, field)
        square, counter = reader.raw(2)
        basis = exchange._entangled(a, square, counter)
        received = exchange._receive("A", key.secret, a, basis, scalars)
        message = self._mask(masked, received.shared)

        # An honest sender's isogeny takes our first kernel to the one that the scalars gave.
        stored = ByteReader(key.derived, len(key.derived), "the secret key")
        public_key = stored.raw(lengths.public_key)
        first_kernel = stored.element(lengths.appendix, field), ONE
        chain, _ = exchange._start("B", self._ephemeral(message, public_key))
        line = exchange._bases.line(a)
        image = line.multiply(chain(first_kernel), received.unit)
        require(line.equal(image, received.kernel), _NOT_HONEST)
        return message
