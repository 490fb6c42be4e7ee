"""The formulas of Naehrig and Renes, "Dual isogenies and their application to public-key
compression for isogeny-based cryptography"."""

from functools import partial
from typing import Any

from sage_sidh.formulas import affine, duals, isogenies, montgomery, odd, precomputed
from sage_sidh.verify.claims import Argument, Case, Claim, Experiment, Identity
from sage_sidh.verify.experiments import chains, descent, figures, pairings, residues

NR = "Naehrig–Renes"

_ROW = "xU2=xU^2, l1=m1, l2=m2, x23=x2*x3, x2p3=x2+x3"


def _four_then_dual(XK: Any, ZK: Any, xP: Any) -> Any:
    A24, C24, *constants = isogenies.iso4_curve(XK, ZK)
    image = isogenies.iso4_point(xP, 1, *constants)
    return duals.dual4_point(*image, A24 + C24, C24, *duals.dual4_constants(XK, ZK))


def _two_then_dual(XK: Any, ZK: Any, xP: Any) -> Any:
    return duals.dual2_point(*isogenies.iso2_point(xP, 1, XK, ZK), XK, ZK)


def _dual_then_two(X: Any, Z: Any, xK: Any) -> Any:
    return isogenies.iso2_point(*duals.dual2_point(X, Z, xK, 1), xK, 1)


def _three_dual(X: Any, Z: Any, XT: Any, ZT: Any) -> Any:
    return odd.odd_point(X, Z, *odd.sums_and_differences(XT, ZT))


_FOUR = Identity(
    "dual.four",
    f"{NR}, Proposition 6",
    r"With $f_2 = -x\prod (x x_T - 1)/(x - x_T)$, so that $f_2(1) = 1$ and $\hat{a} = 4x_R^4 - 2$, "
    r"$\hat{f}_2 \circ f_2 = x([4]\,\cdot)$.",
    Case(
        "u = -xP*((xP*xK - 1)/(xP - xK))^2*(xP*xK2 - 1)/(xP - xK2); k = 4*(1 - xK^4); "
        "U = (u + 1)^2*((u + 1)^2 - k*u); V = k*u*(u - 1)^2; "
        "w = ((xK^2 - 1)*U + (xK^2 + 1)*V)/(2*xK*V)",
        "dual4",
        "",
        "w=x",
    ),
    Case(_four_then_dual, "dual4", "", "X, Z"),
)
_CACHE = Identity(
    "dual.four.cache",
    f"{NR}, §3.2",
    "From the cached $X_R^2$, $Z_R^2$ and $X_R + Z_R$ the constants cost 1S + 3A.",
    Case(
        duals.dual4_constants_cached,
        "free:XK,ZK",
        "XK2=XK^2, ZK2=ZK^2, total=XK+ZK",
        "XK^2-ZK^2, XK^2+ZK^2, 2*XK*ZK",
        "1S+3a",
    ),
)
_ROOT = Identity(
    "mont.biquadratic.root",
    f"{NR}, §4.1",
    r"$x_{U-V} = (b \pm \sqrt{b^2 - ac})/a$, and the root is $2y_U y_V$. The paper's count, a "
    r"root and "
    "6M + 5S + 15A, is for projective inputs; ours is for affine ones, without the root.",
    Case(
        "r = 2*yP*yQ; b = (xP*xQ + 1)*(xP + xQ) + 2*a*xP*xQ; c2 = (xP - xQ)^2; "
        "c0 = (xP*xQ - 1)^2; D = b^2 - c2*c0 - r^2; w = (b + r)/c2",
        "xdiff",
        "",
        "D=0, w=x",
    ),
    Case(
        montgomery.difference_from_root,
        "xdiff",
        "root=2*yP*yQ",
        "X, Z",
        "6M+5S+15a",
        comparable=False,
    ),
)
_RECOVER = Identity(
    "mont.recover_y",
    f"{NR}, §4.1, equation (4)",
    "$y_2 = (x_1 x_2 x_3 (x_1 - x_2)^2 - x_2^2 y_1^2 - x_1^2 f(x_2))/(2 x_1 x_2 y_1)$.",
    Case(montgomery.recover_y, "recover_y", "", "y"),
)
_TWISTED = Identity(
    "affine.double.twisted",
    f"{NR}, §5.3, Algorithm 2",
    r"The same for a point $(w, iz)$, if the table holds $z = y/i$ and $\kappa = (3w^2 + a)/2z$.",
    Case(precomputed.twisted_doubling_step, "affine.double", "z=y/i, kappa=i*slope", "-f"),
)
_SLOPE = Identity(
    "affine.triple.slope",
    f"{NR}, §5.4",
    r"On $y^2 = x^3 + x$ the tangent has slope $\lambda_1 = (3x^2 + 1)/2y$, and the row of the "
    r"table "
    "follows.",
    Case("m = (3*x^2 + 1)/(2*y)", "affine.triple", "", "m=m1"),
    Case(affine.tripling_row, "affine.triple", "", "x3, y3, m1, m2, n1, n2, x2*x3, x2+x3"),
)
_PSI = Identity(
    "affine.triple.psi",
    f"{NR}, §5.2 and §5.4",
    r"$\psi(x, y) = (-x, iy)$ maps $y^2 = x^3 + x$ to itself.",
    Case("u = -x; v = i*y; w = v^2 - u^3 - u", "affine.triple", "", "w=0"),
)
_VERTICAL = Identity(
    "affine.triple.psi.vertical",
    f"{NR}, §5.4",
    r"For $\psi(P)$ the verticals multiply to $x_U^2 + x_{23} + x_{2p3} x_U$.",
    Case("v = xU2 + x23 + x2p3*xU", "affine.triple", _ROW, "v=g_verticals"),
)
_LAST = Identity(
    "affine.triple.last",
    f"{NR}, §5.4, Algorithm 3, lines 14 to 20",
    r"The last step multiplies $f^3$ by $\pm l (x_U - x) \overline{(x_U - x_2)}$, for the tangent "
    r"$l$ and the row in the order $(x, y, \lambda_1, x_2)$. At order 3, $x_2 = x$, so this is $l$ "
    r"times an element of $\mathbb{F}_p$.",
    Case(precomputed.last_tripling_step, "affine.last3", "slope=m1, x2=x2", "-f, g"),
)

