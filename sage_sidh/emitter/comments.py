r"""
What the comment above an emitted function says.

Nothing is typed for it. The summary and the paper come from the formula's docstring. The arguments
and the assumptions come from the binding and the specification that prove it, so the comment states
the contract that the manifest checks.

EXAMPLES::

    sage: from sage_sidh.emitter.comments import plain
    sage: plain(r"Return `x([2]P) \in \mathbb{F}_{p^2}` ([CH2017]_, §2), if a² ≠ 4.")
    'Return `x([2]P) in GF(p^2)` (CH2017, section 2), if a^2 != 4.'
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from sage_sidh._support.expression import parse
from sage_sidh.emitter.selection import ProvedFormula, all_formulas
from sage_sidh.emitter.signatures import Argument
from sage_sidh.program.cost import Cost
from sage_sidh.verify.catalogue import CATALOGUE

#: The width of a comment's text, which leaves room for what starts each line.
WIDTH = 96

#: How LaTeX, reStructuredText and Unicode become ASCII, in this order. Mathematics is left between
#: backticks.
_REWRITINGS = [
    (r"\s+", " "),
    (r":\w+:`~?(?:\w+\.)*(\w+)`", r"`\1`"),
    (r"\[(\w+)\]_", r"\1"),
    (r"``|\$", "`"),
    (r"\\mathbb\{F\}_(?:\{(.*?)\}|(p))", r"GF(\1\2)"),
    (r"\\mathbb\{(\w)\}", r"\1"),
    (r"(?<=\w )\\pm ", "+- "),
    (r"\\pm ?|±", "+-"),
    (r"\\ne\b|≠", "!="),
    (r"\\ge\b", ">="),
    (r"\\dots", "..."),
    (r"\\, ", ""),
    (r"(?<=\w)(?=\\[a-z])", " "),
    (r"\\([a-z]+)", r"\1"),
    (r"(?<!\w)(\d*[A-Za-z]{1,2}|lambda)_(?:\{(\w+)\}|(\w)(?!\w))", r"\1\2\3"),
    (r"\^\{(.*?)\}", r"^(\1)"),
    ("§", "section "),
]
_SIGNS = str.maketrans(
    {"²": "^2", "³": "^3", "⁴": "^4", "−": "-", "–": "-", "∈": "in", "≡": "=", "ψ": "psi", "·": "*"}
)


def plain(text: str) -> str:
    """Return a text of a docstring or a specification in ASCII."""
    for pattern, replacement in _REWRITINGS:
        text = re.sub(pattern, replacement, text)
    return text.translate(_SIGNS).encode("ascii", "backslashreplace").decode()


def filled(text: str, first: str = "", width: int = WIDTH) -> list[str]:
    """Return a text as lines. The later ones are indented as far as ``first``, which starts it."""
    # No-break spaces around the operators keep a formula on one line.
    glued = re.sub(r" ([-+:=]|!=) ", "\xa0\\1\xa0", text)
    lines = wrap(
        glued,
        width,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace("\xa0", " ") for line in lines]


class Comment(NamedTuple):
    """Prose with mathematics between backticks, and then the lines of a table."""

    summary: str
    contract: list[str]


def _summary(formula: ProvedFormula) -> str:
    """Return the docstring up to its examples."""
    text = plain((inspect.getdoc(formula.function) or formula.name).partition("EXAMPLES:")[0])
    text = re.sub("^Return ", "Compute ", text.strip())
    sizes = formula.binding.options.items()
    if named := [f"`{name} = {size}`" for name, size in sizes if name in ("n", "d", "ell")]:
        text += f" Here {' and '.join(named)}."
    # A formula that is emitted at several sizes is referred to by what their names start with.
    several = {k.function.__name__ for k in all_formulas().values() if k.binding.options}
    return re.sub(r"`(\w+)`", lambda m: f"`{m[1]}_*`" if m[1] in several else m[0], text)


def _meaning(symbol: str, meanings: Mapping[str, str]) -> tuple[str, str]:
    """Return a symbol and its meaning. Both coordinates of a projective pair give the pair's."""
    for name, meaning in meanings.items():
        pair = re.fullmatch(r"(.*), as the numerator of (\w+)/(\w+)", meaning)
        if pair and symbol in (name, pair[3]):
            return f"{pair[2]}/{pair[3]}", pair[1]
    return symbol, meanings[symbol]


