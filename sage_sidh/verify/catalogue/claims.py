r"""
The kinds of claim in the catalogue. Each claim states the verdict that the audit must reach.

- An :class:`Identity` holds formulas against specifications, and is ``proved``.
- A :class:`WrittenProof` joins other claims by an argument in prose, and is ``argued``. It may
  be tried on concrete cases as well.
- A :class:`Primality` is ``proved`` by a certificate.
- An :class:`Experiment` runs concrete cases, and is ``tested``.
- A :class:`Coverage` checks that no function of :mod:`sage_sidh.formulas` lacks an identity.

An identity is made of bindings. A :class:`Binding` names a formula and a specification, and says
in the specification's symbols what the formula is given and what it must return.

EXAMPLES:

The specification ``xdbl`` has a curve `(A : C)` and a point `(X : Z)`, and its results ``X`` and
``Z`` are the double of that point::

    sage: from sage_sidh.formulas.montgomery import xdbl
    sage: from sage_sidh.verify.catalogue.claims import Binding
    sage: from sage_sidh.verify.prover.limits import Deadline
    sage: from sage_sidh.verify.prover.decision import decide
    sage: binding = Binding(xdbl, spec="xdbl", inputs="A24plus=A+2*C, C24=4*C", returns="X, Z")
    sage: decide(binding.obligation(), Deadline(60)).verdict
    'proved'

A misprint differs from a proved binding in one place, so it is refuted for that reason alone::

    sage: misprint = binding.misread(old="A+2*C", new="A-2*C")
    sage: decide(misprint.obligation(), Deadline(60)).verdict
    'refuted'
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from sage_sidh._support.expression import Expression, parse
from sage_sidh.program.cost import count, parse_cost
from sage_sidh.program.listing import Listing, Register, from_program
from sage_sidh.program.model import Program
from sage_sidh.program.trace import trace
from sage_sidh.readers.text import read_text_program
from sage_sidh.verify.catalogue.annotations import CentralResult, Difference, Paper, Section
from sage_sidh.verify.catalogue.cases import Cases, source_code
from sage_sidh.verify.catalogue.worked_examples import WorkedExample
from sage_sidh.verify.prover.obligation import Obligation, bindings
from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.specs import specification

#: Ends the id of a claim that reads as in our text of a paper, where that text is wrong.
TRANSCRIBED = ".as_transcribed"
_TRANSCRIBED_TITLE = ", as our text has it"


@dataclass(frozen=True)
class Binding:
    """One formula against one specification."""

    #: A function, or the text of an equation that a paper prints. A text says nothing about our
    #: code: where the package runs the formula, bind the function that it runs.
    formula: Callable[..., Any] | str
    _: KW_ONLY
    #: Which case of its claim this is, in words, if the claim has several.
    label: str = ""
    #: The name of the specification.
    spec: str
    #: ``NAME=EXPR`` for each argument whose name is not a symbol of the specification.
    inputs: str = ""
    #: What a function returns, in order, with ``_`` for a value that is not checked. For a text,
    #: ``NAME=EXPR`` for its variables. A list that is slow to make can be given as a function.
    returns: str | Callable[[], str]
    #: The operation count that the paper claims.
    cost: str | None = None
    #: False if that count is for a program that the paper does not print.
    comparable: bool = True
    #: The function's arguments that are no field elements, and the length of its ``*argument``.
    options: Mapping[str, int] = field(default_factory=dict)
    #: ``SYMBOL=EXPR`` for each symbol of the specification that is fixed.
    assume: str = ""
    #: Which of its two Montgomery models the codomain of an even-degree isogeny takes.
    sign: int = 1

    @cached_property
    def code(self) -> str:
        """The formula as text."""
        if isinstance(self.formula, str):
            return self.formula.replace("; ", "\n") + "\n"
        return source_code(self.formula)

    @cached_property
    def program(self) -> Program:
        """The steps that the function performs. A text has only a :attr:`listing`."""
        assert callable(self.formula)
        return trace(self.formula, real=False, locate=False, **self.options)

    @cached_property
    def listing(self) -> Listing:
        """The formula as a register program."""
        if isinstance(self.formula, str):
            return read_text_program(self.code)
        return from_program(self.program)

    def input_bindings(self) -> dict[Register, Expression]:
        """Return what each register that is read before it is written is given."""
        written: set[Register] = set()
        inputs = {}
        for instruction in self.listing:
            for source in instruction.sources:
                if isinstance(source, Register) and source not in written:
                    inputs[source] = parse(source.name)
            written.add(instruction.target)
        inputs.update(bindings(self.inputs))
        return inputs

    def output_bindings(self) -> dict[Register, Expression]:
        """Return what each checked register must hold."""
        returns = self.returns if isinstance(self.returns, str) else self.returns()
        if isinstance(self.formula, str):
            return bindings(returns)
        listed = enumerate(map(str.strip, returns.split(",")))
        return bindings(",".join(f"return.{k}={value}" for k, value in listed if value != "_"))

    def obligation(self, listing: Listing | None = None) -> Obligation:
        """Return what must be shown, of the formula or of a changed ``listing`` of it."""
        if listing is None:
            return self._obligation
        setting = specification(self.spec, self.assume, self.sign)
        return Obligation.of(listing, setting, self.input_bindings(), self.output_bindings())

    @cached_property
    def _obligation(self) -> Obligation:
        return self.obligation(self.listing)

    def count(self) -> Count:
        """Return the operations of the formula beside the paper's claim."""
        if isinstance(self.formula, str):
            cost, label = self.obligation().cost(), ""
        else:
            cost, label = count(self.program), self.formula.__name__
        label += "".join(f", {name} = {value}" for name, value in self.options.items())
        matches = cost.agrees_with(parse_cost(self.cost)) if self.cost and self.comparable else None
        return Count(self.label or label, self.cost, repr(cost), matches)

    def misread(self, *, old: str, new: str) -> "Binding":
        """
        Return the binding with ``new`` in place of ``old``, which must occur exactly once in its
        inputs, its returns or, if the formula is a text, that text. A function is never changed.
        """
        parts = {"formula": self.formula, "inputs": self.inputs, "returns": self.returns}
        texts = {name: part for name, part in parts.items() if isinstance(part, str)}
        if sum(text.count(old) for text in texts.values()) != 1:
            raise ValueError(f"{old!r} does not occur exactly once in the binding")
        changes: dict[str, Any] = {name: text.replace(old, new) for name, text in texts.items()}
        return replace(self, label="", cost=None, **changes)


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What all kinds of claim have."""

    id: str
    #: Where the claim is made.
    source: str
    #: The claim in words, with mathematics between dollar signs.
    statement: str
    #: The verdict that the audit must reach.
    expected: str
    #: A heading in plain words.
    title: str = ""
    #: How the letters of the checks answer to those of the statement, where they differ.
    notation: str = ""
    #: Where the claim stands. The catalogue lists each paper's claims in that paper's order.
    paper: Paper = field(default=Paper(""))
    section: Section = field(default=Section("", ""))
    #: The central result that the claim states, if any.
    central: CentralResult | None = None
    #: The name and the degree for which :func:`~sage_sidh.derive` derives the claim's formula.
    derivation: tuple[str, int] | None = None
    #: How the claim differs from our text of the paper. Where a refuted twin shows the printed
    #: form, the twin alone carries the difference, so each is listed once.
    difference: Difference | None = None
    #: Whether the claim takes long enough that an audit should start with it.
    slow: bool = False

    @property
    def about_cost(self) -> bool:
        """
        Whether the claim includes a count of the paper's. A verdict is about the values computed,
        so it must not be shown alone when that count differs.
        """
        return False


@dataclass(frozen=True, kw_only=True)
class Identity(Claim):
    """Formulas that meet their specifications exactly."""

    expected: Literal["proved", "refuted"]
    bindings: Sequence[Binding]
    #: Whether the proof is large enough to need a process of its own.
    heavy: bool = False
    #: For a misprint: a counterexample in the paper's setting, to show in place of the prover's.
    example: WorkedExample | None = None

    @property
    def about_cost(self) -> bool:
        """Whether a binding is compared with a count of the paper's."""
        return any(binding.cost and binding.comparable for binding in self.bindings)

    def and_as_transcribed(
        self,
        *,
        statement: str,
        old: str,
        new: str,
        difference: Difference,
        binding: int = 0,
        example: WorkedExample | None = None,
    ) -> list[Claim]:
        """Return the claim, and a false twin in which one binding is :meth:`~Binding.misread`."""
        twin = Identity(
            id=self.id + TRANSCRIBED,
            title=self.title + _TRANSCRIBED_TITLE,
            source=self.source,
            statement=statement,
            notation=self.notation,
            expected="refuted",
            bindings=[self.bindings[binding].misread(old=old, new=new)],
            example=example,
            difference=difference,
        )
        return [self, twin]


