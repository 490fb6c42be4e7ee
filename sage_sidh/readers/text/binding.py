r"""
Binding the names in a text formula.

A plain sequence of assignments leaves all its registers for its reader to see. A text with a
``return``, or with a function's header, is a function. Its caller sees the returned values and the
members of what it was given, such as ``P[0]`` or ``E.a``, and its other names are local.

EXAMPLES::

    sage: from sage_sidh._support.assignments import assignments
    sage: from sage_sidh.readers.text.binding import read_text_formula
    sage: def outputs(text, names):
    ....:     formula = read_text_formula(text, assignments("X=X, Z=Z"), assignments(names))
    ....:     return {str(register): item.value for register, item in formula.outputs.items()}
    sage: outputs("U = X; V = Z; return (V, U)", "Z, X")
    {'return.0': 'Z', 'return.1': 'X'}
    sage: outputs("U = X; V = Z; return (V, U)", "U=X, V=Z")
    Traceback (most recent call last):
    ...
    InputError: the caller does not see U, ...
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import PurePath

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, unknown
from sage_sidh._support.expression import parse
from sage_sidh._support.tokens import Kind
from sage_sidh.program.listing import Listing, Register
from sage_sidh.readers.text.names import register_name
from sage_sidh.readers.text.reader import TextProgram, read_statements
from sage_sidh.readers.text.source_code import check_as_source_code
from sage_sidh.readers.user_formula import (
    PointerArgument,
    UserFormula,
    by_position,
    by_register,
    holder_of,
    unseen_by_caller,
    variable_of,
)


def _is_member(register: Register) -> bool:
    """Return whether a register lies in a larger object, as ``P[0]`` and ``E.a`` do."""
    return register.name != variable_of(register) and variable_of(register) != "return"


def _seen_by_caller(program: TextProgram, given: Sequence[Register]) -> list[Register]:
    """Return the registers of a function that its caller sees afterwards."""
    wrapper = program.wrapper
    arguments = set(map(variable_of, given))
    if wrapper:
        if outer := arguments - set(wrapper.parameters):
            raise InputError(f"the input {min(outer)} is no parameter of the function")
        arguments = set(wrapper.parameters) if wrapper.is_python else set()
    return [
        register
        for register in dict.fromkeys([*program.listing.registers(), *given])
        if variable_of(register) == "return"
        or (_is_member(register) and variable_of(register) in arguments)
    ]


def _shared_objects(formula: UserFormula) -> dict[str, PointerArgument]:
    """Return the objects that the caller owns. Any two that have members alike could be one."""
    seen = (*formula.inputs, *formula.outputs, *map(Register, formula.watched))
    named = [register for register in seen if register not in formula.private_inputs]
    objects: dict[str, PointerArgument] = {}
    for register in filter(_is_member, named):
        name = variable_of(register)
        # P[0], P.x and R.Q.x differ in the way that they are reached, so in the kind of object.
        notation = "".join(filter(".[>".__contains__, register.name))
        if name not in objects or len(notation) < len(str(objects[name].kind)):
            objects[name] = PointerArgument(name, notation, functions={""})
    return objects if len(objects) > 1 else {}


def _alike_objects(formula: UserFormula) -> list[tuple[Register, Register]]:
    """Return each object that takes an output, with each that has the same member as an input."""

    def member(register: Register) -> str:
        return register.name.removeprefix(holder_of(register).name).replace("->", ".")

    shared = [k for k in formula.inputs if _is_member(k) and k not in formula.private_inputs]
    written = [k for k in formula.outputs if _is_member(k) and k not in formula.inputs]
    pairs = (
        (holder_of(output), holder_of(given))
        for output, given in product(written, shared)
        if member(output) == member(given)
    )
    return list(dict.fromkeys(pairs))


def _check_bound_spellings(program: TextProgram, bound: Sequence[Assignment]) -> None:
    """In a program ``X1`` and ``X_1`` are two variables, so a binding must spell as it does."""
    tokens = (token for statement in program.statements for token in statement.tokens)
    spellings = {register_name(t.text): t.text for t in tokens if t.kind is Kind.NAME}
    for item in bound:
        spelling = spellings.get(register_name(item.name), item.name)
        if spelling != item.name:
            raise InputError(f"the code has {spelling}, which is another variable than {item.name}")


def _placed(formula: UserFormula, placement: Mapping[str, str]) -> UserFormula:
    """Return the formula as it runs when some objects are the same as others."""

    def moved(register: Register) -> Register:
        name = variable_of(register)
        return register._replace(name=placement.get(name, name) + register.name.removeprefix(name))

    listing = Listing()
    for step in formula.listing:
        sources = tuple(s if isinstance(s, int) else moved(s) for s in step.sources)
        listing.append(step._replace(target=moved(step.target), sources=sources))
    outputs = {moved(register): item for register, item in formula.outputs.items()}
    return replace(formula, listing=listing, outputs=outputs)


def read_text_formula(
    text: str, inputs: Sequence[Assignment], outputs: Sequence[Assignment], name: str = "formula"
) -> UserFormula:
    """
    Return the formula in ``text``, which is the file ``name``. An input may go unread, as ``Z``
    does in a mixed formula.
    """
    program = read_statements(text, [item.name for item in inputs], PurePath(name).suffix.lower())
    if program.source.is_program or program.wrapper:
        _check_bound_spellings(program, [*inputs, *outputs])
    registers = program.listing.registers()
    returned = [register.name for register in registers if variable_of(register) == "return"]
    given = by_register((Register(register_name(item.name)), item) for item in inputs)
    results = by_register(
        (Register(register_name(item.name)), item) for item in by_position(outputs, returned)
    )
    integers = [k for k, item in given.items() if item.value and not parse(item.value).names]
    formula = UserFormula(name, program.listing, given, results)
    formula.assumptions += check_as_source_code(program, name, integers)

    if returned or program.wrapper:
        visible = _seen_by_caller(program, list(given))
        formula.private_inputs = set(given) - set(visible)
        for register in results:
            if register not in visible:
                raise unseen_by_caller(register.name, [other.name for other in visible])
        written = {step.target for step in program.listing}
        if not program.wrapper and (own := sorted(map(str, formula.private_inputs & written))):
            formula.assumptions.append(
                f"the text is the body of a function, which has its own copy of {', '.join(own)}"
            )
        for register in filter(_is_member, visible):
            if register in written and register not in given and register not in results:
                formula.watched[register.name] = True
    for register in results:
        if register not in registers and register not in given:
            raise unknown("output register", register.name, sorted(map(str, registers)))

    if any(statement.sign in ("+=", "-=", "*=", "/=") for statement in program.statements):
        formula.assumptions.append("x += y gives x a new value, and changes no other name for x")
    if program.source.is_printed or program.source.has_heading:
        formula.assumptions.append("the printed text means the steps that are listed as read")
        formula.shows_reading = True
    members = list(filter(_is_member, [*registers, *given]))
    if len(set(map(holder_of, members))) > 1:
        objects = ", ".join(dict.fromkeys(map(variable_of, members)))
        formula.assumptions.append(f"each member of {objects} is a variable of its own")
    formula.pointers, formula.alike = _shared_objects(formula), _alike_objects(formula)
    formula.placed = partial(_placed, formula)
    formula.watch_members()
    return formula
