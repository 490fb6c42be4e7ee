"""§4: torsion bases from abscissas alone, and descent by pairings."""

from sage_sidh.formulas import elligator, montgomery
from sage_sidh.verify.catalogue import notations
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import descent, residues
from sage_sidh.verify.catalogue.papers import NR

TORSION_BASES: list[Claim] = [
    Experiment(
        id="basis.trials",
        title="How many candidates a basis takes",
        source=f"{NR}, §4",
        statement="If candidates are uniform in $E/[3]E$, a first basis point takes $9/8$ "
        "trials on average, and a second one $3/2$.",
        expected="tested",
        run=residues.expected_trials,
        scope="all pairs of classes in E/3E",
        exhaustive=True,
        why_only_tested="It is a statistic, found by counting the nine classes. That "
        "Elligator's points are uniform among them is a heuristic.",
    ),
]

ABSCISSAS: list[Claim] = [
    Identity(
        id="mont.biquadratic",
        title="The quadratic for a sum and a difference",
        source=f"{NR}, §4.1",
        statement=r"Let $a = (x_U - x_V)^2$, $b = (x_Ux_V + 1)(x_U + x_V) + 2\hat{A}x_Ux_V$ and "
        "$c = (x_Ux_V - 1)^2$. The roots of $ax^2 - 2bx + c$ are $x_{U+V}$ and $x_{U-V}$. In the "
        r"check, $U$ and $V$ are called $P$ and $Q$, and $a$ is the curve's $\hat{A}$.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.biquadratic,
                spec="xdiff",
                returns="(xP - xQ)^2, (xP - xQ)^2*(xS + xD)/2, (xP - xQ)^2*xS*xD",
            )
        ],
    ),
    Identity(
        id="mont.biquadratic.root",
        title="The difference from a square root",
        source=f"{NR}, §4.1",
        statement="For the quadratic $ax^2 - 2bx + c$ of mont.biquadratic, $b^2 - ac = (2y_U "
        "y_V)^2$ and $x_{U-V} = (b + 2y_U y_V)/a$. In the checks, $U$ and $V$ are called $P$ and "
        "$Q$, the coefficients $a$ and $c$ are $c_2$ and $c_0$, and $a$ is the curve's "
        r"$\hat{A}$. The paper's count is for projective inputs. Ours is for affine ones, and "
        "leaves out the root.",
        expected="proved",
        bindings=[
            Binding(
                "r = 2*yP*yQ; b = (xP*xQ + 1)*(xP + xQ) + 2*a*xP*xQ; c2 = (xP - xQ)^2; c0 = "
                "(xP*xQ - 1)^2; D = b^2 - c2*c0 - r^2; w = (b + r)/c2",
                label="the two equations",
                spec="xdiff",
                returns="D=0, w=x",
            ),
            Binding(
                montgomery.difference_from_root,
                label="the package's difference, given the root",
                spec="xdiff",
                inputs="root=2*yP*yQ",
                returns="X, Z",
                cost="6M+5S+15a",
                comparable=False,
            ),
            Binding(
                montgomery.biquadratic_discriminant,
                label="the package's discriminant, four times as large",
                spec="xdiff",
                returns="(4*yP*yQ)^2",
            ),
        ],
    ),
    Identity(
        id="mont.biquadratic.root.as_transcribed",
        title="The difference from a square root, as our text has it",
        source=f"{NR}, §4.1",
        statement=r"$x_{U-V} = (-b \pm \sqrt{b^2 - 4ac})/(2a)$, which is to say that $ax_{U-V}^2 "
        "+ bx_{U-V} + c = 0$, for the $a$, $b$ and $c$ of mont.biquadratic. In the check, $a$ is "
        r"the curve's $\hat{A}$ instead.",
        expected="refuted",
        bindings=[
            Binding(
                "b = (xP*xQ + 1)*(xP + xQ) + 2*a*xP*xQ; w = (xP - xQ)^2*xD^2 + b*xD + (xP*xQ - "
                "1)^2",
                spec="xdiff",
                returns="w=0",
            )
        ],
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"x_{U-V} = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}",
            corrected=r"x_{U-V} = \frac{b \pm \sqrt{b^2 - ac}}{a}",
            explanation="The printed formula solves $ax^2 + bx + c = 0$, but the equation just "
            "above it has $-2b$. It is right if its $b$ stands for that coefficient $-2b$, so "
            "only the notation is at fault.",
        ),
    ),
    Identity(
        id="mont.difference",
        title="The difference from both ordinates",
        source=f"{NR}, §4.1, equation (3)",
        statement="The difference of $(x_1, y_1)$ and $(x_2, y_2)$ has the abscissa "
        r"$x_3 = \frac{(x_2 y_1 + x_1 y_2)^2}{x_1 x_2 (x_1 - x_2)^2} = \frac{x_2^2y_1^2 + "
        "x_1^2y_2^2 + 2x_1x_2y_1y_2}{x_1 x_2 (x_1 - x_2)^2}$.",
        notation=notations.FIRST_AND_SECOND,
        expected="proved",
        bindings=[
            Binding(
                "d = xP*xQ*(xP - xQ)^2; u = (xQ*yP + xP*yQ)^2/d; v = (xQ^2*yP^2 + xP^2*yQ^2 + "
                "2*xP*xQ*yP*yQ)/d",
                spec="xdiff",
                returns="u=x, v=x",
            )
        ],
    ),
    *Identity(
        id="mont.recover_y",
        title="The second ordinate without a root",
        source=f"{NR}, §4.1, equation (4)",
        statement=r"With $x_3$ the abscissa of the difference: $y_2 = \frac{x_1 x_2 x_3 (x_1 - "
        "x_2)^2 - x_2^2 y_1^2 - x_1^2 (x_2^3 + Ax_2^2 + x_2)}{2 x_1 x_2 y_1}$.",
        notation=notations.FIRST_AND_SECOND,
        expected="proved",
        bindings=[
            Binding(
                montgomery.recover_y,
                label="the function that the package runs",
                spec="recover_y",
                returns="y",
            ),
            Binding(
                "f = xQ^3 + a*xQ^2 + xQ; "
                "w = (xP*xQ*xD*(xP - xQ)^2 - xQ^2*yP^2 - xP^2*f)/(2*xP*xQ*yP)",
                label="the printed equation, repaired",
                spec="recover_y",
                returns="w=y",
            ),
        ],
    ).and_as_transcribed(
        statement=r"$y_2 = \frac{x_1 x_2 x_3 (x_1 - x_2)^2 - x_2^2 y_1^2 + x_1^2 (x_2^3 + Ax_2^2 "
        "+ x_2)}{2 x_1 x_2 y_1}$.",
        binding=1,
        old="- xP^2*f",
        new="+ xP^2*f",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"\dots - x_2^2 y_1^2 + x_1^2 (x_2^3 + Ax_2^2 + x_2)",
            corrected=r"\dots - x_2^2 y_1^2 - x_1^2 (x_2^3 + Ax_2^2 + x_2)",
            explanation="One sign, or a lost pair of brackets, in the numerator. Solving "
            "equation (3) for $y_2$ gives the corrected form.",
        ),
    ),
]

