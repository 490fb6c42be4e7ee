"""
The paths of a function that tests field elements, as a tree that grows when it is asked for.

A path is found by running the function with answers to its first tests. The run either ends, or
reaches a *fork*: a test that has no answer yet. Nothing here knows whether any input gives those
answers. The prover finds that out, and asks only for the branches that it cannot rule out.

Each finished path is run again in every build that must not matter, such as the one without
assertions. All must leave the same values.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.caller import Run
from sage_sidh.readers.llvm.cells import ElementLayout
from sage_sidh.readers.llvm.predicates import Unanswered
from sage_sidh.readers.llvm.primitives import PrimitiveRecorder
from sage_sidh.readers.llvm.usage import CompiledFormula
from sage_sidh.readers.llvm.values import BeyondLimits, Stop
from sage_sidh.readers.user_formula import Answers, DeadEnd, Fork, UserFormula, walk

#: How many tests one path may depend on, and how many runs one function may take in one build.
MAX_TESTS, MAX_RUNS = 64, 1000

_UNPROVED_ASSERTIONS = "its assertions, which this build leaves out, are not proved"


class _Tree:
    """The runs of one call, with one placement of its arguments."""

    def __init__(
        self,
        build: Build,
        functions: Sequence[str],
        inputs: Sequence[Assignment],
        outputs: Sequence[Assignment],
        placement: Mapping[str, str],
    ) -> None:
        self._build, self._call = build, (functions, inputs, outputs)
        self._placement = placement
        self._nodes: dict[Answers, UserFormula | Fork | DeadEnd] = {}
        #: The history of the test at each fork.
        self._histories: dict[Answers, str] = {}

    def _recorder(self, build: Build, answers: Mapping[str, bool]) -> PrimitiveRecorder:
        layout = ElementLayout.of(build.element_types, build.library.halves)
        return PrimitiveRecorder(build, layout, answers)

    def follow(self, answers: Answers) -> UserFormula | Fork | DeadEnd:
        """Return where the function gets to. Each answer must be to the test of a fork."""
        if answers not in self._nodes:
            if len(self._nodes) >= MAX_RUNS:
                raise BeyondLimits(f"the function has more than {MAX_RUNS // 2} paths to follow")
            if answers:
                self.follow(answers[:-1])
            self._nodes[answers] = self._node(answers)
        return self._nodes[answers]

    def _node(self, answers: Answers) -> UserFormula | Fork | DeadEnd:
        known = {self._histories[answers[:k]]: answer for k, answer in enumerate(answers)}
        recorder = self._recorder(self._build, known)
        try:
            run = Run(recorder, *self._call, self._placement)
            formula = run.formula()
            self._compare_builds(run, formula, known)
        except Unanswered as fork:
            if len(answers) < MAX_TESTS:
                self._histories[answers] = fork.test.history
                return Fork(recorder.cells.listing, recorder.tests.route(), fork.test.guard)
            reason, stops = f"a path depends on more than the limit of {MAX_TESTS} tests", False
        except InputError as error:
            if not answers:
                raise
            reason, stops = str(error), isinstance(error, Stop)
        else:
            formula.placed = partial(read_call, self._build, *self._call)
            formula.follow = self.follow if answers else None
            return formula
        return DeadEnd(recorder.cells.listing, recorder.tests.route(), reason, stops)

    def _runs_in(self, build: Build, answers: Mapping[str, bool]) -> Iterator[Run | None]:
        """
        Yield the runs in another build, with each answer to the tests that only it makes. ``None``
        stands for one in which such a test fails an assertion.
        """
        waiting = [answers]
        for _ in range(MAX_RUNS):
            known = waiting.pop()
            try:
                yield Run(self._recorder(build, known), *self._call, self._placement)
            except Unanswered as fork:
                waiting += [{**known, fork.test.history: answer} for answer in (True, False)]
            except Stop:
                if known is answers:
                    raise
                yield None
            if not waiting:
                return
        raise BeyondLimits(f"the function has more than {MAX_RUNS // 2} paths to follow")

    def _compare_builds(
        self, run: Run, formula: CompiledFormula, answers: Mapping[str, bool]
    ) -> None:
        """Refuse a path that leaves other values in a build that must not matter."""
        for difference, variant in self._build.variants():
            try:
                others = list(self._runs_in(variant, answers))
            except InputError as error:
                raise InputError(f"{error}; this depends on {difference}") from None
            finished = [other for other in others if other]
            if not finished or any(other.outcome != run.outcome for other in finished):
                raise InputError(f"the result of {formula.name} depends on {difference}")
            formula.variants[difference] = finished[0].usage()
            # A build without assertions must not hide one that fails.
            most = max(len(other.recorder.assertions) for other in finished)
            if len(finished) < len(others) or most > len(formula.assertions):
                formula.assumptions.append(_UNPROVED_ASSERTIONS)


def read_call(
    build: Build,
    functions: Sequence[str],
    inputs: Sequence[Assignment],
    outputs: Sequence[Assignment],
    placement: Mapping[str, str] | None = None,
) -> UserFormula:
    """
    Run one function, or a codomain function and its evaluation function, on named inputs. Return
    the first path that finishes, from which the others can be followed.
    """
    tree, reasons = _Tree(build, functions, inputs, outputs, placement or {}), []
    for end in walk(tree.follow):
        if isinstance(end, UserFormula):
            return end
        reasons.append(end.reason)
    raise InputError(reasons[0])
