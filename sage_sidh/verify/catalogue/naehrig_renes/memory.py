"""§6.2: the sizes of the tables."""

from functools import partial

from sage_sidh.verify.catalogue.annotations import Difference, DifferenceKind
from sage_sidh.verify.catalogue.claims import Claim, Experiment
from sage_sidh.verify.catalogue.experiments import figures
from sage_sidh.verify.catalogue.papers import NR

MEMORY: list[Claim] = [
    Experiment(
        id="tables.iso",
        title="The memory of a dual chain",
        source=f"{NR}, §6.2, Table 3",
        statement="For the four SIKE primes, the package's dual of a $2^{e_2}$-isogeny stores "
        r"$5e_2$ elements of $\mathbb{F}_p$, or one fewer if $e_2$ is odd. That of a "
        r"$3^{e_3}$-isogeny stores $4e_3$. That is 5 elements of $\mathbb{F}_{p^2}$ for each "
        "4-isogeny, and 2 for each 3-isogeny.",
        expected="tested",
        run=figures.dual_memory,
        scope="the four primes",
        exhaustive=True,
        why_only_tested="It is a count of the elements that the package stores for these four "
        "primes.",
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed=r"1525 \text{ for p610}",
            corrected="1524",
            explanation="The paper assumes that $e_2$ is even, and says that otherwise the "
            "difference is very minor. For p610 it is odd, and the one 2-isogeny stores 4 "
            "elements.",
        ),
        slow=True,
    ),
    Experiment(
        id="tables.pairing",
        title="The memory of the line tables",
        source=f"{NR}, §6.2, Table 3",
        statement="For the four SIKE primes, the line tables hold $6(e_2 - 1)$ and $6(e_3 - 1) + "
        r"4$ elements of $\mathbb{F}_p$, without the zero ordinate that ends each doubling table. "
        r"Table 3 has the first under $\ell = 3$ and the second under $\ell = 2$, the degree of "
        "the isogeny.",
        expected="tested",
        run=figures.pairing_memory,
        scope="the four primes",
        exhaustive=True,
        why_only_tested="It is a count of the elements that the package stores for these four "
        "primes.",
    ),
    Experiment(
        id="tables.dlog.two",
        title="The memory of the 2-power logarithm tables",
        source=f"{NR}, §6.2, Table 3",
        statement=r"For the four SIKE primes, these tables hold $2 \cdot 2^w e_2/w$ elements of "
        r"$\mathbb{F}_p$. The paper does not list its windows $w$: we take 4, 5, 5 and 4. "
        r"Table 3 has them under $\ell = 3$, the degree of the isogeny.",
        expected="tested",
        run=partial(figures.log_memory, 2),
        scope="the four primes",
        exhaustive=True,
        why_only_tested="It is a count of the elements that the package stores for these four "
        "primes.",
    ),
    Experiment(
        id="tables.dlog.three",
        title="The memory of the 3-power logarithm tables",
        source=f"{NR}, §6.2, Table 3",
        statement=r"For the four SIKE primes, these tables hold $4 \cdot 3^w \lceil e_3/w \rceil$ "
        r"elements of $\mathbb{F}_p$, or $2 \cdot 3^w e_3/w$ if $w$ divides $e_3$. The paper does "
        r"not list its windows $w$: we take 5, 5, 6 and 5. Table 3 has them under $\ell = 2$, the "
        "degree of the isogeny.",
        expected="tested",
        run=partial(figures.log_memory, 3),
        scope="the four primes",
        exhaustive=True,
        why_only_tested="It is a count of the elements that the package stores for these four "
        "primes.",
        difference=Difference(
            kind=DifferenceKind.COUNT,
            printed=r"26244,\ 30132,\ 45684",
            corrected=r"27216,\ 31104,\ 46656",
            explanation="These are the entries for p434, p503 and p751. With $w = 5$ they match "
            "the paper's formula if its ceiling is replaced by a floor.",
        ),
    ),
]
