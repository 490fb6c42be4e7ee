r"""
Deciding an obligation.

A verdict of ``proved`` needs three things, in this order:

1. A trial at a random point of a large field succeeds. A wrong formula nearly always fails here,
   at once, and is ``refuted``. Otherwise the point is a witness that the assumptions can hold.
2. :mod:`~sage_sidh.verify.prover.symbolic` proves the identity. This is the proof; no number of
   successful trials replaces it.
3. A last trial succeeds, in a field that the formula cannot have been built for. If the proof is
   sound this cannot fail. It is there so that a slip in the symbolic prover does no harm, since the
   trial shares neither its polynomials nor its treatment of conjugates and relations.

EXAMPLES::

    sage: from sage_sidh.readers.text import read_text_program
    sage: from sage_sidh.verify.prover.limits import Deadline
    sage: from sage_sidh.verify.prover.obligation import Obligation, bindings
    sage: from sage_sidh.verify.prover.decision import decide
    sage: from sage_sidh.verify.specs import specification
    sage: def verdict(text):
    ....:     names = bindings("X=X, Z=Z"), bindings("U=X, V=Z")
    ....:     obligation = Obligation.of(read_text_program(text), specification("xmul:1"), *names)
    ....:     return decide(obligation, Deadline(10)).verdict
    sage: verdict("U = 5*X; V = 5*Z"), verdict("U = X; V = -Z"), verdict("U = X - X; V = U")
    ('proved', 'refuted', 'refuted')
"""

from functools import partial
from itertools import islice

from sage_sidh.verify.prover.evidence import counterexample, describe, smallest_like
from sage_sidh.verify.prover.finding import Finding, LimitReached
from sage_sidh.verify.prover.goals import Goals
from sage_sidh.verify.prover.limits import Deadline, isolated
from sage_sidh.verify.prover.locus import Combination, Locus
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.prover.sampling import (
    LARGE_PRIMES,
    Trial,
    component_count,
    only_drops_quotient,
    trials,
    unforeseeable_trials,
)
from sage_sidh.verify.prover.side_conditions import SideConditions
from sage_sidh.verify.prover.symbolic import SymbolicRun

#: A formula may be wrong for one choice of signs only, so a failed proof is worth several trials.
_TRIALS_AFTER_A_FAILED_PROOF = 20
#: With many roots we try this many for each choice of signs, up to a limit.
_TRIALS_FOR_EACH_CHOICE, _MOST_TRIALS = 8, 512

NO_POINT = "no point satisfies the assumptions, so they prove nothing"


def _first_trial_on(obligation: Obligation, component: int) -> Trial | None:
    trial = None
    for q in LARGE_PRIMES:
        trial = next(trials(obligation, q, component), trial)
        if trial and trial.outcome == "right":
            return trial
    # A constant factor may vanish in both of those fields, and a path's equation have no root.
    if (trial and trial.outcome == "degenerate") or obligation.zeros or obligation.nonzeros:
        return next(unforeseeable_trials(obligation, component), trial)
    return trial


def first_trial(obligation: Obligation) -> Trial | None:
    """
    Return a trial in a large field. A failure counts only if it recurs in a second characteristic,
    since a formula may exclude one. ``None`` means that no point satisfies the assumptions. Each
    component of a path is tried, and the trial is one that fails if any does.
    """
    found = None
    for component in range(component_count(obligation)):
        trial = _first_trial_on(obligation, component)
        if trial and trial.outcome != "right":
            return trial
        found = found or trial
    return found


def _lemmas_hold(obligation: Obligation, trial: Trial) -> bool:
    """Return whether what the specification claims of itself is true at the trial's point."""
    return not any(trial.values[lemma.wire.index] for lemma in obligation.spec.lemmas)


