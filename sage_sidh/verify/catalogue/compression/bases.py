"""§2 and §3: coordinates from pairings, square roots, Elligator 2 and descent."""

from typing import Any

from sage_sidh.formulas import affine, cyclotomic, elligator, montgomery, roots
from sage_sidh.verify.catalogue import worked_examples
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import descent, pairings, residues
from sage_sidh.verify.catalogue.papers import CJL


def elligator_candidates(a: Any, u: Any, r: Any) -> Any:
    """Return the first candidate, and the ratios of the abscissas and of their values."""
    v, w = elligator.elligator_pair(a, elligator.elligator_v(u, r))
    return v, w / v, montgomery.curve_value(w, a) / montgomery.curve_value(v, a)


PRELIMINARIES: list[Claim] = [
    *WrittenProof(
        id="compress.pairing_logs",
        title="Pairings give a point's coordinates",
        source=f"{CJL}, §2",
        statement="Let $R_1$ and $R_2$ generate $E[n]$, where $E$ has $(p + 1)^2$ points over "
        r"$\mathbb{F}_{p^2}$ and $n$ divides $p + 1$. Let $P = [\alpha_P]R_1 + [\beta_P]R_2$ and "
        r"$e_0 = e(R_1, R_2)$. Then $e(R_1, P) = e_0^{\beta_P}$ and $e(R_2, P) = "
        r"e_0^{-\alpha_P}$, for the Weil pairing and for the reduced Tate pairing of §4.",
        expected="argued",
        lemmas=["tate.weil"],
        steps=[
            "The Weil pairing is bilinear and alternating, and by tate.weil so is the Tate "
            "pairing on these curves.",
            r"So $e(R_1, P) = e(R_1, R_1)^{\alpha_P} e(R_1, R_2)^{\beta_P} = e_0^{\beta_P}$, and "
            r"$e(R_2, P) = e(R_2, R_1)^{\alpha_P} = e_0^{-\alpha_P}$.",
        ],
        experiment=Cases(
            run=pairings.logs_of_pairings,
            scope="the 8-torsion of a curve over GF(71^2)",
            exhaustive=True,
        ),
    ).and_as_transcribed(
        statement=r"For $P = [\alpha_P]R_1 + [\beta_P]R_2$, another point $Q$ and "
        r"$e_0 = e(R_1, R_2)$: $e(R_2, Q) = e_0^{-\alpha_P}$.",
        cases=Cases(
            run=pairings.log_of_the_other_point,
            scope="one pair of points of order 8 on a curve over GF(71^2)",
        ),
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"e(R_2, Q) = e_0^{-\alpha_P}",
            corrected=r"e(R_2, P) = e_0^{-\alpha_P}",
            explanation="One letter. The sentence is about $P$ alone, and goes on to say that "
            "$Q$ needs two more pairings.",
        ),
    ),
]

