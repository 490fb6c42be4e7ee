"""What a search returns: primes with the figures that one chooses by, and their certificates."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import log2
from typing import Any, NamedTuple
from zlib import crc32

from sage_sidh._support.rendering import render, table_html
from sage_sidh.params.key_sizes import KeySizes
from sage_sidh.params.primes.primality import Proof, small_factors
from sage_sidh.params.search.shape import Shape

CERTIFICATE_FORMAT_VERSION = 1


class Footprint(NamedTuple):
    """What a prime costs to store."""

    limbs: int
    spare_bits: int
    zero_words: int
    key_bytes: int

    @classmethod
    def of(cls, p: int, word: int) -> "Footprint":
        """Return the footprint of `p` in saturated words."""
        bits, twos = p.bit_length(), ((p + 1) & ~p).bit_length() - 1
        return cls(-(-bits // word), -bits % word, twos // word, KeySizes(bits, 1, 1, 0).public_key)


@dataclass(frozen=True)
class FoundPrime:
    r"""
    A proved prime ``p``, and the ``values`` of the shape's unknowns that give it.

    EXAMPLES::

        sage: from sage_sidh import find_primes
        sage: prime, = find_primes("2^a*3^b-1", bits=(434, 434), balance=2)
        sage: prime, prime.values
        (2^216*3^137-1, {'a': 216, 'b': 137})
    """

    shape: Shape
    values: Mapping[str, int]
    p: int
    proof: Proof
    word: int = 64

    def __repr__(self) -> str:
        return self.shape.expression(self.values)

    def __index__(self) -> int:
        return self.p

    def record(self) -> dict[str, Any]:
        r"""
        Return the prime's row of the table. ``torsion`` holds the true exponents in `p + 1`, which
        a cofactor can make larger than ``values``. Key sizes are those of SIKE's formats, for the
        two largest torsions.

        EXAMPLES::

            sage: from sage_sidh import find_primes
            sage: row = find_primes("2^a*3^b-1", bits=(434, 434), balance=2)[0].record()
            sage: row["spare_bits"], row["key_bytes"], row["compressed_key_bytes"]
            (14, 330, 197)
        """
        torsion = small_factors(self.p + 1)
        sizes = [self.values[name] * log2(base) for name, base in self.shape.powers.items()]
        largest = sorted(sorted(torsion, key=lambda q: q ** torsion[q])[-2:])
        orders = [q ** torsion[q] for q in largest]
        compressed = None
        if len(orders) == 2:
            compressed = KeySizes(
                self.p.bit_length(), orders[0], orders[1], 0
            ).compressed_public_key
        return {
            "expression": repr(self),
            "bits": self.p.bit_length(),
            "values": dict(self.values),
            "torsion": {str(q): e for q, e in torsion.items()},
            "torsion_bits": {str(q): round(log2(order), 1) for q, order in zip(largest, orders)},
            "balance": round(max(sizes) - min(sizes), 2) if sizes else 0.0,
            **Footprint.of(self.p, self.word)._asdict(),
            "compressed_key_bytes": compressed,
            "proof": self.proof.method,
        }

    def certificate(self) -> tuple[str, str]:
        r"""
        Return a file name and a script with which PARI/GP alone proves that ``p`` is prime.

        EXAMPLES::

            sage: from sage_sidh import find_primes
            sage: prime = find_primes("2^a*3^b-1", bits=(434, 434), balance=2)[0]
            sage: name, script = prime.certificate()
            sage: name, "p = 2^216*3^137-1;" in script
            ('p434-....gp', True)
        """
        script = render(__package__, "prime.gp", prime=self, version_=CERTIFICATE_FORMAT_VERSION)
        return f"p{self.p.bit_length()}-{crc32(hex(self.p).encode()):08x}.gp", script


class PrimeList(list[FoundPrime]):
    r"""
    Primes in increasing order. A notebook shows them as a table.

    EXAMPLES::

        sage: from sage_sidh import find_primes
        sage: find_primes("2^a*3^b-1", limit=4)
        [2^1*3^1-1, 2^2*3^1-1, 2^1*3^2-1, 2^3*3^1-1]
    """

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
            2^107-1,107,2: 107.0,0.0,2,21,1,84,,p+1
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


def rows(primes: Iterable[FoundPrime]) -> list[list[str]]:
    """Return the cells of the table under ``COLUMNS``."""

    def cell(value: Any) -> str:
        if isinstance(value, dict):
            return "  ".join(f"{q}: {bits}" for q, bits in value.items())
        return "" if value is None else str(value)

    return [
        [cell(record[column]) for column in COLUMNS] for record in map(FoundPrime.record, primes)
    ]
