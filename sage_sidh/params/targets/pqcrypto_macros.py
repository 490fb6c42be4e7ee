r"""
The macros of Microsoft's PQCrypto-SIDH v3.5.1, and the primes and windows that it can run.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.targets.pqcrypto_macros import compression_obstacle, obstacle
    sage: obstacle(Parameters("p434")) is None
    True
    sage: obstacle(Parameters("2^4*3^3-1"))
    'its reduction needs p = -1 mod 2^64, so a power of 2 of at least 2^64'
    sage: obstacle(Parameters("p377")), compression_obstacle(Parameters("p377"))
    (None, 'its window for 2 must be at least 3 and divide 191 (there is none up to 13)')
"""

from typing import NamedTuple

from sage_sidh.params.key_sizes import KeySizes, compressed_secret_bits, divide_up
from sage_sidh.params.parameters import Parameters

#: Unreduced products reach about 64 p^2.
_SPARE_BITS = 6
#: The windows for 2 that a refusal suggests. The torus form needs 3 bits. The upper end is only
#: advice: each further bit nearly doubles the table, which at 13 has 4096 entries in a row.
_SUGGESTED_WINDOWS = range(3, 14)

#: Values that the library publishes although its own pattern gives others. Neither affects a key.
_PUBLISHED = {
    "p610": {"MAX_INT_POINTS_BOB": 10, "UNCOMPRESSEDPK_BYTES": 480},
    "p751": {"MAX_INT_POINTS_BOB": 10},
}


class MacroGroups(NamedTuple):
    """The value of each numeric macro, grouped by the builds in which it holds."""

    common: dict[str, int]
    word32: dict[str, int]
    word64: dict[str, int]
    plain: dict[str, int]
    compressed: dict[str, int]


def _sizes(parameters: Parameters) -> KeySizes:
    return KeySizes(
        bits=parameters.prime.bits,
        order_a=parameters.torsion(2).order,
        order_b=parameters.torsion(3).order,
        message=parameters.message_bytes,
    )


def order_words(parameters: Parameters) -> int:
    """Return the 64-bit words that hold either order."""
    largest = max(parameters.torsion(2).order, parameters.torsion(3).order)
    return divide_up(largest.bit_length(), 64)


def obstacle(parameters: Parameters) -> str | None:
    """Return why the library cannot run this prime even with plain keys, if it cannot."""
    prime = parameters.prime
    if not prime.is_sike_shaped or prime.factors[3] < 2:
        return "it needs a prime 2^a*3^b-1 with a >= 64 and b >= 2"
    if prime.factors[2] < 64:
        return "its reduction needs p = -1 mod 2^64, so a power of 2 of at least 2^64"
    spare = -prime.bits % 64
    if spare < _SPARE_BITS:
        return (
            f"its lazy reduction needs {_SPARE_BITS} spare bits in the top word, and p has {spare}"
        )
    return None


def compression_obstacle(parameters: Parameters) -> str | None:
    """Return why the library cannot compress keys, for a prime that it can otherwise run."""
    two, three, sizes = parameters.torsion(2), parameters.torsion(3), _sizes(parameters)
    # The library cuts a scalar to 2^a by shifting a 64-bit mask right by MAXBITS_ORDER - a. That is
    # 64 or more if 3^b takes more words than 2^a fills, and C leaves such a shift undefined.
    mask_shift = 64 * order_words(parameters) - two.exponent
    if mask_shift >= 64:
        return (
            "it masks 2-power scalars by a shift that is undefined unless they reach the top word"
        )
    # A larger CRYPTO_CIPHERTEXTBYTES would be no cure: bytes that nothing writes would be sent.
    if sizes.compressed_public_key > sizes.compressed_ciphertext:
        return "its compressed public key would overflow a buffer that is sized for the ciphertext"
    if three.order.bit_length() <= 9:
        return "it masks two bytes of Bob's secret, which has only one"
    if not two.window.has_torus_form:
        usable = [f"--window 2={w}" for w in _SUGGESTED_WINDOWS if two.exponent % w == 0]
        widest = _SUGGESTED_WINDOWS[-1]
        advice = f"try {' or '.join(usable)}" if usable else f"there is none up to {widest}"
        return f"its window for 2 must be at least 3 and divide {two.exponent} ({advice})"
    if three.window.rows < 2:
        return f"its logarithms need two digits, so a window for 3 below {three.exponent}"
    return None


def _mask(bits: int, byte: int) -> int:
    """Return the mask for one byte of a little-endian number that is cut to ``bits`` bits."""
    bits_in_this_byte = min(8, max(0, bits - 8 * byte))
    return 2**bits_in_this_byte - 1