ROOTS: list[Claim] = [
    *Identity(
        id="fp2.sqrt",
        title="A square root from two in the prime field",
        source=f"{CJL}, §3.1, equation (1)",
        statement=r"Let $a + bi = (u + vi)^2$ with $u, v \in \mathbb{F}_p$, so that "
        r"$z = (a \pm \sqrt{a^2 + b^2})/2$ is $u^2$ or $-v^2$. Let $\beta = b/(2\alpha)$. If "
        r"$\alpha = u$, then $\alpha + \beta i$ is a root of $a + bi$. If $\alpha = v$, then "
        r"$\pm(\beta + \alpha i)$ is.",
        notation=r"Here $u$ and $v$ are $\mathrm{re}$ and $\mathrm{im}$, and $s$ is a root of "
        "$a^2 + b^2$. The specification's $z$ is the root $u + vi$, and is not the paper's $z$.",
        expected="proved",
        bindings=[
            Binding(
                roots.root_if_nonresidue,
                label="the root when α = v",
                spec="fp2",
                inputs="b=2*re*im, alpha=im",
                returns="-z",
            ),
            Binding(
                roots.root_if_residue,
                label="the root when α = u",
                spec="fp2",
                inputs="b=2*re*im, alpha=re",
                returns="z",
            ),
            Binding(roots.norm, label="the norm", spec="fp2", returns="re^2 + im^2"),
            Binding(
                roots.part_square,
                label="z for one root of the norm",
                spec="fp2",
                inputs="a=re^2-im^2, s=re^2+im^2",
                returns="re^2",
            ),
            Binding(
                roots.part_square,
                label="z for the other root of the norm",
                spec="fp2",
                inputs="a=re^2-im^2, s=-re^2-im^2",
                returns="-im^2",
            ),
            Binding(
                "beta = b/(2*alpha); w = beta + alpha*i",
                label="the root when α = v, as an equation",
                spec="fp2",
                inputs="b=2*re*im, alpha=im",
                returns="w=z",
            ),
        ],
    ).and_as_transcribed(
        statement=r"Let $a + bi = (u + vi)^2$, $\alpha = v$ and $\beta = b/(2\alpha)$, which is "
        r"the case $\alpha^2 \ne z$. Then $\beta - \alpha i$ is a root of $a + bi$. For $b \ne 0$ "
        r"the only root with the real part $\beta = u$ is $u + vi$, so the check asks for that "
        "one.",
        example=worked_examples.SQUARE_ROOT,
        binding=5,
        old="beta + alpha*i",
        new="beta - alpha*i",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"\pm(\beta - \alpha i)",
            corrected=r"\pm(\beta + \alpha i)",
            explanation="One sign. The printed value is a root of the conjugate $a - bi$.",
        ),
    ),
    WrittenProof(
        id="fp2.sqrt.branches",
        title="The square root of every square",
        source=f"{CJL}, §3.1",
        statement=r"Let $p \equiv 3 \pmod 4$. A non-zero $a + bi$ is a square exactly if "
        r"$a^2 + b^2$ is one in $\mathbb{F}_p$. For $b \ne 0$ equation (1), as in fp2.sqrt, gives "
        "a root of every square. For $b = 0$ a root is $a^{(p+1)/4}$ if $a$ is a square in "
        r"$\mathbb{F}_p$, and $a^{(p+1)/4} i$ if not.",
        expected="argued",
        lemmas=["fp2.sqrt"],
        steps=[
            "The norm is $a^2 + b^2 = (a + bi)^{p+1}$, so its power $(p - 1)/2$ is "
            "$(a + bi)^{(p^2-1)/2}$. Euler's criterion in both fields gives the first sentence.",
            r"For $z \in \mathbb{F}_p$, $\alpha = z^{(p+1)/4}$ has "
            r"$\alpha^2 = z \cdot z^{(p-1)/2}$. That is $z$ for a square and $-z$ otherwise, "
            "which settles $b = 0$.",
            r"If $b \ne 0$, a root $u + vi$ has $uv \ne 0$. By fp2.sqrt $z$ is $u^2$, a square, "
            r"or $-v^2$, which is none. So $\alpha = \pm u$ if $\alpha^2 = z$, and otherwise "
            r"$\alpha = \pm v$. Either way $\alpha \ne 0$, and fp2.sqrt, applied to "
            r"$\pm(u + vi)$, gives the root.",
        ],
        experiment=Cases(
            run=residues.square_roots,
            scope="every element of GF(p^2) for p = 7, 11, 23 and 43",
            exhaustive=True,
        ),
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"\beta = b/(2\alpha)",
            corrected=r"\sqrt{a} = a^{(p+1)/4} i \text{ if } b = 0 \text{ and } a \text{ is a "
            "non-residue}",
            explanation=r"A non-residue of $\mathbb{F}_p$ is a square in $\mathbb{F}_{p^2}$. The "
            "paper does not say which root of the norm to take. With the usual one, "
            r"$(a^2)^{(p+1)/4} = -a$, both $z$ and $\alpha$ are 0, so equation (1) divides by "
            "zero. Any other rule for the root of $a^2$ fails for $a$ or for $-a$. This needs a "
            "branch of its own.",
        ),
    ),
    Identity(
        id="fp2.is_cube",
        title="The exponent in the test for a cube",
        source=f"{CJL}, §3.1",
        statement=r"$(p^2 - 1)/3 = (p - 1) \cdot (p + 1)/3$, so $v^{(p^2-1)/3} = "
        "(v^p/v)^{(p+1)/3}$. The package computes $v^p/v$ as the conjugate of $v$ over $v$.",
        notation="The element $v$ is $z$ here. That the conjugate is the $p$-th power is the "
        "Frobenius map.",
        expected="proved",
        bindings=[
            Binding(
                "n = (p - 1)*((p + 1)/3)",
                label="the exponent",
                spec="free:p",
                returns="n=(p^2 - 1)/3",
            ),
            Binding(
                cyclotomic.to_norm_one,
                label="the conjugate over the element",
                spec="fp2",
                returns="(re - i*im)/z",
            ),
        ],
    ),
    Identity(
        id="elligator.pair",
        title="Elligator 2",
        source=f"{CJL}, §3.1, equation (2)",
        statement="Let $v = -A/(1 + ur^2)$, $v' = -v - A$ and $f(x) = x^3 + Ax^2 + x$. Then "
        "$v' = ur^2 v$ and $f(v') = ur^2 f(v)$.",
        notation="Here $w$ is $v'$. The second and third results are $v'/v$ and $f(v')/f(v)$. "
        "Forming these quotients adds two degenerate cases, $v = 0$ and $f(v) = 0$, which the "
        "statement does not have.",
        expected="proved",
        bindings=[
            Binding(
                elligator_candidates,
                label="the two candidates",
                spec="free:a,u,r",
                returns="-a/(1 + u*r^2), u*r^2, u*r^2",
            ),
            Binding(
                elligator.elligator_v,
                label="the entry of the table",
                spec="free:u,r",
                returns="1/(1 + u*r^2)",
            ),
        ],
    ),
    *Identity(
        id="elligator.update",
        title="Turning a non-square into a square",
        source=f"{CJL}, §3.1",
        statement="The product of $a + bi$ and $(4 + i)r^2$ has the parts "
        "$(r^2(4a - b), r^2(a + 4b))$.",
        notation=r"Here $a + bi$ is $z$, with the parts $\mathrm{re}$ and $\mathrm{im}$.",
        expected="proved",
        bindings=[
            Binding(
                "k = r^2; w = k*(4*re - im) + i*k*(re + 4*im)",
                spec="fp2",
                returns="w=z*(4 + i)*r^2",
            )
        ],
    ).and_as_transcribed(
        statement="The product of $a + bi$ and $(4 + i)r^2$ has the parts "
        "$(r(4a - b), r(a + 4b))$.",
        example=worked_examples.NON_SQUARE_UPDATE,
        old="k = r^2",
        new="k = r",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="(r(4a - b), r(a + 4b))",
            corrected="(r^2(4a - b), r^2(a + 4b))",
            explanation="An exponent is lost twice. The same sentence multiplies by $ur^2$.",
        ),
    ),
]

