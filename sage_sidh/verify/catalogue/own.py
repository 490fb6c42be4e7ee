"""What the package adds to the papers, and the checks of its specifications."""

from functools import partial
from inspect import unwrap

from sage_sidh.formulas import (
    affine,
    cyclotomic,
    duals,
    field,
    isogenies,
    miller,
    montgomery,
    multiples,
    odd,
    precomputed,
)
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity
from sage_sidh.verify.catalogue.experiments import pairings, residues
from sage_sidh.verify.derive import derive, factored

_DERIVED = "sage-sidh derive"


def _ell_step(ell: int, last: bool) -> Binding:
    lines = len(precomputed.double_and_add(ell)) - last
    row = (
        f"row{3 * k + j + 1}={name}{k + 1}" for k in range(lines) for j, name in enumerate("mnx")
    )
    outputs = "f_last, g_last" if last else "f, g"
    options = {"row": 3 * lines, "ell": ell}
    return Binding(
        precomputed.ell_step,
        spec=f"affine.ell:{ell}",
        inputs=", ".join(row),
        returns=outputs,
        options=options,
    )


def _derived(name: str, degree: int, template: str) -> str:
    """Return outputs in which each ``{}`` is the next formula of a derivation."""
    return template.format(*(f"({factored(value)})" for value in derive(name, degree).values()))


