"""§5: Miller loops that read their lines from tables."""

from functools import partial
from typing import Any

from sage_sidh.formulas import affine, isogenies, precomputed
from sage_sidh.verify.catalogue import notations, worked_examples
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import pairings
from sage_sidh.verify.catalogue.papers import NR

_ROW = "xU2=xU^2, l1=m1, l2=m2, x23=x2*x3, x2p3=x2+x3"


def _e0_equation_at_image(x: Any, y: Any) -> Any:
    """Return the equation of `y^2 = x^3 + x` at the distorted point."""
    u, v = affine.distort(x, y)
    return v**2 - (u**3 + u)


def _weierstrass_equation_at_image(x: Any, y: Any) -> Any:
    """Return the equation of `y^2 = x^3 - 11x + 14` at the moved point."""
    u, v = affine.e6_to_weierstrass(x, y)
    return v**2 - (u**3 - 11 * u + 14)


SPECIAL_CURVES: list[Claim] = [
    Identity(
        id="iso2.from_e0",
        title="The 2-isogeny onto the starting curve",
        source=f"{NR}, §5.2",
        statement=r"The map $x \mapsto x(ix - 1)/(x - i)$ is the 2-isogeny with kernel $(i, 0)$, "
        "and goes from the curve with $A = 0$ to the one with $A = 6$. The paper says that such "
        r"an isogeny $\chi$ exists, and does not print it.",
        notation="Case 2 says that the codomain's coefficient is 6, and that the domain's is 0.",
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso2_from_e0,
                label="the map",
                spec="iso2",
                returns="X, Z",
                assume="xK=i",
                sign=-1,
            ),
            Binding(
                "b = 6; c = a",
                label="its two curves",
                spec="iso2.curve",
                returns="b=a, c=0",
                assume="xK=i",
                sign=-1,
            ),
        ],
    ),
    Identity(
        id="mont.e6_weierstrass",
        title="The starting curve in Weierstrass form",
        source=f"{NR}, §5.2",
        statement=r"$(x, y) \mapsto (x + 2, y)$ maps $y^2 = x^3 + 6x^2 + x$ to "
        "$y^2 = x^3 - 11x + 14$.",
        expected="proved",
        bindings=[
            Binding(affine.e6_to_weierstrass, label="the map", spec="free:x,y", returns="x + 2, y"),
            Binding(
                _weierstrass_equation_at_image,
                label="the equation at the image",
                spec="point",
                returns="0",
                assume="a=6",
            ),
        ],
    ),
]

DOUBLING_LOOP: list[Claim] = [
    Identity(
        id="affine.tangent",
        title="Affine doubling and its tangent",
        source=f"{NR}, §5.3",
        statement=r"On $y^2 = x^3 + a_2x^2 + a_4x + a_6$, let $\lambda_1 = (3x_1^2 + 2a_2x_1 + "
        r"a_4)/(2y_1)$. The double of $P = (x_1, y_1)$ has $x_2 = \lambda_1^2 - a_2 - 2x_1$ and "
        r"$y_2 = \lambda_1(x_1 - x_2) - y_1$, and the line through $P$ of that slope has divisor "
        "$2(P) + (-[2]P) - 3(O)$. The paper has $a_2 = 0$.",
        notation=r"Here $(x, y)$ is $(x_1, y_1)$ and slope is $\lambda_1$. The paper's $a$ is "
        "$a_4$. The divisor is the specification's lemma.",
        expected="proved",
        bindings=[Binding(affine.tangent, spec="tangent", returns="x, y, slope, intercept")],
    ),
    Identity(
        id="affine.double",
        title="A doubling step from the table",
        source=f"{NR}, §5.3, Algorithm 1",
        statement=r"Let $g = \lambda_1(x_U - x_1) + y_1 - y_U$ and $v = x_U - x_2$. A step of "
        r"Algorithm 1 takes $f$ to $f^2 g \bar{v}$, where $\bar{v}$ is the conjugate, which the "
        "paper writes with a star. The last step takes it to $f^2 (x_U - x_1)$. The counts are "
        "for one point $U$.",
        notation=notations.TANGENT_SIGN
        + r" The paper's $(x_1, y_1)$ and $\lambda_1$ are $(x, y)$ and slope.",
        expected="proved",
        bindings=[
            Binding(
                precomputed.doubling_step,
                label="a step from a point over GF(p)",
                spec="affine.double",
                returns="-f",
                cost="2M+1S+2m+6ap",
            ),
            Binding(
                precomputed.first_doubling_step,
                label="the first step",
                spec="affine.double",
                returns="-f",
                cost="3M+1S+8ap",
            ),
            Binding(
                precomputed.last_doubling_step,
                label="the last step",
                spec="miller.last2",
                returns="f",
            ),
        ],
    ),
    *Identity(
        id="affine.double.twisted",
        title="A doubling step for the second basis point",
        source=f"{NR}, §5.3, Algorithm 2",
        statement="For a running point $(w, iz)$, a step of Algorithm 2 takes $f$ to the $f^2 g "
        r"\bar{v}$ of affine.double, if the table holds $z$, which is the ordinate over $i$, and "
        r"$\kappa = (3w^2 + a)/(2z)$.",
        notation=notations.TANGENT_SIGN
        + r" The paper's $w$ is $x$. As the slope is $(3w^2 + a)/(2iz)$, its $\kappa$ is $i$ times "
        "the slope.",
        expected="proved",
        bindings=[
            Binding(
                precomputed.twisted_doubling_step,
                spec="affine.double",
                inputs="z=y/i, kappa=i*slope",
                returns="-f",
            )
        ],
    ).and_as_transcribed(
        statement="A step of Algorithm 2 is a Miller doubling step if the table holds the "
        r"ordinate itself as $z$, and $\kappa = (3w^2 + a)/(2z)$.",
        example=worked_examples.TWISTED_TANGENT,
        old="z=y/i, kappa=i*slope",
        new="z=y, kappa=slope",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="z_j = y_{[2^j]Q_2}",
            corrected=r"z_j = y_{[2^j]Q_2}/i \quad (j \ge 1)",
            explanation="The prose above the table's definition says that the factor $i$ is not "
            "stored, and Algorithm 2 puts it back.",
        ),
    ),
]

