r"""
The specifications that formulas are judged against, by name.

EXAMPLES::

    sage: from sage_sidh.verify.specs import specification
    sage: list(specification("xmul:5").results)
    ['x', 'X', 'Z']
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import parse
from sage_sidh.verify.specs import curves, fields, isogenies, pairings
from sage_sidh.verify.specs.model import Specification

MAX_ODD_DEGREE = 31


class Family(NamedTuple):
    """How to build a specification, what it says, and the values that its number may take."""

    build: Callable[..., None]
    title: str
    numbers: range | None = None


_ODD = range(3, MAX_ODD_DEGREE + 1, 2)

FAMILIES = {
    "xdbl": Family(partial(curves.multiple, n=2), "x([2]P)"),
    "xtpl": Family(partial(curves.multiple, n=3), "x([3]P)"),
    "xmul": Family(curves.multiple, "x([N]P)", range(1, 33)),
    "xmultiples": Family(curves.multiples, "x([k]P) for k = 1 .. N", range(1, 17)),
    "next_multiple": Family(curves.next_multiple, "[N]P + P, by division polynomials", range(1, 9)),
    "xadd": Family(curves.differential_addition, "x(P + Q), given the difference D = P - Q"),
    "xdbladd": Family(curves.ladder_step, "x([2]P) and x(P + Q), given D = P - Q"),
    "xdiff": Family(curves.difference, "x(P - Q), given both points"),
    "recover_y": Family(curves.recovered_point, "Q, given P, x(Q) and x(P - Q)"),
    "coefficient": Family(curves.coefficient, "the curve, given x(P), x(Q) and x(P - Q)"),
    "two_torsion": Family(curves.from_two_torsion, "the curve, given a point K of order 2"),
    "j": Family(curves.j_invariant, "the j-invariant"),
    "point": Family(curves.affine_point, "the affine point, given (X : Z) and a root"),
    "halve": Family(curves.half, "x(P), given x([2]P) and the roots r0, r1, r2"),
    "entangled": Family(curves.entangled, "x(S1 - S2) for entangled points"),
    "tangent": Family(curves.tangent, "[2]P and the tangent, on y^2 = x^3 + a2 x^2 + a4 x + a6"),
    "chord": Family(curves.chord, "P + Q and the chord, on y^2 = x^3 + a2 x^2 + a4 x + a6"),
    **{
        f"iso{n}{part}": Family(partial(isogenies.isogeny, n=n, point=not part), title.format(n))
        for n in (2, 3, 4)
        for part, title in (
            (".curve", "the codomain of the {}-isogeny with kernel generator K"),
            ("", "the codomain of the {}-isogeny with kernel generator K, and a point's image"),
        )
    },
    "iso": Family(isogenies.isogeny, "the same for an odd degree N", _ODD),
    "iso4.origin": Family(isogenies.from_origin, "the 4-isogeny whose kernel has x = 1"),
    "velu": Family(isogenies.velu, "Vélu's isogeny of odd degree N, up to scaling", _ODD),
    "product": Family(
        isogenies.product, "x * prod ((x*xk - 1)/(x - xk))^2, k = 1 .. N", range(1, 9)
    ),
    "dual2": Family(partial(isogenies.dual, n=2), "[2]P, given the image of P under a 2-isogeny"),
    "dual3": Family(isogenies.dual_three, "[3]P, given the images of P and of S of order 3"),
    "dual4": Family(partial(isogenies.dual, n=4), "[4]P, given the image of P under a 4-isogeny"),
    "miller.double": Family(pairings.projective_double, "[2]P and its Miller function"),
    "miller.triple": Family(pairings.projective_triple, "[3]P and its Miller function"),
    "miller.last2": Family(pairings.last_double, "the Miller step from a point of order 2"),
    "miller.last3": Family(pairings.last_triple, "the Miller step from a point of order 3"),
    "affine.double": Family(pairings.affine_double, "a table-driven doubling step"),
    "affine.triple": Family(
        pairings.affine_triple, "a table-driven tripling step, for P and psi(P)"
    ),
    "affine.last3": Family(pairings.affine_last_triple, "the last such step"),
    "affine.ell": Family(pairings.affine_ell, "a table-driven step that multiplies by N", _ODD),
    "affine.line": Family(pairings.affine_line, "one line over its vertical, for P and psi(P)"),
    "cyclo.square": Family(partial(fields.cyclotomic_power, n=2), "z^2 for z of norm 1"),
    "cyclo.cube": Family(partial(fields.cyclotomic_power, n=3), "z^3 for z of norm 1"),
    "cyclo.power": Family(fields.cyclotomic_power, "z^N for z of norm 1", range(1, 65)),
    "fp2": Family(fields.element, "facts about z = re + i*im"),
    "invert": Family(fields.inverses, "the inverses of z1 .. zN", range(1, 17)),
}


@lru_cache(maxsize=256)
def _built(name: str, assume: tuple[str, ...], sign: int) -> Specification:
    assumed = assignment_table(assume, "SYMBOL=EXPR")
    setting = Specification({symbol: parse(value) for symbol, value in assumed.items()}, sign)
    family, colon, argument = (part.strip() for part in name.partition(":"))
    family = family.lower()
    if family == "free":
        for symbol in argument.split(","):
            setting.symbol(symbol.strip())
    elif family not in FAMILIES:
        raise unknown("specification", name, FAMILIES)
    elif numbers := FAMILIES[family].numbers:
        if not (re.fullmatch("[0-9]{1,4}", argument) and int(argument) in numbers):
            odd = "odd " * (numbers.step == 2)
            raise InputError(f"{family}:N needs an {odd}integer from {numbers[0]} to {numbers[-1]}")
        FAMILIES[family].build(setting, int(argument))
    elif colon:
        raise InputError(f"the specification {family} takes no number")
    else:
        FAMILIES[family].build(setting)
    for symbol in sorted(setting.unused):
        raise InputError(f"{quote(symbol)} is no free symbol of {name}, so it cannot be assumed")
    return setting


def specification(name: str, assume: Any = (), sign: int = 1) -> Specification:
    """Return a specification of ``FAMILIES``, or ``free:x,y`` for bare symbols."""
    items: Iterable[str] = [assume] if isinstance(assume, str) else assume
    return _built(name, tuple(items), sign)


def overview() -> list[dict[str, Any]]:
    """Return each specification's name, meaning and symbols. A number is shown as N."""
    entries = []
    for name, (_, title, numbers) in FAMILIES.items():
        setting = specification(f"{name}:{numbers[1]}" if numbers else name)
        grouped = {symbol for group in setting.groups for symbol in group}
        results = [f"({':'.join(group)})" for group in setting.groups]
        results += [symbol for symbol in setting.results if symbol not in grouped]
        label = f"{name}:N" if numbers else name
        entries.append(
            {"name": label, "title": title, "in": list(setting.given)[1:], "out": results}
        )
    return entries
