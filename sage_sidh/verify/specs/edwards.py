r"""
The `y`-only arithmetic of the twisted Edwards curve `e_a x^2 + y^2 = 1 + e_d x^2 y^2`.

That curve is birational to the Montgomery curve with `(e_a : e_d) = (A + 2C : A - 2C)`, by a map of
groups under which `y = (x - 1)/(x + 1)`. So each specification here is the Montgomery one, with all
its cases, under the linear change `(Y : T) = (X - Z : X + Z)`. The neutral point is `(1 : 1)`.

EXAMPLES::

    sage: from sage_sidh.verify.specs import specification
    sage: specification("edwards.iso:5").groups
    [('ea', 'ed'), ('Y', 'T')]
"""

import re
from dataclasses import replace
from functools import partial

from sage_sidh.verify.specs.family import Build, Family
from sage_sidh.verify.specs.model import Specification

_CURVE = r"the curve $e_a x^2 + y^2 = 1 + e_d x^2 y^2$"
_CHANGE = (
    "On the twisted Edwards curve with $(e_a : e_d) = (A + 2C : A - 2C)$, a point has the ordinate "
    "$Y/T = (X - Z)/(X + Z)$. The results are asked for in that form."
)


def _in_edwards_form(build: Build, s: Specification, *arguments: int) -> None:
    """Build a Montgomery specification, give its inputs in both forms, and convert its results."""
    build(s, *arguments)
    for name in [name for name in s.given if re.fullmatch(r"xK\d+", name)]:
        s.pair(s.given[name], name, f"X{name[1:]}", f"Z{name[1:]}", s.given_meanings[name])
    A, C = s.given["A"], s.given["C"]
    s.give("ea", A + 2 * C, _CURVE)
    s.give("ed", A - 2 * C, _CURVE)
    for suffix in [name[1:] for name in s.given if name.startswith("X")]:
        X, Z = s.given[f"X{suffix}"], s.given[f"Z{suffix}"]
        meaning = f"the Edwards ordinate of the point (X{suffix} : Z{suffix})"
        s.give(f"Y{suffix}", X - Z, meaning)
        s.give(f"T{suffix}", X + Z, meaning)

    old, groups = s.results, s.groups
    s.results, s.result_meanings, s.groups, s.required = {}, {}, [], []
    s.units, s.ratios, s.absent_results = set(), {}, set()
    for top, bottom in groups:
        first, second = old[top], old[bottom]
        if top == "A":
            pair, meaning = {"ea": first + 2 * second, "ed": first - 2 * second}, "the codomain"
        else:
            pair = {f"Y{top[1:]}": first - second, f"T{top[1:]}": first + second}
            meaning = "the ordinate of $[2]P$" if top == "X2" else "the ordinate of the result"
        for name, value in pair.items():
            s.ask(name, value, meaning, required=top != "A")
        s.group(list(pair), (1, 1), unit=list(pair)[1])


def in_edwards_form(family: Family, name: str, title: str) -> Family:
    """Return the `x`-only family that is called ``name`` as one of `y`-only specifications."""
    return replace(
        family,
        build=partial(_in_edwards_form, family.build),
        title=title,
        cases={label: partial(_in_edwards_form, build) for label, build in family.cases.items()},
        statement=f"This is the specification {name}, in other coordinates.\n\n{_CHANGE}",
    )
