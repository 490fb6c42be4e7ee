"""Verdicts, and the evidence that goes with each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import gmpy2

Verdict = Literal["proved", "argued", "tested", "refuted", "undecided"]

#: A field element, or the tuple of a projective point. An experiment may show any Sage object.
Value = Any


def characteristics(excluded: Iterable[int]) -> list[str]:
    """Return excluded characteristics in words. A large number among them is not factored."""
    return [str(n) if gmpy2.is_prime(n) else f"any prime that divides {n}" for n in excluded]


class LimitReached(Exception):
    """A proof has run out of time or memory."""


def value_text(value: Value) -> str:
    """Return a value as it is shown. ``None`` stands for what a division by zero left unknown."""
    if isinstance(value, tuple):
        return f"({' : '.join(map(value_text, value))})"
    return "a division by zero" if value is None else str(value)


def listed(values: Mapping[str, Value]) -> str:
    """Return named values as ``x = 3, y = 5``."""
    return ", ".join(f"{name} = {value_text(value)}" for name, value in values.items())


@dataclass(frozen=True)
class Example:
    r"""
    A concrete point: a witness that the assumptions can hold, or a counterexample.

    Its values are elements of one of Sage's finite fields, which ``field`` names. ``symbols`` holds
    those of the specification and ``inputs`` those given to the formula. ``got`` and ``expected``
    hold the outputs, a projective point as a tuple.

    EXAMPLES::

        sage: from sage_sidh import prove
        sage: text = "U = (X^2 + Z^2)^2; V = 4*X*Z*(X^2 + a*X*Z + Z^2)"
        sage: example = prove(text, "xdbl", "X, Z, a", "U=X, V=Z").finding.counterexample
        sage: X, Z = example.inputs["X"], example.inputs["Z"]
        sage: X.parent()
        Finite Field of size 11
        sage: U, V = example.got["(U : V)"]
        sage: U == (X^2 + Z^2)^2
        True
    """

    field: str
    symbols: dict[str, Value]
    inputs: dict[str, Value]
    got: dict[str, Value]
    expected: dict[str, Value]
    #: Sage code that shows the failure.
    snippet: str = ""

    def __str__(self) -> str:
        place = f"over {self.field}, at {listed(self.inputs or self.symbols)}"
        if not self.expected:
            return place
        return f"{place}: got {listed(self.got)}; expected {listed(self.expected)}"

    def record(self) -> dict[str, object]:
        """Return the example as plain data."""
        record: dict[str, object] = {"field": self.field}
        for key in ("symbols", "inputs", "got", "expected"):
            record[key] = {name: value_text(value) for name, value in getattr(self, key).items()}
        return {**record, "snippet": self.snippet}


@dataclass
class Finding:
    """A verdict. ``note`` says how many cases were tested, or why nothing was decided."""

    verdict: Verdict
    note: str = ""
    #: All that was taken for granted. Every form of output shows this one list.
    assumptions: list[str] = field(default_factory=list)
    #: Further inputs on which the formula may divide by zero or return (0 : 0).
    degenerate: list[str] = field(default_factory=list)
    excluded_characteristics: list[int] = field(default_factory=list)
    witness: Example | None = None
    counterexample: Example | None = None

    def record(self) -> dict[str, object]:
        """Return the finding as plain data."""
        return {
            **vars(self),
            "witness": self.witness.record() if self.witness else None,
            "counterexample": self.counterexample.record() if self.counterexample else None,
        }
