"""NIST's deterministic random generator, from which the known-answer files are made."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from sage_sidh._support.arguments import as_bytes, as_integer
from sage_sidh._support.errors import InputError

SEED_BYTES = 48


class DRBG:
    r"""
    The AES-256 CTR-DRBG of NIST SP 800-90A, without derivation function. Calling it draws bytes.

    EXAMPLES:

    The seed of the first record of every one of NIST's known-answer files begins like this::

        sage: from sage_sidh.protocol import DRBG
        sage: DRBG(bytes(range(48)))(48).hex()[:16]
        '061550234d158c5e'
    """

    def __init__(self, seed: bytes) -> None:
        seed = as_bytes(seed, "seed")
        if len(seed) != SEED_BYTES:
            raise InputError(f"a seed has {SEED_BYTES} bytes, not {len(seed)}")
        self._key, self._counter = bytes(32), 0
        self._mix(seed)

    def __repr__(self) -> str:
        return "AES-256 CTR-DRBG"

    def _encrypt(self, data: bytes) -> bytes:
        """Add the next blocks of the key stream to ``data``."""
        first = ((self._counter + 1) % 2**128).to_bytes(16, "big")
        self._counter += (len(data) + 15) // 16
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(data)

    def _mix(self, data: bytes) -> None:
        """Replace the key and the counter: the standard's update function."""
        state = self._encrypt(data)
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")

    def __call__(self, length: int) -> bytes:
        length = as_integer(length, "length")
        if length < 0:
            raise InputError(f"length must not be negative, but is {length}")
        drawn = self._encrypt(bytes(length))
        self._mix(bytes(SEED_BYTES))
        return drawn
