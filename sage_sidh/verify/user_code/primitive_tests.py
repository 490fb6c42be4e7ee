r"""
Testing a library's primitives and constants against what its library file says.

The real body of a primitive is interpreted on real limbs. Its result must be right modulo `p`, and
no larger than the file says. This is a test, and no proof: a carry that is dropped once in `2^{64}`
times may well pass.

An inversion would take minutes that way. So where it calls a primitive that multiplies, within its
range, we put in what the file says of that primitive, and test it on its own.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

from sage.all import pari

from sage_sidh._support.errors import InputError
from sage_sidh._support.expression import OPERATORS, parse
from sage_sidh.readers.library import Primitive
from sage_sidh.readers.llvm.compiler import once
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.intrinsics import Call, Handler
from sage_sidh.readers.llvm.module import Function, Module
from sage_sidh.readers.llvm.on_limbs import Bench, Stored, Untestable, fingerprint
from sage_sidh.readers.llvm.usage import Sharing, Usage, shared_memory
from sage_sidh.readers.llvm.values import Value
from sage_sidh.readers.representation import Contract, StoredField
from sage_sidh.verify.user_code import limb_cases
from sage_sidh.verify.user_code.limb_cases import Case

#: After the essential cases, we go on until this many instructions or cases have been run.
_INSTRUCTIONS, _CASES = 60_000, 200
#: The first few further cases may take more, so that a product of a few limbs gets some.
_FIRST_INSTRUCTIONS, _FIRST_CASES = 200_000, 8
#: An inversion that has taken this many instructions gets no further case.
_INVERSION_INSTRUCTIONS = 200_000

#: The name of each primitive that an inversion has skipped, by its body and what shared memory.
_Skipped = dict[tuple[Function, Sharing], str]

#: The value of each integer parameter in one call.
Integers = tuple[tuple[str, int], ...]


@dataclass
class Outcome:
    """How a test ended. If it names neither a fault nor an obstacle, it was passed."""

    fault: str = ""
    obstacle: str = ""
    #: The files whose code was run.
    files: Sequence[str] = ()
    has_assertions: bool = False


def _inverts(primitive: Primitive) -> bool:
    """Return whether a primitive divides by anything but a number."""
    return any(
        sign == "/" and not isinstance(last, int) for last, sign in pairwise(primitive.value.terms)
    )


def _is_slow(primitive: Primitive) -> bool:
    """Return whether a primitive needs an exponentiation, or as much work."""
    return primitive.is_root or _inverts(primitive)


def _shown(stored: Stored) -> str:
    return " + ".join(f"{number:#x}{unit}" for number, unit in zip(stored, ("", "*i")))


def _masks(primitive: Primitive) -> list[dict[str, int]]:
    """Return both values of a selection's mask."""
    choice = primitive.choice
    return [{choice.mask: 0}, {choice.mask: choice.on}] if choice else [{}]


def _sizes(case: Case) -> dict[str, int]:
    return {name: max(stored) for name, stored in case.items()}


