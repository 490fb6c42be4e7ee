"""§4 and §5: the basis of the 3-power torsion, and its decompression."""

from functools import partial

from sage_sidh.formulas import montgomery, scalars
from sage_sidh.verify.catalogue import kernels, notations
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.compression.bases import elligator_candidates
from sage_sidh.verify.catalogue.experiments import pairings
from sage_sidh.verify.catalogue.papers import PDJ

ELLIGATOR: list[Claim] = [
    Identity(
        id="elligator.base_point",
        title="One of two candidates is on the curve",
        source=f"{PDJ}, Algorithms 4.1, 5.2 and B.5",
        statement="Let $x = -A/(1 + Ur^2)$ and $f(x) = x^3 + Ax^2 + x$. Then "
        "$f(-x - A) = Ur^2 f(x)$, so for a non-square $U$ one of the two abscissas is on the "
        "curve. Nothing is claimed about the point's order, which compression tests.",
        notation="Here $v$ is $x$ and $w$ is $-x - A$. The second and third results are $w/v$ "
        "and $f(w)/f(v)$. Forming these quotients adds two degenerate cases, $v = 0$ and $f(v) = "
        "0$, which the statement does not have.",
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
]

COFACTOR: list[Claim] = [
    WrittenProof(
        id="compress.reverse.pairings",
        title="Pairings give the reversed coordinates",
        source=f"{PDJ}, §5, equation (6)",
        statement=r"Let $P = \phi_2(P_3)$ and $Q = \phi_2(Q_3)$, which generate $E[3^{e_3}]$. Let "
        "$R = [c]P + [d]Q$ and $h_0 = e(P, Q)$, for the reduced Tate pairing of order $3^{e_3}$. "
        "Then $e(P, R) = h_0^d$ and $e(Q, R) = h_0^{-c}$.",
        expected="argued",
        lemmas=["tate.weil"],
        steps=[
            "By tate.weil the pairing is bilinear and alternating. So "
            "$e(P, R) = e(P, P)^c e(P, Q)^d = h_0^d$, and $e(Q, R) = e(Q, P)^c = h_0^{-c}$.",
        ],
        experiment=Cases(
            run=partial(pairings.reverse_exponents, cleared=True),
            scope="the 9-torsion of a curve over GF(71^2)",
            exhaustive=True,
        ),
    ),
    Identity(
        id="compress.reverse",
        title="Reverse basis decomposition",
        source=f"{PDJ}, §5, after equation (6)",
        statement=r"Write $P$ and $Q$ for $\phi_2(P_3)$ and $\phi_2(Q_3)$. Let $R_1 = c_0P + "
        "d_0Q$ and $R_2 = c_1P + d_1Q$, and let $P = a_0R_1 + b_0R_2$ and $Q = a_1R_1 + b_1R_2$. "
        "Where the inverses exist, $(a_0, b_0, a_1, b_1) = (d_1, -d_0, -c_1, c_0)/(c_0d_1 - "
        "c_1d_0)$, so $(-d_0, -c_1, c_0)/d_1 = (b_0, a_1, b_1)/a_0$.",
        notation="The points $R_1$ and $R_2$ are $S_1$ and $S_2$ here. All is linear in the "
        "points, so they are free symbols.",
        expected="proved",
        bindings=[
            Binding(
                scalars.reverse_decomposition,
                label="the inverse matrix",
                spec="free:c0,d0,c1,d1",
                inputs="minus_c0=-c0, minus_c1=-c1",
                returns="d1/(c0*d1 - c1*d0), -d0/(c0*d1 - c1*d0), -c1/(c0*d1 - c1*d0), "
                "c0/(c0*d1 - c1*d0)",
            ),
            Binding(
                scalars.determinant,
                label="the determinant",
                spec=kernels.SYMBOLS,
                returns="a0*b1 - a1*b0",
            ),
            Binding(
                kernels.recombined,
                label="the two points, rebuilt",
                spec="free:c0,d0,c1,d1,P,Q",
                returns="P, Q",
            ),
            Binding(
                kernels.reversed_and_normalised,
                label="the three scalars that are sent",
                spec="free:c0,d0,c1,d1",
                returns="-d0/d1, -c1/d1, c0/d1",
            ),
        ],
    ),
    WrittenProof(
        id="compress.cofactor",
        title="The cofactor can stay in the basis",
        source=f"{PDJ}, §5",
        statement="Let $e$ be the reduced Tate pairing of order $3^{e_3}$, and let $P$ have that "
        "order. Let $R = [2^{e_2}]S$ for a rational point $S$, and take $2^{-e_2}$ modulo "
        "$3^{e_3}$. Then $e(P, S) = e(P, R)^{2^{-e_2}}$. So all four logarithms gain the factor "
        "$2^{-e_2}$, and their three quotients are unchanged.",
        expected="argued",
        lemmas=["tate.weil"],
        steps=[
            "By tate.weil the pairing is linear in any rational second argument, so "
            "$e(P, R) = e(P, S)^{2^{e_2}}$. Its values have order dividing $3^{e_3}$, and "
            "modulo that $2^{e_2}$ has an inverse.",
            "A unit that multiplies all four logarithms cancels from the quotient of any two.",
        ],
        experiment=Cases(
            run=partial(pairings.reverse_exponents, cleared=False),
            scope="81 points of a curve over GF(71^2)",
        ),
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"\hat{h}_i = h_i^{2^{-m}}",
            corrected=r"\hat{h}_i = h_i^{2^{-e_2}}",
            explanation="The paper defines no exponent $m$. The display above it has $e_2$.",
        ),
    ),
    Identity(
        id="decompress.three",
        title="The kernel of the 3-power isogeny",
        source=f"{PDJ}, §5, equation (7)",
        statement="Let $P = a_0S_1 + b_0S_2$ and $Q = a_1S_1 + b_1S_2$, which leaves out the "
        "cofactor $2^{e_2}$. Where the inverse exists, the kernel generator $P + sk_3 Q$ is a "
        "multiple of $S_1 + (1 + sk_3 a_0^{-1}a_1)^{-1}(a_0^{-1}b_0 + sk_3 a_0^{-1}b_1)S_2$, by "
        "the factor $a_0 + sk_3a_1$. The paper does not say that the inverse may fail to exist, "
        "as in decompress.two. It exists for a secret that 3 divides, by decompress.scalar.units.",
        notation=notations.SECRET,
        expected="proved",
        bindings=[
            Binding(kernels.decompressed_by_a0, spec=kernels.SYMBOLS, returns=kernels.GENERATOR)
        ],
    ),
    *Identity(
        id="mont.complete_point",
        title="The affine point from a projective abscissa",
        source=f"{PDJ}, Algorithm 5.1",
        statement="For a point with abscissa $x/z$, let $rr = xz(Axz + (x + iz)(x - iz))$. Then "
        r"the point is $(x/z, \sqrt{rr}/z^2)$, for one of the two roots.",
        notation=r"The paper's $x$, $z$ and $\sqrt{rr}$ are $X$, $Z$ and root here.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.complete_point,
                label="the package's point, given the root",
                spec="point",
                returns="x, y",
            ),
            Binding(
                montgomery.ordinate_square,
                label="the package's value of rr",
                spec="point",
                returns="root^2",
            ),
            Binding(
                "p = X*Z; rr = p*(a*p + (X + i*Z)*(X - i*Z))",
                label="lines 2 to 4",
                spec="point",
                returns="rr=root^2",
            ),
            Binding(
                "u = X/Z; v = root/Z^2",
                label="lines 6 and 7, repaired",
                spec="point",
                returns="u=x, v=y",
            ),
        ],
    ).and_as_transcribed(
        statement=r"For any $z \ne 0$, the point with abscissa $x/z$ is $(x, \sqrt{rr})$, where "
        "$rr = xz(Axz + (x + iz)(x - iz))$.",
        binding=3,
        old="u = X/Z; v = root/Z^2",
        new="u = X; v = root",
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"(x', y') \leftarrow (x, \sqrt{rr})",
            corrected=r"(x', y') \leftarrow (x/z, \sqrt{rr}/z^2)",
            explanation=r"Algorithm 5.1 accepts any $z \ne 0$, but is right only for $z = 1$. "
            "The paper calls it with no other value, so its results are not affected.",
        ),
    ),
]
