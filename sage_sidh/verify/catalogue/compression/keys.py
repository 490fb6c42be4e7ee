"""§6 and §7: the scalars of a compressed key, and its size."""

from sage_sidh.formulas import scalars
from sage_sidh.verify.catalogue import kernels, notations
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import figures, residues
from sage_sidh.verify.catalogue.papers import CJL

COMPRESSION: list[Claim] = [
    Identity(
        id="compress.normalise",
        title="Three scalars in place of four",
        source=f"{CJL}, §6.1",
        statement=r"Let $P = \alpha_P R_1 + \beta_P R_2$ and $Q = \alpha_Q R_1 + \beta_Q R_2$. "
        r"Dividing the four scalars by $\alpha_P$, or by $\beta_P$, makes one of them 1 and "
        "divides every $P + kQ$ by the same number.",
        notation=notations.KEY_SCALARS,
        expected="proved",
        bindings=[
            Binding(
                scalars.divide_by_unit,
                label="the three quotients",
                spec=kernels.SYMBOLS,
                inputs="unit=a0, first=b0, second=a1, third=b1",
                returns="b0/a0, a1/a0, b1/a0",
            ),
            Binding(
                kernels.normalised_by_a0,
                label="dividing by the first scalar of P",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
            Binding(
                kernels.normalised_by_b0,
                label="dividing by the second scalar of P",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
        ],
    ),
]

DECOMPRESSION: list[Claim] = [
    Identity(
        id="decompress.scalar",
        title="The kernel from one scalar multiplication",
        source=f"{CJL}, §6.2, equation (8)",
        statement=r"Let $k = \ell m$ for the secret $m$, and let $\gamma$ be the scalar that "
        r"compression divided by: $\alpha_P$ if $b = 0$, and $\beta_P$ if $b = 1$. Where the "
        "inverse exists, $P + kQ$ is a multiple of $R_1 + (1 + "
        r"k\tilde\alpha_Q)^{-1}(\tilde\alpha_P + k\tilde\beta_Q)R_2$ if $b = 0$, and of $(1 + "
        r"k\tilde\beta_Q)^{-1}(\tilde\alpha_P + k\tilde\alpha_Q)R_1 + R_2$ if $b = 1$. The factor "
        r"is $\gamma$ times the number that was inverted.",
        notation=notations.KEY_SCALARS
        + r" In the check, $m$ is not the secret but the multiple of the other basis point, and "
        r"$1/t$ is the number that was inverted. The scalars lie in $\mathbb{Z}/\ell^e$. The "
        r"identity has integer coefficients, so it holds there too, even for $\ell = 2$.",
        expected="proved",
        bindings=[
            Binding(
                scalars.fold_secret,
                label="the scalar, from four scalars",
                spec=kernels.SYMBOLS,
                returns="(b0 + k*b1)/(a0 + k*a1), 1/(a0 + k*a1)",
            ),
            Binding(
                scalars.fold_secret,
                label="the scalar, from three scalars",
                spec="free:k,t1,t2,t3",
                inputs="a0=1, b0=t1, a1=t2, b1=t3",
                returns="(t1 + k*t3)/(1 + k*t2), 1/(1 + k*t2)",
            ),
            Binding(
                kernels.decompressed_by_a0,
                label="the generator, for b = 0",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
            Binding(
                kernels.decompressed_by_b0,
                label="the generator, for b = 1",
                spec=kernels.SYMBOLS,
                returns=kernels.GENERATOR,
            ),
        ],
    ),
    WrittenProof(
        id="decompress.scalar.units",
        title="The inverses exist",
        source=f"{CJL}, §6",
        statement=r"In the notation of decompress.scalar, let $P$ have order $n = \ell^e$, and "
        r"let $\ell$ divide $k$. Then $\alpha_P$ or $\beta_P$ is a unit modulo $n$, $1 + "
        r"k\tilde\alpha_Q$ and $1 + k\tilde\beta_Q$ are units, and decompression gives a "
        r"generator of $\langle P + kQ \rangle$.",
        expected="argued",
        lemmas=["compress.normalise", "decompress.scalar"],
        steps=[
            r"A residue modulo $\ell^e$ is a unit exactly if $\ell$ does not divide it. If "
            r"$\ell$ divided both $\alpha_P$ and $\beta_P$, then $\ell^{e-1}$ would kill $P$. "
            r"The other two numbers are 1 modulo $\ell$.",
            "The identities of compress.normalise and decompress.scalar have integer "
            "coefficients and divide only by these units. So they hold modulo $n$, and the "
            "decompressed point is a unit times $P + kQ$. It generates the same subgroup.",
        ],
        experiment=Cases(
            run=residues.folded_scalars,
            scope="all bases and secrets modulo 4 and 3^2, up to a unit",
            exhaustive=True,
        ),
    ),
]

IMPLEMENTATION: list[Claim] = [
    Experiment(
        id="compress.sizes",
        title="The sizes of public keys",
        source=f"{CJL}, Table 3",
        statement=r"For the 751-bit prime, a plain key has $6\lceil 751/8 \rceil = 564$ bytes. A "
        r"compressed key has $2 \cdot 751 + 3\lceil \log_2 n \rceil + 1$ bits, which pack into "
        "328 bytes for $n = 2^{372}$ and 330 for $n = 3^{239}$. The table gives the 328 bytes to "
        "Alice, although by §2 the points of her key have order $3^{239}$.",
        expected="tested",
        run=figures.key_sizes,
        scope="the three sizes",
        exhaustive=True,
        why_only_tested="It is a count of bytes for one prime, and all three sizes are checked.",
    ),
]
