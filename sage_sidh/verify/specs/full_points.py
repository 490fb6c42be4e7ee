r"""
The whole group law of `y^2 = x^3 + ax^2 + x`, in Jacobian and in homogeneous coordinates.

The finite point `(x, y)` is `(xZ^2, yZ^3, Z)` in the first and `(xZ, yZ, Z)` in the second, for any
non-zero `Z`. Sums come from the chord and the tangent.

**How** `O` **is written.** Libraries differ, so each specification comes in two variants, and
assumes of its inputs just what it demands of its results.

- By default `O` has `Z = 0` and `Y \ne 0`. In homogeneous coordinates `X = 0` too, as the curve's
  equation says. In Jacobian ones `X` is arbitrary, which admits `(0, 1, 0)` and `(t^2, t^3, 0)`.
- With ``:z`` after its name, `O` is anything with `Z = 0`, even `(0, 0, 0)`.

**The cases cover all inputs.** One point is `O`, or `(0, 0)`, or another point of order 2, or has
`y \ne 0`. Of two points, either one or both are `O`; or their abscissas differ, which is the
generic case; or `P = \pm Q`. In that last event `y \ne 0` and the sign is one or the other, or
`P = Q` has order 2 and is `(0, 0)` or not.

EXAMPLES::

    sage: from sage_sidh.verify.specs import cases
    sage: [case.label for case in cases("jacobian.double")]
    ['generic', 'P = O', 'P = (0, 0)', 'P has order 2 and is not (0, 0)']
"""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from sage_sidh.verify.specs.curves import finite_multiples, generic_curve, lifted, two_points
from sage_sidh.verify.specs.exceptional import OTHER_ORDER_TWO, ask_abscissa, torsion_point
from sage_sidh.verify.specs.family import Family
from sage_sidh.verify.specs.group_law import Curve, Point
from sage_sidh.verify.specs.model import Specification

_ONE_POINT = {"P = O": "O", "P = (0, 0)": "origin", OTHER_ORDER_TWO: "order 2"}
_TWO_POINTS = {
    "P = O": "O, finite",
    "Q = O": "finite, O",
    "P = Q = O": "O, O",
    "P = Q": "ordinary, same",
    "P = -Q": "ordinary, opposite",
    "P = Q = (0, 0)": "origin, same",
    "P = Q has order 2 and is not (0, 0)": "order 2, same",
}


class Coordinates(NamedTuple):
    """How a specification writes its points. ``None`` stands for `O`."""

    s: Specification
    #: The weights of `X` and `Y`.
    weights: tuple[int, int]
    #: Whether anything with `Z = 0` is `O`.
    is_lax: bool

    @property
    def _infinity_has_any_x(self) -> bool:
        return self.is_lax or self.weights != (1, 1)

    def give(self, point: Point | None, suffix: str) -> None:
        """Give the three coordinates of a point."""
        s, name = self.s, suffix or "P"
        x, y, X, Y, Z = (letter + suffix for letter in "xyXYZ")
        if point is not None:
            scale = s.scale(Z, f"any non-zero scale of ${name}$")
            for affine, projective, value, weight in zip((x, y), (X, Y), point, self.weights):
                s.give(
                    projective, value * scale**weight, f"{affine}*{Z}^{weight}".removesuffix("^1")
                )
            return
        s.absent_inputs |= {x, y}
        s.give(Z, 0, f"0, since ${name} = O$")
        if self._infinity_has_any_x:
            s.symbol(X, "any element")
        else:
            s.give(X, 0, f"0, since ${name} = O$")
        if self.is_lax:
            s.symbol(Y, "any element")
        else:
            s.scale(Y, "any non-zero element")

    def ask(self, point: Point | None, name: str, suffix: str = "") -> None:
        """Ask for a point, which a formula may return in three coordinates or in two."""
        s = self.s
        x, y, X, Y, Z = (letter + suffix for letter in "xyXYZ")
        if point is not None:
            s.ask(x, point[0], f"the abscissa of ${name}$", required=True)
            s.ask(y, point[1], f"the ordinate of ${name}$", required=True)
            for coordinate, value in zip((X, Y, Z), (*point, 1)):
                s.ask(coordinate, value, f"the point ${name}$")
            s.group([X, Y, Z], [*self.weights, 1], unit=Z)
            s.ratios |= {x: (X, Z), y: (Y, Z)}
            return
        s.absent_results |= {x, y}
        for coordinate, value in zip((X, Y, Z), (0, 1, 0)):
            s.ask(coordinate, value, "the point $O$")
        if self.is_lax:
            s.unspecified |= {X, Y}
        elif self._infinity_has_any_x:
            s.unspecified.add(X)
            s.group([Y, Z], [1, 1], unit=Y)
        else:
            s.group([X, Y, Z], [1, 1, 1], unit=Y)

    def finite_point(self, curve: Curve, suffix: str) -> Point:
        """Give any finite point."""
        name = suffix or "P"
        x = self.s.symbol(f"x{suffix}", f"the abscissa of ${name}$")
        point = lifted(self.s, curve, x, f"y{suffix}", name)
        self.give(point, suffix)
        return point

    def first_point(self, kind: str, suffix: str = "") -> tuple[Curve, Point | None]:
        """Give a curve and a point `P`, which is ``ordinary`` if it is finite with `y` not 0."""
        s = self.s
        if kind == "order 2":
            curve, x = torsion_point(s, 2, suffix, x_only=False)
            point: Point | None = x, s.give(f"y{suffix}", 0, "the ordinate of $P$")
        elif kind == "origin":
            curve = generic_curve(s)
            point = s.give(f"x{suffix}", 0, "0"), s.give(f"y{suffix}", 0, "0")
        elif kind == "O":
            curve, point = generic_curve(s), None
        else:
            curve = generic_curve(s)
            point = self.finite_point(curve, suffix)
            if kind == "ordinary":
                s.require(point[1], "[2]P ≠ O")
            return curve, point
        self.give(point, suffix)
        return curve, point

    def both_points(self, kinds: str) -> tuple[Curve, Point | None, Point | None]:
        """Give a curve, `P` and `Q`. If both are just ``finite``, their abscissas differ."""
        first, second = kinds.split(", ")
        curve, P = self.first_point(first, "P")
        if second == "finite":
            Q = self.finite_point(curve, "Q")
            if P is not None:
                self.s.require(P[0] - Q[0], "P ≠ ±Q")
            return curve, P, Q
        other = None if second == "O" else P if second == "same" else _negative(P)
        if other is not None:
            self.s.give("xQ", other[0], "the abscissa of $Q$")
            self.s.give("yQ", other[1], "the ordinate of $Q$")
        self.give(other, "Q")
        return curve, P, other


