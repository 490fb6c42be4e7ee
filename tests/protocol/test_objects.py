"""The schemes and the pieces as a user holds them: compared, pickled, and given wrong arguments."""

import pickle

import pytest
from sage.all import GF, QQ, EllipticCurve

from sage_sidh import InputError, Parameters, protocol
from sage_sidh.examples import E, P, Q
from sage_sidh.protocol import DRBG, SIDH, SIDH2017, SIKE, CompressedSIDH, CostelloHisilSIDH

PRIME = "2^15*3^8-1"
EXCHANGES = [SIDH, CompressedSIDH, CostelloHisilSIDH, SIDH2017]


@pytest.mark.parametrize("kind", EXCHANGES)
def test_a_used_exchange_pickles_and_compares(kind):
    scheme = kind(PRIME)
    key = scheme.public_key("A", 6)
    copy = pickle.loads(pickle.dumps(scheme))
    assert copy == scheme == kind(PRIME) and hash(copy) == hash(scheme)
    assert copy.public_key("A", 6) == key
    assert scheme != kind("2^18*3^13-1")
    assert [other(PRIME) == scheme for other in EXCHANGES].count(True) == 1


@pytest.mark.parametrize("kind", [SIKE, protocol.CompressedSIKE])
def test_a_copy_of_an_encapsulation_keeps_its_options(kind):
    sike = kind(Parameters(PRIME, message_bytes=5))
    keys = sike.keypair(DRBG(bytes(48)))
    copy = pickle.loads(pickle.dumps(sike))
    assert copy == sike != kind(PRIME) and copy.keypair(DRBG(bytes(48))) == keys


def test_the_simple_loop_is_another_scheme():
    simple = CostelloHisilSIDH(PRIME, optimal=False)
    assert pickle.loads(pickle.dumps(simple)) == simple != CostelloHisilSIDH(PRIME)
    assert repr(simple) != repr(CostelloHisilSIDH(PRIME))


def test_compressed_points_pickle_and_compare():
    compressed = protocol.compress(16 * P, 16 * Q)
    copy = pickle.loads(pickle.dumps(compressed))
    assert copy == compressed != protocol.compress(16 * Q, 16 * P)
    assert hash(copy) == hash(compressed) and protocol.decompress(copy) == (16 * P, 16 * Q)


@pytest.mark.parametrize("kind", EXCHANGES)
@pytest.mark.parametrize("wrong", ["6", 6.0, None, [6], True], ids=repr)
def test_an_exchange_names_the_wrong_argument(kind, wrong):
    scheme = kind(PRIME)
    key = scheme.public_key("B", 6)
    if kind is SIDH2017:
        key = scheme.compress("B", key)
    calls = [
        ("side", lambda: scheme.secret(wrong)),
        ("random", lambda: scheme.secret("A", wrong)),
        ("the result of random", lambda: scheme.secret("A", lambda length: wrong)),
        ("side", lambda: scheme.public_key(wrong, 6)),
        ("secret", lambda: scheme.public_key("A", wrong)),
        ("secret", lambda: scheme.shared_secret("A", wrong, key)),
        ("(public|compressed)_key", lambda: scheme.shared_secret("A", 6, wrong)),
    ]
    for name, call in calls:
        with pytest.raises(InputError, match=f"^{name} must be"):
            call()


@pytest.mark.parametrize("wrong", ["6", 6.5, None, [6], E], ids=repr)
def test_the_other_functions_name_the_wrong_argument(wrong):
    sike, parameters = SIKE(PRIME), Parameters(431)
    _, secret_key = sike.keypair()
    calls = [
        ("random", lambda: sike.keypair(wrong if wrong is not E else 0)),
        ("public_key", lambda: sike.encapsulate(wrong)),
        ("secret_key", lambda: sike.decapsulate(wrong, b"")),
        ("ciphertext", lambda: sike.decapsulate(secret_key, wrong)),
        ("seed", lambda: DRBG(wrong)),
        ("length", lambda: DRBG(bytes(48))(wrong)),
        ("curve", lambda: protocol.torsion_basis(wrong if wrong is not E else P, 2)),
        ("ell", lambda: protocol.torsion_basis(E, wrong)),
        ("R2", lambda: protocol.five_pairings(P, wrong, P, Q)),
        ("parameters", lambda: protocol.table_pairings(wrong, 2, P)),
        ("U", lambda: protocol.table_pairings(parameters, 2, wrong)),
        ("h", lambda: protocol.discrete_log(parameters, 2, wrong)),
        ("Q", lambda: protocol.compress(P, wrong)),
        ("compressed", lambda: protocol.decompress(wrong)),
        ("P", lambda: protocol.isogeny_chain(P)(wrong)),
    ]
    for name, call in calls:
        with pytest.raises(InputError, match=f"^{name} must be"):
            call()


def test_a_source_that_returns_too_few_bytes_is_refused():
    with pytest.raises(InputError, match="asked for 16 bytes, and returned 1"):
        SIKE("p434").keypair(lambda length: b"x")


def test_elements_of_the_prime_field_and_of_other_fields():
    parameters = Parameters(431)
    for minus_one in (-1, QQ(-1), GF(431)(-1), parameters.field()(-1)):
        assert protocol.discrete_log(parameters, 2, minus_one) == 8
    for other in (GF(433)(-1), GF(431**2, "z", modulus=[7, 430, 1])(-1)):
        with pytest.raises(InputError, match="h must be in GF"):
            protocol.discrete_log(parameters, 2, other)
    U = EllipticCurve(GF(431), [1, 0])(2, 21)
    lifted = parameters.pairing_basis(3)[0].curve()(2, 21)
    assert protocol.table_pairings(parameters, 3, U) == protocol.table_pairings(
        parameters, 3, lifted
    )
