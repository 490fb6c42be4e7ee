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
from sage_sidh.params.torsion.logarithm_tables import TorusDigitSearch, log_rows
from sage_sidh.params.torsion.prime_power import Torsion

LOG_FORMS = ("signed", "torus", "unsigned")
DEFAULT_LOG_FORMS = ("signed", "torus")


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


LOGARITHMS = TableSection[LogarithmsWanted]()


@LOGARITHMS.register
def _path(wanted: LogarithmsWanted) -> Iterator[Table]:
    window = wanted.torsion.window
    yield Table(
        name=f"ell{window.ell}_log_path",
        entry="unsigned",
        shape=(window.rows + 1,),
        description="An optimal Pohlig-Hellman traversal for digits in base "
        f"{window.ell}^{window.width}. Entry z >= 2 says how many of z unknown digits to solve "
        "first, from the least significant.",
        compute=lambda: window.strategy.path(),
    )


def _powers(wanted: LogarithmsWanted, *, signed: bool) -> Iterator[Table]:
    """Yield the main table of one form, and the shifted one if the window needs it."""
    window = wanted.torsion.window
    ell, w = window.ell, window.width
    if signed:
        name, digits, entry = f"ell{ell}_log_signed", window.signed_digits, "Entry [k][d - 1]"
        span = f"for d = 1 .. {digits[-1]}. For the digit -d take the conjugate."
    else:
        name, digits, entry = f"ell{ell}_log_unsigned", window.unsigned_digits, "Entry [k][d]"
        span = f"for d = 0 .. {digits[-1]}."
    yield Table(
        name=name,
        entry="fp2",
        shape=(window.rows, len(digits)),
        description=f"{entry} is g^(-d * {ell}^({w}*k)), {span}",
        compute=lambda: wanted.signed_powers if signed else wanted.powers(digits),
    )
    if not window.divides:
        yield Table(
            name=f"{name}_shifted",
            entry="fp2",
            shape=(window.rows, len(digits)),
            description=f"Needed because the window does not divide the exponent. {entry} is "
            f"g^(-d) for k = 0 and g^(-d * {ell}^({window.exponent % w} + {w}*(k - 1))) for "
            f"k >= 1, {span}",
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
        description=f"Entry [k][d - 1] is alpha(g^(-d * 2^({window.width}*k))) for d = 1 .. "
        f"{digits}, where z = (alpha(z) + i)/(alpha(z) - i). For the digit -d take the negative.",
        compute=compute,
    )


@LOGARITHMS.register
def _torus_digit_search(wanted: LogarithmsWanted) -> Iterator[Table]:
    if not wanted.in_torus_form:
        return
    w = wanted.torsion.window.width
    rho = f"rho = g^(2^{wanted.torsion.exponent - w})"
    yield Table(
        name="ell2_log_torus_roots",
        entry="fp",
        shape=(2 ** (w - 3) - 1,),
        description="Entry [n - 1] is s(n) = (a(n)^2 + 1)^((p + 1)/4), in the tree a(1) = 1, "
        "a(2n) = a(n) + s(n), a(2n + 1) = a(n) - s(n).",
        compute=lambda: wanted.digit_search.roots,
    )
    yield Table(
        name="ell2_log_torus_digits",
        entry="signed",
        shape=(2 ** (w - 1) - 1,),
        description=f"With {rho}, the d for which alpha(rho^(2d)) is: 0; then, for each level of "
        "the tree that starts at a(1) = 1, its values a(n) followed by their negatives in reverse "
        "order.",
        compute=lambda: wanted.digit_search.digits,
    )
    yield Table(
        name="ell2_log_torus_leaves",
        entry="fp",
        shape=(2 ** (w - 2),),
        description=f"With {rho}, alpha(rho^x) for x = {2 ** (w - 2)}; then for "
        f"x = 2^({w - 3} - j)*(1 + 4t), with j = 0 .. {w - 3} and t running through the j-bit "
        "numbers in bit-reversed order.",
        compute=lambda: wanted.digit_search.leaves,
    )
