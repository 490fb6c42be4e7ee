r"""
Compiling a traced formula to arithmetic on gmpy2 integers.

An element of `\mathbb{F}_p` becomes an integer and one of `\mathbb{F}_{p^2}` a pair of them.
Reduction costs more than a product, so a value is reduced only when it is about to be multiplied
again or returned. Only the package's own formulas are compiled; users' programs are interpreted.

ALGORITHM:

Each step is expanded into operations on the two parts of its operands, with parts that are known to
be zero left out. Every integer carries a bound on its size. It is *narrow* if it is at most a few
times `p`, and *wide* if it may be a few times `p^2`, as an unreduced product is. Wide integers may
be added, but are reduced before they are multiplied together.

Equal expressions are computed once. The result is Python source, which is then executed. The claim
``compiled.formulas`` of the audit compares each compiled formula with its traced program.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import gmpy2

from sage_sidh.program.model import Program
from sage_sidh.program.trace import trace

#: From here on a product costs more than the three sums that Karatsuba's method trades it for.
KARATSUBA_BITS = 600

_TEMPORARY = re.compile(r"\bt\d+\b")
#: Python's parser limits the nesting of brackets.
_LONGEST_NESTED = 100


class _Term(NamedTuple):
    """An integer: its Python expression, and what is known of its size."""

    code: str
    #: 0 for a constant, 1 if narrow (a few times p), 2 if wide (a few times p^2).
    size: int
    reduced: bool = False
    #: The sign and terms of a sum of which only one term is wide.
    uneven: "tuple[_Term, str, _Term] | None" = None


#: A real and an imaginary part. ``None`` is a part that is known to be zero.
_Parts = tuple[_Term | None, _Term | None]


class _Emitter:
    """Writes integer statements, each distinct one once."""

    def __init__(self, karatsuba: bool) -> None:
        self.karatsuba = karatsuba
        self.names: dict[str, str] = {}

    def emit(self, code: str, size: int, reduced: bool = False) -> _Term:
        """Return a temporary that holds ``code``."""
        return _Term(self.names.setdefault(code, f"t{len(self.names)}"), size, reduced)

    def reduce(self, a: _Term | None) -> _Term:
        """Return the term modulo p."""
        if a is None:
            return _Term("zero", 1, True)
        return a if a.reduced else self.emit(f"{a.code} % p", 1, True)

    def narrow(self, a: _Term) -> _Term:
        """Return a congruent term of a few times p at most, which is fit to be multiplied."""
        if a.uneven:
            # Reducing the wide term alone serves its sum and its difference at once.
            left, sign, right = a.uneven
            return self.combine(self.narrow(left), sign, self.narrow(right))
        return self.reduce(a) if a.size > 1 else a

    def combine(self, a: _Term, sign: str, b: _Term) -> _Term:
        """Return a sum or a difference."""
        total = self.emit(f"{a.code} {sign} {b.code}", max(a.size, b.size))
        return total._replace(uneven=(a, sign, b)) if (a.size > 1) != (b.size > 1) else total

    def add(self, a: _Term | None, b: _Term | None) -> _Term | None:
        if a is None or b is None:
            return a or b
        return self.combine(a, "+", b)

    def sub(self, a: _Term | None, b: _Term | None) -> _Term | None:
        if b is None:
            return a
        return self.combine(a, "-", b) if a else self.emit(f"-{b.code}", b.size)

    def mul(self, a: _Term | None, b: _Term | None) -> _Term | None:
        if a is None or b is None:
            return None
        if a.size and b.size:  # A product with a constant stays as small as it was.
            a, b = self.narrow(a), self.narrow(b)
        return b if a.code == "1" else self.emit(f"{a.code} * {b.code}", a.size + b.size)

    def product(self, z: _Parts, w: _Parts) -> _Parts:
        """Return (a + bi)(c + di), with three products of integers or with four."""
        if self.karatsuba and all(part and part.size for part in (*z, *w)):
            a, b, c, d = (part and self.narrow(part) for part in (*z, *w))
            both = self.mul(self.add(a, b), c)
            real = self.sub(both, self.mul(b, self.add(c, d)))
            return real, self.add(both, self.mul(a, self.sub(d, c)))
        real = self.sub(self.mul(z[0], w[0]), self.mul(z[1], w[1]))
        return real, self.add(self.mul(z[0], w[1]), self.mul(z[1], w[0]))

    def square(self, z: _Parts) -> _Parts:
        """Return (a + bi)^2 = (a + b)(a - b) + 2abi."""
        a, b = (part and self.narrow(part) for part in z)
        real = self.mul(self.add(a, b), self.sub(a, b))
        return real, self.mul(self.add(a, a), b) if b else None

    def inverse(self, z: _Parts) -> _Parts:
        """Return the conjugate over the norm."""
        a, b = z
        norm = self.add(self.mul(a, a), self.mul(b, b)) if b else a
        scale = self.emit(f"invert({self.reduce(norm).code}, p)", 1, True)
        return (self.mul(a, scale), self.mul(self.sub(None, b), scale)) if b else (scale, None)

    def operate(self, op: str, z: _Parts, w: _Parts) -> _Parts:
        """Return one step. An operation with one operand ignores ``w``."""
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
            case "re":
                return z[0], None
        assert op == "im", op
        return z[1], None

    def statements(self, result: str) -> Iterator[str]:
        """Yield the function's body. A value used once gets no name, so it is freed at once."""
        uses = Counter(_TEMPORARY.findall(result))
        for code, name in reversed(self.names.items()):
            if uses[name]:
                uses.update(_TEMPORARY.findall(code))
        nested: dict[str, str] = {}

        def expand(code: str) -> str:
            return _TEMPORARY.sub(lambda name: nested.get(name[0], name[0]), code)

        for code, name in self.names.items():
            code = expand(code)
            if uses[name] == 1 and len(code) <= _LONGEST_NESTED:
                nested[name] = f"({code})"
            elif uses[name]:
                yield f"{name} = {code}"
        yield f"return {expand(result)}"


def _source(program: Program, karatsuba: bool) -> str:
    """Return the source of ``bind``, which takes p and returns the program as a function."""
    emitter = _Emitter(karatsuba)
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
            # A constant is an integer, so it has no imaginary part, and 0 has no real part either.
            constant = _Term(str(step.value), size=0) if step.value else None
            values[index] = (constant, None)
        elif step.op != "input":
            values[index] = emitter.operate(step.op, values[step.args[0]], values[step.args[-1]])
    results = []
    for _, index in program.outputs:
        real, imaginary_code = (emitter.reduce(part).code for part in values[index])
        results.append(
            f"({real}, {imaginary_code})" if program.steps[index].kind == "Fp2" else real
        )
    lines += emitter.statements(", ".join(results))
    body = "".join(f"        {line}\n" for line in lines)
    return f"def bind(p):\n    def run({', '.join(arguments)}):\n{body}    return run\n"


@cache
def _binder(function: Callable[..., Any], karatsuba: bool, /, **options: Any) -> Any:
    namespace = {"invert": gmpy2.invert, "zero": gmpy2.mpz(0)}
    exec(_source(trace(function, **options), karatsuba), namespace)
    return namespace["bind"]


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
    return lambda p: _binder(function, p.bit_length() >= KARATSUBA_BITS, **options)(p)
