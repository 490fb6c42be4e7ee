r"""
Holding a library to its library file, once the algebra of a function is proved.

That proof reads each primitive as what the file says of it, and is over no particular field. Where
the file states a modulus, three more things must hold:

1. The primitives and constants that were used pass their tests on limbs, if the build has them.
2. The proof says something in that characteristic.
3. No element grows past its range, if the file states ranges.

A file may list several fields. The build's own is the one that has the limbs of its element type,
and in which its primitives are right. If that leaves several, 2 and 3 must hold in each.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from sage.all import proof

from sage_sidh.program.listing import Register
from sage_sidh.readers.llvm.arguments import root_of
from sage_sidh.readers.llvm.debug_info import SourceType
from sage_sidh.readers.llvm.module import Function, Module
from sage_sidh.readers.llvm.usage import CompiledFormula, Sharing, Usage
from sage_sidh.readers.representation import StoredField
from sage_sidh.readers.user_formula import UserFormula
from sage_sidh.verify.prover.finding import Finding, LimitReached
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.prover.sampling import trials
from sage_sidh.verify.user_code.primitive_tests import Integers, Outcome, Tester
from sage_sidh.verify.user_code.ranges import range_fault

#: In a small field, a few points may happen to be degenerate.
_POINTS = 20
_NO_ARITHMETIC = "the build does not contain them"


def _word(kind: SourceType) -> int:
    """Return the bits of the first integer in a type."""
    inner = kind.entry or next((member.type for member in kind.members), None)
    return _word(inner) if inner else 8 * kind.size


def _fits(field: StoredField, kind: SourceType) -> bool:
    """Return whether a type has a field's limbs. Full ones are the same bytes in any word size."""
    return field.size == kind.size and (field.radix == field.word or field.word == _word(kind))


def _characteristic_fault(
    obligation: Obligation | None, finding: Finding, field: StoredField
) -> str | None:
    """Return why a proof says nothing in a field."""
    p = field.modulus
    if any(excluded % p == 0 for excluded in finding.excluded_characteristics):
        return f"the proof excludes the characteristic {field.name}, which is the library's"
    if obligation is None:  # A whole algorithm has none, and no degenerate inputs.
        return None
    if obligation.is_complex and p % 4 != 3:
        return f"the proof needs -1 to be no square, and modulo {field.name} it is one"
    if finding.degenerate:
        with proof.WithProof("arithmetic", False):
            if not any(k.outcome == "right" for k in islice(trials(obligation, p), _POINTS)):
                return f"modulo {field.name} every input is degenerate"
    return None


