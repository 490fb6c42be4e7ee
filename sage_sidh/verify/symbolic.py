r"""
Proving an obligation as an identity of rational functions.

Each symbol is a variable over `\mathbb{Q}`. A relation that is linear in its symbol is solved.
Every difference that must vanish is then reduced by the other relations, and has to give zero. So
it is a polynomial combination of them, and vanishes wherever they do and nothing divides by zero.
This needs no Gröbner basis and no irreducibility: a reduction that fails just proves nothing.

Conjugation is the automorphism that negates `i` and exchanges each `\mathbb{F}_{p^2}` symbol with
a second variable.
"""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from sage.all import QQ, ZZ, PolynomialRing

from sage_sidh.program.model import Algebra, apply
from sage_sidh.verify.finding import Finding
from sage_sidh.verify.obligation import Obligation

#: Longer factors are described, not printed.
_PRINTED_TERMS = 5
_FACTORED_TERMS = 300


def _pseudo_remainder(f: Any, g: Any, variable: Any) -> Any:
    n = g.degree(variable)
    while (k := f.degree(variable)) >= n:
        f = (
            f * g.coefficient({variable: n})
            - f.coefficient({variable: k}) * variable ** (k - n) * g
        )
    return f


class _Identity:
    def __init__(self, obligation: Obligation, tick: Callable[[], None]) -> None:
        self.obligation = obligation
        self.tick = tick
        symbols, paired = obligation.symbols, obligation.conjugated_symbols
        bound = [relation.symbol for relation in reversed(obligation.setting.relations)]
        # In lexicographic order each relation then leads with a power of its own symbol.
        names = [*bound, *(name for name in symbols if name not in bound)]
        self.names = [*names, *(f"conjugate({name})" for name in paired), "i"]
        self.ring = PolynomialRing(QQ, len(self.names), "v", order="lex")
        self.variables = variables = dict(zip(self.names, self.ring.gens()))
        images = {**variables, "i": -variables["i"]}
        for name in paired:
            images[name], images[f"conjugate({name})"] = images[f"conjugate({name})"], images[name]
        self.images = list(images.values())
        self.algebra = Algebra(self.ring, variables["i"], self.conjugate)

        self.monic = [variables["i"] ** 2 + 1] if obligation.is_complex else []
        #: The relations whose leading coefficient is no constant, each with its variable.
        self.others: list[tuple[Any, Any]] = []
        #: Everything that has to be non-zero, with where it comes from.
        self.divisors: list[tuple[Any, str]] = []
        self.given = {index: variables[name] for name, index in symbols.items()}
        for symbol, wire, _ in obligation.setting.relations:
            self._impose(symbol, wire.index)
        self.values = self._run(obligation.steps)

    def conjugate(self, z: Any) -> Any:
        top, bottom = (self.ring(part)(self.images) for part in (z.numerator(), z.denominator()))
        return top / bottom

    def numerator(self, value: Any) -> Any:
        return self.ring(value.numerator())

    def _run(self, indices: list[int]) -> dict[int, Any]:
        values = dict(self.given)
        for index in indices:
            if index not in values:
                self.tick()
                values[index] = apply(self.obligation.program.steps[index], values, self.algebra)
        return values

    def _impose(self, symbol: str, index: int) -> None:
        variable = self.variables[symbol]
        relation = self.numerator(self._run(self.obligation.program.needed([index]))[index])
        degree = relation.degree(variable)
        leading = relation.coefficient({variable: max(0, degree)})
        if degree == 1:
            self.given[self.obligation.symbols[symbol]] = variable - relation / leading
            self.divisors.append((leading, f"the equation for {symbol}"))
        elif degree > 1:
            if leading.is_constant():
                self.monic.append(relation)
            else:
                self.others.append((relation, variable))
                self.divisors.append((leading, f"the equation for {symbol}"))
            # Dividing by the relation keeps integer coefficients, but for these primes.
            self.divisors.append((self.ring(relation.lc() / relation.content()), ""))

    def reduced(self, polynomial: Any) -> Any:
        return polynomial.reduce(self.monic) if self.monic else polynomial

    def vanishes(self, value: Any) -> bool:
        self.tick()
        rest = self.reduced(self.numerator(value))
        for relation, variable in reversed(self.others[1:]):
            rest = _pseudo_remainder(rest, relation, variable)
        return not (rest.quo_rem(self.others[0][0])[1] if self.others else rest)

    def differences(self) -> Iterator[Any]:
        values = self.values
        yield from (values[wire.index] for wire, _ in self.obligation.setting.lemmas)
        for _, got, wanted, projective in self.obligation.comparisons:
            pairs = [(values[a], values[b]) for a, b in zip(got, wanted)]
            if projective:
                yield from (a * d - b * c for (a, b), (c, d) in combinations(pairs, 2))
            else:
                yield from (a - b for a, b in pairs)


