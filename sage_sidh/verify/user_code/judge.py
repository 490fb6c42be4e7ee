"""The verdict on a user's formula once it is bound, with all that must be said beside it."""

from collections.abc import Sequence
from dataclasses import replace

from sage_sidh.program.cost import Cost
from sage_sidh.program.mutations import statements
from sage_sidh.readers.user_formula import UserFormula, overlap
from sage_sidh.verify.prover.certificate import certificate
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import separately_scaled, square_assumption
from sage_sidh.verify.prover.sampling import unforeseeable_trials
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.report.facts import case_lines, users_specification
from sage_sidh.verify.results import Result
from sage_sidh.verify.specs import hint, left_out
from sage_sidh.verify.user_code.aliasing import aliasing
from sage_sidh.verify.user_code.bound_formula import BoundFormula, curve_constants, described
from sage_sidh.verify.user_code.clobbers import how_to_declare, preserved_inputs
from sage_sidh.verify.user_code.coverage import CaseCoverage
from sage_sidh.verify.user_code.determination import unchecked_results
from sage_sidh.verify.user_code.diagnosis import causes, overwritten_inputs, repairs
from sage_sidh.verify.user_code.given_names import given_names
from sage_sidh.verify.user_code.library_check import LibraryCheck

_MODEL_NAMES = {1: "plus", -1: "minus"}


def _reading(formula: UserFormula, bound: BoundFormula, clobbers: Sequence[str]) -> Details:
    """Return the choices under which the formula is judged."""
    details = Details()
    if bound.spec.user_file:
        details["user_specification"] = bound.spec.user_file._asdict()
    constants = [curve_constants(bound.inputs), curve_constants(bound.outputs)]
    if any(constants):
        details["convention"] = "; ".join(described(side) for side in constants if side)
    if bound.spec.models:
        details["model"] = bound.spec.models[bound.sign]
        details["model_name"] = _MODEL_NAMES[bound.sign]
    assumed = [f"{name} = {value.text}" for name, value in bound.spec.assumed.items()]
    if assumed or formula.settings:
        details["preconditions"] = assumed + formula.settings
    if formula.shows_reading:
        details["read_as"] = statements(formula.listing).splitlines()
    if clobbers:
        details["clobbers"] = list(clobbers)
    return details


def _assumptions(formula: UserFormula, details: Details, given: Sequence[str]) -> list[str]:
    """
    Return what is taken for granted beyond the mathematics of the specification. ``given`` are the
    inputs that outputs are bound to.
    """
    assumed = [users_specification(details)] if "user_specification" in details else []
    if given:
        assumed.append(f"in the outputs, these mean the inputs and no results: {', '.join(given)}")
    if "convention" in details:
        assumed.append(f"the curve is held as {details['convention']}")
    if "model" in details:
        assumed.append(f"the codomain is on the model {details['model_name']}: {details['model']}")
    if "clobbers" in details:
        assumed.append(f"the caller no longer needs {', '.join(details['clobbers'])}")
    if formula.truths:
        assumed.append(f"{', '.join(map(str, formula.truths))} is read as true if it is not 0")
    if formula.pointers:
        assumed.append("no two arguments share memory, except as listed under aliasing")
    return assumed + formula.settings + formula.assumptions


def _separate_factors(bound: BoundFormula) -> list[str]:
    """Return what is assumed of outputs that describe one point, but are compared apart."""
    groups = separately_scaled(bound.spec, bound.outputs)
    points = ", ".join(f"({' : '.join(map(str, group.registers))})" for group in groups)
    return [f"the caller does not need the factors of {points} to be related"] if groups else []


def _causes(
    formula: UserFormula, bound: BoundFormula, signs: Sequence[int], deadline: Deadline
) -> list[str]:
    """Return the likely reasons for a refutation."""
    overwritten = overwritten_inputs(bound)
    names = [
        item.name
        for register, item in formula.inputs.items()
        if any(overlap(register, other) for other in overwritten)
    ]
    found = causes(bound, signs, deadline)
    if names:
        found.insert(0, f"the input {', '.join(names)} is overwritten; {how_to_declare(names)}")
    return [*found, *filter(None, [hint(bound.spec_name)])]


def _library_fault(
    library: LibraryCheck, formula: UserFormula, bound: BoundFormula, coverage: CaseCoverage
) -> str | None:
    """Return why a claimed case fails for the real library. Any other is then not covered."""
    for case in coverage.proved:
        assert case.finding
        for end in filter(lambda end: end.formula, case.ends):
            primes = case.finding.excluded_characteristics
            finding = replace(end.finding, excluded_characteristics=primes)
            path = end.formula or formula
            if fault := library.fault(path, bound.preserved, end.obligation, finding):
                if case.is_claimed:
                    return ": ".join(filter(None, [end.where, fault]))
                case.finding, case.reason = None, fault
                break
    # What is listed as tested is what was seen last.
    return library.fault(formula, bound.preserved, None, coverage.finding())


