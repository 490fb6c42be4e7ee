"""Theorem 1: argued for every odd degree, and proved by machine for one degree at a time."""

from typing import Any

from sage_sidh._support.errors import InputError
from sage_sidh.formulas import odd
from sage_sidh.verify.catalogue import notations, worked_examples
from sage_sidh.verify.catalogue.annotations import ODD_ISOGENY, Difference, DifferenceKind
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity, WrittenProof
from sage_sidh.verify.catalogue.experiments import chains
from sage_sidh.verify.catalogue.papers import CH
from sage_sidh.verify.specs import MAX_ODD_DEGREE
from sage_sidh.verify.specs.group_law import Curve
from sage_sidh.verify.specs.series import Series

DEFAULT_DEGREES = (3, 5, 7, 9)


def _theorem(a: Any, x: Any, *xK: Any) -> Any:
    """Return the map of equation (6) and the curve of equation (5), as ``velu:N`` asks."""
    coefficient, twist = odd.odd_curve(a, *xK)
    X, Z = odd.odd_point(x, 1, *odd.sums_and_differences(*(v for xT in xK for v in (xT, 1))))
    return X / 4 ** len(xK), Z / 4 ** len(xK), twist, coefficient, twist, 1 / twist**2


def fixed_degree(n: int) -> Identity:
    """Return the theorem for the one degree ``n``."""
    if n % 2 == 0 or not 3 <= n <= MAX_ODD_DEGREE:
        raise InputError(f"the degree must be odd, from 3 to {MAX_ODD_DEGREE}")
    return Identity(
        id=f"odd.degree.{n}",
        title=f"The odd-isogeny theorem in degree {n}",
        source=f"{CH}, Theorem 1",
        statement=f"For a kernel of order {n}, let $X(x)$ be the abscissa of Vélu's isogeny. Then "
        r"$x \prod_i \left(\frac{x x_i - 1}{x - x_i}\right)^2 = \pi^2 (X(x) - X(0))$, and that "
        r"change of variable takes Vélu's codomain to the Montgomery curve with "
        r"$A' = (6\sigma + A)\pi^2$. Here $\sigma = \sum_i (1/x_i - x_i)$ and $\pi = \prod_i x_i$.",
        notation=r"The $x_i$ are the abscissas $x_K, x_{K2}, \dots$ of $K, [2]K, \dots$, one for "
        r"each pair of opposite points of the kernel. Here twist is $\pi^2$, coefficient is $A'$, "
        "and the specification's map is $X(x) - X(0)$. The $X$ and $Z$ of the formula are the "
        "results of Algorithm 3.",
        expected="proved",
        central=ODD_ISOGENY,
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
        slow=n > 5,
    )


def _translation_commutes(a: Any, xP: Any, yP: Any, xQ: Any, yQ: Any) -> Any:
    """Return `Dx - 2y` at `P + Q`."""
    curve = Curve(a)
    # Move Q along the derivation D, with Dx = 2y and Dy = f'(x).
    moved = Series([xQ, 2 * yQ]), Series([yQ, curve.df(xQ)])
    x, y = curve.chord((xP, yP), moved).total
    return x[1] - 2 * y[0]


def _factor_at_origin(xT: Any) -> Any:
    """Return the first two coefficients of one factor of the map."""
    x = Series.variable(0, 2)
    return (((x * xT - 1) / (x - xT)) ** 2).coefficients


def _residual_at_origin(a: Any, pi: Any, sigma: Any, c: Any) -> Any:
    """Return the first three coefficients of `G`."""
    phi = Series([0, 1, 2 * sigma, c]) / pi**2
    f, image = Curve(a).f(Series.variable(0, 3)), Curve((6 * sigma + a) * pi**2).f(phi)
    return (pi**2 * f * phi.derivative() ** 2 - image).coefficients


def _factor_at_infinity(xT: Any) -> Any:
    """Return the value of one factor of the map at `z = 1/x = 0`."""
    z = Series.variable(0, 1)
    return (((xT - z) / (1 - z * xT)) ** 2)[0]


