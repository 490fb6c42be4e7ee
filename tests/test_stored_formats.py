"""Files that a released version wrote keep opening."""

import shutil

from support import ROOT, refusal

from sage_sidh import check, find_primes

STORED = ROOT / "tests" / "data" / "stored"


def test_parameters_of_version_1():
    assert check(STORED / "v1.json", 71).ok


def test_a_checkpoint_of_version_1(tmp_path):
    search = {"shape": "c*2^f-1", "bits": (10, 16), "ranges": {"c": (1, 9)}}
    path = shutil.copy(STORED / "v1.checkpoint", tmp_path)
    assert find_primes(**search, checkpoint=path) == find_primes(**search) != []


def test_later_versions_are_refused(tmp_path):
    text = (STORED / "v1.json").read_text().replace('"format_version": 1', '"format_version": 2')
    (tmp_path / "v2.json").write_text(text)
    (tmp_path / "v2.toml").write_text("format_version = 2")
    assert "format_version" in refusal("check", tmp_path / "v2.json", "--prime", 71)
    assert "format_version" in refusal("prove", tmp_path / "v2.toml")
