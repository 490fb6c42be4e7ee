"""Verdicts, and the evidence that goes with each."""

from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["proved", "argued", "tested", "refuted", "undecided"]


class LimitReached(Exception):
    """A proof has run out of time or memory."""


@dataclass(frozen=True)
class Example:
    """A concrete point: a witness that the assumptions can hold, or a counterexample."""

    field: str
    symbols: dict[str, str]
    inputs: dict[str, str]
    got: dict[str, str]
    expected: dict[str, str]
    #: Sage code that shows the failure.
    snippet: str = ""

    def __str__(self) -> str:
        def listed(values: dict[str, str]) -> str:
            return ", ".join(f"{name} = {value}" for name, value in values.items())

        place = f"over {self.field}, at {listed(self.inputs or self.symbols)}"
        return f"{place}: got {listed(self.got)}; expected {listed(self.expected)}"


@dataclass
class Finding:
    """A verdict. ``note`` says how many cases were tested, or why nothing was decided."""

    verdict: Verdict
    note: str = ""
    assumptions: list[str] = field(default_factory=list)
    #: Further inputs on which the formula may divide by zero or return (0 : 0).
    degenerate: list[str] = field(default_factory=list)
    excluded_characteristics: list[int] = field(default_factory=list)
    witness: Example | None = None
    counterexample: Example | None = None
