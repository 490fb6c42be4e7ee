"""§2 and §4: the arithmetic of Montgomery curves, and a curve from its 2-torsion."""

from sage_sidh.formulas import montgomery
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.papers import CH

_MINUS = "A24minus=A-2*C, C24=4*C"


PRELIMINARIES: list[Claim] = [
    Identity(
        id="mont.sum_difference",
        title="The abscissas of a sum and a difference",
        source=f"{CH}, §2, equation (1)",
        statement=r"On $by^2 = x^3 + ax^2 + x$, and for $x_P \ne x_Q$: "
        r"$x_{P \pm Q} (x_P - x_Q)^2 x_P x_Q = b (x_P y_Q \mp x_Q y_P)^2$.",
        notation="The paper's $b$ is $B = 1/t^2$ here, and its ordinates are $v_P$ and $v_Q$. "
        "Over the algebraic closure every $b$ has this form.",
        expected="proved",
        bindings=[
            Binding(
                "d = (xP - xQ)^2 * xP * xQ; s = B*(xP*vQ - xQ*vP)^2 / d; r = B*(xP*vQ + "
                "xQ*vP)^2 / d",
                spec="xdiff",
                inputs="B=1/t^2, vP=t*yP, vQ=t*yQ",
                returns="s=xS, r=xD",
            )
        ],
    ),
    Identity(
        id="mont.xadd",
        title="Differential addition",
        source=f"{CH}, §2, equation (2)",
        statement="$x_{P+Q} x_{P-Q} = (x_P x_Q - 1)^2/(x_P - x_Q)^2$. The paper does not print "
        "its projective program xADD. The one here gives $x_{P+Q}$ at the cost that Algorithm 2 "
        "lists.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.xadd,
                label="the program xADD",
                spec="xadd",
                returns="X, Z",
                cost="4M+2S+6a",
            ),
            Binding(
                "w = (xP*xQ - 1)^2 / (xP - xQ)^2",
                label="the printed equation",
                spec="xadd",
                returns="w=xS*xD",
            ),
        ],
    ),
    Identity(
        id="mont.xdbl",
        title="Doubling on the x-line",
        source=f"{CH}, §2, equation (2)",
        statement="$x_{[2]P} = (x_P^2 - 1)^2/(4x_P(x_P^2 + ax_P + 1))$. The paper does not print "
        "its projective program xDBL. The one here gives it at the cost that Algorithm 2 lists.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.xdbl_minus,
                label="xDBL, with the curve as (a − 2 : 4)",
                spec="xdbl",
                inputs=_MINUS,
                returns="X, Z",
                cost="4M+2S+4a",
            ),
            Binding(
                montgomery.xdbl,
                label="xDBL, with the curve as (a + 2 : 4)",
                spec="xdbl",
                inputs="A24plus=A+2*C, C24=4*C",
                returns="X, Z",
            ),
            Binding(
                "w = (x^2 - 1)^2 / (4*x*(x^2 + a*x + 1))",
                label="the printed equation",
                spec="xdbl",
                returns="w=x",
            ),
        ],
    ),
    Identity(
        id="mont.psi3",
        title="The 3-division polynomial",
        source=f"{CH}, §2, equation (4)",
        statement=r"$\psi_3 = 3x^4 + 4ax^3 + 6x^2 - 1$ satisfies $x_P - x_{[2]P} = \psi_3/(4f)$ "
        r"at $x = x_P$, where $f = x^3 + ax^2 + x$. So among the points with $[2]P \ne O$ it "
        "vanishes exactly where $[2]P = -P$.",
        expected="proved",
        bindings=[
            Binding(
                "w = x - (3*x^4 + 4*a*x^3 + 6*x^2 - 1) / (4*x*(x^2 + a*x + 1))",
                spec="xdbl",
                returns="w=x",
            )
        ],
    ),
    Identity(
        id="mont.psi5",
        title="The 5-division polynomial",
        source=f"{CH}, §2, equation (4)",
        statement=r"$\psi_5 = 5x^{12} + 20ax^{11} + (16a^2 + 62)x^{10} + 80ax^9 - 105x^8 - "
        "360ax^7$ $- 60(5 + 4a^2)x^6 - 16a(23 + 4a^2)x^5 - 5(25 + 32a^2)x^4 - 140ax^3 - 50x^2 + "
        r"1$ satisfies $x_{[2]P} - x_{[3]P} = \psi_5/(4f\psi_3^2)$ at $x = x_P$, where "
        "$f = x^3 + ax^2 + x$. So it vanishes where $[3]P = -[2]P$.",
        expected="proved",
        bindings=[
            Binding(
                "p = 5*x^12 + 20*a*x^11 + (16*a^2 + 62)*x^10 + 80*a*x^9 - 105*x^8 - 360*a*x^7; "
                "p -= 60*(5 + 4*a^2)*x^6 + 16*a*(23 + 4*a^2)*x^5 + 5*(25 + 32*a^2)*x^4; p -= "
                "140*a*x^3 + 50*x^2 - 1; w = p / (4*x*(x^2 + a*x + 1)*(3*x^4 + 4*a*x^3 + 6*x^2 "
                "- 1)^2)",
                spec="xmultiples:3",
                returns="w=x2 - x3",
            )
        ],
    ),
    Identity(
        id="mont.j",
        title="The j-invariant",
        source=f"{CH}, §2",
        statement="The curve $by^2 = x^3 + ax^2 + x$ has $j = 256(a^2 - 3)^3/(a^2 - 4)$. The "
        "check takes $b = 1$, since scaling $y$ is an isomorphism over the algebraic closure.",
        expected="proved",
        bindings=[Binding(montgomery.j_invariant, spec="j", returns="j")],
    ),
]

