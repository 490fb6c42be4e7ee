r"""
What must be shown: a formula placed inside its specification, with each output beside the value
that it should have.

A *binding* says what one of the formula's registers holds, as an expression in the names of the
specification. An obligation is one straight-line program in three stretches:

1. the specification's steps, and from them the values bound to the formula's inputs;
2. the formula's own steps;
3. the values bound to its outputs.

It ends with *comparisons* between the second stretch and the others. If the formula is one path of
a function that branches, only the inputs that take the path count. Each square root that it takes
is one more symbol, with the relation `r^2 = t`. Nothing is decided here:
:mod:`~sage_sidh.verify.prover.sampling` runs the program on numbers, and
:mod:`~sage_sidh.verify.prover.symbolic` on variables.

EXAMPLES:

The outputs of a doubling are compared as a pair, up to a factor::

    sage: from sage_sidh.readers.text import read_text_program
    sage: from sage_sidh.verify.prover.obligation import Obligation, bindings
    sage: from sage_sidh.verify.specs import specification
    sage: listing = read_text_program("X2 = (X^2 - Z^2)^2; Z2 = 4*X*Z*(X^2 + a*X*Z + Z^2)")
    sage: inputs, outputs = bindings("X=X, Z=Z, a=a"), bindings("X2=X, Z2=Z")
    sage: obligation = Obligation.of(listing, specification("xdbl"), inputs, outputs)
    sage: [(comparison.names, comparison.projective) for comparison in obligation.comparisons]
    [(('X2', 'Z2'), True)]
    sage: obligation.cost()
    4M+5S+5a
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import Expression, parse
from sage_sidh.program.cost import Cost, count
from sage_sidh.program.listing import Listing, Memory, Register
from sage_sidh.program.model import Program
from sage_sidh.program.operations import COMPLEX, CONJUGATING
from sage_sidh.program.recorder import Recorder, Wire
from sage_sidh.readers.user_formula import Route
from sage_sidh.verify.specs.model import Condition, Relation, Specification, evaluate

Bindings = Mapping[Register, Expression]

#: A returned value is called by its meaning, unless that takes more characters than this.
_LONGEST_LABEL = 12
#: Each choice of signs for this many of a specification's roots is an alternative.
_MAX_OPEN_SIGNS = 4


def bindings(text: str) -> dict[Register, Expression]:
    """Read ``NAME=EXPR`` items, where each name is a register as it stands."""
    return {Register(name): parse(value) for name, value in assignment_table(text).items()}


class Comparison(NamedTuple):
    """Steps that must equal other steps: exactly, or up to one common non-zero factor."""

    names: tuple[str, ...]
    got: tuple[int, ...]
    wanted: tuple[int, ...]
    projective: bool = False
    #: The input, if the comparison is between its last value and its first.
    preserves: Register | None = None


class Alternative(NamedTuple):
    """
    What is wanted if some roots of the specification, such as ordinates, have the other sign. It
    counts where the ``conditions`` hold: the relations still do, and no input has changed.
    """

    conditions: tuple[Comparison, ...]
    comparisons: tuple[Comparison, ...]


class OutputGroup(NamedTuple):
    """Outputs that are compared together, and whether up to a factor."""

    registers: list[Register]
    projective: bool


class _Graded(NamedTuple):
    """The degree of a subexpression, and its value if it is an integer."""

    degree: int
    integer: int | None = None


def _degree(expression: Expression, group: Sequence[str], weights: Mapping[str, int]) -> int:
    """
    Return the `d` such that scaling the results in ``group`` by `t` scales the expression by `t^d`.
    Without one, the expression would depend on a factor that a formula is free to choose.
    """

    def add(a: _Graded, b: _Graded) -> _Graded:
        """Grade a sum. It scales as its terms do only if they have the same degree."""
        if a.degree != b.degree:
            raise InputError(f"{quote(expression.text)} is not homogeneous in {', '.join(group)}")
        if a.integer is None or b.integer is None:
            return _Graded(a.degree)
        return _Graded(0, a.integer + b.integer)

    def negate(a: _Graded) -> _Graded:
        """Grade a negative, which has the same degree."""
        return a if a.integer is None else _Graded(0, -a.integer)

    def power(base: _Graded, exponent: _Graded) -> _Graded:
        """Grade a power: scaling the base by `t^d` scales its `n`-th power by `t^{dn}`."""
        if exponent.integer is None:
            raise InputError(f"an exponent in {quote(expression.text)} is not an integer")
        return _Graded(base.degree * exponent.integer)

    def leaf(term: int | str) -> _Graded:
        """Give a member of the group its weight, and 0 to whatever does not scale with it."""
        if isinstance(term, int):
            return _Graded(0, term)
        return _Graded(weights.get(term, 1) if term in group else 0)

    graded: _Graded = expression.fold(
        leaf,
        {
            "+": add,
            "-": lambda a, b: add(a, negate(b)),
            "*": lambda a, b: _Graded(a.degree + b.degree),
            "/": lambda a, b: _Graded(a.degree - b.degree),
            "^": power,
            "~": negate,
        },
    )
    return graded.degree


def _degrees(spec: Specification, expression: Expression) -> tuple[int, ...]:
    """Return the degree of an expression in each projective group of results."""
    return tuple(_degree(expression, group, spec.weights) for group in spec.groups)


def _weighted_group(spec: Specification, expression: Expression) -> tuple[str, ...] | None:
    """Return the weighted group that an expression scales with, if there is one."""
    scaling = [group for group, degree in zip(spec.groups, _degrees(spec, expression)) if degree]
    if not any(name in spec.weights for group in scaling for name in group):
        return None
    if len(scaling) > 1 or sum(_degrees(spec, expression)) < 0:
        raise InputError(
            f"{quote(expression.text)} has weighted coordinates, so it must be of positive degree "
            "in one point and of degree 0 in the others"
        )
    return scaling[0]


class _Padding(NamedTuple):
    """
    How outputs with weights become an ordinary projective point. Each is multiplied by the power of
    the ``pivot``, the output of weight 1, that it lacks: Jacobian `(X, Y, Z)` becomes
    `(XZ : Y : Z^3)`. The wanted `Z` is not zero, so that loses nothing.
    """

    pivot: int
    powers: list[int]

    @classmethod
    def of(cls, spec: Specification, bound: Sequence[Expression]) -> "_Padding":
        """Return the padding of one group of outputs, which are ``bound`` to these expressions."""
        group = _weighted_group(spec, bound[0])
        if group is None:
            return cls(0, [0] * len(bound))
        (unit,) = spec.units.intersection(group)
        terms = [expression.terms for expression in bound]
        if (unit,) not in terms:
            raise InputError(f"({' : '.join(group)}) has weights, so an output must be just {unit}")
        degrees = [sum(_degrees(spec, expression)) for expression in bound]
        return cls(terms.index((unit,)), [max(degrees) - degree for degree in degrees])

    def steps(self, recorder: Recorder, steps: Sequence[int]) -> tuple[int, ...]:
        """Record the padded values of ``steps``."""
        wires = [Wire(recorder, step) for step in steps]
        pivot = wires[self.pivot]
        return tuple((w * pivot**n if n else w).index for w, n in zip(wires, self.powers))

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        """Return what the padded outputs are called."""
        pivot = names[self.pivot]
        factors = [
            "" if n == 0 else f"*{pivot}" if n == 1 else f"*{pivot}^{n}" for n in self.powers
        ]
        return tuple(name + factor for name, factor in zip(names, factors))


def grouped(spec: Specification, outputs: Bindings) -> list[OutputGroup]:
    """
    Return the outputs in the groups in which they are compared.

    Outputs that have the same degrees in the specification's projective groups scale alike, so they
    are compared together and up to a factor. One of degree zero in all of them is compared exactly.
    The outputs of a weighted group go together whatever their degrees. An output that this case
    leaves unspecified is not compared.
    """
    groups: list[OutputGroup] = []
    by_degrees: dict[tuple[int, ...], OutputGroup] = {}
    for register, expression in outputs.items():
        if expression.text in spec.unspecified:
            continue
        degrees = _degrees(spec, expression)
        if _weighted_group(spec, expression):
            degrees = tuple(int(degree != 0) for degree in degrees)
        if not any(degrees):
            groups.append(OutputGroup([register], projective=False))
        elif degrees in by_degrees:
            by_degrees[degrees].registers.append(register)
        else:
            by_degrees[degrees] = OutputGroup([register], projective=True)
            groups.append(by_degrees[degrees])
    for degrees, (registers, _) in by_degrees.items():
        if len(registers) == 1:
            names = next(group for group, degree in zip(spec.groups, degrees) if degree)
            raise InputError(
                f"{registers[0]} is known only up to a factor, so alone it says nothing: "
                f"give the other outputs among {', '.join(names)} too, of the same degree"
            )
    return groups


def separately_scaled(spec: Specification, outputs: Bindings) -> list[OutputGroup]:
    """
    Return the groups that scale with the same point as another does, as `(X : Z)` and
    `(X^2 : Z^2)` do. Nothing ties the factor of one to that of the other.
    """
    groups = grouped(spec, outputs)
    degrees = [_degrees(spec, outputs[group.registers[0]]) for group in groups]
    users = [sum(map(bool, column)) for column in zip(*degrees)]
    return [
        group
        for group, own in zip(groups, degrees)
        if any(degree and count > 1 for degree, count in zip(own, users))
    ]


def _label(register: Register, expression: Expression) -> str:
    """Return the name of an output. A returned value has none, so its meaning serves."""
    is_unnamed = register.name.startswith("return.") and expression.names
    if is_unnamed and len(expression.text) <= _LONGEST_LABEL:
        return expression.text
    return str(register)


def _final_step(memory: Memory, register: Register, role: str) -> int:
    """Return the step that a register holds when the formula has run."""
    try:
        return int(memory[register].index)
    except KeyError:
        raise InputError(
            f"the {role} {register} is never written, or is copied from something that is not "
            "an input"
        ) from None


def square_assumption(origin: str) -> str:
    """Return what is taken for granted of a square root, unless it is shown."""
    return f"the operand of the square root on {origin} is a square"


def _run_path(
    listing: Listing, route: Route, given: Mapping[Register, Wire], recorder: Recorder
) -> tuple[Memory, dict[str, Any]]:
    """Run a listing, and return the memory that it leaves and the conditions of its ``route``."""
    names = [f"root {number}" for number in range(1, len(route.roots) + 1)]
    roots = {
        root.register: recorder.input(name, "Fp" if root.is_real else "Fp2")
        for name, root in zip(names, route.roots)
    }
    memory = listing.run({**given, **roots}, recorder.wire)
    own_end, relations = len(recorder.steps), []
    for name, root in zip(names, route.roots):
        wire, square = roots[root.register], memory[root.square]
        if root.is_real and recorder.steps[square.index].kind == "Fp2":
            # The library has one field, which its symbols stand for whatever we call it.
            recorder.steps[wire.index] = recorder.steps[wire.index]._replace(kind="Fp2")
            if any(step.op in COMPLEX for step in recorder.steps[wire.index :]):
                raise InputError(f"{root.origin}: the operand of the root must lie in GF(p)")
        relations.append(Relation(name, wire**2 - square, square_assumption(root.origin)))
    guards = [(Condition(memory[k.register], str(k)), k.is_zero) for k in route.guards]
    return memory, {
        "zeros": tuple(condition for condition, is_zero in guards if is_zero),
        "nonzeros": tuple(condition for condition, is_zero in guards if not is_zero),
        "roots": tuple(relations),
        "real_roots": frozenset(name for name, root in zip(names, route.roots) if root.is_real),
        "padding": len(recorder.steps) - own_end,
    }


def _with_other_signs(
    recorder: Recorder, steps: Sequence[int], negated: set[int]
) -> dict[int, int]:
    """Record ``steps`` again with some symbols negated, and return the new position of each."""
    moved: dict[int, int] = {}
    for index in Program(tuple(recorder.steps), ()).needed(steps):
        step = recorder.steps[index]
        operands = [moved[arg] for arg in step.args]
        if index in negated:
            moved[index] = (-Wire(recorder, index)).index
        elif operands == list(step.args):
            moved[index] = index
        else:
            moved[index] = recorder.apply(step.op, *(Wire(recorder, k) for k in operands)).index
    return moved


def _alternatives(
    spec: Specification, recorder: Recorder, inputs: Sequence[int], wanted: Sequence[Comparison]
) -> Iterator[Alternative]:
    """
    Yield what is wanted under each other choice of signs. A function that is given only `x`, and
    takes a root to find `y`, cannot know which ordinate the specification means.
    """
    kept = [*inputs, *(relation.wire.index for relation in spec.relations)]
    if spec.user_file:
        # A user's condition may rule out a sign, as r + x != 0 does for a root r of x^2.
        kept += [(Wire(recorder, wire.index) ** 2).index for wire, _ in spec.nonzero]
    steps = [*kept, *(step for comparison in wanted for step in comparison.wanted)]
    bound = {relation.symbol for relation in spec.relations}
    symbols = [
        index
        for index in Program(tuple(recorder.steps), ()).needed(steps[len(kept) :])
        if recorder.steps[index].op == "input" and recorder.steps[index].value in bound
        if index not in inputs
    ]
    if len(symbols) > _MAX_OPEN_SIGNS:
        raise InputError(
            f"code that takes a square root is judged only if its result depends on at most "
            f"{_MAX_OPEN_SIGNS} roots of the specification"
        )
    for signs in list(product((False, True), repeat=len(symbols)))[1:]:
        moved = _with_other_signs(recorder, steps, {k for k, sign in zip(symbols, signs) if sign})
        yield Alternative(
            tuple(Comparison(("",), (moved[k],), (k,)) for k in kept if moved[k] != k),
            tuple(c._replace(wanted=tuple(moved[k] for k in c.wanted)) for c in wanted),
        )


@dataclass(frozen=True)
class Obligation:
    """One program: the specification's steps, then the formula's, then the wanted values."""

    spec: Specification
    program: Program
    #: The step of each input of the formula.
    inputs: Mapping[Register, int]
    #: The positions of the formula's own steps.
    formula: range
    comparisons: tuple[Comparison, ...]
    #: How many of the last steps in ``formula`` are ours, as those that pad weighted outputs are.
    padding: int = 0
    #: What the tests on the path have found to be zero, and not to be.
    zeros: tuple[Condition, ...] = ()
    nonzeros: tuple[Condition, ...] = ()
    #: The relation of each square root that the formula takes.
    roots: tuple[Relation, ...] = ()
    #: The symbols of the roots that the library takes in GF(p).
    real_roots: frozenset[str] = frozenset()
    alternatives: tuple[Alternative, ...] = ()
    #: What the sampler has worked out about the path.
    memory: dict[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def of_path(
        cls, listing: Listing, spec: Specification, inputs: Bindings, route: Route
    ) -> "Obligation":
        """Return the start of a path, with nothing to compare. It says which inputs get there."""
        recorder = Recorder(spec.recorder.steps)
        given = {name: evaluate(value, spec.given, recorder) for name, value in inputs.items()}
        start = len(recorder.steps)
        _, conditions = _run_path(listing, route, given, recorder)
        return cls(
            spec=spec,
            program=Program(tuple(recorder.steps), ()),
            inputs={register: wire.index for register, wire in given.items()},
            formula=range(start, len(recorder.steps)),
            comparisons=(),
            **conditions,
        )

    @classmethod
    def of(
        cls,
        listing: Listing,
        spec: Specification,
        inputs: Bindings,
        outputs: Bindings,
        preserved: Iterable[Register] = (),
        route: Route = Route(),  # noqa: B008, as it cannot change
    ) -> "Obligation":
        """
        Run ``listing`` on the values of ``inputs``, and compare it with ``outputs``. The
        ``preserved`` inputs, or parts of inputs, must end with the values that they began with.
        """
        if not outputs:
            raise InputError("no output is named, so there is nothing to prove")
        recorder = Recorder(spec.recorder.steps)
        given = {name: evaluate(value, spec.given, recorder) for name, value in inputs.items()}
        before = {register: Memory(given)[register].index for register in preserved}

        start = len(recorder.steps)
        memory, conditions = _run_path(listing, route, given, recorder)
        got = {register: _final_step(memory, register, "output") for register in outputs}
        after = {register: _final_step(memory, register, "input") for register in before}
        own_end = len(recorder.steps)
        groups = grouped(spec, outputs)
        if not groups:
            raise InputError("no output has a specified value, so there is nothing to prove")
        paddings = [_Padding.of(spec, [outputs[k] for k in group.registers]) for group in groups]
        padded = [
            padding.steps(recorder, [got[register] for register in group.registers])
            for group, padding in zip(groups, paddings)
        ]
        formula = range(start, len(recorder.steps))

        # In an output, a name that is both given and a result means the result.
        names = spec.given | spec.results
        wanted = {name: evaluate(value, names, recorder).index for name, value in outputs.items()}
        comparisons = [
            Comparison(
                names=padding.names([_label(name, outputs[name]) for name in registers]),
                got=steps,
                wanted=padding.steps(recorder, [wanted[name] for name in registers]),
                projective=projective,
            )
            for (registers, projective), padding, steps in zip(groups, paddings, padded)
        ]
        comparisons += [
            Comparison((f"{register} afterwards",), (after[register],), (step,), preserves=register)
            for register, step in before.items()
            if after[register] != step
        ]
        steps = {register: wire.index for register, wire in given.items()}
        if route.roots:
            others = _alternatives(spec, recorder, list(steps.values()), comparisons)
            conditions["alternatives"] = tuple(others)
        conditions["padding"] += formula.stop - own_end
        return cls(
            spec=spec,
            program=Program(tuple(recorder.steps), ()),
            inputs=steps,
            formula=formula,
            comparisons=tuple(comparisons),
            **conditions,
        )

    @property
    def relations(self) -> list[Relation]:
        """The equations that bind symbols: the specification's, and then those of the roots."""
        return [*self.spec.relations, *self.roots]

    @property
    def nonzero(self) -> list[Condition]:
        """All that is known not to vanish."""
        return [*self.spec.nonzero, *self.nonzeros]

    def on_any_path(self) -> "Obligation":
        """Return the same formula, for all inputs, whatever its tests would find."""
        return replace(self, zeros=(), nonzeros=(), memory={})

    def without_formula(self) -> "Obligation":
        """Return the inputs and the wanted values, with nothing that the formula asks of them."""
        wanted = tuple(k._replace(got=k.wanted) for k in self.comparisons)
        return replace(self.on_any_path(), comparisons=wanted, roots=(), alternatives=())

    @cached_property
    def conditions(self) -> list[int]:
        """The positions of the steps that say which inputs count."""
        said: list[Relation | Condition] = [*self.relations, *self.nonzero, *self.zeros]
        return self.program.needed([condition.wire.index for condition in said])

    @cached_property
    def steps(self) -> list[int]:
        """The positions of the steps that the proof depends on."""
        roots = [*self.inputs.values(), *self.conditions]
        roots += [lemma.wire.index for lemma in self.spec.lemmas]
        others = [comparison for pair in self.alternatives for side in pair for comparison in side]
        for comparison in (*self.comparisons, *others):
            roots += [*comparison.got, *comparison.wanted]
        # A formula that divides by zero on the way has failed, even if it drops the quotient.
        roots += [index for index in self.formula if self.program.steps[index].op == "div"]
        return self.program.needed(roots)

    def _uses(self, operations: frozenset[str]) -> bool:
        """Return whether the proof depends on one of ``operations``."""
        return any(self.program.steps[index].op in operations for index in self.steps)

    @cached_property
    def symbols(self) -> dict[str, int]:
        """The step of each symbol that the proof depends on."""
        steps = self.program.steps
        return {steps[index].value: index for index in self.steps if steps[index].op == "input"}

    @cached_property
    def is_complex(self) -> bool:
        """Whether `i` occurs."""
        return self._uses(COMPLEX)

    @cached_property
    def conjugates(self) -> bool:
        """Whether anything is conjugated, or taken apart into its real and imaginary parts."""
        return self._uses(CONJUGATING)

    def assumptions(self) -> list[str]:
        """Return in words what a proof of the obligation takes for granted."""
        assumed = self.spec.assumptions() + list(dict.fromkeys(k.label for k in self.roots))
        real = [
            name for name, index in self.symbols.items() if self.program.steps[index].kind == "Fp"
        ]
        if self.conjugates:
            assumed.append("the field is GF(p)(i) with i² = −1, so p ≡ 3 mod 4")
        elif self.is_complex:
            assumed.append("i² = −1")
        if self.is_complex and real:
            assumed.append(f"{', '.join(real)} ∈ GF(p)")
        return assumed

    def cost(self) -> Cost:
        """Return the cost of the formula's steps, with every input an unknown."""
        steps = list(self.program.steps)
        for index in range(self.formula.start):
            kind = "Fp2" if steps[index].kind == "Z" else steps[index].kind
            steps[index] = steps[index]._replace(op="input", args=(), kind=kind)
        return count(Program(tuple(steps[: self.formula.stop - self.padding]), ()))
