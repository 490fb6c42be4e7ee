"""Appendix B: the three-point ladder, and the search for an entangled basis."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from sage_sidh.arithmetic.field import Field
from sage_sidh.arithmetic.kummer import KummerLine
from sage_sidh.formulas import montgomery
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import chains, descent
from sage_sidh.verify.catalogue.papers import PDJ

_STEP = Binding(montgomery.xdbladd, spec="xdbladd", inputs="a24=(a+2)/4", returns="X2, Z2, X, Z")


class _Symbols:
    """Stands in for a :class:`Field`, so that the package's loops run on the prover's symbols."""

    div = operator.truediv

    def compile(self, formula: Callable[..., Any]) -> Callable[..., Any]:
        return formula


def _three_point_ladder(
    XP: Any, ZP: Any, XQ: Any, ZQ: Any, XD: Any, ZD: Any, A24: Any, C24: Any, *, m: int
) -> Any:
    """Run the ladder that the key exchanges run."""
    line = KummerLine(cast(Field, _Symbols()), A24, C24)
    return line.ladder3((XP, ZP), (XQ, ZQ), (XD, ZD), m)


APPENDIX: list[Claim] = [
    *Identity(
        id="mont.xdbladd.constant",
        title="The constant of the ladder step",
        source=f"{PDJ}, Algorithm B.1, input",
        statement="With $A_{24} = (A + 2)/4$, xDBLADD returns $x_{[2]P}$ and $x_{P+Q}$. Line 11 "
        "is the corrected one of mont.xdbladd.",
        expected="proved",
        bindings=[_STEP],
    ).and_as_transcribed(
        statement="With $A_{24} = A + 2/4$, xDBLADD returns $x_{[2]P}$ and $x_{P+Q}$. Line 11 is "
        "the corrected one of mont.xdbladd, so only the constant is at fault.",
        old="(a+2)/4",
        new="a+2/4",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="A_{24} = A + 2/4",
            corrected="A_{24} = (A + 2)/4",
            explanation="A pair of brackets is lost. Line 2 of Algorithm B.2 has them.",
        ),
    ),
    *Identity(
        id="mont.xdbladd",
        title="The ladder step",
        source=f"{PDJ}, Algorithm B.1",
        statement="From $x_P$, $x_Q$ and $x_{Q-P}$, xDBLADD returns $x_{[2]P}$ and $x_{P+Q}$, "
        r"once its line 11 is $X_{P+Q} \leftarrow A_{24} \cdot t_2$. Its $A_{24}$ is $(A + 2)/4$, "
        "as in mont.xdbladd.constant.",
        notation="Where only the lines that double are shown, $s$ is the result of line 11, and "
        "$(U : V)$ is $(X_{[2]P} : Z_{[2]P})$.",
        expected="proved",
        bindings=[
            replace(_STEP, label="the function that the package runs"),
            Binding(
                "p = (XP + ZP)^2; m = (XP - ZP)^2; t2 = p - m; s = a24*t2; U = p*m; V = (s + m)*t2",
                label="the printed lines that double, repaired",
                spec="xdbladd",
                inputs="a24=(a+2)/4",
                returns="U=X2, V=Z2",
            ),
        ],
    ).and_as_transcribed(
        statement=r"xDBLADD returns $x_{[2]P}$ with line 11 as $X_{P+Q} \leftarrow A_{24} + t_2$.",
        binding=1,
        old="a24*t2",
        new="a24 + t2",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"X_{P+Q} \leftarrow A_{24} + t_2",
            corrected=r"X_{P+Q} \leftarrow A_{24} \cdot t_2",
            explanation="One operator, in line 11.",
        ),
    ),
    Identity(
        id="mont.ladder3",
        title="The three-point ladder at fixed scalars",
        source=f"{PDJ}, Algorithm B.2",
        statement="For $m = 2$ and $m = 3$, Ladder3pt returns $x_{P+[m]Q}$ from $x_P$, $x_Q$ and "
        "$x_{Q-P}$. Between them the two scalars take both branches. The loop that is proved is "
        "the one that the package runs, with the corrected step of mont.xdbladd. It degenerates "
        "where a step's difference is $(0, 0)$, which the hypotheses of "
        "mont.ladder3.every_scalar rule out.",
        notation="The long degenerate cases are as the prover factors them. By mont.xadd a step "
        "fails only where its difference is $(0, 0)$. The differences are $P$ and $[2]Q - P$ in "
        "case 1, and $Q - P$ in case 2.",
        expected="proved",
        bindings=[
            Binding(
                _three_point_ladder,
                label=f"P + [{m}]Q",
                spec=f"xladder3:{m}",
                inputs="A24=A-2*C, C24=4*C",
                returns="X, Z",
                options={"m": m},
            )
            for m in (2, 3)
        ],
        slow=True,
    ),
    WrittenProof(
        id="mont.ladder3.every_scalar",
        title="The three-point ladder at every scalar",
        source=f"{PDJ}, Algorithm B.2",
        statement=r"Let $m$ have $\ell$ bits, let $[2^{\ell-1}]Q \ne O$, and let neither $P$ nor "
        "$P + (0, 0)$ be a multiple of $Q$. Then Ladder3pt returns $x_{P+[m]Q}$, if its step is "
        "the corrected one of mont.xdbladd, with $A_{24} = (A + 2)/4$.",
        expected="argued",
        lemmas=["mont.xdbladd", "mont.xadd"],
        steps=[
            r"Before turn $i$ the three points are $R_0 = [2^i]Q$, $R_1 = P + [m \bmod 2^i]Q$ "
            "and $R_2 = R_0 - R_1$. This is true for $i = 0$.",
            r"So $R_1$ and $R_2$ lie in $\pm P + \langle Q \rangle$. Neither is $O$, $(0, 0)$ or "
            r"$\pm R_0$, and mont.xdbladd applies. Only in the last turn can $R_0$ double to "
            "$O$. That double is not used, and the sum is the program of mont.xadd.",
            "If the bit is 1, the step has the difference $R_0 - R_1 = R_2$ and replaces $R_1$ "
            "by $R_0 + R_1$. Then $[2]R_0 - (R_0 + R_1)$ is still $R_2$.",
            "If the bit is 0, it has the difference $R_0 - R_2 = R_1$ and replaces $R_2$ by "
            "$R_0 + R_2 = [2]R_0 - R_1$. Either way the three equations hold for $i + 1$, and "
            "at the end $R_1 = P + [m]Q$.",
        ],
        experiment=Cases(
            run=chains.three_point_ladder,
            scope="every m below the order 432 of a basis",
            exhaustive=True,
        ),
    ),
    WrittenProof(
        id="entangled.generate",
        title="The search for an entangled basis",
        source=f"{PDJ}, Algorithms B.3 and B.4",
        statement="Let the curve and $p$ be as in entangled.basis. If Algorithm B.3 leaves its "
        r"loop at an entry with $r \ne 0$, then $x = -Av$ is a non-square, and its two points "
        "give a basis of $E[2^{e_2}]$, provided that the square root has the extra branch below. "
        "That the table is long enough is not claimed.",
        expected="argued",
        lemmas=["entangled.basis", "fp2.sqrt.branches"],
        steps=[
            "By fp2.sqrt.branches the norm tells whether $A$ is a square. If it is, the table "
            "has non-squares $v$, and otherwise squares. As $-1$ is a square, $x = -Av$ is none.",
            "The loop ends only when $x^3 + Ax^2 + x$ is a square, so $x$ is on the curve. As $x "
            r"= -A/(1 + ur^2)$ and $ur^2 \notin \mathbb{F}_p$, entangled.basis applies with $u_0 "
            "r$ as its $t$. Algorithm B.4 repeats the same steps for the entry that was found.",
        ],
        experiment=Cases(
            run=descent.generated_bases,
            scope="every curve of the class with a ≠ 0, for p = 47",
            exhaustive=True,
        ),
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"\beta \leftarrow d \cdot (2\alpha)^{-1}",
            corrected=r"y \leftarrow c^{(p+1)/4} i \text{ if } d = 0 \text{ and } c \text{ is a "
            "non-residue}",
            explanation="Line 18 of Algorithm B.3 and line 13 of B.4 divide by zero when $t = c "
            r"+ di$ is a non-residue of $\mathbb{F}_p$. We expect that for about one curve in "
            "$p$, so it matters only for small primes. See fp2.sqrt.branches.",
        ),
    ),
]