TWO_TORSION: list[Claim] = [
    Identity(
        id="mont.a_from_alpha",
        title="The curve from a point of order 2",
        source=f"{CH}, §4, equation (10)",
        statement=r"If $(X_\alpha : Z_\alpha)$ is the abscissa of a point of order 2 other than "
        r"$(0, 0)$, then $(a : 1) = (X_\alpha^2 + Z_\alpha^2 : -X_\alpha Z_\alpha)$.",
        notation=r"The paper's $(X_\alpha : Z_\alpha)$ is $(X_K : Z_K)$ here. The paper prints "
        "the count but no program.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.a_from_alpha,
                spec="two_torsion",
                inputs="X=XK, Z=ZK",
                returns="A, C",
                cost="2S+5a",
            )
        ],
    ),
    WrittenProof(
        id="odd.two_torsion",
        title="An odd isogeny carries the curve as a point of order 2",
        source=f"{CH}, §4",
        statement=r"Let $(\alpha, 0)$ have order 2, with $\alpha \ne 0$, and let "
        r"$\alpha' = \phi(\alpha)$ for the map $\phi$ of Theorem 1. Then $\alpha' \ne 0$, and "
        r"the codomain has $a' = -(\alpha'^2 + 1)/\alpha'$.",
        expected="argued",
        lemmas=["odd.map", "mont.a_from_alpha"],
        steps=[
            r"An isogeny of odd degree is injective on the 2-torsion, and $\phi(0) = 0$. So the "
            "image has order 2 and is not $(0, 0)$, and mont.a_from_alpha applies to it.",
        ],
    ),
    Identity(
        id="mont.a24_from_alpha",
        title="The doubling constant from a point of order 2",
        source=f"{CH}, §4",
        statement=r"If $(X_\alpha : Z_\alpha)$ is the abscissa of a point of order 2 other than "
        r"$(0, 0)$, then $(a - 2 : 4) = ((X_\alpha + Z_\alpha)^2 : (X_\alpha - Z_\alpha)^2 - "
        r"(X_\alpha + Z_\alpha)^2)$.",
        notation=r"The paper's $(X_\alpha : Z_\alpha)$ is $(X_K : Z_K)$ here. The paper prints "
        "the count but no program.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.a24_from_alpha,
                spec="two_torsion",
                inputs="X=XK, Z=ZK",
                returns="A - 2*C, 4*C",
                cost="2S+3a",
            )
        ],
    ),
    Identity(
        id="mont.a_from_three_x",
        title="The curve from three abscissas",
        source=f"{CH}, Remark 5, equation (11)",
        statement=r"For $D = Q - P$: $a = \frac{(1 - x_P x_Q - x_P x_D - x_Q x_D)^2}{4 x_P x_Q "
        "x_D} - x_P - x_Q - x_D$. The paper gives a count but no projective program, so the "
        "program here is ours.",
        expected="proved",
        bindings=[
            Binding(
                "p = XP*XQ; q = ZP*ZQ; s = (XP + ZP)*(XQ + ZQ) - p - q; u = p*XD; v = q*ZD; w = "
                "s*XD; m = p*ZD + w - v; u = 4*u; A = m^2 - u*(s*ZD + q*XD); C = u*v",
                label="our projective program",
                spec="coefficient",
                returns="A=A, C=C",
                cost="8M+5S+11a",
                comparable=False,
            ),
            Binding(
                montgomery.a_from_three_x,
                label="the affine formula",
                spec="coefficient",
                returns="a",
            ),
        ],
    ),
]
