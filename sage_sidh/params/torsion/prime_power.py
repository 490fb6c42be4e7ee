r"""
Everything that belongs to one prime power `\ell^e` dividing `p + 1`, computed when first needed.

EXAMPLES::

    sage: from sage_sidh.params.primes.reading import read_prime
    sage: from sage_sidh.arithmetic.field import Field
    sage: from sage_sidh.params.torsion.prime_power import Torsion
    sage: prime = read_prime("4*3^2*5-1")
    sage: Torsion(prime, Field(prime.value), 5).pairing != (1, 0)
    True
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.arithmetic.kummer import multiplication_formula
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.affine import e6_to_weierstrass
from sage_sidh.formulas.odd import odd_point
from sage_sidh.params.primes.reading import Prime
from sage_sidh.params.torsion import bases
from sage_sidh.params.torsion.logarithm_tables import MAX_DIGIT_VALUES, Window, default_window
from sage_sidh.params.torsion.miller_lines import (
    DoubleAndAddLines,
    DoublingLines,
    Lines,
    TriplingLines,
)
from sage_sidh.program.cost import count
from sage_sidh.program.trace import trace

#: Above this prime there are bases, but no strategies, pairing lines or logarithm tables.
MAX_TABLE_ELL = 127

#: The weights of a multiplication and an evaluation that give SIKE's strategies.
_SIKE_WEIGHTS = (7, 6)


def weight(formula: Callable[..., Any], **options: Any) -> int:
    r"""Return a formula's products in `\mathbb{F}_p`, which is what a strategy weighs."""
    cost = count(trace(formula, **options))
    return 3 * cost["M"] + 2 * cost["S"]


@cache
def step_weights(ell: int) -> tuple[int, int]:
    """Return the costs of multiplying by the degree of one step, and of evaluating that step."""
    if ell <= 3:
        return _SIKE_WEIGHTS
    formula, options = multiplication_formula(ell)
    return weight(formula, **options), weight(odd_point, kernel=ell - 1)


class Torsion:
    r"""The `\ell^e`-torsion of the starting curves, with `e` as large as `p + 1` allows."""

    def __init__(self, prime: Prime, field: Field, ell: int, width: int | None = None) -> None:
        self.prime = prime
        self.field = field
        self.ell = ell
        self.exponent = prime.factors[ell]
        self.order: int = ell**self.exponent
        self.cofactor: int = (prime.value + 1) // self.order
        if width is None:
            width = default_window(ell, self.exponent)
        elif self.why_no_tables:
            raise InputError(f"a window for {ell} has no use: {self.why_no_tables}")
        elif not 1 <= width <= 20 or ell**width > MAX_DIGIT_VALUES:
            raise InputError(
                f"the window for {ell} must be at least 1, with {ell}^window at most the limit "
                f"of {MAX_DIGIT_VALUES}"
            )
        self.window = Window(ell, self.exponent, width)

    @property
    def why_no_tables(self) -> str:
        """Why this torsion has no pairing and logarithm tables, or nothing if it has them."""
        if self.ell > MAX_TABLE_ELL:
            return f"tables stop at the prime {MAX_TABLE_ELL}"
        return "the 2-power torsion is smaller than 2^3" if self.order == 4 else ""

    @cached_property
    def weights(self) -> tuple[int, int]:
        """The costs of multiplying by the degree of one step, and of evaluating that step."""
        return step_weights(self.ell)

    @cached_property
    def strategy(self) -> Strategy:
        r"""The best walk through the chain of `\ell`-isogenies, or of 4-isogenies for 2."""
        steps = self.exponent // 2 if self.ell == 2 else self.exponent
        return Strategy(steps, *self.weights, forced=self.prime.preset.splits.get(self.ell))

    @cached_property
    def basis(self) -> tuple[Point, Point]:
        r"""The basis that pairings are taken with: on `E_6` for 2, and on `E_0` for odd `\ell`."""
        if self.ell == 2:
            return bases.two_pairing_basis(self.field, self.exponent, self.prime.preset.negate_q)
        return bases.odd_pairing_basis(self.field, self.ell, self.exponent)

    def to_pairing_curve(self, point: Point) -> Point:
        """Move a point from the curve of :attr:`basis` to the curve of the lines."""
        return self.field.compile(e6_to_weierstrass)(*point) if self.ell == 2 else point

    @cached_property
    def pairing_basis(self) -> tuple[Point, ...]:
        """The :attr:`basis` on the curve of the lines: `W` for 2, and `E_0` otherwise."""
        return tuple(map(self.to_pairing_curve, self.basis))

    @cached_property
    def basis_x(self) -> bases.Triple:
        """The :attr:`basis` as abscissas on `E_6`. Compressed keys are made with it."""
        if self.ell == 2:
            return bases.abscissas(self.field, 6, *self.basis)
        on_e0 = bases.abscissas(self.field, 0, *self.basis)
        return tuple(bases.from_e0(self.field, x) for x in on_e0)

    @property
    def has_plain_basis(self) -> bool:
        """Whether uncompressed keys have a basis of their own."""
        return self.ell == 2 or self.prime.is_sike_shaped

    @cached_property
    def plain_basis_x(self) -> bases.Triple:
        """The abscissas on `E_6` that uncompressed keys are made with."""
        if not self.has_plain_basis:
            return self.basis_x
        search = bases.plain_basis_two if self.ell == 2 else bases.plain_basis_three
        return search(self.field, self.exponent)

    @cached_property
    def lines(self) -> Lines:
        """The Miller lines of the :attr:`pairing_basis`."""
        if self.ell == 2:
            return DoublingLines(self.field, self.exponent, *self.pairing_basis)
        kind = TriplingLines if self.ell == 3 else DoubleAndAddLines
        return kind(self.field, self.ell, self.exponent, self.pairing_basis[0])

    @cached_property
    def pairing(self) -> Element:
        r"""The base `g = \tau(P, Q)` of the logarithms."""
        g = self.lines.pairings(self.pairing_basis[1])[0]
        root = self.field.unitary_power(g, self.order // self.ell)
        if root == ONE or self.field.unitary_power(root, self.ell) != ONE:
            raise InputError(
                f"the rules give no basis of the {self.ell}-power torsion for this prime"
            )
        return g
