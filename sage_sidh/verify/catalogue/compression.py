"""The formulas of Costello, Jao, Longa, Naehrig, Renes and Urbanik, "Efficient compression of SIDH
public keys"."""

from functools import partial
from typing import Any

from sage_sidh.formulas import affine, cyclotomic, elligator, miller, montgomery, roots, scalars
from sage_sidh.formulas.field import conjugate
from sage_sidh.verify.catalogue import kernels
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity
from sage_sidh.verify.catalogue.experiments import descent, figures, pairings, residues
from sage_sidh.verify.specs.group_law import Curve

CJL = "Costello–Jao–Longa–Naehrig–Renes–Urbanik"

_TANGENT = "lx=k*slope, ly=k, l0=-k*intercept"


def elligator_candidates(a: Any, u: Any, r: Any) -> Any:
    """Return the first candidate, and the ratios of the abscissas and of their values."""
    v, w = elligator.elligator_pair(a, elligator.elligator_v(u, r))
    return v, w / v, montgomery.curve_value(w, a) / montgomery.curve_value(v, a)


def _add_origin(a: Any, x: Any, y: Any) -> Any:
    return Curve(a).chord((0, 0), (x, y)).total


def _inverse(z: Any) -> Any:
    return z * conjugate(z)


_SQRT = Identity(
    id="fp2.sqrt",
    source=f"{CJL}, §3.1, equation (1)",
    statement=r"Every square is $a + bi = (u + vi)^2$, and $(a \pm \sqrt{a^2 + b^2})/2$ is "
    r"$u^2$ or $-v^2$. With $\beta = b/2\alpha$, the root is $\alpha + \beta i$ if "
    r"$\alpha = u$, and $\pm(\beta + \alpha i)$ if $\alpha = v$.",
    expected="proved",
    bindings=[
        Binding(roots.root_if_nonresidue, spec="fp2", inputs="b=2*re*im, alpha=im", returns="-z"),
        Binding(roots.root_if_residue, spec="fp2", inputs="b=2*re*im, alpha=re", returns="z"),
        Binding(roots.norm, spec="fp2", returns="re^2 + im^2"),
        Binding(roots.part_square, spec="fp2", inputs="a=re^2-im^2, s=re^2+im^2", returns="re^2"),
        Binding(roots.part_square, spec="fp2", inputs="a=re^2-im^2, s=-re^2-im^2", returns="-im^2"),
        Binding(
            "beta = b/(2*alpha); w = beta + alpha*i",
            spec="fp2",
            inputs="b=2*re*im, alpha=im",
            returns="w=z",
        ),
    ],
)
_UPDATE = Identity(
    id="elligator.update",
    source=f"{CJL}, §3.1",
    statement="Multiplying $a + bi$ by $(4 + i)r^2$ gives $(r^2(4a - b), r^2(a + 4b))$.",
    expected="proved",
    bindings=[
        Binding(
            "k = r^2; w = k*(4*re - im) + i*k*(re + 4*im)", spec="fp2", returns="w=z*(4 + i)*r^2"
        )
    ],
)
_SINGLE = Experiment(
    id="descent.three.single",
    source=f"{CJL}, §3.3",
    statement=r"If the value of one 3-torsion tangent at $R$ is not a cube, then $R \notin "
    "[3]E$.",
    expected="tested",
    run=descent.triples_give_cubes,
    scope=f"one tangent, at {descent.SCOPE} where it is finite and not 0",
    exhaustive=True,
)
_LINE = Identity(
    id="miller.double.line",
    source=f"{CJL}, §4.1",
    statement="$(-l_x x + l_y y + l_0)/(v_x x - v_0)$, with $v_x = l_y$, is the normalised "
    "function with divisor $2(P) - ([2]P) - (O)$.",
    expected="proved",
    bindings=[
        Binding(
            miller.double_and_line, spec="miller.double", returns="V1, V2, V3, V4, lx, ly, l0, v0"
        )
    ],
)
_PARABOLA = Identity(
    id="miller.triple.parabola",
    source=f"{CJL}, §4.1",
    statement="With $l_y = -8U_4^3$, the parabola has divisor $3(P) + (-[3]P) - 4(O)$. It "
    "is not normalised, so it must be taken at $(Q + T) - (T)$.",
    expected="proved",
    bindings=[
        Binding(
            miller.triple_and_parabola,
            spec="miller.triple",
            returns="V1, V2, V3, V4, ly, l2, l1, l0",
        )
    ],
)
_LOGS = Experiment(
    id="compress.pairing_logs",
    source=f"{CJL}, §2",
    statement=r"For $P = [\alpha]R_1 + [\beta]R_2$ and $e_0 = e(R_1, R_2)$: $e(R_1, P) = "
    r"e_0^\beta$ and $e(R_2, P) = e_0^{-\alpha}$.",
    expected="tested",
    run=pairings.logs_of_pairings,
    scope="the 8-torsion of a curve over GF(71^2)",
    exhaustive=True,
)
_COST = Identity(
    id="dlog.cost",
    source=f"{CJL}, §5.4, equation (6)",
    statement=r"The recursion gives $\frac{e}{2}(e/w_1 + \dots + w_n - (n + 1))$ powerings "
    r"by $\ell$. Shown for $n = 3$.",
    expected="proved",
    bindings=[
        Binding(
            "L = e/2*(e/w1 + w1/w2 + w2/w3 + w3 - 4)",
            spec="free:e,w1,w2,w3",
            returns="L=e/2*(e/w1 - 1) + e/w1*(w1/2*(w1/w2 - 1) + w1/w2*(w2/2*(w2/w3 - 1) + "
            "w2/w3*(w3/2*(w3 - 1))))",
        )
    ],
)
_DIVISIONS = Identity(
    id="dlog.divisions",
    source=f"{CJL}, Remark 6",
    statement=r"The nested bound on divisions is $e(1/w_1 + \dots + 1/w_n + 1)$. Shown for "
    "$n = 3$.",
    expected="proved",
    bindings=[
        Binding(
            "D = e*(1/w1 + 1/w2 + 1/w3 + 1)",
            spec="free:e,w1,w2,w3",
            returns="D=e/w1 + e/w1*(w1/w2 + w1/w2*(w2/w3 + w2/w3*w3))",
        )
    ],
)

