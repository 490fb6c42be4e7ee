r"""
The tokens of a formula: names, numbers and signs, however they were typed or typeset.

Code, LaTeX and text copied from a PDF spell the same thing in different ways. Each spelling
becomes the same token here, so that nothing later has to know about them. No character is skipped
unless it is white space: one that means nothing becomes a token that the parser refuses.

EXAMPLES::

    sage: from sage_sidh._support.tokens import tokenize
    sage: [token.text for token in tokenize("X²₁ − λ′")]
    ['X1', '^', '{', '2', '}', '-', "λ'"]
    sage: [token.text for token in tokenize(r"X_{1}^{2} - \lambda'", latex=True)]
    ['X_1', '^', '{', '2', '}', '-', "λ'"]
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple

from sage_sidh._support.errors import InputError, quote


class Kind(Enum):
    """What a token is. A sign is an operator, a bracket, a keyword or anything unknown."""

    NAME = "name"
    NUMBER = "number"
    SIGN = "sign"


class Token(NamedTuple):
    """A token in its plain spelling, and where it stands in the text."""

    kind: Kind
    text: str
    start: int
    end: int
    #: Whether a line break or a wide space comes before it. No product is implied across one.
    detached: bool = False


_SUPERSCRIPTS = "⁰¹²³⁴-⁹⁺⁻ⁱⁿᵃᵇᶜᵈᵉᶠʲᵏᵐ"
SUBSCRIPTS = "₀-₉ₐ-ₜᵢ-ᵥⱼ"
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}
_GREEK = {
    f"\\{name}": letter
    for name, letter in re.findall(
        r"(\w+)=(\w)",
        "alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ kappa=κ "
        "lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω "
        "Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Phi=Φ Psi=Ψ Omega=Ω ell=ℓ",
    )
}
#: The Greek letters that cannot be taken for Latin ones.
_DISTINCT_GREEK = "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ"

_SIGNS = {
    **dict.fromkeys("−–‐", "-"),
    **dict.fromkeys([*"·⋅∙×∗", r"\cdot", r"\times", r"\ast"], "*"),
    **dict.fromkeys("÷∕", "/"),
    **dict.fromkeys([*"←⟵", r"\gets", r"\leftarrow", r"\longleftarrow"], "←"),
    **dict.fromkeys(["≔", r"\coloneqq"], ":="),
    **dict.fromkeys([r"\dfrac", r"\tfrac"], r"\frac"),
    r"\colon": ":",
}

#: A pattern for every spelling of a sign that can only assign.
ARROW = "|".join(
    map(re.escape, [":=", "<-", *(text for text, sign in _SIGNS.items() if sign in ("←", ":="))])
)

_LETTER = rf"[^\W\d_{_SUPERSCRIPTS}{SUBSCRIPTS}]"
_ALPHANUMERIC = rf"(?:{_LETTER}|[0-9\u0300-\u036f])"
_FONT = r"\\(?:math(?:rm|it|tt|sf|bf|cal)|text(?:it|tt|sf|rm)?)"
_PRIMES = r"(?:'|[ ]?[′″]|\^\\prime\b|\^\{\\prime\})*+"
_SIZE = r"\\(?:left|right|[bB]igg?[lr]?)[ ]*"


@cache
def _pattern(latex: bool) -> re.Pattern[str]:
    """In LaTeX a subscript without braces is one character long; in code it is part of a name."""
    underscore = r"\\_" if latex else r"_(?!\{)"
    # Outside LaTeX, a backslash alone is GP's integer division.
    thin_space = r"\\[,;:!\ ]" if latex else r"\\[,;:!]"
    member = "[A-Za-z][A-Za-z0-9]*+" if latex else "[A-Za-z][A-Za-z0-9_]*+"
    word = rf"(?:{_LETTER}|{underscore})(?:{_ALPHANUMERIC}|{underscore})*+"
    greek = "|".join(map(re.escape, _GREEK))
    subscript = rf"""
        [{SUBSCRIPTS}]++ | _\{{(?:[][\w+'-]++|{_FONT}\{{\w++\}})\}}
        | _{_ALPHANUMERIC}(?![0-9]) | (?<=['′])[0-9]++"""
    # Sage reads X^2_1 as X^21, so only LaTeX may put a bare exponent before the subscript.
    exponent = rf"[{_SUPERSCRIPTS}]++ | \^\{{-?[0-9]++\}}" + (r" | \^[0-9]" if latex else "")
    return re.compile(
        rf"""
        (?P<space> (?:[^\S\n\r\v\f\x1c-\x1e\x85\u2028\u2029] | {thin_space} | \{{\}})++ )
        | (?P<name>
            (?: (?P<word>{word}) | (?P<greek>{greek})(?![A-Za-z])
              | {_FONT}\{{(?P<styled>{_LETTER}\w*+)\}}
              | \\(?:wide)?(?P<accent>hat|tilde|bar)\{{(?P<accented>{_LETTER})\}} )
            (?P<early_primes>{_PRIMES})
            (?: (?P<exponent>{exponent})? (?P<subscript>{subscript}) )?
            (?P<late_primes>{_PRIMES}) (?P<label>\^\{{[-+]\}})?
            (?P<members> (?: \[(?:0|[1-9][0-9]*+)\] | (?:\.|->){member} )*+ ) )
        | (?P<number> 0[xX][0-9a-fA-F]++(?:_[0-9a-fA-F]++)*+
            | [0-9]++(?:_[0-9]++)*+ (?:\.[0-9]++)? (?:[eE][-+]?[0-9]++)? )
        | (?P<superscript> [{_SUPERSCRIPTS}]++ )
        | (?P<sized> {_SIZE}[][()] )
        | (?P<sign> \\[A-Za-z]++ | [-+*/]:?= | := | <- | [=<>!]= | \*\* | \+\+ | -- | . )
        """,
        re.VERBOSE | re.DOTALL,
    )


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _name(match: re.Match[str]) -> str:
    """Return a name in the order: letters, subscript, primes, and members such as ``[0]``."""
    if match["accent"]:
        letters = match["accented"] + _ACCENTS[match["accent"]]
    else:
        letters = match["word"] or match["styled"] or _GREEK[match["greek"]]
    subscript = match["subscript"] or ""
    if not re.search(r"[][+'-]", subscript):  # X_{P+Q} keeps its braces.
        subscript = re.sub(rf"{_FONT}|[{{}}]", "", subscript)
    primes = match["early_primes"] + match["late_primes"]
    count = len(re.findall("['′″]|prime", primes)) + primes.count("″")
    name = _plain(letters.replace("\\", "") + subscript) + "'" * count
    name += (match["label"] or "") + match["members"]
    if not name.isascii():
        for letter in unicodedata.normalize("NFD", name):
            if not (letter.isascii() or letter in _DISTINCT_GREEK or unicodedata.combining(letter)):
                known_as = unicodedata.name(letter, "an unnamed character")
                raise InputError(f"{quote(match[0])} has {known_as}; write a Latin letter")
    return name


def _exponent(text: str, start: int, end: int) -> list[Token]:
    """Return the tokens of ``^{...}`` for a superscript, all at its place in the text."""
    inner = tokenize(_plain(text).strip("^{}"))
    spelled = [(Kind.SIGN, "^"), (Kind.SIGN, "{"), *((t.kind, t.text) for t in inner)]
    return [Token(kind, plain, start, end) for kind, plain in [*spelled, (Kind.SIGN, "}")]]


def read_tokens(text: str, start: int, *, latex: bool) -> tuple[list[Token], int]:
    """Return the tokens of the one name, number, sign or space at ``start``, and where it ends."""
    match = _pattern(latex).match(text, start)
    assert match, "the last alternative matches any character"
    end = match.end()
    if match["space"]:
        return [], end
    if match["name"]:
        power = _exponent(match["exponent"], start, end) if match["exponent"] else []
        return [Token(Kind.NAME, _name(match), start, end), *power], end
    if match["number"]:
        return [Token(Kind.NUMBER, match[0], start, end)], end
    if match["superscript"]:
        return _exponent(match[0], start, end), end
    if match["sized"]:
        return [Token(Kind.SIGN, "(" if match[0][-1] in "([" else ")", start, end)], end
    return [Token(Kind.SIGN, _SIGNS.get(match[0], match[0]), start, end)], end


def tokenize(text: str, *, latex: bool = False) -> Iterator[Token]:
    """Yield the tokens of one expression, in which a line break is a space."""
    position = 0
    while position < len(text):
        tokens, position = read_tokens(text, position, latex=latex)
        yield from (token for token in tokens if not token.text.isspace())
