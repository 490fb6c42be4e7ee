"""Malformed keys are refused by name, and malformed ciphertexts are rejected implicitly."""

import random
from hashlib import shake_256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sage_sidh import Parameters
from sage_sidh.protocol import DRBG, SIDH, SIKE, CompressedSIDH, CompressedSIKE, MalformedError

PARAMETERS = Parameters("2^71*3^48-1")
P, ORDER_A, ORDER_B = PARAMETERS.p, 2**71, 3**48
FP, SCALAR_A, SCALAR_B, MESSAGE = 19, 9, 10, 16


class Run:
    def __init__(self, scheme):
        self.sike, draw = scheme(PARAMETERS), DRBG(bytes(48))
        self.public, self.secret = self.sike.keypair(draw)
        self.ciphertext, self.shared = self.sike.encapsulate(self.public, draw)


PLAIN, SHORT = Run(SIKE), Run(CompressedSIKE)


def put(data, start, width, value):
    start %= len(data)
    return data[:start] + int(value).to_bytes(width, "little") + data[start + width :]


def encoded(*elements):
    parts = (part for z in elements for part in z.polynomial().padded_list(2))
    return b"".join(int(part).to_bytes(FP, "little") for part in parts)


def triple(R, S):
    return encoded(R.x(), S.x(), (R - S).x())


def bad_triples():
    R, S = PARAMETERS.basis(2)
    field = PARAMETERS.field()
    # On the singular curve with A = 2, x = t^2 for t in the group of a conic.
    x, y = field(4), field(9)
    singular = (x * y - 1) ** 2 / (field(2) * (y + 1) + 3 * (x + 1)) ** 2
    yield triple(R, S)[:-1], "wrong length"
    yield put(triple(R, S), 0, FP, P), "not reduced"
    yield put(triple(R, S), 0, 2 * FP, 0), "abscissa is zero"
    yield encoded(x, y, singular), "singular"
    yield triple(2 * R, S), "order"
    yield triple(S + 2 * R, S), "dependent"
    yield triple(S, R), r"above \(0, 0\)"
    yield triple(*PARAMETERS.basis(3)), "order"


@pytest.mark.parametrize(("key", "fault"), list(bad_triples()), ids=range(8))
def test_plain_public_keys(key, fault):
    with pytest.raises(MalformedError, match=fault):
        PLAIN.sike.encapsulate(key)


def bad_compressed_keys():
    key, curve = SHORT.public, 3 * SCALAR_B
    flag = key[-3] & 128
    yield key + b"\0", "wrong length"
    yield put(key, 0, SCALAR_B, ORDER_B), "scalar is not reduced"
    yield put(key, curve, FP, P), "element is not reduced"
    yield put(key, curve, 2 * FP, 2), "singular"
    yield put(key, curve, 2 * FP, P - 2), "singular"
    yield put(key, curve, 2 * FP, 0), "A = 0"
    yield put(key, curve, 2 * FP, 12345), "p \\+ 1|class|order"
    yield put(key, -3, 1, flag), "counters"
    yield put(key, -2, 1, key[-3] & 127), "counters"
    yield put(key, -2, 1, 255), "counters"
    yield put(key, -1, 1, key[-1] | 4), "spare bits"
    yield put(key, -1, 1, key[-1] ^ 1), "side bits"
    yield put(put(key, -3, 1, key[-3] | 128), 0, SCALAR_B, 1), "flag"
    yield put(key, 0, 3 * SCALAR_B, 0), "basis|dependent"


@pytest.mark.parametrize(("key", "fault"), list(bad_compressed_keys()), ids=range(14))
def test_compressed_public_keys(key, fault):
    with pytest.raises(MalformedError, match=fault):
        SHORT.sike.encapsulate(key)


def bad_ciphertexts():
    text, curve = SHORT.ciphertext, 4 * SCALAR_A
    yield SHORT, put(text, 0, SCALAR_A, ORDER_A), "not reduced"
    yield SHORT, put(text, 0, 4 * SCALAR_A, 0), "basis|dependent"
    yield SHORT, put(text, curve, 2 * FP, 0), "A = 0"
    yield SHORT, put(text, curve, 2 * FP, 2), "singular"
    field = PARAMETERS.field()
    a = next(a for k in range(1, 99) if not ((a := field([k, 1])) ** 2 - 4).is_square())
    yield SHORT, text[:curve] + encoded(a) + text[curve + 2 * FP :], "square"
    yield SHORT, put(text, -MESSAGE - 2, 1, 2), "square"
    yield SHORT, put(text, -MESSAGE - 2, 1, text[-MESSAGE - 2] ^ 1), "square"
    yield SHORT, put(text, -MESSAGE - 1, 1, 255), "counter"
    yield SHORT, put(text, -1, 1, text[-1] ^ 1), "not the encryption"
    yield PLAIN, bytes(len(PLAIN.ciphertext)), "zero"
    yield PLAIN, triple(*PARAMETERS.basis(3)) + bytes(MESSAGE), "not the encryption"


@pytest.mark.parametrize(("run", "text", "fault"), list(bad_ciphertexts()), ids=range(11))
def test_ciphertexts(run, text, fault):
    rejection = shake_256(run.secret[:MESSAGE] + text).digest(MESSAGE)
    assert run.sike.decapsulate(run.secret, text) == rejection
    with pytest.raises(MalformedError, match=fault):
        run.sike.decapsulate(run.secret, text, explain=True)


@pytest.mark.parametrize(
    ("run", "secret", "fault"),
    [
        (PLAIN, PLAIN.secret[1:], "wrong length"),
        (PLAIN, put(PLAIN.secret, MESSAGE, SCALAR_B, 2**76), "not reduced"),
        (PLAIN, put(PLAIN.secret, MESSAGE, SCALAR_B, 5), "belong"),
        (SHORT, put(SHORT.secret, MESSAGE, SCALAR_A, ORDER_A), "not reduced"),
        (SHORT, put(SHORT.secret, MESSAGE, SCALAR_A, 5), "multiple of 2"),
        (SHORT, put(SHORT.secret, -FP, FP, 1), "belong"),
    ],
    ids=range(6),
)
def test_secret_keys(run, secret, fault):
    with pytest.raises(MalformedError, match=fault):
        run.sike.decapsulate(secret, run.ciphertext)


def test_secrets_of_a_key_exchange():
    with pytest.raises(MalformedError, match="multiple of 3"):
        CompressedSIDH(PARAMETERS).public_key("B", 4)
    with pytest.raises(MalformedError, match="out of range"):
        SIDH(PARAMETERS).public_key("A", ORDER_A)
    with pytest.raises(MalformedError, match="wrong length"):
        SHORT.sike.decapsulate(SHORT.secret, SHORT.ciphertext[1:])


@given(st.sampled_from([PLAIN, SHORT]), st.integers(0, 2**32))
def test_any_changed_bit_of_a_ciphertext_changes_the_secret(run, seed):
    dice = random.Random(seed)
    position = dice.randrange(len(run.ciphertext))
    text = put(run.ciphertext, position, 1, run.ciphertext[position] ^ 1 << dice.randrange(8))
    assert run.sike.decapsulate(run.secret, text) != run.shared
