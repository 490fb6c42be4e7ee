"""The formulas of Pereira, Doliskani and Jao, "x-only point addition formula and faster torsion
basis generation in compressed SIKE"."""

from functools import partial

from sage_sidh.formulas import elligator, montgomery, roots
from sage_sidh.verify.claims import Case, Claim, Experiment, Identity
from sage_sidh.verify.experiments import chains, descent, pairings, residues

PDJ = "Pereira–Doliskani–Jao"

_SCALARS = "free:k,a0,b0,a1,b1,S1,S2"
_KERNEL = "K=a0*S1+b0*S2+k*(a1*S1+b1*S2)"

_Y1 = Identity(
    "entangled.points",
    f"{PDJ}, §2",
    r"$y_1 = \sqrt{x_1^3 + ax_1^2 + x_1}$.",
    Case("w = x1^3 + a*x1^2 + x1", "entangled", "", "w=y1^2"),
)
_Y2 = Identity(
    "entangled.points.y2",
    f"{PDJ}, §2",
    "$(ur^2 x_1, u_0 r y_1)$ is on the curve, and $ur^2 x_1 = -a - x_1$.",
    Case("u = u0^2*r^2*x1; v = u0*r*y1; e = v^2 - (u^3 + a*u^2 + u)", "entangled", "", "u=x2, e=0"),
)
_VALUE = Identity(
    "entangled.decompress_y",
    f"{PDJ}, Algorithm 3.1, line 4",
    "$y^2 = x((x + a)x + 1)$.",
    Case(montgomery.curve_value, "point", "", "y^2"),
)
_ROOT = Identity(
    "entangled.decompress_y.root",
    f"{PDJ}, Algorithm 3.1, line 14",
    r"When $\alpha^2 \ne z$ the root is $-\beta - \alpha i$.",
    Case(
        "beta = d/(2*alpha); y = -beta - alpha*i; w = y^2",
        "fp2",
        "d=2*re*im, alpha=im, a=r",
        "w=z^2",
    ),
    Case(roots.root_if_nonresidue, "fp2", "b=2*re*im, alpha=im", "-z"),
)
_COMPLETE = Identity(
    "mont.complete_point",
    f"{PDJ}, Algorithm 5.1",
    r"The affine point is $(x/z, \sqrt{rr}/z^2)$, with $rr = xz(axz + (x + iz)(x - iz))$.",
    Case(montgomery.complete_point, "point", "", "x, y"),
    Case(montgomery.ordinate_square, "point", "", "root^2"),
    Case("p = X*Z; rr = p*(a*p + (X + i*Z)*(X - i*Z))", "point", "", "rr=root^2"),
)
_SOUNDNESS = Experiment(
    "validate.soundness",
    f"{PDJ}, §6",
    r"Altered scalars pass for at most half of all $t$, and for at most one $t$ if $\beta$ or "
    r"$\delta$ "
    "is odd.",
    partial(residues.forgeries, unconditional=False),
    "every alteration modulo 8",
    exhaustive=True,
)
_STEP = Case(montgomery.xdbladd, "xdbladd", "a24=(a+2)/4", "X2, Z2, X, Z")
_LADDER = Identity(
    "mont.xdbladd", f"{PDJ}, Algorithm B.1", "The step gives $x([2]P)$ and $x(P + Q)$.", _STEP
)
_CONSTANT = Identity(
    "mont.xdbladd.constant", f"{PDJ}, Algorithm B.1, input", "Its constant is $(a + 2)/4$.", _STEP
)

