r"""
Everything that belongs to one prime power `\ell^e` dividing `p + 1`, computed when first needed.

A supersingular curve with `(p + 1)^2` points over `\mathbb{F}_{p^2}` has all its `\ell^e`-torsion
there. A :class:`Torsion` fixes one basis `P, Q` of it on a starting curve, and the rest follows:

1. The basis is fixed, so the *lines* of Miller's algorithm for `P` and `Q` can be stored.
2. Those lines give the Tate *pairing* `g` of `P` and `Q`, a root of unity of order `\ell^e`.
3. Key compression takes logarithms to the base `g`. The *window* says how many digits of a
   logarithm are found at once, and so how many powers of `g` are stored.

The *strategy* depends on `\ell` and `e` alone: it orders the steps of an isogeny of that degree.

EXAMPLES:

An element is the pair of its real and imaginary parts. The pairing is the one that Sage computes::

    sage: from sage_sidh import Parameters
    sage: parameters = Parameters("4*3^2*5-1"); F = parameters.field()
    sage: torsion = parameters.torsion(3)
    sage: torsion, torsion.cofactor
    (The 3^2-torsion for p8 = 2^2*3^2*5-1, 20)
    sage: E0 = EllipticCurve(F, [1, 0])
    sage: P, Q = (E0(F(list(x)), F(list(y))) for x, y in torsion.pairing_basis)
    sage: F(list(torsion.pairing)) == P.tate_pairing(Q, 9, 2)
    True
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, Element, Field
from sage_sidh.arithmetic.kummer import multiplication_formula
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.affine import e6_to_weierstrass
from sage_sidh.formulas.odd import odd_point
from sage_sidh.params.primes.reading import Prime
from sage_sidh.params.torsion import bases, e0_basis, odd_bases
from sage_sidh.params.torsion.logarithm_tables import MAX_DIGIT_VALUES, Window, default_window
from sage_sidh.params.torsion.miller_lines import (
    DoubleAndAddLines,
    DoublingLines,
    MillerLines,
    OddOrderLines,
    TriplingLines,
)
from sage_sidh.program.cost import count
from sage_sidh.program.trace import trace

#: Above this prime there are bases, but no strategies, pairing lines or logarithm tables.
MAX_TABLE_ELL = 127


class StepWeights(NamedTuple):
    """The costs of the two moves of a strategy."""

    #: Multiplying a point by the degree of one step.
    multiplication: int
    #: Taking a point through one step.
    evaluation: int


#: The weights that give SIKE's strategies.
_SIKE_WEIGHTS = StepWeights(multiplication=7, evaluation=6)


def weight(formula: Callable[..., object], **options: int) -> int:
    r"""Return a formula's products in `\mathbb{F}_p`, which is what a strategy weighs."""
    cost = count(trace(formula, real=False, locate=False, **options))
    # A product in GF(p^2) takes three in GF(p), and a square takes two.
    return 3 * cost["M"] + 2 * cost["S"]


@cache
def step_weights(ell: int) -> StepWeights:
    """Return the costs of multiplying by the degree of one step, and of evaluating that step."""
    if ell <= 3:
        return _SIKE_WEIGHTS
    formula, options = multiplication_formula(ell)
    return StepWeights(
        multiplication=weight(formula, **options), evaluation=weight(odd_point, kernel=ell - 1)
    )


def power_text(base: int, exponent: int) -> str:
    """Return a power as one would write it: ``3^137``, but ``3`` and ``1`` for the least two."""
    return f"{base}^{exponent}" if exponent > 1 else str(base**exponent)


