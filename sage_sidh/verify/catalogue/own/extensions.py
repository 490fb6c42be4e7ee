"""Formulas that the papers suggest and do not print."""

from functools import partial

from sage_sidh.formulas import affine, cyclotomic, duals, isogenies, montgomery, precomputed
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import pairings, residues
from sage_sidh.verify.catalogue.papers import CH, CJL, NR


def _ell_step(ell: int, last: bool) -> Binding:
    """Return the binding of a step that multiplies by ``ell``."""
    lines = len(precomputed.double_and_add(ell)) - (1 if last else 0)
    row = (
        f"row{3 * k + j + 1}={name}{k + 1}" for k in range(lines) for j, name in enumerate("mnx")
    )
    outputs = "f_last, g_last" if last else "f, g"
    options = {"row": 3 * lines, "ell": ell}
    return Binding(
        precomputed.ell_step,
        label=f"the last step for {ell}" if last else f"a step for {ell}",
        spec=f"affine.ell:{ell}",
        inputs=", ".join(row),
        returns=outputs,
        options=options,
    )


EXTENSIONS: list[Claim] = [
    Identity(
        id="miller.ell",
        title="The Miller steps for the primes 5 and 7",
        source=f"{NR}, Remark 1, extended",
        statement=r"For $\ell = 5$ and $\ell = 7$, a step takes $f$ to $f^\ell \prod_k (l_k "
        r"\bar{v}_k)^{2^{j_k}}$. Here $l_k$ and $v_k$ are the lines and verticals of a "
        r"double-and-add for $\ell$, $\bar{v}$ is the conjugate, and $j_k$ doublings follow line "
        r"$k$. It does so for $P$ and for $\psi(P)$. In the last step of a loop, the vertical "
        r"before it replaces the last $l_k \bar{v}_k$.",
        expected="proved",
        bindings=[_ell_step(ell, last) for ell in (5, 7) for last in (False, True)],
    ),
    Identity(
        id="miller.ell.line",
        title="One line of a Miller step for any odd prime",
        source=f"{NR}, Remark 1, extended",
        statement=r"From the entries $\lambda$, $n$ and $x$ of a table, the package computes "
        r"$(y_U - \lambda x_U - n)\overline{(x_U - x)}$ for $P$, and $(y_U + i\lambda x_U - "
        r"in)\overline{(x_U + x)}$ for $\psi(P)$.",
        notation=r"Here $\lambda$ and $n$ are slope and intercept.",
        expected="proved",
        bindings=[Binding(precomputed.line_values, spec="affine.line", returns="f, g")],
    ),
    WrittenProof(
        id="miller.ell.schedule",
        title="The order of doublings and additions",
        source=f"{NR}, §5.1, extended",
        statement="A schedule lists the steps of the double-and-add that the paper mentions. "
        "That of 1 is empty, that of $2n$ is that of $n$ and then a doubling, and that of $2n + "
        r"1$ then adds 1. For $n \ge 1$ the schedule of $n$ takes 1 to $n$. It has a doubling for "
        "each bit of $n$ after the first, and an addition for each of those bits that is set.",
        expected="argued",
        lemmas=[],
        steps=[
            "Both parts hold for $n = 1$. Appending a bit to $n$ gives $2n$ or $2n + 1$, and "
            "appends a doubling, or a doubling and an addition, to its schedule. So they follow "
            "by induction on the number of bits.",
        ],
        experiment=Cases(
            run=residues.schedules,
            scope="every n below 1024",
            exhaustive=True,
        ),
    ),
    WrittenProof(
        id="miller.ell.loop",
        title="The whole Miller loop for any odd prime",
        source=f"{NR}, Remark 1, extended",
        statement=r"Let $p \equiv 3 \pmod 4$, and let $P$ be a point of $y^2 = x^3 + x$ over "
        r"$\mathbb{F}_p$ of order $n = \ell^e$, for an odd prime $\ell$. Let $U$ be a point over "
        r"$\mathbb{F}_{p^2}$ outside $\langle P \rangle$. A step multiplies the running point by "
        r"$\ell$, by the schedule of miller.ell.schedule, with a factor of miller.ell.line for "
        r"each line. Then $e$ steps give a value whose power $(p^2 - 1)/n$ is $\tau_n(P, U)$. The "
        r"same holds with $\psi(P) = (-x_P, iy_P)$ in the place of $P$.",
        expected="argued",
        lemmas=["affine.tangent", "affine.chord", "miller.ell.line", "miller.ell.schedule"],
        steps=[
            "Let a step start at the point $T$ with the value $f$, and let $h_m$ be the "
            "normalised function with divisor $m(T) - ([m]T) - (m - 1)(O)$. By affine.tangent "
            "$h_{2m}$ is $h_m^2$ times a tangent over its vertical, and by affine.chord "
            "$h_{m+1}$ is $h_m$ times a chord over its vertical.",
            "A doubling squares the running value and an addition multiplies it by $f$, each "
            "with its line. So at the multiple $m$ the value is $f^m h_m(U)$, and by "
            r"miller.ell.schedule the step ends with $f^\ell h_\ell(U)$. If $T$ has order "
            r"$\ell$, the last chord is the vertical through $[\ell - 1]T$, with nothing to "
            "divide by.",
            "By induction the value after $k$ steps is that of the function with divisor "
            r"$\ell^k(P) - ([\ell^k]P) - (\ell^k - 1)(O)$.",
            "By miller.ell.line each division by a vertical is replaced by a product with its "
            r"conjugate. That changes the result by a non-zero element of $\mathbb{F}_p$, which "
            r"the exponent $(p - 1) \cdot (p + 1)/n$ takes to 1.",
        ],
        experiment=Cases(
            run=partial(pairings.table_loops, (5, 7, 11, 19)),
            scope="orders 5^2, 7^2, 11 and 19, multiples of the basis included",
        ),
    ),
    Identity(
        id="dlog.torus",
        title="The torus form of an element of norm 1",
        source=f"{CJL}, §5.1, extended",
        statement=r"For $\alpha \in \mathbb{F}_p$ and $a_0 + a_1 i = (\alpha + i)/(\alpha - i)$: "
        r"$a_1/(1 - a_0) = \alpha$.",
        notation=r"Here $\alpha$ is $r$, and the input $z$ is $a_0 + a_1 i$. The specification's "
        "own $z$ and its parts are not used.",
        expected="proved",
        bindings=[Binding(cyclotomic.to_torus, spec="fp2", inputs="z=(r+i)/(r-i)", returns="r")],
    ),
    Identity(
        id="iso3.scaled",
        title="A 3-isogeny and its dual from one constant",
        source=f"{CH}, Algorithm 3, and {NR}, Proposition 5, extended",
        statement="Let the kernel of a 3-isogeny have the abscissa $x_K$. The constant "
        "$(x_K + 1)/(x_K - 1)$ is enough to evaluate the isogeny and its dual.",
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso3_ratio, label="the constant", spec="iso3", returns="(xK + 1)/(xK - 1)"
            ),
            Binding(
                isogenies.iso3_point,
                label="the isogeny",
                spec="iso3",
                inputs="ratio=(xK+1)/(xK-1)",
                returns="X, Z",
            ),
            Binding(
                duals.dual3_point,
                label="its dual",
                spec="dual3",
                inputs="ratio=(xK+1)/(xK-1)",
                returns="X, Z",
            ),
        ],
    ),
]

