"""
The expressions of a specification file: integers, names, ``+ - * / ^``, lists, indexing and calls
of :mod:`~sage_sidh.verify.specs.files.blocks`.

Python's parser makes a tree of the text, and we walk that tree. Nothing is compiled or run, and any
other kind of node is refused. An operator acts on each entry of a list.

EXAMPLES::

    sage: from sage_sidh.program.model import Algebra, evaluate
    sage: from sage_sidh.program.recorder import Recorder
    sage: from sage_sidh.verify.specs.files.expressions import Evaluator
    sage: recorder = Recorder()
    sage: names = {"x": recorder.input("x")}
    sage: value = Evaluator(recorder, names.__getitem__).value("sum([x, 2]^2 + 1)")
    sage: evaluate(recorder.finish({"value": value}), [3], Algebra(QQ))
    [15]
    sage: Evaluator(recorder, names.__getitem__).value("open(x)")
    Traceback (most recent call last):
    ...
    InputError: unknown function 'open'...
"""

import ast
import inspect
import operator
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh.program.recorder import Recorder, Wire
from sage_sidh.verify.specs.files.blocks import BLOCKS, SHAPES, WeierstrassCurve

MAX_LENGTH = 2000
MAX_DEPTH = 100
MAX_EXPONENT = 64
MAX_LIST_ENTRIES = 64

#: A wire, a curve, a list of wires, or a list of such lists.
Value: TypeAlias = Any

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_PRINTED_SIGNS = str.maketrans("−–·×", "--**")
_INTEGER_ARGUMENTS = {"n": range(1, 32), "k": range(4)}


def _depth(tree: ast.AST) -> int:
    """Return the height of a tree, without recursion."""
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in ast.iter_child_nodes(node)]
    return depth


