"""The formulas against what :func:`~sage_sidh.derive` finds without looking at them."""

from functools import partial

from sage_sidh.formulas import cyclotomic, duals, miller, multiples, odd
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity
from sage_sidh.verify.derive import derive, factored

_DERIVED = "sage-sidh derive"


def _derived(name: str, degree: int, template: str) -> str:
    """Return outputs in which each ``{}`` is the next formula of a derivation."""
    return template.format(*(f"({factored(value)})" for value in derive(name, degree).values()))


DERIVED: list[Claim] = [
    Identity(
        id="derived.xmul",
        title="Small multiples, derived",
        source=_DERIVED,
        statement="The register programs for $x_{[3]P}$, $x_{[5]P}$ and $x_{[7]P}$ give the "
        "rational functions that are derived from chords and tangents.",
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
        statement="In degree 5, Algorithm 3 and equation (5) of Costello and Hisil give the map "
        "and the codomain that are derived from Vélu's formulas.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_point,
                label="the map",
                spec="xmul:1",
                inputs="kernel1=a+1, kernel2=a-1, kernel3=C+1, kernel4=C-1",
                returns=lambda: (
                    _derived("odd-isogeny", 5, "Z*{}, Z").replace("x1", "a").replace("x2", "C")
                ),
                options={"kernel": 4},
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
        expected="proved",
        bindings=[
            Binding(
                duals.dual2_point,
                label="degree 2",
                spec="xmul:1",
                inputs="XK=a, ZK=1",
                returns=lambda: _derived("dual", 2, "Z*{2}, Z").replace("xK", "a"),
            ),
            Binding(
                duals.dual4_point,
                label="degree 4",
                spec="xmul:1",
                inputs="A24plus=a^4, C24=1, K0=a^2-1, K1=a^2+1, K2=2*a",
                returns=lambda: _derived("dual", 4, "Z*{2}, Z").replace("xK", "a"),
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
