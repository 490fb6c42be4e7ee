"""What a report says and in which order: on the page, on the terminal and as data."""

import html
import pickle
import re
import shutil
import sys
from dataclasses import replace

import pytest
from support import ROOT, cli, refusal, run

from sage_sidh import InputError, audit
from sage_sidh.cli.results import print_report
from sage_sidh.verify.catalogue import CATALOGUE
from sage_sidh.verify.catalogue.claims import Binding
from sage_sidh.verify.exposition import exposition
from sage_sidh.verify.results import Report


@pytest.fixture(scope="module")
def page(report):
    return report.to_html()


def entries(page):
    found = re.findall(r'<article [^>]*data-claim="(.*?)"(.*?)</article>', page, re.S)
    assert len(dict(found)) == len(found)
    return dict(found)


def words(markup):
    return html.unescape(re.sub("<.*?>", "", markup))


def test_the_page_is_whole_and_offline(report, page):
    assert sorted(entries(page)) == sorted(result.id for result in report)
    assert not re.search(r"<link|src=|href=\"[^#]|url\(|https?:|fetch\(|import\b.*;", page)
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))


def test_the_page_and_the_table_open_with_what_matters(report, page, capsys):
    parts = re.findall("<h2>(.*?)</h2>", page)
    assert parts[:3] == ["Central results", "Differences from the papers", "Costello and Hisil"]
    central, differences, papers = re.split("<h2>", page, maxsplit=3)[1:]
    firsts = ["odd.map", "miller.double.line", "miller.triple.parabola", "dual.four", "cyclo.cube"]
    assert [name for name in entries(central) if name in firsts] == firsts
    findings, counts, slips = map(entries, differences.split("<h3>")[1:])
    assert "validate.soundness.as_transcribed" in findings and "fp2.batch_invert" in counts
    assert "mont.x5.as_transcribed" in slips
    assert [name for name in entries(papers) if name.endswith(".as_transcribed")] == []
    assert all('class="derivation"' in result for result in central.split("<h3>")[1:])

    print_report(report, verbose=False)
    rows = re.findall(r"(?m)^([a-z0-9]+\.\S+) ", capsys.readouterr().out)
    assert list(dict.fromkeys(rows)) == list(entries(page))


def test_the_order_does_not_depend_on_the_order_of_the_patterns():
    names = ["mont.xdbladd", "mont.xdbl", "mont.x5.as_transcribed", "cyclo.cube"]
    assert list(entries(audit(*names, jobs=1).to_html())) == names[::-1]


def test_no_latex_is_left_untypeset(page):
    body = re.sub("(?s)<pre>.*?</pre>", "", page.partition("<body>")[2])
    assert re.findall(r".{,30}(?:\\[A-Za-z]|\$).{,30}", words(body)) == []


def test_a_misprint_is_marked_and_its_twin_is_not(report, page):
    shown = entries(page)
    misprints = [result.id for result in report if "only where marked" in shown[result.id]]
    assert len(misprints) > 15
    for name in misprints:
        assert 'class="misprint"' in shown[name], name
        assert 'class="misprint"' not in shown[name.removesuffix(".as_transcribed")]
    (line,) = re.findall('class="misprint">(.*?)</div></div>', shown["mont.x5.as_transcribed"])
    assert words(line) == "R2←R22 as we read itR2←R32 corrected"
    assert re.findall('class="changed">(.)', line) == ["2", "3"]


def test_the_closed_forms_of_the_doubling_are_the_papers(page):
    # [CJLNRU2017], section 4.1. Scripts follow their base, so U1 is U_1 and )4 is a fourth power.
    text = words(entries(page)["miller.double.line"])
    assert all(form in text for form in ("V1=(U1−U3)4", "V3=16U44", "v0=U2(U1−U3)2"))


def test_a_count_can_be_checked_on_the_formula_as_shown():
    # Each of Montgomery's 3(n - 1) products is written once, with a dot or as two names in a row.
    lines = exposition(CATALOGUE["fp2.batch_invert"]).formulas[0].lines
    assert sum(len(re.findall(r"\\cdot|\} [sz]_", line)) for line in lines) == 27
    # The count of a doubling includes its line, though only the point is checked there.
    assert r"U_{2} D_{2}" in exposition(CATALOGUE["miller.double"]).formulas[0].lines[-1]


def test_an_argument_says_what_it_rests_on(page):
    shown = {name: words(entry) for name, entry in entries(page).items()}
    assert "It rests on no other claim" in shown["tate.weil"]
    assert "affine.tangent (proved), tate.weil (argued)." in shown["descent.three"]


