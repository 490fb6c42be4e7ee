r"""
A specification: a generic situation, and what a formula must return in it.

It is itself a straight-line program. Its inputs are free symbols, some of which are bound by a
relation; from them it computes what the formula is given and what it must return.

EXAMPLES::

    sage: from sage_sidh.verify.setting import Setting
    sage: s = Setting()
    sage: x = s.symbol("x"); s.result(y=x * x)
    sage: list(s.given), list(s.results)
    (['i', 'x'], ['y'])
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sage_sidh.errors import InputError, quote, unknown
from sage_sidh.formulas.field import times_i
from sage_sidh.program.expression import OPERATORS, Expression, parse
from sage_sidh.program.model import Kind
from sage_sidh.program.recorder import Recorder, Wire


class Relation(NamedTuple):
    """``wire`` vanishes, which determines ``symbol`` from the earlier ones."""

    symbol: str
    wire: Wire
    label: str


class Setting:
    """Collects a specification. ``assumed`` fixes some symbols, in terms of earlier ones."""

    def __init__(self, assumed: Mapping[str, Expression] | None = None, sign: int = 1) -> None:
        self.recorder = Recorder()
        #: Which Montgomery model an even-degree codomain takes.
        self.sign = sign
        #: What each model is called, if this specification has two.
        self.models: dict[int, str] = {}
        self.assumed = dict(assumed or {})
        self.unused = set(self.assumed)
        self.given: dict[str, Wire] = {"i": times_i(self.recorder.wire(1))}
        self.results: dict[str, Wire] = {}
        #: The sets of results that may share a non-zero factor.
        self.groups: list[tuple[str, ...]] = []
        #: The one name for a pair of results: its quotient, or the element with these parts.
        self.quotients: dict[tuple[str, ...], str] = {}
        self.scales: set[str] = set()
        #: What a user's outputs must determine, each under the names that it goes by.
        self.required: list[tuple[str, ...]] = []
        self.relations: list[Relation] = []
        self.nonzero: list[tuple[Wire, str]] = []
        self.lemmas: list[tuple[Wire, str]] = []
        #: Values of the steps at sample points, kept for the many programs judged against them.
        self.samples: dict[Any, Any] = {}

    def _assumption(self, name: str) -> Wire | None:
        if name not in self.assumed:
            return None
        self.unused.discard(name)
        return evaluate(self.assumed[name], self.given, self.recorder)

    def symbol(self, name: str, kind: Kind = "Fp2") -> Any:
        """Return a new free symbol."""
        assumed = self._assumption(name)
        self.given[name] = self.recorder.input(name, kind) if assumed is None else assumed
        return self.given[name]

    def scale(self, name: str) -> Any:
        """Return a new non-zero symbol."""
        self.require(self.symbol(name), f"{name} ≠ 0")
        self.scales.add(name)
        return self.given[name]

    def ratio(self, name: str, top: str, bottom: str) -> Any:
        """Return a new free symbol, with a projective pair whose quotient it is."""
        scale, assumed = self.scale(bottom), self._assumption(top)
        value = self.symbol(name) if assumed is None else assumed / scale
        self.define(**{name: value, top: value * scale})
        return value

    def pair(self, value: Any, name: str, top: str, bottom: str) -> None:
        """Give a known value a name and a projective pair."""
        self.define(**{name: value, top: value * self.scale(bottom)})

    def bound(self, name: str, kind: Kind = "Fp2") -> Any:
        """Return a new symbol that :meth:`relate` will determine."""
        self.given[name] = self.recorder.input(name, kind)
        return self.given[name]

    def relate(self, symbol: str, wire: Any, label: str) -> None:
        """Assume that ``wire`` vanishes, as an equation for ``symbol``."""
        self.relations.append(Relation(symbol, wire, label))

    def require(self, wire: Any, label: str) -> None:
        """Assume that ``wire`` does not vanish."""
        self.nonzero.append((self.recorder.wire(wire), label))

    def lemma(self, wire: Any, label: str) -> None:
        """Have the prover check that ``wire`` vanishes, for the specification's own sake."""
        self.lemmas.append((wire, label))

    def define(self, **values: Any) -> None:
        """Name values that a formula may be given."""
        self.given.update({name: self.recorder.wire(value) for name, value in values.items()})

    def result(self, **values: Any) -> None:
        """Name values that a formula must return exactly."""
        self.results.update({name: self.recorder.wire(value) for name, value in values.items()})

    def projective(self, **values: Any) -> None:
        """Name values that a formula must return up to one common non-zero factor."""
        self.result(**values)
        self.groups.append(tuple(values))

    def ratio_result(
        self, value: Any, name: str, top: str, bottom: str, required: bool = True
    ) -> None:
        """Name a result, and the projective pair whose quotient it is."""
        self.required += [(name, top)] * required
        self.quotients[top, bottom] = name
        self.result(**{name: value})
        self.projective(**{top: value, bottom: 1})


def evaluate(expression: Expression, names: Mapping[str, Wire], recorder: Recorder) -> Wire:
    """Record an expression in the given names."""

    def leaf(term: int | str) -> Any:
        if isinstance(term, str) and term not in names:
            raise unknown("symbol", term, names)
        return Wire(recorder, names[term].index) if isinstance(term, str) else term

    operators = {
        **OPERATORS,
        "/": lambda a, b: recorder.wire(a) / b,
        "*": lambda a, b: recorder.wire(a) * b,
        "^": lambda a, b: recorder.wire(a) ** b,
    }
    return recorder.wire(expression.fold(leaf, operators))


def read_assumptions(texts: Any) -> dict[str, Expression]:
    """Return ``NAME=EXPR`` items, given as one text or as several."""
    assumed = {}
    for item in ",".join([texts] if isinstance(texts, str) else texts).split(","):
        name, equals, value = item.partition("=")
        if item.strip() and (not equals or name.strip() in assumed):
            raise InputError(f"{quote(item)} is not an assumption SYMBOL=EXPR about a new symbol")
        if equals:
            assumed[name.strip()] = parse(value)
    return assumed
