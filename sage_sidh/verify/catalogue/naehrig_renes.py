"""The formulas of Naehrig and Renes, "Dual isogenies and their application to public-key
compression for isogeny-based cryptography"."""

from functools import partial
from typing import Any

from sage_sidh.formulas import affine, duals, elligator, isogenies, montgomery, odd, precomputed
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import chains, descent, figures, pairings, residues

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


def _e0_equation_at_image(x: Any, y: Any) -> Any:
    u, v = affine.distort(x, y)
    return v**2 - (u**3 + u)


def _weierstrass_equation_at_image(x: Any, y: Any) -> Any:
    u, v = affine.e6_to_weierstrass(x, y)
    return v**2 - (u**3 - 11 * u + 14)


_FOUR = Identity(
    id="dual.four",
    source=f"{NR}, Proposition 6",
    statement=r"With $f_2 = -x\prod (x x_T - 1)/(x - x_T)$, so that $f_2(1) = 1$ and "
    r"$\hat{a} = 4x_R^4 - 2$, $\hat{f}_2 \circ f_2 = x([4]\,\cdot)$.",
    expected="proved",
    bindings=[
        Binding(
            "u = -xP*((xP*xK - 1)/(xP - xK))^2*(xP*xK2 - 1)/(xP - xK2); k = 4*(1 - xK^4); U "
            "= (u + 1)^2*((u + 1)^2 - k*u); V = k*u*(u - 1)^2; w = ((xK^2 - 1)*U + (xK^2 + "
            "1)*V)/(2*xK*V)",
            spec="dual4",
            returns="w=x",
        ),
        Binding(_four_then_dual, spec="dual4", returns="X, Z"),
    ],
)
_CACHE = Identity(
    id="dual.four.cache",
    source=f"{NR}, §3.2",
    statement="From the cached $X_R^2$, $Z_R^2$ and $X_R + Z_R$ the constants cost 1S + 3A.",
    expected="proved",
    bindings=[
        Binding(
            duals.dual4_constants_cached,
            spec="free:XK,ZK",
            inputs="XK2=XK^2, ZK2=ZK^2, total=XK+ZK",
            returns="XK^2 - ZK^2, XK^2 + ZK^2, 2*XK*ZK",
            cost="1S+3a",
        )
    ],
)
_ROOT = Identity(
    id="mont.biquadratic.root",
    source=f"{NR}, §4.1",
    statement=r"$x_{U-V} = (b \pm \sqrt{b^2 - ac})/a$, and the root is $2y_U y_V$. The "
    "paper's count, a root and 6M + 5S + 15A, is for projective inputs; ours is "
    "for affine ones, without the root.",
    expected="proved",
    bindings=[
        Binding(
            "r = 2*yP*yQ; b = (xP*xQ + 1)*(xP + xQ) + 2*a*xP*xQ; c2 = (xP - xQ)^2; c0 = "
            "(xP*xQ - 1)^2; D = b^2 - c2*c0 - r^2; w = (b + r)/c2",
            spec="xdiff",
            returns="D=0, w=x",
        ),
        Binding(
            montgomery.difference_from_root,
            spec="xdiff",
            inputs="root=2*yP*yQ",
            returns="X, Z",
            cost="6M+5S+15a",
            comparable=False,
        ),
        Binding(montgomery.biquadratic_discriminant, spec="xdiff", returns="(4*yP*yQ)^2"),
    ],
)
_RECOVER = Identity(
    id="mont.recover_y",
    source=f"{NR}, §4.1, equation (4)",
    statement="$y_2 = (x_1 x_2 x_3 (x_1 - x_2)^2 - x_2^2 y_1^2 - x_1^2 f(x_2))/(2 x_1 x_2 y_1)$.",
    expected="proved",
    bindings=[
        Binding(montgomery.recover_y, spec="recover_y", returns="y"),
        Binding(
            "f = xQ^3 + a*xQ^2 + xQ; w = (xP*xQ*xD*(xP - xQ)^2 - xQ^2*yP^2 - xP^2*f)/(2*xP*xQ*yP)",
            spec="recover_y",
            returns="w=y",
        ),
    ],
)
_TWISTED = Identity(
    id="affine.double.twisted",
    source=f"{NR}, §5.3, Algorithm 2",
    statement=r"The same for a point $(w, iz)$, if the table holds $z = y/i$ and $\kappa = "
    "(3w^2 + a)/2z$.",
    expected="proved",
    bindings=[
        Binding(
            precomputed.twisted_doubling_step,
            spec="affine.double",
            inputs="z=y/i, kappa=i*slope",
            returns="-f",
        )
    ],
)
_SLOPE = Identity(
    id="affine.triple.slope",
    source=f"{NR}, §5.4",
    statement=r"On $y^2 = x^3 + x$ the tangent has slope $\lambda_1 = (3x^2 + 1)/2y$, and "
    "the row of the table follows.",
    expected="proved",
    bindings=[
        Binding("m = (3*x^2 + 1)/(2*y)", spec="affine.triple", returns="m=m1"),
        Binding(
            affine.tripling_row,
            spec="affine.triple",
            returns="x3, y3, m1, m2, n1, n2, x2*x3, x2 + x3",
        ),
    ],
)
_PSI = Identity(
    id="affine.triple.psi",
    source=f"{NR}, §5.2 and §5.4",
    statement=r"$\psi(x, y) = (-x, iy)$ maps $y^2 = x^3 + x$ to itself.",
    expected="proved",
    bindings=[
        Binding(affine.distort, spec="free:x,y", returns="-x, i*y"),
        Binding(_e0_equation_at_image, spec="point", returns="0", assume="a=0"),
        Binding("u = -x; v = i*y; w = v^2 - u^3 - u", spec="affine.triple", returns="w=0"),
    ],
)
_VERTICAL = Identity(
    id="affine.triple.psi.vertical",
    source=f"{NR}, §5.4",
    statement=r"For $\psi(P)$ the verticals multiply to $x_U^2 + x_{23} + x_{2p3} x_U$.",
    expected="proved",
    bindings=[
        Binding(
            "v = xU2 + x23 + x2p3*xU", spec="affine.triple", inputs=_ROW, returns="v=g_verticals"
        )
    ],
)
_LAST = Identity(
    id="affine.triple.last",
    source=f"{NR}, §5.4, Algorithm 3, lines 14 to 20",
    statement=r"The last step multiplies $f^3$ by $\pm l (x_U - x) \overline{(x_U - x_2)}$, "
    r"for the tangent $l$ and the row in the order $(x, y, \lambda_1, x_2)$. At "
    r"order 3, $x_2 = x$, so this is $l$ times an element of $\mathbb{F}_p$.",
    expected="proved",
    bindings=[
        Binding(
            precomputed.last_tripling_step,
            spec="affine.last3",
            inputs="slope=m1, x2=x2",
            returns="-f, g",
        )
    ],
)

