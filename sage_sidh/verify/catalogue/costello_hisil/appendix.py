"""Appendix A: isogenies of degrees 3 and 4, and small multiples."""

from sage_sidh.formulas import isogenies, multiples, odd
from sage_sidh.verify.catalogue import notations
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity
from sage_sidh.verify.catalogue.papers import CH

#: Appendix A stores the curve as (a - 2 : 4).
_APPENDIX = "A24=A-2*C, C24=4*C, K1=A+2*C"
#: The program of ``multiples.xmul5`` as a text, in which its misprint can be made.
_X5_PROGRAM = (
    "R1 = X - Z; R2 = R1^2; R3 = X + Z; R4 = R3^2; R5 = R4 + R2; R1 = R1 + R3; "
    "R1 = R1^2; R3 = R1 - R5; R2 = R2*A24; R4 = K1*R4; R4 = R4 - R2; R5 = R4*R5; "
    "R2 = R3^2; R1 = R2*C24; R2 = R1/4; R2 = R5 - R2; R5 = R4*R3; R3 = R2 + R5; "
    "R4 = R2 - R5; R3 = R3*R4; R4 = R2*R3; R1 = R1*R2; R1 = R1 + R3; R3 = R1*R5; "
    "R2 = R4 + R3; R2 = R2^2; Xout = R2*X; R1 = R4 - R3; R1 = R1^2; Zout = R1*Z"
)


