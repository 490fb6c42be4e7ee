r"""
Fast arithmetic in `\mathbb{F}_p(i)`, by compiled formulas.

An element of `\mathbb{F}_p` is an integer in `[0, p)`, and one of `\mathbb{F}_{p^2}` is the pair of
its real and imaginary parts. The integers are gmpy2's, so nothing here needs Sage.

A :class:`Field` has little arithmetic of its own. Its :meth:`~Field.compile` turns any function of
:mod:`sage_sidh.formulas` into one on such pairs, so the code that is proved is the code that runs.
What it adds are the operations that branch, such as square roots.

EXAMPLES::

    sage: from sage_sidh.arithmetic.field import ONE, Field
    sage: from sage_sidh.examples import E, i
    sage: from sage_sidh.formulas.montgomery import j_invariant
    sage: field = Field(431)
    sage: as_sage = lambda z: int(z[0]) + int(z[1]) * i
    sage: as_sage(field.compile(j_invariant)(field.element(6), ONE)) == E.j_invariant()
    True
    sage: as_sage(field.root(field.element(3, 4)))^2 == 3 + 4*i
    True
    sage: field.is_square(field.element(2, 3)), (2 + 3*i).is_square()
    (False, False)
"""

import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import gmpy2

from sage_sidh.formulas import roots
from sage_sidh.formulas.cyclotomic import cyclotomic_cube, cyclotomic_square
from sage_sidh.formulas.field import conjugate
from sage_sidh.program.compiler import compile_formula

#: The real and the imaginary part.
Element: TypeAlias = tuple[int, int]
#: A function of :mod:`sage_sidh.formulas`. Each has its own arguments, which may lie in any ring.
Formula: TypeAlias = Callable[..., Any]
#: A formula that has been compiled to work on the elements of one :class:`Field`.
Compiled: TypeAlias = Callable[..., Any]

ZERO: Element = (gmpy2.mpz(0), gmpy2.mpz(0))
ONE: Element = (gmpy2.mpz(1), gmpy2.mpz(0))


class Field:
    r"""The field `\mathbb{F}_p(i)`, for a prime `p \equiv 3 \pmod 4`."""

    def __init__(self, p: int) -> None:
        self.p: int = gmpy2.mpz(p)
        self._compiled: dict[object, Compiled] = {}

    def __reduce__(self) -> tuple[type["Field"], tuple[int]]:
        # Compiled functions cannot be pickled, and are made again when they are needed.
        return Field, (int(self.p),)

    def compile(self, formula: Formula, **options: Any) -> Compiled:
        """
        Return a formula as a function on this field's elements. The ``options`` fix arguments, or
        give the length of a list of them, as for :func:`~sage_sidh.program.trace.trace`.
        """
        key = (formula, *options.items()) if options else formula
        compiled = self._compiled.get(key)
        if compiled is None:
            compiled = self._compiled[key] = compile_formula(formula, **options)(self.p)
        return compiled

    @cached_property
    def add(self) -> Compiled:
        """The sum of two elements."""
        return self.compile(operator.add)

    @cached_property
    def sub(self) -> Compiled:
        """The difference of two elements."""
        return self.compile(operator.sub)

    @cached_property
    def mul(self) -> Compiled:
        """The product of two elements."""
        return self.compile(operator.mul)

    @cached_property
    def div(self) -> Compiled:
        """The quotient of two elements."""
        return self.compile(operator.truediv)

    @cached_property
    def conjugate(self) -> Compiled:
        """The conjugate `z^p` of an element, which is `1/z` for `z` of norm 1."""
        return self.compile(conjugate)

    def element(self, real: int, imaginary: int = 0) -> Element:
        """Return the element with the given parts."""
        return real % self.p, imaginary % self.p

    def neg(self, z: Element) -> Element:
        """Return `-z`."""
        return self.element(-z[0], -z[1])

    def is_residue(self, a: int) -> bool:
        r"""Return whether `a` is a non-zero square in `\mathbb{F}_p`."""
        return gmpy2.jacobi(a, self.p) == 1

    def is_square(self, z: Element) -> bool:
        """Return whether `z` is a square. Zero is one."""
        return z == ZERO or self.is_residue(self.compile(roots.norm)(z))

    def principal_root(self, a: int) -> int:
        """Return `a^{(p+1)/4}`: a root of `a` if it has one, and otherwise of `-a`."""
        return gmpy2.powmod(a, (self.p + 1) // 4, self.p)

    def root(self, z: Element) -> Element:
        """Return the root of a square `z` that SIKE takes ([CJLNRU2017]_, §3.1)."""
        a, b = z
        if b == 0:
            alpha = self.principal_root(a)
            return self.element(alpha) if self.is_residue(a) else self.element(0, alpha)
        # The square of one part of the root is t or -t, whichever is a residue.
        root_of_norm = self.principal_root(self.compile(roots.norm)(z))
        t = self.compile(roots.part_square)(a, root_of_norm)
        formula = roots.root_if_residue if self.is_residue(t) else roots.root_if_nonresidue
        return self.compile(formula)(b, self.principal_root(t))

    def with_even_sign(self, z: Element) -> Element:
        """Return whichever of `z` and `-z` has an even first non-zero part."""
        real, imaginary = z
        first = real if real != 0 else imaginary
        return self.neg(z) if first % 2 else z

    def even_root(self, z: Element) -> Element:
        """Return the root of a square whose first non-zero part is even."""
        return self.with_even_sign(self.root(z))

    def unitary_power(self, z: Element, n: int) -> Element:
        """Return `z^n` for a positive `n`, and `z` of norm 1, where squares and cubes are cheap."""
        square, cube = self.compile(cyclotomic_square), self.compile(cyclotomic_cube)
        rest, cubings = gmpy2.remove(n, 3)
        for _ in range(cubings):
            z = cube(z)
        power = z
        for bit in bin(rest)[3:]:
            power = square(power)
            if bit == "1":
                power = self.mul(power, z)
        return power
