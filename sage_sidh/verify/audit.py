"""Running the catalogue."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from sage_sidh._support.arguments import (
    as_flag,
    as_integer,
    as_number,
    as_text,
    optional,
    require_function,
)
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.threads import require_main_thread
from sage_sidh._support.workers import ordered_map
from sage_sidh.verify.catalogue import claim_named, select
from sage_sidh.verify.catalogue.cases import Cases
from sage_sidh.verify.catalogue.claims import (
    Claim,
    Coverage,
    Experiment,
    Identity,
    Primality,
    WrittenProof,
)
from sage_sidh.verify.catalogue.coverage import UNTRACEABLE, defined_formulas, uncovered
from sage_sidh.verify.catalogue.primality import judge_primality
from sage_sidh.verify.catalogue.worked_examples import WorkedExample
from sage_sidh.verify.places import places
from sage_sidh.verify.prover.certificate import certificate
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.limits import DEFAULT_SECONDS, Deadline
from sage_sidh.verify.report.cases import Case, combined
from sage_sidh.verify.report.entry import Exposition
from sage_sidh.verify.report.outline import Correction
from sage_sidh.verify.results import Report, Result


def _exposition(name: str) -> Exposition:
    """Return what only the page shows of a claim. Nothing else needs the typesetting."""
    from sage_sidh.verify.exposition import exposition

    return exposition(claim_named(name))


def _result(claim: Claim, finding: Finding) -> Result:
    """Return a finding with what the catalogue says of its claim."""
    result = Result(
        id=claim.id,
        source=claim.source,
        statement=claim.statement,
        expected=claim.expected,
        finding=finding,
        title=claim.title,
        about_cost=claim.about_cost,
        exposition=partial(_exposition, claim.id),
    )
    if difference := claim.difference:
        result.correction = Correction(
            difference.printed, difference.corrected, difference.explanation
        )
    if isinstance(claim, Experiment | Coverage):
        result.why_only_tested = claim.why_only_tested
    return result


def _in_its_setting(refutation: Finding, worked: WorkedExample) -> Finding:
    """Return a refutation with a counterexample that the paper's algorithm reaches."""
    if example := worked.counterexample():
        return replace(refutation, counterexample=example)
    return Finding("undecided", "the printed form is right in its worked example")


def _prove(claim: Identity, deadline: Deadline, certify: bool) -> Result:
    cases, proofs = [], []
    for number, binding in enumerate(claim.bindings, 1):
        obligation = binding.obligation()
        finding = decide(obligation, deadline, claim.heavy)
        if claim.example and finding.verdict == "refuted":
            finding = _in_its_setting(finding, claim.example)
        count = binding.count() if claim.expected == "proved" else None
        cases.append(Case(binding.label or f"case {number}", finding, count))
        proofs.append((obligation, finding))
    result = _result(claim, combined(cases))
    result.cases = cases
    result.counts = [case.count for case in cases if case.count]
    result.code = "\n".join(dict.fromkeys(binding.code for binding in claim.bindings))
    if certify and result.verdict == "proved":
        labels = [case.label for case in cases]
        result.certificate = certificate(f"{claim.id}: {claim.source}", proofs, labels=labels)
    return result


def _test(claim: Claim, cases: Cases, deadline: Deadline) -> Result:
    finding, counts = cases.try_all(claim.id, deadline)
    return replace(_result(claim, finding), code=cases.code, counts=counts)


def _cover(claim: Coverage) -> Result:
    if gaps := uncovered(claim.claims):
        return _result(claim, Finding("undecided", f"formulas without a proof: {', '.join(gaps)}"))
    tested = " and ".join(function.__name__ for function in UNTRACEABLE)
    note = f"{len(defined_formulas())} functions: {tested} cannot be traced"
    return _result(claim, Finding("tested", note))


