"""The formulas of Costello and Hisil, "A simple and compact algorithm for SIDH with arbitrary
degree isogenies". Their Theorem 1 is in :mod:`~sage_sidh.verify.catalogue.odd_theorem`."""

from typing import Any

from sage_sidh.formulas import isogenies, montgomery, multiples, odd
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity, Primality
from sage_sidh.verify.catalogue.experiments import chains

CH = "Costello–Hisil"

#: Appendix A stores the curve as (a - 2 : 4).
_APPENDIX = "A24=A-2*C, C24=4*C, K1=A+2*C"
_MINUS = "A24minus=A-2*C, C24=4*C"


def _kernel(d: int) -> str:
    sums = (f"kernel{2 * k - 1}=X{k}+Z{k}, kernel{2 * k}=X{k}-Z{k}" for k in range(1, d + 1))
    return ", ".join(sums)


def _each_alone(XK: Any, ZK: Any, A24minus: Any, C24: Any, *points: Any, d: int) -> Any:
    """Algorithm 4 on several points, minus Algorithm 4 on each of them."""
    together = odd.odd_isogeny(XK, ZK, A24minus, C24, *points, d=d)
    alone = [odd.odd_isogeny(XK, ZK, A24minus, C24, *points[k : k + 2], d=d) for k in (0, 2)]
    return [a - b for a, b in zip(together, alone[0] + alone[1])]


#: The program of ``multiples.xmul5`` as a text, in which its misprint can be made.
_X5_PROGRAM = (
    "R1 = X - Z; R2 = R1^2; R3 = X + Z; R4 = R3^2; R5 = R4 + R2; R1 = R1 + R3; "
    "R1 = R1^2; R3 = R1 - R5; R2 = R2*A24; R4 = K1*R4; R4 = R4 - R2; R5 = R4*R5; "
    "R2 = R3^2; R1 = R2*C24; R2 = R1/4; R2 = R5 - R2; R5 = R4*R3; R3 = R2 + R5; "
    "R4 = R2 - R5; R3 = R3*R4; R4 = R2*R3; R1 = R1*R2; R1 = R1 + R3; R3 = R1*R5; "
    "R2 = R4 + R3; R2 = R2^2; Xout = R2*X; R1 = R4 - R3; R1 = R1^2; Zout = R1*Z"
)
_X5 = Identity(
    id="mont.x5",
    source=f"{CH}, Appendix A",
    statement="The register program gives $x([5]P)$, once its thirteenth assignment is $R_2 "
    "= R_3^2$.",
    expected="proved",
    bindings=[
        Binding(
            multiples.xmul5, spec="xmul:5", inputs=_APPENDIX, returns="X, Z", cost="11M+6S+14a"
        ),
        Binding(_X5_PROGRAM, spec="xmul:5", inputs=_APPENDIX, returns="Xout=X, Zout=Z"),
    ],
)
_TRIPLE = Identity(
    id="mont.xtpl.9m2s",
    source=f"{CH}, Appendix A, first tripling",
    statement="The register program gives $x([3]P)$. We read $C_1$, which our text does not "
    "define, as $K_1 = A_{24} + C_{24}$.",
    expected="proved",
    bindings=[
        Binding(
            multiples.xtpl_9m2s, spec="xtpl", inputs=_APPENDIX, returns="X, Z", cost="9M+2S+16a"
        )
    ],
)

