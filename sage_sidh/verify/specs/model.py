r"""
A specification: a generic situation, and what a formula must return in it.

"A generic point on a generic curve, and its double" is such a situation. A specification describes
it in four parts:

- *Symbols* stand for arbitrary field elements, such as the coefficient `a` and an abscissa `x`.
- A *relation* is an equation that ties one symbol to earlier ones, such as `y^2 = f(x)`. A
  *requirement* is an expression that is assumed not to vanish, such as `a^2 - 4`.
- The *given* values are what a formula may take as its inputs: the symbols, and what is defined
  from them.
- The *results* are what it must return, either exactly or, in a *projective group* such as
  `(X : Z)`, up to one common non-zero factor. In a *weighted* group, such as Jacobian coordinates,
  each result takes its own power of that factor.

The generic situation leaves out some inputs, such as the point at infinity. Each of those is a
*case*: another specification, with the same names and its own symbols.

A specification is written as ordinary arithmetic on :class:`~sage_sidh.program.recorder.Wire`
objects, which records it as a straight-line program. The prover and a certificate can then replay
it in any ring. Each name comes with its *meaning*, a phrase with LaTeX between dollar signs, which
the report prints.

EXAMPLES:

Squaring a point of the projective line. The same name may be a given value and a result::

    sage: from sage_sidh.verify.specs.model import Specification
    sage: s = Specification()
    sage: x = s.ratio("x", "X", "Z", "a point of the line")
    sage: s.ratio_result(x * x, "x", "X", "Z", "its square")
    sage: list(s.given), list(s.results), s.groups
    (['i', 'Z', 'x', 'X'], ['x', 'X', 'Z'], [('X', 'Z')])
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sage_sidh._support.errors import unknown
from sage_sidh._support.expression import OPERATORS, Expression
from sage_sidh.formulas.field import join, times_i
from sage_sidh.program.model import Kind, Program, Step
from sage_sidh.program.recorder import Recorder, Wire


class Relation(NamedTuple):
    """``wire`` vanishes, which determines ``symbol`` from the earlier ones."""

    symbol: str
    wire: Wire
    label: str


class Condition(NamedTuple):
    """A value that must vanish, or must not, and what that means in words."""

    wire: Wire
    label: str


class UserFile(NamedTuple):
    """The name and the SHA-256 hash of a specification that a user wrote."""

    name: str
    sha256: str


class RuledOut(Exception):
    """A user's assumption cannot hold in the case that is being built."""


def _numerator(meaning: str, top: str, bottom: str) -> str:
    """Return the meaning of the first coordinate of a projective pair."""
    return f"{meaning}, as the numerator of {top}/{bottom}"


def _denominator(name: str, top: str, bottom: str) -> str:
    """Return the meaning of the second coordinate of a projective pair."""
    return f"the denominator of {name} = {top}/{bottom}, which may be any non-zero element"


