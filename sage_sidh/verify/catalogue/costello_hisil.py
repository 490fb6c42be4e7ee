"""The formulas of Costello and Hisil, "A simple and compact algorithm for SIDH with arbitrary
degree isogenies". Their Theorem 1 is in :mod:`~sage_sidh.verify.catalogue.odd_theorem`."""

from functools import partial
from typing import Any

from sage_sidh.formulas import isogenies, montgomery, multiples, odd
from sage_sidh.verify.claims import Case, Claim, Experiment, Identity
from sage_sidh.verify.experiments import chains, figures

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


_X5 = Identity(
    "mont.x5",
    f"{CH}, Appendix A",
    "The register program gives $x([5]P)$, once its thirteenth assignment is $R_2 = R_3^2$.",
    Case(multiples.xmul5, "xmul:5", _APPENDIX, "X, Z", "11M+6S+14a"),
)
_TRIPLE = Identity(
    "mont.xtpl.9m2s",
    f"{CH}, Appendix A, first tripling",
    "The register program gives $x([3]P)$. We read $C_1$, which our text does not define, as "
    "$K_1 = A_{24} + C_{24}$.",
    Case(multiples.xtpl_9m2s, "xtpl", _APPENDIX, "X, Z", "9M+2S+16a"),
)
_P751 = Experiment(
    "param.p751.ch",
    f"{CH}, §6",
    r"$2^{372} \cdot 3^{239} - 1$ is prime.",
    partial(figures.is_prime, 239),
    "the one number",
    exhaustive=True,
)

