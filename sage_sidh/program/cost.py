r"""
Counting the operations of a program.

``M``, ``S``, ``a`` and ``I`` are a product, a squaring, an addition and an inversion in
`\mathbb{F}_{p^2}`; ``m``, ``s``, ``ap`` and ``Ip`` are the same in `\mathbb{F}_p`.

- A subtraction, negation or halving is an addition.
- A product with an integer is the additions of its double-and-add chain: 2a for 3 or 4.
- A product of `\mathbb{F}_{p^2}` by `\mathbb{F}_p` is 2m, and their sum is 1ap.
- Conjugating or multiplying by `i` is 1ap. Taking or joining parts is free.
- A quotient is an inversion and, unless the numerator is 1, a product.
- What is computed from constants alone is free.
"""

import re
from collections import Counter
from collections.abc import Mapping

from sage_sidh._support.errors import InputError, quote
from sage_sidh.program.model import Program, Step

UNITS = ("I", "M", "S", "a", "Ip", "m", "s", "ap")
_IN_PRIME_FIELD = {"I": "Ip", "M": "m", "S": "s", "a": "ap"}


class Cost(Counter[str]):
    """Numbers of operations by unit. Prints as ``4M+2S+4a``."""

    def __repr__(self) -> str:
        return "+".join(f"{self[unit]}{unit}" for unit in UNITS if self[unit]) or "0"

    def agrees_with(self, claimed: Mapping[str, int]) -> bool:
        r"""
        Return whether the counts are equal. A claim may leave out additions altogether, or give
        them all in `\mathbb{F}_p`, where one in `\mathbb{F}_{p^2}` counts twice.
        """
        ours = Counter(self)
        if "a" not in claimed:
            ours["ap"] = (ours["ap"] + 2 * ours["a"]) * ("ap" in claimed)
            ours["a"] = 0
        return all(ours[unit] == claimed.get(unit, 0) for unit in UNITS)


def parse_cost(text: str) -> Cost:
    """Read a cost such as ``4M + 2S + 4a``. ``A`` is another name for ``a``."""
    cost = Cost()
    for term in text.split("+"):
        match = re.fullmatch(rf"\s*(\d{{0,9}})\s*({'|'.join(UNITS)}|A)\s*", term)
        if not match:
            raise InputError(f"{quote(text)} is not a cost such as 4M+2S+4a")
        cost["a" if match[2] == "A" else match[2]] += int(match[1] or 1)
    return cost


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
    cost = Cost()
    for step in program.steps:
        if step.args and step.kind != "Z":
            cost.update(_step_cost(step, [program.steps[index] for index in step.args]))
    return cost


def _step_cost(step: Step, operands: list[Step]) -> Counter[str]:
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