class Specification:
    """
    Collects a specification.

    INPUT:

    - ``assumed`` -- a user's values for some symbols, in terms of earlier ones, such as ``Z=1``
    - ``sign`` -- which of the two Montgomery models an even-degree codomain takes: the one in
      which the isogeny sends `x = 1` to 1, or to `-1`
    """

    def __init__(self, assumed: Mapping[str, Expression] | None = None, sign: int = 1) -> None:
        """Start with `i` as the only given value. ``assumed`` holds the user's preconditions."""
        self.recorder = Recorder()
        self.sign = sign
        #: Where it comes from, if it is not one of ours.
        self.user_file: UserFile | None = None
        #: The coefficient of the codomain for each sign, if this specification has two models.
        self.models: dict[int, str] = {}
        self.assumed = dict(assumed or {})
        #: The assumed names that have not been declared as symbols so far.
        self.unused = set(self.assumed)
        #: The assumptions that this case could not impose. It then holds more inputs than the user
        #: asked about, so a proof stands and a refutation may not.
        self.ignored: list[str] = []
        #: The given names that have no value in this case, such as an abscissa at infinity.
        self.absent_inputs: set[str] = set()
        #: The same for the results.
        self.absent_results: set[str] = set()
        #: Whether to try formulas with free symbols in GF(p), and their roots in GF(p^2).
        self.roots_in_extension = False

        self.given: dict[str, Wire] = {"i": times_i(self.recorder.wire(1))}
        self.given_meanings = {"i": "a square root of $-1$"}
        #: The symbols that are only the scale of a projective input.
        self.scales: set[str] = set()
        self.relations: list[Relation] = []
        self.nonzero: list[Condition] = []
        self.lemmas: list[Condition] = []

        self.results: dict[str, Wire] = {}
        self.result_meanings: dict[str, str] = {}
        #: The sets of results that may share a non-zero factor.
        self.groups: list[tuple[str, ...]] = []
        #: The power of its group's factor that a result takes, where that is not 1.
        self.weights: dict[str, int] = {}
        #: The sets of results that may be off by one rational constant, which the verdict prints.
        self.constant_groups: list[tuple[str, ...]] = []
        #: The results that are truth values: in each case the constant 1 or 0.
        self.truths: set[str] = set()
        #: The results that may have any value in this case, such as `X` where `Z = 0`.
        self.unspecified: set[str] = set()
        #: The member of each group that fixes its scale. It has weight 1, and is usually 1.
        self.units: set[str] = set()
        #: The results that also go by a projective pair: ``x`` is ``(X : Z)``.
        self.ratios: dict[str, tuple[str, str]] = {}
        #: The results in GF(p^2) that also go by their real and imaginary parts.
        self.parts: dict[str, tuple[str, str]] = {}
        #: The results without which a formula is not this specification's at all.
        self.required: list[str] = []

        #: Sample points, kept for the many programs that are judged against them.
        self.samples: dict[tuple[int, bool, int], dict[int, Any] | None] = {}

    def _assumption(self, name: str) -> Wire | None:
        """Return the value that the user assumed for a symbol, if there is one."""
        if name not in self.assumed:
            return None
        if self.absent_inputs.intersection(self.assumed[name].names):
            raise RuledOut
        if not self.given.keys() >= set(self.assumed[name].names):
            return None  # It is in terms of a later symbol, and so stays unused.
        self.unused.discard(name)
        return evaluate(self.assumed[name], self.given, self.recorder)

    def give(self, name: str, value: Wire | int, meaning: str) -> Wire:
        """Name a value that a formula may take as an input, and return it."""
        self.given[name] = self.recorder.wire(value)
        self.given_meanings[name] = meaning
        return self.given[name]

    def symbol(self, name: str, meaning: str, kind: Kind = "Fp2") -> Wire:
        """Return a new symbol, which stands for any element of the field ``kind``."""
        assumed = self._assumption(name)
        return self.give(
            name, self.recorder.input(name, kind) if assumed is None else assumed, meaning
        )

    def scale(self, name: str, meaning: str) -> Wire:
        """Return a new symbol that stands for any non-zero element."""
        self.require(self.symbol(name, meaning), f"{name} ≠ 0")
        self.scales.add(name)
        return self.given[name]

    def ratio(self, name: str, top: str, bottom: str, meaning: str) -> Wire:
        """Return a new symbol, and give every projective pair whose quotient it is."""
        scale = self.scale(bottom, _denominator(name, top, bottom))
        assumed = self._assumption(top)
        value = self.symbol(name, meaning) if assumed is None else assumed / scale
        self.give(name, value, meaning)
        self.give(top, value * scale, _numerator(meaning, top, bottom))
        return value

    def pair(self, value: Wire, name: str, top: str, bottom: str, meaning: str) -> None:
        """Give a known value, and every projective pair whose quotient it is."""
        scale = self.scale(bottom, _denominator(name, top, bottom))
        self.give(name, value, meaning)
        self.give(top, value * scale, _numerator(meaning, top, bottom))

    def infinity(self, name: str, top: str, bottom: str, point: str) -> None:
        """Give the point at infinity of a projective line, which has no affine value ``name``."""
        self.absent_inputs.add(name)
        self.give(bottom, 0, f"0, since ${point} = O$")
        self.scale(top, "any non-zero element")

    def bound(self, name: str, meaning: str, kind: Kind = "Fp2") -> Wire:
        """Return a new symbol that :meth:`relate` will determine. A user cannot assume it."""
        return self.give(name, self.recorder.input(name, kind), meaning)

    def relate(self, symbol: str, wire: Wire, label: str) -> None:
        """Assume that ``wire`` vanishes, as an equation for ``symbol``."""
        self.relations.append(Relation(symbol, wire, label))

    def require(self, wire: Wire | int, label: str) -> None:
        """Assume that ``wire`` does not vanish."""
        self.nonzero.append(Condition(self.recorder.wire(wire), label))

    def lemma(self, wire: Wire, label: str) -> None:
        """Have every proof also show that ``wire`` vanishes, to justify the specification."""
        self.lemmas.append(Condition(wire, label))

    def ask(self, name: str, value: Wire | int, meaning: str, required: bool = False) -> None:
        """Name a value that a formula must return exactly, if it returns it."""
        self.results[name] = self.recorder.wire(value)
        self.result_meanings[name] = meaning
        if required:
            self.required.append(name)

    def projective(
        self, unit: str, position: int | None = None, **coordinates: tuple[Wire, str]
    ) -> None:
        """
        Name values that a formula must return up to one common non-zero factor: the affine
        ``coordinates``, each with its meaning, and 1 under the name ``unit``. That comes last, or
        at ``position``.
        """
        names = list(coordinates)
        names.insert(len(names) if position is None else position, unit)
        for name in names:
            if name == unit:
                self.ask(name, 1, f"1, with ({' : '.join(names)}) taken up to a common factor")
            else:
                self.ask(name, *coordinates[name])
        self.groups.append(tuple(names))
        self.units.add(unit)

    def ratio_result(
        self, value: Wire, name: str, top: str, bottom: str, meaning: str, required: bool = True
    ) -> None:
        """Name a result, which a formula may return as it is or as a projective pair."""
        self.ask(name, value, meaning, required)
        self.projective(bottom, None, **{top: (value, _numerator(meaning, top, bottom))})
        self.result_meanings[bottom] = _denominator(name, top, bottom)
        self.ratios[name] = top, bottom

    def infinite_result(self, name: str, top: str, bottom: str, point: str) -> None:
        """Name a result that is the point at infinity, `(1 : 0)`, and so has no affine value."""
        self.absent_results.add(name)
        self.projective(top, 0, **{bottom: (self.recorder.wire(0), f"0, since ${point} = O$")})

    def group(self, names: Sequence[str], weights: Sequence[int], unit: str) -> None:
        """
        Let results that have been asked for be off by the powers ``weights`` of one non-zero
        factor. The ``unit`` has weight 1.
        """
        self.groups.append(tuple(names))
        self.units.add(unit)
        self.weights |= {name: weight for name, weight in zip(names, weights) if weight != 1}

    def truth(self, name: str, holds: bool, meaning: str) -> None:
        """Name a result that is a truth value. A formula must return it in every case."""
        self.ask(name, int(holds), meaning, required=True)
        self.truths.add(name)

    def complex_result(self, name: str, meaning: str, real: Wire, imaginary: Wire) -> None:
        """Name a required result, which a formula may return whole or as ``re`` and ``im``."""
        self.ask("re", real, f"the real part of {meaning}", required=True)
        self.ask("im", imaginary, f"the imaginary part of {meaning}", required=True)
        self.ask(name, join(real, imaginary), meaning)
        self.parts[name] = "re", "im"

    def leave_open(self, name: str) -> None:
        """Name a result that may have any value in this case."""
        self.ask(name, 0, "any element")
        self.unspecified.add(name)

    def can_give(self, inputs: Iterable[Expression]) -> bool:
        """Return whether inputs that are bound to these expressions can hold this case."""
        return not any(self.absent_inputs.intersection(value.names) for value in inputs)

    def can_return(self, outputs: Iterable[Expression]) -> bool:
        """Return whether outputs that are bound to these expressions can hold its answer."""
        lacking = self.absent_results | self.unspecified | (self.absent_inputs - set(self.results))
        specified = [value for value in outputs if value.text not in self.unspecified]
        return bool(specified) and not any(lacking.intersection(value.names) for value in specified)

    def _steps_of(self, wire: Wire) -> dict[int, Step]:
        """Return the steps that a value depends on, in order."""
        program = Program(tuple(wire.recorder.steps), ())
        return {index: program.steps[index] for index in program.needed([wire.index])}

    def symbols_of(self, wire: Wire) -> list[str]:
        """Return the symbols that a value depends on."""
        return [step.value for step in self._steps_of(wire).values() if step.op == "input"]

    def degree_bound(self, wire: Wire, symbol: str | None = None) -> int:
        """
        Bound the degrees of a value's numerator and denominator in ``symbol``. Without a symbol,
        bound its size, by giving degree 1 to every symbol and integer.
        """
        degrees: dict[int, tuple[int, int]] = {}
        for index, step in self._steps_of(wire).items():
            if not step.args:
                degrees[index] = int(symbol is None or step.value == symbol), 0
                continue
            (a, b), (c, d) = degrees[step.args[0]], degrees[step.args[-1]]
            if step.op in ("mul", "sqr"):
                degrees[index] = a + c, b + d
            elif step.op == "div":
                degrees[index] = a + d, b + c
            else:
                degrees[index] = (max(a + d, c + b), b + d) if len(step.args) > 1 else (a, b)
        return max(degrees[wire.index])

    def assumptions(self) -> list[str]:
        """Return in words what the situation takes for granted."""
        labels = [f"{name} = {value.text}" for name, value in self.assumed.items()]
        labels += [relation.label for relation in self.relations]
        labels += [condition.label for condition in self.nonzero]
        return list(dict.fromkeys(labels))


def evaluate(expression: Expression, names: Mapping[str, Wire], recorder: Recorder) -> Wire:
    """
    Record an expression in the given names. ``recorder`` must begin with the steps that those
    names stand for.
    """

    def leaf(term: int | str) -> Wire | int:
        """Return an integer as it is, and a name as the wire of its recorded step."""
        if isinstance(term, int):
            return term
        if term not in names:
            raise unknown("symbol", term, names)
        return Wire(recorder, names[term].index)

    # Sums of integers stay integers, for exponents. All else is done in the field.
    operators = {
        **OPERATORS,
        "/": lambda a, b: recorder.wire(a) / b,
        "*": lambda a, b: recorder.wire(a) * b,
        "^": lambda a, b: recorder.wire(a) ** b,
    }
    return recorder.wire(expression.fold(leaf, operators))