TRIPLING_LOOP: list[Claim] = [
    *Identity(
        id="affine.triple.slope",
        title="A row of the tripling table",
        source=f"{NR}, §5.4",
        statement="On $E_0$, $y^2 = x^3 + x$, the tangent at $P = (x_1, y_1)$ has the slope "
        r"$\lambda_1 = (3x_1^2 + 1)/(2y_1)$. The package's row holds it, the slope $\lambda_2$ "
        r"of the chord through $P$ and $[2]P$, their intercepts $n_j = y_1 - \lambda_j x_1$, "
        "$x_2 x_3$ and $x_2 + x_3$.",
        notation=notations.TABLE_ROW,
        expected="proved",
        bindings=[
            Binding(
                "m = (3*x^2 + 1)/(2*y)", label="the slope", spec="affine.triple", returns="m=m1"
            ),
            Binding(
                affine.tripling_row,
                label="the row, after the point [3]P",
                spec="affine.triple",
                returns="x3, y3, m1, m2, n1, n2, x2*x3, x2 + x3",
            ),
        ],
    ).and_as_transcribed(
        statement="On $E_0$, $y^2 = x^3 + x$, the tangent at $(x_1, y_1)$ has the slope "
        r"$\lambda_1 = 3x_1^2/(2y_1)$.",
        old=" + 1",
        new="",
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"\lambda_1 = \frac{3x_1^2}{2y_1}",
            corrected=r"\lambda_1 = \frac{3x_1^2 + 1}{2y_1}",
            explanation="The paper says that $a = 0$ here, and repeats the slope in the table. "
            "But $E_0$ is $y^2 = x^3 + x$: its Montgomery coefficient $A$ is 0, and its "
            "Weierstrass coefficient $a$ is 1.",
        ),
    ),
    Identity(
        id="affine.chord",
        title="Affine addition and its chord",
        source=f"{NR}, §5.4",
        statement=r"On $y^2 = x^3 + a_2x^2 + a_4x + a_6$, let $\lambda_2 = (y_2 - y_1)/(x_2 - "
        "x_1)$. The sum of $P = (x_1, y_1)$ and $Q = (x_2, y_2)$ has "
        r"$x_3 = \lambda_2^2 - a_2 - x_2 - x_1$ and $y_3 = \lambda_2(x_1 - x_3) - y_1$, and "
        "their chord has divisor $(P) + (Q) + (-P - Q) - 3(O)$. The paper has $a_2 = 0$.",
        notation=r"Here slope is $\lambda_2$. The divisor is the specification's lemma.",
        expected="proved",
        bindings=[
            Binding(
                affine.chord,
                label="from two points",
                spec="chord",
                inputs="x1=xP, y1=yP, x2=xQ, y2=yQ",
                returns="x, y, slope, intercept",
            ),
            Binding(
                affine._third_point,
                label="from the slope",
                spec="chord",
                inputs="x1=xP, y1=yP, x2=xQ, slope=(yQ-yP)/(xQ-xP)",
                returns="x, y, slope, intercept",
            ),
        ],
    ),
    *Identity(
        id="affine.triple.psi",
        title="The distortion map",
        source=f"{NR}, §5.2 and §5.4",
        statement=r"$\psi(x, y) = (-x, iy)$ maps $y^2 = x^3 + x$ to itself.",
        expected="proved",
        bindings=[
            Binding(
                affine.distort,
                label="the function that the package runs",
                spec="free:x,y",
                returns="-x, i*y",
            ),
            Binding(
                _e0_equation_at_image,
                label="the equation at its image",
                spec="point",
                returns="0",
                assume="a=0",
            ),
            Binding(
                "u = -x; v = i*y; w = v^2 - u^3 - u",
                label="the printed map, repaired",
                spec="affine.triple",
                returns="w=0",
            ),
        ],
    ).and_as_transcribed(
        statement=r"$\psi(x, y) = (x, iy)$ maps $y^2 = x^3 + x$ to itself.",
        binding=2,
        old="u = -x",
        new="u = x",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"\psi(P) = (x_1, iy_1)",
            corrected=r"\psi(P) = (-x_1, iy_1)",
            explanation="One sign, in §5.4. The definition in §5.2 has it.",
        ),
    ),
    Identity(
        id="affine.triple.psi.line",
        title="The lines for the distorted point",
        source=f"{NR}, §5.4",
        statement=r"The tangent and the chord for $\psi(P)$ multiply to "
        r"$g = (-i\lambda_1 x_U + in_1 - y_U)(-i\lambda_2 x_U + in_2 - y_U)$, with the slopes "
        "and intercepts for $P$.",
        notation=notations.TABLE_ROW,
        expected="proved",
        bindings=[
            Binding(
                "w = (-i*m1*xU + i*n1 - yU)*(-i*m2*xU + i*n2 - yU)",
                spec="affine.triple",
                returns="w=g_lines",
            )
        ],
    ),
    *Identity(
        id="affine.triple.psi.vertical",
        title="The verticals for the distorted point",
        source=f"{NR}, §5.4",
        statement=r"The verticals through $[2]\psi(P)$ and $[3]\psi(P)$ multiply to "
        "$v = x_U^2 + x_{23} + x_{2p3} x_U$, where $x_{23} = x_2x_3$ and $x_{2p3} = x_2 + x_3$ "
        "are those for $P$.",
        expected="proved",
        bindings=[
            Binding(
                "v = xU2 + x23 + x2p3*xU",
                spec="affine.triple",
                inputs=_ROW,
                returns="v=g_verticals",
            )
        ],
    ).and_as_transcribed(
        statement=r"The verticals through $[2]\psi(P)$ and $[3]\psi(P)$ multiply to "
        "$v = x_U^2 - x_{23} + x_{2p3} x_U$.",
        old="+ x23",
        new="- x23",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="v = x_{U,2} - x_{23} + x_{2p3} x_U",
            corrected="v = x_{U,2} + x_{23} + x_{2p3} x_U",
            explanation="One sign. Lines 6 and 11 of Algorithm 3 compute the corrected form.",
        ),
    ),
    Identity(
        id="affine.triple",
        title="A tripling step from the table",
        source=f"{NR}, §5.4, Algorithm 3",
        statement=r"Let $g = (\lambda_1 x_U + n_1 - y_U)(\lambda_2 x_U + n_2 - y_U)$ and $v = "
        r"(x_U - x_2)(x_U - x_3)$. Lines 6 to 12 of Algorithm 3 take $f$ to $f^3 g \bar{v}$, "
        r"where $\bar{v}$ is the conjugate, and do the same with the $g$ and $v$ of $\psi(P)$.",
        notation=notations.TABLE_ROW,
        expected="proved",
        bindings=[
            Binding(precomputed.tripling_step, spec="affine.triple", inputs=_ROW, returns="f, g")
        ],
    ),
    *Identity(
        id="affine.triple.last",
        title="The last tripling step from the table",
        source=f"{NR}, §5.4, Algorithm 3, lines 14 to 20",
        statement=r"Let the last row be $(x, y, \lambda_1, x_2)$, and let $g$ be the tangent at "
        r"$(x, y)$, evaluated at $U$. Lines 15 to 20 take $f$ to $\pm f^3 g (x_U - "
        r"x)\overline{(x_U - x_2)}$, where the bar is the conjugate, and do the same for "
        r"$\psi(P)$.",
        notation=notations.TABLE_ROW
        + " The sign is $-1$ for $P$ and $+1$ for its image, and the final exponentiation removes "
        "it.",
        expected="proved",
        bindings=[
            Binding(
                precomputed.last_tripling_step,
                spec="affine.last3",
                inputs="slope=m1, x2=x2",
                returns="-f, g",
            )
        ],
    ).and_as_transcribed(
        statement="Lines 15 to 20 of Algorithm 3 do the last Miller step if the stored row "
        r"$(x, y, \lambda_1, x_2)$ is read as $(x, y, x_2, \lambda_1)$.",
        example=worked_examples.LAST_TRIPLING,
        old="slope=m1, x2=x2",
        new="slope=x2, x2=m1",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"(x, y, x_2, \lambda_1) \leftarrow T_P[e_3 - 1]",
            corrected=r"(x, y, \lambda_1, x_2) \leftarrow T_P[e_3 - 1]",
            explanation="Line 14 names the last two entries in the other order than the text "
            "that appends them.",
        ),
    ),
    Identity(
        id="affine.triple.cost",
        title="The cost of a tripling step",
        source=f"{NR}, §5.4",
        statement=r"Lines 6 to 12 of Algorithm 3 do a step for $P$ and for $\psi(P)$ at one "
        "point $U$. The paper counts $8M + 2s + 6m + 18a$, where its $a$ is an addition in "
        r"$\mathbb{F}_p$.",
        notation=notations.TABLE_ROW,
        expected="proved",
        bindings=[
            Binding(
                precomputed.tripling_step,
                spec="affine.triple",
                inputs=_ROW,
                returns="f, g",
                cost="8M+6m+2s+18ap",
            )
        ],
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed="8M + 2s + 6m + 18a",
            corrected="8M + 2S + 6m + 21a",
            explanation=r"The two squarings are in $\mathbb{F}_{p^2}$, as the paper's own total "
            r"of $68m$ shows. We find 17 additions in $\mathbb{F}_p$, and count one more for "
            "each of two conjugations and two products by $i$.",
        ),
    ),
    WrittenProof(
        id="affine.loop",
        title="The whole Miller loops from tables",
        source=f"{NR}, §5.3 and §5.4",
        statement="Let $P$ be a basis point of §5.2: of order $n = 2^{e_2}$ on $y^2 = x^3 - 11x "
        "+ 14$, or of order $n = 3^{e_3}$ on $y^2 = x^3 + x$, and let $U$ be a rational point "
        r"outside $\langle P \rangle$. With the corrections of affine.double.twisted, "
        "affine.triple.slope and affine.triple.last, Algorithms 1 to 3 return a value whose "
        r"power $(p^2 - 1)/n$ is $\tau_n(P, U)$.",
        expected="argued",
        lemmas=[
            "affine.tangent",
            "affine.chord",
            "affine.double",
            "affine.double.twisted",
            "affine.triple.slope",
            "affine.triple",
            "affine.triple.last",
        ],
        steps=[
            r"Let $n = \ell^e$ and $P_k = [\ell^k]P$. By affine.tangent and affine.chord, the "
            "lines of step $k$ over their verticals are, up to sign, the normalised function "
            r"$h_k$ with divisor $\ell(P_k) - (P_{k+1}) - (\ell - 1)(O)$. In the last step $h_k$ "
            "is the vertical at a point of order 2, or the tangent at one of order 3.",
            r"Let $f_0 = 1$ and $f_{k+1} = f_k^\ell h_k$. By induction $f_k$ has divisor "
            r"$\ell^k(P) - (P_k) - (\ell^k - 1)(O)$, so $f_e$ is the Miller function of the "
            "pairing.",
            "By affine.double, affine.double.twisted and affine.triple a step multiplies by "
            r"$\bar{v}$ where $h_k$ divides by $v$. That changes it by the norm $v\bar{v}$. At "
            "order 3 we have $x_2 = x$, so the extra factor of affine.triple.last is a norm too. "
            r"No line or vertical vanishes outside $\langle P \rangle$.",
            r"So the result is $f_e(U)$ times a non-zero element of $\mathbb{F}_p$. The exponent "
            r"$(p - 1) \cdot (p + 1)/n$ takes that element to 1.",
        ],
        experiment=Cases(
            run=partial(pairings.table_loops, (2, 3)),
            scope="orders 2^e and 3^e for six small primes, multiples of the basis included",
        ),
    ),
]