CLAIMS: list[Claim] = [
    Identity(
        id="mont.sum_difference",
        source=f"{CH}, §2, equation (1)",
        statement=r"$x_{P \pm Q} (x_P - x_Q)^2 x_P x_Q = B (x_P y_Q \mp x_Q y_P)^2$ on $By^2 = "
        "f(x)$.",
        expected="proved",
        bindings=[
            Binding(
                "d = (xP - xQ)^2 * xP * xQ; s = B*(xP*vQ - xQ*vP)^2 / d; t = B*(xP*vQ + "
                "xQ*vP)^2 / d",
                spec="xdiff",
                inputs="B=1/t^2, vP=t*yP, vQ=t*yQ",
                returns="s=xS, t=xD",
            )
        ],
    ),
    Identity(
        id="mont.xadd",
        source=f"{CH}, §2, equation (2)",
        statement="$x_{P+Q} x_{P-Q} = (x_P x_Q - 1)^2/(x_P - x_Q)^2$.",
        expected="proved",
        bindings=[
            Binding(montgomery.xadd, spec="xadd", returns="X, Z", cost="4M+2S+6a"),
            Binding("w = (xP*xQ - 1)^2 / (xP - xQ)^2", spec="xadd", returns="w=xS*xD"),
        ],
    ),
    Identity(
        id="mont.xdbl",
        source=f"{CH}, §2, equation (2)",
        statement="$x_{[2]P} = (x^2 - 1)^2/(4x(x^2 + ax + 1))$.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.xdbl_minus, spec="xdbl", inputs=_MINUS, returns="X, Z", cost="4M+2S+4a"
            ),
            Binding(montgomery.xdbl, spec="xdbl", inputs="A24plus=A+2*C, C24=4*C", returns="X, Z"),
            Binding("w = (x^2 - 1)^2 / (4*x*(x^2 + a*x + 1))", spec="xdbl", returns="w=x"),
        ],
    ),
    Identity(
        id="mont.j",
        source=f"{CH}, §2",
        statement="$j = 256(a^2 - 3)^3/(a^2 - 4)$.",
        expected="proved",
        bindings=[Binding(montgomery.j_invariant, spec="j", returns="j")],
    ),
    Identity(
        id="mont.psi3",
        source=f"{CH}, §2, equation (4)",
        statement=r"$\psi_3 = 3x^4 + 4ax^3 + 6x^2 - 1$, since $x_P - x_{[2]P} = \psi_3/4f$.",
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
        source=f"{CH}, §2, equation (4)",
        statement="The 5-division polynomial satisfies $x_{[2]P} - x_{[3]P} = "
        r"\psi_5/(4f\psi_3^2)$.",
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
        id="mont.a_from_alpha",
        source=f"{CH}, §4, equation (10)",
        statement=r"$(a : 1) = (X_\alpha^2 + Z_\alpha^2 : -X_\alpha Z_\alpha)$ for a point of "
        "order 2.",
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
    Identity(
        id="mont.a24_from_alpha",
        source=f"{CH}, §4",
        statement="$(a - 2 : 4) = ((X + Z)^2 : (X - Z)^2 - (X + Z)^2)$ for a point of order 2.",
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
        source=f"{CH}, Remark 5, equation (11)",
        statement="$a = (1 - x_P x_Q - x_P x_D - x_Q x_D)^2/(4 x_P x_Q x_D) - x_P - x_Q - x_D$ "
        "for $D = P - Q$. The paper prints no projective program, so the one counted "
        "is ours.",
        expected="proved",
        bindings=[
            Binding(
                "p = XP*XQ; q = ZP*ZQ; s = (XP + ZP)*(XQ + ZQ) - p - q; u = p*XD; v = q*ZD; w = "
                "s*XD; m = p*ZD + w - v; u = 4*u; A = m^2 - u*(s*ZD + q*XD); C = u*v",
                spec="coefficient",
                returns="A=A, C=C",
                cost="8M+5S+11a",
                comparable=False,
            ),
            Binding(montgomery.a_from_three_x, spec="coefficient", returns="a"),
        ],
    ),
    Identity(
        id="odd.projective",
        source=f"{CH}, §5, equation (12)",
        statement=r"$(X - Z)(X_i + Z_i) \pm (X + Z)(X_i - Z_i)$ are twice $XX_i - ZZ_i$ and "
        "$XZ_i - X_iZ$.",
        expected="proved",
        bindings=[
            Binding(
                "p = (X - Z)*(Xi + Zi); q = (X + Z)*(Xi - Zi); s = p + q; d = p - q",
                spec="free:X,Z,Xi,Zi",
                returns="s=2*(X*Xi - Z*Zi), d=2*(X*Zi - Xi*Z)",
            ),
            Binding(
                odd.crisscross,
                spec="free:X,Z,Xi,Zi",
                inputs="alpha=Xi+Zi, beta=Xi-Zi, gamma=X+Z, delta=X-Z",
                returns="2*(X*Xi - Z*Zi), 2*(X*Zi - Xi*Z)",
            ),
        ],
    ),
    Identity(
        id="odd.crisscross",
        source=f"{CH}, Algorithm 1",
        statement=r"CrissCross returns $(\alpha\delta + \beta\gamma, \alpha\delta - "
        r"\beta\gamma)$.",
        expected="proved",
        bindings=[
            Binding(
                odd.crisscross,
                spec="free:alpha,beta,gamma,delta",
                returns="alpha*delta + beta*gamma, alpha*delta - beta*gamma",
                cost="2M+2a",
            )
        ],
    ),
    Identity(
        id="odd.kernel_points",
        source=f"{CH}, Algorithm 2",
        statement=r"KernelPoints returns $x([i]P)$ for $i \le d$, in $4(d-1)M + 2(d-1)S + "
        "2(3d-4)a$. Shown for $d = 2, 3, 4$; each further turn of its loop is "
        "mont.xadd.",
        expected="proved",
        bindings=[
            Binding(
                odd.kernel_points,
                spec=f"xmultiples:{d}",
                inputs=f"XK=X, ZK=Z, {_MINUS}",
                returns=", ".join(f"X{k}, Z{k}" for k in range(1, d + 1)),
                cost=f"{4 * (d - 1)}M+{2 * (d - 1)}S+{2 * (3 * d - 4)}a",
                options={"d": d},
            )
            for d in (2, 3, 4)
        ],
    ),
    Identity(
        id="odd.eval",
        source=f"{CH}, Algorithm 3",
        statement="OddIsogeny evaluates equation (6) in $4dM + 2S + 2(d+1)a$. Shown for $d = 1, "
        "2, 3$; each further turn of its loop is odd.projective.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_point,
                spec=f"product:{d}",
                inputs=_kernel(d),
                returns="X, Z",
                cost=f"{4 * d}M+2S+{2 * d + 2}a",
                options={"kernel": 2 * d},
            )
            for d in (1, 2, 3)
        ],
    ),
    Identity(
        id="odd.simultaneous",
        source=f"{CH}, Algorithm 4",
        statement="SimultaneousOddIsogeny is Vélu's isogeny, shown in degrees 3 and 5, and "
        "treats its points independently. The total in our text, $2((d+1)n + 3d - 4)$ "
        "additions, is ours without the $2d$ of line 2.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_isogeny,
                spec="iso:5",
                inputs=f"points1=X, points2=Z, {_MINUS}",
                returns="X, Z",
                cost="12M+4S+10a",
                options={"points": 2, "d": 2},
            ),
            Binding(
                odd.odd_isogeny,
                spec="iso:3",
                inputs=f"points1=X, points2=Z, {_MINUS}",
                returns="X, Z",
                options={"points": 2, "d": 1},
            ),
            Binding(
                _each_alone,
                spec="free:XK,ZK,A24minus,C24,points1,points2,points3,points4",
                returns="0, 0, 0, 0",
                options={"points": 4, "d": 1},
            ),
            Binding(
                odd.sums_and_differences,
                spec="free:X1,Z1,X2,Z2",
                inputs="points1=X1, points2=Z1, points3=X2, points4=Z2",
                returns="X1 + Z1, X1 - Z1, X2 + Z2, X2 - Z2",
                options={"points": 4},
            ),
        ],
    ),
    Experiment(
        id="odd.chain",
        source=f"{CH}, Algorithm 5",
        statement="The simple loop, carrying the curve as a point of order 2, gives the isogeny "
        r"of degree $\ell^e$ that Sage gives.",
        expected="tested",
        run=chains.simple_loop,
        scope="kernels of order 3^3, 5^2 and 7^2",
    ),
    Identity(
        id="mont.ladder",
        source=f"{CH}, §5, equation (13)",
        statement="The ladder gives $x([n]P)$. Shown for $n = 5$ and 6; each step is mont.xadd "
        "or mont.xdbl.",
        expected="proved",
        bindings=[
            Binding(
                multiples.xmul, spec=f"xmul:{n}", inputs=_APPENDIX, returns="X, Z", options={"n": n}
            )
            for n in (5, 6)
        ],
    ),
    Identity(
        id="iso3.curve",
        source=f"{CH}, Appendix A",
        statement="The codomain of a 3-isogeny is $(a' - 2 : 4) = ((X + Z)(Z - 3X)^3 : 16XZ^3)$.",
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso3_curve,
                spec="iso3.curve",
                returns="A - 2*C, 4*C, XK - ZK, XK + ZK",
                cost="2M+3S+14a",
            ),
            Binding(
                "p = (XK + ZK)*(ZK - 3*XK)^3; q = 16*XK*ZK^3",
                spec="iso3.curve",
                returns="p=A - 2*C, q=4*C",
            ),
        ],
    ),
    Identity(
        id="iso3.point",
        source=f"{CH}, Table 3",
        statement="Algorithm 3 with $d = 1$ evaluates the 3-isogeny.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_point,
                spec="iso3",
                inputs="kernel1=XK+ZK, kernel2=XK-ZK",
                returns="X, Z",
                cost="4M+2S+4a",
                options={"kernel": 2},
            )
        ],
    ),
    Identity(
        id="iso4.curve",
        source=f"{CH}, Appendix A",
        statement="The codomain of a 4-isogeny is $(a' - 2 : 4) = (X^4 - Z^4 : Z^4)$. The paper "
        "counts the product by 4 as one addition.",
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso4_curve,
                spec="iso4.curve",
                returns="A - 2*C, 4*C, 4*ZK^2, XK - ZK, XK + ZK",
                cost="4S+4a",
            )
        ],
    ),
    Identity(
        id="iso4.point",
        source=f"{CH}, Appendix A",
        statement="The register program and the closed form both map onto that codomain.",
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso4_point,
                spec="iso4",
                inputs="K1=4*ZK^2, K2=XK-ZK, K3=XK+ZK",
                returns="X, Z",
                cost="6M+2S+6a",
            ),
            Binding(
                "p = 2*XK*ZK; q = XK^2 + ZK^2; U = X*(p*Z - q*X)*(XK*X - ZK*Z)^2; V = Z*(p*X - "
                "q*Z)*(ZK*X - XK*Z)^2",
                spec="iso4",
                returns="U=X, V=Z",
            ),
        ],
    ),
    Identity(
        id="mont.xtpl.closed",
        source=f"{CH}, Appendix A",
        statement="The closed form gives $x([3]P)$ for $(A_{24} : C_{24}) = (a - 2 : 4)$.",
        expected="proved",
        bindings=[
            Binding(
                "U = X*(16*A24*X*Z^3 - C24*(X - 3*Z)*(X + Z)^3)^2; V = Z*(16*A24*X^3*Z + "
                "C24*(3*X - Z)*(X + Z)^3)^2",
                spec="xtpl",
                inputs=_APPENDIX,
                returns="U=X, V=Z",
            )
        ],
    ),
    _TRIPLE,
    _TRIPLE.transcribed(
        statement="With $C_1$ read as $C_{24}$.", expected="refuted", old="K1=A+2*C", new="K1=4*C"
    ),
    Identity(
        id="mont.xtpl.7m5s",
        source=f"{CH}, Appendix A, second tripling",
        statement="The register program gives $x([3]P)$.",
        expected="proved",
        bindings=[
            Binding(multiples.xtpl, spec="xtpl", inputs=_APPENDIX, returns="X, Z", cost="7M+5S+10a")
        ],
    ),
    _X5,
    _X5.transcribed(
        statement="With the thirteenth assignment $R_2 = R_2^2$.",
        expected="refuted",
        binding=1,
        old="R2 = R3^2",
        new="R2 = R2^2",
    ),
    Identity(
        id="mont.x7",
        source=f"{CH}, Appendix A",
        statement="The register program gives $x([7]P)$.",
        expected="proved",
        bindings=[
            Binding(
                multiples.xmul7, spec="xmul:7", inputs=_APPENDIX, returns="X, Z", cost="14M+9S+18a"
            )
        ],
    ),
    Primality(
        id="param.p751.ch",
        source=f"{CH}, §6",
        statement=r"$2^{372} \cdot 3^{239} - 1$ is prime.",
        expected="proved",
        number="2^372*3^239-1",
    ),
    Primality(
        id="param.p751.ch.as_transcribed",
        source=f"{CH}, §6",
        statement=r"$2^{372} \cdot 3^{329} - 1$ is prime.",
        expected="refuted",
        number="2^372*3^329-1",
    ),
]
