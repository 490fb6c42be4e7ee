r"""
The inputs that the generic specifications of the `x`-only group law leave out.

A point of a smooth Montgomery curve is of exactly one of these kinds: `O`; `(0, 0)`; another point
of order 2; or a point with `y \ne 0`. The point `O` is written `(X : 0)` with `X \ne 0`, in an
input and in a result. The pair `(0 : 0)` is no point.

- **Doubling.** The generic case is `y \ne 0`. The other three kinds double to `O`.
- **Tripling.** The generic case is `y \ne 0` and `[3]P \ne O`. A point of order 3 triples to `O`,
  and the other three kinds triple to themselves.
- **Addition.** The generic case is that `P` and `Q` are finite and `P \ne \pm Q`. We leave out
  `D = O`, that is `P = Q`, and `D = (0, 0)`, because there the usual formula gives `(0 : 0)`. What
  remains is `P = O`, `Q = O`, and `P = -Q` with `y \ne 0`.
- **The ladder's step.** As for addition, but the generic case also has `y_P \ne 0`. So that case
  and `Q = O` are each split by the kind of `P`. With `Q = O`, the point `P = D` is not `(0, 0)`.

``tests/verify/specs/test_cases.py`` tries every input over a small field against Sage's curves.
"""

from functools import partial

from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.curves import COEFFICIENT, generic_curve, lifted, smooth
from sage_sidh.verify.specs.group_law import Curve, Point
from sage_sidh.verify.specs.isogenies import primitive_part
from sage_sidh.verify.specs.model import Specification

BAD_DIFFERENCES = ("D = O", "D = (0, 0)")

OTHER_ORDER_TWO = "P has order 2 and is not (0, 0)"


def give_abscissa(s: Specification, point: str, suffix: str, x: Wire | None) -> None:
    """Give the abscissa of a point in its three names. ``None`` stands for `O`."""
    names = f"x{suffix}", f"X{suffix}", f"Z{suffix}"
    if x is None:
        s.infinity(*names, point)
    else:
        s.pair(x, *names, f"the abscissa of ${point}$")


def ask_abscissa(s: Specification, point: str, suffix: str, x: Wire | None) -> None:
    """Ask for the abscissa of a point in its three names. ``None`` stands for `O`."""
    names = f"x{suffix}", f"X{suffix}", f"Z{suffix}"
    if x is None:
        s.infinite_result(*names, point)
    else:
        s.ratio_result(x, *names, f"the abscissa of ${point}$")


def torsion_point(
    s: Specification, n: int, suffix: str = "", x_only: bool = True
) -> tuple[Curve, Wire]:
    """
    Give a curve and the abscissa of a point of order `n`, which is 2, 3 or 4. No multiple of it is
    `(0, 0)`. With ``x_only``, give its `(X : Z)` too.

    That is one equation between `a` and `x`. It is linear in `a`, so it binds `a` unless the user
    has assumed a curve. The equation fails at `x = 0`, and at `x^2 = 1` it makes `a^2 = 4`.
    """
    name, point = f"x{suffix}", suffix or "P"
    meaning = f"the abscissa of ${point}$"
    if {"a", "A"} & set(s.assumed):
        curve, bound, x = generic_curve(s), name, s.bound(name, meaning)
        if x_only:
            give_abscissa(s, point, suffix, x)
    else:
        x = (
            s.ratio(name, f"X{suffix}", f"Z{suffix}", meaning)
            if x_only
            else s.symbol(name, meaning)
        )
        curve, bound = smooth(s, s.bound("a", COEFFICIENT)), "a"
        s.pair(curve.a, "a", "A", "C", COEFFICIENT)
    s.relate(bound, primitive_part(curve, x, n), f"{point} has order {n}")
    s.require(x, f"{point} ≠ (0, 0)")
    s.require(x**2 - 1, "the curve is smooth: a² ≠ 4")
    if n == 4:  # The equation fails at x^2 = -1 too.
        s.require(x**2 + 1, f"{point} has order 4")
    return curve, x


def point_of_kind(s: Specification, kind: str, suffix: str = "") -> tuple[Curve, Wire | None]:
    """Give a curve and the abscissa of a point: ``O``, the ``origin``, or of ``order`` 2 to 4."""
    if kind.startswith("order"):
        return torsion_point(s, int(kind[-1]), suffix)
    curve, x = generic_curve(s), None if kind == "O" else s.recorder.wire(0)
    give_abscissa(s, suffix or "P", suffix, x)
    return curve, x


def _multiple(s: Specification, kind: str, n: int) -> None:
    """Give a point whose order divides 2 or is 3, and ask for `[n]P`, which is `O` or `P`."""
    _, x = point_of_kind(s, kind)
    order = 3 if kind == "order 3" else 2
    ask_abscissa(s, f"[{n}]P", "", None if n % order == 0 else x)