def _side(
    arguments: Sequence[Argument],
    expressions: Sequence[str],
    meanings: Mapping[str, str],
    spelled: Callable[[str], str],
    explained: set[tuple[str, str]],
) -> Iterator[tuple[str, str]]:
    """Yield what each argument holds, and then what its symbols mean, unless ``explained``."""
    remaining, symbols = iter(expressions), []
    for argument in arguments:
        held = [next(remaining) for _ in argument.slots]
        own = [_meaning(name, meanings) for text in held for name in parse(text).names]
        name, (symbol, meaning) = spelled(argument.name), own[0]
        if symbol == "/".join(held):
            explained.add(own[0])
            yield name, meaning if symbol == name else f"{symbol}, {meaning}"
            continue
        symbols += own
        texts = [re.sub(r"(?<=[\w)]) ?([-+]) ?", r" \1 ", text) for text in held]
        if held == [name]:
            yield (
                name,
                f"the {'numerator' if symbol.startswith(name) else 'denominator'} of {symbol}",
            )
        else:
            yield name, texts[0] if len(held) == 1 else f"({', '.join(texts)})"
    # A meaning that is only a formula, such as Wx, needs its own letters explained.
    formulas = "".join(meaning for _, meaning in symbols if re.fullmatch(r"\$[^$]*\$", meaning))
    symbols += [_meaning(letter, meanings) for letter in formulas if letter in meanings]
    for symbol, meaning in symbols:
        if (symbol, meaning) not in explained and meaning != "any element" and symbol != "i":
            explained.add((symbol, meaning))
            yield "", f"{symbol} is {meaning}"


def _assumptions(formula: ProvedFormula) -> list[str]:
    """Return what the proof takes for granted, but for scales and ordinates that play no part."""
    spec, obligation = formula.spec, formula.binding.obligation()
    program = obligation.program
    used = {program.steps[k].value for k in program.needed(list(obligation.inputs.values()))}
    named = {name for text in formula.returned for name in parse(text).names}
    used |= named - spec.results.keys()
    idle = {f"{name} ≠ 0" for name in spec.scales - used}
    idle |= {f"{name} is an ordinate on the curve" for name in spec.given.keys() - used}
    assumed = [label for label in formula.proof.assumptions if label not in idle]
    if spec.models:
        assumed.append(f"the codomain has {spec.models[formula.binding.sign]}")
    assumed += [f"p ≠ {p}" for p in formula.proof.excluded_characteristics if p != 2]
    return assumed


def _paragraph(heading: str, text: str) -> list[str]:
    """Return a text beside its heading. Lines end at its semicolons, where they can."""
    clauses = plain(text).replace("`", "").split("; ")
    glued = [k.replace(" ", "\xa0") if len(k) < WIDTH - 10 else k for k in clauses]
    return filled("; ".join(glued), heading.ljust(9))


def comment(
    formula: ProvedFormula,
    cost: Cost,
    spelled: Callable[[str], str] = str,
    ranges: str = "",
) -> Comment:
    """Return the comment of a function, whose arguments are ``spelled`` as its language does."""
    spec, signature, lines = formula.spec, formula.signature, []
    width = max(len(spelled(argument.name)) for argument in signature.arguments) + 2
    explained: set[tuple[str, str]] = set()
    for heading, arguments, expressions, meanings in (
        ("Takes", signature.inputs, formula.given, spec.given_meanings),
        ("Gives", signature.outputs, formula.returned, spec.given_meanings | spec.result_meanings),
    ):
        rows = list(_side(arguments, expressions, meanings, spelled, explained))
        for name, text in rows:
            if name:
                lines += filled(plain(text).replace("`", ""), heading.ljust(9) + name.ljust(width))
                heading = ""
        if glossary := [text for name, text in rows if not name]:
            lines += _paragraph("", f"where {'; '.join(glossary)}")
    if assumed := _assumptions(formula):
        lines += _paragraph("Assumes", "; ".join(assumed))
    if formula.proof.degenerate:
        lines += _paragraph("May fail", f"if {' or '.join(formula.proof.degenerate)}")
    if ranges:
        lines += _paragraph("Ranges", ranges)
    lines += _paragraph("Cost", repr(cost).replace("+", " + "))
    lines += _paragraph("Proof", f"sage-sidh audit {formula.claim_id}")
    return Comment(_summary(formula), lines)


def bibliography(formulas: Sequence[ProvedFormula]) -> list[str]:
    """Return the lines that name the papers which some formulas cite."""
    cited = " ".join(map(_summary, formulas))
    papers = {claim.paper for claim in CATALOGUE.values() if claim.paper.citation}
    return [
        line
        for paper in sorted(papers, key=lambda paper: paper.citation)
        if paper.citation in cited
        for line in filled(f"{paper.authors}, {paper.title}.", f"  {paper.citation:12}")
    ]
