r"""
The marks with which an algorithm starts each of its steps: line numbers, or LaTeX's ``\State``.

A text that marks one step must mark them all. Otherwise a line without a mark may be the rest of a
heading or a comment, and a number may be a coefficient, or an exponent that a PDF has put on a line
of its own.
"""

import re

from sage_sidh._support.tokens import Kind, Token
from sage_sidh.readers.text.scanner import TokenLine
from sage_sidh.readers.text.source import Source


class StepMarks:
    """Checks and removes the marks of one text, a step at a time."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._numbers: list[Token] = []
        self._has_unnumbered_step = False
        self._has_bare_number = False

    @property
    def is_numbered(self) -> bool:
        """Whether the steps so far have had numbers."""
        return bool(self._numbers)

    def strip(self, line: TokenLine, tokens: list[Token]) -> list[Token]:
        """Return the ``tokens`` of a line that starts a step, without its number."""
        source, words = self._source, [token for token in tokens if token.text != ";"]
        if not words:
            return tokens
        first = words[0]
        if source.has_states and not line.follows_state and first.text != "return":
            raise source.error(first.start, r"this line has no \State, so it may be no step")
        if first is not tokens[0] or not re.fullmatch("[0-9]{1,6}", first.text):
            if self._numbers:
                raise source.error(first.start, "this line has no number, so it may be no step")
            self._has_unnumbered_step = True
            return tokens
        self._check_sequence(first)
        rest = tokens[1:]
        if rest and (rest[0].text == ":" or (rest[0].text == "." and rest[1:])):
            return rest[1:]
        starts_a_step = rest and (rest[0].kind is Kind.NAME or rest[0].text in ("(", "return"))
        # Without a colon, only a count from 1 shows that these are no coefficients.
        if self._numbers[0].text != "1" or not starts_a_step or rest[0].start == first.end:
            raise self._ambiguous(first)
        self._has_bare_number = True
        return rest

    def _check_sequence(self, token: Token) -> None:
        """Refuse a number that does not go on from those before it."""
        if self._has_unnumbered_step:
            raise self._ambiguous(token)
        number = int(token.text)
        if self._numbers:
            previous = int(self._numbers[-1].text)
            if number != previous + 1:
                fault = f"line number {number} comes after {previous}"
                raise self._source.error(
                    token.start, f"{fault}; give all the lines, in their order"
                )
        elif self._source.has_heading and number > 1:
            fault = f"the first step is number {number}, so the heading may hold the others"
            raise self._source.error(token.start, fault)
        self._numbers.append(token)

    def finish(self) -> None:
        """Refuse a text whose only step starts with a bare number, as ``4 V := X`` does."""
        if self._has_bare_number and len(self._numbers) == 1:
            raise self._ambiguous(self._numbers[0])

    def _ambiguous(self, token: Token) -> Exception:
        fault = f"{token.text} may be a line number or a coefficient; number every line, or none"
        return self._source.error(token.start, fault)
