"""The package works outside the clone, however it was installed."""

import site
import sys

import pytest
from support import ROOT, run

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
