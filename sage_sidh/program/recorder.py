r"""
Building a program by doing arithmetic on placeholders.

A :class:`Wire` stands for a value that is not known. Adding two wires adds nothing: it appends a
step to their :class:`Recorder`, and returns a wire for that step. So ordinary Python code, run on
wires, writes down its own straight-line program. A wire cannot be compared or tested, which is what
keeps the program free of branches.

EXAMPLES::

    sage: from sage_sidh.program.recorder import Recorder
    sage: recorder = Recorder()
    sage: x = recorder.input("x")
    sage: [step.op for step in recorder.finish({"y": x^5 - 1}).steps]
    ['input', 'sqr', 'sqr', 'mul', 'const', 'sub']
"""

import operator
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from sage_sidh._support.errors import InputError
from sage_sidh.formulas import field
from sage_sidh.program.model import MAX_STEPS, Kind, Program, Step
from sage_sidh.program.operations import OPERATIONS

MAX_EXPONENT = 2**16

_WIDTH: dict[Kind, int] = {"Z": 0, "Fp": 1, "Fp2": 2}


def calling_line() -> str:
    """Return the line of the formula that is being traced."""
    plumbing = (__package__, "sage_sidh.readers", field.__name__, "functools", "sage.")
    frame: Any = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(plumbing):
        frame = frame.f_back
    return f"line {frame.f_lineno}"


class Recorder:
    """Collects the steps that its :class:`Wire` objects perform."""

    def __init__(self, steps: Sequence[Step] = (), locate: bool = False) -> None:
        self.steps = list(steps)
        self._locate = locate
        self.wire_type = Wire

    def refuse(self, reason: str) -> NoReturn:
        """Stop a formula that does something which cannot be recorded."""
        raise InputError(reason)

    def _append(self, op: str, args: tuple[int, ...], kind: Kind, value: Any = None) -> "Wire":
        if len(self.steps) >= MAX_STEPS:
            self.refuse(f"the program is longer than the limit of {MAX_STEPS} operations")
        self.steps.append(Step(op, args, kind, value, calling_line() if self._locate else ""))
        return self.wire_type(self, len(self.steps) - 1)

    def input(self, name: str, kind: Kind = "Fp2") -> "Wire":
        """Return a new input."""
        return self._append("input", (), kind, name)

    def wire(self, value: Any) -> "Wire":
        """Return ``value`` as a wire, if it is one or is an exact rational number."""
        if isinstance(value, Wire):
            if value.recorder is not self:
                self.refuse("the function keeps a field element from one call to the next")
            return value
        if not hasattr(value, "denominator"):
            self.refuse(f"constants must be rational, not of the type {type(value).__name__}")
        # Sage makes these methods, and Python attributes.
        top, bottom = (
            operator.index(part() if callable(part) else part)
            for part in (value.numerator, value.denominator)
        )
        constant = self._append("const", (), "Z", top)
        return constant if bottom == 1 else constant / bottom

    def apply(self, op: str, *operands: Any) -> "Wire":
        """Record one operation."""
        args = tuple(self.wire(operand).index for operand in operands)
        widest = max((self.steps[index].kind for index in args), key=_WIDTH.__getitem__)
        if op == "join" and widest == "Fp2":
            self.refuse("the parts of an element of GF(p^2) must lie in GF(p)")
        return self._append(op, args, OPERATIONS[op].kind or widest)

    def finish(self, outputs: Mapping[str, Any]) -> Program:
        """Return what has been recorded, with the given outputs."""
        named = tuple((name, self.wire(value).index) for name, value in outputs.items())
        return Program(tuple(self.steps), named)


class Wire:
    """A value of the program being recorded."""

    __slots__ = ("index", "recorder")
    holds_wires = False

    def __init__(self, recorder: Recorder, index: int) -> None:
        self.recorder = recorder
        self.index = index

    def _with(self, op: str, other: Any) -> Any:
        # A container of wires, such as a power series, does its own arithmetic.
        if getattr(other, "holds_wires", False):
            return NotImplemented
        return self.recorder.apply(op, self, other)

    def __add__(self, other: Any) -> "Wire":
        return self._with("add", other)

    def __radd__(self, other: Any) -> "Wire":
        return self.recorder.apply("add", other, self)

    def __sub__(self, other: Any) -> "Wire":
        return self._with("sub", other)

    def __rsub__(self, other: Any) -> "Wire":
        return self.recorder.apply("sub", other, self)

    def __mul__(self, other: Any) -> "Wire":
        return self._with("mul", other)

    def __rmul__(self, other: Any) -> "Wire":
        return self.recorder.apply("mul", other, self)

    def __truediv__(self, other: Any) -> "Wire":
        return self._with("div", other)

    def __rtruediv__(self, other: Any) -> "Wire":
        return self.recorder.apply("div", other, self)

    def __neg__(self) -> "Wire":
        return self.recorder.apply("neg", self)

    def __pos__(self) -> "Wire":
        return self

    def __invert__(self) -> "Wire":
        return 1 / self

    def __pow__(self, exponent: Any) -> "Wire":
        if not hasattr(exponent, "__index__") or abs(exponent) > MAX_EXPONENT:
            self.recorder.refuse(f"an exponent must be an integer of at most {MAX_EXPONENT}")
        if exponent < 0:
            return 1 / self ** (-exponent)
        power = self if exponent else self.recorder.wire(1)
        for bit in bin(exponent)[3:]:
            power = self.recorder.apply("sqr", power)
            if bit == "1":
                power = power * self
        return power

    def conjugate(self) -> "Wire":
        """Return the conjugate."""
        return self.recorder.apply("conj", self)

    def _branch(self, *_: object) -> NoReturn:
        self.recorder.refuse("the formula branches on a field element, so it is not straight-line")

    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _branch


@field.times_i.register
def _times_i(z: Wire) -> Wire:
    return z.recorder.apply("times_i", z)


@field.parts.register
def _parts(z: Wire) -> tuple[Wire, Wire]:
    return z.recorder.apply("re", z), z.recorder.apply("im", z)


@field.join.register
def _join(real: Wire, imaginary: Any) -> Wire:
    return real.recorder.apply("join", real, imaginary)