def _refutation(obligation: Obligation, trial: Trial) -> Finding:
    """Return the verdict on a formula that has failed ``trial``."""
    if (obligation.zeros or obligation.nonzeros) and only_drops_quotient(obligation, trial):
        note = "it divides by zero and drops the quotient, and the library file does not allow that"
        return Finding("undecided", note)
    finding = Finding("refuted", assumptions=obligation.assumptions())
    finding.counterexample = counterexample(obligation, smallest_like(obligation, trial))
    if trial.outcome == "degenerate":
        finding.note = "the formula divides by zero or returns (0 : 0) at a random point"
    elif obligation.roots:
        finding.note = "a square root may have either sign, and the counterexample chooses one"
    return finding


def _symbolic_proof(obligation: Obligation, witness: Trial, deadline: Deadline) -> Finding | None:
    """Return the side conditions of a proof, or ``None`` if some remainder is not zero."""
    run = SymbolicRun(obligation, deadline)
    goals = Goals(run)
    if not goals.all_vanish():
        return None
    conditions = SideConditions(run, witness.values, goals.locus)
    # One line may take several roots, and they have one label.
    squares = {root.label for root in obligation.roots}
    squares -= {root.label for root in obligation.roots if not run.has_root(root)}
    return Finding(
        "proved",
        assumptions=[label for label in obligation.assumptions() if label not in squares],
        degenerate=conditions.degenerate,
        excluded_characteristics=conditions.excluded_characteristics,
    )


def _without_proof(obligation: Obligation) -> Finding:
    """Return the verdict on a formula that passed its first trial but could not be proved."""
    by_signs = min(_MOST_TRIALS, _TRIALS_FOR_EACH_CHOICE * 2 ** len(obligation.relations))
    for component in range(component_count(obligation)):
        further = unforeseeable_trials(obligation, component)
        for trial in islice(further, max(_TRIALS_AFTER_A_FAILED_PROOF, by_signs)):
            if trial.outcome == "wrong":
                return _refutation(obligation, trial)
    return Finding("undecided", "the identity holds at random points but does not reduce to zero")


def _confirmed(obligation: Obligation, proof: Finding) -> Finding:
    """Return ``proof`` if direct evaluation bears it out, and otherwise what that shows."""
    for component in range(component_count(obligation)):
        trial = next(unforeseeable_trials(obligation, component), None)
        if trial is None or not _lemmas_hold(obligation, trial):
            return Finding("undecided", "the assumptions hold only in special characteristics")
        if trial.outcome != "right":
            return _refutation(obligation, trial)
    return proof


def why_no_input(path: Obligation, deadline: Deadline) -> tuple[Locus, Combination] | None:
    """Return the locus of a path, and the identity that shows it to be empty, if it is."""
    try:
        locus = Locus(SymbolicRun(path, deadline, path.conditions))
    except ZeroDivisionError:
        return None
    reason = locus.plain_contradiction()
    # Without equations a point is soon found, and then there is no need for a Gröbner basis.
    if not reason and (locus.equations or not next(trials(path, LARGE_PRIMES[0]), None)):
        reason = locus.contradiction()
    return (locus, reason) if reason else None


def decide(obligation: Obligation, deadline: Deadline, isolate: bool = False) -> Finding:
    """
    Return the verdict. With ``isolate`` the proof runs in a process of its own, which can be
    stopped even in the middle of one huge product.
    """
    trial = first_trial(obligation)
    if trial is None:
        return Finding("undecided", NO_POINT)
    if not _lemmas_hold(obligation, trial):
        return Finding("undecided", "the specification does not hold under these assumptions")
    if trial.outcome != "right":
        return _refutation(obligation, trial)

    attempt = partial(_symbolic_proof, obligation, trial, deadline)
    try:
        proof = isolated(attempt, deadline) if isolate else attempt()
    except LimitReached as limit:
        return Finding("undecided", str(limit))
    except OverflowError:
        return Finding("undecided", "the degrees grew past what the system can hold")
    if proof is None:
        return _without_proof(obligation)

    witness = smallest_like(obligation, trial, avoided=proof.excluded_characteristics)
    proof.witness = describe(obligation, witness)
    return _confirmed(obligation, proof)
