"""
Which register a name denotes.

A numbered name is one register however its subscript is typed, and a letter is the same letter in
any font. Yet ``X1`` and ``X_1`` are two variables in Python, and a bold and a plain ``X`` are two
in a paper. So a text must keep to one spelling of each name.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from unicodedata import is_normalized

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.tokens import SUBSCRIPTS, Kind, Token, tokenize
from sage_sidh.readers.text.source import Source

MAX_NAME_LENGTH = 200

_MEMBER = re.compile(r"\[[0-9]++\](?![^{]*\})|\.|->")
_NUMBER_SUFFIX = re.compile("[rjul]{1,3}", re.IGNORECASE)
#: Braces around several characters, unless they are one number.
_LONG_SUBSCRIPT = re.compile(r"_\{(?![0-9]++\}|.\})")
_FACTOR = re.compile(r"[^\W\d_](?:_\w|[0-9]++)?'*+")


def _register(name: str) -> str:
    return re.sub(r"(?<=[^\W\d_])_(?=[0-9])", "", name)


def register_name(text: str) -> str:
    r"""
    Return the name of the register that ``text`` denotes, in a formula or on the command line.

    EXAMPLES::

        sage: from sage_sidh.readers.text import register_name
        sage: [register_name(name) for name in ("X1", "X_1", "X_{1}", "X₁")]
        ['X1', 'X1', 'X1', 'X1']
        sage: [register_name(name) for name in ("x_1", "X[1]", r"\lambda", "return.0")]
        ['x1', 'X[1]', 'λ', 'return.0']
    """
    tokens = list(tokenize(text))
    is_name = len(tokens) == 1 and tokens[0].kind is Kind.NAME
    return _register(tokens[0].text) if is_name else text.strip()


def _fonts(spelling: str) -> list[str]:
    """Return what was lost in making a name plain: its font commands and its variant letters."""
    commands = re.findall(r"\\(?:math|text|var|ell)[a-z]*", spelling)
    letters = re.sub("[₀-₉]", "", spelling)
    return commands + [c for c in letters if c.isalpha() and not is_normalized("NFKC", c)]


class Names:
    """The registers of one text."""

    def __init__(self, targets: Iterable[Token], inputs: Iterable[str], source: Source) -> None:
        self.source = source
        self.inputs = set(inputs)
        self.known = self.inputs | {_register(target.text) for target in targets}
        self._first_use: dict[str, Token] = {}
        self._first_plain_use: dict[str, Token] = {}
        self._first_look_alike: dict[str, Token] = {}
        #: The first member that is named of each object, and how it is reached: by . or -> or [.
        self._containers: dict[str, tuple[Token, str]] = {}

    def is_used(self, token: Token) -> bool:
        """Return whether a name's register is an input, or has been read or written so far."""
        name = _register(token.text)
        return name in self.inputs or name in self._first_use

    def register(self, token: Token) -> str:
        """Return the register of a name, unless an earlier name makes that doubtful."""
        name, spelling = _register(token.text), self.source.spelled([token])
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"{quote(name)} is longer than the limit of {MAX_NAME_LENGTH} letters")
        self._check_font(name, token)
        # X₁ is no name in any language, so it agrees with both X1 and X_1.
        if not re.search(f"[{SUBSCRIPTS}]", spelling):
            earlier = self._first_plain_use.setdefault(name, token)
            if earlier.text != token.text:
                raise self._two_spellings(earlier, token)
        if self.source.is_typeset:
            earlier = self._first_look_alike.setdefault(name.replace("_", ""), token)
            if _register(earlier.text) != name:
                raise self._two_spellings(earlier, token)
        self._check_members(name, token)
        return name

    def _check_members(self, name: str, token: Token) -> None:
        """Refuse a name that may share its memory with an earlier one."""
        ways = {name[: member.start()]: member[0][0] for member in _MEMBER.finditer(name)}
        for container, way in ways.items():
            earlier, earlier_way = self._containers.setdefault(container, (token, way))
            if way != earlier_way:
                first, second = (quote(self.source.spelled([use])) for use in (earlier, token))
                raise InputError(f"{first} and {second} reach into {container} in two ways")
        # After Q = P, a write to Q[0] changes P[0] in Python but not in GP.
        if clash := ({name} & self._containers.keys()) or (ways.keys() & self._first_use.keys()):
            raise InputError(f"{quote(min(clash))} is used both whole and by its members")

    def _check_font(self, name: str, token: Token) -> None:
        """Refuse a name in another font than at its first use."""
        earlier = self._first_use.setdefault(name, token)
        if _fonts(self.source.spelled([earlier])) != _fonts(self.source.spelled([token])):
            raise self._two_spellings(earlier, token)

    def _two_spellings(self, earlier: Token, token: Token) -> InputError:
        first, second = (quote(self.source.spelled([use])) for use in (earlier, token))
        return InputError(f"{first} and {second} may be one name or two; keep to one spelling")

    def resolved(self, tokens: Sequence[Token]) -> list[Token]:
        """Return the tokens of an expression, with each name replaced by its register."""
        result: list[Token] = []
        for token, following in zip(tokens, [*tokens[1:], None]):
            if token.kind is not Kind.NAME:
                result.append(token)
                continue
            factors = self._factors(token)
            if factors and _register(token.text) not in self.known:
                for factor in factors:
                    self._check_font(factor.text, factor)
                    if factor.text in self.source.spelled([token]):  # It has no subscript.
                        self._check_not_flattened(factor.text, factor.text)
                result += factors
                continue
            if factors and following and following.text in ("^", "**"):
                raise InputError(
                    f"{quote(token.text)} is both a name and a product, and their powers differ; "
                    "put it in brackets"
                )
            self._check_not_flattened(_register(token.text), self.source.spelled([token]))
            self._check_not_a_suffix(token, result[-1] if result else None)
            result.append(token._replace(text=self.register(token)))
        return result

    def _factors(self, token: Token) -> list[Token]:
        """Return the factors of a typeset ``aXZ``, if each of them is a register."""
        if not (self.source.is_typeset and self.inputs):
            return []
        factors = _FACTOR.findall(token.text[:MAX_NAME_LENGTH])
        is_upright_word = self.source.spelled([token]).startswith("\\")
        if is_upright_word or len(factors) < 2 or "".join(factors) != token.text:
            return []
        has_long_subscript = _LONG_SUBSCRIPT.search(self.source.spelled([token]))
        if has_long_subscript or not self.known.issuperset(map(_register, factors)):
            return []
        for start, end in combinations(range(len(factors) + 1), 2):
            run = _register("".join(factors[start:end]))
            if 1 < end - start < len(factors) and run in self.known:
                raise InputError(f"{quote(token.text)} may hold the name {run}; write each *")
        first, *others = (token._replace(text=_register(factor)) for factor in factors)
        return [first, *(other._replace(detached=False) for other in others)]

    def _check_not_flattened(self, name: str, spelling: str) -> None:
        """Refuse a name that may be a power, whose exponent a PDF has put on the line."""
        source = self.source
        may_be_flattened = source.is_typeset and not source.is_latex and not source.has_powers
        if may_be_flattened and re.search("(?<!_)[23]$", spelling) and name[:-1] in self.known:
            raise InputError(
                f"{quote(spelling)} may be a name or {name[:-1]}^{name[-1]} copied from a PDF; "
                "write ^ for a power, or a subscript for a name"
            )

    def _check_not_a_suffix(self, token: Token, before: Token | None) -> None:
        """Refuse a name that Sage, Python or C would read as the end of the number before it."""
        is_attached = before and before.kind is Kind.NUMBER and before.end == token.start
        if is_attached and _NUMBER_SUFFIX.fullmatch(token.text) and not self.source.is_typeset:
            raise InputError(
                f"{token.text} after a number may be its suffix; write * for a product"
            )
