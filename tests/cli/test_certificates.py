"""A folder of certificates follows the verdicts, and ``recheck`` notices any damage to it."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, as_users_save, cli, refusal

from sage_sidh import recheck
from sage_sidh.verify.prover.gp import find_gp, run_script

RELEASED = ROOT / "tests" / "data" / "stored" / "v1_outputs" / "certificates"
FILES = ["--certificates", "c", "--html", "r.html"]
PROVE = ["prove", "f.txt", "--spec", "xmul:1", "--in", "X=X,Z=Z", "--out", "x=X/Z", *FILES]
ENTRY = '[[function]]\nid = "{}"\nfile = "{}"\nspec = "xmul:1"\nin = "X=X, Z=Z"\nout = "x=X/Z"\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f.txt").write_text("x = X/Z")


def scripts():
    return sorted(path.name for path in Path("c").glob("*.gp"))


def faults(**options):
    outcomes = recheck("c", jobs=1, **options).outcomes
    return {Path(o.file).name: o.status for o in outcomes if o.status != "holds"}


@pytest.mark.parametrize(
    ("formula", "options"),
    [("x = Z/X", []), ("x = X/Z", ["--time-limit", "1e-9"]), ("x = X/", [])],
    ids=["refuted", "undecided", "unreadable"],
)
def test_a_certificate_does_not_outlive_its_proof(formula, options):
    cli("audit", "mont.j", "--certificates", "c")
    assert cli(*PROVE).status == 0 and scripts() == ["f_txt.gp", "mont.j.gp"]
    assert "quit(0)" in Path("r.html").read_text()
    Path("f.txt").write_text(formula)
    outcome = cli(*PROVE, *options)
    assert outcome.status != 0 and "f_txt.gp" in outcome.err
    assert scripts() == ["mont.j.gp"] and faults() == {}
    assert not Path("r.html").exists() or "quit(0)" not in Path("r.html").read_text()


def test_an_undecided_claim_of_the_audit_loses_its_certificate():
    shutil.copytree(RELEASED, "c")
    assert cli("audit", "mont.j", "--time-limit", "1e-9", *FILES).status == 1
    assert scripts() == ["p3-6a7f0b5f.gp"]


def test_the_folder_follows_a_manifest():
    def run(*entries):
        Path("m.toml").write_text("".join(ENTRY.format(*entry) for entry in entries))
        cli("prove", "m.toml", "--jobs=1", *FILES)
        return scripts()

    assert run(("old", "f.txt"), ("a b", "f.txt")) == ["a_b.gp", "old.gp"]
    assert run(("new", "f.txt"), ("a b", "f.txt")) == ["a_b.gp", "new.gp"]
    assert "a_b.gp" not in run(("new", "f.txt"), ("a b", "gone.txt"))


@pytest.fixture
def script():
    cli("audit", "mont.j", "--certificates", "c")
    cli("primes", "2^a-1", "--bits", "127:127", "--certificates", "c")
    return Path("c/mont.j.gp")


def test_a_whole_folder_holds_as_users_save_it(script):
    for save in (as_users_save, lambda text: text.replace("\n", "\r").encode()):
        for path in Path("c").iterdir():
            path.write_bytes(save(path.read_text(encoding="utf-8-sig")))
        assert cli("recheck", "c")[:2] == (0, "2 certificates hold\n")


@pytest.mark.parametrize(
    ("damage", "status"),
    [
        (lambda path: path.unlink(), "missing"),
        (lambda path: path.write_text(""), "unreadable"),
        (lambda path: path.write_text(path.read_text()[:2000]), "unreadable"),
        (lambda path: shutil.copy(RELEASED / "p3-6a7f0b5f.gp", path), "changed"),
    ],
)
def test_damage_fails(damage, status, script):
    damage(script)
    assert faults() == {script.name: status}
    assert cli("recheck", "c", "--json").status == 1


def test_a_certificate_that_the_index_does_not_list_fails(script):
    shutil.copy(script, "c/copy.gp")
    assert faults() == {"copy.gp": "unlisted"}


def test_a_folder_of_version_1_is_rechecked_and_then_indexed():
    shutil.copytree(RELEASED, "c")
    outcome = cli("recheck", "c")
    assert outcome.status == 0 and "not checked: whether a certificate is missing" in outcome.out
    cli(*PROVE)
    assert cli("recheck", "c").out == "3 certificates hold\n"


def test_a_later_folder_must_have_its_index():
    shutil.copytree(RELEASED, "c")
    script = Path("c/mont.j.gp")
    script.write_text(script.read_text().replace("0.1.0", "0.2.0"))
    assert faults() == {"certificates.json": "missing"}


@pytest.mark.parametrize(
    ("file", "old", "new", "status"),
    [
        ("p3-6a7f0b5f.gp", "p = 2^1*3^1-1", "p = 2^2*3^2-1", "wrong"),
        ("p3-6a7f0b5f.gp", "V(k) =", "V(k) = = ", "wrong"),
        ("mont.j.gp", "256", "255", "wrong"),
        ("mont.j.gp", "\ncheck(program1", "\n\\\\", "wrong"),
        ("mont.j.gp", "format version 1", "format version 99", "unreadable"),
        ("mont.j.gp", "\nprint(", '\nwrite("notes", 1);\nprint(', "unreadable"),
    ],
    ids=range(6),
)
def test_without_an_index_the_script_itself_is_judged(file, old, new, status):
    shutil.copytree(RELEASED, "c")
    path = Path("c", file)
    path.write_text(path.read_text().replace(old, new))
    assert faults() == {file: status}


@pytest.mark.parametrize("code", ['system("touch {}")', 'write("{}", 1)', "default(secure, 0)"])
def test_gp_itself_keeps_a_script_from_reaching_outside(code, tmp_path):
    target = tmp_path / "written"
    run = run_script(find_gp(), f"{code.format(target)};\nquit(0);", seconds=0.5)
    assert not target.exists() and (run is None or run.status != 0)


def test_reaching_the_time_limit_is_no_success(script):
    assert set(faults(time_limit=1e-6).values()) == {"undecided"}


def test_bad_folders_are_refused(script):
    index = Path("c/certificates.json")
    stored = json.loads(index.read_text())
    index.write_text(json.dumps(stored | {"format_version": 2}))
    assert "later version" in refusal("recheck", "c")
    index.write_text(json.dumps(stored | {"certificates": {"../f.gp": {"sha256": ""}}}))
    assert "not an index" in refusal("recheck", "c")
    assert "no certificate" in refusal("recheck", ".")
    assert "no folder" in refusal("recheck", "nowhere")
