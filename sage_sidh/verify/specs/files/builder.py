"""
From one situation of a file to a specification.

A name gets its value when it is first needed, so a case may define `x_Q` by `x_P` whatever their
order was. A name that begins with an underscore is the file's own: no formula may take it as an
input. Whatever is defined from an *absent* name, such as the abscissa of the point at infinity, is
absent too, and a condition on it is dropped.

EXAMPLES::

    sage: from sage_sidh.verify.specs.files.builder import build
    sage: from sage_sidh.verify.specs.files.document import read_document
    sage: from sage_sidh.verify.specs.model import Specification
    sage: text = '''
    ....: free = "x"
    ....: let.y = { sqrt = "x + 1" }
    ....: results.R = "[x, y]^2"
    ....: '''
    sage: spec = Specification()
    sage: build(spec, read_document(text, "squares.toml"), "generic")
    sage: list(spec.given), list(spec.results), spec.assumptions()
    (['i', 'x', 'y'], ['R[0]', 'R[1]'], ['y² = x + 1'])
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.files.document import GENERIC, Document, NameEntry, Wanted
from sage_sidh.verify.specs.files.expressions import Evaluator, Value, is_vector
from sage_sidh.verify.specs.model import Specification

#: The roots of an equation are found anew at each trial, before any time limit applies.
MAX_ROOT_DEGREE = 256


class _Absent(Exception):
    """A name has no value in this case."""


class _Located(InputError):
    """An error that already names its place in the file."""


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Put the place before the message of an error that has none yet."""
    try:
        yield
    except _Located:
        raise
    except InputError as error:
        raise _Located(f"{place}: {error}") from None


def _entries(names: tuple[str, ...], value: Value) -> dict[str, Wire]:
    """Return each element of a value by its name: ``P[0]`` and so on for a list with one name."""
    if len(names) > 1:
        if not is_vector(value) or len(value) != len(names):
            raise InputError(f"the value must be a list of {len(names)} elements")
        return dict(zip(names, value))
    if isinstance(value, Wire):
        return {names[0]: value}
    if not isinstance(value, list):
        return {}
    parts = (_entries((f"{names[0]}[{k}]",), entry) for k, entry in enumerate(value))
    return {name: wire for part in parts for name, wire in part.items()}


