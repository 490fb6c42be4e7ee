r"""
All that the checker knows before it opens a file: the prime `p`, and what follows from it.

That is the small factors of `p + 1`, Sage's field `\mathbb{F}_p(i)` with `i^2 = -1`, and the curves

- `E_6: y^2 = x^3 + 6x^2 + x`, on which keys are made;
- `W: y^2 = x^3 - 11x + 14`, which is `E_6` moved by `x \mapsto x + 2`;
- `E_0: y^2 = x^3 + x`.

EXAMPLES::

    sage: from sage_sidh.verify.check.base_field import BaseField
    sage: F = BaseField(431)
    sage: F.exponents
    {2: 4, 3: 3}
    sage: elements = [F.element(a, b) for a in range(20) for b in range(20)]
    sage: all((F.square_root(z) is not None) == z.is_square() for z in elements)
    True
"""

from functools import cached_property, lru_cache
from typing import Any

from sage.all import GF, ZZ, EllipticCurve, proof

from sage_sidh._support.errors import InputError

#: A file has a torsion for each prime factor of `p + 1` below this bound.
_TORSION_BOUND = 2**20


def already_proved() -> Any:
    """Return a context in which Sage does not prove again that `p` is prime."""
    return proof.WithProof("arithmetic", False)


def ceiling(numerator: int, denominator: int) -> int:
    """Return a quotient, rounded up."""
    return (numerator + denominator - 1) // denominator


class BaseField:
    r"""
    Sage's `\mathbb{F}_p(i)`, for an odd `p` that is known to be prime.

    If `p \equiv 1 \pmod 4` that is `\mathbb{F}_p` itself. The curves are then not supersingular, so
    there are no torsions, and no element has an imaginary part.
    """

    def __init__(self, p: int) -> None:
        self.p = int(p)
        self.bits = self.p.bit_length()
        with already_proved():
            if p % 4 == 3:
                self.sage = GF((ZZ(p), 2), "i", modulus=[1, 0, 1])
                factors = ZZ(p + 1).factor(limit=_TORSION_BOUND)
            else:
                self.sage, factors = GF(ZZ(p)), []
        #: The exponent of each small prime in `p + 1`.
        self.exponents = {int(ell): int(e) for ell, e in factors if ell < _TORSION_BOUND}

    @cached_property
    def i(self) -> Any:
        """The square root of -1 that generates the field."""
        if self.p % 4 != 3:
            raise InputError("the prime is 1 mod 4, so GF(p^2) is not GF(p)(i) with i^2 = -1")
        return self.sage.gen()

    @property
    def is_sike_shaped(self) -> bool:
        r"""Whether `p = 2^a 3^b - 1` with `a \ge 3` and `b \ge 1`."""
        a, b = self.exponents.get(2, 0), self.exponents.get(3, 0)
        return a >= 3 and b >= 1 and 2**a * 3**b == self.p + 1

    def order(self, ell: int) -> int:
        r"""Return the largest power of `\ell` that divides `p + 1`."""
        return ell ** self.exponents[ell]

    def element(self, real: int, imaginary: int) -> Any:
        """Return the element with these parts."""
        return self.sage(real) + self.sage(imaginary) * self.i

    def parts(self, z: Any) -> tuple[int, int]:
        """Return the real and the imaginary part of an element."""
        real, imaginary = self.sage(z).polynomial().padded_list(2)
        return int(real), int(imaginary)

    def square_root(self, z: Any) -> Any:
        r"""
        Return a square root of ``z``, or ``None`` if it has none. Sage's own is slow here.

        If `z = a + bi` is `(x + yi)^2`, its norm `a^2 + b^2` is the square of `n = x^2 + y^2`. So
        `x^2 = (a + n)/2` and `y = b/2x`, and only roots in `\mathbb{F}_p` are needed.
        """
        a, b = self.parts(z)
        if b == 0:
            root = self._real_root(a) * (1 if self._is_real_square(a) else self.i)
        elif self._is_real_square(a * a + b * b):
            n, half = self._real_root(a * a + b * b), (self.p + 1) // 2
            sign = 1 if self._is_real_square((a + n) * half) else -1
            x = self.sage(self._real_root((a + sign * n) * half))
            root = x + self.i * b / (2 * x)
        else:
            return None
        return self.sage(root) if root * root == z else None

    def _is_real_square(self, a: int) -> bool:
        return ZZ(a).kronecker(self.p) >= 0

    def _real_root(self, a: int) -> Any:
        """Return a square root modulo `p` of `a`, or of `-a` if `a` has none."""
        return ZZ(a).powermod((self.p + 1) // 4, self.p)

    def _curve(self, a2: int, a4: int, a6: int) -> Any:
        with already_proved():
            return EllipticCurve(self.sage, [0, a2, 0, a4, a6])

    @cached_property
    def E6(self) -> Any:
        """The curve on which keys are made."""
        return self._curve(a2=6, a4=1, a6=0)

    @cached_property
    def W(self) -> Any:
        """The curve of the pairings of even order."""
        return self._curve(a2=0, a4=-11, a6=14)

    @cached_property
    def E0(self) -> Any:
        """The curve of the pairings of odd order."""
        return self._curve(a2=0, a4=1, a6=0)

    def from_e0(self, x: Any) -> Any:
        """Return an abscissa's image under the isogeny from `E_0` to `E_6` with kernel `(i, 0)`."""
        return self.i * x * (x + self.i) / (x - self.i)


@lru_cache(maxsize=1)
def field_of(p: int) -> BaseField:
    """Return the field of a prime. It is kept, as the key to what is known of its points."""
    return BaseField(p)
