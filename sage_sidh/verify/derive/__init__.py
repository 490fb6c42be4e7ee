r"""
Formulas obtained from first principles, with the steps that lead to them.

The audit shows that a formula is right. A derivation shows where it comes from: it starts from the
group law, Vélu's sum or a divisor, and never looks at :mod:`sage_sidh.formulas`.

No equation of a step is a piece of text. Its sides are expressions that Sage evaluates while their
written form is built (:mod:`.terms`), and it is kept only if they are equal (:mod:`.board`). The
prose between the equations gives the reasons, and is not checked.

EXAMPLES::

    sage: from sage_sidh import derive
    sage: doubling = derive("xmul", 2)
    sage: doubling.steps[2]
    The ordinate appears only as y^2 = f(x), so doubling is a function D of x.
        D(x) = x([2]P)
             = f'(x)^2/(4*f(x)) - a - 2*x
             = (x + 1)^2*(x - 1)^2/(4*x*(x^2 + a*x + 1))
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from sage_sidh._support.arguments import as_integer, as_text
from sage_sidh._support.errors import InputError, unknown
from sage_sidh._support.threads import require_main_thread
from sage_sidh.verify.derive import cyclotomic, duals, isogenies, miller, montgomery, ordinates
from sage_sidh.verify.derive.board import DerivationStep
from sage_sidh.verify.derive.rational import Formulas, factored

__all__ = ["DERIVATIONS", "Derivation", "derive", "factored"]


class Derivation(dict[str, Any]):
    r"""
    Named rational functions, with a ``title``, the ``method`` that gave them, and its ``steps``. A
    notebook typesets it.

    EXAMPLES::

        sage: from sage_sidh import derive
        sage: cube = derive("cyclotomic", 3); cube
        re(z^3) = re * (4*re^2 - 3)
        im(z^3) = (2*re - 1) * (2*re + 1) * im
        sage: cube["re(z^3)"]
        4*re^3 - 3*re
        sage: loads(dumps(cube)) == cube
        True
    """

    def __init__(
        self,
        title: str,
        method: str,
        formulas: Formulas,
        find_steps: Callable[[], list[DerivationStep]],
    ) -> None:
        super().__init__(formulas)
        self.title = title
        self.method = method
        self._find_steps = find_steps

    @cached_property
    def steps(self) -> list[DerivationStep]:
        r"""
        The list of :class:`~sage_sidh.verify.derive.board.DerivationStep` that leads to the
        formulas. It is computed, and each equation is checked, when it is first asked for.

        EXAMPLES::

            sage: from sage_sidh import derive
            sage: derive("cyclotomic", 3).steps[2]
            Replace im^2 by 1 - re^2, and collect the terms.
                re(z^3) = re^3 - 3*im^2*re = re^3 - 3*re*(1 - re^2) = 4*re^3 - 3*re
                im(z^3) = 3*im*re^2 - im^3 = 3*re^2*im - im*(1 - re^2) = 4*im*re^2 - im
        """
        return self._find_steps()

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {factored(value)}" for name, value in self.items())

    def _latex_(self) -> str:
        rows = (
            rf"\mathrm{{{name.replace('^', '{}^')}}} &= {factored(value, as_latex=True)}"
            for name, value in self.items()
        )
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$${self._latex_()}$$"


class Recipe(NamedTuple):
    """How to derive one kind of formula. ``{n}`` is the degree, and ``{d}`` half of it."""

    title: str
    method: str
    formulas: Callable[[int], Formulas]
    steps: Callable[[int, Formulas], list[DerivationStep]]
    degrees: Sequence[int]
    default: int


DERIVATIONS = {
    "xadd": Recipe(
        title="x(P + Q) from xP = x(P), xQ = x(Q) and xD = x(P - Q)",
        method="the chords through P and Q and through P and -Q",
        formulas=montgomery.addition,
        steps=montgomery.addition_steps,
        degrees=[2],
        default=2,
    ),
    "xmul": Recipe(
        title="x([{n}]P) from x = x(P)",
        method="chords and tangents on y^2 = x^3 + a*x^2 + x",
        formulas=montgomery.multiple,
        steps=montgomery.multiple_steps,
        degrees=range(1, 17),
        default=2,
    ),
    "odd-isogeny": Recipe(
        title="The isogeny of degree {n} with kernel abscissas x1 .. x{d}",
        method="Vélu's formulas, moved so that 0 and 1 are fixed, and written by their zeros and "
        "poles",
        formulas=isogenies.odd_isogeny,
        steps=isogenies.odd_isogeny_steps,
        degrees=[3, 5, 7, 9, 11],
        default=3,
    ),
    "even-isogeny": Recipe(
        title="The {n}-isogeny with kernel generator xK",
        method="Vélu's formulas, moved and scaled to a Montgomery curve",
        formulas=isogenies.even_isogeny,
        steps=isogenies.even_isogeny_steps,
        degrees=[2, 4],
        default=2,
    ),
    "y-map": Recipe(
        title="Both coordinates of the isogeny of degree {n}, onto B'*y^2 = x^3 + a'*x^2 + x",
        method="the x-map and the invariant differential",
        formulas=ordinates.y_map,
        steps=ordinates.y_map_steps,
        degrees=[2, 3, 4, 5, 7],
        default=3,
    ),
    "dual": Recipe(
        title="The {n}-isogeny with kernel generator xK, and its dual",
        method="Vélu's formulas, then the map that solves dual(phi(x)) = x([{n}]P)",
        formulas=duals.dual,
        steps=duals.dual_steps,
        degrees=[2, 3, 4],
        default=2,
    ),
    "dual-y-map": Recipe(
        title="Both coordinates of the {n}-isogeny with kernel generator xK, and of its dual",
        method="the x-maps and the invariant differential",
        formulas=ordinates.dual_y_map,
        steps=ordinates.dual_y_map_steps,
        degrees=[2, 3, 4],
        default=2,
    ),
    "doubling-line": Recipe(
        title="(Y - c1*X - c0)/(X - x2) has divisor 2(P) - ([2]P) - (O), for P = (x, y)",
        method="the line that vanishes twice at P, over the vertical through its third zero",
        formulas=miller.line,
        steps=miller.line_steps,
        degrees=[2],
        default=2,
    ),
    "tripling-parabola": Recipe(
        title="(Y - c2*X^2 - c1*X - c0)/(X - x3) has divisor 3(P) - ([3]P) - 2(O), for P = (x, y)",
        method="the parabola that vanishes three times at P, over the vertical through its fourth "
        "zero",
        formulas=miller.parabola,
        steps=miller.parabola_steps,
        degrees=[3],
        default=3,
    ),
    "cyclotomic": Recipe(
        title="z^{n} for z = re + i*im of norm 1",
        method="expanding the power, and replacing im^2 by 1 - re^2",
        formulas=cyclotomic.power,
        steps=cyclotomic.power_steps,
        degrees=range(1, 201),
        default=3,
    ),
}


def _in_words(degrees: Sequence[int]) -> str:
    if isinstance(degrees, range):
        return f"degrees from {degrees[0]} to {degrees[-1]}"
    *others, last = degrees
    if not others:
        return f"only the degree {last}"
    return f"the degrees {', '.join(map(str, others))} and {last}"


def derive(name: str, degree: int | None = None) -> Derivation:
    r"""
    Derive a formula without looking at :mod:`sage_sidh.formulas`.

    INPUT:

    - ``name`` -- one of

      - ``"xadd"``: differential addition, from the group law ([CH2017]_, §2)
      - ``"xmul"``: `x([n]P)` from the group law, up to 16
      - ``"odd-isogeny"``: from Vélu's formulas ([CH2017]_, §3), for odd degrees up to 11
      - ``"even-isogeny"``: the same for degrees 2 and 4 ([NR2019]_, §3.2 and §3.3)
      - ``"y-map"``: an isogeny with its ordinate, for degrees 2, 3, 4, 5 and 7
      - ``"dual"``: from `\hat\phi \circ \phi = [n]` ([NR2019]_, §3), for degrees 2, 3 and 4
      - ``"dual-y-map"``: the same with the ordinates
      - ``"doubling-line"``, ``"tripling-parabola"``: from their divisors ([CJLNRU2017]_, §4.1)
      - ``"cyclotomic"``: powers of an element of norm 1 ([CJLNRU2017]_, §5.1), up to 200

    - ``degree`` -- the degree, power or multiplier

    EXAMPLES::

        sage: from sage_sidh import derive
        sage: derive("dual", 2)
        phi(x) = x * (x*xK - 1) / (x - xK)
        a' = -2 * (2*xK^2 - 1)
        dual(x) = (x + 1)^2 / (4 * xK * x)
        sage: derive("odd-isogeny", 5)["B'/B"]
        x1^2*x2^2
    """
    require_main_thread()
    key = as_text(name, "name").strip().lower().replace("_", "-")
    if key not in DERIVATIONS:
        raise unknown("derivation", name, DERIVATIONS)
    recipe = DERIVATIONS[key]
    n = recipe.default if degree is None else as_integer(degree, "degree")
    if n not in recipe.degrees:
        raise InputError(f"{key} takes {_in_words(recipe.degrees)}")
    formulas = recipe.formulas(n)
    return Derivation(
        title=recipe.title.format(n=n, d=n // 2),
        method=recipe.method.format(n=n),
        formulas=formulas,
        find_steps=partial(recipe.steps, n, formulas),
    )
