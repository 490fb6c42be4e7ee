"""The formulas of Pereira, Doliskani and Jao, "x-only point addition formula and faster torsion
basis generation in compressed SIKE"."""

from functools import partial

from sage_sidh.formulas import elligator, montgomery, roots, scalars
from sage_sidh.verify.catalogue import kernels
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity
from sage_sidh.verify.catalogue.compression import elligator_candidates
from sage_sidh.verify.catalogue.experiments import chains, descent, pairings, residues

PDJ = "Pereira–Doliskani–Jao"


_Y1 = Identity(
    id="entangled.points",
    source=f"{PDJ}, §2",
    statement=r"$y_1 = \sqrt{x_1^3 + ax_1^2 + x_1}$.",
    expected="proved",
    bindings=[
        Binding("w = x1^3 + a*x1^2 + x1", spec="entangled", returns="w=y1^2"),
        Binding(montgomery.curve_value, spec="entangled", inputs="x=x1", returns="y1^2"),
    ],
)
_Y2 = Identity(
    id="entangled.points.y2",
    source=f"{PDJ}, §2",
    statement="$(ur^2 x_1, u_0 r y_1)$ is on the curve, and $ur^2 x_1 = -a - x_1$.",
    expected="proved",
    bindings=[
        Binding(
            "u = u0^2*r^2*x1; v = u0*r*y1; e = v^2 - (u^3 + a*u^2 + u)",
            spec="entangled",
            returns="u=x2, e=0",
        ),
        Binding(elligator.elligator_pair, spec="entangled", returns="x1, u0^2*r^2*x1"),
    ],
)
_VALUE = Identity(
    id="entangled.decompress_y",
    source=f"{PDJ}, Algorithm 3.1, line 4",
    statement="$y^2 = x((x + a)x + 1)$.",
    expected="proved",
    bindings=[
        Binding(montgomery.curve_value, spec="point", returns="y^2"),
        Binding("t = x*((x + a)*x + 1)", spec="point", returns="t=y^2"),
    ],
)
_ROOT = Identity(
    id="entangled.decompress_y.root",
    source=f"{PDJ}, Algorithm 3.1, line 14",
    statement=r"When $\alpha^2 \ne z$ the root is $-\beta - \alpha i$.",
    expected="proved",
    bindings=[
        Binding(
            "beta = d/(2*alpha); y = -beta - alpha*i; w = y^2",
            spec="fp2",
            inputs="d=2*re*im, alpha=im, a=r",
            returns="w=z^2",
        ),
        Binding(roots.root_if_nonresidue, spec="fp2", inputs="b=2*re*im, alpha=im", returns="-z"),
    ],
)
_COMPLETE = Identity(
    id="mont.complete_point",
    source=f"{PDJ}, Algorithm 5.1",
    statement=r"The affine point is $(x/z, \sqrt{rr}/z^2)$, with $rr = xz(axz + (x + iz)(x - "
    "iz))$.",
    expected="proved",
    bindings=[
        Binding(montgomery.complete_point, spec="point", returns="x, y"),
        Binding(montgomery.ordinate_square, spec="point", returns="root^2"),
        Binding("p = X*Z; rr = p*(a*p + (X + i*Z)*(X - i*Z))", spec="point", returns="rr=root^2"),
        Binding("u = X/Z; v = root/Z^2", spec="point", returns="u=x, v=y"),
    ],
)
_SOUNDNESS = Experiment(
    id="validate.soundness",
    source=f"{PDJ}, §6",
    statement="Altered scalars pass for at most half of all $t$, and for at most one $t$ if "
    r"$\beta$ or $\delta$ is odd.",
    expected="tested",
    run=residues.forgeries,
    scope="every alteration modulo 8",
    exhaustive=True,
)
_STEP = Binding(montgomery.xdbladd, spec="xdbladd", inputs="a24=(a+2)/4", returns="X2, Z2, X, Z")
_LADDER = Identity(
    id="mont.xdbladd",
    source=f"{PDJ}, Algorithm B.1",
    statement="The step gives $x([2]P)$ and $x(P + Q)$.",
    expected="proved",
    bindings=[
        _STEP,
        Binding(
            "p = (XP + ZP)^2; m = (XP - ZP)^2; t2 = p - m; s = a24*t2; U = p*m; V = (s + m)*t2",
            spec="xdbladd",
            inputs="a24=(a+2)/4",
            returns="U=X2, V=Z2",
        ),
    ],
)
_CONSTANT = Identity(
    id="mont.xdbladd.constant",
    source=f"{PDJ}, Algorithm B.1, input",
    statement="Its constant is $(a + 2)/4$.",
    expected="proved",
    bindings=[_STEP],
)

