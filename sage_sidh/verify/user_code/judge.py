"""The verdict on a user's formula once it is bound, with all that must be said beside it."""

from collections.abc import Sequence

from sage_sidh.program.mutations import statements
from sage_sidh.readers.user_formula import UserFormula, overlap
from sage_sidh.verify.prover.certificate import certificate
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.sampling import unforeseeable_trials
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.report.facts import users_specification
from sage_sidh.verify.results import Result
from sage_sidh.verify.specs import hint
from sage_sidh.verify.user_code.aliasing import aliasing
from sage_sidh.verify.user_code.bound_formula import BoundFormula, curve_constants, described
from sage_sidh.verify.user_code.clobbers import how_to_declare
from sage_sidh.verify.user_code.determination import unchecked_results
from sage_sidh.verify.user_code.diagnosis import causes, overwritten_inputs, repairs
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


def _assumptions(formula: UserFormula, details: Details) -> list[str]:
    """Return what is taken for granted beyond the mathematics of the specification."""
    assumed = [users_specification(details)] if "user_specification" in details else []
    if "convention" in details:
        assumed.append(f"the curve is held as {details['convention']}")
    if "model" in details:
        assumed.append(f"the codomain is on the model {details['model_name']}: {details['model']}")
    if "clobbers" in details:
        assumed.append(f"the caller no longer needs {', '.join(details['clobbers'])}")
    if formula.pointers:
        assumed.append("no two arguments share memory, except as listed under aliasing")
    return assumed + formula.settings + formula.assumptions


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


def judge(
    formula: UserFormula,
    bound: BoundFormula,
    signs: Sequence[int],
    clobbers: Sequence[str],
    deadline: Deadline,
    certify: bool,
) -> Result:
    """Return the verdict on ``formula`` as ``bound``. The user allows the models ``signs``."""
    obligation, details = bound.obligation(), _reading(formula, bound, clobbers)
    # Without such a point the prover cannot say "proved" either.
    trial = next(unforeseeable_trials(obligation), None)
    if trial is not None:
        details["unchecked"] = unchecked_results(bound.spec, bound.outputs, trial)
    finding = decide(obligation, deadline, isolate=True)
    library = LibraryCheck(deadline)
    if finding.verdict == "proved" and (
        fault := library.fault(formula, bound.preserved, obligation, finding)
    ):
        finding = Finding("undecided", fault, finding.assumptions)
    finding.assumptions += _assumptions(formula, details) + library.assumptions(formula)
    if formula.trusted is not None:
        details["trusted"] = [name for name in formula.trusted if name not in library.tested]
        details["tested"] = list(library.tested)
    result = Result(
        id=formula.name,
        source="",
        statement=bound.statement(),
        expected="proved",
        finding=finding,
        code=statements(formula.listing),
        details=details,
        is_users=True,
    )
    if finding.verdict == "refuted":
        details["causes"] = _causes(formula, bound, signs, deadline)
        details["repairs"] = repairs(bound, signs, deadline)
    if finding.verdict == "proved" and (formula.pointers or formula.alike):
        details["aliasing"] = aliasing(formula, bound, finding, library, deadline)
    if finding.verdict == "proved" and certify:
        caveats = {
            "States": [result.statement],
            "Read as": details.get("read_as", []),
            "Does not check": details["unchecked"],
            "Is not proved with the aliasing": result.unsafe_aliasing,
        }
        title = f"{formula.name}: {bound.spec_name}"
        result.certificate = certificate(title, [(obligation, finding)], caveats)
    return result
