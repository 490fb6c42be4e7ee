r"""
Proving a user's own formula, from text, Python, C or Rust.

The work has four steps:

1. A reader turns the source into a listing, and finds the register of each input and output.
2. Each register is bound to its expression. What the user has left open, the convention for the
   curve constant or the model of a codomain, is settled by trying each choice at one point.
3. The prover decides, and the outputs are checked to determine the result.
4. A proof is given its caveats, and a refutation its causes and repairs.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sage_sidh._support.arguments import (
    as_dict,
    as_flag,
    as_integer,
    as_list,
    as_number,
    as_path,
    as_text,
    as_texts,
    optional,
    wrong_type,
)
from sage_sidh._support.assignments import Assignment, Items, as_items, assignments
from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import parse
from sage_sidh._support.files import read_text
from sage_sidh._support.threads import require_main_thread
from sage_sidh.program.cost import parse_cost
from sage_sidh.program.listing import Register
from sage_sidh.readers.library import load_library
from sage_sidh.readers.llvm.arguments import root_of
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.c_build import c_build
from sage_sidh.readers.llvm.excerpt import Excerpt, line_range
from sage_sidh.readers.llvm.flags import BuildOptions, Flags
from sage_sidh.readers.llvm.paths import read_call
from sage_sidh.readers.llvm.rust_build import RustBuild
from sage_sidh.readers.python.function import read_python_function
from sage_sidh.readers.text import MAX_SOURCE_BYTES
from sage_sidh.readers.text.binding import read_text_formula
from sage_sidh.readers.user_formula import UserFormula
from sage_sidh.verify.prover.limits import DEFAULT_SECONDS, Deadline
from sage_sidh.verify.prover.obligation import Bindings
from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.results import Result
from sage_sidh.verify.specs import specification
from sage_sidh.verify.specs.model import Specification
from sage_sidh.verify.user_code.algorithms import Request, is_algorithm, prove_algorithm
from sage_sidh.verify.user_code.bound_formula import CURVE_SYMBOLS, BoundFormula, conventions
from sage_sidh.verify.user_code.clobbers import preserved_inputs
from sage_sidh.verify.user_code.constant_factor import with_constants
from sage_sidh.verify.user_code.judge import judge
from sage_sidh.verify.user_code.own_specification import require_consistent

_LANGUAGES = {".c": "c", ".h": "c", ".inc": "c", ".rs": "rust"}
_TRUTHS = {"true": "1", "false": "0"}
_MODELS = {"plus": 1, "+": 1, "+a": 1, "minus": -1, "-": -1, "-a": -1}


def _signs(spec: Specification, model: str | None) -> list[int]:
    """Return the models that the formula may be on."""
    if model is None:
        return list(spec.models) or [1]
    if not spec.models or model.strip().lower() not in _MODELS:
        raise InputError("a model is plus or minus, and only an even-degree codomain has one")
    return [_MODELS[model.strip().lower()]]


def _bindings(
    named: Mapping[Register, Assignment], symbols: Collection[str]
) -> tuple[Bindings, list[Register]]:
    """
    Return what each register holds, and the registers whose convention is to be found. A name that
    stands alone and is one of the ``symbols`` holds that symbol.
    """
    bound, left_open = {}, []
    for register, (name, value) in named.items():
        if value is not None or name in symbols:
            bound[register] = parse(value or name)
        elif CURVE_SYMBOLS.isdisjoint(symbols):
            raise InputError(
                f"{quote(name)} is no symbol of the specification; write {name}=EXPR, with any of "
                + ", ".join(symbols)
            )
        else:
            left_open.append(register)
    return bound, left_open


def _best_reading(
    code: UserFormula,
    formula: BoundFormula,
    signs: Sequence[int],
    inputs: list[Register],
    outputs: list[Register],
) -> BoundFormula:
    """Return the first convention and model under which the outputs look right, or the first."""
    readings = [
        replace(formula, sign=sign).rebound(given, returned)
        for given in conventions(inputs)
        for returned in conventions(outputs)
        for sign in signs
    ]
    if not readings:
        raise InputError("at most three curve constants can be left without an expression")
    readings = [reading.along(reading.usual_path(code)) for reading in readings]
    if len(readings) > 1:
        for reading in readings:
            if replace(with_constants(reading)[0], preserved=()).looks_right():
                return reading
    return readings[0]


def _note_conventions(
    result: Result,
    formula: UserFormula,
    bound: BoundFormula,
    inputs: list[Register],
    outputs: list[Register],
) -> None:
    """Say what was found for the curve constants that were left open, or that nothing fits."""
    details = result.details
    if result.verdict == "proved":
        details["found_inputs"] = {formula.inputs[k].name: bound.inputs[k].text for k in inputs}
        details["found_outputs"] = {formula.outputs[k].name: bound.outputs[k].text for k in outputs}
    elif result.verdict == "refuted" and not replace(bound, preserved=()).looks_right():
        details["convention"] = "none of the known ones fits"
        names = [formula.inputs[k].name for k in inputs] + [
            formula.outputs[k].name for k in outputs
        ]
        details["causes"].append(
            f"none of the known conventions fits. A name alone was taken for a curve constant; "
            f"say what each of {', '.join(names)} holds, as in {names[0]}=EXPR"
        )


def _functions(function: object, eval_function: object) -> list[str]:
    """Return the names of the C or Rust functions to run, in order."""
    names = (
        optional(as_text, function, "function"),
        optional(as_text, eval_function, "eval_function"),
    )
    return [name for name in names if name]


def _macro(value: object, name: str) -> int | str | None:
    return value if isinstance(value, str) else optional(as_integer, value, name)


def _compiled(
    source: Path, library: str | Path | None, options: BuildOptions, functions: list[str]
) -> Build:
    """Return the build of some functions of C or Rust."""
    if not functions:
        raise InputError("C and Rust need the name of a function: give --function")
    if not library:
        raise InputError("C and Rust need a library file for their field: give --library")
    if _LANGUAGES[source.suffix.lower()] == "c":
        if options.field or options.features:
            raise InputError("a field type and features go with Rust")
        return c_build(source, load_library(library), options)
    return RustBuild(source, load_library(library), options, functions)


def _read(
    source: Callable[..., Any] | Path | str,
    inputs: list[Assignment],
    outputs: list[Assignment],
    symbols: Collection[str],
) -> UserFormula:
    """Return the formula in a Python function, a text file or a string."""
    if callable(source):
        return read_python_function(source, inputs, outputs, symbols)
    if isinstance(source, Path):
        text = read_text(source, MAX_SOURCE_BYTES, newline="")
        return read_text_formula(text, inputs, outputs, source.name)
    if not isinstance(source, str):
        raise wrong_type(source, "source", "a function, a Path or a string")
    if re.fullmatch(r"[^=\s]+\.\w+", source):
        raise InputError(f"a string is read as a formula; for the file, pass Path({quote(source)})")
    return read_text_formula(source, inputs, outputs)


def prove(
    source: Callable[..., Any] | Path | str,
    spec: str | Path,
    inputs: Items = "",
    outputs: Items = "",
    *,
    function: str | None = None,
    eval_function: str | None = None,
    lines: str | None = None,
    library: str | Path | None = None,
    sources: Iterable[str | Path] = (),
    defines: Mapping[str, int | str | None] | None = None,
    include: Iterable[str | Path] = (),
    std: str | None = None,
    compile_commands: str | Path | None = None,
    cc: str | None = None,
    build: bool = False,
    field: str | None = None,
    features: str | Sequence[str] = (),
    assume: str | Sequence[str] = (),
    clobbers: str | Sequence[str] = (),
    cases: str | Sequence[str] = (),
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
    - ``spec`` -- the name of a specification, such as ``"xdbl"`` ([CH2017]_, §2) or ``"iso4"``;
      or the path of your own, a ``.toml`` file
    - ``inputs``, ``outputs`` -- ``"NAME=EXPR, ..."`` in the specification's symbols. A name that
      stands alone holds the symbol of that name; if there is none, it is a curve constant and is
      tried against the known conventions. A Python function's arguments default to the symbols of
      their names. Returned values may be given as a plain list of expressions, in their order.
    - ``function``, ``eval_function`` -- the C or Rust function, and one to run after it
    - ``lines`` -- some lines of the C function, such as ``"129-146"``, to judge in its place; the
      inputs and outputs are then its variables
    - ``library`` -- what the field primitives do: a shipped name or a ``.toml`` file
    - ``sources``, ``defines`` -- more files that hold callees or types, and macros; ``None`` says
      that a macro is not defined
    - ``include``, ``std`` -- folders of C headers, and the edition of C, such as ``"c11"``
    - ``compile_commands`` -- a ``compile_commands.json`` to take those flags from
    - ``cc`` -- the command of a clang to use in place of ours
    - ``build`` -- whether to compile a Rust file's crate with cargo, which **runs** the crate's
      build scripts and procedural macros
    - ``field``, ``features`` -- the path of the crate's field type, and the features to switch on
    - ``assume`` -- preconditions such as ``"Z=1"``
    - ``clobbers`` -- the inputs that the formula may overwrite, although they are not outputs
    - ``cases`` -- the cases of the specification to prove, such as ``"P = O"``, or ``"all"``. By
      default that is all of them for a function that branches, and else the generic one.
    - ``model`` -- ``"plus"`` or ``"minus"``, to fix the model of an even-degree codomain
    - ``cost`` -- the expected count, such as ``"4M+2S+4a"``
    - ``time_limit`` -- seconds, after which the verdict is ``undecided``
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
    require_main_thread()
    deadline = Deadline(as_number(time_limit, "time_limit"))
    certify = as_flag(certificate, "certificate")
    given = assignments(as_items(inputs, "inputs"))
    returned = assignments(as_items(outputs, "outputs"))
    clobbered = [item.name for item in assignments(as_texts(clobbers, "clobbers"))]
    assumed = tuple(as_texts(assume, "assume"))
    asked = as_texts(cases, "cases")
    spec = str(spec) if isinstance(spec, Path) else as_text(spec, "spec")
    if not is_algorithm(spec):
        specification(spec, assumed)  # A slip in its name is the first thing to say.
    cost = optional(as_text, cost, "cost")
    claimed_cost = parse_cost(cost) if cost else None
    if not returned:
        raise InputError("no output is named, so there is nothing to prove; give --out")
    functions = _functions(function, eval_function)
    library = optional(as_path, library or None, "library")
    options = BuildOptions(
        sources=tuple(as_list(sources, "sources", as_path)),
        flags=Flags(
            defines=as_dict(defines or {}, "defines", as_text, _macro),
            include=tuple(as_list(include, "include", as_path)),
            std=optional(as_text, std, "std"),
        ),
        compile_commands=optional(as_path, compile_commands, "compile_commands"),
        cc=optional(as_text, cc, "cc"),
        build=as_flag(build, "build"),
        field=optional(as_text, field, "field"),
        features=tuple(" ".join(as_texts(features, "features")).replace(",", " ").split()),
    )

    code = source if isinstance(source, Path) and source.suffix.lower() in _LANGUAGES else None
    excerpt = optional(as_text, lines, "lines")
    if excerpt and (
        not code or code.suffix.lower() == ".rs" or eval_function or is_algorithm(spec)
    ):
        raise InputError("lines go with a formula in one function of C")
    if is_algorithm(spec):
        if not code or not function or eval_function or model or cost or asked:
            raise InputError(
                f"{spec} is for one function of C or Rust, with no model, cost or case"
            )
        compiled = _compiled(code, library, options, functions)
        request = Request(compiled, function, given, returned, assumed, clobbered, deadline)
        return prove_algorithm(spec, request, certify)

    situation = specification(spec, assumed)
    if situation.user_file:
        require_consistent(spec)
    signs = _signs(situation, optional(as_text, model, "model"))
    if code:
        compiled = _compiled(code, library, options, functions if function else [])
        if excerpt:
            names = dict.fromkeys(root_of(item.name) for item in (*given, *returned))
            compiled = Excerpt(compiled, line_range(excerpt), names)
        formula = read_call(compiled, functions, given, returned)
    elif functions or library or options != BuildOptions():
        raise InputError(
            "a function, a library, sources and flags go with a .c, .h or .rs file; for one "
            "function of a Python module, import it and call sage_sidh.prove"
        )
    else:
        formula = _read(source, given, returned, situation.given)

    for register in formula.truths:
        item = formula.outputs[register]
        value = _TRUTHS.get((item.value or "").strip().lower(), item.value)
        if value not in ("0", "1", *situation.truths):
            known = ", ".join([*sorted(situation.truths), *_TRUTHS])
            raise InputError(f"the output {item.name} is an integer, so bind it to one of {known}")
        formula.outputs[register] = item._replace(value=value)
    known_inputs, open_inputs = _bindings(formula.inputs, situation.given)
    known_outputs, open_outputs = _bindings(formula.outputs, situation.given | situation.results)
    bound = BoundFormula(
        listing=formula.listing,
        spec_name=spec,
        assume=assumed,
        inputs=known_inputs,
        outputs=known_outputs,
        preserved=preserved_inputs(formula, clobbered),
    )
    bound = _best_reading(formula, bound, signs, open_inputs, open_outputs)
    bound, constants = with_constants(bound)
    result, counted = judge(formula, bound, signs, clobbered, asked, deadline, certify)
    if constants and result.verdict == "proved":
        result.details["constants"] = constants

    if open_inputs or open_outputs:
        _note_conventions(result, formula, bound, open_inputs, open_outputs)
    matches = None if claimed_cost is None else counted.agrees_with(claimed_cost)
    what = "at most, on any path" if formula.follow else ""
    result.counts = [Count(what, cost or None, repr(counted), matches)]
    result.cost_is_binding = claimed_cost is not None
    result.source = str(source) if isinstance(source, Path) else ""
    return result
