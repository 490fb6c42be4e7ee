r"""
What a stored addition chain means. Any chain that reaches the right power passes.

Each step is four numbers ``target, left, right, n``, and sets ``r[target]`` to
``(r[left] * r[right])^(2^n)``. The element is in ``r[0]`` at first, and so is its power at the end.
We follow the steps with each element replaced by its exponent, so that a product is a sum.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sage.all import ZZ

from sage_sidh.verify.check.decoded import DecodedArray
from sage_sidh.verify.check.registry import Scope, Shape, table

_STEP = 4


class _Power(NamedTuple):
    """The power that a chain must reach. It is stored only if the exponent is above 1."""

    text: str
    exponent: Callable[[int], int]
    #: The residues of the primes that have it, modulo 4.
    residues: tuple[int, ...]


_POWERS = {
    "inverse_chain": _Power("p - 2", lambda p: p - 2, residues=(1, 3)),
    "sqrt_chain": _Power("(p + 1)/4", lambda p: (p + 1) // 4, residues=(3,)),
    "inverse_sqrt_chain": _Power("(p - 3)/4", lambda p: (p - 3) // 4, residues=(3,)),
    "tonelli_shanks_chain": _Power(
        "(q - 1)/2, for the odd part q of p - 1",
        lambda p: int(ZZ(p - 1).odd_part() - 1) // 2,
        residues=(1,),
    ),
}


def steps_of(array: DecodedArray) -> list[list[int]]:
    """Return the steps of a chain whose length is a multiple of four."""
    return [array.values[k : k + _STEP] for k in range(0, len(array.values), _STEP)]


def registers_of(array: DecodedArray) -> int:
    """Return the length of the array ``r`` that a chain needs."""
    return 1 + max(target for target, *_ in steps_of(array))


def judge_chain(array: DecodedArray, exponent: int, text: str) -> None:
    """Follow a chain, which must reach exactly ``exponent``. ``text`` says what that is."""
    exponents = {0: 1}
    for k, (target, left, right, squarings) in enumerate(steps_of(array)):
        if left not in exponents or right not in exponents:
            array.wrong(_STEP * k + 1 + (left in exponents), "no step has set this register yet")
            return
        if target < 0 or not 0 <= squarings <= exponent.bit_length():
            array.wrong(_STEP * k + 3 * (target >= 0), "it is out of range")
            return
        exponents[target] = (exponents[left] + exponents[right]) << squarings
        if exponents[target] > exponent:
            message = f"this step passes the power {text}; an earlier entry may be the cause"
            array.wrong(_STEP * k, message)
            return
    if exponents[0] != exponent:
        array.remark("wrong", f"the chain does not reach the power {text}")


def _judge(array: DecodedArray, scope: Scope, power: _Power) -> None:
    judge_chain(array, power.exponent(scope.field.p), power.text)


def _is_stored(scope: Scope, power: _Power) -> bool:
    return scope.field.p % 4 in power.residues and power.exponent(scope.field.p) > 1


def _shape(scope: Scope, role: str) -> Shape:
    """A chain may have any number of steps, but at least one."""
    stored = scope.file.arrays.get(role)
    steps = len(stored.array.words) // _STEP if stored else 0
    return max(1, steps), _STEP


for _role, _power in _POWERS.items():
    table(
        _role,
        entry="unsigned",
        shape=partial(_shape, role=_role),
        when=partial(_is_stored, power=_power),
        since=(0, 3, 0),
    )(partial(_judge, power=_power))


def registers_needed(scope: Scope) -> int:
    """Return the length of an array ``r`` that serves all the chains of a file."""
    roles = [role for role, power in _POWERS.items() if _is_stored(scope, power)]
    return max((registers_of(scope.file.find(role)) for role in roles), default=1)
