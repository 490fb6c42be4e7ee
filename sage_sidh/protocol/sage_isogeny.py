"""Chains of isogenies and their duals, on Sage's curves and points."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, ZERO
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.arithmetic.strategies import Strategy
from sage_sidh.formulas.montgomery import curve_value, recover_y
from sage_sidh.params.torsion.prime_power import MAX_TABLE_ELL
from sage_sidh.protocol.compression.pullback import lift
from sage_sidh.protocol.isogenies.chains import Chain, Map
from sage_sidh.protocol.sage_curve import SageCurve

_SEARCH_LIMIT = 500


def _points(curve: SageCurve) -> Iterator[Any]:
    """Yield some points of a curve, always the same ones."""
    field = curve.field
    for k in range(_SEARCH_LIMIT):
        x = field.element(k // 4, 1 + k % 4)
        if field.is_square(field.compile(curve_value)(x, curve.a)):
            yield curve.point(lift(field, curve.a, (x, ONE)))
    raise InputError("the curve has too few points, or is not in the isogeny class of the prime")


class Isogeny:
    r"""
    An isogeny of prime-power degree, as :func:`isogeny_chain` returns it. Calling it maps a point.

    The chain works on abscissas alone. One reference point fixes the sign, and the ordinates of
    all others follow from it, so that the map is a homomorphism.

    EXAMPLES::

        sage: from sage_sidh.examples import P, Q
        sage: from sage_sidh.protocol import isogeny_chain
        sage: phi = isogeny_chain(27 * P)
        sage: phi(P + Q) == phi(P) + phi(Q), phi(27 * P)
        (True, (0 : 1 : 0))
    """

    def __init__(
        self,
        curves: tuple[SageCurve, SageCurve],
        degree: int,
        x_map: Callable[[XPoint], XPoint],
        dual: "Isogeny | Callable[[], Map]",
    ) -> None:
        self._domain, self._codomain = curves
        self._degree = degree
        self._x_map = x_map
        self._dual = dual

    def __repr__(self) -> str:
        return f"Isogeny of degree {self.degree().factor()}"

    def degree(self) -> Any:
        r"""
        Return the degree.

        EXAMPLES::

            sage: from sage_sidh.examples import P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: isogeny_chain(48 * P).degree()
            9
        """
        return self._domain.curve.base_ring().characteristic().parent()(self._degree)

    def codomain(self) -> Any:
        r"""
        Return the codomain, in the Montgomery model that SIKE's keys use.

        EXAMPLES::

            sage: from sage_sidh.examples import E, P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: isogeny_chain(16 * P).codomain().is_isomorphic(E.isogeny_codomain(16 * P))
            True
        """
        return self._codomain.curve

    def dual(self) -> "Isogeny":
        r"""
        Return the dual, from the stored steps of the chain ([NR2019]_, §3).

        EXAMPLES::

            sage: from sage_sidh.examples import P, Q
            sage: from sage_sidh.protocol import isogeny_chain
            sage: chains = isogeny_chain(16 * P), isogeny_chain(27 * P)
            sage: [phi.dual()(phi(Q)) == phi.degree() * Q for phi in chains]
            [True, True]
        """
        if not isinstance(self._dual, Isogeny):
            self._dual = Isogeny((self._codomain, self._domain), self._degree, self._dual(), self)
            self._dual.__dict__["_reference"] = self._reference_for_dual()
        return self._dual

    def _reference_for_dual(self) -> tuple[Any, Any]:
        multiples = ((R, self._degree * R) for R in _points(self._domain))
        R, multiple = next(pair for pair in multiples if 2 * pair[1])
        return self(R), multiple

    def _either_image(self, P: Any) -> Any:
        target, image = self._codomain, self._x_map(self._domain.abscissa(P))
        return (
            target.curve(0)
            if image[1] == ZERO
            else target.point(lift(target.field, target.a, image))
        )

    @cached_property
    def _reference(self) -> tuple[Any, Any]:
        pairs = ((R, self._either_image(R)) for R in _points(self._domain))
        return next(pair for pair in pairs if 2 * pair[1])

    def __call__(self, P: Any) -> Any:
        source, target, field = self._domain, self._codomain, self._domain.field
        if SageCurve.of(P).curve != source.curve:
            raise InputError("the point is not on the domain")
        R, known = self._reference
        image, difference = (self._x_map(source.abscissa(S)) for S in (P, R - P))
        if ZERO in image:
            return target.curve(0) if image[1] == ZERO else target.curve(0, 0)
        if difference[1] == ZERO:
            return known
        x = field.div(*image)
        y = field.compile(recover_y)(*target.affine(known), x, field.div(*difference), target.a)
        return target.point((x, y))


def isogeny_chain(kernel: Any) -> Isogeny:
    r"""
    Return the isogeny whose kernel is generated by a point of order `\ell^e`, as a chain along an
    optimal strategy ([CH2017]_, §5 and Appendix A).

    The curve must be `y^2 = x^3 + ax^2 + x` over `\mathbb{F}_p(i)`, with `\ell^e` dividing `p + 1`.
    A kernel that contains `(0, 0)` is refused.

    EXAMPLES::

        sage: from sage_sidh import Parameters
        sage: from sage_sidh.protocol import isogeny_chain
        sage: P, Q = Parameters("p434").basis(3)
        sage: isogeny_chain(P + 5 * Q)
        Isogeny of degree 3^137
    """
    curve = SageCurve.of(kernel)
    torsion, line = curve.torsion_of(kernel), curve.line
    ell, multiples = torsion.ell, [curve.abscissa(kernel)]
    while multiples[-1][1] != ZERO:
        multiples.append(line.times_power(multiples[-1], ell, 1))
    exponent = len(multiples) - 1
    if not exponent or ell > MAX_TABLE_ELL:
        raise InputError(f"the kernel's order must be a power of a prime up to {MAX_TABLE_ELL}")
    chain = Chain(line)
    steps = max(1, exponent // 2 if ell == 2 else exponent)
    chain.extend(multiples[0], ell, exponent, Strategy(steps, *torsion.weights))

    def odd_dual() -> Map:
        small = (
            line.multiply(curve.abscissa(R), (curve.field.p + 1) // ell) for R in _points(curve)
        )
        outside = (
            T for T in small if line.has_order(T, ell, 1) and not line.spans(multiples[-2], T, ell)
        )
        return chain.odd_dual(next(outside))

    curves = curve, curve.sibling(chain.codomain.coefficient())
    return Isogeny(curves, ell**exponent, chain, chain.even_dual if ell == 2 else odd_dual)
