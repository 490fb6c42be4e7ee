"""The tables of one torsion's pairing: its value, and the Miller lines ([NR2019]_, §5)."""

from collections.abc import Iterator

from sage_sidh.formulas.precomputed import double_and_add
from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion.prime_power import Torsion

PAIRINGS = TableSection[Torsion]()


@PAIRINGS.register
def _pairing(torsion: Torsion) -> Iterator[Table]:
    yield Table(
        name=f"ell{torsion.ell}_pairing",
        entry="fp2",
        description="The reduced Tate pairing g = f_(n,P)(Q)^((p^2 - 1)/n) of the pairing basis, "
        f"for n = {torsion.order_text}. It has order n, and is the base of the logarithm tables.",
        compute=lambda: torsion.pairing,
    )


def _tangents(torsion: Torsion, *, point: str, y: str, slope: str) -> Iterator[Table]:
    """Yield both tables of ``P`` or ``Q``. ``y`` and ``slope`` say what is stored of each."""
    index = "PQ".index(point)
    yield Table(
        name=f"ell2_first_line_{point.lower()}",
        entry="fp",
        shape=(4,),
        description=f"The first doubling of the Miller loop of {point}: x and {y} of [2]{point}, "
        f"then the real and imaginary parts of the slope of the tangent at {point}.",
        compute=lambda: torsion.doubling_lines.first[index],
    )
    yield Table(
        name=f"ell2_lines_{point.lower()}",
        entry="fp",
        shape=(torsion.exponent - 2, 3),
        description=f"Row j doubles T = [2^(j+1)]{point}: x and {y} of [2]T, then {slope} for the "
        "slope m of the tangent at T. The last row ends at a point of order 2, whose vertical line "
        "ends the loop.",
        compute=lambda: torsion.doubling_lines.rows[index],
    )


@PAIRINGS.register
def _doubling_lines(torsion: Torsion) -> Iterator[Table]:
    if torsion.ell == 2:
        yield from _tangents(torsion, point="P", y="y/i", slope="i*m")
        yield from _tangents(torsion, point="Q", y="y", slope="m")


@PAIRINGS.register
def _odd_lines(torsion: Torsion) -> Iterator[Table]:
    ell = torsion.ell
    if ell == 2:
        return
    if ell == 3:
        row_shape: tuple[int, ...] = (6,)
        row = (
            "m1, m2, n1, n2, x([2]T)*x([3]T), x([2]T) + x([3]T), where y = m1*x + n1 is the "
            "tangent at T and y = m2*x + n2 the line through T and [2]T."
        )
    else:
        steps = ["double" if doubles else "add T" for doubles in double_and_add(ell)]
        row_shape = (len(steps), 3)
        row = (
            f"one line for each step of {', '.join(steps)}. A line is m, n, x3: the tangent or "
            "chord y = m*x + n, and the abscissa of the result."
        )
    yield Table(
        name=f"ell{ell}_lines",
        entry="fp",
        shape=(torsion.exponent - 1, *row_shape),
        description=f"Row j multiplies T = [{ell}^j]P by {ell}: {row} The lines of Q are their "
        "images under (x, y) -> (-x, i*y).",
        compute=lambda: torsion.odd_lines.rows,
    )


@PAIRINGS.register
def _last_odd_lines(torsion: Torsion) -> Iterator[Table]:
    ell = torsion.ell
    if ell == 2:
        return
    if ell == 3:
        shape: tuple[int, ...] = (4,)
        row = "x(T), y(T), the slope of the tangent at T, and x([2]T)."
    else:
        shape = (len(double_and_add(ell)) - 1, 3)
        row = "the same without the final addition, whose line is x = x3 for the last x3."
    yield Table(
        name=f"ell{ell}_last_lines",
        entry="fp",
        shape=shape,
        description=f"The last step of the Miller loop, for T = [{ell}^{torsion.exponent - 1}]P "
        f"of order {ell}: {row}",
        compute=lambda: torsion.odd_lines.last,
    )