CLAIMS: list[Claim] = [
    Experiment(
        "tate.adjoint",
        f"{NR}, §2 and §5.1",
        r"$\tau(\phi S, T) = \tau(S, \hat\phi T)$ and $\tau(\phi P, \phi Q) = \tau(P, Q)^{\deg "
        r"\phi}$.",
        pairings.adjoint,
        "isogenies of degrees 2^4 and 3^3 over GF(431^2)",
    ),
    Experiment(
        "dual.chain",
        f"{NR}, Proposition 3",
        r"The duals of the steps, in reverse, undo a chain: $\hat\phi \circ \phi = [\ell^e]$.",
        chains.duals,
        "every kernel P + [k]Q of orders 2^4, 3^3, 2^3, 3^2 and 5^2, each at one point of order p "
        "+ 1",
        exhaustive=True,
    ),
    Argument(
        "dual.odd",
        f"{NR}, Proposition 5",
        r"For independent $R$, $S$ of odd prime order and $\ker\phi = \langle R \rangle$, the "
        r"abscissa of the dual is the same product over $\langle \phi(S) \rangle$.",
        ("odd.map", "odd.lemma.one", "dual.odd.three", "dual.chain"),
        (
            r"By odd.map the product over $\langle \phi(S) \rangle$ is an isogeny $\bar\phi$ of "
            r"Montgomery curves. The kernel of $\bar\phi \circ \phi$ is $E[\ell]$, so it is "
            r"$[\ell]$ followed by an isomorphism, which acts on abscissas as $x \mapsto ux + r$.",
            r"Both maps fix 0, and by odd.lemma.one they fix 1. So does $[\ell]$, since those are "
            r"abscissas of points of orders 2 and 4. Hence $u = 1$ and $r = 0$.",
        ),
    ),
    Identity(
        "dual.odd.three",
        f"{NR}, Proposition 5",
        r"In degree 3, $x(\phi(S)) = -1/3x_R$, and the product over it undoes $\phi$.",
        Case("w = -1/(3*xK)", "dual3", "", "w=xT"),
        Case(_three_dual, "dual3", "", "X, Z"),
    ),
    Identity(
        "dual.three.cost",
        f"{NR}, §3.1",
        "A first and a later evaluation of a dual 3-isogeny, by the program that the paper cites.",
        Case(_three_dual, "dual3", "", "X, Z", "4M+2S+4a"),
        Case(
            odd.odd_point,
            "dual3",
            "kernel1=XT+ZT, kernel2=XT-ZT",
            "X, Z",
            "4M+2S+2a",
            {"kernel": 2},
        ),
    ),
    _FOUR,
    _FOUR.transcribed(
        r"With $f_2 = x\prod (x x_T - 1)/(x - x_T)$, which has $f_2(1) = -1$.", "u = -xP", "u = xP"
    ),
    Identity(
        "dual.four.parts",
        f"{NR}, proof of Proposition 6",
        "$x_{[2]R} = (x_R + 1/x_R)/2$. The two maps compose to $X/Z$, which is the 4-isogeny "
        "whose kernel has $x = 1$.",
        Case("w = (xK + 1/xK)/2", "iso4.curve", "", "w=xK2"),
        Case("u = (x - 1)^2/x; w = (u + 4)*(u + a + 2)/((2 - a)*u)", "iso4.origin", "", "w=x"),
        Case(isogenies.iso4_origin, "iso4.origin", "", "A, C, X, Z"),
    ),
    Identity(
        "dual.four.parts.y",
        f"{NR}, proof of Proposition 6",
        r"With their ordinates, the two maps land on $y^2 = x(x + 4)(x + a + 2)$, and then on the "
        r"twist by $1/(2 - a)$ of the curve with coefficient $2(a + 6)/(a - 2)$.",
        Case(
            "u = (x - 1)^2/x; v = y*(1 - 1/x^2); e1 = v^2 - u*(u + 4)*(u + a + 2); "
            "s = (u + 4)*(u + a + 2)/((2 - a)*u); t = v/(2 - a)*(1 - 4*(2 + a)/u^2); "
            "e2 = t^2/(2 - a) - (s^3 + 2*(a + 6)/(a - 2)*s^2 + s)",
            "point",
            "",
            "e1=0, e2=0",
        ),
    ),
    Identity(
        "dual.four.constants",
        f"{NR}, §3.2",
        "$(K_0, K_1, K_2) = (X_R^2 - Z_R^2, X_R^2 + Z_R^2, 2X_R Z_R)$.",
        Case(duals.dual4_constants, "free:XK,ZK", "", "XK^2-ZK^2, XK^2+ZK^2, 2*XK*ZK", "3S+4a"),
    ),
    Identity(
        "dual.four.eval",
        f"{NR}, §3.2",
        "The register program takes the image of $P$ under Vélu's 4-isogeny to $x([4]P)$.",
        Case(
            duals.dual4_point,
            "dual4",
            "A24plus=A+2*C, C24=4*C, K0=XK^2-ZK^2, K1=XK^2+ZK^2, K2=2*XK*ZK",
            "X, Z",
            "7M+2S+6a",
        ),
    ),
    _CACHE,
    _CACHE.transcribed("The third cached value is $2X_R Z_R$.", "total=XK+ZK", "total=2*XK*ZK"),
    Identity(
        "dual.four.y",
        f"{NR}, Proposition 6",
        r"The dual of $(f_2, yf_2')$ has the ordinate $y\hat{f}_2'/4$.",
        Case(duals.dual4_ordinate, "dual4", "", "y"),
    ),
    Identity(
        "dual.two",
        f"{NR}, Proposition 7",
        r"$f_2 = x(x x_R - 1)/(x - x_R)$ has codomain $\hat{a} = 2(1 - 2x_R^2)$ and dual "
        r"$(x + 1)^2/4x_R x$. Both compositions are $x([2]\,\cdot)$.",
        Case(isogenies.iso2_curve, "iso2.curve", "", "A+2*C, 4*C", sign=-1),
        Case(isogenies.iso2_point, "iso2", "", "X, Z", sign=-1),
        Case("w = (x + 1)^2/(4*xK*x)", "dual2", "", "w=x", sign=-1),
        Case(_two_then_dual, "dual2", "", "X, Z", sign=-1),
        Case(_dual_then_two, "xdbl", "xK=C", "X, Z", assume="a=2-4*C^2"),
    ),
    Identity(
        "dual.two.parts.y",
        f"{NR}, proof of Proposition 7",
        r"With $s^2 = \hat{a}^2 - 4$, the two maps land on the twist by $1/s$ of the curve with "
        r"coefficient $-2\hat{a}/s$. Here $\hat{a} = C + 1/C$ and $s = C - 1/C$.",
        Case(
            "s = C - 1/C; u = ((x - 1)^2/x + a + 2)/s; v = y*(1 - 1/x^2)/s; "
            "e = v^2/s - (u^3 - 2*a/s*u^2 + u)",
            "point",
            "",
            "e=0",
            assume="a=C+1/C",
        ),
    ),
    Identity(
        "dual.two.eval",
        f"{NR}, §3.3",
        "The register program takes the image of $P$ under Vélu's 2-isogeny to $x([2]P)$.",
        Case(duals.dual2_point, "dual2", "", "X, Z", "2M+2S+3a", sign=-1),
    ),
    Identity(
        "dual.two.y",
        f"{NR}, Proposition 7",
        r"The dual of $(f_2, yf_2')$ has the ordinate $y\hat{f}_2'/2$.",
        Case(duals.dual2_ordinate, "dual2", "", "y", sign=-1),
    ),
    Identity(
        "iso2.from_e0",
        f"{NR}, §5.2",
        r"The 2-isogeny $\chi$ with kernel $(i, 0)$ goes from $a = 0$ to $a = 6$.",
        Case(isogenies.iso2_from_e0, "iso2", "", "X, Z", assume="xK=i", sign=-1),
        Case("b = 6; c = a", "iso2.curve", "", "b=a, c=0", assume="xK=i", sign=-1),
    ),
    Experiment(
        "basis.trials",
        f"{NR}, §4",
        "A first basis point takes 9/8 trials on average, and a second one 3/2.",
        residues.expected_trials,
        "all pairs of classes in E/3E",
        exhaustive=True,
    ),
    Identity(
        "mont.biquadratic",
        f"{NR}, §4.1",
        r"$ax^2 - 2bx + c$ vanishes at $x_{U \pm V}$.",
        Case(
            montgomery.biquadratic, "xdiff", "", "(xP-xQ)^2, (xP-xQ)^2*(xS+xD)/2, (xP-xQ)^2*xS*xD"
        ),
    ),
    _ROOT,
    Identity(
        "mont.biquadratic.root.as_transcribed",
        f"{NR}, §4.1",
        r"$x_{U-V} = (-b \pm \sqrt{b^2 - 4ac})/2a$. Those are the roots of $ax^2 + bx + c$.",
        Case(
            "b = (xP*xQ + 1)*(xP + xQ) + 2*a*xP*xQ; w = (xP - xQ)^2*xD^2 + b*xD + (xP*xQ - 1)^2",
            "xdiff",
            "",
            "w=0",
        ),
    ),
    Identity(
        "mont.difference",
        f"{NR}, §4.1, equation (3)",
        "$x_3 = (x_2 y_1 + x_1 y_2)^2/(x_1 x_2 (x_1 - x_2)^2)$, also when expanded.",
        Case(
            "d = xP*xQ*(xP - xQ)^2; u = (xQ*yP + xP*yQ)^2/d; "
            "v = (xQ^2*yP^2 + xP^2*yQ^2 + 2*xP*xQ*yP*yQ)/d",
            "xdiff",
            "",
            "u=x, v=x",
        ),
    ),
    _RECOVER,
    _RECOVER.transcribed("With $+ x_1^2 f(x_2)$.", "- xP**2", "+ xP**2"),
    Identity(
        "entangled.difference.nr",
        f"{NR}, §4.2",
        "For an entangled basis, $x_3 = f(x_1)(1 + t)^2/(x_1 - x_2)^2$.",
        Case("w = (x1^3 + a*x1^2 + x1)*(1 + t)^2/(x1 - x2)^2", "entangled", "t=u0*r", "w=x"),
    ),
    Experiment(
        "descent.tate",
        f"{NR}, §4.3",
        r"The tangent at $T$ of order 3, raised to $(p^2 - 1)/3$, is $\tau(T, U)$. It is 1 "
        r"exactly if $[2^{e_2} 3^{e_3 - 1}]U \in \langle T \rangle$.",
        descent.tangent_is_pairing,
        "143 points and the four subgroups of order 3 of a curve over GF(71^2)",
    ),
    Experiment(
        "descent.coordinates",
        f"{NR}, §4.3",
        r"For $h_0 = \tau(\bar{T}, S)$ and $[2^{e_2}]U = [a]S + [b]T$: $\tau(\bar{S}, "
        r"U)^{2^{e_2}} = h_0^{-b}$ and $\tau(\bar{T}, U)^{2^{e_2}} = h_0^a$. With $h_0 = "
        r"\tau(\bar{S}, T)$ the signs are exchanged.",
        descent.coordinates,
        "81 points of a curve over GF(71^2)",
    ),
    Identity(
        "mont.e6_weierstrass",
        f"{NR}, §5.2",
        r"$(x, y) \mapsto (x + 2, y)$ maps $E_6$ to $y^2 = x^3 - 11x + 14$.",
        Case("u = x + 2; w = u^3 - 11*u + 14", "point", "", "w=y^2", assume="a=6"),
    ),
    Identity(
        "affine.tangent",
        f"{NR}, §5.3",
        "The affine doubling, whose tangent has divisor $2(P) + (-[2]P) - 3(O)$.",
        Case(affine.tangent, "tangent", "", "x, y, slope, intercept"),
    ),
    Identity(
        "affine.chord",
        f"{NR}, §5.4",
        "The affine addition, whose chord has divisor $(P) + (Q) + (-P - Q) - 3(O)$.",
        Case(affine.chord, "chord", "x1=xP, y1=yP, x2=xQ, y2=yQ", "x, y, slope, intercept"),
    ),
    Identity(
        "affine.double",
        f"{NR}, §5.3, Algorithm 1",
        r"A step gives $-f^2 l \bar{v}$, which is Miller's $f^2 l/v$ times an element of "
        r"$\mathbb{F}_p$. "
        "The last one multiplies by a vertical.",
        Case(precomputed.doubling_step, "affine.double", "", "-f", "2M+1S+2m+6ap"),
        Case(precomputed.first_doubling_step, "affine.double", "", "-f", "3M+1S+8ap"),
        Case(precomputed.last_doubling_step, "miller.last2", "", "f"),
    ),
    _TWISTED,
    _TWISTED.transcribed(
        r"With $z = y$ and $\kappa = (3w^2 + a)/2z$.", "z=y/i, kappa=i*slope", "z=y, kappa=slope"
    ),
    _SLOPE,
    _SLOPE.transcribed(r"$\lambda_1 = 3x^2/2y$.", " + 1", ""),
    Identity(
        "affine.triple",
        f"{NR}, §5.4, Algorithm 3",
        r"A step gives $f^3 l_1 l_2 \bar{v}_2 \bar{v}_3$, for $P$ and for $\psi(P)$: Miller's "
        r"value times an element of $\mathbb{F}_p$.",
        Case(precomputed.tripling_step, "affine.triple", _ROW, "f, g"),
    ),
    _PSI,
    _PSI.transcribed(r"$\psi(x, y) = (x, iy)$.", "u = -x", "u = x"),
    Identity(
        "affine.triple.psi.line",
        f"{NR}, §5.4",
        r"For $\psi(P)$ the lines multiply to $(-i\lambda_1 x + in_1 - y)(-i\lambda_2 x + in_2 - "
        r"y)$.",
        Case("w = (-i*m1*xU + i*n1 - yU)*(-i*m2*xU + i*n2 - yU)", "affine.triple", "", "w=g_lines"),
    ),
    _VERTICAL,
    _VERTICAL.transcribed("$v = x_U^2 - x_{23} + x_{2p3} x_U$.", "+ x23", "- x23"),
    _LAST,
    _LAST.transcribed(
        r"With the row read as $(x, y, x_2, \lambda_1)$.", "slope=m1, x2=x2", "slope=x2, x2=m1"
    ),
    Identity(
        "affine.triple.cost",
        f"{NR}, §5.4",
        r"One step for $P$ and $\psi(P)$ at one point. We read the $2s$ of our text as two "
        r"squarings in $\mathbb{F}_{p^2}$, as its total of $68m$ for two points shows.",
        Case(precomputed.tripling_step, "affine.triple", _ROW, "f, g", "8M+6m+2s+18ap"),
    ),
    Experiment(
        "affine.loop",
        f"{NR}, §5.3 and §5.4",
        "The whole table-driven loops give Sage's reduced Tate pairings, for both basis points.",
        partial(pairings.table_loops, (2, 3)),
        "orders 2^e and 3^e for six small primes, multiples of the basis included",
    ),
    *(
        Experiment(
            f"tables.{name}", f"{NR}, §6.2, Table 3", statement, run, "the four primes", True
        )
        for name, statement, run in (
            (
                "iso",
                "Dual chains store $5e_2$ elements, one fewer if $e_2$ is odd, and $4e_3$.",
                figures.dual_memory,
            ),
            (
                "pairing",
                "Apart from the zero ordinate that ends each doubling table, the line tables hold "
                "$6(e_2 - 1)$ and $6(e_3 - 1) + 4$ elements.",
                figures.pairing_memory,
            ),
            (
                "dlog.two",
                r"The 2-power logarithm tables hold $2 \cdot 2^w e_2/w$ elements.",
                partial(figures.log_memory, 2),
            ),
            (
                "dlog.three",
                r"The 3-power tables hold $4 \cdot 3^w \lceil e_3/w \rceil$ elements, or $2 \cdot "
                r"3^w e_3/w$ if "
                "$w$ divides $e_3$. Three entries in our text match a floor in place of the "
                "ceiling.",
                partial(figures.log_memory, 3),
            ),
        )
    ),
]
