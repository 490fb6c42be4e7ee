"""The verdict on a ladder, a repeated doubling or tripling, or a walk."""

from collections.abc import Callable
from functools import partial

from sage.all import ZZ

from sage_sidh._support.assignments import Assignment, assignment_table
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.expression import parse
from sage_sidh.readers.llvm.build import Build
from sage_sidh.readers.llvm.caller import integer_value
from sage_sidh.readers.llvm.graph import Graph, Node, ancestors, evaluate
from sage_sidh.readers.llvm.traced_call import TracedCall
from sage_sidh.verify.prover.finding import Example, Finding
from sage_sidh.verify.report.details import Details
from sage_sidh.verify.results import Result
from sage_sidh.verify.user_code.algorithms.claims import AlgorithmClaim
from sage_sidh.verify.user_code.algorithms.diagnosis import summary
from sage_sidh.verify.user_code.algorithms.exact import Identities
from sage_sidh.verify.user_code.algorithms.reading import Reading, Request
from sage_sidh.verify.user_code.algorithms.results import Results
from sage_sidh.verify.user_code.algorithms.samples import NoSample, Sample, sample_of, scalars
from sage_sidh.verify.user_code.algorithms.steps import NoStep, Steps

_ASSUMED_VALUES = range(-(2**63), 2**63)
_WALKS_TRIED = 4


def is_scalar(item: Assignment) -> bool:
    """Return whether an input is the unknown scalar."""
    return (item.value or item.name).strip() == "k"


def _claim(
    request: Request, describe: Callable[[AlgorithmClaim], None], identities: Identities
) -> AlgorithmClaim:
    """Return the claim, under the user's assumptions."""
    assumed = {}
    for name, text in assignment_table(request.assume, "SYMBOL=INTEGER").items():
        assumed[name] = integer_value(Assignment(name, text), _ASSUMED_VALUES)
    is_real = all(kind.element == "fp" for kind in request.build.element_types)
    claim = AlgorithmClaim(Graph(), assumed, is_real)
    describe(claim)
    if any(bit >= claim.length or value not in (0, 1) for bit, value in claim.fixed_bits.items()):
        raise InputError(
            f"only the scalar's {claim.length} bits can be assumed, and only as 0 or 1"
        )
    for name in assumed.keys() - {f"k{bit}" for bit in claim.fixed_bits}:
        if name not in claim.symbols or claim.symbols[name].integer != assumed[name]:
            raise InputError(f"{quote(name)} is no free symbol here, so it cannot be assumed")
    for unit in claim.units:
        if unit.integer == 0:
            raise InputError("what is assumed makes the curve singular, or a denominator zero")
        identities.excluded |= set(map(int, ZZ(unit.integer or 1).prime_divisors()))
    if claim.kernel:
        identities.excluded.add(claim.kernel.ell)
    if claim.kernel and is_real:
        raise InputError("a walk needs a library with GF(p²)")
    if sum(map(is_scalar, request.inputs)) != bool(claim.length):
        raise InputError(
            "exactly one input must be the scalar, as in scalar=k"
            if claim.length
            else "this specification has no scalar k"
        )
    return claim


def _prepared(request: Request, steps: Steps, build: Build) -> TracedCall:
    """Return a call that has been given its inputs."""
    claim = steps.claim

    def symbol(name: str) -> Node:
        if name not in claim.symbols:
            raise unknown("symbol", name, claim.symbols)
        return claim.symbols[name]

    claim.graph.origin = ()
    call = request.call(claim.graph, steps.is_zero, build)
    for item in request.inputs:
        if is_scalar(item):
            call.give_scalar(item.name, claim.length, claim.fixed_bits)
        elif call.is_integer(item.name):
            call.give_integer(item)
        else:
            value = claim.graph.expression(parse(item.value or item.name), symbol)
            call.give_element(item.name, value)
    abscissas = {point.x for point in claim.points.values()}
    if call.stored and not (
        claim.kernel and claim.a.op == "integer" and call.stored.keys() <= abscissas
    ):
        raise InputError(
            "a table can give only the abscissas for a walk, and then assume a value of a"
        )
    return call


def _example(reading: Reading, results: Results, sample: Sample, scalar: int) -> Example:
    """Return what the code gives on a sample. It has ``expected`` values only if it is wrong."""
    claim, given = results.claim, reading.call.elements
    values = evaluate(
        [*reading.nodes.values(), *given.values()], sample.values, sample.field, scalar
    )
    outputs = {name: values[node] for name, node in reading.nodes.items()}
    differences = [results.compared(outputs, model) for model in sample.expected(claim, scalar)]
    got, expected = min(differences, key=lambda difference: len(difference[0]))
    used = set(ancestors(given.values()) or ())
    secret = {"k": scalar} if claim.length else {}
    p, degree = sample.field.characteristic(), sample.field.degree()
    return Example(
        field=f"GF({p}^2)" if degree == 2 else f"GF({p})",
        symbols={k.data: value for k, value in sample.values.items() if k in used} | secret,
        inputs={name: values[node] for name, node in given.items()} | secret,
        got=got,
        expected=expected,
    )


def _tried(reading: Reading, results: Results, fault: str | None) -> Finding:
    """Run the code on a real curve: once to confirm a proof, and more often to refute it."""
    claim, call = results.claim, reading.call
    modulus = call.tracer.field().modulus if call.tracer.has_read_limbs else None
    try:
        sample = sample_of(claim, call.stored, modulus)
    except NoSample as reason:
        return Finding("undecided", fault or f"the assumptions could not be met: {reason}")
    tried = scalars(claim)
    if claim.kernel:  # A walk is slow, and its faults show best at a random scalar.
        tried = tried[-_WALKS_TRIED:]
    for scalar in tried if fault else tried[-1:]:
        reading.request.deadline()
        example = _example(reading, results, sample, scalar)
        if example.expected:
            return Finding("refuted", counterexample=example)
    return Finding("undecided", fault) if fault else Finding("proved")


def judge(request: Request, name: str, describe: Callable[[AlgorithmClaim], None]) -> Result:
    """Return the verdict on a function, for the claim that ``describe`` fills in."""
    identities = Identities()
    claim = _claim(request, describe, identities)
    results = Results(claim, {k.name: parse(k.value or k.name) for k in request.outputs})
    steps = Steps(claim, identities, request.deadline)
    reading = Reading(request, partial(_prepared, request, steps))
    sites = reading.call.tracer.sites
    steps.follow(ancestors(reading.nodes.values()) or ())
    try:
        points, fault = results.proved_points(reading.nodes, steps, sites), None
    except NoStep as reason:
        points, fault = [], str(reason)

    finding, details = _tried(reading, results, fault), Details()
    finding.assumptions = claim.assumptions + results.assumptions()
    if claim.length:
        finding.assumptions.insert(0, f"k is any integer from 0 to 2^{claim.length} - 1")
    if claim.assumed:
        details["preconditions"] = [f"{k} = {value}" for k, value in claim.assumed.items()]
    if finding.verdict == "refuted":
        details["causes"], details["repairs"] = [fault] if fault else [], []
    if finding.verdict == "proved":
        finding.note = summary(points, sites)
        finding.excluded_characteristics = sorted(identities.excluded)
        if reading.call.stored:
            finding.note += "; the values in the tables meet the assumptions"
    kernel = claim.kernel and ("P + [k]Q" if claim.length else "K")
    ending = f", where {kernel} generates the kernel of φ" if kernel else ""
    return reading.result(
        f"{name}, from {request.given} to {results.statement()}{ending}.", finding, details
    )
