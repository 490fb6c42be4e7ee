"""What a curve, a basis or a kernel from another party must satisfy."""

from collections.abc import Sequence

from sage_sidh.arithmetic.field import ONE, ZERO, Element, Field
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.arithmetic.lifting import is_on_curve
from sage_sidh.formulas.montgomery import a_from_three_x
from sage_sidh.params.torsion.prime_power import Torsion
from sage_sidh.protocol.encoding import MalformedError


def require(condition: object, fault: str) -> None:
    """Raise the named fault unless ``condition`` holds."""
    if not condition:
        raise MalformedError(fault)


def checked_line(field: Field, a: Element) -> KummerLine:
    """Return the line of the curve with coefficient ``a``, which must be smooth."""
    require(a not in (field.element(2), field.element(-2)), "the curve is singular: A = 2 or -2")
    return KummerLine.from_coefficient(field, a)


def below(line: KummerLine, point: XPoint, ell: int, exponent: int, what: str) -> XPoint:
    r"""Return the multiple of order `\ell` of a point that must have order exactly `\ell^e`."""
    multiple = line.times_power(point, ell, exponent - 1)
    require(line.has_order(multiple, ell, 1), f"{what} does not have order {ell}^{exponent}")
    return multiple


def checked_points(
    torsion: Torsion, triple: Sequence[Element]
) -> tuple[KummerLine, XPoint, XPoint]:
    r"""
    Check that `x(P), x(Q), x(P - Q)` describe points of the torsion's full order. Return their
    curve, and the multiples of `P` and `Q` that have order `\ell`.
    """
    field = torsion.field
    require(ZERO not in triple, "an abscissa is zero")
    a = field.compile(a_from_three_x)(*triple)
    line = checked_line(field, a)
    require(all(is_on_curve(field, a, x) for x in triple), "a point is not on the curve")
    P, Q = (below(line, (x, ONE), torsion.ell, torsion.exponent, "a point") for x in triple[:2])
    return line, P, Q


def checked_basis(torsion: Torsion, triple: Sequence[Element]) -> KummerLine:
    """Return the curve of a triple that must be a basis of the torsion."""
    line, P, Q = checked_points(torsion, triple)
    require(not line.spans(P, Q, torsion.ell), "the points are dependent")
    if torsion.ell == 2:
        # Then no kernel P + [k]Q contains (0, 0), where the formulas of even degree fail.
        require(Q[0] == ZERO, "the second point does not lie above (0, 0)")
    return line
