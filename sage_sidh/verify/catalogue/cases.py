"""Trying a statement on concrete cases."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sage_sidh.verify.prover.finding import Example, Finding, LimitReached, Verdict
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.report.counts import Count


def source_code(function: Callable[..., Any]) -> str:
    """Return the source of a function without its docstring."""
    return re.sub(r'\n *r?""".*?"""', "", inspect.getsource(function), count=1, flags=re.DOTALL)


@dataclass(frozen=True)
class AtMost:
    """An expected value that any number up to ``bound`` meets."""

    bound: int

    def __str__(self) -> str:
        return f"at most {self.bound}"


class Quantity(NamedTuple):
    """One thing that an experiment measures, and the value that the statement gives it."""

    got: Any
    expected: Any

    @property
    def holds(self) -> bool:
        """Whether the value is as expected."""
        if isinstance(self.expected, AtMost):
            return bool(self.got <= self.expected.bound)
        return bool(self.got == self.expected)


class Instance(NamedTuple):
    """One concrete case. Its values are Sage's, or lists of them, so a failure can show them."""

    #: The field or ring in which the case lies.
    over: str
    inputs: Mapping[str, Any]
    quantities: Mapping[str, Quantity]
    #: Returns plain Sage code whose last line is false if the case fails.
    snippet: Callable[[], str] | None = None

    def counterexample(self, claim_id: str) -> Example:
        """Return the quantities that fail. Without a snippet of its own, the case is run again."""
        failed = {name: value for name, value in self.quantities.items() if not value.holds}
        rerun = f"from sage_sidh import audit\naudit({claim_id!r})[0].verdict != 'refuted'\n"
        return Example(
            field=self.over,
            symbols={},
            inputs=dict(self.inputs),
            got={name: value.got for name, value in failed.items()},
            expected={name: value.expected for name, value in failed.items()},
            snippet=self.snippet() if self.snippet else rerun,
        )


@dataclass(frozen=True, kw_only=True)
class Cases:
    """The cases of one experiment."""

    #: Yields the cases, and any figures to set beside the paper's.
    run: Callable[[], Iterator[Instance | Count]]
    #: Which cases these are, in words.
    scope: str
    #: Whether they are all the cases that the scope has.
    exhaustive: bool = False

    @property
    def code(self) -> str:
        """The experiment as text."""
        return source_code(getattr(self.run, "func", self.run))

    def try_all(self, claim_id: str, deadline: Deadline) -> tuple[Finding, list[Count]]:
        """Return ``tested``, or ``refuted`` at the first case that fails, and the figures."""
        counts: list[Count] = []
        passed = 0
        try:
            for case in self.run():
                deadline()
                if isinstance(case, Count):
                    counts.append(case)
                elif all(quantity.holds for quantity in case.quantities.values()):
                    passed += 1
                else:
                    return Finding("refuted", counterexample=case.counterexample(claim_id)), counts
        except LimitReached as limit:
            return Finding("undecided", str(limit)), counts
        number = "1 case" if passed == 1 else f"{passed} cases"
        how = "exhaustively" if self.exhaustive else "not exhaustively"
        verdict: Verdict = "tested" if passed else "undecided"
        return Finding(verdict, f"{number}, {how}: {self.scope}"), counts