class _Exceptions:
    """Where a proved identity says nothing, beyond the specification's own assumptions."""

    def __init__(self, identity: _Identity) -> None:
        self.identity = identity
        self.primes = {2}
        self.conditions: dict[str, None] = {}
        assumed = []
        for wire, _ in identity.obligation.setting.nonzero:
            value = identity.values[wire.index]
            top = identity.numerator(value)
            assumed += [top, identity.reduced(top), identity.reduced(top**2)]
            self._note_primes(value)
        self.assumed = [f for f in dict.fromkeys(assumed) if not f.is_constant()]

    def _note_primes(self, value: Any) -> None:
        ring = self.identity.ring
        top, bottom = self.identity.numerator(value), ring(value.denominator())
        content = QQ(top.content()) / bottom.content()
        for part in (content.numerator(), content.denominator()):
            # A huge cofactor is listed as it is: its prime factors are all excluded.
            self.primes.update(int(q) for q, _ in ZZ(part).factor(limit=2**16))

    def unexplained(self, value: Any) -> Any:
        """Return the part of a numerator whose zeros the assumptions do not rule out."""
        rest = self.identity.numerator(value)
        for reduce in (False, True):
            rest = self.identity.reduced(rest) if reduce else rest
            for assumption in self.assumed:
                self.identity.tick()
                while (
                    rest
                    and not rest.is_constant()
                    and not (g := rest.gcd(assumption)).is_constant()
                ):
                    rest //= g
        return rest

    def _text(self, factor: Any, origin: str) -> str:
        identity = self.identity
        if factor.number_of_terms() <= _PRINTED_TERMS:
            scaled = factor / factor.content() * factor.lc().sign()
            return _renamed(str(scaled), identity.names) + " = 0"
        for name, wire in identity.obligation.setting.given.items():
            value = identity.values.get(wire.index)
            if value and factor.divides(identity.reduced(identity.numerator(value))):
                return f"{name} = 0"
        return f"a factor of degree {factor.degree()} of {origin} vanishes"

    def add(self, value: Any, origin: str) -> None:
        self._note_primes(value)
        self._note_primes(self.identity.reduced(self.identity.numerator(value)))
        rest = self.unexplained(value)
        if not rest.is_constant():
            factors = rest.factor() if rest.number_of_terms() <= _FACTORED_TERMS else [(rest, 1)]
            for factor, _ in factors:
                # Only its square or its norm may show that a factor is among the assumptions.
                multiples = factor**2, factor * self.identity.conjugate(factor)
                if not any(
                    self.unexplained(
                        self.identity.reduced(self.identity.numerator(f))
                    ).is_constant()
                    for f in multiples
                ):
                    self.conditions[self._text(factor, origin)] = None


def _renamed(text: str, names: list[str]) -> str:
    return re.sub(r"v(\d+)", lambda match: names[int(match[1])], text)


def prove_identity(
    obligation: Obligation, witness: Any, tick: Callable[[], None]
) -> Finding | None:
    """
    Return the proof's side conditions, or ``None`` if some difference does not reduce to zero.
    ``witness`` holds the steps at a point where the formula is right, and ``tick`` may interrupt.
    """
    identity = _Identity(obligation, tick)
    if not all(map(identity.vanishes, identity.differences())):
        return None
    steps, values, exceptions = obligation.program.steps, identity.values, _Exceptions(identity)
    divisors = {steps[index].args[1] for index in obligation.steps if steps[index].op == "div"}
    for value, origin in identity.divisors + [(values[k], "a divisor") for k in sorted(divisors)]:
        exceptions.add(value, origin)
    for names, got, wanted, projective in obligation.comparisons:
        if projective:
            # The outputs are a non-zero multiple of the wanted ones wherever one pair is non-zero.
            def trouble(k: int, got: Any = got, wanted: Any = wanted) -> int:
                return sum(
                    exceptions.unexplained(values[side[k]]).degree() for side in (got, wanted)
                )

            usable = [k for k in reversed(range(len(got))) if witness[got[k]]]
            pivot = usable[0] if not trouble(usable[0]) else min(usable, key=trouble)
            for side in (got, wanted):
                exceptions.add(values[side[pivot]], f"the output {names[pivot]}")
    return Finding(
        "proved",
        degenerate=list(exceptions.conditions),
        excluded_characteristics=sorted(exceptions.primes),
    )
