"""
The tables for discrete logarithms to the base of one torsion's pairing ([NR2019]_, §6.2).

The powers of the base can be stored in three *forms*. ``unsigned`` has an entry for every digit.
``signed`` has half as many, since the inverse of an entry is its conjugate. ``torus`` halves that
again, by storing each entry as one element of GF(p).
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from sage_sidh.arithmetic.field import Element
from sage_sidh.formulas.cyclotomic import to_torus
from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion.logarithm_tables import TorusDigitSearch, leaf_exponents, log_rows
from sage_sidh.params.torsion.prime_power import Torsion, power_text

LOG_FORMS = ("signed", "torus", "unsigned")
DEFAULT_LOG_FORMS = ("signed", "torus")

_TORUS_FORM = (
    "The torus form of `z` is the element `alpha(z)` of GF(p) with "
    "`z = (alpha(z) + i)/(alpha(z) - i)`."
)
_TREE = (
    "The torus forms of roots of unity make a tree. Its node `a(1)` is 1, and the children of "
    "`a(n)` are `a(2n) = a(n) + s(n)` and `a(2n + 1) = a(n) - s(n)`, where "
    "`s(n) = (a(n)^2 + 1)^((p + 1)/4)`."
)


@dataclass(frozen=True)
class LogarithmsWanted:
    """A torsion, the forms that were asked for, and the values that several tables share."""

    torsion: Torsion
    forms: Collection[str]

    @property
    def in_torus_form(self) -> bool:
        """Whether the torus form was asked for, and the window allows it."""
        return "torus" in self.forms and self.torsion.window.has_torus_form

    def powers(self, digits: range, shifted: bool = False) -> list[list[Element]]:
        """Return the rows of a table of powers of the pairing."""
        torsion = self.torsion
        return log_rows(torsion.field, torsion.pairing, torsion.window, digits, shifted)

    @cached_property
    def signed_powers(self) -> list[list[Element]]:
        """The main table in signed form, from which the torus form is made too."""
        return self.powers(self.torsion.window.signed_digits)

    @cached_property
    def digit_search(self) -> TorusDigitSearch:
        """What finds one digit in torus form."""
        return TorusDigitSearch(self.torsion.field, self.torsion.pairing, self.torsion.window)


LOGARITHMS = TableSection[LogarithmsWanted]("logarithms")


@LOGARITHMS.register
def _path(wanted: LogarithmsWanted) -> Iterator[Table]:
    window = wanted.torsion.window
    yield Table(
        name=f"ell{window.ell}_log_path",
        entry="unsigned",
        shape=(window.rows + 1,),
        description="This is the cheapest order in which to find the digits of a discrete "
        f"logarithm in base {window.ell**window.width}, by Pohlig and Hellman's method. When "
        "`z >= 2` digits are unknown, entry `z` says how many of the lowest to find first. Entries "
        "0 and 1 are never needed, and are 0.",
        compute=lambda: window.strategy.path(),
    )


def _describe_digits(digits: range) -> str:
    if len(digits) == 1:
        return f"The only `d` is {digits[0]}."
    return f"Here `d` runs from {digits[0]} to {digits[-1]}."


def _powers(wanted: LogarithmsWanted, *, signed: bool) -> Iterator[Table]:
    """Yield the main table of one form, and the shifted one if the window needs it."""
    window = wanted.torsion.window
    ell, base = window.ell, window.ell**window.width
    if signed:
        name, digits, entry = f"ell{ell}_log_signed", window.signed_digits, "Entry `[k][d - 1]`"
        span = f"{_describe_digits(digits)} For the digit `-d`, take the conjugate of that entry."
    else:
        name, digits, entry = f"ell{ell}_log_unsigned", window.unsigned_digits, "Entry `[k][d]`"
        span = _describe_digits(digits)
    yield Table(
        name=name,
        entry="fp2",
        shape=(window.rows, len(digits)),
        description=f"These powers of the pairing `g` remove a known digit `d` from place `k` of a "
        f"logarithm in base {base}. {entry} is `g^(-d * {base}^k)`. {span}",
        compute=lambda: wanted.signed_powers if signed else wanted.powers(digits),
    )
    if not window.divides:
        top = ell ** (window.exponent % window.width)
        yield Table(
            name=f"{name}_shifted",
            entry="fp2",
            shape=(window.rows, len(digits)),
            description=f"The top digit of a logarithm takes only {top} values and not {base}, so "
            f"this second table of powers is needed. {entry} is `g^(-d)` if `k = 0`, and otherwise "
            f"`g^(-d * {top} * {base}^(k - 1))`. {span}",
            compute=lambda: wanted.powers(digits, shifted=True),
        )


@LOGARITHMS.register
def _signed(wanted: LogarithmsWanted) -> Iterator[Table]:
    if "signed" in wanted.forms:
        yield from _powers(wanted, signed=True)


@LOGARITHMS.register
def _unsigned(wanted: LogarithmsWanted) -> Iterator[Table]:
    if "unsigned" in wanted.forms:
        yield from _powers(wanted, signed=False)


@LOGARITHMS.register
def _torus(wanted: LogarithmsWanted) -> Iterator[Table]:
    if not wanted.in_torus_form:
        return
    window = wanted.torsion.window
    digits = len(window.signed_digits)

    def compute() -> list[list[int]]:
        alpha = wanted.torsion.field.compile(to_torus)
        return [[alpha(z) for z in row] for row in wanted.signed_powers]

    yield Table(
        name="ell2_log_torus",
        entry="fp",
        shape=(window.rows, digits),
        description="These are powers of the pairing `g` in torus form, which takes half the "
        f"space. {_TORUS_FORM} Entry `[k][d - 1]` is `alpha(g^(-d * {2**window.width}^k))`. "
        f"{_describe_digits(window.signed_digits)} For the digit `-d`, negate that entry.",
        compute=compute,
    )


@LOGARITHMS.register
def _torus_digit_search(wanted: LogarithmsWanted) -> Iterator[Table]:
    if not wanted.in_torus_form:
        return
    w = wanted.torsion.window.width
    power = power_text(2, wanted.torsion.exponent - w)
    rho = "`rho = g`" if power == "1" else f"`rho = g^({power})`"
    purpose = f"This helps to find one digit: a logarithm to the base {rho}, of order {2**w}."
    yield Table(
        name="ell2_log_torus_roots",
        entry="fp",
        shape=(2 ** (w - 3) - 1,),
        description=f"{purpose} {_TREE} Entry `[n - 1]` is `s(n)`.",
        compute=lambda: wanted.digit_search.roots,
    )
    yield Table(
        name="ell2_log_torus_digits",
        entry="signed",
        shape=(2 ** (w - 1) - 1,),
        description=f"{purpose} {_TREE} List 0, and then for each level of the tree its nodes, "
        "followed by their negatives in reverse order. For each value in that list, this table has "
        "the `d` for which `rho^(2d)` has that torus form.",
        compute=lambda: wanted.digit_search.digits,
    )
    if w <= 6:
        exponents = ", ".join(map(str, leaf_exponents(w)))
    else:
        exponents = (
            f"{2 ** (w - 2)}, and then `2^({w - 3} - j)*(1 + 4t)` for each `j` from 0 to {w - 3}, "
            "where `t` runs through the numbers of `j` bits in bit-reversed order"
        )
    yield Table(
        name="ell2_log_torus_leaves",
        entry="fp",
        shape=(2 ** (w - 2),),
        description=f"{purpose} The entries are the torus forms of `rho^x`, where `x` is in turn "
        f"{exponents}.",
        compute=lambda: wanted.digit_search.leaves,
    )