ENTANGLED: list[Claim] = [
    Identity(
        id="entangled.difference.nr",
        title="The difference of entangled points",
        source=f"{NR}, §4.2",
        statement=r"Let $x_1 = -\hat{A}/(1 + t^2)$, $x_2 = -x_1 - \hat{A}$ and $y_2 = ty_1$. The "
        r"difference of the two points has the abscissa $x_3 = (x_1^3 + \hat{A}x_1^2 + x_1)(1 + "
        "t)^2/(x_1 - x_2)^2$.",
        notation="The paper's $U$ and $V$ are $S_1$ and $S_2$ here.",
        expected="proved",
        bindings=[
            Binding(
                "w = (x1^3 + a*x1^2 + x1)*(1 + t)^2/(x1 - x2)^2",
                label="the printed equation",
                spec="entangled",
                inputs="t=u0*r",
                returns="w=x",
            ),
            Binding(
                elligator.entangled_difference,
                label="the function that the package runs",
                spec="entangled",
                returns="X, Z",
            ),
        ],
    ),
]

DESCENT: list[Claim] = [
    WrittenProof(
        id="descent.tate",
        title="A tangent's cubic character is a pairing",
        source=f"{NR}, §4.3",
        statement=r"Let $E$ have $(p + 1)^2$ points over $\mathbb{F}_{p^2}$, where $p + 1 = "
        "2^{e_2}3^{e_3}$. Let $g_T$ be the tangent at a point $T$ of order 3, and let $U$ be a "
        r"rational point other than $T$ and $O$. Then $g_T(U)^{(p^2-1)/3} = \tau_{3^{e_3}}(T, "
        r"U)$, and this is 1 exactly if $[3^{e_3 - 1} 2^{e_2}]U \in \langle T \rangle$.",
        expected="argued",
        lemmas=["affine.tangent", "tate.weil"],
        steps=[
            "By affine.tangent $g_T$ has divisor $3(T) - 3(O)$, and it is normalised. So its "
            "power $3^{e_3 - 1}$ is the Miller function of order $3^{e_3}$, and "
            r"$\tau_{3^{e_3}}(T, U) = g_T(U)^{(p^2-1)/3} = \tau_3(T, U)$.",
            "By tate.weil that is the Weil pairing of order 3 of $[(p + 1)/3]U$ with $T$. The "
            "Weil pairing of $T$ with a point of $E[3]$ is 1 exactly if that point is in "
            r"$\langle T \rangle$.",
        ],
        experiment=Cases(
            run=descent.tangent_is_pairing,
            scope="143 points and the four subgroups of order 3 of a curve over GF(71^2)",
        ),
        slow=True,
    ),
    WrittenProof(
        id="descent.coordinates",
        title="Two pairings give a point's class",
        source=f"{NR}, §4.3",
        statement=r"Let $E$ have $(p + 1)^2$ points over $\mathbb{F}_{p^2}$, where $p + 1 = "
        r"2^{e_2}3^{e_3}$, and let $\tau$ be the pairing of order $3^{e_3}$. Let $S$ and $T$ "
        r"generate $E[3^{e_3}]$, $\bar{S} = [3^{e_3-1}]S$, $\bar{T} = [3^{e_3-1}]T$ and $h_0 = "
        r"\tau(\bar{T}, S)$. Then $\tau(\bar{S}, T) = h_0^{-1}$, and for $[2^{e_2}]U = [a]S + "
        r"[b]T$: $\tau(\bar{S}, U)^{2^{e_2}} = h_0^{-b}$ and $\tau(\bar{T}, U)^{2^{e_2}} = "
        "h_0^a$. As $h_0$ has order 3, this gives $a$ and $b$ modulo 3. Our text has lost the "
        r"marks that tell $\bar{S}$ from $S$, and we have put them back.",
        expected="argued",
        lemmas=["tate.weil"],
        steps=[
            r"By tate.weil $\tau$ is bilinear and alternating on $E[3^{e_3}]$. So "
            r"$\tau(\bar{S}, S) = \tau(\bar{T}, T) = 1$, and $\tau(\bar{S}, T) = \tau(T, "
            "S)^{-3^{e_3-1}} = h_0^{-1}$.",
            r"Hence $\tau(\bar{S}, U)^{2^{e_2}} = \tau(\bar{S}, [a]S + [b]T) = h_0^{-b}$, and "
            r"likewise $\tau(\bar{T}, [a]S + [b]T) = h_0^a$. Finally $h_0^3 = 1$, and $h_0 \ne "
            r"1$: otherwise $S$ would pair trivially with $\bar{S}$ and $\bar{T}$, and by "
            "tate.weil lie in $[3]E$.",
        ],
        experiment=Cases(
            run=descent.coordinates,
            scope="81 points of a curve over GF(71^2)",
        ),
    ),
]
