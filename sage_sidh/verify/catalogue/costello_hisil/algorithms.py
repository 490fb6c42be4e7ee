"""§5 and §6: the algorithms for any odd degree, and the prime of the benchmarks."""

from typing import Any

from sage_sidh.formulas import multiples, odd
from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, Primality, WrittenProof
from sage_sidh.verify.catalogue.experiments import chains
from sage_sidh.verify.catalogue.papers import CH

_MINUS = "A24minus=A-2*C, C24=4*C"


def _kernel(d: int) -> str:
    """Return the inputs that give the sums and differences of `d` kernel points."""
    sums = (f"kernel{2 * k - 1}=X{k}+Z{k}, kernel{2 * k}=X{k}-Z{k}" for k in range(1, d + 1))
    return ", ".join(sums)


def _each_alone(XK: Any, ZK: Any, A24minus: Any, C24: Any, *points: Any, d: int) -> Any:
    """Algorithm 4 on several points, minus Algorithm 4 on each of them."""
    together = odd.odd_isogeny(XK, ZK, A24minus, C24, *points, d=d)
    alone = [odd.odd_isogeny(XK, ZK, A24minus, C24, *points[k : k + 2], d=d) for k in (0, 2)]
    return [a - b for a, b in zip(together, alone[0] + alone[1])]


