"""Why a formula was refuted: what it is right for, or which single token would make it right."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from sage_sidh.errors import InputError
from sage_sidh.program.expression import Expression
from sage_sidh.program.listing import Listing, Register
from sage_sidh.program.mutations import mutations
from sage_sidh.verify.finding import LimitReached
from sage_sidh.verify.limits import Deadline
from sage_sidh.verify.obligation import Obligation, grouped
from sage_sidh.verify.problem import CURVE_SYMBOLS, Problem, conventions
from sage_sidh.verify.prover import decide, first_trial
from sage_sidh.verify.sampling import compare

#: How many instructions the search for repairs may run in all.
_REPAIR_STEPS = 3_000_000
_MAX_REPAIRS = 40

_ORDINATES = ("y", "yP", "yQ", "yU", "U4")


def described(bindings: Mapping[Register, Expression]) -> str:
    """Return bindings as a user would write them."""
    return ", ".join(f"{register}={expression.text}" for register, expression in bindings.items())


def _is_proved(problem: Problem, deadline: Deadline) -> bool:
    deadline()
    try:
        return (
            problem.looks_right()
            and decide(problem.obligation(), deadline, True).verdict == "proved"
        )
    except InputError:
        return False


def _negated(
    bindings: Mapping[Register, Expression], chosen: Callable[[str], bool]
) -> dict[Register, Expression]:
    def terms(expression: Expression) -> Iterator[int | str]:
        for term in expression.terms:
            yield from (term, "~") if term in expression.names and chosen(str(term)) else (term,)

    return {
        register: value._replace(terms=tuple(terms(value))) for register, value in bindings.items()
    }


def _curve_constants(bindings: Mapping[Register, Expression]) -> list[Register]:
    return [k for k, value in bindings.items() if value.names and set(value.names) <= CURVE_SYMBOLS]


def _rivals(problem: Problem, signs: Collection[int]) -> Iterator[tuple[str, Problem]]:
    """Yield other readings of the same code, each with what to say if it is the right one."""
    models = problem.setting.models
    for sign in set(models) - set(signs):
        yield f"right for the model x ↦ −x, where {models[sign]}", replace(problem, sign=sign)
    given, returned = _curve_constants(problem.inputs), _curve_constants(problem.outputs)
    for sign in signs:
        modelled = replace(problem, sign=sign)
        for convention in conventions(given) if given else ():
            yield (
                f"right if the inputs are {described(convention)}",
                modelled.rebound(convention, {}),
            )
        for convention in conventions(returned) if returned else ():
            yield (
                f"right if the outputs are {described(convention)}",
                modelled.rebound({}, convention),
            )
    for name in _ORDINATES:
        point = f"−{name[1]}" if name in ("yQ", "yU") else "−P"
        yield f"right for {point}", problem.rebound(_negated(problem.inputs, name.__eq__), {})

    def flips(name: str) -> bool:
        return name[0] in "xX" or name in ("a", "A")

    mirror = "right for the model x ↦ −x"
    yield f"{mirror} of the result", problem.rebound({}, _negated(problem.outputs, flips))
    yield f"{mirror} of the input", problem.rebound(_negated(problem.inputs, flips), {})
    yield (
        f"{mirror}, whose coefficient is −a",
        problem.rebound(_negated(problem.inputs, {"a", "A"}.__contains__), {}),
    )


def causes(problem: Problem, signs: Collection[int], deadline: Deadline) -> list[str]:
    """Return the other readings under which the formula is proved."""
    found = []
    try:
        for cause, rival in _rivals(problem, signs):
            if cause not in found and _is_proved(rival, deadline):
                found.append(cause)
    except LimitReached:
        pass
    return found


def screen(problem: Problem, obligation: Obligation) -> Callable[[Listing], bool]:
    """Return a quick test of whether a changed listing gives the wanted values at one point."""
    trial = first_trial(obligation)
    if trial is None:
        return lambda listing: False
    inputs = {register: trial.values[index] for register, index in obligation.inputs.items()}
    groups = list(zip(grouped(problem.setting, problem.outputs), obligation.comparisons))

    def passes(listing: Listing) -> bool:
        try:
            memory = listing.run(inputs, trial.algebra.constant)
            return all(
                compare(
                    [memory[k] for k in registers],
                    [trial.values[k] for k in c.wanted],
                    c.projective,
                )
                == "right"
                for (registers, _), c in groups
            )
        # A mutant may read what is unset, divide by zero, or take parts where there are none.
        except (InputError, KeyError, ZeroDivisionError, AttributeError, TypeError):
            return False

    return passes


def repairs(problem: Problem, signs: Collection[int], deadline: Deadline) -> list[str]:
    """Return the changes of one token after which the formula is proved."""
    models = [replace(problem, sign=sign) for sign in signs]
    tests = [screen(model, model.obligation()) for model in models]
    candidates = mutations(problem.listing, [*problem.inputs, *problem.outputs])
    found: dict[str, None] = {}
    try:
        for change, listing in islice(candidates, _REPAIR_STEPS // max(1, len(problem.listing))):
            deadline()
            for model, passes in zip(models, tests):
                if (
                    passes(listing)
                    and str(change) not in found
                    and _is_proved(replace(model, listing=listing), deadline)
                ):
                    found[str(change)] = None
            if len(found) >= _MAX_REPAIRS:
                break
    except LimitReached:
        pass
    return list(found)
