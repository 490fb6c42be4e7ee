"""What the package adds to the papers, and the checks of its own machinery."""

from functools import partial

from sage_sidh.formulas import cyclotomic, duals, isogenies, miller, multiples, odd, precomputed
from sage_sidh.verify.claims import Case, Claim, Experiment, Identity
from sage_sidh.verify.derive import derive, factored
from sage_sidh.verify.experiments import compiled, pairings

_DERIVED = "sage-sidh derive"


def _ell_step(ell: int, last: bool) -> Case:
    lines = len(precomputed.double_and_add(ell)) - last
    row = (
        f"row{3 * k + j + 1}={name}{k + 1}" for k in range(lines) for j, name in enumerate("mnx")
    )
    outputs = "f_last, g_last" if last else "f, g"
    options = {"row": 3 * lines, "ell": ell}
    return Case(precomputed.ell_step, f"affine.ell:{ell}", ", ".join(row), outputs, options=options)


def _derived(name: str, degree: int, template: str) -> str:
    """Return outputs in which each ``{}`` is the next formula of a derivation."""
    return template.format(*(f"({factored(value)})" for value in derive(name, degree).values()))


CLAIMS: list[Claim] = [
    Identity(
        "miller.ell",
        "Naehrig–Renes, Remark 1, extended",
        r"A step multiplies $f^\ell$ by each double-and-add line over its vertical, squared once "
        r"for each later doubling, for $P$ and $\psi(P)$ and up to $\mathbb{F}_p$. Shown for "
        r"$\ell = 5$ and 7. The "
        "lines are those of affine.tangent and affine.chord.",
        *(_ell_step(ell, last) for ell in (5, 7) for last in (False, True)),
    ),
    Experiment(
        "miller.ell.loop",
        "Naehrig–Renes, Remark 1, extended",
        "The whole table-driven loops give Sage's reduced Tate pairings.",
        partial(pairings.table_loops, (5, 7, 11, 19)),
        "orders 5^2, 7^2, 11 and 19, multiples of the basis included",
    ),
    Identity(
        "dlog.torus",
        "Costello–Jao–Longa–Naehrig–Renes–Urbanik, §5.1, extended",
        r"The torus form of $z = (\alpha + i)/(\alpha - i)$ is $\alpha$.",
        Case(cyclotomic.to_torus, "fp2", "z=(r+i)/(r-i)", "r"),
    ),
    Identity(
        "iso3.scaled",
        "Costello–Hisil, Algorithm 3, and Naehrig–Renes, Proposition 5, extended",
        "A 3-isogeny and its dual are evaluated from the one constant $(X_K + Z_K)/(X_K - Z_K)$.",
        Case(isogenies.iso3_ratio, "iso3", "", "(xK+1)/(xK-1)"),
        Case(isogenies.iso3_point, "iso3", "ratio=(xK+1)/(xK-1)", "X, Z"),
        Case(duals.dual3_point, "dual3", "ratio=(xK+1)/(xK-1)", "X, Z"),
    ),
    Identity(
        "mont.multiples",
        "the specifications",
        r"The division polynomials that specify $x([n]P)$ for $n > 4$ follow the group law: "
        r"adding $P$ to the $n$-th gives the $(n+1)$-th. Shown up to $n + 1 = 7$.",
        *(Case("u = xN; v = yN", f"next_multiple:{n}", "", "u=x, v=y") for n in range(1, 7)),
    ),
    Identity(
        "derived.xmul",
        _DERIVED,
        "The register programs for 3, 5 and 7 give what chords and tangents give.",
        *(
            Case(
                formula,
                "xmul:1",
                "A24=A-2*C, C24=4*C, K1=A+2*C",
                partial(_derived, "xmul", n, "Z*{}, Z"),
            )
            for n, formula in ((3, multiples.xtpl), (5, multiples.xmul5), (7, multiples.xmul7))
        ),
    ),
    Identity(
        "derived.odd_isogeny",
        _DERIVED,
        "In degree 5, Algorithm 3 and equation (5) give what is derived from Vélu's formulas.",
        Case(
            odd.odd_point,
            "xmul:1",
            "kernel1=a+1, kernel2=a-1, kernel3=C+1, kernel4=C-1",
            lambda: _derived("odd-isogeny", 5, "Z*{}, Z").replace("x1", "a").replace("x2", "C"),
            options={"kernel": 4},
        ),
        Case(
            odd.odd_curve,
            "free:a,x1,x2",
            "abscissas1=x1, abscissas2=x2",
            partial(_derived, "odd-isogeny", 5, "{1}, {2}"),
            options={"abscissas": 2},
        ),
    ),
    Identity(
        "derived.miller",
        _DERIVED,
        "The projective line and parabola are those derived from their divisors.",
        Case(
            miller.double_and_line,
            "miller.double",
            "",
            partial(_derived, "doubling-line", 2, "_, _, _, _, ly*{0}, ly, -ly*{1}, ly*{2}"),
        ),
        Case(
            miller.triple_and_parabola,
            "miller.triple",
            "",
            partial(_derived, "tripling-parabola", 3, "_, _, _, _, ly, -ly*{}, -ly*{}, -ly*{}"),
        ),
    ),
    Identity(
        "derived.dual",
        _DERIVED,
        "The dual 2- and 4-isogenies are those derived by elimination.",
        Case(
            duals.dual2_point,
            "xmul:1",
            "XK=a, ZK=1",
            lambda: _derived("dual", 2, "Z*{2}, Z").replace("xK", "a"),
        ),
        Case(
            duals.dual4_point,
            "xmul:1",
            "A24plus=a^4, C24=1, K0=a^2-1, K1=a^2+1, K2=2*a",
            lambda: _derived("dual", 4, "Z*{2}, Z").replace("xK", "a"),
        ),
    ),
    Identity(
        "derived.cyclotomic",
        _DERIVED,
        "The cyclotomic square and cube are those derived from the norm.",
        *(
            Case(formula, "cyclo.power:1", "", partial(_derived, "cyclotomic", n, "{}+i*{}"))
            for n, formula in ((2, cyclotomic.cyclotomic_square), (3, cyclotomic.cyclotomic_cube))
        ),
    ),
    Experiment(
        "compiled.formulas",
        "the compiler",
        "Each compiled formula returns what its traced program returns in Sage's field, and "
        "divides by zero where that does.",
        compiled.agreement,
        "every formula, at a few sizes and fixed constants, on random and extreme inputs",
    ),
]
