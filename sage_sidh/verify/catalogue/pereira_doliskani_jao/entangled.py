"""§1 to §3: entangled bases, and their difference without ordinates."""

from sage_sidh.formulas import elligator, montgomery, roots
from sage_sidh.verify.catalogue import kernels, notations, worked_examples
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import descent
from sage_sidh.verify.catalogue.papers import PDJ

REVIEW: list[Claim] = [
    WrittenProof(
        id="entangled.basis",
        title="Two entangled points give a basis",
        source=f"{PDJ}, Theorem 1",
        statement="Let $y^2 = f(x) = x^3 + Ax^2 + x$ have $(p + 1)^2$ points over "
        r"$\mathbb{F}_{p^2}$, with $A \ne 0$ and $p = 2^{e_2}3^{e_3} - 1$, where $e_2 \ge 2$. Let "
        r"$t \in \mathbb{F}_{p^2}$ have $t^2 \notin \mathbb{F}_p$, and let $x_1 = -A/(1 + t^2)$ "
        "be a non-square and the abscissa of a point $R_1$. Then $x_2 = -x_1 - A$ is that of a "
        "point $R_2$, and $[3^{e_3}]R_1$ and $[3^{e_3}]R_2$ generate $E[2^{e_2}]$.",
        expected="argued",
        lemmas=["entangled.points.y2", "descent.two", "tate.weil"],
        steps=[
            "By entangled.points.y2, $R_2 = (t^2x_1, ty_1)$ is on the curve. So $x_2 = t^2x_1$ "
            "is a non-square too, and by descent.two neither point is in $[2]E$.",
            r"Write $f = x(x - \gamma)(x - \delta)$. As 4 divides $p + 1$, the points of order 2 "
            "are doubles, so $R_1$ and $R_2$ are not among them. Then $f(x_1)$ is a non-zero "
            r"square and $x_1$ is no square, so exactly one of $x_1 - \gamma$ and $x_1 - \delta$ "
            "is a square.",
            r"From $x_1 + x_2 = -A = \gamma + \delta$ we get $x_2 - \gamma = -(x_1 - \delta)$, "
            r"and $-1$ is a square. So exactly one of $x_1 - \gamma$ and $x_2 - \gamma$ is a "
            r"square. As in descent.two, their characters are the pairings of $(\gamma, 0)$ with "
            "$R_1$ and $R_2$, so the two points differ modulo $[2]E$.",
            r"Two different non-zero classes generate $E/[2]E \cong (\mathbb{Z}/2)^2$, and an "
            "odd multiple has the same class. Points of $E[2^{e_2}]$ that generate it modulo "
            "its doubles generate all of it.",
        ],
        experiment=Cases(
            run=descent.entangled,
            scope="every t with t^2 outside GF(p), on every curve of the class with a ≠ 0, for "
            "p = 23",
            exhaustive=True,
        ),
    ),
]

