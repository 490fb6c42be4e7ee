"""§6: checking a ciphertext with one random combination of its points."""

from sage_sidh.verify.catalogue import kernels
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import residues
from sage_sidh.verify.catalogue.papers import PDJ

TRADEOFF: list[Claim] = [
    Identity(
        id="validate.combined",
        title="An honest ciphertext passes",
        source=f"{PDJ}, §6, equations (8), (9) and (10)",
        statement=r"Write $P$ and $Q$ for the paper's $\phi'(P)$ and $\phi'(Q)$, and $S_j$ for "
        "its $3^{e_3}S_j$. Equation (8) is then $P = a_0S_1 + b_0S_2$ and $Q = a_1S_1 + b_1S_2$. "
        "Then $P + tQ = (a_0 + ta_1)S_1 + (b_0 + tb_1)S_2$. Where the inverse exists, that is "
        "$(a_0 + ta_1)(S_1 + (b_0 + tb_1)(a_0 + ta_1)^{-1}S_2)$.",
        notation="The paper's $t$ is $k$ here. All is linear in the points, so they are free "
        "symbols.",
        expected="proved",
        bindings=[
            Binding(
                "L = (a0 + k*a1)*S1 + (b0 + k*b1)*S2",
                label="equation (9)",
                spec=kernels.SYMBOLS,
                returns=f"L={kernels.GENERATOR}",
            ),
            Binding(
                kernels.folded,
                label="equation (10)",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
        ],
    ),
    *WrittenProof(
        id="validate.soundness",
        title="How often an altered ciphertext passes",
        source=f"{PDJ}, §6",
        statement=r"Add $\alpha, \beta, \gamma, \delta$, not all 0, to $a_0, a_1, b_0, b_1$ "
        r"modulo $2^{e_2}$. Equation (9) then holds for at most one $t$ if $\beta$ or $\delta$ "
        "is odd, and in any case for at most half of all $t$. For "
        r"$\alpha = \beta = \gamma = \delta = 2^{e_2 - 1}$ it holds for every odd $t$.",
        expected="argued",
        lemmas=["validate.combined"],
        steps=[
            "By validate.combined the honest scalars satisfy equation (9). By the paper's "
            "choice, $[3^{e_3}]S_1$ and $[3^{e_3}]S_2$ are a basis of $E[2^{e_2}]$. So the "
            r"altered scalars satisfy it exactly if $\alpha + t\beta \equiv 0$ and $\gamma + "
            r"t\delta \equiv 0 \pmod{2^{e_2}}$.",
            r"The first congruence has no solution, or $\gcd(\beta, 2^{e_2})$ of them. That is 1 "
            r"for an odd $\beta$, and at most $2^{e_2 - 1}$ for $\beta \ne 0$. The same holds "
            r"for the second, with $\delta$.",
            r"If $\beta = \delta = 0$, then $\alpha$ or $\gamma$ is not 0, and no $t$ passes. If "
            "all four are $2^{e_2 - 1}$, both congruences say that $1 + t$ is even.",
        ],
        experiment=Cases(
            run=residues.forgeries,
            scope="every alteration modulo 8",
            exhaustive=True,
        ),
    ).and_as_transcribed(
        statement=r"If non-zero $\alpha, \beta, \gamma, \delta$ are added to "
        "$a_0, a_1, b_0, b_1$, then equation (9) holds for at most one of the $2^{e_2}$ values "
        "of $t$.",
        cases=Cases(
            run=residues.forgeries_pass_once,
            scope="alterations of all four scalars by 1 and by 4, modulo 8",
        ),
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"\Pr[\text{a forgery passes}] \le 2^{-e_2}",
            corrected=r"\Pr[\text{a forgery passes}] \le 1/2",
            explanation="Both bounds are for a uniform $t$. The paper solves for $t = "
            r"-\alpha/\beta$, which needs $\beta$ or $\delta$ to be odd. Adding $2^{e_2 - 1}$ to "
            "all four scalars passes for every odd $t$. We have not assessed what this means for "
            "the protocol.",
        ),
    ),
]