APPENDIX: list[Claim] = [
    Identity(
        id="iso3.point",
        title="The image under a 3-isogeny",
        source=f"{CH}, Table 3",
        statement=r"Algorithm 3 with $d = 1$ returns $x \left(\frac{x x_3 - 1}{x - "
        r"x_3}\right)^2$, which is the image under the 3-isogeny whose kernel has the abscissa "
        "$x_3$, at the cost in Table 3.",
        notation=notations.KERNEL_POINT,
        expected="proved",
        bindings=[
            Binding(
                odd.odd_point,
                spec="iso3",
                inputs="kernel1=XK+ZK, kernel2=XK-ZK",
                returns="X, Z",
                cost="4M+2S+4a",
                options={"kernel": 2},
            )
        ],
    ),
    Identity(
        id="iso3.curve",
        title="The codomain of a 3-isogeny",
        source=f"{CH}, Appendix A",
        statement="For a kernel point $(X_3 : Z_3)$, the codomain has "
        "$(a' - 2 : 4) = ((X_3 + Z_3)(Z_3 - 3X_3)^3 : 16X_3Z_3^3)$. The register program gives "
        "that, with $K_1 = X_3 - Z_3$ and $K_2 = X_3 + Z_3$.",
        notation=notations.KERNEL_POINT,
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso3_curve,
                label="the register program",
                spec="iso3.curve",
                returns="A - 2*C, 4*C, XK - ZK, XK + ZK",
                cost="2M+3S+14a",
            ),
            Binding(
                "p = (XK + ZK)*(ZK - 3*XK)^3; q = 16*XK*ZK^3",
                label="the closed form",
                spec="iso3.curve",
                returns="p=A - 2*C, q=4*C",
            ),
        ],
    ),
    Identity(
        id="iso4.curve",
        title="The codomain of a 4-isogeny",
        source=f"{CH}, Appendix A",
        statement="For a kernel generator $(X_4 : Z_4)$ whose double is not $(0, 0)$, the "
        "register program gives the codomain $(a' - 2 : 4) = (X_4^4 - Z_4^4 : Z_4^4)$, with $K_1 "
        "= 4Z_4^2$, $K_2 = X_4 - Z_4$ and $K_3 = X_4 + Z_4$.",
        notation=notations.KERNEL_POINT,
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso4_curve,
                spec="iso4.curve",
                returns="A - 2*C, 4*C, 4*ZK^2, XK - ZK, XK + ZK",
                cost="4S+4a",
            )
        ],
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed="4S + 4a",
            corrected="4S + 5a",
            explanation="Only the convention differs. The paper counts $K_1 = 4K_1$ as one "
            "addition, and we count two doublings.",
        ),
    ),
    Identity(
        id="iso4.point",
        title="The image under a 4-isogeny",
        source=f"{CH}, Appendix A",
        statement="Under the 4-isogeny with kernel generator $(X_4 : Z_4)$, onto the codomain "
        "of iso4.curve, the image of $(X : Z)$ has $X' = X(2X_4Z_4Z - (X_4^2 + Z_4^2)X)(X_4X - "
        "Z_4Z)^2$ and $Z' = Z(2X_4Z_4X - (X_4^2 + Z_4^2)Z)(Z_4X - X_4Z)^2$. The register "
        "program gives the same point.",
        notation=notations.KERNEL_POINT,
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso4_point,
                label="the register program",
                spec="iso4",
                inputs="K1=4*ZK^2, K2=XK-ZK, K3=XK+ZK",
                returns="X, Z",
                cost="6M+2S+6a",
            ),
            Binding(
                "p = 2*XK*ZK; q = XK^2 + ZK^2; U = X*(p*Z - q*X)*(XK*X - ZK*Z)^2; V = Z*(p*X - "
                "q*Z)*(ZK*X - XK*Z)^2",
                label="the closed form",
                spec="iso4",
                returns="U=X, V=Z",
            ),
        ],
    ),
    Identity(
        id="mont.xtpl.closed",
        title="Tripling in closed form",
        source=f"{CH}, Appendix A",
        statement="For $(A_{24} : C_{24}) = (a - 2 : 4)$, $[3](X : Z)$ has the coordinates "
        "$X(16A_{24}XZ^3 - C_{24}(X - 3Z)(X + Z)^3)^2$ and $Z(16A_{24}X^3Z + C_{24}(3X - Z)(X + "
        "Z)^3)^2$.",
        expected="proved",
        bindings=[
            Binding(
                "U = X*(16*A24*X*Z^3 - C24*(X - 3*Z)*(X + Z)^3)^2; V = Z*(16*A24*X^3*Z + "
                "C24*(3*X - Z)*(X + Z)^3)^2",
                spec="xtpl",
                inputs=_APPENDIX,
                returns="U=X, V=Z",
            )
        ],
    ),
    *Identity(
        id="mont.xtpl.9m2s",
        title="Tripling with two squarings",
        source=f"{CH}, Appendix A, first tripling",
        statement="The first register program for xTPL gives $x([3]P)$, for $(A_{24} : C_{24}) = "
        r"(a - 2 : 4)$. Its seventh assignment is $R_7 = R_4 \cdot K_1$, with $K_1 = A_{24} + "
        "C_{24}$. The count is the one beside the program. Table 3 has one addition more, which "
        "is the cost of forming $K_1$.",
        expected="proved",
        bindings=[
            Binding(
                multiples.xtpl_9m2s, spec="xtpl", inputs=_APPENDIX, returns="X, Z", cost="9M+2S+16a"
            )
        ],
    ).and_as_transcribed(
        statement="The first register program for xTPL gives $x([3]P)$ with "
        r"$R_7 = R_4 \cdot C_1$, if $C_1$ is read as $C_{24}$.",
        old="K1=A+2*C",
        new="K1=4*C",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"R_7 = R_4 \cdot C_1",
            corrected=r"R_7 = R_4 \cdot K_1",
            explanation="Our text defines no $C_1$. The constant that it says is cached, $K_1$, "
            "is the one that works.",
        ),
    ),
    Identity(
        id="mont.xtpl.7m5s",
        title="Tripling with seven products",
        source=f"{CH}, Appendix A, second tripling",
        statement="The second register program for xTPL gives $x([3]P)$, for $(A_{24} : C_{24}) "
        "= (a - 2 : 4)$ and $K_1 = A_{24} + C_{24}$. The count is the one beside the program. "
        "Table 3 has one addition more, which is the cost of forming $K_1$.",
        expected="proved",
        bindings=[
            Binding(multiples.xtpl, spec="xtpl", inputs=_APPENDIX, returns="X, Z", cost="7M+5S+10a")
        ],
    ),
    *Identity(
        id="mont.x5",
        title="Multiplication by 5",
        source=f"{CH}, Appendix A",
        statement="The register program gives $x([5]P)$, for $(A_{24} : C_{24}) = (a - 2 : 4)$ "
        "and $K_1 = A_{24} + C_{24}$, once its thirteenth assignment is $R_2 = R_3^2$.",
        notation="The paper's last steps write $X_1$ and $Z_1$ for the input $X$ and $Z$.",
        expected="proved",
        bindings=[
            Binding(
                multiples.xmul5,
                label="the function that the package runs",
                spec="xmul:5",
                inputs=_APPENDIX,
                returns="X, Z",
                cost="11M+6S+14a",
            ),
            Binding(
                _X5_PROGRAM,
                label="the printed program, repaired",
                spec="xmul:5",
                inputs=_APPENDIX,
                returns="Xout=X, Zout=Z",
            ),
        ],
    ).and_as_transcribed(
        statement="The register program gives $x([5]P)$ with the thirteenth assignment "
        "$R_2 = R_2^2$.",
        binding=1,
        old="R2 = R3^2",
        new="R2 = R2^2",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed="R_2 = R_2^2",
            corrected="R_2 = R_3^2",
            explanation="One subscript, in the thirteenth assignment.",
        ),
    ),
    Identity(
        id="mont.x7",
        title="Multiplication by 7",
        source=f"{CH}, Appendix A",
        statement="The register program gives $x([7]P)$, for $(A_{24} : C_{24}) = (a - 2 : 4)$ "
        "and $K_1 = A_{24} + C_{24}$.",
        notation="The paper's last steps write $X_1$ and $Z_1$ for the input $X$ and $Z$.",
        expected="proved",
        bindings=[
            Binding(
                multiples.xmul7, spec="xmul:7", inputs=_APPENDIX, returns="X, Z", cost="14M+9S+18a"
            )
        ],
    ),
]