CLAIMS: list[Claim] = [
    Experiment(
        id="entangled.basis",
        source=f"{PDJ}, Theorem 1",
        statement="If $x_1 = -a/(1 + t^2)$ is a non-square on the curve, it and $x_2 = -x_1 - "
        "a$ give a basis of the 2-power torsion.",
        expected="tested",
        run=descent.entangled,
        scope="every t with t^2 outside GF(p), on every curve of the class with a ≠ 0, for p = 23",
        exhaustive=True,
    ),
    _Y1,
    _Y1.transcribed(
        statement=r"$y_1 = \sqrt{x_1}$.", expected="refuted", old="x1^3 + a*x1^2 + x1", new="x1"
    ),
    _Y2,
    _Y2.transcribed(
        statement="$y_2 = u_0 r y_1^5$, where the 5 is a footnote mark.",
        expected="refuted",
        old="u0*r*y1",
        new="u0*r*y1^5",
    ),
    Identity(
        id="entangled.difference",
        source=f"{PDJ}, §2, equations (1) and (2)",
        statement="$x(S_2 - S_1) = f(x_1)(u_0 r + 1)^2/(x_2 - x_1)^2$.",
        expected="proved",
        bindings=[
            Binding(
                "u = ((y2 + y1)/(x2 - x1))^2 - a - x1 - x2; w = (x1^3 + a*x1^2 + x1)*(u0*r + "
                "1)^2/(x2 - x1)^2",
                spec="entangled",
                returns="u=x, w=x",
            ),
            Binding(elligator.entangled_difference, spec="entangled", returns="X, Z"),
        ],
    ),
    Identity(
        id="entangled.add",
        source=f"{PDJ}, Algorithm 2.1",
        statement="The program gives $x(S_1 - S_2)$. Its line 8 squares $Z$, and $r$ is an "
        "input too.",
        expected="proved",
        bindings=[Binding(elligator.entangled_difference, spec="entangled", returns="X, Z")],
    ),
    _VALUE,
    _VALUE.transcribed(
        statement=r"$t = x \cdot (x + a) \cdot x + 1$.",
        expected="refuted",
        binding=1,
        old="x*((x + a)*x + 1)",
        new="x*(x + a)*x + 1",
    ),
    _ROOT,
    _ROOT.transcribed(
        statement=r"The root is $-\beta - ai$, with $a$ from the curve.",
        expected="refuted",
        old="alpha*i",
        new="a*i",
    ),
    Identity(
        id="entangled.decompress_x",
        source=f"{PDJ}, Algorithm 3.2 and equation (4)",
        statement="$x_1 = -av$ and $x_2 = -x_1 - a$ cost one product.",
        expected="proved",
        bindings=[Binding(elligator.elligator_pair, spec="entangled", returns="x1, x2", cost="1M")],
    ),
    Identity(
        id="decompress.two",
        source=f"{PDJ}, Algorithm 3.3",
        statement="Each branch gives a unit multiple of the kernel generator, where its inverse "
        "exists. For an even secret it does: see decompress.scalar.units.",
        expected="proved",
        bindings=[
            Binding(kernels.decompressed_by_a0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
            Binding(kernels.decompressed_by_b0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
        ],
    ),
    Identity(
        id="entangled.cost",
        source=f"{PDJ}, §3.1, equations (3) and (5)",
        statement="The itemised costs sum to $(2e_2 + 4e_3 + 23)m$, and with an inversion of "
        "$150m$ the ratio for p751 is $624 + 1/3$.",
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
    Identity(
        id="elligator.base_point",
        source=f"{PDJ}, Algorithms 4.1, 5.2 and B.5",
        statement="$f(-x - a) = Ur^2 f(x)$ for $x = -av$, so for a non-square $U$ one of the "
        "two is on the curve. Its order is not guaranteed: compression tests it.",
        expected="proved",
        bindings=[
            Binding(
                elligator_candidates,
                spec="free:a,U,r",
                inputs="u=U",
                returns="-a/(1 + U*r^2), U*r^2, U*r^2",
            )
        ],
    ),
    Identity(
        id="compress.reverse",
        source=f"{PDJ}, §5, equation (6)",
        statement="If $(c_j, d_j)$ is the inverse matrix, $(-d_0, -c_1, c_0)/d_1 = (b_0, a_1, "
        "b_1)/a_0$.",
        expected="proved",
        bindings=[
            Binding(
                scalars.reverse_decomposition,
                spec="free:c0,d0,c1,d1",
                inputs="minus_c0=-c0, minus_c1=-c1",
                returns="d1/(c0*d1 - c1*d0), -d0/(c0*d1 - c1*d0), -c1/(c0*d1 - c1*d0), "
                "c0/(c0*d1 - c1*d0)",
            ),
            Binding(scalars.determinant, spec=kernels.SYMBOLS, returns="a0*b1 - a1*b0"),
            Binding(kernels.recombined, spec="free:c0,d0,c1,d1,P,Q", returns="P, Q"),
            Binding(
                kernels.reversed_and_normalised,
                spec="free:c0,d0,c1,d1",
                returns="-d0/d1, -c1/d1, c0/d1",
            ),
        ],
    ),
    Experiment(
        id="compress.reverse.pairings",
        source=f"{PDJ}, §5, equation (6)",
        statement="For $R = [c]P + [d]Q$ and $h_0 = e(P, Q)$: $e(P, R) = h_0^d$ and $e(Q, R) = "
        "h_0^{-c}$.",
        expected="tested",
        run=partial(pairings.reverse_exponents, cleared=True),
        scope="the 9-torsion of a curve over GF(71^2)",
        exhaustive=True,
    ),
    Experiment(
        id="compress.cofactor",
        source=f"{PDJ}, §5",
        statement=r"Leaving the cofactor in $S$ gives $\hat{h} = h^{2^{-e_2}}$, a common factor "
        "that cancels.",
        expected="tested",
        run=partial(pairings.reverse_exponents, cleared=False),
        scope="81 points of a curve over GF(71^2)",
    ),
    Identity(
        id="decompress.three",
        source=f"{PDJ}, §5, equation (7)",
        statement=r"$S_1 + (1 + k a_1/a_0)^{-1}(b_0 + k b_1)/a_0 \cdot S_2$ generates the "
        "kernel, where the inverse exists. For a secret that 3 divides it does: see "
        "decompress.scalar.units.",
        expected="proved",
        bindings=[
            Binding(kernels.decompressed_by_a0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR)
        ],
    ),
    _COMPLETE,
    _COMPLETE.transcribed(
        statement=r"The point is $(x, \sqrt{rr})$ for any $z \ne 0$.",
        expected="refuted",
        binding=3,
        old="u = X/Z; v = root/Z^2",
        new="u = X; v = root",
    ),
    Identity(
        id="validate.combined",
        source=f"{PDJ}, §6, equations (8), (9) and (10)",
        statement="An honest ciphertext satisfies equation (9), and equation (10) where $a_0 + "
        "ta_1$ is a unit.",
        expected="proved",
        bindings=[
            Binding(
                "L = (a0 + k*a1)*S1 + (b0 + k*b1)*S2",
                spec=kernels.SYMBOLS,
                returns=f"L={kernels.GENERATOR}",
            ),
            Binding(kernels.folded, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
        ],
    ),
    _SOUNDNESS,
    _SOUNDNESS.transcribed(
        statement="Altered scalars pass with probability at most $2^{-e_2}$.",
        expected="refuted",
        run=residues.forgeries_pass_once,
    ),
    _LADDER,
    _LADDER.transcribed(
        statement="With line 11 as $A_{24} + t_2$.",
        expected="refuted",
        binding=1,
        old="a24*t2",
        new="a24 + t2",
    ),
    _CONSTANT,
    _CONSTANT.transcribed(
        statement="Its constant is $a + 2/4$.", expected="refuted", old="(a+2)/4", new="a+2/4"
    ),
    Experiment(
        id="mont.ladder3",
        source=f"{PDJ}, Algorithm B.2",
        statement="The three-point ladder gives $x(P + [m]Q)$.",
        expected="tested",
        run=chains.three_point_ladder,
        scope="every m below the order 432 of a basis",
        exhaustive=True,
    ),
    Experiment(
        id="entangled.generate",
        source=f"{PDJ}, Algorithms B.3 and B.4",
        statement="The table that the character of $a$ selects gives a non-square $x$, and the "
        "search gives a basis. As it reads in our text, line 18 of B.3 divides by "
        r"zero when $t \in \mathbb{F}_p$ is a non-residue; see fp2.sqrt.branches.",
        expected="tested",
        run=descent.generated_bases,
        scope="every curve of the class with a ≠ 0, for p = 47",
        exhaustive=True,
    ),
]
