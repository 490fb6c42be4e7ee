r"""
Reading a formula as it is pasted from Magma, Sage, GP, C-like pseudocode, the Explicit-Formulas
Database, LaTeX or a PDF.

We are not told which of these a text came from, and they disagree: ``// 2`` divides in Sage and is
a comment in Magma. So a text is read only if every source that it could have come from gives it
the same meaning. Anything else is refused, with its line and the way to write it.

A text passes through these modules in turn:

- ``source`` notes what the text shows of its origin;
- ``scanner`` turns it into lines of tokens, and asks ``comments`` about each comment mark;
- ``wrapper`` takes off a function's header;
- ``statements`` joins and splits the lines into assignments, and ``numbering`` checks the marks
  that start them;
- ``names`` decides which register each name denotes;
- ``reader`` emits the instructions, and ``binding`` finds the user's names among their registers.
  It asks ``source_code`` for the stricter rules of a text that is a program, and that asks
  ``gp`` where GP would read a text otherwise.

EXAMPLES::

    sage: from sage_sidh.readers.text import read_text_program
    sage: listing = read_text_program("T₀ ← X + Z, T₀ ← T₀²;  (u, v) := (2T₀, X·Z)  # two results")
    sage: memory = listing.run({"X": 2, "Z": 3}, ZZ)
    sage: [memory[register] for register in listing.registers()]
    [2, 3, 25, 50, 6]
    sage: read_text_program("u = X // 2")
    Traceback (most recent call last):
    ...
    InputError: line 1: '// 2' may be arithmetic or a comment; write / or #
"""

from sage_sidh.readers.text.names import register_name
from sage_sidh.readers.text.operations import emit_expression
from sage_sidh.readers.text.reader import read_text_program
from sage_sidh.readers.text.source import MAX_SOURCE_BYTES

__all__ = [
    "MAX_SOURCE_BYTES",
    "emit_expression",
    "read_text_program",
    "register_name",
]