CLAIMS: list[Claim] = [
    Identity(
        "mont.sum_difference",
        f"{CH}, §2, equation (1)",
        r"$x_{P \pm Q} (x_P - x_Q)^2 x_P x_Q = B (x_P y_Q \mp x_Q y_P)^2$ on $By^2 = f(x)$.",
        Case(
            "d = (xP - xQ)^2 * xP * xQ; s = B*(xP*vQ - xQ*vP)^2 / d; t = B*(xP*vQ + xQ*vP)^2 / d",
            "xdiff",
            "B=1/t^2, vP=t*yP, vQ=t*yQ",
            "s=xS, t=xD",
        ),
    ),
    Identity(
        "mont.xadd",
        f"{CH}, §2, equation (2)",
        "$x_{P+Q} x_{P-Q} = (x_P x_Q - 1)^2/(x_P - x_Q)^2$.",
        Case(montgomery.xadd, "xadd", "", "X, Z", "4M+2S+6a"),
        Case("w = (xP*xQ - 1)^2 / (xP - xQ)^2", "xadd", "", "w=xS*xD"),
    ),
    Identity(
        "mont.xdbl",
        f"{CH}, §2, equation (2)",
        "$x_{[2]P} = (x^2 - 1)^2/(4x(x^2 + ax + 1))$.",
        Case(montgomery.xdbl_minus, "xdbl", _MINUS, "X, Z", "4M+2S+4a"),
        Case(montgomery.xdbl, "xdbl", "A24plus=A+2*C, C24=4*C", "X, Z"),
        Case("w = (x^2 - 1)^2 / (4*x*(x^2 + a*x + 1))", "xdbl", "", "w=x"),
    ),
    Identity(
        "mont.j",
        f"{CH}, §2",
        "$j = 256(a^2 - 3)^3/(a^2 - 4)$.",
        Case(montgomery.j_invariant, "j", "", "j"),
    ),
    Identity(
        "mont.psi3",
        f"{CH}, §2, equation (4)",
        r"$\psi_3 = 3x^4 + 4ax^3 + 6x^2 - 1$, since $x_P - x_{[2]P} = \psi_3/4f$.",
        Case("w = x - (3*x^4 + 4*a*x^3 + 6*x^2 - 1) / (4*x*(x^2 + a*x + 1))", "xdbl", "", "w=x"),
    ),
    Identity(
        "mont.psi5",
        f"{CH}, §2, equation (4)",
        r"The 5-division polynomial satisfies $x_{[2]P} - x_{[3]P} = \psi_5/(4f\psi_3^2)$.",
        Case(
            "p = 5*x^12 + 20*a*x^11 + (16*a^2 + 62)*x^10 + 80*a*x^9 - 105*x^8 - 360*a*x^7; "
            "p -= 60*(5 + 4*a^2)*x^6 + 16*a*(23 + 4*a^2)*x^5 + 5*(25 + 32*a^2)*x^4; "
            "p -= 140*a*x^3 + 50*x^2 - 1; "
            "w = p / (4*x*(x^2 + a*x + 1)*(3*x^4 + 4*a*x^3 + 6*x^2 - 1)^2)",
            "xmultiples:3",
            "",
            "w=x2-x3",
        ),
    ),
    Identity(
        "mont.a_from_alpha",
        f"{CH}, §4, equation (10)",
        r"$(a : 1) = (X_\alpha^2 + Z_\alpha^2 : -X_\alpha Z_\alpha)$ for a point of order 2.",
        Case(montgomery.a_from_alpha, "two_torsion", "X=XK, Z=ZK", "A, C", "2S+5a"),
    ),
    Identity(
        "mont.a24_from_alpha",
        f"{CH}, §4",
        "$(a - 2 : 4) = ((X + Z)^2 : (X - Z)^2 - (X + Z)^2)$ for a point of order 2.",
        Case(montgomery.a24_from_alpha, "two_torsion", "X=XK, Z=ZK", "A-2*C, 4*C", "2S+3a"),
    ),
    Identity(
        "mont.a_from_three_x",
        f"{CH}, Remark 5, equation (11)",
        "$a = (1 - x_P x_Q - x_P x_D - x_Q x_D)^2/(4 x_P x_Q x_D) - x_P - x_Q - x_D$ for "
        "$D = P - Q$. The paper prints no projective program, so the one counted is ours.",
        Case(
            "p = XP*XQ; q = ZP*ZQ; s = (XP + ZP)*(XQ + ZQ) - p - q; u = p*XD; v = q*ZD; "
            "w = s*XD; m = p*ZD + w - v; u = 4*u; A = m^2 - u*(s*ZD + q*XD); C = u*v",
            "coefficient",
            "",
            "A=A, C=C",
            "8M+5S+11a",
            comparable=False,
        ),
        Case(montgomery.a_from_three_x, "coefficient", "", "a"),
    ),
    Identity(
        "odd.projective",
        f"{CH}, §5, equation (12)",
        r"$(X - Z)(X_i + Z_i) \pm (X + Z)(X_i - Z_i)$ are twice $XX_i - ZZ_i$ and $XZ_i - X_iZ$.",
        Case(
            "p = (X - Z)*(Xi + Zi); q = (X + Z)*(Xi - Zi); s = p + q; d = p - q",
            "free:X,Z,Xi,Zi",
            "",
            "s=2*(X*Xi-Z*Zi), d=2*(X*Zi-Xi*Z)",
        ),
    ),
    Identity(
        "odd.crisscross",
        f"{CH}, Algorithm 1",
        r"CrissCross returns $(\alpha\delta + \beta\gamma, \alpha\delta - \beta\gamma)$.",
        Case(
            odd.crisscross,
            "free:alpha,beta,gamma,delta",
            "",
            "alpha*delta+beta*gamma, alpha*delta-beta*gamma",
            "2M+2a",
        ),
    ),
    Identity(
        "odd.kernel_points",
        f"{CH}, Algorithm 2",
        r"KernelPoints returns $x([i]P)$ for $i \le d$, in $4(d-1)M + 2(d-1)S + 2(3d-4)a$. "
        "Shown for $d = 2, 3, 4$; each further turn of its loop is mont.xadd.",
        *(
            Case(
                odd.kernel_points,
                f"xmultiples:{d}",
                f"XK=X, ZK=Z, {_MINUS}",
                ", ".join(f"X{k}, Z{k}" for k in range(1, d + 1)),
                f"{4 * (d - 1)}M+{2 * (d - 1)}S+{2 * (3 * d - 4)}a",
                {"d": d},
            )
            for d in (2, 3, 4)
        ),
    ),
    Identity(
        "odd.eval",
        f"{CH}, Algorithm 3",
        "OddIsogeny evaluates equation (6) in $4dM + 2S + 2(d+1)a$. Shown for $d = 1, 2, 3$; each "
        "further turn of its loop is odd.projective.",
        *(
            Case(
                odd.odd_point,
                f"product:{d}",
                _kernel(d),
                "X, Z",
                f"{4 * d}M+2S+{2 * d + 2}a",
                {"kernel": 2 * d},
            )
            for d in (1, 2, 3)
        ),
    ),
    Identity(
        "odd.simultaneous",
        f"{CH}, Algorithm 4",
        "SimultaneousOddIsogeny is Vélu's isogeny, shown in degrees 3 and 5, and treats its points "
        "independently. The total in our text, $2((d+1)n + 3d - 4)$ additions, is ours without "
        "the $2d$ of line 2.",
        Case(
            odd.odd_isogeny,
            "iso:5",
            f"points1=X, points2=Z, {_MINUS}",
            "X, Z",
            "12M+4S+10a",
            {"points": 2, "d": 2},
        ),
        Case(
            odd.odd_isogeny,
            "iso:3",
            f"points1=X, points2=Z, {_MINUS}",
            "X, Z",
            None,
            {"points": 2, "d": 1},
        ),
        Case(
            _each_alone,
            "free:XK,ZK,A24minus,C24,points1,points2,points3,points4",
            "",
            "0, 0, 0, 0",
            options={"points": 4, "d": 1},
        ),
    ),
    Experiment(
        "odd.chain",
        f"{CH}, Algorithm 5",
        r"The simple loop, carrying the curve as a point of order 2, gives the isogeny of degree "
        r"$\ell^e$ that Sage gives.",
        chains.simple_loop,
        "kernels of order 3^3, 5^2 and 7^2",
    ),
    Identity(
        "mont.ladder",
        f"{CH}, §5, equation (13)",
        "The ladder gives $x([n]P)$. Shown for $n = 5$ and 6; each step is mont.xadd or mont.xdbl.",
        *(Case(multiples.xmul, f"xmul:{n}", _APPENDIX, "X, Z", options={"n": n}) for n in (5, 6)),
    ),
    Identity(
        "iso3.curve",
        f"{CH}, Appendix A",
        "The codomain of a 3-isogeny is $(a' - 2 : 4) = ((X + Z)(Z - 3X)^3 : 16XZ^3)$.",
        Case(isogenies.iso3_curve, "iso3.curve", "", "A-2*C, 4*C, XK-ZK, XK+ZK", "2M+3S+14a"),
        Case("p = (XK + ZK)*(ZK - 3*XK)^3; q = 16*XK*ZK^3", "iso3.curve", "", "p=A-2*C, q=4*C"),
    ),
    Identity(
        "iso3.point",
        f"{CH}, Table 3",
        "Algorithm 3 with $d = 1$ evaluates the 3-isogeny.",
        Case(
            odd.odd_point, "iso3", "kernel1=XK+ZK, kernel2=XK-ZK", "X, Z", "4M+2S+4a", {"kernel": 2}
        ),
    ),
    Identity(
        "iso4.curve",
        f"{CH}, Appendix A",
        "The codomain of a 4-isogeny is $(a' - 2 : 4) = (X^4 - Z^4 : Z^4)$. The paper counts the "
        "product by 4 as one addition.",
        Case(isogenies.iso4_curve, "iso4.curve", "", "A-2*C, 4*C, 4*ZK^2, XK-ZK, XK+ZK", "4S+4a"),
    ),
    Identity(
        "iso4.point",
        f"{CH}, Appendix A",
        "The register program and the closed form both map onto that codomain.",
        Case(isogenies.iso4_point, "iso4", "K1=4*ZK^2, K2=XK-ZK, K3=XK+ZK", "X, Z", "6M+2S+6a"),
        Case(
            "p = 2*XK*ZK; q = XK^2 + ZK^2; U = X*(p*Z - q*X)*(XK*X - ZK*Z)^2; "
            "V = Z*(p*X - q*Z)*(ZK*X - XK*Z)^2",
            "iso4",
            "",
            "U=X, V=Z",
        ),
    ),
    Identity(
        "mont.xtpl.closed",
        f"{CH}, Appendix A",
        "The closed form gives $x([3]P)$ for $(A_{24} : C_{24}) = (a - 2 : 4)$.",
        Case(
            "U = X*(16*A24*X*Z^3 - C24*(X - 3*Z)*(X + Z)^3)^2; "
            "V = Z*(16*A24*X^3*Z + C24*(3*X - Z)*(X + Z)^3)^2",
            "xtpl",
            _APPENDIX,
            "U=X, V=Z",
        ),
    ),
    _TRIPLE,
    _TRIPLE.transcribed("With $C_1$ read as $C_{24}$.", "R4 * K1", "R4 * (K1 - A24)"),
    Identity(
        "mont.xtpl.7m5s",
        f"{CH}, Appendix A, second tripling",
        "The register program gives $x([3]P)$.",
        Case(multiples.xtpl, "xtpl", _APPENDIX, "X, Z", "7M+5S+10a"),
    ),
    _X5,
    _X5.transcribed("With the thirteenth assignment $R_2 = R_2^2$.", "R2 = R3**2", "R2 = R2**2"),
    Identity(
        "mont.x7",
        f"{CH}, Appendix A",
        "The register program gives $x([7]P)$.",
        Case(multiples.xmul7, "xmul:7", _APPENDIX, "X, Z", "14M+9S+18a"),
    ),
    _P751,
    _P751.transcribed(r"$2^{372} \cdot 3^{329} - 1$ is prime.", partial(figures.is_prime, 329)),
]