def _run(seconds: float, certify: bool, name: str) -> Result:
    claim, deadline = claim_named(name), Deadline(seconds)
    if isinstance(claim, Identity):
        return _prove(claim, deadline, certify)
    if isinstance(claim, Coverage):
        return _cover(claim)
    if isinstance(claim, Primality):
        finding, script = judge_primality(claim.number)
        return replace(_result(claim, finding), certificate=script if certify else "")
    cases = claim.experiment if isinstance(claim, WrittenProof) else claim
    assert isinstance(cases, Cases)
    return _test(claim, cases, deadline)


def _with_lemmas(claims: Iterable[Claim]) -> dict[str, Claim]:
    """Return the claims and all that they rest on, each after its lemmas."""
    needed: dict[str, Claim] = {}
    for claim in claims:
        if isinstance(claim, WrittenProof):
            needed |= _with_lemmas(map(claim_named, claim.lemmas))
        needed[claim.id] = claim
    return needed


def _argue(claim: WrittenProof, results: dict[str, Result]) -> Result:
    lemmas = [results[name] for name in claim.lemmas]
    failed = [lemma.id for lemma in lemmas if not lemma.ok]
    finding = (
        Finding("undecided", f"its lemma {failed[0]} does not hold")
        if failed
        else Finding("argued")
    )
    finding.excluded_characteristics = [2]
    result = _result(claim, finding)
    if claim.experiment:
        tested = results[claim.id]
        result.code = tested.code
        if tested.verdict != "tested":
            result.finding = tested.finding
        elif not failed:
            finding.note = f"also tested in {tested.finding.note}"
    return replace(result, lemmas=list(claim.lemmas), argument=list(claim.steps))


def audit(
    *patterns: str,
    time_limit: float = DEFAULT_SECONDS,
    certificates: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Report:
    r"""
    Check the claims of [CH2017]_, [CJLNRU2017]_, [NR2019]_ and [PDJ2020]_. Nothing is cached.

    The claim ``formulas.covered`` fails if a function of :mod:`sage_sidh.formulas` has no proof.

    INPUT:

    - ``patterns`` -- ids or globs (default: the whole catalogue). ``"odd.degree.N"`` proves the
      odd-degree theorem for a degree beyond the default 3, 5, 7 and 9.
    - ``time_limit`` -- seconds for each claim, after which it is ``undecided``
    - ``certificates`` -- whether to give each proved identity a script for PARI/GP
    - ``jobs`` -- processes to use (default: all cores)

    EXAMPLES::

        sage: from sage_sidh import audit
        sage: list(audit("cyclo.cube", "odd.map"))
        [cyclo.cube: proved, 2m+1s+3ap, odd.map: argued]
        sage: audit("mont.x5.as_transcribed")[0].finding.counterexample.field
        'GF(11)'
        sage: audit("cyclo.cub")
        Traceback (most recent call last):
        ...
        InputError: unknown claim 'cyclo.cub'; did you mean cyclo.cube, ...?
    """
    seconds = Deadline(as_number(time_limit, "time_limit")).seconds
    certify = as_flag(certificates, "certificates")
    jobs = optional(as_integer, jobs, "jobs")
    require_main_thread()
    require_function(progress, "progress")
    chosen = select([as_text(pattern, "each of the patterns") for pattern in patterns])
    needed = _with_lemmas(chosen)
    to_run = [c for c in needed.values() if not isinstance(c, WrittenProof) or c.experiment]
    # With the slow claims first, no process is left to finish one of them alone.
    names = [claim.id for claim in sorted(to_run, key=lambda claim: not claim.slow)]
    results = {}
    for result in ordered_map(partial(_run, seconds, certify), names, jobs):
        results[result.id] = result
        progress("auditing", len(results), len(names))
    for claim in needed.values():
        if isinstance(claim, WrittenProof):
            results[claim.id] = _argue(claim, results)
    for claim in chosen:
        result = results[claim.id]
        result.places = places(claim, cost_differs=result.cost_matches is False)
    return Report(results[claim.id] for claim in chosen)
