r"""
The kinds of claim in the catalogue.

- An :class:`Identity` binds a formula to a specification, and is ``proved``.
- An :class:`Argument` joins identities by a written proof, and is ``argued``.
- An :class:`Experiment` runs concrete cases, and is ``tested``.

The first and the last have a method ``transcribed``, for the variant that must be ``refuted``.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from sage_sidh.program.cost import Cost, count, parse_cost
from sage_sidh.program.expression import Expression, parse
from sage_sidh.program.listing import Listing, Register, from_program
from sage_sidh.program.model import Program
from sage_sidh.program.text import read_text_program
from sage_sidh.program.trace import trace
from sage_sidh.verify.obligation import Obligation, bindings
from sage_sidh.verify.specs import specification

TRANSCRIBED = ".as_transcribed"


def _code(function: Callable[..., Any]) -> str:
    """Return the source of a function without its docstring."""
    return re.sub(r'\n *r?""".*?"""', "", inspect.getsource(function), count=1, flags=re.DOTALL)


class Count(NamedTuple):
    """A figure that a paper gives, beside ours."""

    what: str
    claimed: str | None
    counted: str
    matches: bool | None


@dataclass(frozen=True)
class Case:
    """
    One formula against one specification.

    ``formula`` is a function or a text. ``inputs`` binds each argument whose name is not a symbol
    of the specification, as ``NAME=EXPR``. ``outputs`` lists what a function returns, with ``_``
    for a value that is not checked, or binds the registers of a text.
    """

    formula: Callable[..., Any] | str
    spec: str
    inputs: str
    outputs: str | Callable[[], str]
    cost: str | None = None
    options: Mapping[str, int] = field(default_factory=dict)
    assume: str = ""
    sign: int = 1
    #: False if the paper's count is for a program that it does not print.
    comparable: bool = True
    #: A change to the source of a function, as the old and the new text.
    edit: tuple[str, str] | None = None

    @cached_property
    def code(self) -> str:
        """The formula as text."""
        if isinstance(self.formula, str):
            return self.formula.replace("; ", "\n") + "\n"
        return _code(self.formula).replace(*self.edit) if self.edit else _code(self.formula)

    @cached_property
    def _program(self) -> Program:
        function: Any = self.formula
        if self.edit:
            namespace = dict(function.__globals__)
            exec(self.code, namespace)
            function = namespace[function.__name__]
        return trace(function, real=False, locate=False, **self.options)

    @cached_property
    def listing(self) -> Listing:
        """The formula as a register program."""
        is_text = isinstance(self.formula, str)
        return read_text_program(self.code) if is_text else from_program(self._program)

    def output_bindings(self) -> dict[Register, Expression]:
        """Return what each checked register must hold."""
        outputs = self.outputs if isinstance(self.outputs, str) else self.outputs()
        if not isinstance(self.formula, str):
            listed = enumerate(map(str.strip, outputs.split(",")))
            outputs = ",".join(f"return.{k}={value}" for k, value in listed if value != "_")
        return bindings(outputs)

    def obligation(self, listing: Listing | None = None) -> Obligation:
        """Return what must be shown, of the formula or of a changed ``listing`` of it."""
        setting = specification(self.spec, self.assume, self.sign)
        written: set[Register] = set()
        inputs = {}
        for instruction in self.listing:
            for source in instruction.sources:
                if isinstance(source, Register) and source not in written:
                    inputs[source] = parse(source.name)
            written.add(instruction.target)
        inputs.update(bindings(self.inputs))
        return Obligation.of(listing or self.listing, setting, inputs, self.output_bindings())

    def count(self) -> Count:
        """Return the operations of the formula beside the paper's claim."""
        cost: Cost = (
            self.obligation().cost() if isinstance(self.formula, str) else count(self._program)
        )
        label = self.formula.__name__ if callable(self.formula) else ""
        label += "".join(f", {name} = {value}" for name, value in self.options.items())
        matches = cost.agrees_with(parse_cost(self.cost)) if self.cost and self.comparable else None
        return Count(label, self.cost, repr(cost), matches)

    def changed(self, old: str, new: str) -> "Case":
        """Return the case with the one occurrence of ``old`` replaced."""
        texts = {"formula": self.code, "inputs": self.inputs, "outputs": str(self.outputs)}
        (place,) = (name for name, text in texts.items() for _ in range(text.count(old)))
        if place == "formula" and callable(self.formula):
            return replace(self, edit=(old, new), cost=None)
        changes: dict[str, Any] = {place: texts[place].replace(old, new)}
        return replace(self, cost=None, **changes)


class Claim:
    """An id, where the claim is made, and its statement, with mathematics between dollar signs."""

    _sound_verdict: str

    def __init__(self, id: str, source: str, statement: str) -> None:
        self.id = id
        self.source = source
        self.statement = statement

    @property
    def expected(self) -> str:
        """The verdict that the audit must reach."""
        return "refuted" if self.id.endswith(TRANSCRIBED) else self._sound_verdict


class Identity(Claim):
    """Formulas that meet their specifications exactly. ``heavy`` ones get a process each."""

    _sound_verdict = "proved"

    def __init__(
        self, id: str, source: str, statement: str, *cases: Case, heavy: bool = False
    ) -> None:
        super().__init__(id, source, statement)
        self.cases = cases
        self.heavy = heavy

    def transcribed(self, statement: str, old: str, new: str, case: int = 0) -> "Identity":
        """Return the variant in which one piece of text reads as it did in our source."""
        return Identity(
            self.id + TRANSCRIBED, self.source, statement, self.cases[case].changed(old, new)
        )


class Argument(Claim):
    """A theorem made of machine-checked ``lemmas``, given by id, and ``steps`` in prose."""

    _sound_verdict = "argued"

    def __init__(
        self, id: str, source: str, statement: str, lemmas: Sequence[str], steps: Sequence[str]
    ) -> None:
        super().__init__(id, source, statement)
        self.lemmas = lemmas
        self.steps = steps


class Instance(NamedTuple):
    """One concrete case of an experiment. ``snippet`` returns Sage code that shows a failure."""

    got: Any
    expected: Any
    inputs: Mapping[str, Any]
    snippet: Callable[[], str] | None = None


class Experiment(Claim):
    """
    Concrete cases from ``run``, which may also yield a :class:`Count`. ``scope`` says which cases,
    and ``exhaustive`` whether they are all that the scope has.
    """

    _sound_verdict = "tested"

    def __init__(
        self,
        id: str,
        source: str,
        statement: str,
        run: Callable[[], Iterator[Instance | Count]],
        scope: str,
        exhaustive: bool = False,
    ) -> None:
        super().__init__(id, source, statement)
        self.run = run
        self.scope = scope
        self.exhaustive = exhaustive

    @property
    def code(self) -> str:
        """The experiment as text."""
        return _code(getattr(self.run, "func", self.run))

    def transcribed(
        self, statement: str, run: Callable[[], Iterator[Instance | Count]]
    ) -> "Experiment":
        """Return the variant that tests the statement as it read in our source."""
        return Experiment(self.id + TRANSCRIBED, self.source, statement, run, self.scope)
