r"""
Letting an object act as a Sage integer, while loading Sage only when that is needed.

The ``primes`` command must run without Sage, so its results cannot be Sage's integers. Instead they
turn into one when they are used in arithmetic, or are asked for a method of Sage's. Comparing,
hashing and pickling them needs no Sage.

EXAMPLES::

    sage: from sage_sidh.params.primes.sage_integer import ActsAsSageInteger
    sage: class Mersenne(ActsAsSageInteger):
    ....:     def __index__(self):
    ....:         return int(2^7 - 1)
    sage: q = Mersenne()
    sage: GF(q), (q - 1).factor(), q / 2, q.is_prime(), {127: "found"}[q]
    (Finite Field of size 127, 2 * 3^2 * 7, 127/2, True, 'found')
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Integral
from typing import Any

#: An object of Sage, which has no types to check.
SageObject = Any


def _for_sage(value: object) -> object:
    return value._sage_() if isinstance(value, ActsAsSageInteger) else value


def _operator(function: Callable[..., SageObject]) -> Callable[..., SageObject]:
    """Return the method that applies ``function`` to the Sage integer and any other operands."""
    return lambda self, *others: function(self._sage_(), *map(_for_sage, others))


def _reflected(function: Callable[..., SageObject]) -> Callable[..., SageObject]:
    """Return the method that Python calls when the integer is the right operand."""
    return lambda self, left: function(left, self._sage_())


def _comparison(function: Callable[..., bool]) -> Callable[..., bool]:
    """Return the method that compares Python's integer with anything."""
    return lambda self, other: function(int(self), other)


@Integral.register
class ActsAsSageInteger(ABC):
    """An object that stands for the integer that its ``__index__`` returns."""

    @abstractmethod
    def __index__(self) -> int:
        """Return Python's integer. This also gives ``int``, ``float``, ``hex`` and ``range``."""

    def _sage_(self) -> SageObject:
        """Return Sage's integer. Sage calls this to mix the object with its own."""
        from sage.all import Integer

        return Integer(int(self))

    def _convert(self, ring: SageObject = None) -> SageObject:
        return self._sage_() if ring is None else ring(self._sage_())

    # Sage's rings look for these names when they are given a foreign object, as in ZZ(q).
    _integer_ = _mpfr_ = _symbolic_ = _convert

    def _rational_(self) -> SageObject:
        return self._sage_() / 1

    def __getattr__(self, name: str) -> SageObject:
        """Give the integer's public methods, such as ``factor``."""
        missing = f"{type(self).__name__!r} object has no attribute {name!r}"
        # Pickling and notebooks look for many private names, and must not be given Sage's.
        if name.startswith("_"):
            raise AttributeError(missing)
        if name == "sage":  # Sage's gcd takes a foreign object for one of PARI's, and calls this.
            return self._sage_
        try:
            return getattr(self._sage_(), name)
        except AttributeError:
            raise AttributeError(missing) from None
        except ModuleNotFoundError as error:
            raise AttributeError(f"{missing} without Sage") from error

    def __hash__(self) -> int:
        return hash(int(self))

    def __format__(self, specification: str) -> str:
        return format(int(self), specification) if specification else str(self)

    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    __neg__ = _operator(operator.neg)
    __pos__ = _operator(operator.pos)
    __abs__ = _operator(abs)
    __invert__ = _operator(operator.invert)
    _latex_ = _operator(str)
    __pari__ = _operator(operator.methodcaller("__pari__"))
    __mpz__ = _operator(operator.methodcaller("__mpz__"))

    __add__, __radd__ = _operator(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _operator(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _operator(operator.mul), _reflected(operator.mul)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _reflected(operator.truediv)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv), _reflected(operator.floordiv)
    __mod__, __rmod__ = _operator(operator.mod), _reflected(operator.mod)
    __divmod__, __rdivmod__ = _operator(divmod), _reflected(divmod)
    __pow__, __rpow__ = _operator(pow), _reflected(pow)
    __lshift__, __rlshift__ = _operator(operator.lshift), _reflected(operator.lshift)
    __rshift__, __rrshift__ = _operator(operator.rshift), _reflected(operator.rshift)
    __and__, __rand__ = _operator(operator.and_), _reflected(operator.and_)
    __or__, __ror__ = _operator(operator.or_), _reflected(operator.or_)
    __xor__, __rxor__ = _operator(operator.xor), _reflected(operator.xor)