CONVERSIONS: list[Claim] = [
    Identity(
        id="mont.conversions",
        title="Between the forms of the curve constant",
        source=f"{CH}, §4, extended",
        statement="The package converts $(A : C)$ to $(a - 2 : 4)$, and that to $(a + 2 : 4)$ "
        "and to $a$. If $a = -x - 1/x$, so that $(x, 0)$ has order 2, then "
        "$a^2 - 4 = (x - 1/x)^2$, and $x$ is found from $a$ and that root.",
        expected="proved",
        bindings=[
            Binding(
                montgomery.discriminant,
                label="the discriminant",
                spec="free:x",
                inputs="a=-x-1/x",
                returns="(x - 1/x)^2",
            ),
            Binding(
                montgomery.alpha_from_a,
                label="a point of order 2",
                spec="free:x",
                inputs="a=-x-1/x, root=x-1/x",
                returns="x",
            ),
            Binding(
                montgomery.a24_from_a,
                label="(a − 2 : 4) from (A : C)",
                spec="free:A,C",
                returns="A - 2*C, 4*C",
            ),
            Binding(
                montgomery.a24plus_from_minus,
                label="(a + 2 : 4) from (a − 2 : 4)",
                spec="free:A,C",
                inputs="A24minus=A-2*C, C24=4*C",
                returns="A + 2*C",
            ),
            Binding(
                montgomery.a_from_a24,
                label="a from (a − 2 : 4)",
                spec="free:A,C",
                inputs="A24minus=A-2*C, C24=4*C",
                returns="A/C",
            ),
        ],
    ),
    Identity(
        id="iso.curve_plus",
        title="Codomains in the forms that doubling and tripling take",
        source=f"{CH}, Appendix A, extended",
        statement="The codomain of a 3-isogeny is found as $(a' - 2 : a' + 2)$, and that of a "
        "4-isogeny as $(a' + 2 : 4)$. So a chain of isogenies needs no conversions.",
        expected="proved",
        bindings=[
            Binding(
                isogenies.iso3_curve_plus,
                label="degree 3",
                spec="iso3.curve",
                returns="A - 2*C, A + 2*C, XK - ZK, XK + ZK",
            ),
            Binding(
                isogenies.iso3_image,
                label="a point, from those constants",
                spec="iso3",
                inputs="K1=XK-ZK, K2=XK+ZK",
                returns="X, Z",
            ),
            Binding(
                isogenies.iso4_curve_plus,
                label="degree 4",
                spec="iso4.curve",
                returns="A + 2*C, 4*C, 4*ZK^2, XK - ZK, XK + ZK",
            ),
        ],
    ),
    Identity(
        id="affine.line_value",
        title="The value of a line",
        source=f"{CJL}, §3.3",
        statement=r"At a point that lies $h$ above the line $y = \lambda x + \mu$, the line's "
        r"function $y - \lambda x - \mu$ has the value $h$.",
        expected="proved",
        bindings=[
            Binding(
                affine.line_value,
                spec="free:x,slope,intercept,h",
                inputs="y=slope*x+intercept+h",
                returns="h",
            )
        ],
    ),
]
