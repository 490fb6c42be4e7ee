"""Running the catalogue."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from sage_sidh._support.arguments import require_flags
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.workers import ordered_map
from sage_sidh.verify.catalogue import claim_named, select
from sage_sidh.verify.catalogue.claims import Claim, Coverage, Experiment, Identity, WrittenProof
from sage_sidh.verify.catalogue.coverage import UNTRACEABLE, defined_formulas, uncovered
from sage_sidh.verify.prover.certificate import certificate
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.finding import Example, Finding, LimitReached
from sage_sidh.verify.prover.limits import DEFAULT_SECONDS, Deadline
from sage_sidh.verify.report.counts import Count
from sage_sidh.verify.results import Report, Result


def _merged(findings: Iterable[Finding], first: Finding) -> Finding:
    """Return ``first`` with the side conditions of all ``findings``."""
    findings = list(findings)
    return replace(
        first,
        assumptions=list(dict.fromkeys(text for f in findings for text in f.assumptions)),
        degenerate=list(dict.fromkeys(text for f in findings for text in f.degenerate)),
        excluded_characteristics=sorted({q for f in findings for q in f.excluded_characteristics}),
    )


def _result(claim: Claim, finding: Finding) -> Result:
    return Result(claim.id, claim.source, claim.statement, claim.expected, finding)


def _prove(claim: Identity, deadline: Deadline, certify: bool) -> Result:
    obligations = [binding.obligation() for binding in claim.bindings]
    findings = [decide(obligation, deadline, claim.heavy) for obligation in obligations]
    failures = [f for verdict in ("refuted", "undecided") for f in findings if f.verdict == verdict]
    result = _result(claim, failures[0] if failures else _merged(findings, findings[0]))
    result.code = "\n".join(dict.fromkeys(binding.code for binding in claim.bindings))
    if claim.expected == "proved":
        result.counts = [binding.count() for binding in claim.bindings]
    if certify and not failures:
        result.certificate = certificate(
            f"{claim.id}: {claim.source}", list(zip(obligations, findings))
        )
    return result


def _test(claim: Experiment, deadline: Deadline) -> Result:
    counts, passed = [], 0
    try:
        for case in claim.run():
            deadline()
            if isinstance(case, Count):
                counts.append(case)
            elif case.got == case.expected:
                passed += 1
            else:
                inputs = {name: str(value) for name, value in case.inputs.items()}
                got, expected = ({"the value": str(value)} for value in (case.got, case.expected))
                snippet = case.snippet() if case.snippet else ""
                example = Example(claim.scope, {}, inputs, got, expected, snippet)
                finding = Finding("refuted", counterexample=example)
                break
        else:
            how = "exhaustively" if claim.exhaustive else "not exhaustively"
            note = f"{passed} case{'s' * (passed != 1)}, {how}: {claim.scope}"
            finding = Finding("tested" if passed else "undecided", note)
    except LimitReached as limit:
        finding = Finding("undecided", str(limit))
    return replace(_result(claim, finding), code=claim.code, counts=counts)


def _cover(claim: Coverage) -> Result:
    if gaps := uncovered(claim.claims):
        return _result(claim, Finding("undecided", f"formulas without a proof: {', '.join(gaps)}"))
    tested = " and ".join(function.__name__ for function in UNTRACEABLE)
    note = f"{len(defined_formulas())} functions: {tested} cannot be traced, and are only tested"
    return _result(claim, Finding("tested", note))


def _run(seconds: float, certify: bool, name: str) -> Result:
    claim, deadline = claim_named(name), Deadline(seconds)
    if isinstance(claim, Identity):
        return _prove(claim, deadline, certify)
    if isinstance(claim, Coverage):
        return _cover(claim)
    assert isinstance(claim, Experiment)
    return _test(claim, deadline)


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
    return replace(_result(claim, finding), lemmas=list(claim.lemmas), argument=list(claim.steps))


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
    require_flags(certificates=certificates)
    Deadline(time_limit)
    chosen = select(patterns)
    needed = _with_lemmas(chosen)
    names = [name for name, claim in needed.items() if not isinstance(claim, WrittenProof)]
    results = {}
    for result in ordered_map(partial(_run, float(time_limit), certificates), names, jobs):
        results[result.id] = result
        progress("auditing", len(results), len(names))
    for claim in needed.values():
        if isinstance(claim, WrittenProof):
            results[claim.id] = _argue(claim, results)
    return Report(results[claim.id] for claim in chosen)
