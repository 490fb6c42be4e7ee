r"""
The macros of Microsoft's PQCrypto-SIDH v3.5.1, and the primes and windows that it can run.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.targets.pqcrypto_macros import obstacle
    sage: obstacle(Parameters("p434")) is None
    True
    sage: obstacle(Parameters("2^4*3^3-1"))
    'its reduction needs p = -1 mod 2^64, so a power of 2 of at least 2^64'
"""

from sage_sidh.params.key_sizes import KeySizes, compressed_secret_bits
from sage_sidh.params.parameters import Parameters

#: Unreduced products reach about 64 p^2.
_SPARE_BITS = 6

#: Values that upstream publishes although its own pattern gives others. Neither affects a key.
_PUBLISHED = {
    "p610": {"MAX_INT_POINTS_BOB": 10, "UNCOMPRESSEDPK_BYTES": 480},
    "p751": {"MAX_INT_POINTS_BOB": 10},
}


def _sizes(parameters: Parameters) -> KeySizes:
    orders = (parameters.torsion(ell).order for ell in (2, 3))
    return KeySizes(parameters.prime.bits, next(orders), next(orders), parameters.message_bytes)


def order_words(parameters: Parameters) -> int:
    """Return the 64-bit words that hold either order."""
    return -(-max(parameters.torsion(ell).order.bit_length() for ell in (2, 3)) // 64)


def obstacle(parameters: Parameters) -> str | None:
    """Return why the library cannot run these parameters, if it cannot."""
    if not parameters.prime.is_sike_shaped:
        return "it needs a prime 2^a*3^b-1 with a >= 3 and b >= 1"
    two, three, sizes = parameters.torsion(2), parameters.torsion(3), _sizes(parameters)
    spare = -parameters.prime.bits % 64
    if two.exponent < 64:
        return "its reduction needs p = -1 mod 2^64, so a power of 2 of at least 2^64"
    if spare < _SPARE_BITS:
        return (
            f"its lazy reduction needs {_SPARE_BITS} spare bits in the top word, and p has {spare}"
        )
    if not two.window.has_torus_form:
        usable = [str(w) for w in range(3, 14) if two.exponent % w == 0]
        advice = f"try {' or '.join(usable)}" if usable else "there is none up to 13"
        return f"its window for 2 must be at least 3 and divide {two.exponent} ({advice})"
    if three.window.rows < 2:
        return f"its logarithms need two digits, so a window for 3 below {three.exponent}"
    if 64 * order_words(parameters) - two.exponent >= 64:
        return (
            "it masks 2-power scalars by a shift that is undefined unless they reach the top word"
        )
    if sizes.compressed_public_key > sizes.compressed_ciphertext:
        return "its compressed public key would overflow a buffer that is sized for the ciphertext"
    if sizes.scalar_a > sizes.scalar_b:
        return "Bob's compressed key would overflow a buffer that is sized for Alice's"
    return None


def macros(parameters: Parameters, name: str) -> dict[str, dict[str, int]]:
    """Return the numeric macros, grouped by the condition under which they hold."""
    two, three, sizes = parameters.torsion(2), parameters.torsion(3), _sizes(parameters)
    bits, message, element = sizes.bits, sizes.message, sizes.element
    words, order = -(-bits // 64), order_words(parameters)
    secret_bits = compressed_secret_bits(parameters)

    def mask(kept: int, byte: int) -> int:
        return 2 ** min(8, max(0, kept - 8 * byte)) - 1

    def by_word(halves: int) -> dict[str, int]:
        return {
            "NWORDS_FIELD": halves * words,
            "MAXWORDS_FIELD": halves * words,
            "NWORDS_ORDER": halves * order,
            f"{name}_ZERO_WORDS": two.exponent * halves // 64,
        }

    def api(public_key: int, secret: int, ciphertext: int) -> dict[str, int]:
        return {
            "CRYPTO_SECRETKEYBYTES": message + secret + public_key,
            "CRYPTO_PUBLICKEYBYTES": public_key,
            "CRYPTO_CIPHERTEXTBYTES": ciphertext,
            "SIDH_PUBLICKEYBYTES": public_key,
        }

    common = {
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
        "MASK_ALICE": mask(two.exponent, sizes.scalar_a - 1),
        "MASK_BOB": mask(three.order.bit_length() - 1, sizes.secret_b - 1),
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
        "MASK2_BOB": mask(secret_bits, sizes.secret_b - 1),
        "MASK3_BOB": mask(secret_bits, sizes.secret_b - 2),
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
        common[f"W_{ell}"] = window.width
        common[f"ELL{ell}_W"] = ell**window.width
        common[f"ELL{ell}_EMODW"] = ell ** (window.exponent % window.width)
        common[f"DLEN_{ell}"] = window.rows
        common[f"PLEN_{ell}"] = window.rows + 1
    return {
        "common": common | _PUBLISHED.get(parameters.prime.preset.name, {}),
        "word32": by_word(2),
        "word64": by_word(1),
        "plain": api(sizes.public_key, sizes.secret_b, sizes.public_key + message),
        "compressed": api(
            sizes.compressed_public_key, sizes.scalar_a + element, sizes.compressed_ciphertext
        ),
    }
