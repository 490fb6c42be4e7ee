"""The formulas of Costello, Jao, Longa, Naehrig, Renes and Urbanik, "Efficient compression of SIDH
public keys"."""

from functools import partial
from typing import Any

from sage_sidh.formulas import affine, cyclotomic, elligator, miller, montgomery, roots
from sage_sidh.formulas.field import conjugate
from sage_sidh.verify.claims import Case, Claim, Experiment, Identity
from sage_sidh.verify.experiments import descent, figures, pairings, residues
from sage_sidh.verify.principles import Curve

CJL = "Costello–Jao–Longa–Naehrig–Renes–Urbanik"

_TANGENT = "lx=k*slope, ly=k, l0=-k*intercept"


def _candidates(a: Any, u: Any, r: Any) -> Any:
    v, w = elligator.elligator_pair(a, elligator.elligator_v(u, r))
    return v, w / v, montgomery.curve_value(w, a) / montgomery.curve_value(v, a)


def _add_origin(a: Any, x: Any, y: Any) -> Any:
    return Curve(a).chord((0, 0), (x, y)).total


def _inverse(z: Any) -> Any:
    return z * conjugate(z)


_SQRT = Identity(
    "fp2.sqrt",
    f"{CJL}, §3.1, equation (1)",
    r"Every square is $a + bi = (u + vi)^2$, and $(a \pm \sqrt{a^2 + b^2})/2$ is $u^2$ or $-v^2$. "
    r"With $\beta = b/2\alpha$, the root is $\alpha + \beta i$ if $\alpha = u$, and $\pm(\beta + "
    r"\alpha i)$ if $\alpha = v$.",
    Case(roots.root_if_nonresidue, "fp2", "b=2*re*im, alpha=im", "-z"),
    Case(roots.root_if_residue, "fp2", "b=2*re*im, alpha=re", "z"),
    Case(roots.norm, "fp2", "", "re^2+im^2"),
    Case(
        "s = u^2 + v^2; p = (u^2 - v^2 + s)/2; q = (u^2 - v^2 - s)/2",
        "free:u,v",
        "",
        "p=u^2, q=-v^2",
    ),
)
_UPDATE = Identity(
    "elligator.update",
    f"{CJL}, §3.1",
    r"Multiplying $a + bi$ by $(4 + i)r^2$ gives $(r^2(4a - b), r^2(a + 4b))$.",
    Case("k = r^2; w = k*(4*re - im) + i*k*(re + 4*im)", "fp2", "", "w=z*(4+i)*r^2"),
)
_SINGLE = Experiment(
    "descent.three.single",
    f"{CJL}, §3.3",
    r"If the value of one 3-torsion tangent at $R$ is not a cube, then $R \notin [3]E$.",
    partial(descent.one_tangent, converse=False),
    f"one tangent, at {descent.SCOPE} where it is finite and not 0",
    exhaustive=True,
)
_LINE = Identity(
    "miller.double.line",
    f"{CJL}, §4.1",
    r"$(-l_x x + l_y y + l_0)/(v_x x - v_0)$, with $v_x = l_y$, is the normalised function with "
    r"divisor "
    "$2(P) - ([2]P) - (O)$.",
    Case(miller.double_and_line, "miller.double", "", "_, _, _, _, lx, ly, l0, v0"),
)
_PARABOLA = Identity(
    "miller.triple.parabola",
    f"{CJL}, §4.1",
    "With $l_y = -8U_4^3$, the parabola has divisor $3(P) + (-[3]P) - 4(O)$. It is not "
    "normalised, so it must be taken at $(Q + T) - (T)$.",
    Case(miller.triple_and_parabola, "miller.triple", "", "_, _, _, _, ly, l2, l1, l0"),
)
_LOGS = Experiment(
    "compress.pairing_logs",
    f"{CJL}, §2",
    r"For $P = [\alpha]R_1 + [\beta]R_2$ and $e_0 = e(R_1, R_2)$: $e(R_1, P) = e_0^\beta$ and "
    r"$e(R_2, P) = e_0^{-\alpha}$.",
    partial(pairings.logs_of_pairings, other_point=False),
    "the 8-torsion of a curve over GF(71^2)",
    exhaustive=True,
)
_COST = Identity(
    "dlog.cost",
    f"{CJL}, §5.4, equation (6)",
    r"The recursion gives $\frac{e}{2}(e/w_1 + \dots + w_n - (n + 1))$ powerings by $\ell$. Shown "
    r"for "
    "$n = 3$.",
    Case(
        "L = e/2*(e/w1 + w1/w2 + w2/w3 + w3 - 4)",
        "free:e,w1,w2,w3",
        "",
        "L=e/2*(e/w1-1)+e/w1*(w1/2*(w1/w2-1)+w1/w2*(w2/2*(w2/w3-1)+w2/w3*(w3/2*(w3-1))))",
    ),
)
_DIVISIONS = Identity(
    "dlog.divisions",
    f"{CJL}, Remark 6",
    r"The nested bound on divisions is $e(1/w_1 + \dots + 1/w_n + 1)$. Shown for $n = 3$.",
    Case(
        "D = e*(1/w1 + 1/w2 + 1/w3 + 1)",
        "free:e,w1,w2,w3",
        "",
        "D=e/w1+e/w1*(w1/w2+w1/w2*(w2/w3+w2/w3*w3))",
    ),
)