def _residual_at_infinity(a: Any, b: Any, pi: Any, c: Any) -> Any:
    """Return the coefficient of `x^3` in `G`, for any codomain coefficient `b`."""
    # In z = 1/x the map is s(z)/z, its derivative is s - z*s', and this is z^3 times the residual.
    z, s = Series.variable(0, 2), Series([pi**2, c, 0])
    slope = s - z * s.derivative()
    return (pi**2 * (1 + a * z + z**2) * slope**2 - (s**3 + b * z * s**2 + z**2 * s))[0]


def _quotient_rule(x: Any, u: Any, v: Any, du: Any, dv: Any) -> Any:
    """Return `v^3` times the derivative of `xu^2/v^2`."""
    phi = Series.variable(x, 2) * Series([u, du]) ** 2 / Series([v, dv]) ** 2
    return v**3 * phi[1]


def _second_coefficient(a: Any, b: Any, pi: Any, sigma: Any, c: Any) -> Any:
    """Return the coefficient of `x^2` in `G`, times `pi^6`, for any codomain coefficient `b`."""
    phi = Series([0, 1, 2 * sigma, c]) / pi**2
    f = Curve(a).f(Series.variable(0, 3))
    return pi**6 * (pi**2 * f * phi.derivative() ** 2 - Curve(b).f(phi))[2]


