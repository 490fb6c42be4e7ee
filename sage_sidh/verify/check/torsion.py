r"""
The `\ell^e`-torsion as one file stores it: its bases, and the Miller lines that follow from them.

No basis is searched for, so any valid one passes. The *pairing basis* is two points on `W` for
`\ell = 2`, and on `E_0` otherwise. Once it is found sound, it defines the other tables of its
torsion, through Sage's group law and Tate pairing ([NR2019]_, §5).
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, NamedTuple

from sage.all import ZZ

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.decoded import DecodedArray


class AffineLine(NamedTuple):
    """The line `y = mx + n` through two points, and their sum."""

    slope: Any
    intercept: Any
    total: Any


class OddLines(NamedTuple):
    """The entries of all rows of a Miller loop but the last, and those of the last."""

    rows: list[Any]
    last: list[Any]


def _line(S: Any, T: Any) -> AffineLine:
    """Return the line through `S` and `T`, which Sage's group law says meets `-(S + T)`."""
    total = S + T
    other = T if S != T else -total
    if other == S:
        slope = (3 * S.x() ** 2 + S.curve().a4()) / (2 * S.y())
    else:
        slope = (other.y() - S.y()) / (other.x() - S.x())
    return AffineLine(slope, S.y() - slope * S.x(), total)


class StoredTorsion:
    """One torsion. ``find`` returns a sound table by its role, or raises ``Unjudged``."""

    def __init__(self, field: BaseField, ell: int, find: Callable[[str], DecodedArray]) -> None:
        self.field = field
        self.ell = ell
        self.exponent = field.exponents[ell]
        self.order = ZZ(field.order(ell))
        self._find = find
        self.doublings = cache(self._doublings)

    def find(self, role: str) -> DecodedArray:
        """Return a sound table of this torsion, by the end of its role."""
        return self._find(f"ell{self.ell}_{role}")

    @property
    def _pairing_curve(self) -> Any:
        return self.field.W if self.ell == 2 else self.field.E0

    def _lift(self, curve: Any, array: DecodedArray, k: int) -> Any:
        """Return a point of full order with entry ``k`` as its abscissa, or mark that wrong."""
        x = array.values[k]
        y = self.field.square_root(((x + curve.a2()) * x + curve.a4()) * x + curve.a6())
        if y is not None:
            point = curve(x, y)
            low = self.order // self.ell * point
            if low and not self.ell * low:
                return point
        array.wrong(k, f"it is not the abscissa of a point of order {self.ell}^{self.exponent}")
        return None

    def _independent(self, P: Any, Q: Any) -> bool:
        low = self.order // self.ell
        return (low * P).weil_pairing(low * Q, ZZ(self.ell)) != 1

    def judge_triple(self, array: DecodedArray) -> None:
        """Judge `x(P), x(Q), x(P - Q)` for a basis on `E_6`."""
        P, Q, _ = (self._lift(self.field.E6, array, k) for k in range(3))
        if not array.is_sound:
            return
        if not self._independent(P, Q):
            array.wrong(0, "the two points are dependent", array.at(0), array.at(1))
        elif array.values[2] not in ((P - Q).x(), (P + Q).x()):
            message = "the third point is not the difference of the others"
            array.wrong(2, message, *map(array.at, range(3)))
        elif self.ell == 2 and (self.order // 2 * Q).x() != 0:
            array.wrong(1, "the second point does not lie above (0, 0)")

    def judge_image(self, array: DecodedArray) -> None:
        """Judge whether a triple is the image of the pairing basis on `E_6`."""
        P, Q = self.basis
        for k, point in enumerate((P, Q, P - Q)):
            image = point.x() - 2 if self.ell == 2 else self.field.from_e0(point.x())
            if array.values[k] != image:
                places = array.at(k), self.find("pairing_basis").location()
                array.wrong(k, "the point is not the image of the pairing basis", *places)

    def judge_pairing_basis(self, array: DecodedArray) -> None:
        """Judge two points, each stored as `x` and `y`."""
        values, curve = array.values, self._pairing_curve
        for k in (0, 2):
            lifted = self._lift(curve, array, k)
            if lifted is not None and values[k + 1] not in (lifted.y(), -lifted.y()):
                array.wrong(k + 1, "it is not an ordinate of its point")
        if not array.is_sound:
            return
        P, Q = curve(*values[:2]), curve(*values[2:])
        if not self._independent(P, Q):
            array.wrong(0, "the two points are dependent", array.at(0), array.at(2))
        elif not self._has_real_lines(P, Q):
            message = "the points do not have the form that the lines need"
            array.wrong(0, message, *map(array.at, range(4)))

    def _has_real_lines(self, P: Any, Q: Any) -> bool:
        r"""Return whether a basis has the form that lets its lines be stored in `\mathbb{F}_p`."""
        i = self.field.i
        if self.ell == 2:
            real = [(2 * P).x(), i * (2 * P).y(), *(2 * Q).xy()]
        elif Q.xy() == (-P.x(), i * P.y()):
            real = P.xy()
        else:
            return False
        return all(self.field.parts(z)[1] == 0 for z in real)

    @cached_property
    def basis(self) -> tuple[Any, Any]:
        """The stored pairing basis."""
        values = self.find("pairing_basis").values
        return self._pairing_curve(*values[:2]), self._pairing_curve(*values[2:])

    @cached_property
    def pairing(self) -> Any:
        """The reduced Tate pairing `g` of the stored basis."""
        P, Q = self.basis
        return P.tate_pairing(Q, self.order, 2)

    def _doublings(self, point: int) -> list[Any]:
        """Return the four entries of the first line of a basis point, then three for each other."""
        T = self.basis[point]
        # The multiples of the first point have imaginary ordinates and slopes.
        unit = self.field.i if point == 0 else 1
        slope, _, T = _line(T, T)
        entries = [T.x(), T.y() / unit, *map(self.field.sage, self.field.parts(slope))]
        for _ in range(self.exponent - 2):
            slope, _, T = _line(T, T)
            entries += [T.x(), T.y() / unit, slope * unit]
        return entries

    def _multiplication(self, start: Any) -> list[AffineLine]:
        r"""Return the lines that multiply a point by `\ell`, without a final vertical one."""
        T, lines = start, []
        for bit in bin(self.ell)[3:]:
            lines.append(_line(T, T))
            T = lines[-1].total
            if bit == "1" and T + start:
                lines.append(_line(T, start))
                T = lines[-1].total
        return lines

    @cached_property
    def odd_lines(self) -> OddLines:
        """The Miller loop of the first basis point, for an odd prime."""
        T, rows = self.basis[0], []
        for remaining in reversed(range(self.exponent)):
            lines = self._multiplication(T)
            slopes = [line.slope for line in lines]
            intercepts = [line.intercept for line in lines]
            xs = [line.total.x() for line in lines]
            if self.ell > 3:
                rows.append([entry for line in zip(slopes, intercepts, xs) for entry in line])
            elif remaining:
                rows.append([*slopes, *intercepts, xs[0] * xs[1], xs[0] + xs[1]])
            else:
                rows.append([*T.xy(), *slopes, *xs])
            T = lines[-1].total
        return OddLines(rows=[entry for row in rows[:-1] for entry in row], last=rows[-1])
