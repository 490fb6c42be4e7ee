r"""
Addition chains: short programs of products and squarings that raise `a` to one fixed power.

A product of two powers of `a` adds their exponents. So such a program is a list of exponents that
starts with 1, in which each is the sum of two earlier ones. Finding the shortest is hard. We take
the best of three methods, which suit the exponents that invert and take roots in a prime field:

- **Windows.** Cut the bits of the exponent into odd numbers with zeros between them. Compute those
  odd powers first, and then go through the bits with one product for each window.
- **A run of ones at the end**, as in `(p - 3)/4` when `2^n` divides `p + 1`. The power `2^n - 1`
  takes `n - 1` squarings and only about `\log_2 n` products. One more product gives `2^n`, and the
  bits above the run are a shorter exponent, applied to that.
- **A run of ones at the start**, as for `p = 2^{255} - 19`. The shorter runs that were met on the
  way serve as windows for the other bits.

EXAMPLES:

A chain works on a few *registers*. Register 0 holds `a` at first, and the result at the end::

    sage: from sage_sidh.arithmetic.addition_chains import addition_chain
    sage: p = 5 * 2^248 - 1; a = GF(p)(7)
    sage: chain = addition_chain(p - 2)
    sage: r = [a] + [None] * (chain.registers - 1)
    sage: for target, left, right, squarings in chain.steps:
    ....:     r[target] = (r[left] * r[right])^(2^squarings)
    sage: r[0] == 1 / a
    True
    sage: chain.squarings, chain.products, chain.registers
    (249, 13, 4)
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple, TypeAlias

#: Each exponent of a chain, other than 1, with the two smaller ones whose sum it is.
_Sums: TypeAlias = dict[int, tuple[int, int]]

#: With this many ones at its end, an exponent gains nothing from trying windows too.
_LONG_RUN = 32
_WIDEST_WINDOW = 40


class PowerStep(NamedTuple):
    """Multiply two registers, square the product a number of times, and store it in a third."""

    target: int
    left: int
    right: int
    squarings: int


class AdditionChain(NamedTuple):
    """The steps that replace `a`, in register 0, by a power of it."""

    steps: tuple[PowerStep, ...]

    @property
    def registers(self) -> int:
        """How many elements it stores, counting register 0."""
        return 1 + max((step.target for step in self.steps), default=0)

    @property
    def products(self) -> int:
        """How often it multiplies two different registers."""
        return sum(step.left != step.right for step in self.steps)

    @property
    def squarings(self) -> int:
        """How often it squares, counting each product of a register with itself."""
        return sum(step.squarings + (step.left == step.right) for step in self.steps)


def _append(sums: _Sums, exponent: int, zeros: int, addend: int = 0) -> int:
    """Double an exponent ``zeros`` times, add ``addend``, and return the exponent reached."""
    for _ in range(zeros):
        sums.setdefault(2 * exponent, (exponent, exponent))
        exponent *= 2
    if addend:
        sums.setdefault(exponent + addend, (exponent, addend))
    return exponent + addend


def _parts(total: int, members: set[int]) -> tuple[int, int]:
    """Return two numbers with this sum. If possible, they are ``members`` already."""
    half = total // 2
    if total % 2 == 0 and half in members:
        return half, half
    smaller = sorted((member for member in members if member < total), reverse=True)
    for member in smaller:
        if total - member in members:
            return member, total - member
    if total < 2 * smaller[0]:
        return smaller[0], total - smaller[0]
    if total % 2 == 0:
        return half, half
    # Leave as many factors of 2 as possible, since each is a squaring that halves the rest.
    odd_members = [member for member in reversed(smaller) if member % 2]
    odd = max(odd_members, key=lambda member: (total - member) & -(total - member))
    return total - odd, odd


def _reaching_all(values: set[int]) -> _Sums:
    """Return one chain that passes through all the ``values``, working down from the largest."""
    members = values | {1, 2}
    sums: _Sums = {}
    while (total := max(members.difference(sums))) > 1:
        sums[total] = _parts(total, members)
        members.update(sums[total])
    return sums


def _by_windows(exponent: int) -> _Sums:
    """Return the chain for an odd exponent with the best width of window."""
    bits = f"{exponent:b}"
    longest_run = max(map(len, bits.split("0")))
    # For random bits the best width is below log2 of their number. Only runs make a wider one pay.
    widest = min(_WIDEST_WINDOW, max(len(bits).bit_length() - 1, longest_run, 2))
    plans = []
    for width in range(2, widest + 1):
        # Any zeros, then a 1, and then as much as fits and ends in a 1 again.
        first, *others = re.findall(f"0*1(?:[01]{{0,{width - 2}}}1)?", bits)
        sums = _reaching_all({int(window, 2) for window in (first, *others)})
        cost = len(sums) + len(others) + len(bits) - len(first)
        plans.append((cost, width, sums, first, others))
    _, _, sums, first, others = min(plans)
    reached = int(first, 2)
    for window in others:
        reached = _append(sums, reached, len(window), int(window, 2))
    return sums


def _run_lengths(length: int) -> list[int]:
    """
    Return a short chain for ``length`` in which each sum uses the term before it. It is the path
    to ``length`` in Knuth's power tree (The Art of Computer Programming, §4.6.3).
    """
    paths, level = {1: [1]}, [1]
    while length not in paths:
        parents, level = level, []
        for parent in parents:
            for term in paths[parent]:
                child = parent + term
                if child <= length and child not in paths:
                    paths[child] = [*paths[parent], child]
                    level.append(child)
    return paths[length]


def _run_of_ones(length: int) -> _Sums:
    """Return a chain for `2^n - 1`. A run of `u + v` ones is a run of `u`, then one of `v`."""
    sums: _Sums = {}
    for shorter, longer in pairwise(_run_lengths(length)):
        added = longer - shorter
        _append(sums, 2**shorter - 1, added, 2**added - 1)
    return sums


def _trailing_ones(exponent: int) -> int:
    return (exponent ^ (exponent + 1)).bit_length() - 1


def _by_last_run(exponent: int) -> _Sums:
    """Return a chain for an exponent that ends in a run of ones."""
    length = _trailing_ones(exponent)
    sums, run, head = _run_of_ones(length), 2**length - 1, exponent >> length
    if head:
        sums.setdefault(run + 1, (run, 1))
        for total, (left, right) in _shortest(head).items():
            sums[total << length] = (left << length, right << length)
        sums[exponent] = (head << length, run)
    return sums


def _by_first_run(exponent: int) -> _Sums:
    """Return a chain for an odd exponent that starts with a run of ones."""
    first, _, rest = f"{exponent:b}".partition("0")
    sums, reached = _run_of_ones(len(first)), int(first, 2)
    runs = "|".join("1" * length for length in reversed(_run_lengths(len(first))))
    for window in re.findall(f"0*(?:{runs})", "0" + rest):
        reached = _append(sums, reached, len(window), int(window, 2))
    return sums


def _without_unused(sums: _Sums, exponent: int) -> _Sums:
    """Return the sums that ``exponent`` needs, in increasing order."""
    needed = {exponent}
    for total in sorted(sums, reverse=True):
        if total in needed:
            needed.update(sums[total])
    return {total: sums[total] for total in sorted(needed - {1})}


@lru_cache(maxsize=8)  # The exponents of one prime share their long parts.
def _shortest(exponent: int) -> _Sums:
    """Return the best chain that the methods find. Callers must not change it."""
    if exponent == 1:
        return {}
    # The inverse's exponent p - 2 is (p - 3)/4 followed by the bits 01.
    has_run_before_01 = exponent % 4 == 1 and _trailing_ones(exponent // 4) >= _LONG_RUN
    if exponent % 2 == 0 or has_run_before_01:
        last_bit = exponent % 2
        zeros = _trailing_ones(exponent - last_bit - 1)
        sums = dict(_shortest(exponent >> zeros))
        _append(sums, exponent >> zeros, zeros, last_bit)
        return sums
    methods = [_by_last_run]
    if _trailing_ones(exponent) < _LONG_RUN:
        methods = [_by_windows, _by_first_run]
    return min((_without_unused(method(exponent), exponent) for method in methods), key=len)


def _with_registers(sums: _Sums, exponent: int) -> AdditionChain:
    """Turn a chain into steps. A register is used again once its value is no longer needed."""
    readers = Counter(part for parts in sums.values() for part in set(parts))
    register_of, steps = {1: 0}, []
    done = set()
    for total, (left, right) in sums.items():
        if total in done:
            continue
        # A value that is only ever squared needs no step of its own.
        squarings = 0
        while readers[total] == 1 and sums.get(2 * total) == (total, total):
            total, squarings = 2 * total, squarings + 1
            done.add(total)
        operands = register_of[left], register_of[right]
        for part in {left, right}:
            readers[part] -= 1
            if readers[part] == 0:
                del register_of[part]
        busy = set(register_of.values())
        register_of[total] = next(register for register in count() if register not in busy)
        steps.append(PowerStep(register_of[total], *operands, squarings))
    assert register_of == {exponent: 0}
    return AdditionChain(tuple(steps))


@lru_cache(maxsize=8)  # Weighing the sizes of a file's tables asks for each chain several times.
def addition_chain(exponent: int) -> AdditionChain:
    r"""
    Return a short chain for a positive exponent. That for 1 has no steps.

    EXAMPLES::

        sage: from sage_sidh.arithmetic.addition_chains import addition_chain
        sage: [tuple(step) for step in addition_chain(24).steps]    # a^2, then (a^2 * a)^8
        [(1, 0, 0, 0), (0, 1, 0, 3)]
    """
    exponent = int(exponent)
    if exponent < 1:
        raise ValueError("an addition chain needs a positive exponent")
    return _with_registers(_shortest(exponent), exponent)