def _for_all_keys(parameters: Parameters) -> dict[str, int]:
    """Return the macros of the field, the torsions and the secrets."""
    two, three, sizes = parameters.torsion(2), parameters.torsion(3), _sizes(parameters)
    bits, message, element = sizes.bits, sizes.message, sizes.element
    words, order = divide_up(bits, 64), order_words(parameters)
    return {
        "NBITS_FIELD": bits,
        "MAXBITS_FIELD": 64 * words,
        "NWORDS64_FIELD": words,
        "NBITS_ORDER": 64 * order,
        "MAXBITS_ORDER": 64 * order,
        "NWORDS64_ORDER": order,
        "ALICE": 0,
        "BOB": 1,
        "OALICE_BITS": two.exponent,
        "OBOB_BITS": three.order.bit_length(),
        "OBOB_EXPON": three.exponent,
        "MASK_ALICE": _mask(two.exponent, sizes.scalar_a - 1),
        "MASK_BOB": _mask(three.order.bit_length() - 1, sizes.secret_b - 1),
        "PARAM_A": 6,
        "PARAM_C": 1,
        "MAX_INT_POINTS_ALICE": two.strategy.depth(),
        "MAX_INT_POINTS_BOB": three.strategy.depth(),
        "MAX_Alice": two.strategy.leaves,
        "MAX_Bob": three.strategy.leaves,
        "MSG_BYTES": message,
        "SECRETKEY_A_BYTES": sizes.scalar_a,
        "SECRETKEY_B_BYTES": sizes.secret_b,
        "FP2_ENCODED_BYTES": element,
        "CRYPTO_BYTES": message,
        "SIDH_SECRETKEYBYTES_A": sizes.scalar_a,
        "SIDH_SECRETKEYBYTES_B": sizes.secret_b,
        "SIDH_BYTES": element,
    }


def _for_compression(parameters: Parameters) -> dict[str, int]:
    """Return the macros that only compressed keys use."""
    two, three, sizes = parameters.torsion(2), parameters.torsion(3), _sizes(parameters)
    secret_bits, message = compressed_secret_bits(parameters), sizes.message
    values = {
        "MASK2_BOB": _mask(secret_bits, sizes.secret_b - 1),
        "MASK3_BOB": _mask(secret_bits, sizes.secret_b - 2),
        "ORDER_A_ENCODED_BYTES": sizes.scalar_a,
        "ORDER_B_ENCODED_BYTES": sizes.scalar_b,
        "PARTIALLY_COMPRESSED_CHUNK_CT": sizes.compressed_ciphertext - message,
        "COMPRESSED_CHUNK_CT": sizes.compressed_ciphertext - message - sizes.scalar_a,
        "UNCOMPRESSEDPK_BYTES": sizes.public_key,
        "TABLE_R_LEN": parameters.entangled_length,
        "TABLE_V_LEN": 2 * parameters.entangled_length,
        "TABLE_V3_LEN": parameters.elligator_length,
        "W_2_1": two.window.width - 1,
    }
    for ell, window in ((2, two.window), (3, three.window)):
        values[f"W_{ell}"] = window.width
        values[f"ELL{ell}_W"] = ell**window.width
        values[f"ELL{ell}_EMODW"] = ell ** (window.exponent % window.width)
        values[f"DLEN_{ell}"] = window.rows
        values[f"PLEN_{ell}"] = window.rows + 1
    return values


def _counts_of_words(parameters: Parameters, name: str, word: int) -> dict[str, int]:
    """Return the macros that depend on the size of a word. Arrays always fill 64-bit limbs."""
    per_limb = 64 // word
    field_words = per_limb * divide_up(parameters.prime.bits, 64)
    return {
        "NWORDS_FIELD": field_words,
        "MAXWORDS_FIELD": field_words,
        "NWORDS_ORDER": per_limb * order_words(parameters),
        f"{name}_ZERO_WORDS": parameters.torsion(2).exponent // word,
    }


def _api(
    *, message: int, public_key: int, bob_key: int, secret: int, ciphertext: int
) -> dict[str, int]:
    """Return the sizes of the library's interface, from those of their parts."""
    return {
        "CRYPTO_SECRETKEYBYTES": message + secret + public_key,
        "CRYPTO_PUBLICKEYBYTES": public_key,
        "CRYPTO_CIPHERTEXTBYTES": ciphertext,
        # In a key exchange, this one macro sizes the buffers for the keys of both parties.
        "SIDH_PUBLICKEYBYTES": max(public_key, bob_key),
    }


def macros(parameters: Parameters, name: str) -> MacroGroups:
    """Return the numeric macros. ``name`` is what the library is to call the prime."""
    sizes = _sizes(parameters)
    published = _PUBLISHED.get(parameters.prime.preset.name, {})
    return MacroGroups(
        common=_for_all_keys(parameters) | _for_compression(parameters) | published,
        word32=_counts_of_words(parameters, name, word=32),
        word64=_counts_of_words(parameters, name, word=64),
        plain=_api(
            message=sizes.message,
            public_key=sizes.public_key,
            bob_key=sizes.public_key,
            secret=sizes.secret_b,
            ciphertext=sizes.public_key + sizes.message,
        ),
        compressed=_api(
            message=sizes.message,
            public_key=sizes.compressed_public_key,
            bob_key=3 * sizes.scalar_a + sizes.element + 3,
            secret=sizes.scalar_a + sizes.element,
            ciphertext=sizes.compressed_ciphertext,
        ),
    )
