r"""
Parsing one instruction of LLVM's IR.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.instructions import parse_instruction
    sage: step = parse_instruction("%sum = add nsw i8 %k, -1, !dbg !7", None)
    sage: step.op, step.operands, step.keywords, step.location
    ('add', ('%k', 255), frozenset({'nsw'}), '!7')

What cannot be read becomes an instruction too, so that it is refused only if it is reached::

    sage: parse_instruction("%sum = fadd double %x, %y", None).op
    'refuse'
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sage_sidh._support.errors import quote
from sage_sidh.readers.llvm.syntax import POINTER, VOID, Operand, Tokens, Type
from sage_sidh.readers.llvm.values import Refusal

ARITHMETIC = (
    *("add", "sub", "mul", "udiv", "sdiv", "urem", "srem"),
    *("shl", "lshr", "ashr", "and", "or", "xor"),
)
CASTS = ("zext", "sext", "trunc", "bitcast", "ptrtoint", "inttoptr")
_LISTS = ("store", "select", "freeze", "ret", "extractvalue", "insertvalue")

_DECLARE = re.compile(r"dbg[._]declare\([^,]* (%[^ ,]+), (?:metadata )?(![0-9]+), [^,!]*!\w+\(\)")
_DEBUG_RECORD = re.compile(r"\s*(?:#dbg_|call void @llvm\.dbg\.)")
_ATTACHMENT = re.compile(r", (!dbg|!tbaa|align) (!?[0-9]{1,10})")


@dataclass(slots=True)
class IRInstruction:
    """``result = op keywords type operands``."""

    op: str
    result: str = ""
    type: Type = VOID
    operands: tuple[Operand, ...] = ()
    keywords: frozenset[str] = frozenset()
    #: What else the operation needs: see where each is read, below.
    detail: Any = None
    #: The metadata nodes of its place in the source, and of the C type by which it reaches memory.
    location: str = ""
    access_type: str = ""
    alignment: int = 1


def parse_instruction(line: str, named_type: Callable[[str], Type] | None) -> IRInstruction:
    """Return the instruction on a line."""
    if declared := _DECLARE.search(line[:1000]):
        return IRInstruction("declare", operands=(declared[1],), detail=declared[2])
    if _DEBUG_RECORD.match(line):
        return IRInstruction("nothing")
    attached = dict(_ATTACHMENT.findall(line))
    step = IRInstruction(
        "", location=attached.get("!dbg", ""), access_type=attached.get("!tbaa", "")
    )
    step.alignment = int(attached.get("align", "1").lstrip("!")) or 1
    tokens = Tokens(re.split(r", (?:![a-z]|align )", line, maxsplit=1)[0], named_type)
    try:
        if tokens.peek().startswith("%"):
            step.result = tokens.take()
            tokens.expect("=")
        tokens.accept("tail", "musttail", "notail")
        step.op = tokens.take()
        _read_operands(step, tokens)
    except Refusal as error:
        step.op, step.detail = "refuse", str(error)
    return step


def _label(tokens: Tokens) -> str:
    tokens.accept(",")
    tokens.expect("label")
    return tokens.take()


def _read_jump(step: IRInstruction, tokens: Tokens) -> None:
    """Read ``br`` or ``switch``. The detail is a label for each value, and one for ``None``."""
    if tokens.peek() == "label":
        step.op, step.detail = "jump", _label(tokens)
        return
    step.type, condition, _ = tokens.typed()
    step.operands = (condition,)
    if step.op == "br":
        step.detail = {1: _label(tokens), None: _label(tokens)}
        return
    step.detail = {None: _label(tokens)}
    tokens.expect("[")
    step.detail.update(tokens.until("]", lambda: (tokens.typed().operand, _label(tokens))))


def _read_list(step: IRInstruction, tokens: Tokens) -> None:
    """Read typed operands. The detail is their types, then any bare numbers that follow."""
    step.detail = []
    while tokens.peek() and not tokens.accept("void"):
        if tokens.peek().isdigit():
            step.detail.append(tokens.number())
        else:
            kind, operand, _ = tokens.typed()
            step.detail.append(kind)
            step.operands += (operand,)
        tokens.accept(",")


def _read_operands(step: IRInstruction, tokens: Tokens) -> None:
    op = step.op
    if op in ("br", "switch"):
        return _read_jump(step, tokens)
    if op == "unreachable":
        return None
    if op not in (
        *ARITHMETIC,
        *CASTS,
        *_LISTS,
        "icmp",
        "alloca",
        "load",
        "getelementptr",
        "phi",
        "call",
    ):
        raise Refusal(f"the instruction {quote(op)} is not read")
    step.keywords = tokens.keywords()
    if "atomic" in step.keywords:
        raise Refusal("atomic memory is not read")
    if op in _LISTS:
        return _read_list(step, tokens)
    step.type = tokens.type()
    if op in ("alloca", "load", "getelementptr"):
        tokens.accept(",")
        _read_list(step, tokens)
    elif op == "phi":  # The detail is the operand for each label that control can come from.
        step.detail = {}
        while tokens.accept("["):
            operand = tokens.operand(step.type)
            tokens.expect(",")
            step.detail[tokens.take()] = operand
            tokens.expect("]")
            tokens.accept(",")
    elif op == "call":  # The operand is the callee, and the detail is the typed arguments.
        step.operands = (tokens.operand(POINTER),)
        tokens.expect("(")
        step.detail = tokens.until(")", tokens.typed)
    elif op in CASTS:  # The detail is the type that is cast from.
        step.operands, step.detail = (tokens.operand(step.type),), step.type
        tokens.expect("to")
        step.type = tokens.type()
    else:
        first = tokens.operand(step.type)
        tokens.expect(",")
        step.operands = (first, tokens.operand(step.type))
        if op == "icmp":
            step.detail = min(step.keywords - {"samesign"}, default="")
    return None
