r"""
The Miller lines of a fixed basis, and the Tate pairings that read them ([NR2019]_, §5).

EXAMPLES::

    sage: from sage_sidh.params.torsion.bases import odd_pairing_basis
    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.params.torsion.miller_lines import TriplingLines
    sage: F = Field(431); P, Q = odd_pairing_basis(F, 3, 3)
    sage: lines = TriplingLines(F, 3, 3, P)
    sage: g, one = lines.pairings(Q)
    sage: len(lines.rows), F.unitary_power(g, 9) == one, F.unitary_power(g, 27) == one
    (2, False, True)
"""

from abc import ABC, abstractmethod
from typing import Any

from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.arithmetic.weierstrass import AffineCurve, Point
from sage_sidh.formulas import precomputed
from sage_sidh.formulas.affine import tripling_row
from sage_sidh.formulas.cyclotomic import to_norm_one

Row = tuple[Any, ...]


class Lines(ABC):
    r"""The lines of the functions `f_{n,P}` and `f_{n,Q}`, for a basis of order `n = \ell^e`."""

    #: For odd order, the row of the last step.
    last: Row

    def __init__(self, field: Field, ell: int, exponent: int) -> None:
        self.field = field
        self.ell = ell
        self.cofactor = (field.p + 1) // ell**exponent

    @abstractmethod
    def _miller(self, U: Point) -> tuple[Element, ...]:
        r"""Return both functions at `U`, up to factors in `\mathbb{F}_p`."""

    def pairings(self, U: Point) -> tuple[Element, ...]:
        r"""Return the reduced Tate pairings `\tau_n(P, U)` and `\tau_n(Q, U)`."""
        return tuple(reduced(self.field, value, self.cofactor) for value in self._miller(U))


def reduced(field: Field, value: Element, cofactor: int) -> Element:
    """Return the final exponentiation of a Miller value."""
    # A line vanishes only at multiples of the first argument, where the pairing is trivial.
    if value == ZERO:
        return ONE
    return field.unitary_power(field.compile(to_norm_one)(value), cofactor)


class DoublingLines(Lines):
    """The tangents of a basis of the 2-power torsion on `W` ([NR2019]_, §5.3)."""

    def __init__(self, field: Field, exponent: int, P: Point, Q: Point) -> None:
        super().__init__(field, 2, exponent)
        self.basis = (P, Q)
        #: For `P` and `Q`: `x` and the non-zero part of `y` of the double, and the first slope.
        self.first: list[Row] = []
        #: The same for each later step, with the non-zero part of the slope, negated for `P`.
        self.rows: list[list[Row]] = []
        tangent = AffineCurve(field, 0, -11).tangent
        for point, part in ((P, 1), (Q, 0)):
            x, y, slope, _ = tangent(*point)
            self.first.append((x[0], y[part], *slope))
            rows = []
            for _ in range(exponent - 2):
                x, y, slope, _ = tangent(x, y)
                rows.append((x[0], y[part], field.conjugate(slope)[part]))
            self.rows.append(rows)

    def _miller(self, U: Point) -> tuple[Element, ...]:
        compile_ = self.field.compile
        xU, yU = U
        values = []
        formulas = (precomputed.twisted_doubling_step, precomputed.doubling_step)
        for point, first, rows, formula in zip(self.basis, self.first, self.rows, formulas):
            x, y = first[:2]
            f = compile_(precomputed.first_doubling_step)(ONE, xU, yU, *point, first[2:], x)
            step = compile_(formula)
            for x2, y2, slope in rows:
                f = step(f, xU, yU, x, y, slope, x2)
                x, y = x2, y2
            values.append(compile_(precomputed.last_doubling_step)(f, xU, x))
        return tuple(values)


class TriplingLines(Lines):
    r"""The tangents and chords of `P` on `E_0`, which serve `\psi(P)` too ([NR2019]_, §5.4)."""

    def __init__(self, field: Field, ell: int, exponent: int, P: Point) -> None:
        super().__init__(field, ell, exponent)
        self.rows: list[Row] = []
        x, y = P[0][0], P[1][0]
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


class DoubleAndAddLines(Lines):
    r"""The lines of each multiplication by an odd `\ell` on `E_0`, for `P` and `\psi(P)`."""

    def __init__(self, field: Field, ell: int, exponent: int, P: Point) -> None:
        super().__init__(field, ell, exponent)
        curve = AffineCurve(field, 0, 1, real=True)
        schedule = precomputed.double_and_add(ell)
        rows: list[Row] = []
        x, y = P[0][0], P[1][0]
        for remaining in reversed(range(exponent)):
            start, row = (x, y), []
            for doubles in schedule if remaining else schedule[:-1]:
                x, y, *line = curve.tangent(x, y) if doubles else curve.chord(x, y, *start)
                row += [*line, x]
            rows.append(tuple(row))
        *self.rows, self.last = rows

    def _miller(self, U: Point) -> tuple[Element, ...]:
        f = g = ONE
        for rows in (self.rows, [self.last]):
            for row in rows:
                step = self.field.compile(precomputed.ell_step, row=len(row), ell=self.ell)
                f, g = step(f, g, *U, *row)
        return f, g
