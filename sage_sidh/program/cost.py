r"""
Counting the operations of a program.

``M``, ``S``, ``a`` and ``I`` are a product, a squaring, an addition and an inversion in
`\mathbb{F}_{p^2}`; ``m``, ``s``, ``ap`` and ``Ip`` are the same in `\mathbb{F}_p`.

- A subtraction, negation or halving is an addition.
- A product with 2, 3, 4, 5, 6 or 8 is the additions of its double-and-add chain: 2a for 3 or 4.
  One with any other integer is one operation: ``c``, or ``cp`` in `\mathbb{F}_p`.
- A product of `\mathbb{F}_{p^2}` by `\mathbb{F}_p` is 2m, and their sum is 1ap.
- Conjugating or multiplying by `i` is 1ap. Taking or joining parts is free.
- A quotient is an inversion and, unless the numerator is 1, a product.
- What is computed from constants alone is free.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import SupportsIndex

from sage_sidh._support.arguments import as_instance, as_integer
from sage_sidh._support.errors import InputError, quote
from sage_sidh.program.model import Program, Step

UNITS = ("I", "M", "S", "c", "a", "Ip", "m", "s", "cp", "ap")
#: A product with an integer that takes more additions than this is an operation of its own.
LONGEST_CHAIN = 3
_IN_PRIME_FIELD = {"I": "Ip", "M": "m", "S": "s", "c": "cp", "a": "ap"}


class Cost(Mapping[str, int]):
    r"""
    Numbers of operations by unit: ``M``, ``S``, ``a`` and ``I`` for a product, a squaring, an
    addition and an inversion in `\mathbb{F}_{p^2}`, and ``m``, ``s``, ``ap`` and ``Ip`` for the
    same in `\mathbb{F}_p`. To weigh them, read each, as in ``cost["M"] + 0.8 * cost["S"]``.

    Costs can be added and multiplied by integers. One is at most another if it is so in every unit,
    so two costs may be incomparable.

    EXAMPLES::

        sage: from sage_sidh.program.cost import parse_cost
        sage: double, add = parse_cost("4M+2S+4a"), parse_cost("4M+2S+6a")
        sage: 3 * double + add, double["M"], double["I"]
        (16M+8S+18a, 4, 0)
        sage: double < add, double <= parse_cost("9M"), double >= parse_cost("9M")
        (True, False, False)
    """

    def __init__(
        self, counts: Mapping[str, int] | None = None, by_chains: "Cost | None" = None
    ) -> None:
        #: The same work, with every product by an integer counted as additions.
        self._by_chains = by_chains
        given = Counter(counts)
        self._counts = {unit: int(given[unit]) for unit in UNITS if unit in given}

    def __getitem__(self, unit: str) -> int:
        if unit not in UNITS:
            raise KeyError(unit)
        return self._counts.get(unit, 0)

    def __contains__(self, unit: object) -> bool:
        return unit in self._counts

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return "+".join(f"{count}{unit}" for unit, count in self.items() if count) or "0"

    def __hash__(self) -> int:
        return hash(repr(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cost) and all(self[unit] == other[unit] for unit in UNITS)

    def __le__(self, other: "Cost") -> bool:
        if not isinstance(other, Cost):
            return NotImplemented
        return all(self[unit] <= other[unit] for unit in UNITS)

    def __lt__(self, other: "Cost") -> bool:
        return self <= other and self != other

    def __add__(self, other: "Cost") -> "Cost":
        if not isinstance(other, Cost):
            return NotImplemented
        return Cost({unit: self[unit] + other[unit] for unit in {*self, *other}})

    def __radd__(self, other: object) -> "Cost":
        return self if other == 0 else NotImplemented  # sum() starts from 0.

    def __mul__(self, times: SupportsIndex) -> "Cost":
        factor = as_integer(times, "the factor of a cost")
        return Cost({unit: count * factor for unit, count in self.items()})

    __rmul__ = __mul__

    def agrees_with(self, claimed: "Cost") -> bool:
        r"""
        Return whether the counts are equal. A claim may leave out additions altogether, or give
        them all in `\mathbb{F}_p`, where one in `\mathbb{F}_{p^2}` counts twice. One without
        ``c`` or ``cp`` counts every product by an integer as additions.

        EXAMPLES::

            sage: from sage_sidh.program.cost import parse_cost
            sage: ours = parse_cost("4M+2S+4a")
            sage: [ours.agrees_with(parse_cost(c)) for c in ("4M+2S", "4M+2S+8ap", "4M+2S+0a")]
            [True, True, False]
            sage: from sage_sidh.program.cost import count
            sage: from sage_sidh.program.trace import trace
            sage: ours = count(trace(lambda x: 121666r * x))
            sage: [ours.agrees_with(parse_cost(c)) for c in ("1c", "24a", "1a", "0c+24a")]
            [True, True, False, False]
        """
        as_instance(claimed, "claimed", Cost, "a Cost")
        if self._by_chains is not None and "c" not in claimed and "cp" not in claimed:
            return self._by_chains.agrees_with(claimed)
        if "a" in claimed:
            return self == claimed
        additions = self["ap"] + 2 * self["a"] if "ap" in claimed else 0
        return Cost({**self, "a": 0, "ap": additions}) == claimed


def parse_cost(text: str) -> Cost:
    """Read a cost such as ``4M + 2S + 4a``. ``A`` is another name for ``a``."""
    cost = Counter[str]()
    if text.strip() == "0":
        return Cost()
    for term in text.split("+"):
        match = re.fullmatch(rf"\s*(\d{{0,9}})\s*({'|'.join(UNITS)}|A)\s*", term)
        if not match:
            raise InputError(f"{quote(text)} is not a cost such as 4M+2S+4a")
        cost["a" if match[2] == "A" else match[2]] += int(match[1] or 1)
    return Cost(cost)


def count(program: Program) -> Cost:
    r"""
    Return the cost of ``program``.

    EXAMPLES::

        sage: from sage_sidh.program.cost import count
        sage: from sage_sidh.formulas import cyclotomic, montgomery
        sage: from sage_sidh.program.trace import trace
        sage: count(trace(montgomery.xdbl)), count(trace(cyclotomic.cyclotomic_cube))
        (4M+2S+4a, 2m+1s+3ap)
    """
    cost, by_chains = Counter[str](), Counter[str]()
    for step in program.steps:
        if step.args and step.kind != "Z":
            own = _step_cost(step, [program.steps[k] for k in step.args])
            by_chains.update(own)
            if step.op == "mul" and own["a"] + own["ap"] > LONGEST_CHAIN:
                own = Counter(c=1) if own["a"] else Counter(cp=1)
            cost.update(own)
    return Cost(cost, Cost(by_chains))


def _step_cost(step: Step, operands: list[Step]) -> Counter[str]:
    """Return the cost of one step, with a product by an integer as its additions."""

    def unit(name: str, of: Step = step) -> str:
        return _IN_PRIME_FIELD[name] if of.kind == "Fp" else name

    mixed = {operand.kind for operand in operands} == {"Fp", "Fp2"}
    product = Counter({"m": 2} if mixed else {unit("M"): 1})
    constants = [abs(operand.value) for operand in operands if operand.op == "const"]
    match step.op:
        case "add" | "sub" | "neg":
            return Counter({"ap" if mixed else unit("a"): 1})
        case "sqr":
            return Counter({unit("S"): 1})
        case "conj" | "times_i":
            return Counter(ap=1)
        case "mul" if constants:
            additions = constants[0].bit_length() + constants[0].bit_count() - 2
            return Counter({unit("a"): max(0, additions)})
        case "div" if operands[1].op == "const" and constants[0].bit_count() == 1:
            return Counter({unit("a"): constants[0].bit_length() - 1})
        case "div" if operands[1].kind != "Z":
            inversion = Counter({unit("I", operands[1]): 1})
            return inversion if constants == [1] else inversion + product
        case "mul" | "div":
            return product
    return Counter()
