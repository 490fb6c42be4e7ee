r"""
Which multiple of the given points a point is, for every value of an unknown scalar.

The coefficients are polynomials with integer coefficients in the scalar's bits `b_0, b_1, \ldots`,
with `b^2 = b`. A function of the bits is exactly one such polynomial, so two are equal for all
scalars only if they are the same. Those of a ladder have about one term for each bit.

EXAMPLES:

If `b_0` chooses between `P` and `P + Q`, the result is `P + [b_0]Q`::

    sage: from sage_sidh.verify.user_code.algorithms.multiples import Multiple
    sage: P, Q = Multiple.of("P"), Multiple.of("Q")
    sage: Multiple.chosen([0r], lambda row: P + Q if row[0] else P) == P + Multiple.secret("Q", 1r)
    True
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sage_sidh.readers.llvm.secret_integers import Row

#: The name of a given point, and a product of bits, as an integer that has those bits set.
Term = tuple[str, int]

_SHOWN_TERMS = 4


@dataclass(frozen=True)
class Multiple:
    """A sum of terms, with their coefficients. None of those is zero."""

    terms: dict[Term, int]

    @classmethod
    def of(cls, point: str) -> "Multiple":
        """Return a given point itself."""
        return cls({(point, 0): 1})

    @classmethod
    def secret(cls, point: str, length: int) -> "Multiple":
        """Return a given point times the scalar, which has ``length`` bits."""
        return cls({(point, 1 << k): 1 << k for k in range(length)})

    @classmethod
    def chosen(cls, bits: Sequence[int], value: Callable[[Row], "Multiple"]) -> "Multiple":
        """Return the multiple that is ``value(row)`` where the bits are as in ``row``."""
        if not bits:
            return value({})
        first, rest = bits[0], bits[1:]
        if_zero = cls.chosen(rest, lambda row: value({**row, first: 0}))
        change = cls.chosen(rest, lambda row: value({**row, first: 1})) - if_zero
        return if_zero._plus(((k, bits | 1 << first), n) for (k, bits), n in change.terms.items())

    def _plus(self, terms: Iterable[tuple[Term, int]]) -> "Multiple":
        total = dict(self.terms)
        for term, n in terms:
            if n := total.pop(term, 0) + n:
                total[term] = n
        return Multiple(total)

    def __add__(self, other: "Multiple") -> "Multiple":
        return self._plus(other.terms.items())

    def __sub__(self, other: "Multiple") -> "Multiple":
        return self._plus((term, -n) for term, n in other.terms.items())

    def __rmul__(self, factor: int) -> "Multiple":
        return Multiple({term: factor * n for term, n in self.terms.items() if factor})

    def at(self, row: Row) -> "Multiple":
        """Return the multiple where some bits are as given."""
        fixed = sum(1 << bit for bit in row)
        zeros = sum(1 << bit for bit in row if not row[bit])
        kept = {term: n for term, n in self.terms.items() if not term[1] & fixed}
        return Multiple(kept)._plus(
            ((point, bits & ~fixed), n)
            for (point, bits), n in self.terms.items()
            if bits & fixed and not bits & zeros
        )

    def part(self, point: str) -> "Multiple":
        """Return the terms of one given point."""
        return Multiple({term: n for term, n in self.terms.items() if term[0] == point})

    def constant(self, point: str) -> int:
        """Return the coefficient of a given point where the scalar is zero."""
        return self.terms.get((point, 0), 0)

    def unsigned(self) -> "Multiple":
        """Return the same one of this and its negative, which have one abscissa."""
        return -1 * self if self.terms and self.terms[min(self.terms)] < 0 else self

    def __str__(self) -> str:
        shown = []
        for (point, bits), n in sorted(self.terms.items())[:_SHOWN_TERMS]:
            factors = [f"k{bit}" for bit in range(bits.bit_length()) if bits >> bit & 1]
            size = abs(n).bit_length()
            number = f"2^{size - 1}" if size > 8 and abs(n) == 1 << size - 1 else str(abs(n))
            coefficient = "*".join(factors if abs(n) == 1 else [number, *factors])
            shown += ["-" if n < 0 else "+", f"[{coefficient}]{point}" if coefficient else point]
        ending = " + ..." if len(self.terms) > _SHOWN_TERMS else ""
        return " ".join(shown).removeprefix("+ ") + ending or "O"
