r"""
The steps of an obligation as source text, for certificates in GP and counterexamples in Sage.

Every name in the text is made here from letters, digits and underscores, so nothing that a user
wrote can become code.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sage_sidh.program.model import NOTATION, Program

#: How tightly each operation binds. A function call or a name binds tighter than all.
_PRECEDENCE = {"add": 1, "sub": 1, "neg": 1, "mul": 2, "div": 2, "sqr": 3}
_ATOM = 4
_LONGEST_INLINED = 60


def identifier(text: str) -> str:
    """Return the letters and digits of ``text``, joined by underscores."""
    return "_".join(re.findall("[A-Za-z0-9]+", text.replace("'", "p"))) or "x"


class Script:
    """
    Writes steps as assignments. A step that has a name, is ``kept`` or is used twice gets a line;
    others are folded into the expression that uses them.
    """

    def __init__(
        self,
        program: Program,
        indices: Sequence[int],
        names: Mapping[int, str],
        kept: Iterable[int] = (),
        quotient: str = NOTATION["div"],
    ) -> None:
        self.program = program
        self._quotient = quotient
        self._texts: dict[int, tuple[str, int]] = {}
        #: The assignment of each step that has one.
        self.lines: dict[int, str] = {}
        uses = Counter(arg for index in indices for arg in program.steps[index].args)
        kept, taken = set(kept), set()
        for index in indices:
            step = program.steps[index]
            text, precedence = (
                (step.value, _ATOM) if step.op == "input" else self._expression(index)
            )
            own_line = index in kept or uses[index] > 1 or len(text) > _LONGEST_INLINED
            if step.op != "input" and (index in names or (own_line and step.op != "const")):
                name = names.get(index, f"t{len(self.lines) + 1}")
                name += f"_{index}" * (name in taken)
                taken.add(name)
                self.lines[index] = f"{name} = {text}"
                text, precedence = name, _ATOM
            self._texts[index] = text, precedence

    def __getitem__(self, index: int) -> str:
        return self._texts[index][0]

    def _expression(self, index: int) -> tuple[str, int]:
        op, args, _, value, _ = self.program.steps[index]
        if op == "const":
            return str(value), _ATOM if value >= 0 else 1
        precedence = _PRECEDENCE.get(op, 0)
        needed = [precedence + (op in ("neg", "sqr")), precedence + 1]
        notation = NOTATION[op]
        if op == "div" and self.program.steps[args[1]].kind != "Z":
            notation = self._quotient
            needed[1] *= "(" not in notation
        operands = (
            text if binding >= least else f"({text})"
            for (text, binding), least in zip(map(self._texts.__getitem__, args), needed)
        )
        return notation.format(*operands), precedence or _ATOM
