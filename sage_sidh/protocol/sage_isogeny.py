r"""
Chains of isogenies as Sage's own morphisms.

:func:`isogeny_chain` does the job of ``E.isogeny(K, algorithm="factored")`` for a Montgomery curve
over `\mathbb{F}_p(i)`. It runs the proved `x`-only formulas along an optimal strategy, and arrives
at the Montgomery model that SIKE's keys use, where Sage arrives at Vélu's.

The chain gives a map `f` on abscissas. Exactly two isogenies have it, namely
`(x, y) \mapsto (f(x), yf'(x)/s)` for the two numbers `s` with `s^2 = \lim_{x \to \infty} x/f(x)`.
That `s` is what Sage calls the scaling factor. So an :class:`Isogeny` is a chain together with its
`s`: negation changes the sign of `s`, and the dual has the factor `\deg/s`.

EXAMPLES:

A kernel of order `2^4 \cdot 3^3` that contains `(0, 0)`. The result is Sage's isogeny, followed by
an isomorphism::

    sage: from sage_sidh.examples import E, P, Q
    sage: from sage_sidh.protocol import isogeny_chain
    sage: phi = isogeny_chain(Q); phi
    Isogeny of degree 2^4 * 3^3
    sage: psi = E.isogeny(Q, algorithm="factored")
    sage: [iso * psi == phi for iso in psi.codomain().isomorphisms(phi.codomain())].count(True)
    1
    sage: phi.dual() * phi == E.scalar_multiplication(432)
    True
"""

from collections.abc import Sequence
from functools import cached_property
from math import prod
from numbers import Integral
from typing import Any

from sage.all import ZZ, PolynomialRing, prime_range
from sage.schemes.elliptic_curves.hom import EllipticCurveHom, compare_via_evaluation
from sage.schemes.elliptic_curves.hom_composite import EllipticCurveHom_composite
from sage.structure.richcmp import op_EQ
from sage.structure.sequence import Sequence as SageSequence

from sage_sidh._support.arguments import wrong_type
from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.sage_objects import already_proved
from sage_sidh.arithmetic.x_maps import XMap, image_with_slopes, quotient_with_slope
from sage_sidh.protocol.isogenies.any_kernel import dual_steps, steps_along
from sage_sidh.protocol.isogenies.chains import IsogenyStep
from sage_sidh.protocol.sage_curve import SageCurve, as_point

#: The largest prime in a kernel's order. A step's formulas are compiled, and grow with its degree.
MAX_STEP_DEGREE = 1000
_STEP_PRIMES = [int(ell) for ell in prime_range(MAX_STEP_DEGREE + 1)]
#: Rational maps and kernel polynomials are written out up to this degree.
MAX_EXPANDED_DEGREE = 2**16
#: Sage hashes the kernel polynomial. Up to this degree it is cheap enough to do the same.
MAX_SAGE_HASH_DEGREE = 2**12


