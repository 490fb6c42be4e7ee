r"""
Proving an obligation as an identity of rational functions.

Each symbol of the specification becomes a variable over `\mathbb{Q}`, and the whole program is run
on these variables. Every difference between an output and its wanted value is then a rational
function, which must vanish wherever the relations hold.

ALGORITHM:

1. A relation that is linear in its symbol is solved, and the solution stands for the symbol.
2. The numerator of each difference is divided by the other relations, in their symbols.
3. The proof succeeds only if every remainder is zero.

A zero remainder shows that the numerator, times a power of the relations' leading coefficients, is
a polynomial combination of the relations. So it vanishes at every point where they do, unless a
leading coefficient or a divisor vanishes there, and :mod:`~sage_sidh.verify.prover.side_conditions`
lists those exceptions. This needs no Gröbner basis and no irreducibility. The test is exact in one
direction only: a remainder that is not zero proves nothing, and refutes nothing.

The element `i` is one more variable, with the relation `i^2 + 1`. Conjugation is not a rational
function, so if the program conjugates, *every* symbol `z` of `\mathbb{F}_{p^2}` gets a second,
independent variable `\bar z`. Conjugation is then the automorphism that exchanges the two, negates
`i` and fixes the symbols of `\mathbb{F}_p`. An identity in `z` and `\bar z` holds in particular
where `\bar z = z^p`.

EXAMPLES:

The square of an element of norm 1 has the real part `2 \, re^2 - 1`, but only because of the
relation::

    sage: from sage_sidh.readers.text import read_text_program
    sage: from sage_sidh.verify.prover.obligation import Obligation, bindings
    sage: from sage_sidh.verify.specs import specification
    sage: from sage_sidh.verify.prover.goals import Goals
    sage: from sage_sidh.verify.prover.symbolic import SymbolicRun
    sage: def holds(text):
    ....:     listing, spec = read_text_program(text), specification("cyclo.square")
    ....:     obligation = Obligation.of(listing, spec, bindings("x=re"), bindings("u=re"))
    ....:     return Goals(SymbolicRun(obligation, lambda: None)).all_vanish()
    sage: holds("u = 2*x^2 - 1"), holds("u = 2*x^2 + 1")
    (True, False)
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sage.all import QQ, PolynomialRing
from sage.rings.fraction_field_element import FractionFieldElement

from sage_sidh.program.model import Algebra, apply
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.specs.model import Relation

_TRIAL_DIVISION_BOUND = 2**16


class Divisor(NamedTuple):
    """A rational function that the proof divides by, and in words where it comes from."""

    value: Any
    origin: str
    #: The symbol whose equation it leads, if any.
    symbol: str = ""
    #: The rest of that equation, if it is linear. It vanishes wherever the divisor does.
    rest: Any = None


class _Equation(NamedTuple):
    """A polynomial that vanishes, and the variable in which it is divided by."""

    polynomial: Any
    variable: Any


def _pseudo_remainder(f: Any, g: Any, variable: Any) -> Any:
    r"""
    Return `c^k f - hg` of lower degree in ``variable`` than `g`, where `c` leads `g`.

    EXAMPLES::

        sage: from sage_sidh.verify.prover.symbolic import _pseudo_remainder
        sage: a, x = QQ["a, x"].gens()
        sage: _pseudo_remainder(x^2 + 1, a*x - 1, x) == a^2 * (x^2 + 1)(x=1/a)
        True
    """
    n = g.degree(variable)
    leading = g.coefficient({variable: n})
    while (k := f.degree(variable)) >= n:
        f = f * leading - f.coefficient({variable: k}) * variable ** (k - n) * g
    return f


def content(polynomial: Any) -> Any:
    """Return the positive rational number by which a polynomial divides into coprime integers."""
    coefficients = polynomial.coefficients()
    top = math.gcd(*(c.numerator() for c in coefficients))
    return QQ(top) / math.lcm(*(c.denominator() for c in coefficients))


@lru_cache(maxsize=256)
def prime_factors(n: Any) -> list[int]:
    """Return the small prime factors of an integer of Sage's, and what is left."""
    return [int(q) for q, _ in n.factor(limit=_TRIAL_DIVISION_BOUND)]


