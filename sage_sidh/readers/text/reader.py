"""From the statements of a text to its listing."""

from collections.abc import Iterable
from typing import NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import parse_tokens
from sage_sidh.program.listing import Instruction, Listing, Register
from sage_sidh.program.operations import ARITHMETIC
from sage_sidh.readers.text.names import Names, register_name
from sage_sidh.readers.text.operations import emit_expression
from sage_sidh.readers.text.scanner import scan
from sage_sidh.readers.text.source import Source
from sage_sidh.readers.text.statements import Statement, statements
from sage_sidh.readers.text.wrapper import Wrapper, check_spellings, unwrapped


class TextProgram(NamedTuple):
    """A text's listing, the statements that it came from, and the function around them."""

    listing: Listing
    statements: list[Statement]
    wrapper: Wrapper | None
    source: Source


def _emit(listing: Listing, statement: Statement, names: Names, *, has_mixed_signs: bool) -> None:
    source, origin = names.source, f"line {statement.line}"
    shown = quote(source.spelled(statement.tokens))
    results = []
    for tokens in statement.values:
        value = parse_tokens(names.resolved(tokens), source.spelled(tokens), latex=source.is_latex)
        results.append(emit_expression(listing, value, origin))
    # Beside := or an arrow, x = y may state a fact about x. Beside =, x <- y may be x < -y.
    may_compare = has_mixed_signs and statement.sign in ("=", "<-")
    if may_compare and any(map(names.is_used, statement.targets)):
        raise InputError(f"{shown} may assign or compare; assign with one sign throughout")
    if statement.sign == "return":
        targets = [Register(f"return.{k}") for k in range(len(results))]
    else:
        targets = [Register(names.register(target)) for target in statement.targets]
    if len(set(targets)) < len(targets):
        raise InputError(f"{shown} assigns to one register twice")
    if len(results) > 1:
        results = [listing.compute("copy", (result,), origin) for result in results]
    update = ARITHMETIC.get(statement.sign[0])
    for target, result in zip(targets, results):
        sources = (target, result) if update else (result,)
        listing.emit(Instruction(update or "copy", target, sources, origin))


def read_statements(text: str, inputs: Iterable[str], suffix: str = "") -> TextProgram:
    """Return the program in ``text``, whose ``inputs`` have these names, from a ``suffix`` file."""
    given = [register_name(name) for name in inputs]
    source = Source(text, given, suffix)
    wrapper, lines = unwrapped(scan(source), source)
    if wrapper:
        check_spellings(wrapper, lines, source)
    program = list(statements(lines, source))
    if not program:
        raise InputError("the text has no statement")
    names = Names((target for statement in program for target in statement.targets), given, source)
    signs = {statement.sign for statement in program} & {"=", ":=", "←", "<-"}
    listing, has_returned = Listing(), False
    for statement in program:
        try:
            if has_returned:
                raise InputError(
                    f"{quote(source.spelled(statement.tokens))} comes after the return"
                )
            _emit(listing, statement, names, has_mixed_signs=len(signs) > 1)
        except InputError as error:
            raise InputError(f"line {statement.line}: {error}") from None
        has_returned = statement.sign == "return"
    return TextProgram(listing, program, wrapper, source)


def read_text_program(text: str, inputs: Iterable[str] = ()) -> Listing:
    r"""
    Return the listing of ``text``. What is not understood, or has two readings, is refused.

    INPUT:

    - ``text`` -- a formula; the values that it returns go to ``return.0``, ``return.1``, ...
    - ``inputs`` -- the names of its inputs. With them, a typeset ``4XZ`` is known to be a product.

    EXAMPLES::

        sage: from sage_sidh.program.listing import Register
        sage: from sage_sidh.readers.text import read_text_program
        sage: listing = read_text_program(r"\Return $\frac{4XZ^2}{X - Z}$", inputs=["X", "Z"])
        sage: X, Z = QQ["X, Z"].gens()
        sage: listing.run({"X": X, "Z": Z}, QQ)[Register("return.0")] == 4*X*Z^2 / (X - Z)
        True
    """
    return read_statements(text, inputs).listing
