"""The package works outside the clone, however it was installed."""

import site
import subprocess
import sys

import pytest
from support import ROOT, cli, run

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """What is committed, with a wheel and an sdist built from it."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT, folder)
    run(sys.executable, "-m", "build", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_an_installation_has_its_templates_and_data(source, clone, tmp_path):
    requirement = f"git+{clone.as_uri()}" if source == "git" else next(clone.glob(f"dist/{source}"))
    run(sys.executable, "-m", "venv", tmp_path / "env")
    python, command = tmp_path / "env" / "bin" / "python", tmp_path / "env" / "bin" / "sage-sidh"
    run(python, "-m", "pip", "install", "--quiet", requirement)
    # Sage is borrowed from this environment, behind what was just installed.
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    borrowed = [
        *site.getsitepackages(),
        *(path for path in sys.path if path.endswith("site-packages")),
    ]
    (packages / "sage.pth").write_text("\n".join(borrowed))
    home = run(python, "-c", "import sage_sidh; print(sage_sidh.__file__)", cwd=tmp_path)
    assert home.startswith(str(packages))
    for target in ("generic", "pqcrypto-sidh"):
        assert "are right" in run(
            command, "params", "p182", "--target", target, "--check", cwd=tmp_path
        )
    assert "all as expected" in run(command, "audit", "-q", "--html", "report.html", cwd=tmp_path)
    assert "8 proved" in run(
        command, "prove", ROOT / "tests" / "sources" / "proofs.toml", cwd=tmp_path
    )


def test_a_plain_installation_adds_nothing_that_sage_provides(clone, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "env")
    pip = [tmp_path / "env" / "bin" / "python", "-m", "pip"]
    run(*pip, "install", "--quiet", next(clone.glob("dist/*.whl")))
    installed = run(*pip, "list", "--format=freeze").lower().split()
    from_sage = ("passagemath", "sagemath", "gmpy2", "cypari2", "cysignals", "numpy", "matplotlib")
    assert any(name.startswith("click") for name in installed)
    assert [name for name in installed if name.startswith(from_sage)] == []


@pytest.fixture(scope="module")
def without_sage(clone, tmp_path_factory):
    """The command, installed with gmpy2 alone as the manual says."""
    folder = tmp_path_factory.mktemp("env")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", "--quiet", ".[gmpy2]", cwd=clone)
    return folder / "bin" / "sage-sidh"


@pytest.mark.parametrize("target", ["generic", "pqcrypto-sidh"])
def test_tables_are_the_same_without_sage(target, without_sage, tmp_path):
    run(without_sage, "params", "p434", "--target", target, "--out", tmp_path / "without")
    assert cli("params", "p434", "--target", target, "--out", tmp_path / "with").status == 0

    def files(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    assert files("without") == files("with") != {}


@pytest.mark.parametrize(
    "arguments",
    [
        ["primes", "2^a*3^b-1", "--bits", "20:120"],
        ["primes", "2^a-1", "--bits", "2:130"],
        ["primes", "f*2^a-1", "--bits", "40:42", "--range", "f=1:99"],
        ["kat", "SIKEp434", "--count", "1"],
        ["kat", "SIKEp434_compressed", "--count", "1"],
    ],
)
def test_primes_and_known_answers_are_the_same_without_sage(arguments, without_sage, tmp_path):
    assert run(without_sage, *arguments, cwd=tmp_path) == cli(*arguments).out != ""


@pytest.mark.parametrize(
    ("arguments", "need"),
    [
        (["audit"], "SageMath"),
        (["derive", "xmul"], "SageMath"),
        (["prove", ROOT / "examples" / "doubling" / "proofs.toml"], "SageMath"),
        (["params", "p182", "--check"], "SageMath"),
        (["params", "p182", "--plot"], "matplotlib"),
        (["primes", "4*c-1", "--range", "c=10^45:10^45+100", "--limit", "1"], "PARI"),
    ],
)
def test_what_needs_sage_says_so_in_one_line(arguments, need, without_sage, tmp_path):
    done = subprocess.run([without_sage, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert need in done.stderr and ".[passagemath]" in done.stderr
