"""§5: arithmetic in norm 1, and nested Pohlig-Hellman."""

from functools import partial
from typing import Any

from sage_sidh.formulas import cyclotomic
from sage_sidh.formulas.field import conjugate
from sage_sidh.verify.catalogue import notations, worked_examples
from sage_sidh.verify.catalogue.annotations import CYCLOTOMIC_CUBING, Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import figures, residues
from sage_sidh.verify.catalogue.papers import CJL


def _inverse(z: Any) -> Any:
    """Return `z` times its conjugate."""
    return z * conjugate(z)


CYCLOTOMIC: list[Claim] = [
    Identity(
        id="cyclo.invert",
        title="Cyclotomic inversion",
        source=f"{CJL}, §5.1",
        statement="If $a_0^2 + a_1^2 = 1$, then $(a_0 + a_1 i)^{-1} = a_0 - a_1 i$.",
        notation=notations.PARTS,
        expected="proved",
        bindings=[Binding(_inverse, spec="cyclo.power:1", returns="1")],
    ),
    Identity(
        id="cyclo.square",
        title="Cyclotomic squaring",
        source=f"{CJL}, §5.1",
        statement="If $a_0^2 + a_1^2 = 1$, then $(a_0 + a_1 i)^2 = (2a_0^2 - 1) + ((a_0 + "
        r"a_1)^2 - 1)i$, for two squarings in $\mathbb{F}_p$.",
        notation=notations.PARTS,
        expected="proved",
        bindings=[
            Binding(cyclotomic.cyclotomic_square, spec="cyclo.square", returns="z", cost="2s")
        ],
    ),
    Identity(
        id="cyclo.cube",
        title="Cyclotomic cubing",
        source=f"{CJL}, §5.1",
        statement="If $a_0^2 + a_1^2 = 1$, then $(a_0 + a_1 i)^3 = a_0(4a_0^2 - 3) + a_1(4a_0^2 "
        r"- 1)i$, for one squaring and two products in $\mathbb{F}_p$.",
        notation=notations.PARTS,
        expected="proved",
        central=CYCLOTOMIC_CUBING,
        derivation=("cyclotomic", 3),
        bindings=[
            Binding(cyclotomic.cyclotomic_cube, spec="cyclo.cube", returns="z", cost="2m+1s")
        ],
    ),
]

DIGITS: list[Claim] = [
    WrittenProof(
        id="dlog.digit",
        title="The digits of a logarithm",
        source=f"{CJL}, §5.2, equation (3)",
        statement=r"Let $g$ have order $\ell^e$, $s = g^{\ell^{e-1}}$ and $r_0 = g^\alpha$, "
        r"where $\alpha = \sum \alpha_i \ell^i$ in base $\ell$. Let "
        r"$r_{i+1} = r_i/g^{\alpha_i \ell^i}$. Then $r_i^{\ell^{e-(i+1)}} = s^{\alpha_i}$, which "
        r"determines $\alpha_i$.",
        expected="argued",
        lemmas=[],
        steps=[
            r"By induction $r_i$ is $g$ to the power $\sum_{j \ge i} \alpha_j \ell^j$, since "
            "each division removes the lowest term.",
            r"Multiplying that exponent by $\ell^{e-(i+1)}$ makes each term with $j > i$ a "
            r"multiple of $\ell^e$, and leaves $\alpha_i \ell^{e-1}$. As $s$ has order $\ell$, "
            r"the power $s^{\alpha_i}$ determines the digit.",
        ],
        experiment=Cases(
            run=partial(residues.digits, ()),
            scope="all logarithms of orders 2^6 and 3^4",
            exhaustive=True,
        ),
    ),
]

WINDOWS: list[Claim] = [
    WrittenProof(
        id="dlog.window",
        title="The digits of a logarithm, a window at a time",
        source=f"{CJL}, §5.3, equations (4) and (5)",
        statement=r"Let $g$ have order $\ell^e$, $s = g^{\ell^{e-w}}$ and $r_0 = g^\alpha$, "
        r"where $\alpha = \sum \alpha_i \ell^{wi}$ in base $\ell^w$. Let "
        r"$r_{i+1} = r_i/g^{\alpha_i \ell^{wi}}$. Then $r_i^{\ell^{e-w(i+1)}} = s^{\alpha_i}$ "
        r"for $w(i + 1) \le e$. If $w$ does not divide $e$, the last digit is the logarithm of "
        r"the last $r_i$ to the base $g^{\ell^{wi}}$.",
        expected="argued",
        lemmas=[],
        steps=[
            r"By induction $r_i$ is $g$ to the power $\sum_{j \ge i} \alpha_j \ell^{wj}$, since "
            "each division removes the lowest term. For the last digit that is the claim.",
            r"Multiplying that exponent by $\ell^{e-w(i+1)}$ makes each term with $j > i$ a "
            r"multiple of $\ell^e$, and leaves $\alpha_i \ell^{e-w}$.",
            r"As $s$ has order $\ell^w$, this determines $\alpha_i$. It is a logarithm of the "
            "same kind with $w$ for $e$, so the windows can be nested.",
        ],
        experiment=Cases(
            run=partial(residues.digits, (2,), (3,), (3, 2), (5, 2)),
            scope="all logarithms of orders 2^6 and 3^4, with four choices of windows",
            exhaustive=True,
        ),
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"s = g^{\ell^{e^{-w}}}",
            corrected=r"s = g^{\ell^{e-w}}",
            explanation="A misplaced superscript. The same sentence says that $s$ has order "
            r"$\ell^w$.",
        ),
    ),
]

