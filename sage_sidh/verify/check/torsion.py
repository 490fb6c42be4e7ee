r"""
The `\ell^e`-torsion as one file stores it: its bases, and the Miller lines that follow from them.

No basis is searched for, so any valid one passes. The *pairing basis* is two points on `W` for
`\ell = 2`, and on `E_0` otherwise. Once it is found sound, it defines the other tables of its
torsion, through Sage's group law and Tate pairing ([NR2019]_, §5).

The C, the Rust and the JSON of a prime hold the same points. So the costly functions of a point
remember their latest results. They see no file, and every file is still compared with them.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sage.all import ZZ

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.decoded import DecodedArray

#: Enough for the points of a few torsions. Each function's first argument is the field.
_remembered = lru_cache(maxsize=32)


class LiftedPoint(NamedTuple):
    r"""A point of order `\ell^e`, and its multiple ``low`` by `\ell^{e-1}`."""

    point: Any
    low: Any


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


@_remembered
def _lifted(field: BaseField, ell: int, curve: Any, x: Any) -> LiftedPoint | None:
    """Return a point of full order with the abscissa ``x``, if there is one."""
    y = field.square_root(((x + curve.a2()) * x + curve.a4()) * x + curve.a6())
    if y is None:
        return None
    point = curve(x, y)
    low = field.order(ell) // ell * point
    return LiftedPoint(point, low) if low and not ell * low else None


@_remembered
def _tate_pairing(field: BaseField, ell: int, P: Any, Q: Any) -> Any:
    return P.tate_pairing(Q, ZZ(field.order(ell)), 2)


@_remembered
def _doublings(field: BaseField, T: Any, is_imaginary: bool) -> list[Any]:
    unit = field.i if is_imaginary else 1
    slope, _, T = _line(T, T)
    entries = [T.x(), T.y() / unit, *map(field.sage, field.parts(slope))]
    for _ in range(field.exponents[2] - 2):
        slope, _, T = _line(T, T)
        entries += [T.x(), T.y() / unit, slope * unit]
    return entries


def _multiplication(ell: int, start: Any) -> list[AffineLine]:
    r"""Return the lines that multiply a point by `\ell`, without a final vertical one."""
    T, lines = start, []
    for bit in bin(ell)[3:]:
        lines.append(_line(T, T))
        T = lines[-1].total
        if bit == "1" and -start != T:
            lines.append(_line(T, start))
            T = lines[-1].total
    return lines


@_remembered
def _odd_lines(field: BaseField, ell: int, T: Any) -> OddLines:
    rows = []
    for remaining in reversed(range(field.exponents[ell])):
        lines = _multiplication(ell, T)
        slopes = [line.slope for line in lines]
        intercepts = [line.intercept for line in lines]
        xs = [line.total.x() for line in lines]
        if ell > 3:
            rows.append([entry for line in zip(slopes, intercepts, xs) for entry in line])
        elif remaining:
            rows.append([*slopes, *intercepts, xs[0] * xs[1], xs[0] + xs[1]])
        else:
            rows.append([*T.xy(), *slopes, *xs])
        T = lines[-1].total
    return OddLines(rows=[entry for row in rows[:-1] for entry in row], last=rows[-1])


class StoredTorsion:
    """One torsion. ``find`` returns a sound table by its role, or raises ``Unjudged``."""

    def __init__(self, field: BaseField, ell: int, find: Callable[[str], DecodedArray]) -> None:
        self.field = field
        self.ell = ell
        self.exponent = field.exponents[ell]
        self.order = ZZ(field.order(ell))
        self._find = find

    def find(self, role: str) -> DecodedArray:
        """Return a sound table of this torsion, by the end of its role."""
        return self._find(f"ell{self.ell}_{role}")

    @property
    def _pairing_curve(self) -> Any:
        return self.field.W if self.ell == 2 else self.field.E0

    def _lift(self, curve: Any, array: DecodedArray, k: int) -> LiftedPoint | None:
        """Return a point of full order with entry ``k`` as its abscissa, or mark that wrong."""
        lifted = _lifted(self.field, self.ell, curve, array.values[k])
        if lifted is None:
            message = f"it is not the abscissa of a point of order {self.ell}^{self.exponent}"
            array.wrong(k, message)
        return lifted

    def _independent(self, P: LiftedPoint, Q: LiftedPoint) -> bool:
        return P.low.weil_pairing(Q.low, ZZ(self.ell)) != 1

    def judge_triple(self, array: DecodedArray) -> None:
        """Judge `x(P), x(Q), x(P - Q)` for a basis on `E_6`."""
        P, Q = (self._lift(self.field.E6, array, k) for k in range(2))
        is_basis = is_difference = False
        if P and Q and self._independent(P, Q):
            is_basis = True
            is_difference = array.values[2] in ((P.point - Q.point).x(), (P.point + Q.point).x())
        # The difference of a basis has full order, so only another point needs that test.
        if not is_difference:
            self._lift(self.field.E6, array, 2)
        if P is None or Q is None or not array.is_sound:
            return
        if not is_basis:
            array.wrong(0, "the two points are dependent", array.at(0), array.at(1))
        elif not is_difference:
            message = "the third point is not the difference of the others"
            array.wrong(2, message, *map(array.at, range(3)))
        elif self.ell == 2 and Q.low.x() != 0:
            array.wrong(1, "the second point does not lie above (0, 0)")

    def judge_image(self, array: DecodedArray) -> None:
        """Judge whether a triple is the image of the pairing basis on `E_6`."""
        P, Q = self.basis
        for k, point in enumerate((P, Q, P - Q)):
            image = point.x() - 2 if self.ell == 2 else self.field.from_e0(point.x())
            if array.values[k] != image:
                places = array.at(k), self.find("pairing_basis").location()
                array.wrong(k, "the point is not the image of the pairing basis", *places)

    def _lift_pair(self, array: DecodedArray, k: int) -> LiftedPoint | None:
        """Return, up to its sign, the point whose `x` and `y` start at entry ``k``."""
        lifted = self._lift(self._pairing_curve, array, k)
        if lifted and array.values[k + 1] not in (lifted.point.y(), -lifted.point.y()):
            array.wrong(k + 1, "it is not an ordinate of its point")
        return lifted

    def judge_pairing_basis(self, array: DecodedArray) -> None:
        """Judge two points, each stored as `x` and `y`."""
        values, curve = array.values, self._pairing_curve
        P, Q = self._lift_pair(array, 0), self._lift_pair(array, 2)
        if P is None or Q is None or not array.is_sound:
            return
        if not self._independent(P, Q):
            array.wrong(0, "the two points are dependent", array.at(0), array.at(2))
        elif not self._has_real_lines(curve(*values[:2]), curve(*values[2:])):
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
        return _tate_pairing(self.field, self.ell, *self.basis)

    def doublings(self, point: int) -> list[Any]:
        """Return the four entries of the first line of a basis point, then three for each other."""
        # The multiples of the first point have imaginary ordinates and slopes.
        return _doublings(self.field, self.basis[point], is_imaginary=point == 0)

    @property
    def odd_lines(self) -> OddLines:
        """The Miller loop of the first basis point, for an odd prime."""
        return _odd_lines(self.field, self.ell, self.basis[0])