def test_each_case_has_its_own_assumptions_in_every_form_of_output(tmp_path):
    files = ["--html", tmp_path / "r.html", "--certificates", tmp_path]
    (claim,) = cli("audit", "odd.simultaneous", "--json", *files).json["claims"]
    assumed = [case["assumptions"] for case in claim["cases"] if case["assumptions"]]
    orders = [[line for line in lines if "has order" in line] for lines in assumed]
    assert ["K has order 3"] in orders and ["K has order 5"] in orders
    assert not {"K has order 3", "K has order 5"} & set(claim["assumptions"])

    printed = re.findall(r"Assumes:(.*?)\n    \S", cli("audit", "odd.simultaneous").out, re.S)
    page = re.findall("<dt>Assumes</dt><dd>(.*?)</dd>", (tmp_path / "r.html").read_text())
    script = (tmp_path / "odd.simultaneous.gp").read_text()
    header = re.findall(r"\\\\ Assumes, in case .*:\n((?:\\\\   .*\n)*)", script)
    assert [[line.strip() for line in block.splitlines()] for block in printed] == assumed
    assert [list(map(words, re.findall("<div>(.*?)</div>", block))) for block in page] == assumed
    assert [[line[5:] for line in block.splitlines()] for block in header] == assumed


def test_a_claim_about_a_cost_that_differs_is_never_plainly_proved(monkeypatch):
    claim = CATALOGUE["cyclo.square"]
    bindings = [replace(claim.bindings[0], cost="1s")]
    monkeypatch.setitem(CATALOGUE, claim.id, replace(claim, bindings=bindings))
    report = audit("cyclo.square", "mont.j", jobs=1)
    verdict = "proved, but the cost differs"
    assert verdict in repr(report[0]) and verdict in report._repr_html_()
    assert verdict in cli("audit", "cyclo.square").out
    assert verdict in cli("audit", "cyclo.square", "mont.j", "--jobs", 1).out
    heading = re.search("(?s)<h4>.*?</h4>", entries(report.to_html())["cyclo.square"])[0]
    assert verdict in heading and "verdict proved" not in heading
    assert "Operation counts and sizes" in [group for _, group in report[0].record()["groups"]]


@pytest.mark.parametrize("text", ["u = a - a; w = 1/u", "u = a + 1; w = u"])
def test_a_failure_is_listed_first_and_unfolded(monkeypatch, text):
    binding = Binding(text, spec="j", returns="w=j")
    monkeypatch.setitem(CATALOGUE, "mont.j", replace(CATALOGUE["mont.j"], bindings=[binding]))
    page = audit("mont.j", "mont.x*", jobs=1).to_html()
    assert "is refuted, and should be proved" in page.partition("<nav")[0]
    unfolded = [name for name, entry in entries(page).items() if '"evidence" open' in entry]
    assert unfolded == ["mont.j"]


def test_results_and_reports_compare_pickle_and_slice(report):
    again = pickle.loads(pickle.dumps(report))
    assert type(again) is Report and again == report and again[1:] != report[:-1]
    assert again[:3].to_html() == report[:3].to_html()
    assert type(report[::2]) is type(report[:1] + report[1:]) is Report
    assert repr(report[:0]) == "no claims" and not report[:0].ok
    assert audit("mont.x5*") == audit("mont.x5*", jobs=1) != audit("mont.x5")


@pytest.mark.parametrize(
    ("patterns", "options", "name"),
    [
        ([["mont.j"]], {}, "patterns"),
        ([7], {}, "patterns"),
        ([], {"time_limit": "60"}, "time_limit"),
        ([], {"certificates": "proofs"}, "certificates"),
        ([], {"jobs": 1.5}, "jobs"),
        ([], {"progress": True}, "progress"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(patterns, options, name):
    with pytest.raises(InputError, match=f"{name} must be"):
        audit(*patterns, **options)


def test_an_audit_without_a_page_loads_no_typesetting():
    program = (
        "import sys, atexit; from sage_sidh.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules)); main(['audit', 'cyclo.*', '--jobs', '1'])"
    )
    loaded = run(sys.executable, "-c", program, cwd=ROOT).split()
    assert "sage_sidh.verify.audit" in loaded
    page_only = ("latex2mathml", "verify.exposition", "report.page", "report.terms")
    assert [module for module in loaded if module.endswith(page_only)] == []


@pytest.mark.parametrize("is_released", [True, False])
def test_a_page_of_either_version_is_withdrawn_with_its_proof(tmp_path, is_released):
    page, code = tmp_path / "r.html", tmp_path / "mont.j"
    if is_released:
        shutil.copy(ROOT / "tests/data/stored/v1_outputs/report.html", page)
    else:
        assert cli("audit", "mont.j", "--html", page).status == 0
    code.write_text("j = = 1")
    assert "removed the earlier proof" in refusal(
        "prove", code, "--spec", "j", "--out", "j", "--html", page
    )
    assert not page.exists()
