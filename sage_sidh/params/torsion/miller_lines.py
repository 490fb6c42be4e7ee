r"""
The Miller lines of a fixed basis, and the Tate pairings that read them ([NR2019]_, §5).

Miller's algorithm evaluates the function `f_{n,P}` at a point `U` as a product of the tangents and
chords that it meets on the way from `P` to `[n]P`. Those lines depend on `P` alone, so for a fixed
basis they are computed once. The bases are chosen so that each coefficient is real or purely
imaginary, and is stored as one element of `\mathbb{F}_p`.

EXAMPLES:

One pass over the lines of `P` gives the pairings of both `P` and `Q` with `U`::

    sage: from sage_sidh import Parameters
    sage: parameters = Parameters(431); F = parameters.field()
    sage: P, Q = parameters.pairing_basis(3)
    sage: U = 2*P + 5*Q
    sage: x, y = (parameters.arithmetic.element(*map(int, z)) for z in U.xy())
    sage: values = parameters.torsion(3).lines.pairings((x, y))
    sage: [F(list(z)) for z in values] == [P.tate_pairing(U, 27, 2), Q.tate_pairing(U, 27, 2)]
    True
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.arithmetic.weierstrass import AffineCurve, Point
from sage_sidh.formulas import precomputed
from sage_sidh.formulas.affine import tripling_row
from sage_sidh.formulas.cyclotomic import to_norm_one

#: The elements of GF(p) that one step of a Miller loop reads.
Row: TypeAlias = tuple[int, ...]

#: The places of the two parts of an element of GF(p^2).
_REAL, _IMAGINARY = 0, 1


class MillerLines(ABC):
    r"""The lines of the functions `f_{n,P}` and `f_{n,Q}`, for a basis of order `n = \ell^e`."""

    #: For odd order, the row of the last step.
    last: Row

    def __init__(self, field: Field, ell: int, exponent: int) -> None:
        self.field = field
        self.ell = ell
        self.cofactor = (field.p + 1) // ell**exponent

    @abstractmethod
    def _miller(self, U: Point) -> Iterable[Element]:
        r"""Return both functions at `U`, up to factors in `\mathbb{F}_p`."""

    def pairings(self, U: Point) -> tuple[Element, ...]:
        r"""Return the reduced Tate pairings `\tau_n(P, U)` and `\tau_n(Q, U)`."""
        return tuple(reduced(self.field, value, self.cofactor) for value in self._miller(U))

    def first_pairing(self, U: Point) -> Element:
        r"""Return `\tau_n(P, U)` alone, which saves a final exponentiation."""
        z = reduced(self.field, next(iter(self._miller(U))), cofactor=1)
        return _power_by_real_parts(self.field, z, self.cofactor)


def reduced(field: Field, value: Element, cofactor: int) -> Element:
    """Return a Miller value to the power `(p^2 - 1)/n`, where ``cofactor`` is `(p + 1)/n`."""
    # A line vanishes only at multiples of the first argument, where the pairing is trivial.
    if value == ZERO:
        return ONE
    return field.unitary_power(field.compile(to_norm_one)(value), cofactor)


def _power_by_real_parts(field: Field, z: Element, n: int) -> Element:
    """
    Return `z^n` for `z` of norm 1, with two products in GF(p) for each bit of `n`. This is Lucas's
    ladder: the real parts of `z^k` and `z^{k+1}` give those of `z^{2k}`, `z^{2k+1}` and `z^{2k+2}`.
    """
    p, (a, b) = field.p, z
    if b == 0:
        return z if n % 2 else ONE
    low, high = 1, a
    for bit in bin(n)[2:]:
        middle = (2 * low * high - a) % p
        if bit == "1":
            low, high = middle, (2 * high**2 - 1) % p
        else:
            low, high = (2 * low**2 - 1) % p, middle
    # The real part of z^n * z is a*low - b*im(z^n).
    return field.element(low, (a * low - high) * pow(b, -1, p))


def _real_point(P: Point) -> tuple[int, int]:
    """Return the coordinates of a point over GF(p), without their zero imaginary parts."""
    (x, _), (y, _) = P
    return x, y


class DoublingLines(MillerLines):
    """The tangents of a basis of the 2-power torsion on `W` ([NR2019]_, §5.3)."""

    def __init__(self, field: Field, exponent: int, P: Point, Q: Point) -> None:
        super().__init__(field, 2, exponent)
        self.basis = (P, Q)
        #: For `P` and `Q`: `x` and the non-zero part of `y` of the double, and the first slope.
        self.first: list[Row] = []
        #: The same for each later step, with the non-zero part of the slope, negated for `P`.
        self.rows: list[list[Row]] = []
        first_tangent = AffineCurve(field, 0, -11).tangent
        tangent = AffineCurve(field, 0, -11, real=True).tangent
        # From the double on, all is done in GF(p). If y is imaginary, (-x, y/i) is a real point of
        # the twist, which has the same formula for tangents. Its slope is i times the true one.
        for point, part, sign in ((P, _IMAGINARY, -1), (Q, _REAL, 1)):
            x2, y2, first_slope, _ = first_tangent(*point)
            self.first.append((x2[_REAL], y2[part], *first_slope))
            x, y = sign * x2[_REAL] % field.p, y2[part]
            rows: list[Row] = []
            for _ in range(exponent - 2):
                x, y, slope, _ = tangent(x, y)
                rows.append((sign * x % field.p, y, slope))
            self.rows.append(rows)

    def _miller(self, U: Point) -> Iterator[Element]:
        first_step = self.field.compile(precomputed.first_doubling_step)
        last_step = self.field.compile(precomputed.last_doubling_step)
        xU, yU = U
        formulas = (precomputed.twisted_doubling_step, precomputed.doubling_step)
        for point, first, rows, formula in zip(self.basis, self.first, self.rows, formulas):
            x, y, first_slope = first[0], first[1], first[2:]
            f = first_step(ONE, xU, yU, *point, first_slope, x)
            step = self.field.compile(formula)
            for x2, y2, slope in rows:
                f = step(f, xU, yU, x, y, slope, x2)
                x, y = x2, y2
            yield last_step(f, xU, x)


class OddOrderLines(MillerLines):
    r"""For odd `\ell` only the lines of `P` are stored, since `Q = \psi(P) = (-x, iy)`."""

    #: One row for each multiplication by the prime, but for the last.
    rows: list[Row]


class TriplingLines(OddOrderLines):
    r"""The tangents and chords of `P` on `E_0`, which serve `\psi(P)` too ([NR2019]_, §5.4)."""

    def __init__(self, field: Field, exponent: int, P: Point) -> None:
        super().__init__(field, 3, exponent)
        self.rows = []
        x, y = _real_point(P)
        for _ in range(exponent - 1):
            x, y, *row = field.compile(tripling_row, real=True)(x, y)
            self.rows.append(tuple(row))
        x2, _, slope, _ = AffineCurve(field, 0, 1, real=True).tangent(x, y)
        self.last = (x, y, slope, x2)

    def _miller(self, U: Point) -> tuple[Element, ...]:
        step = self.field.compile(precomputed.tripling_step)
        f = g = ONE
        xU, yU = U
        square = self.field.mul(xU, xU)
        for row in self.rows:
            f, g = step(f, g, xU, yU, square, *row)
        return self.field.compile(precomputed.last_tripling_step)(f, g, xU, yU, *self.last)


class DoubleAndAddLines(OddOrderLines):
    r"""The lines of each multiplication by an odd `\ell` on `E_0`, for `P` and `\psi(P)`."""

    def __init__(self, field: Field, ell: int, exponent: int, P: Point) -> None:
        super().__init__(field, ell, exponent)
        curve = AffineCurve(field, 0, 1, real=True)
        schedule = precomputed.double_and_add(ell)

        def multiply(T: tuple[int, int], steps: Sequence[bool]) -> tuple[tuple[int, int], Row]:
            """Return where the steps lead from `T`, and their lines."""
            x, y = T
            row = []
            for doubles in steps:
                if doubles:
                    x, y, slope, intercept = curve.tangent(x, y)
                else:
                    x, y, slope, intercept = curve.chord(x, y, *T)
                row += [slope, intercept, x]
            return (x, y), tuple(row)

        self.rows = []
        T = _real_point(P)
        for _ in range(exponent - 1):
            T, row = multiply(T, schedule)
            self.rows.append(row)
        # The very last addition gives the point at infinity, along a vertical line.
        _, self.last = multiply(T, schedule[:-1])

    def _miller(self, U: Point) -> tuple[Element, ...]:
        f = g = ONE
        for row in (*self.rows, self.last):
            step = self.field.compile(precomputed.ell_step, row=len(row), ell=self.ell)
            f, g = step(f, g, *U, *row)
        return f, g