class Isogeny(EllipticCurveHom):
    r"""
    An isogeny between Montgomery curves, as :func:`isogeny_chain` returns it. Calling it maps a
    point, which may also be given by its coordinates, or as 0.

    It is one of Sage's elliptic-curve morphisms, so it has a domain and a codomain, and it
    composes, adds and compares with Sage's own. It can be pickled. Up to degree `2^{12}` it has
    the same hash as an equal morphism of Sage's. Beyond that, Sage's hash of the whole kernel
    polynomial is out of reach, and hashes agree only among objects of this class.

    EXAMPLES::

        sage: from sage_sidh.examples import E, P, Q
        sage: from sage_sidh.protocol import isogeny_chain
        sage: phi = isogeny_chain(27 * P)
        sage: phi(P + Q) == phi(P) + phi(Q), phi(27 * P)
        (True, (0 : 1 : 0))
        sage: psi = phi.codomain().isogeny(phi(144 * Q))
        sage: (psi * phi).degree(), (-phi)(Q) == -phi(Q), loads(dumps(phi)) == phi
        (48, True, True)
    """

    def __init__(
        self,
        domain: Any,
        steps: Sequence[IsogenyStep],
        scaling: Element | None = None,
        steps_of_dual: Sequence[IsogenyStep] | None = None,
    ) -> None:
        self._source = source = SageCurve(domain)
        self._target = source.sibling(steps[-1].codomain.coefficient()) if steps else source
        self._steps = tuple(steps)
        self._x_map = XMap(source.field, (step.stage for step in steps))
        # Whichever of these two is not given is computed when it is first needed.
        self._known_scaling = scaling
        self._steps_of_dual = steps_of_dual
        # Sage's base class reads these three.
        self._domain = domain
        self._codomain = self._target.curve
        self._degree = ZZ(prod(step.degree for step in steps))
        with already_proved():
            EllipticCurveHom.__init__(self, self._domain, self._codomain)

    def _repr_(self) -> str:
        return f"Isogeny of degree {self._degree.factor()}"

    def __reduce__(self) -> tuple[type["Isogeny"], tuple[object, ...]]:
        return Isogeny, (self._domain, self._steps, self._scaling(), self._steps_of_dual)

    def __hash__(self) -> int:
        if self._degree <= MAX_SAGE_HASH_DEGREE:
            return super().__hash__()
        return hash((self._domain, self._codomain, self._degree, self.scaling_factor()))

    @staticmethod
    def _comparison_impl(left: Any, right: Any, op: int) -> Any:
        """Answer Sage's question whether two morphisms of one degree and curves are equal."""
        if op != op_EQ:
            return NotImplemented
        if left.scaling_factor() != right.scaling_factor():
            return False
        # The difference is now inseparable, so p divides its degree, which is at most 4 deg.
        if 4 * left.degree() < left.domain().base_ring().characteristic():
            return True
        return compare_via_evaluation(left, right)

    def __neg__(self) -> "Isogeny":
        scaling = self._source.field.neg(self._scaling())
        return Isogeny(self._domain, self._steps, scaling, self._steps_of_dual)

    def __call__(self, P: Any) -> Any:
        # As with Sage's isogenies, coordinates or the integer 0 may stand for a point.
        if isinstance(P, tuple | list) or (isinstance(P, Integral) and P == 0):
            try:
                P = self._domain(P)
            except (TypeError, ValueError, ArithmeticError):
                raise wrong_type(P, "P", "the coordinates of a point on the domain") from None
        if as_point(P, "P").curve() != self._domain:
            raise InputError("the point is not on the domain")
        return self._call_(P)

    def _call_(self, P: Any) -> Any:
        """Return the image of a point of the domain, by the compiled formulas."""
        if P.is_zero():
            return self._codomain(0)
        field = self._source.field
        x, y = self._source.affine(P)
        image = self._x_map.value_and_derivative(x)
        if image is None:
            return self._codomain(0)
        value, slope = image
        return self._target.point((value, field.div(field.mul(y, slope), self._scaling())))

    def _eval(self, P: Any) -> Any:
        """Return the image of a point over any extension field, as Sage's comparisons need it."""
        if self._domain.defining_polynomial()(*P):
            raise InputError("the point is not on the domain")
        extension = SageSequence(tuple(P)).universe()
        codomain = self._codomain.base_extend(extension)
        X, Y, Z = P
        if Z == 0:
            return codomain(0)
        state = X / Z, extension(1), extension(1), extension(0)
        for formula, constants in self._x_map.stages:
            embedded = [extension(self._source.element(constant)) for constant in constants]
            state = image_with_slopes(*state, *embedded, of=formula)
        if state[1] == 0:
            return codomain(0)
        value, slope = quotient_with_slope(*state)
        return codomain(value, Y / Z * slope / extension(self.scaling_factor()))

    def degree(self) -> Any:
        r"""
        Return the degree.

        EXAMPLES::

            sage: from sage_sidh.examples import P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: isogeny_chain(24 * P).degree() == (24 * P).order()
            True
        """
        return self._degree

    def codomain(self) -> Any:
        r"""
        Return the codomain, in the Montgomery model that SIKE's keys use.

        EXAMPLES::

            sage: from sage_sidh.examples import E, P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: isogeny_chain(16 * P).codomain().is_isomorphic(E.isogeny_codomain(16 * P))
            True
        """
        return self._target.curve

    def inseparable_degree(self) -> Any:
        r"""
        Return 1, because an isogeny that is made from its kernel points is separable.

        EXAMPLES::

            sage: from sage_sidh.examples import P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: isogeny_chain(P).is_separable()
            True
        """
        return ZZ(1)

    def _scaling(self) -> Element:
        if self._known_scaling is None:
            field = self._source.field
            self._known_scaling = field.even_root(field.div(ONE, self._x_map.leading_coefficient()))
        return self._known_scaling

    def scaling_factor(self) -> Any:
        r"""
        Return the number `s` such that the codomain's `dx/y` pulls back to `s\,dx/y`.

        EXAMPLES::

            sage: from sage_sidh.examples import P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: phi = isogeny_chain(144 * P)
            sage: phi.scaling_factor() == phi.formal(prec=5)[1]
            True
        """
        return self._source.element(self._scaling())

    def steps(self) -> tuple["Isogeny", ...]:
        r"""
        Return the isogenies that this one is composed of, in the order in which they are applied.
        Each has degree 4 or prime degree.

        EXAMPLES::

            sage: from sage_sidh.examples import P
            sage: from sage_sidh.protocol import isogeny_chain
            sage: phi = isogeny_chain(18 * P)
            sage: [step.degree() for step in phi.steps()]
            [2, 4, 3]
            sage: prod(reversed(phi.steps())) == phi
            True
        """
        field = self._source.field
        domain, scaling_left = self._domain, self._scaling()
        isogenies = []
        for k, step in enumerate(self._steps):
            # The last step takes the sign that makes the product this isogeny and not its negative.
            scaling = scaling_left if k == len(self._steps) - 1 else None
            dual = [self._steps_of_dual[-1 - k]] if self._steps_of_dual else None
            isogeny = Isogeny(domain, [step], scaling, dual)
            isogenies.append(isogeny)
            domain, scaling_left = isogeny.codomain(), field.div(scaling_left, isogeny._scaling())
        if not isogenies and scaling_left != ONE:
            return (self,)  # The negation map is not the empty product.
        return tuple(isogenies)

    def dual(self) -> "Isogeny | EllipticCurveHom":
        r"""
        Return the dual, from the stored steps of the chain ([NR2019]_, §3). It is an
        :class:`Isogeny` again, except on some ordinary curves, where it is a morphism of Sage's.

        EXAMPLES::

            sage: from sage_sidh.examples import P, Q
            sage: from sage_sidh.protocol import isogeny_chain
            sage: chains = isogeny_chain(16 * P), isogeny_chain(27 * P)
            sage: [phi.dual()(phi(Q)) == phi.degree() * Q for phi in chains]
            [True, True]
        """
        return self._dual

    @cached_property
    def _dual(self) -> Any:
        steps = self._steps_of_dual or dual_steps(self._source.line, self._steps)
        if steps is None:
            return self._dual_by_sage()
        field = self._source.field
        scaling = field.div(field.element(int(self._degree)), self._scaling())
        return Isogeny(self._codomain, steps, scaling, self._steps)

    def _dual_by_sage(self) -> Any:
        """Return the dual when the points of its kernel are not rational."""
        if len(self._steps) > 1:
            duals = [step.dual() for step in reversed(self.steps())]
            return EllipticCurveHom_composite.from_factors(duals)
        velu = self._domain.isogeny(self.kernel_polynomial())
        isomorphisms = velu.codomain().isomorphisms(self._codomain)
        return next(iso * velu for iso in isomorphisms if iso * velu == self).dual()

    def _x_polynomials(self) -> tuple[Any, Any]:
        """Return the numerator and the denominator of the map on abscissas, which are coprime."""
        if self._degree > MAX_EXPANDED_DEGREE:
            raise InputError(
                f"polynomials are written out up to degree {MAX_EXPANDED_DEGREE}, and this isogeny "
                f"has degree {self._degree.factor()}; ask its steps() for theirs"
            )
        with already_proved():
            ring = PolynomialRing(self._domain.base_ring(), "x")
        X, Z = ring.gen(), ring.one()
        for formula, constants in self._x_map.stages:
            X, Z = formula(X, Z, *map(self._source.element, constants))
        return X * ~Z.leading_coefficient(), Z.monic()

    def kernel_polynomial(self) -> Any:
        r"""
        Return the monic polynomial whose roots are the abscissas of the kernel, each once. The
        degree of the isogeny must be at most `2^{16}`, here and for the rational maps.

        EXAMPLES::

            sage: from sage_sidh.examples import E, Q
            sage: from sage_sidh.protocol import isogeny_chain
            sage: isogeny_chain(36 * Q).kernel_polynomial() == E.isogeny(36 * Q).kernel_polynomial()
            True
        """
        _, denominator = self._x_polynomials()
        return (denominator // denominator.gcd(denominator.derivative())).monic()

    def x_rational_map(self) -> Any:
        r"""
        Return the map on abscissas, as a rational function of `x`.

        EXAMPLES::

            sage: from sage_sidh.examples import P, Q
            sage: from sage_sidh.protocol import isogeny_chain
            sage: phi = isogeny_chain(36 * P)
            sage: phi.x_rational_map()(Q.x()) == phi(Q).x()
            True
        """
        numerator, denominator = self._x_polynomials()
        return numerator / denominator

    def rational_maps(self) -> tuple[Any, Any]:
        r"""
        Return both coordinates of the image, as rational functions of `x` and `y`.

        EXAMPLES::

            sage: from sage_sidh.examples import P, Q
            sage: from sage_sidh.protocol import isogeny_chain
            sage: phi = isogeny_chain(36 * P)
            sage: tuple(f(*Q.xy()) for f in phi.rational_maps()) == phi(Q).xy()
            True
        """
        f = self.x_rational_map()
        slope = f.derivative() / self.scaling_factor()
        with already_proved():
            x, y = PolynomialRing(self._domain.base_ring(), "x, y").gens()
        abscissa = f.numerator()(x) / f.denominator()(x)
        ordinate = y * slope.numerator()(x) / slope.denominator()(x)
        return abscissa, ordinate


def _largest_prime_power(
    line: KummerLine, point: XPoint, bounds: dict[int, int]
) -> tuple[int, int] | None:
    r"""
    Multiply a finite point by each prime as often as ``bounds`` allows, until it becomes zero. The
    prime `\ell` that does so after `e` multiplications gives the factor `\ell^e` of the order.
    Return `\ell` and `e`, or ``None`` if the point never becomes zero.
    """
    for ell, bound in bounds.items():
        for exponent in range(1, bound + 1):
            point = line.times_power(point, ell, 1)
            if point[1] == ZERO:
                return ell, exponent
    return None


def _smooth_order(line: KummerLine, point: XPoint, multiple: int) -> dict[int, int] | None:
    """Return the factors of a point's order if they are small and it divides ``multiple``."""
    primes = [ell for ell in _STEP_PRIMES if multiple % ell == 0]
    bounds = {ell: int(ZZ(multiple).valuation(ell)) for ell in primes}
    order = {}
    while point[1] != ZERO:
        factor = _largest_prime_power(line, point, bounds)
        if factor is None:
            return None
        ell, exponent = factor
        order[ell] = exponent
        if ell == primes[0]:
            break
        point = line.times_power(point, ell, exponent)
    return order


def isogeny_chain(kernel: Any) -> Isogeny:
    r"""
    Return the isogeny whose kernel is generated by a point, as a chain along an optimal strategy
    ([CH2017]_, §5 and Appendix A).

    INPUT:

    - ``kernel`` -- a point of a curve `y^2 = x^3 + ax^2 + x` over `\mathbb{F}_p(i)`, whose order
      has no prime factor above 1000

    The codomain has the same form. On a supersingular curve every such point is accepted. On an
    ordinary one, a kernel of even order is refused if the chain would need a square root that
    the field does not have.

    EXAMPLES::

        sage: from sage_sidh import Parameters
        sage: from sage_sidh.protocol import isogeny_chain
        sage: P, Q = Parameters("p434").basis(3)
        sage: phi = isogeny_chain(P + 5 * Q); phi
        Isogeny of degree 3^137
        sage: phi(P) == -5 * phi(Q)
        True
    """
    curve = SageCurve.of(as_point(kernel, "kernel"))
    line, point = curve.line, curve.abscissa(kernel)
    # On a supersingular curve p + 1 kills every point, which saves Sage's count of the points.
    order = _smooth_order(line, point, int(curve.field.p + 1))
    if order is None and not line.is_killed(point, curve.field.p + 1):
        order = _smooth_order(line, point, int(kernel.order()))
    if order is None:
        raise InputError(f"the kernel's order must have no prime factor above {MAX_STEP_DEGREE}")
    if not order:
        return Isogeny(curve.curve, [], scaling=ONE)  # The identity, and not its negative.
    return Isogeny(curve.curve, steps_along(line, point, order))
