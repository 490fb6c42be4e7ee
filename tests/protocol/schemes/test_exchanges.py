"""Key exchanges and their pieces against Sage's own isogenies and pairings."""

import random
from functools import cache

import pytest
from sage.all import ZZ

from sage_sidh import Parameters
from sage_sidh.protocol import (
    SIDH,
    SIDH2017,
    CompressedSIDH,
    CostelloHisilSIDH,
    compress,
    decompress,
    discrete_log,
    five_pairings,
    isogeny_chain,
    table_pairings,
    torsion_basis,
)
from sage_sidh.protocol.schemes.fixed_basis import FixedBasis


def sages_secrets(sidh, compressed=False):
    """Return a function from the two secrets to the shared j-invariant, by Sage alone."""
    (PA, QA), (PB, QB) = (sidh.parameters.basis(sidh.torsions[s].ell, compressed) for s in "AB")
    first = cache(lambda a: PA.curve().isogeny(PA + a * QA, algorithm="factored"))

    def shared(a, b):
        kernel = first(a)(PB + b * QB)
        j = kernel.curve().isogeny(kernel, algorithm="factored").codomain().j_invariant()
        width = sidh.sizes.element // 2
        return b"".join(int(c).to_bytes(width, "little") for c in j.polynomial().padded_list(2))

    return shared


def exchange(sidh, a, b):
    keys = sidh.public_key("A", a), sidh.public_key("B", b)
    return {sidh.shared_secret("A", a, keys[1]), sidh.shared_secret("B", b, keys[0])}


@pytest.mark.parametrize("prime", ["2^4*3^3-1", "2^3*3^2-1", "4*3^2*5-1", "4*3*7^2-1"])
def test_every_pair_of_keys(prime):
    schemes = [SIDH(prime), CostelloHisilSIDH(prime), CostelloHisilSIDH(prime, optimal=False)]
    shared, (alice, bob) = sages_secrets(schemes[0]), schemes[0].torsions.values()
    for a in range(alice.order):
        for b in range(bob.order):
            assert [exchange(sidh, a, b) for sidh in schemes] == [{shared(a, b)}] * 3, (a, b)


@pytest.mark.parametrize(
    "prime", ["7*2^13*3^7-1", "2^15*3^8-1", "2^18*3^13-1", "2^74*3^41-1", "4*3^47*5^31-1"]
)
def test_tabulated_kernels_are_sages(prime):
    parameters, dice = Parameters(prime), random.Random(prime)
    for ell, torsion in parameters.torsions.items():
        (P, Q), table, n = parameters.basis(ell), FixedBasis(torsion), torsion.order
        # The first four have every digit at an extreme, or carry through all of them.
        for k in (0, n - 1, n // 2, n // 2 + 1, *(dice.randrange(n) for _ in range(4))):
            for shift, (x, _) in table.multiples(k).items():
                assert P.x().parent()(list(map(int, x))) == (ell**shift * (P + k * Q)).x()


@pytest.mark.parametrize("prime", ["7*2^13*3^7-1", "2^15*3^8-1", "2^18*3^13-1"])
def test_plain_keys_give_sages_secrets(prime):
    sidh, dice = SIDH(prime), random.Random(prime)
    shared = sages_secrets(sidh)
    for _ in range(8):
        a, b = (dice.randrange(torsion.order) for torsion in sidh.torsions.values())
        assert exchange(sidh, a, b) == {shared(a, b)}


@pytest.mark.parametrize("prime", ["2^15*3^8-1", "2^18*3^13-1"])
def test_compressed_keys_give_sages_secrets(prime):
    sidh, dice = CompressedSIDH(prime), random.Random(prime)
    shared = sages_secrets(sidh, compressed=True)
    for _ in range(12):
        a, b = (sidh.secret(side, dice.randbytes) for side in "AB")
        assert exchange(sidh, a, b) == {shared(a, b)}


@pytest.mark.parametrize("prime", ["p426", "2^391*19^88-1"])
def test_full_size_exchanges_of_odd_degree(prime):
    sidh, dice = CostelloHisilSIDH(prime), random.Random(prime)
    a, b = (sidh.secret(side, dice.randbytes) for side in "AB")
    assert exchange(sidh, a, b) == exchange(SIDH(prime), a, b) and len(exchange(sidh, a, b)) == 1


def test_the_format_of_2017_on_another_prime():
    sidh, dice = SIDH2017("2^74*3^41-1"), random.Random(0)
    for _ in range(6):
        a, b = (sidh.secret(side, dice.randbytes) for side in "AB")
        A, B = (sidh.compress(s, sidh.public_key(s, k)) for s, k in zip("AB", (a, b)))
        assert sidh.shared_secret("A", a, B) == sidh.shared_secret("B", b, A)


def test_counters_past_the_end_of_the_tables():
    short = CompressedSIDH(Parameters("2^71*3^48-1", entangled_length=1, elligator_length=1))
    usual, past = CompressedSIDH("2^71*3^48-1"), set()
    for secret in range(6, 90, 6):
        for side in "AB":
            key = short.public_key(side, secret)
            # The format counts differently past the end, but reaches the same basis.
            assert key[:-3] == usual.public_key(side, secret)[:-3]
            past |= {side} if key[-2] > 1 else set()
        assert exchange(short, secret, secret) == exchange(usual, secret, secret)
    assert past == {"A", "B"}


@pytest.mark.parametrize(("prime", "ell"), [("p182", 2), ("p182", 3), ("4*3^47*5^31-1", 5)])
def test_the_pieces_on_sages_points(prime, ell):
    parameters = Parameters(prime)
    order = ZZ(parameters.torsion(ell).order)
    P, Q = parameters.pairing_basis(ell)
    U = P.curve().random_point()
    values = table_pairings(parameters, ell, U)
    assert values == (P.tate_pairing(U, order, 2), Q.tate_pairing(U, order, 2))
    assert P.tate_pairing(Q, order, 2) ** discrete_log(parameters, ell, values[0]) == values[0]

    P, Q = parameters.basis(ell)
    phi, R = isogeny_chain(P + 12 * Q), P.curve().random_point()
    assert phi(P + 12 * Q) == 0 and phi.dual()(phi(R)) == order * R
    assert phi(R + Q) == phi(R) + phi(Q)
    R, S = torsion_basis(phi.codomain(), ell)
    assert R.weil_pairing(S, order) ** (order // ell) != 1 and order * R == order * S == 0
    if ell <= 3:
        V, W = 5 * R + 6 * S, R - S
        pairs = (R, S), (R, V), (R, W), (S, V), (S, W)
        assert five_pairings(R, S, V, W) == tuple(A.tate_pairing(B, order, 2) for A, B in pairs)
        assert compress(V, W).scalars == (5, 6, 1, order - 1)
        assert decompress(compress(V, W)) == (V, W)
