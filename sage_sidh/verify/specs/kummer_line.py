r"""
Small questions about points `(X : Z)`: is it `O`, are two equal, what is its order?

The answer to such a question is a truth value, so the cases are split until it is constant in each.
They use the kinds of point in :mod:`~sage_sidh.verify.specs.exceptional`. A point has order 4 if
`\psi_4/2y` vanishes, which it does at `x = \pm 1` and at the roots of one more factor.

EXAMPLES::

    sage: from sage_sidh.verify.specs import cases
    sage: [case.label for case in cases("x.equal")]
    ['generic', 'P = ±Q', 'P = O', 'Q = O', 'P = Q = O']
"""

from functools import partial

from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.curves import finite_multiples, generic_curve, lifted
from sage_sidh.verify.specs.exceptional import (
    OTHER_ORDER_TWO,
    ask_abscissa,
    give_abscissa,
    point_of_kind,
)
from sage_sidh.verify.specs.family import Family
from sage_sidh.verify.specs.model import Specification

_SMALL_ORDERS = {"P = O": "O", "P = (0, 0)": "origin", OTHER_ORDER_TWO: "order 2"}


def _finite(s: Specification, suffix: str = "") -> Wire:
    """Give any finite point."""
    return s.ratio(f"x{suffix}", f"X{suffix}", f"Z{suffix}", f"the abscissa of ${suffix or 'P'}$")


def infinity(s: Specification) -> None:
    """Return the point at infinity, as `(X : 0)` with `X` not zero."""
    ask_abscissa(s, "P", "", None)


def copy(s: Specification, kind: str = "finite") -> None:
    """Given a point `(X : Z)`, return it. This proves a normalisation, or a change of layout."""
    if kind == "O":
        give_abscissa(s, "P", "", None)
    ask_abscissa(s, "P", "", None if kind == "O" else _finite(s))


def is_zero(s: Specification, kind: str = "finite") -> None:
    """Given a point `(X : Z)`, say whether it is `O`."""
    if kind == "O":
        give_abscissa(s, "P", "", None)
    else:
        _finite(s)
    s.truth("holds", kind == "O", "whether $P = O$")


def is_bad_difference(s: Specification, kind: str = "other") -> None:
    """Given a point `(X : Z)`, say whether it is `O` or `(0, 0)`, which no ladder can work with."""
    if kind == "other":
        s.require(_finite(s), "P ≠ (0, 0)")
    else:
        give_abscissa(s, "P", "", None if kind == "O" else s.recorder.wire(0))
    s.truth("holds", kind != "other", "whether $P$ is $O$ or $(0, 0)$")


def equal(s: Specification, at_infinity: str = "", same: bool = False) -> None:
    r"""Given two points `(X : Z)`, say whether `P = \pm Q`."""
    for name in at_infinity:
        give_abscissa(s, name, name, None)
    finite = [name for name in "PQ" if name not in at_infinity]
    if same:
        give_abscissa(s, "Q", "Q", _finite(s, "P"))
    elif len(finite) == 2:
        s.require(_finite(s, "P") - _finite(s, "Q"), "P ≠ ±Q")
    elif finite:
        _finite(s, finite[0])
    s.truth("holds", same or not finite, r"whether $P = \pm Q$")


def has_order(s: Specification, n: int, kind: str = "other") -> None:
    """
    Given a curve and a point `(X : Z)`, say whether its order is exactly `n`.

    The order comes from the division polynomials.
    """
    if kind == "other":
        curve, x = generic_curve(s), _finite(s)
        finite_multiples(s, curve, x, 2)
        if n == 4:
            s.require(curve.division_polynomials(x)(4), "[4]P ≠ O")
    elif kind in ("1", "-1"):
        generic_curve(s)
        give_abscissa(s, "P", "", s.recorder.wire(int(kind)))
    else:
        point_of_kind(s, kind)
    orders = {"origin": 2, "order 2": 2, "order 4": 4, "1": 4, "-1": 4}
    s.truth("holds", orders.get(kind) == n, f"whether $P$ has order {n}")


def translate(s: Specification, kind: str = "order 2", point: str = "other") -> None:
    """
    Given the abscissas of a point `P` and of a point `T` with `[2]T = O`, find that of `P + T`.

    It comes from the chord. This says nothing of the scale, which a cubical translation must get
    right too.
    """
    curve, xT = point_of_kind(s, kind, "T")
    if point != "other":
        give_abscissa(s, "P", "", None if point == "O" else xT)
        s.absent_inputs.add("y")
        ask_abscissa(s, "P + T", "", xT if point == "O" else None)
        return
    P = lifted(s, curve, _finite(s), "y", "P")
    if xT is not None:
        s.require(P[0] - xT, "P ≠ T")
    ask_abscissa(s, "P + T", "", P[0] if xT is None else curve.chord(P, (xT, 0)).total[0])


_ORDER_FOUR = {
    **_SMALL_ORDERS,
    "x = 1": "1",
    "x = -1": "-1",
    "P has order 4 and [2]P ≠ (0, 0)": "order 4",
}

FAMILIES = {
    "x.infinity": Family(infinity, "the point O", left_out=()),
    "x.copy": Family(copy, "P itself", cases={"P = O": partial(copy, kind="O")}, left_out=()),
    "x.is_zero": Family(
        is_zero, "whether P = O", cases={"P = O": partial(is_zero, kind="O")}, left_out=()
    ),
    "x.is_bad": Family(
        is_bad_difference,
        "whether P is O or (0, 0)",
        cases={
            "P = O": partial(is_bad_difference, kind="O"),
            "P = (0, 0)": partial(is_bad_difference, kind="origin"),
        },
        left_out=(),
    ),
    "x.equal": Family(
        equal,
        "whether P = ±Q",
        cases={
            "P = ±Q": partial(equal, same=True),
            "P = O": partial(equal, at_infinity="P"),
            "Q = O": partial(equal, at_infinity="Q"),
            "P = Q = O": partial(equal, at_infinity="PQ"),
        },
        left_out=(),
    ),
    **{
        f"x.order{n}": Family(
            partial(has_order, n=n),
            f"whether P has order exactly {n}",
            cases={label: partial(has_order, n=n, kind=kind) for label, kind in kinds.items()},
            left_out=(),
        )
        for n, kinds in ((2, _SMALL_ORDERS), (4, _ORDER_FOUR))
    },
    "x.translate": Family(
        translate,
        "x(P + T), where [2]T = O",
        cases={
            "P = O": partial(translate, point="O"),
            "P = T": partial(translate, point="T"),
            "T = (0, 0)": partial(translate, kind="origin"),
            "T = (0, 0) and P = O": partial(translate, kind="origin", point="O"),
            "P = T = (0, 0)": partial(translate, kind="origin", point="T"),
            "T = O": partial(translate, kind="O"),
            "P = T = O": partial(translate, kind="O", point="O"),
        },
        left_out=(),
    ),
}
