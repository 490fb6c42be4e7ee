r"""
What formulas must compute. **This is the part of the package that users must trust**: a proof shows
that a formula agrees with a specification, and nothing can show that the specification is what was
meant. So each is short, is built from textbook mathematics and never from the formula that it
judges, and says why it is right.

``model`` says what a specification is, and ``group_law`` holds the mathematics, with ``series`` for
its derivatives. The specifications themselves are the TOML files in ``shipped``, which ``files``
reads just as it reads a user's. Those that take a number, or that share their cases, are functions
in ``curves``, ``exceptional``, ``kummer_line``, ``full_points``, ``ladders``, ``isogenies``,
``pairings`` and ``fields``. ``edwards`` and ``products`` make new ones out of those. **A new one is
a file in** ``shipped``, **or a function and a line in** ``FAMILIES`` **below.**

EXAMPLES::

    sage: from sage_sidh.verify.specs import explain, specification
    sage: list(specification("xmul:5").results)
    ['x', 'X', 'Z']
    sage: explain("xmul:5").results["x"]
    'the abscissa of $[5]P$'
"""

import inspect
import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import parse
from sage_sidh.verify.specs import (
    curves,
    exceptional,
    fields,
    full_points,
    isogenies,
    kummer_line,
    ladders,
    pairings,
    products,
)
from sage_sidh.verify.specs.assumptions import settle
from sage_sidh.verify.specs.edwards import in_edwards_form
from sage_sidh.verify.specs.family import Family, from_file, is_file, shipped
from sage_sidh.verify.specs.model import RuledOut, Specification

MAX_ODD_DEGREE = 31


_ODD = range(3, MAX_ODD_DEGREE + 1, 2)

_CONJUGATES = (
    "the affine steps multiply by the conjugate of each vertical; for the textbook step, which "
    "divides by it, use miller.double or miller.add"
)

