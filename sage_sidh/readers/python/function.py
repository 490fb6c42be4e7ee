r"""
Reading a user's Python or Sage function, by running it on placeholders.

Python lets a function do more than a trace can show. It may remember an earlier call, catch the
refusal to branch, ask for an argument's type, or rely on ``x += y`` changing ``x`` under its other
names too. So the trace is accepted only if it stands up to more calls:

- on placeholders that ``+=`` changes in place, where it must give the same values;
- on Sage's own elements, at random and at special points of a field that the function cannot have
  been written for. It must give the same values there, and run the same instructions. The field is
  finite, unless the function has a constant such as ``1/4`` and so needs `\mathbb{Q}(i)`.

These calls cannot show that a function never changes its ways, say on its thousandth call. The
verdict lists that among its assumptions.

EXAMPLES:

A constant that is cached on the first call is wrong on the second curve::

    sage: from sage_sidh._support.assignments import assignments
    sage: from sage_sidh.readers.python.function import read_python_function
    sage: cache = {}
    sage: def scaled(x, a):
    ....:     return x * cache.setdefault("a", a)
    sage: read_python_function(scaled, [], assignments("x"), symbols=["x", "a"])
    Traceback (most recent call last):
    ...
    InputError: ...the function keeps a field element from one call to the next
"""

import random
import reprlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sage.all import QuadraticField

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, quote
from sage_sidh.formulas.field import Fp, conjugate
from sage_sidh.program.listing import Register, from_program
from sage_sidh.program.model import Algebra, Kind, Program, evaluate
from sage_sidh.program.sample_fields import field_algebra, unforeseeable_primes
from sage_sidh.readers.python.call import PythonCall, parameter_of, parameters
from sage_sidh.readers.python.execution_path import ExecutionPath
from sage_sidh.readers.python.placeholders import MutablePlaceholder, Placeholder, WatchingRecorder
from sage_sidh.readers.user_formula import (
    ACCEPTS_FRACTIONS,
    UserFormula,
    by_position,
    by_register,
    unseen_by_caller,
)

_POINTS = 4
_MAX_DEGREE_OVER_Q = 5000
_NUMBERS = (int, bool, float, "int", "bool", "float")
_FLAGS = {"true": True, "false": False}


class _Trace(NamedTuple):
    """One call on placeholders."""

    program: Program
    path: ExecutionPath
    #: Whether the function called ``copy()`` on an element, which Sage's elements do not have.
    has_copied: bool
    #: Whether it used a fraction such as 1/4, which Sage's finite fields do not mix with.
    has_fractions: bool
    #: The inputs whose own object was changed in place.
    changed: list[str]


def _kinds(call: PythonCall) -> dict[str, Kind]:
    """Return the field of each input: GF(p^2), unless its parameter is annotated ``Fp``."""
    declared = parameters(call.function)
    return {
        name: "Fp" if declared[parameter_of(name)].annotation in (Fp, "Fp") else "Fp2"
        for name in call.names
    }


def _trace(call: PythonCall, placeholder: type[Placeholder]) -> _Trace:
    """Return what the function does to placeholders, unless it does more than arithmetic."""
    recorder = WatchingRecorder(placeholder)
    inputs = {name: recorder.input(name, kind) for name, kind in _kinds(call).items()}
    try:
        with ExecutionPath() as path:
            seen = call(inputs)
        for name, value in seen.items():
            if not isinstance(value, Placeholder) and not hasattr(type(value), "denominator"):
                kind = type(value).__name__
                raise InputError(f"{name} is a {kind}; return field elements, in a tuple or a list")
        program = recorder.finish(seen)
    except InputError as error:
        raise recorder.refusal or error from None
    except (Exception, SystemExit) as error:
        failure = f"the function fails on symbols with {type(error).__name__}: {quote(str(error))}"
        if "as an integer" in str(error):
            failure += "; annotate a parameter that counts, as in n: int"
        raise recorder.refusal or InputError(failure) from None
    if recorder.refusal:
        raise recorder.refusal
    changed = [name for index, (name, wire) in enumerate(inputs.items()) if wire.index != index]
    return _Trace(program, path, recorder.has_copied, recorder.has_fractions, changed)


def _random_point(call: PythonCall, algebra: Algebra, q: int, number: int) -> dict[str, Any]:
    """Return a value for each input, in the field that it is declared to lie in."""
    dice, point = random.Random(f"{q} {number}"), {}
    for name, kind in _kinds(call).items():
        point[name] = algebra.constant(dice.randrange(q))
        if kind == "Fp2":
            point[name] += algebra.i * dice.randrange(q)
    return point