class Tester:
    """The tests of one build's primitives, if its elements are those of ``field``."""

    def __init__(self, usage: Usage, field: StoredField) -> None:
        self.build, self.layout, self.field = usage.build, usage.layout, field
        self.library = usage.build.library
        self._primitives = self.library.functions

    def constant(self, name: str, symbol: str, module: Module) -> Outcome:
        """Test that a named constant has its value, and is reduced."""
        value, kind = self.library.constants[name]
        wanted = (value * self.field.one % self.field.modulus, 0)[: self._halves(kind)]
        bench = Bench(self.build, self.layout, self.field)
        try:
            found = bench.constant(symbol, module, kind)
        except Untestable as obstacle:
            return Outcome(obstacle=str(obstacle))
        except InputError as error:
            return Outcome(fault=str(error))
        if found != wanted or bench.has_loose_limbs:
            return Outcome(fault=f"it holds {_shown(found)}, but {value} is {_shown(wanted)}")
        return Outcome()

    def primitive(
        self, name: str, body: Function, sharing: Sharing, passed: Integers = ()
    ) -> Outcome:
        """
        Test a primitive, with some of its parameters in the same memory. If the integers that a
        call has ``passed`` are given, they are the only ones tried.
        """
        stated = self._primitives, self.library.ranges, self.library.true_value
        claims = repr([*stated, self.field, self.layout.halves])
        task = [name, sharing, passed, claims, fingerprint(self.build.program, body)]
        text = once(task, lambda: json.dumps(asdict(self._test(name, body, sharing, passed))))
        return Outcome(**json.loads(text))

    def _halves(self, kind: str) -> int:
        return len(self.layout.spans(kind))

    def _contract(self, name: str) -> Contract:
        """Return a primitive's ranges. If the file has none, we try only reduced operands."""
        operands = self._primitives[name].operands
        if self.library.ranges:
            return self.library.ranges.contract(name, operands)
        return Contract.between(operands, parse("p - 1"), parse("R - 1"))

    def _meaning(
        self, primitive: Primitive, case: Case, integers: Mapping[str, int]
    ) -> Stored | None:
        """Return the reduced result that the file promises, unless that divides by zero."""
        # PARI's complex numbers modulo p are GF(p)(i), and need no proof that p is prime.
        unit, i = pari.Mod(1, self.field.modulus), pari("I")

        def leaf(term: int | str) -> Any:
            if isinstance(term, int):
                return term
            if term.endswith("'"):
                return pari.conj(leaf(term[:-1]))
            if term in case:
                return sum(unit * n * k for n, k in zip(case[term], (1, i))) / self.field.one
            return integers.get(term, i)

        def divide(a: Any, b: Any) -> Any:
            if unit * b == 0:
                raise ZeroDivisionError
            return unit * a / b

        in_field = {"/": divide, "^": lambda a, n: a**n if n >= 0 else divide(1, a**-n)}
        try:
            value = primitive.value_for(integers).fold(leaf, {**OPERATORS, **in_field})
        except ZeroDivisionError:
            return None
        stored = (unit * value * self.field.one).lift()
        parts = int(stored.real()), int(stored.imag())
        return parts[: self._halves(primitive.kind)]

    def _square(self, kind: str, stored: Stored) -> Stored | None:
        """Return the reduced square of an element."""
        return self._meaning(Primitive(kind, ("a",), None, parse("a^2"), {}), {"a": stored}, {})

    def _cases(
        self, name: str, is_overlaid: bool, machine: Machine, dice: Random
    ) -> Iterator[Case]:
        """Yield operands, for as long as the work that ``machine`` has done is affordable."""
        primitive, field = self._primitives[name], self.field
        halves = self._halves(primitive.kind)
        ends = limb_cases.range_ends(tuple(primitive.operands), self._contract(name), field)
        if _inverts(primitive):  # A multiple of p has no inverse.
            ends = [{k: n if n % field.modulus else n - 1 for k, n in end.items()} for end in ends]
        if name in self.library.predicates:
            yield from limb_cases.predicate_cases(ends[0], halves, field, dice)
        essential = list(limb_cases.essential_cases(ends, halves, dice))
        for case in essential[:1] if is_overlaid else essential:
            if not _is_slow(primitive) or machine.instructions < _INVERSION_INSTRUCTIONS:
                yield case
        for number, case in zip(range(_CASES), limb_cases.further_cases(ends, halves, field, dice)):
            allowed = _FIRST_INSTRUCTIONS if number < _FIRST_CASES else _INSTRUCTIONS
            if machine.instructions > (_INSTRUCTIONS // 4 if is_overlaid else allowed):
                return
            yield case

    def _test(self, name: str, body: Function, sharing: Sharing, passed: Integers) -> Outcome:
        primitive, dice = self._primitives[name], Random(name)
        skipped: _Skipped = {}
        bench = Bench(self.build, self.layout, self.field)
        if _is_slow(primitive):
            bench.shortcut = partial(self._shortcut, bench, skipped, dice)
        groups: dict[str, list[str]] = {}
        for k in primitive.operands:
            groups.setdefault(dict(sharing).get(k, k), []).append(k)
        for number, case in enumerate(
            self._cases(name, bool(sharing or passed), bench.machine, dice)
        ):
            for group in groups.values():
                case |= dict.fromkeys(group, min((case[k] for k in group), key=max))
            integers = {
                k: limb_cases.integer(kind.least, kind.greatest, number, dice)
                for k, kind in primitive.integers.items()
            } | dict(passed)
            if primitive.is_root:
                case = {k: self._square(primitive.kind, value) or () for k, value in case.items()}
            try:
                for masks in _masks(primitive):
                    integers |= masks
                    # A swap of an element with itself has one result.
                    for part in primitive.parts()[: 1 if sharing else 2]:
                        self._try(name, part, body, bench, case, integers, sharing)
            except Untestable as obstacle:
                return Outcome(obstacle=str(obstacle))
            except InputError as error:
                given = [f"{k} = {_shown(value)}" for k, value in case.items()]
                given += [f"{k} = {value}" for k, value in integers.items()]
                given += [
                    f"with the result on {k}"
                    if other == primitive.target
                    else f"with {k} on {other}"
                    for k, other in sharing
                ]
                return Outcome(fault=f"{error} (at {', '.join(given)})" if given else str(error))
        files, has_assertions = bench.files(), bench.has_assertions()
        for (inner_body, way), inner in skipped.items():
            outcome = self.primitive(inner, inner_body, way)
            if outcome.fault:
                return Outcome(fault=f"it calls {inner}, which is not either: {outcome.fault}")
            if outcome.obstacle:
                return outcome
            files += outcome.files
            has_assertions |= outcome.has_assertions
        return Outcome(files=files, has_assertions=has_assertions)

    def _try(
        self,
        name: str,
        primitive: Primitive,
        body: Function,
        bench: Bench,
        case: Case,
        integers: Mapping[str, int],
        sharing: Sharing,
    ) -> None:
        """Run one case, and raise an ``InputError`` if the primitive fails it."""
        field, meaning = self.field, primitive.value_for(integers).text
        wanted = self._meaning(primitive, case, integers)
        if wanted is None:  # The proof rules out such operands.
            return
        found = bench.call(body, primitive, case, integers, sharing)
        if isinstance(found, int):
            if bool(found) == any(wanted):
                raise InputError(f"its answer to whether {meaning} is zero is wrong")
            return
        if primitive.is_root:
            if self._square(primitive.kind, found) != wanted:
                raise InputError(f"its result is not a square root of {meaning}")
        elif tuple(half % field.modulus for half in found) != wanted:
            raise InputError(f"its result is not {meaning}")
        bound = self._contract(name).result(field, _sizes(case))
        if self.library.ranges and max(found) > bound:
            stated = ", ".join(k.text for k in self._contract(name).gives)
            raise InputError(f"its result, {field.multiple(max(found))}, is larger than {stated}")
        if self.library.ranges and bench.has_loose_limbs:
            raise InputError(f"a limb of its result has more than {field.radix} bits")

    def _shortcut(
        self, bench: Bench, skipped: _Skipped, dice: Random, symbol: str, module: Module
    ) -> Handler | None:
        """Return what does the work of a product that an inversion calls, by the file's word."""
        name = self.build.library_name(symbol, module) or ""
        primitive = self.library.primitives.get(name)
        # The others are cheap, and an inversion may use them on plain integers, as in a copy of p.
        if not primitive or primitive.value.terms[-1] not in ("*", "^"):
            return None
        if not primitive.target or primitive.integers or _inverts(primitive):
            return None
        body = self.build.program.definition(symbol, module)
        if not isinstance(body, Function) or body.returns.size:
            return None
        kind, contract, p = primitive.kind, self._contract(name), self.field.modulus

        def handler(machine: Machine, call: Call) -> Value:
            arguments = dict(zip(primitive.parameters, call.values, strict=True))
            case = bench.operands(primitive, arguments)
            reduced = None if case is None else self._meaning(primitive, case, {})
            if case is None or reduced is None or contract.unmet(self.field, _sizes(case)):
                return machine.call(body, call.values)
            skipped[body, ()] = skipped[body, shared_memory(primitive, arguments)] = name
            # Any integer that is right modulo p, and within the range, may be the result.
            bound = contract.result(self.field, _sizes(case)) if self.library.ranges else 0
            result = [k + p * dice.randint(0, max(0, bound - k) // p) for k in reduced]
            machine.memory.write(
                arguments[str(primitive.target)], bench.content(tuple(result), kind)
            )
            return None

        return handler
