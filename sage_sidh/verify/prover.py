r"""
Deciding an obligation.

The formula is first tried at a random point of a large field, where a wrong one fails at once. If
it passes, that point is its witness, and :mod:`~sage_sidh.verify.symbolic` must prove the identity.
No number of successful trials gives a verdict of ``proved``.

EXAMPLES::

    sage: from sage_sidh.program.text import read_text_program
    sage: from sage_sidh.verify.limits import Deadline
    sage: from sage_sidh.verify.obligation import Obligation, bindings
    sage: from sage_sidh.verify.prover import decide
    sage: from sage_sidh.verify.specs import specification
    sage: def verdict(text):
    ....:     names = bindings("X=X, Z=Z"), bindings("U=X, V=Z")
    ....:     obligation = Obligation.of(read_text_program(text), specification("xmul:1"), *names)
    ....:     return decide(obligation, Deadline(10)).verdict
    sage: verdict("U = 5*X; V = 5*Z"), verdict("U = X; V = -Z"), verdict("U = X - X; V = U")
    ('proved', 'refuted', 'refuted')
"""

from functools import partial

from sage_sidh.verify.evidence import counterexample, describe, smallest_like
from sage_sidh.verify.finding import Finding, LimitReached
from sage_sidh.verify.limits import Deadline, isolated
from sage_sidh.verify.obligation import Obligation
from sage_sidh.verify.sampling import LARGE_PRIMES, Trial, trials
from sage_sidh.verify.symbolic import prove_identity


def first_trial(obligation: Obligation) -> Trial | None:
    """
    Return a trial in a large field. A failure counts only if it recurs in a second characteristic,
    since a formula may exclude one. ``None`` means that no point satisfies the assumptions.
    """
    trial = None
    for q in LARGE_PRIMES:
        trial = next(trials(obligation, q), trial)
        if trial and trial.outcome == "right":
            break
    return trial


def _assumptions(obligation: Obligation) -> list[str]:
    setting = obligation.setting
    labels = [f"{name} = {value.text}" for name, value in setting.assumed.items()]
    labels += [relation.label for relation in setting.relations]
    return list(dict.fromkeys(labels + [label for _, label in setting.nonzero]))


def _refutation(obligation: Obligation, trial: Trial) -> Finding:
    note = "the formula always divides by zero or returns (0 : 0)" * (trial.outcome == "degenerate")
    example = counterexample(obligation, smallest_like(obligation, trial, []))
    return Finding("refuted", note, _assumptions(obligation), counterexample=example)


def decide(obligation: Obligation, deadline: Deadline, isolate: bool = False) -> Finding:
    """Return the verdict. ``isolate`` is for proofs in which a single step may be huge."""
    trial = first_trial(obligation)
    if trial is None:
        return Finding("undecided", "no point satisfies the assumptions, so they prove nothing")
    if any(trial.values[wire.index] for wire, _ in obligation.setting.lemmas):
        return Finding("undecided", "the specification does not hold under these assumptions")
    if trial.outcome != "right":
        return _refutation(obligation, trial)
    attempt = partial(prove_identity, obligation, trial.values, deadline)
    try:
        finding = isolated(attempt, deadline) if isolate else attempt()
    except LimitReached as limit:
        return Finding("undecided", str(limit))
    except OverflowError:
        return Finding("undecided", "the degrees grew past what the system can hold")
    if finding is None:
        others = (next(trials(obligation, q), trial) for q in LARGE_PRIMES)
        if wrong := next((other for other in others if other.outcome == "wrong"), None):
            return _refutation(obligation, wrong)
        return Finding(
            "undecided", "the identity holds at random points but does not reduce to zero"
        )
    finding.assumptions = _assumptions(obligation)
    witness = smallest_like(obligation, trial, finding.excluded_characteristics)
    finding.witness = describe(obligation, witness)
    return finding
