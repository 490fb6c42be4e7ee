"""The addition chains that invert and take square roots in GF(p)."""

from collections.abc import Iterator

import gmpy2

from sage_sidh.arithmetic.addition_chains import addition_chain
from sage_sidh.params.tables.table import Table, TableSection, counted

#: The subject is the prime.
CHAINS = TableSection[int]("chains")

#: What the four numbers of a step mean, in any target.
HOW_TO_RUN = (
    "Put `a` in `r[0]`. For each step, which is the four numbers `target, left, right, n`, set "
    "`r[target] = r[left] * r[right]` and then square `r[target]` in place `n` times. The result "
    "is in `r[0]`."
)


def _chain(name: str, exponent: int, purpose: str) -> Iterator[Table]:
    """Yield a chain, unless the prime is so small that the power is 1 or `a` itself."""
    if exponent < 2:
        return
    chain = addition_chain(exponent)
    yield Table(
        name=name,
        entry="unsigned",
        shape=(len(chain.steps), 4),
        description=f"{purpose} It takes {counted(chain.squarings, 'squaring')} and "
        f"{counted(chain.products, 'other product')}, in an array `r` of "
        f"{counted(chain.registers, 'field element')}. {HOW_TO_RUN}",
        compute=lambda: chain.steps,
    )


@CHAINS.register
def _inverse(p: int) -> Iterator[Table]:
    purpose = "This addition chain computes `a^(p - 2)`, the inverse of a non-zero `a` in GF(p)."
    yield from _chain("inverse_chain", p - 2, purpose)


@CHAINS.register
def _square_root(p: int) -> Iterator[Table]:
    if p % 4 == 3:
        purpose = (
            "This addition chain computes `a^((p + 1)/4)`, which is a square root of `a` in GF(p) "
            "if it has one, and otherwise of `-a`."
        )
        yield from _chain("sqrt_chain", (p + 1) // 4, purpose)


@CHAINS.register
def _inverse_square_root(p: int) -> Iterator[Table]:
    if p % 4 == 3:
        purpose = (
            "This addition chain computes `a^((p - 3)/4)`, which is the inverse of a square root "
            "of `a` if that is a non-zero square in GF(p)."
        )
        yield from _chain("inverse_sqrt_chain", (p - 3) // 4, purpose)


@CHAINS.register
def _tonelli_shanks(p: int) -> Iterator[Table]:
    if p % 4 == 1:
        odd_part, twos = gmpy2.remove(p - 1, 2)
        purpose = (
            f"This addition chain computes `a^((q - 1)/2)`, where `p - 1 = 2^{twos} * q`. The "
            "square root of Tonelli and Shanks starts from that power."
        )
        yield from _chain("tonelli_shanks_chain", (odd_part - 1) // 2, purpose)