@lru_cache(maxsize=1024)
def parse(text: str) -> ast.expr:
    """Return the tree of an expression."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is longer than the limit of {MAX_LENGTH} characters")
    text = text.translate(_PRINTED_SIGNS)
    if stray := re.search(r"[^A-Za-z0-9_\s()\[\],+*/^-]", text):
        raise InputError(f"{quote(text)} has an unexpected {quote(stray[0])}")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tree = ast.parse(" ".join(text.replace("^", "**").split()), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError(
            f"{quote(text)} is not an expression; check its brackets, and write * for a product"
        ) from None
    if _depth(tree) > MAX_DEPTH:
        raise InputError(f"{quote(text)} is nested deeper than the limit of {MAX_DEPTH}")
    return tree


def _shown(node: ast.AST) -> str:
    return quote(ast.unparse(node).replace(" ** ", "^"))


def _integer(node: ast.expr) -> int | None:
    """Return the value of an integer that is written out, perhaps with a minus sign."""
    match node:
        case ast.Constant(value) if type(value) is int:
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value)) if type(value) is int:
            return -value
    return None


def is_vector(value: Value) -> bool:
    """Return whether a value is a list of elements."""
    return isinstance(value, list) and all(isinstance(entry, Wire) for entry in value)


def _is_matrix(value: Value) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(is_vector(row) and 0 < len(row) == len(value[0]) for row in value)


def _has_shape(value: Value, parameter: str) -> bool:
    """Return whether a value is what ``SHAPES`` says of a parameter."""
    if parameter not in SHAPES:
        return isinstance(value, Wire)
    if parameter == "E":
        return isinstance(value, WeierstrassCurve)
    if parameter == "M":
        return _is_matrix(value)
    if not is_vector(value):
        return False
    if parameter in ("P", "Q", "U"):
        return len(value) == 2
    if parameter in ("S", "T"):
        return len(value) == 4
    return bool(value) or parameter != "v"


def entrywise(function: Callable[..., Any], *operands: Value) -> Value:
    """Apply a function of elements to each entry. An element stands for a list of its copies."""
    if any(isinstance(operand, WeierstrassCurve) for operand in operands):
        raise InputError("a curve can only be the argument of a function")
    lengths = {len(operand) for operand in operands if isinstance(operand, list)}
    if not lengths:
        return function(*operands)
    if len(lengths) > 1:
        raise InputError("two lists have different lengths")
    return [
        entrywise(function, *(value[k] if isinstance(value, list) else value for value in operands))
        for k in range(lengths.pop())
    ]


class Evaluator:
    """Records expressions. ``look_up`` gives the value of a name."""

    def __init__(self, recorder: Recorder, look_up: Callable[[str], Value]) -> None:
        self._recorder, self._look_up = recorder, look_up

    def value(self, text: str) -> Value:
        """Return the value of an expression."""
        return self._of(parse(text))

    def _of(self, node: ast.expr) -> Value:
        if (integer := _integer(node)) is not None:
            return self._recorder.wire(integer)
        match node:
            case ast.Name(name):
                return self._look_up(name)
            case ast.UnaryOp(ast.USub(), operand):
                return entrywise(operator.neg, self._of(operand))
            case ast.BinOp(base, ast.Pow(), exponent):
                return self._power(base, exponent)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return entrywise(_OPERATORS[type(sign)], self._of(left), self._of(right))
            case ast.List(entries):
                return self._list(node, entries)
            case ast.Subscript(whole, index):
                return self._entry(whole, index)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, arguments)
        raise InputError(f"{_shown(node)} is not allowed in an expression")

    def _power(self, base: ast.expr, exponent: ast.expr) -> Value:
        n = _integer(exponent)
        if n is None or abs(n) > MAX_EXPONENT:
            limits = f"from -{MAX_EXPONENT} to {MAX_EXPONENT}"
            raise InputError(f"the exponent {_shown(exponent)} is not an integer {limits}")
        return entrywise(lambda wire: wire**n, self._of(base))

    def _list(self, node: ast.expr, entries: list[ast.expr]) -> Value:
        if len(entries) > MAX_LIST_ENTRIES:
            raise InputError(f"a list has more than the limit of {MAX_LIST_ENTRIES} entries")
        values = [self._of(entry) for entry in entries]
        if not (is_vector(values) or _is_matrix(values)):
            raise InputError(f"{_shown(node)} must hold elements, or rows of one length")
        return values

    def _entry(self, whole: ast.expr, index: ast.expr) -> Value:
        values, k = self._of(whole), _integer(index)
        if not isinstance(values, list):
            raise InputError(f"{_shown(whole)} is not a list")
        if k is None or not 0 <= k < len(values):
            raise InputError(f"{_shown(whole)} has no entry {_shown(index)}; the first is 0")
        return values[k]

    def _argument(self, node: ast.expr, parameter: str) -> Value:
        """Return the value of an argument, or ``None`` if it has the wrong shape."""
        if parameter in _INTEGER_ARGUMENTS:
            n = _integer(node)
            return n if n in _INTEGER_ARGUMENTS[parameter] else None
        value = self._of(node)
        return value if _has_shape(value, parameter) else None

    def _call(self, name: str, arguments: list[ast.expr]) -> Value:
        if name not in BLOCKS:
            raise unknown("function", name, BLOCKS)
        parameters = list(inspect.signature(BLOCKS[name]).parameters)
        if len(arguments) != len(parameters):
            raise InputError(f"write {signature(name)}")
        values = [self._argument(*pair) for pair in zip(arguments, parameters)]
        for value, parameter in zip(values, parameters):
            if value is None:
                shape = SHAPES.get(parameter, "an element")
                raise InputError(f"in {signature(name)}, {parameter} must be {shape}")
        try:
            value = BLOCKS[name](*values)
        except InputError as error:
            raise InputError(f"in {signature(name)}, {error}") from None
        # A block may return a plain integer, as psi does for n = 1.
        is_curve = isinstance(value, WeierstrassCurve)
        return value if is_curve else entrywise(self._recorder.wire, value)


def signature(name: str) -> str:
    """Return how a block is called, such as ``cubic(E, x)``."""
    return f"{name}({', '.join(inspect.signature(BLOCKS[name]).parameters)})"
