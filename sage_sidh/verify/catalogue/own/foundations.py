"""Checks of what the other proofs rest on: a specification, and the operations of the field."""

from inspect import unwrap

from sage_sidh.formulas import field
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity
from sage_sidh.verify.catalogue.experiments import residues

FOUNDATIONS: list[Claim] = [
    Identity(
        id="mont.multiples",
        title="Division polynomials follow the group law",
        source="the specifications",
        statement="The specifications take $[n]P$ for $n > 4$ from the division polynomials, as "
        r"$x_{[n]P} = x - \psi_{n-1}\psi_{n+1}/\psi_n^2$ and $y_{[n]P} = \psi_{2n}/(2\psi_n^4)$. "
        r"For $n = 1, \dots, 6$, adding $P$ to that point by a chord or tangent gives the one "
        "for $n + 1$.",
        expected="proved",
        bindings=[
            Binding(
                "u = xN; v = yN", label=f"[{n}]P + P", spec=f"next_multiple:{n}", returns="u=x, v=y"
            )
            for n in range(1, 7)
        ],
        slow=True,
    ),
    Identity(
        id="fp2.parts",
        title="The parts of an element",
        source="the operations of the formulas",
        statement="On field elements, the package's functions take $a + bi$ to $a - bi$ and to "
        "$(a, b)$, and join $(a, b)$ to $a + bi$, as the prover takes them to do.",
        expected="proved",
        # The tracer has its own version of each, so these are the bodies that Sage's elements run.
        bindings=[
            Binding(
                unwrap(field.conjugate), label="the conjugate", spec="fp2", returns="re - i*im"
            ),
            Binding(unwrap(field.parts), label="the two parts", spec="fp2", returns="re, im"),
            Binding(
                unwrap(field.join),
                label="joining the parts",
                spec="fp2",
                inputs="real=re, imaginary=im",
                returns="z",
            ),
        ],
    ),
    Experiment(
        id="fp2.primitives",
        title="Sage's i and conjugate",
        source="the operations of the formulas",
        statement="In Sage's field, the package's product of $a + bi$ by $i$ is $-b + ai$, and "
        "its conjugate is the $p$-th power.",
        expected="tested",
        run=residues.primitives,
        scope="every element of GF(p^2) for p = 7 and 11",
        exhaustive=True,
        why_only_tested="It is a fact about two methods of Sage's finite fields, which cannot "
        "run on symbols.",
    ),
]