CLAIMS: list[Claim] = [
    Experiment(
        id="tate.adjoint",
        source=f"{NR}, §2 and §5.1",
        statement=r"$\tau(\phi S, T) = \tau(S, \hat\phi T)$ and $\tau(\phi P, \phi Q) = \tau(P, "
        r"Q)^{\deg \phi}$.",
        expected="tested",
        run=pairings.adjoint,
        scope="isogenies of degrees 2^4 and 3^3 over GF(431^2)",
    ),
    Experiment(
        id="dual.chain",
        source=f"{NR}, Proposition 3",
        statement=r"The duals of the steps, in reverse, undo a chain: $\hat\phi \circ \phi = "
        r"[\ell^e]$.",
        expected="tested",
        run=chains.duals,
        scope="every kernel P + [k]Q of orders 2^4, 3^3, 2^3, 3^2 and 5^2, each at one point of "
        "order p + 1",
        exhaustive=True,
    ),
    WrittenProof(
        id="dual.odd",
        source=f"{NR}, Proposition 5",
        statement=r"For independent $R$, $S$ of odd prime order and $\ker\phi = \langle R "
        r"\rangle$, the abscissa of the dual is the same product over $\langle \phi(S) "
        r"\rangle$.",
        expected="argued",
        lemmas=("odd.map", "odd.lemma.one", "dual.odd.three", "dual.chain"),
        steps=(
            r"By odd.map the product over $\langle \phi(S) \rangle$ is an isogeny $\bar\phi$ of "
            r"Montgomery curves. The kernel of $\bar\phi \circ \phi$ is $E[\ell]$, so it is "
            r"$[\ell]$ followed by an isomorphism, which acts on abscissas as $x \mapsto ux + r$.",
            r"Both maps fix 0, and by odd.lemma.one they fix 1. So does $[\ell]$, since those are "
            r"abscissas of points of orders 2 and 4. Hence $u = 1$ and $r = 0$.",
        ),
    ),
    Identity(
        id="dual.odd.three",
        source=f"{NR}, Proposition 5",
        statement=r"In degree 3, $x(\phi(S)) = -1/3x_R$, and the product over it undoes $\phi$.",
        expected="proved",
        bindings=[
            Binding("w = -1/(3*xK)", spec="dual3", returns="w=xT"),
            Binding(_three_dual, spec="dual3", returns="X, Z"),
            Binding(duals.dual3_point, spec="dual3", inputs="ratio=(xK+1)/(xK-1)", returns="X, Z"),
        ],
    ),
    Identity(
        id="dual.three.cost",
        source=f"{NR}, §3.1",
        statement="A first and a later evaluation of a dual 3-isogeny, by the program that the "
        "paper cites.",
        expected="proved",
        bindings=[
            Binding(_three_dual, spec="dual3", returns="X, Z", cost="4M+2S+4a"),
            Binding(
                odd.odd_point,
                spec="dual3",
                inputs="kernel1=XT+ZT, kernel2=XT-ZT",
                returns="X, Z",
                cost="4M+2S+2a",
                options={"kernel": 2},
            ),
        ],
    ),
    _FOUR,
    _FOUR.transcribed(
        statement=r"With $f_2 = x\prod (x x_T - 1)/(x - x_T)$, which has $f_2(1) = -1$.",
        expected="refuted",
        old="u = -xP",
        new="u = xP",
    ),
    Identity(
        id="dual.four.parts",
        source=f"{NR}, proof of Proposition 6",
        statement="$x_{[2]R} = (x_R + 1/x_R)/2$. The two maps compose to $X/Z$, which is the "
        "4-isogeny whose kernel has $x = 1$.",
        expected="proved",
        bindings=[
            Binding("w = (xK + 1/xK)/2", spec="iso4.curve", returns="w=xK2"),
            Binding(
                "u = (x - 1)^2/x; w = (u + 4)*(u + a + 2)/((2 - a)*u)",
                spec="iso4.origin",
                returns="w=x",
            ),
            Binding(isogenies.iso4_origin, spec="iso4.origin", returns="A, C, X, Z"),
        ],
    ),
    Identity(
        id="dual.four.parts.y",
        source=f"{NR}, proof of Proposition 6",
        statement="With their ordinates, the two maps land on $y^2 = x(x + 4)(x + a + 2)$, and "
        "then on the twist by $1/(2 - a)$ of the curve with coefficient $2(a + 6)/(a "
        "- 2)$.",
        expected="proved",
        bindings=[
            Binding(
                "u = (x - 1)^2/x; v = y*(1 - 1/x^2); e1 = v^2 - u*(u + 4)*(u + a + 2); s = (u + "
                "4)*(u + a + 2)/((2 - a)*u); t = v/(2 - a)*(1 - 4*(2 + a)/u^2); e2 = t^2/(2 - "
                "a) - (s^3 + 2*(a + 6)/(a - 2)*s^2 + s)",
                spec="point",
                returns="e1=0, e2=0",
            )
        ],
    ),
    Identity(
        id="dual.four.constants",
        source=f"{NR}, §3.2",
        statement="$(K_0, K_1, K_2) = (X_R^2 - Z_R^2, X_R^2 + Z_R^2, 2X_R Z_R)$.",
        expected="proved",
        bindings=[
            Binding(
                duals.dual4_constants,
                spec="free:XK,ZK",
                returns="XK^2 - ZK^2, XK^2 + ZK^2, 2*XK*ZK",
                cost="3S+4a",
            )
        ],
    ),
    Identity(
        id="dual.four.eval",
        source=f"{NR}, §3.2",
        statement="The register program takes the image of $P$ under Vélu's 4-isogeny to "
        "$x([4]P)$.",
        expected="proved",
        bindings=[
            Binding(
                duals.dual4_point,
                spec="dual4",
                inputs="A24plus=A+2*C, C24=4*C, K0=XK^2-ZK^2, K1=XK^2+ZK^2, K2=2*XK*ZK",
                returns="X, Z",
                cost="7M+2S+6a",
            )
        ],
    ),
    _CACHE,
    _CACHE.transcribed(
        statement="The third cached value is $2X_R Z_R$.",
        expected="refuted",
        old="total=XK+ZK",
        new="total=2*XK*ZK",
    ),
    Identity(
        id="dual.four.y",
        source=f"{NR}, Proposition 6",
        statement=r"The dual of $(f_2, yf_2')$ has the ordinate $y\hat{f}_2'/4$.",
        expected="proved",
        bindings=[Binding(duals.dual4_ordinate, spec="dual4", returns="y")],
    ),
    Identity(
        id="dual.two",
        source=f"{NR}, Proposition 7",
        statement=r"$f_2 = x(x x_R - 1)/(x - x_R)$ has codomain $\hat{a} = 2(1 - 2x_R^2)$ and "
        r"dual $(x + 1)^2/4x_R x$. Both compositions are $x([2]\,\cdot)$.",
        expected="proved",
        bindings=[
            Binding(isogenies.iso2_curve, spec="iso2.curve", returns="A + 2*C, 4*C", sign=-1),
            Binding(isogenies.iso2_point, spec="iso2", returns="X, Z", sign=-1),
            Binding("w = (x + 1)^2/(4*xK*x)", spec="dual2", returns="w=x", sign=-1),
            Binding(_two_then_dual, spec="dual2", returns="X, Z", sign=-1),
            Binding(_dual_then_two, spec="xdbl", inputs="xK=C", returns="X, Z", assume="a=2-4*C^2"),
        ],
    ),
    Identity(
        id="dual.two.parts.y",
        source=f"{NR}, proof of Proposition 7",
        statement=r"With $s^2 = \hat{a}^2 - 4$, the two maps land on the twist by $1/s$ of the "
        r"curve with coefficient $-2\hat{a}/s$. Here $\hat{a} = C + 1/C$ and $s = C - "
        "1/C$.",
        expected="proved",
        bindings=[
            Binding(
                "s = C - 1/C; u = ((x - 1)^2/x + a + 2)/s; v = y*(1 - 1/x^2)/s; e = v^2/s - "
                "(u^3 - 2*a/s*u^2 + u)",
                spec="point",
                returns="e=0",
                assume="a=C+1/C",
            )
        ],
    ),
    Identity(
        id="dual.two.eval",
        source=f"{NR}, §3.3",
        statement="The register program takes the image of $P$ under Vélu's 2-isogeny to "
        "$x([2]P)$.",
        expected="proved",
        bindings=[
            Binding(duals.dual2_point, spec="dual2", returns="X, Z", cost="2M+2S+3a", sign=-1)
        ],
    ),
    Identity(
        id="dual.two.y",
        source=f"{NR}, Proposition 7",
        statement=r"The dual of $(f_2, yf_2')$ has the ordinate $y\hat{f}_2'/2$.",
        expected="proved",
        bindings=[Binding(duals.dual2_ordinate, spec="dual2", returns="y", sign=-1)],
    ),
    Identity(
        id="iso2.from_e0",
        source=f"{NR}, §5.2",
        statement=r"The 2-isogeny $\chi$ with kernel $(i, 0)$ goes from $a = 0$ to $a = 6$.",
        expected="proved",
        bindings=[
            Binding(isogenies.iso2_from_e0, spec="iso2", returns="X, Z", assume="xK=i", sign=-1),
            Binding("b = 6; c = a", spec="iso2.curve", returns="b=a, c=0", assume="xK=i", sign=-1),
        ],
    ),
    Experiment(
        id="basis.trials",
        source=f"{NR}, §4",
        statement="A first basis point takes 9/8 trials on average, and a second one 3/2.",
        expected="tested",
        run=residues.expected_trials,
        scope="all pairs of classes in E/3E",
        exhaustive=True,
    ),
    Identity(
        id="mont.biquadratic",
        source=f"{NR}, §4.1",
        statement=r"$ax^2 - 2bx + c$ vanishes at $x_{U \pm V}$.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.biquadratic,
                spec="xdiff",
                returns="(xP - xQ)^2, (xP - xQ)^2*(xS + xD)/2, (xP - xQ)^2*xS*xD",
            )
        ],
    ),
    _ROOT,
    Identity(
        id="mont.biquadratic.root.as_transcribed",
        source=f"{NR}, §4.1",
        statement=r"$x_{U-V} = (-b \pm \sqrt{b^2 - 4ac})/2a$. Those are the roots of $ax^2 + bx "
        "+ c$.",
        expected="refuted",
        bindings=[
            Binding(
                "b = (xP*xQ + 1)*(xP + xQ) + 2*a*xP*xQ; w = (xP - xQ)^2*xD^2 + b*xD + (xP*xQ - "
                "1)^2",
                spec="xdiff",
                returns="w=0",
            )
        ],
    ),
    Identity(
        id="mont.difference",
        source=f"{NR}, §4.1, equation (3)",
        statement="$x_3 = (x_2 y_1 + x_1 y_2)^2/(x_1 x_2 (x_1 - x_2)^2)$, also when expanded.",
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
    _RECOVER,
    _RECOVER.transcribed(
        statement="With $+ x_1^2 f(x_2)$.",
        expected="refuted",
        binding=1,
        old="- xP^2*f",
        new="+ xP^2*f",
    ),
    Identity(
        id="entangled.difference.nr",
        source=f"{NR}, §4.2",
        statement="For an entangled basis, $x_3 = f(x_1)(1 + t)^2/(x_1 - x_2)^2$.",
        expected="proved",
        bindings=[
            Binding(
                "w = (x1^3 + a*x1^2 + x1)*(1 + t)^2/(x1 - x2)^2",
                spec="entangled",
                inputs="t=u0*r",
                returns="w=x",
            ),
            Binding(elligator.entangled_difference, spec="entangled", returns="X, Z"),
        ],
    ),
    Experiment(
        id="descent.tate",
        source=f"{NR}, §4.3",
        statement=r"The tangent at $T$ of order 3, raised to $(p^2 - 1)/3$, is $\tau(T, U)$. It "
        r"is 1 exactly if $[2^{e_2} 3^{e_3 - 1}]U \in \langle T \rangle$.",
        expected="tested",
        run=descent.tangent_is_pairing,
        scope="143 points and the four subgroups of order 3 of a curve over GF(71^2)",
    ),
    Experiment(
        id="descent.coordinates",
        source=f"{NR}, §4.3",
        statement=r"For $h_0 = \tau(\bar{T}, S)$ and $[2^{e_2}]U = [a]S + [b]T$: $\tau(\bar{S}, "
        r"U)^{2^{e_2}} = h_0^{-b}$ and $\tau(\bar{T}, U)^{2^{e_2}} = h_0^a$. With $h_0 "
        r"= \tau(\bar{S}, T)$ the signs are exchanged.",
        expected="tested",
        run=descent.coordinates,
        scope="81 points of a curve over GF(71^2)",
    ),
    Identity(
        id="mont.e6_weierstrass",
        source=f"{NR}, §5.2",
        statement=r"$(x, y) \mapsto (x + 2, y)$ maps $E_6$ to $y^2 = x^3 - 11x + 14$.",
        expected="proved",
        bindings=[
            Binding(affine.e6_to_weierstrass, spec="free:x,y", returns="x + 2, y"),
            Binding(_weierstrass_equation_at_image, spec="point", returns="0", assume="a=6"),
        ],
    ),
    Identity(
        id="affine.tangent",
        source=f"{NR}, §5.3",
        statement="The affine doubling, whose tangent has divisor $2(P) + (-[2]P) - 3(O)$.",
        expected="proved",
        bindings=[Binding(affine.tangent, spec="tangent", returns="x, y, slope, intercept")],
    ),
    Identity(
        id="affine.chord",
        source=f"{NR}, §5.4",
        statement="The affine addition, whose chord has divisor $(P) + (Q) + (-P - Q) - 3(O)$.",
        expected="proved",
        bindings=[
            Binding(
                affine.chord,
                spec="chord",
                inputs="x1=xP, y1=yP, x2=xQ, y2=yQ",
                returns="x, y, slope, intercept",
            ),
            Binding(
                affine._third_point,
                spec="chord",
                inputs="x1=xP, y1=yP, x2=xQ, slope=(yQ-yP)/(xQ-xP)",
                returns="x, y, slope, intercept",
            ),
        ],
    ),
    Identity(
        id="affine.double",
        source=f"{NR}, §5.3, Algorithm 1",
        statement=r"A step gives $-f^2 l \bar{v}$, which is Miller's $f^2 l/v$ times an element "
        r"of $\mathbb{F}_p$. The last one multiplies by a vertical.",
        expected="proved",
        bindings=[
            Binding(
                precomputed.doubling_step, spec="affine.double", returns="-f", cost="2M+1S+2m+6ap"
            ),
            Binding(
                precomputed.first_doubling_step,
                spec="affine.double",
                returns="-f",
                cost="3M+1S+8ap",
            ),
            Binding(precomputed.last_doubling_step, spec="miller.last2", returns="f"),
        ],
    ),
    _TWISTED,
    _TWISTED.transcribed(
        statement=r"With $z = y$ and $\kappa = (3w^2 + a)/2z$.",
        expected="refuted",
        old="z=y/i, kappa=i*slope",
        new="z=y, kappa=slope",
    ),
    _SLOPE,
    _SLOPE.transcribed(statement=r"$\lambda_1 = 3x^2/2y$.", expected="refuted", old=" + 1", new=""),
    Identity(
        id="affine.triple",
        source=f"{NR}, §5.4, Algorithm 3",
        statement=r"A step gives $f^3 l_1 l_2 \bar{v}_2 \bar{v}_3$, for $P$ and for $\psi(P)$: "
        r"Miller's value times an element of $\mathbb{F}_p$.",
        expected="proved",
        bindings=[
            Binding(precomputed.tripling_step, spec="affine.triple", inputs=_ROW, returns="f, g")
        ],
    ),
    _PSI,
    _PSI.transcribed(
        statement=r"$\psi(x, y) = (x, iy)$.",
        expected="refuted",
        binding=2,
        old="u = -x",
        new="u = x",
    ),
    Identity(
        id="affine.triple.psi.line",
        source=f"{NR}, §5.4",
        statement=r"For $\psi(P)$ the lines multiply to $(-i\lambda_1 x + in_1 - y)(-i\lambda_2 "
        "x + in_2 - y)$.",
        expected="proved",
        bindings=[
            Binding(
                "w = (-i*m1*xU + i*n1 - yU)*(-i*m2*xU + i*n2 - yU)",
                spec="affine.triple",
                returns="w=g_lines",
            )
        ],
    ),
    _VERTICAL,
    _VERTICAL.transcribed(
        statement="$v = x_U^2 - x_{23} + x_{2p3} x_U$.",
        expected="refuted",
        old="+ x23",
        new="- x23",
    ),
    _LAST,
    _LAST.transcribed(
        statement=r"With the row read as $(x, y, x_2, \lambda_1)$.",
        expected="refuted",
        old="slope=m1, x2=x2",
        new="slope=x2, x2=m1",
    ),
    Identity(
        id="affine.triple.cost",
        source=f"{NR}, §5.4",
        statement=r"One step for $P$ and $\psi(P)$ at one point. We read the $2s$ of our text as "
        r"two squarings in $\mathbb{F}_{p^2}$, as its total of $68m$ for two points "
        "shows.",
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
    ),
    Experiment(
        id="affine.loop",
        source=f"{NR}, §5.3 and §5.4",
        statement="The whole table-driven loops give Sage's reduced Tate pairings, for both "
        "basis points.",
        expected="tested",
        run=partial(pairings.table_loops, (2, 3)),
        scope="orders 2^e and 3^e for six small primes, multiples of the basis included",
    ),
    *(
        Experiment(
            id=f"tables.{name}",
            source=f"{NR}, §6.2, Table 3",
            statement=statement,
            expected="tested",
            run=run,
            scope="the four primes",
            exhaustive=True,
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
