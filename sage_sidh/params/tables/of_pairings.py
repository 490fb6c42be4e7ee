"""The tables of one torsion's pairing: its value, and the Miller lines ([NR2019]_, §5)."""

from collections.abc import Iterator, Sequence

from sage_sidh.formulas.precomputed import double_and_add
from sage_sidh.params.tables.table import Table, TableSection
from sage_sidh.params.torsion.prime_power import Torsion, power_text

PAIRINGS = TableSection[Torsion]("pairings")

_LINES_OF_Q = "To get the lines for `Q`, apply the map `(x, y) -> (-x, i*y)` to these."


@PAIRINGS.register
def _pairing(torsion: Torsion) -> Iterator[Table]:
    yield Table(
        name=f"ell{torsion.ell}_pairing",
        entry="fp2",
        groups=("logarithms",),
        description=f"This is `g`, the reduced Tate pairing of order `n = {torsion.order_text}` of "
        "the pairing basis: the Miller function of `P`, at `Q`, to the power `(p^2 - 1)/n`. "
        "Discrete logarithms are taken to the base `g`.",
        compute=lambda: torsion.pairing,
    )


def _tangents(torsion: Torsion, *, point: str, y: str, slope: str) -> Iterator[Table]:
    """Yield both tables of ``P`` or ``Q``. ``y`` and ``slope`` say what is stored of each."""
    index = "PQ".index(point)
    yield Table(
        name=f"ell2_first_line_{point.lower()}",
        entry="fp",
        shape=(4,),
        description=f"This is the first step of the Miller loop for the point `{point}` of the "
        f"pairing basis. It holds `x` and `{y}` of `[2]{point}`, then the real and the imaginary "
        f"part of the slope of the tangent at `{point}`.",
        compute=lambda: torsion.doubling_lines.first[index],
    )
    yield Table(
        name=f"ell2_lines_{point.lower()}",
        entry="fp",
        shape=(torsion.exponent - 2, 3),
        description=f"These are the later steps of the Miller loop for `{point}`. Row `j` doubles "
        f"`T = [2^(j + 1)]{point}`. It holds `x` and `{y}` of `[2]T`, then {slope} of the "
        "tangent at `T`. The last row reaches a point of order 2, whose vertical line ends the "
        "loop.",
        compute=lambda: torsion.doubling_lines.rows[index],
    )


@PAIRINGS.register
def _doubling_lines(torsion: Torsion) -> Iterator[Table]:
    if torsion.ell == 2:
        yield from _tangents(torsion, point="P", y="y/i", slope="`i` times the slope")
        yield from _tangents(torsion, point="Q", y="y", slope="the slope")


def _describe_lines(doublings: Sequence[bool]) -> str:
    """Say what one multiplication stores, where each step is a doubling or else an addition."""
    multiples = [1]
    for doubles in doublings:
        multiples.append(2 * multiples[-1] if doubles else multiples[-1] + 1)
    points = ", ".join(f"`[{multiple}]T`" for multiple in multiples[1:])
    return (
        f"It goes from `T` to {points} in turn, by doubling or by adding `T`. For each of these "
        "points it holds `m` and `n`, where `y = m*x + n` is the tangent or chord that was used, "
        "and then the abscissa of the point."
    )


@PAIRINGS.register
def _odd_lines(torsion: Torsion) -> Iterator[Table]:
    ell = torsion.ell
    if ell == 2:
        return
    if ell == 3:
        row_shape: tuple[int, ...] = (6,)
        row = (
            "It holds `m1`, `m2`, `n1`, `n2`, `x([2]T)*x([3]T)` and `x([2]T) + x([3]T)`, where "
            "`y = m1*x + n1` is the tangent at `T`, and `y = m2*x + n2` is the line through `T` "
            "and `[2]T`."
        )
    else:
        row_shape = (len(double_and_add(ell)), 3)
        row = _describe_lines(double_and_add(ell))
    yield Table(
        name=f"ell{ell}_lines",
        entry="fp",
        shape=(torsion.exponent - 1, *row_shape),
        description="These are the steps of the Miller loop for the point `P` of the pairing "
        f"basis, except the last. Row `j` multiplies `T = [{ell}^j]P` by {ell}. {row} "
        f"{_LINES_OF_Q}",
        compute=lambda: torsion.odd_lines.rows,
    )


@PAIRINGS.register
def _last_odd_lines(torsion: Torsion) -> Iterator[Table]:
    ell = torsion.ell
    if ell == 2:
        return
    if ell == 3:
        shape: tuple[int, ...] = (4,)
        row = "It holds `x(T)`, `y(T)`, the slope of the tangent at `T`, and `x([2]T)`."
    else:
        steps = double_and_add(ell)[:-1]
        shape = (len(steps), 3)
        row = f"{_describe_lines(steps)} The vertical line at the last abscissa ends the loop."
    if torsion.exponent == 1:
        step = "This is the whole Miller loop for the point `T = P` of the pairing basis"
    else:
        step = (
            "This is the last step of the Miller loop for `P`. It starts from "
            f"`T = [{power_text(ell, torsion.exponent - 1)}]P`"
        )
    yield Table(
        name=f"ell{ell}_last_lines",
        entry="fp",
        shape=shape,
        description=f"{step}, which has order {ell}. {row} {_LINES_OF_Q}",
        compute=lambda: torsion.odd_lines.last,
    )
