"""The prover notices every change that matters."""

import mutants
import pytest

QUICK = ("mont.xadd", "iso4.point", "cyclo.cube", "miller.double.line", "dual.two", "fp2.sqrt")


def test_the_proved_formulas_about_curves_are_right_on_sages():
    cases = [(claim.id, mutants.Judge(case)) for claim in mutants.PROVED for case in claim.bindings]
    judged = [
        (name, judge.is_right(judge.case.listing)) for name, judge in cases if judge.has_curve
    ]
    assert len(judged) > 80 and [name for name, is_right in judged if not is_right] == []


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param(claim, id=claim.id, marks=[] if claim.id in QUICK else pytest.mark.exhaustive)
        for claim in mutants.PROVED
    ],
)
def test_every_mutant_is_refuted_or_right(claim):
    assert mutants.outcomes(claim)["refuted"]


def test_the_independent_judge_can_fail():
    case = next(claim for claim in mutants.PROVED if claim.id == "iso4.point").bindings[0]
    judge = mutants.Judge(case)
    verdicts = [judge.is_right(listing) for _, listing in mutants.mutants(case)]
    assert judge.has_curve and verdicts.count(False) > 0.8 * len(verdicts)