THEOREM: list[Claim] = [
    WrittenProof(
        id="odd.codomain",
        title="The codomain of an odd-degree isogeny",
        source=f"{CH}, Theorem 1, equation (5)",
        statement="Let $P$ have odd order $2d + 1$ on $By^2 = x^3 + Ax^2 + x$, and let "
        r"$x_i = x_{[i]P}$, $\sigma = \sum_{i=1}^d (1/x_i - x_i)$ and $\pi = \prod_{i=1}^d x_i$. "
        r"The isogeny with kernel $\langle P \rangle$ has the codomain "
        r"$B'y^2 = x^3 + A'x^2 + x$, where $A' = (6\sigma + A)\pi^2$ and $B' = B\pi^2$.",
        expected="argued",
        central=ODD_ISOGENY,
        lemmas=["odd.map"],
        steps=[
            "The proof of odd.map shows that the map of equation (6) lands on this curve, that "
            r"the curve is smooth, and that the kernel is $\langle P \rangle$.",
        ],
    ),
    WrittenProof(
        id="odd.map",
        title="The isogeny of any odd degree",
        source=f"{CH}, Theorem 1, equation (6)",
        statement="Let $P$ have odd order $2d + 1$ on $By^2 = x^3 + Ax^2 + x$, and let $x_i = "
        r"x_{[i]P}$ and $\phi(x) = x \prod_{i=1}^d \left(\frac{x x_i - 1}{x - x_i}\right)^2$. "
        r"Then $(x, y) \mapsto (\phi(x), y\phi'(x))$ is a separable isogeny with kernel $\langle "
        r"P \rangle$ onto the curve of equation (5), $B\pi^2 y^2 = x^3 + A'x^2 + x$. Here $A' = "
        r"(6\sigma + A)\pi^2$, $\sigma = \sum_i (1/x_i - x_i)$ and $\pi = \prod_i x_i$. It keeps "
        "the differential $dx/2y$, which the paper calls being normalised.",
        expected="argued",
        central=ODD_ISOGENY,
        derivation=("odd-isogeny", 5),
        lemmas=[
            "mont.xadd",
            "mont.translate_00",
            "odd.lemma.derivation",
            "odd.lemma.factor_at_origin",
            "odd.lemma.origin",
            "odd.lemma.factor_at_infinity",
            "odd.lemma.infinity",
        ],
        steps=[
            r"Let $K = \langle P \rangle$, of order $\ell = 2d + 1$, and $f = x^3 + Ax^2 + x$. "
            "Over the algebraic closure, scaling $y$ makes $B = 1$. Let "
            r"$G = \pi^2 f \phi'^2 - (\phi^3 + A'\phi^2 + \phi)$, a function on the curve. The "
            "map lands on the curve of equation (5) exactly if $G = 0$.",
            r"By mont.xadd, $\phi(x_Q)$ is the product of $x_{Q+T}$ over $T \in K$, so it is "
            "invariant under translation by $K$. By odd.lemma.derivation the derivation $D$ "
            r"commutes with translations on $x$, and by $y^2 = f$ on $y$. So $y\phi' = D\phi/2$ "
            "is invariant too. Hence so is $G$.",
            r"By odd.lemma.factor_at_infinity $\phi = \pi^2 x + O(1)$, so by odd.lemma.infinity "
            "$G = O(x^2)$. As $x$ has a double pole, $G$ has a pole of order at most 4 at $O$, "
            r"and so at each point of $K$. Outside $K$ it has none. That is at most $4\ell$ poles.",
            "Multiplying the expansions of odd.lemma.factor_at_origin gives "
            r"$\phi = \pi^{-2} x (1 + 2\sigma x) + O(x^3)$. By odd.lemma.origin $x^3$ divides "
            "$G$. As $x$ has a double zero at $(0, 0)$, $G$ has a zero of order at least 6 "
            r"there, and so at each point of $(0, 0) + K$. That is $6\ell > 4\ell$ zeros, so "
            "$G = 0$.",
            r"By mont.translate_00 adding $(0, 0)$ inverts an abscissa, and $(0, 0) \notin K$. So "
            r"no $x_i x_j$ is 1, nothing cancels in $\phi$, and $\phi$ has degree $\ell$ in $x$ "
            r"and $2\ell$ on the curve. As $G = 0$, the function $y\phi'$ is a square root of a "
            r"cubic in $\phi$. It is no function of $x$ alone, since $\phi'(0) \ne 0$. So $\phi$ "
            r"and $y\phi'$ generate a subfield of index $\ell$ in the curve's function field.",
            r"The $\ell$ translations by $K$ fix that subfield, so it is their fixed field: the "
            "function field of the quotient by $K$, which has genus 1. A singular cubic has "
            "genus 0, so the codomain is smooth. The map fixes $O$, so it is the separable "
            r"isogeny with kernel $K$. It pulls $dx/2y$ back to $\phi' dx/(2y\phi') = dx/2y$. All "
            "this holds in every characteristic but 2.",
        ],
        difference=Difference(
            kind=DifferenceKind.FINDING,
            printed=r"G \text{ has a zero at } (0, 0), \text{ so } G = 0",
            corrected=r"G \text{ has } 6\ell \text{ zeros and at most } 4\ell \text{ poles, so } "
            "G = 0",
            explanation="The theorem is true, but the proof in our text concludes $G = 0$ from "
            "one zero, which does not follow. Our argument supplies a count of zeros and poles. "
            r"Our text also garbles the definition of $G$, with $+ A'\phi'^2 + \phi'$ for $- "
            r"A'\phi^2 - \phi$. The display after it is right.",
        ),
    ),
    *map(fixed_degree, DEFAULT_DEGREES),
    Identity(
        id="odd.proof.derivative",
        title="The derivative of the map",
        source=f"{CH}, Theorem 1, proof",
        statement=r"For $\phi = xu^2/v^2$: $v^3\phi' = u^2 v + 2xu(vu' - uv')$.",
        notation=notations.SERIES + " The inputs du and dv are $u'$ and $v'$.",
        expected="proved",
        bindings=[
            Binding(_quotient_rule, spec="free:x,u,v,du,dv", returns="u^2*v + 2*x*u*(v*du - u*dv)")
        ],
    ),
    *Identity(
        id="odd.proof.uprime",
        title="The derivative of the numerator",
        source=f"{CH}, Theorem 1, equation (7)",
        statement=r"For $u = \prod_j (x x_j - 1)$ with three factors: "
        r"$u' = \sum_i x_i \prod_{j \ne i} (x x_j - 1)$.",
        notation="The result du is $u'$. The right side of the check is the derivative of the "
        "expanded product.",
        expected="proved",
        bindings=[
            Binding(
                "f1 = x*x1 - 1; f2 = x*x2 - 1; f3 = x*x3 - 1; du = x1*f2*f3 + x2*f1*f3 + x3*f1*f2",
                spec="free:x,x1,x2,x3",
                returns="du=3*x1*x2*x3*x^2 - 2*(x1*x2 + x1*x3 + x2*x3)*x + x1 + x2 + x3",
            )
        ],
    ).and_as_transcribed(
        statement=r"For $u = \prod_j (x x_j - 1)$ with three factors: "
        r"$u' = \sum_i \prod_{j \ne i} x_i (x x_j - 1)$.",
        example=worked_examples.NUMERATOR_DERIVATIVE,
        old="x1*f2*f3 + x2*f1*f3 + x3*f1*f2",
        new="x1*f2*x1*f3 + x2*f1*x2*f3 + x3*f1*x3*f2",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"u' = \sum_i \prod_{j \ne i} x_i (x x_j - 1)",
            corrected=r"u' = \sum_i x_i \prod_{j \ne i} (x x_j - 1)",
            explanation="The factor $x_i$ belongs outside the product. The two forms agree for "
            "$d = 2$, and the theorem is not affected.",
        ),
    ),
    *Identity(
        id="odd.proof.c2",
        title="The coefficient that gives the codomain",
        source=f"{CH}, Theorem 1, proof",
        statement=r"Let $\phi = \pi^{-2} x (1 + 2\sigma x) + O(x^3)$ and $G = \pi^2 (x^3 + Ax^2 + "
        r"x) \phi'^2 - (\phi^3 + A'\phi^2 + \phi)$. This is the paper's $G$ with $B' = B\pi^2$. "
        r"It has no term below $x^2$, and $v(0)^6 = \pi^6$, so $\pi^6 G$ and the paper's $v^6 G$ "
        r"agree up to $x^2$. The coefficient of $x^2$ in $\pi^6 G$ is $c_2 = \pi^2(A\pi^2 - A' + "
        r"6\sigma\pi^2)$.",
        notation=notations.CURVE_SERIES,
        expected="proved",
        bindings=[
            Binding(
                _second_coefficient,
                label="the coefficient, from power series",
                spec="free:a,b,pi,sigma,c",
                returns="pi^4*(a + 6*sigma) - pi^2*b",
            ),
            Binding(
                "c2 = pi^2*(a*pi^2 - b + 6*sigma*pi^2)",
                label="the printed form, repaired",
                spec="free:a,b,pi,sigma",
                returns="c2=pi^4*(a + 6*sigma) - pi^2*b",
            ),
        ],
    ).and_as_transcribed(
        statement="In the proof of Theorem 1, the coefficient of $x^2$ in $v^6 G$ is $c_2 = "
        r"\pi^2(A\pi^2 - A' - 6\sigma\pi^2)$.",
        example=worked_examples.SECOND_COEFFICIENT,
        binding=1,
        old="b + 6*sigma",
        new="b - 6*sigma",
        difference=Difference(
            kind=DifferenceKind.SLIP,
            printed=r"c_2 = \pi^2(A\pi^2 - A' - 6\sigma\pi^2)",
            corrected=r"c_2 = \pi^2(A\pi^2 - A' + 6\sigma\pi^2)",
            explanation="One sign. The conclusion that the paper draws, "
            r"$A' = (6\sigma + A)\pi^2$, follows from the corrected form.",
        ),
    ),
    Identity(
        id="odd.lemma.derivation",
        title="Lemma: the derivation commutes with translations",
        source=f"{CH}, Theorem 1, our proof",
        statement="On $y^2 = f(x)$, let $D$ be the derivation with $Dx = 2y$ and $Dy = f'(x)$. "
        "For a fixed point $T$ and a variable point $Q$: $D x_{Q+T} = 2y_{Q+T}$.",
        notation=notations.SERIES
        + " The fixed point $T$ is $P$. Curve($a$) is $y^2 = f(x) = x^3 + ax^2 + x$, df is $f'$, "
        "and the total of a chord is the sum of its two points.",
        expected="proved",
        bindings=[Binding(_translation_commutes, spec="xadd", returns="0")],
    ),
    Identity(
        id="odd.lemma.factor_at_origin",
        title="Lemma: one factor of the map near x = 0",
        source=f"{CH}, Theorem 1, our proof",
        statement=r"$\left(\frac{x x_T - 1}{x - x_T}\right)^2 = x_T^{-2} (1 + 2(1/x_T - x_T)x) + "
        r"O(x^2)$ as $x \to 0$.",
        notation=notations.SERIES,
        expected="proved",
        bindings=[Binding(_factor_at_origin, spec="free:xT", returns="1/xT^2, 2*(1/xT - xT)/xT^2")],
    ),
    Identity(
        id="odd.lemma.origin",
        title="Lemma: the curve equation near x = 0",
        source=f"{CH}, Theorem 1, our proof",
        statement=r"If $\phi = \pi^{-2} x (1 + 2\sigma x) + O(x^3)$ and "
        r"$A' = (6\sigma + A)\pi^2$, then $x^3$ divides $\pi^2 (x^3 + Ax^2 + x) \phi'^2 - "
        r"(\phi^3 + A'\phi^2 + \phi)$.",
        notation=notations.CURVE_SERIES,
        expected="proved",
        bindings=[Binding(_residual_at_origin, spec="free:a,pi,sigma,c", returns="0, 0, 0")],
    ),
    Identity(
        id="odd.lemma.factor_at_infinity",
        title="Lemma: one factor of the map at infinity",
        source=f"{CH}, Theorem 1, our proof",
        statement=r"$\left(\frac{x x_T - 1}{x - x_T}\right)^2$ tends to $x_T^2$ as $x \to \infty$.",
        notation=notations.SERIES + " The variable is $z = 1/x$.",
        expected="proved",
        bindings=[Binding(_factor_at_infinity, spec="free:xT", returns="xT^2")],
    ),
    Identity(
        id="odd.lemma.infinity",
        title="Lemma: the curve equation at infinity",
        source=f"{CH}, Theorem 1, our proof",
        statement=r"If $\phi = \pi^2 x + O(1)$ as $x \to \infty$, then "
        r"$\pi^2 (x^3 + Ax^2 + x) \phi'^2 - (\phi^3 + A'\phi^2 + \phi) = O(x^2)$, whatever $A'$ "
        "is.",
        notation=notations.CURVE_SERIES,
        expected="proved",
        bindings=[Binding(_residual_at_infinity, spec="free:a,b,pi,c", returns="0")],
    ),
    WrittenProof(
        id="odd.translates",
        title="The isogeny as a product over the kernel",
        source=f"{CH}, Remark 2, equation (8)",
        statement=r"The isogeny of Theorem 1 sends $Q$ to $\left(x_Q \prod_T x_{Q+T},\ y_Q "
        r"\prod_T \frac{x_T y_{Q+T}}{y_T}\right)$, where $T$ runs over the non-zero points of "
        "the kernel.",
        expected="argued",
        lemmas=["odd.map", "mont.xadd"],
        steps=[
            r"For the abscissa, apply mont.xadd to each pair $\pm T$: $x_{Q+T} x_{Q-T}$ is one "
            r"factor of $\phi$.",
            r"The ordinate $y\phi'$ has triple poles on the kernel $K$, and simple zeros at the "
            "preimages of the points of order 2. As $K$ has odd order, those are the translates "
            "by $K$ of the points of order 2. So it has the divisor of "
            r"$\prod_{T \in K} y_{Q+T}$, and the two ordinates differ by a constant factor.",
            r"As $Q$ tends to $O$, both $\phi'$ and $\prod_T x_T y_{Q+T}/y_T$ tend to $\pi^2$. "
            "So that factor is 1.",
        ],
    ),
    WrittenProof(
        id="odd.translates.values",
        title="The two forms of the isogeny agree",
        source=f"{CH}, Remark 2, equation (8)",
        statement="Equations (6) and (8) give the same point, which lies on "
        "$B'y^2 = x^3 + A'x^2 + x$ for the $A'$ and $B'$ of equation (5).",
        expected="argued",
        lemmas=["odd.translates", "odd.codomain"],
        steps=[
            "By odd.translates the two points are equal, and by odd.codomain they lie on that "
            "curve.",
        ],
        experiment=Cases(
            run=chains.translates,
            scope="one kernel of each odd order from 3 to 17",
        ),
    ),
]