TWO_DESCENT: list[Claim] = [
    WrittenProof(
        id="descent.two",
        title="Which points are doubles",
        source=f"{CJL}, §3.2",
        statement=r"Let $E$ be $y^2 = x(x - \gamma)(x - \delta)$, with $(p + 1)^2$ points over "
        r"$\mathbb{F}_{p^2}$. A point $R \ne O$ is in $[2]E$ exactly if $x_R$, $x_R - \gamma$ "
        r"and $x_R - \delta$ are all squares.",
        expected="argued",
        lemmas=["tate.weil"],
        steps=[
            "For $T = (t, 0)$, the function $x - t$ has divisor $2(T) - 2(O)$ and is "
            r"normalised. So for $R \ne T$ the pairing $\tau_2(T, R)$ is "
            "$(x_R - t)^{(p^2-1)/2}$, which is 1 exactly if $x_R - t$ is a square.",
            r"For $R = T$ the value 0 is a square, and $\tau_2(T, T) = 1$ by tate.weil.",
            "So the three values are squares exactly if $R$ pairs trivially with all of $E[2]$. "
            r"By tate.weil that means $R \in [2]E$.",
        ],
        experiment=Cases(
            run=descent.two,
            scope=descent.SCOPE,
            exhaustive=True,
        ),
    ),
    Identity(
        id="descent.two.half",
        title="Halving a point",
        source=f"{CJL}, §3.2",
        statement="Let $t_j$ be the three abscissas of order 2, and "
        "$r_j = ((x_P - t_j)^2 - f'(t_j))/(2y_P)$ on $y^2 = f(x)$. Then "
        "$r_j^2 = x_{[2]P} - t_j$, and $x_P = x_{[2]P} + r_0 r_1 + r_0 r_2 + r_1 r_2$. This is "
        "the explicit form of the paper's criterion, and is not printed there.",
        notation="The input is the abscissa of $[2]P$. That $r_j^2 = x_{[2]P} - t_j$ is the "
        "specification's lemma.",
        expected="proved",
        bindings=[Binding(affine.halve_abscissa, spec="halve", inputs="x=x2", returns="x")],
    ),
]

