"""
A user's assumptions, in a case that fixes the symbols they speak of.

In the generic case, assuming ``Z=1`` just puts 1 in the place of a symbol. In the case `P = O`
there is no such symbol, because `Z` is 0. The assumption then rules the case out. Assuming ``X=0``
in the case `P = (0, 0)` adds nothing. Anything less plain than these two is ignored, which is sound
for a proof: it is then a proof for more inputs than were asked about.
"""

from typing import Any

from sage_sidh.program.model import Algebra, apply
from sage_sidh.program.operations import COMPLEX
from sage_sidh.program.recorder import Recorder, Wire
from sage_sidh.verify.specs.model import RuledOut, Specification, evaluate

_MAX_DEGREE = 12


def _numerator(spec: Specification, name: str) -> tuple[Any, list[str]] | None:
    """
    Return the polynomial that vanishes where the assumption on ``name`` holds, and the symbols that
    its variables stand for. Return ``None`` if it is large, has `i` or divides by zero.
    """
    from sage.all import QQ, PolynomialRing

    recorder = Recorder(spec.recorder.steps)
    value = evaluate(spec.assumed[name], spec.given, recorder)
    difference = Wire(recorder, spec.given[name].index) - value
    if spec.degree_bound(difference) > _MAX_DEGREE:
        return None
    program = recorder.finish({"difference": difference})
    steps = {index: program.steps[index] for index in program.needed()}
    if any(step.op in COMPLEX for step in steps.values()):
        return None
    symbols = [index for index, step in steps.items() if step.op == "input"]
    field = PolynomialRing(QQ, len(symbols) + 1, "v").fraction_field()
    values = dict(zip(symbols, field.gens()))
    try:
        for index, step in steps.items():
            if index not in values:
                values[index] = apply(step, values, Algebra(field))
    except ZeroDivisionError:
        return None
    return values[max(steps)].numerator(), [steps[index].value for index in symbols]


def _never_vanishes(polynomial: Any, symbols: list[str], spec: Specification) -> bool:
    """Return whether a polynomial is a product of scales and a power of 2."""
    if not polynomial.is_term() or abs(polynomial.lc().numerator().odd_part()) != 1:
        return False
    return all(name in spec.scales for name, k in zip(symbols, polynomial.degrees()) if k)


def settle(spec: Specification) -> None:
    """Deal with the assumptions that a case has not used. Raise ``RuledOut`` if one is false."""
    for name in sorted(spec.unused):
        if name not in spec.given or not spec.can_give([spec.assumed[name]]):
            raise RuledOut
        found = _numerator(spec, name)
        if found and not found[0]:
            continue
        if found and _never_vanishes(*found, spec):
            raise RuledOut
        spec.ignored.append(f"{name} = {spec.assumed.pop(name).text}")
    spec.unused.clear()
