"""
Arithmetic on a product of two curves: one specification, twice over, as in ``pair:xdbl``.

The two copies share no symbol, and their names end in ``_1`` and ``_2``. So a formula that mixes up
the factors is refuted. A case is one case of each copy, and these cover the inputs if those do.

EXAMPLES::

    sage: from sage_sidh.verify.specs import cases, specification
    sage: specification("pair:xdbl").groups, len(cases("pair:xdbl"))
    ([('X_1', 'Z_1'), ('X_2', 'Z_2')], 16)
"""

from collections.abc import Iterable
from functools import cache, partial
from itertools import product

from sage_sidh.program.recorder import Wire
from sage_sidh.verify.specs.family import Build, Family
from sage_sidh.verify.specs.model import Specification

_STATEMENT = (
    "Two unrelated copies of one specification, whose names end in _1 and _2. None of their "
    "symbols can be assumed."
)


def _include(s: Specification, part: Specification, number: int) -> None:
    """Add all of ``part`` to ``s``, with the number after each name."""
    start = len(s.recorder.steps)

    def name(old: str) -> str:
        """Put the number before any index: ``P[0]`` becomes ``P_1[0]``."""
        stem, bracket, index = old.partition("[")
        return f"{stem}_{number}{bracket}{index}"

    def names(old: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(name, old))

    def wire(old: Wire) -> Wire:
        return Wire(s.recorder, start + old.index)

    for step in part.recorder.steps:
        value = name(step.value) if step.op == "input" else step.value
        s.recorder.steps.append(
            step._replace(args=tuple(start + k for k in step.args), value=value)
        )
    for old in [old for old in part.given if old != "i"]:
        s.give(name(old), wire(part.given[old]), part.given_meanings[old])
    for old, value in part.results.items():
        s.ask(name(old), wire(value), part.result_meanings[old], old in part.required)
    for symbol, value, label in part.relations:
        s.relate(name(symbol), wire(value), f"{label}, in factor {number}")
    for value, label in part.nonzero:
        s.require(wire(value), f"{label}, in factor {number}")
    for value, label in part.lemmas:
        s.lemma(wire(value), f"{label}, in factor {number}")

    for kind in ("scales", "units", "truths", "unspecified", "absent_inputs", "absent_results"):
        getattr(s, kind).update(names(getattr(part, kind)))
    s.groups += map(names, part.groups)
    s.constant_groups += map(names, part.constant_groups)
    s.weights |= {name(old): weight for old, weight in part.weights.items()}
    s.ratios |= {name(old): (name(top), name(bottom)) for old, (top, bottom) in part.ratios.items()}
    s.parts |= {name(old): (name(re), name(im)) for old, (re, im) in part.parts.items()}
    s.models, s.roots_in_extension = part.models, part.roots_in_extension


def _build(builds: tuple[Build, ...], s: Specification, *arguments: object) -> None:
    for number, build in enumerate(builds, 1):
        part = Specification(sign=s.sign)
        build(part, *arguments)
        _include(s, part, number)


@cache
def pair(family: Family) -> Family:
    """Return the family of two copies of ``family``."""
    factors = {"generic": family.build, **family.cases}
    _, *cases = product(factors, repeat=2)
    return Family(
        build=partial(_build, (family.build, family.build)),
        title=f"{family.title}, on each of two curves",
        numbers=family.numbers,
        cases={f"1: {a}, 2: {b}": partial(_build, (factors[a], factors[b])) for a, b in cases},
        left_out=family.left_out,
        statement=_STATEMENT,
        hint=family.hint,
    )
