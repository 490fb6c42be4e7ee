"""What every command does with the paths that it is told to write."""

import io
import os
import re
import shutil
import subprocess
import sys

import pytest
from support import COMMAND, ROOT, as_users_save, cli, refusal

from sage_sidh import InputError, Parameters, audit, find_primes, generate
from sage_sidh.cli.main import main
from sage_sidh.protocol import DRBG, SIKE, CostelloHisilSIDH
from sage_sidh.protocol.kat import KnownAnswers

STORED = ROOT / "tests" / "data" / "stored"
SEARCH = ["primes", "2^a*3^b-1", "--limit", "1", "--jobs", "1"]
PROVE = ["prove", "f.txt", "--spec", "xmul:1", "--in", "X=X,Z=Z", "--out", "x=X/Z"]

#: A command, and one file that it writes.
WRITERS = {
    "header": (["params", "71", "--out", "out"], "out/p7.h"),
    "rust": (["params", "71", "--out", "out"], "out/p7.rs"),
    "json": (["params", "71", "--out", "out"], "out/p7.json"),
    "strategies": (["params", "71", "--out", "out", "--plot"], "out/p7.svg"),
    "macros": (["params", "p182", "--target=pqcrypto-sidh", "--out", "out"], "out/P182_macros.h"),
    "plot": ([*SEARCH, "--plot", "out/p.svg"], "out/p.svg"),
    "primality": ([*SEARCH, "--certificates", "out"], "out/p3-6a7f0b5f.gp"),
    "index": ([*SEARCH, "--certificates", "out"], "out/certificates.json"),
    "checkpoint": ([*SEARCH, "--checkpoint", "out/state"], "out/state"),
    "answers": (["kat", "p182", "--count", "2", "--jobs=1", "--out", "out/a.rsp"], "out/a.rsp"),
    "audit page": (["audit", "mont.j", "--html", "out/r.html"], "out/r.html"),
    "audit proof": (["audit", "mont.j", "--certificates", "out"], "out/mont.j.gp"),
    "prove page": ([*PROVE, "--html", "out/r.html"], "out/r.html"),
    "prove proof": ([*PROVE, "--certificates", "out"], "out/f_txt.gp"),
    "manifest proof": (["prove", "m.toml", "--certificates", "out"], "out/f.gp"),
}
each_writer = pytest.mark.parametrize(("command", "file"), WRITERS.values(), ids=list(WRITERS))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "f.txt").write_text("x = X/Z")
    (tmp_path / "m.toml").write_text(
        '[[function]]\nfile = "f.txt"\nspec = "xmul:1"\nin = "X=X, Z=Z"\nout = "x=X/Z"'
    )
    return tmp_path


def forbid_work(monkeypatch):
    def fail(*arguments, **options):
        pytest.fail("the work started")

    for name in (
        "params.generate.run",
        "params.search.find._Search.run",
        "verify.audit.audit",
        # The manifest comes first, or it could import the stand-in for prove and keep it.
        "verify.user_code.manifest.prove_manifest",
        "verify.user_code.prove.prove",
    ):
        monkeypatch.setattr(f"sage_sidh.{name}", fail)
    # One record may be computed, to compare it with the file.

    text = KnownAnswers.text
    monkeypatch.setattr(KnownAnswers, "text", lambda self, n: text(self, n) if n == 1 else fail())


@each_writer
def test_links_pipes_and_folders_are_refused_before_the_work(command, file, here, monkeypatch):
    forbid_work(monkeypatch)
    path = here / file
    (here / "empty").touch()
    for target in ("../empty", "nowhere"):
        path.symlink_to(target)
        assert "symbolic link" in refusal(*command, "--force")
        assert os.readlink(path) == target
        path.unlink()
    os.mkfifo(path)
    assert "a pipe" in refusal(*command, "--force") and path.is_fifo()
    path.unlink()
    path.mkdir()
    assert "is a folder" in refusal(*command, "--force")
    shutil.rmtree(here / "out")
    (here / "out").write_text("mine")
    assert "not a folder" in refusal(*command, "--force")


