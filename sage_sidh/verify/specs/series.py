r"""
Truncated power series over anything with ring operations, wires included. They let a specification
differentiate and expand, and still be a straight-line program that a certificate can replay.

EXAMPLES::

    sage: from sage_sidh.verify.specs.series import Series
    sage: t = Series.variable(0, 4)
    sage: (1 / (1 - t)^2).coefficients
    [1, 2, 3, 4]
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any


class Series:
    """The first coefficients of a power series."""

    holds_wires = True

    def __init__(self, coefficients: Sequence[Any]) -> None:
        self.coefficients = list(coefficients)

    @classmethod
    def variable(cls, centre: Any, precision: int) -> "Series":
        """Return `centre + t`."""
        return cls([centre, 1, *[0] * precision][:precision])

    def __getitem__(self, k: int) -> Any:
        return self.coefficients[k]

    def _like(self, other: Any) -> "Series":
        """Return a series as it is, and anything else as a constant of the same precision."""
        if isinstance(other, Series):
            return other
        return Series([other, *[0] * (len(self.coefficients) - 1)])

    def __add__(self, other: Any) -> "Series":
        """Add term by term. The sum is known only as far as the shorter series is."""
        return Series(
            [_plus(a, b) for a, b in zip(self.coefficients, self._like(other).coefficients)]
        )

    def __neg__(self) -> "Series":
        return Series([-a for a in self.coefficients])

    def __sub__(self, other: Any) -> "Series":
        return self + -other

    def __rsub__(self, other: Any) -> "Series":
        return -self + other

    def __mul__(self, other: Any) -> "Series":
        r"""
        Return the Cauchy product `\sum_j a_j b_{k-j}`, which needs no term beyond the `k`-th.
        """
        b = self._like(other).coefficients
        length = min(len(b), len(self.coefficients))
        return Series([_dot(self.coefficients[: k + 1], b[k::-1]) for k in range(length)])

    def __truediv__(self, other: Any) -> "Series":
        r"""Return `q` with `qb = a`, by `q_k = (a_k - \sum_{j<k} q_j b_{k-j})/b_0`."""
        b = self._like(other).coefficients
        quotient: list[Any] = []
        # Solve quotient * b = self for one coefficient after another.
        for k, a in enumerate(self.coefficients[: len(b)]):
            quotient.append(_plus(a, -_dot(quotient, b[k:0:-1])) / b[0])
        return Series(quotient)

    def __rtruediv__(self, other: Any) -> "Series":
        return self._like(other) / self

    def __pow__(self, exponent: int) -> "Series":
        """Return a power by repeated products. The exponent must be at least 1."""
        return self if exponent == 1 else self * self ** (exponent - 1)

    __radd__ = __add__
    __rmul__ = __mul__

    def derivative(self) -> "Series":
        """Return the derivative, which has one coefficient less."""
        return Series([k * a for k, a in enumerate(self.coefficients) if k])


def _is(value: Any, integer: int) -> bool:
    """Return whether a value is this plain integer. A wire cannot be compared."""
    return isinstance(value, int) and value == integer


def _plus(a: Any, b: Any) -> Any:
    """Return a sum, without recording a step to add 0."""
    if _is(a, 0):
        return b
    return a if _is(b, 0) else a + b


def _times(a: Any, b: Any) -> Any:
    """Return a product, without recording a step to multiply by 0 or 1."""
    if _is(a, 0) or _is(b, 0):
        return 0
    if _is(a, 1):
        return b
    return a if _is(b, 1) else a * b


def _dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
    """Return the sum of the products of corresponding entries."""
    return reduce(_plus, map(_times, left, right), 0)


def derivative(function: Callable[[Any], Any], x: Any) -> Any:
    """Return the derivative of a rational function at ``x``: the coefficient of `t` at `x + t`."""
    return function(Series.variable(x, 2))[1]
