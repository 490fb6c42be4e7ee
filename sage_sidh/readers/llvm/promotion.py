"""
Keeping local integers in registers, which makes arithmetic on limbs several times as fast.

Unoptimised IR puts every variable in memory. One that is only ever loaded and stored whole, and
whose address goes nowhere, may as well be a register that is written more than once.
"""

from dataclasses import replace
from functools import lru_cache

from sage_sidh.readers.llvm.instructions import IRInstruction
from sage_sidh.readers.llvm.module import Function
from sage_sidh.readers.llvm.syntax import Constant, Operand, Type


def _marked(step: IRInstruction) -> Operand | None:
    """Return the variable that an instruction declares, or whose scope it begins or ends."""
    if step.op == "declare":
        return step.operands[0]
    callee = step.operands[0] if step.op == "call" else None
    if isinstance(callee, Constant) and str(callee.content).startswith("llvm.lifetime."):
        return step.detail[-1].operand
    return None


def _plain_variables(steps: list[IRInstruction]) -> dict[Operand, Type]:
    """Return the type of each integer or pointer variable whose address goes nowhere."""
    plain: dict[Operand, Type] = {
        step.result: step.type
        for step in steps
        if step.op == "alloca" and step.type.bits and not step.operands
    }
    for step in steps:
        used = list(step.operands)
        if step.op == "call":
            used += [argument.operand for argument in step.detail]
        elif step.op == "phi":
            used += step.detail.values()
        elif step.op in ("load", "store"):
            moved = step.type if step.op == "load" else step.detail[0]
            if plain.get(used[-1]) == moved:
                used.pop()
        if not _marked(step):
            for operand in used:
                plain.pop(operand, None)
    return plain


def _rewritten(step: IRInstruction, plain: dict[Operand, Type]) -> IRInstruction:
    """Return what an instruction becomes. ``freeze`` copies one register to another."""
    variable = step.result if step.op == "alloca" else _marked(step)
    if variable in plain and step.op != "declare":
        return IRInstruction("unset", str(variable))
    if variable in plain:
        return IRInstruction("nothing")
    if step.op == "load" and step.operands[0] in plain:
        return replace(step, op="freeze")
    if step.op == "store" and step.operands[1] in plain:
        return replace(step, op="freeze", result=str(step.operands[1]))
    return step


@lru_cache(maxsize=1024)
def promoted(function: Function) -> Function:
    """Return a function that does the same, with its plain variables in registers."""
    blocks = {label: function.block(label) for label in function.labels}
    plain = _plain_variables([step for block in blocks.values() for step in block])
    return function.with_blocks(
        {label: [_rewritten(step, plain) for step in block] for label, block in blocks.items()}
    )