CLAIMS: list[Claim] = [
    Identity(
        id="miller.ell",
        source="Naehrig–Renes, Remark 1, extended",
        statement=r"A step multiplies $f^\ell$ by each double-and-add line over its vertical, "
        r"squared once for each later doubling, for $P$ and $\psi(P)$ and up to "
        r"$\mathbb{F}_p$. Shown for $\ell = 5$ and 7. The lines are those of "
        "affine.tangent and affine.chord.",
        expected="proved",
        bindings=[_ell_step(ell, last) for ell in (5, 7) for last in (False, True)],
    ),
    Identity(
        id="miller.ell.line",
        source="Naehrig–Renes, Remark 1, extended",
        statement=r"A row of the table gives a line times the conjugate of its vertical, for $P$ "
        r"and for $\psi(P)$.",
        expected="proved",
        bindings=[Binding(precomputed.line_values, spec="affine.line", returns="f, g")],
    ),
    Experiment(
        id="miller.ell.schedule",
        source="Naehrig–Renes, §5.1",
        statement="The schedule takes 1 to $n$, with a doubling for each bit after the first and "
        "an addition for each of those that is set.",
        expected="tested",
        run=residues.schedules,
        scope="every n below 1024",
        exhaustive=True,
    ),
    Experiment(
        id="miller.ell.loop",
        source="Naehrig–Renes, Remark 1, extended",
        statement="The whole table-driven loops give Sage's reduced Tate pairings.",
        expected="tested",
        run=partial(pairings.table_loops, (5, 7, 11, 19)),
        scope="orders 5^2, 7^2, 11 and 19, multiples of the basis included",
    ),
    Identity(
        id="dlog.torus",
        source="Costello–Jao–Longa–Naehrig–Renes–Urbanik, §5.1, extended",
        statement=r"The torus form of $z = (\alpha + i)/(\alpha - i)$ is $\alpha$.",
        expected="proved",
        bindings=[Binding(cyclotomic.to_torus, spec="fp2", inputs="z=(r+i)/(r-i)", returns="r")],
    ),
    Identity(
        id="iso3.scaled",
        source="Costello–Hisil, Algorithm 3, and Naehrig–Renes, Proposition 5, extended",
        statement="A 3-isogeny and its dual are evaluated from the one constant $(X_K + "
        "Z_K)/(X_K - Z_K)$.",
        expected="proved",
        bindings=[
            Binding(isogenies.iso3_ratio, spec="iso3", returns="(xK + 1)/(xK - 1)"),
            Binding(
                isogenies.iso3_point, spec="iso3", inputs="ratio=(xK+1)/(xK-1)", returns="X, Z"
            ),
            Binding(duals.dual3_point, spec="dual3", inputs="ratio=(xK+1)/(xK-1)", returns="X, Z"),
        ],
    ),
    Identity(
        id="mont.multiples",
        source="the specifications",
        statement="The division polynomials that specify $x([n]P)$ for $n > 4$ follow the group "
        "law: adding $P$ to the $n$-th gives the $(n+1)$-th. Shown up to $n + 1 = "
        "7$.",
        expected="proved",
        bindings=[
            Binding("u = xN; v = yN", spec=f"next_multiple:{n}", returns="u=x, v=y")
            for n in range(1, 7)
        ],
    ),
    Identity(
        id="derived.xmul",
        source=_DERIVED,
        statement="The register programs for 3, 5 and 7 give what chords and tangents give.",
        expected="proved",
        bindings=[
            Binding(
                formula,
                spec="xmul:1",
                inputs="A24=A-2*C, C24=4*C, K1=A+2*C",
                returns=partial(_derived, "xmul", n, "Z*{}, Z"),
            )
            for n, formula in ((3, multiples.xtpl), (5, multiples.xmul5), (7, multiples.xmul7))
        ],
    ),
    Identity(
        id="derived.odd_isogeny",
        source=_DERIVED,
        statement="In degree 5, Algorithm 3 and equation (5) give what is derived from Vélu's "
        "formulas.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_point,
                spec="xmul:1",
                inputs="kernel1=a+1, kernel2=a-1, kernel3=C+1, kernel4=C-1",
                returns=lambda: (
                    _derived("odd-isogeny", 5, "Z*{}, Z").replace("x1", "a").replace("x2", "C")
                ),
                options={"kernel": 4},
            ),
            Binding(
                odd.odd_curve,
                spec="free:a,x1,x2",
                inputs="abscissas1=x1, abscissas2=x2",
                returns=partial(_derived, "odd-isogeny", 5, "{1}, {2}"),
                options={"abscissas": 2},
            ),
        ],
    ),
    Identity(
        id="derived.miller",
        source=_DERIVED,
        statement="The projective line and parabola are those derived from their divisors.",
        expected="proved",
        bindings=[
            Binding(
                miller.double_and_line,
                spec="miller.double",
                returns=partial(
                    _derived, "doubling-line", 2, "_, _, _, _, ly*{0}, ly, -ly*{1}, ly*{2}"
                ),
            ),
            Binding(
                miller.triple_and_parabola,
                spec="miller.triple",
                returns=partial(
                    _derived, "tripling-parabola", 3, "_, _, _, _, ly, -ly*{}, -ly*{}, -ly*{}"
                ),
            ),
        ],
    ),
    Identity(
        id="derived.dual",
        source=_DERIVED,
        statement="The dual 2- and 4-isogenies are those derived by elimination.",
        expected="proved",
        bindings=[
            Binding(
                duals.dual2_point,
                spec="xmul:1",
                inputs="XK=a, ZK=1",
                returns=lambda: _derived("dual", 2, "Z*{2}, Z").replace("xK", "a"),
            ),
            Binding(
                duals.dual4_point,
                spec="xmul:1",
                inputs="A24plus=a^4, C24=1, K0=a^2-1, K1=a^2+1, K2=2*a",
                returns=lambda: _derived("dual", 4, "Z*{2}, Z").replace("xK", "a"),
            ),
        ],
    ),
    Identity(
        id="derived.cyclotomic",
        source=_DERIVED,
        statement="The cyclotomic square and cube are those derived from the norm.",
        expected="proved",
        bindings=[
            Binding(
                formula, spec="cyclo.power:1", returns=partial(_derived, "cyclotomic", n, "{}+i*{}")
            )
            for n, formula in ((2, cyclotomic.cyclotomic_square), (3, cyclotomic.cyclotomic_cube))
        ],
    ),
    Identity(
        id="fp2.parts",
        source="the operations of the formulas",
        statement="On field elements, the functions for the conjugate, for the parts of $a + bi$ "
        "and for joining them do what the prover takes them to do.",
        expected="proved",
        # The tracer has its own version of each, so these are the bodies that Sage's elements run.
        bindings=[
            Binding(unwrap(field.conjugate), spec="fp2", returns="re - i*im"),
            Binding(unwrap(field.parts), spec="fp2", returns="re, im"),
            Binding(unwrap(field.join), spec="fp2", inputs="real=re, imaginary=im", returns="z"),
        ],
    ),
    Experiment(
        id="fp2.primitives",
        source="the operations of the formulas",
        statement="In Sage's field, the product of $a + bi$ by $i$ is $-b + ai$, and the conjugate "
        "is the $p$-th power.",
        expected="tested",
        run=residues.primitives,
        scope="every element of GF(p^2) for p = 7 and 11",
        exhaustive=True,
    ),
    Identity(
        id="mont.conversions",
        source="Costello–Hisil, §4",
        statement=r"The coefficient $a$, the constants $(a \pm 2 : 4)$ and a point of order 2 are "
        r"found from one another. For such a point, $a^2 - 4$ is the square of $x - 1/x$.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.discriminant,
                spec="free:x",
                inputs="a=-x-1/x",
                returns="(x - 1/x)^2",
            ),
            Binding(
                montgomery.alpha_from_a,
                spec="free:x",
                inputs="a=-x-1/x, root=x-1/x",
                returns="x",
            ),
            Binding(montgomery.a24_from_a, spec="free:A,C", returns="A - 2*C, 4*C"),
            Binding(
                montgomery.a24plus_from_minus,
                spec="free:A,C",
                inputs="A24minus=A-2*C, C24=4*C",
                returns="A + 2*C",
            ),
            Binding(
                montgomery.a_from_a24,
                spec="free:A,C",
                inputs="A24minus=A-2*C, C24=4*C",
                returns="A/C",
            ),
        ],
    ),
    Identity(
        id="affine.line_value",
        source="Costello–Jao–Longa–Naehrig–Renes–Urbanik, §3.3",
        statement="At a point that lies $h$ above a line, the line's function has the value $h$.",
        expected="proved",
        bindings=[
            Binding(
                affine.line_value,
                spec="free:x,slope,intercept,h",
                inputs="y=slope*x+intercept+h",
                returns="h",
            )
        ],
    ),
]
