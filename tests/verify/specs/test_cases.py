"""The cases of a specification cover its inputs, and each gives the answer of Sage's curves."""

from itertools import product

import pytest
from sage.all import GF, EllipticCurve
from small_fields import abscissa, instances, quotient

from sage_sidh.readers.text import read_text_program
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import Obligation, bindings
from sage_sidh.verify.specs import FAMILIES, cases

F = GF(11)
CURVES = {a: EllipticCurve([0, a, 0, 1, 0]) for a in F if a**2 != 4}


def table(name, inputs, outputs):
    """Return the answer of the cases to each input, which must be the same in all that hold it."""
    answers = {}
    for case in cases(name):
        found = list(instances(case.spec, F))
        assert found, case.label
        for given, results in found:
            key = given["a"], *(quotient(given, suffix) for suffix in inputs)
            answer = tuple(quotient(results, suffix) for suffix in outputs)
            assert answers.setdefault(key, answer) == answer
    return answers


@pytest.mark.parametrize(("name", "n"), [("xdbl", 2), ("xtpl", 3)])
def test_multiples_cover_every_point(name, n):
    answers = table(name, [""], [""])
    assert len(answers) == len(CURVES) * (len(F) + 1)  # The twists' points too.
    for a, E in CURVES.items():
        for P in E:
            assert answers[a, abscissa(P)] == (abscissa(n * P),)


@pytest.mark.parametrize(("name", "outputs"), [("xadd", [""]), ("xdbladd", ["", "2"])])
def test_additions_cover_every_pair_with_a_good_difference(name, outputs):
    answers = table(name, "PQD", outputs)
    for a, E in CURVES.items():
        for P, Q in product(E, repeat=2):
            if abscissa(P - Q) not in (None, 0):
                expected = abscissa(P + Q), abscissa(2 * P)
                assert answers[a, *map(abscissa, (P, Q, P - Q))] == expected[: len(outputs)]


@pytest.mark.parametrize(
    "name", [name for name, family in FAMILIES.items() if family.cases] + ["pair:jacobian.double"]
)
def test_all_cases_have_the_same_names(name):
    generic = cases(name)[0].spec
    for _, spec in cases(name):
        assert {*spec.given, *spec.absent_inputs} == set(generic.given)
        assert {*spec.results, *spec.absent_results} == set(generic.results)


def test_an_assumption_rules_out_a_case_or_is_ignored_in_it():
    def ignored(assume):
        return {label: spec.ignored for label, spec in cases("xdbl", assume)}

    assert "P = O" not in ignored("Z=1") and "P = O" not in ignored("x=5")
    assert "P = (0, 0)" not in ignored("X=1")
    assert ignored("x=0")["P = (0, 0)"] == []
    assert ignored("x=5")["P = (0, 0)"] == ["x = 5"]  # It holds in characteristic 5.


def test_the_usual_ladder_step_is_right_in_every_case():
    listing = read_text_program(
        "U = ZD*(XP*XQ - ZP*ZQ)^2; V = XD*(XP*ZQ - ZP*XQ)^2\n"
        "S = (XP^2 - ZP^2)^2; T = 4*XP*ZP*(XP^2 + a*XP*ZP + ZP^2)"
    )
    inputs = bindings("XP=XP, ZP=ZP, XQ=XQ, ZQ=ZQ, XD=XD, ZD=ZD, a=a")
    outputs = bindings("U=X, V=Z, S=X2, T=Z2")
    for label, spec in cases("xdbladd")[1:]:
        finding = decide(Obligation.of(listing, spec, inputs, outputs), Deadline(60))
        assert (finding.verdict, finding.degenerate) == ("proved", []), label


def full_point(E, values, suffix, weights, is_lax):
    """Return the point that three coordinates stand for, which must be written as promised."""
    X, Y, Z = (values[letter + suffix] for letter in "XYZ")
    if Z:
        return E(X / Z ** weights[0], Y / Z ** weights[1])
    assert is_lax or Y
    return E(0)


@pytest.mark.parametrize("variant", ["", ":z"])
@pytest.mark.parametrize(("system", "weights"), [("jacobian", (2, 3)), ("homogeneous", (1, 1))])
@pytest.mark.parametrize(
    ("name", "inputs", "law"),
    [
        ("add", "PQ", lambda P, Q: P + Q),
        ("sub", "PQ", lambda P, Q: P - Q),
        ("equal", "PQ", lambda P, Q: P == Q),
        ("double", [""], lambda P: 2 * P),
        ("neg", [""], lambda P: -P),
        ("copy", [""], lambda P: P),
        ("is_zero", [""], lambda P: not P),
        ("x", [""], abscissa),
    ],
)
def test_the_cases_of_full_points_cover_every_input(name, inputs, law, system, weights, variant):
    # This curve has three points of order 2. The scales are not 1, and O is written in many ways.
    fixed = {"ZP": 2, "ZQ": 3, "Z": 2, "X": 5, "XP": 5, "XQ": 7, "Y": 0, "YP": 0, "YQ": 4}
    if not variant:
        fixed |= {"Y": 4, "YP": 6}
    E, seen = CURVES[F(3)], set()
    for label, spec in cases(f"{system}.{name}{variant}"):
        found = list(instances(spec, F, fixed | {"a": 3}))
        assert found, label
        for given, results in found:
            points = tuple(full_point(E, given, suffix, weights, variant) for suffix in inputs)
            if "holds" in results:
                assert results["holds"] == int(law(*points))
            elif name == "x":
                assert quotient(results) == law(*points)
            else:
                assert full_point(E, results, "", weights, variant) == law(*points)
            seen.add(points)
    assert seen == set(product(E, repeat=len(inputs)))


@pytest.mark.parametrize(
    ("name", "inputs", "law"),
    [
        ("x.is_zero", [""], lambda P: not P),
        ("x.is_bad", [""], lambda P: abscissa(P) in (None, 0)),
        ("x.equal", "PQ", lambda P, Q: P in (Q, -Q)),
        ("x.order2", [""], lambda P: P.order() == 2),
        ("x.order4", [""], lambda P: P.order() == 4),
    ],
)
def test_the_cases_of_a_question_cover_every_input(name, inputs, law):
    answers = {}
    for label, spec in cases(name):
        found = list(instances(spec, F))
        assert found, label
        for given, results in found:
            for a in [given["a"]] if "a" in given else CURVES:
                key = a, *(quotient(given, suffix) for suffix in inputs)
                assert answers.setdefault(key, results["holds"]) == results["holds"]
    assert len(answers) == len(CURVES) * (len(F) + 1) ** len(inputs)
    for a, E in CURVES.items():
        for points in product(E, repeat=len(inputs)):
            assert answers[a, *map(abscissa, points)] == int(law(*points))


def test_translations_cover_every_point():
    answers = table("x.translate", ["", "T"], [""])
    for a, E in CURVES.items():
        for P, T in product(E, E(0).division_points(2)):
            assert answers[a, abscissa(P), abscissa(T)] == (abscissa(P + T),)


def test_a_curve_is_smooth_if_sage_takes_it():
    found = [pair for _, spec in cases("curve.is_smooth") for pair in instances(spec, F)]
    assert {given["a"]: bool(results["holds"]) for given, results in found} == {
        a: a in CURVES for a in F
    }
