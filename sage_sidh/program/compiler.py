r"""
Compiling a traced formula to arithmetic on gmpy2 integers.

An element of `\mathbb{F}_p` becomes an integer and one of `\mathbb{F}_{p^2}` a pair of them.
Reduction costs more than a product, so a value is reduced only when it is about to be multiplied
again or returned. Only the package's own formulas are compiled; users' programs are interpreted.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import gmpy2

from sage_sidh.program.model import Program
from sage_sidh.program.trace import trace


class _Term(NamedTuple):
    code: str
    #: 0 for a constant, 1 for a few times p, 2 for a few times p^2.
    size: int
    reduced: bool = False


#: A real and an imaginary part. ``None`` is a part that is known to be zero.
_Parts = tuple[_Term | None, _Term | None]


class _Emitter:
    """Writes integer statements, each distinct one once."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def emit(self, code: str, size: int, reduced: bool = False) -> _Term:
        return _Term(self.names.setdefault(code, f"t{len(self.names)}"), size, reduced)

    def reduce(self, a: _Term | None) -> _Term:
        if a is None:
            return _Term("zero", 1, True)
        return a if a.reduced else self.emit(f"{a.code} % p", 1, True)

    def narrow(self, a: _Term | None) -> _Term | None:
        return self.reduce(a) if a and a.size > 1 else a

    def add(self, a: _Term | None, b: _Term | None) -> _Term | None:
        return self.emit(f"{a.code} + {b.code}", max(a.size, b.size)) if a and b else a or b

    def sub(self, a: _Term | None, b: _Term | None) -> _Term | None:
        if b is None:
            return a
        return self.emit(f"{a.code if a else ''} - {b.code}", max(a.size if a else 0, b.size))

    def mul(self, a: _Term | None, b: _Term | None) -> _Term | None:
        if a and b and a.size and b.size:
            a, b = self.narrow(a), self.narrow(b)
        if a is None or b is None:
            return None
        return b if a.code == "1" else self.emit(f"{a.code} * {b.code}", a.size + b.size)

    def product(self, z: _Parts, w: _Parts) -> _Parts:
        real = self.sub(self.mul(z[0], w[0]), self.mul(z[1], w[1]))
        return real, self.add(self.mul(z[0], w[1]), self.mul(z[1], w[0]))

    def square(self, z: _Parts) -> _Parts:
        a, b = map(self.narrow, z)
        return self.mul(self.add(a, b), self.sub(a, b)), self.mul(a and b and self.add(a, a), b)

    def inverse(self, z: _Parts) -> _Parts:
        a, b = z
        norm = self.add(self.mul(a, a), self.mul(b, b)) if b else a
        scale = self.emit(f"invert({self.reduce(norm).code}, p)", 1, True)
        return (self.mul(a, scale), self.mul(self.sub(None, b), scale)) if b else (scale, None)

    def operate(self, op: str, z: _Parts, w: _Parts) -> _Parts:
        match op:
            case "add":
                return self.add(z[0], w[0]), self.add(z[1], w[1])
            case "sub":
                return self.sub(z[0], w[0]), self.sub(z[1], w[1])
            case "neg":
                return self.sub(None, z[0]), self.sub(None, z[1])
            case "mul":
                return self.product(z, w)
            case "div":
                return self.product(z, self.inverse(w))
            case "sqr":
                return self.square(z)
            case "conj":
                return z[0], self.sub(None, z[1])
            case "times_i":
                return self.sub(None, z[1]), z[0]
            case "join":
                return z[0], w[0]
        return z[("re", "im").index(op)], None


def _source(program: Program) -> str:
    emitter = _Emitter()
    values: dict[int, _Parts] = {}
    arguments, lines = [], []
    for index, step in enumerate(program.steps):
        if step.op == "input":
            name = f"x{index}"
            arguments.append(name)
            if step.kind == "Fp2":
                lines.append(f"{name}, {name}i = {name}")
            imaginary = _Term(f"{name}i", 1, True) if step.kind == "Fp2" else None
            values[index] = _Term(name, 1, True), imaginary
    for index in program.needed():
        step = program.steps[index]
        if step.op == "const":
            values[index] = _Term(str(step.value), 0) if step.value else None, None
        elif step.op != "input":
            values[index] = emitter.operate(step.op, values[step.args[0]], values[step.args[-1]])
    results = []
    for _, index in program.outputs:
        real, imaginary_code = (emitter.reduce(part).code for part in values[index])
        results.append(
            f"({real}, {imaginary_code})" if program.steps[index].kind == "Fp2" else real
        )
    lines += [f"{name} = {code}" for code, name in emitter.names.items()]
    lines.append(f"return {', '.join(results)}")
    body = "".join(f"        {line}\n" for line in lines)
    return f"def bind(p):\n    def run({', '.join(arguments)}):\n{body}    return run\n"


@cache
def compile_formula(function: Callable[..., Any], **options: Any) -> Callable[[Any], Any]:
    r"""
    Return a function that takes a prime `p \equiv 3 \pmod 4` and gives ``function`` over
    `\mathbb{F}_p(i)`. Arguments must be reduced, and results are. ``options`` go to
    :func:`~sage_sidh.program.trace.trace`. A division by zero raises ``ZeroDivisionError``.

    EXAMPLES::

        sage: from sage_sidh.program.compiler import compile_formula
        sage: from sage_sidh.formulas.cyclotomic import to_norm_one
        sage: compile_formula(to_norm_one)(7r)((1r, 1r))
        (mpz(0), mpz(6))
    """
    namespace = {"invert": gmpy2.invert, "zero": gmpy2.mpz(0)}
    exec(_source(trace(function, **options)), namespace)
    return namespace["bind"]
