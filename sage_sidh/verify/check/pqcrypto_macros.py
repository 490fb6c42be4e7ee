r"""
What each numeric macro of Microsoft's PQCrypto-SIDH means, for a prime `p = 2^a 3^b - 1`.

Alice has the torsion of order `2^a`, and Bob that of order `3^b`. A macro follows from the prime,
from the arrays that it describes, or from a choice that the files state, such as the length of a
message. Some also depend on the *build*: the size of a word, and whether keys are compressed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sage_sidh.verify.check.base_field import BaseField, ceiling
from sage_sidh.verify.check.constants import P610, compressed_secret_bits
from sage_sidh.verify.check.file_checker import FileChecker
from sage_sidh.verify.check.pqcrypto_tables import scalar_limbs
from sage_sidh.verify.check.remarks import Unjudged
from sage_sidh.verify.check.strategies import walk_strategy


class NoTable(Exception):
    """The files lack the table that a macro describes, as a header checked alone does."""


def _bytes(bits: int) -> int:
    return ceiling(bits, 8)


def _byte_of_mask(bits: int, byte: int) -> int:
    """Return one byte of the number whose low ``bits`` bits are set."""
    return ((2**bits - 1) >> (8 * byte)) & 0xFF if byte >= 0 else 0xFF


@dataclass(frozen=True)
class Facts:
    """What the macros describe, in one build. Sizes are in bytes."""

    file: FileChecker
    word: int = 64
    compressed: bool = False

    @property
    def field(self) -> BaseField:
        """The prime and its field."""
        return self.file.field

    @property
    def field_bits(self) -> int:
        """The bits of an element, padded to whole 64-bit limbs."""
        return 64 * ceiling(self.field.bits, 64)

    @property
    def scalar_bits(self) -> int:
        """The same for a scalar."""
        return 64 * scalar_limbs(self.field)

    @property
    def element(self) -> int:
        r"""An encoded element of `\mathbb{F}_{p^2}`."""
        return 2 * _bytes(self.field.bits)

    @property
    def alice_secret(self) -> int:
        """A residue modulo `2^a`, which is also Alice's secret."""
        return _bytes(self.field.exponents[2])

    @property
    def bob_bits(self) -> int:
        """The bits of `3^b`."""
        return self.field.order(3).bit_length()

    @property
    def bob_secret(self) -> int:
        """Bob's secret, which has one bit less than his order and so stays below it."""
        return _bytes(self.bob_bits - 1)

    @property
    def public_key(self) -> int:
        """Three abscissas; or three scalars, a curve and three bytes of counters."""
        if self.compressed:
            return 3 * _bytes(self.bob_bits) + self.element + 3
        return 3 * self.element

    @property
    def either_public_key(self) -> int:
        """Room for the key of Alice or of Bob, whose compressed one has three 2-power scalars."""
        if self.compressed:
            return max(self.public_key, 3 * self.alice_secret + self.element + 3)
        return self.public_key

    @property
    def secret_key(self) -> int:
        """A message, a secret and the public key. A compressed one also has a kernel's abscissa."""
        secret = self.alice_secret + self.element if self.compressed else self.bob_secret
        return self.message + secret + self.public_key

    @property
    def ciphertext(self) -> int:
        """The sender's key and the masked message."""
        key = self.sender_key(scalars=4) if self.compressed else self.public_key
        return key + self.message

    def sender_key(self, scalars: int) -> int:
        """Return the size of some 2-power scalars, a curve and two bytes of counters."""
        return scalars * self.alice_secret + self.element + 2

    def _chosen(self, name: str) -> int:
        value, _ = self.file.constant(name)
        if value < 1:
            raise Unjudged(f"it needs a length, and {name} is {value}")
        return value

    @property
    def message(self) -> int:
        """The length of a message, which is a choice. An API header states it by another name."""
        has_name = any("MSG_BYTES" in file.source.constants for file in self.file.family)
        return self._chosen("MSG_BYTES" if has_name else "CRYPTO_BYTES")

    def digits(self, ell: int) -> int:
        """Return the digits of a logarithm."""
        return ceiling(self.field.exponents[ell], self.file.window(ell))

    def entries(self, *roles: str) -> int:
        """Return the length of the shortest of some tables."""
        arrays = [f.arrays[role] for f in self.file.family for role in roles if role in f.arrays]
        if not arrays:
            raise self._no_table(roles[0])
        return min(len(array.array.words) // array.width for array in arrays)

    def _no_table(self, role: str) -> NoTable:
        return NoTable(f"it was not judged: no file given has {self.file.symbol(role)}")

    @property
    def entangled_entries(self) -> int:
        """The length of the Elligator tables for 2-power bases."""
        return self.entries("entangled_r_square", "entangled_r_nonsquare")

    def points_kept(self, ell: int) -> int:
        """Return the most points that any stored strategy of a torsion keeps."""
        role = f"ell{ell}_strategy"
        holders = [file for file in self.file.family if role in file.arrays]
        if not holders:
            raise self._no_table(role)
        return max(walk_strategy(file.find(role)) for file in holders)


@dataclass(frozen=True)
class Macro:
    """What a macro means, and the ``value`` that follows."""

    meaning: str
    value: Callable[[Facts], int]
    #: What in the build it depends on.
    varies: Literal["word", "keys"] | None = None
    #: Whether it sizes a buffer, so that a larger value is right too.
    is_capacity: bool = False


def _window_macros(ell: int) -> dict[str, Macro]:
    return {
        f"W_{ell}": Macro("the window of the tables", lambda f: f.file.window(ell)),
        f"ELL{ell}_W": Macro(f"{ell}^W_{ell}", lambda f: ell ** f.file.window(ell)),
        f"ELL{ell}_EMODW": Macro(
            f"{ell} to what W_{ell} leaves over of the exponent",
            lambda f: ell ** (f.field.exponents[ell] % f.file.window(ell)),
        ),
        f"DLEN_{ell}": Macro(f"the digits of a logarithm for W_{ell}", lambda f: f.digits(ell)),
        f"PLEN_{ell}": Macro(f"the length of a path for W_{ell}", lambda f: f.digits(ell) + 1),
    }


_FIELD_WORDS = Macro("the words of an element", lambda f: f.field_bits // f.word, varies="word")
_SCALAR_BITS = Macro("the bits of a scalar in whole limbs", lambda f: f.scalar_bits)
_ALICE_SECRET = Macro("the bytes of a 2-power scalar", lambda f: f.alice_secret)
_BOB_SECRET = Macro("the bytes of Bob's secret", lambda f: f.bob_secret)
_ELEMENT = Macro("the bytes of an element of GF(p^2)", lambda f: f.element)

#: The library puts the name of the prime before this.
ZERO_WORDS = "_ZERO_WORDS"

MACROS = {
    "NBITS_FIELD": Macro("the bits of p", lambda f: f.field.bits),
    "MAXBITS_FIELD": Macro("the bits of an element in whole limbs", lambda f: f.field_bits),
    "NWORDS64_FIELD": Macro("the limbs of an element", lambda f: f.field_bits // 64),
    "NWORDS_FIELD": _FIELD_WORDS,
    "MAXWORDS_FIELD": _FIELD_WORDS,
    ZERO_WORDS: Macro(
        "the low words of p + 1 that are zero",
        lambda f: f.field.exponents[2] // f.word,
        varies="word",
    ),
    "NBITS_ORDER": _SCALAR_BITS,
    "MAXBITS_ORDER": _SCALAR_BITS,
    "NWORDS64_ORDER": Macro("the limbs of a scalar", lambda f: f.scalar_bits // 64),
    "NWORDS_ORDER": Macro(
        "the words of a scalar", lambda f: f.scalar_bits // f.word, varies="word"
    ),
    "ALICE": Macro("the library's number for Alice", lambda f: 0),
    "BOB": Macro("the library's number for Bob", lambda f: 1),
    "PARAM_A": Macro("the A of the starting curve", lambda f: 6),
    "PARAM_C": Macro("the C of the starting curve", lambda f: 1),
    "OALICE_BITS": Macro("the power of 2 in p + 1", lambda f: f.field.exponents[2]),
    "OBOB_BITS": Macro("the bits of Bob's order", lambda f: f.bob_bits),
    "OBOB_EXPON": Macro("the power of 3 in p + 1", lambda f: f.field.exponents[3]),
    "MAX_Alice": Macro("the 4-isogenies in Alice's chain", lambda f: f.field.exponents[2] // 2),
    "MAX_Bob": Macro("the 3-isogenies in Bob's chain", lambda f: f.field.exponents[3]),
    "MAX_INT_POINTS_ALICE": Macro(
        "the points that Alice's strategy keeps", lambda f: f.points_kept(2), is_capacity=True
    ),
    "MAX_INT_POINTS_BOB": Macro(
        "the points that Bob's strategy keeps", lambda f: f.points_kept(3), is_capacity=True
    ),
    "MASK_ALICE": Macro(
        "the mask of the last byte of Alice's secret",
        lambda f: _byte_of_mask(f.field.exponents[2], f.alice_secret - 1),
    ),
    "MASK_BOB": Macro(
        "the mask of the last byte of Bob's secret",
        lambda f: _byte_of_mask(f.bob_bits - 1, f.bob_secret - 1),
    ),
    "MASK2_BOB": Macro(
        "the mask of the last byte of a third of Bob's compressed secret",
        lambda f: _byte_of_mask(compressed_secret_bits(f.field), f.bob_secret - 1),
    ),
    "MASK3_BOB": Macro(
        "the mask of the last byte but one of a third of Bob's compressed secret",
        lambda f: _byte_of_mask(compressed_secret_bits(f.field), f.bob_secret - 2),
    ),
    "SECRETKEY_A_BYTES": _ALICE_SECRET,
    "SIDH_SECRETKEYBYTES_A": _ALICE_SECRET,
    "ORDER_A_ENCODED_BYTES": _ALICE_SECRET,
    "SECRETKEY_B_BYTES": _BOB_SECRET,
    "SIDH_SECRETKEYBYTES_B": _BOB_SECRET,
    "ORDER_B_ENCODED_BYTES": Macro("the bytes of a 3-power scalar", lambda f: _bytes(f.bob_bits)),
    "FP2_ENCODED_BYTES": _ELEMENT,
    "SIDH_BYTES": _ELEMENT,
    "UNCOMPRESSEDPK_BYTES": Macro("the bytes of three abscissas", lambda f: 3 * f.element),
    "COMPRESSED_CHUNK_CT": Macro(
        "the bytes of a key with three 2-power scalars", lambda f: f.sender_key(scalars=3)
    ),
    "PARTIALLY_COMPRESSED_CHUNK_CT": Macro(
        "the bytes of a key with four 2-power scalars", lambda f: f.sender_key(scalars=4)
    ),
    "MSG_BYTES": Macro("as it is first defined", lambda f: f.message),
    "CRYPTO_BYTES": Macro("the same as MSG_BYTES", lambda f: f.message),
    "CRYPTO_PUBLICKEYBYTES": Macro(
        "the bytes of a public key", lambda f: f.public_key, varies="keys"
    ),
    "SIDH_PUBLICKEYBYTES": Macro(
        "the bytes of the longer public key", lambda f: f.either_public_key, varies="keys"
    ),
    "CRYPTO_SECRETKEYBYTES": Macro(
        "the bytes of a secret key for this MSG_BYTES", lambda f: f.secret_key, varies="keys"
    ),
    "CRYPTO_CIPHERTEXTBYTES": Macro(
        "the bytes of a ciphertext for this MSG_BYTES", lambda f: f.ciphertext, varies="keys"
    ),
    "TABLE_R_LEN": Macro("the entries of a table of r", lambda f: f.entangled_entries),
    "TABLE_V_LEN": Macro("two rows for each r", lambda f: 2 * f.entangled_entries),
    "TABLE_V3_LEN": Macro("the entries of v_3_torsion", lambda f: f.entries("elligator_v")),
    "W_2_1": Macro("one less than W_2", lambda f: f.file.window(2) - 1),
    **_window_macros(2),
    **_window_macros(3),
}

#: Those of the API headers. The internal header has the others.
API_MACROS = {name for name in MACROS if name.startswith(("CRYPTO_", "SIDH_"))}
#: Those that only compressed keys need.
COMPRESSED_MACROS = {
    name
    for name in MACROS
    if name.startswith(("MASK2", "MASK3", "ORDER_", "TABLE_", "W_", "ELL", "DLEN_", "PLEN_"))
    or "COMPRESSED" in name
}
#: What selects the forms of logarithm table that the library has.
FORM_FLAGS = ("COMPRESSED_TABLES", "ELL2_TORUS", "ELL3_FULL_SIGNED")


def macro_named(name: str) -> Macro | None:
    """Return the meaning of a macro, if it is one of the library's."""
    return MACROS.get(ZERO_WORDS if name.endswith(ZERO_WORDS) else name)


def is_published_slip(field: BaseField, name: str, value: int) -> bool:
    """Return whether this is the one wrong value that the library publishes, and never reads."""
    return field.exponents == P610 and (name, value) == ("UNCOMPRESSEDPK_BYTES", 480)


def array_lengths(field: BaseField) -> dict[str, int]:
    """Return the macros that give the lengths of arrays, as far as the prime fixes them."""
    return {
        "NWORDS64_FIELD": ceiling(field.bits, 64),
        "NWORDS64_ORDER": scalar_limbs(field),
        "OALICE_BITS": field.exponents[2],
        "OBOB_EXPON": field.exponents[3],
        "MAX_Alice": field.exponents[2] // 2,
        "MAX_Bob": field.exponents[3],
    }