def _roots(formula: UserFormula, coverage: CaseCoverage) -> list[str]:
    """Return what is known of each square root."""
    assumed = {
        line for case in coverage.proved if case.finding for line in case.finding.assumptions
    }
    lines = []
    for origin in dict.fromkeys(root.origin for root in formula.route.roots):
        how = "assumed" if square_assumption(origin) in assumed else "shown"
        lines.append(f"{origin}: right for both signs; the operand is {how} to be a square")
    if any(end.obligation.alternatives for case in coverage.proved for end in case.ends):
        lines.append(
            "where the inputs leave a sign open, as of an ordinate, either result is right"
        )
    return lines


def _certificate(result: Result, bound: BoundFormula, coverage: CaseCoverage) -> str:
    """Return a script for every path of every case that is proved."""
    details = result.details
    caveats = {
        "States": [result.statement],
        "Cases": case_lines(details),
        "Square roots": details.get("roots", []),
        "Read as": details.get("read_as", []),
        "Does not check": details["unchecked"],
        "Is not proved with the aliasing": result.unsafe_aliasing,
    }
    ends = [(case, end) for case in coverage.proved for end in case.ends]
    return certificate(
        f"{result.id}: {bound.spec_name}",
        [(end.obligation, end.finding) for _, end in ends],
        caveats,
        labels=[", ".join(filter(None, [case.label, end.where])) for case, end in ends],
        summary=result.finding,
    )


def judge(
    formula: UserFormula,
    bound: BoundFormula,
    signs: Sequence[int],
    clobbers: Sequence[str],
    cases: Sequence[str],
    deadline: Deadline,
    certify: bool,
) -> tuple[Result, Cost]:
    """
    Return the verdict on ``formula`` as ``bound``, and its cost. The user allows the models
    ``signs``, and has asked about ``cases``.
    """
    obligation, details = bound.obligation(), _reading(formula, bound, clobbers)
    given = given_names(bound.spec, bound.outputs)
    # Without such a point the prover cannot say "proved" either.
    trial = next(unforeseeable_trials(obligation.on_any_path()), None)
    if trial is not None:
        details["unchecked"] = unchecked_results(bound.spec, bound.outputs, trial)
    coverage = CaseCoverage(formula, bound, cases, deadline)
    paths = [end.formula for case in coverage.cases for end in case.ends if end.formula]
    for path in paths:
        preserved_inputs(path, clobbers)  # This refuses a path that overwrites what is watched.
    whole = formula.joined(paths) if formula.follow else formula
    finding, library = coverage.finding(), LibraryCheck(deadline)
    if finding.verdict == "proved" and (fault := _library_fault(library, whole, bound, coverage)):
        finding = Finding("undecided", fault, finding.assumptions)
        for case in coverage.proved:
            case.finding = Finding("undecided", fault)
    if len(coverage.cases) > 1 or formula.follow:
        details["coverage"] = [case.record(finding.assumptions) for case in coverage.cases]
        details["left_out"] = left_out(bound.spec_name)
    finding.assumptions = finding.assumptions + _assumptions(whole, details, given)
    finding.assumptions += _separate_factors(bound) + library.assumptions(whole)
    if whole.trusted is not None:
        details["trusted"] = [name for name in whole.trusted if name not in library.tested]
        details["tested"] = list(library.tested)
    result = Result(
        id=formula.name,
        source="",
        statement=bound.statement(),
        expected="proved",
        finding=finding,
        code=statements(bound.listing),
        details=details,
        is_users=True,
    )
    if finding.verdict == "refuted":
        # A change that mends one path, or one case, may well break another.
        is_plain = not formula.follow and coverage.cases[0].is_claimed and not coverage.proved
        is_plain = is_plain and not bound.spec.truths
        details["causes"] = _causes(formula, bound, signs, deadline) if is_plain else []
        details["repairs"] = repairs(bound, signs, deadline) if is_plain else []
    if finding.verdict == "proved" and whole.route.roots:
        details["roots"] = _roots(whole, coverage)
    if finding.verdict == "proved" and (formula.pointers or formula.alike):
        details["aliasing"] = aliasing(whole, bound, coverage, library, deadline)
    if finding.verdict == "proved" and certify:
        result.certificate = _certificate(result, bound, coverage)
    cost = coverage.cost() if formula.follow else None
    return result, obligation.cost() if cost is None else cost