ADDITION: list[Claim] = [
    *Identity(
        id="entangled.points",
        title="The first entangled point",
        source=f"{PDJ}, §2",
        statement="The point with abscissa $x_1 = -A/(1 + ur^2)$ has "
        "$y_1^2 = x_1^3 + Ax_1^2 + x_1$.",
        notation=notations.ENTANGLED,
        expected="proved",
        bindings=[
            Binding(
                "w = x1^3 + a*x1^2 + x1",
                label="the printed equation, repaired",
                spec="entangled",
                returns="w=y1^2",
            ),
            Binding(
                montgomery.curve_value,
                label="the function that the package runs",
                spec="entangled",
                inputs="x=x1",
                returns="y1^2",
            ),
        ],
    ).and_as_transcribed(
        statement=r"The point with abscissa $x_1 = -A/(1 + ur^2)$ has $y_1 = \sqrt{x_1}$.",
        example=worked_examples.FIRST_ORDINATE,
        old="x1^3 + a*x1^2 + x1",
        new="x1",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"y_1 = \sqrt{x_1}",
            corrected=r"y_1 = \sqrt{x_1^3 + Ax_1^2 + x_1}",
            explanation="Equation (2) and Algorithm 3.1 use the corrected form.",
        ),
    ),
    *Identity(
        id="entangled.points.y2",
        title="The second entangled point",
        source=f"{PDJ}, §2",
        statement="Let $u = u_0^2$, and let $(x_1, y_1)$ be on the curve, with "
        "$x_1 = -A/(1 + ur^2)$. Then $(ur^2 x_1, u_0 r y_1)$ is on the curve, and "
        "$ur^2 x_1 = -A - x_1$.",
        notation=notations.ENTANGLED,
        expected="proved",
        bindings=[
            Binding(
                "u = u0^2*r^2*x1; v = u0*r*y1; e = v^2 - (u^3 + a*u^2 + u)",
                label="the printed equations, repaired",
                spec="entangled",
                returns="u=x2, e=0",
            ),
            Binding(
                elligator.elligator_pair,
                label="the abscissas that the package computes",
                spec="entangled",
                returns="x1, u0^2*r^2*x1",
            ),
        ],
    ).and_as_transcribed(
        statement="The point $(ur^2 x_1, u_0 r y_1^5)$ is on the curve.",
        example=worked_examples.SECOND_ORDINATE,
        old="u0*r*y1",
        new="u0*r*y1^5",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="y_2 = u_0 r y_1^5",
            corrected="y_2 = u_0 r y_1",
            explanation="The 5 is the mark of a footnote, which our extraction turned into an "
            "exponent.",
        ),
    ),
    Identity(
        id="entangled.difference",
        title="The x-only entangled addition formula",
        source=f"{PDJ}, §2, equations (1) and (2)",
        statement="For the points $S_1 = (x_1, y_1)$ and $S_2 = (x_2, y_2)$ of "
        r"entangled.points.y2, $x(S_2 - S_1) = \left(\frac{y_2 + y_1}{x_2 - x_1}\right)^2 - A - "
        r"x_1 - x_2 = \frac{(x_1^3 + Ax_1^2 + x_1)(u_0 r + 1)^2}{(x_2 - x_1)^2}$.",
        expected="proved",
        bindings=[
            Binding(
                "u = ((y2 + y1)/(x2 - x1))^2 - a - x1 - x2; w = (x1^3 + a*x1^2 + x1)*(u0*r + "
                "1)^2/(x2 - x1)^2",
                label="the two printed equations",
                spec="entangled",
                returns="u=x, w=x",
            ),
            Binding(
                elligator.entangled_difference,
                label="the function that the package runs",
                spec="entangled",
                returns="X, Z",
            ),
        ],
    ),
    Identity(
        id="entangled.add",
        title="EntangledAddition",
        source=f"{PDJ}, Algorithm 2.1",
        statement="For the points $P_1$ and $P_2$ of entangled.points.y2, which also have $x_2 = "
        "-A - x_1$, Algorithm 2.1 returns $X = (u_0 r + 1)^2(x_1^3 + Ax_1^2 + x_1)$ and $Z = "
        "(x_2 - x_1)^2$, and $X/Z = x(P_1 - P_2)$.",
        notation="The points $P_1$ and $P_2$ are $S_1$ and $S_2$ here.",
        expected="proved",
        bindings=[Binding(elligator.entangled_difference, spec="entangled", returns="X, Z")],
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"Z \leftarrow z^2",
            corrected=r"Z \leftarrow Z^2",
            explanation="Line 8 has a small letter that names nothing. The comment beside it "
            "gives the right value.",
        ),
    ),
]