def _small_orders(n: int) -> dict[str, partial[None]]:
    """Return the cases of `[n]P` in which `[2]P = O`."""
    return {
        "P = O": partial(_multiple, kind="O", n=n),
        "P = (0, 0)": partial(_multiple, kind="origin", n=n),
        OTHER_ORDER_TWO: partial(_multiple, kind="order 2", n=n),
    }


DOUBLING = _small_orders(2)
TRIPLING = {**_small_orders(3), "P has order 3": partial(_multiple, kind="order 3", n=3)}


def _free_point(s: Specification, curve: Curve, name: str) -> Point:
    """Give any finite point."""
    x = s.ratio(f"x{name}", f"X{name}", f"Z{name}", f"the abscissa of ${name}$")
    return lifted(s, curve, x, f"y{name}", name)


def _infinite_point(s: Specification, name: str) -> None:
    """Give the point `O`."""
    give_abscissa(s, name, name, None)
    s.absent_inputs.add(f"y{name}")


def _order_two(s: Specification, is_origin: bool) -> tuple[Curve, Point]:
    """Give a curve and a point `P` of order 2."""
    curve, x = point_of_kind(s, "origin" if is_origin else "order 2", "P")
    return curve, (x, s.give("yP", 0, "the ordinate of $P$"))


def _ask_for_sum(s: Specification, difference: Wire, total: Wire | None) -> None:
    """Give the abscissa of `D`, which is not `(0, 0)`, and ask for that of the sum."""
    s.require(difference, "D ≠ (0, 0)")
    give_abscissa(s, "D = P - Q", "D", difference)
    if total is None:
        s.absent_inputs.add("xS")
    else:
        s.give("xS", total, "the abscissa of $S = P + Q$")
    ask_abscissa(s, "P + Q", "", total)


def _ask_for_double(s: Specification, curve: Curve, x: Wire) -> None:
    """Ask for the double of a point with `y` not zero."""
    s.require(curve.f(x), "[2]P ≠ O")
    ask_abscissa(s, "[2]P", "2", curve.multiple(x, 2)[0])


def _first_at_infinity(s: Specification, doubles: bool) -> None:
    """If `P = O`, the difference is `-Q` and the sum is `Q`."""
    curve = generic_curve(s)
    _infinite_point(s, "P")
    x, _ = _free_point(s, curve, "Q")
    if doubles:
        ask_abscissa(s, "[2]P", "2", None)
    _ask_for_sum(s, x, x)


def _second_at_infinity(s: Specification, doubles: bool) -> None:
    """If `Q = O`, the difference and the sum are both `P`."""
    curve = generic_curve(s)
    x, _ = _free_point(s, curve, "P")
    _infinite_point(s, "Q")
    if doubles:
        _ask_for_double(s, curve, x)
    _ask_for_sum(s, x, x)


def _opposite(s: Specification, doubles: bool) -> None:
    """If `Q = -P`, the difference is `[2]P` and the sum is `O`."""
    curve = generic_curve(s)
    x, y = _free_point(s, curve, "P")
    s.require(curve.f(x), "[2]P ≠ O")
    give_abscissa(s, "Q", "Q", x)
    s.give("yQ", -y, "the ordinate of $Q$")
    if doubles:
        _ask_for_double(s, curve, x)
    _ask_for_sum(s, curve.multiple(x, 2)[0], None)


def _order_two_and_infinity(s: Specification) -> None:
    """If `P` has order 2 and `Q = O`, the double is `O`, and the difference and the sum are `P`."""
    _, (x, _) = _order_two(s, is_origin=False)
    _infinite_point(s, "Q")
    ask_abscissa(s, "[2]P", "2", None)
    _ask_for_sum(s, x, x)


def _order_two_and_finite(s: Specification, is_origin: bool) -> None:
    """If `P` has order 2, its double is `O`. The sum and the difference come from chords."""
    curve, P = _order_two(s, is_origin)
    Q = _free_point(s, curve, "Q")
    s.require(P[0] - Q[0], "P ≠ ±Q")
    ask_abscissa(s, "[2]P", "2", None)
    _ask_for_sum(s, curve.chord(P, (Q[0], -Q[1])).total[0], curve.chord(P, Q).total[0])


def _additions(doubles: bool) -> dict[str, partial[None]]:
    """Return the cases of an addition in which no chord goes through `P` and `Q`."""
    return {
        "P = O": partial(_first_at_infinity, doubles=doubles),
        "Q = O": partial(_second_at_infinity, doubles=doubles),
        "P = -Q": partial(_opposite, doubles=doubles),
    }


ADDITION = _additions(doubles=False)
LADDER_STEP = {
    **_additions(doubles=True),
    "Q = O and P has order 2": partial(_order_two_and_infinity),
    "P = (0, 0)": partial(_order_two_and_finite, is_origin=True),
    OTHER_ORDER_TWO: partial(_order_two_and_finite, is_origin=False),
}
