"""What the catalogue tells a reader: its places, differences, arguments and counterexamples."""

import re
from dataclasses import replace

import pytest
from latex2mathml.converter import convert
from sage.all import GF, polygen

from sage_sidh import audit
from sage_sidh.formulas import odd
from sage_sidh.program.cost import count, parse_cost
from sage_sidh.program.trace import trace
from sage_sidh.verify.catalogue import CATALOGUE, SECTIONS
from sage_sidh.verify.catalogue.annotations import CENTRAL_RESULTS, DifferenceKind
from sage_sidh.verify.catalogue.cases import AtMost, Cases, Instance, Quantity
from sage_sidh.verify.catalogue.claims import TRANSCRIBED, Identity, WrittenProof
from sage_sidh.verify.catalogue.primality import judge_primality

CLAIMS = list(CATALOGUE.values())
IDENTITIES = [claim for claim in CLAIMS if isinstance(claim, Identity)]
ARGUMENTS = [claim for claim in CLAIMS if isinstance(claim, WrittenProof)]


def prose(claim):
    yield claim.statement
    yield claim.notation
    yield from getattr(claim, "steps", ())
    if claim.difference:
        yield claim.difference.explanation
        yield f"${claim.difference.printed}$ ${claim.difference.corrected}$"


def test_ids_and_titles_are_all_different():
    assert len(CATALOGUE) == sum(map(len, SECTIONS.values()))
    assert len({claim.title for claim in CLAIMS if claim.title}) == len(CLAIMS)


def position(number):
    """Return a key that puts §3 before §3.1, and appendices last."""
    return number.startswith("Appendix"), [int(n) for n in re.findall(r"\d+", number)]


@pytest.mark.parametrize("authors", SECTIONS)
def test_a_paper_is_in_its_own_order(authors):
    claims = SECTIONS[authors]
    positions = [position(claim.section.number) for claim in claims]
    assert positions == sorted(positions)
    assert all(claim.paper.authors == authors and claim.section.title for claim in claims)


def test_each_central_result_has_a_derivation():
    derived = {claim.central for claim in CLAIMS if claim.derivation}
    assert derived == set(CENTRAL_RESULTS)


def test_the_cases_of_a_claim_have_different_labels():
    for claim in IDENTITIES:
        if len(claim.bindings) > 1:
            labels = {binding.label for binding in claim.bindings if binding.label}
            assert len(labels) == len(claim.bindings), claim.id


def test_all_mathematics_can_be_typeset():
    for claim in CLAIMS:
        for text in prose(claim):
            pieces = text.split("$")
            assert len(pieces) % 2 == 1 and "\\" not in "".join(pieces[::2]), claim.id
            # The converter passes on a command that it does not know.
            assert "\\" not in "".join(map(convert, pieces[1::2])), claim.id


def test_the_claims_that_prose_names_exist_and_an_argument_rests_on_them():
    for claim in CLAIMS:
        words = " ".join(piece for text in prose(claim) for piece in text.split("$")[::2])
        named = set(re.findall(r"\b[a-z]\w+(?:\.\w+)+", words))
        assert named <= set(CATALOGUE), claim.id
        if isinstance(claim, WrittenProof):
            assert named <= {*claim.lemmas, claim.id + TRANSCRIBED}, claim.id


def test_an_argument_rests_only_on_what_is_proved_or_argued():
    lemmas = {name for claim in ARGUMENTS for name in claim.lemmas}
    assert {CATALOGUE[name].expected for name in lemmas} == {"proved", "argued"}


def test_what_is_refuted_has_a_correction_and_what_is_tested_a_reason():
    assert all(claim.difference for claim in CLAIMS if claim.expected == "refuted")
    assert all(claim.why_only_tested for claim in CLAIMS if claim.expected == "tested")


def test_a_claim_that_corrects_its_paper_says_so():
    twins = [name for name in CATALOGUE if name.endswith(TRANSCRIBED)]
    assert "dual.four.as_transcribed" in twins
    for name in twins:
        assert CATALOGUE[name.removesuffix(TRANSCRIBED)].statement.endswith(f"see {name}.")


#: The misprint in the code of each worked example, and its correction.
REPAIRS = {
    "odd.proof.uprime": ("prod(s*(", "s*prod(("),
    "odd.proof.c2": ("A1 - 6", "A1 + 6"),
    "fp2.sqrt": ("beta - alpha", "beta + alpha"),
    "elligator.update": ("r*(4*a - b) + r*", "r^2*(4*a - b) + r^2*"),
    "dlog.cost": ("w3 - 3", "w3 - 4"),
    "dlog.divisions": ("w3/w2", "1"),
    "affine.double.twisted": ("w, z = Q.xy()", "w, z = Q.x(), Q.y()/i"),
    "affine.triple.last": ("x2, slope = row", "slope, x2 = row"),
    "entangled.points": ("= x1, f", "= x1^3 + A*x1^2 + x1, f"),
    "entangled.points.y2": ("y1^5", "y1"),
    "entangled.decompress_y": ("x1*(x1 + A)*x1 + 1", "x1*((x1 + A)*x1 + 1)"),
    "entangled.decompress_y.root": ("beta - a*i", "beta - alpha*i"),
}