FAMILIES = {
    "xdbl": Family(partial(curves.multiple, n=2), "x([2]P)", None, exceptional.DOUBLING, ()),
    "xtpl": Family(partial(curves.multiple, n=3), "x([3]P)", None, exceptional.TRIPLING, ()),
    "xmul": Family(curves.multiple, "x([N]P)", range(1, 33)),
    "xmultiples": Family(curves.multiples, "x([k]P) for k = 1 .. N", range(1, 17)),
    "xmul.basis": Family(curves.basis_multiple, "x([N]P), x([N]Q) and x([N]D)", range(1, 5)),
    "next_multiple": Family(curves.next_multiple, "[N]P + P, by division polynomials", range(1, 9)),
    "xadd": Family(
        curves.differential_addition,
        "x(P + Q), given the difference D = P - Q",
        cases=exceptional.ADDITION,
        left_out=exceptional.BAD_DIFFERENCES,
    ),
    "xdbladd": Family(
        curves.ladder_step,
        "x([2]P) and x(P + Q), given D = P - Q",
        cases=exceptional.LADDER_STEP,
        left_out=exceptional.BAD_DIFFERENCES,
    ),
    "xladder3": Family(ladders.three_point_ladder, "x(P + [N]Q), given D = P - Q", range(2, 5)),
    "xdiff": Family(curves.difference, "x(P - Q), given both points"),
    "recover_y": Family(curves.recovered_point, "Q, given P, x(Q) and x(P - Q)"),
    "coefficient": Family(curves.coefficient, "the curve, given x(P), x(Q) and x(P - Q)"),
    "two_torsion": Family(curves.from_two_torsion, "the curve, given a point K of order 2"),
    "curve": Family(curves.same_curve, "the curve, with its constant in another form", left_out=()),
    "j": Family(curves.j_invariant, "the j-invariant"),
    "point": Family(curves.affine_point, "the affine point, given (X : Z) and a root"),
    "halve": Family(curves.half, "x(P), given x([2]P) and the roots r0, r1, r2"),
    "entangled": Family(curves.entangled, "x(S1 - S2) for entangled points"),
    "tangent": Family(curves.tangent, "[2]P and the tangent, on y^2 = x^3 + a2 x^2 + a4 x + a6"),
    "chord": Family(curves.chord, "P + Q and the chord, on y^2 = x^3 + a2 x^2 + a4 x + a6"),
    "iso2.curve": Family(partial(isogenies.codomain, n=2), "the codomain of a 2-isogeny"),
    "iso2": Family(partial(isogenies.isogeny, n=2), "a point's image under a 2-isogeny"),
    "iso3.curve": Family(partial(isogenies.codomain, n=3), "the codomain of a 3-isogeny"),
    "iso3": Family(partial(isogenies.isogeny, n=3), "a point's image under a 3-isogeny"),
    "iso4.curve": Family(partial(isogenies.codomain, n=4), "the codomain of a 4-isogeny"),
    "iso4": Family(partial(isogenies.isogeny, n=4), "a point's image under a 4-isogeny"),
    "iso": Family(isogenies.isogeny, "a point's image under an isogeny of odd degree N", _ODD),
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
    "affine.double": Family(
        pairings.affine_double, "a table-driven doubling step", hint=_CONJUGATES
    ),
    "affine.triple": Family(
        pairings.affine_triple, "a table-driven tripling step, for P and psi(P)", hint=_CONJUGATES
    ),
    "affine.last3": Family(pairings.affine_last_triple, "the last such step", hint=_CONJUGATES),
    "affine.ell": Family(
        pairings.affine_ell, "a table-driven step that multiplies by N", _ODD, hint=_CONJUGATES
    ),
    "affine.line": Family(
        pairings.affine_line, "one line over its vertical, for P and psi(P)", hint=_CONJUGATES
    ),
    "cyclo.square": Family(partial(fields.cyclotomic_power, n=2), "z^2 for z of norm 1"),
    "cyclo.cube": Family(partial(fields.cyclotomic_power, n=3), "z^3 for z of norm 1"),
    "cyclo.power": Family(fields.cyclotomic_power, "z^N for z of norm 1", range(1, 65)),
    "torus.power": Family(fields.torus_power, "z^N, where z = (X + iY)/(X - iY)", range(1, 9)),
    "torus.inverse": Family(fields.torus_inverse, "1/z, in that form"),
    "torus.mul": Family(fields.torus_product, "z1 * z2, in that form"),
    "torus.parts": Family(fields.torus_parts, "z, given it in that form"),
    "fp2": Family(fields.element, "facts about z = re + i*im"),
    "invert": Family(fields.inverses, "the inverses of z1 .. zN", range(1, 17)),
    **kummer_line.FAMILIES,
    **full_points.FAMILIES,
    **shipped(),
}
FAMILIES |= {
    name: in_edwards_form(FAMILIES[montgomery], montgomery, title)
    for name, montgomery, title in (
        ("edwards.double", "xdbl", "y([2]P) on an Edwards curve"),
        ("edwards.add", "xadd", "y(P + Q), given D = P - Q"),
        ("edwards.step", "xdbladd", "y([2]P) and y(P + Q), given D = P - Q"),
        ("edwards.iso", "iso", "an Edwards isogeny of odd degree N"),
    )
}


#: These take the names of their symbols where the others take a number, as in ``free:x,y``.
_FREE = {
    "free": Family(fields.free, "bare symbols, for an identity of algebra"),
    "free.real": Family(partial(fields.free, kind="Fp"), "bare symbols in GF(p)"),
}


class _Request(NamedTuple):
    """A family, with what followed the colon in its name."""

    family: Family
    arguments: tuple[int | str | tuple[str, ...], ...]


