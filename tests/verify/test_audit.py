"""The audit of the papers: verdicts, counterexamples and certificates."""

import ast
import re
import shutil
import subprocess

import pytest
import sage.all
from sage.repl.preparse import preparse
from support import COMMAND, ROOT, cli, gp_accepts, refusal

from sage_sidh import audit
from sage_sidh.verify.catalogue.paper_tables import paper_tables


def test_every_verdict_is_the_expected_one(report):
    assert report.ok and len(report) >= 180
    verdicts = {result.id: result.verdict for result in report}
    assert [verdicts[f"odd.degree.{n}"] for n in (3, 5, 7, 9)] == ["proved"] * 4
    assert all((v == "refuted") == name.endswith(".as_transcribed") for name, v in verdicts.items())
    proofs = [result for result in report if result.verdict == "proved"]
    assert all(result.certificate for result in proofs)
    assert [result.id for result in proofs if not result.finding.witness] == ["param.p751.ch"]


def test_each_counterexample_ends_in_false_in_sage(report):
    refuted = [result for result in report if result.verdict == "refuted"]
    assert len(refuted) >= 28
    for result in refuted:
        *statements, last = ast.parse(preparse(result.finding.counterexample.snippet)).body
        namespace = dict(vars(sage.all))
        exec(ast.unparse(ast.Module(statements, [])), namespace)
        assert eval(ast.unparse(last), namespace) is False, result.id


def scripts(report, folder, names=None):
    for result in report:
        if result.certificate and (names is None or result.id in names):
            (folder / f"{result.id}.gp").write_text(result.certificate)
            yield folder / f"{result.id}.gp"


def test_certificates_run_in_gp_and_notice_a_changed_sign(report, tmp_path):
    names = ["mont.xadd", "iso3.curve", "odd.degree.5", "miller.triple", "dual.four", "cyclo.cube"]
    paths = list(scripts(report, tmp_path, names))
    assert len(paths) == len(names)
    for path in paths:
        assert gp_accepts(path), path.name
        head, mark, formula = path.read_text().partition("\\\\ The formula.")
        path.write_text(head + mark + formula.replace(" - ", " + ", 1))
        assert not gp_accepts(path), path.name


@pytest.mark.exhaustive
def test_every_certificate_runs_in_gp(report, tmp_path):
    accepted = {path.name: gp_accepts(path) for path in scripts(report, tmp_path)}
    assert len(accepted) >= 115 and [name for name in accepted if not accepted[name]] == []


def test_a_slip_in_the_package_itself_fails_the_audit(tmp_path):
    shutil.copytree(ROOT / "sage_sidh", tmp_path / "sage_sidh")
    path = tmp_path / "sage_sidh" / "formulas" / "cyclotomic.py"
    head, name, body = path.read_text().partition("def cyclotomic_cube")
    docstring, end, code = body.partition('\n    """\n')
    path.write_text(head + name + docstring + end + code.replace(" - ", " + ", 1))
    done = subprocess.run([*COMMAND, "audit", "cyclo.cube"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and done.stdout.startswith(b"cyclo.cube: refuted")


def test_a_time_limit_gives_undecided():
    outcome = cli("audit", "--degree", 19, "--time-limit", 0.5, "--json")
    assert (outcome.status, outcome.json["claims"][0]["verdict"]) == (1, "undecided")


def test_a_higher_degree_on_request():
    assert [result.verdict for result in audit("odd.degree.11")] == ["proved"]


def test_an_unknown_id_suggests_near_ones():
    assert "did you mean miller.double" in refusal("audit", "miler.double")
    assert "nothing*" in refusal("audit", "cyclo.cube", "nothing*")


def test_the_papers_tables_are_reproduced_or_explained():
    figures = [figure for table in paper_tables() for figure in table.figures]
    assert [f.label for f in figures if f.explanation == "UNEXPLAINED"] == []
    assert {564, 330, 328} <= {f.ours for f in figures if f.ours == f.printed}
    assert sum(abs(figure.gap) <= 0.05 for figure in figures) > 60
    # The reasons given for Tables 1 and 2 account for fewer products, and for little else.
    gaps = {
        unit: [f.gap for f in figures if re.fullmatch(rf"n = \d: {unit}", f.label)]
        for unit in "MSC"
    }
    assert len(gaps["M"]) == 10 and all(-0.5 < gap <= 0 for gap in gaps["M"])
    assert all(abs(gap) < 0.2 for gap in gaps["S"] + gaps["C"])


def test_every_cost_is_the_one_that_is_printed(report):
    costs = {result.id: result.cost for result in report if result.cost is not None}
    assert len(costs) > 100
    assert {name: repr(cost) for name, cost in costs.items()} == {
        result.id: result.record()["cost"] for result in report if result.id in costs
    }
