"""A proved obligation as a script that PARI/GP alone can check."""

import re
from collections.abc import Sequence
from typing import Any

from sage_sidh.program.model import Program
from sage_sidh.rendering import render
from sage_sidh.verify.finding import Finding
from sage_sidh.verify.obligation import Obligation
from sage_sidh.verify.script import Script, identifier

FORMAT_VERSION = 1


def _comment(text: str) -> str:
    """Return text that stays within a comment inside GP's braces."""
    for sign, ascii_form in (
        ("≠", "!="),
        ("²", "^2"),
        ("±", "+-"),
        ("−", "-"),
        ("·", "*"),
        ("é", "e"),
        ("–", "-"),
        ("§", "section "),
    ):
        text = text.replace(sign, ascii_form)
    return re.sub(r"[^A-Za-z0-9 !=^+*/()\[\].,:'<>_-]", "?", text)


def _part(obligation: Obligation, finding: Finding) -> dict[str, Any]:
    setting, formula = obligation.setting, obligation.formula
    # GP divides by polynomials in the first symbol itself, which is no use if that is a mere scale.
    symbols = dict(sorted(obligation.symbols.items(), key=lambda item: item[0] in setting.scales))
    steps = list(obligation.program.steps)
    for name, index in symbols.items():
        # The suffix keeps symbols apart from GP's own names and from ours.
        steps[index] = steps[index]._replace(value=f"{identifier(name)}_")
    program = Program(tuple(steps), ())
    names = {wire.index: f"{identifier(name)}_" for name, wire in setting.given.items()}
    names |= {
        wire.index: f"want_{name}"
        for name, wire in setting.results.items()
        if wire.index not in names
    }
    names |= {index: f"in_{identifier(str(name))}" for name, index in obligation.inputs.items()}
    script = Script(program, obligation.steps, names, formula, "{} * inv({})")

    def lines(first: int, last: int) -> list[str]:
        return [line for index, line in script.lines.items() if first <= index < last]

    def relation(symbol: str, index: int, label: str) -> dict[str, Any]:
        own = Script(program, program.needed([index]), {})
        position = list(symbols).index(symbol) + 1
        return {
            "position": position,
            "label": label,
            "lines": own.lines.values(),
            "value": own[index],
        }

    assert finding.witness
    return {
        "symbols": [steps[index].value for index in symbols.values()],
        "paired": [int(steps[index].kind == "Fp2") for index in symbols.values()],
        "relations": [
            relation(symbol, wire.index, label) for symbol, wire, label in setting.relations
        ],
        "specification": lines(0, formula.start),
        "formula": lines(formula.start, formula.stop),
        "wanted": lines(formula.stop, len(steps)),
        "nonzero": [(script[wire.index], label) for wire, label in setting.nonzero],
        "lemmas": [(script[wire.index], label) for wire, label in setting.lemmas],
        "comparisons": [
            (c.projective, ", ".join(c.names), *(", ".join(script[k] for k in v) for v in c[1:3]))
            for c in obligation.comparisons
        ],
        "q": re.findall("[0-9]+", finding.witness.field)[0],
        "witness": [finding.witness.symbols[name] for name in symbols],
        "excluded": finding.excluded_characteristics,
    }


def certificate(title: str, proofs: Sequence[tuple[Obligation, Finding]]) -> str:
    """Return the script for obligations that have been proved."""
    parts = [_part(*proof) for proof in proofs]
    return render(
        __package__,
        "certificate.gp",
        title=title,
        parts=parts,
        plain=_comment,
        format=FORMAT_VERSION,
    )
