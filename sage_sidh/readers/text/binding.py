r"""
Binding the names in a text formula.

A text without ``return`` is a sequence of assignments to registers, all of which its reader sees
afterwards. One with ``return`` is a function. Its caller sees the returned values and the entries
of any array that it was given, such as ``P[0]``, and its other names are local.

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

from collections.abc import Sequence

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import unknown
from sage_sidh.program.listing import Register
from sage_sidh.readers.text import read_text_program, register_name
from sage_sidh.readers.user_formula import UserFormula, by_position, by_register, unseen_by_caller


def _register(name: str) -> Register:
    return Register(name if name.startswith("return.") else register_name(name))


def read_text_formula(
    text: str, inputs: Sequence[Assignment], outputs: Sequence[Assignment], name: str = "formula"
) -> UserFormula:
    """Return the formula in ``text``. An input may go unread, as ``Z`` does in a mixed formula."""
    listing = read_text_program(text, [item.name for item in inputs])
    registers = listing.registers()
    returned = [register.name for register in registers if register.name.startswith("return.")]
    given = by_register((_register(item.name), item) for item in inputs)
    results = by_register((_register(item.name), item) for item in by_position(outputs, returned))

    local = set()
    if returned:
        local = {register for register in given if "[" not in register.name}
        visible = returned + [register.name for register in given if register not in local]
        for register in results:
            if register.name not in visible:
                raise unseen_by_caller(register.name, visible)
    for register in results:
        if register not in registers and register not in given:
            raise unknown("output register", register.name, sorted(map(str, registers)))
    return UserFormula(name, listing, inputs=given, outputs=results, private_inputs=local)
