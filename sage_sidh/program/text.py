r"""
Reading a formula as papers and the Explicit-Formulas Database print it.

Statements end at a line break, a comma or a semicolon. They assign with ``=``, ``:=`` or an arrow,
to one register or to a bracketed tuple. Comments start with ``#``, ``//`` or ``%``, or stand
between ``/*`` and ``*/``; one that could as well be an integer division or a remainder is refused.
Line numbers such as ``12:`` and LaTeX's layout marks are dropped.

EXAMPLES::

    sage: from sage_sidh.program.text import read_text_program
    sage: listing = read_text_program("T₀ ← X + Z, T₀ ← T₀²;  (u, v) := (2T₀, X·Z)  # two results")
    sage: memory = listing.run({"X": 2, "Z": 3}, ZZ)
    sage: [memory[register] for register in listing.registers()]
    [2, 3, 25, 50, 6]
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sage_sidh.errors import InputError, quote
from sage_sidh.program.expression import NAME, Expression, normalise, parse
from sage_sidh.program.listing import Instruction, Listing, Register

MAX_SOURCE_BYTES = 4 * 2**20

_COMMENT = re.compile(r"/\*.*?(?:\*/|(\Z))|(?:#|//|(?<![^\s,;])%)[^\n]*", re.DOTALL)
_LAYOUT = re.compile(r"\\(?:begin|end)\{\w{1,20}\*?\}|\\\\|\\q?quad\b|\\[,;! ]|\$")
_ARROW = r"(?::=|←|⟵|<-|\\leftarrow|\\gets|=)"
_ASSIGNMENT = re.compile(rf"([-+*/]?){_ARROW}")
_ALIGNMENT = re.compile(rf"&(?=\s*(?:{_ARROW}|$))|(^|[,;]|{_ARROW})[\s&]*&")
ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div"}


def register_name(text: str) -> str:
    """Return the register that a name denotes. ``X1``, ``X_1``, ``X_{1}`` and ``X₁`` are one."""
    return re.sub(r"(?<=[^\W\d_])_(?=[0-9])", "", normalise(text).strip())


def _register(name: str) -> Register:
    return Register(register_name(name))


def _split(text: str, separators: str) -> Iterator[str]:
    """Split at the separators that stand outside all brackets."""
    depth = start = 0
    for match in re.finditer(f"[(){separators}]", text):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if depth <= 0 and match[0] in separators:
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def _items(text: str) -> list[str]:
    """Return the members of a tuple such as ``(a, b)`` or ``(X : Z)``, or the text alone."""
    text = text.strip()
    members = list(_split(text[1:-1], ",:")) if text[:1] + text[-1:] == "()" else []
    return members if len(members) > 1 else [text]


def emit_expression(
    listing: Listing,
    expression: Expression,
    origin: str,
    operand: Callable[[str], Register | int] = Register,
) -> Register | int:
    """Append the operations of an expression, and return its value. ``operand`` reads a name."""

    def operate(op: str, *sources: Register | int) -> Register:
        return listing.compute(op, sources, origin)

    def power(base: Register | int, exponent: Register | int) -> Register:
        if not isinstance(exponent, int):
            raise InputError(f"an exponent in {quote(expression.text)} is not an integer")
        return operate("pow", base, exponent)

    operators = {sign: partial(operate, op) for sign, op in ARITHMETIC.items()}
    return expression.fold(
        lambda term: operand(term) if isinstance(term, str) else term,
        {**operators, "^": power, "~": lambda a: -a if isinstance(a, int) else operate("neg", a)},
    )


def _statement(listing: Listing, text: str, origin: str) -> None:
    if returned := re.match(r"return\b", text):
        sign, values = "", _items(text[returned.end() :])
        targets = [f"return.{k}" for k in range(len(values))]
    else:
        sides = _ASSIGNMENT.split(text)
        targets = [target.strip() for target in _items(sides[0])]
        if len(sides) != 3 or not all(re.fullmatch(NAME, target) for target in targets):
            hint = "; several go in brackets, as in (u, v) = (x, z)" * text.isidentifier()
            raise InputError(f"{quote(text)} is not one assignment to a register{hint}")
        sign, values = sides[1], _items(sides[2])
    if len(values) != len(targets):
        raise InputError(f"{quote(text)} has {len(targets)} registers for {len(values)} values")
    results = [emit_expression(listing, parse(value), origin, _register) for value in values]
    if len(results) > 1:
        results = [listing.compute("copy", (result,), origin) for result in results]
    for target, result in zip(map(_register, targets), results):
        sources = (target, result) if sign else (result,)
        listing.emit(Instruction(ARITHMETIC.get(sign, "copy"), target, sources, origin))


def _without_comments(text: str, inputs: Iterable[str]) -> str:
    names = {"p", *inputs, *re.findall(NAME, normalise(_COMMENT.sub(" ", text)))}

    def is_operation(comment: re.Match[str]) -> bool:
        before = text[max(0, comment.start() - 200) : comment.start()]
        if not (comment[0].startswith(("//", "%")) and re.search(r"[\w)][ \t]*\Z", before)):
            return False
        rest = re.split("[,;#]", comment[0].lstrip("/%"))[0]
        # Prose, and costs such as 4M+2S, would also parse as products.
        if re.search(r"\w\s+\w", rest) or re.fullmatch(r"(\s*\+?\s*\d+[MSIa]\b)+\s*", rest):
            return False
        try:
            first = parse(rest).terms[0]
        except InputError:
            return False
        if suffixes := re.findall(rf"\b\d+({NAME})", rest):
            return names.issuperset(suffixes)
        return isinstance(first, int) or first in names

    def blank(comment: re.Match[str]) -> str:
        if comment[1] is None and not is_operation(comment):
            return " " + "\n" * comment[0].count("\n")
        fault = f"{quote(comment[0])} may be arithmetic or a comment; write / or #"
        line = text.count("\n", 0, comment.start()) + 1
        raise InputError(f"line {line}: {fault if comment[1] is None else '/* is not closed'}")

    return _COMMENT.sub(blank, text)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. A line goes on while a bracket is open."""
    held: list[str] = []
    depth = 0
    for number, line in enumerate([*text.split("\n"), None], 1):
        if line is not None:
            line = normalise(_ALIGNMENT.sub(r"\1 ", _LAYOUT.sub(" ", line)))
            held.append(re.sub(r"^\s*[0-9]+[:.]\s|\.\s*$", "", line))
            depth += line.count("(") - line.count(")")
        if depth <= 0 or line is None:
            joined = re.sub(r"\breturn\b([^;]*,[^;]*)", _bracketed, " ".join(held))
            yield number - len(held) + (line is not None), joined
            held, depth = [], 0


def _bracketed(returned: re.Match[str]) -> str:
    return f"return ({returned[1]})" if len(list(_split(returned[1], ","))) > 1 else returned[0]


def read_text_program(text: str, inputs: Iterable[str] = ()) -> Listing:
    """Return the listing of ``text``. Anything that is not understood is refused with its line."""
    listing, returned = Listing(), False
    for number, line in _lines(_without_comments(text, inputs)):
        origin = f"line {number}"
        for statement in filter(None, map(str.strip, _split(line, ",;"))):
            try:
                if returned:
                    raise InputError(f"{quote(statement)} comes after the return")
                _statement(listing, statement, origin)
            except InputError as error:
                raise InputError(f"{origin}: {error}") from None
            returned = listing[-1].target.name.startswith("return.")
    if not listing:
        raise InputError("the text has no statement")
    return listing