@pytest.mark.parametrize("twin", [c for c in IDENTITIES if c.example], ids=lambda claim: claim.id)
def test_a_worked_example_fails_for_its_misprint_alone(monkeypatch, twin):
    (result,) = audit(twin.id)
    assert result.finding.counterexample == twin.example.counterexample()

    code = twin.example.code.replace(*REPAIRS[twin.id.removesuffix(TRANSCRIBED)])
    monkeypatch.setitem(CATALOGUE, twin.id, replace(twin, example=replace(twin.example, code=code)))
    assert audit(twin.id)[0].verdict == "undecided"


def test_a_count_differs_exactly_where_the_catalogue_says_so():
    for claim in IDENTITIES:
        if claim.expected == "proved":
            differs = any(binding.count().matches is False for binding in claim.bindings)
            listed = bool(claim.difference) and claim.difference.kind is DifferenceKind.COUNT
            assert differs == listed and (claim.about_cost or not differs), claim.id


@pytest.mark.parametrize("d", [2, 3, 7])
@pytest.mark.parametrize("n", [1, 2, 5])
def test_algorithm_4_costs_what_its_correction_says(d, n):
    products = f"{4 * (d * (n + 1) - 1)}M+{2 * (n + d - 1)}S"
    corrected = parse_cost(f"{products}+{2 * ((d + 1) * n + 4 * d - 4)}a")
    assert count(trace(odd.odd_isogeny, points=2 * n, d=d)) == corrected
    if (d, n) == (2, 1):
        printed = f"{products}+{2 * ((d + 1) * n + 3 * d - 4)}a"
        assert CATALOGUE["odd.simultaneous"].bindings[0].cost == printed


def test_a_failing_experiment_refutes_its_argument_and_undoes_what_rests_on_it(monkeypatch):
    def run():
        quantities = {"right": Quantity(4, AtMost(4)), "wrong": Quantity(5, AtMost(4))}
        yield Instance("the integers", {"n": 1}, quantities)

    broken = replace(CATALOGUE["tate.weil"], experiment=Cases(run=run, scope="one case"))
    monkeypatch.setitem(CATALOGUE, "tate.weil", broken)
    lemma, theorem = audit("tate.weil", "compress.cofactor", jobs=1)
    assert (lemma.verdict, theorem.verdict) == ("refuted", "undecided")
    assert lemma.finding.counterexample.got == {"wrong": 5}


def test_the_counterexample_to_the_forgery_bound_counts_the_forgeries():
    (result,) = audit("validate.soundness.as_transcribed")
    example = result.finding.counterexample
    # With every scalar moved by 4 modulo 8, the odd t pass.
    assert set(example.inputs.values()) == {4} and list(example.got.values()) == [4]


@pytest.mark.parametrize(
    ("number", "verdict"),
    [("2^61-1", "proved"), ("2^23-1", "refuted"), ("2^67-1", "undecided")],
)
def test_only_a_prime_is_proved_and_gets_a_certificate(number, verdict):
    finding, certificate = judge_primality(number)
    assert (finding.verdict, bool(certificate)) == (verdict, verdict == "proved")


def test_the_printed_dual_is_refuted_on_the_codomain_of_the_printed_isogeny():
    (result,) = audit("dual.four.as_transcribed")
    example = result.finding.counterexample
    field = GF(int(example.field[3:-1]))
    xP, xR, x2R = (field(example.inputs[name]) for name in ("xP", "xK", "xK2"))
    x = polygen(field)
    f = x * ((x * xR - 1) / (x - xR)) ** 2 * (x * x2R - 1) / (x - x2R)
    domain = x * (x - x2R) * (x - 1 / x2R)
    coefficient = 2 - 4 * xR**4
    assert domain * f.derivative() ** 2 * xR**2 * x2R == f**3 + coefficient * f**2 + f

    u, k = f(xP), 4 * (1 - (coefficient + 2) / 4)
    X, Z = (u + 1) ** 2 * ((u + 1) ** 2 - k * u), k * u * (u - 1) ** 2
    assert field(example.got["w"]) == ((xR**2 - 1) * X + (xR**2 + 1) * Z) / (2 * xR * Z)
