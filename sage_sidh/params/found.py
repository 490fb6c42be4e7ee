r"""
What a search returns: primes with the figures that one chooses by, and their certificates.

EXAMPLES:

A found prime prints as its expression, and otherwise acts as a Sage integer::

    sage: from sage_sidh import find_primes
    sage: q, = find_primes("2^a*3^b-1", bits=(434, 434), balance=2); q
    2^216*3^137-1
    sage: EllipticCurve(GF(q), [1, 0]).order().factor()
    2^216 * 3^137
"""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import log2
from typing import NamedTuple, SupportsIndex, TypedDict, overload
from zlib import crc32

import gmpy2

from sage_sidh._support.rendering import render, table_html
from sage_sidh.params.key_sizes import KeySizes
from sage_sidh.params.primes.primality import Proof, small_factors
from sage_sidh.params.primes.sage_integer import ActsAsSageInteger
from sage_sidh.params.search.shape import Shape

CERTIFICATE_FORMAT_VERSION = 1
#: A key exchange needs two torsions, and we count one only if it exceeds this root of p.
_LARGE_TORSION_ROOT = 4


class Footprint(NamedTuple):
    """What a prime costs to store, when every bit of a word is used."""

    #: The words that an element of GF(p) takes.
    limbs: int
    #: The bits of the top word that are left over, and let additions skip a reduction.
    spare_bits: int
    #: The low words of `p + 1` that are zero, which Montgomery reduction need not multiply by.
    zero_words: int
    #: The length of three elements of GF(p^2), which make an uncompressed public key.
    key_bytes: int

    @classmethod
    def of(cls, p: int, word: int) -> "Footprint":
        """Return the footprint of `p` in words of ``word`` bits."""
        bits = p.bit_length()
        limbs = (bits + word - 1) // word
        return cls(
            limbs=limbs,
            spare_bits=limbs * word - bits,
            zero_words=gmpy2.bit_scan1(p + 1) // word,
            key_bytes=_key_sizes(p).public_key,
        )


def _key_sizes(p: int, order_a: int = 1, order_b: int = 1) -> KeySizes:
    """Return the sizes of public keys. Only a compressed one depends on the torsions' orders."""
    return KeySizes(bits=p.bit_length(), order_a=order_a, order_b=order_b, message=0)


class PrimeRecord(TypedDict):
    """One row of the table of primes. The primes that serve as keys are strings, as in JSON."""

    expression: str
    bits: int
    values: dict[str, int]
    torsion: dict[str, int]
    torsion_bits: dict[str, float]
    balance: float | None
    limbs: int
    spare_bits: int
    zero_words: int
    key_bytes: int | None
    compressed_key_bytes: int | None
    proof: str