@each_writer
def test_an_unwritable_folder_is_refused_before_the_work(command, file, monkeypatch):
    def read_only(**options):
        raise OSError(30, "Read-only file system")

    forbid_work(monkeypatch)
    monkeypatch.setattr("sage_sidh._support.files.TemporaryFile", read_only)
    assert "Read-only" in refusal(*command)


@each_writer
def test_a_file_that_quotes_ours_is_not_ours(command, file, here, monkeypatch):
    path = here / file
    assert cli(*command).status == cli(*command).status == 0
    ours = path.read_text()
    texts = [f"My notes:\n{ours}", f"{ours}\nMy notes."]
    for text in texts:
        path.write_text(text)
        assert path.name in refusal(*command) and path.read_text() == text
    forbid_work(monkeypatch)
    path.write_text(texts[0])
    assert path.name in refusal(*command)


#: Known answers and checkpoints are compared with what the run computes, and need no seal.
SEALED = [name for name in WRITERS if name not in ("answers", "checkpoint")]


@pytest.mark.parametrize("writer", SEALED)
def test_an_edited_file_is_replaced_only_by_force(writer, here):
    command, file = WRITERS[writer]
    path = here / file
    cli(*command)
    ours = path.read_text()
    *most, last = ours.splitlines(keepends=True)
    edits = [
        re.sub(r"content-digest:\w+", "", ours, count=1),
        re.sub(r"(content-digest:\w+)", r"\1 mine", ours, count=1),
    ]
    if writer != "index":  # It would no longer be JSON, which has its own message.
        edits.append("".join([*most, "/* mine */\n", last]))
        edits.append(ours + "\npub const MINE: [u64; 1] = [\n 1,\n];\n" + last)
    for text in edits:
        path.write_text(text)
        assert f"{path.name} was edited" in refusal(*command) and path.read_text() == text
    assert cli(*command, "--force").status == 0 and path.read_text() == ours


def test_an_edited_certificate_is_not_removed_with_its_entry(here):
    command, file = WRITERS["manifest proof"]
    cli(*command)
    text = (here / file).read_text().replace("\\\\ Run it", "\\\\ My note.\n\\\\ Run it")
    (here / file).write_text(text)
    (here / "m.toml").write_text((here / "m.toml").read_text() + '\nid = "renamed"')
    assert cli(*command).status == 0 and (here / file).read_text() == text
    assert cli("recheck", file).status == 0 and "unlisted" in cli("recheck", "out").out


def test_check_judges_an_edited_file_by_its_content(here):
    cli("params", "431")
    (here / "p9.h").write_text((here / "p9.h").read_text() + "/* My note. */\n")
    assert cli("check", "p9.h", "--prime", "431").status == 0


@pytest.mark.parametrize(
    "command",
    [
        [*PROVE, "--html", "f.txt"],
        [*PROVE, "--html", "here/f.txt"],
        [*PROVE, "--html", "hard"],
        ["prove", "soft", *PROVE[2:], "--html", "f.txt"],
        [*PROVE, "--source", "out/f_txt.gp", "--certificates", "out"],
        [*PROVE, "--library", "m.toml", "--html", "m.toml"],
        [*PROVE, "--html", "included.h"],
        ["prove", "m.toml", "--html", "m.toml"],
        ["prove", "m.toml", "--html", "f.txt"],
        ["prove", "m.toml", "--root", "out", "--html", "out/f.txt"],
        ["kat", "p182", "--verify", "f.txt", "--out", "hard"],
        [*SEARCH, "--checkpoint", "out/p3-6a7f0b5f.gp", "--certificates", "here/out"],
    ],
    ids=range(12),
)
def test_not_even_force_replaces_an_input(command, here, monkeypatch):
    forbid_work(monkeypatch)
    (here / "here").symlink_to(".")
    (here / "soft").symlink_to("f.txt")
    (here / "hard").hardlink_to("f.txt")
    for name in ("out/f.txt", "out/f_txt.gp", "included.h"):
        (here / name).write_text("x = X/Z")
    assert re.search("may read it|same path|--verify goes", refusal(*command, "--force"))