@dataclass(frozen=True, kw_only=True)
class WrittenProof(Claim):
    """A theorem made of other claims, its ``lemmas``, given by id, and of ``steps`` in prose."""

    expected: Literal["argued"]
    lemmas: Sequence[str]
    steps: Sequence[str]
    #: Cases on which the theorem is also tried. If one fails, the theorem is refuted.
    experiment: Cases | None = None

    def and_as_transcribed(
        self, *, statement: str, cases: Cases, difference: Difference
    ) -> list[Claim]:
        """Return the claim, and a false twin that one of ``cases`` refutes."""
        twin = Experiment(
            id=self.id + TRANSCRIBED,
            title=self.title + _TRANSCRIBED_TITLE,
            source=self.source,
            statement=statement,
            expected="refuted",
            run=cases.run,
            scope=cases.scope,
            difference=difference,
        )
        return [self, twin]


@dataclass(frozen=True, kw_only=True)
class Primality(Claim):
    """That a number is prime. A proof has a certificate, and a refutation has a factor."""

    expected: Literal["proved", "refuted"]
    #: A product minus one, such as ``2^127-1``.
    number: str


@dataclass(frozen=True, kw_only=True)
class Experiment(Claim, Cases):
    """A statement that is only tried on concrete cases."""

    expected: Literal["tested", "refuted"]
    #: Why there is no proof.
    why_only_tested: str = ""

    @property
    def about_cost(self) -> bool:
        """True, since an experiment yields figures only where they are its point."""
        return True


@dataclass(frozen=True, kw_only=True)
class Coverage(Claim):
    """That ``claims`` leave no formula out, by the rules of the module ``coverage``."""

    expected: Literal["tested"]
    claims: Sequence[Claim]
    why_only_tested: str = ""


def _pointing_to_twin(claim: Claim, claims: Sequence[Claim]) -> Claim:
    """Return a claim that says so if it corrects its paper."""
    twin = claim.id + TRANSCRIBED
    if any(other.id == twin for other in claims):
        return replace(claim, statement=f"{claim.statement} The printed form differs: see {twin}.")
    return claim


def placed(paper: Paper, sections: Mapping[Section, Sequence[Claim]]) -> list[Claim]:
    """Return the claims of all ``sections`` in order, each with its paper and its section."""
    return [
        replace(_pointing_to_twin(claim, claims), paper=paper, section=section)
        for section, claims in sections.items()
        for claim in claims
    ]
