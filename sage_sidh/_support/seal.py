r"""
The digest that each text file of ours carries of its own content, so that an edit is noticed.

A template puts :data:`BLANK_SEAL` near its beginning, before any text of the user's, and
:func:`sealed` fills in the digest of everything else. A byte-order mark, line ends, trailing spaces
and blank lines do not count, because editors and version control change them unasked.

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

BLANK_SEAL = _LABEL + "0" * _DIGITS
SEAL = re.compile(rf"{_LABEL}([0-9a-f]{{{_DIGITS}}})".encode())


def bare_lines(data: bytes) -> bytes:
    """Return a text without what editors add or remove: see the top of this module."""
    lines = map(bytes.rstrip, data.removeprefix(BOM_UTF8).splitlines())
    return b"\n".join(filter(None, lines))


def _digest(blank: bytes) -> str:
    return sha256(bare_lines(blank)).hexdigest()[:_DIGITS]


def sealed(text: str) -> str:
    """Return a text with its first blank seal filled in."""
    return text.replace(BLANK_SEAL, _LABEL + _digest(text.encode(errors="replace")), 1)


def is_intact(data: bytes) -> bool:
    """Return whether a text has a seal, and its first seal is the digest of the rest."""
    seal = SEAL.search(data)
    if seal is None:
        return False
    return seal[1].decode() == _digest(data.replace(seal[0], BLANK_SEAL.encode(), 1))