ALGORITHMS: list[Claim] = [
    Identity(
        id="odd.projective",
        title="One factor of the map from sums and differences",
        source=f"{CH}, §5, equation (12)",
        statement="$(X - Z)(X_i + Z_i) + (X + Z)(X_i - Z_i) = 2(XX_i - ZZ_i)$ and "
        "$(X - Z)(X_i + Z_i) - (X + Z)(X_i - Z_i) = 2(XZ_i - X_iZ)$.",
        expected="proved",
        bindings=[
            Binding(
                "p = (X - Z)*(Xi + Zi); q = (X + Z)*(Xi - Zi); s = p + q; d = p - q",
                label="the printed equation",
                spec="free:X,Z,Xi,Zi",
                returns="s=2*(X*Xi - Z*Zi), d=2*(X*Zi - Xi*Z)",
            ),
            Binding(
                odd.crisscross,
                label="the same by CrissCross",
                spec="free:X,Z,Xi,Zi",
                inputs="alpha=Xi+Zi, beta=Xi-Zi, gamma=X+Z, delta=X-Z",
                returns="2*(X*Xi - Z*Zi), 2*(X*Zi - Xi*Z)",
            ),
        ],
    ),
    Identity(
        id="odd.crisscross",
        title="CrissCross",
        source=f"{CH}, Algorithm 1",
        statement=r"CrissCross returns $(\alpha\delta + \beta\gamma, \alpha\delta - \beta\gamma)$.",
        expected="proved",
        bindings=[
            Binding(
                odd.crisscross,
                spec="free:alpha,beta,gamma,delta",
                returns="alpha*delta + beta*gamma, alpha*delta - beta*gamma",
                cost="2M+2a",
            )
        ],
    ),
    Identity(
        id="odd.kernel_points",
        title="KernelPoints: the multiples of the kernel generator",
        source=f"{CH}, Algorithm 2",
        statement=r"For $d = 2, 3, 4$, KernelPoints returns $x(P), x([2]P), \dots, x([d]P)$ in "
        "$4(d-1)M + 2(d-1)S + 2(3d-4)a$.",
        notation=r"The paper's $(\hat{A} : \hat{C})$ is $(A_{24}^- : C_{24})$ here.",
        expected="proved",
        bindings=[
            Binding(
                odd.kernel_points,
                label=f"the first {d} multiples",
                spec=f"xmultiples:{d}",
                inputs=f"XK=X, ZK=Z, {_MINUS}",
                returns=", ".join(f"X{k}, Z{k}" for k in range(1, d + 1)),
                cost=f"{4 * (d - 1)}M+{2 * (d - 1)}S+{2 * (3 * d - 4)}a",
                options={"d": d},
            )
            for d in (2, 3, 4)
        ],
    ),
    Identity(
        id="odd.eval",
        title="OddIsogeny: the image of one point",
        source=f"{CH}, Algorithm 3",
        statement=r"For $d = 1, 2, 3$, OddIsogeny returns $x \prod_{i=1}^d \left(\frac{x x_i - "
        r"1}{x - x_i}\right)^2$ in $4dM + 2S + 2(d+1)a$. The paper claims that count only for $d "
        r"\ge 2$.",
        notation=r"The inputs kernel are the paper's $\hat{X}_1, \hat{Z}_1, \hat{X}_2, \dots$ in "
        "order.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_point,
                label=f"degree {2 * d + 1}",
                spec=f"product:{d}",
                inputs=_kernel(d),
                returns="X, Z",
                cost=f"{4 * d}M+2S+{2 * d + 2}a",
                options={"kernel": 2 * d},
            )
            for d in (1, 2, 3)
        ],
    ),
    Identity(
        id="odd.simultaneous",
        title="SimultaneousOddIsogeny: the images of several points",
        source=f"{CH}, Algorithm 4",
        statement="In degrees 3 and 5, SimultaneousOddIsogeny returns the abscissa of a point's "
        "image under Vélu's isogeny. In degree 3, two points get the images that each gets "
        "alone. The paper counts $4(d(n+1) - 1)M + 2(n+d-1)S + 2((d+1)n + 3d - 4)a$ for $n$ "
        r"points and $d \ge 2$, which is $12M + 4S + 10a$ for $n = 1$ and $d = 2$.",
        notation="The paper's kernel generator $P$ is $K$ here, and its point $Q$ is $P$. In "
        "case 3 the inputs points are $X$ and $Z$ of one point and then of the other.",
        expected="proved",
        bindings=[
            Binding(
                odd.odd_isogeny,
                label="one point, kernel of order 5",
                spec="iso:5",
                inputs=f"points1=X, points2=Z, {_MINUS}",
                returns="X, Z",
                cost="12M+4S+10a",
                options={"points": 2, "d": 2},
            ),
            Binding(
                odd.odd_isogeny,
                label="one point, kernel of order 3",
                spec="iso:3",
                inputs=f"points1=X, points2=Z, {_MINUS}",
                returns="X, Z",
                options={"points": 2, "d": 1},
            ),
            Binding(
                _each_alone,
                label="two points at once, less each point alone",
                spec="free:XK,ZK,A24minus,C24,points1,points2,points3,points4",
                returns="0, 0, 0, 0",
                options={"points": 4, "d": 1},
            ),
            Binding(
                odd.sums_and_differences,
                label="line 2, for two kernel points",
                spec="free:X1,Z1,X2,Z2",
                inputs="points1=X1, points2=Z1, points3=X2, points4=Z2",
                returns="X1 + Z1, X1 - Z1, X2 + Z2, X2 - Z2",
                options={"points": 4},
            ),
        ],
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed=r"2((d+1)n + 3d - 4)\,a",
            corrected=r"2((d+1)n + 4d - 4)\,a",
            explanation="The printed total is the sum of Algorithm 2 and of $n$ times Algorithm "
            "3. It leaves out the $2d$ additions that the paper notes beside line 2.",
        ),
    ),
    Identity(
        id="mont.ladder",
        title="Montgomery's ladder",
        source=f"{CH}, §5, equation (13)",
        statement="For $n = 5$ and $n = 6$, the ladder returns $x([n]P)$ from $x(P)$ and $(a - 2 "
        ": 4)$. The paper gives only the ladder's inputs and output, so the program is ours.",
        expected="proved",
        bindings=[
            Binding(
                multiples.xmul,
                label=f"multiplication by {n}",
                spec=f"xmul:{n}",
                inputs="A24=A-2*C, C24=4*C",
                returns="X, Z",
                options={"n": n},
            )
            for n in (5, 6)
        ],
    ),
    WrittenProof(
        id="odd.chain",
        title="A chain of odd isogenies",
        source=f"{CH}, Algorithm 5",
        statement=r"For $P$ of odd order $\ell^e$, Algorithm 5 returns the images of points "
        r"outside $\langle P \rangle$ under the isogeny with that kernel, and a point of order 2 "
        "other than $(0, 0)$ on the codomain.",
        expected="argued",
        lemmas=[
            "odd.map",
            "odd.two_torsion",
            "mont.a24_from_alpha",
            "mont.xadd",
            "mont.xdbl",
            "odd.projective",
        ],
        steps=[
            r"We write $R$, $S$ and $\alpha'$ for the points that Algorithm 5 holds under those "
            "indices. Before the turn of its loop for $z$, the points are the images under an "
            r"isogeny with kernel $\langle [\ell^{z+1}]P \rangle$. So $R$ has order $\ell^{z+1}$. "
            r"The point $\alpha'$ has order 2 and is not $(0, 0)$. All this is true at the start.",
            "By mont.a24_from_alpha line 4 gives the curve. Each step of the ladder starts from "
            r"$[k]R$ and $[k+1]R$ with $2k + 1 \le \ell^z$. Their sum is not $O$, and their "
            "difference $R$ has odd order. So mont.xadd and mont.xdbl apply at each step, and $S "
            r"= [\ell^z]R$ has order $\ell$.",
            r"In the same way KernelPoints gives $[i]S$ for $i \le d$. By odd.projective each "
            "turn of OddIsogeny multiplies in one factor of equation (6), so by odd.map line 6 "
            r"applies the isogeny with kernel $\langle S \rangle$.",
            r"The composite has the kernel $\langle [\ell^z]P \rangle$, and by odd.two_torsion "
            r"$\alpha'$ keeps its property. After the turn for $z = 0$ the kernel is "
            r"$\langle P \rangle$.",
        ],
        experiment=Cases(
            run=chains.simple_loop,
            scope="kernels of order 3^3, 5^2 and 7^2",
        ),
        slow=True,
    ),
]

RESULTS: list[Claim] = [
    Primality(
        id="param.p751.ch",
        title="The prime of the benchmarks",
        source=f"{CH}, §6",
        statement=r"$2^{372} \cdot 3^{239} - 1$ is prime.",
        expected="proved",
        number="2^372*3^239-1",
    ),
    Primality(
        id="param.p751.ch.as_transcribed",
        title="The prime of the benchmarks, as our text has it",
        source=f"{CH}, §6",
        statement=r"$2^{372} \cdot 3^{329} - 1$ is prime.",
        expected="refuted",
        number="2^372*3^329-1",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"2^{372} \cdot 3^{329} - 1",
            corrected=r"2^{372} \cdot 3^{239} - 1",
            explanation='Two digits are exchanged under "Implications". The start of §6 has the '
            "right exponent.",
        ),
    ),
]
