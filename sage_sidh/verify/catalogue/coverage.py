r"""
Which functions of :mod:`sage_sidh.formulas` the catalogue leaves unproved.

The functions are listed from the source files, so a new module, a subpackage, a private helper, a
method or a lambda is found whether or not anything imports it. A function is *covered* if an
identity that is expected to be proved has a binding

1. of that very function. To be called by a proved function is not enough, since the caller may
   pass special arguments or drop a result;
2. that checks every returned value. One binding must do it all: two that each check half of a
   projective point would leave the ratio of the halves open;
3. in which no argument is a constant and no two are given the same value.

Arguments may still be related, as the constants of a curve are. The binding then states the
function's precondition, and the proof is for arguments that meet it.

EXAMPLES::

    sage: from sage_sidh.formulas.montgomery import xdbladd
    sage: from sage_sidh.verify.catalogue.claims import Binding
    sage: from sage_sidh.verify.catalogue.coverage import shortfall
    sage: shortfall(Binding(xdbladd, spec="xdbladd", inputs="a24=(a+2)/4", returns="_, _, X, Z"))
    'leaves return.0, return.1 unchecked'
    sage: shortfall(Binding(xdbladd, spec="xdbladd", inputs="a24=2", returns="X2, Z2, X, Z"))
    'gives a24 a constant'
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sage_sidh import formulas
from sage_sidh.formulas.field import times_i
from sage_sidh.formulas.precomputed import double_and_add
from sage_sidh.program.listing import Register
from sage_sidh.verify.catalogue.claims import Binding, Claim, Identity

#: The functions that cannot be traced, each with the claim that tests it instead. One asks
#: Sage's field for its `i`, and the other takes an integer and returns no field element.
UNTRACEABLE = {inspect.unwrap(times_i): "fp2.primitives", double_and_add: "miller.ell.schedule"}

_FOLDER = Path(formulas.__file__).resolve().parent


class DefinitionSite(NamedTuple):
    """Where a definition starts. Unlike a name, this tells a function from its redefinition."""

    file: Path
    line: int
    name: str


def _place(function: Callable[..., Any]) -> DefinitionSite:
    # No decorator is unwrapped: what a dispatcher does on symbols is not what its body does.
    code = getattr(function, "__code__", None)
    if code is None:
        return DefinitionSite(Path(), 0, "")
    return DefinitionSite(Path(code.co_filename).resolve(), code.co_firstlineno, code.co_name)


def _definitions(node: ast.AST, file: Path, prefix: str) -> Iterator[tuple[DefinitionSite, str]]:
    """Yield the functions under ``node``. One inside another is part of the outer one's code."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            line = min(part.lineno for part in (child, *child.decorator_list))
            yield DefinitionSite(file, line, child.name), f"{prefix}.{child.name}"
        elif isinstance(child, ast.Lambda):
            yield (
                DefinitionSite(file, child.lineno, "<lambda>"),
                f"{prefix}.<lambda on line {child.lineno}>",
            )
        elif isinstance(child, ast.ClassDef):
            yield from _definitions(child, file, f"{prefix}.{child.name}")
        else:
            yield from _definitions(child, file, prefix)


def defined_formulas() -> dict[DefinitionSite, str]:
    """Return the dotted name of every function in the files of :mod:`sage_sidh.formulas`."""
    names: dict[DefinitionSite, str] = {}
    for file in sorted(_FOLDER.rglob("*.py")):
        parts = file.relative_to(_FOLDER.parent).with_suffix("").parts
        # Editors keep their copies under hidden names, which Python cannot import.
        if not any(part.startswith(".") for part in parts):
            module = ".".join(parts).removesuffix(".__init__")
            names.update(_definitions(ast.parse(file.read_bytes(), file), file.resolve(), module))
    return names


def formula_bindings(claims: Sequence[Claim]) -> Iterator[tuple[str, Callable[..., Any], Binding]]:
    """Yield the claim's id, the function and the binding, wherever a formula is to be proved."""
    for claim in claims:
        if isinstance(claim, Identity) and claim.expected == "proved":
            for binding in claim.bindings:
                function = binding.formula
                if callable(function) and _place(function).file.is_relative_to(_FOLDER):
                    yield claim.id, function, binding


def shortfall(binding: Binding) -> str:
    """Return why a proof of ``binding`` would not cover its function, or nothing if it would."""
    checked = binding.output_bindings()
    unchecked = [name for name, _ in binding.program.outputs if Register(name) not in checked]
    if unchecked:
        return f"leaves {', '.join(unchecked)} unchecked"
    obligation = binding.obligation()
    program = obligation.program
    # Equal expressions get one number, however often the program computes them.
    numbers: dict[object, int] = {}
    number_of: dict[int, int] = {}
    for index in program.needed(list(obligation.inputs.values())):
        step = program.steps[index]
        expression = step.op, step.value, tuple(number_of[operand] for operand in step.args)
        number_of[index] = numbers.setdefault(expression, len(numbers))
    receiver: dict[int, Register] = {}
    for argument, index in obligation.inputs.items():
        if not any(program.steps[k].op == "input" for k in program.needed([index])):
            return f"gives {argument} a constant"
        first = receiver.setdefault(number_of[index], argument)
        if first != argument:
            return f"gives {first} and {argument} the same value"
    return ""


def uncovered(claims: Sequence[Claim]) -> list[str]:
    """Return the name of each function that ``claims`` do not cover, with the reason."""
    ids = {claim.id for claim in claims}
    covered = {_place(function) for function, test in UNTRACEABLE.items() if test in ids}
    reasons: dict[DefinitionSite, list[str]] = defaultdict(list)
    for claim_id, function, binding in formula_bindings(claims):
        place = _place(function)
        if place in covered:
            continue
        if reason := shortfall(binding):
            reasons[place].append(f"{claim_id} {reason}")
        else:
            covered.add(place)
    return [
        f"{name} ({'; '.join(reasons[place]) or 'no claim that is to be proved binds it'})"
        for place, name in defined_formulas().items()
        if place not in covered
    ]
