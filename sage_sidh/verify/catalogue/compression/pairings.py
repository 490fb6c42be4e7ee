"""§4: the projective Miller steps, and the final exponentiation."""

from typing import Any

from sage_sidh.formulas import cyclotomic, miller
from sage_sidh.verify.catalogue import notations
from sage_sidh.verify.catalogue.annotations import MILLER_LINES, Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import pairings
from sage_sidh.verify.catalogue.papers import CJL
from sage_sidh.verify.specs.group_law import Curve

_TANGENT = "lx=k*slope, ly=k, l0=-k*intercept"
#: Two factors that recur in the closed forms of the tripling step.
_F_AND_G = "F = 3*U1^2 + 4*a*U1*U2 + 6*U1*U3 - U3^2; G = -U1^2 + 6*U1*U3 + 3*U3^2 + 4*a*U2*U3; "


def _add_origin(a: Any, x: Any, y: Any) -> Any:
    """Return `(x, y) + (0, 0)`, by the chord."""
    return Curve(a).chord((0, 0), (x, y)).total


MILLER_FUNCTIONS: list[Claim] = [
    Identity(
        id="miller.double",
        title="Doubling in the pairing's coordinates",
        source=f"{CJL}, §4.1",
        statement="Let $P$ be $(U_1 : U_2 : U_3 : U_4) = (X^2 : XZ : Z^2 : YZ)$. In these "
        "coordinates $[2]P$ has $V_1 = (U_1 - U_3)^4$, $V_2 = 4U_4^2(U_1 - U_3)^2$, $V_3 = "
        "16U_4^4$ and $V_4 = 2U_4(U_1 - U_3)((U_1 - U_3)^2 + 2U_2(4U_2 + A(U_1 + U_3)))$. The "
        "count includes the line, and is for our order of operations. The paper's $7a + 1s$ is "
        "$8a$ here, as we read its $s$ as a subtraction.",
        notation="The last four results of our program are the line's $l_x$, $l_y$, $l_0$ and "
        "$v_0$, which miller.double.line checks.",
        expected="proved",
        central=MILLER_LINES,
        bindings=[
            Binding(
                miller.double_and_line,
                label="our program, with the line",
                spec="miller.double",
                returns="V1, V2, V3, V4",
                cost="9M+5S+8a",
            ),
            Binding(
                "V1 = (U1 - U3)^4; V2 = 4*U4^2*(U1 - U3)^2; V3 = 16*U4^4; V4 = 2*U4*(U1 "
                "- U3)*((U1 - U3)^2 + 2*U2*(4*U2 + a*(U1 + U3)))",
                label="the closed forms",
                spec="miller.double",
                returns="V1=V1, V2=V2, V3=V3, V4=V4",
            ),
        ],
    ),
    *Identity(
        id="miller.double.line",
        title="Miller's doubling line",
        source=f"{CJL}, §4.1",
        statement="Let $P$ be $(U_1 : U_2 : U_3 : U_4)$, as in miller.double. Let $l_x = 4U_4^3 "
        "+ 2U_2U_4(U_1 - U_3)$, $l_y = v_x = 4U_2U_4^2$, $l_0 = 2U_1U_4(U_1 - U_3)$ and $v_0 = "
        r"U_2(U_1 - U_3)^2$. Then $\frac{-l_x x + l_y y + l_0}{v_x x - v_0}$ is the function with "
        "divisor $2(P) - ([2]P) - (O)$ that is normalised at $O$.",
        notation="The function is evaluated at a point $U$. With the running value $f = 1$, the "
        "new value is that of the function.",
        expected="proved",
        central=MILLER_LINES,
        derivation=("doubling-line", 2),
        bindings=[
            Binding(
                miller.double_and_line,
                label="our program",
                spec="miller.double",
                returns="V1, V2, V3, V4, lx, ly, l0, v0",
            ),
            Binding(
                "lx = 4*U4^3 + 2*U2*U4*(U1 - U3); ly = 4*U2*U4^2; l0 = 2*U1*U4*(U1 - "
                "U3); vx = 4*U2*U4^2; v0 = U2*(U1 - U3)^2; value = (-lx*xU + ly*yU + l0)/(vx*xU "
                "- v0)",
                label="the closed forms, at a point U",
                spec="miller.double",
                assume="f=1",
                returns="value=f",
            ),
        ],
    ).and_as_transcribed(
        statement=r"With the printed coefficients, $\frac{l_x x + l_y y + l_0}{v_x x + v_0}$ is "
        "the normalised function with divisor $2(P) - ([2]P) - (O)$.",
        binding=1,
        old="(-lx*xU + ly*yU + l0)/(vx*xU - v0)",
        new="(lx*xU + ly*yU + l0)/(vx*xU + v0)",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"\frac{l_x x + l_y y + l_0}{v_x x + v_0}",
            corrected=r"\frac{-l_x x + l_y y + l_0}{v_x x - v_0}",
            explanation="Two signs. The printed coefficients are right if $l_x x$ and $v_0$ are "
            "subtracted, which fits the two subtractions in the paper's count for the evaluation.",
        ),
    ),
    Identity(
        id="miller.double.absorb",
        title="Absorbing the doubling line",
        source=f"{CJL}, §4.1",
        statement="Given the coefficients of the line, the step takes the running value $f$, "
        r"held as a fraction, to $f^2 \frac{-l_x x_Q + l_y y_Q + l_0}{v_x x_Q - v_0}$. The signs "
        "are the corrected ones of miller.double.line, and $v_x = l_y$. The paper prints no "
        "program, and its $1a + 2s$ is $3a$ here.",
        notation=notations.SECOND_ARGUMENT,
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
        title="The last doubling step",
        source=f"{CJL}, §4.1, footnote 10",
        statement="From a point $(U_1 : U_2 : U_3 : U_4)$ of order 2, the step takes $f$ to "
        "$f^2 (x_Q - U_2/U_3)$. The paper says that this step differs, and does not print it.",
        notation=notations.SECOND_ARGUMENT,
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
        title="Tripling in the pairing's coordinates",
        source=f"{CJL}, §4.1",
        statement="Let $P$ be $(U_1 : U_2 : U_3 : U_4)$, as in miller.double. Let $F = 3U_1^2 + "
        "4AU_1U_2 + 6U_1U_3 - U_3^2$ and $G = -U_1^2 + 6U_1U_3 + 3U_3^2 + 4AU_2U_3$. Then $[3]P$ "
        "has $V_1 = 8U_4^3U_1G^4$, $V_2 = 8U_2U_4^3F^2G^2$, $V_3 = 8U_3U_4^3F^4$ and $V_4 = "
        "-8U_1U_3FGH(U_3 + U_1 + AU_2)^2$, where $H = 16A^2U_1U_2^2U_3 + 28AU_1^2U_2U_3 + "
        "28AU_1U_2U_3^2 + 4AU_2U_3^3 + 4AU_1^3U_2$ $+ 6U_1^2U_3^2 + 28U_1^3U_3 + U_3^4 + "
        "28U_1U_3^3 + U_1^4$. The count includes the parabola, and is for our order of "
        "operations.",
        notation="The program also returns the parabola's coefficients, which "
        "miller.triple.parabola checks.",
        expected="proved",
        central=MILLER_LINES,
        bindings=[
            Binding(
                miller.triple_and_parabola,
                label="our program, with the parabola",
                spec="miller.triple",
                returns="V1, V2, V3, V4",
                cost="19M+6S+21a",
            ),
            Binding(
                _F_AND_G + "H = 16*a^2*U1*U2^2*U3 + 28*a*U1^2*U2*U3 + 28*a*U1*U2*U3^2 + "
                "4*a*U2*U3^3; H += 4*a*U1^3*U2 + 6*U1^2*U3^2 + 28*U1^3*U3 + U3^4 + 28*U1*U3^3 + "
                "U1^4; V1 = 8*U4^3*U1*G^4; V2 = 8*U2*U4^3*F^2*G^2; V3 = 8*U3*U4^3*F^4; V4 = "
                "-8*U1*U3*F*G*H*(U3 + U1 + a*U2)^2",
                label="the closed forms",
                spec="miller.triple",
                returns="V1=V1, V2=V2, V3=V3, V4=V4",
            ),
        ],
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed="19M + 6S + 15a + 6s",
            corrected="19M + 6S + 17a",
            explanation="The paper prints no order of operations. Ours has the same products "
            "and squarings, and 17 additions and subtractions where the paper has 21.",
        ),
    ),
    *Identity(
        id="miller.triple.parabola",
        title="Miller's tripling parabola",
        source=f"{CJL}, §4.1",
        statement="Let $P$ be $(U_1 : U_2 : U_3 : U_4)$, as in miller.double. Let $l_y = "
        "-8U_4^3$, $l_{x,2} = U_3(3U_1^2 + 4AU_1U_2 + 6U_1U_3 - U_3^2)$, $l_{x,1} = 2U_2(3U_1^2 "
        "+ 2U_1U_3 + 3U_3^2 + 6AU_1U_2 + 4A^2U_2^2 + 6AU_2U_3)$ and $l_{x,0} = U_1(-U_1^2 + "
        "6U_1U_3 + 3U_3^2 + 4AU_2U_3)$. Then $l_y y + l_{x,2}x^2 + l_{x,1}x + l_{x,0}$ has "
        "divisor $3(P) + (-[3]P) - 4(O)$.",
        notation="The paper's $l_{x,2}$, $l_{x,1}$ and $l_{x,0}$ are $l_2$, $l_1$ and $l_0$ here.",
        expected="proved",
        central=MILLER_LINES,
        derivation=("tripling-parabola", 3),
        bindings=[
            Binding(
                miller.triple_and_parabola,
                label="our program",
                spec="miller.triple",
                returns="V1, V2, V3, V4, ly, l2, l1, l0",
            ),
            Binding(
                _F_AND_G + "ly = -8*U4^3; l2 = U3*F; l1 = 2*U2*(3*U1^2 + 2*U1*U3 + 3*U3^2 + "
                "6*a*U1*U2 + 4*a^2*U2^2 + 6*a*U2*U3); l0 = U1*G",
                label="the closed forms",
                spec="miller.triple",
                returns="ly=ly, l2=l2, l1=l1, l0=l0",
            ),
        ],
    ).and_as_transcribed(
        statement="With $l_y = 8U_4^3$ and the other printed coefficients, "
        "$l_y y + l_{x,2}x^2 + l_{x,1}x + l_{x,0}$ has divisor $3(P) + (-[3]P) - 4(O)$.",
        binding=1,
        old="-8*U4^3",
        new="8*U4^3",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="l_y = 8U_4^3",
            corrected="l_y = -8U_4^3",
            explanation="One sign. As printed, the parabola is that of $-P$.",
        ),
    ),
    Identity(
        id="miller.triple.vertical",
        title="The vertical of the tripling step",
        source=f"{CJL}, §4.1",
        statement="The paper's $v_x$ is its $V_3$, and its $v_0$ is $-V_2$. The line "
        "$V_3 x - V_2$ vanishes at $[3]P$.",
        expected="proved",
        bindings=[Binding(miller.triple_and_parabola, spec="miller.triple", returns="_, V2, V3")],
    ),
    Identity(
        id="miller.triple.absorb",
        title="Absorbing the tripling parabola",
        source=f"{CJL}, §4.1 and Remark 4",
        statement="Let $g$ be the parabola over its vertical, and $T = (0, 0)$. Given their "
        "coefficients, the step takes the running value $f$, held as a fraction, to $f^3 g(Q + "
        "T)/g(T)$. The sign of $l_y$ is the corrected one of miller.triple.parabola. The paper "
        "prints the count but no program.",
        notation=notations.SECOND_ARGUMENT,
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
        title="The last tripling step",
        source=f"{CJL}, §4.1 and Remark 4",
        statement="From a point of order 3 with tangent $g$, the step takes $f$ to "
        "$f^3 g(Q + T)/g(T)$, where $T = (0, 0)$. The paper does not print this step.",
        notation=notations.SECOND_ARGUMENT
        + " For a point of order 3 the degenerate case reduces to $x^2(x^2 - 1) = 0$, which only "
        "points of orders 2 and 4 meet.",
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
    Identity(
        id="mont.translate_00",
        title="Adding the point (0, 0)",
        source=f"{CJL}, Remark 4",
        statement="On $y^2 = x^3 + Ax^2 + x$: $Q + (0, 0) = (1/x_Q, -y_Q/x_Q^2)$.",
        notation="The point $Q$ is $P$ here. The formula is the chord through it and $(0, 0)$.",
        expected="proved",
        bindings=[Binding(_add_origin, spec="point", returns="1/x, -y/x^2")],
    ),
]