class LibraryCheck:
    """What has been found out about the library of one function. Text and Python have none."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        #: The fields that the build may be for.
        self._fields: Sequence[StoredField] = ()
        self._outcomes: dict[tuple[StoredField, str, Module, Sharing, Integers], Outcome] = {}
        #: The names that passed their tests, and why each of the others could not be tested.
        self.tested: list[str] = []
        self._obstacles: dict[str, str] = {}
        self._has_passed = False

    def fault(
        self,
        formula: UserFormula,
        preserved: Sequence[Register],
        obligation: Obligation | None,
        finding: Finding,
    ) -> str | None:
        """Return why the proof in ``finding`` does not hold for the real library."""
        if not isinstance(formula, CompiledFormula):
            return None
        usage = formula.usage
        try:
            fault = (
                self._choose_fields(usage)
                or self._range_fault(usage, preserved)
                or self._variant_fault(formula)
            )
        except LimitReached as limit:
            return str(limit)
        for field in self._fields:
            fault = fault or _characteristic_fault(obligation, finding, field)
        self._has_passed = not fault
        return fault

    def allows(self, placed: UserFormula, preserved: Sequence[Register]) -> bool:
        """Return whether all that was found still holds when some arguments share memory."""
        if not isinstance(placed, CompiledFormula):
            return True
        usage = placed.usage
        return not self._range_fault(usage, preserved) and not any(
            outcome.fault or (outcome.obstacle and name in self.tested)
            for field in self._fields
            if self.tested
            for name, outcome in self._tests(usage, field)
        )

    def assumptions(self, formula: UserFormula) -> list[str]:
        """Return in words what was tested, and what is trusted."""
        if not isinstance(formula, CompiledFormula):
            return []
        library, found = formula.usage.build.library, []
        says = f"what the library file {library.name} says"
        if self._fields:
            moduli = " or ".join(dict.fromkeys(field.name for field in self._fields))
            found.append(f"the modulus is {moduli}")
        if self.tested:
            files = sorted({file for outcome in self._outcomes.values() for file in outcome.files})
            where = f" in {', '.join(files)}" if files else ""
            names = ", ".join(self.tested)
            found.append(f"these were tested on limbs{where}, and always do {says}: {names}")
        by_obstacle: dict[str, list[str]] = {}
        for name in dict.fromkeys([*formula.usage.used, *self._obstacles]):
            if name not in self.tested:
                by_obstacle.setdefault(self._obstacles.get(name, ""), []).append(name)
        for obstacle, trusted in by_obstacle.items():
            reason = f" ({obstacle})" if obstacle else ""
            found.append(f"these are trusted to do {says}: {', '.join(trusted)}{reason}")
        if not library.ranges:
            found.append("nothing overflows in lazy reduction (the library file states no ranges)")
        elif self._has_passed:
            ranges = library.ranges
            own = {root_of(name) for name, _ in formula.usage.inputs} & set(ranges.arguments)
            limits = ", ".join(f"{name}: {ranges.arguments[name].text}" for name in sorted(own))
            others = f" ({limits})" if limits else ""
            found.append(
                f"each input is at most {ranges.elements.text}{others}; "
                "then it is proved that nothing overflows in lazy reduction"
            )
        return found

    def _choose_fields(self, usage: Usage) -> str | None:
        """Find the fields that the build may be for, by testing its primitives. Return a fault."""
        library, kind = usage.build.library, usage.layout.types.get("fp")
        self._fields = library.fields
        obstacle = None
        if not library.fields:
            obstacle = "the library file states no modulus"
        elif not usage.build.has_real_limbs:
            obstacle = _NO_ARITHMETIC
        elif not kind or ("fp2" in usage.layout.types and not usage.layout.halves):
            obstacle = "the library file does not name the type of GF(p), and the halves of GF(p²)"
        elif fitting := [field for field in library.fields if _fits(field, kind)]:
            return self._test_in(fitting, usage)
        elif any(usage.build.program.definition(*place) for place in chain(*usage.used.values())):
            self._fields = ()
            return (
                f"the modulus is not known: no field of the library file {library.name} has "
                f"{8 * kind.size // _word(kind)} limbs of {_word(kind)} bits, as {kind.name} does"
            )
        self._obstacles = dict.fromkeys(usage.used, obstacle or _NO_ARITHMETIC)
        return None

    def _test_in(self, fields: Sequence[StoredField], usage: Usage) -> str | None:
        """Keep the fields in which the primitives pass. If there is none, return a fault."""
        faults = {}
        for field in fields:
            for name, outcome in self._tests(usage, field):
                if outcome.fault:
                    faults[field] = (
                        f"{name} is not what the library file says: "
                        f"modulo {field.name}, {outcome.fault}"
                    )
                    break
        self._fields = [field for field in fields if field not in faults]
        if not self._fields:
            self._fields = fields[:1]
            return faults[fields[0]]
        outcomes = [pair for field in self._fields for pair in self._tests(usage, field)]
        self._obstacles = {name: k.obstacle for name, k in outcomes if k.obstacle}
        self.tested = list({name: None for name, _ in outcomes if name not in self._obstacles})
        return None

    def _tests(self, usage: Usage, field: StoredField) -> Iterator[tuple[str, Outcome]]:
        """Yield the outcome for each constant, and each way in which a primitive is called."""
        tester, program = Tester(usage, field), usage.build.program
        for name, places in usage.used.items():
            if name in tester.library.constants:
                yield from ((name, tester.constant(name, *place)) for place in places)
        calls = [
            (call.name, call.symbol, call.module, call.sharing, tuple(call.integers.items()))
            for call in usage.calls
        ]
        for name, symbol, module, sharing, integers in dict.fromkeys(calls):
            body = program.definition(symbol, module)
            if not isinstance(body, Function):
                yield name, Outcome(obstacle=_NO_ARITHMETIC)
                continue
            for way, passed in dict.fromkeys([((), ()), (sharing, integers)]):
                key = field, symbol, body.module, way, passed
                if key not in self._outcomes:
                    self._deadline()
                    self._outcomes[key] = tester.primitive(name, body, way, passed)
                yield name, self._outcomes[key]

    def _variant_fault(self, formula: CompiledFormula) -> str | None:
        """Test again, without its assertions, each primitive that may do work inside one."""
        if not self.tested:
            return None
        for field in self._fields:
            asserting = {name for name, k in self._tests(formula.usage, field) if k.has_assertions}
            for difference, usage in formula.variants.items():
                calls = [call for call in usage.calls if call.name in asserting]
                for name, outcome in self._tests(usage._replace(calls=calls, used={}), field):
                    if outcome.fault:
                        return f"what {name} does depends on {difference}: {outcome.fault}"
        return None

    def _range_fault(self, usage: Usage, preserved: Sequence[Register]) -> str | None:
        ranges = usage.build.library.ranges
        for field in self._fields:
            if ranges and (fault := range_fault(usage, ranges, field, preserved)):
                return f"an element may overflow: {fault}"
        return None
