"""
The power to which the macro ``FPINV_CHAIN_MONT`` raises its argument.

We follow its code with each element replaced by its exponent, so that a product is a sum. Only
what an addition chain needs is understood: declarations, counting loops and three functions of the
library. Anything else is refused.

EXAMPLES::

    sage: from sage_sidh.verify.check.chain_code import exponent_of
    sage: code = '''do { felm_t chain_b; fpsqr_mont(a, chain_b); fpmul_mont(a, chain_b, a);
    ....:           } while (0)'''
    sage: exponent_of("a", code, constants={}, table=[], max_steps=100)
    3
"""

import re
from collections.abc import Mapping, Sequence

#: The library's functions. Each adds the exponents of these arguments, and writes its last one.
OPERANDS = {"fpcopy": (0,), "fpsqr_mont": (0, 0), "fpmul_mont": (0, 1)}
_TOKEN = re.compile(r"[\w$]+|\+\+|--|\S")
#: Up to here, signed and unsigned arithmetic agree.
_LARGEST_INT = 2**31 - 1
_MAX_TOKENS = 400

#: A variable, and an index if it is an array.
_Element = tuple[str, int | None]


class BadChain(Exception):
    """The code is not understood, or its result is undefined."""


class _Chain:
    """The state of the code, and the token that it has reached."""

    def __init__(
        self,
        argument: str,
        code: str,
        constants: Mapping[str, int],
        table: Sequence[int],
        max_steps: int,
    ) -> None:
        self.tokens = _TOKEN.findall(code)
        self.position = 0
        self.steps_left = max_steps
        self.table = table
        self.numbers = dict(constants)
        self.counters: set[str] = set()
        self.lengths: dict[str, int | None] = {argument: None}
        self.exponents: dict[_Element, int] = {(argument, None): 1}

    def take(self) -> str:
        if self.position == len(self.tokens):
            raise BadChain("it ends too early")
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, *tokens: str) -> bool:
        if self.tokens[self.position : self.position + len(tokens)] != list(tokens):
            return False
        self.position += len(tokens)
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if (found := self.take()) != token:
                raise BadChain(f"it has `{found}` where we expect `{token}`")

    def number(self) -> int:
        value = self.product()
        while True:
            if self.accept("+"):
                value = _in_range(value + self.product())
            elif self.accept("-"):
                value = _in_range(value - self.product())
            else:
                return value

    def product(self) -> int:
        value = _in_range(self.factor())
        while self.accept("*"):
            value = _in_range(value * _in_range(self.factor()))
        return value

    def factor(self) -> int:
        self.accept("(", "int", ")")
        token = self.take()
        if token == "inv_chain":
            return self.table[self.index(token, len(self.table))]
        if re.fullmatch("0|[1-9][0-9]{0,9}", token):
            return int(token)
        if token not in self.numbers:
            raise BadChain(f"`{token}` is not a number that has been set")
        return self.numbers[token]

    def index(self, name: str, length: int) -> int:
        self.expect("[")
        index = self.number()
        self.expect("]")
        if index >= length:
            raise BadChain(f"it goes past the end of {name}")
        return index

    def element(self) -> _Element:
        name = self.take()
        if name not in self.lengths:
            raise BadChain(f"`{name}` is not a declared element")
        length = self.lengths[name]
        return name, None if length is None else self.index(name, length)

    def new_name(self) -> str:
        name = self.take()
        # Any other name might hide the caller's argument, or be a macro of the library.
        if not re.fullmatch("chain_[a-z0-9_]+", name) or name in {*self.lengths, *self.counters}:
            raise BadChain(f"the variable `{name}` needs a new name that starts with chain_")
        return name

    def declare(self, kind: str) -> None:
        name = self.new_name()
        if kind == "int":
            self.counters.add(name)
        elif self.accept("["):
            self.lengths[name] = self.number()
            self.expect("]")
        else:
            self.lengths[name] = None

    def declarations(self) -> None:
        while (kind := self.take()) in ("felm_t", "int"):
            self.declare(kind)
            while self.accept(","):
                self.declare(kind)
            self.expect(";")
        self.position -= 1

    def statement(self, is_reached: bool) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise BadChain("it takes too many steps")
        token = self.take()
        if token == "{":
            while not self.accept("}"):
                self.statement(is_reached)
        elif token != "for" and token not in OPERANDS:
            raise BadChain(f"`{token}` starts no statement that we follow")
        elif not is_reached:
            self.skip_parentheses()
            if token == "for":
                self.statement(is_reached=False)
            else:
                self.expect(";")
        elif token == "for":
            self.loop()
        else:
            self.call(OPERANDS[token])

    def skip_parentheses(self) -> None:
        self.expect("(")
        depth = 1
        while depth:
            token = self.take()
            depth += (token == "(") - (token == ")")

    def loop(self) -> None:
        self.expect("(")
        counter = self.take()
        if counter not in self.counters:
            raise BadChain(f"`{counter}` is not a declared counter")
        self.expect("=")
        self.numbers[counter] = self.number()
        test = self.position
        while True:
            self.expect(";", counter, "<")
            goes_on = self.numbers[counter] < self.number()
            self.expect(";", counter, "++", ")")
            self.statement(is_reached=goes_on)
            if not goes_on:
                return
            self.numbers[counter] = _in_range(self.numbers[counter] + 1)
            self.position = test

    def call(self, operands: tuple[int, ...]) -> None:
        self.expect("(")
        inputs = []
        for _ in set(operands):
            inputs.append(self.element())
            self.expect(",")
        output = self.element()
        self.expect(")", ";")
        for element in inputs:
            if element not in self.exponents:
                raise BadChain(f"it reads {element[0]} before writing it")
        self.exponents[output] = sum(self.exponents[inputs[k]] for k in operands)


def _in_range(number: int) -> int:
    if not 0 <= number <= _LARGEST_INT:
        raise BadChain(f"it computes the count or index {number}")
    return number


def exponent_of(
    argument: str, code: str, constants: Mapping[str, int], table: Sequence[int], max_steps: int
) -> int:
    """Return the power that a macro leaves in its argument. ``table`` is ``inv_chain``."""
    if not re.fullmatch("[a-z]", argument):
        raise BadChain("it should have one parameter, named by a small letter")
    chain = _Chain(argument, code, constants, table, max_steps)
    if len(chain.tokens) > _MAX_TOKENS:
        raise BadChain(f"it has more than {_MAX_TOKENS} tokens")
    chain.expect("do", "{")
    chain.declarations()
    while not chain.accept("}"):
        chain.statement(is_reached=True)
    chain.expect("while", "(", "0", ")")
    if chain.position < len(chain.tokens):
        raise BadChain("it has code after `while (0)`")
    return chain.exponents[argument, None]