CLAIMS: list[Claim] = [
    _LOGS,
    _LOGS.transcribed(
        statement=r"$e(R_2, Q) = e_0^{-\alpha_P}$.",
        expected="refuted",
        run=pairings.log_of_the_other_point,
    ),
    _SQRT,
    _SQRT.transcribed(
        statement=r"The second root is $\pm(\beta - \alpha i)$.",
        expected="refuted",
        binding=5,
        old="beta + alpha*i",
        new="beta - alpha*i",
    ),
    Experiment(
        id="fp2.sqrt.branches",
        source=f"{CJL}, §3.1",
        statement="The root with its branches is right for every square, those in "
        r"$\mathbb{F}_p$ included, where $\alpha$ may be 0; and a square is what has a "
        "square norm.",
        expected="tested",
        run=residues.square_roots,
        scope="every element of GF(p^2) for p = 7, 11, 23 and 43",
        exhaustive=True,
    ),
    Identity(
        id="fp2.is_cube",
        source=f"{CJL}, §3.1",
        statement="$v^{(p^2-1)/3} = (v^p/v)^{(p+1)/3}$, where $v^p$ is the conjugate.",
        expected="proved",
        bindings=[
            Binding("n = (p - 1)*((p + 1)/3)", spec="free:p", returns="n=(p^2 - 1)/3"),
            Binding(cyclotomic.to_norm_one, spec="fp2", returns="(re - i*im)/z"),
        ],
    ),
    Identity(
        id="elligator.pair",
        source=f"{CJL}, §3.1, equation (2)",
        statement="For $v = -a/(1 + ur^2)$ and $v' = -v - a$: $v' = ur^2 v$ and $f(v') = ur^2 "
        "f(v)$.",
        expected="proved",
        bindings=[
            Binding(
                elligator_candidates, spec="free:a,u,r", returns="-a/(1 + u*r^2), u*r^2, u*r^2"
            ),
            Binding(elligator.elligator_v, spec="free:u,r", returns="1/(1 + u*r^2)"),
        ],
    ),
    _UPDATE,
    _UPDATE.transcribed(
        statement="The update is $(r(4a - b), r(a + 4b))$.",
        expected="refuted",
        old="k = r^2",
        new="k = r",
    ),
    Experiment(
        id="descent.two",
        source=f"{CJL}, §3.2",
        statement=r"$R \in [2]E$ exactly if $x$, $x - \gamma$ and $x - \delta$ are all squares.",
        expected="tested",
        run=descent.two,
        scope=descent.SCOPE,
        exhaustive=True,
    ),
    Identity(
        id="descent.two.half",
        source=f"{CJL}, §3.2",
        statement="If $r_j^2 = x_{[2]P} - t_j$ for the three $t_j$ of order 2, with suitable "
        "signs, then $x_P = x_{[2]P} + r_0 r_1 + r_0 r_2 + r_1 r_2$.",
        expected="proved",
        bindings=[Binding(affine.halve_abscissa, spec="halve", inputs="x=x2", returns="x")],
    ),
    Experiment(
        id="descent.three",
        source=f"{CJL}, §3.3",
        statement=r"$R \in [3]E$ exactly if the tangent at every point of order 3 is a cube at "
        "$R$.",
        expected="tested",
        run=descent.three,
        scope=descent.SCOPE,
        exhaustive=True,
    ),
    _SINGLE,
    _SINGLE.transcribed(
        statement=r"If one tangent is a cube at $R$, then $R \in [3]E$.",
        expected="refuted",
        run=descent.cubes_give_triples,
    ),
    Identity(
        id="miller.double",
        source=f"{CJL}, §4.1",
        statement="$(V_1 : V_2 : V_3 : V_4)$ represents $[2]P$. The order of operations is ours.",
        expected="proved",
        bindings=[
            Binding(
                miller.double_and_line,
                spec="miller.double",
                returns="V1, V2, V3, V4",
                cost="9M+5S+8a",
            )
        ],
    ),
    _LINE,
    _LINE.transcribed(
        statement="The function is $(l_x x + l_y y + l_0)/(v_x x + v_0)$.",
        expected="refuted",
        old="lx, ly, l0, v0",
        new="-lx, ly, l0, -v0",
    ),
    Identity(
        id="miller.double.absorb",
        source=f"{CJL}, §4.1",
        statement="The running value is squared and multiplied by that function.",
        expected="proved",
        bindings=[
            Binding(
                miller.absorb_line,
                spec="miller.double",
                inputs=f"x=xU, y=yU, {_TANGENT}, v0=k*x2",
                returns="top, bottom",
                cost="5M+2S+3a",
            )
        ],
    ),
    Identity(
        id="miller.double.last",
        source=f"{CJL}, §4.1, footnote 10",
        statement="The last doubling step multiplies by the vertical through a point of order 2.",
        expected="proved",
        bindings=[
            Binding(
                miller.absorb_last_vertical,
                spec="miller.last2",
                inputs="x=xU",
                returns="top, bottom",
            )
        ],
    ),
    Identity(
        id="miller.triple",
        source=f"{CJL}, §4.1",
        statement="$(V_1 : V_2 : V_3 : V_4)$ represents $[3]P$, and these are the paper's "
        "closed forms. The order of operations is ours.",
        expected="proved",
        bindings=[
            Binding(
                miller.triple_and_parabola,
                spec="miller.triple",
                returns="V1, V2, V3, V4",
                cost="19M+6S+21a",
            ),
            Binding(
                miller.triple_and_parabola,
                spec="free:X,Z,U4,a",
                inputs="U1=X^2, U2=X*Z, U3=Z^2",
                returns="8*U4^3*X^2*{q}^4, 8*U4^3*X*Z*{p}^2*{q}^2, 8*U4^3*Z^2*{p}^4, "
                "-8*Z^2*{p}*X^2*{q}*(16*a^2*X^4*Z^4+28*a*X^5*Z^3+28*a*X^3*Z^5+4*a*X*Z^7+4*a*X^7*Z"
                "+6*X^4*Z^4+28*X^6*Z^2+Z^8+28*X^2*Z^6+X^8)*(X^2+Z^2+a*X*Z)^2, -8*U4^3, Z^2*{p}, "
                "2*X*Z*(3*X^4+2*X^2*Z^2+3*Z^4+6*a*X^3*Z+4*a^2*X^2*Z^2+6*a*X*Z^3), X^2*{q}".format(
                    p="(3*X^4+4*a*X^3*Z+6*X^2*Z^2-Z^4)", q="(-X^4+6*X^2*Z^2+3*Z^4+4*a*X*Z^3)"
                ),
            ),
        ],
    ),
    _PARABOLA,
    _PARABOLA.transcribed(
        statement="With $l_y = 8U_4^3$, which is the parabola of $-P$.",
        expected="refuted",
        old="ly",
        new="-ly",
    ),
    Identity(
        id="miller.triple.vertical",
        source=f"{CJL}, §4.1",
        statement="$v_x x + v_0$, with $v_x = V_3$ and $v_0 = -V_2$, vanishes at $[3]P$.",
        expected="proved",
        bindings=[Binding(miller.triple_and_parabola, spec="miller.triple", returns="_, V2, V3")],
    ),
    Identity(
        id="miller.triple.absorb",
        source=f"{CJL}, §4.1 and Remark 4",
        statement="The running value is cubed and multiplied by parabola over vertical, taken "
        "at $(Q + T) - (T)$.",
        expected="proved",
        bindings=[
            Binding(
                miller.absorb_parabola,
                spec="miller.triple",
                inputs="x=xU, y=yU, V2=W*x3, V3=W, ly=k, l2=-k*c2, l1=-k*c1, l0=-k*c0",
                returns="top, bottom",
                cost="10M+2S+4a",
            )
        ],
    ),
    Identity(
        id="miller.triple.last",
        source=f"{CJL}, §4.1 and Remark 4",
        statement="The last tripling step multiplies by the tangent at a point of order 3, at "
        "$(Q + T) - (T)$.",
        expected="proved",
        bindings=[
            Binding(
                miller.absorb_last_tangent,
                spec="miller.last3",
                inputs=f"x=xU, y=yU, {_TANGENT}",
                returns="top, bottom",
            )
        ],
    ),
    Experiment(
        id="miller.loop",
        source=f"{CJL}, §4",
        statement="The five pairings from two whole projective loops are Sage's reduced Tate "
        "pairings.",
        expected="tested",
        run=pairings.projective_loops,
        scope="orders 2^e and 3^e for two primes, dependent points included",
    ),
    Identity(
        id="mont.translate_00",
        source=f"{CJL}, Remark 4",
        statement="$Q + (0, 0) = (1/x, -y/x^2)$.",
        expected="proved",
        bindings=[Binding(_add_origin, spec="point", returns="1/x, -y/x^2")],
    ),
    Identity(
        id="fp2.batch_invert",
        source=f"{CJL}, §4.2",
        statement="Ten inverses cost one inversion and $3(n - 1) = 27$ products; the paper's 30 "
        "is a bound.",
        expected="proved",
        bindings=[
            Binding(
                cyclotomic.batch_invert,
                spec="invert:10",
                inputs=", ".join(f"values{k}=z{k}" for k in range(1, 11)),
                returns=", ".join(f"z{k}" for k in range(1, 11)),
                cost="1I+30M",
                options={"values": 10},
            )
        ],
    ),
    Identity(
        id="miller.final_exp",
        source=f"{CJL}, §4.2",
        statement=r"$(p^2 - 1)/n = (p - 1) \cdot (p + 1)/n$, and the first factor is a conjugate "
        "over the element.",
        expected="proved",
        bindings=[
            Binding("e = (p - 1)*((p + 1)/n)", spec="free:p,n", returns="e=(p^2 - 1)/n"),
            Binding(cyclotomic.to_norm_one, spec="fp2", returns="(re - i*im)/z"),
        ],
    ),
    Identity(
        id="cyclo.invert",
        source=f"{CJL}, §5.1",
        statement="The inverse of an element of norm 1 is its conjugate.",
        expected="proved",
        bindings=[Binding(_inverse, spec="cyclo.power:1", returns="1")],
    ),
    Identity(
        id="cyclo.square",
        source=f"{CJL}, §5.1",
        statement="$(a_0 + a_1 i)^2 = (2a_0^2 - 1) + ((a_0 + a_1)^2 - 1)i$ in norm 1.",
        expected="proved",
        bindings=[
            Binding(cyclotomic.cyclotomic_square, spec="cyclo.square", returns="z", cost="2s")
        ],
    ),
    Identity(
        id="cyclo.cube",
        source=f"{CJL}, §5.1",
        statement="$(a_0 + a_1 i)^3 = a_0(4a_0^2 - 3) + a_1(4a_0^2 - 1)i$ in norm 1.",
        expected="proved",
        bindings=[
            Binding(cyclotomic.cyclotomic_cube, spec="cyclo.cube", returns="z", cost="2m+1s")
        ],
    ),
    Experiment(
        id="dlog.digit",
        source=f"{CJL}, §5.2, equation (3)",
        statement=r"$r_i^{\ell^{e-i-1}} = s^{\alpha_i}$ gives each digit of a logarithm.",
        expected="tested",
        run=partial(residues.digits, ()),
        scope="all logarithms of orders 2^6 and 3^4",
        exhaustive=True,
    ),
    Experiment(
        id="dlog.window",
        source=f"{CJL}, §5.3, equations (4) and (5)",
        statement=r"So it does with windows, for $s = g^{\ell^{e-w}}$, whether or not $w$ "
        "divides $e$.",
        expected="tested",
        run=partial(residues.digits, (2,), (3,), (3, 2), (5, 2)),
        scope="all logarithms of orders 2^6 and 3^4, with four choices of windows",
        exhaustive=True,
    ),
    _COST,
    _COST.transcribed(
        statement="The bracket ends in $-n$.", expected="refuted", old="- 4", new="- 3"
    ),
    Identity(
        id="dlog.windows",
        source=f"{CJL}, §5.4, equation (7)",
        statement="The windows $w_i = e^{(n+1-i)/(n+1)}$ make every $1/w_{i+1} - w_{i-1}/w_i^2$ "
        "vanish. Shown for $n = 3$, with $e = t^4$.",
        expected="proved",
        bindings=[
            Binding(
                "d1 = 1/w2 - e/w1^2; d2 = 1/w3 - w1/w2^2; d3 = 1 - w2/w3^2",
                spec="free:t",
                inputs="e=t^4, w1=t^3, w2=t^2, w3=t",
                returns="d1=0, d2=0, d3=0",
            )
        ],
    ),
    _DIVISIONS,
    _DIVISIONS.transcribed(
        statement="The last term is $w_n/w_{n-1}$.",
        expected="refuted",
        old="1/w3 + 1",
        new="1/w3 + w3/w2",
    ),
    Experiment(
        id="dlog.tables",
        source=f"{CJL}, Tables 1 and 2",
        statement=r"The $\mathbb{F}_p$ columns follow from the $\mathbb{F}_{p^2}$ columns, with "
        "our counts for a cyclotomic square and cube.",
        expected="tested",
        run=figures.logarithm_columns,
        scope="the ten rows",
        exhaustive=True,
    ),
    Identity(
        id="compress.normalise",
        source=f"{CJL}, §6.1",
        statement=r"Dividing all four scalars by $\alpha_P$, or by $\beta_P$, scales the kernel "
        "generator by a unit.",
        expected="proved",
        bindings=[
            Binding(
                scalars.divide_by_unit,
                spec=kernels.SYMBOLS,
                inputs="unit=a0, first=b0, second=a1, third=b1",
                returns="b0/a0, a1/a0, b1/a0",
            ),
            Binding(kernels.normalised_by_a0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
            Binding(kernels.normalised_by_b0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
        ],
    ),
    Identity(
        id="decompress.scalar",
        source=f"{CJL}, §6.2, equation (8)",
        statement=r"With $k = \ell m$, the kernel is generated by $R_1 + (1 + "
        r"k\tilde\alpha_Q)^{-1}(\tilde\alpha_P + k\tilde\beta_Q)R_2$ if $b = 0$, and "
        "likewise if $b = 1$.",
        expected="proved",
        bindings=[
            Binding(
                scalars.fold_secret,
                spec=kernels.SYMBOLS,
                returns="(b0 + k*b1)/(a0 + k*a1), 1/(a0 + k*a1)",
            ),
            Binding(
                scalars.fold_secret,
                spec="free:k,t1,t2,t3",
                inputs="a0=1, b0=t1, a1=t2, b1=t3",
                returns="(t1 + k*t3)/(1 + k*t2), 1/(1 + k*t2)",
            ),
            Binding(kernels.decompressed_by_a0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
            Binding(kernels.decompressed_by_b0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR),
        ],
    ),
    Experiment(
        id="decompress.scalar.units",
        source=f"{CJL}, §6",
        statement=r"Modulo $\ell^e$ every inverse that compression and decompression take "
        r"exists, provided that $\ell$ divides the secret, and the kernel is the right "
        "subgroup.",
        expected="tested",
        run=residues.folded_scalars,
        scope="all bases and secrets modulo 4 and 3^2, up to a unit",
        exhaustive=True,
    ),
    Experiment(
        id="compress.sizes",
        source=f"{CJL}, Table 3",
        statement="Keys have 564 bytes, or 328 and 330 compressed, if the bits are packed.",
        expected="tested",
        run=figures.key_sizes,
        scope="the three sizes",
        exhaustive=True,
    ),
]
