r"""
Finding the scalars of a compressed key on the starting curve, through the dual isogeny
([NR2019]_, §4.3 and §5.1).

A public key needs the images `\phi(P), \phi(Q)` of a fixed basis in terms of a basis `R_0, R_1` of
the public curve. Pairings on that curve can use no tables, because it is new each time. But
`e(\phi(P), R) = e(P, \hat\phi(R))`, and on the right the first argument is fixed. So `R_0` and
`R_1` are pulled back by the dual and written in terms of `P` and `Q`, and that matrix is inverted.

EXAMPLES:

The scalars are those of the inverse matrix, up to a common unit::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.protocol.compression.pullback import Decomposer
    sage: from sage_sidh.protocol.sage_curve import SageCurve
    sage: parameters = Parameters(431); P, Q = parameters.pairing_basis(3)
    sage: U0, U1 = 2 * P + 3 * Q, 7 * P + 4 * Q
    sage: decomposer, curve = Decomposer(parameters.torsion(3)), SageCurve.of(P)
    sage: a0, b0, a1, b1 = decomposer.scalars(decomposer.pairings(*map(curve.affine, (U0, U1))))
    sage: any((a0*U0 + b0*U1, a1*U0 + b1*U1) == (t * P, t * Q) for t in range(1, 27) if t % 3)
    True
"""

from collections.abc import Callable, Sequence

from sage_sidh.arithmetic.field import ONE, ZERO, Element
from sage_sidh.arithmetic.kummer import XPoint
from sage_sidh.arithmetic.lifting import lift
from sage_sidh.arithmetic.weierstrass import Point
from sage_sidh.formulas.precomputed import last_tripling_step
from sage_sidh.formulas.scalars import determinant, reverse_decomposition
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
    # The logarithms of an accepted point's two pairings are its coordinates modulo 3.
    kept: list[tuple[int, int]] = []

    def extends(x: Element) -> bool:
        point = pull_back((x, ONE))
        if point[1] == ZERO:
            return False
        U = lift(field, ZERO, point)
        values = field.compile(last_tripling_step)(ONE, ONE, *U, *three.lines.last)
        a, b = (digit[reduced(field, value, (field.p + 1) // 3)] for value in values)
        if (a, b) == (0, 0) or (kept and determinant(*kept[0], a, b) % 3 == 0):
            return False
        kept.append((a, b))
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
