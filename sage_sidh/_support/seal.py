r"""
The digest that each text file of ours carries of its own content, so that an edit is noticed.

A template puts :data:`BLANK_SEAL` near its beginning, before any text of the user's, and
:func:`sealed` fills in the digest of everything else. A byte-order mark and white space, such as
line ends, do not count, because editors and version control change them unasked.

The seal only decides whether a file may be replaced. Anyone can compute it, so ``check`` and
``recheck`` never look at it.

EXAMPLES::

    sage: from sage_sidh._support.seal import BLANK_SEAL, is_intact, sealed
    sage: data = sealed(f"// {BLANK_SEAL}\nconst A = 1;\n").encode()
    sage: is_intact(data), is_intact(data.replace(b"\n", b"\r\n"))
    (True, True)
    sage: is_intact(data + b"const B = 2;\n")
    False
"""

import re
from codecs import BOM_UTF8
from hashlib import sha256

_LABEL = "content-digest:"
_DIGITS = 32
_WHITE_SPACE = b" \t\r\n"
_PIECE_BYTES = 2**16

BLANK_SEAL = _LABEL + "0" * _DIGITS
SEAL = re.compile(rf"{_LABEL}([0-9a-f]{{{_DIGITS}}})".encode())


def _digest(data: bytes, seal: re.Match[bytes]) -> str:
    """Return the digest of a text without its seal, its white space and any byte-order mark."""
    digest = sha256(data[: seal.start()].removeprefix(BOM_UTF8).translate(None, _WHITE_SPACE))
    # Piece by piece, tables of megabytes stay in the processor's cache.
    for start in range(seal.end(), len(data), _PIECE_BYTES):
        digest.update(data[start : start + _PIECE_BYTES].translate(None, _WHITE_SPACE))
    return digest.hexdigest()[:_DIGITS]


def sealed(text: str) -> str:
    """Return a text with its blank seal filled in, if it has one."""
    data = text.encode(errors="replace")
    seal = SEAL.search(data)
    return text.replace(BLANK_SEAL, _LABEL + _digest(data, seal), 1) if seal else text


def is_intact(data: bytes) -> bool:
    """Return whether a text has a seal, and its first seal is the digest of the rest."""
    seal = SEAL.search(data)
    return seal is not None and seal[1].decode() == _digest(data, seal)