CLAIMS: list[Claim] = [
    Experiment(
        "entangled.basis",
        f"{PDJ}, Theorem 1",
        "If $x_1 = -a/(1 + t^2)$ is a non-square on the curve, it and $x_2 = -x_1 - a$ give a "
        "basis of the 2-power torsion.",
        descent.entangled,
        "every t with t^2 outside GF(p), on every curve of the class with a ≠ 0, for p = 23",
        exhaustive=True,
    ),
    _Y1,
    _Y1.transcribed(r"$y_1 = \sqrt{x_1}$.", "x1^3 + a*x1^2 + x1", "x1"),
    _Y2,
    _Y2.transcribed("$y_2 = u_0 r y_1^5$, where the 5 is a footnote mark.", "u0*r*y1", "u0*r*y1^5"),
    Identity(
        "entangled.difference",
        f"{PDJ}, §2, equations (1) and (2)",
        "$x(S_2 - S_1) = f(x_1)(u_0 r + 1)^2/(x_2 - x_1)^2$.",
        Case(
            "u = ((y2 + y1)/(x2 - x1))^2 - a - x1 - x2; w = (x1^3 + a*x1^2 + x1)*(u0*r + 1)^2/(x2 "
            "- x1)^2",
            "entangled",
            "",
            "u=x, w=x",
        ),
    ),
    Identity(
        "entangled.add",
        f"{PDJ}, Algorithm 2.1",
        "The program gives $x(S_1 - S_2)$. Its line 8 squares $Z$, and $r$ is an input too.",
        Case(elligator.entangled_difference, "entangled", "", "X, Z"),
    ),
    _VALUE,
    _VALUE.transcribed(
        r"$t = x \cdot (x + a) \cdot x + 1$.", "x * ((x + a) * x + 1)", "x * (x + a) * x + 1"
    ),
    _ROOT,
    _ROOT.transcribed(r"The root is $-\beta - ai$, with $a$ from the curve.", "alpha*i", "a*i"),
    Identity(
        "entangled.decompress_x",
        f"{PDJ}, Algorithm 3.2 and equation (4)",
        "$x_1 = -av$ and $x_2 = -x_1 - a$ cost one product.",
        Case(elligator.elligator_pair, "entangled", "", "x1, x2", "1M"),
    ),
    Identity(
        "decompress.two",
        f"{PDJ}, Algorithm 3.3",
        "Each branch gives a unit multiple of the kernel generator, where its inverse exists. For "
        "an even secret it does: see decompress.scalar.units.",
        Case(
            "t1 = b0/a0; t2 = a1/a0; t3 = b1/a0; u = 1 + k*t2; K = (S1 + (t1 + k*t3)/u*S2)*u*a0",
            _SCALARS,
            "",
            _KERNEL,
        ),
        Case(
            "t1 = a0/b0; t2 = a1/b0; t3 = b1/b0; u = 1 + k*t3; K = (S2 + (t1 + k*t2)/u*S1)*u*b0",
            _SCALARS,
            "",
            _KERNEL,
        ),
    ),
    Identity(
        "entangled.cost",
        f"{PDJ}, §3.1, equations (3) and (5)",
        r"The itemised costs sum to $(2e_2 + 4e_3 + 23)m$, and with an inversion of $150m$ the "
        r"ratio for "
        "p751 is $624 + 1/3$.",
        Case(
            "power = (e2 - 2) + 2*e3; m = 3 + 9 + 2 + power + 1 + power + 1 + 1 + 4 + 6; "
            "ratio = (2*372 + 4*239 + 23 + 150)/3",
            "free:e2,e3",
            "",
            "m=2*e2+4*e3+23, ratio=624+1/3",
        ),
    ),
    Identity(
        "elligator.base_point",
        f"{PDJ}, Algorithms 4.1, 5.2 and B.5",
        "$f(-x - a) = Ur^2 f(x)$ for $x = -av$, so for a non-square $U$ one of the two is on the "
        "curve. Its order is not guaranteed: compression tests it.",
        Case(
            "x = -a/(1 + U*r^2); w = -x - a; q = (w^3 + a*w^2 + w)/(x^3 + a*x^2 + x)",
            "free:a,U,r",
            "",
            "q=U*r^2",
        ),
    ),
    Identity(
        "compress.reverse",
        f"{PDJ}, §5, equation (6)",
        "If $(c_j, d_j)$ is the inverse matrix, $(-d_0, -c_1, c_0)/d_1 = (b_0, a_1, b_1)/a_0$.",
        Case(
            "D = a0*b1 - a1*b0; c0 = b1/D; d0 = -b0/D; c1 = -a1/D; d1 = a0/D; "
            "R1 = c0*P + d0*Q; R2 = c1*P + d1*Q; t1 = -d0/d1; t2 = -c1/d1; t3 = c0/d1",
            _SCALARS,
            "P=a0*S1+b0*S2, Q=a1*S1+b1*S2",
            "R1=S1, R2=S2, t1=b0/a0, t2=a1/a0, t3=b1/a0",
        ),
    ),
    Experiment(
        "compress.reverse.pairings",
        f"{PDJ}, §5, equation (6)",
        r"For $R = [c]P + [d]Q$ and $h_0 = e(P, Q)$: $e(P, R) = h_0^d$ and $e(Q, R) = h_0^{-c}$.",
        partial(pairings.reverse_exponents, cleared=True),
        "the 9-torsion of a curve over GF(71^2)",
        exhaustive=True,
    ),
    Experiment(
        "compress.cofactor",
        f"{PDJ}, §5",
        r"Leaving the cofactor in $S$ gives $\hat{h} = h^{2^{-e_2}}$, a common factor that "
        r"cancels.",
        partial(pairings.reverse_exponents, cleared=False),
        "81 points of a curve over GF(71^2)",
    ),
    Identity(
        "decompress.three",
        f"{PDJ}, §5, equation (7)",
        "$S_1 + (1 + k a_1/a_0)^{-1}(b_0 + k b_1)/a_0 \\cdot S_2$ generates the kernel, where the "
        "inverse exists. For a secret that 3 divides it does: see decompress.scalar.units.",
        Case("u = 1 + k*a1/a0; K = (S1 + (b0/a0 + k*b1/a0)/u*S2)*u*a0", _SCALARS, "", _KERNEL),
    ),
    _COMPLETE,
    _COMPLETE.transcribed(
        r"The point is $(x, \sqrt{rr})$ for any $z \ne 0$.",
        "X * inverse, root * inverse**2",
        "X, root",
    ),
    Identity(
        "validate.combined",
        f"{PDJ}, §6, equations (8), (9) and (10)",
        "An honest ciphertext satisfies equation (9), and equation (10) where $a_0 + ta_1$ is a "
        "unit.",
        Case(
            "u = a0 + k*a1; L = u*S1 + (b0 + k*b1)*S2; K = u*(S1 + (b0 + k*b1)/u*S2)",
            _SCALARS,
            "",
            f"{_KERNEL}, L{_KERNEL[1:]}",
        ),
    ),
    _SOUNDNESS,
    _SOUNDNESS.transcribed(
        "Altered scalars pass with probability at most $2^{-e_2}$.",
        partial(residues.forgeries, unconditional=True),
    ),
    _LADDER,
    _LADDER.transcribed("With line 11 as $A_{24} + t_2$.", "a24 * cross", "a24 + cross"),
    _CONSTANT,
    _CONSTANT.transcribed("Its constant is $a + 2/4$.", "(a+2)/4", "a+2/4"),
    Experiment(
        "mont.ladder3",
        f"{PDJ}, Algorithm B.2",
        "The three-point ladder gives $x(P + [m]Q)$.",
        chains.three_point_ladder,
        "every m below the order 432 of a basis",
        exhaustive=True,
    ),
    Experiment(
        "entangled.generate",
        f"{PDJ}, Algorithms B.3 and B.4",
        "The table that the character of $a$ selects gives a non-square $x$, and the search gives "
        "a basis. As it reads in our text, line 18 of B.3 divides by zero when "
        r"$t \in \mathbb{F}_p$ is a non-residue; see fp2.sqrt.branches.",
        descent.generated_bases,
        "every curve of the class with a ≠ 0, for p = 47",
        exhaustive=True,
    ),
]
