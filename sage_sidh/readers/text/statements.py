"""
From lines of tokens to assignments: line numbers, and where statements end.

A statement goes on over a line break if a bracket is open, or if an operator stands on either side
of the break. The exception is a line that starts with ``+`` or ``-``: Magma and papers add it to
the line above, while Python and GP compute it and throw it away.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.tokens import Kind, Token
from sage_sidh.readers.text.numbering import StepMarks
from sage_sidh.readers.text.scanner import BRACKETS, TokenLine
from sage_sidh.readers.text.source import Source

#: Signs that neither Python nor GP assigns with.
_NOT_PYTHON = {":=", "←", "+:=", "-:=", "*:=", "/:="}
_ASSIGNMENTS = {"=", "<-", "+=", "-=", "*=", "/=", *_NOT_PYTHON}
_OPERATORS = {"+", "-", "*", "/", "^", "**", *_ASSIGNMENTS}


class Statement(NamedTuple):
    """An assignment of values to as many names, all at once; or a return, which has no names."""

    line: int
    tokens: list[Token]
    targets: list[Token]
    sign: str
    values: list[list[Token]]


def _without_columns(tokens: list[Token]) -> list[Token]:
    """Drop each ``&`` that aligns a sign or a line. Any other stands between two statements."""
    kept: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None]):
        if token.text != "&":
            kept.append(token)
        elif kept and following and not {kept[-1].text, following.text} & _ASSIGNMENTS:
            kept.append(token._replace(text=";"))
    return kept


def _check_printed_continuation(line: TokenLine, above: list[Token], source: Source) -> None:
    """Refuse a line that may go on from something else than the last statement ``above`` it."""
    if line.follows_comment:
        fault = "this may go on from the comment above, or from the statement; join the lines"
    elif sum(token.text in _ASSIGNMENTS for token in above) > 1:
        fault = "this may go on from either statement above; give each its own line"
    else:
        return
    raise source.error(line.tokens[0].start, fault)


def _joined(lines: list[TokenLine], source: Source) -> Iterator[list[tuple[int, Token]]]:
    """Yield the tokens, with their line numbers, of each run of lines that belong together."""
    held: list[tuple[int, Token]] = []
    marks = StepMarks(source)
    depth, sign = 0, ""
    above: list[Token] = []
    has_arrows = any(token.text in _NOT_PYTHON for line in lines for token in line.tokens)
    for line in lines:
        tokens = _without_columns(line.tokens) if source.has_columns else line.tokens
        if not tokens:
            continue
        first, last = tokens[0], held[-1][1].text if held else ";"
        is_open = depth > 0 or last in _OPERATORS
        is_signed = first.text in ("+", "-")
        if is_signed and last in ("+", "-"):
            fault = "a sign stands on both sides of the line break, and may be meant once"
            raise source.error(first.start, fault)
        if is_open and first.kind is Kind.NUMBER and marks.is_numbered:
            fault = f"{quote(first.text)} may be a line number or an operand; join the lines"
            raise source.error(first.start, fault)
        if not is_open and (first.text not in _OPERATORS or last == ";"):
            yield held
            held = []
            tokens = marks.strip(line, tokens)
            is_equation = any(token.text == "=" for token in tokens)
            if is_equation and has_arrows and line.follows_comment and source.is_printed:
                fault = "this may be the rest of the comment or heading above; assign with one sign"
                raise source.error(first.start, fault)
        elif not is_open and is_signed and sign not in _NOT_PYTHON and not source.is_typeset:
            raise source.error(
                first.start,
                f"a line that starts with {first.text} goes on from the line above in Magma and C, "
                "but not in Python or GP; put the whole value in brackets",
            )
        elif source.is_printed:
            _check_printed_continuation(line, above, source)
        above = tokens
        for token in tokens:
            depth += BRACKETS.get(token.text, 0)
            sign = token.text if token.text in _ASSIGNMENTS else sign
            is_full_stop = token.text == "." and token is tokens[-1]
            held.append((line.number, token._replace(text=";") if is_full_stop else token))
    marks.finish()
    yield held


def _split(tokens: list[Token], separators: Collection[str]) -> list[list[Token]]:
    """Split at the separators that stand outside all brackets."""
    pieces: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += BRACKETS.get(token.text, 0)
        if depth == 0 and token.text in separators:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def _members(tokens: list[Token]) -> list[list[Token]]:
    """Return the members of ``a, b``, ``(X : Z)``, ``[a, b]`` or ``<a, b>``, or the one value."""
    outer = _split(tokens, (",",))
    ends = tokens[0].text + tokens[-1].text if tokens else ""
    if ends == "<>" or (ends in ("()", "[]") and len(outer) == 1):
        inner = _split(tokens[1:-1], (",", ":"))
        if len(inner) > 2 and not inner[-1]:
            inner.pop()  # Python's formatters end a tuple with a comma.
        if len(inner) > 1:
            return inner
    return outer


def _statement(line: int, tokens: list[Token], source: Source) -> Statement:
    shown = quote(source.spelled(tokens))
    if tokens[0].text == "return":
        value = tokens[1:]
        if [token.text for token in (*value[:2], *value[-2:])] == list("([])"):
            value = value[1:-1]  # GP returns a vector as return([X, Z]).
        elif value and value[0].text + value[-1].text == "{}":
            if not source.spelled(tokens).startswith("\\"):  # Only \Return{...} groups so.
                raise InputError(f"{shown} returns a set, which has no order; write ( )")
            value = value[1:-1]
        return Statement(line, tokens, targets=[], sign="return", values=_members(value))
    is_computed = tokens[0].text == "compute" and tokens[1:] and tokens[1].kind is Kind.NAME
    if is_computed and not source.is_program:
        tokens = tokens[1:]  # The Explicit-Formulas Database starts each step so.
    signs = [k for k, token in enumerate(tokens) if token.text in _ASSIGNMENTS]
    targets = _members(tokens[: signs[0]]) if len(signs) == 1 else [[]]
    if any(len(target) != 1 or target[0].kind is not Kind.NAME for target in targets):
        if "\ufffd" in source.spelled(tokens):
            raise InputError(f"{shown} has a byte that is not UTF-8; save the file as UTF-8")
        raise InputError(f"{shown} is not one assignment to a register")
    sign, values = tokens[signs[0]].text, _members(tokens[signs[0] + 1 :])
    if len(values) != len(targets):
        raise InputError(f"{shown} has {len(targets)} registers for {len(values)} values")
    if len(targets) > 1 and sign[0] in "+-*/":
        raise InputError(f"{shown} applies {sign} to a tuple")
    return Statement(line, tokens, [target[0] for target in targets], sign, values)


def _at_commas(tokens: list[Token]) -> list[list[Token]]:
    """Split ``t = a, u = b``, but not ``t, u = a, b`` or ``return t, u``."""
    pieces = [piece for piece in _split(tokens, (",",)) if piece]
    for index, piece in enumerate(pieces):
        if piece[0].text == "return" or not any(token.text in _ASSIGNMENTS for token in piece):
            if index and piece[0].text != "return":
                break
            rest = tokens[tokens.index(piece[0]) :]
            return [*pieces[:index], rest[:-1] if rest[-1].text == "," else rest]
    return pieces


def statements(lines: list[TokenLine], source: Source) -> Iterator[Statement]:
    """Yield the statements of a text in order."""
    is_indented = len(lines) > 1 and lines[0].indent > lines[1].indent + 1
    if source.has_heading and is_indented and not source.is_latex:
        fault = "this is indented like the rest of the heading above; line the steps up"
        raise source.error(lines[0].tokens[0].start, fault)
    for run in _joined(lines, source):
        line_of = {token.start: number for number, token in run}
        for sentence in _split([token for _, token in run], (";",)):
            for tokens in _at_commas(sentence):
                try:
                    statement = _statement(line_of[tokens[0].start], tokens, source)
                except InputError as error:
                    raise source.error(tokens[0].start, error) from None
                yield statement