def _special_points(call: PythonCall, algebra: Algebra, q: int) -> Iterator[dict[str, Any]]:
    """Yield the inputs for which code has short cuts: small integers, and one object for all."""
    yield {name: algebra.constant(k) for k, name in enumerate(call.names, 2)}
    for value in (0, 1, q // 3):
        yield dict.fromkeys(call.names, algebra.constant(value))


def _values(program: Program, point: Mapping[str, Any], algebra: Algebra) -> dict[str, Any] | None:
    """Return the outputs of a traced program, or ``None`` if it divides by zero."""
    try:
        values = evaluate(program, list(point.values()), algebra)
    except ZeroDivisionError:
        return None
    return {name: value for (name, _), value in zip(program.outputs, values)}


def _same_way(trace: _Trace, path: ExecutionPath, when: str) -> None:
    """Refuse a function that ran other instructions than it did for its trace."""
    line = trace.path.departure(path)
    if line is not None:
        raise InputError(
            f"line {line}: the function takes another way {when}, so it is not straight-line"
        )


def _call_on_elements(
    call: PythonCall, trace: _Trace, point: Mapping[str, Any], algebra: Algebra
) -> bool:
    """
    Refuse a function that treats Sage's elements otherwise than its trace says. Return whether it
    could be run on them at all.
    """
    expected = _values(trace.program, point, algebra)
    try:
        with ExecutionPath() as path:
            got = call(point)
    except (Exception, SystemExit) as error:
        if isinstance(error, ZeroDivisionError) and expected is None:
            return True  # The prover refutes that, with a counterexample.
        if isinstance(error, AttributeError) and error.name == "copy" and trace.has_copied:
            return False
        raise InputError(
            f"the function runs on symbols, but fails on Sage's elements with "
            f"{type(error).__name__}: {quote(str(error))}"
        ) from None
    _same_way(trace, path, "on Sage's elements than on symbols")
    if got != expected:
        raise InputError("the function gives other values on Sage's elements than on symbols")
    return True


def _gaussian_rationals(program: Program) -> Algebra:
    """Return Q(i), unless numbers would grow too long there as ``program`` runs."""
    degrees: list[int] = []
    for step in program.steps:
        operands = [degrees[index] for index in step.args] or [1]
        is_product = step.op in ("mul", "sqr", "div")
        degrees.append(operands[0] + operands[-1] if is_product else max(operands))
    if max(degrees) > _MAX_DEGREE_OVER_Q:
        raise InputError("so long a function must run in a finite field: write x/4, not 1/4*x")
    field = QuadraticField(-1, "i")
    return Algebra(field, field.gen(), conjugate)


def _cross_checked(call: PythonCall, trace: _Trace) -> list[str]:
    """Refuse a trace that further calls contradict, and return what they leave to be assumed."""
    mutable = _trace(call, MutablePlaceholder)
    _same_way(trace, mutable.path, "on its second call")
    if line := trace.path.identity_test():
        raise InputError(f"line {line}: 'is' may branch on whether two elements are one object")
    if line := trace.path.membership_test():
        raise InputError(f"line {line}: 'in' may branch on the value of an element")
    if line := trace.path.failed_line:
        raise InputError(f"line {line}: an error is caught, which another element may not raise")
    both = Program(trace.program.steps + mutable.program.steps, ())
    (q,) = unforeseeable_primes(both, 1)
    algebra = _gaussian_rationals(trace.program) if trace.has_fractions else field_algebra(q, True)
    points = [_random_point(call, algebra, q, number) for number in range(_POINTS)]
    ran = [_call_on_elements(call, trace, point, algebra) for point in points]
    for point in _special_points(call, algebra, q):
        if _values(trace.program, point, algebra) is not None:
            _call_on_elements(call, trace, point, algebra)
    if _values(trace.program, points[0], algebra) != _values(mutable.program, points[0], algebra):
        raise InputError(
            "the result changes on a second call, or depends on whether += and its kin change a "
            "field element in place; write x = x + y, or copy() the element first"
        )

    assumed = [
        "the function does the same on every call, in every field and on every type of element",
        "each input is a field element, also where its value is an integer",
    ]
    if not all(ran):
        assumed.append("copy() returns an equal element; Sage's have none, so they were not tried")
    if trace.has_fractions:
        assumed.append(ACCEPTS_FRACTIONS)
    if mutable.changed:
        assumed.append(
            f"field elements are immutable, as Sage's are; if not, the caller's "
            f"{', '.join(mutable.changed)} is overwritten"
        )
    return assumed


def _constant(item: Assignment, annotation: object) -> int | None:
    """Return the value of an input that is a flag or a count, and no field element."""
    text = (item.value or "").lower()
    if text in _FLAGS:
        return _FLAGS[text]
    if annotation not in _NUMBERS:
        return None
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{item.name} is an integer, so it needs a number") from None


def _split_inputs(
    function: Callable[..., Any], inputs: Sequence[Assignment], symbols: Collection[str]
) -> tuple[list[Assignment], dict[str, object]]:
    """
    Return the inputs that are field elements, and the values of the other parameters. A parameter
    that the user has not named holds the symbol of its name, or else keeps its default.
    """
    declared = parameters(function)
    elements, constants = [], dict[str, object]()
    for item in inputs:
        item = item._replace(name=item.name.replace(" ", ""))
        value = _constant(item, declared[item.name].annotation) if item.name in declared else None
        if value is None:
            elements.append(item)
        elif constants.setdefault(item.name, value) != value:
            raise InputError(f"{item.name} is named twice")
    named = {*constants, *(parameter_of(item.name) for item in elements)}
    for name, parameter in declared.items():
        if name in named:
            continue
        has_default = parameter.default is not parameter.empty
        if parameter.annotation in _NUMBERS and not has_default:
            raise InputError(
                f"{name} is declared a number, not a field element, so it needs a value"
            )
        if has_default and name in symbols:
            raise InputError(f"{name} could keep its default or hold the symbol {name}; name it")
        if parameter.annotation not in _NUMBERS and (name in symbols or not has_default):
            elements.append(Assignment(name, name))
        else:
            constants[name] = parameter.default
    return elements, constants


def _first_trace(
    function: Callable[..., Any], names: Sequence[str], constants: Mapping[str, object]
) -> tuple[PythonCall, _Trace]:
    """Trace the function with points as lists, or as tuples if it takes no lists."""
    with_lists = PythonCall(function, names, list, constants)
    try:
        return with_lists, _trace(with_lists, Placeholder)
    except InputError as refusal:
        if not any("[" in name for name in names):
            raise
        with_tuples = PythonCall(function, names, tuple, constants)
        try:
            return with_tuples, _trace(with_tuples, Placeholder)
        except InputError:
            raise refusal from None


def _output_registers(outputs: Sequence[Assignment], seen: list[str]) -> dict[Register, Assignment]:
    """Return the register of each output, among those that the caller has ``seen``."""
    returned = [name for name in seen if name.startswith("return.")]
    is_dictionary = returned != [f"return.{k}" for k in range(len(returned))]
    if not is_dictionary and not any(item.name in seen for item in outputs):
        outputs = by_position(outputs, returned)
    named = []
    for item in outputs:
        name = item.name.replace(" ", "")
        if is_dictionary and f"return.{name}" in returned:
            name = f"return.{name}"
        if name not in seen:
            raise unseen_by_caller(item.name, seen)
        named.append((Register(name), item))
    return by_register(named)


def _require_the_order_of_fields(call: PythonCall, outputs: Sequence[Assignment]) -> None:
    """Refuse a list of outputs that puts ``X`` where a named tuple has its ``Z``."""
    for item, (own, fields) in zip(outputs, call.returned_fields):
        if item.name.lower() != own.lower() and item.name.lower() in map(str.lower, fields):
            raise InputError(
                f"the function returns {', '.join(fields)}, in another order than listed"
            )


def read_python_function(
    function: Callable[..., Any],
    inputs: Sequence[Assignment],
    outputs: Sequence[Assignment],
    symbols: Collection[str],
) -> UserFormula:
    """Return the formula that ``function`` computes. ``symbols`` are the specification's."""
    elements, constants = _split_inputs(function, inputs, symbols)
    given = by_register((Register(item.name), item) for item in elements)
    call, trace = _first_trace(function, [item.name for item in elements], constants)
    if not trace.program.outputs:
        raise InputError("the function returns nothing")

    points = dict.fromkeys(parameter_of(name) for name in call.names if "[" in name)
    assumptions = [f"{name} is a {call.container.__name__} of its own" for name in points]
    assumptions += _cross_checked(call, trace)
    _require_the_order_of_fields(call, outputs)
    return UserFormula(
        name=getattr(function, "__name__", "function"),
        listing=from_program(trace.program),
        inputs=given,
        outputs=_output_registers(outputs, [name for name, _ in trace.program.outputs]),
        settings=[f"{name} = {reprlib.repr(value)}" for name, value in constants.items()],
        assumptions=assumptions,
    )