COMPLEXITY: list[Claim] = [
    *Identity(
        id="dlog.cost",
        title="The powerings of nested Pohlig-Hellman",
        source=f"{CJL}, §5.4, equation (6)",
        statement=r"For $n = 3$ windows, the paper's recursion $F_n = \frac{e}{2}(e/w_1 - 1) + "
        r"\frac{e}{w_1}F_{n-1}$ counts the powerings by $\ell$. In $F_{n-1}$ the window $w_1$ "
        r"takes the place of $e$, and $F_0 = \frac{e}{2}(e - 1)$. It sums to $\frac{e}{2}(e/w_1 + "
        "w_1/w_2 + w_2/w_3 + w_3 - (n + 1))$.",
        expected="proved",
        bindings=[
            Binding(
                "L = e/2*(e/w1 + w1/w2 + w2/w3 + w3 - 4)",
                spec="free:e,w1,w2,w3",
                returns="L=e/2*(e/w1 - 1) + e/w1*(w1/2*(w1/w2 - 1) + w1/w2*(w2/2*(w2/w3 - 1) + "
                "w2/w3*(w3/2*(w3 - 1))))",
            )
        ],
    ).and_as_transcribed(
        statement="For $n = 3$ windows, the paper's recursion for the number of powerings by "
        r"$\ell$ sums to $\frac{e}{2}(e/w_1 + w_1/w_2 + w_2/w_3 + w_3 - n)$.",
        example=worked_examples.POWERINGS,
        old="- 4",
        new="- 3",
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed=r"\frac{e}{2}(e/w_1 + \dots + w_n - n)",
            corrected=r"\frac{e}{2}(e/w_1 + \dots + w_n - (n + 1))",
            explanation="The paper offers equation (6) as an approximation, and it is $e/2$ too "
            "large. Its own form after equation (7) agrees with the corrected one. For $e = 16$ "
            "and the windows 8, 4 and 2, equation (6) gives 40 and the recursion 32.",
        ),
    ),
    Identity(
        id="dlog.windows",
        title="The windows at which the cost is stationary",
        source=f"{CJL}, §5.4, equation (7)",
        statement="For $n = 3$, the windows $w_i = e^{(n+1-i)/(n+1)}$, with $w_0 = e$ and "
        r"$w_{n+1} = 1$, make each derivative $\frac{e}{2}(1/w_{i+1} - w_{i-1}/w_i^2)$ of "
        "equation (6) vanish. The check writes $e = t^4$, and leaves out the factor $e/2$.",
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
    *Identity(
        id="dlog.divisions",
        title="The divisions of nested Pohlig-Hellman",
        source=f"{CJL}, Remark 6",
        statement=r"For $n = 3$, the nested bound $\frac{e}{w_1} + \frac{e}{w_1}(\frac{w_1}{w_2} "
        r"+ \frac{w_1}{w_2}(\frac{w_2}{w_3} + \frac{w_2}{w_3}w_3))$ equals "
        "$e(1/w_1 + 1/w_2 + 1/w_3 + 1)$.",
        expected="proved",
        bindings=[
            Binding(
                "D = e*(1/w1 + 1/w2 + 1/w3 + 1)",
                spec="free:e,w1,w2,w3",
                returns="D=e/w1 + e/w1*(w1/w2 + w1/w2*(w2/w3 + w2/w3*w3))",
            )
        ],
    ).and_as_transcribed(
        statement="For $n = 3$ windows, the nested bound on the number of divisions equals "
        "$e(1/w_1 + 1/w_2 + 1/w_3 + w_3/w_2)$.",
        example=worked_examples.DIVISIONS,
        old="1/w3 + 1",
        new="1/w3 + w3/w2",
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed=r"e(1/w_1 + \dots + 1/w_n + w_n/w_{n-1})",
            corrected=r"e(1/w_1 + \dots + 1/w_n + 1)",
            explanation="The next line of the paper bounds the last term by 1, so its "
            "conclusion, fewer than $2e$ divisions, stands.",
        ),
    ),
]

ESTIMATES: list[Claim] = [
    Experiment(
        id="dlog.tables",
        title="The columns of Tables 1 and 2 agree",
        source=f"{CJL}, Tables 1 and 2",
        statement="In each row $m = 3M + 2C$ and $s = 2S + C$, where Table 1 has $C = 0$. This "
        "agrees with the counts of cyclo.square and cyclo.cube. The columns $M$, $S$ and $C$ are "
        "measurements, and this claim takes them as printed.",
        expected="tested",
        run=figures.logarithm_columns,
        scope="the ten rows",
        exhaustive=True,
        why_only_tested="It is arithmetic on ten printed rows, and all ten are checked.",
    ),
]