def _negative(P: Point | None) -> Point | None:
    return None if P is None else (P[0], -P[1])


def _add(c: Coordinates, kind: str = "finite, finite", sign: int = 1) -> None:
    """Given two points `P` and `Q`, find `P + Q`. It comes from the chord or the tangent."""
    curve, P, Q = c.both_points(kind)
    summand = Q if sign == 1 else _negative(Q)
    if P is None or summand is None:
        total = summand if P is None else P
    elif kind == "finite, finite":
        total = curve.chord(P, summand).total
    elif kind == ("ordinary, same" if sign == 1 else "ordinary, opposite"):
        total = curve.tangent(P).total
    else:
        total = None
    c.ask(total, "P + Q" if sign == 1 else "P - Q")


def _subtract(c: Coordinates, kind: str = "finite, finite") -> None:
    """Given two points `P` and `Q`, find `P - Q`. It comes from the chord or the tangent."""
    _add(c, kind, sign=-1)


def _double(c: Coordinates, kind: str = "ordinary") -> None:
    """Given a point `P`, find `[2]P`. It comes from the tangent."""
    curve, P = c.first_point(kind)
    c.ask(curve.tangent(P).total if P is not None and kind == "ordinary" else None, "[2]P")


def _multiply(c: Coordinates, n: int) -> None:
    """Given a point `P`, find `[n]P`. It comes from chords and tangents."""
    curve = generic_curve(c.s)
    x, y = c.finite_point(curve, "")
    finite_multiples(c.s, curve, x, n)
    abscissa, ratio = curve.multiple(x, n)
    c.ask((abscissa, ratio * y), f"[{n}]P")


def _negate(c: Coordinates, kind: str = "finite") -> None:
    """Given a point `P = (x, y)`, find `-P = (x, -y)`."""
    c.ask(_negative(c.first_point(kind)[1]), "-P")


def _copy(c: Coordinates, kind: str = "finite") -> None:
    """Given a point, return it. This proves a normalisation, or a change of layout."""
    c.ask(c.first_point(kind)[1], "P")


def _infinity(c: Coordinates) -> None:
    """Return the point at infinity."""
    c.ask(None, "O")


def _abscissa(c: Coordinates, kind: str = "finite") -> None:
    """Given a point, find it on the Kummer line: as `(X : Z)` with `x = X/Z`, or as `(1 : 0)`."""
    _, P = c.first_point(kind)
    ask_abscissa(c.s, "P", "", None if P is None else P[0])


def _is_zero(c: Coordinates, kind: str = "finite") -> None:
    """Given a point, say whether it is `O`."""
    c.s.truth("holds", c.first_point(kind)[1] is None, "whether $P = O$")


