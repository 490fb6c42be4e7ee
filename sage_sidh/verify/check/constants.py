"""
What each constant of the generic target means.

Most follow from the prime, or describe a table beside them. A few are the user's choices: the
layout, the windows and the length of a message. The file's arrays are judged by those.
"""

from collections.abc import Callable
from dataclasses import dataclass

from sage_sidh.verify.check.base_field import BaseField, ceiling
from sage_sidh.verify.check.chains import registers_needed
from sage_sidh.verify.check.meanings import chain_length, has_strategy, is_tabulated
from sage_sidh.verify.check.registry import FIRST_RELEASE, Condition, Scope, always
from sage_sidh.verify.check.stored import Release
from sage_sidh.verify.check.strategies import walk_strategy

LAYOUT_CONSTANTS = ("WORD_BITS", "RADIX", "LIMBS", "MONTGOMERY")

#: The exponents of 2 and 3 in SIKE's p610, for which PQCrypto-SIDH departs from its own rules.
P610 = {2: 305, 3: 192}


@dataclass(frozen=True)
class ConstantMeaning:
    """A constant. A name that starts with ``ELLL_`` stands for one of each torsion."""

    name: str
    meaning: str
    #: Returns what it must be. A choice has none, and must be at least ``least``.
    value: Callable[[Scope], int] | None = None
    least: int = 1
    when: Condition = always
    #: The first release that writes it in every language, or ``None`` if some lack it.
    since: Release | None = FIRST_RELEASE


def compressed_secret_bits(field: BaseField) -> int:
    """
    Return the bits of the number that is tripled to give a compressed 3-power secret. With three
    bits fewer than the order, its triple stays below the order. SIKE's p610 keeps only 299.
    """
    if field.exponents == P610:
        return 299
    return max(0, field.order(3).bit_length() - 3)


def _strategy_depth(scope: Scope) -> int:
    if chain_length(scope) == 1:
        return 0
    return walk_strategy(scope.torsion.find("strategy"))


def _is_sike_shaped(scope: Scope) -> bool:
    return scope.field.is_sike_shaped


CONSTANTS = (
    ConstantMeaning("BITS", "the bits of p", lambda scope: scope.field.bits),
    ConstantMeaning("BYTES", "the bytes that hold p", lambda scope: ceiling(scope.field.bits, 8)),
    ConstantMeaning("MODULUS_HEX", "the prime", lambda scope: scope.field.p, since=None),
    ConstantMeaning("EXPRESSION", "the prime", lambda scope: scope.field.p, since=None),
    ConstantMeaning("WORD_BITS", "the bits of a word"),
    ConstantMeaning("RADIX", "the bits used of each word"),
    ConstantMeaning("LIMBS", "the words of an integer"),
    ConstantMeaning("MONTGOMERY", "whether elements are in Montgomery form", least=0),
    ConstantMeaning(
        "CHAIN_REGISTERS",
        "the elements that the addition chains store",
        registers_needed,
        since=(0, 3, 0),
    ),
    ConstantMeaning(
        "ELLL_EXPONENT", "the power of its prime in p + 1", lambda scope: scope.exponent
    ),
    ConstantMeaning(
        "ELLL_STRATEGY_DEPTH",
        "the points that the stored strategy keeps",
        _strategy_depth,
        when=has_strategy,
    ),
    ConstantMeaning(
        "ELLL_WINDOW",
        "the window of the logarithm tables",
        lambda scope: scope.logarithms.width,
        when=is_tabulated,
    ),
    ConstantMeaning(
        "ELLL_LOG_ROWS",
        "the digits of a logarithm with this window",
        lambda scope: scope.logarithms.rows,
        when=is_tabulated,
    ),
    ConstantMeaning("MESSAGE_BYTES", "the length of a message", when=_is_sike_shaped),
    ConstantMeaning(
        "COMPRESSED_SECRET_BITS",
        "the bits of a third of a compressed secret",
        lambda scope: compressed_secret_bits(scope.field),
        when=_is_sike_shaped,
    ),
)