THREE_DESCENT: list[Claim] = [
    WrittenProof(
        id="descent.three",
        title="Which points are triples",
        source=f"{CJL}, §3.3",
        statement=r"Let $E$ have $(p + 1)^2$ points over $\mathbb{F}_{p^2}$, where 3 divides "
        r"$p + 1$, and let $g_T = y - (\lambda x + \mu)$ be the tangent at $T$. A point "
        r"$R \ne O$ is in $[3]E$ exactly if $g_T(R)$ is a cube for every $T$ of order 3.",
        expected="argued",
        lemmas=["affine.tangent", "tate.weil"],
        steps=[
            "By affine.tangent $g_T$ has divisor $3(T) - 3(O)$, and it is normalised. So for "
            r"$R \ne T$ the pairing $\tau_3(T, R)$ is $g_T(R)^{(p^2-1)/3}$, which is 1 exactly "
            "if $g_T(R)$ is a cube.",
            r"For $R = T$ the value 0 is a cube, and $\tau_3(T, T) = 1$ by tate.weil.",
            "So all the values are cubes exactly if $R$ pairs trivially with all of $E[3]$. By "
            r"tate.weil that means $R \in [3]E$.",
        ],
        experiment=Cases(
            run=descent.three,
            scope=descent.SCOPE,
            exhaustive=True,
        ),
    ),
    *WrittenProof(
        id="descent.three.single",
        title="What one tangent shows",
        source=f"{CJL}, §3.3",
        statement="On a curve as in descent.three, if the tangent $g_T$ at one point of order 3 "
        r"has a value $g_T(R)$ that is no cube, then $R \notin [3]E$.",
        expected="argued",
        lemmas=["descent.three"],
        steps=[
            "By descent.three, a point of $[3]E$ makes every such tangent a cube.",
        ],
        experiment=Cases(
            run=descent.triples_give_cubes,
            scope="one tangent, at every point of [3]E but O, for y^2 = x^3 + 6x^2 + x over "
            "GF(23^2)",
            exhaustive=True,
        ),
    ).and_as_transcribed(
        statement=r"If $g_T(R)$ is a cube for one point $T$ of order 3, then $R \in [3]E$. Over "
        r"$\mathbb{F}_{23^2}$ a point of $[3]E$ has $[8]R = O$.",
        cases=Cases(
            run=descent.cubes_give_triples,
            scope=f"one tangent, at {descent.SCOPE} where it is a non-zero cube",
        ),
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"g_{P_3}(R) \text{ is a cube} \Rightarrow R \in [3]E",
            corrected=r"g_{P_3}(R) \text{ is no cube} \Rightarrow R \notin [3]E",
            explanation="The section first states the criterion correctly, for all points of "
            "order 3, and later applies it to one. One tangent is a cube on a third of all "
            "points, and $[3]E$ is a ninth. The search stays right, but it discards points that "
            "it could use. Naehrig and Renes (§4.3) call this a weaker check.",
        ),
    ),
]