CLAIMS: list[Claim] = [
    _LOGS,
    _LOGS.transcribed(
        r"$e(R_2, Q) = e_0^{-\alpha_P}$.", partial(pairings.logs_of_pairings, other_point=True)
    ),
    _SQRT,
    _SQRT.transcribed(
        r"The second root is $\pm(\beta - \alpha i)$.", "-beta, -alpha", "-beta, alpha"
    ),
    Experiment(
        "fp2.sqrt.branches",
        f"{CJL}, §3.1",
        r"The root with its branches is right for every square, those in $\mathbb{F}_p$ included, "
        r"where $\alpha$ may be 0; and a square is what has a square norm.",
        residues.square_roots,
        "every element of GF(p^2) for p = 7, 11, 23 and 43",
        exhaustive=True,
    ),
    Identity(
        "fp2.is_cube",
        f"{CJL}, §3.1",
        "$v^{(p^2-1)/3} = (v^p/v)^{(p+1)/3}$, where $v^p$ is the conjugate.",
        Case("n = (p - 1)*((p + 1)/3)", "free:p", "", "n=(p^2-1)/3"),
        Case(cyclotomic.to_norm_one, "fp2", "", "(re-i*im)/z"),
    ),
    Identity(
        "elligator.pair",
        f"{CJL}, §3.1, equation (2)",
        "For $v = -a/(1 + ur^2)$ and $v' = -v - a$: $v' = ur^2 v$ and $f(v') = ur^2 f(v)$.",
        Case(_candidates, "free:a,u,r", "", "-a/(1+u*r^2), u*r^2, u*r^2"),
    ),
    _UPDATE,
    _UPDATE.transcribed("The update is $(r(4a - b), r(a + 4b))$.", "k = r^2", "k = r"),
    Experiment(
        "descent.two",
        f"{CJL}, §3.2",
        r"$R \in [2]E$ exactly if $x$, $x - \gamma$ and $x - \delta$ are all squares.",
        descent.two,
        descent.SCOPE,
        exhaustive=True,
    ),
    Identity(
        "descent.two.half",
        f"{CJL}, §3.2",
        "If $r_j^2 = x_{[2]P} - t_j$ for the three $t_j$ of order 2, with suitable signs, then "
        "$x_P = x_{[2]P} + r_0 r_1 + r_0 r_2 + r_1 r_2$.",
        Case(affine.halve_abscissa, "halve", "x=x2", "x"),
    ),
    Experiment(
        "descent.three",
        f"{CJL}, §3.3",
        r"$R \in [3]E$ exactly if the tangent at every point of order 3 is a cube at $R$.",
        descent.three,
        descent.SCOPE,
        exhaustive=True,
    ),
    _SINGLE,
    _SINGLE.transcribed(
        r"If one tangent is a cube at $R$, then $R \in [3]E$.",
        partial(descent.one_tangent, converse=True),
    ),
    Identity(
        "miller.double",
        f"{CJL}, §4.1",
        "$(V_1 : V_2 : V_3 : V_4)$ represents $[2]P$. The order of operations is ours.",
        Case(miller.double_and_line, "miller.double", "", "V1, V2, V3, V4", "9M+5S+8a"),
    ),
    _LINE,
    _LINE.transcribed(
        "The function is $(l_x x + l_y y + l_0)/(v_x x + v_0)$.",
        "lx, ly, l0, v0",
        "-lx, ly, l0, -v0",
    ),
    Identity(
        "miller.double.absorb",
        f"{CJL}, §4.1",
        "The running value is squared and multiplied by that function.",
        Case(
            miller.absorb_line,
            "miller.double",
            f"x=xU, y=yU, {_TANGENT}, v0=k*x2",
            "top, bottom",
            "5M+2S+3a",
        ),
    ),
    Identity(
        "miller.double.last",
        f"{CJL}, §4.1, footnote 10",
        "The last doubling step multiplies by the vertical through a point of order 2.",
        Case(miller.absorb_last_vertical, "miller.last2", "x=xU", "top, bottom"),
    ),
    Identity(
        "miller.triple",
        f"{CJL}, §4.1",
        "$(V_1 : V_2 : V_3 : V_4)$ represents $[3]P$, and these are the paper's closed forms. The "
        "order of operations is ours.",
        Case(miller.triple_and_parabola, "miller.triple", "", "V1, V2, V3, V4", "19M+6S+21a"),
        Case(
            miller.triple_and_parabola,
            "free:X,Z,U4,a",
            "U1=X^2, U2=X*Z, U3=Z^2",
            "8*U4^3*X^2*{q}^4, 8*U4^3*X*Z*{p}^2*{q}^2, 8*U4^3*Z^2*{p}^4, "
            "-8*Z^2*{p}*X^2*{q}*(16*a^2*X^4*Z^4+28*a*X^5*Z^3+28*a*X^3*Z^5+4*a*X*Z^7+4*a*X^7*Z"
            "+6*X^4*Z^4+28*X^6*Z^2+Z^8+28*X^2*Z^6+X^8)*(X^2+Z^2+a*X*Z)^2, -8*U4^3, Z^2*{p}, "
            "2*X*Z*(3*X^4+2*X^2*Z^2+3*Z^4+6*a*X^3*Z+4*a^2*X^2*Z^2+6*a*X*Z^3), X^2*{q}".format(
                p="(3*X^4+4*a*X^3*Z+6*X^2*Z^2-Z^4)", q="(-X^4+6*X^2*Z^2+3*Z^4+4*a*X*Z^3)"
            ),
        ),
    ),
    _PARABOLA,
    _PARABOLA.transcribed(
        "With $l_y = 8U_4^3$, which is the parabola of $-P$.", "ly = -cube", "ly = cube"
    ),
    Identity(
        "miller.triple.vertical",
        f"{CJL}, §4.1",
        "$v_x x + v_0$, with $v_x = V_3$ and $v_0 = -V_2$, vanishes at $[3]P$.",
        Case(miller.triple_and_parabola, "miller.triple", "", "_, V2, V3"),
    ),
    Identity(
        "miller.triple.absorb",
        f"{CJL}, §4.1 and Remark 4",
        "The running value is cubed and multiplied by parabola over vertical, taken at $(Q + T) - "
        "(T)$.",
        Case(
            miller.absorb_parabola,
            "miller.triple",
            "x=xU, y=yU, V2=W*x3, V3=W, ly=k, l2=-k*c2, l1=-k*c1, l0=-k*c0",
            "top, bottom",
            "10M+2S+4a",
        ),
    ),
    Identity(
        "miller.triple.last",
        f"{CJL}, §4.1 and Remark 4",
        "The last tripling step multiplies by the tangent at a point of order 3, at $(Q + T) - "
        "(T)$.",
        Case(miller.absorb_last_tangent, "miller.last3", f"x=xU, y=yU, {_TANGENT}", "top, bottom"),
    ),
    Experiment(
        "miller.loop",
        f"{CJL}, §4",
        "The five pairings from two whole projective loops are Sage's reduced Tate pairings.",
        pairings.projective_loops,
        "orders 2^e and 3^e for two primes, dependent points included",
    ),
    Identity(
        "mont.translate_00",
        f"{CJL}, Remark 4",
        "$Q + (0, 0) = (1/x, -y/x^2)$.",
        Case(_add_origin, "point", "", "1/x, -y/x^2"),
    ),
    Identity(
        "fp2.batch_invert",
        f"{CJL}, §4.2",
        "Ten inverses cost one inversion and $3(n - 1) = 27$ products; the paper's 30 is a bound.",
        Case(
            cyclotomic.batch_invert,
            "invert:10",
            ", ".join(f"values{k}=z{k}" for k in range(1, 11)),
            ", ".join(f"z{k}" for k in range(1, 11)),
            "1I+30M",
            {"values": 10},
        ),
    ),
    Identity(
        "miller.final_exp",
        f"{CJL}, §4.2",
        r"$(p^2 - 1)/n = (p - 1) \cdot (p + 1)/n$, and the first factor is a conjugate over the "
        r"element.",
        Case("e = (p - 1)*((p + 1)/n)", "free:p,n", "", "e=(p^2-1)/n"),
        Case(cyclotomic.to_norm_one, "fp2", "", "(re-i*im)/z"),
    ),
    Identity(
        "cyclo.invert",
        f"{CJL}, §5.1",
        "The inverse of an element of norm 1 is its conjugate.",
        Case(_inverse, "cyclo.power:1", "", "1"),
    ),
    Identity(
        "cyclo.square",
        f"{CJL}, §5.1",
        "$(a_0 + a_1 i)^2 = (2a_0^2 - 1) + ((a_0 + a_1)^2 - 1)i$ in norm 1.",
        Case(cyclotomic.cyclotomic_square, "cyclo.square", "", "z", "2s"),
    ),
    Identity(
        "cyclo.cube",
        f"{CJL}, §5.1",
        "$(a_0 + a_1 i)^3 = a_0(4a_0^2 - 3) + a_1(4a_0^2 - 1)i$ in norm 1.",
        Case(cyclotomic.cyclotomic_cube, "cyclo.cube", "", "z", "2m+1s"),
    ),
    Experiment(
        "dlog.digit",
        f"{CJL}, §5.2, equation (3)",
        r"$r_i^{\ell^{e-i-1}} = s^{\alpha_i}$ gives each digit of a logarithm.",
        partial(residues.digits, ()),
        "all logarithms of orders 2^6 and 3^4",
        exhaustive=True,
    ),
    Experiment(
        "dlog.window",
        f"{CJL}, §5.3, equations (4) and (5)",
        r"So it does with windows, for $s = g^{\ell^{e-w}}$, whether or not $w$ divides $e$.",
        partial(residues.digits, (2,), (3,), (3, 2), (5, 2)),
        "all logarithms of orders 2^6 and 3^4, with four choices of windows",
        exhaustive=True,
    ),
    _COST,
    _COST.transcribed("The bracket ends in $-n$.", "- 4", "- 3"),
    Identity(
        "dlog.windows",
        f"{CJL}, §5.4, equation (7)",
        "The windows $w_i = e^{(n+1-i)/(n+1)}$ make every $1/w_{i+1} - w_{i-1}/w_i^2$ vanish. "
        "Shown for $n = 3$, with $e = t^4$.",
        Case(
            "d1 = 1/w2 - e/w1^2; d2 = 1/w3 - w1/w2^2; d3 = 1 - w2/w3^2",
            "free:t",
            "e=t^4, w1=t^3, w2=t^2, w3=t",
            "d1=0, d2=0, d3=0",
        ),
    ),
    _DIVISIONS,
    _DIVISIONS.transcribed("The last term is $w_n/w_{n-1}$.", "1/w3 + 1", "1/w3 + w3/w2"),
    Experiment(
        "dlog.tables",
        f"{CJL}, Tables 1 and 2",
        r"The $\mathbb{F}_p$ columns follow from the $\mathbb{F}_{p^2}$ columns, with our counts "
        r"for a "
        "cyclotomic square and cube.",
        figures.logarithm_columns,
        "the ten rows",
        exhaustive=True,
    ),
    Identity(
        "compress.normalise",
        f"{CJL}, §6.1",
        r"Dividing all four scalars by $\alpha_P$, or by $\beta_P$, scales the kernel generator "
        r"by a unit.",
        *(
            Case(
                f"K = (({first}) + m*(aQ/{unit}*R1 + bQ/{unit}*R2))*{unit}",
                "free:aP,bP,aQ,bQ,m,R1,R2",
                "",
                "K=aP*R1+bP*R2+m*(aQ*R1+bQ*R2)",
            )
            for first, unit in (("R1 + bP/aP*R2", "aP"), ("aP/bP*R1 + R2", "bP"))
        ),
    ),
    Identity(
        "decompress.scalar",
        f"{CJL}, §6.2, equation (8)",
        r"With $k = \ell m$, the kernel is generated by $R_1 + (1 + "
        r"k\tilde\alpha_Q)^{-1}(\tilde\alpha_P + k\tilde\beta_Q)R_2$ if $b = 0$, and likewise if "
        r"$b = 1$.",
        Case(
            "u = 1 + k*t2; K = u*(R1 + (t1 + k*t3)/u*R2)",
            "free:k,t1,t2,t3,R1,R2",
            "",
            "K=R1+t1*R2+k*(t2*R1+t3*R2)",
        ),
        Case(
            "u = 1 + k*t3; K = u*((t1 + k*t2)/u*R1 + R2)",
            "free:k,t1,t2,t3,R1,R2",
            "",
            "K=t1*R1+R2+k*(t2*R1+t3*R2)",
        ),
    ),
    Experiment(
        "decompress.scalar.units",
        f"{CJL}, §6",
        r"Modulo $\ell^e$ every inverse that compression and decompression take exists, provided "
        r"that $\ell$ divides the secret, and the kernel is the right subgroup.",
        residues.folded_scalars,
        "all bases and secrets modulo 4 and 3^2, up to a unit",
        exhaustive=True,
    ),
    Experiment(
        "compress.sizes",
        f"{CJL}, Table 3",
        "Keys have 564 bytes, or 328 and 330 compressed, if the bits are packed.",
        figures.key_sizes,
        "the three sizes",
        exhaustive=True,
    ),
]