def _request(name: str) -> _Request:
    """Return the family that a name such as ``xmul:5`` asks for."""
    key, colon, argument = (part.strip() for part in name.partition(":"))
    key = key.lower()
    if key == "pair" and is_file(argument):
        raise InputError("pair: takes a built-in specification, and not a file")
    if is_file(name):
        return _Request(from_file(name), ())
    if key == "pair" and not argument.lower().startswith("pair"):
        family, arguments = _request(argument)
        return _Request(products.pair(family), arguments)
    if key in _FREE:
        symbols = [symbol.strip() for symbol in argument.split(",")]
        if not all(map(str.isidentifier, symbols)) or len({"i", *symbols}) <= len(symbols):
            raise InputError("free needs a list of different names other than i, as in free:x,y")
        return _Request(_FREE[key], (tuple(symbols),))
    if key not in FAMILIES:
        raise unknown("specification", name, FAMILIES, "One of your own is a .toml file.")
    family = FAMILIES[key]
    if not family.numbers:
        if colon and (not argument or argument.lower() != family.variant):
            allowed = f", only :{family.variant}" if family.variant else ""
            raise InputError(f"the specification {key} takes no number{allowed}")
        return _Request(family, (family.variant,) if colon else ())
    if not (re.fullmatch("[0-9]{1,4}", argument) and int(argument) in family.numbers):
        kind = "an odd integer" if family.numbers.step == 2 else "an integer"
        raise InputError(f"{key}:N needs {kind} from {family.numbers[0]} to {family.numbers[-1]}")
    return _Request(family, (int(argument),))


def _empty(family: Family, assume: tuple[str, ...], sign: int) -> Specification:
    """Return a specification that holds only the user's assumptions."""
    assumed = assignment_table(assume, "SYMBOL=EXPR")
    spec = Specification({symbol: parse(value) for symbol, value in assumed.items()}, sign)
    spec.user_file = family.user_file
    return spec


@lru_cache(maxsize=256)
def _built(request: _Request, assume: tuple[str, ...], sign: int) -> Specification:
    """Return a generic case. It is kept, with its sample points, for the next formula."""
    spec = _empty(request.family, assume, sign)
    request.family.build(spec, *request.arguments)
    return spec


def _as_tuple(assume: str | Iterable[str]) -> tuple[str, ...]:
    return (assume,) if isinstance(assume, str) else tuple(assume)


def specification(name: str, assume: str | Iterable[str] = (), sign: int = 1) -> Specification:
    """
    Return the specification ``name``, under preconditions such as ``Z=1``, on one model. A name
    that ends in ``.toml`` is the path of a user's file.
    """
    spec = _built(_request(name), _as_tuple(assume), sign)
    for symbol in sorted(spec.unused):
        used = spec.assumed[symbol].names
        for other in sorted(set(used) - set(spec.given)):
            raise unknown("symbol", other, spec.given)
        later = ", or --list does not show it after those in its value" if used else ""
        raise InputError(
            f"{quote(symbol)} is no free symbol of {name}{later}, so it cannot be assumed"
        )
    return spec


class InputCase(NamedTuple):
    """Some of the inputs of a specification, in words, and what a formula must return on them."""

    label: str
    spec: Specification


@lru_cache(maxsize=256)
def _exceptional_cases(request: _Request, assume: tuple[str, ...], sign: int) -> list[InputCase]:
    """Return the cases after the generic one that the assumptions leave possible."""
    family, arguments = request
    found = []
    for label, build in family.cases.items():
        spec = _empty(family, assume, sign)
        try:
            build(spec, *arguments)
            settle(spec)
        except RuledOut:
            continue
        found.append(InputCase(label, spec))
    return found


def cases(name: str, assume: str | Iterable[str] = (), sign: int = 1) -> list[InputCase]:
    """
    Return the cases of the specification ``name``, the generic one first. Together they hold all
    inputs but those that :func:`left_out` names.

    EXAMPLES::

        sage: from sage_sidh.verify.specs import cases
        sage: [case.label for case in cases("xdbl")]
        ['generic', 'P = O', 'P = (0, 0)', 'P has order 2 and is not (0, 0)']

    A case that an assumption rules out is dropped::

        sage: [case.label for case in cases("xdbl", "Z=1")]
        ['generic', 'P = (0, 0)', 'P has order 2 and is not (0, 0)']
    """
    assumed = _as_tuple(assume)
    generic = InputCase("generic", specification(name, assumed, sign))
    return [generic, *_exceptional_cases(_request(name), assumed, sign)]