def _with_monic_denominator(value: Any) -> Any:
    """
    Return the same rational function. Sage cancels no constant between a numerator and its
    denominator, so without this the length of that constant could double with each sum.
    """
    if not isinstance(value, FractionFieldElement) or value.denominator().lc() == 1:
        return value
    scale = 1 / value.denominator().lc()
    top, bottom = value.numerator() * scale, value.denominator() * scale
    return FractionFieldElement(value.parent(), top, bottom, coerce=False, reduce=False)


@cache
def _polynomials(variables: int) -> Any:
    """Return the ring in which a proof runs. Making one takes longer than most proofs do."""
    return PolynomialRing(QQ, variables, "v", order="lex")


def _conjugate_name(symbol: str) -> str:
    """Return the name of the variable that stands for the conjugate of a symbol."""
    return f"conjugate({symbol})"


class SymbolicRun:
    """An obligation's steps as rational functions. ``tick`` is called often, and may raise."""

    def __init__(
        self, obligation: Obligation, tick: Callable[[], None], steps: Sequence[int] | None = None
    ) -> None:
        """
        Give each symbol a variable, and another for its conjugate if that is needed. Then impose
        the relations, and run the ``steps``, by default all, on those variables. The values are
        thus those at a generic point, of which each concrete one is a specialisation.
        """
        self.obligation = obligation
        self.tick = tick
        self._paired = [
            name
            for name, index in obligation.symbols.items()
            if obligation.conjugates and obligation.program.steps[index].kind == "Fp2"
        ]
        #: What each variable of the ring stands for.
        self.names = self._variable_names()
        self.ring = _polynomials(len(self.names))
        self._variables = dict(zip(self.names, self.ring.gens()))
        self._conjugates = self._conjugate_variables()
        i = self._variables["i"]
        self._algebra = Algebra(self.ring, i, self.conjugate)

        #: The relations whose leading coefficient is a constant. Ordinary division serves for them.
        self._monic = [i**2 + 1] if obligation.is_complex else []
        self._others: list[_Equation] = []
        #: What solving and dividing by the relations assumes not to vanish.
        self.divisors: list[Divisor] = []
        #: The value of each symbol, by its step: a variable, or the solution of its relation.
        self.symbols = {index: self._variables[name] for name, index in obligation.symbols.items()}
        for relation in obligation.relations:
            self._impose(relation)
        self.values = self._run(obligation.steps if steps is None else steps)

    @property
    def relations(self) -> list[Any]:
        """The relations that were not solved, as polynomials."""
        return [*self._monic, *(equation.polynomial for equation in self._others)]

    def partners(self) -> dict[int, int]:
        """Return the position of each variable that has a conjugate, with that of the conjugate."""
        position = self.names.index
        return {position(name): position(_conjugate_name(name)) for name in self._paired}

    def is_real(self, position: int) -> bool:
        """Return whether a variable stands for an element of GF(p)."""
        step = self.obligation.symbols.get(self.names[position])
        return step is not None and self.obligation.program.steps[step].kind == "Fp"

    def _variable_names(self) -> list[str]:
        """
        Return the variables, with later bound symbols first. In lexicographic order each relation
        then leads with a power of its own symbol.
        """
        bound = [relation.symbol for relation in reversed(self.obligation.relations)]
        names = []
        for symbol in dict.fromkeys([*bound, *self.obligation.symbols]):
            names.append(symbol)
            if symbol in self._paired:
                names.append(_conjugate_name(symbol))
        return [*names, "i"]

    def _conjugate_variables(self) -> list[Any]:
        """Return the image of each variable under conjugation."""
        images = {**self._variables, "i": -self._variables["i"]}
        for symbol in self._paired:
            partner = _conjugate_name(symbol)
            images[symbol], images[partner] = images[partner], images[symbol]
        return list(images.values())

    def conjugate(self, value: Any) -> Any:
        """Return the conjugate of a rational function."""
        top, bottom = self.numerator(value), self.denominator(value)
        return top(self._conjugates) / bottom(self._conjugates)

    def numerator(self, value: Any) -> Any:
        """Return a polynomial that vanishes exactly where ``value`` does, if that is defined."""
        # Sage's numerator of a polynomial would be in a new ring, over the integers.
        return value.numerator() if isinstance(value, FractionFieldElement) else value

    def denominator(self, value: Any) -> Any:
        """Return the polynomial that goes with :meth:`numerator`."""
        return value.denominator() if isinstance(value, FractionFieldElement) else self.ring.one()

    def _run(self, indices: Sequence[int]) -> dict[int, Any]:
        """Return the steps at ``indices``, with the symbols that are solved so far replaced."""
        values = dict(self.symbols)
        for index in indices:
            if index not in values:
                self.tick()
                step = self.obligation.program.steps[index]
                values[index] = _with_monic_denominator(apply(step, values, self._algebra))
        return values

    def _without_vanishing_lead(self, polynomial: Any, variable: Any) -> Any:
        """
        Drop the leading terms that the relations so far make zero. A pseudo-remainder multiplies by
        the leading coefficient, so with one of those it would show anything to vanish.
        """
        while (degree := polynomial.degree(variable)) > 0:
            leading = polynomial.coefficient({variable: degree})
            if not self.vanishes(leading):
                break
            polynomial -= leading * variable**degree
        return polynomial

    def _impose(self, relation: Relation) -> None:
        """Solve a relation for its symbol if it is linear, and otherwise keep it to divide by."""
        symbol, index = relation.symbol, relation.wire.index
        variable = self._variables[symbol]
        value = self._run(self.obligation.program.needed([index]))[index]
        polynomial = self._without_vanishing_lead(self.numerator(value), variable)
        degree = polynomial.degree(variable)
        if degree < 1:
            return  # It says nothing about its symbol. To ignore an assumption is always sound.
        # To keep only the numerator may drop a constant, modulo whose primes the relation is void.
        self.divisors.append(Divisor(self.ring(content(self.denominator(value))), ""))
        leading = polynomial.coefficient({variable: degree})
        origin = f"the equation for {symbol}"
        if degree == 1:
            self.divisors.append(Divisor(leading, origin, symbol, polynomial - leading * variable))
            self.symbols[self.obligation.symbols[symbol]] = variable - polynomial / leading
            return
        self.divisors.append(Divisor(leading, origin, symbol))
        # Dividing by the relation keeps integer coefficients, but for the primes of this number.
        self.divisors.append(Divisor(self.ring(polynomial.lc() / content(polynomial)), ""))
        equations = [_Equation(polynomial, variable)]
        if symbol in self._paired:
            partner = self._variables[_conjugate_name(symbol)]
            equations.append(_Equation(self.numerator(self.conjugate(polynomial)), partner))
        if leading.is_constant():
            self._monic += [equation.polynomial for equation in equations]
        else:
            self._others += equations

    def reduced(self, polynomial: Any) -> Any:
        """Return the remainder by the monic relations, which has the same value where they hold."""
        return polynomial.reduce(self._monic) if self._monic else polynomial

    def vanishes(self, value: Any) -> bool:
        """Return whether division by the relations leaves nothing of the numerator of ``value``."""
        self.tick()
        rest = self.reduced(self.numerator(value))
        for polynomial, variable in reversed(self._others[1:]):
            rest = self.reduced(_pseudo_remainder(rest, polynomial, variable))
        if not self._others:
            return not rest
        # Usually the last relation divides outright, which is much quicker to find out.
        polynomial, variable = self._others[0]
        if not rest.quo_rem(polynomial)[1]:
            return True
        return not self.reduced(_pseudo_remainder(rest, polynomial, variable))

    def has_root(self, root: Relation) -> bool:
        r"""
        Return whether the operand of one of the formula's square roots is seen to be a square: a
        constant, times a square, times some of the values `f` in the specification's relations
        `y^2 = f`. Every constant is a square in `\mathbb{F}_{p^2}`. In `\mathbb{F}_p` that depends
        on `p`, unless it is the square of a fraction.
        """
        obligation, steps = self.obligation, self.obligation.program.steps
        is_real = root.symbol in obligation.real_roots
        if is_real and (
            obligation.is_complex or steps[obligation.symbols[root.symbol]].kind == "Fp"
        ):
            return False  # The square of an element outside GF(p) may have no root in it.
        value = self.values[steps[root.wire.index].args[1]]
        polynomial = self.numerator(value) * self.denominator(value)
        squares = []
        for relation in obligation.spec.relations:
            y = self._variables[relation.symbol]
            rests = [y**2 - f / f.lc() for f in self._monic if f.lm() == y**2]
            squares += [f for f in rests if f.degree(y) == 0 and not f.is_constant()]
        for form in (polynomial, self.reduced(polynomial)):
            if not form:
                return True
            factors = form.factor()
            rest = self.ring(math.prod((f for f, e in factors if e % 2), start=factors.unit()))
            for square in squares:
                if square.divides(rest):
                    rest //= square
            if rest.is_constant() and (not is_real or rest.lc().is_square()):
                return True
        return False