GENERATION: list[Claim] = [
    *Identity(
        id="entangled.decompress_y",
        title="The value whose root is the ordinate",
        source=f"{PDJ}, Algorithm 3.1, line 4",
        statement="On the curve, $y^2 = x((x + A)x + 1)$.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.curve_value,
                label="the function that the package runs",
                spec="point",
                returns="y^2",
            ),
            Binding(
                "t = x*((x + a)*x + 1)",
                label="the printed line, repaired",
                spec="point",
                returns="t=y^2",
            ),
        ],
    ).and_as_transcribed(
        statement=r"On the curve, $y^2 = x \cdot (x + A) \cdot x + 1$.",
        example=worked_examples.CURVE_VALUE,
        binding=1,
        old="x*((x + a)*x + 1)",
        new="x*(x + a)*x + 1",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"t \leftarrow x \cdot (x + A) \cdot x + 1",
            corrected=r"t \leftarrow x \cdot ((x + A) \cdot x + 1)",
            explanation="A pair of brackets is lost. Algorithm B.4 has the right value.",
        ),
    ),
    *Identity(
        id="entangled.decompress_y.root",
        title="The second branch of the square root",
        source=f"{PDJ}, Algorithm 3.1, line 14",
        statement=r"Let $c + di$ be the square of an element with imaginary part $\alpha$, which "
        r"is the case $\alpha^2 \ne z$ of line 14, and let $\beta = d/(2\alpha)$. Then "
        r"$-\beta - \alpha i$ is a root of $c + di$.",
        notation=r"Here $z$ is a root of $c + di$, with the parts $\mathrm{re}$ and "
        r"$\mathrm{im}$, and is not the paper's $z$. The symbol $r$ stands for the real part $a$ "
        "of $A$.",
        expected="proved",
        bindings=[
            Binding(
                "beta = d/(2*alpha); y = -beta - alpha*i; w = y^2",
                label="the printed line, repaired",
                spec="fp2",
                inputs="d=2*re*im, alpha=im, a=r",
                returns="w=z^2",
            ),
            Binding(
                roots.root_if_nonresidue,
                label="the function that the package runs",
                spec="fp2",
                inputs="b=2*re*im, alpha=im",
                returns="-z",
            ),
        ],
    ).and_as_transcribed(
        statement=r"When $\alpha^2 \ne z$ in line 14, $-\beta - ai$ is a root of $c + di$, where "
        "$A = a + bi$.",
        example=worked_examples.SECOND_BRANCH,
        old="alpha*i",
        new="a*i",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"-\beta - ai",
            corrected=r"-\beta - \alpha i",
            explanation="A Latin letter stands for a Greek one. Algorithm B.4 has the right one.",
        ),
    ),
    Identity(
        id="entangled.decompress_x",
        title="An entangled basis for one product",
        source=f"{PDJ}, Algorithm 3.2 and equation (4)",
        statement="From $v = 1/(1 + ur^2)$, the entangled abscissas $x_1 = -Av$ and $x_2 = -x_1 "
        r"- A$ cost one product in $\mathbb{F}_{p^2}$, which is the paper's $3m$.",
        expected="proved",
        bindings=[Binding(elligator.elligator_pair, spec="entangled", returns="x1, x2", cost="1M")],
    ),
    Identity(
        id="decompress.two",
        title="The kernel of the 2-power isogeny",
        source=f"{PDJ}, Algorithm 3.3",
        statement="Let $P = a_0S_1 + b_0S_2$ and $Q = a_1S_1 + b_1S_2$, which leaves out the "
        "cofactor of line 10. Let $(t_1, t_2, t_3)$ be $(b_0, a_1, b_1)/a_0$ if the bit is 0, "
        "and $(a_0, a_1, b_1)/b_0$ if it is 1. Where the inverse exists, the kernel generator $P "
        "+ sk_2 Q$ is a multiple of $S_1 + (t_1 + sk_2 t_3)(1 + sk_2 t_2)^{-1}S_2$ if the bit is "
        "0, and of $S_2 + (t_1 + sk_2 t_2)(1 + sk_2 t_3)^{-1}S_1$ if it is 1. The factor is the "
        "number that was inverted, times the one that compression divided by.",
        notation=notations.SECRET,
        expected="proved",
        bindings=[
            Binding(
                kernels.decompressed_by_a0,
                label="bit 0",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
            Binding(
                kernels.decompressed_by_b0,
                label="bit 1",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
        ],
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"sk_2 \in \mathbb{Z}_{2^{e_2}}",
            corrected=r"sk_2 \in 2\mathbb{Z}_{2^{e_2}}",
            explanation="If $sk_2$ and $t_2$ are both odd, then $1 + sk_2 t_2$ has no inverse, "
            "and likewise for $t_3$. One remedy is an even secret, as in §6 of Costello, Jao, "
            "Longa, Naehrig, Renes and Urbanik. Then both inverses exist, by "
            "decompress.scalar.units.",
        ),
    ),
]

COMPLEXITY: list[Claim] = [
    Identity(
        id="entangled.cost",
        title="The saving in basis generation",
        source=f"{PDJ}, §3.1, equations (3) and (5)",
        statement="The costs that the paper lists for the steps of Algorithm B.4 sum to "
        r"$(2e_2 + 4e_3 + 23)m$ and an inversion. For p751, $(2 \cdot 372 + 4 \cdot 239 + 23 + "
        "150)/3 = 624 + 1/3$.",
        notation="The terms of $m$ are the costs of steps 3, 4, 6, 7, 8, 12, 13 and 14, and then "
        "two for step 15. Only their sum is checked: each is taken as the paper gives it.",
        expected="proved",
        bindings=[
            Binding(
                "power = (e2 - 2) + 2*e3; m = 3 + 9 + 2 + power + 1 + power + 1 + 1 + 4 + 6; "
                "ratio = (2*372 + 4*239 + 23 + 150)/3",
                spec="free:e2,e3",
                returns="m=2*e2 + 4*e3 + 23, ratio=624 + 1/3",
            )
        ],
    ),
]
