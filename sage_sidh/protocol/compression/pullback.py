r"""
Finding the scalars of a compressed key on the starting curve, through the dual isogeny
([NR2019]_, §4.3 and §5.1).
"""

from collections.abc import Callable, Sequence

from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.arithmetic.lifting import lift
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.precomputed import last_tripling_step
from sage_sidh.formulas.scalars import reverse_decomposition
from sage_sidh.params.torsion.miller_lines import reduced
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.compression.logarithms import TableLogs
from sage_sidh.protocol.compression.scalars import run_modulo


def pairing_test(
    three: Torsion, pull_back: Callable[[XPoint], XPoint]
) -> Callable[[Element], bool]:
    """
    Return a test that accepts each abscissa whose point is independent of those accepted before,
    modulo 3. It pairs the point, pulled back to `E_0`, with two points of order 3.
    """
    field = three.field
    root = field.unitary_power(three.pairing, three.order // 3)
    digit = {ONE: 0, root: 1, field.conjugate(root): 2}
    kept: list[list[int]] = []

    def extends(x: Element) -> bool:
        point = pull_back((x, ONE))
        if point[1] == ZERO:
            return False
        U = lift(field, ZERO, point)
        values = field.compile(last_tripling_step)(ONE, ONE, *U, *three.lines.last)
        a, b = (digit[reduced(field, value, (field.p + 1) // 3)] for value in values)
        if not ((kept[0][0] * b - kept[0][1] * a) % 3 if kept else a or b):
            return False
        kept.append([a, b])
        return True

    return extends


class Decomposer:
    """Writes a torsion's fixed basis in terms of two other points of its curve."""

    def __init__(self, torsion: Torsion) -> None:
        self.torsion = torsion
        self._logs = TableLogs(torsion)

    def pairings(self, U0: Point, U1: Point) -> list[Element]:
        r"""Return `\tau(P, U_0), \tau(Q, U_0), \tau(P, U_1), \tau(Q, U_1)`."""
        torsion = self.torsion
        return [g for U in (U0, U1) for g in torsion.lines.pairings(torsion.to_pairing_curve(U))]

    def scalars(self, pairings: Sequence[Element]) -> list[int]:
        """Return `a_0, b_0, a_1, b_1` by reverse basis decomposition ([PDJ2020]_, §5)."""
        return run_modulo(self.torsion.order, reverse_decomposition, *map(self._logs, pairings))
