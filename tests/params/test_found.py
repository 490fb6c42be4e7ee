"""Found primes act as Sage's integers, and need no Sage until they have to."""

import copy
import pickle
import sys

import pytest
import sage.all as sage
from sage.all import GF, QQ, RR, ZZ, EllipticCurve
from support import run

from sage_sidh import find_primes
from sage_sidh.params.found import PrimeList
from sage_sidh.params.search.find import SearchInterrupted

USES = [
    lambda q: (GF(q), GF((q, 2), "i"), GF(q**2, "i"), sage.Zmod(q), sage.Qp(q)),
    lambda q: (ZZ(q), QQ(q), RR(q), sage.SR(q), GF(7)(q), sage.pari(q), int(q), float(q)),
    lambda q: ((q + 1).factor(), (1 + q).factor(), (ZZ(1) + q).factor(), q * q - q, -q, q / 2),
    lambda q: (q // 4, q % 4, 1000 % q, divmod(q, 7), q >> 2, 1 << q, q & 7, 2**q, pow(q, 2, 7)),
    lambda q: (q.nbits(), q.is_prime(), q.digits(7), ZZ(862).gcd(q), ZZ(862).valuation(q)),
    lambda q: (sage.factor(q), sage.next_prime(q), sage.kronecker(-1, q), sage.Mod(3, q) ** q),
    lambda q: (q * EllipticCurve(GF(7), [1, 0])(1, 3), QQ(1) / 2 * q, sage.polygen(ZZ) + q),
    lambda q: (q == 431, ZZ(431) == q, q != 431, q < 432, ZZ(432) > q, q >= QQ(1) / 2, q == "431"),
    lambda q: (hash(q), q in {431}, q in ZZ, q in sage.Primes(), f"{q:x}", sage.latex(q)),
]


@pytest.mark.parametrize("use", USES)
def test_a_found_prime_acts_as_the_sage_integer(use):
    (q,) = find_primes("2^a*3^b-1", bits=(9, 9), balance=1)
    got, expected = use(q), use(ZZ(431))
    assert got == expected
    assert list(map(type, got)) == list(map(type, expected))


def test_primes_of_different_shapes_compare_by_value():
    mersenne = find_primes("2^a-1", bits=(1, 8))
    others = find_primes("c*2^f-1", bits=(1, 8), ranges={"c": (1, 3)})
    assert set(mersenne) < set(others)
    assert sorted({*others, *mersenne}) == [3, 5, 7, 11, 23, 31, 47, 127, 191]
    with pytest.raises(AttributeError, match="'FoundPrime' object has no attribute 'valeus'"):
        _ = mersenne[0].valeus


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_and_slices_keep_everything(duplicate):
    found = find_primes("2^a*3^b-1", limit=5)
    twin = duplicate(found)
    assert type(twin) is PrimeList and twin == found and twin.to_json() == found.to_json()
    assert duplicate(SearchInterrupted(found)).primes == found
    assert repr(twin[1:3]) == "[2^2*3^1-1, 2^1*3^2-1]"
    assert twin[:2].to_csv().splitlines() == found.to_csv().splitlines()[:3]


WITHOUT_SAGE = """
import pickle, sys
sys.modules["sage"] = sys.modules["cypari2"] = None
from sage_sidh import Parameters, find_primes
from sage_sidh.cli.main import main

q, = pickle.loads(pickle.dumps(find_primes("2^a*3^b-1", bits=(9, 9), balance=1)))
assert q == 431 and 430 < q and q in {431} and not hasattr(q, "factor")
Parameters(q)
main(["primes", "2^a*3^b-1", "--bits", "434", "--balance", "2", "--certificates", sys.argv[1]])
"""


def test_searching_needs_gmpy2_alone(tmp_path):
    assert "2^216*3^137-1" in run(sys.executable, "-c", WITHOUT_SAGE, tmp_path)


@pytest.mark.parametrize(
    ("shape", "bits", "columns"),
    [
        # SIKE publishes the sizes 330 and 197, and log2(3^137) is 217.14.
        ("2^216*3^b-1", 434, (1.14, 330, 197)),
        ("4*3^137*5^j-1", 426, (10.49, 324, None)),
        ("27*2^f-1", 505, (495.25, None, None)),
        ("2^f-1", 127, (None, None, None)),
    ],
)
def test_the_gap_and_the_key_sizes_are_given_where_they_mean_something(shape, bits, columns):
    (prime,) = find_primes(shape, bits=(bits, bits), jobs=1)
    row = prime.record()
    assert (row["balance"], row["key_bytes"], row["compressed_key_bytes"]) == columns
