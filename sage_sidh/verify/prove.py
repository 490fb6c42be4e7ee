"""Proving a user's own formula, from text, Python, C or Rust."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sage_sidh.errors import InputError, quote, unknown
from sage_sidh.files import read_text
from sage_sidh.program.cost import parse_cost
from sage_sidh.program.entry import read_call
from sage_sidh.program.expression import Expression, parse
from sage_sidh.program.library import load_library
from sage_sidh.program.listing import Listing, Register, from_program
from sage_sidh.program.mutations import statements
from sage_sidh.program.text import MAX_SOURCE_BYTES, read_text_program, register_name
from sage_sidh.program.trace import trace
from sage_sidh.verify.aliasing import aliasing
from sage_sidh.verify.certificate import certificate
from sage_sidh.verify.claims import Count
from sage_sidh.verify.diagnosis import causes, described, repairs
from sage_sidh.verify.limits import DEFAULT_SECONDS, Deadline
from sage_sidh.verify.problem import CURVE_SYMBOLS, Problem, conventions
from sage_sidh.verify.prover import decide, first_trial
from sage_sidh.verify.results import Result
from sage_sidh.verify.specs import specification

Named = str | Mapping[str, object] | Sequence[str]

_LANGUAGES = {".c": "c", ".h": "c", ".inc": "c", ".rs": "rust"}
_MODELS = {"plus": 1, "+": 1, "+a": 1, "minus": -1, "-": -1, "-a": -1}
_SCOPE = (
    "The proof covers the algebra, not overflow in lazy reduction or the primitives themselves."
)


class _Formula(NamedTuple):
    """A listing, the cell of each named input and output by position, and what C and Rust add."""

    name: str
    listing: Listing
    inputs: dict[int, Register]
    outputs: dict[int, Register]
    assertions: Sequence[Register] = ()
    pointers: Mapping[str, Any] = {}
    trusted: Sequence[str] | None = None
    handed: Sequence[str] = ()


def _items(named: Named) -> list[tuple[str, str]]:
    """Return names with their expressions, which are empty where a convention is to be found."""
    if isinstance(named, Mapping):
        return [(k.strip(), "" if v is None else str(v).strip()) for k, v in named.items()]
    items = ",".join([named] if isinstance(named, str) else named).split(",")
    pairs = [item.partition("=") for item in items if item.strip()]
    for name, equals, value in pairs:
        if not name.strip() or (equals and not value.strip()):
            raise InputError(f"{quote(name + equals + value)} is not of the form NAME=EXPR")
    return [(name.strip(), value.strip()) for name, _, value in pairs]


def _self_named(items: list[tuple[str, str]], symbols: Iterable[str]) -> list[tuple[str, str]]:
    """Let a bare name that is a symbol stand for itself, unless it is a curve constant."""
    plain = set(symbols) - CURVE_SYMBOLS
    return [(name, value or name * (name in plain)) for name, value in items]


def _registers(
    listing: Listing, items: Sequence[tuple[str, str]], what: str
) -> dict[int, Register]:
    """Find registers by name. Underscores and letter case may differ where that is unambiguous."""
    known = {register.name for register in listing.registers()}

    def find(name: str) -> Register:
        name = register_name(name)
        for key in (str, lambda s: s.replace("_", ""), lambda s: s.replace("_", "").lower()):
            matches = [candidate for candidate in known if key(candidate) == key(name)]
            if len(matches) == 1:
                return Register(matches[0])
        # An input that is never read is harmless: a mixed formula leaves out its Z.
        if what == "input":
            return Register(name)
        raise unknown(f"{what} register", name, sorted(known))

    return {position: find(name) for position, (name, _) in enumerate(items)}


def _from_python(
    function: Callable[..., Any], inputs: list[tuple[str, str]], outputs: list[tuple[str, str]]
) -> _Formula:
    try:
        program = trace(function, locate=True)
    except InputError:
        raise
    except (TypeError, AttributeError, KeyError) as error:
        raise InputError(
            f"the function does more than field arithmetic on its arguments: {error}"
        ) from None
    names = [name for name, _ in program.outputs]
    if all(not value and name not in names for name, value in outputs):
        if len(outputs) != len(names):
            raise InputError(
                f"the function returns {len(names)} values, and {len(outputs)} are named"
            )
        outputs[:] = [(name, value) for name, (value, _) in zip(names, outputs) if value != "_"]
    inputs += [(name, name) for name in program.inputs if name not in dict(inputs)]
    listing = from_program(program)
    given, returned = _registers(listing, inputs, "input"), _registers(listing, outputs, "output")
    return _Formula(getattr(function, "__name__", "function"), listing, given, returned)


def _bound(
    cells: Mapping[int, Register], items: Sequence[tuple[str, str]]
) -> tuple[dict[Register, Expression], list[Register]]:
    """Return the bindings, and the registers whose convention is to be found."""
    registers = list(cells.values())
    for register in registers:
        if (
            sum(
                other.name == register.name
                and (other.part == register.part or None in (other.part, register.part))
                for other in registers
            )
            > 1
        ):
            raise InputError(f"{register} is named twice")
    bindings = {register: parse(items[k][1]) for k, register in cells.items() if items[k][1]}
    return bindings, [register for register in registers if register not in bindings]


def _candidates(
    base: Problem, signs: Sequence[int], given: list[Register], returned: list[Register]
) -> list[Problem]:
    problems = [
        replace(base, sign=sign).rebound(inputs, outputs)
        for inputs in conventions(given)
        for outputs in conventions(returned)
        for sign in signs
    ]
    if not problems:
        raise InputError("at most three curve constants can be left without an expression")
    return problems


def _judge(
    formula: _Formula,
    problems: list[Problem],
    signs: Sequence[int],
    deadline: Deadline,
    certify: bool,
    claimed: str | None,
) -> tuple[Problem, Result]:
    problem = (
        next((p for p in problems if p.looks_right()), problems[0]) if problems[1:] else problems[0]
    )
    obligation, details = problem.obligation(), dict[str, Any]()
    if trial := first_trial(obligation):
        details["unchecked"] = problem.unchecked_results(trial)
    finding = decide(obligation, deadline, isolate=True)
    statement = f"{problem.spec}, from {described(problem.inputs)} to {described(problem.outputs)}."
    result = Result(formula.name, "", statement, "proved", finding, details=details)
    counted = obligation.cost()
    matches = counted.agrees_with(parse_cost(claimed)) if claimed else None
    result.counts = [Count("", claimed, repr(counted), matches)]
    result.cost_is_binding = bool(claimed)
    if finding.verdict == "proved":
        details["model"] = problem.setting.models.get(problem.sign)
        if formula.pointers:
            details["aliasing"] = aliasing(problem, formula.pointers, deadline)
        if certify:
            result.certificate = certificate(
                f"{formula.name}: {problem.spec}", [(obligation, finding)]
            )
    elif finding.verdict == "refuted":
        details["causes"] = causes(problem, signs, deadline)
        details["repairs"] = repairs(problem, signs, deadline)
    if formula.handed:
        details["handed_over"] = ", ".join(formula.handed)
    if formula.trusted is not None:
        details["trusted"], details["scope"] = list(formula.trusted), _SCOPE
    return problem, result


def prove(
    source: Callable[..., Any] | Path | str,
    spec: str,
    inputs: Named = "",
    outputs: Named = "",
    *,
    function: str | None = None,
    eval_function: str | None = None,
    library: str | Path | None = None,
    sources: Iterable[str | Path] = (),
    defines: Mapping[str, int | None] | None = None,
    assume: str | Sequence[str] = (),
    model: str | None = None,
    cost: str | None = None,
    time_limit: float = DEFAULT_SECONDS,
    certificate: bool = False,
) -> Result:
    r"""
    Judge a formula against a specification, with the audit's prover.

    INPUT:

    - ``source`` -- a Python or Sage function; a ``Path`` to a text, C or Rust file; or a string
      that is itself a text formula
    - ``spec`` -- the name of a specification, such as ``"xdbl"`` ([CH2017]_, §2) or ``"iso4"``
    - ``inputs``, ``outputs`` -- ``"NAME=EXPR, ..."`` in the specification's symbols. A curve
      constant without ``=EXPR`` is tried against the known conventions. A function's arguments
      default to the symbols of their names, and its outputs may be a plain list of expressions.
    - ``function``, ``eval_function`` -- the C or Rust function, and one to run after it
    - ``library`` -- what the field primitives do: a shipped name or a ``.toml`` file
    - ``sources``, ``defines`` -- more files that hold callees or types, and integer macros;
      ``None`` says that a macro is not defined
    - ``assume`` -- preconditions such as ``"Z=1"``
    - ``model`` -- ``"plus"`` or ``"minus"``, to fix the model of an even-degree codomain
    - ``cost`` -- the expected count, such as ``"4M+2S+4a"``
    - ``certificate`` -- whether to give a proved formula a script for PARI/GP

    EXAMPLES::

        sage: from sage_sidh import prove
        sage: def double(X, Z, k):
        ....:     plus, minus = (X + Z)^2, (X - Z)^2
        ....:     return plus * minus, (plus - minus) * (minus + k * (plus - minus))
        sage: result = prove(double, "xdbl", "k", "X, Z"); result
        double: proved, 3M+2S+5a
        sage: result.details["convention"]
        'k=(a+2)/4'

    A refutation comes with its causes and repairs::

        sage: text = "U = (X^2 + Z^2)^2; V = 4*X*Z*(X^2 + a*X*Z + Z^2)"
        sage: prove(text, "xdbl", "X=X, Z=Z, a=a", "U=X, V=Z").details["repairs"]
        ['line 1: U = (X^2 + Z^2)^2  ->  U = (X^2 - Z^2)^2']
    """
    deadline, given, returned = Deadline(time_limit), _items(inputs), _items(outputs)
    assumptions = (assume,) if isinstance(assume, str) else tuple(assume)
    setting = specification(spec, assumptions)
    models, given = setting.models, _self_named(given, setting.given)
    returned = returned if callable(source) else _self_named(returned, setting.results)
    if model is not None and (not models or model.strip().lower() not in _MODELS):
        raise InputError("a model is plus or minus, and only an even-degree codomain has one")
    signs = [_MODELS[model.strip().lower()]] if model else list(models) or [1]
    if cost:
        parse_cost(cost)  # Refuse a malformed cost before any work.

    if isinstance(source, str) and re.fullmatch(r"[^=\s]+\.\w+", source):
        raise InputError(f"a string is read as a formula; for the file, pass Path({quote(source)})")
    language = _LANGUAGES.get(source.suffix.lower()) if isinstance(source, Path) else None
    if language and isinstance(source, Path):
        if not function or not library:
            raise InputError("C and Rust need the name of a function and of a library")
        files = {str(path): read_text(Path(path), MAX_SOURCE_BYTES) for path in (source, *sources)}
        names = [function, *filter(None, [eval_function])]
        call = read_call(
            language,
            load_library(library),
            files,
            names,
            given,
            [name for name, _ in returned],
            defines or {},
        )
        formula = _Formula(" + ".join(names), *call)
    elif function or eval_function or library or sources or defines:
        raise InputError("a function, a library, sources and defines go with a .c, .h or .rs file")
    elif callable(source):
        formula = _from_python(source, given, returned)
    else:
        is_file = isinstance(source, Path)
        text = read_text(source, MAX_SOURCE_BYTES) if isinstance(source, Path) else source
        listing = read_text_program(text, [name for name, _ in given])
        cells = _registers(listing, given, "input"), _registers(listing, returned, "output")
        formula = _Formula(Path(source).name if is_file else "formula", listing, *cells)

    (known_in, open_in), (known_out, open_out) = (
        _bound(formula.inputs, given),
        _bound(formula.outputs, returned),
    )
    if not returned:
        raise InputError("no output is named, so there is nothing to prove")
    known_out |= dict.fromkeys(formula.assertions, parse("0"))
    base = Problem(formula.listing, spec, assumptions, known_in, known_out)
    problem, result = _judge(
        formula,
        _candidates(base, signs, open_in, open_out),
        signs,
        deadline,
        certificate,
        cost or None,
    )
    if open_in or open_out:
        found = [
            described({k: side[k] for k in names})
            for side, names in ((problem.inputs, open_in), (problem.outputs, open_out))
            if names
        ]
        fits = result.verdict == "proved"
        result.details["convention"] = "; ".join(found) if fits else "none of the known ones fits"
    result.source = str(source) if isinstance(source, Path) else ""
    result.code = statements(formula.listing)
    return result
