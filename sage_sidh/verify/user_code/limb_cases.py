"""The operands at which a primitive is tested: the ends of its range, and random values."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from random import Random

from sage_sidh.readers.llvm.on_limbs import Stored
from sage_sidh.readers.representation import Contract, StoredField

Sizes = dict[str, int]
Case = dict[str, Stored]


def _grown(sizes: Sizes, names: Sequence[str], contract: Contract, field: StoredField) -> Sizes:
    """Return ``sizes``, with those of ``names`` as large together as the contract allows."""
    fits, too_large = 0, field.capacity
    while too_large - fits > 1:
        middle = (fits + too_large) // 2
        if contract.unmet(field, sizes | dict.fromkeys(names, middle)):
            too_large = middle
        else:
            fits = middle
    return sizes | dict.fromkeys(names, fits)


@lru_cache(maxsize=256)
def range_ends(names: tuple[str, ...], contract: Contract, field: StoredField) -> list[Sizes]:
    r"""
    Return the largest operands: all equally large, then each as large as it can be beside reduced
    ones.

    EXAMPLES::

        sage: from sage_sidh.readers.library import load_library
        sage: from sage_sidh.verify.user_code.limb_cases import range_ends
        sage: library = load_library("pqcrypto-sidh")
        sage: field, product = library.fields[0], library.ranges.contracts["fpmul_mont"]
        sage: equal, _, _ = range_ends(("a", "b"), product, field)
        sage: equal["a"] == equal["b"] == isqrt(field.modulus * field.capacity)
        True
    """
    equal = _grown({}, names, contract, field)
    reduced = {name: min(size, field.modulus - 1) for name, size in equal.items()}
    ends = [equal]
    for name in names:
        larger = equal[name] + 1
        if larger < field.capacity and not contract.unmet(field, reduced | {name: larger}):
            ends.append(_grown(reduced, [name], contract, field))
    return ends


def _corner(sizes: Sizes, halves: int, is_largest: Callable[[int, int], bool]) -> Case:
    """Return operands of which each half is its largest or 0, going by their positions."""
    return {
        name: tuple(size if is_largest(k, half) else 0 for half in range(halves))
        for k, (name, size) in enumerate(sizes.items())
    }


def essential_cases(ends: Sequence[Sizes], halves: int, dice: Random) -> Iterator[Case]:
    """Yield the cases that no test goes without: a random one, and each end of the range."""
    # A slow inversion gets only the first, and the top of a range may be -1, its own inverse.
    yield random_case(ends[0], halves, dice)
    yield _corner(ends[0], halves, is_largest=lambda k, half: True)
    # A difference is at its worst where what is subtracted is largest, and the rest is 0.
    for end in ends[1:] or ends:
        yield _corner(end, halves, is_largest=lambda k, half: (k + half) % 2 == 0)
    yield _corner(ends[0], halves, is_largest=lambda k, half: (half if halves == 2 else k) == 1)
    for end in ends[1:]:
        yield _corner(end, halves, is_largest=lambda k, half: True)


def random_case(sizes: Sizes, halves: int, dice: Random) -> Case:
    """Return operands that are drawn evenly from their ranges."""
    return {name: tuple(dice.randint(0, n) for _ in range(halves)) for name, n in sizes.items()}


def further_cases(
    ends: Sequence[Sizes], halves: int, field: StoredField, dice: Random
) -> Iterator[Case]:
    """Yield cases without end, rich in the values at which carries and reductions change."""
    p = field.modulus

    def special(size: int) -> int:
        full_limbs = (1 << field.radix * dice.randrange(field.limbs)) - 1
        drawn = dice.randint(0, size)
        values = [0, 1, p - 1, p, p + 1, field.one, size, size - 1, full_limbs, drawn | full_limbs]
        return dice.choice([value for value in values if 0 <= value <= size])

    while True:
        end = dice.choice(ends)
        # Only operands near the top give the largest results, and not all of them do.
        drawn = random_case({name: size // 64 for name, size in end.items()}, halves, dice)
        yield {name: tuple(end[name] - k for k in gaps) for name, gaps in drawn.items()}
        yield {name: tuple(special(size) for _ in range(halves)) for name, size in end.items()}
        yield _corner(end, halves, is_largest=lambda k, half: dice.random() < 0.5)
        yield random_case(end, halves, dice)


def predicate_cases(sizes: Sizes, halves: int, field: StoredField, dice: Random) -> Iterator[Case]:
    """Yield equal operands, such as 0 and 1, and then each with one half moved by 1 or by `p`."""
    drawn = tuple(dice.randrange(field.modulus) for _ in range(halves))
    for value in ((0, 0)[:halves], (field.one, 0)[:halves], drawn):
        case = dict.fromkeys(sizes, value)
        yield case
        for name, half, step in product(sizes, range(halves), (1, field.modulus)):
            if value[half] + step <= sizes[name]:
                yield case | {name: (*value[:half], value[half] + step, *value[half + 1 :])}


def integer(least: int, greatest: int, number: int, dice: Random) -> int:
    """Return an integer operand for the case of some number: an end of its range, or any."""
    drawn = dice.randint(least, greatest)
    return (greatest, drawn, least, 1, drawn)[number % 5]