def left_out(name: str) -> list[str]:
    """
    Return in words the inputs that are in none of the cases of a specification.

    EXAMPLES::

        sage: from sage_sidh.verify.specs import left_out
        sage: left_out("xdbl"), left_out("xadd"), left_out("halve")
        ([], ['D = O', 'D = (0, 0)'], ['whatever breaks the assumptions'])
    """
    inputs = _request(name).family.left_out
    return ["whatever breaks the assumptions"] if inputs is None else list(inputs)


def hint(name: str) -> str:
    """Return what a user should know on being refuted by a specification, if anything."""
    return _request(name).family.hint


class Explanation(NamedTuple):
    """A specification in words. All but the title may have LaTeX between dollar signs."""

    title: str
    #: The situation, what is asked for, and where the answer comes from, in paragraphs.
    statement: str
    #: What each name means in an input, and in an output.
    given: dict[str, str]
    results: dict[str, str]
    #: How the results are compared, a sentence for each group that is not exact.
    conventions: list[str]


def _conventions(spec: Specification) -> list[str]:
    """Return in words the freedom that a formula has in its results."""
    sentences = []
    for group in spec.groups:
        point, weights = " : ".join(group), [str(spec.weights.get(name, 1)) for name in group]
        if set(weights) == {"1"}:
            sentences.append(f"({point}) may be multiplied by any non-zero factor")
        else:
            powers = ", ".join(weights)
            sentences.append(
                f"({point}) may be multiplied by the powers {powers} of a non-zero factor"
            )
    for group in spec.constant_groups:
        sentences.append(f"{', '.join(group)} may be off by one rational factor, which is printed")
    sentences += [f"{name} is a truth value: 0 is false" for name in sorted(spec.truths)]
    names = {1: "plus", -1: "minus"}
    sentences += [
        f"the codomain may be on the model {names[sign]}: {model}"
        for sign, model in spec.models.items()
    ]
    return sentences


def explain(name: str) -> Explanation:
    r"""
    Return a specification in words. Its statement is the docstring of the function that builds it.

    EXAMPLES::

        sage: from sage_sidh.verify.specs import explain
        sage: print(explain("xadd").statement)
        Given the abscissas of $P$, $Q$ and $P - Q$, find that of $P + Q$.
        <BLANKLINE>
        The sum and the difference both come from the chord through the full points.
    """
    (family, arguments), spec = _request(name), specification(name)
    build, title = family.build, family.title
    number = arguments[0] if family.numbers else None
    if isinstance(build, partial):
        number = build.keywords.get("n", number)
        build = build.func
    text = re.sub("``(.*?)``", r"\1", inspect.getdoc(build) or "")
    text = re.sub(r"\*([a-z ]+)\*", r"\1", text).replace("`", "$")
    if family.statement is not None:
        text = family.statement
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    if number is not None:
        title = re.sub(r"\bN\b|(?<=z)N", str(number), title)
        paragraphs[0] += f" Here $n = {number}$."
    return Explanation(
        title=title,
        statement="\n\n".join(paragraphs),
        given={symbol: spec.given_meanings[symbol] for symbol in spec.given},
        results=dict(spec.result_meanings),
        conventions=_conventions(spec),
    )


class Summary(NamedTuple):
    """A line of the list of specifications. A projective group of results is written ``(X:Z)``."""

    name: str
    title: str
    given: list[str]
    results: list[str]


def overview() -> list[Summary]:
    """Return each specification's name, title and symbols. A number is shown as N."""
    summaries = []
    for name, family in FAMILIES.items():
        spec = specification(f"{name}:{family.numbers[1]}" if family.numbers else name)
        grouped = {symbol for group in spec.groups for symbol in group}
        results = [f"({':'.join(group)})" for group in spec.groups]
        results += [symbol for symbol in spec.results if symbol not in grouped]
        summaries.append(
            Summary(
                name=f"{name}:N" if family.numbers else name,
                title=family.title,
                given=[symbol for symbol in spec.given if symbol != "i"],
                results=results,
            )
        )
    return summaries
