"""The formulas against what :func:`~sage_sidh.derive` finds without looking at them."""

from functools import partial
from typing import Any

from sage_sidh.formulas import cyclotomic, duals, miller, multiples, odd
from sage_sidh.verify.catalogue import notations
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity
from sage_sidh.verify.derive import derive, factored

_DERIVED = "sage-sidh derive"


def _derived(name: str, degree: int, template: str) -> str:
    """Return outputs in which each ``{}`` is the next formula of a derivation."""
    return template.format(*(f"({factored(value)})" for value in derive(name, degree).values()))


def _odd_map(x: Any, Z: Any, x1: Any, x2: Any) -> Any:
    """Return the image of `(xZ : Z)` under the 5-isogeny, as one quotient."""
    top, bottom = odd.odd_point(x * Z, Z, *odd.sums_and_differences(x1, 1, x2, 1))
    return top / bottom


def _dual_two(x: Any, Z: Any, xK: Any) -> Any:
    """Return the image of `(xZ : Z)` under the dual 2-isogeny, as one quotient."""
    top, bottom = duals.dual2_point(x * Z, Z, xK, 1)
    return top / bottom


def _dual_four(x: Any, Z: Any, xK: Any) -> Any:
    """Return the image of `(xZ : Z)` under the dual 4-isogeny, as one quotient."""
    top, bottom = duals.dual4_point(x * Z, Z, xK**4, 1, *duals.dual4_constants(xK, 1))
    return top / bottom


DERIVED: list[Claim] = [
    Identity(
        id="derived.xmul",
        title="Small multiples, derived",
        source=_DERIVED,
        statement="The register programs for $x_{[3]P}$, $x_{[5]P}$ and $x_{[7]P}$ give the "
        "rational functions that are derived from chords and tangents.",
        notation=notations.DERIVED,
        expected="proved",
        bindings=[
            Binding(
                formula,
                label=f"multiplication by {n}",
                spec="xmul:1",
                inputs="A24=A-2*C, C24=4*C, K1=A+2*C",
                returns=partial(_derived, "xmul", n, "Z*{}, Z"),
            )
            for n, formula in ((3, multiples.xtpl), (5, multiples.xmul5), (7, multiples.xmul7))
        ],
        slow=True,
    ),
    Identity(
        id="derived.odd_isogeny",
        title="The odd isogeny, derived",
        source=_DERIVED,
        statement="In degree 5, for the kernel's abscissas $x_1$ and $x_2$, Algorithm 3 and "
        "equation (5) of Costello and Hisil give the map and the codomain that are derived from "
        "Vélu's formulas.",
        notation=notations.DERIVED,
        expected="proved",
        bindings=[
            Binding(
                _odd_map,
                label="the map",
                spec="free:x,Z,x1,x2",
                returns=partial(_derived, "odd-isogeny", 5, "{}"),
            ),
            Binding(
                odd.odd_curve,
                label="the codomain",
                spec="free:a,x1,x2",
                inputs="abscissas1=x1, abscissas2=x2",
                returns=partial(_derived, "odd-isogeny", 5, "{1}, {2}"),
                options={"abscissas": 2},
            ),
        ],
    ),
    Identity(
        id="derived.miller",
        title="The line and the parabola, derived",
        source=_DERIVED,
        statement="Up to a factor, the package's doubling line and tripling parabola have the "
        "coefficients that are derived from their divisors.",
        notation=notations.DERIVED,
        expected="proved",
        bindings=[
            Binding(
                miller.double_and_line,
                label="the doubling line",
                spec="miller.double",
                returns=partial(
                    _derived, "doubling-line", 2, "_, _, _, _, ly*{0}, ly, -ly*{1}, ly*{2}"
                ),
            ),
            Binding(
                miller.triple_and_parabola,
                label="the tripling parabola",
                spec="miller.triple",
                returns=partial(
                    _derived, "tripling-parabola", 3, "_, _, _, _, ly, -ly*{}, -ly*{}, -ly*{}"
                ),
            ),
        ],
    ),
    Identity(
        id="derived.dual",
        title="The duals, derived",
        source=_DERIVED,
        statement="The package's dual 2- and 4-isogenies are the maps that are derived from "
        r"$\hat\phi \circ \phi = [n]$.",
        notation=notations.DERIVED,
        expected="proved",
        bindings=[
            Binding(
                _dual_two,
                label="degree 2",
                spec="free:x,Z,xK",
                returns=partial(_derived, "dual", 2, "{2}"),
            ),
            Binding(
                _dual_four,
                label="degree 4",
                spec="free:x,Z,xK",
                returns=partial(_derived, "dual", 4, "{2}"),
            ),
        ],
        slow=True,
    ),
    Identity(
        id="derived.cyclotomic",
        title="The cyclotomic powers, derived",
        source=_DERIVED,
        statement="The cyclotomic square and cube are the polynomials that are derived from "
        "$a_0^2 + a_1^2 = 1$.",
        notation=notations.DERIVED,
        expected="proved",
        bindings=[
            Binding(
                formula,
                label=f"the power {n}",
                spec="cyclo.power:1",
                returns=partial(_derived, "cyclotomic", n, "{}+i*{}"),
            )
            for n, formula in ((2, cyclotomic.cyclotomic_square), (3, cyclotomic.cyclotomic_cube))
        ],
    ),
]
