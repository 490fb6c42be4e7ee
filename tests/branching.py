"""
A little language with branches, which can be written as C, run on numbers, or handed to the prover.

A program is a list. ``("+", "t", "a", "b")`` is ``t = a + b``, and likewise for ``-``, ``*`` and
``/``. ``("=", "t", "a")`` copies a name or an integer. ``("if", "t", yes, no)`` tests ``t == 0``.
"""

import operator
from functools import cache

from sage_sidh._support.assignments import Assignment
from sage_sidh.program.listing import Instruction, Listing, Register
from sage_sidh.readers.user_formula import Fork, Guard, Route, UserFormula

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_NAMES = {"+": "add", "-": "sub", "*": "mul", "/": "div", "=": "copy"}

LIBRARY = """
format_version = 1
true = 0xFFFFFFFF

[types]
fe = "fp2"
point = { x = "fe", z = "fe" }

[fp2]
"fe_add(r, a, b)" = "r = a + b"
"fe_sub(r, a, b)" = "r = a - b"
"fe_mul(r, a, b)" = "r = a * b"
"fe_div(r, a, b)" = "r = a / b"
"fe_conj(r, a)" = "r = a'"
"fe_set(r, n: i32)" = "r = n"
"fe_sqrt(r, a)" = "r = sqrt(a)"
"fe_select(r, a, b, mask: u32)" = "r = b if mask else a"
"fe_cswap(a, b, mask: u32)" = "swap a, b if mask"
"fe_cneg(a, bit: u32)" = "a = -a if bit == 1 else a"

[predicates]
"fe_is_zero(a)" = "a"
"fe_equal(a, b)" = "a - b"
"""


def run(program, values, field):
    """Run a program on the elements in the dictionary ``values``, and return that."""
    for op, name, *rest in program:
        if op == "if":
            run(rest[0] if values[name] == 0 else rest[1], values, field)
        elif op == "=":
            values[name] = field(rest[0]) if isinstance(rest[0], int) else values[rest[0]]
        else:
            values[name] = OPERATORS[op](values[rest[0]], values[rest[1]])
    return values


def statements(program):
    """Yield every statement, however deep it lies."""
    for statement in program:
        yield statement
        if statement[0] == "if":
            yield from statements(statement[2] + statement[3])


def in_c(name, program, inputs):
    """Return a function that takes ``inputs``, and gives back the program's ``r``."""

    def lines(block):
        for op, target, *rest in block:
            if op == "if":
                yes, no = ("\n".join(lines(side)) for side in rest)
                yield f"if (fe_is_zero(&{target})) {{\n{yes}\n}} else {{\n{no}\n}}"
            elif op == "=" and isinstance(rest[0], int):
                yield f"fe_set(&{target}, {rest[0]});"
            elif op == "=":
                yield f"{target} = {rest[0]};"
            else:
                yield f"fe_{_NAMES[op]}(&{target}, &{rest[0]}, &{rest[1]});"

    variables = dict.fromkeys(k[1] for k in statements(program) if k[1] not in inputs)
    heading = f"void {name}(fe *out, {', '.join(f'fe {k}' for k in inputs)})"
    body = "\n".join(lines(program))
    return f"{heading} {{\nfe {', '.join(variables)};\n{body}\n*out = r;\n}}\n"


def as_formula(program, inputs, outputs):
    """Return the tree of paths that the reader of C would give, without the cost of a compiler."""

    @cache
    def follow(answers):
        listing, guards, waiting = Listing(), [], list(program)
        while waiting:
            op, target, *rest = waiting.pop(0)
            if op != "if":
                sources = tuple(k if isinstance(k, int) else Register(k) for k in rest)
                listing.emit(Instruction(_NAMES[op], Register(target), sources, ""))
                continue
            guard = Guard(listing.compute("copy", (Register(target),), ""), False, f"{target} = 0")
            if len(guards) == len(answers):
                return Fork(listing, Route(tuple(guards)), guard)
            guards.append(guard._replace(is_zero=answers[len(guards)]))
            waiting = rest[0 if guards[-1].is_zero else 1] + waiting
        named = [{Register(k): Assignment(k, v) for k, v in d.items()} for d in (inputs, outputs)]
        return UserFormula("f", listing, *named, route=Route(tuple(guards)), follow=follow)

    answers = ()
    while isinstance(follow(answers), Fork):
        answers += (False,)
    return follow(answers)