@dataclass(frozen=True, eq=False)
class FoundPrime(ActsAsSageInteger):
    r"""
    A proved prime ``p``, and the ``values`` of the shape's unknowns that give it.

    It prints as its expression. Otherwise it acts as the Sage integer `p`: in arithmetic, in
    comparisons, as a key, and as an argument of Sage's functions. ``p`` is Python's own integer.
    A few of Sage's constructors, such as ``matrix`` and small extension fields, test for Sage's own
    class. Give those ``ZZ(prime)``.

    EXAMPLES::

        sage: from sage_sidh import find_primes
        sage: prime, = find_primes("2^a*3^b-1", bits=(434, 434), balance=2)
        sage: prime, prime.values
        (2^216*3^137-1, {'a': 216, 'b': 137})
        sage: (prime + 1).factor(), prime.nbits(), prime == 2^216 * 3^137 - 1
        (2^216 * 3^137, 434, True)
        sage: matrix([[ZZ(prime)]]).det() == prime, GF(49)(ZZ(prime)) == prime % 7
        (True, True)
    """

    shape: Shape
    values: Mapping[str, int]
    p: int
    proof: Proof
    word: int = 64

    def __repr__(self) -> str:
        return self.shape.short_expression(self.values)

    def __index__(self) -> int:
        return self.p

    def record(self) -> PrimeRecord:
        r"""
        Return the prime's row of the table. ``torsion`` holds the true exponents in `p + 1`, which
        a cofactor can make larger than ``values``. ``balance`` is the gap in bits between the
        largest and the smallest of the shape's unknown powers and its two largest ones. Key sizes
        are those of SIKE's formats, or ``None`` if the prime has no such keys.

        EXAMPLES::

            sage: from sage_sidh import find_primes
            sage: row = find_primes("2^a*3^b-1", bits=(434, 434), balance=2)[0].record()
            sage: row["spare_bits"], row["key_bytes"], row["compressed_key_bytes"]
            (14, 330, 197)

        SQIsign's prime has only one large torsion, and so no keys of SIKE's kind::

            sage: row = find_primes("5*2^f-1", bits=(251, 251))[0].record()
            sage: row["balance"], row["key_bytes"], row["compressed_key_bytes"]
            (245.68, None, None)
        """
        torsion = small_factors(self.p + 1)
        orders = {q: q**exponent for q, exponent in torsion.items()}
        two_largest = sorted(orders, key=lambda q: orders[q])[-2:]
        two_largest.sort()  # Alice has the smaller prime.
        key_bytes = compressed_key_bytes = None
        large = [q for q in two_largest if orders[q] ** _LARGE_TORSION_ROOT > self.p]
        # The keys are made on curves that are supersingular only if p = 3 mod 4.
        if len(large) == 2 and self.p % 4 == 3:
            alice, bob = large
            sizes = _key_sizes(self.p, order_a=orders[alice], order_b=orders[bob])
            key_bytes = sizes.public_key
            if large == [2, 3] and orders[2] >= 8 and orders[2] * orders[3] == self.p + 1:
                compressed_key_bytes = sizes.compressed_public_key
        footprint = Footprint.of(self.p, self.word)
        return PrimeRecord(
            expression=repr(self),
            bits=self.p.bit_length(),
            values=dict(self.values),
            torsion={str(q): exponent for q, exponent in torsion.items()},
            torsion_bits={str(q): round(log2(orders[q]), 1) for q in two_largest},
            balance=self._balance(),
            limbs=footprint.limbs,
            spare_bits=footprint.spare_bits,
            zero_words=footprint.zero_words,
            key_bytes=key_bytes,
            compressed_key_bytes=compressed_key_bytes,
            proof=self.proof.method,
        )

    def _balance(self) -> float | None:
        """Return the gap of :meth:`record`. An unknown cofactor has no part in it."""
        unknown = {base: self.values[name] for name, base in self.shape.powers.items()}
        powers = small_factors(self.shape.constant) | unknown
        sizes = {q: exponent * log2(q) for q, exponent in powers.items()}
        compared = [*sorted(sizes.values())[-2:], *(sizes[q] for q in unknown)]
        return round(max(compared) - min(compared), 2) if len(sizes) > 1 else None

    def certificate(self) -> tuple[str, str]:
        r"""
        Return a file name and a script with which PARI/GP alone proves that ``p`` is prime.

        EXAMPLES::

            sage: from sage_sidh import find_primes
            sage: prime = find_primes("2^a*3^b-1", bits=(434, 434), balance=2)[0]
            sage: name, script = prime.certificate()
            sage: from pathlib import Path
            sage: from sage_sidh import recheck
            sage: path = Path(tmp_dir(), name)
            sage: _ = path.write_text(script); recheck(path)
            1 certificate holds
        """
        script = render(__package__, "prime.gp", prime=self, version_=CERTIFICATE_FORMAT_VERSION)
        checksum = crc32(hex(self.p).encode())
        return f"p{self.p.bit_length()}-{checksum:08x}.gp", script


class PrimeList(list[FoundPrime]):
    r"""
    Primes in increasing order. A notebook shows them as a table.

    EXAMPLES::

        sage: from sage_sidh import find_primes
        sage: find_primes("2^a*3^b-1", limit=4)
        [2^1*3^1-1, 2^2*3^1-1, 2^1*3^2-1, 2^3*3^1-1]
        sage: _ == [5, 11, 17, 23]
        True
    """

    @overload
    def __getitem__(self, position: SupportsIndex) -> FoundPrime: ...

    @overload
    def __getitem__(self, position: slice) -> "PrimeList": ...

    def __getitem__(self, position: SupportsIndex | slice) -> "FoundPrime | PrimeList":
        # A slice keeps the ways of printing that a plain list would lose.
        if isinstance(position, slice):
            return PrimeList(super().__getitem__(position))
        return super().__getitem__(position)

    def to_json(self) -> str:
        r"""
        Return the records as a JSON list.

        EXAMPLES::

            sage: import json
            sage: from sage_sidh import find_primes
            sage: json.loads(find_primes("2^a-1", bits=(100, 110)).to_json())[0]["values"]
            {'a': 107}
        """
        return json.dumps([prime.record() for prime in self], indent=2) + "\n"

    def to_csv(self) -> str:
        r"""
        Return the table as CSV.

        EXAMPLES::

            sage: from sage_sidh import find_primes
            sage: print(find_primes("2^a-1", bits=(100, 110)).to_csv())
            expression,bits,torsion_bits,balance,limbs,spare_bits,zero_words,key_bytes,compressed_key_bytes,proof
            2^107-1,107,2: 107.0,,2,21,1,,,p+1
        """
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows(self)])
        return text.getvalue()

    def _repr_html_(self) -> str:
        return table_html(COLUMNS, rows(self))


COLUMNS = (
    "expression",
    "bits",
    "torsion_bits",
    "balance",
    *Footprint._fields,
    "compressed_key_bytes",
    "proof",
)


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return "  ".join(f"{q}: {bits}" for q, bits in value.items())
    return "" if value is None else str(value)


def rows(primes: Iterable[FoundPrime]) -> list[list[str]]:
    """Return the cells of the table under ``COLUMNS``."""
    records: list[Mapping[str, object]] = [prime.record() for prime in primes]
    return [[_cell(record[column]) for column in COLUMNS] for record in records]
