r"""
Which inputs a formula must leave as they were.

A doubling that uses its curve constant as scratch space is right once, and wrong on the next call.
So an input that is not also an output must be unchanged afterwards, unless the user declares that
the formula *clobbers* it. A declaration names an input, such as ``P->x``, or all that lie in one
argument, such as ``P``. The same goes for the other members of such an argument, and for what an
evaluation function is handed, since callers evaluate one isogeny at several points.
"""

import re
from collections.abc import Iterator, Sequence

from sage_sidh._support.errors import InputError, unknown
from sage_sidh.program.listing import Register
from sage_sidh.readers.user_formula import UserFormula, overlap, walk


def _covers(declared: str, name: str) -> bool:
    """Return whether ``name`` is ``declared``, or a member or an entry of it."""
    declared, name = declared.replace(" ", ""), name.replace(" ", "")
    return bool(re.match(re.escape(declared) + r"($|->|\.|\[)", name))


def _not_overwritten(register: Register, outputs: Sequence[Register]) -> Iterator[Register]:
    """Yield the input, or the part of it, that is not among the outputs."""
    if not any(overlap(register, output) for output in outputs):
        yield register
    elif register.part is None:
        for part in (0, 1):
            yield from _not_overwritten(register._replace(part=part), outputs)


def _declarable(formula: UserFormula) -> Iterator[str]:
    """Yield the names that may be clobbered. A member may be written on only one of the paths."""
    yield from (item.name for item in formula.inputs.values())
    yield from formula.watched
    for path in walk(formula.follow) if formula.follow else ():
        if isinstance(path, UserFormula):
            yield from path.watched


def preserved_inputs(formula: UserFormula, clobbers: Sequence[str]) -> tuple[Register, ...]:
    """Return the registers that must end as they began, given the declared ``clobbers``."""
    for declared in clobbers:
        if not any(_covers(declared, name) for name in _declarable(formula)):
            raise unknown("input to clobber", declared, list(dict.fromkeys(_declarable(formula))))

    def is_declared(name: str) -> bool:
        return any(_covers(declared, name) for declared in clobbers)

    for name, is_changed in formula.watched.items():
        if is_changed and not is_declared(name):
            raise InputError(f"the input {name} is overwritten; {how_to_declare([name])}")
    return tuple(
        part
        for register, item in formula.inputs.items()
        if register not in formula.private_inputs and not is_declared(item.name)
        for part in _not_overwritten(register, list(formula.outputs))
    )


def how_to_declare(names: Sequence[str]) -> str:
    """Return the advice for a formula that overwrites the inputs ``names``."""
    listed = ", ".join(names)
    return (
        f"if its callers expect that, add --clobbers '{listed}', "
        f'or clobbers = "{listed}" in a manifest or in Python'
    )
