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

import re
from collections.abc import Sequence

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError, unknown
from sage_sidh.program.listing import Register
from sage_sidh.readers.text.names import register_name
from sage_sidh.readers.text.reader import TextProgram, read_statements
from sage_sidh.readers.user_formula import UserFormula, by_position, by_register, unseen_by_caller

#: In these languages ^ is an exclusive or, and 1/4 is no fraction.
_MACHINE_ARITHMETIC = (".py", ".pyx", ".cc", ".cpp", ".cxx", ".hpp", ".go", ".java", ".js", ".ts")


def _variable(register: Register) -> str:
    """Return the name that a register such as ``P[0]`` or ``E.a`` is a member of, or its own."""
    return re.split(r"\[|\.|->", register.name)[0]


def _refuse_machine_arithmetic(program: TextProgram) -> None:
    """Refuse what a programming language would not read as field arithmetic."""
    for statement in program.statements:
        if any(token.text == "^" for token in statement.tokens):
            raise InputError(
                f"line {statement.line}: in this file's language ^ is an exclusive or; write ** "
                "for a power, or name the file .sage or .txt"
            )
    constants: set[Register] = set()
    for step in program.listing:
        if not all(isinstance(source, int) or source in constants for source in step.sources):
            constants.discard(step.target)
        elif step.op == "div":
            raise InputError(
                f"{step.origin}: in this file's language a quotient of integers is no fraction; "
                "divide a field element"
            )
        else:
            constants.add(step.target)


def _local_inputs(program: TextProgram, given: Sequence[Register]) -> set[Register]:
    """Return the inputs of a function whose changes the caller does not see."""
    wrapper, written = program.wrapper, {step.target for step in program.listing}
    local = {
        register
        for register in given
        if register.name == _variable(register) or (wrapper and not wrapper.shares_members)
    }
    for register in given:
        is_outer = wrapper is not None and _variable(register) not in wrapper.parameters
        if is_outer and register in local & written:
            raise InputError(f"the input {register} is assigned to, but is no parameter")
    return local


def read_text_formula(
    text: str, inputs: Sequence[Assignment], outputs: Sequence[Assignment], name: str = "formula"
) -> UserFormula:
    """
    Return the formula in ``text``, which is the file ``name``. An input may go unread, as ``Z``
    does in a mixed formula.
    """
    program = read_statements(text, [item.name for item in inputs])
    if name.lower().endswith(_MACHINE_ARITHMETIC):
        _refuse_machine_arithmetic(program)
    registers = program.listing.registers()
    returned = [register.name for register in registers if register.name.startswith("return.")]
    given = by_register((Register(register_name(item.name)), item) for item in inputs)
    results = by_register(
        (Register(register_name(item.name)), item) for item in by_position(outputs, returned)
    )

    local = set()
    if returned or program.wrapper:
        local = _local_inputs(program, list(given))
        visible = returned + [register.name for register in given if register not in local]
        for register in results:
            if register.name not in visible:
                raise unseen_by_caller(register.name, visible)
    for register in results:
        if register not in registers and register not in given:
            raise unknown("output register", register.name, sorted(map(str, registers)))

    formula = UserFormula(name, program.listing, given, results, private_inputs=local)
    if any(statement.sign in ("+=", "-=", "*=", "/=") for statement in program.statements):
        formula.assumptions.append("x += y gives x a new value, and changes no other name for x")
    if len({_variable(register) for register in given if register.name != _variable(register)}) > 1:
        formula.assumptions.append("no two arguments are the same object")
    formula.watch_members()
    return formula