class _Builder:
    """Fills in one specification."""

    def __init__(self, spec: Specification, document: Document, label: str) -> None:
        self._spec, self._meanings = spec, document.meanings
        self._situation = document.situations[label]
        self._evaluator = Evaluator(spec.recorder, self._use)
        self._values: dict[str, Value] = {"i": spec.given["i"]}
        self._absent: set[str] = set()
        self._generic = document.situations[GENERIC]
        #: The names that some expression has used.
        self._used: set[str] = set()
        #: The names whose definitions are being evaluated.
        self._pending: list[str] = []

    def _use(self, name: str) -> Value:
        """Return the value of a name in an expression. A root's own equation is no use of it."""
        if name not in self._pending:
            self._used.add(name)
        return self._look_up(name)

    def _look_up(self, name: str) -> Value:
        """Return the value of a name, from its definition if this is its first use."""
        if name in self._values:
            return self._values[name]
        if name in self._absent:
            raise _Absent
        if name not in self._situation.names:
            raise unknown("name", name, self._situation.names)
        if name in self._pending:
            raise InputError(f"{name} is defined by itself, through {', '.join(self._pending)}")
        self._pending.append(name)
        try:
            with _at(f"let.{name}"):
                self._define(name, self._situation.names[name])
        except _Absent:
            self._absent.add(name)
            self._values.pop(name, None)
            raise
        finally:
            self._pending.pop()
        return self._values[name]

    def _define(self, name: str, definition: NameEntry) -> None:
        """Give a name its value."""
        if definition.kind == "absent":
            raise _Absent
        if definition.kind == "free":
            self._values[name] = self._spec.symbol(name, self._meanings.get(name, "any element"))
        elif definition.kind == "unit":
            meaning = self._meanings.get(name, "any non-zero element")
            self._values[name] = self._spec.scale(name, meaning)
        elif definition.kind == "root":
            self._root(name, definition.text)
        else:
            value, text = self._evaluator.value(definition.text), definition.text
            if len(definition.names) > 1:
                value = _entries(definition.names, value)[name]
                text = f"({text})[{definition.names.index(name)}]"
            if definition.kind == "sqrt":
                value, text = self._square_roots(name, value, text), f"a square root of {text}"
            self._values[name] = value
            meaning = self._meanings.get(name, text)
            for entry, wire in _entries((name,), value).items():
                self._spec.give(entry, wire, meaning)

    def _relate(self, symbol: str, wire: Wire, label: str) -> None:
        """Bind a symbol by an equation, in which all the other symbols are settled."""
        spec = self._spec
        used = set(spec.symbols_of(wire))
        for other in used.intersection(self._pending[:-1]):
            raise InputError(f"{symbol} and {other} are defined by each other")
        if symbol not in used:
            raise InputError(f"the equation does not involve {symbol}")
        if spec.degree_bound(wire, symbol) > MAX_ROOT_DEGREE:
            raise InputError(f"the equation may have a degree above the limit of {MAX_ROOT_DEGREE}")
        spec.relate(symbol, wire, label)

    def _root(self, name: str, text: str) -> None:
        """Bind a name to a root of an expression in it."""
        meaning = self._meanings.get(name, f"a root of {text}")
        self._values[name] = self._spec.bound(name, meaning)
        try:
            equation = self._evaluator.value(text)
        except _Absent:
            raise InputError("its equation has an absent name; list it as absent too") from None
        if not isinstance(equation, Wire):
            raise InputError("the equation must be one element")
        self._relate(name, equation, f"{text} = 0")

    def _square_roots(self, name: str, square: Value, text: str) -> Value:
        """Return a new symbol for the square root of an element, or of each in a list."""
        if is_vector(square):
            entries = enumerate(square)
            return [self._square_roots(f"{name}[{k}]", t, f"({text})[{k}]") for k, t in entries]
        if not isinstance(square, Wire):
            raise InputError("a square root needs an element, or a list of elements")
        root = self._spec.bound(name, "")
        self._relate(name, root**2 - square, f"{name}² = {text}")
        return root

    def _conditions(self, conditions: dict[str, str], add: Callable[[Wire, str], None]) -> None:
        """Add each condition that has a value in this case. One on a list is on each entry."""
        for label, text in conditions.items():
            with _at(quote(text)):
                try:
                    wires = _entries(("",), self._evaluator.value(text))
                except _Absent:
                    continue
                if not wires:
                    raise InputError("a condition needs an element, or a list of elements")
                is_ambiguous = len(wires) > 1 and label == f"{text} ≠ 0"
                for wire in wires.values():
                    add(wire, f"no entry of {text} is 0" if is_ambiguous else label)

    def _constant(self, wire: Wire) -> int | None:
        """Return the integer that a value is written as, if it is one."""
        step = self._spec.recorder.steps[wire.index]
        return step.value if step.op == "const" else None

    def _group(self, entries: dict[str, Wire], weights: tuple[int, ...]) -> None:
        """Let results share a factor."""
        if len(weights) != len(entries):
            raise InputError(f"it has {len(entries)} coordinates, but {len(weights)} weights")
        candidates = [name for name, weight in zip(entries, weights) if weight == 1]
        constants = {name: self._constant(entries[name]) for name in candidates}
        # Best is a coordinate that cannot vanish, and worst is one that always does.
        unit = max(reversed(candidates), key=lambda k: (bool(constants[k]), constants[k] is None))
        if max(weights) > 1 and constants[unit] == 0:
            raise InputError("its coordinate of weight 1 is 0; list the others under any")
        if max(weights) > 1 and constants[unit] != 1:
            self._spec.require(entries[unit], f"the result {unit} ≠ 0")
        self._spec.group(list(entries), weights, unit)

    def _ask(self, names: tuple[str, ...], wanted: Wanted) -> None:
        """Ask for one entry of ``results``."""
        spec = self._spec
        if isinstance(wanted.value, bool):
            spec.truth(names[0], wanted.value, wanted.meaning or "a truth value")
            return
        try:
            entries = _entries(names, self._evaluator.value(wanted.value))
        except _Absent:
            return
        if not entries:
            raise InputError("a result needs an element, or a list of elements")
        for name, wire in entries.items():
            spec.ask(name, wire, wanted.meaning or wanted.value, wanted.required)
        if wanted.weights:
            self._group(entries, wanted.weights)
        if wanted.up_to_constant:
            spec.constant_groups.append(tuple(entries))

    def fill(self) -> None:
        """Define all names, the free ones first, then state the conditions and the results."""
        situation, spec = self._situation, self._spec
        for name in spec.assumed:
            if name.startswith("_"):
                raise InputError(f"{quote(name)} is the file's own name, so it cannot be assumed")
        is_symbol = {name: d.kind in ("free", "unit") for name, d in situation.names.items()}
        for name in sorted(situation.names, key=lambda name: not is_symbol[name]):
            with suppress(_Absent):
                self._look_up(name)
        self._conditions(situation.nonzero, spec.require)
        self._conditions(situation.lemmas, spec.lemma)
        for names, wanted in situation.results.items():
            with _at(f"results.{' '.join(names)}"):
                self._ask(names, wanted)
        # A case that defines z where Z was meant would be the generic case under another label.
        for name, definition in situation.names.items():
            if name not in self._generic.names and self._used.isdisjoint(definition.names):
                with _at("nothing uses a name that is new here"):
                    raise unknown("name", name, self._generic.names)
        for name in situation.unspecified:
            spec.leave_open(name)
        if set(spec.results) <= spec.unspecified:
            raise InputError("none of its results has a value")
        for name in [name for name in spec.given if name.startswith("_")]:
            del spec.given[name], spec.given_meanings[name]


def _match_names(spec: Specification, document: Document, label: str) -> None:
    """Mark what the generic case has and this one lacks, and refuse a result that is new."""
    generic = Specification()
    build(generic, document, GENERIC)
    for name in document.situations[label].unspecified:
        if entries := [entry for entry in generic.results if entry.startswith(f"{name}[")]:
            del spec.results[name], spec.result_meanings[name]
            spec.unspecified.remove(name)
            for entry in entries:
                spec.leave_open(entry)
    for name in spec.results.keys() - generic.results.keys():
        raise unknown("result", name, generic.results)
    spec.absent_inputs = generic.given.keys() - spec.given.keys()
    spec.absent_results |= generic.results.keys() - spec.results.keys()


def build(spec: Specification, document: Document, label: str, name: str = "") -> None:
    """Fill in ``spec`` with the case ``label`` of a document. Errors call the file ``name``."""
    place = name if label == GENERIC else f"{name}: case {quote(label)}"
    spec.roots_in_extension = document.roots_in_extension
    names = document.situations[label].names
    spec.absent_inputs |= {key for key, definition in names.items() if definition.kind == "absent"}
    try:
        _Builder(spec, document, label).fill()
        if label != GENERIC:
            _match_names(spec, document, label)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except RecursionError:
        raise InputError(f"{place}: define each name before it is used") from None