class Torsion:
    r"""
    The `\ell^e`-torsion of the starting curves, with `e` as large as `p + 1` allows.

    ``width`` is the window of its logarithms, if that is not to be the default one.
    """

    def __init__(self, prime: Prime, field: Field, ell: int, width: int | None = None) -> None:
        self.prime = prime
        self.field = field
        self.ell = ell
        self.exponent = prime.factors[ell]
        self.order: int = ell**self.exponent
        self.cofactor: int = (prime.value + 1) // self.order
        if width is None:
            width = default_window(ell, self.exponent)
        elif not self.has_tables:
            raise InputError(f"a window for {ell} has no use: {self.why_no_tables}")
        elif not 1 <= width <= MAX_DIGIT_VALUES.bit_length() or ell**width > MAX_DIGIT_VALUES:
            raise InputError(
                f"the window for {ell} must be at least 1, with {ell}^window at most the limit "
                f"of {MAX_DIGIT_VALUES}"
            )
        self.window = Window(ell, self.exponent, width)

    def __repr__(self) -> str:
        return f"The {self.ell}^{self.exponent}-torsion for {self.prime!r}"

    @property
    def order_text(self) -> str:
        """The order as a power, such as ``3^137``."""
        return power_text(self.ell, self.exponent)

    @property
    def has_strategy(self) -> bool:
        """Whether the prime is small enough for its isogenies to be costed."""
        return self.ell <= MAX_TABLE_ELL

    @property
    def has_pairing_basis(self) -> bool:
        """Whether there is a :attr:`basis`. The rule for 2 halves points of order at least 4."""
        return self.order != 4

    @property
    def has_tables(self) -> bool:
        """Whether there are tables for key compression: of lines, logarithms and Elligator."""
        return not self.why_no_tables

    @property
    def why_no_tables(self) -> str:
        """Why there are no tables for key compression, or nothing if there are."""
        if self.ell > MAX_TABLE_ELL:
            return f"tables stop at the prime {MAX_TABLE_ELL}"
        if not self.has_pairing_basis:
            return "the 2-power torsion is smaller than 2^3"
        return ""

    @cached_property
    def weights(self) -> StepWeights:
        """The costs of multiplying by the degree of one step, and of evaluating that step."""
        return step_weights(self.ell)

    @cached_property
    def strategy(self) -> Strategy:
        r"""The best walk through the chain of `\ell`-isogenies, or of 4-isogenies for 2."""
        steps = self.exponent // 2 if self.ell == 2 else self.exponent
        published_ties = self.prime.preset.splits.get(self.ell)
        return Strategy(steps, *self.weights, forced=published_ties)

    @cached_property
    def basis(self) -> tuple[Point, Point]:
        r"""The basis that pairings are taken with: on `E_6` for 2, and on `E_0` for odd `\ell`."""
        if self.ell == 2:
            return bases.two_pairing_basis(self.field, self.exponent, self.prime.preset.negate_q)
        powers = tuple((ell, e) for ell, e in self.prime.factors.items() if ell != 2)
        return odd_bases.basis_among(self.field, self.ell, powers)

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
        if self.ell == 2:
            return bases.plain_basis_two(self.field, self.exponent)
        return bases.plain_basis_three(self.field, self.exponent)

    @property
    def why_no_e0_basis(self) -> str:
        """Why there is no :attr:`e0_basis_x`, or nothing if there is."""
        if len(self.prime.factors) > e0_basis.MAX_PRIME_FACTORS:
            return f"p + 1 has more than {e0_basis.MAX_PRIME_FACTORS} small prime factors"
        if e0_basis.candidates(self.field) is None:
            return "the field is so small that SQIsign's rule finds none"
        return ""

    @cached_property
    def e0_basis_x(self) -> bases.Triple:
        r"""The abscissas of SQIsign's basis on `E_0`, for `\ell = 2`."""
        return e0_basis.e0_basis_x(self.field, self.prime.factors)

    @cached_property
    def doubling_lines(self) -> DoublingLines:
        r"""The :attr:`lines`, for `\ell = 2`."""
        return DoublingLines(self.field, self.exponent, *self.pairing_basis)

    @cached_property
    def odd_lines(self) -> OddOrderLines:
        r"""The :attr:`lines`, for odd `\ell`."""
        P = self.pairing_basis[0]
        if self.ell == 3:
            return TriplingLines(self.field, self.exponent, P)
        return DoubleAndAddLines(self.field, self.ell, self.exponent, P)

    @property
    def lines(self) -> MillerLines:
        """The Miller lines of the :attr:`pairing_basis`."""
        return self.doubling_lines if self.ell == 2 else self.odd_lines

    @cached_property
    def pairing(self) -> Element:
        r"""The base `g = \tau(P, Q)` of the logarithms."""
        g = self.lines.first_pairing(self.pairing_basis[1])
        # The points are a basis exactly if g has the full order.
        root = self.field.unitary_power(g, self.order // self.ell)
        if root == ONE or self.field.unitary_power(root, self.ell) != ONE:
            raise InputError(
                f"the rules give no basis of the {self.ell}-power torsion for this prime"
            )
        return g