@pytest.mark.parametrize("writer", SEALED)
def test_our_files_stay_ours_as_users_save_them(writer, here):
    command, file = WRITERS[writer]
    cli(*command)
    (here / file).write_bytes(as_users_save((here / file).read_text()))
    (here / file).chmod(0o600)
    assert cli(*command).status == 0 and (here / file).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "command",
    [
        ["params", "71", "--plot"],
        ["params", "p182", "--target", "pqcrypto-sidh"],
        [*SEARCH, "--plot", "primes.svg", "--certificates", "certificates"],
        [*SEARCH, "--plot", "primes.png"],
        ["audit", "mont.j", "--html", "report.html", "--certificates", "certificates"],
    ],
    ids=range(5),
)
def test_the_files_of_version_1_are_ours(command, here):
    shutil.copytree(STORED / "v1_outputs", here, dirs_exist_ok=True)
    shutil.copy(STORED / "v1.json", here / "p7.json")
    assert cli(*command).status == 0


@pytest.mark.parametrize(
    "command",
    [
        [*SEARCH, "--plot", "a.svg", "--checkpoint", "out/../a.svg"],
        [*SEARCH, "--plot", "a.svg", "--certificates", "a.svg"],
        [*SEARCH, "--checkpoint", "a/certificates.json", "--certificates", "a"],
        ["audit", "mont.j", "--html", "a", "--certificates", "a/b"],
        ["audit", "mont.j", "--html", "a/mont.j.gp", "--certificates", "a"],
        [*PROVE, "--html", "a", "--certificates", "a"],
    ],
    ids=range(6),
)
def test_two_outputs_on_one_path(command, here, monkeypatch):
    forbid_work(monkeypatch)
    assert "same path" in refusal(*command) and not list(here.glob("a*"))


@each_writer
def test_files_are_written_though_nobody_reads(command, file, here, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)

    with open(writer, "wb", buffering=0) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(pipe, write_through=True))
        patch.setattr(sys, "stderr", sys.stderr)  # click wraps it after a broken pipe.
        with pytest.raises(SystemExit):
            main(command)
    assert (here / file).stat().st_size


def test_files_are_written_without_standard_streams(here):
    command = [*COMMAND, *SEARCH, "--certificates", "out"]
    assert subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *command]).returncode == 0
    assert len(list(here.glob("out/*.gp"))) == 1


def test_python_refuses_links_too(here):
    (here / "p9.h").symlink_to("nowhere")
    with pytest.raises(InputError, match="symbolic link"):
        generate(431).write(here, force=True)
    with pytest.raises(InputError, match="symbolic link"):
        find_primes("2^a-1", limit=1, checkpoint="p9.h")
    assert (here / "p9.h").is_symlink() and not (here / "p9.rs").exists()


def test_a_file_of_another_layout_is_named(here):
    assert cli("params", "431", "--plot").err == cli("params", "431", "--format", "c").err == ""
    warnings = cli("params", "431", "--format", "c", "--word", "32").err.splitlines()
    assert [line.split()[1] for line in warnings] == ["p9.rs", "p9.json", "p9.svg"]
    (here / "p9.svg").unlink()
    with pytest.warns(UserWarning, match=r"p9\.h is left from .* --word 32"):
        generate(431, formats=["rust"]).write(here)


@pytest.mark.parametrize(
    "call",
    [
        lambda parameters: parameters.basis(2, parameters.curve(0)),
        lambda parameters: parameters.basis(2, 6),
        lambda parameters: generate(parameters, montgomery="canonical"),
        lambda parameters: generate(parameters, plot="mine.svg"),
        lambda parameters: generate(parameters, radix=25.5),
        lambda parameters: generate(parameters).write(".", "mine.h"),
        lambda parameters: audit("mont.j", certificates="a folder"),
        lambda parameters: CostelloHisilSIDH(parameters, "simple"),
        lambda parameters: SIKE(parameters).decapsulate(b"", b"", b"a public key"),
        lambda parameters: DRBG(bytes(48))(b"a seed"),
    ],
)
def test_no_argument_is_taken_for_something_else(call):
    with pytest.raises((InputError, TypeError), match=r"True or False|an integer"):
        call(Parameters(431))