def _equal(c: Coordinates, kind: str = "finite, finite") -> None:
    """Given two points, say whether they are equal."""
    c.both_points(kind)
    c.s.truth("holds", kind == "O, O" or kind.endswith("same"), "whether $P = Q$")


def _sum_and_difference(c: Coordinates) -> None:
    """Given `P` and `Q`, find the abscissas of `P + Q` and `P - Q`, by chords."""
    curve = generic_curve(c.s)
    P, Q = c.finite_point(curve, "P"), c.finite_point(curve, "Q")
    c.s.require(P[0] - Q[0], "P ≠ ±Q")
    total, difference = curve.chord(P, Q).total, curve.chord(P, (Q[0], -Q[1])).total
    c.s.projective(
        "Z",
        XS=(total[0], "the abscissa of $P + Q$, over Z"),
        XD=(difference[0], "the abscissa of $P - Q$, over Z"),
    )
    c.s.required += ["XS", "XD"]


def _lift(c: Coordinates, kind: str = "finite") -> None:
    """
    Given a point `(X : Z)` of the Kummer line, find a full point above it.

    Either ordinate will do, if the code takes a square root.
    """
    s = c.s
    curve = generic_curve(s)
    if kind == "O":
        s.infinity("x", "X", "Z", "P")
        s.absent_inputs.add("y")
        c.ask(None, "P")
    else:
        c.ask(lifted(s, curve, s.ratio("x", "X", "Z", "the abscissa of $P$"), "y", "P"), "P")


def _lift_basis(c: Coordinates) -> None:
    """
    Given the abscissas of `P`, `Q` and `P - Q` on the Kummer line, find the full points.

    The difference is computed from them by a chord. Either give the formula the ordinate of `P`, or
    let it take a square root, which may negate both points.
    """
    _, P, Q = two_points(c.s)
    c.ask(P, "P", "P")
    c.s.required.clear()
    c.ask(Q, "Q", "Q")


class _Operation(NamedTuple):
    """A specification in either system of coordinates, and the kind of input in each case."""

    build: Callable[..., None]
    title: str
    kinds: Mapping[str, str] | None
    numbers: range | None = None


_OPERATIONS = {
    "add": _Operation(_add, "P + Q", _TWO_POINTS),
    "sub": _Operation(_subtract, "P - Q", _TWO_POINTS),
    "double": _Operation(_double, "[2]P", _ONE_POINT),
    "mul": _Operation(_multiply, "[N]P", None, range(2, 9)),
    "neg": _Operation(_negate, "-P", {"P = O": "O"}),
    "copy": _Operation(_copy, "P itself", {"P = O": "O"}),
    "infinity": _Operation(_infinity, "the point O", {}),
    "x": _Operation(_abscissa, "x(P)", {"P = O": "O"}),
    "is_zero": _Operation(_is_zero, "whether P = O", {"P = O": "O"}),
    "equal": _Operation(_equal, "whether P = Q", _TWO_POINTS),
    "cross": _Operation(_sum_and_difference, "x(P + Q) and x(P - Q)", None),
    "lift": _Operation(_lift, "P, given x(P)", {"P = O": "O"}),
    "basis": _Operation(_lift_basis, "P and Q, given x(P), x(Q) and x(P - Q)", None),
}

_JACOBIAN = (
    r"A finite point is $(xZ^2, yZ^3, Z)$, and $O$ has $Z = 0$ and $Y \ne 0$.",
    (2, 3),
)
_HOMOGENEOUS = ("A finite point is $(xZ, yZ, Z)$, and $O$ is $(0 : 1 : 0)$.", (1, 1))
_LAX = "With :z after the name of the specification, $O$ is anything with $Z = 0$."


def _family(operation: _Operation, system: str, form: str, weights: tuple[int, int]) -> Family:
    """Return one operation in one system of coordinates."""

    def build(s: Specification, *arguments: int | str, **kind: str) -> None:
        numbers = [argument for argument in arguments if argument != "z"]
        operation.build(Coordinates(s, weights, is_lax="z" in arguments), *numbers, **kind)

    has_cases = operation.kinds is not None
    statement = (inspect.getdoc(operation.build) or "").replace("`", "$")
    return Family(
        build=build,
        title=f"{operation.title}, in {system} coordinates",
        numbers=operation.numbers,
        cases={label: partial(build, kind=kind) for label, kind in (operation.kinds or {}).items()},
        left_out=() if has_cases else None,
        statement=f"{statement}\n\n{form} {_LAX if has_cases else ''}",
        variant="z" if has_cases else "",
    )


FAMILIES = {
    f"{system.lower()}.{name}": _family(operation, system, *convention)
    for system, convention in (("Jacobian", _JACOBIAN), ("homogeneous", _HOMOGENEOUS))
    for name, operation in _OPERATIONS.items()
}