FINAL_EXPONENTIATION: list[Claim] = [
    WrittenProof(
        id="miller.loop",
        title="The whole projective Miller loops",
        source=f"{CJL}, §4",
        statement="Let $R$ and $Q$ have order $n = 2^e$ or $3^e$, on a Montgomery curve with $(p "
        r"+ 1)^2$ points over $\mathbb{F}_{p^2}$, where $n$ divides $p + 1$. Take the steps of "
        "§4.1 with the signs of miller.double.line and miller.triple.parabola, and a last step "
        "that the paper does not print. These $e$ steps give a fraction whose power $(p^2 - "
        "1)/n$ is the reduced Tate pairing $e(R, Q)$. If its numerator or denominator is 0, the "
        "pairing is 1.",
        expected="argued",
        lemmas=[
            "miller.double.line",
            "miller.double.absorb",
            "miller.double.last",
            "miller.triple.parabola",
            "miller.triple.vertical",
            "miller.triple.absorb",
            "miller.triple.last",
            "tate.weil",
        ],
        steps=[
            r"Let $n = \ell^e$ and $R_k = [\ell^k]R$. For $k < e - 1$ the order of $R_k$ is above "
            r"$\ell$, so miller.double.line or miller.triple.parabola with miller.triple.vertical "
            r"gives $R_{k+1}$ and a function $g_k$ with divisor $\ell(R_k) - (R_{k+1}) - (\ell - "
            "1)(O)$. The last step has such a function too, with $R_e = O$: the vertical of "
            "miller.double.last, or the tangent of miller.triple.last.",
            r"Let $f_0 = 1$ and $f_{k+1} = f_k^\ell g_k$. By induction $f_k$ has divisor "
            r"$\ell^k(R) - (R_k) - (\ell^k - 1)(O)$, so $f_e$ has $n(R) - n(O)$.",
            r"For $\ell = 2$ every $g_k$ is normalised at $O$, and by miller.double.absorb the "
            r"loop gives $f_e(Q)$. For $\ell = 3$ and $T = (0, 0)$, by miller.triple.absorb it "
            "gives $f_e(Q + T)/f_e(T)$, and $(Q + T) - (T)$ is equivalent to $(Q) - (O)$. Either "
            "value defines the pairing.",
            r"The lines, parabolas and verticals vanish only at multiples of $R$. For $\ell = 3$ "
            r"the points $T$ and $Q + T$ have even order, so nothing vanishes. For $\ell = 2$ a "
            "zero means that $Q$ is a multiple of $R$, and then the pairing is 1 by tate.weil.",
        ],
        experiment=Cases(
            run=pairings.projective_loops,
            scope="orders 2^e and 3^e for two primes, dependent points included",
        ),
    ),
    Identity(
        id="fp2.batch_invert",
        title="Ten inversions for the price of one",
        source=f"{CJL}, §4.2",
        statement="Montgomery's trick returns the inverses of ten non-zero values with one "
        "inversion. The paper counts 30 products.",
        expected="proved",
        bindings=[
            Binding(
                cyclotomic.batch_invert,
                label="ten values",
                spec="invert:10",
                inputs=", ".join(f"values{k}=z{k}" for k in range(1, 11)),
                returns=", ".join(f"z{k}" for k in range(1, 11)),
                cost="1I+30M",
                options={"values": 10},
            )
        ],
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed="1I + 30M",
            corrected="1I + 27M",
            explanation="The trick needs $3(n - 1)$ products for $n$ values, so the paper's "
            "$3n$ is an upper bound.",
        ),
    ),
    Identity(
        id="miller.final_exp",
        title="The two parts of the final exponentiation",
        source=f"{CJL}, §4.2",
        statement=r"$(p^2 - 1)/n = (p - 1) \cdot (p + 1)/n$. The package computes the power "
        "$p - 1$ of an element as its conjugate over itself.",
        expected="proved",
        bindings=[
            Binding(
                "e = (p - 1)*((p + 1)/n)",
                label="the exponent",
                spec="free:p,n",
                returns="e=(p^2 - 1)/n",
            ),
            Binding(
                cyclotomic.to_norm_one,
                label="the conjugate over the element",
                spec="fp2",
                returns="(re - i*im)/z",
            ),
        ],
    ),
]
