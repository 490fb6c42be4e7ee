r"""
Finding points on a path that a random input would never take.

A test such as "is `x_P = x_Q`?" holds at one random point in `2^{61}`. So we solve for such points:
the locus is split into its irreducible *components*, and each is sampled in turn. Nothing here is
trusted, because each point is afterwards run through the program itself.

ALGORITHM:

Take a lexicographic Gröbner basis of the component, and go through the variables from the last to
the first. Put the values so far into the basis. If what is left has polynomials in the next
variable, that becomes a root of their greatest common divisor, and otherwise it is drawn at random.

Conjugation is not polynomial. If an equation has conjugates, each `z` is written as `u + iv`, and
the real and imaginary parts of the equations are solved over `\mathbb{F}_q`.
"""

from random import Random
from typing import Any

from sage.all import PolynomialRing, gcd, pari

from sage_sidh.program.model import Algebra
from sage_sidh.verify.prover.locus import Locus


def field_roots(polynomial: Any, algebra: Algebra, is_real: bool) -> list[Any]:
    """Return in a fixed order the roots of a polynomial, or those of them that lie in GF(q)."""
    # Sage's own method spends longer on choosing an algorithm than PARI does on the roots.
    roots = list(map(algebra.constant, pari(polynomial).polrootsmod()))
    if is_real and algebra.conjugate:
        roots = [root for root in roots if algebra.conjugate(root) == root]
    return sorted(roots, key=str)


def _at(polynomial: Any, point: list[Any], constant: Any) -> Any:
    """Return the value of a polynomial over the rationals, which ``constant`` reduces modulo q."""
    total = constant(0)
    for exponents, coefficient in polynomial.dict().items():
        term = constant(coefficient.numerator()) / constant(coefficient.denominator())
        for k, exponent in exponents.sparse_iter():
            term *= point[k] ** exponent
        total += term
    return total


class Components:
    """The irreducible components of a locus."""

    def __init__(self, locus: Locus) -> None:
        run = self._run = locus.run
        variables, self._partners = run.ring.gens(), run.partners()
        conjugates = {variables[k] for k in self._partners.values()}
        originals = {variables[k] for k in self._partners}

        def has(f: Any, some: set[Any]) -> bool:
            return bool(some.intersection(f.variables()))

        equations, units = [*locus.equations, *run.relations], locus.units
        self._is_split = any(has(f, conjugates) and has(f, originals) for f in equations)
        if self._is_split:
            equations, units = [part for f in equations for part in self._parts(f) if part], []
        else:
            equations = [f for f in equations if not has(f, conjugates)]
        #: A Gröbner basis of each component.
        self.bases = []
        for prime in run.ring.ideal(equations).minimal_associated_primes():
            basis = list(prime.groebner_basis())
            if 1 not in basis and all(unit.reduce(basis) for unit in units):
                self.bases.append(basis)
        self.bases.sort(key=str)

    def _parts(self, polynomial: Any) -> list[Any]:
        """Return the real and imaginary part, with `u` and `v` for `z` and its conjugate."""
        *images, i = self._run.ring.gens()
        for k, partner in self._partners.items():
            u, v = images[k], images[partner]
            images[k], images[partner] = u + i * v, u - i * v
        value = polynomial(*images, i).reduce([i**2 + 1])
        return [value.coefficient({i: 0}), value.coefficient({i: 1})]

    def _solution(self, basis: list[Any], algebra: Algebra, dice: Random) -> list[Any] | None:
        """Return a value for each variable of the ring, unless some equation has no root."""
        run, field = self._run, algebra.constant
        ring = PolynomialRing(field, "T")
        q = int(ring.characteristic())
        point = [field(0)] * run.ring.ngens()
        point[-1] = algebra.i or field(0)
        for k in reversed(range(len(point) - 1)):
            is_real = self._is_split or run.is_real(k)
            point[k] = ring.gen()
            own = [f for f in basis if max(f.variables()) == run.ring.gen(k)]
            common = gcd([ring(_at(f, point, field)) for f in own]) if own else ring.zero()
            if not common:
                point[k] = field(dice.randrange(q))
                if run.obligation.is_complex and not is_real:
                    point[k] += field(dice.randrange(q)) * algebra.i
            elif common.degree() > 0 and (roots := field_roots(common, algebra, is_real)):
                point[k] = dice.choice(roots)
            else:
                return None
        return point

    def point(self, number: int, algebra: Algebra, dice: Random) -> dict[int, Any] | None:
        """Return the value of each symbol at a point of one component, if the draw finds one."""
        run, field = self._run, algebra.constant
        try:
            point = self._solution(self.bases[number], algebra, dice)
            if point is None:
                return None
            for k, partner in self._partners.items():
                if self._is_split:
                    point[k] += algebra.i * point[partner]
                point[partner] = algebra.conjugate(point[k])
            return {
                step: _at(run.numerator(value), point, field)
                / _at(run.denominator(value), point, field)
                for step, value in run.symbols.items()
            }
        except ZeroDivisionError:
            return None
