"""Theorem 1 of Costello and Hisil: argued for every odd degree, and proved for one at a time."""

from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.formulas import odd
from sage_sidh.verify.catalogue.claims import Binding, Claim, Experiment, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import chains
from sage_sidh.verify.specs import MAX_ODD_DEGREE
from sage_sidh.verify.specs.group_law import Curve
from sage_sidh.verify.specs.series import Series

_SOURCE = "Costello–Hisil, Theorem 1"
DEFAULT_DEGREES = (3, 5, 7, 9)


def _theorem(a: Any, x: Any, *xK: Any) -> Any:
    coefficient, twist = odd.odd_curve(a, *xK)
    X, Z = odd.odd_point(x, 1, *odd.sums_and_differences(*(v for xT in xK for v in (xT, 1))))
    return X / 4 ** len(xK), Z / 4 ** len(xK), twist, coefficient, twist, 1 / twist**2


def fixed_degree(n: int) -> Identity:
    """Return the theorem for the one degree ``n``."""
    if n % 2 == 0 or not 3 <= n <= MAX_ODD_DEGREE:
        raise InputError(f"the degree must be odd, from 3 to {MAX_ODD_DEGREE}")
    return Identity(
        id=f"odd.degree.{n}",
        source=_SOURCE,
        statement=f"In degree {n}, equations (5) and (6) are Vélu's isogeny $X(x)$, moved and "
        r"scaled by $\phi = \pi^2 (X - X(0))$, and its codomain becomes "
        r"$\pi^2 y^2 = x^3 + a'x^2 + x$.",
        expected="proved",
        bindings=[
            Binding(
                _theorem,
                spec=f"velu:{n}",
                inputs="xK1=xK",
                returns="top, bottom, one, quadratic, unit, linear",
                options={"xK": n // 2},
            )
        ],
        heavy=n > 7,
    )


def _translation_commutes(a: Any, xP: Any, yP: Any, xQ: Any, yQ: Any) -> Any:
    curve = Curve(a)
    # Move Q along the derivation D, with Dx = 2y and Dy = f'(x).
    moved = Series([xQ, 2 * yQ]), Series([yQ, curve.df(xQ)])
    x, y = curve.chord((xP, yP), moved).total
    return x[1] - 2 * y[0]


def _factor_at_origin(xT: Any) -> Any:
    x = Series.variable(0, 2)
    return (((x * xT - 1) / (x - xT)) ** 2).coefficients


def _residual_at_origin(a: Any, pi: Any, sigma: Any, c: Any) -> Any:
    phi = Series([0, 1, 2 * sigma, c]) / pi**2
    f, image = Curve(a).f(Series.variable(0, 3)), Curve((6 * sigma + a) * pi**2).f(phi)
    return (pi**2 * f * phi.derivative() ** 2 - image).coefficients


def _factor_at_infinity(xT: Any) -> Any:
    z = Series.variable(0, 1)
    return (((xT - z) / (1 - z * xT)) ** 2)[0]


def _residual_at_infinity(a: Any, b: Any, pi: Any, c: Any) -> Any:
    # In z = 1/x the map is s(z)/z, its derivative is s - z*s', and this is z^3 times the residual.
    z, s = Series.variable(0, 2), Series([pi**2, c, 0])
    slope = s - z * s.derivative()
    return (pi**2 * (1 + a * z + z**2) * slope**2 - (s**3 + b * z * s**2 + z**2 * s))[0]


def _quotient_rule(x: Any, u: Any, v: Any, du: Any, dv: Any) -> Any:
    phi = Series.variable(x, 2) * Series([u, du]) ** 2 / Series([v, dv]) ** 2
    return v**3 * phi[1]


def _factor_at_one(xT: Any) -> Any:
    return ((xT - 1) / (1 - xT)) ** 2


_LEMMAS = (
    "mont.xadd",
    "odd.lemma.derivation",
    "odd.lemma.factor_at_origin",
    "odd.lemma.origin",
    "odd.lemma.factor_at_infinity",
    "odd.lemma.infinity",
)
_STEPS = (
    r"Let $G$ be the kernel, of odd order $\ell$, and $H = \pi^2 f(x) \phi'^2 - (\phi^3 + "
    r"a'\phi^2 + \phi)$. The map lands on the stated curve exactly if $H = 0$. Scaling $y$ "
    r"reduces any $B$ to 1.",
    r"By mont.xadd, $\phi(x(Q))$ is the product of $x(Q + T)$ over $T \in G$, so it is invariant "
    r"under $G$. By odd.lemma.derivation so is $y\phi' = D\phi/2$, and hence so is $H$.",
    r"By odd.lemma.factor_at_infinity $\phi = \pi^2 x + O(1)$, so by odd.lemma.infinity $H = "
    r"O(x^2)$: a pole of order at most 4 at $O$, so at each point of $G$. It has no other pole, "
    r"so at most $4\ell$ in all.",
    r"Multiplying the expansions of odd.lemma.factor_at_origin gives $\phi = \pi^{-2} x (1 + "
    r"2\sigma x) + O(x^3)$. By odd.lemma.origin $x^3$ divides $H$: a zero of order at least 6 at "
    r"$(0, 0)$, so at each point of its coset. That is $6\ell > 4\ell$ zeros, so $H = 0$.",
    r"As $(0, 0) \notin G$, no $x_i x_j$ is 1, and nothing cancels in $\phi$. So the map has "
    r"degree $\ell$ and kernel $G$, and is separable.",
    r"The map pulls $dx/y$ back to $dx/y$, which has no pole. On a singular cubic $dx/y$ has a "
    r"pole on the normalisation, which a separable map would pull back. So $a'^2 \ne 4$. All this "
    r"holds in every characteristic but 2.",
)

CLAIMS: list[Claim] = [
    WrittenProof(
        id="odd.codomain",
        source=f"{_SOURCE}, equation (5)",
        statement=r"For every odd degree the codomain has $a' = (6\sigma + a)\pi^2$ and $B' = "
        r"B\pi^2$, where $\sigma = \sum (1/x_i - x_i)$ and $\pi = \prod x_i$.",
        expected="argued",
        lemmas=_LEMMAS,
        steps=_STEPS,
    ),
    WrittenProof(
        id="odd.map",
        source=f"{_SOURCE}, equation (6)",
        statement=r"For every odd degree the isogeny is $(\phi(x), y\phi'(x))$, with $\phi = x "
        r"\prod ((x x_i - 1)/(x - x_i))^2$.",
        expected="argued",
        lemmas=_LEMMAS,
        steps=_STEPS,
    ),
    *map(fixed_degree, DEFAULT_DEGREES),
    Identity(
        id="odd.lemma.derivation",
        source=f"{_SOURCE}, our proof",
        statement="The derivation with $Dx = 2y$ and $Dy = f'(x)$ has $D x(Q + T) = 2y(Q + T)$.",
        expected="proved",
        bindings=[Binding(_translation_commutes, spec="xadd", returns="0")],
    ),
    Identity(
        id="odd.lemma.factor_at_origin",
        source=f"{_SOURCE}, our proof",
        statement="$((x x_T - 1)/(x - x_T))^2 = x_T^{-2} (1 + 2(1/x_T - x_T)x) + O(x^2)$.",
        expected="proved",
        bindings=[Binding(_factor_at_origin, spec="free:xT", returns="1/xT^2, 2*(1/xT - xT)/xT^2")],
    ),
    Identity(
        id="odd.lemma.origin",
        source=f"{_SOURCE}, our proof",
        statement=r"If $\phi = \pi^{-2} x (1 + 2\sigma x) + O(x^3)$ and $a' = (6\sigma + "
        r"a)\pi^2$, then $x^3$ divides $H$.",
        expected="proved",
        bindings=[Binding(_residual_at_origin, spec="free:a,pi,sigma,c", returns="0, 0, 0")],
    ),
    Identity(
        id="odd.lemma.factor_at_infinity",
        source=f"{_SOURCE}, our proof",
        statement="$((x x_T - 1)/(x - x_T))^2$ tends to $x_T^2$ at infinity.",
        expected="proved",
        bindings=[Binding(_factor_at_infinity, spec="free:xT", returns="xT^2")],
    ),
    Identity(
        id="odd.lemma.infinity",
        source=f"{_SOURCE}, our proof",
        statement=r"If $\phi = \pi^2 x + O(1)$, then $H = O(x^2)$, whatever $a'$ is.",
        expected="proved",
        bindings=[Binding(_residual_at_infinity, spec="free:a,b,pi,c", returns="0")],
    ),
    Identity(
        id="odd.lemma.one",
        source="Naehrig–Renes, proof of Proposition 5",
        statement=r"Each factor $((x x_T - 1)/(x - x_T))^2$ is 1 at $x = 1$, so $\phi(1) = 1$.",
        expected="proved",
        bindings=[Binding(_factor_at_one, spec="free:xT", returns="1")],
    ),
    Identity(
        id="odd.proof.derivative",
        source=f"{_SOURCE}, proof",
        statement=r"For $\phi = xu^2/v^2$, $v^3\phi' = u^2 v + 2xu(vu' - uv')$.",
        expected="proved",
        bindings=[
            Binding(_quotient_rule, spec="free:x,u,v,du,dv", returns="u^2*v + 2*x*u*(v*du - u*dv)")
        ],
    ),
    WrittenProof(
        id="odd.translates",
        source="Costello–Hisil, Remark 2, equation (8)",
        statement=r"$\phi(Q) = (x_Q \prod x_{Q+T},\ y_Q \prod x_T y_{Q+T}/y_T)$, over the "
        r"non-zero $T \in G$.",
        expected="argued",
        lemmas=("odd.map", "odd.translates.values"),
        steps=(
            "The abscissa is mont.xadd, applied to each pair of opposite points.",
            r"The ordinate $y\phi'$ has simple zeros at the preimages of the points of order 2 and "
            r"triple poles on $G$. As $G$ has odd order, those preimages are the translates of the "
            r"points of order 2. So it has the divisor of $\prod_{T \in G} y_{Q+T}$.",
            r"As $Q$ tends to $O$, both $\phi'$ and $\prod x_T y_{Q+T}/y_T$ tend to $\pi^2$.",
        ),
    ),
    Experiment(
        id="odd.translates.values",
        source="Costello–Hisil, Remark 2, equation (8)",
        statement="Equations (6) and (8) agree, and land on the curve of equation (5).",
        expected="tested",
        run=chains.translates,
        scope="one kernel of each odd order from 3 to 17",
    ),
    WrittenProof(
        id="odd.two_torsion",
        source="Costello–Hisil, §4",
        statement=r"The image of a point $(\alpha, 0)$ with $\alpha \ne 0$ gives $a'$ through "
        "equation (10).",
        expected="argued",
        lemmas=("odd.map", "mont.a_from_alpha"),
        steps=(
            r"An isogeny of odd degree is injective on the 2-torsion, and $\phi(0) = 0$. So the "
            r"image "
            "has order 2 and is not $(0, 0)$, and mont.a_from_alpha applies to it.",
        ),
    ),
]
